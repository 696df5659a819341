//! Helpers for text that people and models wrote: shortening it, escaping it for display, and searching it.

use std::fmt::Write;

use guanjia_when::Lang;
use guanjia_when::text::{fold, fold_char, is_han};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Truncates `text` to `limit` graphemes, and appends … if it was cut. Use this instead of truncating by hand.
pub fn shorten(text: &str, limit: usize) -> String {
    let mut graphemes = text.graphemes(true);
    let kept: String = graphemes.by_ref().take(limit).collect();
    if graphemes.next().is_some() { kept + "…" } else { kept }
}

/// Escapes `text` as [`visible`] does and truncates it to `width` terminal cells, ending in … when cut.
pub fn clip(text: &str, width: usize) -> String {
    let text = visible(text);
    if text.width() <= width {
        return text;
    }
    let mut room = width.saturating_sub(1);
    let fits = |grapheme: &&str| room.checked_sub(grapheme.width()).map(|left| room = left).is_some();
    text.graphemes(true)
        .take_while(fits)
        .chain((width > 0).then_some("…"))
        .collect()
}

/// Turns `name` into a file name that is safe in any folder, HTTP header or terminal.
pub fn file_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|c| if is_hidden(c) || "/\\\"".contains(c) { '_' } else { c })
        .collect();
    // A long name is cut at the front, to keep its extension.
    safe.get(safe.ceil_char_boundary(safe.len().saturating_sub(200))..)
        .unwrap_or_default()
        .to_owned()
}

/// Checks a model's `words` for invented numbers and length. They must have from 1 to `limit` characters, and every
/// number of 10 or more in them must appear in `material`.
pub fn is_sound(words: &str, limit: usize, material: &str) -> bool {
    let figures = |text: &str| -> Vec<u64> {
        text.split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok())
            .collect()
    };
    let known = figures(material);
    // A single digit is usually a count of the items, or an hour on the twelve-hour clock.
    (1..=limit).contains(&words.chars().count())
        && figures(words)
            .iter()
            .all(|figure| *figure < 10 || known.contains(figure))
}

/// Makes `text` one line that is safe to show, by escaping control, text-direction and invisible characters.
pub fn visible(text: &str) -> String {
    spell_out(text, is_hidden)
}

/// Like [`visible`], but line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    spell_out(text, |c| is_hidden(c) && !matches!(c, '\n' | '\t'))
}

pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        )
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

fn spell_out(text: &str, hidden: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = if hidden(c) {
            write!(shown, "{}", c.escape_default())
        } else {
            shown.write_char(c)
        };
    }
    shown
}

/// Extracts and parses the JSON object in a model's reply. Servers without structured output wrap it in prose or a code
/// fence.
pub fn json_in<T: serde::de::DeserializeOwned>(reply: &str) -> Option<T> {
    serde_json::from_str(reply.get(reply.find('{')?..=reply.rfind('}')?)?).ok()
}

/// Whether a spreadsheet would take `cell` for a formula, or for a signed number.
pub fn starts_formula(cell: &str) -> bool {
    cell.trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Guesses the language of `text`, or returns `None` if it has no words. A Chinese name or two does not make an English
/// sentence Chinese, and "OK" is said in both.
pub fn language_of(text: &str) -> Option<Lang> {
    if text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .eq_ignore_ascii_case("ok")
    {
        return None;
    }
    let english_words = text
        .split_whitespace()
        .filter(|word| word.chars().all(|c| c.is_ascii_alphabetic()))
        .count();
    let starts_in_chinese = text.chars().find(|c| c.is_alphabetic()).is_some_and(is_han);
    if starts_in_chinese || text.chars().filter(|c| is_han(*c)).count() >= english_words.max(1) {
        Some(Lang::ZhTw)
    } else {
        text.as_bytes()
            .windows(2)
            .any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
            .then_some(Lang::En)
    }
}

/// Returns the candidate that `typo` most resembles.
pub fn nearest<'a>(typo: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typo = shorten(typo, 100);
    let likeness = |candidate: &str| {
        let last_part = candidate.rsplit('.').next().unwrap_or(candidate);
        strsim::normalized_damerau_levenshtein(&typo, candidate)
            .max(0.9 * strsim::normalized_damerau_levenshtein(&typo, last_part))
    };
    candidates
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Returns the items whose name matches `words`, ignoring differences of script, case and character width.
///
/// An exact name beats one that only contains the words.
pub fn named_by<T>(words: &str, items: Vec<T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let words = fold(words.trim());
    let (exact, others): (Vec<T>, Vec<T>) = items.into_iter().partition(|item| fold(name(item)) == words);
    if !exact.is_empty() {
        return exact;
    }
    others
        .into_iter()
        .filter(|item| has_words(name(item), &words))
        .collect()
}

/// Whether `name` has each of `words` in it, ignoring differences of script, case and character width.
pub fn has_words(name: &str, words: &str) -> bool {
    test_for_words(words)(name)
}

/// [`has_words`] for trying the same `words` on many names.
pub fn test_for_words(words: &str) -> impl Fn(&str) -> bool + use<> {
    let words = fold(words);
    move |name| {
        // Most names lack one of the characters, which shows without folding them into a new string.
        let has_character = |wanted: char| wanted.is_whitespace() || name.chars().any(|own| fold_char(own) == wanted);
        if !words.chars().all(has_character) {
            return false;
        }
        let name = fold(name);
        words.split_whitespace().all(|word| starts_a_word(&name, word))
    }
}

/// Whether `word` is in `text` other than from the middle of a Latin word: "pay" is in "payment", "it" not in "visit".
fn starts_a_word(text: &str, word: &str) -> bool {
    let latin = |c: char| c.is_ascii_alphabetic();
    text.match_indices(word)
        .any(|(at, _)| !word.starts_with(latin) || !text.get(..at).is_some_and(|before| before.ends_with(latin)))
}

/// Returns the HTTP and HTTPS addresses that appear in `text`.
pub fn addresses_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_graphic() || "<>\"".contains(c));
    let address = |word: &'_ str| {
        let start = ["https://", "http://"]
            .iter()
            .filter_map(|scheme| word.find(scheme))
            .min()?;
        Some(
            word.get(start..)?
                .trim_end_matches(['.', ',', ';', '!', '?', ')', '\''])
                .to_owned(),
        )
    };
    words.filter_map(address).collect()
}
