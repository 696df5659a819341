//! From what was said to dates and instants, given the present.

mod day;
mod defaults;
mod moment;
mod period;
mod repeat;

pub use defaults::Defaults;

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, ZonedDateTime};

use crate::calendar::{add_days, add_months, work};
use crate::repeat::Hour;
use crate::syntax::Length;
use crate::{Error, Note};

/// More workdays than anybody counts. They are counted one by one.
const MOST_WORKDAYS: i64 = 10_000;

/// Whose rules apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Plain reading, by the calendar.
    Reading,
    /// Something is being set up, so 明天 in the small hours is the day about to dawn.
    Request,
}

/// Resolves one expression, and gathers what the owner should be told about it.
pub struct Resolver<'a> {
    now: &'a ZonedDateTime,
    defaults: &'a Defaults,
    purpose: Purpose,
    notes: Vec<Note>,
}

impl<'a> Resolver<'a> {
    pub fn new(now: &'a ZonedDateTime, defaults: &'a Defaults, purpose: Purpose) -> Self {
        Self {
            now,
            defaults,
            purpose,
            notes: Vec::new(),
        }
    }

    pub fn into_notes(self) -> Vec<Note> {
        self.notes
    }

    pub fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A fixed offset, or UTC, does not say where the owner is.
    pub fn keeps_taiwans_holidays(&self) -> bool {
        crate::almanac::is_in_taiwan(self.now)
            || self
                .now
                .time_zone()
                .iana_name()
                .is_none_or(|name| name.ends_with("UTC"))
    }

    pub fn today(&self) -> Date {
        self.now.date()
    }

    /// A time that the clocks skip moves forward, and one that they repeat is the first.
    pub fn zoned(&self, wall: DateTime) -> Result<ZonedDateTime, Error> {
        wall.to_zoned_datetime(self.now.time_zone().clone())
            .map_err(|_| Error::Impossible)
    }

    pub fn at(&self, day: Date, hour: Hour) -> Result<ZonedDateTime, Error> {
        self.zoned(possible(hour.on(day))?)
    }

    /// The calendar's part of `length` moves the date, and the rest is elapsed time.
    pub fn later(&mut self, from: &ZonedDateTime, length: Length) -> Result<ZonedDateTime, Error> {
        let day = self.shift(from.date(), length)?;
        let moved = if day == from.date() {
            from.clone()
        } else {
            self.zoned(day.to_datetime(from.time()))?
        };
        moved
            .checked_add(SignedDuration::from_secs(length.seconds))
            .map_err(|_| Error::Impossible)
    }

    pub fn shift(&mut self, from: Date, length: Length) -> Result<Date, Error> {
        let day = possible(add_months(from, length.months).and_then(|day| add_days(day, length.days)))?;
        if length.workdays == 0 {
            return Ok(day);
        }
        let day = possible(
            (length.workdays.abs() <= MOST_WORKDAYS)
                .then(|| work::add_workdays(day, length.workdays))
                .flatten(),
        )?;
        Ok(self.note_if_work_year_is_unknown(day))
    }

    fn note_if_work_year_is_unknown(&mut self, day: Date) -> Date {
        if work::is_workday(day).is_none() {
            self.note(Note::WorkYearUnknown(day.year()));
        }
        day
    }
}

pub fn possible<T>(value: Option<T>) -> Result<T, Error> {
    value.ok_or(Error::Impossible)
}
