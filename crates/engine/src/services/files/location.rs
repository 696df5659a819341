//! A [`Location`]: a path in the workspace or in an open folder. Every access goes through a handle on that folder,
//! which neither `..` nor a link can lead out of.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::Dir;
use guanjia_messages::{Error, ErrorKind, Result, checked_text, msg};
use serde::{Deserialize, Serialize};

use super::allowance::{Allowance, OpenFolder};
use super::secret::is_secret;
use crate::plugin::Context;
use crate::protocol::Effect;

/// The largest file that is read, written or copied.
pub const MAX_BYTES: u64 = guanjia_store::home::MAX_WORKSPACE_FILE_BYTES as u64;
const MAX_PATH_CHARS: usize = 1000;
/// A listing or search looks at no more entries than this.
const MAX_ENTRIES: usize = 10_000;

/// A file or folder that a model may reach. It need not exist. A stored format, as part of plans.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// The open folder that it is in, or `None` for the workspace.
    #[serde(default)]
    pub folder: Option<PathBuf>,
    /// Its path within that.
    pub path: PathBuf,
}

/// What a walk found.
pub struct Walk {
    /// Each regular file with its size, in order of path.
    pub files: Vec<(Location, u64)>,
    /// Whether it went through everything.
    pub is_whole: bool,
}

/// The error for a file over [`MAX_BYTES`].
pub fn too_large(path: String) -> Error {
    Error::invalid(msg!("file-over-limit", path = path, limit = MAX_BYTES >> 20))
}

impl Location {
    /// Works out what a model means by `named`. A real path in an open folder or in the workspace means that. Any other
    /// path that starts with `/` is in the workspace, and a relative one is in the current folder.
    pub fn find(cx: &Context, named: &str) -> Result<Self> {
        let named = checked_text(msg!("field-path"), named, MAX_PATH_CHARS)?;
        let outside = || Error::invalid(msg!("file-outside", path = &named));
        let mut given = cx.owners_path(&named);
        if named.contains(char::is_control) || given.components().any(|part| part == Component::ParentDir) {
            return Err(outside());
        }
        let allowance = Allowance::of(cx)?;
        if let Some(current) = allowance.current() {
            given = current.path.join(given);
        }
        let real = without_links(&given);
        let workspace = cx.home().workspace();
        let in_workspace = given
            .strip_prefix(&workspace)
            .or(real.strip_prefix(without_links(&workspace)));
        if let Ok(path) = in_workspace {
            return Ok(Self::in_workspace(path));
        }
        if let Some(location) = allowance
            .folders
            .iter()
            .rev()
            .find_map(|open| Self::in_folder(open, &real))
        {
            if is_secret(&location.path) {
                return Err(Error::new(ErrorKind::Refused, msg!("file-secret", path = &named)));
            }
            return Ok(location);
        }
        // A path that is plainly meant for the owner's own folders must not end up in the workspace.
        let mut owners = allowance
            .folders
            .iter()
            .map(|open| open.path.clone())
            .chain([cx.owners_path("~")]);
        if named.starts_with('~') || owners.any(|folder| folder.parent().is_some() && given.starts_with(folder)) {
            return Err(outside());
        }
        Ok(Self::in_workspace(&given))
    }

    /// The location of `path` in the workspace.
    pub fn in_workspace(path: &Path) -> Self {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        Self {
            folder: None,
            path: names.collect(),
        }
    }

    fn in_folder(open: &OpenFolder, real: &Path) -> Option<Self> {
        let path = real.strip_prefix(&open.path).ok()?;
        let is_new_beside = || path.iter().count() == 1 && real.symlink_metadata().is_err();
        let is_open = |only: &Vec<PathBuf>| only.iter().any(|name| name == path) || is_new_beside();
        open.only.as_ref().is_none_or(is_open).then(|| Self {
            folder: Some(open.path.clone()),
            path: path.to_owned(),
        })
    }

    /// The folder on disk that `path` starts from.
    pub fn root(&self, cx: &Context) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| cx.home().workspace())
    }

    /// Its full path on disk, which is what the owner is shown.
    pub fn real(&self, cx: &Context) -> PathBuf {
        self.root(cx).join(&self.path).components().collect()
    }

    /// Its path as a model is told it.
    pub fn as_seen(&self) -> String {
        let root = self.folder.as_deref().unwrap_or("/".as_ref());
        root.join(&self.path)
            .components()
            .collect::<PathBuf>()
            .display()
            .to_string()
    }

    /// Whether it is hidden, or in a hidden folder, within an open folder. Such files configure other programs.
    fn is_hidden(&self) -> bool {
        self.folder.is_some() && self.path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// The effect of reading it.
    pub fn read_effect(&self) -> Effect {
        if self.is_hidden() {
            Effect::ReadHidden
        } else {
            Effect::Read
        }
    }

    /// The effect of changing it.
    pub fn write_effect(&self, cx: &Context) -> Result<Effect> {
        let Some(folder) = &self.folder else {
            return Ok(Effect::Write(self.path.clone()));
        };
        let has_yes = Allowance::of(cx)?
            .folders
            .iter()
            .any(|open| open.path == *folder && open.has_yes);
        Ok(Effect::WriteInFolder {
            has_yes,
            is_hidden: self.is_hidden(),
        })
    }

    /// Notes that the owner has agreed to a write here, and keeps a file that is made beside a named one within reach.
    pub fn note_written(&self, cx: &Context) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        if Allowance::of(cx)?
            .folders
            .iter()
            .any(|open| open.path == *folder && open.only.is_some())
        {
            Allowance::change(cx, |allowance| allowance.open_file(folder, self.path.as_os_str()))?;
        }
        Allowance::note_yes(cx, folder)
    }

    fn handle(&self, cx: &Context) -> io::Result<Dir> {
        Dir::open_ambient_dir(self.root(cx), cap_std::ambient_authority())
    }

    fn failure(&self, error: &io::Error) -> Error {
        let path = self.as_seen();
        match error.kind() {
            io::ErrorKind::NotFound => Error::new(ErrorKind::NotFound, msg!("file-missing", path = path)),
            // This is how the handle refuses a link that leads out.
            io::ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
                Error::invalid(msg!("file-outside", path = path))
            }
            _ => Error::io(path.as_ref(), error),
        }
    }

    /// What is here, without following a last link. `None` if there is nothing.
    pub fn metadata(&self, cx: &Context) -> Result<Option<cap_std::fs::Metadata>> {
        match self
            .handle(cx)
            .and_then(|root| root.symlink_metadata(Path::new(".").join(&self.path)))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(|error| self.failure(&error)),
        }
    }

    /// The file's content, or `None` if there is no such file. A link, folder or device is an error.
    pub fn content(&self, cx: &Context) -> Result<Option<Vec<u8>>> {
        match self.metadata(cx)? {
            None => return Ok(None),
            Some(metadata) if metadata.is_file() => {}
            Some(_) => return Err(Error::invalid(msg!("file-not-regular", path = self.as_seen()))),
        }
        let mut bytes = Vec::new();
        let file = self.handle(cx).and_then(|root| root.open(&self.path));
        file.and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| self.failure(&error))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large(self.as_seen()));
        }
        Ok(Some(bytes))
    }

    /// The content of a file that must exist.
    pub fn existing(&self, cx: &Context) -> Result<Vec<u8>> {
        self.content(cx)?.ok_or_else(|| self.missing())
    }

    /// The error for there being nothing here.
    pub fn missing(&self) -> Error {
        self.failure(&io::ErrorKind::NotFound.into())
    }

    /// The files under this folder, or this file. Links are not followed. A folder that cannot be read is passed over,
    /// as are hidden folders, and the hidden files and secrets of an open folder.
    pub fn walk(&self, cx: &Context) -> Result<Walk> {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        match self.metadata(cx)? {
            Some(metadata) if metadata.is_file() => files.push((self.clone(), metadata.len())),
            Some(_) => folders.push(self.path.clone()),
            None if self.path.as_os_str().is_empty() => {}
            None => return Err(self.missing()),
        }
        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            let entries = match self
                .handle(cx)
                .and_then(|root| root.read_dir(Path::new(".").join(&folder)))
            {
                Err(error) if folder == self.path => return Err(self.failure(&error)),
                other => other.into_iter().flatten().flatten(),
            };
            for entry in entries.take(MAX_ENTRIES - seen) {
                seen += 1;
                let name = entry.file_name();
                let is_hidden = name.as_encoded_bytes().starts_with(b".");
                let path = folder.join(&name);
                match entry.metadata() {
                    _ if self.folder.is_some() && (is_hidden || is_secret(name.as_ref())) => {}
                    Ok(metadata) if metadata.is_dir() && !is_hidden => folders.push(path),
                    Ok(metadata) if metadata.is_file() => files.push((Self { path, ..self.clone() }, metadata.len())),
                    _ => {}
                }
            }
        }
        files.sort_by(|one, other| one.0.path.cmp(&other.0.path));
        Ok(Walk {
            files,
            is_whole: seen < MAX_ENTRIES,
        })
    }
}

/// `path` with the links among its folders resolved, as far as those exist. If it is a folder itself, so is its own.
fn without_links(path: &Path) -> PathBuf {
    let folders = path.ancestors().filter(|folder| path.is_absolute() && folder.is_dir());
    let resolved = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    let real = folders.filter_map(resolved).next().unwrap_or_else(|| path.to_owned());
    real.components().collect()
}
