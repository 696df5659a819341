//! The table of items and the queries on it. `history` has the finished occurrences, and `feed` the changes.

mod by_title;
mod feed;
mod history;

use std::ops::Range;

use guanjia_messages::Result;
use guanjia_store::Json;
use jiff::Timestamp;
use rusqlite::{Connection, Params};

pub use by_title::open_titled;
pub use feed::{Cursor, changes_since, cursor, has_changed_since};
pub use history::{Completion, Outcome, history};

use crate::item::{Item, ItemId, ItemNumber, Kind};
use crate::rings::{ItemRings, Present};

/// The SQL that builds the tables, oldest first. It runs after that of the todos, reminders, calendar and jobs, whose
/// rows it takes over.
pub const MIGRATIONS: &[&str] = &[include_str!("001.sql"), include_str!("002.sql")];

/// The items that `clauses` select. The clauses are the program's own text.
pub(crate) fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Item>> {
    let mut query = db.prepare_cached(&format!("SELECT body FROM items {clauses}"))?;
    let mut rows = query.query(values)?;
    let mut items = Vec::new();
    while let Some(row) = rows.next()? {
        items.push(item_in(row)?);
    }
    Ok(items)
}

/// The item whose body is the first column of `row`.
fn item_in(row: &rusqlite::Row) -> Result<Item> {
    let body: String = row.get(0)?;
    match serde_json::from_str(&body) {
        Ok(item) => Ok(item),
        Err(_) => Ok(Item::from_stored(row.get::<_, Json<serde_json::Value>>(0)?.0)?),
    }
}

/// The item with this key.
pub fn load(db: &Connection, id: ItemId) -> Result<Option<Item>> {
    Ok(select(db, "WHERE id = ?", [id])?.pop())
}

/// The items with this number. There are several only if they are from the first format.
pub fn numbered(db: &Connection, number: ItemNumber) -> Result<Vec<Item>> {
    let keys = Kind::ALL.map(|kind| ItemId::of_first_format(kind, number.max(ItemNumber(0))));
    select(db, "WHERE id IN (?, ?, ?) ORDER BY id DESC", keys)
}

/// Every item of `kind`, by number.
pub fn all(db: &Connection, kind: Kind) -> Result<Vec<Item>> {
    let mut items = select(db, "WHERE kind = ?", [kind.name()])?;
    items.sort_by_key(Item::number);
    Ok(items)
}

/// The todos that are not finished, by key.
pub fn open_todos(db: &Connection) -> Result<Vec<Item>> {
    select(
        db,
        "INDEXED BY items_open WHERE kind = 'todo' AND NOT is_done ORDER BY id",
        [],
    )
}

/// The oldest open todo that has the title, the list and the schedule of `todo`.
pub fn open_twin_of(db: &Connection, todo: &Item) -> Result<Option<Item>> {
    let sql = "SELECT body FROM items INDEXED BY items_open
        WHERE kind = 'todo' AND NOT is_done AND list IS ? AND title = ? ORDER BY id";
    let mut query = db.prepare_cached(sql)?;
    let mut rows = query.query((&todo.list, &todo.title))?;
    while let Some(row) = rows.next()? {
        let namesake = item_in(row)?;
        if namesake.schedule == todo.schedule {
            return Ok(Some(namesake));
        }
    }
    Ok(None)
}

/// The todos that were finished at `since` or later, the last finished first.
pub fn finished_todos(db: &Connection, since: Timestamp) -> Result<Vec<Item>> {
    let mut todos = select(db, "WHERE kind = 'todo' AND is_done", [])?;
    todos.retain(|todo| todo.done_at >= Some(since));
    todos.sort_by_key(|todo| std::cmp::Reverse((todo.done_at, todo.id)));
    Ok(todos)
}

/// Up to `limit` finished todos that had an estimate, the most recently created first.
pub fn finished_with_estimates(db: &Connection, limit: u32) -> Result<Vec<Item>> {
    let clauses = "WHERE kind = 'todo' AND is_done AND body ->> 'minutes' IS NOT NULL ORDER BY id DESC LIMIT ?";
    select(db, clauses, [limit])
}

/// The blocks of the todo with this UID, earliest first.
pub fn blocks_of(db: &Connection, todo: &str) -> Result<Vec<Item>> {
    let clauses = "INDEXED BY items_blocks WHERE kind = 'event' AND body ->> '$.block.todo' = ? ORDER BY first, id";
    select(db, clauses, [todo])
}

/// Whether any block ends after `since`, or up to two days before it: the stored bounds allow for any time zone.
pub fn has_blocks(db: &Connection, since: Timestamp) -> Result<bool> {
    let sql = "SELECT 1 FROM items INDEXED BY items_blocks
        WHERE kind = 'event' AND body ->> '$.block.todo' IS NOT NULL AND last >= ?";
    Ok(db.prepare_cached(sql)?.exists([since.as_second()])?)
}

/// The names of the lists that have an open todo.
pub fn list_names(db: &Connection) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT list FROM items WHERE kind = 'todo' AND NOT is_done AND list IS NOT NULL";
    Ok(db
        .prepare_cached(sql)?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

/// The unfinished items that may have an occurrence in `range`.
pub fn near(db: &Connection, range: &Range<Timestamp>) -> Result<Vec<Item>> {
    let clauses = "WHERE last >= ? AND first <= ? AND NOT is_done ORDER BY first, id";
    select(db, clauses, [range.start.as_second(), range.end.as_second()])
}

/// The first `limit` that `is_wanted` picks of the events that may have an occurrence in `range`. The rest are not read.
pub fn some_events_near(
    db: &Connection,
    range: &Range<Timestamp>,
    is_wanted: impl Fn(&Item) -> bool,
    limit: usize,
) -> Result<Vec<Item>> {
    let sql = "SELECT body FROM items WHERE last >= ? AND first <= ? AND NOT is_done AND kind = 'event'";
    let mut query = db.prepare_cached(sql)?;
    let mut rows = query.query([range.start.as_second(), range.end.as_second()])?;
    let mut events = Vec::new();
    while events.len() < limit
        && let Some(row) = rows.next()?
    {
        events.extend(Some(item_in(row)?).filter(&is_wanted));
    }
    Ok(events)
}

/// The items of `kind` that will ring again.
pub fn ringing(db: &Connection, kind: Kind) -> Result<Vec<Item>> {
    let clauses = "INDEXED BY items_next WHERE next_at IS NOT NULL AND kind = ? ORDER BY id";
    select(db, clauses, [kind.name()])
}

/// The items of the last `most_rings` rings since `since`, the latest first. A ring is doubtful, and is left out, if the
/// clock has been put back past it.
pub fn rung_since(db: &Connection, since: Timestamp, most_rings: u32) -> Result<Vec<Item>> {
    let clauses = "JOIN (SELECT item, max(rung_at) rung_at, max(due_at) due_at FROM (SELECT * FROM rings
        INDEXED BY rings_by_time WHERE rung_at >= ? AND NOT is_doubtful ORDER BY rung_at DESC LIMIT ?)
        GROUP BY item) ON item = id
        ORDER BY rung_at DESC, due_at DESC, id DESC";
    select(db, clauses, (since.as_second(), most_rings))
}

/// Up to `limit` unfinished reminders with no repeat rule that have rung, the latest first. An alert ahead of the time does
/// not count: its row in `rings` has no `nudges`.
pub fn rung_reminders(db: &Connection, limit: u32) -> Result<Vec<Item>> {
    let clauses = "INDEXED BY items_by_time WHERE last IS NOT NULL AND NOT is_done AND kind = 'reminder'
        AND body ->> '$.schedule.rules' IS NULL
        AND EXISTS (SELECT 1 FROM rings WHERE item = id AND nudges IS NOT NULL) ORDER BY last DESC LIMIT ?";
    select(db, clauses, [limit])
}

/// The items that have any of these UIDs.
pub fn with_uids(db: &Connection, uids: &[&str]) -> Result<Vec<Item>> {
    select(
        db,
        "WHERE body ->> 'uid' IN (SELECT value FROM json_each(?))",
        [Json(uids)],
    )
}

/// The key, title and UID of every unfinished item. One that is still stored in the first format has no UID here.
pub fn names(db: &Connection) -> Result<Vec<(ItemId, String, Option<String>)>> {
    let mut query = db.prepare("SELECT id, title, body ->> 'uid' FROM items WHERE NOT is_done")?;
    let rows = query.query_map([], |row| Ok((ItemId(row.get(0)?), row.get(1)?, row.get(2)?)))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// The items, finished ones too, whose titles `is_wanted` picks.
pub fn titled(db: &Connection, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Item>> {
    let mut query = db.prepare("SELECT id, title FROM items")?;
    let mut items = Vec::new();
    for row in query.query_map([], |row| row.try_into())? {
        let (id, title): (i64, String) = row?;
        if is_wanted(&title) {
            items.extend(load(db, ItemId(id))?);
        }
    }
    Ok(items)
}

/// Inserts or replaces `item`, and adds that to the change feed.
pub fn save(db: &Connection, item: &Item, present: &Present) -> Result<()> {
    let bounds = item.schedule.as_ref().map(|schedule| schedule.bounds());
    let row = (
        item.id,
        item.kind.name(),
        &item.title,
        &item.list,
        item.done_at.is_some(),
        bounds.as_ref().map(|bounds| bounds.start.as_second()),
        bounds.as_ref().map(|bounds| bounds.end.as_second()),
        ItemRings::of(db, item, present)?.wake_at().map(Timestamp::as_second),
        present.zone_key(),
        present.now.as_second(),
        feed::next_change(db)?,
        Json(item),
    );
    db.prepare_cached("REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(row)?;
    db.prepare_cached("DELETE FROM item_tombstones WHERE id = ?")?
        .execute([item.id])?;
    Ok(())
}

/// Deletes the item `id`, and leaves a tombstone in the change feed.
pub fn delete(db: &Connection, id: ItemId) -> Result<()> {
    // A row that cannot be read is deleted by a recovery, and has no UID to leave.
    if let Ok(Some(item)) = load(db, id) {
        let row = (id, &item.uid, feed::next_change(db)?);
        db.execute("REPLACE INTO item_tombstones VALUES (?, ?, ?)", row)?;
    }
    db.execute("DELETE FROM items WHERE id = ?", [id])?;
    Ok(())
}

/// When the item `id` was last stored.
pub fn modified_at(db: &Connection, id: ItemId) -> Result<Timestamp> {
    let second = db
        .prepare_cached("SELECT modified_at FROM items WHERE id = ?")?
        .query_row([id], |row| row.get(0))?;
    Ok(crate::schedule::timestamp(second))
}

/// The items that may owe a ring: those whose time has come, and those whose time was worked out in another zone.
pub fn awake(db: &Connection, present: &Present, limit: u32) -> Result<Vec<Item>> {
    let clauses = "WHERE id IN (
        SELECT id FROM items WHERE zone = ?1 AND next_at <= ?2
        UNION ALL SELECT id FROM items WHERE zone < ?1 AND next_at IS NOT NULL
        UNION ALL SELECT id FROM items WHERE zone > ?1 AND next_at IS NOT NULL
    ) ORDER BY next_at, id LIMIT ?3";
    select(db, clauses, (present.zone_key(), present.now.as_second(), limit))
}

/// Works out again when to look at `item`. The item itself is unchanged.
pub fn reschedule(db: &Connection, item: &Item, present: &Present) -> Result<()> {
    let next_at = ItemRings::of(db, item, present)?.wake_at().map(Timestamp::as_second);
    db.prepare_cached("UPDATE items SET next_at = ?, zone = ? WHERE id = ?")?
        .execute((next_at, present.zone_key(), item.id))?;
    Ok(())
}

/// Whether any item will ring again.
pub fn any_will_ring(db: &Connection) -> Result<bool> {
    Ok(db
        .prepare_cached("SELECT 1 FROM items WHERE next_at IS NOT NULL")?
        .exists([])?)
}
