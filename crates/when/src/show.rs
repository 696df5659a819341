//! Writing times for people. Dates, moments and durations read back through [`Reader::read`](crate::Reader::read).

use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime, Time};

use crate::Lang;
use crate::calendar::{DAY, HOUR, MINUTE, Weekday, days_between, monday};

pub(crate) const UNITS: [(i32, &str, &str); 4] = [
    (DAY, "天", "day"),
    (HOUR, "小時", "hour"),
    (MINUTE, "分鐘", "minute"),
    (1, "秒", "second"),
];

/// 2026-12-24（週四）, or Thu 2026-12-24.
pub fn date(date: Date, lang: Lang) -> String {
    let name = weekday(Weekday::of(date), lang);
    match lang {
        Lang::ZhTw => format!("{date}（週{name}）"),
        Lang::En => format!("{name} {date}"),
    }
}

/// 2026-12-24（週四）08:00, or Thu 2026-12-24 08:00.
///
/// Seconds show when they are not zero. When the clocks go back, the second pass of an hour shows its offset.
pub fn moment(at: &ZonedDateTime, lang: Lang) -> String {
    let text = wall_time(at.datetime(), lang);
    match at.datetime().to_zoned_datetime(at.time_zone().clone()) {
        Ok(first) if first.offset() != at.offset() => format!("{text} UTC{}", at.strftime("%:z")),
        _ => text,
    }
}

/// A date as it is said on `today`: 明天 12/24（週四）, or "tomorrow, Thu Dec 24". The year is left out if it is this one.
pub fn near_date(date: Date, today: Date, lang: Lang) -> String {
    match relative_day(date, today, lang) {
        Some(word) => format!("{word}{}{}", lang.pick(" ", ", "), short_date(date, today, lang)),
        None => short_date(date, today, lang),
    }
}

/// The shortest clear name of a date on `today`: 明天, 週五 within this week, and otherwise the date.
pub fn day_name(date: Date, today: Date, lang: Lang) -> String {
    match relative_day(date, today, lang) {
        Some(word) => word.to_owned(),
        None if date > today && monday(date) == monday(today) => {
            format!("{}{}", lang.pick("週", ""), weekday(Weekday::of(date), lang))
        }
        None => short_date(date, today, lang),
    }
}

/// A day's words followed by a time, in whole minutes: 明天 08:00, or 12/28（週一）08:00.
pub fn with_time(day: &str, time: Time) -> String {
    let gap = if day.ends_with('）') { "" } else { " " };
    format!("{day}{gap}{}", time.strftime("%H:%M"))
}

fn relative_day(date: Date, today: Date, lang: Lang) -> Option<&'static str> {
    match (days_between(today, date), lang) {
        (-1, _) => Some(lang.pick("昨天", "yesterday")),
        (0, _) => Some(lang.pick("今天", "today")),
        (1, _) => Some(lang.pick("明天", "tomorrow")),
        (2, Lang::ZhTw) => Some("後天"),
        _ => None,
    }
}

/// 12/24（週四）, or Thu Dec 24, with the year unless it is that of `today`.
pub fn short_date(date: Date, today: Date, lang: Lang) -> String {
    let name = weekday(Weekday::of(date), lang);
    match (lang, date.year() == today.year()) {
        (Lang::ZhTw, true) => format!("{}（週{name}）", date.strftime("%-m/%-d")),
        (Lang::ZhTw, false) => format!("{}（週{name}）", date.strftime("%Y/%-m/%-d")),
        (Lang::En, true) => format!("{name} {}", date.strftime("%b %-d")),
        (Lang::En, false) => format!("{name} {}", date.strftime("%b %-d %Y")),
    }
}

/// 1 小時 30 分鐘, or 1 hour 30 minutes. The sign is ignored.
pub fn duration(seconds: i64, lang: Lang) -> String {
    in_units(seconds, &UNITS, lang)
}

pub(crate) fn in_units(seconds: i64, units: &[(i32, &str, &str)], lang: Lang) -> String {
    let mut left = seconds.unsigned_abs();
    let mut parts = Vec::new();
    for &(size, chinese, english) in units {
        let count = left / size as u64;
        left %= size as u64;
        if count > 0 || (size == 1 && parts.is_empty()) {
            let plural = if lang == Lang::En && count != 1 { "s" } else { "" };
            parts.push(format!("{count} {}{plural}", lang.pick(chinese, english)));
        }
    }
    parts.join(" ")
}

pub(crate) fn wall_time(at: DateTime, lang: Lang) -> String {
    format!("{}{}{}", date(at.date(), lang), lang.pick("", " "), time(at.time()))
}

pub(crate) fn time(time: Time) -> String {
    time.strftime(if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" })
        .to_string()
}

/// The Chinese name is the part after 週.
pub(crate) fn weekday(weekday: Weekday, lang: Lang) -> &'static str {
    let names = lang.pick(
        ["一", "二", "三", "四", "五", "六", "日"],
        ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
    );
    names[weekday as usize]
}

pub(crate) fn lunar_date(month: i32, leap: bool, day: i32, lang: Lang) -> String {
    match lang {
        Lang::ZhTw => {
            let month = if month == 1 {
                "正".into()
            } else {
                chinese_number(month)
            };
            format!("{}{month}月{}", if leap { "閏" } else { "" }, lunar_day(day))
        }
        Lang::En => format!("lunar {}month {month}, day {day}", if leap { "leap " } else { "" }),
    }
}

pub(crate) fn lunar_day(day: i32) -> String {
    match day {
        1..=10 => format!("初{}", chinese_number(day)),
        21..=29 => format!("廿{}", chinese_number(day - 20)),
        _ => chinese_number(day),
    }
}

pub(crate) fn chinese_number(number: i32) -> String {
    let digit = |digit: i32| ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"][digit as usize];
    match number {
        1..=9 => digit(number).to_owned(),
        10..=19 => format!("十{}", digit(number % 10)),
        20..=99 => format!("{}十{}", digit(number / 10), digit(number % 10)),
        _ => number.to_string(),
    }
}
