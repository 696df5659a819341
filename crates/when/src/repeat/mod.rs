//! Repeats: what is stored, and when each next happens.

mod change;
mod days;
mod describe;
mod exclusion;
mod hour;
mod rrule;
mod simple_rules;

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::Note;
use crate::calendar::{DAY, MINUTE, add_days, work};

pub(crate) use self::days::Days;
pub use self::exclusion::Exclusion;
pub(crate) use self::hour::Hour;

/// An `until` at this time takes in its whole day.
pub(crate) const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);

/// A repeat that leaves out this many of its days in a row is taken never to happen.
const MOST_LEFT_OUT: usize = 60;

/// Something that happens again and again.
///
/// It holds no zone: 08:00 is 08:00 wherever it is asked. Its JSON is stored for good, so fields and variants
/// may be added but never renamed. A stored value that makes no sense simply never happens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub(crate) days: Days,
    pub(crate) times: Times,
    /// The first day, from which "every second week" is counted.
    pub(crate) start: Date,
    /// The last wall-clock time at which it may happen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<DateTime>,
    /// The days that it leaves out.
    #[serde(default, skip_serializing_if = "Exclusion::is_empty")]
    pub(crate) except: Exclusion,
}

/// When a repeat happens on each of its days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Times {
    At(Vec<Hour>),
    /// In steps on the wall clock, both ends included.
    Between {
        from: Hour,
        to: Hour,
        every_seconds: i64,
    },
    /// In steps of elapsed time, round the clock, whatever the clocks do.
    Interval {
        first: Timestamp,
        every_seconds: i64,
    },
}

impl Repeat {
    /// The first time strictly after `after`, in its zone. `None` once the repeat has ended.
    pub fn next_after(&self, after: &ZonedDateTime) -> Option<ZonedDateTime> {
        self.next_with_day(after).map(|(_, at)| at)
    }

    /// The first of its days strictly after `day`. `None` once the repeat has ended.
    pub fn next_day_after(&self, day: Date) -> Option<Date> {
        let next = self.first_day_from(add_days(day, 1)?)?;
        self.until.is_none_or(|until| next <= until.date()).then_some(next)
    }

    /// Its days from `first` to `last`, whatever its hours.
    pub fn days_between(&self, first: Date, last: Date) -> impl Iterator<Item = Date> {
        let first = add_days(first, -1).and_then(|eve| self.next_day_after(eve));
        std::iter::successors(first, |day| self.next_day_after(*day)).take_while(move |day| *day <= last)
    }

    /// The times on the wall clock that belong to the days from `first` to `last`. One o'clock on Friday night
    /// belongs to Friday. A repeat that [counts elapsed time](Self::counts_elapsed_time) has none.
    pub fn wall_times(&self, first: Date, last: Date) -> impl Iterator<Item = DateTime> {
        let hours = self.hours();
        self.days_between(first, last)
            .flat_map(move |day| hours.iter().filter_map(|hour| hour.on(day)).collect::<Vec<_>>())
            .filter(|at| self.until.is_none_or(|until| *at <= until))
    }

    /// Whether it comes every so many minutes or hours round the clock, whatever the clocks do.
    pub fn counts_elapsed_time(&self) -> bool {
        matches!(self.times, Times::Interval { .. })
    }

    /// The day from which its cycles are counted.
    pub fn first_day(&self) -> Date {
        self.start
    }

    /// The last wall-clock time at which it may happen, if it ends.
    pub fn end(&self) -> Option<DateTime> {
        self.until
    }

    /// Its times on each of its days, in order.
    fn hours(&self) -> Vec<Hour> {
        match &self.times {
            Times::At(hours) => {
                let mut hours = hours.clone();
                hours.sort();
                hours
            }
            Times::Between {
                from,
                to,
                every_seconds,
            } => match step(*every_seconds).and_then(|seconds| usize::try_from(seconds).ok()) {
                Some(seconds) => (from.0..=to.0).step_by(seconds).map(Hour).collect(),
                None => Vec::new(),
            },
            Times::Interval { .. } => Vec::new(),
        }
    }

    /// The first day on or after `from` that it falls on and does not leave out.
    fn first_day_from(&self, mut from: Date) -> Option<Date> {
        for _ in 0..MOST_LEFT_OUT {
            let day = self.days.first_from(self.start, from)?;
            if !self.except.covers(day) {
                return Some(day);
            }
            from = add_days(day, 1)?;
        }
        None
    }

    /// What the owner should know about its next three times after `from`.
    pub fn notes(&self, from: &ZonedDateTime) -> Vec<Note> {
        if !self.days.follows_work_calendar() && !self.except.holidays {
            return Vec::new();
        }
        let unknown = self
            .upcoming(from)
            .take(3)
            .filter(|at| work::is_workday(at.date()).is_none());
        let mut notes: Vec<_> = unknown.map(|at| Note::WorkYearUnknown(at.year())).collect();
        notes.dedup();
        notes
    }

    pub(crate) fn upcoming(&self, after: &ZonedDateTime) -> impl Iterator<Item = ZonedDateTime> {
        let mut last = after.clone();
        std::iter::from_fn(move || {
            last = self.next_after(&last)?;
            Some(last.clone())
        })
    }

    /// The next time, with the day that it belongs to: Friday, for one o'clock on Friday night.
    pub(crate) fn next_with_day(&self, after: &ZonedDateTime) -> Option<(Date, ZonedDateTime)> {
        let (day, at) = match &self.times {
            Times::At(_) | Times::Between { .. } => self.next_on_the_clock(after, &self.hours())?,
            &Times::Interval { first, every_seconds } => {
                let every = step(every_seconds)?;
                let elapsed = after.timestamp().duration_since(first);
                let steps = if elapsed.is_negative() {
                    0
                } else {
                    elapsed.as_secs() / every + 1
                };
                let at = first
                    .checked_add(SignedDuration::from_secs(steps.checked_mul(every)?))
                    .ok()?;
                let at = at.to_zoned_datetime(after.time_zone().clone());
                (at.date(), at)
            }
        };
        self.until
            .is_none_or(|until| at.datetime() <= until)
            .then_some((day, at))
    }

    fn next_on_the_clock(&self, after: &ZonedDateTime, hours: &[Hour]) -> Option<(Date, ZonedDateTime)> {
        // A time in a gap left by the clocks moves forward, so one that reads a little earlier may still be ahead.
        let earliest = after.datetime().saturating_sub(SignedDuration::from_hours(2));
        let mut from = add_days(earliest.date(), -i64::from(hours.last()?.0 / DAY))?;
        let mut best: Option<(Date, ZonedDateTime)> = None;
        while best.as_ref().is_none_or(|(_, at)| from <= at.date()) {
            let Some(day) = self.first_day_from(from) else {
                break;
            };
            for wall in hours
                .iter()
                .filter_map(|hour| hour.on(day))
                .filter(|&wall| wall >= earliest)
            {
                if best.as_ref().is_some_and(|(_, at)| wall >= at.datetime()) {
                    break;
                }
                let Ok(at) = wall.to_zoned_datetime(after.time_zone().clone()) else {
                    return best;
                };
                if at > *after && best.as_ref().is_none_or(|(_, best)| at < *best) {
                    best = Some((day, at));
                }
            }
            let Some(next) = add_days(day, 1) else { break };
            from = next;
        }
        best
    }
}

/// The seconds between two times of a repeat, unless they are less than the minute that is allowed.
fn step(seconds: i64) -> Option<i64> {
    (seconds >= MINUTE.into()).then_some(seconds)
}
