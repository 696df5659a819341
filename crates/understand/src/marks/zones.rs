//! The time zone that a sentence's hours are said in: "4pm London time", 美東時間早上九點.

use super::{Sentence, Span};

/// Words that make a place's name that of its clock.
const CLOCK_WORDS: [&str; 4] = [" time", "时间", "时区", "的时间"];
const ABBREVIATIONS: [&str; 8] = ["est", "edt", "pst", "pdt", "cet", "jst", "utc", "gmt"];

#[derive(Clone)]
pub(crate) struct ZoneMark {
    pub(crate) span: Span,
    /// Its IANA name.
    pub(crate) name: &'static str,
}

impl Sentence {
    /// The zone that is named beside an hour, or in a clause of its own.
    pub(crate) fn zone(&self) -> Option<ZoneMark> {
        // Looking for places is slow, and few sentences have one of these words.
        let text = self.folded_text(&(0..self.len()));
        if !CLOCK_WORDS.iter().any(|word| text.contains(word)) && !self.has_word(&ABBREVIATIONS) {
            return None;
        }
        self.known_places().iter().find_map(|place| {
            let span = self.as_a_clock(&place.span)?;
            let mut hours = self
                .times
                .iter()
                .filter(|time| guanjia_when::has_time_of_day(&time.words));
            let is_beside_an_hour =
                hours.any(|hour| self.share_a_clause(&span, Some(&hour.span)) || self.stands_alone(&span));
            let name = place.place.zone;
            is_beside_an_hour.then_some(ZoneMark { span, name })
        })
    }

    /// Whether `span` has a clause to itself, as in 是芝加哥時間喔.
    fn stands_alone(&self, span: &Span) -> bool {
        let others = self.unexplained(std::slice::from_ref(span));
        others.iter().all(|word| !self.share_a_clause(span, Some(&word.span)))
    }

    /// The words for the clock of the place at `place`, if the sentence has them.
    fn as_a_clock(&self, place: &Span) -> Option<Span> {
        let name = self.folded_text(place);
        if ABBREVIATIONS.contains(&name.as_str()) || CLOCK_WORDS.iter().any(|word| name.ends_with(word)) {
            return Some(place.clone());
        }
        let after = self.folded_text(&(place.end..self.len()));
        let word = CLOCK_WORDS.iter().find(|word| after.starts_with(*word))?;
        Some(place.start..place.end + word.chars().count())
    }
}
