//! The days and the hours in a line of a notice. `when` reads them; this decides which numbers are dates at all, and
//! takes a date with no year to be a recent or a coming one, since notices also speak of the past.

use guanjia_when::{Defaults, Error, Reader, Shape, When, prefixes};
use jiff::civil::{Date, Time};
use jiff::{ToSpan, ZonedDateTime};

use super::MAX_CHARS;
use super::line::{Cue, Line, Span};

/// No day or hour is written in more characters than this.
const LONGEST: usize = 60;
/// A date with no year that was this recently is taken to have passed.
const RECENT_DAYS: i64 = 120;
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [&str; 10] = ["周", "星期", "礼拜", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// Parts of the words that count a day from today.
const NEAR_DAYS: &str = "今天|今日|今早|今晚|明天|明日|明早|明晚|后天|天后|周后|月底|下个月|下月|本日|次日|today|tonight|tomorrow|tmr| days|end of";

/// A day, or a range of days.
#[derive(Clone)]
pub(super) struct DayMark {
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
        let mut all: Vec<Self> = Vec::new();
        for line in lines {
            let last_day = all
                .iter()
                .rev()
                .find_map(|marked| marked.days.last())
                .map(|day| day.first);
            all.push(finder.mark(Line::new(without_timestamp(line)), last_day));
        }
        all
    }
}

fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// A line of a copied chat, without the `[17:50]` that it starts with.
fn without_timestamp(line: &str) -> &str {
    let stamped = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    match stamped {
        Some((stamp, said)) if stamp.parse::<Time>().is_ok() => said,
        _ => line,
    }
}

fn names_a_weekday(words: &str) -> bool {
    WEEKDAYS.iter().any(|name| words.contains(name))
}

fn is_counted_from_today(words: &str) -> bool {
    NEAR_DAYS.split('|').any(|word| words.contains(word))
}

fn has_day_first(text: &str) -> bool {
    let words = text
        .split(|c: char| !c.is_ascii_digit() && c != '/')
        .filter(|word| *word != "24/7");
    let is_day_first = |word: &str| matches!(numbers_in(word).as_slice(), [13..=31, 1..=12, ..]);
    !text.contains(guanjia_when::text::is_han) && (text.contains('£') || { words }.any(is_day_first))
}

fn numbers_in(words: &str) -> Vec<i32> {
    words
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// Whether `words`, which are folded, name a day of a month, and not one that is counted from today.
fn is_absolute(words: &str) -> bool {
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

impl Finder {
    /// `day_above` is the last that the lines above name.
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
        let days = joined(&line, days, &clocks);
        Marked { line, days, clocks }
    }

    fn day_at(&self, line: &Line, start: usize) -> Option<DayMark> {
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

    /// The hour at `start`, and its day if that is one word with it, as in 今晚8點.
    fn clock_at(&self, line: &Line, start: usize) -> Option<(ClockMark, Option<DayMark>)> {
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

/// The day at `start`, if it is one such as 隔天 that is counted from the day `earlier`.
fn counted_from(earlier: Option<Date>, line: &Line, start: usize) -> Option<DayMark> {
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

/// Whether `words`, which can be read as an hour, could be nothing else, as "evening" or a bare number could.
fn is_plainly_an_hour(words: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
    let has_a_digit = words.contains(|c: char| c.is_ascii_digit());
    has_any(&["点", "时", "noon", "midday", "clock", " past ", "quarter to"])
        || (has_a_digit && has_any(&[":", "am", "pm", ".m", "at ", "ish"]))
}

/// An hour as timetables print it, 0740, directly after its day or on a line about a departure.
fn four_digit_clock(line: &Line, start: usize, day: Option<&DayMark>) -> Option<ClockMark> {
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

/// The start of `text`, if it is a date as tickets print it: 26MAR27.
fn airline_date(text: &str) -> Option<&str> {
    let word = text.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let is_one = word.starts_with(|c: char| c.is_ascii_digit())
        && MONTHS.contains(&word.trim_matches(|c: char| c.is_ascii_digit()));
    is_one.then_some(word)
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

/// Joins a weekday to the date beside it and the two ends of a range, and drops weekdays that name no one day.
fn joined(line: &Line, marks: Vec<DayMark>, clocks: &[ClockMark]) -> Vec<DayMark> {
    let mut days: Vec<DayMark> = Vec::new();
    let mut is_in_a_list = false;
    for mark in marks {
        let Some(previous) = days.last_mut() else {
            days.push(mark);
            continue;
        };
        let between = previous.span.end..mark.span.start;
        let in_an_hour = |position: &usize| clocks.iter().any(|clock| clock.span.contains(position));
        let rest: String = between
            .clone()
            .filter(|position| !in_an_hour(position))
            .map(|position| line.at(position))
            .collect();
        let rest = Line::new(rest.trim_matches([' ', ',', '(', ')', '起']));
        let is_a_range = rest.opening(Cue::Through, &rest.whole()) == Some(rest.whole());
        let is_moved = line.closing(Cue::Former, &(0..previous.span.start)).is_some();
        let has_an_hour = between.clone().any(|position| in_an_hour(&position));
        let runs_on = rest.folded == ['、']
            && clocks.is_empty()
            && previous.last.unwrap_or(previous.first).tomorrow().ok() == Some(mark.first);
        if previous.is_a_weekday && mark.is_a_weekday && !has_an_hour && (is_a_range || line.is_blank(&between)) {
            is_in_a_list = true;
            previous.span.end = mark.span.end;
        } else if (is_a_range || runs_on) && !is_moved && mark.first >= previous.first {
            previous.last = Some(mark.last.unwrap_or(mark.first)).filter(|last| *last > previous.first);
            previous.has_wrong_weekday |= mark.has_wrong_weekday;
            previous.is_a_weekday &= !has_an_hour;
            previous.span.end = mark.span.end;
        } else if between.len() <= 3
            && line.is_blank(&between)
            && !line.folded_text(&between).contains('、')
            && (previous.is_a_weekday || mark.is_a_weekday || mark.first == previous.first)
        {
            let (date, name) = if previous.is_a_weekday {
                (mark.clone(), previous.clone())
            } else {
                (previous.clone(), mark.clone())
            };
            *previous = DayMark {
                span: previous.span.start..mark.span.end,
                has_wrong_weekday: date.has_wrong_weekday || date.first.weekday() != name.first.weekday(),
                ..date
            };
        } else {
            days.push(mark);
        }
    }
    days.retain(|mark| !mark.is_a_weekday || (!is_in_a_list && names_one_day(line, mark)));
    for mark in days
        .iter_mut()
        .filter(|mark| mark.has_wrong_weekday && line.at(mark.span.end) == '(')
    {
        let close = (mark.span.end..mark.span.end + 6).find(|position| line.at(*position) == ')');
        mark.span.end = close.map_or(mark.span.end, |close| close + 1);
    }
    days
}

/// Whether the weekday in `mark` is the coming one, and not every such day.
fn names_one_day(line: &Line, mark: &DayMark) -> bool {
    let before = line.folded_text(&(0..mark.span.start));
    let words = line.folded_text(&mark.span);
    if ["每", "every ", "last ", "上"]
        .iter()
        .any(|word| before.ends_with(word))
        || line.at(mark.span.end) == '\''
        || words.contains(['-', '至', '~'])
        || line.has(Cue::Past, &line.clause_around(&mark.span))
    {
        return false;
    }
    line.opening(Cue::ThisWeek, &mark.span).is_some()
        || line.has(Cue::Bring, &line.clause_around(&mark.span))
        || line.closing(Cue::ThisWeek, &(0..mark.span.start)).is_some()
        || line.opening(Cue::ForThatDay, &(mark.span.end..line.len())).is_some()
}
