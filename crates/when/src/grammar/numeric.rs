//! Dates written in figures: 2026-12-24, 116/01/15, 12/30, 20261224.

use super::chinese;
use crate::cursor::{Cursor, Digits, One};
use crate::syntax::Day;

/// 民國 1 was 1912.
pub const ROC_EPOCH: i32 = 1911;

pub fn date(c: Cursor<'_>) -> One<'_, Day> {
    let roc = c.word("民国");
    let (first, rest) = roc.unwrap_or(c).digits()?;
    let (day, end) = three_fields(first, rest, roc.is_some())
        .or_else(|| two_fields(first, rest).filter(|_| roc.is_none()))
        .or_else(|| packed(first, rest, roc.is_some()))?;
    Some((day, chinese::day_suffix(end).unwrap_or(end)))
}

/// The year that two digits stand for.
pub fn short_year(digits: i32) -> i32 {
    digits + if digits < 50 { 2000 } else { 1900 }
}

fn three_fields(a: Digits, rest: Cursor<'_>, roc: bool) -> One<'_, Day> {
    let separator = ["/", "-", "."].into_iter().find(|separator| rest.sees(separator));
    let field = |c| match separator {
        Some(separator) => Cursor::word(c, separator)?.digits(),
        None => Cursor::digits(c).filter(|(digits, _)| a.len == 4 && digits.len == 2),
    };
    let (b, rest) = field(rest).filter(|(b, _)| b.len <= 2)?;
    let (c, end) = field(rest)?;
    // With the year last, a first number above 12 is the day. Otherwise slashes mean month first, as in 3/4/2026, and
    // other marks are read only if the order is not in doubt.
    let month_and_day = || match (a.value, b.value) {
        (13.., _) => Some((b.value, a.value)),
        (month, day) if separator == Some("/") || day > 12 || day == month => Some((month, day)),
        _ => None,
    };
    let (year, (month, day)) = match (a.len, c.len, separator) {
        (4, ..=2, _) => (a.value, (b.value, c.value)),
        (..=3, ..=2, _) if roc || (100..200).contains(&a.value) => (a.value + ROC_EPOCH, (b.value, c.value)),
        (..=2, 4, _) => (c.value, month_and_day()?),
        (2, ..=2, Some("-")) if c.value <= 31 => (short_year(a.value), (b.value, c.value)),
        (..=2, 2, Some("/" | "-")) if a.value <= 12 || c.value > 31 => (short_year(c.value), month_and_day()?),
        _ => return None,
    };
    Some((Day::date(Some(year), month, day), end))
}

fn two_fields(a: Digits, rest: Cursor<'_>) -> One<'_, Day> {
    let (b, end) = rest.word("/|-")?.digits()?;
    // 9-10 is more often a range, and 1/2杯 a fraction.
    let dashed_date =
        a.len == 2 && b.len == 2 && end.is_whole() && (b.value > 24 || rest.follows("01|02|03|04|05|06|07|08|09"));
    if a.len > 2 || b.len > 2 || end.symbol("/").is_some() || (rest.sees("-") && !dashed_date) {
        return None;
    }
    let end = chinese::uncounted(end)?.unless("cup|cups|of|hour|inch|mile")?;
    // Days up to 39 are let through, so that 12/32 is reported as an impossible date and not ignored.
    match (a.value, b.value) {
        (month @ 1..=12, day @ 1..=39) | (day @ 13..=31, month @ 1..=12) => Some((Day::date(None, month, day), end)),
        _ => None,
    }
}

/// 20261224, or 1151224 by 民國. Digits that make no date are some other number.
fn packed(digits: Digits, end: Cursor<'_>, is_roc: bool) -> One<'_, Day> {
    let year = digits.value / 10_000;
    let month = digits.value / 100 % 100;
    let day = digits.value % 100;
    let year = match (digits.len, year) {
        (8, 1900..2200) => year,
        (7, 100..150) if is_roc || end.is_whole() => year + ROC_EPOCH,
        _ => return None,
    };
    let day = Day::date(Some(year), month, day);
    day.exists().then_some((day, end))
}
