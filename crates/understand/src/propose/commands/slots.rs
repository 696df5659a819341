//! Filling a [`Command`]'s slots with times and paths.

use guanjia_when::Shape;

use super::Command;
use crate::marks::{Sentence, Span, TimeMark};
use crate::times;

pub(super) const DAYS: &[Shape] = &[Shape::Day, Shape::Span];
/// Whatever can say when something is.
pub(super) const MOMENTS: &[Shape] = &[Shape::Day, Shape::Span, Shape::DayPart, Shape::Hour, Shape::Offset];
pub(super) const LENGTHS: &[Shape] = &[Shape::Duration];

impl Command<'_> {
    /// Takes the time beside its keys, which must be of one of `shapes`, as the argument `name`.
    pub(super) fn with_time(mut self, name: &str, shapes: &[Shape]) -> Option<Self> {
        let original = self.sentence();
        // The 1 of "move reminder 1 to 3pm" is no part of a time, so the times are looked for again without it.
        let is_muddled = original.times.iter().any(|time| self.has_taken(&time.span));
        let remarked = is_muddled.then(|| original.without(self.taken()));
        let sentence = remarked.as_ref().unwrap_or(original);
        let fits = |time: &TimeMark| {
            (shapes.contains(&time.shape) || time.shape == Shape::Impossible)
                && self.taken().any(|own| follows_closely(original, own, &time.span))
        };
        let marks: Vec<usize> = (0..sentence.times.len())
            .filter(|mark| fits(&sentence.times[*mark]))
            .collect();
        let words = match marks[..] {
            [] => return None,
            [only] => sentence.times[only].words.clone(),
            _ => {
                let is_of_them_all = |time: &times::Time| {
                    time.marks.len() == marks.len() && marks.iter().all(|mark| time.marks.contains(mark))
                };
                let mut combinations = times::combinations(sentence, self.proposer.dialogue).into_iter();
                combinations.find(is_of_them_all)?.words
            }
        };
        self.slots
            .extend(marks.iter().map(|mark| sentence.times[*mark].span.clone()));
        Some(self.with(name, words))
    }

    /// The same, if the sentence has such a time.
    pub(super) fn with_any_time(self, name: &str, shapes: &[Shape]) -> Self {
        self.clone().with_time(name, shapes).unwrap_or(self)
    }

    /// The first word that starts as a path does.
    pub(super) fn path(&self) -> Option<Span> {
        let text = &self.sentence().folded;
        let starts_one = |start: &usize| {
            let is_after_a_word = *start > 0 && text[start - 1].is_ascii_graphic() && !",:".contains(text[start - 1]);
            !is_after_a_word
                && matches!(
                    text[*start..],
                    ['~', ..] | ['/', _, ..] | ['.', '/', ..] | ['.', '.', '/', ..]
                )
        };
        let start = (0..text.len()).find(starts_one)?;
        let length = text[start..].iter().take_while(|c| !" ,。里".contains(**c)).count();
        (text[start] != '~' || length == 1 || text[start + 1] == '/').then_some(start..start + length)
    }
}

/// Whether `span` is in the clause of `key`, or has only spaces between itself and it.
pub(super) fn follows_closely(sentence: &Sentence, key: &Span, span: &Span) -> bool {
    sentence.share_a_clause(key, Some(span))
        || sentence.after_spaces(key.end) == span.start
        || sentence.after_spaces(span.end) == key.start
}
