//! A cache in the database, for values that would otherwise have to be fetched or computed again.

use guanjia_store::{Json, UnixTime};
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::plugin::Context;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What was cached under `key`, and its age.
pub fn get<T: DeserializeOwned>(cx: &Context, key: &str) -> Option<(T, SignedDuration)> {
    let row = cx
        .db()
        .query_row("SELECT body, at FROM cache WHERE key = ?", [key], |row| row.try_into());
    row.optional()
        .ok()
        .flatten()
        .map(|(Json(value), at): (Json<T>, UnixTime)| (value, (cx.unix_time() - at).abs()))
}

/// Caches `value` for up to a month. A cache that cannot be written is simply not there next time.
pub fn put(cx: &Context, key: &str, value: &impl Serialize) {
    let _ = cx.store().write_unsynced(|db| {
        db.execute("DELETE FROM cache WHERE at < ?", [cx.unix_time() - KEPT_FOR])?;
        Ok(db.execute(
            "INSERT OR REPLACE INTO cache VALUES (?, ?, ?)",
            (key, cx.unix_time(), Json(value)),
        )?)
    });
}
