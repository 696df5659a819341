//! A [`Line`] of a notice, and the cue words in it. `words.txt` lists them, and says what each class is for.

use std::ops::Range;
use std::sync::OnceLock;

use guanjia_when::text::{fold, fold_char};

/// Positions of characters in a line.
pub(super) type Span = Range<usize>;

macro_rules! cues {
    ($($cue:ident)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Cue { $($cue,)* }

        const CUE_NAMES: &[&str] = &[$(stringify!($cue),)*];
    };
}

cues! {
    Announcement Request TakeIn Deadline DeadlineBefore DeadlineAfter Window Bring Record Past Former Unchanged Moved SameHour Cancelled
    Closure Promotion Guarantee ForOthers Restricted Away Hours Arrival Muster Departure EveryTime SameDay NextDay Starting Ending Evening TimeLabel PlaceLabel SubjectLabel
    Greeting Through FractionBefore FractionAfter ThisWeek ForThatDay Filler
    LeadIn WholeWord Vague Genre PlaceBefore PlaceAfter PlaceIn BookingCode
}

impl Cue {
    /// Its words, folded, the longest first. Each class is read when it is first needed, as most sentences need one or none.
    fn words(self) -> &'static [Vec<char>] {
        static WORDS: [OnceLock<Vec<Vec<char>>>; CUE_NAMES.len()] = [const { OnceLock::new() }; CUE_NAMES.len()];
        WORDS[self as usize].get_or_init(|| words_of(CUE_NAMES[self as usize]))
    }
}

fn words_of(class: &str) -> Vec<Vec<char>> {
    let list = include_str!("words.txt")
        .lines()
        .find_map(|line| line.strip_prefix(class)?.strip_prefix(": "));
    let listed = list.unwrap_or_default().split('|').filter(|word| !word.is_empty());
    let mut words: Vec<Vec<char>> = listed.map(|word| fold(word).chars().collect()).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    words
}

pub(super) struct Line {
    original: Vec<char>,
    /// Half-width, lower case and Simplified, character for character.
    pub(super) folded: Vec<char>,
}

impl Line {
    pub(super) fn new(text: &str) -> Self {
        let original: Vec<char> = text.trim().chars().collect();
        Self {
            folded: original
                .iter()
                .map(|c| if c.is_whitespace() { ' ' } else { fold_char(*c) })
                .collect(),
            original,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.folded.len()
    }

    pub(super) fn whole(&self) -> Span {
        0..self.len()
    }

    pub(super) fn text(&self, span: &Span) -> String {
        self.original.get(span.clone()).unwrap_or_default().iter().collect()
    }

    pub(super) fn folded_text(&self, span: &Span) -> String {
        self.folded.get(span.clone()).unwrap_or_default().iter().collect()
    }

    /// The folded character at `position`, or a space past either end.
    pub(super) fn at(&self, position: usize) -> char {
        self.folded.get(position).copied().unwrap_or(' ')
    }

    /// Whether `position` is between two letters of a Latin word.
    pub(super) fn splits_a_word(&self, position: usize) -> bool {
        position > 0 && self.at(position - 1).is_ascii_alphabetic() && self.at(position).is_ascii_alphabetic()
    }

    /// The end of the longest word of `cue` that starts at `start` and ends by `limit`.
    pub(super) fn word_at(&self, cue: Cue, start: usize, limit: usize) -> Option<usize> {
        let rest = self.folded.get(start..limit).filter(|_| !self.splits_a_word(start))?;
        let words = cue.words().iter().filter(|word| rest.starts_with(word));
        words
            .map(|word| start + word.len())
            .find(|end| !self.splits_a_word(*end))
    }

    /// The first word of `cue` within `span`.
    pub(super) fn find(&self, cue: Cue, span: &Span) -> Option<Span> {
        span.clone()
            .find_map(|start| Some(start..self.word_at(cue, start, span.end)?))
    }

    pub(super) fn has(&self, cue: Cue, span: &Span) -> bool {
        self.find(cue, span).is_some()
    }

    pub(super) fn count(&self, cue: Cue) -> usize {
        self.whole()
            .filter(|start| self.word_at(cue, *start, self.len()).is_some())
            .count()
    }

    /// The word of `cue` that `span` starts with, spaces apart.
    pub(super) fn opening(&self, cue: Cue, span: &Span) -> Option<Span> {
        let start = span.clone().find(|position| self.at(*position) != ' ')?;
        Some(start..self.word_at(cue, start, span.end)?)
    }

    /// The longest word of `cue` that `span` ends with, spaces and a colon apart.
    pub(super) fn closing(&self, cue: Cue, span: &Span) -> Option<Span> {
        let end = span.clone().rfind(|position| !" :".contains(self.at(*position)))? + 1;
        let ends_there = |start: &usize| cue.words().iter().any(|word| self.folded[*start..end] == **word);
        let start = (span.start.max(end.saturating_sub(24))..end)
            .find(|start| !self.splits_a_word(*start) && ends_there(start))?;
        Some(start..end)
    }

    /// Whether there is no letter or digit in `span`.
    pub(super) fn is_blank(&self, span: &Span) -> bool {
        !span.clone().any(|position| self.at(position).is_alphanumeric())
    }

    /// `span`, widened on both sides up to the nearest character that `is_a_break`.
    fn widened(&self, span: &Span, is_a_break: impl Fn(usize) -> bool) -> Span {
        let start = (0..span.start)
            .rfind(|position| is_a_break(*position))
            .map_or(0, |position| position + 1);
        start
            ..(span.end..self.len())
                .find(|position| is_a_break(*position))
                .unwrap_or(self.len())
    }

    fn ends_a_sentence(&self, position: usize) -> bool {
        let is_a_title = || {
            let before = self.folded_text(&(position.saturating_sub(5)..position));
            ["dr", "mr", "mrs", "ms", "prof", "st"].contains(&before.rsplit(' ').next().unwrap_or_default())
        };
        let is_full_stop = self.at(position) == '.'
            && !is_a_title()
            && self.at(position + 1) == ' '
            && self
                .original
                .get(position + 2)
                .is_none_or(|next| !next.is_lowercase() && !next.is_ascii_digit());
        "。;!?".contains(self.at(position)) || is_full_stop
    }

    pub(super) fn sentence_around(&self, span: &Span) -> Span {
        self.widened(span, |position| self.ends_a_sentence(position))
    }

    /// The part of a sentence between two commas.
    pub(super) fn clause_around(&self, span: &Span) -> Span {
        let is_in_a_number = |position: usize| {
            position > 0
                && self.at(position - 1).is_ascii_digit()
                && self.at(position + 1).is_ascii_digit()
                && self.original[position] == ','
        };
        self.widened(span, |position| {
            self.ends_a_sentence(position) || (self.at(position) == ',' && !is_in_a_number(position))
        })
    }

    /// The cells of a table's row. A line of any other kind is one cell.
    pub(super) fn cells(&self) -> Vec<Span> {
        let mut cells = Vec::new();
        let mut start = 0;
        for end in self
            .whole()
            .filter(|position| "|｜\t".contains(self.original[*position]))
            .chain([self.len()])
        {
            cells.push(start..end);
            start = end + 1;
        }
        cells
    }

    /// If the line is a label of the class `cue` with a value, the span of that value.
    pub(super) fn value_of(&self, cue: Cue) -> Option<Span> {
        const LONGEST_LABEL: usize = 16;
        let label = self.find(cue, &(0..self.len().min(LONGEST_LABEL)))?;
        let is_a_symbol = !self.at(label.start).is_alphanumeric();
        let colon = (label.end..label.end + 3)
            .find(|position| self.at(*position) == ':')
            .filter(|colon| self.is_blank(&(label.end..*colon)));
        let start = colon.map(|colon| colon + 1).or(is_a_symbol.then_some(label.end))?;
        Some(start..self.len()).filter(|value| !self.is_blank(value))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_class_has_words() {
        assert!(super::CUE_NAMES.iter().all(|class| !super::words_of(class).is_empty()));
    }
}
