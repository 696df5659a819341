//! Proposing readings. Each module here builds those of one family from the marks, and notes the evidence for each.
//! None of them chooses: a reading that is unlikely is proposed all the same, and the ranking sorts it out.

mod adding;
mod asking;
mod changing;
mod editing;
mod ending;
mod facts;
mod lists;
mod moving;
mod names;
mod several;

use serde_json::json;

pub(crate) use several::several;

use crate::dialogue::Dialogue;
use crate::marks::{Cue, Sentence};
use crate::reading::{Intent, Reading, Risk};
use crate::times::{self, Time};
use names::Target;

/// No sentence has more readings than this, however many marks it has.
const MOST_READINGS: usize = 1500;

/// What every proposer works from.
struct Proposer<'a> {
    sentence: &'a Sentence,
    dialogue: &'a Dialogue<'a>,
    /// The times that the marks make, alone and together.
    times: Vec<Time>,
    /// The records that the sentence may be about.
    targets: Vec<Target>,
}

/// The readings of `sentence` as one request.
pub(crate) fn single(sentence: &Sentence, dialogue: &Dialogue) -> Vec<Reading> {
    let times = times::combinations(sentence, dialogue);
    let proposer = Proposer {
        targets: names::targets(sentence, dialogue, &times),
        sentence,
        dialogue,
        times,
    };
    let mut readings = vec![Reading::new(Intent::Nothing, Vec::new())];
    proposer.pleasantries(&mut readings);
    proposer.questions(&mut readings);
    proposer.changes(&mut readings);
    proposer.facts(&mut readings);
    proposer.list_items(&mut readings);
    proposer.additions(&mut readings);
    readings.truncate(MOST_READINGS);
    for reading in &mut readings {
        proposer.note_state(reading);
        reading.is_a_guess |= proposer.speaks_against(reading);
    }
    readings
}

impl Proposer<'_> {
    fn pleasantries(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let words = sentence.spans_of(&[Cue::Thanks, Cue::Greeting, Cue::Heard]);
        if !words.is_empty() && sentence.times.is_empty() {
            let is_greeting = sentence.has(Cue::Greeting) && !sentence.has(Cue::Thanks);
            let mut reading = Reading::of(Intent::Pleasantry, "pleasantry", json!({"greeting": is_greeting}));
            let rest: usize = crate::titles::pieces(sentence, &words)
                .iter()
                .map(|piece| piece.span.len())
                .sum();
            reading.note_count("rest", rest / if sentence.is_chinese { 1 } else { 4 });
            readings.push(reading);
        }
        if sentence.has(Cue::Undo) {
            readings.push(Reading::of(Intent::Undo, "undo", json!({})));
        }
    }

    /// Whether the shape of the sentence rules out acting on `reading` unasked, whatever its score.
    fn speaks_against(&self, reading: &Reading) -> bool {
        let sentence = self.sentence;
        // 幫我翻成英文：明天三點看醫生 only quotes what follows the colon.
        let heading = sentence
            .clauses()
            .into_iter()
            .next()
            .filter(|first| sentence.folded.get(first.end) == Some(&':'));
        let is_quoting = heading.is_some_and(|heading| sentence.cues_in(&heading).any(|cue| cue == Cue::Task));
        let asks_when =
            sentence.cue_from(Cue::WhenQuestion, 0, sentence.len()).is_some() && sentence.clauses().len() == 1;
        // A list has no hours, so one in the sentence belongs to another request.
        let has_hour = sentence.times.iter().any(|time| time.class() == "<hour>");
        is_quoting || (asks_when && reading.risk() > Risk::Question) || (has_hour && reading.intent == Intent::AddItems)
    }

    /// Notes what there is for the sentence to be about, whether or not `reading` is about it.
    fn note_state(&self, reading: &mut Reading) {
        let best = self
            .targets
            .iter()
            .filter(|target| target.coverage > 0)
            .max_by_key(|target| target.coverage);
        let named = best.map(|best| format!("{} {}", best.record.kind.name(), best.coverage));
        reading.note("best name", &named.unwrap_or_default());
        if reading.risk() == Risk::Question {
            let names = best.map(|best| best.spans.as_slice()).unwrap_or_default();
            reading.note_count("unexplained words", self.sentence.unexplained_words(names));
        }
        if let Some(route) = &self.dialogue.last_question {
            reading.note("last question", route);
            reading.note_count("length after a question", self.sentence.wording().chars().count() / 4);
        }
    }
}
