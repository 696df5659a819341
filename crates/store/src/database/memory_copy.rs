//! Keeps the program working when the disk is full or read-only.
//!
//! The database is copied into memory, where the program's own bookkeeping still works: reads are answered and
//! reminders ring. The gate refuses every change to the owner's data, since it would be lost. When the disk can be
//! written again, the service writes back what has rung and what is on its way.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use guanjia_messages::{Error, Result};
use guanjia_platform::files;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::tables::{OnConflict, TableCopy, copy_progress};
use super::{BUSY_TIMEOUT, Schema, schema, size_of, with_suffix};
use crate::{Home, Store};

/// With less free space than this, opening the database includes a trial write.
const LOW_SPACE_BYTES: u64 = 8 << 20;

/// A database in memory that the threads of one process share.
#[derive(Clone)]
pub(super) struct MemoryCopy {
    uri: String,
    /// Why the file cannot be written.
    pub(super) cause: Error,
    /// The file's state when it was copied.
    source: FileState,
    /// The highest id in each table of [`QUEUES`] when the copy was made. Rows with higher ids exist only in memory.
    last_ids: Vec<i64>,
    /// Keeps the copy alive: SQLite drops an in-memory database when its last connection closes.
    _anchor: Arc<Mutex<Connection>>,
}

/// The tables whose new rows are written back to the file. Each entry has the table's name, the SQL condition that
/// selects the rows, and a column to set to `NULL`.
const QUEUES: [(&str, &str, &str); 3] = [
    ("outbox", "1", "taken_at"),
    ("letters", "notice IS NULL", "notice"),
    ("model_calls", "1", "turn"),
];

/// The size and modification time of the database and of its write-ahead log. A missing or empty file has `None`.
type FileState = [Option<(u64, SystemTime)>; 2];

fn file_state(home: &Home) -> FileState {
    ["", "-wal"].map(|suffix| {
        let file = std::fs::metadata(with_suffix(&home.database(), suffix))
            .ok()
            .filter(|file| file.len() > 0)?;
        Some((file.len(), file.modified().ok()?))
    })
}

/// Whether there is any sign that writing might fail. It costs a few system calls.
pub(super) fn is_suspect(home: &Home) -> bool {
    files::free_bytes(&home.data).is_some_and(|bytes| bytes < LOW_SPACE_BYTES)
        || files::has_size_limit()
        || !files::is_writable(&home.data)
        || !files::is_writable(&home.database())
}

impl MemoryCopy {
    pub(super) fn of(home: &Home, schema: &Schema, cause: Error) -> Result<Self> {
        let source = file_state(home);
        let name: String =
            Connection::open_in_memory()?.query_row("SELECT hex(randomblob(8))", [], |row| row.get(0))?;
        let uri = format!("file:/guanjia-{name}?vfs=memdb");
        let anchor = Connection::open(&uri)?;
        let file = open_without_writing(&home.database()).ok_or_else(|| cause.clone())?;
        file.pragma_update(None, "temp_store", "memory")?;
        file.execute("VACUUM INTO ?", [&uri])?;
        schema::migrate(&anchor, &schema::pending(&anchor, schema)?)?;
        let last_id = |(table, ..): &(&str, &str, &str)| {
            anchor.query_row(&format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| {
                row.get(0)
            })
        };
        let last_ids = QUEUES.iter().map(last_id).collect::<Result<_, _>>()?;
        Ok(Self {
            uri,
            cause,
            source,
            last_ids,
            _anchor: Arc::new(Mutex::new(anchor)),
        })
    }

    pub(super) fn connect(&self) -> Result<Connection> {
        let db = Connection::open(&self.uri)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        db.pragma_update(None, "temp_store", "memory")?;
        Ok(db)
    }

    /// Whether another process has managed to change the file since it was copied.
    pub(super) fn is_stale(&self, home: &Home) -> bool {
        file_state(home) != self.source
    }
}

/// Opens the database read-only without needing to create a file. Reading in WAL mode usually needs a shared-memory
/// file, which a full or read-only disk may not allow.
fn open_without_writing(path: &Path) -> Option<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let uri = url::Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    let attempt = |parameter: &str, locking_mode: &str| {
        let db = Connection::open_with_flags(format!("{uri}?{parameter}"), flags)?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        db.pragma_update(None, "locking_mode", locking_mode)?;
        db.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
        Ok::<_, rusqlite::Error>(db)
    };
    // An immutable file is read without its log, so that is the last resort, and only when the log is empty.
    let has_log = size_of(&with_suffix(path, "-wal")).is_some_and(|size| size > 0);
    let with_index_in_memory = || attempt("vfs=unix-none", "exclusive");
    let without_log = || {
        if has_log {
            with_index_in_memory()
        } else {
            attempt("immutable=1", "normal")
        }
    };
    attempt("mode=ro", "normal").or_else(|_| without_log()).ok()
}

impl Store {
    /// If `earlier` is an in-memory copy, writes back what happened while it was in use: which reminders rang, the
    /// queued messages, the model calls and the rate-limit counts.
    pub fn take_over_from(&self, earlier: &Self, schema: &Schema) -> Result<()> {
        let Some(copy) = &earlier.memory_copy else {
            return Ok(());
        };
        let from = earlier.db();
        self.write(|to| {
            for (progress, column) in &schema.progress_tables {
                let mut query = from.prepare(&format!(
                    "SELECT DISTINCT {column} FROM {progress} WHERE {column} IS NOT NULL"
                ))?;
                for id in query.query_map([], |row| row.get::<_, i64>(0))? {
                    let id = id?;
                    copy_progress((progress, column), (from, id), (to, id))?;
                }
            }
            for ((table, condition, cleared), last_id) in QUEUES.iter().zip(&copy.last_ids) {
                let sql = format!("SELECT json_group_array(id) FROM {table}");
                let remaining: String = from.query_row(&sql, [], |row| row.get(0))?;
                let sql = format!("DELETE FROM {table} WHERE id <= ? AND id NOT IN (SELECT value FROM json_each(?))");
                to.execute(&sql, (last_id, remaining))?;
                let new_rows = TableCopy::of(table, OnConflict::KeepExisting).only(format!("id > ? AND {condition}"));
                new_rows
                    .with("id", "NULL")
                    .with(cleared, "NULL")
                    .run(from, to, [last_id])?;
            }
            TableCopy::of("inbox", OnConflict::Replace)
                .with("id", "NULL")
                .run(from, to, [])?;
            TableCopy::of("buttons", OnConflict::KeepExisting).run(from, to, [])?;
            TableCopy::of("tallies", OnConflict::Replace).run(from, to, [])
        })
    }
}
