//! Days, and stretches of whole days.

use super::{Length, Unit};
use crate::calendar::{Missing, MonthDay, Weekday, YearDay};

/// One day. Those that come round again are the next one to come, unless they say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub enum Day {
    /// Today is 0 and 明天 is 1.
    Relative(i32),
    /// A bare weekday: 週三. Today's own weekday means next week's, unless it comes with a time that is still ahead.
    Weekday(Weekday),
    /// The nearest such weekday after today.
    Coming(Weekday),
    /// The nearest such weekday before today.
    Past(Weekday),
    /// The first such weekday of a period: 下週三.
    WeekdayOf(Box<Period>, Weekday),
    Monthly(MonthDay),
    /// 下個月5號.
    InMonth(Box<Period>, MonthDay),
    /// A day of whichever lunar month: 初一.
    LunarMonthly(i32),
    Yearly(YearDay, Which),
    First(Box<Period>),
    Last(Box<Period>),
    /// Any day in a period: its first, or today if it has begun, or its last if it is over.
    During(Box<Period>),
    Shifted(Box<Day>, Length),
    /// A day given with its weekday, which has to agree: 12/30(三).
    Checked(Box<Day>, Weekday),
    /// One day said in two ways, which have to agree: 明天12/24.
    Same(Box<Day>, Box<Day>),
    /// A weekday and a day of the month: Friday the 13th. It is the first from the start of this month, so it may be past.
    Coinciding(Weekday, i32),
    /// 星期八.
    Impossible,
}

/// Which year's instance of a yearly day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Which {
    /// Today's, or else the next.
    Upcoming,
    /// The first after today, which may be in this year.
    Next,
    Previous,
    In(Year),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Year {
    Number(i32),
    /// 明年 is 1.
    Relative(i32),
}

/// A stretch of whole days.
#[derive(Clone, Debug, PartialEq)]
pub enum Period {
    /// The week, month or quarter that holds a day.
    Holding(Unit, Day),
    /// A named month, quarter, half or year. `first` is 1 for January. With no year, it is the first that has not ended.
    Months { year: Option<Year>, first: i32, count: i32 },
    /// The Saturday and Sunday that end a week.
    Weekend(Box<Period>),
    /// A week of a month, from Monday. Week 1 is the first with most of its days in the month, and -1 is the last.
    NthWeek(Box<Period>, i32),
    /// 上旬, 中旬 or 下旬, as 0, 1 or 2.
    Third(Box<Period>, i32),
    /// What is left of a period, from today.
    Rest(Box<Period>),
    /// So long, starting with a day. A negative length ends with that day.
    Lasting(Day, Length),
    /// From the start of one to the end of another.
    Between(Box<Period>, Box<Period>),
}

impl Day {
    pub const TODAY: Self = Self::Relative(0);

    pub fn shifted(self, length: Length) -> Self {
        Self::Shifted(Box::new(self), length)
    }

    /// A day of a month. One in a named month comes round every year.
    pub fn in_month(month: Period, on: MonthDay) -> Self {
        match month {
            Period::Months { year, first, .. } => Self::Yearly(
                YearDay::Solar { month: first, on },
                year.map_or(Which::Upcoming, Which::In),
            ),
            month => Self::InMonth(Box::new(month), on),
        }
    }

    pub fn date(year: Option<i32>, month: i32, day: i32) -> Self {
        Self::Yearly(
            YearDay::fixed(month, day),
            year.map_or(Which::Upcoming, |year| Which::In(Year::Number(year))),
        )
    }

    /// False if there is no such day whatever today is.
    pub fn exists(&self) -> bool {
        match self {
            Self::Impossible => false,
            Self::Monthly(on) => on.exists(),
            Self::InMonth(month, on) => month.exists() && on.exists(),
            Self::LunarMonthly(day) => (1..=30).contains(day),
            Self::Coinciding(_, day) => (1..=31).contains(day),
            Self::Yearly(day @ YearDay::Solar { .. }, Which::In(Year::Number(year))) => {
                day.within(*year, Missing::Skip).is_some()
            }
            Self::Yearly(day, _) => day.exists(),
            Self::Same(one, other) => one.exists() && other.exists(),
            Self::Shifted(day, _) | Self::Checked(day, _) => day.exists(),
            Self::WeekdayOf(period, _) | Self::First(period) | Self::Last(period) | Self::During(period) => {
                period.exists()
            }
            Self::Relative(_) | Self::Weekday(_) | Self::Coming(_) | Self::Past(_) => true,
        }
    }
}

impl Period {
    /// This week, month, quarter or year, or the one `steps` away.
    pub fn around(unit: Unit, steps: i32) -> Self {
        match unit {
            Unit::Year => Self::year(Year::Relative(steps)),
            _ => Self::Holding(unit, Day::TODAY.shifted(Length::of(steps.into(), unit))),
        }
    }

    pub fn year(year: Year) -> Self {
        Self::Months {
            year: Some(year),
            first: 1,
            count: 12,
        }
    }

    pub fn one_day(day: Day) -> Self {
        Self::Lasting(day, Length::of(1, Unit::Day))
    }

    pub fn is_month(&self) -> bool {
        matches!(self, Self::Holding(Unit::Month, _) | Self::Months { count: 1, .. })
    }

    pub fn is_week(&self) -> bool {
        matches!(self, Self::Holding(Unit::Week, _) | Self::NthWeek(..))
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Holding(_, day) | Self::Lasting(day, _) => day.exists(),
            Self::Months { first, .. } => (1..=12).contains(first),
            Self::Weekend(of) | Self::NthWeek(of, _) | Self::Third(of, _) | Self::Rest(of) => of.exists(),
            Self::Between(first, last) => first.exists() && last.exists(),
        }
    }
}
