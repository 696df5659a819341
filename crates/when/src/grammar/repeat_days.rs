//! The days that a repeat picks: 週一三五, 5號和20號, 初一十五, 上班日.

use super::{AND, TO, chinese, day, english};
use crate::calendar::{MonthDay, Weekday, YearDay};
use crate::cursor::{Cursor, Many, One};
use crate::numerals::{self, small};
use crate::syntax::{Day, On, Recurrence, Unit, Which};

const PLURAL_WEEKDAYS: [&str; 7] = [
    "mondays",
    "tuesdays",
    "wednesdays",
    "thursdays",
    "fridays",
    "saturdays",
    "sundays",
];

/// Returns every reading of the days at `c`, each with whether its form alone says that they repeat, as "Mondays" does.
/// `draft` is the part of the repeat that has been read so far.
pub fn days<'a>(c: Cursor<'a>, draft: &Recurrence) -> Many<'a, (On, bool)> {
    let mut found: Many<'a, On> = Vec::new();
    found.extend(
        c.word(chinese::WORKDAY)
            .or_else(|| c.word(english::WORKDAY))
            .map(|end| (On::Workdays, end)),
    );
    found.extend(
        c.word("假日|休假日|放假日|例假日|day off|days off")
            .map(|end| (On::DaysOff, end)),
    );
    found.extend(
        c.word("平日|周间|week day|week days|week night|week nights")
            .map(|end| (On::Weekdays(Weekday::MONDAY_TO_FRIDAY.into()), end)),
    );
    // A bare 週末 is the coming one.
    let weekend = c
        .word("周末|week end")
        .filter(|end| draft.every.is_some() || end.sees("每") || c.follows("每|每个|逢|every|each"));
    found.extend(
        c.word("weekends")
            .or(weekend)
            .or(c.word("六日").filter(|_| c.follows("每个|逢")))
            .map(|end| (On::Weekdays(Weekday::WEEKEND.into()), end)),
    );
    found.extend(
        c.word(chinese::WEEK)
            .and_then(chinese_weekdays)
            .or_else(|| english_weekdays(c)),
    );
    found.extend(lunar_days(c));
    // On a tie the last wins, and "the first and third Monday" does not mean the 1st of the month.
    found.extend(
        [month_days(c), nth_weekdays(c)]
            .into_iter()
            .flatten()
            .max_by_key(|(_, end)| end.position()),
    );
    found.extend(year_days(c));
    let implies_repeat = |end: Cursor<'_>| {
        end.follows("weekdays|weeknights|weekends|workdays")
            || c.rank(&PLURAL_WEEKDAYS).is_some()
            || c.skip(chinese::LUNAR).sees("每")
    };
    found
        .into_iter()
        .map(|(on, end)| ((on, implies_repeat(end)), end))
        .collect()
}

/// Days that lean on the unit before them: the 一三五 of 每週一三五, the 底 of 每月底.
pub fn after_unit(unit: Unit, c: Cursor<'_>) -> One<'_, On> {
    match unit {
        Unit::Week => c
            .word("末")
            .map(|end| (On::Weekdays(Weekday::WEEKEND.into()), end))
            .or_else(|| chinese_weekdays(c)),
        Unit::Month => {
            let bare = || {
                small(c)
                    .filter(|_| !c.sees("一起|一定"))
                    .and_then(|(day, end)| Some((MonthDay::Day(day), chinese::uncounted(end)?)))
            };
            chinese::month_edge(c)
                .or_else(bare)
                .map(|(day, end)| (On::MonthDays(vec![day]), end))
        }
        Unit::Year => c
            .word("底|末")
            .map(|end| (On::YearDays(vec![YearDay::fixed(12, 31)]), end)),
        _ => None,
    }
}

/// Reads what follows 週: 一、三, 一三五, 一到五. A weekday that does not exist, as in 週八, gives an empty list.
fn chinese_weekdays(c: Cursor<'_>) -> One<'_, On> {
    let (first, mut end) = chinese::weekday_number(c)?;
    let Some(first) = first else {
        return Some((On::Weekdays(Vec::new()), end));
    };
    let mut days = vec![first];
    while let Some(&last) = days.last() {
        let through = end.word(TO);
        let and = end.word(AND);
        let start = through.or(and).unwrap_or(end);
        let clipped = || {
            // This reads a weekday without its own 週, but not a word that only begins like one, such as 日本.
            let (weekday, end) = chinese::weekday_number(start)
                .filter(|_| !start.sees("一起|一定|日本|日文|日语|日记|日报|日常|天天"))?;
            // Run together they go in order, and 每週五天 counts days.
            let runs_on = weekday > Some(last) && (last == Weekday::Saturday || !start.sees("天"));
            Some((weekday, chinese::uncounted(end)?)).filter(|_| through.or(and).is_some() || runs_on)
        };
        let Some((Some(next), rest)) =
            chinese::weekday(if and.is_some() { start.skip("每") } else { start }).or_else(clipped)
        else {
            break;
        };
        extend(&mut days, last, next, through.is_some());
        end = rest;
    }
    Some((sorted(days), end))
}

/// "Mon, Wed and Fri", "Monday through Friday", "Tuesdays and Thursdays".
fn english_weekdays(c: Cursor<'_>) -> One<'_, On> {
    let named = |c| Cursor::rank(c, &PLURAL_WEEKDAYS).or_else(|| c.rank(&english::WEEKDAYS));
    let (first, mut end) = named(c)?;
    let mut days = vec![Weekday::numbered(first)?];
    while let Some((next, rest)) = named(end.word(TO).or(end.word(AND)).unwrap_or(end).skip("every")) {
        let last = *days.last()?;
        extend(&mut days, last, Weekday::numbered(next)?, end.sees(TO));
        end = rest;
    }
    Some((sorted(days), end))
}

fn extend(days: &mut Vec<Weekday>, last: Weekday, next: Weekday, through: bool) {
    if through {
        days.extend(
            Weekday::ALL
                .into_iter()
                .cycle()
                .skip(last as usize)
                .take_while(|&day| day != next),
        );
    }
    days.push(next);
}

fn sorted(mut days: Vec<Weekday>) -> On {
    days.sort();
    days.dedup();
    On::Weekdays(days)
}

/// Reads items separated by 、 or "and". If `needs_separator` is false, the separator is optional, as in 初一十五.
fn list<'a, T>(c: Cursor<'a>, needs_separator: bool, item: impl Fn(Cursor<'a>) -> One<'a, T>) -> One<'a, Vec<T>> {
    let (first, mut end) = item(c)?;
    let mut items = vec![first];
    while let Some((next, rest)) = end.word(AND).or((!needs_separator).then_some(end)).and_then(&item) {
        items.push(next);
        end = rest;
    }
    Some((items, end))
}

fn lunar_days(c: Cursor<'_>) -> One<'_, On> {
    let (days, end) = match c.word("lunar day|lunar days") {
        Some(rest) => list(rest, true, numerals::count)?,
        None => {
            let rest = c.word(chinese::LUNAR).map(|rest| rest.skip("每月|每个月").skip("的"));
            list(rest.or(Some(c).filter(|c| c.sees("初")))?, false, chinese::lunar_day)?
        }
    };
    Some((On::LunarDays(days), end))
}

/// Several that share their weekday: 第二、四個週六, "the first and third Monday".
fn nth_weekdays(c: Cursor<'_>) -> One<'_, On> {
    let (places, rest) = match c.word("第") {
        Some(rest) => list(rest, true, |c| {
            small(c.skip("第")).map(|(nth, end)| (nth, end.skip("个")))
        })?,
        None => list(c, true, |c| numerals::english::ordinal(c.skip("the")))?,
    };
    let (weekday, end) =
        english::weekday(rest).or_else(|| chinese::weekday(rest).and_then(|(weekday, end)| Some((weekday?, end))))?;
    let days = places
        .into_iter()
        .map(|nth| MonthDay::NthWeekday { nth, weekday })
        .collect();
    Some((On::MonthDays(days), end.skip("of the month")))
}

fn month_days(c: Cursor<'_>) -> One<'_, On> {
    let (days, end) = list(c, true, |c| {
        // The 1 of 1、15號 leaves its 號 to the last item.
        let clipped = || {
            small(c)
                .filter(|(_, end)| end.word(AND).and_then(small).is_some())
                .map(|(day, end)| (MonthDay::Day(day), end))
        };
        let edge = || {
            c.word("月")
                .and_then(chinese::month_edge)
                .or_else(|| Some((MonthDay::LastDay, c.word("end|the end").filter(|end| end.sees("of"))?)))
        };
        chinese::month_day(c)
            .or_else(|| english::month_day(c))
            .or_else(edge)
            .or_else(clipped)
    })?;
    // A list that ends in a bare digit never reached its 號.
    let unfinished = end.previous().is_some_and(|c| c.is_ascii_digit());
    (!unfinished).then(|| (On::MonthDays(days), end.skip("of the month")))
}

fn year_days(c: Cursor<'_>) -> One<'_, On> {
    let (days, end) = list(c, true, |c| {
        let yearly = day::days(c).into_iter().filter_map(|(day, end)| match day {
            Day::Yearly(day, Which::Upcoming) => Some((day, end)),
            _ => None,
        });
        yearly.max_by_key(|(_, end)| end.position())
    })?;
    Some((On::YearDays(days), end))
}
