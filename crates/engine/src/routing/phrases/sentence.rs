//! A sentence as the matcher reads it. Its characters are folded, so that differences such as case and width do not
//! matter, and each position maps back to the original text.

use std::cell::OnceCell;

use guanjia_when::Shape;
use guanjia_when::text::{fold_char, is_han};

pub(super) struct Sentence<'a> {
    text: &'a str,
    folded: Vec<char>,
    /// The byte at which each character starts, and then the text's length.
    offsets: Vec<usize>,
    times: Vec<OnceCell<Vec<(usize, Shape)>>>,
}

/// Whether `c` is a soft mark: a space or punctuation that may stand between any two parts of a template.
pub(super) fn is_soft(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ':')
}

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let folded: Vec<char> = text.chars().map(fold_char).collect();
        let offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        Self {
            text,
            times: vec![OnceCell::new(); folded.len() + 1],
            folded,
            offsets,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.folded.len()
    }

    pub(super) fn get(&self, at: usize) -> Option<char> {
        self.folded.get(at).copied()
    }

    pub(super) fn before(&self, at: usize) -> Option<char> {
        self.get(at.checked_sub(1)?)
    }

    /// The owner's own characters from `start` up to `end`.
    pub(super) fn words(&self, start: usize, end: usize) -> &'a str {
        let offset = |at: usize| self.offsets.get(at).copied().unwrap_or(self.text.len());
        self.text.get(offset(start)..offset(end)).unwrap_or_default()
    }

    pub(super) fn rest(&self, start: usize) -> &'a str {
        self.words(start, self.len())
    }

    /// The position that is `bytes` after `start`.
    pub(super) fn advance(&self, start: usize, bytes: usize) -> usize {
        let target = self.offsets.get(start).map_or(self.text.len(), |offset| offset + bytes);
        self.offsets.partition_point(|offset| *offset < target)
    }

    pub(super) fn skip_soft(&self, mut at: usize) -> usize {
        while self.get(at).is_some_and(is_soft) {
            at += 1;
        }
        at
    }

    /// Whether `at` falls inside a Latin word or a number.
    pub(super) fn is_mid_word(&self, at: usize) -> bool {
        match (self.before(at), self.get(at)) {
            (Some(before), Some(here)) => {
                let in_word = |c: char| c.is_ascii_alphanumeric() || (c.is_alphabetic() && c < '\u{250}');
                in_word(before) && (in_word(here) || here == '\'')
            }
            _ => false,
        }
    }

    /// Whether the space at `at` stands for a comma in text that began at `start`, as it does in much typed Chinese.
    pub(super) fn starts_clause(&self, start: usize, at: usize) -> bool {
        let is_chinese = |mut run: std::ops::Range<usize>| run.all(|at| self.get(at).is_some_and(is_han));
        self.get(at) == Some(' ') && at >= start + 2 && is_chinese(at - 1..at) && is_chinese(at + 1..at + 4)
    }

    /// Returns the end of `literal` if it is at `at`. Soft marks between its characters are skipped, except inside a
    /// Latin word.
    pub(super) fn literal(&self, mut at: usize, literal: &str) -> Option<usize> {
        for wanted in literal.chars().map(fold_char) {
            let in_word = wanted.is_ascii_alphanumeric() && self.before(at).is_some_and(|c| c.is_ascii_alphanumeric());
            while !in_word && self.get(at).is_some_and(|c| c != wanted && is_soft(c)) {
                at += 1;
            }
            (self.get(at)? == wanted).then(|| at += 1)?;
        }
        Some(at)
    }

    /// The ends and shapes of the time expressions that start at `at`, longest first.
    pub(super) fn times(&self, at: usize) -> &[(usize, Shape)] {
        let find = || {
            // The tail of 十二點 is not 二點.
            let numeral = |c: Option<char>| c.is_some_and(|c| "零〇一二两三四五六七八九十百千".contains(c));
            if self.is_mid_word(at) || (numeral(self.before(at)) && numeral(self.get(at))) {
                return Vec::new();
            }
            guanjia_when::prefixes(self.rest(at))
                .iter()
                .map(|prefix| (self.advance(at, prefix.len), prefix.shape))
                .collect()
        };
        self.times.get(at).map_or(&[], |cell| cell.get_or_init(find))
    }
}
