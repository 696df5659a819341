//! The first and last day of a period.

use jiff::civil::Date;

use super::{Resolver, possible};
use crate::Error;
use crate::calendar::{add_days, add_months, date, monday};
use crate::syntax::{Day, Period, Unit};

impl Resolver<'_> {
    /// The first and last day, both included.
    pub fn period(&mut self, period: &Period) -> Result<(Date, Date), Error> {
        self.period_from(period, self.today())
    }

    /// A month with no year is the first that has not ended before `from`.
    pub(super) fn period_from(&mut self, period: &Period, from: Date) -> Result<(Date, Date), Error> {
        let found = match period {
            Period::Holding(unit, day) => {
                let day = self.date_from(day, from)?;
                match unit {
                    Unit::Week => week(day),
                    Unit::Quarter => months(day.year().into(), i32::from((day.month() - 1) / 3 * 3 + 1), 3),
                    _ => months(day.year().into(), day.month().into(), 1),
                }
            }
            &Period::Months { year, first, count } => {
                let coming = i32::from(from.year()) + i32::from(first + count <= from.month().into());
                months(year.map_or(coming, |year| self.year(year)), first, count)
            }
            Period::Weekend(week) => {
                let (_, sunday) = self.period_from(week, from)?;
                add_days(sunday, -1).map(|saturday| (saturday, sunday))
            }
            Period::NthWeek(month, nth) => {
                // As in ISO 8601, a week belongs to the month that has most of its days.
                let (first, last) = self.period_from(month, from)?;
                let day = if *nth < 0 {
                    add_days(last, -3)
                } else {
                    add_days(first, i64::from(*nth) * 7 - 4)
                };
                day.and_then(week)
                    .filter(|&(monday, sunday)| monday <= last && sunday >= first)
            }
            Period::Third(month, third) => {
                let (first, last) = self.period_from(month, from)?;
                let start = add_days(first, i64::from(*third) * 10);
                start.zip(if *third == 2 {
                    Some(last)
                } else {
                    start.and_then(|start| add_days(start, 9))
                })
            }
            Period::Rest(period) => self
                .period_from(period, from)
                .map(|(first, last)| Some((first.max(self.today()), last)))?,
            Period::Lasting(day, length) => {
                let day = self.date_from(day, from)?;
                let other = self.shift(day, *length)?;
                // Workdays are counted from the day after, so the last one is already the end.
                let overshoot = i64::from(length.workdays == 0 && other != day);
                if other < day {
                    add_days(other, overshoot).zip(Some(day))
                } else {
                    Some(day).zip(add_days(other, -overshoot))
                }
            }
            Period::Between(first, last) => {
                let (first, _) = self.period_from(first, from)?;
                Some((first, self.period_from(last, first)?.1))
            }
        };
        possible(found.filter(|(first, last)| first <= last))
    }

    /// From one day to another. Dates with no year may have begun already: 12/20到12/31, said on the 23rd.
    pub fn between(&mut self, first: &Day, last: &Day) -> Result<(Date, Date), Error> {
        let today = self.today();
        let months_back = match first {
            Day::Yearly(..) => -6,
            Day::Monthly(_) => -1,
            _ => 0,
        };
        for from in [possible(add_months(today, months_back))?, today] {
            let start = self.date_from(first, from)?;
            let end = self.date_from(last, start)?;
            if start <= end && (end >= today || from == today) {
                return Ok((start, end));
            }
        }
        Err(Error::Impossible)
    }
}

fn week(day: Date) -> Option<(Date, Date)> {
    let monday = monday(day)?;
    Some((monday, add_days(monday, 6)?))
}

fn months(year: i32, first: i32, count: i32) -> Option<(Date, Date)> {
    let start = date(year, first, 1)?;
    Some((start, add_months(start, i64::from(count) - 1)?.last_of_month()))
}
