//! A Google calendar. Series are fetched whole and expanded here, and each write patches only what has changed.

use std::collections::{HashMap, HashSet};

use guanjia_agenda::icalendar::{Resource, Stamp, Timing};
use guanjia_agenda::{Exception, Field, Item, Schedule, Slot};
use guanjia_engine::Context;
use guanjia_messages::{Msg, Result, msg};
use serde_json::{Value, json};

use super::api::{self, Api, Reply, Request, text_in};
use super::series::{self, Series, has_guests, href_of, is_cancelled, patch_of, set_time, slot_of};
use crate::agenda::sync::accounts::{Account, Written};
use crate::agenda::sync::inbox::Inbox;
use crate::agenda::sync::link::Version;

const LISTING: [(&str, &str); 2] = [("maxResults", "1000"), ("showDeleted", "true")];
/// What a new event takes over from the one that it continues.
const HANDED_DOWN: [&str; 6] = [
    "attendees",
    "colorId",
    "guestsCanInviteOthers",
    "guestsCanModify",
    "guestsCanSeeOtherGuests",
    "visibility",
];

pub(in crate::agenda::sync::accounts) struct Events {
    api: Api,
    calendar: String,
}

/// An event that uses the calendar's alerts does not list them, so they are written into our copy of it.
fn with_default_alerts(mut event: Value, defaults: &Value) -> Value {
    if event["reminders"]["useDefault"] == true {
        event["reminders"]["overrides"] = defaults.clone();
    }
    event
}

impl Events {
    pub(in crate::agenda::sync::accounts) fn new(cx: &Context, calendar: &str, secret: &str) -> Result<Self> {
        Ok(Self {
            api: Api::new(cx, api::CALENDAR, secret)?,
            calendar: calendar.to_owned(),
        })
    }

    /// Reads what has changed since `token`, or everything, and returns the last reply.
    fn list(&self, cx: &Context, token: Option<&str>, inbox: &Inbox) -> Result<Reply> {
        let query: Vec<_> = LISTING
            .into_iter()
            .chain(token.map(|token| ("syncToken", token)))
            .collect();
        // The parts of a series can be on different pages, so repeats are kept until the last.
        let mut repeats = HashMap::<String, Series>::new();
        let mut listed = HashSet::new();
        let last = self
            .api
            .each_page(cx, &["calendars", &self.calendar, "events"], &query, |events, page| {
                let mut singles = Vec::new();
                for event in events.into_iter().filter(|event| event["id"].is_string()) {
                    let event = with_default_alerts(event, &page.body["defaultReminders"]);
                    let href = href_of(&event).to_owned();
                    let is_part = event["recurringEventId"].is_string() || event["recurrence"].is_array();
                    let known = repeats.remove(&href);
                    let is_repeat = is_part || known.is_some();
                    let mut series = match known {
                        Some(series) => series,
                        None if is_part && token.is_some() => inbox
                            .latest(&href)?
                            .map(|last| Series::parse(&last.text))
                            .unwrap_or_default(),
                        None => Series::default(),
                    };
                    series.take(event);
                    listed.insert(href.clone());
                    if is_repeat {
                        repeats.insert(href, series);
                    } else {
                        singles.push((href, series));
                    }
                }
                inbox.check_size(listed.len())?;
                put(inbox, singles)
            })?;
        if last.status == 200 && last.body.is_object() {
            // A series that has come back still has exceptions from before, which no list of changes repeats.
            for (href, series) in &mut repeats {
                if token.is_some() && series.main().is_some() && inbox.was_deleted(href)? {
                    *series = self.whole(cx, href, series.version(href).as_ref())?;
                }
            }
            put(inbox, repeats)?;
            if token.is_none() {
                inbox.keep_only(&listed)?;
            }
        }
        Ok(last)
    }

    /// The series `href` with all its exceptions, of which `known` is an earlier version.
    fn whole(&self, cx: &Context, href: &str, known: Option<&Version>) -> Result<Series> {
        Ok(self
            .get(cx, href, known)?
            .map(|version| Series::parse(&version.text))
            .unwrap_or_default())
    }

    /// Sends a write about the event `old`. Guests are told of it, as the owner has agreed that they may be.
    fn write(
        &self,
        cx: &Context,
        method: &'static str,
        old: &Value,
        body: Option<&Value>,
        is_conditional: bool,
    ) -> Result<Reply> {
        let path = ["calendars", &self.calendar, "events", text_in(old, "id")];
        let request = Request {
            method,
            path: if method == "POST" { &path[..3] } else { &path },
            query: vec![("sendUpdates", if has_guests(old) { "all" } else { "none" })],
            body,
            if_match: old["etag"].as_str().filter(|_| is_conditional),
        };
        self.api.send(cx, &request)
    }

    /// Patches `old`, and puts the new version in `series`. If that fails, it returns what the whole write comes to.
    fn patch(
        &self,
        cx: &Context,
        series: &mut Series,
        old: &Value,
        body: &Value,
        is_conditional: bool,
    ) -> Result<Option<Written>> {
        let reply = self.write(cx, "PATCH", old, Some(body), is_conditional)?;
        if reply.status != 200 {
            return reply.unwritten(href_of(old)).map(Some);
        }
        series.take(with_default_alerts(reply.ok()?, &old["reminders"]["overrides"]));
        Ok(None)
    }

    /// The event that Google has for the occurrence `slot`, whether or not it is an exception.
    fn instance(&self, cx: &Context, href: &str, schedule: &Schedule, slot: Slot) -> Result<Option<Value>> {
        let start = match schedule.is_all_day() {
            true => slot.date().to_string(),
            false => schedule.start.at(slot).timestamp(cx.now().time_zone()).to_string(),
        };
        let query = [("originalStart", start.as_str()), ("showDeleted", "true")];
        Ok(self
            .api
            .all(cx, &["calendars", &self.calendar, "events", href, "instances"], &query)?
            .pop())
    }

    /// Brings the exceptions of `series` in line with `record`, once its main event has been written.
    fn write_exceptions(
        &self,
        cx: &Context,
        href: &str,
        mut series: Series,
        record: &Item,
        change: &Change,
    ) -> Result<Written> {
        let owners = cx.now().time_zone();
        let theirs = self.read(
            cx,
            &series.version(href).map(|version| version.text).unwrap_or_default(),
        );
        let (Some(schedule), Ok(Some(theirs))) = (&record.schedule, theirs.map(|resource| resource.record.schedule))
        else {
            return Ok(Written::Stale(href.to_owned()));
        };
        let regular = theirs.without_exceptions();
        let mut known = HashMap::new();
        for event in series.exceptions.values().filter(|event| Some(*event) != series.main()) {
            known.extend(slot_of(event, &theirs, owners).map(|slot| (slot, event.clone())));
        }
        let mut slots = schedule.exception_slots();
        slots.extend(known.keys());
        slots.extend(change.fields.iter().filter_map(|field| {
            if let Field::Occurrence(slot) = field {
                Some(slot)
            } else {
                None
            }
        }));
        for slot in slots {
            let is_rewritten = change.fields.contains(&Field::Occurrence(slot)) || change.fields.contains(&Field::Time);
            let is_left_over = !regular.has_slot(slot, owners) && schedule.exception_at(slot).is_none();
            let is_skipped = schedule.exception_at(slot) == Some(Exception::Skipped);
            let is_regular_on_both_sides = schedule.exception_at(slot).is_none() && theirs.exception_at(slot).is_none();
            let old = match known.remove(&slot) {
                Some(old) if is_cancelled(&old) && (is_skipped || is_left_over) => continue,
                Some(old) => old,
                None if !is_rewritten
                    || is_regular_on_both_sides
                    || (is_skipped && theirs.exception_at(slot).is_some()) =>
                {
                    continue;
                }
                None => match self.instance(cx, href, &theirs, slot)? {
                    Some(instance) => instance,
                    None => continue,
                },
            };
            let this_time = record.as_on(slot);
            let mut body = patch_of(&this_time, change.fields, &old);
            if is_skipped || is_left_over {
                body = json!({"status": "cancelled"});
            } else if is_rewritten {
                let words = [Field::Title, Field::Place, Field::Note].into_iter().filter(|field| {
                    is_cancelled(&old) || !field.is_same(&change.before.as_on(slot), &this_time, owners)
                });
                body = patch_of(
                    &this_time,
                    &words.chain(change.fields.iter().copied()).collect::<Vec<_>>(),
                    &old,
                );
                body["status"] = "confirmed".into();
                set_time(&mut body, &Timing::of_occurrence(schedule, slot, owners));
            } else if body == json!({}) {
                continue;
            }
            // Google may pass a change of the series on to its exceptions, which changes their ETags.
            match self.patch(cx, &mut series, &old, &body, !change.has_written_main)? {
                Some(_) if is_left_over => drop(series.exceptions.remove(text_in(&old, "id"))),
                Some(unwritten) => return Ok(unwritten),
                None => {}
            }
        }
        Ok(series
            .version(href)
            .map_or(Written::Stale(href.to_owned()), Written::Stored))
    }
}

/// What a write is to change.
struct Change<'a> {
    /// The record as Google had it.
    before: &'a Item,
    fields: &'a [Field],
    has_written_main: bool,
}

fn put(inbox: &Inbox, all: impl IntoIterator<Item = (String, Series)>) -> Result<()> {
    let mut versions = Vec::new();
    let mut gone = Vec::new();
    for (href, series) in all {
        match series.version(&href) {
            Some(version) => versions.push(version),
            None => gone.push(href),
        }
    }
    inbox.put(versions, &gone)
}

/// Adds to `body` the times of `record`. Its skips go in as `EXDATE`s, which saves a request for each.
fn set_times(cx: &Context, body: &mut Value, record: &Item) -> Option<()> {
    let owners = cx.now().time_zone();
    let schedule = record.schedule.as_ref()?;
    let timing = Timing::of(schedule, owners)?;
    set_time(body, &timing);
    body["recurrence"] = json!([timing.repeat_lines(None), skip_lines(cx, schedule, schedule)].concat());
    Some(())
}

/// An `EXDATE` for each skip of `schedule`, on the clock of `series`.
fn skip_lines(cx: &Context, schedule: &Schedule, series: &Schedule) -> Vec<String> {
    let slots = schedule.exception_slots().into_iter();
    let skipped = slots.filter(|slot| schedule.exception_at(*slot) == Some(Exception::Skipped));
    skipped
        .map(|slot| Stamp::on_clock(&series.start, slot, cx.now().time_zone()).line("EXDATE", None))
        .collect()
}

impl Account for Events {
    fn fetch(&self, cx: &Context, token: Option<&str>, inbox: &Inbox) -> Result<String> {
        let mut last = self.list(cx, token.filter(|token| !token.is_empty()), inbox)?;
        if last.status == 410 {
            last = self.list(cx, None, inbox)?;
        }
        Ok(text_in(&last.ok()?, "nextSyncToken").to_owned())
    }

    fn get(&self, cx: &Context, href: &str, known: Option<&Version>) -> Result<Option<Version>> {
        let mut main = known.and_then(|known| Series::parse(&known.text).main().cloned());
        if main.is_none() {
            let reply = self
                .api
                .send(cx, &Request::new("GET", &["calendars", &self.calendar, "events", href]))?;
            main = (!matches!(reply.status, 404 | 410)).then(|| reply.ok()).transpose()?;
        }
        let Some(main) = main.filter(|main| !is_cancelled(main)) else {
            return Ok(None);
        };
        let query: Vec<_> = LISTING
            .into_iter()
            .chain([("iCalUID", text_in(&main, "iCalUID"))])
            .collect();
        let mut series = Series::default();
        let last = self
            .api
            .each_page(cx, &["calendars", &self.calendar, "events"], &query, |events, page| {
                for event in events.into_iter().filter(|event| href_of(event) == href) {
                    series.take(with_default_alerts(event, &page.body["defaultReminders"]));
                }
                Ok(())
            })?;
        last.ok().map(|_| series.version(href))
    }

    fn read(&self, cx: &Context, text: &str) -> Result<Resource, Msg> {
        Resource::read(&Series::parse(text).to_icalendar(), cx.now())
    }

    fn public_uid(&self, version: &Version, _: &Resource) -> String {
        Series::parse(&version.text)
            .main()
            .map(|main| text_in(main, "iCalUID").to_owned())
            .unwrap_or_default()
    }

    fn create(&self, cx: &Context, record: &Item, former: Option<&Version>) -> Result<Written> {
        let template = former
            .and_then(|former| Series::parse(&former.text).main().cloned())
            .unwrap_or_default();
        let href = former.map(|former| former.href.clone()).filter(|href| !href.is_empty());
        let href = href.unwrap_or_else(|| series::id_for(&record.uid));
        let mut body = patch_of(record, &Field::PLAIN, &template);
        if set_times(cx, &mut body, record).is_none() {
            return Ok(Written::Refused(msg!("ical-bad-rule")));
        }
        for key in HANDED_DOWN.into_iter().filter(|key| !template[key].is_null()) {
            body[key] = template[key].clone();
        }
        body["id"] = href.as_str().into();
        body["status"] = "confirmed".into();
        body["extendedProperties"] = json!({"private": {series::OUR_UID: record.uid}});
        let mut reply = self.write(cx, "POST", &body, Some(&body), false)?;
        // The id of a deleted event stays taken, and that event is brought back instead.
        let is_restored = reply.status == 409;
        if is_restored {
            let taken = self
                .api
                .send(
                    cx,
                    &Request::new("GET", &["calendars", &self.calendar, "events", &href]),
                )?
                .ok()?;
            if !is_cancelled(&taken) {
                return Ok(Written::Stale(href));
            }
            let old = json!({"id": href, "etag": taken["etag"], "attendees": body["attendees"]});
            reply = self.write(cx, "PATCH", &old, Some(&body), true)?;
        }
        if reply.status != 200 {
            return reply.unwritten(&href);
        }
        let mut series = Series::default();
        series.take(reply.ok()?);
        if is_restored && record.repeats() {
            series.exceptions = self.whole(cx, &href, series.version(&href).as_ref())?.exceptions;
        }
        let change = Change {
            before: &Item::new(record.kind, String::new(), record.created_at),
            fields: &[Field::Time],
            has_written_main: true,
        };
        self.write_exceptions(cx, &href, series, record, &change)
    }

    fn update(&self, cx: &Context, there: &Version, record: &Item, fields: &[Field]) -> Result<Written> {
        let mut series = Series::parse(&there.text);
        let (before, main) = match (self.read(cx, &there.text), series.main().cloned()) {
            (Ok(resource), Some(main)) => (resource.record, main),
            (unreadable, _) => {
                return Ok(Written::Refused(
                    unreadable.err().unwrap_or(msg!("ical-not-a-calendar")),
                ));
            }
        };
        let mut body = patch_of(record, fields, &main);
        let lines: Vec<String> = serde_json::from_value(main["recurrence"].clone()).unwrap_or_default();
        let is_skipped = |item: &Item, slot| item.exception_at(slot) == Some(Exception::Skipped);
        let is_brought_back = |field: &Field| matches!(field, Field::Occurrence(slot) if is_skipped(&before, *slot));
        if fields.contains(&Field::Time) {
            if set_times(cx, &mut body, record).is_none() {
                return Ok(Written::Refused(msg!("ical-bad-rule")));
            }
            if lines.is_empty() && !record.repeats() {
                body.as_object_mut().map(|body| body.remove("recurrence"));
            }
        } else if let (Some(schedule), Some(theirs)) = (&record.schedule, &before.schedule)
            && fields.iter().any(is_brought_back)
            && lines.iter().any(|line| line.starts_with("EXDATE"))
        {
            let rules = lines.into_iter().filter(|line| !line.starts_with("EXDATE"));
            body["recurrence"] = rules.chain(skip_lines(cx, schedule, theirs)).collect();
        }
        let has_written_main = body != json!({});
        if has_written_main && let Some(unwritten) = self.patch(cx, &mut series, &main, &body, true)? {
            return Ok(unwritten);
        }
        let change = Change {
            before: &before,
            fields,
            has_written_main,
        };
        self.write_exceptions(cx, &there.href, series, record, &change)
    }

    fn delete(&self, cx: &Context, there: &Version) -> Result<Written> {
        for event in Series::parse(&there.text).roots() {
            let reply = self.write(cx, "DELETE", event, None, true)?;
            if !matches!(reply.status, 200..300 | 404 | 410) {
                return reply.unwritten(&there.href);
            }
        }
        Ok(Written::Deleted)
    }
}
