//! A repeat in words that read back as the same repeat.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::{Days, END_OF_DAY, Hour, Repeat, Times};
use crate::calendar::{DAY, MonthDay, Weekday, YearDay, festivals};
use crate::{Lang, show};

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

impl Repeat {
    /// 每週一、三 19:00, or "every Mon and Wed at 19:00", with its end if it has one.
    pub fn describe(&self, lang: Lang) -> String {
        self.rule(lang) + &self.ending(lang)
    }

    /// The same without the hours.
    pub fn describe_days(&self, lang: Lang) -> String {
        self.day_rule(lang) + &self.ending(lang)
    }

    /// As it is said on `today`, with its hours if `has_hours`: its end has no year if that is this one.
    pub fn describe_on(&self, today: Date, has_hours: bool, lang: Lang) -> String {
        let rule = if has_hours {
            self.rule(lang)
        } else {
            self.day_rule(lang)
        };
        let left_out = self.except.describe(lang);
        match self.until {
            Some(until) => {
                let end = show::short_date(until.date(), today, lang);
                format!("{rule}{left_out}{} {end}", lang.pick("，直到", ", until"))
            }
            None => rule + &left_out,
        }
    }

    /// The description with the start, without which "every 2 weeks" does not say which weeks.
    pub(crate) fn describe_with_start(&self, next: &ZonedDateTime, lang: Lang) -> String {
        let start = match self.times {
            Times::Interval { .. } => show::moment(next, lang),
            _ => show::date(self.start, lang),
        };
        let rule = self.rule(lang);
        let ending = self.ending(lang);
        match lang {
            Lang::ZhTw => format!(
                "{rule}，從 {start}{}開始{ending}",
                if start.ends_with('）') { "" } else { " " }
            ),
            Lang::En => format!("{rule}, starting {start}{ending}"),
        }
    }

    fn rule(&self, lang: Lang) -> String {
        let days = self.day_rule(lang);
        // In hours, since "every 2 days" would read back as days on the calendar and not as elapsed time.
        let every = |seconds| match seconds {
            3600 => lang.pick("每小時", "every hour").into(),
            _ => format!(
                "{} {}",
                lang.pick("每", "every"),
                show::in_units(seconds, &show::UNITS[1..], lang)
            ),
        };
        match &self.times {
            Times::At(hours) => {
                format!(
                    "{days} {}{}",
                    lang.pick("", "at "),
                    list(hours.iter().map(|&at| hour(at, lang)), lang)
                )
            }
            &Times::Between {
                from,
                to,
                every_seconds,
            } => {
                let from = hour(from, lang);
                let to = show::time(to.time());
                let every = every(every_seconds);
                match lang {
                    Lang::ZhTw => format!("{days} {from} 到 {to} {every}"),
                    Lang::En => format!("{days} from {from} to {to}, {every}"),
                }
            }
            &Times::Interval { every_seconds, .. } => every(every_seconds),
        }
    }

    fn ending(&self, lang: Lang) -> String {
        let left_out = self.except.describe(lang);
        let Some(until) = self.until else { return left_out };
        let end = if until.time() == END_OF_DAY {
            show::date(until.date(), lang)
        } else {
            show::wall_time(until, lang)
        };
        format!("{left_out}{} {end}", lang.pick("，直到", ", until"))
    }

    fn day_rule(&self, lang: Lang) -> String {
        let odd = self.start.month() % 2 == 1;
        match lang {
            Lang::ZhTw => chinese(&self.days, odd),
            Lang::En => english(&self.days, odd),
        }
    }
}

fn chinese(days: &Days, odd_months: bool) -> String {
    let lang = Lang::ZhTw;
    let after = |lead: String, days: String| {
        format!(
            "{lead}{}{days}",
            if days.starts_with(|c: char| c.is_ascii_digit()) {
                " "
            } else {
                ""
            }
        )
    };
    match days {
        Days::Daily { every: 1 } => "每天".into(),
        Days::Daily { every } => format!("每 {every} 天"),
        Days::Weekly { every, on } => {
            let on = if on == Weekday::MONDAY_TO_FRIDAY {
                "一到週五".into()
            } else {
                weekdays(on, lang)
            };
            if *every == 1 {
                format!("每週{on}")
            } else {
                format!("每 {every} 週的週{on}")
            }
        }
        Days::Monthly { every, on } => {
            let lead = match every {
                1 => "每月".into(),
                2 => if odd_months { "每單月" } else { "每雙月" }.into(),
                _ => format!("每 {every} 個月的"),
            };
            after(lead, list(on.iter().map(|&day| month_day(day, lang)), lang))
        }
        Days::Yearly { every, on } => {
            let lead = if *every == 1 {
                "每年".into()
            } else {
                format!("每 {every} 年的")
            };
            after(lead, list(on.iter().map(|&day| year_day(day, lang)), lang))
        }
        Days::LunarMonthly { on } => format!("每月農曆{}", list(on.iter().map(|&day| show::lunar_day(day)), lang)),
        Days::Workdays => "每個上班日".into(),
        Days::Off => "每個假日".into(),
    }
}

fn english(days: &Days, odd_months: bool) -> String {
    let lang = Lang::En;
    let each = |every: i32, unit: &str| {
        if every == 1 {
            format!("every {unit}")
        } else {
            format!("every {every} {unit}s")
        }
    };
    match days {
        Days::Daily { every } => each(*every, "day"),
        Days::Weekly { every: 1, on } if on == Weekday::MONDAY_TO_FRIDAY => "every weekday".into(),
        Days::Weekly { every: 1, on } => format!("every {}", weekdays(on, lang)),
        Days::Weekly { every, on } => format!("{} on {}", each(*every, "week"), weekdays(on, lang)),
        Days::Monthly { every, on } => {
            let lead = match every {
                2 => if odd_months {
                    "every odd month"
                } else {
                    "every even month"
                }
                .into(),
                _ => each(*every, "month"),
            };
            format!("{lead} on {}", list(on.iter().map(|&day| month_day(day, lang)), lang))
        }
        Days::Yearly { every, on } => {
            format!(
                "{} on {}",
                each(*every, "year"),
                list(on.iter().map(|&day| year_day(day, lang)), lang)
            )
        }
        Days::LunarMonthly { on } => format!("every month on lunar day {}", list(on.iter().map(i32::to_string), lang)),
        Days::Workdays => "every workday".into(),
        Days::Off => "every day off".into(),
    }
}

fn hour(hour: Hour, lang: Lang) -> String {
    let time = show::time(hour.time());
    match lang {
        _ if hour.0 < DAY => time,
        Lang::ZhTw => format!("半夜 {time}"),
        Lang::En => format!("{time} overnight"),
    }
}

fn weekdays(on: &[Weekday], lang: Lang) -> String {
    list(on.iter().map(|&weekday| show::weekday(weekday, lang).to_owned()), lang)
}

fn month_day(day: MonthDay, lang: Lang) -> String {
    let nth = |nth: i32, what: &str| match (lang, nth) {
        (Lang::ZhTw, -1) => format!("最後一個{what}"),
        (Lang::ZhTw, ..0) => format!("倒數第{}個{what}", show::chinese_number(nth.saturating_neg())),
        (Lang::ZhTw, _) => format!("第{}個{what}", show::chinese_number(nth)),
        (Lang::En, -1) => format!("the last {what}"),
        (Lang::En, ..0) => format!("the {} to last {what}", ordinal(nth.saturating_neg())),
        (Lang::En, _) => format!("the {} {what}", ordinal(nth)),
    };
    match day {
        MonthDay::Day(day) => lang.pick(format!("{day} 號"), format!("the {}", ordinal(day))),
        MonthDay::LastDay => lang.pick("最後一天", "the last day").into(),
        MonthDay::NthWeekday { nth: n, weekday } => {
            nth(n, &format!("{}{}", lang.pick("週", ""), show::weekday(weekday, lang)))
        }
        MonthDay::NthWorkday(n) => nth(n, lang.pick("上班日", "workday")),
    }
}

fn year_day(day: YearDay, lang: Lang) -> String {
    let name = |month: i32| {
        usize::try_from(month)
            .ok()
            .and_then(|month| MONTHS.get(month.checked_sub(1)?))
            .unwrap_or(&"?")
    };
    match (day, lang) {
        (
            YearDay::Solar {
                month,
                on: MonthDay::Day(day),
            },
            Lang::ZhTw,
        ) => format!("{month} 月 {day} 日"),
        (
            YearDay::Solar {
                month,
                on: MonthDay::Day(day),
            },
            Lang::En,
        ) => format!("{} {day}", name(month)),
        (YearDay::Solar { month, on }, Lang::ZhTw) => format!("{month} 月{}", month_day(on, lang)),
        (YearDay::Solar { month, on }, Lang::En) => format!("{} of {}", month_day(on, lang), name(month)),
        (YearDay::Lunar { month, leap, day }, _) => {
            format!("{}{}", lang.pick("農曆", ""), show::lunar_date(month, leap, day, lang))
        }
        _ => {
            let festival = festivals::all().find(|festival| festival.day == day);
            festival
                .map_or("?", |festival| lang.pick(festival.chinese, festival.english))
                .into()
        }
    }
}

fn ordinal(number: i32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

pub(super) fn list(items: impl Iterator<Item = String>, lang: Lang) -> String {
    let items: Vec<_> = items.collect();
    match (lang, items.split_last()) {
        (Lang::En, Some((last, rest))) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.join("、"),
    }
}
