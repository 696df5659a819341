//! 後天, 下週三, 一月二十號, 月底.

use super::lunar::lunar_date;
use super::period::steps;
use super::{WEEK, WORKDAY, day_suffix, uncounted};
use crate::calendar::{MonthDay, Weekday, YearDay};
use crate::cursor::{Cursor, Many, One};
use crate::grammar::day::periods;
use crate::numerals::small;
use crate::syntax::{Day, Length, Period, Unit, Which, Year};

const RELATIVE: [(&str, i32); 9] = [
    ("今天|今日|本日|今儿|今儿个", 0),
    ("明天|明日|明儿|明儿个", 1),
    ("后天|后日", 2),
    ("大后天", 3),
    ("大大后天", 4),
    ("昨天|昨日", -1),
    ("前天|前日", -2),
    ("大前天", -3),
    ("大大前天", -4),
];

pub fn days(c: Cursor<'_>) -> Many<'_, Day> {
    let mut found = Vec::new();
    found.extend(c.lookup(&RELATIVE).map(|(days, end)| (Day::Relative(days), end)));
    found.extend(weekday(c).map(|(weekday, end)| (weekday.map_or(Day::Impossible, Day::Weekday), end)));
    found.extend(lunar_date(c));
    found.extend(
        numbered_day(c)
            .filter(|&(_, end)| !names_a_thing(end))
            .map(|(day, end)| (Day::Monthly(day), end)),
    );
    found.extend(
        c.word("月")
            .and_then(month_edge)
            .map(|(day, end)| (Day::Monthly(day), end)),
    );
    found.extend(
        c.word("年")
            .and_then(year_edge)
            .map(|(day, end)| (Day::Yearly(day, Which::Upcoming), end)),
    );
    found.extend(
        c.word("季末|季底")
            .map(|end| (Day::Last(Box::new(Period::around(Unit::Quarter, 0))), end)),
    );
    if let Some((steps, end)) = steps(c).and_then(|(steps, rest)| Some((steps, rest.word(WORKDAY)?))) {
        found.push((Day::TODAY.shifted(Length::of(steps.into(), Unit::Workday)), end));
    }
    for (period, rest) in periods(c) {
        found.extend(day_of(period, rest));
    }
    found
}

/// 週三. The weekday is `None` for one that does not exist, such as 星期八.
pub fn weekday(c: Cursor<'_>) -> One<'_, Option<Weekday>> {
    weekday_number(c.word(WEEK)?)
}

/// The 三 of 週三.
pub fn weekday_number(c: Cursor<'_>) -> One<'_, Option<Weekday>> {
    if let Some((digits, end)) = c.digits() {
        return uncounted(end)
            .filter(|_| digits.len == 1 && c.at_digit())
            .map(|end| (Weekday::numbered(digits.value), end));
    }
    let (number, end) = c.rank(&["一", "二", "三", "四", "五", "六", "日|天", "七|八|九"])?;
    let end = match number {
        1 => end.unless("次|遍")?,
        7 if c.sees("天") => end.unless("气")?,
        8 => uncounted(end)?,
        _ => end,
    };
    Some((Weekday::numbered(number), end))
}

/// A day within the period just read.
fn day_of(period: Period, c: Cursor<'_>) -> One<'_, Day> {
    if let Some(end) = c.word("的今天|今天|的今日") {
        return Some((anniversary(period)?, end));
    }
    if period.is_week() {
        // 下週 is complete without a weekday, so 下週一起吃飯 and 下週日本 keep their words.
        let starts_a_word = c.sees("一起|一定|一样|一直|一些|一共|一切|一般|一整|日本|日程|日期|日文|日语|天天")
            && !c.sees("一起床|一起每");
        let short = weekday_number(c).filter(|_| !starts_a_word);
        let (weekday, end) = weekday(c.skip("的")).or(short)?;
        return Some((
            weekday.map_or(Day::Impossible, |weekday| Day::WeekdayOf(Box::new(period), weekday)),
            end,
        ));
    }
    if period.is_month() {
        let bare = || small(c).and_then(|(day, end)| Some((MonthDay::Day(day), uncounted(end)?)));
        let named = matches!(period, Period::Months { .. });
        let (day, end) = month_day(c.skip("的"))
            .or_else(|| month_edge(c.skip("的").skip("月")))
            .or_else(|| {
                bare().filter(|(day, end)| {
                    (named || end.at_end() || *day != MonthDay::Day(1)) && !c.sees("一起|一定|一样|一直")
                })
            })?;
        return Some((Day::in_month(period, day), end));
    }
    let rest = c.skip("的");
    let (last, end) = rest.lookup(&[("最后一天|底|末|年底|年末|季末", true), ("第一天|初|年初|季初", false)])?;
    let has_edges = matches!(period, Period::Months { .. } | Period::Holding(..));
    let period = Box::new(period);
    has_edges.then_some((if last { Day::Last(period) } else { Day::First(period) }, end))
}

/// 明年的今天, 下個月的今天.
fn anniversary(period: Period) -> Option<Day> {
    match period {
        Period::Holding(_, day) => Some(day),
        Period::Months {
            year: Some(Year::Relative(years)),
            count: 12,
            ..
        } => Some(Day::TODAY.shifted(Length::of(years.into(), Unit::Year))),
        _ => None,
    }
}

/// 5號, 第二個星期二, 最後一天.
pub fn month_day(c: Cursor<'_>) -> One<'_, MonthDay> {
    if let Some(found) = numbered_day(c) {
        return Some(found);
    }
    let (nth, rest) = match c.lookup(&[("第", 1), ("倒数第", -1)]) {
        Some((sign, rest)) => small(rest).map(|(nth, rest)| (sign * nth, rest))?,
        None => (-1, c.word("最后一|最后1|最后")?),
    };
    let rest = rest.skip("个");
    if let Some(end) = rest.word(WORKDAY) {
        return Some((MonthDay::NthWorkday(nth), end));
    }
    match (rest.word("天|日"), nth) {
        (Some(end), -1) => Some((MonthDay::LastDay, end)),
        (Some(end), 1..) => Some((MonthDay::Day(nth), end)),
        _ => weekday(rest).and_then(|(weekday, end)| Some((MonthDay::NthWeekday { nth, weekday: weekday? }, end))),
    }
}

fn numbered_day(c: Cursor<'_>) -> One<'_, MonthDay> {
    let (day, rest) = small(c)?;
    Some((MonthDay::Day(day), day_suffix(rest)?))
}

/// With no month before it, 5號 may be the number of an exit or a bus.
fn names_a_thing(after: Cursor<'_>) -> bool {
    after
        .unless("线|出口|公车|楼|房间|电池|柜台|桌|病床|月台|国道|会议室|教室|窗口|车厢")
        .is_none()
        && !after.sees("线上")
}

/// The 初, 中 or 底 after 月.
pub fn month_edge(c: Cursor<'_>) -> One<'_, MonthDay> {
    let (day, end) = c.lookup(&[
        ("初", MonthDay::Day(1)),
        ("中", MonthDay::Day(15)),
        ("底|末|尾", MonthDay::LastDay),
    ])?;
    let end = match day {
        MonthDay::Day(1) if super::clock(end).is_none() => end.unless("一|二|三|四|五|六|七|八|九|十|诊|稿|赛|审")?,
        MonthDay::Day(15) => end.unless("午|旬|秋|元|文|心|医|国|山|华|正")?,
        _ => end.unless("牙")?,
    };
    Some((day, end))
}

fn year_edge(c: Cursor<'_>) -> One<'_, YearDay> {
    c.lookup(&[("初", YearDay::fixed(1, 1)), ("底|末|尾", YearDay::fixed(12, 31))])
}
