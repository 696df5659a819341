//! A plugin's unfinished work, such as a plan that the owner's next message may adjust.

use guanjia_messages::Result;
use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache;
use crate::plugin::{Context, Plugin};

/// How long a draft can be taken up again.
const DRAFT_SECONDS: i64 = 3600;

/// Keeps this conversation's one draft of the kind `name` for an hour, or with `None` drops it.
pub fn save(cx: &Context, name: &str, draft: Option<&impl Serialize>) -> Result<()> {
    cx.store().write_unsynced(|db| {
        let key = key_of(cx, name);
        db.execute(
            "DELETE FROM cache WHERE key = ? OR (key LIKE 'draft %' AND at < ?)",
            (&key, cx.unix_time() - SignedDuration::from_hours(24)),
        )?;
        let keep = |draft| {
            db.execute(
                "INSERT INTO cache VALUES (?, ?, ?)",
                (&key, cx.unix_time(), guanjia_store::Json(draft)),
            )
        };
        Ok(draft.map(keep).transpose().map(drop)?)
    })
}

/// Loads this conversation's draft of the kind `name`, even if it is more than an hour old.
pub fn load<T: DeserializeOwned>(cx: &Context, name: &str) -> Option<T> {
    cache::get(cx, &key_of(cx, name)).map(|(draft, _)| draft)
}

/// The drafts of the kind `name` in all conversations.
pub fn all<T: DeserializeOwned>(cx: &Context, name: &str) -> Result<Vec<T>> {
    let mut query = cx.db().prepare("SELECT key FROM cache WHERE key LIKE ?")?;
    let keys = query.query_map([format!("draft {name} %")], |row| row.get::<_, String>(0))?;
    Ok(keys.filter_map(|key| Some(cache::get(cx, &key.ok()?)?.0)).collect())
}

/// Whether this conversation has a draft of the kind `name` from the last hour, which the next message may be about.
pub fn is_open(cx: &Context, name: &str) -> bool {
    let query = cx
        .db()
        .prepare("SELECT 1 FROM cache WHERE key = ? AND abs(at - ?) <= ?");
    query
        .and_then(|mut query| query.exists((key_of(cx, name), cx.unix_time(), DRAFT_SECONDS)))
        .unwrap_or(false)
}

fn key_of(cx: &Context, name: &str) -> String {
    format!("draft {name} {}", cx.caller.scope)
}

/// The line that tells a model of `plugin`'s open draft, if it has one.
pub(crate) fn open_in(cx: &Context, plugin: &dyn Plugin) -> Option<&'static str> {
    plugin.roles().drafter?.open_draft(cx)
}
