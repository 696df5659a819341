//! Closing the database at the end of a single command.
//!
//! The last connection to close moves the write-ahead log into the database and deletes it, and the next one makes it
//! again. On some file systems that is a fifth of a command's time, so the emptied log is kept instead.

use std::time::Duration;

use rusqlite::config::DbConfig;

use super::{Store, size_of, with_suffix};

/// A larger log is deleted as usual, to give the space back.
const LARGEST_LOG_KEPT: u64 = 1 << 20;

impl Store {
    /// Moves every change into the database file, and has the empty log stay when this connection closes. If anything is
    /// in the way, such as another connection, the store will close as usual.
    pub fn keep_log_on_close(&self) {
        let Some((home, _)) = &self.file else { return };
        let log_size = size_of(&with_suffix(&home.database(), "-wal")).unwrap_or_default();
        let is_abandoned = self.db.db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE) != Ok(false);
        let is_ordinary = self.memory_copy.is_none() && !is_abandoned && !self.is_replaced();
        if is_ordinary
            && (1..=LARGEST_LOG_KEPT).contains(&log_size)
            && !home.service_is_running()
            && self.empty_log() == Ok(true)
        {
            let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
    }

    /// Returns whether the log now holds no transaction, so that the database file is whole without it.
    fn empty_log(&self) -> rusqlite::Result<bool> {
        self.db.busy_timeout(Duration::ZERO)?;
        let (is_busy, pages): (bool, i64) = self
            .db
            .query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.try_into())?;
        if is_busy || pages == 0 {
            return Ok(!is_busy);
        }
        // The next write starts the log again, which voids what is in it. This one is of a single page and is rolled back.
        // It need not reach the disk, because the old log only repeats what the database file has.
        self.db.execute_batch(
            "PRAGMA synchronous = off;
            BEGIN IMMEDIATE;
            UPDATE schema_versions SET version = -version WHERE owner = 'core'",
        )?;
        let written = self.db.cache_flush();
        self.db.execute_batch("ROLLBACK; PRAGMA synchronous = full")?;
        written.map(|()| true)
    }
}
