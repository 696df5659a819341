//! Messages that wait for the owner, such as due reminders. Each is shown once.

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::focus::Focus;
use crate::store::Json;
use crate::{Context, Mention, Result, View};

/// After this long, the process that took a notice is presumed to have died before showing it.
const ABANDONED_SECONDS: i64 = 60;

/// A message for the owner, to be shown word for word. A stored format.
#[derive(Serialize, Deserialize)]
pub struct Notice {
    /// What it says.
    pub view: View,
    /// The record that it is about.
    pub mention: Option<Mention>,
}

impl Context<'_> {
    /// Queues the notices that `claim` returns, in one transaction with whatever it writes to mark them as sent.
    pub fn post(&self, claim: impl FnOnce(&Connection) -> Result<Vec<Notice>>) -> Result<()> {
        self.store().write(|db| {
            for notice in claim(db)? {
                db.execute("INSERT INTO outbox (at, body) VALUES (?, ?)", (self.second(), Json(notice)))?;
            }
            Ok(())
        })
    }
}

/// Hands every waiting notice to `show`. One that it could not show stays for next time.
pub(crate) fn drain(cx: &Context, show: &mut dyn FnMut(&View) -> bool) -> Result<()> {
    let mut shown = Vec::new();
    // No lock is held while showing, since the reader of the output may be slow.
    while let Some((id, notice)) = take(cx)? {
        let was_shown = show(&notice.view);
        let sql = if was_shown {
            "DELETE FROM outbox WHERE id = ?"
        } else {
            "UPDATE outbox SET taken_at = NULL WHERE id = ?"
        };
        cx.store().write(|db| Ok(db.execute(sql, [id])?))?;
        if !was_shown {
            break;
        }
        shown.extend(notice.mention);
    }
    if shown.is_empty() { Ok(()) } else { Focus::load(cx)?.after_notices(shown, cx.caller.scope).save(cx) }
}

/// Takes the oldest notice that no other process is showing.
fn take(cx: &Context) -> Result<Option<(i64, Notice)>> {
    const FREE: &str = "SELECT id FROM outbox WHERE taken_at IS NULL OR abs(?1 - taken_at) > ?2 ORDER BY id LIMIT 1";
    let values = (cx.second(), ABANDONED_SECONDS);
    if !cx.db().prepare(FREE)?.exists(values)? {
        return Ok(None);
    }
    let sql = format!("UPDATE outbox SET taken_at = ?1 WHERE id = ({FREE}) RETURNING id, body");
    let taken: Option<(i64, Json<Notice>)> =
        cx.store().note(|db| Ok(db.query_row(&sql, values, |row| row.try_into()).optional()?))?;
    Ok(taken.map(|(id, notice)| (id, notice.0)))
}
