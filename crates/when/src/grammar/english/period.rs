//! "next week", "March 2027", "this weekend", "the next 3 days".

use crate::cursor::{Cursor, Many, One};
use crate::grammar::{day, length, numeric};
use crate::numerals::{self, english};
use crate::syntax::{Day, Length, Period, Unit, Year};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul", "august|aug",
    "september|sept|sep", "october|oct", "november|nov", "december|dec",
];
const STEPS: [(&str, i32); 3] = [
    ("this|current", 0),
    ("next|nxt|following|coming|this coming|upcoming", 1),
    ("last|previous|prior", -1),
];
const UNITS: [(&str, Unit); 4] = [
    ("week", Unit::Week),
    ("month", Unit::Month),
    ("quarter", Unit::Quarter),
    ("year", Unit::Year),
];

pub fn periods(start: Cursor<'_>) -> Many<'_, Period> {
    let c = start.skip("the");
    let mut found = Vec::new();
    found.extend(relative(c));
    found.extend(weekend(c).filter(|_| c.is_whole() || start.sees("the|this|next|last|coming")));
    found.extend(lasting(c));
    found.extend(named_months(start));
    found.extend(numbered_year(c).map(|(year, end)| (Period::year(year), end)));
    if let Some(rest) = c.word("week of") {
        found.extend(
            day::days(rest)
                .into_iter()
                .map(|(day, end)| (Period::Holding(Unit::Week, day), end)),
        );
    }
    if let Some(rest) = c.word("rest of|remainder of") {
        found.extend(
            owners(rest)
                .into_iter()
                .map(|(period, end)| (Period::Rest(Box::new(period)), end)),
        );
    }
    let nth = c.word("last").map(|rest| (-1, rest)).or_else(|| english::ordinal(c));
    if let Some((nth, rest)) = nth.and_then(|(nth, rest)| Some((nth, rest.word("week of|week in")?))) {
        let months = owners(rest).into_iter().filter(|(period, _)| period.is_month());
        found.extend(months.map(|(month, end)| (Period::NthWeek(Box::new(month), nth), end)));
    }
    found
}

/// The periods that can follow "of", where "the month" is this one.
pub fn owners(c: Cursor<'_>) -> Many<'_, Period> {
    let mut found = periods(c);
    found.extend(
        c.skip("the")
            .lookup(&UNITS)
            .map(|(unit, end)| (Period::around(unit, 0), end)),
    );
    found
}

pub fn month(c: Cursor<'_>) -> One<'_, i32> {
    let (month, end) = c.rank(&MONTHS)?;
    let shortened = end.position() - c.trim().position() <= 4 && !c.sees("may|june|july");
    Some((month, end.symbol(".").filter(|_| shortened).unwrap_or(end)))
}

/// The year after a date: 2027, "twenty twenty seven", "of next year".
pub fn year(c: Cursor<'_>) -> One<'_, Year> {
    let c = c.skip(",|of|in|-|/");
    if let Some((steps, rest)) = c.lookup(&STEPS) {
        return Some((Year::Relative(steps), rest.word("year")?));
    }
    if let Some((digits, end)) = c
        .word("'")
        .or(c.follows("of").then_some(c))
        .and_then(|rest| rest.digits_of(2))
    {
        return Some((Year::Number(numeric::short_year(digits)), end));
    }
    let in_pairs = || {
        let (century, rest) = english::small(c)?;
        let (years, end) = match rest.word("oh") {
            Some(rest) => english::small(rest)?,
            None => english::small(rest).filter(|&(years, _)| years >= 10)?,
        };
        Some((century * 100 + years, end))
    };
    let (year, end) = c.digits_of(4).or_else(in_pairs).or_else(|| numerals::count(c))?;
    (1700..2200).contains(&year).then_some((Year::Number(year), end))
}

fn numbered_year(c: Cursor<'_>) -> One<'_, Year> {
    let rest = c.word("year").or(Some(c).filter(|c| c.follows("in|of")))?;
    rest.digits_of(4).and_then(|_| year(rest))
}

fn relative(c: Cursor<'_>) -> One<'_, Period> {
    if let Some((unit, rest)) = c.lookup(&UNITS) {
        let (steps, end) = rest.lookup(&[("after next", 2), ("before last", -2)])?;
        return Some((Period::around(unit, steps), end));
    }
    let (steps, rest) = c.lookup(&STEPS)?;
    let (unit, end) = rest.lookup(&UNITS)?;
    Some((Period::around(unit, steps), end))
}

fn weekend(c: Cursor<'_>) -> One<'_, Period> {
    let (steps, rest) = c
        .word("coming|this coming|upcoming")
        .map(|rest| (0, rest))
        .or_else(|| c.lookup(&STEPS))
        .unwrap_or((0, c));
    let rest = rest.word("week end")?;
    let (steps, end) = rest.word("after next").map_or((steps, rest), |end| (2, end));
    Some((Period::Weekend(Box::new(Period::around(Unit::Week, steps))), end))
}

/// "the next 3 days", "the past week".
fn lasting(c: Cursor<'_>) -> One<'_, Period> {
    let (ahead, rest) = c.lookup(&[("next|coming|following", true), ("last|past|previous", false)])?;
    let one = || {
        let (unit, end) = rest
            .lookup(&length::ENGLISH_UNITS)
            .filter(|_| c.sees("past") || rest.sees("hour"))?;
        Some((Length::of(1, unit), end))
    };
    let (length, end) = length::length(rest).or_else(one)?;
    Some((
        Period::Lasting(Day::TODAY, if ahead { length } else { length.backwards() }),
        end,
    ))
}

fn named_months(c: Cursor<'_>) -> Many<'_, Period> {
    let quarter = || {
        c.rank(&["q1", "q2", "q3", "q4"])
            .map(|(quarter, end)| ((quarter * 3 - 2, 3), end))
    };
    let Some(((first, count), rest)) = month(c).map(|(month, end)| ((month, 1), end)).or_else(quarter) else {
        return Vec::new();
    };
    // May, March, Jan and their like are also words and names.
    let certain = c.is_whole()
        || c.follows("in|of|by|until|till|from|to|during|before|through|starting")
        || c.sees("january|february|july|september|october|november|december");
    let dated = year(rest).map(|(year, end)| {
        (
            Period::Months {
                year: Some(year),
                first,
                count,
            },
            end,
        )
    });
    dated
        .into_iter()
        .chain(certain.then_some((
            Period::Months {
                year: None,
                first,
                count,
            },
            rest,
        )))
        .collect()
}
