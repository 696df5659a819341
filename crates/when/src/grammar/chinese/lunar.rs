//! 農曆三月二十三, 正月十五, 大年初二.

use super::{day_suffix, uncounted, year};
use crate::calendar::YearDay;
use crate::cursor::{Cursor, One};
use crate::numerals::small;
use crate::syntax::{Day, Which};

pub const LUNAR: &str = "农历|阴历|旧历";

/// A date that says it is lunar, or uses a word that only lunar dates use.
pub fn lunar_date(c: Cursor<'_>) -> One<'_, Day> {
    let before_year = c.word(LUNAR);
    let c = before_year.unwrap_or(c);
    let (which, c) = year(c).map_or((Which::Upcoming, c), |(year, rest)| (Which::In(year), rest.skip("的")));
    let said = before_year.is_some() || c.sees(LUNAR);
    let c = c.skip(LUNAR).skip("的");
    let leap = c.word("闰");
    let c = leap.unwrap_or(c);

    let named = c.lookup(&[("正月|大年|年|过年|春节|新年", 1), ("冬月", 11), ("腊月", 12)]);
    let numbered = || small(c).and_then(|(month, rest)| Some((month, rest.word("月|/")?)));
    let Some((month, rest)) = named.or_else(numbered) else {
        let (day, end) =
            lunar_day(c).filter(|_| (said || c.sees("初")) && which == Which::Upcoming && leap.is_none())?;
        return Some((Day::LunarMonthly(day), end));
    };
    let (day, end) = lunar_day(rest)?;
    let lunar = said || leap.is_some() || rest.sees("初|廿") || c.sees("正月|冬月|腊月");
    // The eve of the new year is called the thirtieth even when the month has 29 days.
    let day = match (month, day, leap) {
        (12, 30, None) if which == Which::Upcoming => YearDay::DaysBeforeLunarNewYear(1),
        _ => YearDay::Lunar {
            month,
            leap: leap.is_some(),
            day,
        },
    };
    lunar.then_some((Day::Yearly(day, which), end))
}

/// 初一, 十五, 廿三.
pub fn lunar_day(c: Cursor<'_>) -> One<'_, i32> {
    let (day, rest) = match c.word("初") {
        // One character only, so that 初一十五 is two days.
        Some(rest) => rest
            .rank(&["一", "二", "三", "四", "五", "六", "七", "八", "九", "十"])
            .or_else(|| small(rest))?,
        None => small(c)?,
    };
    Some((day, day_suffix(rest).or_else(|| uncounted(rest))?))
}
