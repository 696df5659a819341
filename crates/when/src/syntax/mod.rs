//! What was said, before anything is known about the present.

mod day;
mod length;
mod time;

pub use self::day::{Day, Period, Which, Year};
pub use self::length::{Length, Unit};
pub use self::time::{Clock, Dial, Part, Reading, TimeOfDay};

use crate::calendar::{MonthDay, Weekday, YearDay};
use crate::repeat::Exclusion;

/// A whole time expression.
#[derive(Clone, Debug)]
pub enum Expr {
    Moment(Moment),
    /// 等一下.
    Soon,
    /// From now, to the second: 十分鐘後, 現在. Whole days from today are a [`Day`].
    Offset(Length),
    /// 三天內.
    Within(Length),
    /// 未來三小時, or with a negative length 過去三小時.
    Hours(Length),
    Period(Period),
    /// 下週前: by the time the period starts.
    Before(Period),
    /// With no start, it starts now.
    Range(Option<Moment>, Moment),
    Duration(Length),
    Repeat(Box<Recurrence>),
}

/// A day, a time of day, or both.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub day: Option<Day>,
    pub time: TimeOfDay,
}

/// The pieces of a repeat, each said at most once.
#[derive(Clone, Debug, Default)]
pub struct Recurrence {
    /// Whether a word such as 每 said that it repeats.
    pub marked: bool,
    /// So many days, weeks, months or years apart.
    pub every: Option<(i32, Unit)>,
    /// For 單月, 雙月 and 每季, the remainder of the month's number over the months between.
    pub phase: Option<i32>,
    pub on: Option<On>,
    /// Seconds apart, when that is counted on the clock.
    pub interval: Option<i64>,
    /// The part of the day in 每晚, for times that name none.
    pub part: Option<Part>,
    pub times: Vec<TimeOfDay>,
    pub window: Option<(TimeOfDay, TimeOfDay)>,
    pub start: Option<Moment>,
    pub end: Option<End>,
    pub except: Exclusion,
}

/// The days that a repeat picks.
#[derive(Clone, Debug)]
pub enum On {
    /// Empty for 每週八.
    Weekdays(Vec<Weekday>),
    MonthDays(Vec<MonthDay>),
    LunarDays(Vec<i32>),
    YearDays(Vec<YearDay>),
    Workdays,
    DaysOff,
}

#[derive(Clone, Debug)]
pub enum End {
    Until(Moment),
    After(Length),
    Count(i32),
}

impl Expr {
    /// False if there is no such time whatever the present is.
    pub fn exists(&self) -> bool {
        match self {
            Self::Moment(moment) => moment.exists(),
            Self::Range(start, end) => start.iter().all(Moment::exists) && end.exists(),
            Self::Period(period) | Self::Before(period) => period.exists(),
            Self::Repeat(recurrence) => recurrence.exists(),
            Self::Soon | Self::Offset(_) | Self::Within(_) | Self::Hours(_) | Self::Duration(_) => true,
        }
    }
}

impl Moment {
    pub fn on(day: Day) -> Self {
        Self {
            day: Some(day),
            time: TimeOfDay::default(),
        }
    }

    pub fn exists(&self) -> bool {
        self.day.as_ref().is_none_or(Day::exists) && self.time.exists()
    }
}

impl Recurrence {
    pub fn exists(&self) -> bool {
        let days_exist = match &self.on {
            Some(On::MonthDays(days)) => days.iter().all(|day| day.exists()),
            Some(On::YearDays(days)) => days.iter().all(|day| day.exists()),
            Some(On::LunarDays(days)) => days.iter().all(|day| (1..=30).contains(day)),
            Some(On::Weekdays(days)) => !days.is_empty(),
            _ => true,
        };
        days_exist
            && self.times.iter().all(|time| time.exists())
            && self.window.is_none_or(|(from, to)| from.exists() && to.exists())
            && self.start.iter().all(Moment::exists)
            && !matches!(&self.end, Some(End::Until(end)) if !end.exists())
    }
}
