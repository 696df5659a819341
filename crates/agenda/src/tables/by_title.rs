//! Finding open items by their titles. Every title is looked at, for any sentence that may name one, so this is written
//! to stay quick with ten thousand of them.

use guanjia_messages::Result;
use guanjia_store::Json;
use jiff::Timestamp;
use rusqlite::Connection;

use super::select;
use crate::item::Item;

/// Up to `limit` of the items that are still to come or to do at `now`, and whose titles have a `fit` above 0. The best
/// fit comes first, and of equals the newest.
pub fn open_titled(db: &Connection, now: Timestamp, fit: &dyn Fn(&str) -> usize, limit: usize) -> Result<Vec<Item>> {
    let sql = "SELECT id, title FROM items INDEXED BY items_open WHERE kind = 'todo' AND NOT is_done
        UNION ALL SELECT id, title FROM items WHERE last >= ? AND NOT is_done AND kind <> 'todo'";
    let mut query = db.prepare_cached(sql)?;
    let mut rows = query.query([now.as_second()])?;
    let mut best: Vec<(usize, i64)> = Vec::new();
    while let Some(row) = rows.next()? {
        let fit = row.get_ref(1)?.as_str().map_or(0, fit);
        // Thousands of titles can share one character with a sentence, and any few of those will do.
        if fit == 0 || (fit == 1 && best.len() == limit) {
            continue;
        }
        let candidate = (fit, row.get(0)?);
        let position = best.partition_point(|other| *other > candidate);
        if position < limit {
            best.insert(position, candidate);
            best.truncate(limit);
        }
    }
    let ids: Vec<i64> = best.iter().map(|(_, id)| *id).collect();
    select(
        db,
        "JOIN json_each(?) best ON items.id = best.value ORDER BY best.key",
        [Json(ids)],
    )
}
