//! Prunes the file history to the age and size that the settings `history.days` and `history.mib` allow.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use guanjia_messages::Result;
use jiff::SignedDuration;

use super::change_set::ChangeSet;
use super::{History, read_json, write_json};
use crate::config::keys;
use crate::plugin::Context;

impl History {
    /// Returns the file that caches the total size of the contents, so that a change need not add them all up.
    fn size_file(&self) -> PathBuf {
        self.folder.join("size.json")
    }

    /// Adds this process's new contents to the total, and prunes if that passes the limit.
    pub(super) fn count_growth(&mut self, cx: &Context) -> Result<()> {
        let added = std::mem::take(&mut self.contents.added_bytes);
        if added == 0 {
            return Ok(());
        }
        match read_json::<u64>(&self.size_file()).map(|known| known + added) {
            Some(total) if total <= cx.config().get(keys::HISTORY_MIB) << 20 => write_json(&self.size_file(), &total),
            _ => self.prune(cx),
        }
    }

    /// Drops the change sets that are too old, then the oldest until the rest fit, then every content that nothing
    /// refers to. The newest change set stays for its days whatever its size.
    pub(super) fn prune(&mut self, cx: &Context) -> Result<()> {
        let oldest_kept = cx.unix_time() - SignedDuration::from_hours(cx.config().get(keys::HISTORY_DAYS) as i64 * 24);
        let max_bytes = cx.config().get(keys::HISTORY_MIB) << 20;
        let sizes: HashMap<String, u64> = self.contents.sizes().collect();
        let size_of = |name: &str| sizes.get(name).copied().unwrap_or_default();
        let change_sets = ChangeSet::all(&self.folder);
        // The snapshot only saves the next command from copying the workspace again.
        if change_sets.first().is_none_or(|newest| newest.at < oldest_kept) {
            let _ = fs::remove_file(self.snapshot_file());
        }
        let snapshot = self.last_snapshot().unwrap_or_default();
        let mut kept: HashSet<&str> = snapshot
            .0
            .values()
            .filter_map(|known| known.item.hash())
            .map(|hash| hash.as_str())
            .collect();
        let mut total: u64 = kept.iter().map(|name| size_of(name)).sum();
        let mut is_full = false;
        for (position, change_set) in change_sets.iter().enumerate() {
            let more: HashSet<&str> = change_set
                .hashes()
                .map(|hash| hash.as_str())
                .filter(|name| !kept.contains(name))
                .collect();
            let more_bytes: u64 = more.iter().map(|name| size_of(name)).sum();
            is_full |= position > 0 && total + more_bytes > max_bytes;
            if is_full || change_set.at < oldest_kept {
                let _ = fs::remove_file(ChangeSet::path_in(&self.folder, &change_set.id));
            } else {
                kept.extend(more);
                total += more_bytes;
            }
        }
        for name in sizes.keys().filter(|name| !kept.contains(name.as_str())) {
            self.contents.remove(name);
        }
        write_json(&self.size_file(), &total)
    }
}
