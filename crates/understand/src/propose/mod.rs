//! Proposing readings. Each module here builds those of one family from the marks, and notes the evidence for each.
//! An unlikely reading is proposed too, and the ranking chooses. Only a plain command rules some out beforehand.

mod absent;
mod adding;
mod asking;
mod changing;
mod commands;
mod doubts;
mod editing;
mod ending;
mod ending_together;
mod events;
mod facts;
mod lists;
mod mail;
mod moving;
mod names;
mod playing;
mod repeats;
mod several;
mod wording;

use serde_json::json;

pub(crate) use several::several;

use crate::dialogue::Dialogue;
use crate::marks::{Cue, Sentence};
use crate::reading::{Intent, Reading, Risk};
use crate::times::{self, Time};
use names::Target;

/// No sentence has more readings than this, however many marks it has.
const MOST_READINGS: usize = 600;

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
    proposer.pleasantries_and_undo(&mut readings);
    proposer.questions(&mut readings);
    proposer.questions_about_mail(&mut readings);
    proposer.playing(&mut readings);
    proposer.changes(&mut readings);
    proposer.changes_to_what_is_absent(&mut readings);
    proposer.facts(&mut readings);
    proposer.list_items(&mut readings);
    proposer.additions(&mut readings);
    let commanded =
        commands::intents_of(sentence, proposer.targets.iter().any(|target| target.coverage > 2)).unwrap_or_default();
    if readings.iter().any(|reading| commanded.contains(&reading.intent)) {
        readings.retain(|reading| commanded.contains(&reading.intent));
    }
    readings.truncate(MOST_READINGS);
    for reading in &mut readings {
        proposer.note_state(reading);
    }
    proposer.doubt(&mut readings);
    readings
}

impl Proposer<'_> {
    fn pleasantries_and_undo(&self, readings: &mut Vec<Reading>) {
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
