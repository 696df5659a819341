//! Items as models and scripts see them. docs/cli.md lists the fields.

use std::ops::Not;

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, ItemNumber, Kind, Occurrence, Priority};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::rfc3339;
use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::entry::Entry;
use super::wording;
use crate::agenda::find;
use crate::agenda::records::present;

/// How many of a repeat's coming times are listed.
const NEXT_TIMES: usize = 3;

/// A date for a whole day, and otherwise a date-time.
pub(in crate::agenda) fn time(cx: &Context, at: Timestamp, all_day: bool) -> String {
    let at = wording::zoned(cx, at);
    if all_day { at.date().to_string() } else { rfc3339(&at) }
}

#[derive(Serialize, JsonSchema)]
pub(in crate::agenda) struct Todo {
    id: ItemNumber,
    title: String,
    #[schemars(with = "Option<String>")]
    due: Option<Date>,
    priority: Priority,
    list: Option<String>,
    done: bool,
    due_time: Option<String>,
    /// The days are counted here because models are bad at date arithmetic.
    days_left: Option<i64>,
    note: Option<String>,
    estimate_minutes: Option<u32>,
    created_at: String,
    completed_at: Option<String>,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::agenda) struct Reminder {
    id: ItemNumber,
    title: String,
    /// When it next rings.
    at: String,
    /// That, in words.
    when: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize)]
struct Event {
    #[serde(flatten)]
    current: EntryJson,
    when: String,
    #[serde(flatten)]
    repeat: Repeat,
}

/// What todos and reminders both have.
#[derive(Serialize, JsonSchema)]
struct Details {
    /// The coming times of a repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alerts: Option<Vec<String>>,
    #[serde(flatten)]
    repeat: Repeat,
}

#[derive(Serialize, JsonSchema)]
struct Repeat {
    repeat: Option<String>,
    /// The final time of a repeat that ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<String>,
}

/// One occurrence of an event, a reminder or a dated todo.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
pub(in crate::agenda) struct EntryJson {
    pub(super) id: EntryId,
    pub(super) title: String,
    pub(super) start: String,
    /// The first instant after it. For whole days, the day after the last.
    pub(super) end: String,
    pub(super) all_day: bool,
    pub(super) calendar: String,
    pub(super) place: Option<String>,
    pub(super) alerts: Vec<String>,
    pub(super) busy: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) block: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) done: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) repeats: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
    /// The named time zone that it is fixed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) zone: Option<String>,
    /// A birthday's or an anniversary's years, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) years: Option<String>,
    /// A list of several kinds of item gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) kind: Option<Kind>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum EntryId {
    Own(ItemNumber),
    Subscribed(String),
}

/// A line of a day's list, which for today ends with the todos that are overdue or have no date.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(in crate::agenda) enum InDay {
    Entry(EntryJson),
    Todo {
        #[serde(flatten)]
        todo: Todo,
        kind: Kind,
    },
}

pub(in crate::agenda) fn of(cx: &Context, item: &Item) -> Result<Value> {
    Ok(match (item.kind, find::current(cx, item)?) {
        (Kind::Reminder, Some(current)) => json!(Reminder::of(cx, item, &current)?),
        (Kind::Event, Some(current)) => json!(Event {
            current: Entry::of(cx, item, &current).json(cx),
            when: wording::range(cx, &current),
            repeat: Repeat::of(cx, item),
        }),
        (_, due) => json!(Todo::of(cx, item, due.as_ref())),
    })
}

impl Todo {
    pub(in crate::agenda) fn of(cx: &Context, todo: &Item, due: Option<&Occurrence>) -> Self {
        let day = due.map(|due| wording::days_of(cx, due).0);
        let is_open = todo.done_at.is_none();
        let next = todo
            .schedule
            .as_ref()
            .filter(|_| todo.repeats() && is_open)
            .map(|schedule| {
                let coming = schedule.unfinished(cx.now().time_zone()).take(NEXT_TIMES);
                coming.map(|next| time(cx, next.start, next.all_day)).collect()
            });
        Self {
            id: todo.number(),
            title: wording::title(cx, todo),
            due: day,
            priority: todo.priority,
            list: todo.list.clone(),
            done: !is_open,
            due_time: due.filter(|due| !due.all_day).map(|due| wording::clock(cx, due.start)),
            days_left: day
                .filter(|_| is_open)
                .map(|day| day.duration_since(cx.now().date()).as_hours() / 24),
            note: todo.note.clone(),
            estimate_minutes: todo.minutes,
            created_at: time(cx, todo.created_at, false),
            completed_at: todo.done_at.map(|at| time(cx, at, false)),
            details: Details {
                next,
                place: todo.place.clone(),
                alerts: due.and_then(|due| alert_times(cx, todo, due)),
                repeat: Repeat::of(cx, todo),
            },
        }
    }
}

impl Reminder {
    fn of(cx: &Context, reminder: &Item, current: &Occurrence) -> Result<Self> {
        let present = present(cx);
        let coming = ItemRings::of(cx.db(), reminder, &present)?.coming(NEXT_TIMES);
        let at = coming.first().map_or(current.start, |ring| ring.at);
        // One occurrence can have been given its own title, note or place.
        let this_time = reminder.as_on(current.slot);
        Ok(Self {
            id: reminder.number(),
            title: wording::title(cx, &this_time),
            at: time(cx, at, false),
            when: wording::moment(cx, at),
            note: this_time.note.clone(),
            details: Details {
                next: reminder
                    .repeats()
                    .then(|| coming.iter().map(|ring| time(cx, ring.at, false)).collect()),
                place: this_time.place.clone(),
                alerts: alert_times(cx, &this_time, current),
                repeat: Repeat::of(cx, reminder),
            },
        })
    }
}

impl Repeat {
    fn of(cx: &Context, item: &Item) -> Self {
        let ending = item
            .schedule
            .as_ref()
            .filter(|schedule| schedule.repeats() && schedule.ends());
        let last = ending.and_then(|schedule| schedule.last_before(Timestamp::MAX, cx.now().time_zone()));
        Self {
            repeat: wording::repeat(cx, item),
            last: last.map(|last| time(cx, last.start, last.all_day)),
        }
    }
}

fn alert_times(cx: &Context, item: &Item, occurrence: &Occurrence) -> Option<Vec<String>> {
    let times = wording::alert_times(&item.alerts, occurrence).into_iter();
    (!item.alerts.is_empty()).then(|| times.map(|at| time(cx, at, false)).collect())
}
