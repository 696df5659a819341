//! The crate's one test binary. Every expected value here is model-labelled.

mod almanac;
mod daylight_saving;
mod manual;
mod prefixes;
mod properties;
mod reading;
mod repeats;
mod requests;
mod taiwan;
mod text;

use guanjia_when::{Defaults, Error, Lang, Note, Reader, Repeat, Schedule, When};
use jiff::ZonedDateTime;
use jiff::civil::DateTime;

/// A Wednesday.
const NOW: &str = "2026-12-23T10:00";

/// Runs a table of `input => expected` lines, and reports every line that differs.
#[track_caller]
fn check(run: impl Fn(&str) -> String, table: &str) {
    let rows = table.lines().map(str::trim).filter(|line| !line.is_empty());
    let failures: Vec<_> = rows
        .filter_map(|row| {
            let (input, expected) = row.split_once(" =>").unwrap_or((row, "an arrow in this row"));
            let got = run(input);
            (got != expected.trim()).then(|| format!("{input} => {got}   (expected{expected})"))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

#[track_caller]
#[expect(clippy::unwrap_used, reason = "test set-up")]
fn zoned(wall: &str, zone: &str) -> ZonedDateTime {
    wall.parse::<DateTime>().unwrap().in_tz(zone).unwrap()
}

fn taipei(wall: &str) -> ZonedDateTime {
    zoned(wall, "Asia/Taipei")
}

fn reader(wall: &str) -> Reader {
    Reader::new(taipei(wall), Defaults::default())
}

fn brief(at: &ZonedDateTime) -> String {
    at.strftime(if at.second() == 0 { "%F %R" } else { "%F %T" })
        .to_string()
}

fn outcome<T>(result: Result<T, Error>, show: impl Fn(T) -> String) -> String {
    result.map_or_else(|error| format!("{error:?}"), show)
}

/// What `text` reads as. Whatever is read must also read back from its description, in both languages.
fn read(reader: &Reader, text: &str) -> String {
    outcome(reader.read(text), |when| {
        for description in [Lang::ZhTw, Lang::En].map(|lang| when.describe(lang)) {
            assert_eq!(
                reader.read(&description).as_ref(),
                Ok(&when),
                "{text} is described as {description}"
            );
        }
        match when {
            When::Date(date) => date.to_string(),
            When::DateTime(at) => brief(&at),
            When::Range {
                start,
                end,
                whole_days: true,
            } => {
                format!("{} to {}", start.date(), end.date().yesterday().unwrap_or_default())
            }
            When::Range { start, end, .. } => format!("{} to {}", brief(&start), brief(&end)),
            When::Duration { seconds } => format!("{seconds} s"),
            When::Repeat { next, .. } => next.iter().map(brief).collect::<Vec<_>>().join(", "),
        }
    })
}

fn with_extras(time: String, repeat: Option<String>, notes: &[Note]) -> String {
    let notes = notes.iter().map(|note| format!("{note:?}"));
    [time]
        .into_iter()
        .chain(repeat)
        .chain(notes)
        .collect::<Vec<_>>()
        .join("; ")
}

fn scheduled(result: Result<Schedule, Error>) -> String {
    let describe = |repeat: Repeat| repeat.describe(Lang::En);
    outcome(result, |schedule| {
        with_extras(brief(&schedule.at), schedule.repeat.map(describe), &schedule.notes)
    })
}
