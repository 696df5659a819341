//! Bringing the index up to date with the owner's conversations and the plugins' records.

use std::collections::HashMap;

use guanjia_messages::Result;
use guanjia_models::{Block, Message};
use guanjia_store::{ConversationId, Json, TurnId, UnixTime};
use rusqlite::Connection;

use super::{REPLIED, SAID, terms};
use crate::plugin::{Context, Document, Outside};
use crate::protocol::Audience;
use crate::services::cache;
use crate::transcript::notes::ALL_NOTES;

/// How many turns are indexed in one transaction, so that other processes get a chance to write in between.
const TURNS_AT_ONCE: i64 = 2000;
/// The cache key that holds how far the journal had got when the records were last indexed.
pub(crate) const RECORDS_KEY: &str = "records indexed";

fn add(db: &Connection, document: &Document) -> Result<()> {
    let text = document.text.unrecorded();
    let sql = "INSERT INTO documents (kind, source, at, text, outside) VALUES (?, ?, ?, ?, ?)";
    db.prepare_cached(sql)?.execute((
        &document.kind,
        document.source,
        document.at,
        text,
        document.text.source(),
    ))?;
    let row = (db.last_insert_rowid(), terms::of_document(text));
    Ok(db
        .prepare_cached("INSERT INTO document_terms (rowid, terms) VALUES (?, ?)")?
        .execute(row)
        .map(drop)?)
}

pub(crate) fn update(cx: &Context) -> Result<()> {
    while cx.db().prepare("SELECT 1 FROM unindexed")?.exists([])? {
        if cx.is_cancelled() {
            return Err(guanjia_messages::Error::cancelled());
        }
        cx.store().write_unsynced(turns)?;
    }
    // A turn that waited for a yes adds its calls to an action that may no longer be the latest.
    let sql =
        "SELECT coalesce(max(action), 0), count(*) FROM entries WHERE action > (SELECT max(id) - 1000 FROM actions)";
    let latest: (i64, i64) = cx.db().query_row(sql, [], |row| row.try_into())?;
    if cache::get(cx, RECORDS_KEY).is_none_or(|(indexed, _): ((i64, i64), _)| indexed != latest) {
        cx.store().write_unsynced(|_| records(cx))?;
        cache::put(cx, RECORDS_KEY, &latest);
    }
    Ok(())
}

/// Indexes the next batch of turns. Only the owner's own conversations are indexed: never a guest's, a group's, a job's
/// or another program's.
fn turns(db: &Connection) -> Result<()> {
    let next = format!("(SELECT turn FROM unindexed ORDER BY turn LIMIT {TURNS_AT_ONCE})");
    db.execute(
        &format!("DELETE FROM documents WHERE source IN {next} AND kind IN (?, ?)"),
        [SAID, REPLIED],
    )?;
    let mut query = db.prepare(&format!(
        "SELECT turns.id, at, text, conversation FROM turns JOIN conversations c ON c.id = conversation
         WHERE turns.id IN {next} AND seat ->> 'party' = 'owner' ORDER BY turns.id"
    ))?;
    let turns: Vec<(TurnId, UnixTime, String, ConversationId)> =
        query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut replies = HashMap::<TurnId, Vec<String>>::new();
    let mut conversations = turns.iter().map(|turn| turn.3).collect::<Vec<_>>();
    conversations.sort_unstable();
    conversations.dedup();
    let span = turns
        .first()
        .zip(turns.last())
        .map(|(first, last)| (first.0, last.0))
        .unwrap_or_default();
    let sql = "SELECT turn, body FROM messages WHERE conversation = ? AND turn BETWEEN ? AND ? AND body ->> 'role' = 'assistant' ORDER BY position";
    for conversation in conversations {
        for row in db
            .prepare_cached(sql)?
            .query_map((conversation, span.0, span.1), |row| row.try_into())?
        {
            let (turn, Json(Message::Assistant(blocks))) = row? else {
                continue;
            };
            let words = ALL_NOTES
                .iter()
                .fold(Block::text_of(&blocks), |words, note| words.replace(note, ""));
            replies
                .entry(turn)
                .or_default()
                .extend((!words.trim().is_empty()).then_some(words));
        }
    }
    for (source, at, said, _) in turns {
        for (kind, text) in [
            (SAID, said),
            (REPLIED, replies.remove(&source).unwrap_or_default().join("\n")),
        ] {
            (!text.is_empty())
                .then(|| {
                    add(
                        db,
                        &Document {
                            kind: kind.to_owned(),
                            source: source.number(),
                            at,
                            text: Outside::new(text, None),
                        },
                    )
                })
                .transpose()?;
        }
    }
    Ok(db
        .execute(&format!("DELETE FROM unindexed WHERE turn IN {next}"), [])
        .map(drop)?)
}

/// Makes the index match the plugins' current records, by deleting stale documents and adding new ones.
fn records(cx: &Context) -> Result<()> {
    let mut query = cx
        .db()
        .prepare("SELECT kind, source, text, outside, id FROM documents WHERE kind NOT IN (?, ?)")?;
    let rows = query.query_map([SAID, REPLIED], |row| {
        row.try_into()
            .map(|(kind, source, text, outside, id)| ((kind, source, text, outside), id))
    })?;
    let mut stale: HashMap<(String, i64, String, Option<String>), i64> = rows.collect::<Result<_, _>>()?;
    let mut fresh = Vec::new();
    for source in cx
        .registry()
        .roles(Audience::Owner)
        .filter_map(|roles| roles.searchable)
    {
        let is_new = |one: &Document| {
            stale
                .remove(&(
                    one.kind.clone(),
                    one.source,
                    one.text.unrecorded().clone(),
                    one.text.source().map(str::to_owned),
                ))
                .is_none()
        };
        fresh.extend(source.documents(cx)?.into_iter().filter(is_new));
    }
    for id in stale.into_values() {
        cx.db().execute("DELETE FROM documents WHERE id = ?", [id])?;
    }
    fresh.iter().try_for_each(|document| add(cx.db(), document))
}
