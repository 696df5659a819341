//! Amounts of time.

use crate::calendar::{DAY, HOUR, MINUTE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Workday,
    Week,
    Month,
    Quarter,
    Year,
}

/// An amount of time. The calendar's parts are kept apart, since their length depends on where they are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub months: i64,
    pub days: i64,
    pub workdays: i64,
    pub seconds: i64,
    /// All of it, with nowhere to count from.
    pub nominal_seconds: i64,
}

impl Unit {
    /// Its length with nowhere to count from: a month is 30 days and a year 365.
    pub fn nominal_seconds(self) -> i64 {
        i64::from(match self {
            Self::Second => 1,
            Self::Minute => MINUTE,
            Self::Hour => HOUR,
            Self::Day | Self::Workday => DAY,
            Self::Week => 7 * DAY,
            Self::Month => 30 * DAY,
            Self::Quarter => 90 * DAY,
            Self::Year => 365 * DAY,
        })
    }
}

impl Length {
    pub fn of(count: i64, unit: Unit) -> Self {
        let base = Self {
            nominal_seconds: count * unit.nominal_seconds(),
            ..Self::default()
        };
        match unit {
            Unit::Second | Unit::Minute | Unit::Hour => Self {
                seconds: base.nominal_seconds,
                ..base
            },
            Unit::Day => Self { days: count, ..base },
            Unit::Workday => Self {
                workdays: count,
                ..base
            },
            Unit::Week => Self {
                days: count * 7,
                ..base
            },
            Unit::Month => Self { months: count, ..base },
            Unit::Quarter => Self {
                months: count * 3,
                ..base
            },
            Unit::Year => Self {
                months: count * 12,
                ..base
            },
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            months: self.months + other.months,
            days: self.days + other.days,
            workdays: self.workdays + other.workdays,
            seconds: self.seconds + other.seconds,
            nominal_seconds: self.nominal_seconds + other.nominal_seconds,
        }
    }

    pub fn backwards(self) -> Self {
        Self {
            months: -self.months,
            days: -self.days,
            workdays: -self.workdays,
            seconds: -self.seconds,
            nominal_seconds: -self.nominal_seconds,
        }
    }

    pub fn is_whole_days(self) -> bool {
        self.seconds == 0 && self != Self::default()
    }
}
