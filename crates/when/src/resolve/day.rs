//! Which date a day is.

use jiff::civil::Date;

use super::{Purpose, Resolver, possible};
use crate::calendar::{Missing, MonthDay, Weekday, YearDay, add_days, add_months, lunar};
use crate::syntax::{Day, Which, Year};
use crate::{Error, Note};

/// Before this hour, 明天 in a request is the day about to dawn.
const DAWN: i8 = 4;
/// How many years are tried for a day that not all of them have, such as a leap month.
const YEARS_TRIED: i32 = 40;

impl Resolver<'_> {
    /// The date of a day said with no time. A bare weekday that is today means next week's.
    pub fn date(&mut self, day: &Day) -> Result<Date, Error> {
        let skip_today = matches!(day, Day::Weekday(_));
        self.date_from(day, possible(add_days(self.today(), skip_today.into()))?)
    }

    /// The date of `day`. One that is counted from today ignores `from`, and one that recurs is the first on or after it.
    /// Two kinds can be earlier: `Coinciding` is looked for from the start of that month, and `Checked` may have just gone.
    pub fn date_from(&mut self, day: &Day, from: Date) -> Result<Date, Error> {
        let today = self.today();
        let found = match day {
            Day::Relative(1) if self.in_small_hours() => {
                self.note(Note::TomorrowIsDawning);
                Some(today)
            }
            Day::Relative(days) => add_days(today, (*days).into()),
            Day::Weekday(weekday) => weekday.on_or_after(from),
            Day::Coming(weekday) => add_days(today, 1).and_then(|day| weekday.on_or_after(day)),
            Day::Past(weekday) => add_days(today, -7).and_then(|day| weekday.on_or_after(day)),
            Day::WeekdayOf(week, weekday) => weekday.on_or_after(self.period_from(week, from)?.0),
            Day::Monthly(on) => monthly(*on, from).next(),
            Day::InMonth(month, on) => on.within(self.period_from(month, from)?.0, Missing::Skip),
            Day::LunarMonthly(day) => {
                let months = lunar::Month::onwards(from).take(12);
                months
                    .filter_map(|month| month.day(*day, Missing::Skip))
                    .find(|&day| day >= from)
            }
            Day::Yearly(day, which) => self.yearly(*day, *which, from),
            Day::First(period) => Some(self.period_from(period, from)?.0),
            Day::Last(period) => Some(self.period_from(period, from)?.1),
            Day::During(period) => self
                .period_from(period, from)
                .map(|(first, last)| Some(from.min(last).max(first)))?,
            Day::Shifted(day, length) => {
                let day = self.date_from(day, from)?;
                Some(self.shift(day, *length)?)
            }
            Day::Checked(day, weekday) => self.checked(day, *weekday, from)?,
            Day::Same(one, other) => {
                let date = self.date_from(one, from)?;
                Some(date).filter(|&date| self.date_from(other, date) == Ok(date))
            }
            Day::Coinciding(weekday, day) => {
                monthly(MonthDay::Day(*day), from.first_of_month()).find(|&day| Weekday::of(day) == *weekday)
            }
            Day::Impossible => None,
        };
        let counts_workdays = match day {
            Day::Monthly(on) | Day::InMonth(_, on) | Day::Yearly(YearDay::Solar { on, .. }, _) => {
                matches!(on, MonthDay::NthWorkday(_))
            }
            _ => false,
        };
        possible(found).map(|date| {
            if counts_workdays {
                self.note_if_work_year_is_unknown(date)
            } else {
                date
            }
        })
    }

    pub(super) fn in_small_hours(&self) -> bool {
        self.purpose == Purpose::Request && self.now.hour() < DAWN
    }

    pub(super) fn year(&self, year: Year) -> i32 {
        match year {
            Year::Number(year) => year,
            Year::Relative(years) => i32::from(self.today().year()) + years,
        }
    }

    fn yearly(&self, day: YearDay, which: Which, from: Date) -> Option<Date> {
        let within = |year| day.within(year, Missing::Skip);
        let onwards = |from: Date| {
            (day.earliest_year(from)..)
                .take(YEARS_TRIED as usize)
                .filter_map(within)
                .find(|&date| date >= from)
        };
        let this_year = i32::from(self.today().year());
        match which {
            Which::Upcoming => onwards(from),
            Which::Next => onwards(add_days(self.today(), 1)?),
            Which::Previous => (this_year - YEARS_TRIED..=this_year)
                .rev()
                .filter_map(within)
                .find(|&date| date < self.today()),
            // In January, 今年尾牙 is the one about to end last year's lunar year.
            Which::In(Year::Relative(0)) => within(day.earliest_year(self.today()))
                .filter(|&date| date >= self.today())
                .or_else(|| within(this_year)),
            Which::In(year) => within(self.year(year)),
        }
    }

    /// The weekday can show that a date with no year is the one just gone: 12/22(二), said on the 23rd.
    fn checked(&mut self, day: &Day, weekday: Weekday, from: Date) -> Result<Option<Date>, Error> {
        let months_back = if matches!(day, Day::Monthly(_)) { -1 } else { -6 };
        let next = self.date_from(day, from)?;
        let recent = self.date_from(day, possible(add_months(from, months_back))?)?;
        Ok([next, recent].into_iter().find(|&date| Weekday::of(date) == weekday))
    }
}

/// The instances of a day of the month from `from` on, for as long as any weekday takes to fall on one.
fn monthly(on: MonthDay, from: Date) -> impl Iterator<Item = Date> {
    (0..24)
        .filter_map(move |months| on.within(add_months(from, months)?, Missing::Skip))
        .filter(move |&day| day >= from)
}
