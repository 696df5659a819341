//! Imports skills from another assistant's folder, each with the other text files in its folder.

use std::path::Path;

use guanjia_engine::Context;
use guanjia_engine::plugin::ImportItems;
use guanjia_engine::services::rewrite::Rewrite;
use guanjia_messages::{Result, msg, text};

use super::skill::{FOLDER, Shelf, Skill, is_hidden, text_of};

const MAX_FILES: usize = 200;

/// Adds to `found` the skills in `source` that the owner does not have yet. Their files are not written here.
pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    // OpenClaw also keeps skills next to its workspace. A skill inside the workspace takes precedence.
    let beside = source.parent().filter(|root| root.join("openclaw.json").exists());
    let mut own = Shelf::of(cx).skills;
    std::iter::once(source)
        .chain(beside)
        .try_for_each(|place| take_from(cx, &place.join(FOLDER), &mut own, found))
}

/// Adds each skill in `root` that is not in `own` to both `found` and `own`.
fn take_from(cx: &Context, root: &Path, own: &mut Vec<Skill>, found: &mut ImportItems) -> Result<()> {
    let shelf = Shelf::at(root);
    found
        .warnings
        .extend(shelf.faults.into_iter().map(|fault| cx.say(fault)));
    for skill in shelf.skills {
        let place = skill.path.parent().unwrap_or(&skill.path);
        if own.iter().any(|own| own.name == skill.name || own.path == skill.path) {
            found.known += 1;
            continue;
        }
        let from = root.join(place);
        let mut files = Vec::new();
        // Skip hidden files, which may hold secrets, and nested skills, which are imported separately.
        let belongs_to_skill =
            |entry: &walkdir::DirEntry| !is_hidden(entry) && !entry.path().join(super::skill::FILE).exists();
        let entries = walkdir::WalkDir::new(&from)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(belongs_to_skill);
        for file in entries.flatten().filter(|entry| !entry.file_type().is_dir()) {
            let text = text_of(file.path()).filter(|_| file.file_type().is_file() && files.len() < MAX_FILES);
            let path = Path::new(FOLDER).join(file.path().strip_prefix(root).unwrap_or(place));
            // A file is copied only if it was read as text and would not overwrite one of the owner's.
            match Rewrite::new(cx, path, text)? {
                rewrite @ Rewrite {
                    before: None,
                    after: Some(_),
                    ..
                } => files.push(rewrite),
                _ => found.warnings.push(cx.say(msg!("skill-file-left", path = file.path()))),
            }
        }
        let label = msg!(
            "arrival-skill",
            name = &skill.name,
            description = text::shorten(&skill.description, 100)
        );
        // A skill is offered only if the file that defines it is among those to be copied.
        if files.iter().any(|file| file.path.ends_with(&skill.path)) {
            found.add("skills", cx.say(label), files)?;
            own.push(skill);
        }
    }
    Ok(())
}
