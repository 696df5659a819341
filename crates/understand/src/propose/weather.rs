//! Questions about the weather.

use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, Span};
use crate::reading::{Intent, Reading, Support};
use crate::times::Time;

impl Proposer<'_> {
    /// The forecast for one of `days`, or for today if there are none.
    pub(super) fn weather(&self, days: &[&Time]) -> Option<Reading> {
        let sentence = self.sentence;
        let follows_up = self.dialogue.last_question.as_deref() == Some("weather");
        // The 風 of 風景 is no wind.
        let is_in_another_word = |word: &Span| {
            sentence.is_chinese
                && sentence
                    .cue_from(Cue::Keep, word.start, sentence.len())
                    .is_some_and(|end| end > word.end)
        };
        if sentence.spans(Cue::Weather).iter().all(is_in_another_word) && !follows_up {
            return None;
        }
        // In "is tomorrow warmer than today", today is only for comparison.
        let today = self.dialogue.now.date();
        let time = days
            .iter()
            .copied()
            .max_by_key(|time| (time.first.date() != today, time.marks.len()));
        let known = sentence.known_places().first().map(|mark| mark.span.clone());
        let place = known.clone().or_else(|| self.unknown_place(Cue::AboutWeather));
        let arguments = json!({
            "when": time.map(|time| &time.words),
            "place": place.as_ref().map(|place| sentence.text(place)),
        });
        let mut reading = Reading::of(Intent::Weather, "weather", arguments);
        let mut explained = sentence.spans_of(&[Cue::AboutWeather, Cue::Here]);
        explained.extend(place.clone());
        let spare = self.spare_words(&[Cue::Weather], &explained).len();
        reading.note("place", &format!("{} {}", known.is_some(), place.is_some()));
        reading.note_count("spare words", spare);
        // "It is cold out" is a remark.
        let asks = sentence.may_ask() || sentence.has(Cue::Forecast) || self.dialogue.last_question.is_some();
        reading.note("shape", &format!("{} {asks} {}", spare.min(3), time.is_some()));
        reading.note_count("clauses", sentence.clauses().len());
        self.note_time(&mut reading, time, None);
        reading.is_a_guess = !asks;
        if spare == 0 && self.is_only_a_question() {
            reading.support = Support::Asked;
        }
        Some(reading)
    }
}
