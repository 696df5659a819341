//! Converts file names, which can be any bytes, to and from text. Also has the rules for which names clash, and for the
//! names of the folders that a plan creates.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use guanjia_messages::text::visible;
use guanjia_platform::files::name_from_bytes;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub(super) const MAX_FOLDER_CHARS: usize = 60;
/// Characters that are not allowed in names on Windows, or on drives that are shared with it.
const FORBIDDEN: &str = "\\:*?\"<>|";
const RESERVED: [&str; 4] = ["con", "prn", "aux", "nul"];

/// A path that is serialized as one line of text without losing any bytes. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub(super) struct Name(pub(super) PathBuf);

impl std::ops::Deref for Name {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

/// Returns the path as text, with `\xNN` for each byte that would otherwise be invisible, lost or misread.
pub(super) fn spelled(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let mut text = String::new();
    let escape = |text: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let mut buffer = [0; 4];
            let is_at_an_end = at == 0 || at + c.len_utf8() == bytes.len();
            let whole = &*c.encode_utf8(&mut buffer);
            let is_plain =
                c.is_ascii_graphic() && c != '\\' || !c.is_ascii() && !c.is_whitespace() && visible(whole) == whole;
            if is_plain || (matches!(c, ' ' | '\u{3000}') && !is_at_an_end) {
                text.push(c)
            } else {
                escape(&mut text, whole.as_bytes())
            }
            at += c.len_utf8();
        }
        escape(&mut text, chunk.invalid());
        at += chunk.invalid().len();
    }
    text
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        spelled(&name)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        let mut pieces = text.split("\\x");
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            match piece
                .split_at_checked(2)
                .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
            {
                Some((byte, rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
                None => bytes.extend(b"\\x".iter().chain(piece.as_bytes())),
            }
        }
        Self(name_from_bytes(bytes).into())
    }
}

/// Returns a key that is equal for two names that macOS, Windows or a sync service would treat as the same.
pub(super) fn clash_key(name: &OsStr) -> Vec<u8> {
    match name.to_str() {
        Some(text) if !text.is_ascii() => text
            .nfd()
            .collect::<String>()
            .to_uppercase()
            .to_lowercase()
            .nfc()
            .collect::<String>()
            .into(),
        _ => name.as_encoded_bytes().to_ascii_lowercase(),
    }
}

/// Normalizes a name or path (for case, width and Chinese script) so that words can be searched for in it.
pub(super) fn folded(name: impl AsRef<OsStr>) -> String {
    guanjia_when::text::fold(&name.as_ref().to_string_lossy().nfc().collect::<String>())
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().map(folded).unwrap_or_default()
}

/// Whether a new folder of this name would be visible, portable and plainly a folder.
pub(super) fn is_legal_folder(name: &OsStr) -> bool {
    let Some(name) = name.to_str() else { return false };
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_port = stem
        .strip_prefix("com")
        .or(stem.strip_prefix("lpt"))
        .is_some_and(|rest| rest.parse::<u8>().is_ok());
    name.chars().count() <= MAX_FOLDER_CHARS
        && name == name.trim()
        && name == visible(name)
        && !name.contains(|c| FORBIDDEN.contains(c))
        && !(name.starts_with(['.', '~', '-']) || name.ends_with('.') || is_port || RESERVED.contains(&stem.as_str()))
        && !super::survey::is_bundle(name.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_from_their_spelling() {
        for bytes in [
            &b" a\\x41\n\xff b "[..],
            "帳單 一月\u{3000}".as_bytes(),
            "\u{202e}👨‍👩‍👧".as_bytes(),
            b"\\x",
        ] {
            let text = spelled(name_from_bytes(bytes.to_vec()).as_ref());
            assert!(text == text.trim() && text == visible(&text), "{text:?}");
            assert_eq!(Name::from(text).as_os_str().as_encoded_bytes(), bytes);
        }
    }

    #[test]
    fn case_and_unicode_form_clash_and_scripts_do_not() {
        let clash = |a: &str, b: &str| clash_key(a.as_ref()) == clash_key(b.as_ref());
        assert!(clash("Café.TXT", "cafe\u{301}.txt") && clash("\u{212a}", "k") && !clash("帳單", "帐单"));
    }

    #[test]
    fn a_new_folder_is_visible_and_portable() {
        for bad in [
            ".trash",
            "a:b",
            "CON",
            "com1.x",
            "a.",
            " a",
            "-rf",
            "~",
            "a\nb",
            "a\u{202e}",
            "x.app",
            &"長".repeat(61),
        ] {
            assert!(!is_legal_folder(bad.as_ref()), "{bad}");
        }
        assert!(
            ["發票 2026", "Company", "v1.2", "🐱"]
                .iter()
                .all(|good| is_legal_folder(good.as_ref()))
        );
    }
}
