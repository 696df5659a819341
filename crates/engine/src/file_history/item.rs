//! What a path in the workspace holds, as the history records it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use guanjia_platform::files::name_from_bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::contents::ContentHash;

/// One entry of the workspace. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Item {
    /// A file whose bytes are in the content store. Without a mode or a time, writing it keeps the usual ones.
    File {
        hash: ContentHash,
        mode: Option<u32>,
        modified: Option<Nanoseconds>,
    },
    /// A file that was too large to keep, or could not be read.
    Unkept {
        size: u64,
        modified: Nanoseconds,
    },
    Folder {
        mode: Option<u32>,
    },
    Link {
        target: StoredPath,
    },
    /// A pipe or a socket, which holds no data.
    Special,
}

/// A time since the Unix epoch.
pub(super) type Nanoseconds = i64;

/// What each full path will hold once the changes that a call has prepared reach the disk. `None` is no entry.
pub(crate) type PendingFiles = BTreeMap<PathBuf, Option<Item>>;

impl Item {
    pub(super) fn new_file(hash: ContentHash) -> Self {
        Self::File {
            hash,
            mode: None,
            modified: None,
        }
    }

    pub(super) fn hash(&self) -> Option<&ContentHash> {
        match self {
            Self::File { hash, .. } => Some(hash),
            _ => None,
        }
    }

    pub(super) fn mode(&self) -> Option<u32> {
        match self {
            Self::File { mode, .. } | Self::Folder { mode } => *mode,
            _ => None,
        }
    }
}

/// Whether two entries hold the same data, whatever their modes and times.
pub(super) fn same_content(one: Option<&Item>, other: Option<&Item>) -> bool {
    match (one, other) {
        (Some(Item::File { hash, .. }), Some(Item::File { hash: other_hash, .. })) => hash == other_hash,
        (Some(Item::Folder { .. }), Some(Item::Folder { .. })) => true,
        _ => one == other,
    }
}

/// A path that is stored as text, or as an array of bytes if it is not UTF-8.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredPath(pub(super) PathBuf);

impl Serialize for StoredPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_str() {
            Some(text) => text.serialize(serializer),
            None => self.0.as_os_str().as_encoded_bytes().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for StoredPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Text(PathBuf),
            Bytes(Vec<u8>),
        }
        Ok(Self(match Written::deserialize(deserializer)? {
            Written::Text(path) => path,
            Written::Bytes(bytes) => name_from_bytes(bytes).into(),
        }))
    }
}
