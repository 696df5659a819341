//! Reading and replacing single entries of the workspace, through a handle that no path or link can lead out of.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, Metadata, OpenOptions};
use guanjia_messages::{Error, Result};
use guanjia_platform::files;

use super::contents::{ContentHash, ContentStore};
use super::item::{Item, Nanoseconds, StoredPath};
use super::snapshot::Stamp;

/// A file is written under this name and then renamed. The history's lock makes one name enough.
const DRAFT: &str = ".guanjia.new";

/// The workspace folder, with a directory handle that confines every access to it.
pub(super) struct Tree {
    path: PathBuf,
    pub(super) root: Dir,
}

impl Tree {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let root =
            std::fs::create_dir_all(path).and_then(|()| Dir::open_ambient_dir(path, cap_std::ambient_authority()));
        let root = root.map_err(|error| Error::io(path, &error))?;
        // A process that was killed while writing may have left this.
        let _ = root.remove_file(DRAFT);
        Ok(Self {
            path: path.to_owned(),
            root,
        })
    }

    /// Returns the full path of `path` on disk, which is what the owner is shown.
    pub(super) fn real(&self, path: &Path) -> PathBuf {
        self.path.join(path)
    }

    /// Returns the metadata of `path` without following links. It is `None` if a parent is a link or a file.
    pub(super) fn metadata(&self, path: &Path) -> Option<Metadata> {
        let is_folder = |folder: &Path| self.root.symlink_metadata(folder).is_ok_and(|entry| entry.is_dir());
        let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        if folders.all(is_folder) {
            self.root.symlink_metadata(path).ok()
        } else {
            None
        }
    }

    /// `path` with the links among its folders resolved.
    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        for folder in path.ancestors().skip(1) {
            if let (Ok(real), Ok(rest)) = (self.root.canonicalize(folder), path.strip_prefix(folder)) {
                return real
                    .join(rest)
                    .components()
                    .filter(|part| *part != std::path::Component::CurDir)
                    .collect();
            }
        }
        path.to_owned()
    }

    /// Reads the item at `path`. A file's bytes are stored in `contents`; with no store, a file is [`Item::Unkept`].
    pub(super) fn read(&self, path: &Path, entry: &Metadata, contents: Option<&mut ContentStore>) -> io::Result<Item> {
        let stamp = Stamp::of(entry);
        let mode = Some(stamp.permissions());
        if entry.is_dir() {
            return Ok(Item::Folder { mode });
        } else if entry.is_symlink() {
            return Ok(Item::Link {
                target: StoredPath(self.root.read_link_contents(path)?),
            });
        } else if !entry.is_file() {
            return Ok(Item::Special);
        }
        let unkept = Item::Unkept {
            size: stamp.size,
            modified: stamp.modified(),
        };
        let Some(contents) = contents else { return Ok(unkept) };
        match files::open_plain_in(&self.root, path) {
            Ok(mut file) => Ok(Item::File {
                hash: contents.add(&mut file)?,
                mode,
                modified: Some(stamp.modified()),
            }),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(unkept),
            Err(error) => Err(error),
        }
    }

    /// Removes what is at `path` unless `wanted` can take its place in one step. If nothing is wanted there, a
    /// folder that is not empty is left alone. If a file or a link is, such a folder makes this fail.
    pub(super) fn make_way(&self, path: &Path, wanted: Option<&Item>) -> io::Result<()> {
        let Some(entry) = self.metadata(path) else {
            return Ok(());
        };
        match wanted {
            Some(Item::Folder { .. }) if entry.is_dir() => Ok(()),
            Some(Item::File { .. }) if !entry.is_dir() => Ok(()),
            _ if !entry.is_dir() => self.root.remove_file(path),
            _ => match self.root.remove_dir(path) {
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty && wanted.is_none() => Ok(()),
                other => other,
            },
        }
    }

    /// Puts `item` at `path`, after [`Tree::make_way`]. A folder's mode is left to [`Tree::set_folder_mode`].
    pub(super) fn put(&self, path: &Path, item: &Item, contents: &ContentStore) -> io::Result<()> {
        if let Some(folder) = path.parent() {
            self.root.create_dir_all(folder)?;
        }
        match item {
            Item::File { hash, mode, modified } => self.put_file(path, hash, *mode, *modified, contents),
            Item::Folder { .. } => self.root.create_dir_all(path),
            Item::Link { target } => self.root.symlink_contents(&target.0, path),
            Item::Unkept { .. } | Item::Special => Ok(()),
        }
    }

    fn put_file(
        &self,
        path: &Path,
        hash: &ContentHash,
        mode: Option<u32>,
        modified: Option<Nanoseconds>,
        contents: &ContentStore,
    ) -> io::Result<()> {
        let mut file = self
            .root
            .open_with(DRAFT, OpenOptions::new().write(true).create_new(true))?
            .into_std();
        let mut fill_and_rename = || {
            contents.write_to(hash, &mut file)?;
            let replaced = self.metadata(path).filter(Metadata::is_file);
            if let Some(mode) = mode.or(replaced.map(|old| Stamp::of(&old).permissions())) {
                files::set_permissions(&file, mode)?;
            }
            if let Some(nanoseconds) = modified.and_then(|time| u64::try_from(time).ok()) {
                file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds))?;
            }
            file.sync_all()?;
            self.root.rename(DRAFT, &self.root, path)
        };
        fill_and_rename().inspect_err(|_| drop(self.root.remove_file(DRAFT)))
    }

    pub(super) fn set_folder_mode(&self, path: &Path, mode: u32) -> io::Result<()> {
        files::set_permissions_in(&self.root, path, mode)
    }
}
