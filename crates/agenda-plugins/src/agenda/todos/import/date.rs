//! Dates and times as people, spreadsheets and programs write them.

use guanjia_when::text::fold;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};

/// Taiwan's Minguo calendar counts 1912 as its year 1.
const MINGUO_YEAR_ZERO: i16 = 1911;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Excel counts days from here.
const SERIAL_ZERO: Date = Date::constant(1899, 12, 30);
/// A date with no year that passed no more than this many days ago is overdue. An earlier one is next year's.
const OVERDUE_DAYS: i32 = 92;
/// Zones that Notion writes as letters, in hours east of UTC. CST is left out, since it is also Taiwan's.
const ZONE_NAMES: [(&str, i8); 12] = [
    ("utc", 0),
    ("gmt", 0),
    ("bst", 1),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
    ("est", -5),
    ("edt", -4),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];

/// What a cell says.
#[derive(Clone, Copy)]
pub(super) enum Written {
    /// A day, and perhaps a time, on the clock of whoever reads it.
    Wall(Date, Option<Time>),
    Instant(Timestamp),
}

/// The order of the numbers in a date such as 1/5/27.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    MonthDayYear,
    DayMonthYear,
    YearMonthDay,
}

const ORDERS: [Order; 3] = [Order::MonthDayYear, Order::DayMonthYear, Order::YearMonthDay];

/// Reads the dates of one file, in which all put their numbers in the same order.
pub(super) struct DateReader {
    today: Date,
    /// The orders that every date in the file allows.
    orders: Vec<Order>,
    /// Whether its headers are Chinese, in which 1/5 is never the first of May.
    is_chinese: bool,
}

/// The numbers of a cell: those of its date, and those of its time.
struct Numbers<'a> {
    /// The month, if it is written as a word.
    month: Option<i8>,
    date: Vec<&'a str>,
    time: Vec<&'a str>,
}

fn digits_in(words: &str) -> Vec<&str> {
    words
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect()
}

/// Whether a cell is nothing but a date in figures.
pub(super) fn is_numeric_date(cell: &str) -> bool {
    let is_date_character = |c: char| c.is_ascii_digit() || "/-.年月日 :".contains(c);
    cell.chars().all(is_date_character)
        && digits_in(cell).len() >= 2
        && !cell.trim().chars().all(|c| c.is_ascii_digit() || c == ':')
}

impl<'a> Numbers<'a> {
    /// `words` are folded.
    fn of(words: &'a str) -> Self {
        let names_month = |word: &str, month: &str| word.len() >= 3 && month.starts_with(word);
        let mut letters = words.split(|c: char| !c.is_ascii_alphabetic());
        let month = letters
            .find_map(|word| (1..).zip(MONTHS).find(|(_, month)| names_month(word, month)))
            .map(|(number, _)| number);
        let mut date = digits_in(words);
        // The time starts with the number before a colon, 點 or "pm".
        let is_hour = |digits: &&str| {
            let after = words
                .get(digits.as_ptr().addr() - words.as_ptr().addr() + digits.len()..)
                .unwrap_or_default();
            [":", "点", "时", "am", "pm", "a.m", "p.m"]
                .iter()
                .any(|mark| after.trim_start().starts_with(mark))
        };
        let longest_date = if date.first().is_some_and(|all| all.len() > 6) {
            1
        } else {
            3 - usize::from(month.is_some())
        };
        let time = date.split_off(date.iter().position(is_hour).unwrap_or(date.len()).min(longest_date));
        Self { month, date, time }
    }
}

impl DateReader {
    pub(super) fn new<'a>(today: Date, is_chinese: bool, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut reader = Self {
            today,
            orders: ORDERS.to_vec(),
            is_chinese,
        };
        let mut allowed = ORDERS.to_vec();
        for cell in cells {
            let words = fold(cell);
            for part in ends_of(&words) {
                let numbers = Numbers::of(part);
                let fits = |order: &Order| reader.date_in_order(&numbers.date, *order).is_some();
                if !is_self_evident(part, &numbers) && ORDERS.iter().any(fits) {
                    allowed.retain(fits);
                }
            }
        }
        // In a file that contradicts itself, only a date that speaks for itself can be trusted.
        if !allowed.is_empty() {
            reader.orders = allowed;
        }
        reader
    }

    /// `None` for what is no date, or could be two. Of a range, it is the last day, or the start if that is the same day.
    pub(super) fn read(&self, cell: &str) -> Option<Written> {
        if let Ok(instant) = cell.parse() {
            return Some(Written::Instant(instant));
        }
        let words = fold(cell);
        let ends: Vec<_> = ends_of(&words).into_iter().map(without_zone).collect::<Option<_>>()?;
        let zone = ends.iter().find_map(|(_, zone)| zone.clone());
        let (day, time) = match ends[..] {
            [(only, _)] => self.wall(only)?,
            [(start, _), (end, _)] => {
                let start = self.wall(start)?;
                let end = if Numbers::of(end).date.is_empty() {
                    start
                } else {
                    self.wall(end)?
                };
                if end.0 == start.0 { start } else { end }
            }
            _ => return None,
        };
        match (time, zone) {
            (Some(time), Some(zone)) => zone.to_timestamp(day.to_datetime(time)).ok().map(Written::Instant),
            _ => Some(Written::Wall(day, time)),
        }
    }

    fn wall(&self, words: &str) -> Option<(Date, Option<Time>)> {
        // Excel stores a date as a count of days. This range is the years 1982 to 2119.
        if let Ok(serial @ 30_000.0..80_000.0) = words.parse::<f64>() {
            let day = SERIAL_ZERO.checked_add((serial as i32).days()).ok()?;
            return Some((day, time_of_fraction(serial.fract())));
        }
        if !has_only_date_words(words) {
            return None;
        }
        let numbers = Numbers::of(words);
        let time = if numbers.time.is_empty() {
            None
        } else {
            Some(time_of(words, &numbers.time)?)
        };
        Some((self.date(words, &numbers)?, time))
    }

    fn date(&self, words: &str, numbers: &Numbers) -> Option<Date> {
        let number = |digits: &str| digits.parse::<i8>().ok();
        if let Some(month) = numbers.month {
            return match numbers.date[..] {
                [day] => self.in_likely_year(month, number(day)?),
                [year, day] if year.len() == 4 => Date::new(year.parse().ok()?, month, number(day)?).ok(),
                [day, year] => Date::new(self.year(year)?, month, number(day)?).ok(),
                _ => None,
            };
        }
        if is_self_evident(words, numbers) {
            let (year, month, day) = match numbers.date[..] {
                [all] if matches!(all.len(), 7 | 8) => {
                    let (year, month_and_day) = all.split_at(all.len() - 4);
                    let (month, day) = month_and_day.split_at(2);
                    (year, month, day)
                }
                [month, day] => return self.in_likely_year(number(month)?, number(day)?),
                [year, month, day] => (year, month, day),
                _ => return None,
            };
            let is_minguo = year.len() == 3 || words.contains("民国");
            let year = if is_minguo {
                year.parse::<i16>().ok()?.checked_add(MINGUO_YEAR_ZERO)?
            } else {
                self.year(year)?
            };
            return Date::new(year, number(month)?, number(day)?).ok();
        }
        let prefers_month = self.is_chinese && numbers.date.len() == 2 && self.orders.contains(&Order::MonthDayYear);
        let orders = if prefers_month {
            &[Order::MonthDayYear]
        } else {
            self.orders.as_slice()
        };
        let mut readings = orders
            .iter()
            .filter_map(|order| self.date_in_order(&numbers.date, *order));
        readings.next().filter(|first| readings.all(|other| other == *first))
    }

    fn date_in_order(&self, numbers: &[&str], order: Order) -> Option<Date> {
        let (year, month, day) = match (numbers, order) {
            ([month, day], Order::MonthDayYear | Order::YearMonthDay) | ([day, month], Order::DayMonthYear) => {
                return self.in_likely_year(month.parse().ok()?, day.parse().ok()?);
            }
            ([month, day, year], Order::MonthDayYear)
            | ([day, month, year], Order::DayMonthYear)
            | ([year, month, day], Order::YearMonthDay) => (year, month, day),
            _ => return None,
        };
        Date::new(
            self.year(year)?,
            month.parse().ok()?,
            day.parse().ok().filter(|_| day.len() <= 2)?,
        )
        .ok()
    }

    /// Two digits are a year only if that is near enough for a todo.
    fn year(&self, digits: &str) -> Option<i16> {
        let number: i16 = digits.parse().ok()?;
        match digits.len() {
            4 => Some(number),
            2 => Some(2000 + number).filter(|year| (self.today.year() - 10..=self.today.year() + 15).contains(year)),
            _ => None,
        }
    }

    fn in_likely_year(&self, month: i8, day: i8) -> Option<Date> {
        let earliest = self.today.saturating_sub(OVERDUE_DAYS.days());
        (earliest.year()..earliest.year() + 5)
            .filter_map(|year| Date::new(year, month, day).ok())
            .find(|date| *date >= earliest)
    }
}

/// Whether a date shows by itself which number is which.
fn is_self_evident(words: &str, numbers: &Numbers) -> bool {
    numbers.month.is_some()
        || words.contains(['月', '年'])
        || words.contains("民国")
        || numbers.date.first().is_some_and(|year| year.len() > 2)
}

/// Whether `words` have nothing but what a date and a time are written with. "Every 1st of May" has more.
fn has_only_date_words(words: &str) -> bool {
    const KNOWN: &str = "monday tuesday wednesday thursday friday saturday sunday st nd rd th am pm a p m t at of";
    let is_known = |word: &str| {
        MONTHS
            .into_iter()
            .chain(KNOWN.split(' '))
            .any(|known| known == word || (word.len() >= 3 && known.starts_with(word)))
    };
    let is_chinese_known =
        |c: char| "民国西元年月日号星期周礼拜一二三四五六天上中下午早晚凌晨傍半夜点时分秒前".contains(c);
    words
        .split(|c: char| !c.is_ascii_alphabetic())
        .all(|word| word.is_empty() || is_known(word))
        && words
            .chars()
            .filter(|c| guanjia_when::text::is_han(*c))
            .all(is_chinese_known)
}

/// The one date in `words`, or the two ends of a range.
fn ends_of(words: &str) -> Vec<&str> {
    let ends = ["→", "->", "~", " - ", " – ", " to ", "到", "至"]
        .iter()
        .find_map(|mark| words.split_once(mark));
    ends.map_or_else(|| vec![words.trim()], |(start, end)| vec![start.trim(), end.trim()])
}

/// Takes a zone such as `(GMT+8)` out of `words`. `None` for one that is not known.
fn without_zone(words: &str) -> Option<(&str, Option<TimeZone>)> {
    let Some((rest, name)) = words
        .trim_end()
        .strip_suffix(')')
        .and_then(|words| words.rsplit_once('('))
    else {
        return Some((words, None));
    };
    let hours = ZONE_NAMES
        .iter()
        .find_map(|(known, hours)| Some((*hours, name.strip_prefix(known)?)));
    let Some((hours, more)) = hours else {
        return has_only_date_words(name).then_some((words, None));
    };
    let (more_hours, minutes) = more.split_once(':').unwrap_or((more, "0"));
    let more_hours: i32 = if more.is_empty() {
        0
    } else {
        more_hours.parse::<i8>().ok()?.into()
    };
    let seconds =
        (i32::from(hours) + more_hours) * 3600 + more_hours.signum() * i32::from(minutes.parse::<i8>().ok()?) * 60;
    Some((rest, Some(TimeZone::fixed(Offset::from_seconds(seconds).ok()?))))
}

/// A time of day by itself, which Excel may have left as a fraction of a day.
pub(super) fn time_alone(cell: &str) -> Option<Time> {
    let words = fold(cell);
    if let Ok(fraction @ 0.0..1.0) = words.parse::<f64>() {
        return Some(time_of_fraction(fraction).unwrap_or_default());
    }
    let start = ends_of(&words)[0];
    let digits = digits_in(start);
    (has_only_date_words(start) && (1..=3).contains(&digits.len())).then(|| time_of(start, &digits))?
}

fn time_of_fraction(fraction: f64) -> Option<Time> {
    let minutes = (fraction * 1440.0).round() as i64;
    (minutes > 0).then(|| Time::MIN.saturating_add(minutes.minutes()))
}

fn time_of(words: &str, numbers: &[&str]) -> Option<Time> {
    let number = |at: usize| numbers.get(at).map_or(Some(0), |digits| digits.parse::<i8>().ok());
    let bare = words.replace('.', "");
    let says = |marks: &[&str]| marks.iter().any(|mark| bare.contains(mark));
    let minute = if says(&["点半"]) { 30 } else { number(1)? };
    let hour = match number(0)? {
        // Midnight is read as 23:59, since 00:00 would move the due date to the next day.
        12 if says(&["晚上"]) && minute == 0 => return Some(Time::constant(23, 59, 0, 0)),
        24 if minute == 0 => return Some(Time::constant(23, 59, 0, 0)),
        12 if says(&["晚上", "半夜"]) => return None,
        12 if says(&["am", "上午", "凌晨"]) => 0,
        hour @ ..12 if says(&["pm", "下午", "傍晚", "晚上"]) => hour + 12,
        hour @ ..3 if says(&["中午"]) => hour + 12,
        hour => hour,
    };
    Time::new(hour, minute, number(2)?, 0).ok()
}
