//! Values as people and spreadsheets write them.

use guanjia_core::{Context, Error, Result, msg, text};
use guanjia_when::text::fold;
use jiff::Timestamp;
use jiff::civil::{Date, Time};

use crate::todos::todo::Priority;

const MINGUO_YEAR_ZERO: i16 = 1911;
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

fn unreadable(id: &'static str, cell: &str) -> Error {
    Error::invalid(msg!(id, text = text::shorten(cell, 60)))
}

fn is_one_of(cell: &str, words: &str) -> bool {
    words.split(',').any(|word| fold(word) == fold(cell))
}

pub(super) fn priority(cell: &str) -> Result<Priority> {
    let all = [
        (Priority::High, "高,急,緊急,high,h,urgent"),
        (Priority::Medium, "中,一般,普通,medium,m,normal"),
        (Priority::Low, "低,low,l"),
    ];
    let found = all.into_iter().find(|(_, words)| is_one_of(cell, words));
    found.map(|(priority, _)| priority).ok_or_else(|| unreadable("import-bad-priority", cell))
}

pub(super) fn is_done(cell: &str) -> Result<bool> {
    let is_done = is_one_of(cell, "true,1,yes,y,v,✓,✔,done,completed,complete,finished,closed,是,完成,已完成");
    let is_open = is_one_of(
        cell,
        "false,0,no,n,open,todo,to do,to-do,pending,in progress,not started,doing,waiting,incomplete,未開始,尚未開始,否,未完成,待辦,進行中",
    );
    (is_done || is_open).then_some(is_done).ok_or_else(|| unreadable("import-bad-done", cell))
}

fn numbers_in(words: &str) -> Vec<&str> {
    words.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect()
}

fn is_above_12(digits: &str) -> bool {
    digits.parse::<i8>().is_ok_and(|number| number > 12)
}

/// Whether a file's dates put the day before the month, if some show that and none show otherwise.
pub(super) fn is_day_first<'a>(cells: impl Iterator<Item = &'a str>) -> Option<bool> {
    let shown = |cell: &str| match numbers_in(cell)[..] {
        _ if MONTHS.iter().any(|name| fold(cell).contains(name)) => None,
        [one, two, year, ..] if year.len() == 4 && is_above_12(one) != is_above_12(two) => Some(is_above_12(one)),
        _ => None,
    };
    let mut orders = cells.filter_map(shown);
    orders.next().filter(|first| orders.all(|order| order == *first))
}

/// A date with its year, and perhaps a time. One whose day and month could be either way round is refused.
pub(super) fn moment(cx: &Context, cell: &str, is_day_first: Option<bool>) -> Result<(Date, Option<Time>)> {
    if let Ok(instant) = cell.parse::<Timestamp>() {
        let local = cx.at(instant.as_second());
        return Ok((local.date(), Some(local.time())));
    }
    let words = fold(cell);
    let numbers = numbers_in(&words);
    let read = || {
        let (day, rest) = date(&words, &numbers, is_day_first)?;
        Some((day, if rest.is_empty() { None } else { Some(time(&words, rest)?) }))
    };
    read().ok_or_else(|| unreadable("import-bad-date", cell))
}

/// The date that `numbers` start with, and the numbers after it.
fn date<'a>(words: &str, numbers: &'a [&'a str], is_day_first: Option<bool>) -> Option<(Date, &'a [&'a str])> {
    let named = (1..).zip(MONTHS).find(|(_, name)| words.contains(name)).map(|(month, _)| month.to_string());
    let is_minguo = words.contains("民国");
    let (year, month, day, rest) = match (named.as_deref(), numbers) {
        (Some(month), [day, year, rest @ ..]) if year.len() == 4 => (*year, month, *day, rest),
        (Some(_), _) => return None,
        (None, [all, rest @ ..]) if matches!(all.len(), 7 | 8) => {
            let (year, month_day) = all.split_at(all.len() - 4);
            let (month, day) = month_day.split_at(2);
            (year, month, day, rest)
        }
        (None, [year, month, day, rest @ ..]) if year.len() > 2 || is_minguo => (*year, *month, *day, rest),
        (None, [day, month, year, rest @ ..])
            if year.len() == 4 && (is_above_12(day) || day == month || is_day_first == Some(true)) =>
        {
            (*year, *month, *day, rest)
        }
        (None, [month, day, year, rest @ ..])
            if year.len() == 4 && (is_above_12(day) || is_day_first == Some(false)) =>
        {
            (*year, *month, *day, rest)
        }
        _ => return None,
    };
    let year = year.parse::<i16>().ok()?.checked_add(if year.len() < 4 { MINGUO_YEAR_ZERO } else { 0 })?;
    Some((Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()?, rest))
}

fn time(words: &str, numbers: &[&str]) -> Option<Time> {
    let number = |at: usize| numbers.get(at).map_or(Some(0), |digits| digits.parse::<i8>().ok());
    let says = |marks: &[&str]| marks.iter().any(|mark| words.replace('.', "").contains(mark));
    let hour = match number(0)? {
        // The end of that day, which the start of the next would make a day late.
        12 if says(&["晚上"]) && number(1)? == 0 => return Some(Time::constant(23, 59, 0, 0)),
        12 if says(&["晚上", "半夜"]) => return None,
        12 if says(&["am", "上午", "凌晨"]) => 0,
        hour @ ..12 if says(&["pm", "下午", "傍晚", "晚上"]) => hour + 12,
        hour @ ..3 if says(&["中午"]) => hour + 12,
        hour => hour,
    };
    Time::new(hour, number(1)?, number(2)?, 0).ok()
}
