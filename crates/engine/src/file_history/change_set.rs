//! Change sets: the lists of files that each tool call changed. The journal refers to them by id.

use std::fs;
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::UnixTime;
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::contents::ContentHash;
use super::item::{Item, StoredPath};
use super::{read_json, write_json};

/// The version of the journal's data for a change set.
pub(super) const JOURNAL_VERSION: u32 = 2;

/// The files that one call changed, with their states before and after. A stored format, kept as `changes/ID.json`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ChangeSet {
    pub(super) id: ContentHash,
    pub(super) at: UnixTime,
    /// The open folder that the paths are in, or `None` for the workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) folder: Option<PathBuf>,
    /// In order of path, so a folder comes before what is in it.
    pub(super) files: Vec<FileChange>,
    /// Whether the call may also have had effects elsewhere, as a command with the network or no sandbox may.
    pub(super) reaches_outside: bool,
}

/// The state of one workspace path before and after a change. `None` means that nothing was there.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FileChange {
    pub(super) path: StoredPath,
    pub(super) before: Option<Item>,
    pub(super) after: Option<Item>,
}

impl ChangeSet {
    /// Creates an empty change set. Its id is random, so that the change sets of two homes never collide.
    pub(super) fn new(at: UnixTime, folder: Option<&Path>) -> Result<Self> {
        let no_randomness = || Error::new(ErrorKind::Storage, msg!("no-randomness"));
        let random = generate::<[u8; 16]>(&SystemRandom::new())
            .map_err(|_| no_randomness())?
            .expose();
        let id = ContentHash::of(&mut random.as_slice()).map_err(|_| no_randomness())?;
        Ok(Self {
            id,
            at,
            folder: folder.map(Path::to_owned),
            files: Vec::new(),
            reaches_outside: false,
        })
    }

    /// Returns the data that the journal stores for this change set, which is only its id.
    pub(super) fn journal_data(&self) -> Value {
        json!({"change_set": self.id})
    }

    pub(super) fn id_in(journal_data: &Value) -> Option<ContentHash> {
        ContentHash::deserialize(&journal_data["change_set"]).ok()
    }

    pub(super) fn path_in(history: &Path, id: &ContentHash) -> PathBuf {
        history.join("changes").join(id.as_str()).with_extension("json")
    }

    pub(super) fn load(history: &Path, id: &ContentHash) -> Option<Self> {
        read_json(&Self::path_in(history, id))
    }

    pub(super) fn save(&self, history: &Path) -> Result<()> {
        write_json(&Self::path_in(history, &self.id), self)
    }

    /// Loads every change set in the folder `history`, the newest first.
    pub(super) fn all(history: &Path) -> Vec<Self> {
        let mut all = Vec::new();
        for file in fs::read_dir(history.join("changes")).into_iter().flatten().flatten() {
            let written_at = file.metadata().and_then(|file| file.modified()).ok();
            if let Some(change_set) = read_json::<Self>(&file.path()) {
                all.push((written_at, change_set));
            }
        }
        all.sort_by_key(|(written_at, change_set)| std::cmp::Reverse((change_set.at, *written_at)));
        all.into_iter().map(|(_, change_set)| change_set).collect()
    }

    /// Returns the hashes of the file contents that this change set refers to.
    pub(super) fn hashes(&self) -> impl Iterator<Item = &ContentHash> {
        self.files
            .iter()
            .flat_map(|file| [&file.before, &file.after])
            .flatten()
            .filter_map(Item::hash)
    }
}
