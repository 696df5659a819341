//! Recurrence rules. They are expanded on the wall clock, straight from the period that is asked about, so a rule that
//! began ten years ago costs no more than one that began today.

use guanjia_messages::{Msg, msg};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time, Weekday};
use serde::{Deserialize, Serialize};

use super::rscale::{Pattern, Scale, Skip};

/// The most occurrences that a rule may have in a day, which is one every quarter of an hour.
pub(super) const MAX_A_DAY: usize = 96;
const DAY: i64 = 86_400;
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Period {
    /// This many seconds.
    Short(i64),
    #[default]
    Day,
    Week,
    Month,
    Year,
}

/// An `RRULE` without its `COUNT` and `UNTIL`. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    period: Period,
    interval: i64,
    /// From Monday, as are the days below.
    week_start: i8,
    /// Each weekday, and which of them in the month or year; 0 for all.
    weekdays: Vec<(i8, i16)>,
    /// The other `BY` parts that are given, by the rest of their names: `BYMONTH` is under `"MONTH"`.
    lists: Vec<(String, Vec<i16>)>,
    scale: Scale,
}

impl Rule {
    /// The rule, and its `COUNT` and `UNTIL`.
    pub(crate) fn parse(text: &str) -> Result<(Self, Option<usize>, Option<String>), Msg> {
        let mut rule = Self {
            interval: 1,
            ..Self::default()
        };
        let mut period = None;
        let mut count = None;
        let mut until = None;
        let mut take = |name: &str, value: &str| {
            let weekday = |name: &str| {
                WEEKDAYS
                    .iter()
                    .position(|known| *known == name)
                    .map(|index| index as i8)
            };
            match name {
                "FREQ" => period = Period::named(value),
                "INTERVAL" => rule.interval = value.parse::<u32>().ok()?.clamp(1, 1_000_000).into(),
                // Some programs write 0 or -1 for no end.
                "COUNT" => {
                    count = usize::try_from(value.parse::<i64>().ok()?)
                        .ok()
                        .filter(|count| *count > 0)
                }
                "UNTIL" => until = Some(value.to_owned()),
                "WKST" => rule.week_start = weekday(value)?,
                "BYDAY" => {
                    for item in value.split(',') {
                        let (nth, name) = item.split_at_checked(item.len().checked_sub(2)?)?;
                        rule.weekdays
                            .push((weekday(name)?, if nth.is_empty() { 0 } else { nth.parse().ok()? }));
                    }
                }
                "BYMONTH" if value.contains('L') => {
                    let (leap, others): (Vec<&str>, Vec<&str>) =
                        value.split(',').partition(|month| month.ends_with('L'));
                    let numbers = |all: Vec<&str>| {
                        all.iter()
                            .map(|month| month.trim_end_matches('L').parse().ok())
                            .collect::<Option<Vec<i16>>>()
                    };
                    rule.scale.leap_months = numbers(leap)?;
                    rule.lists.push(("MONTH".to_owned(), numbers(others)?));
                }
                "BYMONTH" | "BYMONTHDAY" | "BYYEARDAY" | "BYWEEKNO" | "BYHOUR" | "BYMINUTE" | "BYSECOND"
                | "BYSETPOS" => {
                    let mut numbers = value
                        .split(',')
                        .map(|number| number.parse().ok())
                        .collect::<Option<Vec<i16>>>()?;
                    numbers.sort_unstable();
                    numbers.dedup();
                    rule.lists.push((name.trim_start_matches("BY").to_owned(), numbers));
                }
                "RSCALE" if value == "CHINESE" => rule.scale.is_chinese = true,
                // Taiwan's Minguo calendar has the Gregorian months.
                "RSCALE" if !["GREGORIAN", "GREGORY", "ISO8601", "ROC"].contains(&value) => return None,
                "SKIP" if value == "BACKWARD" => rule.scale.skip = Skip::Backward,
                "SKIP" if value == "FORWARD" => rule.scale.skip = Skip::Forward,
                _ => {}
            }
            Some(())
        };
        let text = text.to_ascii_uppercase().replace(' ', "");
        let mut parts = text
            .split(';')
            .filter_map(|part| part.split_once('='))
            .filter(|(_, value)| !value.is_empty());
        let is_read = text.len() < 4000 && parts.all(|(name, value)| take(name, value).is_some());
        rule.period = period.filter(|_| is_read).ok_or_else(|| msg!("ical-bad-rule"))?;
        if rule.scale.is_chinese
            && matches!(rule.period, Period::Month | Period::Year)
            && rule.scaled_pattern().is_none()
        {
            Err(msg!("ical-bad-rule"))
        } else if rule.most_a_day() > MAX_A_DAY {
            Err(msg!("ical-too-often", limit = MAX_A_DAY))
        } else {
            Ok((rule, count, until))
        }
    }

    fn by(&self, name: &str) -> Option<&[i16]> {
        self.lists
            .iter()
            .find(|(given, _)| given == name)
            .map(|(_, numbers)| numbers.as_slice())
    }

    /// The parts of a time that multiply the occurrences, each with its size. The others only filter them.
    fn multiplying(&self) -> impl Iterator<Item = (&'static str, i64)> {
        let period = if let Period::Short(seconds) = self.period {
            seconds
        } else {
            DAY
        };
        [("HOUR", 3600), ("MINUTE", 60), ("SECOND", 1)]
            .into_iter()
            .filter(move |(_, size)| *size < period)
    }

    fn most_a_day(&self) -> usize {
        let steps = if let Period::Short(seconds) = self.period {
            (DAY - 1) / (seconds * self.interval) + 1
        } else {
            1
        };
        self.multiplying()
            .map(|(name, _)| self.by(name).map_or(1, <[i16]>::len))
            .fold(steps as usize, usize::saturating_mul)
    }

    /// The rule as months and their days, if it has an `RSCALE` or a `SKIP` that matters and names nothing else.
    fn scaled_pattern(&self) -> Option<Pattern<'_>> {
        let names_other_days = !self.weekdays.is_empty()
            || ["YEARDAY", "WEEKNO", "SETPOS"]
                .iter()
                .any(|name| self.by(name).is_some());
        let applies = self.scale != Scale::default() && matches!(self.period, Period::Month | Period::Year);
        (applies && !names_other_days).then(|| Pattern {
            is_yearly: self.period == Period::Year,
            interval: self.interval,
            months: self.by("MONTH").unwrap_or_default(),
            days: self.by("MONTHDAY").unwrap_or_default(),
        })
    }

    /// The occurrences on the days from `from` to `to` of a series that begins at `start`, in order.
    pub(crate) fn between(&self, start: DateTime, from: Date, to: Date) -> Box<dyn Iterator<Item = DateTime> + '_> {
        let Some(pattern) = self.scaled_pattern() else {
            return Box::new(self.between_by_the_standard(start, from, to));
        };
        let days = self.scale.days(&pattern, start.date(), from, to);
        Box::new(
            days.into_iter()
                .flat_map(move |day| self.times_on(day, start))
                .filter(move |at| *at >= start),
        )
    }

    fn between_by_the_standard(&self, start: DateTime, from: Date, to: Date) -> impl Iterator<Item = DateTime> {
        let from = from.max(start.date());
        let origin = self.number_of(start.date());
        let every = if matches!(self.period, Period::Short(_)) {
            1
        } else {
            self.interval
        };
        let numbers =
            (origin + (self.number_of(from) - origin) / every * every..=self.number_of(to)).step_by(every as usize);
        let all = numbers
            .filter_map(|number| self.days_of(number))
            .flat_map(move |(first, last)| {
                // A position is counted within the whole period.
                let days = if self.by("SETPOS").is_some() {
                    (first, last)
                } else {
                    (first.max(from), last.min(to))
                };
                let days = days
                    .0
                    .series(jiff::Span::new().days(1))
                    .take_while(|day| *day <= days.1)
                    .filter(|day| self.falls_on(*day, start.date()));
                let times: Vec<DateTime> = days.flat_map(|day| self.times_on(day, start)).collect();
                let is_wanted = |index: &usize| {
                    self.by("SETPOS")
                        .is_none_or(|all| is_among(*index as i64 + 1, times.len() as i64, all))
                };
                (0..times.len())
                    .filter(is_wanted)
                    .map(|index| times[index])
                    .collect::<Vec<_>>()
            });
        all.filter(move |at| *at >= start && (from..=to).contains(&at.date()))
    }

    /// The number of the period that `day` is in.
    fn number_of(&self, day: Date) -> i64 {
        match self.period {
            Period::Short(_) | Period::Day => day_number(day),
            Period::Week => (day_number(day) - i64::from(self.week_start)).div_euclid(7),
            Period::Month => i64::from(day.year()) * 12 + i64::from(day.month()) - 1,
            Period::Year => day.year().into(),
        }
    }

    fn days_of(&self, number: i64) -> Option<(Date, Date)> {
        let day = |number: i64| MONDAY.checked_add(jiff::Span::new().try_days(number).ok()?).ok();
        let first_of = |year: i64, month: i64| Date::new(year.try_into().ok()?, month as i8, 1).ok();
        match self.period {
            Period::Short(_) | Period::Day => day(number).map(|day| (day, day)),
            Period::Week => {
                day(number * 7 + i64::from(self.week_start)).map(|first| (first, first.saturating_add(6.days())))
            }
            Period::Month => {
                first_of(number.div_euclid(12), number.rem_euclid(12) + 1).map(|first| (first, first.last_of_month()))
            }
            Period::Year => first_of(number, 1).map(|first| (first, first.last_of_year())),
        }
    }

    fn falls_on(&self, day: Date, start: Date) -> bool {
        let passes = |name: &str, position: i16, count: i16| {
            self.by(name)
                .is_none_or(|all| is_among(position.into(), count.into(), all))
        };
        let within_month = self.period == Period::Month || self.by("MONTH").is_some();
        let (position, count) = if within_month {
            (day.day().into(), day.days_in_month().into())
        } else {
            (day.day_of_year(), day.days_in_year())
        };
        let is_weekday = |(weekday, nth): &(i8, i16)| {
            let counts = *nth != 0 && matches!(self.period, Period::Month | Period::Year);
            *weekday == day.weekday().to_monday_zero_offset()
                && (!counts || [(position + 6) / 7, -((count - position) / 7 + 1)].contains(nth))
        };
        // A rule that names no days takes them from its start.
        let names_days = !self.weekdays.is_empty() || self.by("MONTHDAY").is_some() || self.by("YEARDAY").is_some();
        let is_like_start = match self.period {
            Period::Short(_) | Period::Day => true,
            Period::Week => day.weekday() == start.weekday(),
            Period::Year if self.by("WEEKNO").is_some() => day.weekday() == start.weekday(),
            Period::Year if self.by("MONTH").is_none() => (day.month(), day.day()) == (start.month(), start.day()),
            Period::Month | Period::Year => day.day() == start.day(),
        };
        (names_days || is_like_start)
            && (self.weekdays.is_empty() || self.weekdays.iter().any(is_weekday))
            && passes("MONTH", day.month().into(), 12)
            && passes("MONTHDAY", day.day().into(), day.days_in_month().into())
            && passes("YEARDAY", day.day_of_year(), day.days_in_year())
            && self.by("WEEKNO").is_none_or(|all| self.is_in_week(day, all))
    }

    /// A week belongs to the year that has its fourth day.
    fn is_in_week(&self, day: Date, weeks: &[i16]) -> bool {
        let into_week = day.weekday().since(Weekday::Monday.wrapping_add(self.week_start));
        let fourth = day.saturating_add(i64::from(3 - into_week).days());
        let number = (fourth.day_of_year() + 6) / 7;
        is_among(
            number.into(),
            (number + (fourth.days_in_year() - fourth.day_of_year()) / 7).into(),
            weeks,
        )
    }

    fn times_on(&self, day: Date, start: DateTime) -> Vec<DateTime> {
        let of_start = start.time().duration_since(Time::MIN).as_secs();
        let mut seconds: Vec<i64> = match self.period {
            Period::Short(size) => {
                let step = size * self.interval;
                let elapsed = (day_number(day) - day_number(start.date())) * DAY;
                ((of_start - elapsed).rem_euclid(step)..DAY)
                    .step_by(step as usize)
                    .collect()
            }
            _ => vec![of_start],
        };
        for (name, size) in [("HOUR", 3600), ("MINUTE", 60), ("SECOND", 1)] {
            let Some(all) = self.by(name) else {
                continue;
            };
            let part = |second: i64| second / size % 60;
            if self.multiplying().any(|(multiplying, _)| multiplying == name) {
                let valid = || {
                    all.iter()
                        .map(|value| i64::from(*value))
                        .filter(|value| (0..60).contains(value))
                };
                seconds = seconds
                    .iter()
                    .flat_map(|second| valid().map(move |value| second + (value - part(*second)) * size))
                    .collect();
            } else {
                seconds.retain(|second| all.contains(&(part(*second) as i16)));
            }
        }
        let time = |second: i64| Time::MIN.checked_add(jiff::SignedDuration::from_secs(second)).ok();
        seconds
            .into_iter()
            .filter_map(time)
            .map(|time| day.to_datetime(time))
            .collect()
    }
}

impl Period {
    const NAMES: [(&str, Self); 7] = [
        ("SECONDLY", Self::Short(1)),
        ("MINUTELY", Self::Short(60)),
        ("HOURLY", Self::Short(3600)),
        ("DAILY", Self::Day),
        ("WEEKLY", Self::Week),
        ("MONTHLY", Self::Month),
        ("YEARLY", Self::Year),
    ];

    fn named(name: &str) -> Option<Self> {
        let found = Self::NAMES.into_iter().find(|(known, _)| *known == name);
        found.map(|(_, period)| period)
    }
}

/// The rule as the value of an `RRULE`.
impl std::fmt::Display for Rule {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let weekday = |day: i8| WEEKDAYS[day.rem_euclid(7) as usize];
        match (self.scale.is_chinese, self.scale.skip) {
            (true, _) => write!(out, "RSCALE=CHINESE;")?,
            (false, Skip::Omit) => {}
            (false, _) => write!(out, "RSCALE=GREGORIAN;")?,
        }
        let period = Period::NAMES.into_iter().find(|(_, period)| *period == self.period);
        let period = period.map_or("DAILY", |(name, _)| name);
        write!(
            out,
            "FREQ={period};INTERVAL={};WKST={}",
            self.interval,
            weekday(self.week_start)
        )?;
        for (index, (day, nth)) in self.weekdays.iter().enumerate() {
            let nth = if *nth == 0 { String::new() } else { nth.to_string() };
            write!(
                out,
                "{}{nth}{}",
                if index == 0 { ";BYDAY=" } else { "," },
                weekday(*day)
            )?;
        }
        for (name, numbers) in &self.lists {
            let mut values: Vec<String> = numbers.iter().map(i16::to_string).collect();
            if name == "MONTH" {
                values.extend(self.scale.leap_months.iter().map(|month| format!("{month}L")));
            }
            write!(out, ";BY{name}={}", values.join(","))?;
        }
        match self.scale.skip {
            Skip::Omit => Ok(()),
            Skip::Backward => write!(out, ";SKIP=BACKWARD"),
            Skip::Forward => write!(out, ";SKIP=FORWARD"),
        }
    }
}

/// Days are numbered from here.
const MONDAY: Date = Date::constant(2001, 1, 1);

fn day_number(day: Date) -> i64 {
    day.duration_since(MONDAY).as_secs() / DAY
}

/// Whether the `position`th of `count` is listed, counting from either end.
fn is_among(position: i64, count: i64, listed: &[i16]) -> bool {
    listed
        .iter()
        .any(|number| [position, position - count - 1].contains(&i64::from(*number)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases are examples from RFC 5545, section 3.8.5.3.
    #[test]
    fn rules_expand_as_the_standard_shows() {
        for (rule, start, expected) in [
            (
                "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=MO",
                "1997-08-05",
                "08-05 08-10 08-19 08-24",
            ),
            (
                "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU",
                "1997-08-05",
                "08-05 08-17 08-19 08-31",
            ),
            (
                "FREQ=MONTHLY;INTERVAL=2;BYDAY=1SU,-1SU",
                "1997-09-07",
                "09-07 09-28 11-02 11-30",
            ),
            ("FREQ=MONTHLY;BYMONTHDAY=-3", "1997-09-28", "09-28 10-29 11-28 12-29"),
            (
                "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2",
                "1997-09-29",
                "09-29 10-30 11-27 12-30",
            ),
            ("FREQ=MONTHLY;BYMONTHDAY=15,30", "2007-01-15", "01-15 01-30 02-15 03-15"),
            (
                "FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13",
                "1997-09-02",
                "02-13 03-13 11-13 08-13",
            ),
            ("FREQ=YEARLY;BYDAY=20MO", "1997-05-19", "05-19 05-18 05-17"),
            ("FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO", "1997-05-12", "05-12 05-11 05-17"),
            (
                "FREQ=YEARLY;INTERVAL=3;BYYEARDAY=1,100,200",
                "1997-01-01",
                "01-01 04-10 07-19 01-01 04-09",
            ),
            (
                "FREQ=HOURLY;INTERVAL=3",
                "1997-09-02",
                "09-02 09-02 09-02 09-02 09-02 09-03",
            ),
            (
                "FREQ=DAILY;BYHOUR=9,10;BYMINUTE=0,20",
                "1997-09-02",
                "09-02 09-02 09-02 09-02 09-03",
            ),
        ] {
            let rule = Rule::parse(rule).ok().unwrap().0;
            let start = start.parse::<Date>().unwrap().at(9, 0, 0, 0);
            let later = start.date() + 1000.days();
            let end = start.date() + 1500.days();
            let all: Vec<DateTime> = rule.between(start, start.date(), end).collect();
            assert!(
                all.iter()
                    .map(|at| at.strftime("%m-%d ").to_string())
                    .collect::<String>()
                    .starts_with(expected),
                "{expected}"
            );
            assert!(
                rule.between(start, later, end)
                    .eq(all.into_iter().filter(|at| at.date() >= later)),
                "{expected}"
            );
        }
    }
}
