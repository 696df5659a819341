//! Changing a file so that it can be changed back: both contents are journalled before the file is touched.

use std::path::{Path, PathBuf};

use guanjia_core::journal::Change;
use guanjia_core::{Context, Error, ErrorKind, Result, Run, msg};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::workspace::{Workspace, as_seen};

const VERSION: u32 = 1;

/// The ids of what a file held; `None` where there was no file. A stored format.
#[derive(Serialize, Deserialize)]
struct Swap {
    path: PathBuf,
    before: Option<i64>,
    after: Option<i64>,
}

pub(super) fn changed(path: &Path) -> Error {
    Error::new(ErrorKind::Conflict, msg!("file-changed", path = as_seen(path)))
}

/// Replaces `before` with `after`, provided that the file still holds `before` when the time comes.
pub(super) fn write(run: &mut Run, path: &Path, before: Option<Vec<u8>>, after: Vec<u8>) -> Result<()> {
    let db = run.writable()?;
    let keep = |content: &[u8]| {
        let same = "SELECT id FROM file_versions WHERE length(content) = length(?1) AND content = ?1";
        let known = db.query_row(same, [content], |row| row.get(0)).optional()?;
        known.map_or_else(
            || db.query_row("INSERT INTO file_versions (content) VALUES (?) RETURNING id", [content], |row| row.get(0)),
            Ok,
        )
    };
    let swap =
        Swap { path: path.to_owned(), before: before.as_deref().map(keep).transpose()?, after: Some(keep(&after)?) };
    intend(run, swap, before, Some(after))
}

pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    if change.version != VERSION {
        return Err(change.unreadable());
    }
    let Swap { path, before, after } = serde_json::from_value(change.data.clone())?;
    // An action may have written the file twice; reverting its second write has not reached the disk yet.
    let pending =
        run.intended().filter_map(|data| Swap::deserialize(data).ok()).filter(|swap| swap.path == path).last();
    let current = match pending {
        Some(swap) => load(run, swap.after)?,
        None => Workspace::of(run).content(&path)?,
    };
    let (old, new) = (load(run, before)?, load(run, after)?);
    // A file that is as it was before means that the change was cut off ahead of the write.
    if current != new && current != old {
        return Err(changed(&path));
    }
    intend(run, Swap { path, before: after, after: before }, current, old)
}

fn load(cx: &Context, id: Option<i64>) -> Result<Option<Vec<u8>>> {
    let read = |id| cx.db().query_row("SELECT content FROM file_versions WHERE id = ?", [id], |row| row.get(0));
    Ok(id.map(read).transpose()?)
}

fn intend(run: &mut Run, swap: Swap, expected: Option<Vec<u8>>, wanted: Option<Vec<u8>>) -> Result<()> {
    let (workspace, data) = (Workspace::of(run), serde_json::to_value(&swap)?);
    run.intend(VERSION, data, move |_| match workspace.content(&swap.path)? {
        current if current == wanted => Ok(None),
        current if current == expected => workspace.put(&swap.path, wanted.as_deref()).map(|()| None),
        _ => Err(changed(&swap.path)),
    })
}
