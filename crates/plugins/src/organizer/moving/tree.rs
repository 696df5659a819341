//! Moving files within the folder that is being tidied.
//!
//! Every path is opened one step at a time without following links, and nothing is ever replaced. So no race with
//! another program can lead outside the folder or overwrite a file.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use guanjia_messages::{Msg, msg};
use guanjia_platform::folder::Folder;

use crate::organizer::name::clash_key;
use crate::organizer::survey::Stamp;

const MAX_OPEN_FOLDERS: usize = 64;

/// Why a file was not moved.
pub(super) enum Obstacle {
    /// The file or its destination is no longer as planned.
    Change(Msg),
    /// The system would not do it.
    Failure(Msg),
}

impl From<io::Error> for Obstacle {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Change(msg!("left-vanished")),
            ErrorKind::AlreadyExists => Self::Change(msg!("left-appeared")),
            ErrorKind::NotADirectory => Self::Change(msg!("left-not-a-folder")),
            ErrorKind::Unsupported => Self::Failure(msg!("left-unsafe-disk")),
            _ => Self::Failure(msg!("left-failed", cause = error.to_string())),
        }
    }
}

/// The folder that is being tidied. Every path given to it is relative to that folder.
pub(super) struct Tree {
    root: Rc<Folder>,
    open_folders: HashMap<PathBuf, Rc<Folder>>,
    /// The last folder that was checked for clashing names, and the [`clash_key`] of each name in it.
    last_listed: Option<(PathBuf, HashSet<Vec<u8>>)>,
}

impl Tree {
    /// Fails if `root` is no longer the real path of a folder.
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        if std::fs::canonicalize(root)? != root {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self {
            root: Rc::new(Folder::open(root)?),
            open_folders: HashMap::new(),
            last_listed: None,
        })
    }

    fn folder(&mut self, path: &Path, create_if_missing: bool) -> io::Result<Rc<Folder>> {
        let Some(last) = path.components().next_back() else {
            return Ok(self.root.clone());
        };
        let (Component::Normal(name), Some(parent)) = (last, path.parent()) else {
            return Err(ErrorKind::PermissionDenied.into());
        };
        if let Some(folder) = self.open_folders.get(path) {
            return Ok(folder.clone());
        }
        let parent = self.folder(parent, create_if_missing)?;
        if create_if_missing {
            parent.create_child(name)?;
        }
        let folder = Rc::new(parent.open_child(name)?);
        if self.open_folders.len() >= MAX_OPEN_FOLDERS {
            self.open_folders.clear();
        }
        self.open_folders.insert(path.to_owned(), folder.clone());
        Ok(folder)
    }

    /// Whether `path` is a regular file with the size and modification time in `stamp`.
    fn has_file(&mut self, path: &Path, stamp: Stamp) -> io::Result<bool> {
        let (parent, name) = split(path)?;
        Ok(self.folder(parent, false)?.file_version(name)? == Some(stamp))
    }

    /// Whether `folder` contains `name`, ignoring case and Unicode normalisation. Its listing is reused until another
    /// folder is asked about. The folder is created if it is missing.
    fn has_similar_name(&mut self, folder: &Path, name: &OsStr) -> io::Result<bool> {
        if self.last_listed.as_ref().is_none_or(|(listed, _)| listed != folder) {
            let keys = self
                .folder(folder, true)?
                .names()?
                .iter()
                .map(|name| clash_key(name))
                .collect();
            self.last_listed = Some((folder.to_owned(), keys));
        }
        Ok(self
            .last_listed
            .as_ref()
            .is_some_and(|(_, keys)| keys.contains(&clash_key(name))))
    }

    /// Moves the file with `stamp` from `from` to `to`, which must end in the same name.
    /// Returns `false` if it was there already.
    ///
    /// If `is_returning` (an undo), a similar name at the destination is allowed, since the file was beside it before.
    pub(super) fn bring(&mut self, from: &Path, to: &Path, stamp: Stamp, is_returning: bool) -> Result<bool, Obstacle> {
        let is_at_source = self.has_file(from, stamp);
        if !matches!(is_at_source, Ok(true)) {
            if matches!(self.has_file(to, stamp), Ok(true)) {
                return Ok(false);
            }
            is_at_source?;
            return Err(Obstacle::Change(msg!("left-changed")));
        }
        let (source, name) = split(from)?;
        let (target, _) = split(to)?;
        if !is_returning && self.has_similar_name(target, name)? {
            return Err(Obstacle::Change(msg!("left-appeared")));
        }
        let source = self.folder(source, false)?;
        source.move_entry(name, &*self.folder(target, true)?)?;
        Ok(true)
    }

    /// Removes `folder` if it is empty, and returns whether it is gone.
    pub(super) fn remove_if_empty(&mut self, folder: &Path) -> bool {
        match split(folder).and_then(|(parent, name)| self.folder(parent, false)?.remove_child(name)) {
            Ok(()) => true,
            Err(error) => error.kind() == ErrorKind::NotFound,
        }
    }
}

/// Splits `path` into its folder and its file name.
fn split(path: &Path) -> io::Result<(&Path, &OsStr)> {
    path.parent()
        .zip(path.file_name())
        .ok_or_else(|| ErrorKind::PermissionDenied.into())
}
