//! Creates the backups in the backup folder, finds the newest usable one, and edits them all when something must be
//! erased. The `daily` module decides when the automatic backup is made.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use jiff::ZonedDateTime;
use rusqlite::{Connection, OpenFlags};

use super::{schema, with_suffix};
use crate::home::{create_private, lock_folder, private_folder};
use crate::{Home, Store};

pub(super) const DAILY: &str = "daily-";
/// The start of the name of the backup that a restore makes first.
pub const BEFORE_RESTORE: &str = "before-restore";
/// The start of the name of a damaged database that has been set aside in the data folder.
pub const DAMAGED: &str = "damaged";
/// The shortest text that is overwritten in a damaged file. A shorter one could match unrelated bytes.
const LEAST_BLANKED_BYTES: usize = 6;

pub(super) fn folder(home: &Home) -> PathBuf {
    home.data.join("backups")
}

/// The name, without an extension, of a backup that is made `now` for `reason`.
pub fn name(reason: &str, now: &ZonedDateTime) -> String {
    format!("{reason}-{}", now.strftime("%Y%m%d-%H%M%S"))
}

fn files_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files
        .filter(|file| file.file_name().to_str().is_some_and(&is_wanted))
        .map(|file| file.path())
        .collect()
}

/// Returns a sort key for a backup: the id of its last journal action, then its modification time. The date in its name
/// may come from a wrong clock, but action ids only ever increase.
fn recency(path: &Path) -> (Option<i64>, Option<SystemTime>) {
    let last_action = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|db| db.query_row("SELECT coalesce(max(id), 0) FROM actions", [], |row| row.get(0)));
    (
        last_action.ok(),
        fs::metadata(path).and_then(|file| file.modified()).ok(),
    )
}

/// The backups whose names start with `prefix`, the newest first.
pub(super) fn newest_first(home: &Home, prefix: &str) -> Vec<PathBuf> {
    let mut paths = files_in(&folder(home), |name| name.starts_with(prefix) && name.ends_with(".db"));
    paths.sort_by_cached_key(|path| std::cmp::Reverse(recency(path)));
    paths
}

/// Whether there is any backup.
pub(super) fn exist(home: &Home) -> bool {
    !files_in(&folder(home), |name| name.ends_with(".db")).is_empty()
}

/// Returns the newest backup that passes its integrity check. Backups made just before a restore are tried last, since
/// the owner chose to leave that state.
pub fn newest_good(home: &Home) -> Option<PathBuf> {
    let mut paths = newest_first(home, "");
    paths.sort_by_key(|path| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(BEFORE_RESTORE))
    });
    paths.into_iter().find(|path| open_sound(path).is_ok())
}

/// Opens a backup for reading, once all of it has been checked.
pub fn open_sound(path: &Path) -> Result<Connection> {
    fs::metadata(path).map_err(|error| Error::io(path, &error))?;
    let unusable = || Error::invalid(msg!("backup-unusable", path = path));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let db = Connection::open_with_flags(std::path::absolute(path).map_err(|_| unusable())?, flags)
        .map_err(|_| unusable())?;
    if super::is_intact(&db) && schema::exists(&db)? {
        Ok(db)
    } else {
        Err(unusable())
    }
}

/// The damaged databases that have been set aside and are still there.
pub fn damaged_files(home: &Home) -> Vec<PathBuf> {
    let mut paths = files_in(&home.data, |name| name.starts_with(DAMAGED) && name.ends_with(".db"));
    paths.sort();
    paths
}

/// Returns `path` with `suffix` appended, and with a number before the suffix if that name is taken.
pub fn unused(path: &Path, suffix: &str) -> PathBuf {
    let numbered = (2_u64..).map(|number| with_suffix(path, &format!("-{number}{suffix}")));
    std::iter::once(with_suffix(path, suffix))
        .chain(numbered)
        .find(|path| !path.exists())
        .unwrap_or_default()
}

/// Copies the database to a new file in the backup folder.
pub(super) fn save(db: &Connection, home: &Home, name: &str) -> Result<PathBuf> {
    let path = unused(&folder(home).join(name), ".db");
    copy_to(db, home, &path).map(|()| path)
}

/// Copies the database to `path` through a temporary file, so that the copy appears whole or not at all.
pub(super) fn copy_to(db: &Connection, home: &Home, path: &Path) -> Result<()> {
    private_folder(&folder(home))?;
    let draft = folder(home).join("unfinished");
    create_private(&draft).map_err(|error| Error::io(&draft, &error))?;
    // Unlike copying pages, a vacuum reads every row, so damage cannot pass into a backup.
    let copied = db
        .execute("VACUUM INTO CAST(? AS TEXT)", [draft.as_os_str().as_encoded_bytes()])
        .map_err(Error::from);
    let kept = copied.and_then(|_| {
        let moved = File::open(&draft)
            .and_then(|file| file.sync_all())
            .and_then(|()| fs::rename(&draft, path));
        moved.map_err(|error| Error::io(path, &error))
    });
    let _ = fs::remove_file(&draft);
    kept
}

impl Store {
    /// Makes a backup that is never rotated out, named for `reason`, and returns where it is.
    pub fn back_up(&self, home: &Home, reason: &str) -> Result<PathBuf> {
        self.check_writable()?;
        let _lock = lock_folder(&home.data)?;
        save(&self.db, home, &name(reason, &self.clock.now()))
    }
}

/// Applies `edit` to every backup, and leaves nothing of what it deleted in the file. A damaged file cannot be edited
/// that way, so each of `texts` is overwritten in its bytes. The data folder must be locked.
pub fn edit_all(home: &Home, texts: &[&str], edit: impl Fn(&Connection) -> Result<()>) -> Result<()> {
    let _ = fs::remove_file(folder(home).join("unfinished"));
    let mut damaged = files_in(&home.data, |name| name.starts_with(DAMAGED));
    for path in files_in(&folder(home), |name| name.ends_with(".db")) {
        let written_at = fs::metadata(&path).and_then(|file| file.modified());
        match edit_one(&path, &edit) {
            Err(error) if error.kind == ErrorKind::Unwritable => return Err(error),
            Err(_) => damaged.push(path.clone()),
            Ok(()) => {}
        }
        // Keep the modification time, which decides when the daily backup is next renewed.
        let _ = written_at.and_then(|time| File::open(&path)?.set_modified(time));
    }
    damaged
        .iter()
        .try_for_each(|path| blank_out(path, texts).map_err(|error| Error::io(path, &error)))
}

fn edit_one(path: &Path, edit: impl Fn(&Connection) -> Result<()>) -> Result<()> {
    let mut db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let transaction = db.transaction()?;
    edit(&transaction)?;
    transaction.commit()?;
    super::drop_deleted_bytes(&db)
}

/// Overwrites each occurrence of `texts` in the file's raw bytes with spaces.
fn blank_out(path: &Path, texts: &[&str]) -> std::io::Result<()> {
    let mut bytes = fs::read(path)?;
    let mut has_changed = false;
    for text in texts
        .iter()
        .map(|text| text.as_bytes())
        .filter(|text| text.len() >= LEAST_BLANKED_BYTES)
    {
        for start in 0..bytes.len() {
            if bytes[start..].starts_with(text) {
                bytes[start..start + text.len()].fill(b' ');
                has_changed = true;
            }
        }
    }
    // Overwriting the file in place needs no free space, and cannot leave it truncated.
    if has_changed {
        std::io::Write::write_all(&mut File::options().write(true).open(path)?, &bytes)
    } else {
        Ok(())
    }
}
