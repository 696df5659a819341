//! Earlier versions of the files in the workspace and in open folders, so that writes and commands can be undone.
//!
//! The history is a folder beside the database. The journal holds only the id of a [`ChangeSet`], which lists paths
//! with their states before and after. The bytes are in a [`ContentStore`]. Both are pruned by age and size, and an
//! undo whose change set is gone says that it has expired.
//!
//! One process at a time works on the history and the files, so a command's changes are never mixed up with a
//! write from elsewhere.

mod change_set;
mod command;
mod contents;
mod first_format;
mod item;
mod listing;
mod prune;
mod relocate;
mod snapshot;
mod tree;
mod write;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use change_set::ChangeSet;
use contents::ContentStore;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::home;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tree::Tree;

use crate::plugin::Context;

pub use command::{ChangedFiles, CommandWatch, can_undo_commands};
pub use relocate::{Relocation, relocate};
pub(crate) use write::copy_files;
pub use write::{revert, write_file};

/// How long to wait for the history's lock while holding the database's write lock, which other processes need.
const SHORT_WAIT: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(20);

/// The file history of one home, locked against other processes until it is dropped.
struct History {
    folder: PathBuf,
    contents: ContentStore,
    /// The files that are being worked on: those of `open_folder`, or else the workspace's.
    tree: Tree,
    open_folder: Option<PathBuf>,
    _lock: File,
}

impl History {
    /// Opens the history, waiting for its lock until it is free or the owner interrupts.
    fn open(cx: &Context) -> Result<Self> {
        Self::open_within(cx, Duration::MAX)
    }

    fn open_within(cx: &Context, patience: Duration) -> Result<Self> {
        let folder = cx.home().file_history();
        home::private_folder(&folder.join("changes"))?;
        let lock = File::open(&folder).map_err(|error| Error::io(&folder, &error))?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(Error::io(&folder, &error)),
                Err(TryLockError::WouldBlock) if cx.is_cancelled() => return Err(Error::cancelled()),
                Err(TryLockError::WouldBlock) if started.elapsed() >= patience => {
                    return Err(Error::new(ErrorKind::Limit, msg!("workspace-busy")));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
            }
        }
        let mut history = Self {
            contents: ContentStore::new(folder.join("contents")),
            tree: Tree::open(&cx.home().workspace())?,
            open_folder: None,
            folder,
            _lock: lock,
        };
        history.finish_killed_command(cx)?;
        Ok(history)
    }

    /// Turns to the files of the open `folder`, or of the workspace if that is `None`.
    fn turn_to(&mut self, cx: &Context, folder: Option<&Path>) -> Result<()> {
        if self.open_folder.as_deref() == folder {
            return Ok(());
        }
        self.tree = match folder {
            Some(folder) if !folder.is_dir() => {
                return Err(Error::new(
                    ErrorKind::NotFound,
                    msg!("open-folder-missing", path = folder),
                ));
            }
            Some(folder) => Tree::open(folder)?,
            None => Tree::open(&cx.home().workspace())?,
        };
        self.open_folder = folder.map(Path::to_owned);
        Ok(())
    }
}

/// Converts the history of the first format, finishes the record of a killed command, and drops what has expired.
pub(crate) fn maintain(cx: &Context) -> Result<()> {
    if !cx.home().file_history().exists() && !first_format::is_present(cx)? {
        return Ok(());
    }
    let mut history = match History::open_within(cx, Duration::ZERO) {
        // A command is running, and prunes when it ends.
        Err(error) if error.kind == ErrorKind::Limit => return Ok(()),
        other => other?,
    };
    history.convert_first_format(cx, cx.db())?;
    history.prune(cx)
}

/// Copies the workspace's change sets in the history folder `from`, with their contents, to the history folder `to`.
/// Those of other folders stay behind, since an export that held one could have an undo write anywhere.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    let source = ContentStore::new(from.join("contents"));
    let target = ContentStore::new(to.join("contents"));
    for change_set in ChangeSet::all(from)
        .into_iter()
        .filter(|change_set| change_set.folder.is_none())
    {
        for hash in change_set.hashes() {
            target.copy_from(&source, hash)?;
        }
        home::private_folder(&to.join("changes"))?;
        change_set.save(to)?;
    }
    Ok(())
}

/// Takes in the file history of an export, whose folder is `folder` and whose database is `db`.
pub(crate) fn import(cx: &Context, folder: &Path, db: &rusqlite::Connection) -> Result<()> {
    let mut history = History::open_within(cx, SHORT_WAIT)?;
    copy(folder, &history.folder)?;
    history.convert_first_format(cx, db)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    home::replace_file(path, &serde_json::to_string(value)?)
}
