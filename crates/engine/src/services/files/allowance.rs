//! What the owner has allowed for the length of one conversation.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::Json;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::secret::is_secret;
use crate::plugin::Context;
use crate::protocol::Party;
use crate::services::folders;

/// When more are opened, the oldest is closed.
const MAX_FOLDERS: usize = 20;

/// The folders that are open in a conversation, and whether its commands run unasked. A stored format.
#[derive(Default, Serialize, Deserialize)]
pub struct Allowance {
    /// The latest comes last.
    pub folders: Vec<OpenFolder>,
    /// Whether the owner has said yes to commands for this conversation.
    pub runs_commands: bool,
}

/// A folder that the model may read.
#[derive(Clone, Serialize, Deserialize)]
pub struct OpenFolder {
    /// Its canonical path.
    pub path: PathBuf,
    /// Set if the owner named files and not their folder. Only these can be read, and new ones made beside them.
    pub only: Option<Vec<PathBuf>>,
    /// Whether the owner has said yes to a write here.
    pub has_yes: bool,
}

impl Allowance {
    /// That of the current conversation. Only the owner's own conversations have one.
    pub fn of(cx: &Context) -> Result<Self> {
        if *cx.caller.party != Party::Owner {
            return Ok(Self::default());
        }
        let sql = "SELECT body FROM allowances WHERE conversation = ?";
        let stored = cx
            .db()
            .query_row(sql, [cx.conversation()?], |row| row.get::<_, Json<Self>>(0));
        Ok(stored.optional()?.map(|stored| stored.0).unwrap_or_default())
    }

    /// Applies `change` to the current conversation's allowance.
    pub(crate) fn change(cx: &Context, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut allowance = Self::of(cx)?;
        change(&mut allowance);
        let row = (cx.conversation()?, Json(allowance));
        cx.store()
            .write_unsynced(|db| Ok(db.execute("REPLACE INTO allowances VALUES (?, ?)", row).map(drop)?))
    }

    /// Opens `folder`, which has passed [`checked_folder`], for reading.
    pub fn open(cx: &Context, folder: &Path) -> Result<()> {
        Self::change(cx, |allowance| allowance.entry(folder).only = None)
    }

    /// Notes that the owner has agreed to a write in `folder`.
    pub fn note_yes(cx: &Context, folder: &Path) -> Result<()> {
        Self::change(cx, |allowance| {
            for open in allowance.folders.iter_mut().filter(|open| open.path == folder) {
                open.has_yes = true;
            }
        })
    }

    /// Lets the file `name` in `folder` be read, even if the rest of the folder cannot be.
    pub(super) fn open_file(&mut self, folder: &Path, name: &OsStr) {
        if let Some(only) = self
            .entry(folder)
            .only
            .as_mut()
            .filter(|only| !only.contains(&name.into()))
        {
            only.push(name.into());
        }
    }

    /// Makes `folder` the latest. If it is new, nothing in it can be read yet.
    fn entry(&mut self, folder: &Path) -> &mut OpenFolder {
        let known = self.folders.extract_if(.., |open| open.path == folder).next();
        if self.folders.len() >= MAX_FOLDERS {
            self.folders.remove(0);
        }
        self.folders.push_mut(known.unwrap_or_else(|| OpenFolder {
            path: folder.to_owned(),
            only: Some(Vec::new()),
            has_yes: false,
        }))
    }

    /// The folders that are open as a whole, the latest last.
    pub fn whole_folders(&self) -> impl DoubleEndedIterator<Item = &OpenFolder> {
        self.folders.iter().filter(|open| open.only.is_none())
    }

    /// The folder that relative paths start from, unless that is the workspace.
    pub fn current(&self) -> Option<&OpenFolder> {
        self.whole_folders().next_back()
    }
}

/// The canonical path of the folder `named`, if it may be opened.
pub fn checked_folder(cx: &Context, named: &str) -> Result<PathBuf> {
    let folder = cx.owners_path(named).canonicalize().ok().filter(|path| path.is_dir());
    let folder = folder.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("open-folder-missing", path = named)))?;
    let holds_ours = folders::own_folders(cx).iter().any(|own| own.starts_with(&folder));
    if holds_ours || folders::is_off_limits(cx, &folder) || is_private(cx, &folder) || folder.to_str().is_none() {
        return Err(Error::new(
            ErrorKind::Refused,
            msg!("open-folder-refused", path = named),
        ));
    }
    Ok(folder)
}

/// Whether the canonical `path` is guanjia's own, or is or lies in a secret.
pub(super) fn is_private(cx: &Context, path: &Path) -> bool {
    is_secret(path) || folders::own_folders(cx).iter().any(|own| path.starts_with(own))
}
