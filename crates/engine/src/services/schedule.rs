//! Gathers the owner's events and tasks from every plugin that keeps them, and has helpers for reading, comparing and
//! describing days and time ranges.

use guanjia_messages::{Error, Msg, Result, msg, text};
use guanjia_store::{UnixTime, rfc3339};
use guanjia_when::text::fold;
use guanjia_when::{Note, Reader, When, show};
use jiff::civil::{Date, Time};
use jiff::{SignedDuration, ToSpan};
use serde_json::{Value, json};

use crate::plugin::{Agenda, Context, Task, TimeRange};

/// The longest that a task or an event's length may be said to be.
const MAX_LENGTH_DAYS: i64 = 366;
/// Words that put a period in the future, folded.
const AHEAD: [&str; 7] = ["下", "明", "未来", "后天", "next", "tomorrow", "coming"];

/// Each day from `first` to `last`.
pub fn each_day((first, last): (Date, Date)) -> impl Iterator<Item = Date> {
    first.series(1.day()).take_while(move |day| *day <= last)
}

/// The Monday and the Sunday of the week of `day`.
pub fn week_of(day: Date) -> (Date, Date) {
    let monday = day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days());
    (monday, monday.saturating_add(6.days()))
}

/// Returns the parts of `windows` that no range in `busy` covers. `windows` must be sorted.
pub fn gaps(windows: &[TimeRange], busy: &[TimeRange]) -> Vec<TimeRange> {
    let mut busy = busy.to_vec();
    let mut gaps = Vec::new();
    busy.sort_unstable_by_key(|range| (range.start, range.end));
    for window in windows {
        let mut from = window.start;
        for taken in busy
            .iter()
            .filter(|taken| taken.start < window.end && !taken.is_empty())
        {
            if taken.start > from {
                gaps.push(from..taken.start);
            }
            from = from.max(taken.end);
        }
        if from < window.end {
            gaps.push(from..window.end);
        }
    }
    gaps
}

/// A time as `guanjia when --json` prints it.
pub fn when_as_json(when: &When) -> Value {
    match when {
        When::Date(date) => json!({"kind": "date", "start": date}),
        When::DateTime(at) => json!({"kind": "datetime", "start": rfc3339(at)}),
        When::Range { start, end, whole_days } => {
            let edge = |at: &jiff::ZonedDateTime| {
                if *whole_days {
                    at.date().to_string()
                } else {
                    rfc3339(at)
                }
            };
            json!({"kind": "range", "start": edge(start), "end": edge(end)})
        }
        When::Duration { seconds } => json!({"kind": "duration", "seconds": seconds}),
        When::Repeat { next, .. } => json!({"kind": "repeat", "next": next.iter().map(rfc3339).collect::<Vec<_>>()}),
    }
}

/// The days that `words` name when looking back: a bare 週一 or 十一月 is the last one, not the next.
pub fn past_days(cx: &Context, words: &str) -> Result<(Date, Date)> {
    let days = cx
        .time_reader()
        .days(words)
        .map_err(|error| Error::time(words, error))?;
    let is_ahead = AHEAD.iter().any(|word| fold(words).contains(word));
    let backs = [6.days(), 1.month(), 1.year()].into_iter().filter(|_| !is_ahead);
    let earlier = backs.filter_map(|back| {
        Reader::new(cx.now().checked_sub(back).ok()?, cx.config().hours())
            .days(words)
            .ok()
    });
    Ok(std::iter::once(days)
        .chain(earlier)
        .find(|days| days.0 <= cx.now().date())
        .unwrap_or(days))
}

/// Returns the events from all plugins that overlap `days`, sorted by start time.
pub fn agenda(cx: &Context, days: (Date, Date)) -> Result<Agenda> {
    let mut agenda = Agenda::default();
    let time_range = range_of_days(cx, days);
    for source in cx
        .registry()
        .roles(cx.audience())
        .filter_map(|roles| roles.event_source)
    {
        let Agenda { events, notes } = source.events(cx, time_range.clone())?;
        agenda.events.extend(events);
        agenda.notes.extend(notes);
    }
    agenda
        .events
        .sort_by_key(|event| (event.time.start, !event.all_day, event.time.end));
    Ok(agenda)
}

/// The tasks of every plugin that are open, or were finished at `since` or later.
pub fn tasks(cx: &Context, since: UnixTime) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for source in cx.registry().roles(cx.audience()).filter_map(|roles| roles.task_source) {
        tasks.extend(source.tasks(cx, since)?);
    }
    Ok(tasks)
}

/// Returns the instant of `time` on `day` in the owner's zone.
pub fn instant_at(cx: &Context, day: Date, time: Time) -> UnixTime {
    let at = cx.now().time_zone().to_timestamp(day.to_datetime(time));
    at.map_or(
        if day.year() < 0 { UnixTime::MIN } else { UnixTime::MAX },
        UnixTime::from,
    )
}

/// Returns the range from the start of the first day to the end of the last.
pub fn range_of_days(cx: &Context, (first, last): (Date, Date)) -> TimeRange {
    instant_at(cx, first, Time::MIN)..instant_at(cx, last.saturating_add(1.day()), Time::MIN)
}

/// Parses a length of time, such as 兩小時 or 90m, into whole minutes.
pub fn minutes(cx: &Context, words: &str) -> Result<u32> {
    match cx.time_reader().read(words) {
        Ok(When::Duration { seconds }) if (60..=MAX_LENGTH_DAYS * 86_400).contains(&seconds) => {
            Ok((seconds / 60) as u32)
        }
        _ => Err(Error::invalid(msg!(
            "length-unknown",
            text = text::shorten(words, 60),
            limit = MAX_LENGTH_DAYS
        ))),
    }
}

/// Formats a time range with its date, weekday and hours: 2026-12-29（週二）14:00–16:00.
pub fn describe_range(cx: &Context, range: &TimeRange) -> String {
    let start = cx.zoned(range.start);
    let end = cx.zoned(range.end);
    let until = match end.duration_since(&start) {
        length if length <= SignedDuration::ZERO => String::new(),
        _ if end.date() == start.date() => format!("–{}", end.strftime("%H:%M")),
        _ => format!(" – {}", show::moment(&end, cx.lang())),
    };
    show::moment(&start, cx.lang()) + &until
}

/// The first and last of the days that `words` name, if there are any words.
pub fn days(cx: &Context, words: Option<&str>) -> Result<Option<(Date, Date)>> {
    words
        .map(|words| {
            cx.time_reader()
                .days_of_plans(words)
                .map_err(|error| Error::time(words, error))
        })
        .transpose()
}

/// The heading `what`, followed by the days that it is limited to.
pub fn titled(cx: &Context, what: Msg, days: Option<(Date, Date)>) -> String {
    cx.say(match days {
        None => what,
        Some((first, last)) if first == last => msg!("titled-day", what = what, day = first),
        Some((first, last)) => msg!("titled-days", what = what, first = first, last = last),
    })
}

/// What the owner should be told about how a time was read.
pub fn time_notes(cx: &Context, notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| cx.say(note.into())).collect()
}
