//! Todos, reminders and events as they were stored while each had a table of its own. They are still in the journal,
//! and in every row that has not changed since.
//!
//! An upgrade depends on nothing but the JSON, so an undo finds a row equal to its entry in the journal.

use guanjia_when::Repeat;
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

use super::{Delivery, Item, ItemId, ItemNumber, Kind, Priority};
use crate::schedule::{Moment, Schedule, timestamp};

pub(super) fn upgrade(json: Value) -> serde_json::Result<Item> {
    if json.get("priority").is_some() {
        serde_json::from_value(json).map(Todo::upgrade)
    } else if json.get("time").is_some() {
        serde_json::from_value(json).map(Event::upgrade)
    } else {
        serde_json::from_value(json).map(Reminder::upgrade)
    }
}

fn item(kind: Kind, number: ItemNumber, title: String, created_at: i64) -> Item {
    Item {
        id: ItemId::of_first_format(kind, number),
        uid: format!("{}-{number}-{created_at}@guanjia", kind.name()),
        ..Item::new(kind, title, timestamp(created_at))
    }
}

impl Schedule {
    /// What the first format stored as a first instant in Unix time, and perhaps a repeat.
    pub fn of_first_format(first: i64, repeat: Option<Repeat>) -> Self {
        // The instant says nothing of the wall clock, so a repeat is taken to start when its rule does.
        let first_wall = repeat.as_ref().and_then(|repeat| {
            let day = repeat.first_day();
            repeat.wall_times(day, day).next()
        });
        let start = match (first_wall, &repeat) {
            (Some(wall), _) => Moment::on_the_owners_clock(wall),
            (None, Some(repeat)) if !repeat.counts_elapsed_time() => {
                Moment::on_the_owners_clock(repeat.first_day().into())
            }
            (None, _) => Moment::instant(timestamp(first)),
        };
        Self::once(start).repeating(repeat)
    }
}

#[derive(Deserialize)]
struct Todo {
    id: ItemNumber,
    title: String,
    priority: Priority,
    due: Option<Date>,
    due_time: Option<Time>,
    repeat: Option<Repeat>,
    note: Option<String>,
    list: Option<String>,
    created_at: i64,
    completed_at: Option<i64>,
    outside: bool,
    minutes: Option<u32>,
}

impl Todo {
    fn upgrade(self) -> Item {
        let due = self.due.or(self.repeat.as_ref().map(Repeat::first_day));
        Item {
            schedule: due.map(|due| Schedule::due(due, self.due_time, self.repeat)),
            priority: self.priority,
            note: self.note,
            list: self.list,
            done_at: self.completed_at.map(timestamp),
            outside: self.outside,
            minutes: self.minutes,
            ..item(Kind::Todo, self.id, self.title, self.created_at)
        }
    }
}

#[derive(Deserialize)]
struct Reminder {
    id: ItemNumber,
    title: String,
    /// Its only time, or the first that its repeat still owed.
    at: i64,
    repeat: Option<Repeat>,
    extra_at: Option<i64>,
    created_at: i64,
    outside: bool,
    #[serde(default)]
    delivery: Delivery,
    done_at: Option<i64>,
}

impl Reminder {
    fn upgrade(self) -> Item {
        Item {
            done_at: self.done_at.filter(|_| self.repeat.is_none()).map(timestamp),
            acknowledged_at: self.done_at.map(timestamp),
            snoozed_until: self.extra_at.map(timestamp),
            rings_from: Some(timestamp(self.at)),
            schedule: Some(Schedule::of_first_format(self.at, self.repeat)),
            outside: self.outside,
            delivery: self.delivery,
            ..item(Kind::Reminder, self.id, self.title, self.created_at)
        }
    }
}

#[derive(Deserialize)]
struct Event {
    id: ItemNumber,
    title: String,
    time: Timing,
    repeat: Option<Repeat>,
    alert_minutes: Option<i32>,
    note: Option<String>,
    outside: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Timing {
    Hours(i64, i64),
    /// The first and the last.
    Days(Date, Date),
}

impl Event {
    fn upgrade(self) -> Item {
        let schedule = match self.time {
            Timing::Hours(start, end) => Schedule::of_first_format(start, self.repeat).lasting(end - start),
            Timing::Days(first, last) => Schedule::days(first, last).repeating(self.repeat),
        };
        // Exports had this UID, so another calendar takes a new export for the same events.
        let uid = format!(
            "event-{}-{}@guanjia",
            self.id,
            self.title.bytes().map(u64::from).sum::<u64>()
        );
        let first = Timestamp::as_second(schedule.start.timestamp(&TimeZone::UTC));
        Item {
            uid,
            schedule: Some(schedule),
            alerts: self.alert_minutes.into_iter().collect(),
            note: self.note,
            outside: self.outside,
            ..item(Kind::Event, self.id, self.title, first)
        }
    }
}
