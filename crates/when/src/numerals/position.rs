//! A place in a list, as people say it.

use crate::text::fold;

const ORDINALS: [&str; 10] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];

/// Parses the whole of `text` as an ordinal, counting from 1: 第二個, "the second one", "2nd".
pub fn ordinal(text: &str) -> Option<usize> {
    let text = fold(text.trim());
    let word = text.strip_prefix("the ").unwrap_or(&text);
    let word = word.strip_suffix(" one").unwrap_or(word);
    if let Some(index) = ORDINALS.iter().position(|ordinal| *ordinal == word) {
        return Some(index + 1);
    }
    let (number, endings): (&str, &[&str]) = match word.strip_prefix('第') {
        Some(number) => (number.trim_start(), &["个", "项", "件", "笔", "条", "则"]),
        None => (word, &["st", "nd", "rd", "th"]),
    };
    let (length, value) = super::leading(number)?;
    endings
        .contains(&number.get(length..)?.trim_start())
        .then(|| value.parse().ok())?
}
