//! Reading the events of subscribed calendars from their copies.

use std::collections::HashMap;
use std::ops::Range;

use guanjia_agenda::icalendar::Series;
use guanjia_agenda::{Kind, Occurrence};
use guanjia_engine::Context;
use guanjia_engine::plugin::Outside;
use guanjia_engine::plugin::lookup::Named;
use guanjia_messages::{Msg, Result, msg, text};
use guanjia_store::{Id, Json};
use jiff::{SignedDuration, Timestamp};

use super::{Calendar, copy};
use crate::agenda::sync::hooks;
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::entry::{Entries, Entry, Origin};

pub(in crate::agenda) fn entry(cx: &Context, calendar: &Calendar, series: &Series, occurrence: Occurrence) -> Entry {
    Entry {
        kind: Kind::Event,
        origin: Origin::Subscribed {
            calendar: calendar.name.clone(),
            id: format!("{}:{}", calendar.id, series.id()),
        },
        synced_to: None,
        occurrence,
        title: Outside::new(series.title.clone(), calendar.source(cx)),
        place: series.place.clone(),
        note: series.note.clone(),
        alerts: if calendar.is_muted {
            Vec::new()
        } else {
            series.alerts.clone()
        },
        is_busy: series.is_busy,
        is_block: false,
        repeats: false,
        zone: series.schedule.start.zone_name().map(str::to_owned),
        years: None,
    }
}

/// Whether a synced calendar has `series` too, so that it is in the agenda already.
pub(in crate::agenda) fn is_synced(cx: &Context, series: &Series) -> Result<bool> {
    series.uid.as_ref().map_or(Ok(false), |uid| hooks::has_uid(cx, uid))
}

/// Every calendar's events that touch `range`, in no order.
pub(in crate::agenda) fn subscribed(cx: &Context, range: &Range<Timestamp>) -> Result<Entries> {
    let mut entries = Entries {
        all: Vec::new(),
        notes: hooks::staleness(cx)?,
    };
    // An invitation is in the calendar of each guest, under one UID. It is listed from the first that has it.
    let mut listed_from = HashMap::<(String, String, Timestamp, Timestamp), Id<Calendar>>::new();
    for calendar in copy::up_to_date(cx, &mut entries.notes)? {
        let sql = "SELECT body FROM calendar_series WHERE calendar = ? AND last >= ? AND first <= ?";
        let values = (calendar.id, range.start.as_second(), range.end.as_second());
        for row in cx.db().prepare(sql)?.query_map(values, |row| row.get(0))? {
            let Json::<Series>(series) = row?;
            if is_synced(cx, &series)? {
                continue;
            }
            for occurrence in series.schedule.between(range, cx.now().time_zone()) {
                let key = series
                    .uid
                    .clone()
                    .map(|uid| (uid, series.title.clone(), occurrence.start, occurrence.end));
                if key.is_none_or(|key| *listed_from.entry(key).or_insert(calendar.id) == calendar.id) {
                    entries.all.push(entry(cx, &calendar, &series, occurrence));
                }
            }
            entries.check_size()?;
        }
    }
    Ok(entries)
}

/// For each event whose title `is_wanted` picks, its next time, or its last if `is_last`.
pub(in crate::agenda) fn nearest_subscribed(
    cx: &Context,
    is_wanted: impl Fn(&str) -> bool,
    is_last: bool,
) -> Result<Vec<Entry>> {
    let now = cx.now().timestamp();
    let zone = cx.now().time_zone();
    let mut found: Vec<Entry> = Vec::new();
    for calendar in copy::up_to_date(cx, &mut Vec::new())? {
        let sql = "SELECT title, body FROM calendar_series WHERE calendar = ?1 AND iif(?2, first <= ?3, last >= ?3)";
        let mut query = cx.db().prepare(sql)?;
        let mut rows = query.query((calendar.id, is_last, now.as_second()))?;
        while let Some(row) = rows.next()? {
            if !is_wanted(&row.get::<_, String>(0)?) {
                continue;
            }
            let Json::<Series>(series) = row.get(1)?;
            let nearest = if is_last {
                series.schedule.last_before(now, zone)
            } else {
                let earliest = now - SignedDuration::from_secs(series.schedule.length);
                series.schedule.starting_from(earliest, zone).next()
            };
            if !is_synced(cx, &series)? {
                found.extend(nearest.map(|occurrence| entry(cx, &calendar, &series, occurrence)));
            }
        }
    }
    // Many events of one name, such as a feed's weekly lessons, are one thing to the owner.
    found.sort_by_key(|entry| (entry.title.clone(), entry.occurrence.start.duration_since(now).abs()));
    found.dedup_by(|a, b| a.title == b.title);
    Ok(found)
}

/// If `name` is a coming event of a subscribed calendar, the message that says why it cannot be changed here.
pub(in crate::agenda) fn subscribed_called(cx: &Context, name: &str, days: Option<Days>) -> Option<Msg> {
    let is_wanted = |title: &str| text::has_words(title, name);
    let mut entries = match days {
        Some(days) => subscribed(cx, &range_of(cx, days)).ok()?.all,
        None => nearest_subscribed(cx, is_wanted, false).ok()?,
    };
    entries.retain(|entry| entry.title.satisfies(|title| is_wanted(title)));
    let theirs = entries.pop()?;
    let Origin::Subscribed { calendar, .. } = &theirs.origin else {
        return None;
    };
    Some(msg!(
        "event-not-ours",
        title = theirs.title.read(cx),
        calendar = calendar
    ))
}
