//! Tab completion of slash commands and `@path` mentions.

use guanjia_layout::mentions::{explicit, mentions, place};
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
