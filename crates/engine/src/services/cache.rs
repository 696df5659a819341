//! A cache in the database, for values that would otherwise have to be fetched or computed again.

use guanjia_store::Json;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::plugin::Context;

const CACHE_SECONDS: i64 = 30 * 86_400;

/// What was cached under `key`, and its age in seconds.
pub fn get<T: DeserializeOwned>(cx: &Context, key: &str) -> Option<(T, i64)> {
    let row = cx
        .db()
        .query_row("SELECT body, at FROM cache WHERE key = ?", [key], |row| row.try_into());
    row.optional()
        .ok()
        .flatten()
        .map(|(Json(value), at): (Json<T>, i64)| (value, (cx.unix_time() - at).abs()))
}

/// Caches `value` for up to a month. A cache that cannot be written is simply not there next time.
pub fn put(cx: &Context, key: &str, value: &impl Serialize) {
    let _ = cx.store().write_unsynced(|db| {
        db.execute("DELETE FROM cache WHERE at < ?", [cx.unix_time() - CACHE_SECONDS])?;
        Ok(db.execute(
            "INSERT OR REPLACE INTO cache VALUES (?, ?, ?)",
            (key, cx.unix_time(), Json(value)),
        )?)
    });
}
