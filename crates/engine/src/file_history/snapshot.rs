//! Snapshots of the workspace, which copy into the history only the files that are new or changed.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use cap_std::fs::Metadata;
use guanjia_messages::{Error, Result};
use guanjia_platform::files::EntryStatus;
use serde::{Deserialize, Serialize};

use super::item::{Item, Nanoseconds, StoredPath};
use super::listing::Listing;
use super::{History, read_json, write_json};

pub(super) const SECOND: Nanoseconds = 1_000_000_000;

/// An entry's metadata from `stat`. An unchanged stamp means an unchanged entry. A stored format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredStamp", into = "StoredStamp")]
pub(super) struct Stamp {
    inode: u64,
    mode: u32,
    pub(super) size: u64,
    modified: Nanoseconds,
    /// The last change of any kind. Unlike `modified`, no program can set it.
    pub(super) changed: Nanoseconds,
}

/// A [`Stamp`] as it is stored. It is a tuple because field names for every file would bloat a snapshot.
type StoredStamp = (u64, u32, u64, Nanoseconds, Nanoseconds);

impl From<StoredStamp> for Stamp {
    fn from((inode, mode, size, modified, changed): StoredStamp) -> Self {
        Self {
            inode,
            mode,
            size,
            modified,
            changed,
        }
    }
}

impl From<Stamp> for StoredStamp {
    fn from(stamp: Stamp) -> Self {
        (stamp.inode, stamp.mode, stamp.size, stamp.modified, stamp.changed)
    }
}

impl Stamp {
    pub(super) fn of(entry: &Metadata) -> Self {
        let EntryStatus {
            inode,
            mode,
            modified,
            changed,
        } = EntryStatus::of(entry);
        let size = if entry.is_file() { entry.len() } else { 0 };
        Self {
            inode,
            mode,
            size,
            modified,
            changed,
        }
    }

    pub(super) fn permissions(self) -> u32 {
        self.mode & 0o777
    }

    pub(super) fn modified(self) -> Nanoseconds {
        self.modified
    }

    /// Whether a later change is sure to give another stamp. Two changes within one tick of the file system's clock
    /// get the same time, and some file systems count in whole seconds.
    fn is_settled_by(self, now: Nanoseconds) -> bool {
        let tick = if self.changed % SECOND == 0 {
            2 * SECOND
        } else {
            SECOND / 50
        };
        self.changed.saturating_add(tick) < now
    }
}

pub(super) fn nanoseconds_of(time: SystemTime) -> Nanoseconds {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    since_epoch.as_nanos().try_into().unwrap_or(Nanoseconds::MAX)
}

/// An entry of a [`Snapshot`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Known {
    pub(super) stamp: Stamp,
    /// Whether the same stamp can be trusted to mean the same item.
    is_settled: bool,
    pub(super) item: Item,
}

/// What the workspace held at one moment, by path. A recent one is kept as `snapshot.json`.
///
/// The keys are not `PathBuf`s, which are compared a component at a time and several times slower.
#[derive(Default, PartialEq)]
pub(super) struct Snapshot(pub(super) HashMap<OsString, Known>);

impl Snapshot {
    /// Applies the additions, changes and removals in `delta`.
    pub(super) fn apply(&mut self, delta: &Delta) {
        for (path, known) in &delta.0 {
            match known {
                Some(known) => self.0.insert(path.0.clone().into_os_string(), known.clone()),
                None => self.0.remove(path.0.as_os_str()),
            };
        }
    }
}

/// The entries in which the workspace may differ from a snapshot. `None` is an entry that has gone.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Delta(pub(super) Vec<(StoredPath, Option<Known>)>);

impl Delta {
    /// Whether reading these files again at each command would cost more than saving a new snapshot.
    pub(super) fn is_large(&self) -> bool {
        let bytes: u64 = self
            .0
            .iter()
            .filter_map(|(_, known)| known.as_ref())
            .map(|known| known.stamp.size)
            .sum();
        self.0.len() > 64 || bytes > 256 << 10
    }
}

impl History {
    /// Returns the entries of `listing` that differ from `earlier`, and stores up to `max_new_bytes` of their contents.
    pub(super) fn capture(&mut self, listing: &Listing, earlier: &Snapshot, max_new_bytes: u64) -> Result<Delta> {
        let mut room = max_new_bytes;
        let mut delta = Delta::default();
        let mut still_there = 0;
        for (path, metadata) in &listing.entries {
            let stamp = Stamp::of(metadata);
            if let Some(known) = earlier.0.get(path.as_os_str()) {
                still_there += 1;
                if known.is_settled && known.stamp == stamp && !matches!(known.item, Item::Unkept { .. }) {
                    continue;
                }
            }
            let keeps = max_new_bytes > 0 && stamp.size <= room;
            if keeps {
                room -= stamp.size;
            }
            let known = match self.tree.read(path, metadata, keeps.then_some(&mut self.contents)) {
                Ok(item) => Some(Known {
                    stamp,
                    is_settled: stamp.is_settled_by(listing.started),
                    item,
                }),
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                Err(error) => return Err(Error::io(&self.tree.real(path), &error)),
            };
            delta.0.push((StoredPath(path.clone()), known));
        }
        if still_there < earlier.0.len() {
            let listed: HashSet<&OsStr> = listing.entries.iter().map(|(path, _)| path.as_os_str()).collect();
            for path in earlier.0.keys().filter(|path| !listed.contains(path.as_os_str())) {
                delta.0.push((StoredPath(path.into()), None));
            }
        }
        self.contents.commit()?;
        Ok(delta)
    }

    pub(super) fn snapshot_file(&self) -> PathBuf {
        self.folder.join("snapshot.json")
    }

    pub(super) fn last_snapshot(&self) -> Option<Snapshot> {
        let entries: Vec<(StoredPath, Known)> = read_json(&self.snapshot_file())?;
        Some(Snapshot(
            entries
                .into_iter()
                .map(|(path, known)| (path.0.into_os_string(), known))
                .collect(),
        ))
    }

    pub(super) fn save_snapshot(&self, snapshot: &Snapshot) -> Result<()> {
        let entries: Vec<_> = snapshot
            .0
            .iter()
            .map(|(path, known)| (StoredPath(path.into()), known))
            .collect();
        write_json(&self.snapshot_file(), &entries)
    }
}
