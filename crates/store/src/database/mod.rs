//! The [`Store`]: one SQLite file that several processes can share. This module opens it and runs transactions; its
//! submodules handle migrations, backups, exports and the in-memory fallback for a full disk.

pub mod backups;
mod closing;
mod daily;
mod memory_copy;
mod rows;
mod schema;
pub mod tables;
mod tallies;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_platform::files::FileId;
use memory_copy::MemoryCopy;
use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OpenFlags, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::home::{create_private, lock_folder};
use crate::{Clock, Home, UnixTime};

pub use daily::{BACKUP_COMMAND, back_up_apart};
pub use rows::{LEFT_OUT as LEFT_OUT_OF_EXPORTS, dump, load};
pub use schema::{Schema, create_as_of, current_versions};

const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

/// The open database.
pub struct Store {
    db: Connection,
    /// The home, and the inode that its database file had when it was opened. `None` for a detached database.
    file: Option<(Home, u64)>,
    /// Set if the file cannot be written, and `db` is a copy of it.
    memory_copy: Option<MemoryCopy>,
    /// The clock that dates backups and expires tallies.
    pub clock: Clock,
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
        serde_json::from_str(value.as_str()?)
            .map(Json)
            .map_err(FromSqlError::other)
    }
}

impl Store {
    /// Opens the database in `home`, creating and migrating it as needed. If the file cannot be written, returns an
    /// in-memory copy of it. A damaged file is an error, and is left untouched for the caller to recover.
    pub fn open(home: &Home, schema: &Schema, clock: &Clock) -> Result<Self> {
        match Self::open_writable(home, schema, clock) {
            Err(cause) if cause.kind == ErrorKind::Unwritable && home.database().exists() => {
                let copy = MemoryCopy::of(home, schema, cause)?;
                let file = Some((home.clone(), inode_of(&home.database()).unwrap_or_default()));
                Ok(Self {
                    db: copy.connect()?,
                    file,
                    memory_copy: Some(copy),
                    clock: clock.clone(),
                })
            }
            other => other,
        }
    }

    fn open_writable(home: &Home, schema: &Schema, clock: &Clock) -> Result<Self> {
        let store = Self::open_file(home, schema, clock)?;
        if memory_copy::is_suspect(home) {
            store.try_writing()?;
        }
        Ok(store)
    }

    fn open_file(home: &Home, schema: &Schema, clock: &Clock) -> Result<Self> {
        if size_of(&home.database()).is_some_and(|size| size > 0)
            && let Ok(store) = Self::connect(home, clock)
            && schema::pending(&store.db, schema).is_ok_and(|pending| pending.is_empty())
        {
            return store.ready();
        }
        let _lock = lock_folder(&home.data)?;
        Self::set_up(home, schema, clock)
    }

    /// Another connection to the same database, for another thread.
    pub fn another(&self, schema: &Schema, clock: &Clock) -> Result<Self> {
        match (&self.memory_copy, &self.file) {
            (Some(copy), file) => Ok(Self {
                db: copy.connect()?,
                file: file.clone(),
                memory_copy: Some(copy.clone()),
                clock: clock.clone(),
            }),
            (None, Some((home, _))) => Self::open_file(home, schema, clock),
            (None, None) => Self::in_memory(schema, clock),
        }
    }

    /// An empty database that is never written to disk.
    pub fn in_memory(schema: &Schema, clock: &Clock) -> Result<Self> {
        let store = Self::detached(Connection::open_in_memory()?, clock);
        store.write(|db| migrate(db, schema))?;
        Ok(store)
    }

    /// Wraps a connection to a database other than the home's own, such as a loaded export.
    pub fn detached(db: Connection, clock: &Clock) -> Self {
        Self {
            db,
            file: None,
            memory_copy: None,
            clock: clock.clone(),
        }
    }

    /// Keeps only a few pages in memory. It is for a brief connection in a long-lived process, which the allocator would
    /// otherwise leave holding a full cache for each thread that has had one.
    pub fn cache_little(&self) -> Result<()> {
        const KIB: i32 = 128;
        Ok(self.db.pragma_update(None, "cache_size", -KIB)?)
    }

    /// Creates an empty database at `path` with foreign keys turned off, for a recovery to fill.
    pub fn unfinished(path: &Path, clock: &Clock) -> Result<Self> {
        create_private(path).map_err(|error| Error::io(path, &error))?;
        let db = Connection::open(path)?;
        db.pragma_update(None, "foreign_keys", false)?;
        Ok(Self::detached(db, clock))
    }

    /// Opens the database when it may need creating or migrating. The caller must have locked the data folder.
    fn set_up(home: &Home, schema: &Schema, clock: &Clock) -> Result<Self> {
        let path = home.database();
        match size_of(&path) {
            // SQLite takes a missing or empty file for a new database, but a backup shows that there was one.
            None | Some(0) if backups::exist(home) => return Err(Error::new(ErrorKind::Damaged, msg!("store-empty"))),
            // SQLite would create the file readable by everyone. Its side files inherit the mode that is set here.
            None => drop(create_private(&path).map_err(|error| Error::io(&home.data, &error))?),
            Some(_) => {}
        }
        let store = Self::connect(home, clock)?;
        let pending = schema::pending(&store.db, schema)?;
        if !pending.is_empty() {
            if schema::exists(&store.db)? {
                backups::save(&store.db, home, &backups::name("before-upgrade", &clock.now()))?;
            }
            store.db.pragma_update(None, "journal_mode", "wal")?;
            store.write(|db| schema::migrate(db, &pending))?;
        }
        store.ready()
    }

    fn connect(home: &Home, clock: &Clock) -> Result<Self> {
        let path = home.database();
        let db = Connection::open_with_flags(
            &path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        // Otherwise a statement is planned again whenever it is given its values.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // Until the file is known to be sound and ours, not even closing it may write to it.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let inode = inode_of(&path).unwrap_or_default();
        Ok(Self {
            db,
            file: Some((home.clone(), inode)),
            memory_copy: None,
            clock: clock.clone(),
        })
    }

    /// Lets SQLite checkpoint on close again, once the file is known to be usable.
    fn ready(self) -> Result<Self> {
        self.db
            .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(self)
    }

    /// The connection, for reading.
    pub fn db(&self) -> &Connection {
        &self.db
    }

    /// Whether a recovery has replaced the database file since this connection was opened.
    pub fn is_replaced(&self) -> bool {
        self.file
            .as_ref()
            .is_some_and(|(home, inode)| inode_of(&home.database()) != Some(*inode))
    }

    /// Returns why the file cannot be written, or `None` if it can.
    pub fn unwritable_cause(&self) -> Option<&Error> {
        self.memory_copy.as_ref().map(|copy| &copy.cause)
    }

    /// Fails with the reason if nothing can be saved.
    pub fn check_writable(&self) -> Result<()> {
        self.unwritable_cause().cloned().map_or(Ok(()), Err)
    }

    /// Whether the store should be reopened because the disk has filled up or been freed, or because another process
    /// has changed the file behind this in-memory copy. `has_failed` says that a write has just failed.
    pub fn should_reopen(&self, schema: &Schema, has_failed: bool) -> bool {
        let Some((home, _)) = &self.file else { return false };
        match &self.memory_copy {
            Some(copy) => {
                copy.is_stale(home)
                    || Self::open_file(home, schema, &self.clock).is_ok_and(|store| store.try_writing().is_ok())
            }
            None => {
                (has_failed || memory_copy::is_suspect(home))
                    && self
                        .try_writing()
                        .is_err_and(|error| error.kind == ErrorKind::Unwritable)
            }
        }
    }

    /// Tests the disk by writing a row about as large as a typical change, and deleting it again.
    fn try_writing(&self) -> Result<()> {
        self.write_unsynced(
            |db| Ok(db.execute("REPLACE INTO cache VALUES ('trial', 0, hex(randomblob(32768)))", [])?),
        )?;
        self.write_unsynced(|db| Ok(db.execute("DELETE FROM cache WHERE key = 'trial'", []).map(drop)?))
    }

    /// Keeps the connection from ever writing to its damaged file again, and returns that file's inode.
    pub fn abandon(&self) -> Option<u64> {
        let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        self.file.as_ref().map(|(_, inode)| *inode)
    }

    /// The time, as it is stored.
    pub fn unix_time(&self) -> UnixTime {
        self.clock.now().timestamp().into()
    }

    /// Runs `work` in one transaction that is on disk when this returns.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transaction("full", work)
    }

    /// Like [`Store::write`], but does not wait for the disk. Use it for data that may be lost in a power cut.
    pub fn write_unsynced<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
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
    pub fn begin(&self) -> Result<()> {
        if self.db.is_autocommit() {
            self.begin_with("full")
        } else {
            Ok(())
        }
    }

    fn begin_with(&self, synchronous: &str) -> Result<()> {
        // Another process may have set the file aside; writes to it would then be lost.
        if self.is_replaced() {
            return Err(Error::new(ErrorKind::Storage, msg!("store-replaced")));
        }
        self.db.pragma_update(None, "synchronous", synchronous)?;
        Ok(self.db.execute_batch("BEGIN IMMEDIATE")?)
    }

    /// Commits the open transaction, if there is one, when `outcome` is `Ok`, and otherwise rolls it back.
    pub fn end<T>(&self, mut outcome: Result<T>) -> Result<T> {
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

    /// Reads the whole database for damage, and compares each index with its table.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self.db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Damaged, msg!("store-failed", cause = verdict)))
        }
    }
}

/// Brings `db` to the current format. A newer format is an error.
pub fn migrate(db: &Connection, schema: &Schema) -> Result<()> {
    schema::migrate(db, &schema::pending(db, schema)?)
}

/// Leaves nothing of deleted rows in the file: not in the search index, in free pages or in the write-ahead log.
pub fn drop_deleted_bytes(db: &Connection) -> Result<()> {
    if db.table_exists(None, "documents")? {
        // A deleted text's terms stay in the index until its parts are merged.
        db.execute("INSERT INTO document_terms (document_terms) VALUES ('optimize')", [])?;
    }
    db.execute("VACUUM", [])?;
    Ok(db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
}

fn is_intact(db: &Connection) -> bool {
    db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))
        .is_ok_and(|verdict| verdict == "ok")
}

fn size_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.len())
}

/// Returns the inode of the file at `path`, which changes when the file is replaced.
pub fn inode_of(path: &Path) -> Option<u64> {
    FileId::at(path).map(|id| id.inode)
}

/// `path` with `suffix` added to its name, as SQLite names its side files.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
