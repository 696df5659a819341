//! Repeats from iCalendar's `RRULE`, as far as a [`Repeat`] can say the same.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use super::{Days, END_OF_DAY, Exclusion, Hour, Repeat, Times};
use crate::calendar::lunar::Month;
use crate::calendar::{MonthDay, Weekday, YearDay, days_between};

pub(super) const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const MAX_COUNT: usize = 10_000;

/// The parts of a rule that have not been used yet.
struct Parts(BTreeMap<String, String>);

impl Parts {
    /// The items of the part `name`, each read with `read`. They are none if it is absent.
    fn take<T>(&mut self, name: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
        self.0
            .remove(name)
            .iter()
            .flat_map(|value| value.split(','))
            .map(read)
            .collect()
    }

    fn numbers(&mut self, name: &str) -> Option<Vec<i32>> {
        self.take(name, |item| item.parse().ok())
    }

    /// The days of a month that the rule names, or else the day of `start`.
    fn month_days(&mut self, start: Date) -> Option<Vec<MonthDay>> {
        let positions = self.numbers("BYSETPOS")?;
        let weekdays = self.take("BYDAY", weekday)?;
        let numbers = self.numbers("BYMONTHDAY")?;
        let by_number = |number: &i32| match number {
            -1 => Some(MonthDay::LastDay),
            1..=31 => Some(MonthDay::Day(*number)),
            _ => None,
        };
        let by_weekday = |(nth, weekday): &(Option<i32>, Weekday)| {
            Some(MonthDay::NthWeekday {
                nth: (*nth)?,
                weekday: *weekday,
            })
        };
        match (numbers.as_slice(), weekdays.as_slice(), positions.as_slice()) {
            ([], [], []) => Some(vec![MonthDay::Day(start.day().into())]),
            (_, [], []) => numbers.iter().map(by_number).collect(),
            ([], _, []) => weekdays.iter().map(by_weekday).collect(),
            ([], [(None, weekday)], _) => Some(
                positions
                    .iter()
                    .map(|nth| MonthDay::NthWeekday {
                        nth: *nth,
                        weekday: *weekday,
                    })
                    .collect(),
            ),
            _ => None,
        }
    }

    fn days(&mut self, start: Date) -> Option<Days> {
        let every = self.numbers("INTERVAL")?.first().copied().unwrap_or(1).max(1);
        let frequency = self.0.remove("FREQ")?;
        let scale = self.0.remove("RSCALE").unwrap_or("GREGORIAN".to_owned());
        if !["CHINESE", "GREGORIAN", "GREGORY", "ISO8601", "ROC"].contains(&scale.as_str()) {
            return None;
        }
        if scale == "CHINESE" {
            let month = Month::holding(start)?;
            let day = days_between(month.first, start) as i32 + 1;
            return match frequency.as_str() {
                "YEARLY" => Some(Days::Yearly {
                    every,
                    on: vec![YearDay::Lunar {
                        month: month.number,
                        leap: month.leap,
                        day,
                    }],
                }),
                "MONTHLY" if every == 1 => Some(Days::LunarMonthly { on: vec![day] }),
                _ => None,
            };
        }
        Some(match frequency.as_str() {
            "DAILY" if !self.0.contains_key("BYDAY") || every > 1 => Days::Daily { every },
            "DAILY" | "WEEKLY" => {
                let mut on = self.take("BYDAY", |item| Some(weekday(item)?.1))?;
                if on.is_empty() {
                    on.push(Weekday::ALL[start.weekday().to_monday_zero_offset() as usize]);
                }
                on.sort_by_key(|weekday| *weekday as u8);
                // A repeat's weeks start on Monday. Another first day matters if it parts the days of alternate weeks.
                let first_day = self.take("WKST", |item| Some(weekday(item)?.1))?.pop();
                let is_before_it = |day: &Weekday| first_day.is_some_and(|first| (*day as u8) < first as u8);
                if every > 1 && on.iter().any(is_before_it) && !on.iter().all(is_before_it) {
                    return None;
                }
                Days::Weekly { every, on }
            }
            "MONTHLY" => Days::Monthly {
                every,
                on: self.month_days(start)?,
            },
            // BYSETPOS picks among all the days of the year, which is not a day in each of several months.
            "YEARLY"
                if self.0.contains_key("BYSETPOS")
                    && self.0.get("BYMONTH").is_none_or(|months| months.contains(',')) =>
            {
                return None;
            }
            "YEARLY" => {
                let mut months = self.numbers("BYMONTH")?;
                if months.is_empty() {
                    // With no month, a weekday is counted through the whole year, and another day is in every month.
                    let is_another_day = self
                        .0
                        .get("BYMONTHDAY")
                        .is_some_and(|day| *day != start.day().to_string());
                    if is_another_day || self.0.contains_key("BYDAY") {
                        return None;
                    }
                    months.push(start.month().into());
                }
                let days = self.month_days(start)?;
                let on = months.iter().flat_map(|month| {
                    days.iter().map(|day| YearDay::Solar {
                        month: *month,
                        on: *day,
                    })
                });
                Days::Yearly {
                    every,
                    on: on.collect(),
                }
            }
            _ => return None,
        })
    }
}

/// `2TU` or `TU`.
fn weekday(item: &str) -> Option<(Option<i32>, Weekday)> {
    let (nth, name) = item.split_at_checked(item.len().checked_sub(2)?)?;
    let nth = if nth.is_empty() { None } else { Some(nth.parse().ok()?) };
    Some((nth, Weekday::ALL[WEEKDAYS.iter().position(|known| *known == name)?]))
}

/// The last day on which something that happens at `start`'s time of day in `zone` is not past `until`.
fn last_day(until: &str, start: DateTime, zone: &TimeZone) -> Option<Date> {
    let Ok(mut end) = DateTime::strptime("%Y%m%dT%H%M%S", until.trim_end_matches('Z')) else {
        return Date::strptime("%Y%m%d", until.get(..8)?).ok();
    };
    if until.ends_with('Z') {
        end = zone.to_datetime(TimeZone::UTC.to_timestamp(end).ok()?);
    }
    if end.time() < start.time() {
        end.date().yesterday().ok()
    } else {
        Some(end.date())
    }
}

impl Repeat {
    /// The repeat that `rule` gives something that first happens at `start` in `zone`, unless a repeat cannot say the same.
    ///
    /// Unlike the standard, a day that a month does not have becomes its last.
    pub fn from_rrule(rule: &str, start: DateTime, zone: &TimeZone) -> Option<Self> {
        let rule = rule.trim().to_ascii_uppercase();
        let pairs = rule
            .trim_start_matches("RRULE:")
            .split(';')
            .filter_map(|part| part.split_once('='));
        let mut parts = Parts(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect());
        let days = parts.days(start.date())?;
        let mut repeat = Self {
            days,
            times: Times::At(vec![Hour::from(start.time())]),
            start: start.date(),
            until: None,
            except: Exclusion::default(),
        };
        let mut last = parts.take("UNTIL", |until| last_day(until, start, zone))?.pop();
        if let Some(count) = parts.take("COUNT", |count| count.parse::<usize>().ok())?.pop() {
            let mut all = std::iter::successors(Some(start.date()), |day| repeat.next_day_after(*day));
            last = all.nth(count.checked_sub(1).filter(|index| *index < MAX_COUNT)?);
        }
        repeat.until = last.map(|day| day.to_datetime(END_OF_DAY));
        // The first day of the week matters only to weekly rules, and a missing day is always taken as the month's last.
        parts.0.retain(|name, _| !matches!(name.as_str(), "WKST" | "SKIP"));
        parts.0.is_empty().then_some(repeat)
    }
}
