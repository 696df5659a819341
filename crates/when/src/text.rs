//! Folding text, so that script, width and case make no difference to a comparison.

/// The Simplified form of each character from U+4E00 to U+9FFF. The data is OpenCC's (Apache-2.0), through hanconv.
static COMMON: &[char] = include!(concat!(env!("OUT_DIR"), "/common.rs"));
/// The other Traditional characters, in order, each with its Simplified form.
static RARE: &[(char, char)] = include!(concat!(env!("OUT_DIR"), "/rare.rs"));

/// Folds one character to one character: half-width, lower case, a straight apostrophe, Simplified.
#[inline]
pub fn fold_char(c: char) -> char {
    match c {
        '\0'..='\x7f' => c.to_ascii_lowercase(),
        '\u{4E00}'..='\u{9FFF}' => COMMON[c as usize - 0x4E00],
        _ => fold_uncommon(c),
    }
}

fn fold_uncommon(c: char) -> char {
    match c {
        '\u{3000}' => ' ',
        '‘' | '’' => '\'',
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).map_or(c, |narrow| narrow.to_ascii_lowercase()),
        _ if is_han(c) => RARE
            .binary_search_by_key(&c, |row| row.0)
            .map_or(c, |index| RARE[index].1),
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Folds every character. The result has as many characters as `text`, but not always as many bytes.
pub fn fold(text: &str) -> String {
    text.chars().map(fold_char).collect()
}

/// Whether `c` is a Chinese character.
pub fn is_han(c: char) -> bool {
    matches!(c, '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
        || ('\u{20000}'..='\u{323AF}').contains(&c)
}
