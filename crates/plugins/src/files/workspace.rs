//! The workspace folder. Every access goes through a handle that neither `..` nor a link can lead out of.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::Dir;
use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, checked_text, msg};

/// The largest file that is read, written or copied in.
pub(super) const MAX_BYTES: u64 = guanjia_store::home::MAX_WORKSPACE_FILE_BYTES as u64;
const MAX_PATH_CHARS: usize = 1000;
/// A listing or search looks at no more entries than this.
const MAX_ENTRIES: usize = 10_000;

pub(super) struct Workspace {
    root: PathBuf,
}

/// Converts a path from a model, such as `/notes/a.md`, to a relative path within the workspace. Paths with `..`,
/// control characters or a leading `~` are refused.
pub(super) fn inside(path: &str) -> Result<PathBuf> {
    let path = checked_text(msg!("field-path"), path, MAX_PATH_CHARS)?;
    let parts = || Path::new(&path).components();
    if path.starts_with('~') || path.contains(char::is_control) || parts().any(|part| part == Component::ParentDir) {
        return Err(Error::invalid(msg!("file-outside", path = path)));
    }
    Ok(parts().filter(|part| matches!(part, Component::Normal(_))).collect())
}

/// A path within the workspace as a model sees it.
pub(super) fn as_seen(path: &Path) -> String {
    format!("/{}", path.display())
}

pub(super) fn too_large(path: String) -> Error {
    Error::invalid(msg!("file-over-limit", path = path, limit = MAX_BYTES >> 20))
}

/// Converts an I/O error to one that does not reveal where the workspace is on disk.
fn failure(path: &Path, error: &io::Error) -> Error {
    let path = as_seen(path);
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::NotFound, msg!("file-missing", path = path)),
        // This is how the handle refuses a link that leads out.
        io::ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
            Error::invalid(msg!("file-outside", path = path))
        }
        _ => Error::io(path.as_ref(), error),
    }
}

/// What a walk found.
pub(super) struct Walk {
    /// Each regular file with its size, in order of path.
    pub(super) files: Vec<(PathBuf, u64)>,
    pub(super) is_whole: bool,
}

impl Workspace {
    pub(super) fn of(cx: &Context) -> Self {
        Self {
            root: cx.home().workspace(),
        }
    }

    /// Returns the full path of `path` on disk, which is what the owner is shown.
    pub(super) fn real(&self, path: &Path) -> PathBuf {
        self.root.join(path)
    }

    fn handle(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())
    }

    /// A file's content, or `None` if there is no such file. A link, folder or device is an error.
    pub(super) fn content(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let found = self
            .handle()
            .and_then(|root| Ok((root.symlink_metadata(Path::new(".").join(path))?, root)));
        match found {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failure(path, &error)),
            Ok((metadata, _)) if !metadata.is_file() => {
                Err(Error::invalid(msg!("file-not-regular", path = as_seen(path))))
            }
            Ok((_, root)) => {
                let mut bytes = Vec::new();
                root.open(path)
                    .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
                    .map_err(|error| failure(path, &error))?;
                if bytes.len() as u64 > MAX_BYTES {
                    Err(too_large(as_seen(path)))
                } else {
                    Ok(Some(bytes))
                }
            }
        }
    }

    pub(super) fn existing(&self, path: &Path) -> Result<Vec<u8>> {
        self.content(path)?
            .ok_or_else(|| failure(path, &io::ErrorKind::NotFound.into()))
    }

    /// The files under `folder`. Links are not followed, and a folder that cannot be read is passed over.
    pub(super) fn walk(&self, folder: &Path) -> Result<Walk> {
        let mut walk = Walk {
            files: Vec::new(),
            is_whole: true,
        };
        let root = match self.handle() {
            Err(error) if error.kind() == io::ErrorKind::NotFound && folder.as_os_str().is_empty() => return Ok(walk),
            other => other.map_err(|error| failure(folder, &error))?,
        };
        let entries = |folder: &Path| root.read_dir(Path::new(".").join(folder));
        entries(folder).map_err(|error| failure(folder, &error))?;
        let mut folders = vec![folder.to_owned()];
        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            for entry in entries(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .take(MAX_ENTRIES - seen)
            {
                seen += 1;
                match entry.metadata() {
                    Ok(metadata) if metadata.is_dir() => folders.push(folder.join(entry.file_name())),
                    Ok(metadata) if metadata.is_file() => {
                        walk.files.push((folder.join(entry.file_name()), metadata.len()))
                    }
                    _ => {}
                }
            }
        }
        walk.is_whole = seen < MAX_ENTRIES;
        walk.files.sort();
        Ok(walk)
    }
}
