//! Private files, file identities and disk space.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use cap_std::fs::Dir;
use rustix::fs::{Access, OFlags};
use rustix::process::{Resource, getrlimit};

/// The permission bits for the owner, the group and everyone else.
const PERMISSION_BITS: u32 = 0o777;

/// Whether only its owner can use `path`.
pub fn is_private(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.mode() & 0o077 == 0)
}

/// Takes away everyone else's access to `path`. Some file systems cannot do that, which `doctor` reports.
pub fn make_private(path: &Path) {
    if let Ok(metadata) = fs::metadata(path)
        && !is_private(path)
    {
        let _ = fs::set_permissions(path, Permissions::from_mode(metadata.mode() & 0o700));
    }
}

/// Creates a folder, and any missing parents, that only their owner can use.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    make_private(path);
    Ok(())
}

/// The permissions of a folder that only its owner can use.
pub fn private_folder_permissions() -> Permissions {
    Permissions::from_mode(0o700)
}

/// Options for writing a file that, if it is new, only its owner can read.
pub fn private_file_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).mode(0o600);
    options
}

/// What tells a file from every other on this computer, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId {
    /// The disk that it is on.
    pub device: u64,
    /// Its number on that disk.
    pub inode: u64,
}

impl FileId {
    /// The identity of the file that `metadata` describes.
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            device: metadata.dev(),
            inode: metadata.ino(),
        }
    }

    /// The identity of the file at `path`, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::of(&metadata))
    }
}

/// A file's size, and the seconds and nanoseconds of its last write. It changes whenever the file is written.
pub type FileVersion = (u64, i64, i64);

/// The version of the file that `metadata` describes.
pub fn version_of(metadata: &Metadata) -> FileVersion {
    (metadata.len(), metadata.mtime(), metadata.mtime_nsec())
}

/// Whether any of the file's bytes are on this disk. A cloud drive's placeholder has none.
pub fn has_local_bytes(metadata: &Metadata) -> bool {
    metadata.blocks() > 0
}

/// The file's permission bits.
pub fn permissions_of(metadata: &Metadata) -> u32 {
    metadata.mode() & PERMISSION_BITS
}

/// Gives `file` the permission bits in `mode`.
pub fn set_permissions(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(mode & PERMISSION_BITS))
}

/// Gives `path`, within `folder`, the permission bits in `mode`.
pub fn set_permissions_in(folder: &Dir, path: &Path, mode: u32) -> io::Result<()> {
    folder.set_permissions(path, cap_std::fs::PermissionsExt::from_mode(mode & PERMISSION_BITS))
}

/// What the system records about an entry of a folder, beyond what every system has.
pub struct EntryStatus {
    /// Its number on its disk.
    pub inode: u64,
    /// Its type and permission bits.
    pub mode: u32,
    /// Its last write, in nanoseconds since the Unix epoch.
    pub modified: i64,
    /// Its last change of any kind. Unlike `modified`, no program can set this.
    pub changed: i64,
}

impl EntryStatus {
    /// The status of the entry that `metadata` describes.
    pub fn of(metadata: &cap_std::fs::Metadata) -> Self {
        use cap_std::fs::MetadataExt;
        let nanoseconds = |seconds: i64, rest: i64| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            inode: metadata.ino(),
            mode: metadata.mode(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// Whether the entry's owner may read it.
    pub fn is_readable(&self) -> bool {
        self.mode & 0o400 != 0
    }
}

/// Opening a pipe would wait for a writer for ever, and a file may have become a pipe or a link since it was listed.
const PLAIN_FILE: i32 = OFlags::NONBLOCK.union(OFlags::NOFOLLOW).bits().cast_signed();

/// Opens `path` for reading. It fails on a link, and does not wait on a pipe.
pub fn open_plain(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(PLAIN_FILE).open(path)
}

/// Like [`open_plain`], for a `path` that may not lead out of `folder`.
pub fn open_plain_in(folder: &Dir, path: &Path) -> io::Result<cap_std::fs::File> {
    use cap_std::fs::OpenOptionsExt;
    folder.open_with(
        path,
        cap_std::fs::OpenOptions::new().read(true).custom_flags(PLAIN_FILE),
    )
}

/// Writes `bytes` over the start of `file`, which needs no new room on the disk if it was that long already.
pub fn overwrite_start(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)
}

/// Whether this process may write to `path`.
pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

/// Whether `path` is a file that this process may run.
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// The bytes that are free on the disk of `path`.
pub fn free_bytes(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(path).ok()?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Whether the system limits the size of the files that this process writes.
pub fn has_size_limit() -> bool {
    getrlimit(Resource::Fsize).current.is_some()
}

/// Writes every cached change to its disk. For many files this is quicker than syncing each.
pub fn sync_all_disks() {
    rustix::fs::sync();
}

/// The file name whose `as_encoded_bytes` are `bytes`.
pub fn name_from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}
