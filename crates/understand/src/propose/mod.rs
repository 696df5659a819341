//! Proposing readings. Each module here builds those of one family from the marks, and notes the evidence for each.
//! An unlikely reading is proposed too, and the ranking chooses. Only a plain command rules some out beforehand.

mod absent;
mod adding;
mod asking;
mod changing;
mod clock;
mod commands;
mod doubts;
mod editing;
mod ending;
mod ending_together;
mod events;
mod facts;
mod following;
mod hours;
mod items;
mod lengths;
mod lists;
mod mail;
mod moving;
mod named_lists;
mod names;
mod outright;
mod playing;
mod repeats;
mod several;
mod shared_times;
mod unfinished;
mod weather;
mod wording;
mod world;

use serde_json::json;

pub(crate) use several::several;
pub(crate) use unfinished::{drops_the_request, finished, may_finish_a_request};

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

/// The readings of a whole message as one request.
pub(crate) fn whole(sentence: &Sentence, dialogue: &Dialogue) -> Vec<Reading> {
    let mut proposer = Proposer::new(sentence, dialogue);
    let mut readings = proposer.everyday_readings();
    // What is asked for outright has no rival, not even "no request", unless a command explains every word.
    let is_open = readings.iter().any(|reading| reading.intent == Intent::Nothing);
    readings.extend(
        proposer
            .commands()
            .into_iter()
            .filter(|command| is_open || command.is_exact),
    );
    proposer.with_their_evidence(readings)
}

/// The readings of one part of a message with several requests.
fn part(sentence: &Sentence, dialogue: &Dialogue) -> Vec<Reading> {
    let mut proposer = Proposer::new(sentence, dialogue);
    let readings = proposer.everyday_readings();
    proposer.with_their_evidence(readings)
}

impl<'a> Proposer<'a> {
    fn new(sentence: &'a Sentence, dialogue: &'a Dialogue<'a>) -> Self {
        Self {
            sentence,
            dialogue,
            times: times::combinations(sentence, dialogue),
            targets: Vec::new(),
        }
    }

    /// Every reading but those of commands.
    fn everyday_readings(&mut self) -> Vec<Reading> {
        let mut readings = self.plain_addition();
        if readings.is_empty() {
            self.targets = names::targets(self.sentence, self.dialogue, &self.times, self.numbered_record());
            readings = self.every_reading();
        }
        readings.truncate(MOST_READINGS);
        readings
    }

    fn with_their_evidence(&self, mut readings: Vec<Reading>) -> Vec<Reading> {
        for reading in &mut readings {
            self.note_state(reading);
        }
        self.doubt(&mut readings);
        readings
    }

    /// The readings of a plain command to add to the agenda. It is about no record, so none is looked for.
    fn plain_addition(&self) -> Vec<Reading> {
        if self.plainly_says_nothing() {
            return Vec::from_iter(self.unfinished());
        }
        let mut readings = Vec::new();
        let commanded = outright::intents_of(self.sentence, true).unwrap_or_default();
        if commanded.is_empty() || commanded.contains(&Intent::AddFact) {
            return readings;
        }
        if commanded.contains(&Intent::AddItems) {
            self.list_items(&mut readings);
        }
        self.additions(&mut readings);
        readings.retain(|reading| commanded.contains(&reading.intent));
        readings
    }

    fn every_reading(&self) -> Vec<Reading> {
        let mut readings = vec![Reading::new(Intent::Nothing, Vec::new())];
        self.pleasantries(&mut readings);
        self.questions(&mut readings);
        self.questions_about_mail(&mut readings);
        self.playing(&mut readings);
        self.changes(&mut readings);
        self.changes_to_what_is_absent(&mut readings);
        self.facts(&mut readings);
        self.list_items(&mut readings);
        self.additions(&mut readings);
        let names_a_record = self.targets.iter().any(|target| target.coverage > 2);
        let commanded = outright::intents_of(self.sentence, names_a_record).unwrap_or_default();
        if readings.iter().any(|reading| commanded.contains(&reading.intent)) {
            readings.retain(|reading| commanded.contains(&reading.intent));
        } else {
            readings.extend(self.unfinished());
        }
        readings
    }

    /// Whether only filler comes before the sentence's first word of the class `cue`.
    fn opens_with(&self, cue: Cue) -> bool {
        let first = self.sentence.spans(cue).into_iter().next();
        first.is_some_and(|word| crate::titles::trimmed(self.sentence, 0..word.start).is_empty())
    }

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
            // In "a little brighter thanks" the thanks only close a request.
            reading.is_a_guess = sentence.clauses().len() == 1
                && words.iter().all(|word| word.start > 0)
                && sentence.unexplained_words(&[]) > 0;
            readings.push(reading);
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
