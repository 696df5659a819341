//! A repeat with one thing changed and the rest kept.

use jiff::civil::{Date, DateTime, Time};

use super::{Days, END_OF_DAY, Exclusion, Hour, Repeat, Times};
use crate::calendar::lunar::Month;
use crate::calendar::{MonthDay, Weekday, YearDay, days_between};

impl Repeat {
    /// Every year on the date of `first`, by the lunar calendar if `is_lunar`. `None` beyond the lunar tables.
    pub fn yearly(first: Date, is_lunar: bool) -> Option<Self> {
        let day = if is_lunar {
            let month = Month::holding(first)?;
            YearDay::Lunar {
                month: month.number,
                leap: false,
                day: days_between(month.first, first) as i32 + 1,
            }
        } else {
            YearDay::fixed(first.month().into(), first.day().into())
        };
        Some(Self {
            days: Days::Yearly {
                every: 1,
                on: vec![day],
            },
            times: Times::At(vec![Hour(0)]),
            start: first,
            until: None,
            except: Exclusion::default(),
        })
    }

    /// Whether it happens once on each of its days.
    pub fn is_once_a_day(&self) -> bool {
        matches!(&self.times, Times::At(hours) if hours.len() == 1)
    }

    /// The times at which it happens on each of its days. There are none if it is counted in hours or minutes.
    pub fn times_of_day(&self) -> Vec<Time> {
        let Times::At(hours) = &self.times else {
            return Vec::new();
        };
        hours.iter().map(|hour| hour.time()).collect()
    }

    /// The same days, once each, at `time`.
    pub fn at(&self, time: Time) -> Self {
        self.at_each_of(&[time])
    }

    /// The same days, at each of `times`, which are in order.
    pub fn at_each_of(&self, times: &[Time]) -> Self {
        Self {
            times: Times::At(times.iter().copied().map(Hour::from).collect()),
            until: self.until.map(|until| until.date().to_datetime(END_OF_DAY)),
            ..self.clone()
        }
    }

    /// The same, with its time `old` changed to `new` and its other times of the day kept. `None` for a repeat that
    /// is counted in hours or minutes.
    pub fn retimed(&self, old: Time, new: Time) -> Option<Self> {
        let Times::At(hours) = &self.times else { return None };
        let mut hours: Vec<Hour> = hours.iter().copied().filter(|hour| hour.time() != old).collect();
        if self.is_once_a_day() {
            hours.clear();
        }
        hours.push(Hour::from(new));
        hours.sort();
        hours.dedup();
        Some(Self {
            times: Times::At(hours),
            ..self.at(new)
        })
    }

    /// The same cycle, counted from `day` and falling on days like it. `None` if it has several days in a cycle.
    pub fn moved_to(&self, day: Date) -> Option<Self> {
        let days = match &self.days {
            Days::Daily { .. } | Days::Workdays | Days::Off => self.days.clone(),
            Days::Weekly { every, on } if on.len() == 1 => Days::Weekly {
                every: *every,
                on: vec![Weekday::of(day)],
            },
            Days::Monthly { every, on } if on.len() == 1 => Days::Monthly {
                every: *every,
                on: vec![MonthDay::Day(day.day().into())],
            },
            Days::Yearly { every: 1, on } if on.len() == 1 => {
                Self::yearly(day, matches!(on[0], YearDay::Lunar { .. }))?.days
            }
            _ => return None,
        };
        Some(Self {
            days,
            start: day,
            ..self.clone()
        })
    }

    /// The same, with `last` as the last wall-clock time at which it may happen, or with no end.
    pub fn ending_at(&self, last: Option<DateTime>) -> Self {
        Self {
            until: last,
            ..self.clone()
        }
    }

    /// The same, with `day` as its last day.
    pub fn ending_on(&self, day: Date) -> Self {
        self.ending_at(Some(day.to_datetime(END_OF_DAY)))
    }

    /// The same, leaving out `days` as well as what it leaves out now. With `None` it leaves out nothing.
    pub fn leaving_out(&self, days: Option<&Exclusion>) -> Self {
        Self {
            except: days.map(|days| self.except.and(days)).unwrap_or_default(),
            ..self.clone()
        }
    }

    /// The same, with the end and the exclusions of `earlier` where it has none of its own.
    pub fn within_bounds_of(&self, earlier: &Self) -> Self {
        let keeps_days = self.except.is_empty() && self.days == earlier.days;
        Self {
            until: self.until.or(earlier.until),
            except: if keeps_days { &earlier.except } else { &self.except }.clone(),
            ..self.clone()
        }
    }
}
