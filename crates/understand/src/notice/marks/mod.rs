//! Marks the days and the hours in each line of a notice. `days` and `clocks` each find one mark, and `joining` puts
//! together those that are one date or one range.

mod clocks;
mod days;
mod joining;

use guanjia_when::{Defaults, Reader};
use jiff::civil::{Date, Time};
use jiff::{ToSpan, ZonedDateTime};

use self::clocks::four_digit_clock;
use self::days::{counted_from, has_day_first};
use self::joining::joined;
use super::MAX_CHARS;
use super::line::{Line, Span};

/// No day or hour is written in more characters than this.
const LONGEST: usize = 60;
/// A date with no year that was this recently is taken to have passed.
const RECENT_DAYS: i64 = 120;

/// A day, or a range of days.
#[derive(Clone)]
pub(super) struct DayMark {
    /// Its positions in the line. It is empty when the day is part of the words for an hour, as in 今晚8點.
    pub(super) span: Span,
    pub(super) first: Date,
    pub(super) last: Option<Date>,
    pub(super) has_wrong_weekday: bool,
    /// Whether it is a weekday and no more, as in opening hours.
    is_a_weekday: bool,
}

/// An hour, or a range of hours.
#[derive(Clone)]
pub(super) struct ClockMark {
    pub(super) span: Span,
    pub(super) start: Time,
    pub(super) end: Option<Time>,
}

/// A line with its marks, each kind in order.
pub(super) struct Marked {
    pub(super) line: Line,
    pub(super) days: Vec<DayMark>,
    pub(super) clocks: Vec<ClockMark>,
}

struct Finder {
    today: Date,
    /// It reads from midnight, so that an hour is never moved to tomorrow.
    from_today: Reader,
    from_recently: Reader,
    /// Whether the notice writes 23/04 for 23 April.
    has_day_first: bool,
}

impl Marked {
    pub(super) fn all(text: &str, now: &ZonedDateTime) -> Vec<Self> {
        let text: String = text.chars().take(MAX_CHARS).collect();
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let midnight = now.start_of_day().unwrap_or(now.clone());
        let finder = Finder {
            today: now.date(),
            from_recently: Reader::new(midnight.saturating_sub(RECENT_DAYS.days()), Defaults::default()),
            from_today: Reader::new(midnight, Defaults::default()),
            has_day_first: has_day_first(&text),
        };
        // What a reply quotes has been overtaken by it.
        let is_a_reply = text.lines().any(|line| !line.trim().is_empty() && !is_quoted(line));
        let lines = text.lines().filter(|line| !(is_a_reply && is_quoted(line)));
        // A timetable's rows look like those of LINE's export, but it has a row of headings.
        let is_a_heading_row = |line: &str| {
            line.split_once('\t')
                .is_some_and(|(first, _)| !first.is_empty() && !first.contains(|c: char| c.is_ascii_digit()))
        };
        let is_a_table = text.lines().any(is_a_heading_row);
        let mut all: Vec<Self> = Vec::new();
        for line in lines {
            let last_day = all
                .iter()
                .rev()
                .find_map(|marked| marked.days.last())
                .map(|day| day.first);
            let said = if is_a_table { line } else { without_timestamp(line) };
            all.push(finder.mark(Line::new(said), last_day));
        }
        all
    }
}

fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// A line of a copied chat, without the `[17:50]` that it starts with, or the hour and the name of LINE's export.
fn without_timestamp(line: &str) -> &str {
    let stamped = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    match stamped {
        Some((stamp, said)) if stamp.parse::<Time>().is_ok() => said,
        _ => match line.splitn(3, '\t').collect::<Vec<_>>()[..] {
            [stamp, name, said] if stamp.parse::<Time>().is_ok() && !name.contains(|c: char| c.is_ascii_digit()) => {
                said
            }
            _ => line,
        },
    }
}

impl Finder {
    /// `day_above` is the first day of the last mark in the lines above.
    fn mark(&self, line: Line, day_above: Option<Date>) -> Marked {
        let mut days: Vec<DayMark> = Vec::new();
        let mut clocks: Vec<ClockMark> = Vec::new();
        let mut start = 0;
        while start < line.len() {
            if !can_start_a_mark(&line, start) {
                start += 1;
            } else if let Some(day) = counted_from(days.last().map(|day| day.first).or(day_above), &line, start)
                .or_else(|| self.day_at(&line, start))
            {
                start = day.span.end;
                days.push(day);
            } else if let Some(clock) = four_digit_clock(&line, start, days.last()) {
                start = clock.span.end;
                clocks.push(clock);
            } else if let Some((clock, day)) = self.clock_at(&line, start) {
                start = clock.span.end;
                days.extend(day);
                clocks.push(clock);
            } else {
                start += 1;
            }
        }
        // A journey lasts from one side of its arrow to the other.
        if let [departure, arrival] = &mut clocks[..]
            && line.folded[departure.span.end..arrival.span.start].contains(&'→')
        {
            departure.end = Some(arrival.start);
        }
        let days = joined(&line, days, &clocks);
        Marked { line, days, clocks }
    }
}

/// Whether `start` is the first character of a word or a number, and not the middle of a code or a decimal.
fn can_start_a_mark(line: &Line, start: usize) -> bool {
    let back = |count: usize| start.checked_sub(count).map_or(' ', |position| line.at(position));
    let first = line.at(start);
    let is_in_a_code = (back(1).is_ascii_alphanumeric() || "/#$".contains(back(1))) && first.is_ascii_alphanumeric();
    let is_after_a_point = ".:".contains(back(1)) && back(2).is_ascii_digit() && first.is_ascii_digit();
    // The point may end the number of an item in a list, as in 6.4/30, or a name, as in B1:12月6日.
    let is_after_a_label = (start == 2 && (line.at(3) == '/' || line.at(4) == '/')) || back(3).is_ascii_alphabetic();
    first.is_alphanumeric() && !is_in_a_code && (!is_after_a_point || is_after_a_label)
}
