//! Finding an hour, and settling which half of the day it is in.

use guanjia_when::{Shape, When, prefixes};
use jiff::ZonedDateTime;
use jiff::civil::Time;

use super::days::{airline_date, is_absolute, is_counted_from_today, names_a_weekday};
use super::{ClockMark, DayMark, Finder, LONGEST};
use crate::notice::line::{Cue, Line};

impl Finder {
    /// The hour at `start`, and its day if that is one word with it, as in 今晚8點.
    pub(super) fn clock_at(&self, line: &Line, start: usize) -> Option<(ClockMark, Option<DayMark>)> {
        let ahead = line.folded_text(&(start..line.len().min(start + LONGEST)));
        let candidates = prefixes(&ahead)
            .into_iter()
            .filter(|prefix| matches!(prefix.shape, Shape::Hour | Shape::Span));
        for words in candidates.filter_map(|prefix| ahead.get(..prefix.len)) {
            let span = start..start + words.chars().count();
            if !is_plainly_an_hour(words)
                || names_a_weekday(words)
                || is_absolute(words)
                || line.opening(Cue::DeadlineBefore, &span).is_some()
                || line.closing(Cue::DeadlineAfter, &span).is_some()
            {
                continue;
            }
            let (begins, ends) = match self.from_today.read(words) {
                Ok(When::DateTime(at)) => (at, None),
                Ok(When::Range {
                    start,
                    end,
                    whole_days: false,
                }) => (start, Some(end)),
                _ => continue,
            };
            let is_padded = words.trim_start_matches(|c: char| !c.is_ascii_digit()).starts_with('0');
            let first_hour_of_the_morning = if line.has(Cue::Evening, &line.sentence_around(&span)) {
                11
            } else if line.has(Cue::Muster, &line.clause_around(&span)) {
                5
            } else {
                7
            };
            let first_hour = words
                .split([' ', '-', '~', '至', '到'])
                .find(|word| word.contains(':'))
                .unwrap_or(words);
            let is_bare = guanjia_when::has_bare_hour(words)
                || (ends.is_some()
                    && !words.contains(['a', 'p', '午', '早', '晚', '晨', '夜'])
                    && guanjia_when::has_bare_hour(first_hour));
            let is_afternoon = is_bare && !is_padded && begins.hour() < first_hour_of_the_morning;
            let shifted = |at: &ZonedDateTime| {
                let hours_later = if is_afternoon && at.hour() < 12 { 12 } else { 0 };
                jiff::civil::time(at.hour() + hours_later, at.minute(), 0, 0)
            };
            let day = is_counted_from_today(words).then(|| DayMark {
                span: start..start,
                first: begins.date().max(self.today),
                last: None,
                has_wrong_weekday: false,
                is_a_weekday: false,
            });
            let clock = ClockMark {
                span,
                start: shifted(&begins),
                end: ends.as_ref().map(shifted),
            };
            return Some((clock, day));
        }
        None
    }
}

/// Whether `words`, which can be read as an hour, could be nothing else, as "evening" or a bare number could.
fn is_plainly_an_hour(words: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
    let has_a_digit = words.contains(|c: char| c.is_ascii_digit());
    has_any(&["点", "时", "noon", "midday", "clock", " past ", "quarter to"])
        || (has_a_digit && has_any(&[":", "am", "pm", ".m", "at ", "ish"]))
}

/// An hour as timetables print it, 0740, directly after its day or on a line about a departure.
pub(super) fn four_digit_clock(line: &Line, start: usize, day: Option<&DayMark>) -> Option<ClockMark> {
    let hour_at = |start: usize| {
        let is_whole = !line.at(start + 4).is_ascii_alphanumeric() && !"/次年元".contains(line.at(start + 4));
        Time::strptime("%H%M", line.folded_text(&(start..start + 4)))
            .ok()
            .filter(|_| is_whole)
    };
    let first = hour_at(start)?;
    let last = hour_at(start + 5).filter(|_| "-~".contains(line.at(start + 4)));
    // 1930 alone could be a year or a price.
    let is_plainly_one = line.at(start) == '0' && line.at(start + 4) != '-' || last.is_some();
    let follows_its_day = day.is_some_and(|day| line.is_blank(&(day.span.end..start))) && is_plainly_one;
    let is_on_a_ticket = day.is_some_and(|day| {
        line.folded_text(&day.span)
            .split(' ')
            .any(|word| airline_date(word).is_some())
    });
    (follows_its_day || is_on_a_ticket || line.opening(Cue::Departure, &line.whole()).is_some()).then(|| ClockMark {
        span: start..start + if last.is_some() { 9 } else { 4 },
        start: first,
        end: last,
    })
}
