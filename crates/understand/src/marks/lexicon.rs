//! Finding the words of a sorted list in a sentence. `build.rs` makes the lists from the text files beside this one.

use std::cmp::Reverse;

use super::Span;

/// Each word, folded, with its class, in order of word.
pub(super) type Lexicon<Class> = &'static [(&'static str, Class)];

/// The entries of `lexicon` whose words start with `start`.
pub(super) fn starting_with<Class>(lexicon: Lexicon<Class>, start: &str) -> Lexicon<Class> {
    let rest = &lexicon[lexicon.partition_point(|(word, _)| *word < start)..];
    &rest[..rest.partition_point(|(word, _)| word.starts_with(start))]
}

/// Every listed word in `folded`, which is a sentence's characters: by start, the longer first. They can overlap.
pub(super) fn find<Class: Copy + Ord>(
    folded: &[char],
    chinese: Lexicon<Class>,
    english: Lexicon<Class>,
) -> Vec<(Class, Span)> {
    let is_letter = |position: usize| {
        folded
            .get(position)
            .is_some_and(|c| c.is_ascii_alphanumeric() || *c == '\'')
    };
    let chinese = folded.iter().any(|c| !c.is_ascii()).then_some(chinese);
    let english = (chinese.is_none() || folded.iter().any(char::is_ascii_alphabetic)).then_some(english);
    let mut found = Vec::new();
    for (start, first) in folded.iter().enumerate() {
        if start > 0 && is_letter(start - 1) && is_letter(start) && *first != '\'' {
            continue;
        }
        for mut entries in chinese.into_iter().chain(english) {
            let mut prefix = String::new();
            for end in start + 1..=folded.len() {
                prefix.push(folded[end - 1]);
                entries = starting_with(entries, &prefix);
                if entries.is_empty() {
                    break;
                } else if !(is_letter(end - 1) && is_letter(end)) {
                    let whole = entries.iter().take_while(|(word, _)| *word == prefix);
                    found.extend(whole.map(|(_, class)| (*class, start..end)));
                }
            }
        }
    }
    found.sort_by_key(|(class, span)| (span.start, Reverse(span.end), *class));
    found.dedup();
    found
}
