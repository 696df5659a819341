//! A quick test of whether a word can be in a sentence, so that most of a template is never built.

use guanjia_when::text::fold_char;

use super::sentence::is_soft;

const SLOTS: usize = 4096;
/// Stands before the first character of a word, which may be anywhere in the sentence.
const ANY: char = '\0';

/// The characters of a sentence, and each pair of neighbours among them, folded and hashed. Soft marks are left out.
pub(super) struct CharacterPairs(Box<[bool; SLOTS]>);

fn slot(before: char, character: char) -> usize {
    (before as usize * 131 + character as usize) % SLOTS
}

fn telling_characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(fold_char).filter(|character| !is_soft(*character))
}

impl CharacterPairs {
    pub(super) fn of(sentence: &str) -> Self {
        let mut slots = Box::new([false; SLOTS]);
        let mut before = ANY;
        for character in telling_characters(sentence) {
            slots[slot(ANY, character)] = true;
            slots[slot(before, character)] = true;
            before = character;
        }
        Self(slots)
    }

    /// Whether the sentence may hold `word`. If this says no, it certainly does not.
    pub(super) fn may_hold(&self, word: &str) -> bool {
        let mut before = ANY;
        for character in telling_characters(word) {
            if !self.0[slot(before, character)] {
                return false;
            }
            before = character;
        }
        true
    }
}
