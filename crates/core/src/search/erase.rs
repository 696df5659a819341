//! Deleting a conversation for good. This is the one thing that ever changes the journal.

use crate::{Result, Run};

impl Run<'_> {
    /// Deletes the conversation `id`, its part of the index, and the words and inverses of what was done in it.
    /// What was done stays done.
    pub fn erase_conversation(&mut self, id: i64) -> Result<()> {
        let db = self.writable()?;
        for statement in include_str!("erase.sql").split(';').filter(|statement| !statement.trim().is_empty()) {
            db.execute(statement, [id])?;
        }
        // A deleted text's terms stay in the index until its parts are merged.
        db.execute("INSERT INTO document_terms (document_terms) VALUES ('optimize')", [])?;
        // Free pages and the write-ahead log hold old copies of rows.
        self.resume(|cx| {
            cx.db().execute("VACUUM", [])?;
            Ok(cx.db().query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(None))?)
        })
    }
}
