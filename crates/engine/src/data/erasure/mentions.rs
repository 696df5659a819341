//! Recognises a forgotten fact in other texts, word for word or in nearly the same words. `redact` uses this to decide
//! what to remove. Texts are compared folded, that is, ignoring case and Traditional or Simplified forms.

use std::collections::BTreeSet;

use guanjia_when::text::{fold, is_han};

use crate::search::distinctive_terms;

/// The share of a fact's terms, by weight, that a text must contain to count as stating the fact.
const LEAST_SHARE: f64 = 0.75;
/// A fact that weighs less than this, by `weight_of`, is only recognised word for word.
const LEAST_WEIGHT: f64 = 3.0;
/// A fact shorter than this only matches as a whole word, since it would be found inside too many other words.
const LEAST_CHARS: usize = 4;

/// A matcher for the mentions of one forgotten fact.
pub(super) struct Mentions {
    /// The fact, folded.
    words: String,
    /// The fact's distinctive terms: its pairs of Chinese characters, and its other words.
    terms: BTreeSet<String>,
    /// The facts that are still remembered, folded. Text that quotes one of them does not count as a mention.
    standing: Vec<String>,
}

impl Mentions {
    pub(super) fn new(words: &str, standing: &[String]) -> Self {
        let mut terms = distinctive_terms(words);
        // These only link a fact's words, as in "I'm", "Mei's" and "has".
        terms.retain(|term| !matches!(term.as_str(), "am" | "m" | "s" | "have" | "has"));
        Self {
            words: fold(words.trim()),
            terms,
            standing: standing.iter().map(|fact| fold(fact.trim())).collect(),
        }
    }

    /// Whether the same fact has been remembered again.
    pub(super) fn still_stands(&self) -> bool {
        self.standing.contains(&self.words)
    }

    pub(super) fn is_exactly(&self, text: &str) -> bool {
        fold(text.trim()) == self.words
    }

    /// Whether `text` has the fact word for word.
    pub(super) fn is_quoted_in(&self, text: &str) -> bool {
        let mut text = fold(text);
        if self.words.chars().count() < LEAST_CHARS {
            return text.split_whitespace().any(|word| word == self.words) && self.words.parse::<i64>().is_err();
        }
        for longer in self
            .standing
            .iter()
            .filter(|fact| fact.contains(&self.words) && **fact != self.words)
        {
            text = text.replace(longer, " ");
        }
        text.contains(&self.words)
    }

    /// Whether `text` has the fact, most of its distinctive terms, or a long number from it such as a code.
    pub(super) fn is_stated_in(&self, text: &str) -> bool {
        if self.is_quoted_in(text) {
            return true;
        }
        let text = fold(text);
        self.is_paraphrased_in(&text) && {
            let others = self.standing.iter().filter(|fact| **fact != self.words);
            self.is_paraphrased_in(&others.fold(text, |text, fact| text.replace(fact, " ")))
        }
    }

    fn is_paraphrased_in(&self, folded: &str) -> bool {
        let has = |term: &&String| {
            if term.contains(is_han) {
                return folded.contains(term.as_str());
            }
            let mut words = folded.split(|c: char| !c.is_alphanumeric() || is_han(c));
            words.any(|word| word.trim_end_matches('s') == term.trim_end_matches('s'))
        };
        let found: Vec<&String> = self.terms.iter().filter(has).collect();
        let whole = weight_of(self.terms.iter());
        found.iter().any(|term| is_code(term))
            || (whole >= LEAST_WEIGHT && weight_of(found.into_iter()) >= whole * LEAST_SHARE)
    }
}

/// Returns the weight of `terms`. A Chinese character counts once however many pairs it is in, and any other word
/// counts as two characters.
fn weight_of<'a>(terms: impl Iterator<Item = &'a String>) -> f64 {
    let (chinese, others): (Vec<&String>, Vec<&String>) = terms.partition(|term| term.contains(is_han));
    let characters: BTreeSet<char> = chinese.iter().flat_map(|term| term.chars()).collect();
    (characters.len() + 2 * others.len()) as f64
}

/// Whether `term` has four digits or more, and is not a year.
fn is_code(term: &str) -> bool {
    let is_year = term.parse().is_ok_and(|number: u32| (1900..2100).contains(&number));
    term.bytes().filter(u8::is_ascii_digit).count() >= 4 && !is_year
}

#[cfg(test)]
mod tests {
    use super::Mentions;

    #[test]
    fn a_fact_is_found_in_other_words_but_not_in_a_text_that_only_shares_some() {
        for (fact, text, is_stated) in [
            ("我對花生過敏", "對了，我吃花生會過敏", true),
            ("我對花生過敏", "买花生酱", false),
            (
                "I am allergic to peanuts",
                "Since you're ALLERGIC to peanut, skip it",
                true,
            ),
            ("I am allergic to peanuts", "buy peanuts", false),
            ("保險箱密碼是4821", "是 4821 沒錯", true),
            ("我2026年搬家", "2026-12-23", false),
            ("我住在台南", "台南天氣", false),
            ("my gate code word is red", "my gate code word is blue", false),
        ] {
            let mentions = Mentions::new(fact, &["My gate code word is blue".to_owned()]);
            assert_eq!(mentions.is_stated_in(text), is_stated, "{fact} in {text}");
        }
    }
}
