//! One SQLite file that several processes can share.

mod backup;
mod daily;
mod rows;
mod schema;
mod tallies;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use backup::{back_up, latest_backup, restore, unresolved_damage};
pub use daily::{BACKUP_COMMAND, back_up_apart};
pub(crate) use rows::{dump, load};
use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OpenFlags, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::home::{create_private, lock_folder};
use crate::{Clock, Error, ErrorKind, Home, Registry, Result, msg};

const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

/// The open database.
pub struct Store {
    db: Connection,
    /// The file and its inode; `None` in memory.
    file: Option<(Home, u64)>,
    pub(crate) clock: Clock,
}

/// A value kept in a column as JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        column.assign_transient_text(text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

impl Store {
    /// Opens the database in `home`, creating and migrating it as needed. A damaged one is set aside.
    pub fn open(home: &Home, registry: &Registry, clock: &Clock) -> Result<Self> {
        let path = home.database();
        if size_of(&path).is_some_and(|size| size > 0)
            && let Ok(store) = Self::connect(home, clock)
            && schema::pending(&store.db, registry).is_ok_and(|pending| pending.is_empty())
        {
            return store.ready();
        }
        let _lock = lock_folder(&home.data)?;
        Self::set_up(home, registry, clock).map_err(|error| match error.kind {
            ErrorKind::Damaged => backup::set_aside(home, &clock.now()),
            _ => error,
        })
    }

    /// An empty database that is never written to disk.
    pub fn in_memory(registry: &Registry, clock: &Clock) -> Result<Self> {
        let store = Self { db: Connection::open_in_memory()?, file: None, clock: clock.clone() };
        store.write(|db| schema::migrate(db, &schema::pending(db, registry)?))?;
        Ok(store)
    }

    /// The slow way in, with the folder locked.
    fn set_up(home: &Home, registry: &Registry, clock: &Clock) -> Result<Self> {
        let path = home.database();
        match size_of(&path) {
            // SQLite would make it readable by all. Its side files take their mode from this one.
            None => drop(create_private(&path).map_err(|error| Error::io(&home.data, &error))?),
            // SQLite takes an empty file for a new database, but a backup shows that this one held something.
            Some(0) if latest_backup(home).is_some() => {
                return Err(Error::new(ErrorKind::Damaged, msg!("store-empty")));
            }
            Some(_) => {}
        }
        let store = Self::connect(home, clock)?;
        let pending = schema::pending(&store.db, registry)?;
        if !pending.is_empty() {
            if schema::exists(&store.db)? {
                backup::save(&store.db, home, &backup::name("before-upgrade", &clock.now()))?;
            }
            store.db.pragma_update(None, "journal_mode", "wal")?;
            store.write(|db| schema::migrate(db, &pending))?;
        }
        store.ready()
    }

    fn connect(home: &Home, clock: &Clock) -> Result<Self> {
        let path = home.database();
        let db =
            Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        // Until the file is known to be sound and ours, not even closing it may write to it.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let inode = inode_of(&path).unwrap_or_default();
        Ok(Self { db, file: Some((home.clone(), inode)), clock: clock.clone() })
    }

    fn ready(self) -> Result<Self> {
        self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(self)
    }

    /// The connection, for reading.
    pub fn db(&self) -> &Connection {
        &self.db
    }

    /// Whether the file has been restored or set aside since it was opened.
    pub fn is_replaced(&self) -> bool {
        self.file.as_ref().is_some_and(|(home, inode)| inode_of(&home.database()) != Some(*inode))
    }

    pub(crate) fn second(&self) -> i64 {
        self.clock.now().timestamp().as_second()
    }

    /// Runs `work` in one transaction that is on disk when this returns.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transaction("full", work)
    }

    /// Like [`Store::write`] without waiting for the disk, for records that a power cut may take.
    pub(crate) fn note<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transaction("normal", work)
    }

    fn transaction<T>(&self, synchronous: &str, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return work(&self.db);
        }
        self.begin_with(synchronous)?;
        self.end(work(&self.db))
    }

    /// Starts a durable transaction unless one is open. [`Store::end`] must follow.
    pub(crate) fn begin(&self) -> Result<()> {
        if self.db.is_autocommit() { self.begin_with("full") } else { Ok(()) }
    }

    fn begin_with(&self, synchronous: &str) -> Result<()> {
        // Another process may have set the file aside; writes to it would then be lost.
        if self.is_replaced() {
            return Err(Error::new(ErrorKind::Storage, msg!("store-replaced")));
        }
        self.db.pragma_update(None, "synchronous", synchronous)?;
        Ok(self.db.execute_batch("BEGIN IMMEDIATE")?)
    }

    /// Commits the open transaction, if there is one, when `outcome` is good, and otherwise rolls it back.
    pub(crate) fn end<T>(&self, mut outcome: Result<T>) -> Result<T> {
        if outcome.is_ok()
            && !self.db.is_autocommit()
            && let Err(error) = self.db.execute_batch("COMMIT")
        {
            outcome = Err(error.into());
        }
        if !self.db.is_autocommit() {
            let _ = self.db.execute_batch("ROLLBACK");
        }
        outcome
    }

    /// Reads the whole database for damage, and tries a write.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self.db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::new(ErrorKind::Damaged, msg!("store-failed", cause = verdict)));
        }
        self.note(|_| Ok(()))
    }

    /// Passes `error` on, first setting the file aside if it shows damage.
    pub fn contain(&self, error: Error) -> Error {
        let Some((home, inode)) = self.file.as_ref().filter(|_| error.kind == ErrorKind::Damaged) else { return error };
        let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        match lock_folder(&home.data) {
            Ok(_lock) if inode_of(&home.database()) == Some(*inode) => backup::set_aside(home, &self.clock.now()),
            _ => error,
        }
    }
}

fn size_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.len())
}

fn inode_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.ino())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
