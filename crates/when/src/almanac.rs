//! What a Taiwanese wall calendar says about a day.

use jiff::civil::Date;

use crate::calendar::festivals::{Festival, TAIWAN, TERMS};
use crate::calendar::lunar::Month;
use crate::calendar::{Missing, YearDay, days_between, walk, work};
use crate::{Lang, show};

const STEMS: [char; 10] = ['甲', '乙', '丙', '丁', '戊', '己', '庚', '辛', '壬', '癸'];
const BRANCHES: [char; 12] = ['子', '丑', '寅', '卯', '辰', '巳', '午', '未', '申', '酉', '戌', '亥'];

/// The lunar date: 丙午年十一月十五, or "lunar month 11, day 15". `None` outside the years 1900 to 2200.
pub fn lunar(date: Date, lang: Lang) -> Option<String> {
    let month = Month::holding(date)?;
    let day = show::lunar_date(
        month.number,
        month.leap,
        days_between(month.first, date) as i32 + 1,
        lang,
    );
    // The year 4 was a 甲子 year.
    let cycle = (month.year - 4) as usize;
    Some(match lang {
        Lang::ZhTw => format!("{}{}年{day}", STEMS[cycle % 10], BRANCHES[cycle % 12]),
        Lang::En => day,
    })
}

/// Taiwan's festivals on `date`.
pub fn festivals_without_terms(date: Date, lang: Lang) -> Vec<String> {
    names_on(date, TAIWAN.iter(), lang)
}

/// Taiwan's festivals on `date`, then the solar term that starts on it.
pub fn festivals(date: Date, lang: Lang) -> Vec<String> {
    // 清明 is both a festival and a term, and is named once.
    let terms = TERMS
        .iter()
        .filter(|term| TAIWAN.iter().all(|festival| festival.day != term.day));
    names_on(date, TAIWAN.iter().chain(terms), lang)
}

fn names_on<'a>(date: Date, festivals: impl Iterator<Item = &'a Festival>, lang: Lang) -> Vec<String> {
    let falls_today = |day: YearDay| {
        (day.earliest_year(date)..=date.year().into()).any(|year| day.within(year, Missing::Skip) == Some(date))
    };
    festivals
        .filter(|festival| falls_today(festival.day))
        .map(|festival| lang.pick(festival.chinese, festival.english).to_owned())
        .collect()
}

/// Whether government offices open on `date`, or `None` for a year that is not in the table.
pub fn is_workday(date: Date) -> Option<bool> {
    work::is_workday(date)
}

/// Each run of days off that has more to it than a weekend, as its first and last day. They start with the one that holds
/// `date` or comes next, and end where the table does.
pub fn breaks(date: Date) -> impl Iterator<Item = (Date, Date)> {
    let is_off = |day: &Date| work::is_workday(*day) == Some(false);
    let start = walk(date, -1).take_while(is_off).last().unwrap_or(date);
    let known = walk(start, 1).take_while(|day| work::is_workday(*day).is_some());
    let firsts =
        known.filter(move |day| is_off(day) && (*day == start || !day.yesterday().is_ok_and(|day| is_off(&day))));
    firsts.filter_map(move |first| {
        let days: Vec<Date> = walk(first, 1)
            .take_while(|day| !work::is_likely_workday(*day))
            .collect();
        days.iter()
            .any(|day| !work::is_weekend(*day))
            .then_some((first, *days.last()?))
    })
}

/// Whether `date` is a Saturday or Sunday that is worked in place of a day off.
pub fn is_make_up_workday(date: Date) -> bool {
    work::is_weekend(date) && work::is_workday(date) == Some(true)
}

/// Whether the zone of `now` is Taiwan's.
pub fn is_in_taiwan(now: &jiff::ZonedDateTime) -> bool {
    matches!(now.time_zone().iana_name(), Some("Asia/Taipei" | "ROC"))
}

/// One month of a calendar.
pub struct CalendarMonth {
    /// The year that it is counted in.
    pub year: i32,
    /// From 1. A leap month has the number of the month before it.
    pub number: i32,
    /// Whether it is a leap month.
    pub is_leap: bool,
    /// Its first day.
    pub first: Date,
    /// How many days it has.
    pub days: i32,
}

/// The lunar month that holds `date`, and those after it.
pub fn lunar_months(date: Date) -> impl Iterator<Item = CalendarMonth> {
    Month::onwards(date).map(|month| CalendarMonth {
        year: month.year,
        number: month.number,
        is_leap: month.leap,
        first: month.first,
        days: month.len,
    })
}
