//! Monthly and yearly repeats by RFC 7529: in the Chinese calendar, or with a stand-in for a day that a month lacks.

use guanjia_when::almanac::{self, CalendarMonth};
use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// What stands in for a day or a leap month that does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Skip {
    #[default]
    Omit,
    Backward,
    Forward,
}

/// The `RSCALE` and `SKIP` of a rule. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    pub(super) is_chinese: bool,
    pub(super) skip: Skip,
    /// The leap months in `BYMONTH`, which are written `5L`.
    pub(super) leap_months: Vec<i16>,
}

/// The rest of such a rule.
pub(super) struct Pattern<'a> {
    pub(super) is_yearly: bool,
    pub(super) interval: i64,
    pub(super) months: &'a [i16],
    pub(super) days: &'a [i16],
}

impl Scale {
    /// The month that holds `day`, and those after it.
    fn months_from(&self, day: Date) -> Box<dyn Iterator<Item = CalendarMonth>> {
        if self.is_chinese {
            return Box::new(almanac::lunar_months(day));
        }
        let firsts = std::iter::successors(Some(day.first_of_month()), |first| first.checked_add(1.month()).ok());
        Box::new(firsts.map(|first| CalendarMonth {
            year: first.year().into(),
            number: first.month().into(),
            is_leap: false,
            first,
            days: first.days_in_month().into(),
        }))
    }

    /// The days from `from` to `to` of a series that begins on `start`, in order.
    pub(super) fn days(&self, pattern: &Pattern, start: Date, from: Date, to: Date) -> Vec<Date> {
        let Some(origin) = self.months_from(start).next() else {
            return Vec::new();
        };
        // A day can be carried forward from an earlier month. Every nth month is counted from the very first.
        let counts_months = !pattern.is_yearly && pattern.interval > 1;
        let first = if counts_months {
            start
        } else {
            from.saturating_sub(70.days()).max(start)
        };
        let months: Vec<CalendarMonth> = self
            .months_from(first)
            .take_while(|month| month.first <= to.saturating_add(70.days()))
            .collect();
        let own_day = [(start - origin.first).get_days() as i16 + 1];
        let day_numbers = if pattern.days.is_empty() {
            &own_day
        } else {
            pattern.days
        };
        let mut days = Vec::new();
        for (index, pair) in (0..).zip(months.windows(2)) {
            let elapsed = if pattern.is_yearly {
                i64::from(pair[0].year - origin.year)
            } else {
                index
            };
            if elapsed % pattern.interval == 0
                && let Some(month) = self.chosen(pattern, &origin, &pair[0], &pair[1])
            {
                days.extend(day_numbers.iter().filter_map(|number| self.day_in(month, *number)));
            }
        }
        days.retain(|day| (from..=to).contains(day));
        days.sort_unstable();
        days.dedup();
        days
    }

    /// `month` if the rule falls in it, or the stand-in for a leap month that ought to follow it.
    fn chosen<'a>(
        &self,
        pattern: &Pattern,
        origin: &CalendarMonth,
        month: &'a CalendarMonth,
        next: &'a CalendarMonth,
    ) -> Option<&'a CalendarMonth> {
        let names_none = pattern.months.is_empty() && self.leap_months.is_empty();
        let is_wanted = |is_leap: bool| match (names_none, is_leap) {
            // A yearly rule that names neither months nor days keeps its first month.
            (true, _) if pattern.is_yearly && pattern.days.is_empty() => {
                origin.number == month.number && origin.is_leap == is_leap
            }
            (true, _) => is_leap == month.is_leap,
            (false, true) => self.leap_months.contains(&(month.number as i16)),
            (false, false) => pattern.months.contains(&(month.number as i16)),
        };
        let lacks_leap_month = pattern.is_yearly && !month.is_leap && !next.is_leap && is_wanted(true);
        match self.skip {
            _ if is_wanted(month.is_leap) => Some(month),
            Skip::Backward if lacks_leap_month => Some(month),
            Skip::Forward if lacks_leap_month => Some(next),
            _ => None,
        }
    }

    /// A negative `number` counts from the month's end.
    fn day_in(&self, month: &CalendarMonth, number: i16) -> Option<Date> {
        let number = if number < 0 {
            month.days + 1 + i32::from(number)
        } else {
            number.into()
        };
        let number = match self.skip {
            _ if (1..=month.days).contains(&number) => number,
            Skip::Omit => return None,
            Skip::Backward => number.clamp(0, month.days),
            Skip::Forward => number.clamp(1, month.days + 1),
        };
        month.first.checked_add((number - 1).days()).ok()
    }
}
