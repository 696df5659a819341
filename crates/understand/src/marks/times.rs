//! The times in a sentence, and the ways to put them together: 明天 here and 三點 there are one time.

use guanjia_when::{Note, Repeat, Shape, When};
use jiff::civil::DateTime;
use jiff::{ToSpan, ZonedDateTime};

use super::{Cue, Sentence, Span};
use crate::dialogue::Dialogue;

/// No more times than this are put together.
const MOST_MARKS: usize = 6;

/// What the words around a time say that it is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// A repeat starts then.
    Start,
    /// A repeat or an event ends then.
    End,
    /// It is no time but a number of times.
    Count,
    /// It is a number that could be an hour.
    Number,
}

pub(crate) struct TimeMark {
    /// The time itself.
    pub(crate) core: Span,
    /// The time with the words that give its role.
    pub(crate) span: Span,
    pub(crate) words: String,
    pub(crate) shape: Shape,
    pub(crate) role: Role,
}

impl TimeMark {
    pub(crate) fn class(&self) -> &'static str {
        match (self.role, self.shape) {
            (Role::Count, _) => "<count>",
            (Role::Number, _) => "<number>",
            (_, Shape::Day) => "<day>",
            (_, Shape::DayPart) => "<part>",
            (_, Shape::Hour) => "<hour>",
            (_, Shape::Offset) => "<offset>",
            (_, Shape::Span) => "<span>",
            (_, Shape::Duration) => "<length>",
            (_, Shape::Repeat) => "<repeat>",
            (_, Shape::Impossible) => "<impossible>",
        }
    }

    /// Where it comes when times are put together.
    fn order(&self) -> u8 {
        match (self.role, self.shape) {
            (_, Shape::Repeat) => 0,
            (Role::Start, _) => 4,
            (Role::End | Role::Count, _) | (_, Shape::Duration) => 5,
            (_, Shape::Span) if !guanjia_when::has_time_of_day(&self.words) => 1,
            (_, Shape::Day) => 1,
            (_, Shape::DayPart) => 2,
            _ => 3,
        }
    }
}

pub(super) fn find(sentence: &Sentence) -> Vec<TimeMark> {
    let mut marks: Vec<TimeMark> = Vec::new();
    // In 前一天晚上八點 the time is 晚上八點, and 一天 is no length.
    let reserved = sentence.spans_of(&[Cue::DayBefore, Cue::SameTime, Cue::SameDay]);
    let rest_from = |start: usize| sentence.text(&(start..sentence.len().min(start + 80)));
    for (position, token) in sentence.tokens.iter().enumerate() {
        let start = token.span.start;
        let floor = marks.last().map_or(0, |last| last.span.end);
        if start < floor || reserved.iter().any(|span| span.contains(&start)) {
            continue;
        }
        let rest = rest_from(start);
        let longest = guanjia_when::prefixes(&rest).into_iter().next();
        let Some(found) = longest.and_then(|prefix| Some((rest.get(..prefix.len)?, prefix.shape))) else {
            marks.extend(count_or_number(sentence, position, &rest, floor));
            continue;
        };
        let core = start..start + found.0.chars().count();
        let mut mark = TimeMark {
            span: core.clone(),
            core,
            words: found.0.to_owned(),
            shape: found.1,
            role: Role::Plain,
        };
        take_role(sentence, &mut mark, floor);
        marks.push(mark);
    }
    marks
}

fn take_role(sentence: &Sentence, mark: &mut TimeMark, floor: usize) {
    let before = |cue| sentence.cue_up_to(cue, mark.core.start, floor);
    let after = |cue| {
        sentence
            .cue_from(cue, mark.core.end, sentence.len())
            .filter(|_| sentence.is_chinese)
    };
    let closes = |end: &usize| !["到", "从", "自"].contains(&sentence.folded_text(&(mark.core.end..*end)).trim());
    let is_word = |end: &usize| sentence.cue_from(Cue::Keep, end - 1, sentence.len()).is_none();
    let (role, start, end) = match mark.shape {
        Shape::Duration => (Role::Plain, before(Cue::Lasting), None),
        Shape::Repeat | Shape::Offset => return,
        _ => match (before(Cue::Start), after(Cue::Start).filter(closes).filter(is_word)) {
            (None, None) => (Role::End, before(Cue::End), after(Cue::End).filter(closes)),
            (start, end) => (Role::Start, start, end),
        },
    };
    if start.is_some() || end.is_some() {
        mark.role = role;
        mark.span = start.unwrap_or(mark.core.start)..end.unwrap_or(mark.core.end);
    }
}

/// 五次, or a bare number such as the 7 of "make it 7".
fn count_or_number(sentence: &Sentence, position: usize, rest: &str, floor: usize) -> Option<TimeMark> {
    let token = &sentence.tokens[position];
    let (length, value) = guanjia_when::numerals::leading(rest)?;
    let end = token.span.start + rest.get(..length)?.chars().count();
    let number: u32 = value.parse().ok()?;
    let mark = |core: Span, span: Span, words: String, role| TimeMark {
        core,
        span,
        words,
        shape: Shape::Hour,
        role,
    };
    if let Some(end) = sentence
        .cue_from(Cue::Times, end, sentence.len())
        .filter(|_| number > 1)
    {
        let start = sentence
            .cue_up_to(Cue::Lasting, token.span.start, floor)
            .unwrap_or(token.span.start);
        return Some(mark(
            token.span.start..end,
            start..end,
            format!("共{number}次"),
            Role::Count,
        ));
    }
    let previous = position
        .checked_sub(1)
        .map_or("", |previous| sentence.tokens[previous].text.as_str());
    let is_led = [
        "for", "to", "it", "that", "and", "by", "say", "meant", "do", "not", "be", "at", "around", "@", ",", "改",
        "成", "到",
    ]
    .contains(&previous);
    let is_alone = sentence.folded.get(end).is_none_or(|next| " ,.?!好".contains(*next));
    if !is_alone || !(is_led || sentence.has_any(&[Cue::Correct, Cue::Alarm, Cue::Wake])) {
        return None;
    }
    let words = match (number / 100, number % 100) {
        (0, hour @ 1..=12) => format!("{hour}點"),
        (hour @ 1..=23, minute @ 0..60) if minute % 5 == 0 => format!("{hour}點{minute:02}分"),
        _ => return None,
    };
    Some(mark(token.span.start..end, token.span.start..end, words, Role::Number))
}

/// One time that some of a sentence's marks make together.
#[derive(Clone)]
pub(crate) struct Time {
    /// Words that the tools read as this time.
    pub(crate) words: String,
    /// Which marks it is made of.
    pub(crate) marks: Vec<usize>,
    /// Other words that it accounts for.
    pub(crate) also: Vec<Span>,
    pub(crate) first: ZonedDateTime,
    pub(crate) repeat: Option<Repeat>,
    pub(crate) has_hour: bool,
    /// How it was arrived at, as a feature.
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
            making: "as said",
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
        if !guanjia_when::has_bare_hour(&self.words) || !is_one_hour {
            return vec![self];
        }
        let wall = self.first.datetime();
        let mut other = if wall.hour() < 12 {
            wall + 12.hours()
        } else {
            wall - 12.hours()
        };
        if guanjia_when::is_hour_alone(&self.words) {
            other = wall + 12.hours();
        }
        let other = self.at(other, "other half", dialogue);
        // The tool would refuse to guess an alarm's half of the day from the words.
        let usual = match guanjia_when::could_be_dawn(&self.words) {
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
        marks.chain(self.also.iter().cloned()).collect()
    }
}

/// Every time that one to four of the sentence's marks make together.
pub(crate) fn combinations(sentence: &Sentence, dialogue: &Dialogue) -> Vec<Time> {
    let count = sentence.times.len().min(MOST_MARKS);
    let mut times = Vec::new();
    for subset in (1_u32..1 << count).filter(|subset| subset.count_ones() <= 4) {
        let mut marks: Vec<usize> = (0..count).filter(|mark| subset >> mark & 1 == 1).collect();
        marks.sort_by_key(|mark| sentence.times[*mark].order());
        let parts: Vec<&TimeMark> = marks.iter().map(|mark| &sentence.times[*mark]).collect();
        times.extend(
            wordings(&parts)
                .into_iter()
                .find_map(|words| Time::read(words, marks.clone(), dialogue)),
        );
    }
    times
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
    let with_role = |part: &&TimeMark| match (part.role, part.shape) {
        (Role::Count, _) | (_, Shape::Repeat) => part.words.clone(),
        (_, Shape::Duration) => format!("連續{}", part.words),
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
        wordings = vec![format!("每天 {}", roled.join(" "))];
    } else {
        wordings.push(plain.join(" "));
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
        on_day(
            start - 1.day(),
            Vec::new(),
            vec![span],
            "day before",
            dialogue.hours.morning,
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
    // 半小時前 and 前三天 are read as times of their own.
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
