//! Which records a sentence may be about: by a loose name, by their time, by number, or as what was just said or rang.

use guanjia_when::numerals;
use guanjia_when::text::{fold_char, is_han};

use crate::dialogue::{Dialogue, Kind, Record};
use crate::marks::{Cue, Sentence, Span, Token, overlaps, tokens_of};
use crate::reading::Reading;
use crate::times::Time;

const MOST_TARGETS: usize = 6;
/// A title that the sentence has in full has this coverage.
const WHOLE: usize = 5;
/// Without one of these, or something just said, a sentence is about no record, and none is looked for.
const REFERRING: [Cue; 14] = [
    Cue::Longer,
    Cue::Shorter,
    Cue::Cancel,
    Cue::Done,
    Cue::Move,
    Cue::Earlier,
    Cue::Later,
    Cue::Correct,
    Cue::Rename,
    Cue::PlaceLead,
    Cue::Question,
    Cue::Ahead,
    Cue::DayBefore,
    Cue::Not,
];

pub(super) struct Target {
    pub(super) record: Record,
    /// How much of its title the sentence has, from 0 to [`WHOLE`].
    pub(super) coverage: usize,
    /// The words of the sentence that are in its title.
    pub(super) spans: Vec<Span>,
    /// The marks that name its time.
    pub(super) time_marks: Vec<usize>,
    pub(super) is_it: bool,
    pub(super) has_rung: bool,
    /// How many other targets are named by as many words, and how many by more.
    pub(super) rivals: (usize, usize),
}

/// What is compared of a word: "called" is "call", and "eggs" is "egg".
fn stem(word: &str) -> &str {
    let ending = ["ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending));
    ending.filter(|stem| stem.len() >= 3).unwrap_or(word)
}

fn is_same_word(a: &str, b: &str) -> bool {
    if a.as_bytes().first() != b.as_bytes().first() || !a.is_ascii() {
        return a == b;
    }
    let [a, b] = [a, b].map(stem);
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    // "Physio" is "physiotherapy" and "cardiologist" is "cardiology", but "card" is neither.
    let is_the_start =
        shared == a.len().min(b.len()) && (shared > 4 || (shared == 4 && a.len().abs_diff(b.len()) <= 3));
    a == b || is_the_start || shared >= 8
}

/// The tokens of `sentence` that could be part of a name.
fn naming_tokens(sentence: &Sentence) -> Vec<&Token> {
    let common = sentence.spans(Cue::Common);
    let is_name = |token: &&Token| {
        let is_in_time = sentence.times.iter().any(|time| overlaps(&time.core, &token.span));
        token.text.starts_with(char::is_alphanumeric)
            && !is_in_time
            && !common.iter().any(|span| overlaps(span, &token.span))
    };
    sentence.tokens.iter().filter(is_name).collect()
}

/// How much of `title` the sentence has, and where. A Chinese character by itself counts for half.
fn coverage(title: &str, words: &[&Token]) -> (usize, Vec<Span>) {
    let folded: Vec<char> = title.chars().map(fold_char).collect();
    let mut own = tokens_of(&folded);
    own.retain(|token| token.text.starts_with(char::is_alphanumeric) && !crate::marks::is_common(&token.text));
    let mut halves = 0;
    let mut spans = Vec::new();
    for (position, token) in own.iter().enumerate() {
        let mut best = 0;
        for (at, word) in words
            .iter()
            .enumerate()
            .filter(|(_, word)| is_same_word(&word.text, &token.text))
        {
            let follows = position > 0 && at > 0 && own[position - 1].text == words[at - 1].text;
            let precedes = own
                .get(position + 1)
                .zip(words.get(at + 1))
                .is_some_and(|(a, b)| a.text == b.text);
            let is_sure = follows || precedes || own.len() == 1 || !token.text.starts_with(is_han);
            best = best.max(1 + usize::from(is_sure));
            if is_sure {
                spans.push(word.span.clone());
            }
        }
        halves += best;
    }
    let share = (halves * WHOLE).div_ceil(2 * own.len().max(1));
    (if spans.is_empty() { share.min(1) } else { share.max(2) }, spans)
}

/// What a title must contain to be named by a sentence. Most of thousands of titles share little with it, which this
/// tells without taking them apart.
struct Sketch<'a> {
    words: &'a [&'a Token],
    /// The sentence's Chinese characters, as they were written.
    characters: Vec<char>,
    /// A bit for each of them, by the end of its code. Testing this rules out most other characters at once.
    character_bits: u64,
    /// The starts of its words in Latin letters.
    stems: Vec<&'a str>,
}

fn bit_of(c: char) -> u64 {
    1 << (u32::from(c) % u64::BITS)
}

impl<'a> Sketch<'a> {
    fn of(sentence: &Sentence, words: &'a [&'a Token]) -> Self {
        let firsts = words.iter().map(|word| sentence.original[word.span.start]);
        let characters: Vec<char> = firsts.filter(|c| is_han(*c)).collect();
        let stems = words.iter().map(|word| stem(&word.text)).filter(|stem| stem.is_ascii());
        Self {
            words,
            character_bits: characters.iter().fold(0, |bits, c| bits | bit_of(*c)),
            characters,
            stems: stems.map(|stem| stem.get(..4).unwrap_or(stem)).collect(),
        }
    }

    /// How much of `title` the sentence has, from 0 to [`WHOLE`].
    fn coverage(&self, title: &str) -> usize {
        let has_stem = !self.stems.is_empty() && {
            let title = title.to_ascii_lowercase();
            self.stems.iter().any(|stem| title.contains(stem))
        };
        let mut length = 0;
        let mut shared = 0;
        for c in title.chars() {
            length += 1;
            if self.character_bits & bit_of(c) != 0 && self.characters.contains(&c) {
                shared += 1;
            }
        }
        match shared {
            0 if !has_stem => 0,
            // One character of a longer title is the least that counts.
            1 if !has_stem && length > 4 => 1,
            _ => coverage(title, self.words).0,
        }
    }
}

/// The records that `sentence` may be about. `numbered` is the one whose number it gives.
pub(super) fn targets(
    sentence: &Sentence,
    dialogue: &Dialogue,
    times: &[Time],
    numbered: Option<Record>,
) -> Vec<Target> {
    let words = naming_tokens(sentence);
    let mut records: Vec<Record> = dialogue.it.clone().map_or(dialogue.rung.clone(), |it| vec![it]);
    // What would otherwise be taken as a change to the last record may name another.
    let may_follow_up = !records.is_empty() && !sentence.has_any(&[Cue::Add, Cue::Remind, Cue::Todo]);
    let is_in_the_past_tense = words
        .iter()
        .any(|word| word.text.len() > 4 && word.text.ends_with("ed"));
    if sentence.has_any(&REFERRING) || sentence.has(Cue::Note) || may_follow_up || is_in_the_past_tense {
        let sketch = Sketch::of(sentence, &words);
        records.extend(dialogue.world.named(&|title| sketch.coverage(title)));
        for time in times.iter().filter(|time| {
            time.marks.len() == 1 && sentence.has_any(&[Cue::Cancel, Cue::Move, Cue::Later, Cue::Earlier])
        }) {
            let last = dialogue
                .reader()
                .days_of_plans(&time.words)
                .map_or(time.first.date(), |days| days.1);
            let is_any_day = guanjia_when::is_hour_alone(&time.words);
            let days = if is_any_day {
                (dialogue.now.date(), last + jiff::Span::new().days(1))
            } else {
                (time.first.date().min(last), last)
            };
            records.extend(dialogue.world.between(days.0, days.1));
        }
        if sentence.has_any(&[Cue::Alarm, Cue::Timer, Cue::Wake]) {
            let today = dialogue.now.date();
            let coming = dialogue
                .world
                .between(today, today.saturating_add(jiff::Span::new().days(7)));
            records.extend(coming.into_iter().filter(|record| record.is_alarm));
        }
        records.extend(numbered.clone());
    }
    let pointed_at: Vec<(Span, Record)> = ordinals_in(sentence)
        .into_iter()
        .filter_map(|(words, position)| Some((words, dialogue.world.shown_at(position)?)))
        .collect();
    records.extend(pointed_at.iter().map(|(_, record)| record.clone()));
    let mut targets: Vec<Target> = Vec::new();
    for record in records {
        let is_same = |other: &Record| (other.kind, other.number) == (record.kind, record.number);
        if targets.iter().any(|target| is_same(&target.record)) {
            continue;
        }
        let (mut coverage, mut spans) = coverage(&record.title, &words);
        for (ordinal, _) in pointed_at.iter().filter(|(_, other)| is_same(other)) {
            coverage = WHOLE;
            let tokens = sentence.tokens.iter().map(|token| token.span.clone());
            spans.extend(tokens.filter(|token| overlaps(token, ordinal)));
        }
        // Any alarm or timer is "the alarm" or "the timer", whatever its title.
        if record.is_alarm && sentence.has_any(&[Cue::Alarm, Cue::Timer, Cue::Wake]) {
            coverage = coverage.max(2);
        }
        targets.push(Target {
            coverage: if numbered.iter().any(is_same) { WHOLE } else { coverage },
            spans,
            time_marks: (0..sentence.times.len())
                .filter(|mark| names_time_of(&record, *mark, times, dialogue))
                .collect(),
            is_it: dialogue.it.as_ref().is_some_and(is_same),
            has_rung: dialogue.rung.iter().any(is_same),
            rivals: (0, 0),
            record,
        });
    }
    targets.retain(|target| target.coverage > 0 || target.is_it || target.has_rung || !target.time_marks.is_empty());
    targets.sort_by_key(|target| {
        std::cmp::Reverse((
            target.coverage.max(3 * usize::from(target.is_it)),
            target.time_marks.len(),
        ))
    });
    targets.truncate(MOST_TARGETS);
    let strengths: Vec<(usize, usize)> = targets
        .iter()
        .map(|target| (target.spans.len().max(target.coverage.min(1)), target.time_marks.len()))
        .collect();
    for (target, own) in targets.iter_mut().zip(&strengths) {
        let count = |is_rival: &dyn Fn(&&(usize, usize)) -> bool| strengths.iter().filter(is_rival).count();
        target.rivals = (count(&|other| *other == own) - 1, count(&|other| other.0 > own.0));
    }
    targets
}

/// The words of each 第二個 or "second one", and the position that they give, counting from 1.
fn ordinals_in(sentence: &Sentence) -> Vec<(Span, usize)> {
    // In English an ordinal by itself is more often a date.
    let english = sentence
        .tokens
        .windows(2)
        .filter(|run| ["one", "item"].contains(&run[1].text.as_str()));
    let english = english.map(|run| (run[0].span.start..run[1].span.end, run[0].span.clone()));
    let chinese = sentence.tokens.windows(3).filter(|run| run[0].text == "第");
    let chinese = chinese.map(|run| (run[0].span.start..run[2].span.end, run[0].span.start..run[2].span.end));
    let position = |(words, ordinal): (Span, Span)| Some((words, numerals::ordinal(&sentence.text(&ordinal))?));
    english.chain(chinese).filter_map(position).collect()
}

/// Whether the mark is the day or the hour that `record` is on.
fn names_time_of(record: &Record, mark: usize, times: &[Time], dialogue: &Dialogue) -> bool {
    let (Some(next), Some(time)) = (record.next, times.iter().find(|time| time.marks == [mark])) else {
        return false;
    };
    let is_its_hour = (time.first.hour() % 12, time.first.minute()) == (next.hour() % 12, next.minute());
    if guanjia_when::is_hour_alone(&time.words) {
        return is_its_hour;
    }
    let Ok((first, last)) = dialogue.reader().days_of_plans(&time.words) else {
        return false;
    };
    let is_its_day = match &record.repeat {
        Some(repeat) => repeat.days_between(first, last).next().is_some(),
        None => (first..=last).contains(&next.date()),
    };
    is_its_day && (is_its_hour || !time.has_hour || record.repeat.is_some())
}

impl Target {
    /// Notes on `reading` how well the sentence picks out this record.
    pub(super) fn note_on(&self, reading: &mut Reading, sentence: &Sentence) {
        let kind = self.record.kind.name();
        let is_timed = !self.time_marks.is_empty();
        reading.note(
            "target",
            &format!("{kind} {} {}", self.record.repeat.is_some(), self.record.list.is_some()),
        );
        reading.note(
            "named",
            &format!(
                "{} it {} rung {} timed {is_timed}",
                self.coverage, self.is_it, self.has_rung
            ),
        );
        reading.note_count("coverage", self.coverage);
        reading.note_count("as well named", self.rivals.0);
        reading.note_count("better named", self.rivals.1);
        reading.note_if("pointed at", self.is_it && sentence.has(Cue::Pointer));
        for cue in [
            Cue::Remind,
            Cue::Alarm,
            Cue::Wake,
            Cue::Calendar,
            Cue::Todo,
            Cue::ListWord,
            Cue::Note,
        ] {
            if sentence.has(cue) {
                reading.note(cue.name(), &format!("{kind} {}", self.record.is_alarm));
            }
        }
        // A long sentence that does not name it is more likely about something new.
        let times: usize = sentence.times.iter().map(|time| time.span.len()).sum();
        let unexplained = sentence
            .len()
            .saturating_sub(times + self.spans.iter().map(Span::len).sum::<usize>());
        let unexplained = (unexplained / if sentence.is_chinese { 3 } else { 10 }).min(6);
        reading.note("unexplained", &format!("{unexplained} {}", self.coverage > 1));
        for span in [
            self.spans.iter().min_by_key(|span| span.start),
            self.spans.iter().max_by_key(|span| span.end),
        ]
        .into_iter()
        .flatten()
        {
            let position = sentence
                .tokens
                .iter()
                .position(|token| token.span == *span)
                .unwrap_or_default();
            let neighbour = |position: Option<usize>| {
                sentence
                    .tokens
                    .get(position?)
                    .filter(|token| !self.spans.contains(&token.span))
            };
            reading.note(
                "before name",
                neighbour(position.checked_sub(1)).map_or("", Token::masked),
            );
            reading.note("after name", neighbour(Some(position + 1)).map_or("", Token::masked));
        }
    }

    pub(super) fn is_fact(&self) -> bool {
        self.record.kind == Kind::Fact
    }
}
