//! Writes files so that the change can be undone, and reverts such changes.
//!
//! A change set is saved and journalled before the workspace is touched. A crash can therefore leave a record of a
//! change that was never made, which an undo passes over, but never a change with no record.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_platform::files::permissions_of;
use guanjia_store::journal::Change;

use super::change_set::{ChangeSet, FileChange, JOURNAL_VERSION};
use super::contents::ContentHash;
use super::item::{Item, PendingFiles, StoredPath, same_content};
use super::{History, SHORT_WAIT, first_format};
use crate::config::keys;
use crate::plugin::{Context, Run};
use crate::services::files::Location;

/// Makes the file at `location` hold `content`, provided that it still holds `expected`.
pub fn write_file(run: &mut Run, location: &Location, expected: Option<&[u8]>, content: &[u8]) -> Result<()> {
    let mut history = History::open(run)?;
    history.turn_to(run, location.folder.as_deref())?;
    let path = history.tree.resolve(&location.path);
    let failed = |error: io::Error| Error::io(&location.real(run), &error);
    let expected = expected
        .map(|mut bytes| ContentHash::of(&mut bytes))
        .transpose()
        .map_err(failed)?;
    let before = history.current(&path, None)?;
    if !same_content(before.as_ref(), expected.map(Item::new_file).as_ref()) {
        return Err(history.changed_meanwhile(&path));
    }
    let hash = history.contents.add(&mut Cursor::new(content)).map_err(failed)?;
    let mut files = BTreeMap::new();
    history.add_missing_folders(&path, &mut files);
    files.insert(path, (before, Some(Item::new_file(hash))));
    location.note_written(run)?;
    history.schedule(run, files)
}

/// Copies files from elsewhere to new paths in the workspace. Each pair is a source and that path.
pub(crate) fn copy_files(run: &mut Run, copies: &[(PathBuf, PathBuf)]) -> Result<()> {
    let mut history = History::open_within(run, SHORT_WAIT)?;
    let mut files = BTreeMap::new();
    for (source, path) in copies {
        let mut store = || {
            let mut file = File::open(source)?;
            let mode = permissions_of(&file.metadata()?);
            Ok(Item::File {
                hash: history.contents.add(&mut file)?,
                mode: Some(mode | 0o600),
                modified: None,
            })
        };
        let item = store().map_err(|error| Error::io(source, &error))?;
        history.add_missing_folders(path, &mut files);
        files.insert(path.clone(), (None, Some(item)));
    }
    history.schedule(run, files)
}

/// Takes back a write, a copy or a command's changes, provided that every file is still as it was left.
pub fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let mut history = History::open_within(run, SHORT_WAIT)?;
    let id = match change.version {
        JOURNAL_VERSION => ChangeSet::id_in(&change.data),
        first_format::JOURNAL_VERSION => {
            history.convert_first_format(run, run.db())?;
            first_format::id_of(&change.data)
        }
        _ => None,
    };
    let id = id.ok_or_else(|| change.unreadable())?;
    let done = ChangeSet::load(&history.folder, &id).ok_or_else(|| expired(run))?;
    history.turn_to(run, done.folder.as_deref())?;
    let mut files = BTreeMap::new();
    for FileChange {
        path: StoredPath(path),
        before,
        after,
    } in done.files
    {
        match &before {
            Some(Item::File { hash, .. }) if !history.contents.has(hash) => return Err(expired(run)),
            Some(Item::Unkept { .. }) => {
                let message = msg!("file-not-kept", path = &*history.tree.real(&path));
                return Err(Error::new(ErrorKind::Limit, message));
            }
            _ => {}
        }
        // An action may have changed a file twice, and the reversal of its second change is not on the disk yet.
        let current = match run.state::<PendingFiles>().get(&history.tree.real(&path)) {
            Some(pending) => pending.clone(),
            None => history.current(&path, after.as_ref())?,
        };
        // A file may also be in its earlier state, if the change was interrupted before reaching it.
        if !same_content(current.as_ref(), after.as_ref()) && !same_content(current.as_ref(), before.as_ref()) {
            return Err(history.changed_meanwhile(&path));
        }
        files.insert(path, (current, before));
    }
    if done.reaches_outside {
        run.remark(msg!("undo-workspace-only"));
    }
    history.schedule(run, files)
}

fn expired(cx: &Context) -> Error {
    let days = cx.config().get(keys::HISTORY_DAYS);
    let mib = cx.config().get(keys::HISTORY_MIB);
    Error::new(
        ErrorKind::NotFound,
        msg!("file-history-expired", days = days, mib = mib),
    )
}

/// For each path, what it holds and what it is to hold.
pub(super) type Transitions = BTreeMap<PathBuf, (Option<Item>, Option<Item>)>;

impl History {
    /// Reads the item at `path` and stores its bytes, unless `expected` says that the file is too large to keep.
    pub(super) fn current(&mut self, path: &Path, expected: Option<&Item>) -> Result<Option<Item>> {
        let Some(entry) = self.tree.metadata(path) else {
            return Ok(None);
        };
        let contents = if matches!(expected, Some(Item::Unkept { .. })) {
            None
        } else {
            Some(&mut self.contents)
        };
        let item = self.tree.read(path, &entry, contents);
        item.map(Some).map_err(|error| Error::io(&self.tree.real(path), &error))
    }

    pub(super) fn changed_meanwhile(&self, path: &Path) -> Error {
        Error::new(
            ErrorKind::Conflict,
            msg!("rewrite-changed", path = &*self.tree.real(path)),
        )
    }

    /// Adds the folders that writing `path` would make, so that an undo removes them too.
    pub(super) fn add_missing_folders(&self, path: &Path, files: &mut Transitions) {
        for folder in path.ancestors().skip(1) {
            if !folder.as_os_str().is_empty() && self.tree.metadata(folder).is_none() {
                files.insert(folder.to_owned(), (None, Some(Item::Folder { mode: None })));
            }
        }
    }

    /// Saves the change set, and queues the file operations to run after the journal entry has been committed.
    pub(super) fn schedule(mut self, run: &mut Run, files: Transitions) -> Result<()> {
        let mut change_set = ChangeSet::new(run.unix_time(), self.open_folder.as_deref())?;
        for (path, (before, after)) in files {
            run.state::<PendingFiles>().insert(self.tree.real(&path), after.clone());
            change_set.files.push(FileChange {
                path: StoredPath(path),
                before,
                after,
            });
        }
        self.contents.commit()?;
        change_set.save(&self.folder)?;
        self.count_growth(run)?;
        run.change_outside(JOURNAL_VERSION, change_set.journal_data(), move |cx| {
            let mut history = History::open(cx)?;
            history.turn_to(cx, change_set.folder.as_deref())?;
            history.apply(&change_set.files)?;
            Ok(None)
        })
    }

    /// Brings each path to its `after` state, having first checked that none has been changed by something else.
    fn apply(&mut self, files: &[FileChange]) -> Result<()> {
        for FileChange {
            path: StoredPath(path),
            before,
            after,
        } in files
        {
            let current = self.current(path, before.as_ref())?;
            let is_folder_in_use = matches!(current, Some(Item::Folder { .. })) && after.is_none();
            let is_expected = [before, after]
                .iter()
                .any(|state| same_content(current.as_ref(), state.as_ref()));
            if !is_expected && !is_folder_in_use {
                return Err(self.changed_meanwhile(path));
            }
        }
        let failed = |path: &Path, error: io::Error| Error::io(&self.tree.real(path), &error);
        for FileChange {
            path: StoredPath(path),
            after,
            ..
        } in files.iter().rev()
        {
            self.tree
                .make_way(path, after.as_ref())
                .map_err(|error| failed(path, error))?;
        }
        for FileChange {
            path: StoredPath(path),
            after,
            ..
        } in files
        {
            if let Some(item) = after {
                self.tree
                    .put(path, item, &self.contents)
                    .map_err(|error| failed(path, error))?;
            }
        }
        // A read-only folder gets its mode only when it has been filled.
        for FileChange {
            path: StoredPath(path),
            after,
            ..
        } in files.iter().rev()
        {
            if let Some(Item::Folder { mode: Some(mode) }) = after {
                self.tree
                    .set_folder_mode(path, *mode)
                    .map_err(|error| failed(path, error))?;
            }
        }
        Ok(())
    }
}
