//! Lists every entry under a folder, usually the workspace, with its metadata, using several threads if it is large. Snapshots are built from
//! such a listing.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cap_std::fs::{Dir, DirEntry, Metadata};
use guanjia_platform::files::EntryStatus;

use super::item::Nanoseconds;
use super::snapshot::nanoseconds_of;

/// A larger workspace is not listed to its end, and a command in it cannot be undone.
const MAX_ENTRIES: usize = 200_000;
/// An entry keeps its folder open until its metadata has been read, so only this many folders wait at a time.
const MAX_OPEN_FOLDERS: usize = 64;
/// Fewer entries than this are not worth starting a thread for.
const LEAST_PER_THREAD: usize = 500;

/// Every entry under a folder, by its path from that folder. Links are not followed.
pub(super) struct Listing {
    pub(super) entries: Vec<(PathBuf, Metadata)>,
    /// The system time just before the listing began. File times are compared with it, so it is not read from `Clock`.
    pub(super) started: Nanoseconds,
    /// Whether every folder was read to its end, and every file can be read.
    is_whole: bool,
}

impl Listing {
    pub(super) fn of(root: &Dir) -> Self {
        let mut listing = Self {
            entries: Vec::new(),
            started: nanoseconds_of(SystemTime::now()),
            is_whole: true,
        };
        let mut folders = vec![PathBuf::new()];
        while !folders.is_empty() {
            let mut found = Vec::new();
            for folder in folders.split_off(folders.len().saturating_sub(MAX_OPEN_FOLDERS)) {
                let room = MAX_ENTRIES - listing.entries.len();
                listing.is_whole &= read_names(root, &folder, &mut found, room).is_ok();
            }
            let all_metadata = read_metadata(&found);
            listing.entries.reserve(found.len());
            for ((path, _), metadata) in found.into_iter().zip(all_metadata.into_iter().flatten()) {
                let Ok(metadata) = metadata else {
                    listing.is_whole = false;
                    continue;
                };
                if metadata.is_dir() {
                    folders.push(path.clone());
                } else if metadata.is_file() && !EntryStatus::of(&metadata).is_readable() {
                    listing.is_whole = false;
                }
                listing.entries.push((path, metadata));
            }
        }
        listing
    }

    /// Whether the listing is complete and its files total at most `max_bytes`.
    pub(super) fn fits_in(&self, max_bytes: u64) -> bool {
        self.total_bytes().is_some_and(|bytes| bytes <= max_bytes)
    }

    /// The size of all its files, or `None` if something could not be read or there are over `MAX_ENTRIES`.
    pub(super) fn total_bytes(&self) -> Option<u64> {
        let files = self.entries.iter().filter(|(_, metadata)| metadata.is_file());
        self.is_whole
            .then(|| files.map(|(_, metadata)| metadata.len()).fold(0, u64::saturating_add))
    }
}

/// Adds the entries of `folder` to `found`, and fails if that would then hold more than `room`.
fn read_names(root: &Dir, folder: &Path, found: &mut Vec<(PathBuf, DirEntry)>, room: usize) -> io::Result<()> {
    for entry in root.read_dir(Path::new(".").join(folder))? {
        if found.len() >= room {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let entry = entry?;
        found.push((folder.join(entry.file_name()), entry));
    }
    Ok(())
}

/// The metadata of each entry, in order and in chunks. Most of a listing's time goes here, so every core helps.
fn read_metadata(entries: &[(PathBuf, DirEntry)]) -> Vec<Vec<io::Result<Metadata>>> {
    let read = |chunk: &[(PathBuf, DirEntry)]| chunk.iter().map(|(_, entry)| entry.metadata()).collect::<Vec<_>>();
    if entries.len() < 2 * LEAST_PER_THREAD {
        return vec![read(entries)];
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let chunk_size = entries.len().div_ceil(cores).max(LEAST_PER_THREAD);
    let (own, others) = entries.split_at(chunk_size.min(entries.len()));
    std::thread::scope(|scope| {
        let threads: Vec<_> = others
            .chunks(chunk_size)
            .map(|chunk| scope.spawn(move || read(chunk)))
            .collect();
        let mut chunks = vec![read(own)];
        for thread in threads {
            chunks.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        chunks
    })
}
