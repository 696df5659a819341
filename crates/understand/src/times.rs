//! The ways to put a sentence's time marks together: 明天 here and 三點 there are one time.

use guanjia_when::{Note, Repeat, Shape, When};
use jiff::civil::{Date, DateTime};
use jiff::{ToSpan, ZonedDateTime};

use crate::dialogue::Dialogue;
use crate::marks::{Cue, Role, Sentence, Span, TimeMark, ZoneMark};

/// Only this many of a sentence's time marks are looked at.
const MOST_MARKS: usize = 6;

/// One time that some of a sentence's marks make together.
#[derive(Clone)]
pub(crate) struct Time {
    /// Words that the tools read as this time.
    pub(crate) words: String,
    /// Which marks it is made of.
    pub(crate) marks: Vec<usize>,
    /// Other words that it accounts for.
    pub(crate) also: Vec<Span>,
    /// The zone that it was said in, if not the owner's. `first` takes no account of it.
    pub(crate) zone: Option<ZoneMark>,
    pub(crate) first: ZonedDateTime,
    pub(crate) repeat: Option<Repeat>,
    pub(crate) has_hour: bool,
    /// How long it lasts, if it was said as a range that `words` no longer hold.
    pub(crate) minutes: Option<i64>,
    /// How it was arrived at, such as "as said" or "day before". The ranking weighs this as evidence.
    pub(crate) making: &'static str,
}

impl Time {
    /// The time that `words` are, for something new.
    pub(crate) fn read(words: String, marks: Vec<usize>, dialogue: &Dialogue) -> Option<Self> {
        let said = dialogue.reader().schedule(&words).ok()?;
        Some(Self {
            has_hour: !said.notes.contains(&Note::DefaultHour),
            first: said.at,
            repeat: said.repeat,
            words,
            marks,
            also: Vec::new(),
            zone: None,
            minutes: None,
            making: "as said",
        })
    }

    /// Words that look like a time, though there is none such. They are passed on for the tool to refuse, so tomorrow
    /// only stands in for the fields that need a value.
    fn impossible(mark: &TimeMark, position: usize, dialogue: &Dialogue) -> Option<Self> {
        let likeness = Self::read("tomorrow".to_owned(), vec![position], dialogue)?;
        Some(Self {
            words: mark.words.clone(),
            has_hour: mark.class() == "<hour>",
            ..likeness
        })
    }

    /// The same marks, standing for `wall` instead.
    pub(crate) fn at(&self, wall: DateTime, making: &'static str, dialogue: &Dialogue) -> Option<Self> {
        let repeat = self.repeat.as_ref().map(|repeat| repeat.at(wall.time()));
        let (words, first) = match &repeat {
            Some(repeat) => {
                let first = repeat.next_after(&dialogue.now)?;
                let said = When::Repeat {
                    repeat: repeat.clone(),
                    next: vec![first.clone()],
                };
                (said.describe(guanjia_when::Lang::En), first)
            }
            None => (wall.strftime("%FT%R").to_string(), dialogue.zoned(wall)?),
        };
        Some(Self {
            words,
            first,
            repeat,
            has_hour: true,
            making,
            ..self.clone()
        })
    }

    /// If its hour could be morning or evening, the time in each half of the day. Otherwise only itself.
    pub(crate) fn in_either_half(self, dialogue: &Dialogue) -> Vec<Self> {
        let is_one_hour = self.repeat.as_ref().is_none_or(Repeat::is_once_a_day);
        let minutes = guanjia_when::minutes_of_bare_range(&self.words);
        if !(guanjia_when::has_bare_hour(&self.words) || minutes.is_some()) || !is_one_hour {
            return vec![self];
        }
        let wall = self.first.datetime();
        let mut other = if wall.hour() < 12 {
            wall + 12.hours()
        } else {
            wall - 12.hours()
        };
        // With no day, `wall` is the next such hour to come, so the other one is later still.
        if guanjia_when::is_hour_alone(&self.words) {
            other = wall + 12.hours();
        }
        let other = self
            .at(other, "other half", dialogue)
            .map(|other| Self { minutes, ..other });
        // Given a bare 五點, the alarm tool asks whether it is dawn or afternoon. The ranking has chosen between the two
        // by then, so such an hour is spelled out.
        let usual = match guanjia_when::could_be_dawn(&self.words) && minutes.is_none() {
            true => self.at(wall, "usual half", dialogue),
            false => Some(Self {
                making: "usual half",
                ..self
            }),
        };
        usual.into_iter().chain(other).collect()
    }

    pub(crate) fn spans(&self, sentence: &Sentence) -> Vec<Span> {
        let marks = self.marks.iter().map(|mark| sentence.times[*mark].span.clone());
        let zone = self.zone.iter().map(|zone| zone.span.clone());
        marks.chain(self.also.iter().cloned()).chain(zone).collect()
    }

    /// Whether it is one mark, with an hour and no day.
    pub(crate) fn is_an_hour_alone(&self) -> bool {
        self.marks.len() == 1 && self.has_hour && guanjia_when::is_hour_alone(&self.words)
    }

    /// When to be reminded "before Christmas": three days ahead, or the day before once that is too late.
    pub(crate) fn ahead_of_its_festival(&self, dialogue: &Dialogue) -> Option<Self> {
        if !guanjia_when::is_before_a_festival(&self.words) {
            return None;
        }
        let mut days = [3, 1]
            .into_iter()
            .map(|days| self.first.date().saturating_sub(days.days()));
        let day = days.find(|day| *day > dialogue.now.date())?;
        Self::read(day.to_string(), self.marks.clone(), dialogue)
    }

    /// "Tomorrow" is the owner's tomorrow, even beside an hour in a zone where it is still yesterday.
    pub(crate) fn on_the_owners_date(mut self) -> Self {
        const RELATIVE: [&str; 7] = ["今天", "明天", "後天", "后天", "today", "tomorrow", "Tomorrow"];
        let day = RELATIVE.iter().find(|day| self.words.contains(*day));
        if let Some(day) = day.filter(|_| self.zone.is_some() && self.repeat.is_none()) {
            let dated = self.words.replacen(day, &format!("{} ", self.first.date()), 1);
            let is_read_whole = guanjia_when::prefixes(&dated)
                .iter()
                .any(|time| time.len == dated.trim_end().len());
            self.words = if is_read_whole { dated } else { self.words };
        }
        self
    }

    /// The name of its zone, for the tools.
    pub(crate) fn zone_name(&self) -> Option<&'static str> {
        self.zone.as_ref().map(|zone| zone.name)
    }
}

/// Every time that one to four of the sentence's marks make together.
pub(crate) fn combinations(sentence: &Sentence, dialogue: &Dialogue) -> Vec<Time> {
    let count = sentence.times.len().min(MOST_MARKS);
    let mut times = Vec::new();
    for (position, mark) in sentence
        .times
        .iter()
        .enumerate()
        .filter(|(_, mark)| mark.shape == Shape::Impossible)
    {
        times.extend(Time::impossible(mark, position, dialogue));
    }
    for subset in (1_u32..1 << count).filter(|subset| subset.count_ones() <= 4) {
        let mut marks: Vec<usize> = (0..count).filter(|mark| subset >> mark & 1 == 1).collect();
        // The grammar wants a repeat first, then the day, the part of the day, the hour, and the bounds.
        marks.sort_by_key(|mark| sentence.times[*mark].order());
        let parts: Vec<&TimeMark> = marks.iter().map(|mark| &sentence.times[*mark]).collect();
        times.extend(
            wordings(&parts)
                .into_iter()
                .find_map(|words| Time::read(words, marks.clone(), dialogue)),
        );
    }
    for time in times.iter_mut().filter(|time| time.repeat.is_some()) {
        if let Some(with_fewer_days) = without_the_days_called_off(time, sentence, dialogue) {
            *time = with_fewer_days;
        }
    }
    if let Some((day, words)) = day_pointed_at(sentence, dialogue) {
        for time in &mut times {
            if let Some(on_that_day) = Time::read(format!("{day} {}", time.words), time.marks.clone(), dialogue) {
                *time = Time {
                    also: vec![words.clone()],
                    ..on_that_day
                };
            }
        }
    }
    times
}

/// The repeat `time` of a new reminder, less the days that a later clause calls off: 每天十一點提醒我備份，週末不用.
fn without_the_days_called_off(time: &Time, sentence: &Sentence, dialogue: &Dialogue) -> Option<Time> {
    let position = sentence
        .times
        .len()
        .checked_sub(1)
        .filter(|last| !time.marks.contains(last))?;
    let days = &sentence.times[position];
    let clause = sentence
        .clauses()
        .pop()
        .filter(|clause| clause.contains(&days.core.start))?;
    let is_called_off = sentence
        .cues_in(&clause)
        .any(|cue| matches!(cue, Cue::Cancel | Cue::Except));
    let asked_before = sentence
        .spans_of(&[Cue::Remind, Cue::Wake])
        .iter()
        .any(|cue| cue.end <= clause.start);
    let is_only_that = sentence
        .unexplained(&[])
        .iter()
        .all(|word| word.span.end <= clause.start);
    if !is_called_off || !asked_before || !is_only_that {
        return None;
    }
    let named = bare_days(&days.words);
    let marks = [time.marks.clone(), vec![position]].concat();
    let fewer = Time::read(format!("{}, except {named}", time.words), marks, dialogue)?;
    Some(Time {
        also: vec![clause],
        ..fewer
    })
}

/// `words` as they can follow "except": "on Sundays" and 每週日 without their "on" and 每.
pub(crate) fn bare_days(words: &str) -> &str {
    words
        .trim_start_matches("on ")
        .trim_start_matches("every ")
        .trim_start_matches(['每', '個'])
}

/// The day of what was last spoken of, and the words for it, if the sentence has "that day" and otherwise only hours.
pub(crate) fn day_pointed_at(sentence: &Sentence, dialogue: &Dialogue) -> Option<(Date, Span)> {
    let is_a_day = |words: &Span| {
        ["day", "天", "日"]
            .iter()
            .any(|day| sentence.folded_text(words).ends_with(day))
    };
    let words = sentence.spans(Cue::SameDay).into_iter().find(is_a_day)?;
    let has_only_hours = sentence
        .times
        .iter()
        .all(|time| guanjia_when::is_hour_alone(&time.words));
    let day = dialogue.it.as_ref()?.next?.date();
    has_only_hours.then_some((day, words))
}

/// The ways to write `parts` as one time, the likeliest first.
fn wordings(parts: &[&TimeMark]) -> Vec<String> {
    let plain: Vec<&str> = parts.iter().map(|part| part.words.as_str()).collect();
    let repeats = parts.iter().any(|part| part.shape == Shape::Repeat);
    let has_length = parts
        .iter()
        .any(|part| part.shape == Shape::Duration || part.role == Role::Count);
    if let [only] = parts {
        return Vec::from_iter((only.role != Role::Count).then(|| only.words.clone()));
    }
    // In 每天吃藥三次 the count is that of each day. It has no word such as 共 before it, so its span is only its core.
    let is_daily = |part: &TimeMark| ["每天", "每日", "天天"].contains(&part.words.as_str());
    if let [daily, count] = parts
        && is_daily(daily)
        && count.span == count.core
        && let Some((_, hours)) = [("共2次", "早晚"), ("共3次", "早中晚")]
            .iter()
            .find(|(words, _)| *words == count.words)
    {
        return vec![format!("每天{hours}")];
    }
    let with_role = |part: &&TimeMark| match (part.role, part.shape) {
        (Role::Count, _) | (_, Shape::Repeat) => part.words.clone(),
        (_, Shape::Duration) => format!("連續{}", part.words.trim_start_matches("for ")),
        (Role::End, _) => format!("到{}", part.words),
        (Role::Start, _) if repeats || has_length => format!("從{}開始", part.words),
        _ => part.words.clone(),
    };
    let roled: Vec<String> = parts.iter().map(with_role).collect();
    let mut wordings = vec![roled.join(" "), roled.concat()];
    if repeats {
        // A day beside a repeat is its start, and a period is what it runs for.
        wordings.push(roled.iter().rev().cloned().collect::<Vec<_>>().join(" "));
        wordings.push(format!("{} 從{}開始", plain[0], plain[1..].join(" ")));
        wordings.push(format!("{} 從{}開始 {}", plain[0], plain[1], roled[2..].join(" ")));
    } else if has_length {
        let is_counted = parts.iter().any(|part| part.role == Role::Count);
        wordings = Vec::from_iter(is_counted.then(|| format!("每{}", roled.join(" "))));
        wordings.push(format!("每天 {}", roled.join(" ")));
    } else {
        wordings.push(plain.join(" "));
        // Some days and an hour are that hour on each of them.
        if let [days, hour] = parts
            && days.shape == Shape::Span
        {
            wordings.extend([
                format!("{} 每天 {}", days.words, hour.words),
                format!("每天 {} {}", hour.words, days.words),
            ]);
        }
    }
    wordings
}

/// The times that the sentence gives by counting back from `anchor`: 提前半小時, 前一天晚上八點, 當天早上.
pub(crate) fn ahead_of(anchor: &Time, sentence: &Sentence, dialogue: &Dialogue) -> Vec<Time> {
    let start = anchor.first.datetime();
    let mut found = Vec::new();
    let others = || (0..sentence.times.len()).filter(|mark| !anchor.marks.contains(mark));
    // On another day than its own, it rings at an hour that was said, or else in the morning or the evening.
    let mut on_day = |day: DateTime, marks: Vec<usize>, also: Vec<Span>, making, usual: jiff::civil::Time| {
        let Some(midnight) = dialogue.zoned(day.start_of_day()) else {
            return;
        };
        let that_day = Dialogue {
            now: midnight,
            ..dialogue.clone()
        };
        let base = Time {
            marks,
            also,
            repeat: None,
            ..anchor.clone()
        };
        let is_evening = base.also.iter().any(|span| {
            ["晚", "night", "evening"]
                .iter()
                .any(|word| sentence.folded_text(span).contains(word))
        });
        for mark in others().filter(|mark| !base.marks.contains(mark)) {
            let words = &sentence.times[mark].words;
            let hour = Time::read(words.clone(), vec![mark], &that_day).filter(|hour| hour.first.date() == day.date());
            for hour in hour
                .filter(|_| guanjia_when::has_time_of_day(words))
                .into_iter()
                .flat_map(|hour| hour.in_either_half(&that_day))
            {
                if !is_evening || hour.first.hour() >= 12 {
                    let marks = [base.marks.clone(), vec![mark]].concat();
                    found.extend(Time { marks, ..base.clone() }.at(hour.first.datetime(), making, dialogue));
                }
            }
        }
        let usual = if is_evening { dialogue.hours.night } else { usual };
        found.extend(base.at(day.date().to_datetime(usual), making, dialogue));
    };
    for span in sentence.spans(Cue::DayBefore) {
        let same_time = sentence.spans(Cue::SameTime);
        let hour = if same_time.is_empty() {
            dialogue.hours.morning
        } else {
            start.time()
        };
        on_day(
            start - 1.day(),
            Vec::new(),
            [vec![span], same_time].concat(),
            "day before",
            hour,
        );
    }
    for span in sentence.spans(Cue::SameDay) {
        on_day(start, Vec::new(), vec![span], "same day", dialogue.hours.morning);
    }
    let mut lengths = Vec::new();
    for mark in others() {
        let Some((seconds, also)) = length_ahead(sentence, mark, dialogue) else {
            continue;
        };
        let Ok(earlier) = start.checked_sub(jiff::SignedDuration::from_secs(seconds)) else {
            continue;
        };
        if seconds % 86_400 == 0 {
            on_day(earlier, vec![mark], also, "days ahead", start.time());
        } else {
            lengths.extend(
                Time {
                    marks: vec![mark],
                    also,
                    repeat: None,
                    ..anchor.clone()
                }
                .at(earlier, "ahead", dialogue),
            );
        }
    }
    found.extend(lengths);
    found
}

/// If the mark is a length with a word such as 提前 or "before", its seconds and that word.
fn length_ahead(sentence: &Sentence, mark: usize, dialogue: &Dialogue) -> Option<(i64, Vec<Span>)> {
    let time = &sentence.times[mark];
    let before = sentence
        .cue_up_to(Cue::Ahead, time.span.start, 0)
        .map(|start| start..time.span.start);
    let after = sentence
        .cue_from(Cue::Ahead, time.span.end, sentence.len())
        .map(|end| time.span.end..end);
    // The grammar reads 半小時前 as "half an hour ago", so the word for "before" is taken off to leave a length.
    let words = time
        .words
        .trim_matches(['前', '之', '以'])
        .trim_end_matches(" before")
        .trim_end_matches(" earlier");
    let also: Vec<Span> = before.into_iter().chain(after).collect();
    match dialogue.reader().read(words) {
        Ok(When::Duration { seconds }) if !also.is_empty() || words != time.words => Some((seconds, also)),
        _ => None,
    }
}

/// The seconds of the mark, if it is a length.
pub(crate) fn seconds_of(mark: &TimeMark, dialogue: &Dialogue) -> Option<i64> {
    let words = mark
        .words
        .trim_end_matches(['後', '后', '前'])
        .trim_end_matches(" later")
        .trim_end_matches(" earlier");
    match dialogue.reader().read(words.trim_start_matches("by ")) {
        Ok(When::Duration { seconds }) => Some(seconds),
        _ => None,
    }
}
