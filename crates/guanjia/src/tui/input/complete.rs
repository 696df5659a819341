//! Tab completion of slash commands and `@path` mentions.

use std::path::{Path, PathBuf};

use guanjia_messages::Msg;

use crate::tui::app::App;
use crate::tui::slash;

/// The most entries of a folder that are read for completion.
const MAX_ENTRIES: usize = 20_000;
const MAX_OFFERED: usize = 200;

/// Something that Tab can put in place of the text from `start` to the caret.
pub(in crate::tui) struct Completion {
    pub(in crate::tui) label: String,
    pub(super) start: usize,
    pub(super) text: String,
}

impl App {
    pub(super) fn completions(&self) -> Vec<Completion> {
        let typed = self.editor.before_caret();
        if let Some(begun) = slash::command_in(typed).filter(|begun| !begun.contains(' ')) {
            let offer = |name: &str| {
                let label = format!("/{name:<9}{}", self.say(&Msg::derived(format!("slash-{name}"))));
                Completion {
                    label,
                    start: 0,
                    text: format!("/{name}"),
                }
            };
            return slash::COMMANDS
                .into_iter()
                .filter(|name| name.starts_with(begun))
                .map(offer)
                .collect();
        }
        let Some((at, begun)) = mentions(typed).last() else {
            return Vec::new();
        };
        let (folder, start) = begun.split_at(begun.rfind('/').map_or(0, |slash| slash + 1));
        let start = start.to_lowercase();
        let entries = std::fs::read_dir(place(folder, self.home.as_deref()));
        let offer = |entry: std::fs::DirEntry| {
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.to_lowercase().starts_with(&start))?;
            let is_wanted = !name.contains(char::is_control) && (!name.starts_with('.') || start.starts_with('.'));
            let label = name + if entry.path().is_dir() { "/" } else { " " };
            let text = format!("@{}{label}", explicit(folder));
            is_wanted.then_some(Completion { label, start: at, text })
        };
        let mut all: Vec<Completion> = entries
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_ENTRIES)
            .filter_map(offer)
            .collect();
        all.sort_by(|a, b| a.label.cmp(&b.label));
        all.truncate(MAX_OFFERED);
        all
    }
}

/// Finds each `@` that is not inside a word such as an email address. Yields its offset and the text after it.
fn mentions(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices(['@', '＠']).filter_map(|(at, mark)| {
        let is_free = !text.get(..at)?.ends_with(|c: char| c.is_ascii_graphic());
        is_free.then_some((at, text.get(at + mark.len()..)?))
    })
}

/// Prefixes a bare relative `path` with `./`, so that it cannot be taken for an ordinary word.
fn explicit(path: &str) -> String {
    if ["/", "~/", "./", "../"].iter().any(|start| path.starts_with(start)) {
        path.to_owned()
    } else {
        format!("./{path}")
    }
}

/// Resolves a typed path, expanding a leading `~/`.
fn place(path: &str, home: Option<&Path>) -> PathBuf {
    path.strip_prefix("~/")
        .zip(home)
        .map_or_else(|| explicit(path).into(), |(rest, home)| home.join(rest))
}

/// Rewrites each `@path` in `message` as a plain path, which is the form in which the engine recognises a file.
pub(super) fn with_plain_paths(message: &str, home: Option<&Path>) -> String {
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
