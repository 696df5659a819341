//! Renaming within one folder. Every path is opened a step at a time without following links, and the kernel itself
//! refuses to replace anything, so no race can lead outside or overwrite.

use std::collections::{HashMap, HashSet};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use guanjia_core::{Msg, msg};
use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, RenameFlags, mkdirat, openat, renameat_with, statat, unlinkat};
use rustix::io::Errno;

use crate::organizer::name::clash_key;
use crate::organizer::survey::Stamp;

const FOLDER: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);
const MAX_OPEN: usize = 64;

/// Why a file was not moved.
pub(super) enum Obstacle {
    /// The file or its place is no longer as planned.
    Change(Msg),
    /// The system would not do it.
    Failure(Msg),
}

pub(super) struct Tree {
    root: Rc<OwnedFd>,
    open: HashMap<PathBuf, Rc<OwnedFd>>,
    /// The last folder that was checked for clashes, and the keys of its names.
    listed: Option<(PathBuf, HashSet<Vec<u8>>)>,
}

impl Tree {
    /// Fails if `root` is no longer the real path of a folder.
    pub(super) fn open(root: &Path) -> std::io::Result<Self> {
        if std::fs::canonicalize(root)? != root {
            return Err(std::io::ErrorKind::NotADirectory.into());
        }
        Ok(Self { root: rustix::fs::open(root, FOLDER, Mode::empty())?.into(), open: HashMap::new(), listed: None })
    }

    fn folder(&mut self, path: &Path, creates: bool) -> Result<Rc<OwnedFd>, Errno> {
        let Some(last) = path.components().next_back() else { return Ok(self.root.clone()) };
        let (Component::Normal(name), Some(parent)) = (last, path.parent()) else { return Err(Errno::PERM) };
        if let Some(known) = self.open.get(path) {
            return Ok(known.clone());
        }
        let parent = self.folder(parent, creates)?;
        if creates {
            mkdirat(&parent, name, Mode::from_raw_mode(0o777))
                .or_else(|error| if error == Errno::EXIST { Ok(()) } else { Err(error) })?;
        }
        let opened = Rc::new(openat(&parent, name, FOLDER, Mode::empty())?);
        if self.open.len() >= MAX_OPEN {
            self.open.clear();
        }
        self.open.insert(path.to_owned(), opened.clone());
        Ok(opened)
    }

    /// Whether `path` is a regular file with this stamp.
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn holds(&mut self, path: &Path, stamp: Stamp) -> Result<bool, Errno> {
        let (folder, name) = parts(path)?;
        let found = statat(self.folder(folder, false)?, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let is_file = FileType::from_raw_mode(found.st_mode) == FileType::RegularFile;
        Ok(is_file && (found.st_size as u64, found.st_mtime as i64, found.st_mtime_nsec as i64) == stamp)
    }

    /// Whether `folder` had a name like `name` when it was first asked about.
    fn has_likeness(&mut self, folder: &Path, name: &Path) -> Result<bool, Errno> {
        if self.listed.as_ref().is_none_or(|(listed, _)| listed != folder) {
            let entries = Dir::read_from(self.folder(folder, true)?)?.map_while(Result::ok);
            let keys = entries.map(|entry| clash_key(std::ffi::OsStr::from_bytes(entry.file_name().to_bytes())));
            self.listed = Some((folder.to_owned(), keys.collect()));
        }
        Ok(self.listed.as_ref().is_some_and(|(_, keys)| keys.contains(&clash_key(name.as_os_str()))))
    }

    /// Gets the file with `stamp` from `from` to `to`, and says whether it had to be moved.
    ///
    /// Names that differ only in case were together before a file left, so they do not stop it `is_returning`.
    pub(super) fn bring(&mut self, from: &Path, to: &Path, stamp: Stamp, is_returning: bool) -> Result<bool, Obstacle> {
        let failed = |error: Errno| match error {
            Errno::NOENT => Obstacle::Change(msg!("left-vanished")),
            Errno::EXIST => Obstacle::Change(msg!("left-appeared")),
            Errno::LOOP | Errno::NOTDIR => Obstacle::Change(msg!("left-not-a-folder")),
            Errno::INVAL | Errno::NOSYS | Errno::NOTSUP | Errno::XDEV => Obstacle::Failure(msg!("left-unsafe-disk")),
            other => Obstacle::Failure(msg!("left-failed", cause = std::io::Error::from(other).to_string())),
        };
        match self.holds(from, stamp) {
            Ok(true) => {}
            _ if self.holds(to, stamp) == Ok(true) => return Ok(false),
            other => return Err(other.map_or_else(failed, |_| Obstacle::Change(msg!("left-changed")))),
        }
        let mut rename = || {
            let ((source, name), (target, _)) = (parts(from)?, parts(to)?);
            if !is_returning && self.has_likeness(target, name)? {
                return Err(Errno::EXIST);
            }
            renameat_with(self.folder(source, false)?, name, self.folder(target, true)?, name, RenameFlags::NOREPLACE)
        };
        rename().map(|()| true).map_err(failed)
    }

    /// Removes `folder` if it is empty, and says whether it is gone.
    pub(super) fn remove_if_empty(&mut self, folder: &Path) -> bool {
        let removed =
            parts(folder).and_then(|(parent, name)| unlinkat(self.folder(parent, false)?, name, AtFlags::REMOVEDIR));
        matches!(removed, Ok(()) | Err(Errno::NOENT))
    }
}

fn parts(path: &Path) -> Result<(&Path, &Path), Errno> {
    path.parent().zip(path.file_name().map(Path::new)).ok_or(Errno::PERM)
}
