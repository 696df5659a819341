//! Imports facts from the memory files of two other assistants, Hermes Agent and OpenClaw.

use std::collections::HashSet;
use std::path::Path;

use guanjia_engine::Context;
use guanjia_engine::data::moving;
use guanjia_engine::plugin::ImportItems;
use guanjia_messages::{Result, msg};
use guanjia_when::text::fold;

use super::fact::{Fact, MAX_FACT_CHARS};

/// The files to read, in order. Those about the owner come last, since newer facts are the first to reach the model.
const FILES: [&str; 4] = ["memories/MEMORY.md", "MEMORY.md", "memories/USER.md", "USER.md"];

/// Splits a memory file into entries at lines of `§`. A file with no such line is split into Markdown paragraphs and
/// list items, without its headings.
fn entries(text: &str) -> Vec<String> {
    let is_marked = text.lines().any(|line| line.trim() == "§");
    let mut entries = vec![String::new()];
    for line in text.lines().map(str::trim) {
        let item = ["- ", "* ", "+ "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark))
            .filter(|_| !is_marked);
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        let is_break = if is_marked {
            line == "§"
        } else {
            line.is_empty() || line == "---" || is_heading
        };
        entries.extend((is_break || item.is_some()).then(String::new));
        if let Some(entry) = entries.last_mut().filter(|_| !is_break) {
            *entry = format!("{entry} {}", item.unwrap_or(line));
        }
    }
    entries
}

/// Splits `entry` into parts that each fit in a fact, between sentences where possible.
fn parts(entry: &str) -> Vec<String> {
    let mut parts: Vec<Vec<char>> = Vec::new();
    for sentence in entry.split_inclusive(['。', '.', '；', ';']) {
        for piece in sentence.chars().collect::<Vec<_>>().chunks(MAX_FACT_CHARS) {
            match parts
                .last_mut()
                .filter(|last| last.len() + piece.len() <= MAX_FACT_CHARS)
            {
                Some(last) => last.extend(piece),
                None => parts.push(piece.to_vec()),
            }
        }
    }
    parts
        .iter()
        .map(|part| String::from_iter(part).trim().to_owned())
        .filter(|part| !part.is_empty())
        .collect()
}

/// Adds the new facts in the folder `source` to `found`, and counts those that are already known.
pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    let mut known: HashSet<String> = Fact::all(cx)?.iter().map(|fact| fold(&fact.text)).collect();
    for name in FILES {
        let text = moving::text_of(&source.join(name))?.unwrap_or_default();
        for fact in entries(&text).iter().flat_map(|entry| parts(entry.trim())) {
            if known.insert(fold(&fact)) {
                found.add("memory", cx.say(msg!("arrival-fact", text = &fact)), fact)?;
            } else {
                found.known += 1;
            }
        }
    }
    Ok(())
}
