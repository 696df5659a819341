//! The known places that a sentence names.

use super::{Cue, Sentence, Span, overlaps};
use crate::places::{self, Place};

pub(crate) struct PlaceMark {
    pub(crate) span: Span,
    pub(crate) place: &'static Place,
}

impl Sentence {
    /// Whether every word is part of a time, a cue word or a known place.
    pub(crate) fn is_all_marked(&self) -> bool {
        let is_a_place = |word: &Span| self.known_places().iter().any(|mark| overlaps(&mark.span, word));
        let words = self.unexplained(&[]);
        // Looking for places is not worth it in a sentence that is mostly a title.
        words.is_empty()
            || (self.has_any(&[Cue::Weather, Cue::Clock]) && words.iter().all(|word| is_a_place(&word.span)))
    }

    /// The known places in it, in order.
    pub(crate) fn known_places(&self) -> &[PlaceMark] {
        self.places.get_or_init(|| {
            let mut found: Vec<PlaceMark> = Vec::new();
            for token in &self.tokens {
                let start = token.span.start;
                if found.last().is_some_and(|last| start < last.span.end) {
                    continue;
                }
                let rest = self.text(&(start..self.len()));
                if let Some((bytes, place)) = places::leading(&rest) {
                    let length = rest.get(..bytes).unwrap_or_default().chars().count();
                    let span = start..start + length;
                    // 幾天母親節 does not name 天母, nor 週三義大利 三義.
                    let takes_part_of =
                        |time: &Span| overlaps(time, &span) && (time.start < span.start || time.end > span.end);
                    if !self.times.iter().any(|time| takes_part_of(&time.core)) {
                        found.push(PlaceMark { span, place });
                    }
                }
            }
            found
        })
    }
}
