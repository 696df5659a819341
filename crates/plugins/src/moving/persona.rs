//! Imports another assistant's persona by appending it to the owner's `persona.md`.

use std::path::Path;

use guanjia_engine::Context;
use guanjia_engine::data::moving;
use guanjia_engine::plugin::ImportItems;
use guanjia_engine::services::rewrite::Rewrite;
use guanjia_messages::{Result, msg};

const FILES: [&str; 2] = ["IDENTITY.md", "SOUL.md"];
/// What is not imported, and gets a warning: OpenClaw's rules for its own tools, and its raw daily notes.
const LEFT: [&str; 2] = ["AGENTS.md", "memory"];

/// Adds to `found` a rewrite of `persona.md`, if the folder `source` has persona text that the file lacks.
pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    let left = LEFT
        .map(|name| source.join(name))
        .into_iter()
        .filter(|path| path.exists());
    found
        .warnings
        .extend(left.map(|path| cx.say(msg!("import-left", path = &*path))));
    let mut rewrite = Rewrite::new(cx, "persona.md".into(), None)?;
    let own = rewrite.before.clone().unwrap_or_default();
    let mut added = Vec::new();
    for name in FILES {
        match moving::text_of(&source.join(name))?.as_deref().map(str::trim) {
            None | Some("") => {}
            Some(text) if own.contains(text) => found.known += 1,
            Some(text) => added.push(text.to_owned()),
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    let added = added.join("\n\n");
    rewrite.after = Some(format!("{}\n\n{added}\n", own.trim_end()).trim_start().to_owned());
    found.add("moving", cx.say(msg!("arrival-persona", text = added)), rewrite)
}
