//! An open folder, whose entries are reached by name without following any link.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, RenameFlags, mkdirat, openat, renameat_with, statat, unlinkat};
use rustix::io::Errno;

use super::files::{FileVersion, name_from_bytes};

const FLAGS: OFlags = OFlags::RDONLY
    .union(OFlags::DIRECTORY)
    .union(OFlags::NOFOLLOW)
    .union(OFlags::CLOEXEC);

/// An open folder. It stays the same folder even if its path comes to mean another.
///
/// A link where a folder should be is a [`io::ErrorKind::NotADirectory`] error.
pub struct Folder(OwnedFd);

fn to_io_error(errno: Errno) -> io::Error {
    match errno {
        Errno::LOOP => io::ErrorKind::NotADirectory.into(),
        Errno::INVAL | Errno::NOSYS | Errno::NOTSUP | Errno::XDEV => io::ErrorKind::Unsupported.into(),
        other => other.into(),
    }
}

impl Folder {
    /// Opens the folder at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        rustix::fs::open(path, FLAGS, Mode::empty())
            .map(Self)
            .map_err(to_io_error)
    }

    /// Opens the folder `name` in this one.
    pub fn open_child(&self, name: &OsStr) -> io::Result<Self> {
        openat(&self.0, name, FLAGS, Mode::empty())
            .map(Self)
            .map_err(to_io_error)
    }

    /// Creates the folder `name`, unless something of that name is there.
    pub fn create_child(&self, name: &OsStr) -> io::Result<()> {
        match mkdirat(&self.0, name, Mode::from_raw_mode(0o777)) {
            Ok(()) | Err(Errno::EXIST) => Ok(()),
            Err(errno) => Err(to_io_error(errno)),
        }
    }

    /// Removes the folder `name` if it is empty.
    pub fn remove_child(&self, name: &OsStr) -> io::Result<()> {
        unlinkat(&self.0, name, AtFlags::REMOVEDIR).map_err(to_io_error)
    }

    /// The names of its entries.
    pub fn names(&self) -> io::Result<Vec<OsString>> {
        let entries = Dir::read_from(&self.0).map_err(to_io_error)?.map_while(Result::ok);
        Ok(entries
            .map(|entry| name_from_bytes(entry.file_name().to_bytes().to_vec()))
            .collect())
    }

    /// The version of the entry `name`, or `None` if it is not a regular file.
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    pub fn file_version(&self, name: &OsStr) -> io::Result<Option<FileVersion>> {
        let status = statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW).map_err(to_io_error)?;
        if FileType::from_raw_mode(status.st_mode) != FileType::RegularFile {
            return Ok(None);
        }
        Ok(Some((
            status.st_size as u64,
            status.st_mtime as i64,
            status.st_mtime_nsec as i64,
        )))
    }

    /// Moves the entry `name` into `target`. The kernel refuses to replace anything, so no race can overwrite a file.
    ///
    /// A disk that cannot promise that gives an [`io::ErrorKind::Unsupported`] error.
    pub fn move_entry(&self, name: &OsStr, target: &Self) -> io::Result<()> {
        renameat_with(&self.0, name, &target.0, name, RenameFlags::NOREPLACE).map_err(to_io_error)
    }
}
