//! 下週, 明年三月, 這週末, 未來三天.

use super::WEEK;
use crate::cursor::{Cursor, Many, One};
use crate::grammar::numeric::ROC_EPOCH;
use crate::grammar::{grow, length};
use crate::numerals::{chinese, small};
use crate::syntax::{Day, Length, Period, Unit, Year};

pub fn periods(c: Cursor<'_>) -> Many<'_, Period> {
    let mut found = Vec::new();
    found.extend(relative(c));
    found.extend(lasting(c));
    let pairs = c.lookup(&[("今明两天|今明两日|今明天", 0), ("明后天|明后两天|明后两日", 1)]);
    found.extend(pairs.map(|(first, end)| (Period::Lasting(Day::Relative(first), Length::of(2, Unit::Day)), end)));
    found.extend(
        c.word("周末")
            .or_else(|| saturday_and_sunday(c.word(WEEK)?))
            .map(|end| (Period::Weekend(Box::new(Period::around(Unit::Week, 0))), end)),
    );
    found.extend(months(c, None));
    if let Some((year, rest)) = year(c) {
        found.push((Period::year(year), rest));
        found.extend(months(rest.skip("的"), Some(year)));
        if let (Year::Relative(years), Some(end)) = (year, rest.skip("的").word("本月|这个月|同月")) {
            found.push((Period::around(Unit::Month, years * 12), end));
        }
    }
    grow(&mut found, |month, c| part_of_month(month, c.skip("的")));
    grow(&mut found, |week, c| {
        let end = c
            .word("末|周末|的周末")
            .or_else(|| saturday_and_sunday(c))
            .filter(|_| week.is_week())?;
        Some((Period::Weekend(Box::new(week.clone())), end))
    });
    grow(&mut found, |period, c| {
        Some((
            Period::Rest(Box::new(period.clone())),
            c.word("剩下的时间|剩下的日子|剩下几天")?,
        ))
    });
    found
}

fn saturday_and_sunday(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("六日|六、日")?.unless("本|文|语|记|报|常")
}

/// 明年, 2026年, 二〇二六年, 民國115年.
pub fn year(c: Cursor<'_>) -> One<'_, Year> {
    let named = [
        ("今年|本年|本年度", 0),
        ("明年", 1),
        ("后年", 2),
        ("大后年", 3),
        ("去年", -1),
        ("前年", -2),
        ("大前年", -3),
    ];
    if let Some((years, end)) = c.lookup(&named) {
        return Some((Year::Relative(years), end));
    }
    let roc = c.word("民国|中华民国");
    let (number, rest) = chinese::number(roc.unwrap_or_else(|| c.skip("西元|公元")).trim())?;
    let number = i32::try_from(number.times_exactly(1)?).ok()?;
    let end = rest.word("年")?;
    // Without 民國, 115年 is a year only if a month follows.
    let dated = small(end).is_some_and(|(_, rest)| rest.sees("月"));
    match number {
        1..=999 if roc.is_some() => Some((Year::Number(number + ROC_EPOCH), end)),
        100..=199 if dated => Some((Year::Number(number + ROC_EPOCH), end)),
        1000..=9999 if roc.is_none() => Some((Year::Number(number), end)),
        _ => None,
    }
}

/// How many steps 這, 下, 下下 or 上 takes.
pub fn steps(c: Cursor<'_>) -> One<'_, i32> {
    let words = [
        ("这|本", 0),
        ("下", 1),
        ("下下", 2),
        ("下下下", 3),
        ("上", -1),
        ("上上", -2),
        ("上上上", -3),
    ];
    c.lookup(&words).map(|(steps, end)| (steps, end.skip("个|一|一个")))
}

fn relative(c: Cursor<'_>) -> One<'_, Period> {
    let (steps, rest) = steps(c)?;
    let (unit, end) = rest.lookup(&[
        (WEEK, Unit::Week),
        ("月", Unit::Month),
        ("季|季度", Unit::Quarter),
        ("年|年度", Unit::Year),
    ])?;
    Some((Period::around(unit, steps), end))
}

/// A named month, quarter or half.
fn months(c: Cursor<'_>, year: Option<Year>) -> One<'_, Period> {
    let this_year = year.or(Some(Year::Relative(0)));
    if let Some((first, end)) = c.lookup(&[("上半年", 1), ("下半年", 7)]) {
        return Some((
            Period::Months {
                year: this_year,
                first,
                count: 6,
            },
            end,
        ));
    }
    if let Some(rest) = c.word("第") {
        let (quarter, rest) = small(rest).filter(|(quarter, _)| (1..=4).contains(quarter))?;
        return Some((
            Period::Months {
                year,
                first: quarter * 3 - 2,
                count: 3,
            },
            rest.word("季|季度")?,
        ));
    }
    let c = c.skip("国历|阳历|西历");
    let (first, rest) = c.word("元").map(|rest| (1, rest)).or_else(|| small(c))?;
    Some((
        Period::Months { year, first, count: 1 },
        rest.word("月|月份")?.unless("台|饼")?,
    ))
}

fn part_of_month<'a>(month: &Period, c: Cursor<'a>) -> One<'a, Period> {
    let of = || Box::new(month.clone());
    if !month.is_month() {
        return None;
    }
    if let Some((third, end)) = c.lookup(&[("上旬", 0), ("中旬", 1), ("下旬", 2)]) {
        return Some((Period::Third(of(), third), end));
    }
    let (nth, rest) = c
        .word("最后一")
        .map(|rest| (-1, rest))
        .or_else(|| small(c.word("第")?))?;
    Some((Period::NthWeek(of(), nth), rest.skip("个").word(WEEK)?))
}

/// 未來三天, 過去一週, 這幾天.
fn lasting(c: Cursor<'_>) -> One<'_, Period> {
    let (ahead, rest) = c.lookup(&[("未来|接下来|今后|往后|这|最近这", true), ("过去|最近|近", false)])?;
    let rest = rest.skip("的|这");
    let (length, end) = match rest.word("几天|几日") {
        // 最近幾天 looks whichever way the question does, and most questions are about what is coming.
        Some(end) if !c.sees("过去") => return Some((Period::Lasting(Day::TODAY, Length::of(3, Unit::Day)), end)),
        Some(end) => (Length::of(3, Unit::Day), end),
        None => length::length(rest)?,
    };
    Some((
        Period::Lasting(Day::TODAY, if ahead { length } else { length.backwards() }),
        end,
    ))
}
