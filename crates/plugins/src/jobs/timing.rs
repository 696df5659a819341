//! When a job runs: in words, or as a cron line.

use guanjia_agenda::Schedule;
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_store::UnixTime;
use guanjia_when::{Note, Repeat, show};
use jiff::civil::date;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer};

const MAX_CRON_BYTES: usize = 200;

pub(super) fn read(cx: &Context, words: &str) -> Result<(Schedule, Vec<Note>)> {
    let words = words.trim();
    let as_cron = (words.len() <= MAX_CRON_BYTES).then(|| cron(words));
    let (schedule, notes) = match (as_cron, cx.time_reader().schedule(words)) {
        (Some(Ok(schedule)), _) => (schedule, Vec::new()),
        (_, Ok(said)) => (Schedule::at(&said.at, said.repeat), said.notes),
        (Some(Err(cause)), _) if words.contains(['*', '@']) => {
            return Err(Error::invalid(msg!("job-bad-cron", text = words, cause = cause)));
        }
        (_, Err(error)) => return Err(Error::time(words, error)),
    };
    if coming(cx, &schedule).next().is_none() {
        return Err(Error::invalid(msg!("job-never", text = text::shorten(words, 60))));
    }
    Ok((schedule, notes))
}

/// A cron line has no start of its own.
fn cron(line: &str) -> Result<Schedule, String> {
    Schedule::cron(line, date(2000, 1, 1).into())
}

/// The times of `schedule` after now.
pub(super) fn coming<'a>(cx: &'a Context, schedule: &'a Schedule) -> impl Iterator<Item = Timestamp> + 'a {
    let from = cx.now().timestamp() + SignedDuration::from_secs(1);
    schedule
        .starting_from(from, cx.now().time_zone())
        .map(|occurrence| occurrence.start)
}

pub(super) fn describe(cx: &Context, schedule: &Schedule) -> String {
    match (schedule.cron_line(), schedule.repeat()) {
        (Some(line), _) => format!("cron {line}"),
        (_, Some(repeat)) => repeat.describe(cx.lang()),
        _ => {
            let at = schedule.start.timestamp(cx.now().time_zone());
            show::moment(&cx.zoned(at), cx.lang())
        }
    }
}

/// Reads a job's schedule as this or an earlier release stored it.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Schedule, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Stored {
        Once(UnixTime),
        Repeat(UnixTime, Repeat),
        Cron(String),
        #[serde(untagged)]
        Current(Schedule),
    }
    match Stored::deserialize(deserializer)? {
        Stored::Once(at) => Ok(Schedule::of_first_format(at.seconds(), None)),
        Stored::Repeat(first, repeat) => Ok(Schedule::of_first_format(first.seconds(), Some(repeat))),
        Stored::Cron(line) => cron(&line).map_err(serde::de::Error::custom),
        Stored::Current(schedule) => Ok(schedule),
    }
}
