//! "tomorrow", "this coming Friday", "March twenty first", "the last day of next month".

use super::clock::number;
use super::period::{month, owners};
use super::{WORKDAY, at_pause, year};
use crate::calendar::{MonthDay, Weekday, YearDay};
use crate::cursor::{Cursor, Many, One};
use crate::grammar::clock::{Certainty, clock, part};
use crate::grammar::day::periods;
use crate::numerals::english::ordinal;
use crate::syntax::{Day, Length, Period, Unit, Which, Year};

pub const WEEKDAYS: [&str; 7] = [
    "monday|mon",
    "tuesday|tues|tue",
    "wednesday|weds|wed",
    "thursday|thurs|thur|thu",
    "friday|fri",
    "saturday|sat",
    "sunday|sun",
];

const RELATIVE: [(&str, i32); 5] = [
    ("today", 0),
    (
        "tomorrow|tomorow|tommorow|tommorrow|tmr|tmrw|tmw|tmrws|tomoz|tomorrows|tomoro",
        1,
    ),
    ("day after tomorrow|day after tmrw|day after tmr", 2),
    ("yesterday", -1),
    ("day before yesterday", -2),
];
/// In a sentence these count from some other day that it mentions.
const RELATIVE_ALONE: [(&str, i32); 3] = [
    ("this day|current day", 0),
    ("next day|following day|day after", 1),
    ("previous day|day before", -1),
];

pub fn days(c: Cursor<'_>) -> Many<'_, Day> {
    let bare = c.skip("the");
    let mut found = Vec::new();
    let relative = bare
        .skip("early")
        .lookup(&RELATIVE)
        .or_else(|| bare.lookup(&RELATIVE_ALONE).filter(|_| c.is_whole()));
    found.extend(relative.map(|(days, end)| (Day::Relative(days), end)));
    if let Some((steps, rest)) = bare.lookup(&[("next|following", 1), ("last|previous", -1)]) {
        found.extend(
            rest.word(WORKDAY)
                .map(|end| (Day::TODAY.shifted(Length::of(steps, Unit::Workday)), end)),
        );
    }
    found.extend(dates(c));
    found.extend(days_of_months(c));
    found.extend(weekdays(c));
    found.extend(edges(bare));
    found.extend(lunar_date(c));
    found
}

pub fn weekday(c: Cursor<'_>) -> One<'_, Weekday> {
    let (number, end) = c.rank(&WEEKDAYS)?;
    // Sat, sun and wed are also ordinary words.
    let certain = c.is_whole()
        || !c.sees("sat|sun|wed|weds")
        || c.follows("on|this|next|last|every|other|by|until|till|due|coming|through|and|to|,|-|/|(")
        || end.trim().at_digit()
        || month(end).is_some()
        || part(end).is_some()
        || clock(end.skip("at")).is_some();
    let dotted = end
        .symbol(".")
        .filter(|rest| !rest.at_end() && end.previous() != Some('y'));
    certain.then_some((Weekday::numbered(number)?, dotted.unwrap_or(end)))
}

fn weekdays(c: Cursor<'_>) -> Many<'_, Day> {
    let in_week = |weeks, weekday| Day::WeekdayOf(Box::new(Period::around(Unit::Week, weeks)), weekday);
    let mut found = Vec::new();
    let bare = c.skip("the");
    if let Some((weekday, end)) = bare.word("coming|upcoming|this coming|this upcoming").and_then(weekday) {
        found.push((Day::Coming(weekday), end));
    }
    found.extend(
        bare.word("past|this past")
            .and_then(weekday)
            .map(|(weekday, end)| (Day::Past(weekday), end)),
    );
    if let Some((weeks, rest)) = bare.lookup(&[("this", 0), ("next|nxt|following", 1), ("last|previous", -1)]) {
        found.extend(weekday(rest).map(|(weekday, end)| (in_week(weeks, weekday), end)));
    }
    if let Some((weekday, rest)) = weekday(c) {
        found.push((Day::Weekday(weekday), rest));
        found.extend(rest.word("after next").map(|end| (in_week(2, weekday), end)));
        // "Thursday week" is a week after the coming Thursday.
        let week_later = Day::Weekday(weekday).shifted(Length::of(1, Unit::Week));
        found.extend(
            rest.word("week")
                .filter(|end| at_pause(*end))
                .map(|end| (week_later, end)),
        );
        let weeks = periods(rest.skip("of|in|,"))
            .into_iter()
            .filter(|(period, _)| period.is_week());
        found.extend(weeks.map(|(week, end)| (Day::WeekdayOf(Box::new(week), weekday), end)));
        // "Friday 5" is more likely an hour.
        let numbered = ordinal(rest.skip(",").skip("the"))
            .or_else(|| number(rest).filter(|&(day, end)| day > 12 && at_pause(end)));
        found.extend(
            numbered
                .filter(|&(_, end)| ends_ordinal(end))
                .map(|(day, end)| (Day::Coinciding(weekday, day), end)),
        );
    }
    for (week, rest) in periods(c).into_iter().filter(|(period, _)| period.is_week()) {
        found.extend(weekday(rest.skip("on|,|-")).map(|(weekday, end)| (Day::WeekdayOf(Box::new(week), weekday), end)));
    }
    found
}

/// A month's name and a day's number, in either order, with or without a year.
fn dates(c: Cursor<'_>) -> Many<'_, Day> {
    const MARKS: &str = "-|/|,|.";
    let leading_year = c
        .digits_of(4)
        .map(|(year, rest)| (Year::Number(year), rest.skip(MARKS)));
    let (which, c) = match (leading_year, c.word("next")) {
        (Some((year, rest)), _) => (Which::In(year), rest),
        (None, Some(rest)) => (Which::Next, rest),
        (None, None) => (Which::Upcoming, c),
    };
    let day_number = |c| ordinal(c).or_else(|| number(c).filter(|(_, end)| end.symbol(":").is_none()));
    let month_first = || {
        let (month, rest) = month(c)?;
        let (day, end) = day_number(rest.skip(MARKS).skip("the"))?;
        // In "March 5pm" the number is an hour.
        super::meridiem(end).is_none().then_some(((month, day), end))
    };
    let day_first = || {
        let (day, rest) = day_number(c.skip("the"))?;
        let (month, end) = month(rest.skip("of|day of|-|/|."))?;
        Some(((month, day), end.unless("i|we|you|be|have|not")?))
    };
    let Some(((month, day), end)) = month_first().or_else(day_first) else {
        return Vec::new();
    };
    let day = YearDay::fixed(month, day);
    let dated = year(end)
        .filter(|_| which == Which::Upcoming)
        .map(|(year, end)| (Day::Yearly(day, Which::In(year)), end));
    dated.into_iter().chain([(Day::Yearly(day, which), end)]).collect()
}

/// "the 5th", "the last day", "the second Tuesday", "the first business day".
pub fn month_day(c: Cursor<'_>) -> One<'_, MonthDay> {
    let c = c.skip("the");
    let (nth, rest) = match ordinal(c) {
        Some((nth, rest)) => rest.word("to last|last").map_or((nth, rest), |rest| (-nth, rest)),
        None => (-1, c.word("last|final")?),
    };
    if let Some((number, end)) = rest.rank(&WEEKDAYS).filter(|_| nth <= 5) {
        return Some((
            MonthDay::NthWeekday {
                nth,
                weekday: Weekday::numbered(number)?,
            },
            end,
        ));
    }
    if let Some(end) = rest.word(WORKDAY) {
        return Some((MonthDay::NthWorkday(nth), end));
    }
    match nth {
        -1 => Some((MonthDay::LastDay, rest.word("day")?)),
        0.. => Some((MonthDay::Day(nth), rest.skip("day"))),
        _ => None,
    }
}

fn days_of_months(c: Cursor<'_>) -> Many<'_, Day> {
    let Some((day, rest)) = month_day(c) else {
        return Vec::new();
    };
    let mut found: Many<'_, Day> = Vec::new();
    found.extend(rest.word("of the month").map(|end| (Day::Monthly(day), end)));
    let months = periods(rest.skip("of|in"))
        .into_iter()
        .filter(|(period, _)| period.is_month());
    found.extend(months.map(|(month, end)| (Day::in_month(month, day), end)));
    let introduced = c.sees("the")
        || c.follows("on")
        || c.trim().at_digit()
        || matches!(day, MonthDay::Day(3..) if c.is_whole() && !rest.follows("second"));
    if matches!(day, MonthDay::Day(_)) && introduced && !rest.follows("day") && !rest.sees("of") && ends_ordinal(rest) {
        found.push((Day::Monthly(day), rest));
    }
    found
}

/// Whether an ordinal is a date, and not the start of "the second floor".
fn ends_ordinal(c: Cursor<'_>) -> bool {
    at_pause(c)
        || part(c).is_some()
        || matches!(clock(c), Some(((_, Certainty::Firm), _)))
        || c.sees("pay|call|buy|send|go|check")
}

/// "the end of the month", "mid March".
fn edges(c: Cursor<'_>) -> Many<'_, Day> {
    if let Some(end) = c.word("eom|month end") {
        return vec![(Day::Monthly(MonthDay::LastDay), end)];
    }
    let words = [
        ("start of|beginning of", MonthDay::Day(1)),
        ("middle of|mid|mid-", MonthDay::Day(15)),
        ("end of", MonthDay::LastDay),
    ];
    let Some((edge, rest)) = c.lookup(&words) else {
        return Vec::new();
    };
    let mut found: Many<'_, Day> = rest
        .word("month|the month")
        .map(|end| (Day::Monthly(edge), end))
        .into_iter()
        .collect();
    // A short name such as "Feb" is no period by itself, but here it can only be the month.
    let named = month(rest).filter(|_| owners(rest).is_empty());
    found.extend(named.map(|(month, end)| (Day::Yearly(YearDay::Solar { month, on: edge }, Which::Upcoming), end)));
    found.extend(owners(rest).into_iter().filter_map(|(period, end)| match edge {
        _ if period.is_month() => Some((Day::in_month(period, edge), end)),
        MonthDay::LastDay => Some((Day::Last(Box::new(period)), end)),
        MonthDay::Day(1) => Some((Day::First(Box::new(period)), end)),
        _ => None,
    }));
    found
}

/// "lunar month 8, day 15", "lunar 8/15".
fn lunar_date(c: Cursor<'_>) -> One<'_, Day> {
    let rest = c.word("lunar")?;
    let (month, after) = number(rest.skip("leap").skip("month"))?;
    let (day, end) = number(after.skip(",").word("day|/")?)?;
    Some((
        Day::Yearly(
            YearDay::Lunar {
                month,
                leap: rest.sees("leap"),
                day,
            },
            Which::Upcoming,
        ),
        end,
    ))
}
