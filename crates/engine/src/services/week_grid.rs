//! Drawing a week as a table.

use guanjia_messages::{View, msg, text};
use guanjia_store::UnixTime;
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use super::schedule::{self, each_day, week_of};
use crate::plugin::{Context, Occurrence, TimeRange};

/// The width of a day's column. Seven of these and the column of hours fit in 60 terminal columns.
const CELL_WIDTH: usize = 6;

/// The week of `day`, with a column for each day and a row for each hour.
pub fn draw(cx: &Context, day: Date, events: &[Occurrence]) -> View {
    let week = week_of(day);
    let hour_of = |at: UnixTime| cx.zoned(at).hour();
    let events: Vec<&Occurrence> = events
        .iter()
        .filter(|event| event.touches(&schedule::range_of_days(cx, week)))
        .collect();
    let edges = events.iter().filter(|event| !event.all_day).flat_map(|event| {
        [
            event.time.start,
            event.time.start.max(event.time.end - SignedDuration::from_secs(1)),
        ]
    });
    let (first, last) = edges
        .map(hour_of)
        .fold((9, 17), |(first, last), hour| (hour.min(first), hour.max(last)));
    let cell = |time_range: TimeRange, all_day: bool, is_top: bool| {
        let here: Vec<_> = events
            .iter()
            .filter(|event| event.all_day == all_day && event.touches(&time_range))
            .collect();
        let starting: Vec<_> = here
            .iter()
            .filter(|event| is_top || event.time.start >= time_range.start)
            .collect();
        let others = if starting.len() > 1 {
            format!("+{}", starting.len() - 1)
        } else {
            String::new()
        };
        match starting.first() {
            Some(event) => text::clip(event.title.read(cx), CELL_WIDTH.saturating_sub(others.len())) + &others,
            None => (if here.is_empty() { "·" } else { "│" }).to_owned(),
        }
    };
    let row = |label: String, cell: &dyn Fn(Date) -> String| {
        std::iter::once(label)
            .chain(each_day(week).map(cell))
            .collect::<Vec<_>>()
    };
    let name = |day: Date| {
        cx.say(msg!(
            "grid-day",
            weekday = i64::from(day.weekday().to_monday_one_offset()),
            day = i64::from(day.day())
        ))
    };
    let mut rows = vec![row(String::new(), &name)];
    if events.iter().any(|event| event.all_day) {
        rows.push(row("*".to_owned(), &|day| {
            cell(schedule::range_of_days(cx, (day, day)), true, true)
        }));
    }
    rows.extend((first..=last).map(|hour| {
        row(format!("{hour:02}"), &|day| {
            let start = schedule::instant_at(cx, day, Time::constant(hour, 0, 0, 0));
            cell(start..start + SignedDuration::from_hours(1), false, hour == first)
        })
    }));
    View::default()
        .heading(schedule::titled(cx, msg!("grid-week"), Some(week)))
        .table(rows)
}
