//! The change feed: which items have changed or gone since a reader last looked.

use guanjia_messages::Result;
use rusqlite::Connection;

use crate::item::{ItemId, ItemNumber, Kind};

/// How far a reader has got. With `None` in its place, [`changes_since`] returns everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor(pub i64);

/// The items that were stored or deleted after `cursor`, by their latest change, and the cursor to pass next time.
pub fn changes_since(db: &Connection, cursor: Option<Cursor>) -> Result<(Vec<ItemId>, Cursor)> {
    let sql = "SELECT change, id FROM items WHERE change > ?1
        UNION ALL SELECT change, id FROM item_tombstones WHERE change > ?1 ORDER BY 1, 2";
    let mut latest = cursor.unwrap_or(Cursor(-1));
    let mut changed = Vec::new();
    for row in db.prepare(sql)?.query_map([latest.0], |row| row.try_into())? {
        let (change, id): (i64, i64) = row?;
        latest = Cursor(change);
        changed.push(ItemId(id));
    }
    Ok((changed, latest))
}

/// Where the feed stands now.
pub fn cursor(db: &Connection) -> Result<Cursor> {
    let sql = "SELECT coalesce(max(last), 0) FROM sequences WHERE name = 'item change'";
    Ok(Cursor(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?))
}

/// Whether an item with this number has been stored since `cursor`.
pub fn has_changed_since(db: &Connection, number: ItemNumber, cursor: Cursor) -> Result<bool> {
    let [todo, reminder, event] = Kind::ALL.map(|kind| ItemId::of_first_format(kind, number.max(ItemNumber(0))));
    let mut query = db.prepare_cached("SELECT 1 FROM items WHERE id IN (?, ?, ?) AND change > ?")?;
    Ok(query.exists((todo, reminder, event, cursor.0))?)
}

pub(super) fn next_change(db: &Connection) -> Result<i64> {
    let sql =
        "INSERT INTO sequences VALUES ('item change', 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last";
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
}
