//! Counts that outlast a restart, for rate limits and quotas.

use guanjia_messages::Result;

use crate::Store;

impl Store {
    /// Counts one more `key` and returns the count, which starts again `seconds` after its first.
    pub fn tally(&self, key: &str, seconds: i64) -> Result<u64> {
        self.write_unsynced(|db| {
            db.execute("DELETE FROM tallies WHERE until <= ?", [self.unix_time()])?;
            let sql = "INSERT INTO tallies VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1";
            db.execute(sql, (key, self.unix_time() + seconds))?;
            self.tallied(key)
        })
    }

    /// The count of `key`.
    pub fn tallied(&self, key: &str) -> Result<u64> {
        let sql = "SELECT coalesce(max(count), 0) FROM tallies WHERE key = ? AND until > ?";
        Ok(self
            .db()
            .query_row(sql, (key, self.unix_time()), |row| row.get::<_, u32>(0))?
            .into())
    }
}
