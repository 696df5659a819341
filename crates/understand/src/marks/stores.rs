//! The words that lead up to where something is kept, as 加到我的 does to 日曆. They are no part of a title.

use super::{Cue, Sentence, Span};

impl Sentence {
    /// Each word for the calendar or the todos that follows 到我的 or the like, as one cue with those words and their verb.
    pub(super) fn stores_with_their_leads(&self) -> Vec<(Cue, Span)> {
        let with_its_lead = |cue: Cue, word: Span| {
            let ['在' | '到' | '进' | '入', '我', '的'] = self.folded[word.start.checked_sub(3)?..word.start]
            else {
                return None;
            };
            let preposition = word.start - 3;
            let verbs = [preposition, preposition + 1].map(|end| self.cue_up_to(Cue::Add, end, 0));
            Some((cue, verbs.into_iter().flatten().min().unwrap_or(preposition)..word.end))
        };
        let words = |cue: Cue| {
            self.spans(cue)
                .into_iter()
                .filter_map(move |word| with_its_lead(cue, word))
        };
        words(Cue::Calendar).chain(words(Cue::Todo)).collect()
    }
}
