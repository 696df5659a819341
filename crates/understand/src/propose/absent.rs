//! Cancelling or moving something that is not stored. The tool then says so, which tells the owner more than "not
//! understood" would, and keeps "move the dentist to Friday" from being taken for a new event.

use serde_json::json;

use super::Proposer;
use super::wording::ASKING;
use crate::marks::{Cue, Span, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::Time;
use crate::titles::{self, Title};

impl Proposer<'_> {
    pub(super) fn changes_to_what_is_absent(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let names_a_record = self
            .targets
            .iter()
            .any(|target| target.coverage > 1 || !target.time_marks.is_empty());
        if names_a_record || sentence.clauses().len() > 1 {
            return;
        }
        if sentence.has(Cue::Cancel) {
            readings.extend(self.absent(Cue::Cancel, None));
        }
        // The 移 of 移除 moves nothing.
        let removals = sentence.spans(Cue::Delete);
        let is_a_move = |word: &Span| !removals.iter().any(|removal| overlaps(removal, word));
        if sentence.spans(Cue::Move).iter().any(is_a_move) {
            let last_mark = sentence.times.len().saturating_sub(1);
            let new_time = self.times.iter().find(|time| time.marks == [last_mark]);
            readings.extend(new_time.and_then(|time| self.absent(Cue::Move, Some(time))));
        }
    }

    /// The change that the words of the class `verb` ask for, which is a move if there is a `new_time`.
    fn absent(&self, verb: Cue, new_time: Option<&Time>) -> Option<Reading> {
        let sentence = self.sentence;
        let verbs = sentence.spans(verb);
        let request = [
            verbs.clone(),
            sentence.spans(Cue::Pointer),
            new_time.map(|time| time.spans(sentence)).unwrap_or_default(),
        ]
        .concat();
        // "The 8am alarm" has no name but its time and its kind, so those are left in when there is nothing else.
        let mut describing: Vec<Span> = [request.clone(), sentence.spans_of(&ASKING)].concat();
        describing.extend(sentence.times.iter().map(|time| time.span.clone()));
        describing.extend(self.list_names().pop().map(|list| list.span));
        let mut pieces = titles::pieces(sentence, &describing);
        if pieces.is_empty() && sentence.has_any(&[Cue::Alarm, Cue::Remind, Cue::Timer, Cue::ListWord]) {
            pieces = titles::pieces(sentence, &request);
        }
        let name = Title::of(sentence, &pieces, Vec::new());
        // The tools take a bare number for an id.
        let is_in_a_title = self
            .targets
            .iter()
            .any(|target| target.record.title.contains(&name.text));
        if is_in_a_title || !name.text.contains(char::is_alphabetic) {
            return None;
        }
        let mut reading = match new_time {
            Some(time) => Reading::of(
                Intent::Absent,
                "agenda.move",
                json!({"id": name.text, "when": time.words}),
            ),
            None => Reading::of(Intent::Absent, "agenda.remove", json!({"id": name.text})),
        };
        name.note_on(&mut reading, sentence, verbs.first());
        for word in &verbs {
            reading.note(verb.name(), &sentence.folded_text(word));
        }
        reading.note_if("something was just said", self.dialogue.it.is_some());
        Some(reading)
    }
}
