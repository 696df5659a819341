//! A repeat as the `RRULE`s that Outlook and Apple Calendar read: one time of day each, and one day of a month.

use super::rrule::WEEKDAYS;
use super::{Days, Exclusion, Repeat, Times};
use crate::calendar::{DAY, MonthDay, Weekday, YearDay};

/// More series than this for one repeat would be harder to live with than single events.
const MOST_RULES: usize = 12;

impl Repeat {
    /// Splits it into repeats that each have a plain rule, and returns them with that rule, which has no `UNTIL`.
    /// `None` if no such rules can say it, as for lunar dates, working days and intervals.
    pub fn simple_rules(&self) -> Option<Vec<(Self, String)>> {
        let hours = self.hours();
        if hours.is_empty() || hours.iter().any(|hour| hour.0 >= DAY) || self.except.holidays {
            return None;
        }
        let mut rules = Vec::new();
        for (days, rule) in day_rules(&self.days, &self.except.weekdays)? {
            for hour in &hours {
                let part = Self {
                    days: days.clone(),
                    times: Times::At(vec![*hour]),
                    except: Exclusion::default(),
                    ..self.clone()
                };
                rules.push((part, rule.clone()));
            }
        }
        (rules.len() <= MOST_RULES).then_some(rules)
    }
}

fn day_rules(days: &Days, left_out: &[Weekday]) -> Option<Vec<(Days, String)>> {
    let weekly = |every: i32, on: &[Weekday]| {
        let on: Vec<Weekday> = on.iter().copied().filter(|day| !left_out.contains(day)).collect();
        let names: Vec<&str> = on.iter().map(|day| WEEKDAYS[*day as usize]).collect();
        let rule = format!("FREQ=WEEKLY;INTERVAL={every};WKST=MO;BYDAY={}", names.join(","));
        vec![(Days::Weekly { every, on }, rule)]
    };
    let mut rules = Vec::new();
    match days {
        Days::Weekly { every, on } => rules = weekly(*every, on),
        Days::Daily { every: 1 } if !left_out.is_empty() => rules = weekly(1, &Weekday::ALL),
        _ if !left_out.is_empty() => return None,
        Days::Daily { every } => rules.push((days.clone(), format!("FREQ=DAILY;INTERVAL={every}"))),
        Days::Monthly { every, on } => {
            for day in on {
                let part = Days::Monthly {
                    every: *every,
                    on: vec![*day],
                };
                rules.push((part, format!("FREQ=MONTHLY;INTERVAL={every};{}", by_day(*day, 28)?)));
            }
        }
        Days::Yearly { every, on } => {
            for day in on {
                let YearDay::Solar { month, on } = *day else {
                    return None;
                };
                let shortest = i32::from(crate::calendar::date(2027, month, 1)?.days_in_month());
                let part = Days::Yearly {
                    every: *every,
                    on: vec![*day],
                };
                let rule = format!("FREQ=YEARLY;INTERVAL={every};BYMONTH={month};{}", by_day(on, shortest)?);
                rules.push((part, rule));
            }
        }
        Days::LunarMonthly { .. } | Days::Workdays | Days::Off => return None,
    }
    Some(rules)
}

/// The parts of a rule that pick `day` out of months that have at least `shortest` days.
fn by_day(day: MonthDay, shortest: i32) -> Option<String> {
    Some(match day {
        MonthDay::Day(day) if day <= shortest => format!("BYMONTHDAY={day}"),
        MonthDay::Day(31) | MonthDay::LastDay => "BYMONTHDAY=-1".to_owned(),
        // A day that the month lacks becomes its last. This is how Outlook writes that.
        MonthDay::Day(day) => {
            let candidates: Vec<String> = (28..=day).map(|day| day.to_string()).collect();
            format!("BYMONTHDAY={};BYSETPOS=-1", candidates.join(","))
        }
        MonthDay::NthWeekday { nth, weekday } => format!("BYDAY={nth}{}", WEEKDAYS[weekday as usize]),
        MonthDay::NthWorkday(_) => return None,
    })
}
