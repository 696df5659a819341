//! Reading the agenda's change feed, and marking the links that have something to send.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::tables::{self, Cursor};
use guanjia_agenda::{Item, ItemId};
use guanjia_engine::Context;
use guanjia_messages::Result;
use rusqlite::OptionalExtension;

use super::destinations::Destinations;
use super::link::{Hold, Link, Need, Source, Waiting};

/// How many items are looked at in one transaction, so that no sentence waits long for the database.
const AT_ONCE: usize = 500;

/// Where the feed was last read, unless that was under other circumstances.
fn position(cx: &Context, destinations: &Destinations) -> Result<Option<Cursor>> {
    let mut query = cx
        .db()
        .prepare_cached("SELECT cursor FROM sync_feed WHERE circumstances = ?")?;
    let cursor = query.query_row([destinations.circumstances(cx)], |row| row.get::<_, Option<i64>>(0));
    Ok(cursor.optional()?.flatten().map(Cursor))
}

/// Whether [`mark_changes`] has anything to look at.
pub(super) fn is_behind(cx: &Context, destinations: &Destinations) -> Result<bool> {
    Ok(position(cx, destinations)? != Some(tables::cursor(cx.db())?))
}

/// Has the next [`mark_changes`] look at every item.
pub(super) fn start_over(cx: &Context) -> Result<()> {
    cx.db().execute("UPDATE sync_feed SET cursor = NULL", [])?;
    Ok(())
}

pub(super) fn mark_changes(cx: &Context, destinations: &Destinations) -> Result<()> {
    if !is_behind(cx, destinations)? {
        return Ok(());
    }
    let reached = tables::cursor(cx.db())?;
    let since = position(cx, destinations)?;
    let (mut changed, _) = tables::changes_since(cx.db(), since)?;
    if since.is_none() {
        // A recovery can lose an item and leave no tombstone.
        let mut lost = cx
            .db()
            .prepare("SELECT item FROM sync_links WHERE item NOT IN (SELECT id FROM items)")?;
        for id in lost.query_map([], |row| row.get::<_, Option<i64>>(0))? {
            changed.extend(id?.map(ItemId));
        }
    }
    for batch in changed.chunks(AT_ONCE) {
        cx.store()
            .write_unsynced(|_| batch.iter().try_for_each(|id| mark_item(cx, destinations, *id)))?;
    }
    let sql = "INSERT INTO sync_feed (id, cursor, circumstances) VALUES (1, ?1, ?2)
        ON CONFLICT DO UPDATE SET cursor = ?1, circumstances = ?2";
    cx.store()
        .write_unsynced(|db| Ok(db.execute(sql, (reached.0, destinations.circumstances(cx)))?))?;
    Ok(())
}

/// Gives the item `id` a link for each record that it should have, and marks all its links.
fn mark_item(cx: &Context, destinations: &Destinations, id: ItemId) -> Result<()> {
    let item = tables::load(cx.db(), id)?;
    let mut links = Link::of_item(cx.db(), id)?;
    let destination = item.as_ref().and_then(|item| destinations.of(item, &links));
    if let (Some(item), Some(calendar)) = (&item, destination) {
        for piece in Piece::wanted(item, &destinations.present) {
            let is_for_it = |link: &Link| {
                let source = link.source.as_ref().filter(|_| link.calendar == calendar);
                source.is_some_and(|source| (source.kind, source.piece) == (item.kind, piece))
            };
            if !links.iter().any(is_for_it) {
                links.push(Link {
                    calendar,
                    source: Some(Source::of(item, piece)),
                    uid: piece.uid(item),
                    ..Link::default()
                });
            }
        }
    }
    for mut link in links {
        let before = link.clone();
        let record = item
            .as_ref()
            .and_then(|item| destinations.record(&link, item, destination));
        if let (Some(source), Some(item), Some(_)) = (&mut link.source, &item, &record) {
            *source = Source::of(item, source.piece);
        }
        let was_ever_sent =
            link.there.is_some() || link.former.is_some() || link.intent.is_some() || link.news.is_some();
        if record.is_none() && !was_ever_sent {
            link.delete(cx.db())?;
            continue;
        }
        update_waiting(cx, &mut link, record);
        // What the account refused is tried again once it has changed.
        if link.waiting.is_some() || before.waiting.is_some() {
            link.problem = None;
        }
        if link != before {
            link.save(cx)?;
        }
    }
    Ok(())
}

/// Notes in `link` whether it has something to send, now that its record is `record`.
pub(super) fn update_waiting(cx: &Context, link: &mut Link, record: Option<Item>) {
    let waiting = link.need(cx, record).map(|need| match need {
        Need::Delete => Waiting::Delete,
        Need::Create(_) | Need::Update(..) => Waiting::Write,
    });
    if waiting != link.waiting && link.hold != Some(Hold::DeleteHere) {
        link.hold = None;
    }
    link.waiting = waiting;
}
