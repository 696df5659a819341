//! The lunar calendar and the solar terms. This is the only module that calls tyme4rs, which panics on values
//! out of range, so everything is checked here first.

use std::ops::RangeInclusive;

use jiff::civil::{self, Date};
use tyme4rs::tyme::jd::J2000;
use tyme4rs::tyme::lunar::LunarMonth;
use tyme4rs::tyme::solar::{SolarDay, SolarTerm};

use super::{Missing, add_days};

const YEARS: RangeInclusive<i32> = 1900..=2200;

/// One lunar month.
#[derive(Clone, Copy)]
pub struct Month {
    pub year: i32,
    pub number: i32,
    pub leap: bool,
    pub first: Date,
    pub len: i32,
}

impl Month {
    pub fn new(year: i32, number: i32, leap: bool) -> Option<Self> {
        if !YEARS.contains(&year) || !(1..=12).contains(&number) {
            return None;
        }
        let month = LunarMonth::new(year as isize, if leap { -number } else { number } as isize).ok()?;
        let first = from_j2000(month.get_first_julian_day().get_day() - J2000)?;
        Some(Self {
            year,
            number,
            leap,
            first,
            len: month.get_day_count() as i32,
        })
    }

    pub fn holding(date: Date) -> Option<Self> {
        if !YEARS.contains(&date.year().into()) {
            return None;
        }
        let day = SolarDay::new(date.year().into(), date.month() as usize, date.day() as usize).ok()?;
        let month = day.get_lunar_day().get_lunar_month();
        Self::new(
            month.get_lunar_year().get_year() as i32,
            month.get_month() as i32,
            month.is_leap(),
        )
    }

    /// The month that holds `date` and those after it, leap months included.
    pub fn onwards(date: Date) -> impl Iterator<Item = Self> {
        let mut next = Some(date);
        std::iter::from_fn(move || {
            let month = Self::holding(next?)?;
            next = add_days(month.first, month.len.into());
            Some(month)
        })
    }

    pub fn day(self, day: i32, missing: Missing) -> Option<Date> {
        let day = if missing == Missing::TakeLast && day == 30 {
            self.len
        } else {
            day
        };
        (1..=self.len)
            .contains(&day)
            .then(|| add_days(self.first, i64::from(day) - 1))?
    }
}

/// The day in `year`, by Taiwan's clock, on which the sun reaches `longitude`.
pub fn solar_term(year: i32, longitude: i32) -> Option<Date> {
    if !YEARS.contains(&year) || !(0..360).contains(&longitude) || longitude % 15 != 0 {
        return None;
    }
    // tyme4rs counts from the winter solstice of the year before, so this year's is number 24.
    let index = (longitude / 15 + 5) % 24 + 1;
    from_j2000(SolarTerm::from_index(year as isize, index as isize).get_cursory_julian_day())
}

fn from_j2000(days: f64) -> Option<Date> {
    add_days(civil::date(2000, 1, 1), (days + 0.5).floor() as i64)
}
