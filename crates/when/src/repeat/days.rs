//! Which days a repeat falls on.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::calendar::{
    Missing, MonthDay, Weekday, YearDay, add_days, add_months, days_between, lunar, monday, walk, work,
};

/// How many months or years are tried for a day that not all of them have, such as a fifth Friday.
const TRIES: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Days {
    Daily {
        every: i32,
    },
    Weekly {
        every: i32,
        on: Vec<Weekday>,
    },
    Monthly {
        every: i32,
        on: Vec<MonthDay>,
    },
    Yearly {
        every: i32,
        on: Vec<YearDay>,
    },
    LunarMonthly {
        on: Vec<i32>,
    },
    Workdays,
    #[serde(rename = "days_off")]
    Off,
}

impl Days {
    pub const EVERY_DAY: Self = Self::Daily { every: 1 };

    /// The first of these days on or after `from`, for a repeat that began on `start`.
    pub fn first_from(&self, start: Date, from: Date) -> Option<Date> {
        let from = from.max(start);
        let earliest = |days: &mut dyn Iterator<Item = Date>| days.filter(|&day| day >= from).min();
        match self {
            Self::Daily { every } => add_days(start, cycles(days_between(start, from), *every)?.next()?),
            Self::Weekly { every, on } => {
                let first = monday(start)?;
                cycles(days_between(first, from) / 7, *every)?.find_map(|weeks| {
                    earliest(
                        &mut on
                            .iter()
                            .filter_map(|&weekday| add_days(first, weeks * 7 + weekday as i64)),
                    )
                })
            }
            Self::Monthly { every, on } => {
                let index = |date: Date| i64::from(date.year()) * 12 + i64::from(date.month());
                cycles(index(from) - index(start), *every)?.find_map(|months| {
                    let month = add_months(start, months)?;
                    earliest(&mut on.iter().filter_map(|day| day.within(month, Missing::TakeLast)))
                })
            }
            Self::Yearly { every, on } => earliest(&mut on.iter().filter_map(|&day| yearly(day, *every, start, from))),
            Self::LunarMonthly { on } => lunar::Month::onwards(from)
                .take(2)
                .find_map(|month| earliest(&mut on.iter().filter_map(|&day| month.day(day, Missing::TakeLast)))),
            Self::Workdays => walk(from, 1).find(|&day| work::is_likely_workday(day)),
            Self::Off => walk(from, 1).find(|&day| !work::is_likely_workday(day)),
        }
    }

    /// The same days with no cycle skipped, which finds where "every second week" begins.
    pub fn every_cycle(&self) -> Self {
        let mut days = self.clone();
        if let Self::Weekly { every, .. } | Self::Monthly { every, .. } | Self::Yearly { every, .. } = &mut days {
            *every = 1;
        }
        days
    }

    pub fn follows_work_calendar(&self) -> bool {
        let by_work = |day: &MonthDay| matches!(day, MonthDay::NthWorkday(_));
        match self {
            Self::Workdays | Self::Off => true,
            Self::Monthly { on, .. } => on.iter().any(by_work),
            Self::Yearly { on, .. } => on
                .iter()
                .any(|day| matches!(day, YearDay::Solar { on, .. } if by_work(on))),
            _ => false,
        }
    }
}

/// The multiples of `every` from `elapsed` on.
fn cycles(elapsed: i64, every: i32) -> Option<impl Iterator<Item = i64>> {
    let every = (every > 0).then_some(i64::from(every))?;
    let first = elapsed + (-elapsed).rem_euclid(every);
    Some((0..).map(move |step| first + step * every).take(TRIES))
}

fn yearly(day: YearDay, every: i32, start: Date, from: Date) -> Option<Date> {
    let within = |year: i64| day.within(i16::try_from(year).ok()?.into(), Missing::TakeLast);
    // A start in January may still belong to the lunar year before.
    let mut first = i64::from(day.earliest_year(start));
    if first < start.year().into() && within(first).is_none_or(|date| date < start) {
        first += 1;
    }
    let elapsed = (i64::from(day.earliest_year(from)) - first).max(0);
    cycles(elapsed, every)?
        .filter_map(|years| within(first + years))
        .find(|&date| date >= from)
}
