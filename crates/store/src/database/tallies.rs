//! Counts that outlast a restart, for rate limits and quotas.

use guanjia_messages::Result;
use jiff::SignedDuration;

use crate::Store;

impl Store {
    /// Adds one to the count of `key` and returns the new count. A count expires `seconds` after it was started.
    pub fn tally(&self, key: &str, seconds: i64) -> Result<u64> {
        self.write_unsynced(|db| {
            db.execute("DELETE FROM tallies WHERE until <= ?", [self.unix_time()])?;
            let sql = "INSERT INTO tallies VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1";
            db.execute(sql, (key, self.unix_time() + SignedDuration::from_secs(seconds)))?;
            self.tallied(key)
        })
    }

    /// Returns the count of `key`, which is zero once it has expired.
    pub fn tallied(&self, key: &str) -> Result<u64> {
        let sql = "SELECT coalesce(max(count), 0) FROM tallies WHERE key = ? AND until > ?";
        Ok(self
            .db()
            .query_row(sql, (key, self.unix_time()), |row| row.get::<_, u32>(0))?
            .into())
    }
}
