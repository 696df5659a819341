//! What all new records share: telling the words that ask from the title, and noting the evidence about the time.

use super::Proposer;
use crate::marks::{Cue, Role, Span, overlaps};
use crate::reading::Reading;
use crate::times::Time;
use crate::titles::{self, Piece, Title};

/// The words that ask for something to be stored.
pub(super) const ASKING: [Cue; 7] = [
    Cue::Remind,
    Cue::Alarm,
    Cue::Timer,
    Cue::Calendar,
    Cue::Todo,
    Cue::Note,
    Cue::UntilDone,
];

impl Proposer<'_> {
    /// The titles that are left by `used` and the words that ask. The first of `own` is the cue that suits the reading.
    ///
    /// A cue word or a time can also be part of the title, as in 提醒我看行事曆, so both ways are tried.
    pub(super) fn titles(&self, own: &[Cue], used: &[Span]) -> (Vec<Title>, Option<Span>) {
        let sentence = self.sentence;
        let first_cue = own.iter().find_map(|cue| sentence.spans(*cue).into_iter().next());
        let least = [used, &self.with_verbs(Vec::from_iter(first_cue.clone()))].concat();
        let mut most = [used, &self.with_verbs(sentence.spans_of(&ASKING))].concat();
        most.extend(sentence.spans_of(&[Cue::Urgent, Cue::Relaxed, Cue::SameDay]));
        let mut timeless = most.clone();
        timeless.extend(
            sentence
                .times
                .iter()
                .filter(|time| time.role != Role::Number)
                .map(|time| time.span.clone()),
        );
        timeless.extend(sentence.spans(Cue::DayBefore));
        let mut all: Vec<Title> = Vec::new();
        let mut seen: Vec<Vec<Piece>> = Vec::new();
        for used in [most, timeless, least] {
            let pieces = titles::pieces(sentence, &used);
            if !seen.contains(&pieces) {
                let mut new = Title::all(sentence, &pieces);
                new.retain(|title| all.iter().all(|other| other.text != title.text));
                all.extend(new);
                seen.push(pieces);
            }
        }
        let is_a_time = |piece: &Piece| {
            sentence.times.iter().any(|time| {
                time.role != Role::Number && time.span.start <= piece.span.start && piece.span.end <= time.span.end
            })
        };
        let counts_back = |piece: &Piece| {
            sentence
                .spans(Cue::DayBefore)
                .iter()
                .any(|words| words.start <= piece.span.start && piece.span.end <= words.end)
        };
        all.retain(|title| !title.taken.iter().all(|piece| is_a_time(piece) || counts_back(piece)));
        (all, first_cue)
    }

    /// `cues`, and the verbs such as "add" that belong to the request rather than to its title.
    pub(super) fn with_verbs(&self, mut cues: Vec<Span>) -> Vec<Span> {
        let sentence = self.sentence;
        let mut verbs = sentence.spans(Cue::Add);
        // 加油 and "book club" are words of their own.
        let mut kept = sentence.spans(Cue::Keep);
        kept.retain(|word| sentence.folded_text(word) != "put on");
        verbs.retain(|verb| !kept.iter().any(|word| overlaps(word, verb) && word.len() > verb.len()));
        let first = verbs.first().cloned().unwrap_or_default();
        verbs.retain(|verb| self.is_asking_verb(verb, &first, &cues));
        cues.extend(verbs);
        cues
    }

    /// Whether `verb` opens its clause or stands next to one of `cues`. `first` is the sentence's first such verb.
    fn is_asking_verb(&self, verb: &Span, first: &Span, cues: &[Span]) -> bool {
        let sentence = self.sentence;
        let is_filler = |between: Span| between.is_empty() || titles::trimmed(sentence, between).is_empty();
        let last_break = (0..verb.start).rev().find(|position| sentence.is_break(*position));
        let clause = last_break.map_or(0, |position| position + 1);
        // Most verbs of one character start titles too: 寫報告, 訂餐廳.
        let may_open = !sentence.is_chinese || verb.len() > 1 || "加排设".contains(sentence.folded[verb.start]);
        let is_before_the_cues = cues.iter().all(|cue| cue.start >= verb.start) || is_filler(verb.end..sentence.len());
        let after_a_time = sentence
            .times
            .iter()
            .map(|time| time.span.end)
            .rfind(|end| *end <= verb.start);
        let is_first = is_filler(clause..verb.start)
            || (sentence.is_chinese
                && verb.len() == 1
                && after_a_time == Some(verb.start)
                && sentence.folded.get(verb.end).is_some_and(|c| "一个".contains(*c)));
        let opens = may_open && is_first && is_before_the_cues;
        // The "set" of "add a chess set to my list".
        let is_a_noun = !sentence.is_chinese
            && first.start >= clause
            && !is_filler(first.end..verb.start)
            && sentence.cues_in(&(clause..verb.start)).all(|cue| cue != Cue::Joiner);
        let precedes = |cue: &Span| verb.end <= cue.end && is_filler(verb.end..cue.start) && !is_a_noun;
        // 新增待辦 has its verb already, so the 加入 of 加入工會 belongs to the title.
        let has_its_verb =
            |cue: &Span| first != verb && first.end >= cue.start && sentence.spans(Cue::Todo).contains(cue);
        let follows = |cue: &Span| {
            let is_next = cue.end <= verb.start && is_filler(cue.end..verb.start);
            is_next && "加新增".contains(sentence.folded[verb.start]) && !has_its_verb(cue)
        };
        opens || cues.iter().any(|cue| precedes(cue) || follows(cue))
    }

    /// Notes on `reading` which marks `time` is made of, which it leaves out, and where it falls.
    pub(super) fn note_time(&self, reading: &mut Reading, time: Option<&Time>, cue: Option<&Span>) {
        let sentence = self.sentence;
        let mut used = String::new();
        for (position, mark) in sentence.times.iter().enumerate() {
            let is_used = time.is_some_and(|time| time.marks.contains(&position));
            let name = if is_used { "time used" } else { "time left" };
            let before = sentence
                .tokens
                .iter()
                .rev()
                .find(|token| token.span.end <= mark.core.start);
            let after = sentence.tokens.iter().find(|token| token.span.start >= mark.core.end);
            reading.note(name, &format!("{} {}", mark.class(), mark.role as u8));
            reading.note_shared(name, &format!("after {}", before.map_or("", |token| token.masked())));
            reading.note_shared(name, &format!("before {}", after.map_or("", |token| token.masked())));
            if mark.core.len() <= 3 || !sentence.is_chinese && mark.core.len() <= 8 {
                reading.note_shared(name, &sentence.folded_text(&mark.core));
            }
            if let Some(cue) = cue {
                let between = if mark.span.end <= cue.start {
                    mark.span.end..cue.start
                } else {
                    cue.end.min(mark.span.start)..mark.span.start
                };
                let is_next_to = titles::trimmed(sentence, between.clone()).is_empty();
                let is_apart = between.into_iter().any(|position| sentence.is_break(position));
                reading.note(
                    name,
                    &format!(
                        "{} {is_next_to} {is_apart} {}",
                        mark.class(),
                        mark.span.end <= cue.start
                    ),
                );
            }
            used += if is_used { mark.class() } else { "-" };
        }
        reading.note("times", &used);
        let Some(time) = time else { return };
        reading.note("making", time.making);
        reading.note_if(
            "is past",
            time.first <= self.dialogue.now && (time.has_hour || time.first.date() < self.dialogue.now.date()),
        );
        reading.note("kind of time", &format!("{} {}", time.repeat.is_some(), time.has_hour));
        if time.making.ends_with("half") {
            self.note_half(reading, time.first.hour());
        }
    }

    /// Notes what speaks for or against a bare hour's being `hour`.
    pub(super) fn note_half(&self, reading: &mut Reading, hour: i8) {
        reading.note("hour", &hour.to_string());
        let half = if hour < 12 { "morning" } else { "evening" };
        for cue in [Cue::Morning, Cue::Evening, Cue::Wake, Cue::Alarm]
            .into_iter()
            .filter(|cue| self.sentence.has(*cue))
        {
            reading.note_shared(half, cue.name());
            reading.note_shared(&hour.to_string(), cue.name());
        }
    }
}
