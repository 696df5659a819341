//! A [`Series`]: one Google event together with its exceptions, which Google keeps as events of their own. It is read by
//! way of iCalendar, and written as the bodies of patches.

use std::collections::BTreeMap;

use guanjia_agenda::icalendar::{Stamp, Timing, escaped};
use guanjia_agenda::{Field, Item, Schedule, Slot};
use guanjia_documents::html_to_text;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::text_in;
use crate::agenda::sync::link::Version;

/// The private property that holds our UID, since Google makes up its own.
pub(super) const OUR_UID: &str = "guanjiaUid";
/// Google takes no more alerts than this, and none after the start.
const MOST_ALERTS: usize = 5;

/// A stored format.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Series {
    /// `None` if the owner is invited only to single occurrences.
    master: Option<Value>,
    /// By their ids. A cancelled one is a skipped occurrence.
    pub(super) exceptions: BTreeMap<String, Value>,
}

pub(super) fn is_cancelled(event: &Value) -> bool {
    event["status"] == "cancelled"
}

/// The id of the series that `event` is, or is part of.
pub(super) fn href_of(event: &Value) -> &str {
    event["recurringEventId"].as_str().unwrap_or(text_in(event, "id"))
}

impl Series {
    pub(super) fn parse(text: &str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    /// Takes `event` in place of its earlier version.
    pub(super) fn take(&mut self, event: Value) {
        if event["recurringEventId"].is_string() {
            self.exceptions.insert(text_in(&event, "id").to_owned(), event);
            return;
        }
        // A first listing gives a series' exceptions in any order, so they are dropped only when it stops being one.
        if is_cancelled(&event) || event["recurrence"].as_array().is_none_or(Vec::is_empty) {
            self.exceptions.clear();
        }
        self.master = Some(event);
    }

    /// The event that stands for all of it. `None` if it has been deleted.
    pub(super) fn main(&self) -> Option<&Value> {
        match &self.master {
            Some(master) => Some(master).filter(|master| !is_cancelled(master)),
            None => self.exceptions.values().find(|event| !is_cancelled(event)),
        }
    }

    /// The events that a deletion has to name.
    pub(super) fn roots(&self) -> Vec<&Value> {
        match &self.master {
            Some(master) => vec![master],
            None => self.exceptions.values().filter(|event| !is_cancelled(event)).collect(),
        }
    }

    pub(super) fn version(&self, href: &str) -> Option<Version> {
        Some(Version {
            href: href.to_owned(),
            tag: text_in(self.main()?, "etag").to_owned(),
            text: serde_json::to_string(self).ok()?,
        })
    }

    pub(super) fn to_icalendar(&self) -> String {
        let mut lines = vec!["BEGIN:VCALENDAR".to_owned()];
        let main = self.main().unwrap_or(&Value::Null);
        // Google copies private properties to the later half of a split series, which is another event.
        let ours = main["extendedProperties"]["private"][OUR_UID].as_str();
        let ours = ours.filter(|uid| id_for(uid) == href_of(main));
        let uid = ours.unwrap_or(text_in(main, "iCalUID"));
        let is_series = self.master.is_none() || main["recurrence"].as_array().is_some_and(|lines| !lines.is_empty());
        let others = self
            .exceptions
            .values()
            .filter(|event| is_series && !std::ptr::eq(*event, main));
        for event in std::iter::once(main).chain(others) {
            lines.extend(["BEGIN:VEVENT".to_owned(), format!("UID:{}", escaped(uid))]);
            lines.extend(properties(event));
            lines.push("END:VEVENT".to_owned());
        }
        lines.push("END:VCALENDAR".to_owned());
        lines
            .iter()
            .map(|line| line.replace(char::is_control, " ") + "\r\n")
            .collect()
    }
}

/// The id that we give the event with this UID, so that sending it twice cannot add it twice.
pub(super) fn id_for(uid: &str) -> String {
    guanjia_engine::services::secrets::name_for(uid)
}

fn properties(event: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, key) in [
        ("DTSTART", "start"),
        ("DTEND", "end"),
        ("RECURRENCE-ID", "originalStartTime"),
    ] {
        lines.extend(stamp_in(&event[key]).map(|stamp| stamp.line(name, None)));
    }
    lines.extend(
        text_in(event, "updated")
            .parse()
            .ok()
            .map(|at| Stamp::Utc(at).line("LAST-MODIFIED", None)),
    );
    let description = text_in(event, "description");
    let is_html = ["<br", "</a>", "</b>", "</p>", "</li>", "</span>", "</div>"]
        .iter()
        .any(|tag| description.contains(tag));
    let note = if is_html {
        html_to_text(description)
    } else {
        description.to_owned()
    };
    for (name, text) in [
        ("SUMMARY", text_in(event, "summary")),
        ("LOCATION", text_in(event, "location")),
        ("DESCRIPTION", &note),
    ] {
        lines.push(format!("{name}:{}", escaped(text)));
    }
    lines.push(format!("STATUS:{}", text_in(event, "status")));
    lines.push(format!("TRANSP:{}", text_in(event, "transparency")));
    let recurrence = event["recurrence"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let is_of_a_repeat = |line: &&str| ["RRULE", "RDATE", "EXDATE"].iter().any(|name| line.starts_with(name));
    lines.extend(recurrence.filter(is_of_a_repeat).map(str::to_owned));
    if has_guests(event) {
        lines.push("ATTENDEE:guest".to_owned());
    }
    for alert in event["reminders"]["overrides"].as_array().into_iter().flatten() {
        if let Some(minutes) = alert["minutes"].as_u64().filter(|_| alert["method"] == "popup") {
            lines.extend([
                "BEGIN:VALARM".to_owned(),
                format!("TRIGGER:-PT{minutes}M"),
                "END:VALARM".to_owned(),
            ]);
        }
    }
    lines
}

pub(super) fn has_guests(event: &Value) -> bool {
    event["attendees"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|guest| guest["self"] != true)
}

fn stamp_in(time: &Value) -> Option<Stamp> {
    if let Some(day) = time["date"].as_str() {
        return day.parse::<Date>().ok().map(Stamp::Date);
    }
    let at: Timestamp = time["dateTime"].as_str()?.parse().ok()?;
    let name = text_in(time, "timeZone");
    Some(TimeZone::get(name).map_or(Stamp::Utc(at), |zone| {
        Stamp::Zoned(zone.to_datetime(at), name.to_owned())
    }))
}

/// The slot in `schedule` of the occurrence that the exception `event` stands for.
pub(super) fn slot_of(event: &Value, schedule: &Schedule, owners: &TimeZone) -> Option<Slot> {
    let original = &event["originalStartTime"];
    match original["date"].as_str() {
        Some(day) => day.parse::<Date>().ok().map(DateTime::from),
        None => Some(
            schedule
                .start
                .moved_to(text_in(original, "dateTime").parse().ok()?, owners)
                .wall(),
        ),
    }
}

/// A patch merges into `start` and `end`, so the keys that do not apply are cleared.
fn time_json(stamp: &Stamp) -> Value {
    let (at, zone) = match stamp {
        Stamp::Date(day) => return json!({"date": day, "dateTime": null, "timeZone": null}),
        Stamp::Utc(at) => (at.to_string(), "UTC".to_owned()),
        Stamp::Zoned(wall, name) => (wall.to_string(), name.clone()),
        Stamp::Unnamed(wall, at) => {
            // In these names the sign is the other way round.
            let hours_west = TimeZone::UTC.to_datetime(*at).duration_since(*wall).as_hours();
            (at.to_string(), format!("Etc/GMT{hours_west:+}"))
        }
    };
    json!({"date": null, "dateTime": at, "timeZone": zone})
}

pub(super) fn set_time(body: &mut Value, timing: &Timing) {
    body["start"] = time_json(&timing.start);
    body["end"] = time_json(&timing.end);
}

/// The patch that writes these `fields` of `record`, apart from its times, to the event `old`.
pub(super) fn patch_of(record: &Item, fields: &[Field], old: &Value) -> Value {
    let mut body = json!({});
    for field in fields {
        match field {
            Field::Title => body["summary"] = json!(record.title),
            Field::Place => body["location"] = json!(record.place),
            Field::Note => body["description"] = json!(record.note),
            Field::Busy => {
                body["transparency"] = json!(if record.takes_up_time() {
                    "opaque"
                } else {
                    "transparent"
                })
            }
            Field::Alerts => {
                let by_mail = old["reminders"]["overrides"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|alert| alert["method"] == "email");
                let ours = record.alerts.iter().filter(|minutes| **minutes >= 0);
                let alerts = by_mail
                    .cloned()
                    .chain(ours.map(|minutes| json!({"method": "popup", "minutes": minutes})));
                body["reminders"] =
                    json!({"useDefault": false, "overrides": alerts.take(MOST_ALERTS).collect::<Vec<_>>()});
            }
            _ => {}
        }
    }
    body
}
