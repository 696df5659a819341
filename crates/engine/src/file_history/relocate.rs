//! Moves, copies or removes a file or a whole folder, so that the change can be undone.

use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Result, msg};

use super::History;
use super::item::Item;
use super::listing::Listing;
use super::write::Transitions;
use crate::config::keys;
use crate::plugin::{Context, Run};
use crate::services::files::Location;

/// What to do with a file or folder.
pub enum Relocation<'a> {
    /// Put it here, where there must be nothing yet.
    MoveTo(&'a Location),
    /// Put a copy here, where there must be nothing yet.
    CopyTo(&'a Location),
    /// Remove it. Its content stays in the history for as long as an undo is possible.
    Remove,
}

/// Does `relocation` with what is at `source`.
pub fn relocate(run: &mut Run, source: &Location, relocation: Relocation) -> Result<()> {
    let mut history = History::open(run)?;
    history.turn_to(run, source.folder.as_deref())?;
    let from = history.tree.resolve(&source.path);
    let items = history.items_from(run, &from)?;
    let mut removals = Transitions::new();
    if !matches!(relocation, Relocation::CopyTo(_)) {
        source.note_written(run)?;
        removals.extend(
            items
                .iter()
                .map(|(within, item)| (joined(&from, within), (Some(item.clone()), None))),
        );
    }
    let (Relocation::MoveTo(target) | Relocation::CopyTo(target)) = relocation else {
        return history.schedule(run, removals);
    };
    target.note_written(run)?;
    history.turn_to(run, target.folder.as_deref())?;
    let to = history.tree.resolve(&target.path);
    if history.tree.metadata(&to).is_some() {
        return Err(history.changed_meanwhile(&to));
    }
    let mut additions = Transitions::new();
    history.add_missing_folders(&to, &mut additions);
    additions.extend(
        items
            .into_iter()
            .map(|(within, item)| (joined(&to, &within), (None, Some(item)))),
    );
    // The new files are made first, so that a kill in between leaves both and never neither.
    history.schedule(run, additions)?;
    if removals.is_empty() {
        return Ok(());
    }
    let mut history = History::open_within(run, super::SHORT_WAIT)?;
    history.turn_to(run, source.folder.as_deref())?;
    history.schedule(run, removals)
}

/// `join` would add a slash for an empty `within`.
fn joined(start: &Path, within: &Path) -> PathBuf {
    start.iter().chain(within).collect()
}

impl History {
    /// Stores what is at `path` and under it, and returns each item by its path from there.
    fn items_from(&mut self, cx: &Context, path: &Path) -> Result<Vec<(PathBuf, Item)>> {
        let real = self.tree.real(path);
        let limit = cx.config().get(keys::HISTORY_MIB).div_ceil(2);
        let too_large = || {
            Error::new(
                ErrorKind::Limit,
                msg!("relocate-too-large", path = &*real, limit = limit),
            )
        };
        let top = self.tree.metadata(path).ok_or_else(|| self.changed_meanwhile(path))?;
        let mut paths = vec![PathBuf::new()];
        if top.is_dir() {
            let folder = self
                .tree
                .root
                .open_dir(path)
                .map_err(|error| Error::io(&real, &error))?;
            let listing = Listing::of(&folder);
            if !listing.fits_in(limit << 20) {
                return Err(too_large());
            }
            paths.extend(listing.entries.into_iter().map(|(within, _)| within));
        } else if top.len() > limit << 20 {
            return Err(too_large());
        }
        let mut items = Vec::new();
        for within in paths {
            match self.current(&joined(path, &within), None)? {
                Some(Item::Unkept { .. } | Item::Special) => return Err(too_large()),
                item => items.extend(item.map(|item| (within, item))),
            }
        }
        Ok(items)
    }
}
