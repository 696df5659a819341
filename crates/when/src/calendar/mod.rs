//! Facts of the calendar: arithmetic on days, and the rules that pick a day out of a month or a year.

pub mod festivals;
pub mod lunar;
pub mod work;

use jiff::Span;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// Seconds in a minute.
pub const MINUTE: i32 = 60;
/// Seconds in an hour.
pub const HOUR: i32 = 60 * MINUTE;
/// Seconds in a day on the wall clock.
pub const DAY: i32 = 24 * HOUR;

pub fn date(year: i32, month: i32, day: i32) -> Option<Date> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

pub fn add_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

/// A day that the month lacks becomes its last.
pub fn add_months(date: Date, months: i64) -> Option<Date> {
    date.checked_add(Span::new().try_months(months).ok()?).ok()
}

pub fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_secs() / i64::from(DAY)
}

/// The days from `first` on, forwards for a `step` of 1 and backwards for -1.
pub fn walk(first: Date, step: i64) -> impl Iterator<Item = Date> {
    std::iter::successors(Some(first), move |&day| add_days(day, step))
}

/// The Monday that starts the week of `date`.
pub fn monday(date: Date) -> Option<Date> {
    add_days(date, -(Weekday::of(date) as i64))
}

/// A day of the week. Unlike jiff's, it is ordered from Monday and can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Weekday {
    pub const ALL: [Self; 7] = [
        Self::Monday,
        Self::Tuesday,
        Self::Wednesday,
        Self::Thursday,
        Self::Friday,
        Self::Saturday,
        Self::Sunday,
    ];
    pub const MONDAY_TO_FRIDAY: &[Self] = Self::ALL.split_at(5).0;
    pub const WEEKEND: &[Self] = Self::ALL.split_at(5).1;

    pub fn of(date: Date) -> Self {
        Self::ALL[date.weekday().to_monday_zero_offset() as usize]
    }

    /// Monday is 1.
    pub fn numbered(number: i32) -> Option<Self> {
        Self::ALL.get(usize::try_from(number - 1).ok()?).copied()
    }

    pub fn on_or_after(self, date: Date) -> Option<Date> {
        add_days(date, (self as i64 - Self::of(date) as i64).rem_euclid(7))
    }
}

/// What to do about a day that its month lacks, such as 31 April.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Skip,
    TakeLast,
}

/// A day within any month. A negative `nth` counts from the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonthDay {
    Day(i32),
    LastDay,
    NthWeekday { nth: i32, weekday: Weekday },
    NthWorkday(i32),
}

impl MonthDay {
    /// This day in the month that holds `month`.
    pub fn within(self, month: Date, missing: Missing) -> Option<Date> {
        let first = month.first_of_month();
        let last = month.last_of_month();
        let nth_such = |nth: i32, wanted: &dyn Fn(Date) -> bool| {
            let days = if nth < 0 { walk(last, -1) } else { walk(first, 1) };
            days.take(last.day() as usize)
                .filter(|&day| wanted(day))
                .nth(nth.unsigned_abs().checked_sub(1)? as usize)
        };
        match self {
            Self::Day(day) if missing == Missing::TakeLast && (last.day().into()..=31).contains(&day) => Some(last),
            Self::Day(day) => date(month.year().into(), month.month().into(), day),
            Self::LastDay => Some(last),
            Self::NthWeekday { nth, weekday } => nth_such(nth, &|day| Weekday::of(day) == weekday),
            Self::NthWorkday(nth) => nth_such(nth, &work::is_likely_workday),
        }
    }

    /// Whether any month has such a day.
    pub fn exists(self) -> bool {
        match self {
            Self::Day(day) => (1..=31).contains(&day),
            Self::LastDay => true,
            Self::NthWeekday { nth, .. } => (1..=5).contains(&nth.unsigned_abs()),
            Self::NthWorkday(nth) => (1..=23).contains(&nth.unsigned_abs()),
        }
    }
}

/// A day that comes once a year.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum YearDay {
    Solar {
        month: i32,
        on: MonthDay,
    },
    Lunar {
        month: i32,
        leap: bool,
        day: i32,
    },
    DaysBeforeLunarNewYear(i32),
    /// The solar term at this longitude of the sun, in degrees: 清明 is 15.
    SolarTerm(i32),
    DaysAfterEaster(i32),
    DaysAfterThanksgiving(i32),
}

impl YearDay {
    pub const fn fixed(month: i32, day: i32) -> Self {
        Self::Solar {
            month,
            on: MonthDay::Day(day),
        }
    }

    pub const fn lunar(month: i32, day: i32) -> Self {
        Self::Lunar {
            month,
            leap: false,
            day,
        }
    }

    pub const fn nth(month: i32, nth: i32, weekday: Weekday) -> Self {
        Self::Solar {
            month,
            on: MonthDay::NthWeekday { nth, weekday },
        }
    }

    /// This day in `year`. The last lunar months of a year fall early in the next solar one.
    pub fn within(self, year: i32, missing: Missing) -> Option<Date> {
        match self {
            Self::Solar { month, on } => on.within(date(year, month, 1)?, missing),
            Self::Lunar { month, leap, day } => lunar::Month::new(year, month, leap)?.day(day, missing),
            Self::DaysBeforeLunarNewYear(days) => add_days(Self::lunar(1, 1).within(year, missing)?, -i64::from(days)),
            Self::SolarTerm(longitude) => lunar::solar_term(year, longitude),
            Self::DaysAfterEaster(days) => add_days(easter(year)?, days.into()),
            Self::DaysAfterThanksgiving(days) => {
                add_days(Self::nth(11, 4, Weekday::Thursday).within(year, missing)?, days.into())
            }
        }
    }

    /// The first year whose instance of this day can fall on or after `date`.
    pub fn earliest_year(self, date: Date) -> i32 {
        i32::from(date.year()) - i32::from(matches!(self, Self::Lunar { month: 11.., .. }))
    }

    /// Whether any year has such a day.
    pub fn exists(self) -> bool {
        const LEAP_YEAR: i32 = 2000;
        match self {
            Self::Solar {
                month,
                on: MonthDay::Day(day),
            } => date(LEAP_YEAR, month, day).is_some(),
            Self::Solar { month, on } => (1..=12).contains(&month) && on.exists(),
            Self::Lunar { month, day, .. } => (1..=12).contains(&month) && (1..=30).contains(&day),
            _ => true,
        }
    }
}

/// Western Easter Sunday, by the anonymous Gregorian algorithm.
fn easter(year: i32) -> Option<Date> {
    let golden = year % 19;
    let century = year / 100;
    let rest = year % 100;
    let moon = (19 * golden + century - century / 4 - (century - (century + 8) / 25 + 1) / 3 + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    let days = moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451) + 114;
    date(year, days / 31, days % 31 + 1)
}
