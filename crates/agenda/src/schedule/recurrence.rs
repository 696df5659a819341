//! The ways to say how something repeats. Each gives wall times, and [`super::Schedule`] does the rest.

use croner::Cron;
use croner::errors::CronError;
use croner::parser::{CronParser, Seconds, Year};
use guanjia_when::Repeat;
use jiff::ToSpan;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::moment::{Moment, Zone, later};
use super::rule::Rule;

/// A stored format. The variants are told apart by the shape of their JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Recurrence {
    /// An iCalendar `RRULE`, and the last time at which it may happen.
    Rule(Rule, DateTime),
    /// What the owner said.
    Words(Repeat),
    /// A cron line.
    Cron(String),
}

pub(super) fn parse_cron(line: &str) -> Result<Cron, CronError> {
    CronParser::builder()
        .seconds(Seconds::Disallowed)
        .year(Year::Disallowed)
        .build()
        .parse(line)
}

impl Recurrence {
    /// Its times on the days from `first` to `last`, on the clock of `start`. None is before `start`.
    pub(super) fn walls<'a>(
        &'a self,
        start: &'a Moment,
        (first, last): (Date, Date),
        owners: &TimeZone,
    ) -> Box<dyn Iterator<Item = DateTime> + 'a> {
        let walls: Box<dyn Iterator<Item = DateTime>> = match self {
            Self::Rule(rule, until) => Box::new(
                rule.between(start.wall, first, last.min(until.date()))
                    .filter(move |at| at <= until),
            ),
            Self::Words(repeat) if start.is_date => Box::new(repeat.days_between(first, last).map(DateTime::from)),
            // Such a repeat is kept in UTC, where no clock change or journey can shift it.
            Self::Words(repeat) if repeat.counts_elapsed_time() => {
                let before = Zone::Fixed(0).timestamp(later(first.into(), -1), owners);
                let first = repeat.next_after(&before.to_zoned_datetime(owners.clone()));
                let times = std::iter::successors(first, |at| repeat.next_after(at));
                Box::new(times.map(|at| Offset::UTC.to_datetime(at.timestamp())))
            }
            Self::Words(repeat) => Box::new(repeat.wall_times(first.saturating_sub(1.day()), last)),
            Self::Cron(line) => {
                let cron = parse_cron(line).ok();
                let next = move |after: &DateTime| {
                    let after = after.to_zoned_datetime(TimeZone::UTC).ok()?;
                    Some(cron.as_ref()?.find_next_occurrence(&after, false).ok()?.datetime())
                };
                Box::new(std::iter::successors(Some(later(first.into(), -1)), next).skip(1))
            }
        };
        Box::new(
            walls
                .take_while(move |at| at.date() <= last)
                .filter(move |at| *at >= start.wall),
        )
    }

    /// The last wall time at which it may happen.
    pub(super) fn end(&self) -> DateTime {
        match self {
            Self::Rule(_, until) => *until,
            Self::Words(repeat) => repeat.end().unwrap_or(DateTime::MAX),
            Self::Cron(_) => DateTime::MAX,
        }
    }
}
