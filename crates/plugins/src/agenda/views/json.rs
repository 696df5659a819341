//! Items as models and scripts see them. docs/cli.md lists the fields.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, Kind, Occurrence};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::rfc3339;
use jiff::Timestamp;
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

pub(in crate::agenda) fn of(cx: &Context, item: &Item) -> Result<Value> {
    let current = find::current(cx, item)?;
    let mut json = match (item.kind, &current) {
        (Kind::Reminder, Some(current)) => reminder(cx, item, current)?,
        (Kind::Event, Some(current)) => {
            let mut json = Entry::of(cx, item, current).json(cx);
            json["when"] = wording::range(cx, current).into();
            json
        }
        _ => todo(cx, item, current.as_ref()),
    };
    json["repeat"] = wording::repeat(cx, item).into();
    if let Some(schedule) = item
        .schedule
        .as_ref()
        .filter(|schedule| schedule.repeats() && schedule.ends())
    {
        let last = schedule.last_before(Timestamp::MAX, cx.now().time_zone());
        json["last"] = last.map(|last| time(cx, last.start, last.all_day)).into();
    }
    Ok(json)
}

fn todo(cx: &Context, todo: &Item, due: Option<&Occurrence>) -> Value {
    let day = due.map(|due| wording::days_of(cx, due).0);
    // The days are counted here because models are bad at date arithmetic.
    let days_left = day
        .filter(|_| todo.done_at.is_none())
        .map(|day| day.duration_since(cx.now().date()).as_hours() / 24);
    let mut json = json!({
        "id": todo.number(),
        "title": wording::title(cx, todo),
        "due": day,
        "priority": todo.priority,
        "list": todo.list,
        "done": todo.done_at.is_some(),
        "due_time": due.filter(|due| !due.all_day).map(|due| wording::clock(cx, due.start)),
        "days_left": days_left,
        "note": todo.note,
        "estimate_minutes": todo.minutes,
        "created_at": time(cx, todo.created_at, false),
        "completed_at": todo.done_at.map(|at| time(cx, at, false)),
    });
    if let Some(schedule) = todo
        .schedule
        .as_ref()
        .filter(|_| todo.repeats() && todo.done_at.is_none())
    {
        let coming = schedule.unfinished(cx.now().time_zone()).take(NEXT_TIMES);
        json["next"] = coming.map(|next| time(cx, next.start, next.all_day)).collect();
    }
    add_place_and_alerts(cx, &mut json, todo, due);
    json
}

fn reminder(cx: &Context, reminder: &Item, current: &Occurrence) -> Result<Value> {
    let present = present(cx);
    let coming = ItemRings::of(cx.db(), reminder, &present)?.coming(NEXT_TIMES);
    let at = coming.first().map_or(current.start, |ring| ring.at);
    // One occurrence can have been given its own title, note or place.
    let this_time = reminder.as_on(current.slot);
    let mut json = json!({
        "id": reminder.number(),
        "title": wording::title(cx, &this_time),
        "at": time(cx, at, false),
        "when": wording::moment(cx, at),
    });
    if reminder.repeats() {
        json["next"] = coming.iter().map(|ring| time(cx, ring.at, false)).collect();
    }
    if let Some(note) = &this_time.note {
        json["note"] = note.as_str().into();
    }
    add_place_and_alerts(cx, &mut json, &this_time, Some(current));
    Ok(json)
}

fn add_place_and_alerts(cx: &Context, json: &mut Value, item: &Item, occurrence: Option<&Occurrence>) {
    if let Some(place) = &item.place {
        json["place"] = place.as_str().into();
    }
    if let Some(occurrence) = occurrence.filter(|_| !item.alerts.is_empty()) {
        let alerts = wording::alert_times(&item.alerts, occurrence);
        json["alerts"] = alerts.into_iter().map(|at| time(cx, at, false)).collect();
    }
}
