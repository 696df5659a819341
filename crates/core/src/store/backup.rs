//! Backups, setting a damaged database aside, and restoring.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::ZonedDateTime;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::{Store, schema, with_suffix};
use crate::home::{create_private, lock_folder, private_folder};
use crate::{Clock, Error, ErrorKind, Home, Registry, Result, msg};

const DAMAGED: &str = "damaged";
pub(super) const DAILY: &str = "daily-";
/// The daily backup that was the latest when damage was found. It is never rotated out.
const RESCUED: &str = "before-damage";

pub(super) fn folder(home: &Home) -> PathBuf {
    home.data.join("backups")
}

pub(super) fn name(reason: &str, now: &ZonedDateTime) -> String {
    format!("{reason}-{}", now.strftime("%Y%m%d-%H%M%S"))
}

/// The backups whose names start with `prefix`, oldest first.
pub(super) fn listed(home: &Home, prefix: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let wanted = |name: &str| name.starts_with(prefix) && name.ends_with(".db");
    let mut paths: Vec<PathBuf> =
        files.filter(|file| file.file_name().to_str().is_some_and(wanted)).map(|file| file.path()).collect();
    paths.sort();
    paths
}

/// The latest automatic backup of the database now in use.
pub fn latest_backup(home: &Home) -> Option<PathBuf> {
    listed(home, DAILY).pop()
}

/// `path` with `suffix`, numbered if that is taken.
fn unused(path: &Path, suffix: &str) -> PathBuf {
    let numbered = (2_u64..).map(|number| with_suffix(path, &format!("-{number}{suffix}")));
    std::iter::once(with_suffix(path, suffix)).chain(numbered).find(|path| !path.exists()).unwrap_or_default()
}

/// Copies the database to a new file in the backup folder.
pub(super) fn save(db: &Connection, home: &Home, name: &str) -> Result<PathBuf> {
    let path = unused(&folder(home).join(name), ".db");
    copy_to(db, home, &path).map(|()| path)
}

/// The copy appears whole or not at all.
pub(super) fn copy_to(db: &Connection, home: &Home, path: &Path) -> Result<()> {
    private_folder(&folder(home))?;
    let draft = folder(home).join("unfinished");
    create_private(&draft).map_err(|error| Error::io(&draft, &error))?;
    // Unlike copying pages, a vacuum reads every row, so damage cannot pass into a backup.
    let copied = db.execute("VACUUM INTO CAST(? AS TEXT)", [draft.as_os_str().as_encoded_bytes()]).map_err(Error::from);
    let kept = copied.and_then(|_| {
        let moved = File::open(&draft).and_then(|file| file.sync_all()).and_then(|()| fs::rename(&draft, path));
        moved.map_err(|error| Error::io(path, &error))
    });
    let _ = fs::remove_file(&draft);
    kept
}

/// A database that was set aside as damaged and is still there, with the backup that was kept for it.
pub fn unresolved_damage(home: &Home) -> Option<Error> {
    let files = fs::read_dir(&home.data).ok()?.flatten().map(|file| file.path());
    let is_aside = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "db")
            && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DAMAGED))
    };
    Some(damage(&files.filter(is_aside).max()?, listed(home, RESCUED).pop()))
}

fn damage(aside: &Path, backup: Option<PathBuf>) -> Error {
    let message = match backup {
        Some(backup) => msg!("store-damaged", aside = aside, backup = &*backup),
        None => msg!("store-damaged-no-backup", aside = aside),
    };
    Error::new(ErrorKind::Damaged, message)
}

/// Moves the damaged database out of the way and says how to get the data back. The folder must be locked.
pub(super) fn set_aside(home: &Home, now: &ZonedDateTime) -> Error {
    let database = home.database();
    let aside = unused(&home.data.join(name(DAMAGED, now)), ".db");
    for suffix in ["-wal", "-shm", ""] {
        let from = with_suffix(&database, suffix);
        if from.exists()
            && let Err(error) = fs::rename(&from, with_suffix(&aside, suffix))
        {
            return Error::new(
                ErrorKind::Damaged,
                msg!("store-damaged-stuck", path = &*database, cause = error.to_string()),
            );
        }
    }
    let rescued = latest_backup(home).map(|latest| {
        let pinned = unused(&folder(home).join(name(RESCUED, now)), ".db");
        fs::rename(&latest, &pinned).map_or(latest, |()| pinned)
    });
    damage(&aside, rescued.or_else(|| listed(home, RESCUED).pop()))
}

/// Makes a backup that is never rotated out, and returns where it is.
pub fn back_up(home: &Home, registry: &Registry, clock: &Clock) -> Result<PathBuf> {
    Store::open(home, registry, clock)?.save_as("manual", home)
}

impl Store {
    fn save_as(&self, reason: &str, home: &Home) -> Result<PathBuf> {
        let saved = lock_folder(&home.data).and_then(|_lock| save(&self.db, home, &name(reason, &self.clock.now())));
        saved.map_err(|error| self.contain(error))
    }
}

/// Replaces the database with `backup`, and returns where what it held has been saved.
pub fn restore(home: &Home, registry: &Registry, clock: &Clock, backup: &Path) -> Result<PathBuf> {
    fs::metadata(backup).map_err(|error| Error::io(backup, &error))?;
    let unusable = || Error::invalid(msg!("backup-unusable", path = backup));
    let source = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|_| unusable())?;
    let verdict = source.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
    if !verdict.is_ok_and(|verdict| verdict == "ok") || !schema::exists(&source)? {
        return Err(unusable());
    }
    schema::pending(&source, registry)?;
    // A damaged database has been set aside by the first attempt.
    let mut store = Store::open(home, registry, clock).or_else(|_| Store::open(home, registry, clock))?;
    let saved = store.save_as("before-restore", home)?;
    let mut copy = |source: &Connection| {
        rusqlite::backup::Backup::new_with_names(source, MAIN_DB, &mut store.db, MAIN_DB)?.run_to_completion(
            1024,
            Duration::from_millis(1),
            None,
        )
    };
    copy(&source)?;
    Ok(saved)
}
