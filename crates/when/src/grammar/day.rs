//! Days and periods in either language, and days described by other days.

use super::{chinese, english, grow, length, numeric};
use crate::calendar::{Weekday, YearDay, festivals};
use crate::cursor::{Cursor, Many, One};
use crate::syntax::{Day, Length, Period, Unit, Which};

pub fn periods(c: Cursor<'_>) -> Many<'_, Period> {
    c.remembered(|c| {
        if c.at_latin() {
            english::periods(c)
        } else {
            [chinese::periods(c), english::periods(c)].concat()
        }
    })
}

pub fn days(c: Cursor<'_>) -> Many<'_, Day> {
    c.remembered(|c| {
        let mut found = simple_days(c);
        found.extend(counted_days(c));
        grow(&mut found, restated);
        grow(&mut found, shifted);
        found
    })
}

fn simple_days(c: Cursor<'_>) -> Many<'_, Day> {
    let mut found: Many<'_, Day> = numeric::date(c).into_iter().collect();
    found.extend(festival(c));
    if !c.at_latin() {
        found.extend(chinese::days(c));
    }
    if !c.at_han() {
        found.extend(english::days(c));
    }
    if let Some((year, (Day::Yearly(day, Which::Upcoming), end))) =
        chinese::year(c).and_then(|(year, rest)| Some((year, numeric::date(rest.skip("的"))?)))
    {
        found.push((Day::Yearly(day, Which::In(year)), end));
    }
    if let Some((Day::Yearly(day, Which::Upcoming), end)) = c.word("next").and_then(numeric::date) {
        found.push((Day::Yearly(day, Which::Next), end));
    }
    found
}

/// 中秋節, 明年除夕, "last Easter", "Christmas 2027".
fn festival(start: Cursor<'_>) -> Many<'_, Day> {
    let relative = [
        ("next|following|下个|下一个|下次", Which::Next),
        ("last|previous|上个|上一个|上次", Which::Previous),
        ("this|the", Which::Upcoming),
    ];
    let year = chinese::year(start).map(|(year, rest)| (Which::In(year), rest.skip("的")));
    let (which, c) = year
        .or_else(|| start.lookup(&relative))
        .unwrap_or((Which::Upcoming, start));
    let named = festivals::all().filter_map(|festival| Some((festival.day, c.word(festival.words)?)));
    let Some((day, end)) = named.max_by_key(|(_, end)| end.position()) else {
        return Vec::new();
    };
    // In a sentence these solar terms are more often weather, or somebody's name.
    let doubtful = c.sees("雨水|大雪|小雪|小满|rain water|minor|major|start of|end of")
        && !(c.is_whole() || c.follows("每年") || which != Which::Upcoming || end.sees("那天|当天|节气"));
    let is_a_number =
        c.sees("228") && !(c.is_whole() || c.sees("228纪|228和") || end.sees("那天|当天|有补|有放|有连|放假|放几"));
    if doubtful || is_a_number || end.sees("连假|假期|期间") {
        return Vec::new();
    }
    let dated = english::year(end).filter(|_| which == Which::Upcoming);
    let dated = dated.map(|(year, end)| (Day::Yearly(day, Which::In(year)), end));
    dated
        .into_iter()
        .chain([(Day::Yearly(day, which), end.skip("节气"))])
        .collect()
}

/// 三天後, "in two weeks", "3 days before Christmas".
fn counted_days(c: Cursor<'_>) -> Many<'_, Day> {
    let a_week = || c.word("week from now").map(|end| (Length::of(1, Unit::Week), end));
    let from_today = length::offset(c)
        .or_else(a_week)
        .filter(|(length, _)| length.is_whole_days());
    let mut found: Many<'_, Day> = from_today
        .map(|(length, end)| (Day::TODAY.shifted(length), end.skip("的今天")))
        .into_iter()
        .collect();
    let one = || {
        c.skip("the")
            .lookup(&[("day", Unit::Day), ("week", Unit::Week)])
            .map(|(unit, end)| (Length::of(1, unit), end))
    };
    if let Some((length, rest)) = length::length(c)
        .or_else(one)
        .filter(|(length, _)| length.is_whole_days())
        && let Some((length, rest)) = rest.lookup(&[("from|after", length), ("before|prior to", length.backwards())])
    {
        found.extend(
            simple_days(rest)
                .into_iter()
                .map(|(day, end)| (day.shifted(length), end)),
        );
    }
    found
}

/// 中秋節前三天, 除夕的隔天.
fn shifted<'a>(day: &Day, c: Cursor<'a>) -> One<'a, Day> {
    let c = c.skip("的");
    let (length, end) = match c.lookup(&[("隔天|隔日|翌日|次日", 1), ("前夕", -1)]) {
        Some((days, end)) => (Length::of(days, Unit::Day), end),
        None => {
            let (forwards, rest) = c.lookup(&[("后|之后|过后", true), ("前|之前", false)])?;
            let (length, end) =
                length::length(rest.skip("的").skip("第")).filter(|(length, _)| length.is_whole_days())?;
            (if forwards { length } else { length.backwards() }, end)
        }
    };
    Some((day.clone().shifted(length), end))
}

/// A day followed by a second description of it: 12/30(三), Friday 5/12, 明天12/24, 兩週後的週五.
fn restated<'a>(first: &Day, c: Cursor<'a>) -> Many<'a, Day> {
    let opened = c.word("(");
    let rest = opened.unwrap_or_else(|| c.skip(",|-|的|on"));
    let close = |end: Cursor<'a>| if opened.is_some() { end.word(")") } else { Some(end) };
    let is_date = |day: &Day| matches!(day, Day::Yearly(YearDay::Solar { .. }, _));
    let is_weekday = matches!(
        first,
        Day::Weekday(_) | Day::WeekdayOf(..) | Day::Coming(_) | Day::Past(_) | Day::Coinciding(..)
    );

    let mut found = Vec::new();
    let named = chinese::weekday(rest).or_else(|| chinese::weekday_number(opened?));
    let named = named.or_else(|| english::weekday(rest).map(|(weekday, end)| (Some(weekday), end)));
    if let Some((weekday, end)) = named.filter(|_| !is_weekday) {
        let day = weekday.map_or(Day::Impossible, |weekday| on_weekday(first.clone(), weekday));
        found.extend(close(end).map(|end| (day, end)));
    }
    if let Day::Weekday(weekday) = *first {
        let dates = simple_days(rest)
            .into_iter()
            .filter(|(day, _)| is_date(day) || matches!(day, Day::Monthly(_)));
        let counted = counted_days(rest).into_iter().filter(|_| !rest.at_han());
        found.extend(
            dates
                .chain(counted)
                .filter_map(|(day, end)| Some((on_weekday(day, weekday), close(end)?))),
        );
    } else if is_weekday || matches!(first, Day::Relative(_)) {
        let dates = simple_days(rest)
            .into_iter()
            .filter(|(day, _)| is_date(day) && !rest.sees("年"));
        found.extend(
            dates.filter_map(|(day, end)| Some((Day::Same(Box::new(first.clone()), Box::new(day)), close(end)?))),
        );
    }
    found
}

/// A count of weeks names a week, in which the weekday picks a day. Any other day has to be that weekday.
fn on_weekday(day: Day, weekday: Weekday) -> Day {
    match day {
        Day::Shifted(
            _,
            Length {
                days,
                months: 0,
                workdays: 0,
                ..
            },
        ) if days % 7 == 0 => Day::WeekdayOf(Box::new(Period::Holding(Unit::Week, day)), weekday),
        day => Day::Checked(Box::new(day), weekday),
    }
}
