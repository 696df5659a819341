//! Scans the folder that is to be tidied, and separates the files that may be moved from the entries that must be left
//! alone, such as hidden files, links, partial downloads and repositories. `planning` works from the result.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use guanjia_engine::Context;
use guanjia_engine::services::folders;
use guanjia_messages::{Error, MessageId, Result, msg, msg_id};
use guanjia_platform::files::{has_local_bytes, open_plain, version_of};
use guanjia_store::UnixTime;
use serde::{Deserialize, Serialize};

use super::name::{Name, extension};

pub(super) const MAX_ENTRIES: usize = 200_000;
const MAX_DEPTH: usize = 32;
const PARTIAL: &str = "crdownload part partial download opdownload tmp aria2 !qb !ut";
const BUNDLES: &str = "app bundle framework plugin kext pkg mpkg photoslibrary musiclibrary imovielibrary fcpbundle logicx band \
    pages numbers key rtfd scriv xcodeproj xcworkspace sparsebundle utm vmwarevm pvm download";
const VERSIONED: [&str; 4] = [".git", ".hg", ".svn", ".jj"];
const BARE: [&str; 3] = ["HEAD", "objects", "refs"];
const PROJECT: [&str; 6] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "pyvenv.cfg",
    "go.mod",
    ".obsidian",
];

/// A file's size, and its modification time in seconds and nanoseconds. Moving the file does not change these, so they
/// are used to recognize it. A stored format.
pub(super) type Stamp = (u64, i64, i64);

/// A regular file: its path within the folder, and its [`Stamp`]. A stored format.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub(super) struct Found(pub(super) Name, pub(super) Stamp);

impl Found {
    /// When the file was last changed.
    pub(super) fn modified(&self) -> UnixTime {
        let (_, seconds, _) = self.1;
        UnixTime::from_seconds(seconds)
    }
}

impl Found {
    pub(super) fn name(&self) -> &OsStr {
        self.0.file_name().unwrap_or_default()
    }

    pub(super) fn size(&self) -> u64 {
        self.1.0
    }
}

pub(super) struct Survey {
    pub(super) root: PathBuf,
    pub(super) is_recursive: bool,
    /// The files that may be moved, sorted by path.
    pub(super) files: Vec<Found>,
    /// The entries that are left alone, each with the id of the message that says why.
    pub(super) left: Vec<(Name, MessageId)>,
    /// The names of the top-level subfolders that files may be put in.
    pub(super) folders: Vec<String>,
    /// guanjia's own config and data folders, which are never tidied.
    ours: Vec<PathBuf>,
}

fn is_among(path: &Path, extensions: &str) -> bool {
    let extension = extension(path);
    extensions.split(' ').any(|one| one == extension)
}

pub(super) fn is_bundle(folder: &Path) -> bool {
    is_among(folder, BUNDLES)
}

pub(super) fn is_repository(folder: &Path) -> bool {
    let has = |mark: &&str| folder.join(mark).symlink_metadata().is_ok();
    VERSIONED.iter().any(has) || BARE.iter().all(has)
}

/// Returns the possible names of an office program's lock file for `name`. Word drops the start of a long name.
fn locks_of(name: &str) -> impl Iterator<Item = String> {
    (0..3)
        .map(move |dropped| format!("~${}", name.chars().skip(dropped).collect::<String>()))
        .chain([format!(".~lock.{name}#")])
}

fn is_hidden(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || matches!(
            name.as_str(),
            "desktop.ini" | "thumbs.db" | "icon\r" | "$recycle.bin" | "lost+found"
        )
}

impl Survey {
    /// Scans `root`, which the caller must have checked with `root::checked`.
    pub(super) fn of(cx: &Context, root: PathBuf, is_recursive: bool) -> Result<Self> {
        let (files, left, folders) = Default::default();
        let mut survey = Self {
            root,
            is_recursive,
            files,
            left,
            folders,
            ours: folders::own_folders(cx),
        };
        let mut waiting = vec![PathBuf::new()];
        let mut seen = 0;
        while let Some(folder) = waiting.pop() {
            let entries = fs::read_dir(survey.root.join(&folder)).and_then(|all| all.take(MAX_ENTRIES + 1).collect());
            let entries: Vec<DirEntry> = match entries {
                Ok(entries) => entries,
                Err(error) if folder.as_os_str().is_empty() => return Err(Error::io(&survey.root, &error)),
                Err(_) => {
                    survey.left.push((Name(folder), msg_id!("left-unreadable")));
                    continue;
                }
            };
            seen += entries.len();
            if seen > MAX_ENTRIES {
                return Err(Error::invalid(msg!(
                    "tidy-too-many",
                    path = &*survey.root,
                    limit = MAX_ENTRIES
                )));
            } else if cx.is_cancelled() {
                return Err(Error::cancelled());
            }
            let names: HashSet<OsString> = entries.iter().map(DirEntry::file_name).collect();
            waiting.extend(
                entries
                    .iter()
                    .filter_map(|entry| survey.take(folder.join(entry.file_name()), entry, &names)),
            );
        }
        survey.keep_link_targets();
        survey
            .files
            .sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        survey.left.sort();
        survey.folders.sort();
        Ok(survey)
    }

    /// Leaves alone every file that a symbolic link in the folder points to, since moving it would break the link.
    fn keep_link_targets(&mut self) {
        let links = self.left.iter().filter(|(_, why)| *why == msg_id!("left-link"));
        let targets: HashSet<PathBuf> = links
            .filter_map(|(link, _)| fs::canonicalize(self.root.join(&**link)).ok())
            .collect();
        let linked = self.files.extract_if(.., |file| {
            !targets.is_empty() && targets.contains(&self.root.join(&*file.0))
        });
        self.left.extend(linked.map(|file| (file.0, msg_id!("left-linked"))));
    }

    /// Records one entry as movable or left alone, or returns its path if it is a folder that should be scanned.
    fn take(&mut self, path: PathBuf, entry: &DirEntry, siblings: &HashSet<OsString>) -> Option<PathBuf> {
        let name = entry.file_name();
        let has_sibling = |stem: &OsStr, ending: &str| siblings.contains(&[stem, ending.as_ref()].join(OsStr::new("")));
        let why = match entry.metadata() {
            Ok(about) if about.is_symlink() => msg_id!("left-link"),
            _ if is_hidden(&name) => msg_id!("left-hidden"),
            Err(_) => msg_id!("left-unreadable"),
            Ok(about) if about.is_dir() => match self.why_closed(&path) {
                Some(why) => why,
                None => {
                    let depth = path.components().count();
                    self.folders.extend(name.into_string().ok().filter(|_| depth == 1));
                    if self.is_recursive && depth < MAX_DEPTH {
                        return Some(path);
                    }
                    msg_id!("left-subfolder")
                }
            },
            Ok(about) if !about.is_file() => msg_id!("left-special"),
            // Firefox and aria2 keep the final name beside the partial one, and Office keeps a lock beside what is open.
            Ok(_)
                if is_among(&path, PARTIAL) || [".part", ".aria2"].iter().any(|ending| has_sibling(&name, ending)) =>
            {
                msg_id!("left-partial")
            }
            Ok(_)
                if name.as_encoded_bytes().starts_with(b"~$")
                    || locks_of(&name.to_string_lossy()).any(|lock| siblings.contains(OsStr::new(&lock))) =>
            {
                msg_id!("left-partial")
            }
            Ok(_) if is_among(&path, "html htm") && has_sibling(path.file_stem()?, "_files") => msg_id!("left-bundle"),
            Ok(about) => {
                self.files.push(Found(Name(path), version_of(&about)));
                return None;
            }
        };
        self.left.push((Name(path), why));
        None
    }

    /// Returns the reason why nothing may be moved into or out of `folder`, or `None` if that is allowed. It is
    /// relative to the root, and the caller checks the folders above it.
    pub(super) fn why_closed(&self, folder: &Path) -> Option<MessageId> {
        let real = self.root.join(folder);
        let name = folder.file_name()?;
        match () {
            () if is_hidden(name) || self.ours.contains(&real) => Some(msg_id!("left-hidden")),
            () if is_bundle(folder) || name.as_encoded_bytes().ends_with(b"_files") => Some(msg_id!("left-bundle")),
            () if is_repository(&real) || name == "node_modules" => Some(msg_id!("left-repository")),
            // A loose package.json that was sorted into a folder does not make that a project.
            () if PROJECT.iter().any(|mark| real.join(mark).exists()) && !super::planning::is_a_kind(name) => {
                Some(msg_id!("left-repository"))
            }
            () => None,
        }
    }

    pub(super) fn position(&self, path: &Path) -> Option<usize> {
        self.files
            .binary_search_by(|file| file.0.as_os_str().cmp(path.as_os_str()))
            .ok()
    }

    /// Opens `file`. Returns `None` if it is unreadable, is no longer a regular file, or is a large cloud placeholder
    /// that reading would download.
    pub(super) fn open(&self, file: &Found) -> Option<File> {
        let opened = open_plain(&self.root.join(&*file.0)).ok()?;
        opened
            .metadata()
            .is_ok_and(|about| about.is_file() && (has_local_bytes(&about) || about.len() < 1 << 20))
            .then_some(opened)
    }

    /// Up to `limit` bytes from the start of `file`.
    pub(super) fn head(&self, file: &Found, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(file.size().min(limit) as usize);
        self.open(file)?.take(limit).read_to_end(&mut bytes).ok().map(|_| bytes)
    }
}
