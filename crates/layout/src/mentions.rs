//! The `@path` mentions in a typed message.

use std::path::{Path, PathBuf};

/// Finds each `@` that is not inside a word such as an email address. Yields its offset and the text after it.
pub fn mentions(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices(['@', '＠']).filter_map(|(at, mark)| {
        let is_free = !text.get(..at)?.ends_with(|c: char| c.is_ascii_graphic());
        is_free.then_some((at, text.get(at + mark.len()..)?))
    })
}

/// Prefixes a bare relative `path` with `./`, so that it cannot be taken for an ordinary word.
pub fn explicit(path: &str) -> String {
    if ["/", "~/", "./", "../"].iter().any(|start| path.starts_with(start)) {
        path.to_owned()
    } else {
        format!("./{path}")
    }
}

/// Resolves a typed path, expanding a leading `~/`.
pub fn place(path: &str, home: Option<&Path>) -> PathBuf {
    path.strip_prefix("~/")
        .zip(home)
        .map_or_else(|| explicit(path).into(), |(rest, home)| home.join(rest))
}

/// Rewrites each `@path` in `message` as a plain path, which is the form in which the engine recognises a file.
pub fn with_plain_paths(message: &str, home: Option<&Path>) -> String {
    let mut plain = String::new();
    let mut copied = 0;
    for (at, rest) in mentions(message) {
        let word = rest
            .split(|c: char| c.is_whitespace() || "@＠，。、".contains(c))
            .next()
            .unwrap_or_default();
        let is_explicit = explicit(word) == word;
        if is_explicit || (!word.is_empty() && place(word, home).exists()) {
            plain.extend([
                message.get(copied..at).unwrap_or_default(),
                if is_explicit { "" } else { "./" },
            ]);
            copied = message.len() - rest.len();
        }
    }
    plain + message.get(copied..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_at_sign_before_a_path_is_dropped() {
        let said = "看@~/一.csv和＠~/二.csv and @Cargo.toml, mail a@/b or @sam @ five @Cargo.toml";
        let plain = "看~/一.csv和~/二.csv and @Cargo.toml, mail a@/b or @sam @ five ./Cargo.toml";
        assert_eq!(super::with_plain_paths(said, None), plain);
    }
}
