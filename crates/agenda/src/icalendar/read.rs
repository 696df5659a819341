//! From a file to its series. An event that cannot be read is reported, and costs only itself.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use guanjia_messages::{Msg, msg, text};
use guanjia_when::Repeat;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::lines::{Component, Property, unfolded};
use crate::item::{MAX_ALERT_MINUTES, MAX_ALERTS};
use crate::schedule::{DAY, Moment, Recurrence, Rule, Schedule, Zone, later, timestamp};

pub(super) const MAX_TITLE_CHARS: usize = 500;
pub(super) const MAX_NOTE_CHARS: usize = 10_000;
const YEARS_COMPARED: i64 = 9;
const MAX_RULES: usize = 4;
/// A `COUNT` that is not reached within these is taken as no end.
const MAX_COUNTED: (usize, i64) = (20_000, 100);
/// The time that a whole file may spend on counting.
const COUNTING_TIME: Duration = Duration::from_secs(10);
const MAX_LENGTH_SECONDS: i64 = 3660 * 86_400;

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    /// What the calendar calls itself.
    pub name: Option<String>,
    /// Its events.
    pub series: Vec<Series>,
    /// Its todos.
    pub todos: Vec<Todo>,
    /// The events and todos that could not be read.
    pub problems: Vec<Msg>,
}

/// An event of a file, with all its occurrences. One that was changed by itself is a series of its own. A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    /// Its `SUMMARY`.
    pub title: String,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// What it is known by in every calendar that has it.
    pub uid: Option<String>,
    /// Its `LOCATION`.
    pub place: Option<String>,
    /// Its `DESCRIPTION`.
    pub note: Option<String>,
    /// How many minutes before each start it rings.
    #[serde(default)]
    pub alerts: Vec<i32>,
    /// When it happens.
    pub schedule: Schedule,
    /// Its first `RRULE`, as written.
    #[serde(skip)]
    rule: Option<String>,
}

impl Series {
    /// What tells it from the other events of its calendar, however often that is fetched.
    pub fn id(&self) -> String {
        let by_contents = || format!("{} {}", self.schedule.start.wall, self.title);
        self.uid.clone().unwrap_or_else(by_contents)
    }

    /// Its schedule, with a repeat that can be described and edited in place of its `RRULE`, if there is one that
    /// gives the same times for years to come.
    pub fn schedule_in_words(&self, now: &ZonedDateTime) -> Schedule {
        let original = &self.schedule;
        let repeat = self
            .rule
            .as_deref()
            .and_then(|rule| Repeat::from_rrule(rule, original.start.wall, now.time_zone()));
        if repeat.is_none() || original.part.is_some() {
            return original.clone();
        }
        let in_words = original.clone().repeating(repeat);
        let zone = now.time_zone();
        let first = original.start.timestamp(zone);
        let compared = first..timestamp(first.max(now.timestamp()).as_second() + YEARS_COMPARED * 366 * DAY);
        if in_words.between(&compared, zone) == original.between(&compared, zone) {
            in_words
        } else {
            original.clone()
        }
    }
}

/// A `VTODO`.
pub struct Todo {
    /// Each property's name in capitals, and its text. `DUE` is in ISO 8601, on the owner's clock.
    pub properties: Vec<(String, String)>,
}

pub(super) struct Reader<'a> {
    owners: &'a TimeZone,
    definitions: Vec<&'a Component<'a>>,
    /// The calendar's own zone, which its series in UTC are meant in.
    usual: Option<Zone>,
    zones: RefCell<HashMap<&'a str, Option<Zone>>>,
    started: Instant,
}

/// `None` unless `bytes` hold a whole calendar: a download that was cut short must not replace a good copy.
pub fn read(bytes: &[u8], owners: &TimeZone) -> Option<Contents> {
    let text = unfolded(bytes);
    let mut contents = Contents::default();
    let calendars: Vec<Component> = Component::all_in(&text)
        .into_iter()
        .filter(|top| top.kind == "VCALENDAR")
        .collect();
    calendars.last().filter(|last| last.is_whole)?;
    for calendar in &calendars {
        let of_kind = |kind: &'static str| calendar.children.iter().filter(move |child| child.kind == kind);
        let mut reader = Reader::of(calendar, owners);
        reader.usual = calendar
            .first("X-WR-TIMEZONE")
            .and_then(|zone| Zone::called(zone.value, &reader.definitions));
        contents.name = contents.name.or(calendar
            .first("X-WR-CALNAME")
            .or(calendar.first("NAME"))
            .map(Property::text));
        let mut by_uid = BTreeMap::<Result<&str, usize>, Vec<&Component>>::new();
        for (index, event) in of_kind("VEVENT").enumerate() {
            by_uid
                .entry(event.first("UID").map(|uid| uid.value).ok_or(index))
                .or_default()
                .push(event);
        }
        for events in by_uid.into_values() {
            reader.family(events, &mut contents);
        }
        // A changed occurrence of a repeating todo is a note on its past.
        for todo in of_kind("VTODO").filter(|todo| todo.first("RECURRENCE-ID").is_none()) {
            match reader.todo(todo) {
                Ok(todo) => contents.todos.push(todo),
                Err(why) => contents.problems.push(skipped(todo, why)),
            }
        }
    }
    Some(contents)
}

/// The message that says why `event` was left out.
pub(super) fn skipped(event: &Component, why: Msg) -> Msg {
    msg!("ical-skipped", title = text::shorten(&title(event), 60), why = why)
}

/// The text of the property `name`, cut to `limit` characters, unless it is empty.
pub(super) fn text_of(event: &Component, name: &'static str, limit: usize) -> Option<String> {
    let whole = event.first(name).map(Property::text)?;
    Some(text::shorten(whole.trim(), limit)).filter(|words| !words.is_empty())
}

pub(super) fn title(event: &Component) -> String {
    text::shorten(
        event.first("SUMMARY").map(Property::text).unwrap_or_default().trim(),
        MAX_TITLE_CHARS,
    )
}

impl<'a> Reader<'a> {
    pub(super) fn of(calendar: &'a Component<'a>, owners: &'a TimeZone) -> Self {
        Self {
            owners,
            definitions: calendar
                .children
                .iter()
                .filter(|part| part.kind == "VTIMEZONE")
                .collect(),
            usual: None,
            zones: RefCell::default(),
            started: Instant::now(),
        }
    }

    fn todo(&self, todo: &'a Component<'a>) -> Result<Todo, Msg> {
        let mut properties = Vec::new();
        for (name, property) in todo.properties() {
            let text = if name == "DUE" && !property.value.is_empty() {
                let due = self.moment(property, property.value)?;
                if due.is_date {
                    due.wall.date().to_string()
                } else {
                    due.wall_in(&Zone::Floating, self.owners).to_string()
                }
            } else {
                property.text()
            };
            properties.push((name, text));
        }
        properties.extend(
            todo.children
                .iter()
                .map(|child| (child.kind.clone(), child.kind.clone())),
        );
        Ok(Todo { properties })
    }

    /// The events with one UID: a series and the occurrences of it that were changed, perhaps in several editions.
    fn family(&self, mut events: Vec<&'a Component<'a>>, contents: &mut Contents) {
        let edition = |event: &Component| {
            event
                .first("SEQUENCE")
                .and_then(|number| number.value.parse::<i64>().ok())
                .unwrap_or(0)
        };
        let written = |event: &'a Component<'a>, name| event.first(name).map(|property| property.value);
        // The latest edition of each stands. Careless feeds give different events one UID, so those all stand.
        let latest_series = events
            .iter()
            .filter(|event| written(event, "RECURRENCE-ID").is_none())
            .map(|event| edition(event))
            .max();
        events.retain(|event| written(event, "RECURRENCE-ID").is_some() || Some(edition(event)) == latest_series);
        let identity = |event: &'a Component<'a>| written(event, "RECURRENCE-ID").ok_or(written(event, "DTSTART"));
        events.sort_by_key(|event| (identity(event), std::cmp::Reverse(edition(event))));
        events.dedup_by_key(|event| identity(event));

        let mut wholes = Vec::<Series>::new();
        let mut changed = Vec::new();
        for event in events {
            let replaces = event
                .first("RECURRENCE-ID")
                .and_then(|id| Some((self.moment(id, id.value).ok()?, id.parameter("RANGE").is_some())));
            let series = (!event.says("STATUS", "CANCELLED"))
                .then(|| self.series(event, replaces.is_none()))
                .transpose();
            match (series, replaces) {
                (Err(why), _) => contents.problems.push(skipped(event, why)),
                (Ok(series), Some((id, onward))) => {
                    changed.push((id, onward, series, Some(edition(event)) < latest_series))
                }
                (Ok(series), None) => wholes.extend(series),
            }
        }
        // A change to an occurrence lapses when a later edition of the series no longer has that occurrence.
        let has = |id: &Moment| {
            let mut schedules = wholes.iter().map(|whole| &whole.schedule);
            schedules.any(|whole| whole.has_slot(self.on_clock_of(whole, id), self.owners))
        };
        let changed: Vec<_> = changed
            .into_iter()
            .filter(|(id, .., is_older)| !is_older || has(id))
            .map(|(id, onward, series, _)| (id, onward, series))
            .collect();
        for whole in &mut wholes {
            for (id, ..) in &changed {
                self.skip(&mut whole.schedule, id);
            }
            whole.schedule.skipped.sort_unstable();
        }
        // Each "this and all following" ends the part before it, and starts one like itself.
        for (id, _, series) in changed.iter().filter(|(_, onward, _)| *onward) {
            let Some(before) = wholes.last_mut() else { break };
            let before = &mut before.schedule;
            let cut = self.on_clock_of(before, id);
            let (first, _, shift) = before.part.unwrap_or((DateTime::MIN, DateTime::MAX, 0));
            before.part = Some((first, cut, shift));
            let before = before.clone();
            if let Some(like) = series {
                let shift = self
                    .on_clock_of(&before, &like.schedule.start)
                    .duration_since(cut)
                    .as_secs();
                let schedule = Schedule {
                    length: like.schedule.length,
                    part: Some((cut, DateTime::MAX, shift)),
                    ..before
                };
                wholes.push(Series {
                    schedule,
                    ..like.clone()
                });
            }
        }
        contents.series.extend(
            wholes
                .into_iter()
                .chain(changed.into_iter().filter_map(|(.., series)| series)),
        );
    }

    pub(super) fn moment(&self, property: &'a Property<'a>, text: &str) -> Result<Moment, Msg> {
        let named = property.parameter("TZID").map(|id| {
            let zone = self
                .zones
                .borrow_mut()
                .entry(id)
                .or_insert_with(|| Zone::called(id, &self.definitions))
                .clone();
            zone.ok_or_else(|| msg!("ical-bad-zone", zone = text::shorten(id, 60)))
        });
        let zone = named.clone().and_then(Result::ok).unwrap_or(Zone::Floating);
        let moment = Moment::parse(text, Some(property), &zone)
            .ok_or_else(|| msg!("ical-bad-time", text = text::shorten(text, 40)))?;
        match named {
            Some(Err(unknown)) if !moment.is_date && !text.ends_with('Z') => Err(unknown),
            _ => Ok(moment),
        }
    }

    /// Exchange names a day of an all-day series by its midnight in some zone.
    pub(super) fn on_clock_of(&self, series: &Schedule, moment: &Moment) -> DateTime {
        match series.start.is_date {
            true if matches!(moment.zone, Zone::Fixed(0)) => later(moment.wall, 12 * 3600).start_of_day(),
            true => moment.wall.start_of_day(),
            false => moment.wall_in(&series.start.zone, self.owners),
        }
    }

    fn skip(&self, series: &mut Schedule, moment: &Moment) {
        if moment.is_date {
            series.skipped_days.push(moment.wall.date())
        } else {
            series.skipped.push(self.on_clock_of(series, moment))
        }
    }

    pub(super) fn series(&self, event: &'a Component<'a>, repeats: bool) -> Result<Series, Msg> {
        let first = event
            .first("DTSTART")
            .filter(|_| event.is_whole)
            .ok_or_else(|| msg!("ical-no-start"))?;
        let mut start = self.moment(first, first.value)?;
        // A series that is given in UTC still follows its calendar's clock changes.
        if let (Zone::Fixed(0), Some(usual), Some(_)) = (&start.zone, &self.usual, event.first("RRULE")) {
            start = Moment {
                wall: start.wall_in(usual, self.owners),
                zone: usual.clone(),
                is_date: false,
            };
        }
        let is_free = event.says("TRANSP", "TRANSPARENT") || event.says("X-MICROSOFT-CDO-BUSYSTATUS", "FREE");
        let is_busy = !is_free && (!start.is_date || event.says("TRANSP", "OPAQUE"));
        let mut series = Schedule::once(start);
        let end = event
            .first("DTEND")
            .map(|end| self.moment(end, end.value))
            .transpose()?;
        let until_end = end.map(|end| {
            self.on_clock_of(&series, &end)
                .duration_since(series.start.wall)
                .as_secs()
        });
        let length = until_end
            .or(event
                .first("DURATION")
                .map(|length| seconds_in(length.value))
                .transpose()?)
            .unwrap_or(0);
        series.start.wall = later(series.start.wall, length.min(0));
        let least = if series.start.is_date { 86_400 } else { 0 };
        series.length = length.abs().clamp(least, MAX_LENGTH_SECONDS);
        series.listed.push((series.start.wall, series.length));
        if repeats {
            self.repeats(event, &mut series)?;
        }

        Ok(Series {
            title: title(event),
            is_busy,
            uid: event.first("UID").map(Property::text),
            place: text_of(event, "LOCATION", MAX_TITLE_CHARS - 1),
            note: text_of(event, "DESCRIPTION", MAX_NOTE_CHARS - 1),
            alerts: self.alerts(event, &series),
            rule: event.first("RRULE").map(Property::text),
            schedule: series,
        })
    }

    /// The alarms that show something or make a sound, in minutes before the start. One that cannot be read is left out.
    fn alerts(&self, event: &'a Component<'a>, schedule: &Schedule) -> Vec<i32> {
        let mut alerts = Vec::new();
        for alarm in event.children.iter().filter(|child| child.kind == "VALARM") {
            let is_heard = !alarm.says("ACTION", "EMAIL") && !alarm.says("ACTION", "NONE");
            let Some(trigger) = alarm.first("TRIGGER").filter(|_| is_heard) else {
                continue;
            };
            let seconds_after = match (seconds_in(trigger.value), self.moment(trigger, trigger.value)) {
                (Ok(seconds), _) if trigger.parameter("RELATED") == Some("END") => seconds + schedule.length,
                (Ok(seconds), _) => seconds,
                (_, Ok(at)) if !schedule.repeats() => {
                    let start = schedule.start.timestamp(self.owners);
                    at.timestamp(self.owners).duration_since(start).as_secs()
                }
                _ => continue,
            };
            let minutes = i32::try_from(-seconds_after / 60).ok();
            alerts.extend(minutes.filter(|minutes| minutes.abs() <= MAX_ALERT_MINUTES));
        }
        alerts.sort_unstable();
        alerts.dedup();
        alerts.truncate(MAX_ALERTS);
        alerts
    }

    fn repeats(&self, event: &'a Component<'a>, series: &mut Schedule) -> Result<(), Msg> {
        let start = series.start.wall;
        if event.all("RRULE").count() > MAX_RULES {
            return Err(msg!("ical-bad-rule"));
        }
        for text in event.all("RRULE") {
            let (rule, count, until) = Rule::parse(text.value)?;
            let until = until
                .map(|text| Moment::parse(&text, None, &Zone::Floating).ok_or_else(|| msg!("ical-bad-rule")))
                .transpose()?;
            let last = match (until, count) {
                (Some(until), _) if until.is_date || series.start.is_date => {
                    Some(until.wall.date().to_datetime(Time::MAX))
                }
                (Some(until), _) => Some(until.wall_in(&series.start.zone, self.owners)),
                (None, Some(_)) if self.started.elapsed() > COUNTING_TIME => return Err(msg!("ical-too-slow")),
                (None, Some(count)) if count <= MAX_COUNTED.0 => rule
                    .between(start, start.date(), start.date().saturating_add(MAX_COUNTED.1.years()))
                    .nth(count - 1),
                (None, _) => None,
            };
            series.listed.retain(|_| last.is_none_or(|last| last >= start));
            series.rules.push(Recurrence::Rule(rule, last.unwrap_or(DateTime::MAX)));
        }
        let values = |name| {
            event
                .all(name)
                .flat_map(|property| property.value.split(',').map(move |text| (property, text)))
        };
        for (property, text) in values("RDATE").filter(|(_, text)| !text.is_empty()) {
            let (text, end) = text
                .split_once('/')
                .map_or((text, None), |(start, end)| (start, Some(end)));
            let moment = self.moment(property, text)?;
            let at = if moment.is_date {
                moment.wall.date().to_datetime(start.time())
            } else {
                self.on_clock_of(series, &moment)
            };
            let until = |end: &str| {
                self.moment(property, end)
                    .map(|end| self.on_clock_of(series, &end).duration_since(at).as_secs())
            };
            let length = end.map_or(Ok(series.length), |end| seconds_in(end).or_else(|_| until(end)))?;
            series.listed.push((at, length.clamp(0, MAX_LENGTH_SECONDS)));
        }
        for (property, text) in values("EXDATE").filter(|(_, text)| !text.is_empty()) {
            self.skip(series, &self.moment(property, text)?);
        }
        Ok(())
    }
}

/// `P1DT2H`, in seconds.
pub(super) fn seconds_in(text: &str) -> Result<i64, Msg> {
    let span = text.parse::<jiff::Span>().ok();
    let length = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    length
        .map(|length| length.as_secs())
        .ok_or_else(|| msg!("ical-bad-time", text = text::shorten(text, 40)))
}
