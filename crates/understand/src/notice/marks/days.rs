//! Finding a day. `when` reads it; this decides which numbers are dates at all, and takes a date with no year to be a
//! recent or a coming one, since notices also speak of the past.

use guanjia_when::{Error, Shape, When, prefixes};
use jiff::civil::Date;

use super::{DayMark, Finder, LONGEST};
use crate::notice::line::{Cue, Line, Span};

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [&str; 10] = ["周", "星期", "礼拜", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// Parts of the words that count a day from today.
const NEAR_DAYS: &str = "今天|今日|今早|今晚|明天|明日|明早|明晚|后天|天后|周后|月底|下个月|下月|本日|次日|today|tonight|tomorrow|tmr| days|end of";

impl Finder {
    pub(super) fn day_at(&self, line: &Line, start: usize) -> Option<DayMark> {
        // A colon that ends a label is no part of an hour.
        let ends_a_label = |position: &usize| line.at(*position) == ':' && !line.at(position + 1).is_ascii_digit();
        let end = line.len().min(start + LONGEST);
        let ahead = with_a_slash(line.folded_text(&(start..(start..end).find(ends_a_label).unwrap_or(end))));
        let mut has_wrong_weekday = false;
        // "Moved from Jan 20 to Jan 28" is no range.
        let is_moved =
            ahead.contains(" to ") && line.has(Cue::Former, &(start.saturating_sub(20)..line.len().min(start + 4)));
        let candidates = prefixes(&ahead)
            .into_iter()
            .filter(|prefix| matches!(prefix.shape, Shape::Day | Shape::Span | Shape::Impossible));
        let candidates = candidates.filter_map(|prefix| ahead.get(..prefix.len));
        for words in airline_date(&ahead).into_iter().chain(candidates) {
            let span = start..start + words.chars().count();
            // The words for a deadline stay outside the mark, where they can be seen.
            if line.opening(Cue::DeadlineBefore, &span).is_some()
                || line.closing(Cue::DeadlineAfter, &span).is_some()
                || (line.at(span.end) == '/' && line.at(span.end + 1).is_ascii_digit())
                || (guanjia_when::has_time_of_day(words) && airline_date(words).is_none())
            {
                continue;
            }
            let (first, last) = match self.read_days(words) {
                Ok(When::Date(day)) => (day, None),
                Ok(When::Range {
                    start,
                    end,
                    whole_days: true,
                }) if is_absolute(words) && !is_moved => (start.date(), end.date().yesterday().ok()),
                Err(Error::Impossible) => {
                    has_wrong_weekday = true;
                    continue;
                }
                _ => continue,
            };
            let days_ahead = (first - self.today).get_days();
            if !is_a_date(line, &span, words) || is_a_likely_fraction(line, &span, days_ahead) {
                return None;
            }
            return Some(DayMark {
                span,
                first,
                last: last.filter(|last| *last > first),
                has_wrong_weekday,
                is_a_weekday: !is_absolute(words) && names_a_weekday(words) && numbers_in(words).is_empty(),
            });
        }
        None
    }

    fn read_days(&self, words: &str) -> Result<When, Error> {
        // Formal notices write 廿五 in solar dates too.
        let is_lunar = words.contains(['农', '旧', '正', '腊']);
        let mut words = if is_lunar {
            words.to_owned()
        } else {
            words.replace('廿', "二十")
        };
        let is_only_numbers = words.chars().all(|c| c.is_ascii_digit() || c == '/');
        match (numbers_in(&words).as_slice(), airline_date(&words)) {
            ([day, year], Some(_)) => {
                words = format!(
                    "{day} {} {}",
                    words.trim_matches(|c: char| c.is_ascii_digit()),
                    2000 + year % 100
                )
            }
            ([day], Some(_)) => words = format!("{day} {}", words.trim_matches(|c: char| c.is_ascii_digit())),
            ([day @ 1..=12, month @ 1..=12, year @ ..], _) if self.has_day_first && is_only_numbers => {
                words = format!("{month}/{day}") + &year.first().map(|year| format!("/{year}")).unwrap_or_default();
            }
            _ if !is_absolute(&words) => return self.from_today.read(&words),
            _ => {}
        }
        self.from_recently
            .read(&words)
            .or_else(|error| self.from_today.read(&words).map_err(|_| error))
    }
}

/// The day at `start`, if it is one such as 隔天 that is counted from the day `earlier`.
pub(super) fn counted_from(earlier: Option<Date>, line: &Line, start: usize) -> Option<DayMark> {
    let same = line.word_at(Cue::SameDay, start, line.len()).zip(earlier);
    let next = line
        .word_at(Cue::NextDay, start, line.len())
        .zip(earlier?.tomorrow().ok());
    let has_an_hour = |end: usize| line.folded_text(&(end..line.len())).contains([':', '点', '时']);
    let (end, first) = same.or(next).filter(|(end, _)| has_an_hour(*end))?;
    Some(DayMark {
        span: start..end,
        first,
        last: None,
        has_wrong_weekday: false,
        is_a_weekday: false,
    })
}

pub(super) fn has_day_first(text: &str) -> bool {
    let words = text
        .split(|c: char| !c.is_ascii_digit() && c != '/')
        .filter(|word| *word != "24/7");
    let is_day_first = |word: &str| matches!(numbers_in(word).as_slice(), [13..=31, 1..=12, ..]);
    !text.contains(guanjia_when::text::is_han) && (text.contains('£') || { words }.any(is_day_first))
}

pub(super) fn names_a_weekday(words: &str) -> bool {
    WEEKDAYS.iter().any(|name| words.contains(name))
}

pub(super) fn is_counted_from_today(words: &str) -> bool {
    NEAR_DAYS.split('|').any(|word| words.contains(word))
}

/// Whether `words`, which are folded, name a day of a month, and not one that is counted from today.
pub(super) fn is_absolute(words: &str) -> bool {
    let characters: Vec<char> = words.chars().collect();
    let separators = |wanted: &str| {
        let between_digits =
            |three: &&[char]| three[0].is_ascii_digit() && wanted.contains(three[1]) && three[2].is_ascii_digit();
        characters.windows(3).filter(between_digits).count()
    };
    let has_a_day_of_a_month = words.split_once('月').is_some_and(|(month, day)| {
        let is_numeral = |c: char| c.is_ascii_digit() || "一二三四五六七八九十廿初正".contains(c);
        month.trim_end().ends_with(is_numeral) && day.trim_start().starts_with(|c| is_numeral(c) || c == '底')
    });
    let has_a_months_name = words
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| MONTHS.iter().any(|month| word.starts_with(month)));
    let has_a_day = numbers_in(words).iter().any(|number| *number <= 31) || words.contains(" of ");
    let is_hyphenated_year = separators("-.") >= 2 && numbers_in(words).iter().any(|number| *number > 99);
    separators("/") > 0 || is_hyphenated_year || has_a_day_of_a_month || (has_a_months_name && has_a_day)
}

/// The start of `text`, if it is a date as tickets print it: 26MAR27.
pub(super) fn airline_date(text: &str) -> Option<&str> {
    let word = text.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let is_one = word.starts_with(|c: char| c.is_ascii_digit())
        && MONTHS.contains(&word.trim_matches(|c: char| c.is_ascii_digit()));
    is_one.then_some(word)
}

fn numbers_in(words: &str) -> Vec<i32> {
    words
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// `text`, with a slash in a date at its start such as 12.26(日). Only the weekday tells that from a decimal.
fn with_a_slash(text: String) -> String {
    let is_a_number = |digits: &str| digits.trim_end().parse::<u8>().is_ok();
    let is_dotted = text.split_once('(').is_some_and(|(date, rest)| {
        let has_a_weekday = rest.starts_with(|c| "一二三四五六日周星".contains(c));
        has_a_weekday
            && date
                .split_once('.')
                .is_some_and(|(month, day)| is_a_number(month) && is_a_number(day))
    });
    if is_dotted { text.replacen('.', "/", 1) } else { text }
}

/// Whether `words`, which can be read as a day, are meant as one here.
fn is_a_date(line: &Line, span: &Span, words: &str) -> bool {
    let before = 0..span.start;
    let after = span.end..line.len();
    if !is_absolute(words) && airline_date(words).is_none() {
        // 10號 is as often a house or a seat, and a festival is named beside its date.
        let is_a_deadline = line.opening(Cue::DeadlineAfter, &after).is_some()
            || (words.is_ascii()
                && (line.closing(Cue::DeadlineBefore, &before).is_some()
                    || line.has(Cue::Deadline, &line.clause_around(span))));
        let is_a_day_of_the_month = words.contains(|c: char| c.is_ascii_digit() || "号日".contains(c));
        return is_counted_from_today(words)
            || names_a_weekday(words)
            || (is_a_day_of_the_month && is_a_deadline && !words.contains("即"));
    }
    let is_bare = words.chars().all(|c| c.is_ascii_digit() || c == '/') && numbers_in(words).len() == 2;
    let is_a_fraction =
        matches!(numbers_in(words).as_slice(), [part, whole] if part < whole && !words.starts_with('0'));
    let has_a_unit = line.opening(Cue::FractionAfter, &after).is_some_and(|unit| {
        !line.folded_text(&(unit.start..line.len())).starts_with("期中")
            && !line.folded_text(&(unit.start..line.len())).starts_with("期末")
    });
    let is_small = numbers_in(words).iter().all(|number| *number <= 10);
    let has_a_quantity = is_small && line.closing(Cue::FractionBefore, &before).is_some();
    !is_bare || !(words == "24/7" || (is_a_fraction && (has_a_unit || has_a_quantity)))
}

/// Whether `span`, which as a date is `days_ahead`, is rather a fraction or a score: it has nothing beside it that goes
/// with a date, and is further off than notices look.
fn is_a_likely_fraction(line: &Line, span: &Span, days_ahead: i32) -> bool {
    let words = line.folded_text(span);
    let is_bare = words.chars().all(|c| c.is_ascii_digit() || c == '/') && numbers_in(&words).len() == 2;
    let is_common = matches!(
        words.split_once('/'),
        Some(("1", "2" | "3" | "4" | "8") | ("2", "3" | "5") | ("3", "4" | "5" | "8" | "16") | ("5" | "7", "8"))
    );
    let after = span.end..line.len();
    let is_dated = line.opening(Cue::ForThatDay, &after).is_some()
        || line.closing(Cue::ThisWeek, &(0..span.start)).is_some()
        || line
            .folded_text(&after)
            .trim_start()
            .starts_with(|c: char| c == '(' || c.is_ascii_digit());
    is_bare && !is_dated && days_ahead > if is_common { 45 } else { 180 }
}
