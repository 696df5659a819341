//! Deleting a conversation for good. This is the one thing that ever changes the journal.

use crate::store::Json;
use crate::{Party, Result, Run};

impl Run<'_> {
    /// Deletes the conversation `id`, its part of the index, and the words and inverses of what was done in it.
    /// What was done stays done.
    pub fn erase_conversation(&mut self, id: i64) -> Result<()> {
        self.registry().plugins().try_for_each(|plugin| plugin.forget(self, id))?;
        self.erase(id)?;
        // A deleted text's terms stay in the index until its parts are merged.
        self.writable()?.execute("INSERT INTO document_terms (document_terms) VALUES ('optimize')", [])?;
        // Free pages and the write-ahead log hold old copies of rows.
        self.resume(|cx| {
            cx.db().execute("VACUUM", [])?;
            Ok(cx.db().query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(None))?)
        })
    }

    /// For [`crate::Plugin::forget`]: deletes the conversations of the errands that were run as `party`.
    pub fn erase_errands(&self, party: &Party) -> Result<()> {
        let mut query = self.writable()?.prepare("SELECT id FROM conversations WHERE seat -> 'party' = ?")?;
        let ids: Vec<i64> = query.query_map([Json(party)], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for id in ids {
            self.erase(id)?;
            // Its seat holds the addresses and files that were written in it.
            self.db().execute("DELETE FROM conversations WHERE id = ?", [id])?;
        }
        Ok(())
    }

    fn erase(&self, id: i64) -> Result<()> {
        let (db, statements) = (self.writable()?, include_str!("erase.sql").trim().split_terminator(';'));
        statements.into_iter().try_for_each(|statement| Ok(db.execute(statement, [id]).map(drop)?))
    }
}
