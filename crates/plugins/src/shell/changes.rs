//! Which files a command made or changed, so that its receipt can give their real paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A larger workspace is looked at only this far.
const MAX_ENTRIES: usize = 10_000;

/// The size and time of each file under a folder. Links are not followed.
pub(super) struct Snapshot(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Snapshot {
    pub(super) fn of(root: &Path) -> Self {
        let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().take(MAX_ENTRIES).flatten();
        let file = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
            Some((entry.path().strip_prefix(root).ok()?.to_owned(), (metadata.len(), metadata.modified().ok())))
        };
        Self(entries.filter_map(file).collect())
    }

    /// The files that are new or different since `earlier`.
    pub(super) fn changed_since(self, earlier: &Self) -> Vec<PathBuf> {
        self.0.into_iter().filter(|(path, state)| earlier.0.get(path) != Some(state)).map(|(path, _)| path).collect()
    }
}
