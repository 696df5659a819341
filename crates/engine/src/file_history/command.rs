//! Recording what a command does to the workspace, by comparing snapshots from before and after it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cap_std::fs::Dir;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use serde::{Deserialize, Serialize};

use super::change_set::{ChangeSet, FileChange, JOURNAL_VERSION};
use super::item::{Item, Nanoseconds, StoredPath, same_content};
use super::listing::Listing;
use super::snapshot::{Delta, SECOND, Snapshot, Stamp, nanoseconds_of};
use super::{History, read_json, write_json};
use crate::config::keys;
use crate::plugin::{Context, Run};

/// The most that the workspace may hold for a command to be undoable. The history has room for this much from before
/// the command and this much from after it.
fn max_workspace_bytes(cx: &Context) -> u64 {
    (cx.config().get(keys::HISTORY_MIB) << 20) / 2
}

/// Whether `folder` is small enough for the changes of a command in it to be undone. This changes nothing.
pub fn can_undo_commands(cx: &Context, folder: &Path) -> bool {
    match Dir::open_ambient_dir(folder, cap_std::ambient_authority()) {
        Ok(root) => {
            let last_size = read_json::<LastSize>(&LastSize::file(&cx.home().file_history()));
            match last_size.filter(|last| last.is_current(&root)) {
                Some(last) => last.bytes <= max_workspace_bytes(cx),
                None => Listing::of(&root).fits_in(max_workspace_bytes(cx)),
            }
        }
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    }
}

/// The size of the workspace when the last command ended. As long as no folder has changed, it can be used instead of
/// listing the workspace again.
///
/// A file may have grown in place. [`CommandWatch::begin`] finds that out before anything is run.
#[derive(Serialize, Deserialize)]
struct LastSize {
    bytes: u64,
    folders: Vec<(StoredPath, Stamp)>,
}

impl LastSize {
    fn file(history: &Path) -> PathBuf {
        history.join("workspace-size.json")
    }

    fn of(root: &Dir, listing: &Listing) -> Option<Self> {
        let mut folders = vec![(StoredPath(".".into()), Stamp::of(&root.dir_metadata().ok()?))];
        for (path, metadata) in listing.entries.iter().filter(|(_, metadata)| metadata.is_dir()) {
            folders.push((StoredPath(path.clone()), Stamp::of(metadata)));
        }
        Some(Self {
            bytes: listing.total_bytes()?,
            folders,
        })
    }

    fn is_current(&self, root: &Dir) -> bool {
        self.folders.iter().all(|(path, stamp)| {
            root.symlink_metadata(&path.0)
                .is_ok_and(|now| Stamp::of(&now) == *stamp)
        })
    }
}

/// The files that a command touched, as paths within the workspace.
#[derive(Default)]
pub struct ChangedFiles {
    /// The files that the command created or changed.
    pub written: Vec<PathBuf>,
    /// The files that the command removed.
    pub deleted: Vec<PathBuf>,
}

/// What is needed to record a command whose process is killed. It is stored as `running.json` while the command runs.
#[derive(Serialize, Deserialize)]
struct Marker {
    change_set: ChangeSet,
    /// How the workspace differed from the saved snapshot when the command began.
    delta: Delta,
}

/// Tracks the changes that a running command makes to the workspace. It holds the history's lock, so no other guanjia
/// process changes the workspace meanwhile.
pub struct CommandWatch {
    history: History,
    before: Snapshot,
    /// `None` if the workspace was too large to keep.
    change_set: Option<ChangeSet>,
    /// The file `running.json`, whose time says when the command was last known to be alive.
    marker: Option<File>,
}

impl CommandWatch {
    /// Saves the open `folder` or the workspace as it is, and journals the call under `summary`, so that it can be
    /// undone even if this process is killed. It fails if the command was promised to be `undoable` and no longer is.
    ///
    /// The saved snapshot may be of another folder. Its stamps then match nothing, and every file is read.
    pub fn begin(
        run: &mut Run,
        folder: Option<&Path>,
        summary: String,
        undoable: bool,
        reaches_outside: bool,
    ) -> Result<Self> {
        let mut history = History::open(run)?;
        history.turn_to(run, folder)?;
        let _ = fs::remove_file(LastSize::file(&history.folder));
        let (listing, saved) = std::thread::scope(|scope| {
            let saved = scope.spawn(|| history.last_snapshot());
            (Listing::of(&history.tree.root), saved.join().ok().flatten())
        });

        if !listing.fits_in(max_workspace_bytes(run)) {
            if undoable {
                return Err(Error::new(ErrorKind::Conflict, msg!("workspace-outgrew-history")));
            }
            let mut before = Snapshot::default();
            before.apply(&history.capture(&listing, &before, 0)?);
            run.journal_now(summary, None)?;
            return Ok(Self {
                history,
                before,
                change_set: None,
                marker: None,
            });
        }
        let is_first = saved.is_none();
        let mut before = saved.unwrap_or_default();
        let mut delta = history.capture(&listing, &before, u64::MAX)?;
        before.apply(&delta);
        if is_first || delta.is_large() {
            history.save_snapshot(&before)?;
            delta = Delta::default();
        }
        let change_set = ChangeSet {
            reaches_outside,
            ..ChangeSet::new(run.unix_time(), folder)?
        };
        let marker = Marker { change_set, delta };
        write_json(&history.marker_file(), &marker)?;
        let change_set = marker.change_set;
        run.journal_now(summary, Some((JOURNAL_VERSION, change_set.journal_data())))?;
        let marker = File::open(history.marker_file()).ok();
        Ok(Self {
            history,
            before,
            change_set: Some(change_set),
            marker,
        })
    }

    /// Notes that the command is still running. Call it several times a second.
    pub fn heartbeat(&self) {
        if let Some(marker) = &self.marker {
            let _ = marker.set_modified(SystemTime::now());
        }
    }

    /// Records what has changed, once the command has ended.
    pub fn finish(mut self, cx: &Context) -> Result<ChangedFiles> {
        let files = match self.change_set {
            Some(change_set) => self.history.record(cx, change_set, &self.before, Nanoseconds::MAX)?,
            None => {
                let delta = self
                    .history
                    .capture(&Listing::of(&self.history.tree.root), &self.before, 0)?;
                differences(&self.before, delta, Nanoseconds::MAX)
            }
        };
        let is_file = |item: &Option<Item>| matches!(item, Some(Item::File { .. } | Item::Unkept { .. }));
        let mut changed = ChangedFiles::default();
        for FileChange { path, before, after } in files {
            if is_file(&after) {
                changed.written.push(path.0);
            } else if is_file(&before) {
                changed.deleted.push(path.0);
            }
        }
        Ok(changed)
    }
}

impl History {
    fn marker_file(&self) -> PathBuf {
        self.folder.join("running.json")
    }

    /// Records the changes of a command whose process died. Changes made after its last heartbeat are not counted.
    pub(super) fn finish_killed_command(&mut self, cx: &Context) -> Result<()> {
        let Ok(last_alive) = fs::metadata(self.marker_file()).and_then(|marker| marker.modified()) else {
            return Ok(());
        };
        if let Some(Marker { change_set, delta }) = read_json(&self.marker_file())
            && ChangeSet::load(&self.folder, &change_set.id).is_none()
            && let Some(mut before) = self.last_snapshot()
            && self.turn_to(cx, change_set.folder.as_deref()).is_ok()
        {
            before.apply(&delta);
            self.record(
                cx,
                change_set,
                &before,
                nanoseconds_of(last_alive).saturating_add(SECOND),
            )?;
        }
        let _ = fs::remove_file(self.marker_file());
        self.turn_to(cx, None)
    }

    /// Fills `change_set` with what differs from `before` and was changed by `ended`, and saves it.
    fn record(
        &mut self,
        cx: &Context,
        mut change_set: ChangeSet,
        before: &Snapshot,
        ended: Nanoseconds,
    ) -> Result<Vec<FileChange>> {
        let listing = Listing::of(&self.tree.root);
        if let Some(size) = LastSize::of(&self.tree.root, &listing) {
            // This file is only a cache, so it need not be written atomically.
            let _ = fs::write(LastSize::file(&self.folder), serde_json::to_vec(&size)?);
        }
        let delta = self.capture(&listing, before, max_workspace_bytes(cx))?;
        change_set.files = differences(before, delta, ended);
        change_set.save(&self.folder)?;

        let _ = fs::remove_file(self.marker_file());
        self.count_growth(cx)?;
        Ok(change_set.files)
    }
}

/// The entries of `delta` that really differ from `before`, and that were changed by the time `ended`.
fn differences(before: &Snapshot, delta: Delta, ended: Nanoseconds) -> Vec<FileChange> {
    let mut files = Vec::new();
    for (path, known) in delta.0 {
        // Skip entries changed after `ended`, except folders, whose time moves whenever something is put in them.
        if known
            .as_ref()
            .is_some_and(|new| new.stamp.changed > ended && !matches!(new.item, Item::Folder { .. }))
        {
            continue;
        }
        let old = before.0.get(path.0.as_os_str()).map(|known| &known.item);
        let new = known.map(|known| known.item);
        if !same_content(old, new.as_ref()) || old.and_then(Item::mode) != new.as_ref().and_then(Item::mode) {
            files.push(FileChange {
                path,
                before: old.cloned(),
                after: new,
            });
        }
    }
    // In this order, a folder comes before what is in it.
    files.sort_by(|one, other| one.path.0.cmp(&other.path.0));
    files
}
