//! Amounts of time (一個半小時, an hour and a half), and offsets from now made of them.

use super::chinese;
use crate::calendar::DAY;
use crate::cursor::{Cursor, One};
use crate::numerals::{self, Decimal};
use crate::syntax::{Length, Unit};

/// No amount is longer than the calendar, which keeps all arithmetic on lengths far from overflow.
const MOST_SECONDS: i64 = 20_000 * 365 * DAY as i64;

const CHINESE_UNITS: [(&str, Unit); 9] = [
    ("秒|秒钟", Unit::Second),
    ("分|分钟", Unit::Minute),
    ("小时|钟头|时", Unit::Hour),
    ("天|日|整天", Unit::Day),
    (chinese::WORKDAY, Unit::Workday),
    (chinese::WEEK, Unit::Week),
    ("月", Unit::Month),
    ("季", Unit::Quarter),
    ("年", Unit::Year),
];

pub const ENGLISH_UNITS: [(&str, Unit); 9] = [
    ("second|seconds|sec|secs", Unit::Second),
    ("minute|minutes|min|mins", Unit::Minute),
    ("hour|hours|hr|hrs", Unit::Hour),
    ("day|days|night|nights", Unit::Day),
    (super::english::WORKDAY, Unit::Workday),
    ("week|weeks|wk|wks", Unit::Week),
    ("month|months|mo|mos", Unit::Month),
    ("quarter|quarters", Unit::Quarter),
    ("year|years|yr|yrs", Unit::Year),
];

/// Units that count only straight after digits: 3h, 10m.
const LETTERS: [(&str, Unit); 6] = [
    ("s", Unit::Second),
    ("m", Unit::Minute),
    ("h", Unit::Hour),
    ("d", Unit::Day),
    ("w", Unit::Week),
    ("y", Unit::Year),
];

/// One or more amounts: 1小時20分, 兩天又三小時, "2 hours and 5 minutes".
pub fn length(c: Cursor<'_>) -> One<'_, Length> {
    c.remembered(|c| sum(c).or_else(|| iso(c)).into_iter().collect()).pop()
}

/// ISO 8601: P3D, PT1H30M.
fn iso(c: Cursor<'_>) -> One<'_, Length> {
    let date = [
        ("y", Unit::Year),
        ("m", Unit::Month),
        ("w", Unit::Week),
        ("d", Unit::Day),
    ];
    let time = [("h", Unit::Hour), ("m", Unit::Minute), ("s", Unit::Second)];
    let mut end = c.trim().symbol("p").filter(|c| c.is_whole())?;
    let mut total = None;
    for units in [&date[..], &time] {
        for &(letter, unit) in units {
            if let Some((count, rest)) = end
                .digits()
                .and_then(|(count, rest)| Some((count, rest.symbol(letter)?)))
            {
                (total, end) = (
                    Some(amount(Decimal::whole(count.value as u128), unit)?.plus(total.unwrap_or_default())),
                    rest,
                );
            }
        }
        let Some(rest) = end.symbol("t") else { break };
        end = rest;
    }
    Some((total?, end))
}

fn sum(c: Cursor<'_>) -> One<'_, Length> {
    let ((mut total, mut last), mut end) = term(c, true).or_else(|| all_of_a_unit(c))?;
    loop {
        let joined = end.word("又|零|多|余|加|and|,|, and");
        let fits = |unit: Unit| unit < last || (unit > last && end.sees("又|and"));
        let next = term(joined.unwrap_or(end), false).filter(|&((_, unit), _)| fits(unit));
        let Some(((more, unit), rest)) = next.or_else(|| bare_minutes(end).filter(|_| last == Unit::Hour)) else {
            return Some((total, end));
        };
        (total, last, end) = (total.plus(more), unit, rest);
    }
}

/// The end of "an hour and ten", which leaves its unit unsaid.
fn bare_minutes(c: Cursor<'_>) -> One<'_, (Length, Unit)> {
    let (count, end) = numerals::count(c.word("and")?)?;
    let is_whole = end.at_end() || end.sees(",|.|remind|to|please");
    let is_round = count % 5 == 0 && (5..60).contains(&count);
    (is_whole && is_round).then(|| ((Length::of(count.into(), Unit::Minute), Unit::Minute), end))
}

/// A length with its direction from now: 十分鐘後, 過兩天, "in 2 hours", "3 days ago".
pub fn offset(c: Cursor<'_>) -> One<'_, Length> {
    let c = c.skip("从现在起|从现在开始|从现在算起|现在起");
    if let Some(rest) = c.word("in|after|过|再过|再|+") {
        let (length, end) = length(rest.skip("about|around|exactly"))?;
        return Some((
            length,
            chinese::after(end)
                .or_else(|| end.word("'s time|' time|time|from now"))
                .unwrap_or(end),
        ));
    }
    let (length, end) = length(c)?;
    match chinese::after(end).or_else(|| end.word("later|from now|hence")) {
        Some(end) => Some((length, end)),
        None => Some((
            length.backwards(),
            chinese::before(end).or_else(|| end.word("ago|earlier|back"))?,
        )),
    }
}

/// "all day".
fn all_of_a_unit(c: Cursor<'_>) -> One<'_, (Length, Unit)> {
    let (unit, end) = c
        .word("all|the whole|whole|full")
        .filter(|c| c.is_whole())?
        .lookup(&ENGLISH_UNITS[3..])?;
    Some(((Length::of(1, unit), unit), end))
}

fn term(c: Cursor<'_>, first: bool) -> One<'_, (Length, Unit)> {
    let ((count, unit), end) = chinese_term(c, first).or_else(|| english_term(c))?;
    Some(((amount(count, unit)?, unit), end))
}

fn chinese_term(c: Cursor<'_>, first: bool) -> One<'_, (Decimal, Unit)> {
    let (mut count, after_count) = match c.word("半") {
        Some(rest) => (Decimal::HALF, rest),
        None => numerals::chinese::number(c.trim())?,
    };
    if let Some(end) = after_count.word("刻钟") {
        return Some(((count.times(15)?, Unit::Minute), end));
    }
    let mut rest = after_count.skip("个");
    let measured = after_count.sees("个") || c.sees("半");
    if let Some(after) = after_count.word("个半") {
        (count, rest) = (count.plus(Decimal::HALF)?, after);
    }
    let (unit, mut end) = rest.lookup(&CHINESE_UNITS)?;
    let counted_from_now = chinese::after(end).is_some() || end.sees("内|之内|以内");
    // Alone, 三月, 三日 and 三時 name a date or an hour, 十分 means "very", and 2026年 is a year.
    let is_amount = match unit {
        Unit::Month => measured || !first,
        Unit::Day => !after_count.sees("个") && (!rest.sees("日") || !first || counted_from_now),
        Unit::Hour => !rest.sees("时") || !first,
        Unit::Minute => {
            rest.sees("分钟")
                || !first
                || counted_from_now
                || c.trim().at_digit()
                || c.follows("过|提前|提早|延|延个|延后")
                || end.sees("半")
                || term(end, false).is_some()
        }
        Unit::Year => count.times_exactly(1).is_none_or(|years| years < 1000),
        _ => true,
    };
    if let Some(after) = end.word("半钟|半").and_then(chinese::ends_half) {
        (count, end) = (count.plus(Decimal::HALF)?, after);
    }
    let end = match unit {
        Unit::Day => end.unless("气")?,
        Unit::Week | Unit::Year => end.unless("年|级|岁")?,
        Unit::Minute => end.unless("之一|之二|之三")?,
        _ => end,
    };
    is_amount.then_some(((count, unit), end))
}

fn english_term(c: Cursor<'_>) -> One<'_, (Decimal, Unit)> {
    const COUNTS: [(&str, Decimal); 5] = [
        ("a|an|another", Decimal::whole(1)),
        ("a couple|a couple of|couple of|couple", Decimal::whole(2)),
        ("a few|few|several|some", Decimal::whole(3)),
        ("half|half a|half an|a half|½|1/2", Decimal::HALF),
        (
            "quarter of an|a quarter of an|quarter of a|a quarter of a|¼|1/4",
            Decimal::QUARTER,
        ),
    ];
    let (count, rest) = c
        .lookup(&[(
            "three quarters of an|3 quarters of an|¾|3/4 of an",
            Decimal::THREE_QUARTERS,
        )])
        .or_else(|| c.lookup(&COUNTS).filter(|_| numerals::english::number(c).is_none()))
        .or_else(|| numerals::number(c))?;
    let (count, rest) = and_a_fraction(count, rest)?;
    let rest = rest.skip("-|more");
    let after_digits = rest.previous().is_some_and(|c| c.is_ascii_digit());
    let ((factor, unit), end) = match rest
        .lookup(&ENGLISH_UNITS)
        .or_else(|| rest.lookup(&LETTERS).filter(|_| after_digits))
    {
        Some((unit, end)) => ((1, unit), end),
        None => rest.lookup(&[
            ("fortnight|fortnights", (2, Unit::Week)),
            ("decade|decades", (10, Unit::Year)),
        ])?,
    };
    let (count, end) = and_a_fraction(count, end)
        .filter(|(_, after)| after.lookup(&ENGLISH_UNITS).is_none())
        .unwrap_or((count, end));
    Some(((count.times(factor)?, unit), end))
}

fn and_a_fraction(count: Decimal, c: Cursor<'_>) -> One<'_, Decimal> {
    match c.lookup(&[
        ("and a half|and half|½", Decimal::HALF),
        ("and a quarter|and quarter|¼", Decimal::QUARTER),
    ]) {
        Some((fraction, end)) => Some((count.plus(fraction)?, end)),
        None => Some((count, c)),
    }
}

/// A fraction goes into the next unit down: half a year is six months, and half a month 15 days.
fn amount(count: Decimal, unit: Unit) -> Option<Length> {
    let nominal_seconds = count.times_exactly(unit.nominal_seconds())?;
    let whole = nominal_seconds / unit.nominal_seconds();
    let left = nominal_seconds % unit.nominal_seconds();
    let length = match (unit, count.times_exactly(12)) {
        _ if nominal_seconds > MOST_SECONDS => return None,
        (Unit::Workday, _) if left > 0 => return None,
        (Unit::Year, Some(months)) => Length::of(months, Unit::Month),
        _ => {
            let days = left / i64::from(DAY);
            let seconds = left % i64::from(DAY);
            Length::of(whole, unit)
                .plus(Length::of(days, Unit::Day))
                .plus(Length::of(seconds, Unit::Second))
        }
    };
    Some(Length {
        nominal_seconds,
        ..length
    })
}
