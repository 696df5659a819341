//! Reads past conversations for tools: lists them, and returns the turns around a search hit.

use guanjia_messages::Result;
use guanjia_store::{ConversationId, Json, TurnId, UnixTime};

use super::{REPLIED, SAID, index};
use crate::plugin::{Context, Document, TimeRange};
use crate::protocol::{Audience, Exposure};
use crate::search;
use crate::transcript::Listed;

/// Returns the id of the conversation that `document` is from, or `None` for a record. It also declares that the call
/// has read all the outside text that the conversation had read.
pub fn around_turn(cx: &Context, document: &Document) -> Result<Option<ConversationId>> {
    if ![SAID, REPLIED].contains(&document.kind.as_str()) {
        return Ok(None);
    }
    let sql = "SELECT c.id, exposure FROM turns JOIN conversations c ON c.id = conversation WHERE turns.id = ?";
    let (id, Json::<Exposure>(exposure)) = cx.db().query_row(sql, [document.source], |row| row.try_into())?;
    for source in exposure.sources {
        cx.read_outside(source);
    }
    Ok(Some(id))
}

/// The owner's conversations from any front end that have a message `within` some time, the latest first.
pub fn conversations(cx: &Context, within: Option<TimeRange>, limit: usize) -> Result<Vec<Listed>> {
    let sql = "SELECT conversation, latest, text FROM turns JOIN (
            SELECT min(turns.id) AS first, max(turns.id) AS last, max(at) AS latest
            FROM turns JOIN conversations c ON c.id = conversation WHERE seat ->> 'party' = 'owner'
            GROUP BY conversation HAVING max(at >= ? AND at < ?)
        ) ON id = first ORDER BY last DESC";
    let mut query = cx.db().prepare(sql)?;
    let within = within.unwrap_or(UnixTime::MIN..UnixTime::MAX);
    let listed = query.query_map((within.start, within.end), |row| {
        row.try_into().map(|(id, at, opening)| Listed { id, at, opening })
    })?;
    Ok(listed
        .filter(|_| cx.audience() == Audience::Owner)
        .take(limit)
        .collect::<Result<_, _>>()?)
}

/// What was said in the owner's conversation `id`, compacted parts included: up to `reach` turns on each side of
/// the turn `around`, or else from its start.
pub fn conversation_around(
    cx: &Context,
    id: ConversationId,
    around: Option<TurnId>,
    reach: u32,
) -> Result<Vec<Document>> {
    index::update(cx)?;
    let sql = "SELECT d.id FROM documents d WHERE kind IN (?4, ?5) AND source IN (
            SELECT id FROM (SELECT id FROM turns WHERE conversation = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3)
            UNION SELECT id FROM (SELECT id FROM turns WHERE conversation = ?1 AND id >= ?2 ORDER BY id LIMIT ?3 + 1)
        ) ORDER BY source, kind = ?5";
    let mut query = cx.db().prepare(sql)?;
    let ids = query.query_map((id, around.unwrap_or_default(), reach, SAID, REPLIED), |row| row.get(0))?;
    ids.filter(|_| cx.audience() == Audience::Owner)
        .filter_map(|id| {
            id.map_err(Into::into)
                .and_then(|id| search::document_numbered(cx, id))
                .transpose()
        })
        .collect()
}
