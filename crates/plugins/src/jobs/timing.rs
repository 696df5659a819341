//! When a job runs: in words, or as a cron line.

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::{Note, Repeat};
use serde::{Deserialize, Serialize};

const MAX_CRON_BYTES: usize = 200;

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Timing {
    Once(i64),
    /// With its first time.
    Repeat(i64, Repeat),
    Cron(String),
}

fn cron(line: &str) -> Result<Cron, croner::errors::CronError> {
    CronParser::builder()
        .seconds(Seconds::Disallowed)
        .year(Year::Disallowed)
        .build()
        .parse(line)
}

impl Timing {
    pub(super) fn read(cx: &Context, words: &str) -> Result<(Self, Vec<Note>)> {
        let words = words.trim();
        let is_short = words.len() <= MAX_CRON_BYTES;
        let (timing, notes) = match (is_short.then(|| cron(words)), cx.time_reader().schedule(words)) {
            (Some(Ok(_)), _) => (Self::Cron(words.to_owned()), Vec::new()),
            (_, Ok(schedule)) => {
                let at = schedule.at.timestamp().as_second();
                (
                    schedule
                        .repeat
                        .map_or(Self::Once(at), |repeat| Self::Repeat(at, repeat)),
                    schedule.notes,
                )
            }
            (Some(Err(error)), _) if words.contains(['*', '@']) => {
                return Err(Error::invalid(msg!(
                    "job-bad-cron",
                    text = words,
                    cause = error.to_string()
                )));
            }
            (_, Err(error)) => return Err(Error::time(words, error)),
        };
        let never = || Error::invalid(msg!("job-never", text = text::shorten(words, 60)));
        timing.after(cx, cx.unix_time()).next().ok_or_else(never)?;
        Ok((timing, notes))
    }

    /// Its times after `second`.
    pub(super) fn after<'a>(&'a self, cx: &'a Context, second: i64) -> impl Iterator<Item = i64> + 'a {
        let cron = if let Self::Cron(line) = self {
            cron(line).ok()
        } else {
            None
        };
        let next = move |after: &i64| match self {
            Self::Once(first) | Self::Repeat(first, _) if first > after => Some(*first),
            Self::Once(_) => None,
            Self::Repeat(_, repeat) => Some(repeat.next_after(&cx.zoned(*after))?.timestamp().as_second()),
            Self::Cron(_) => cron
                .as_ref()?
                .iter_after(cx.zoned(*after))
                .map(|at| at.timestamp().as_second())
                .find(|at| at > after),
        };
        std::iter::successors(Some(second), next).skip(1)
    }

    pub(super) fn describe(&self, cx: &Context) -> String {
        match self {
            Self::Once(at) => guanjia_when::show::moment(&cx.zoned(*at), cx.lang()),
            Self::Repeat(_, repeat) => repeat.describe(cx.lang()),
            Self::Cron(line) => format!("cron {line}"),
        }
    }
}
