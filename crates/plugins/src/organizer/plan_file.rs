//! Writes and reads a plan as text that the owner can edit or save. `//` starts a comment, since no path contains it.
//!
//! ```text
//! /home/mei/Downloads
//!
//! 文件/發票/  // the reason
//!     scan.pdf  // 1234 1767225600 0
//! ```

use std::path::Path;

use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};

use super::name::{Name, spelled};
use super::plan::Plan;
use super::planning::Board;
use super::root;
use super::survey::{MAX_ENTRIES, Stamp, Survey};

pub(super) fn write(cx: &Context, plan: &Plan) -> String {
    let mut lines: Vec<String> = cx
        .say(msg!("tidy-file-help"))
        .lines()
        .map(|line| format!("// {line}"))
        .collect();
    lines.push(spelled(&plan.root));
    for group in &plan.groups {
        lines.push(format!("\n{}/  // {}", spelled(&group.folder), group.why));
        lines.extend(group.files.iter().map(|file| {
            let (size, seconds, nanoseconds) = file.1;
            format!("    {}  // {size} {seconds} {nanoseconds}", spelled(&file.0))
        }));
    }
    lines.join("\n") + "\n"
}

/// Parses the plan in `text` and checks it against the folder's current contents. A line that fails the check is left
/// out with a warning.
pub(super) fn read<'a>(cx: &'a Context<'a>, text: &str) -> Result<Board<'a>> {
    let mut lines = (1_usize..)
        .zip(text.split(if text.contains('\n') { '\n' } else { '\r' }))
        .filter_map(|(number, line)| {
            let (path, comment) = line.split_once("//").unwrap_or((line, ""));
            Some((number, path.trim(), comment.trim())).filter(|(_, path, _)| !path.is_empty())
        });
    let first = lines.next().filter(|(_, path, _)| path.starts_with('/'));
    let (_, root, _) = first.ok_or_else(|| Error::invalid(msg!("tidy-file-no-root")))?;
    let lines: Vec<_> = lines.take(2 * MAX_ENTRIES + 1).collect();
    let root = root::checked(cx, &Name::from(root.to_owned()))?;
    if lines.len() > 2 * MAX_ENTRIES {
        return Err(Error::invalid(msg!(
            "tidy-too-many",
            path = &*root,
            limit = MAX_ENTRIES
        )));
    }
    let is_recursive = lines
        .iter()
        .any(|(_, path, _)| path.contains('/') && !path.ends_with('/'));
    let mut board = Board::new(cx, Survey::of(cx, root, is_recursive)?);
    let mut heading = None;
    for (number, path, comment) in lines {
        if path.ends_with('/') {
            let why = if comment.is_empty() {
                cx.say(msg!("why-owner"))
            } else {
                comment.to_owned()
            };
            heading = Some((Name::from(path.to_owned()), why));
            continue;
        }
        let placed = match &heading {
            Some((folder, why)) => board.place_path(&Name::from(path.to_owned()), stamp(comment), folder, why),
            None => Err(msg!("bad-no-heading")),
        };
        if let Err(why) = placed {
            board.warn(msg!("tidy-file-line", line = number, path = Path::new(path), why = why));
        }
    }
    Ok(board)
}

fn stamp(comment: &str) -> Option<Stamp> {
    let mut numbers = comment.split_whitespace();
    Some((
        numbers.next()?.parse().ok()?,
        numbers.next()?.parse().ok()?,
        numbers.next()?.parse().ok()?,
    ))
}
