//! From the owner's words to schedules, alerts and zones.

use std::ops::Range;

use guanjia_agenda::{MAX_ALERT_MINUTES, MAX_ALERTS, Moment, Schedule};
use guanjia_engine::Context;
use guanjia_engine::config::keys;
use guanjia_engine::services::{places, schedule};
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::text::fold;
use guanjia_when::{Note, Reader, Repeat, When};
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

/// How long an event lasts if nothing says.
pub(super) const USUAL_SECONDS: i64 = 3600;
const DAY_MINUTES: i32 = 24 * 60;

/// The first and the last of some days.
pub(super) type Days = (Date, Date);

/// A schedule, and what the owner should be told about how it was read.
pub(super) type Reading = (Schedule, Vec<Note>);

pub(super) fn range_of(cx: &Context, (first, last): Days) -> Range<Timestamp> {
    let midnight = |day| Moment::day(day).timestamp(cx.now().time_zone());
    midnight(first)..midnight(last.saturating_add(1.day()))
}

/// Whether `value` asks for a field to be emptied.
pub(super) fn clears(value: &str) -> bool {
    matches!(fold(value.trim()).as_str(), "none" | "无" | "不用")
}

/// When a reminder rings. With a `zone` it stays in that zone.
pub(super) fn of_reminder(cx: &Context, words: &str, zone: Option<&TimeZone>) -> Result<Reading> {
    let said = reader_in(cx, zone)
        .schedule(words)
        .map_err(|error| Error::time(words, error))?;
    if said.notes.contains(&Note::DefaultHour) {
        cx.config().require("hours")?;
    }
    Ok((starting_at(&said.at, said.repeat, zone), said.notes))
}

/// A schedule from `start`, which follows the owner's clock unless a `zone` was named.
fn starting_at(start: &ZonedDateTime, repeat: Option<Repeat>, zone: Option<&TimeZone>) -> Schedule {
    let mut schedule = Schedule::at(start, repeat);
    if zone.is_some() && !schedule.repeat().is_some_and(|repeat| repeat.counts_elapsed_time()) {
        schedule.start = Moment::in_zone_of(start);
    }
    schedule
}

/// When a todo is due. A repeat that `words` do not give is taken from `earlier`.
pub(super) fn of_todo(reader: &Reader, words: &str, earlier: Option<&Schedule>) -> Result<Reading> {
    let due = reader.deadline(words).map_err(|error| Error::time(words, error))?;
    let repeat = due.repeat.or(earlier.and_then(Schedule::repeat).cloned());
    Ok((Schedule::due(due.date, due.time, repeat), due.notes))
}

/// When an event happens. `seconds` is its length if the words give no end. With a `zone` it stays in that zone.
pub(super) fn of_event(cx: &Context, words: &str, seconds: Option<i64>, zone: Option<&TimeZone>) -> Result<Reading> {
    let reader = reader_in(cx, zone);
    let unread = |error| Error::time(words, error);
    let mut said = reader.schedule(words).map_err(unread)?;
    let has_hour = !said.notes.contains(&Note::DefaultHour);
    let length = match reader.read(words) {
        Ok(When::Date(_) | When::Range { whole_days: true, .. }) => {
            let (first, last) = reader.days_of_plans(words).map_err(unread)?;
            said.notes.retain(|note| *note == Note::TomorrowIsDawning);
            let schedule = Schedule::days(first, last);
            let whole_days = seconds.filter(|seconds| first == last && seconds % 86_400 == 0);
            let length = whole_days.unwrap_or(schedule.length);
            return Ok((schedule.lasting(length), said.notes));
        }
        Ok(When::Repeat { repeat, .. }) if !guanjia_when::has_time_of_day(words) => {
            let due = reader.deadline(words).map_err(unread)?;
            let schedule = Schedule::days(due.date, due.date).repeating(due.repeat.or(Some(repeat)));
            return Ok((schedule, due.notes));
        }
        Ok(When::Duration { .. }) => return Err(unread(guanjia_when::Error::WrongKind)),
        Ok(When::Range { start, end, .. }) if has_hour => Some(end.duration_since(&start).as_secs()),
        Ok(When::Repeat { .. }) => guanjia_when::length_of_hours(words),
        _ => None,
    };
    let schedule = starting_at(&said.at, said.repeat, zone);
    Ok((
        schedule.lasting(length.or(seconds).unwrap_or(USUAL_SECONDS)),
        said.notes,
    ))
}

/// Reads times on the clock of `zone`, or else on the owner's.
pub(super) fn reader_in(cx: &Context, zone: Option<&TimeZone>) -> Reader {
    match zone {
        Some(zone) => Reader::new(cx.now().with_time_zone(zone.clone()), cx.config().hours()),
        None => cx.time_reader(),
    }
}

/// The zone that `name` stands for: an IANA name, or a place such as 東京.
pub(super) fn zone(name: &str) -> Result<TimeZone> {
    let known = places::named(name).map_or(name.trim(), |place| place.zone);
    TimeZone::get(known).map_err(|_| Error::invalid(msg!("item-bad-zone", name = text::shorten(name, 60))))
}

/// The named zone that `schedule` stays in, if there is one.
pub(super) fn zone_of(schedule: &Schedule) -> Option<TimeZone> {
    TimeZone::get(schedule.start.zone_name()?).ok()
}

pub(super) fn seconds(cx: &Context, words: &str) -> Result<i64> {
    Ok(i64::from(schedule::minutes(cx, words)?) * 60)
}

/// Alerts such as "1 day, 10 minutes", in minutes before the start. Before a whole day, they ring in the morning.
pub(super) fn alerts(cx: &Context, words: &str, is_all_day: bool) -> Result<Vec<i32>> {
    if clears(words) {
        return Ok(Vec::new());
    }
    let mut alerts = Vec::new();
    for one in fold(words)
        .split([',', '、', '和'])
        .flat_map(|part| part.split(" and "))
    {
        let is_on_time = ["0", "准时", "当天", "on time", "on the day"].contains(&one.trim());
        let minutes = if is_on_time {
            0
        } else {
            schedule::minutes(cx, one.trim())? as i32
        };
        if minutes > MAX_ALERT_MINUTES || alerts.len() == MAX_ALERTS {
            return Err(Error::invalid(msg!("item-alert-limit", limit = MAX_ALERTS)));
        }
        alerts.push(if is_all_day && minutes % DAY_MINUTES == 0 {
            days_before(cx, minutes / DAY_MINUTES)
        } else {
            minutes
        });
    }
    alerts.sort_unstable_by_key(|minutes| -minutes);
    alerts.dedup();
    Ok(alerts)
}

/// The alert that rings in the morning, so many days before a whole day.
pub(super) fn days_before(cx: &Context, days: i32) -> i32 {
    let morning = cx.config().get(keys::HOURS_MORNING).duration_since(Time::MIN);
    days * DAY_MINUTES - morning.as_mins() as i32
}
