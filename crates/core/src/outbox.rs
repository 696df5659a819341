//! Messages that wait for the owner, such as due reminders. Each is shown once.

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::focus::Focus;
use crate::store::Json;
use crate::{Context, Mention, Result, View};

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
    let first = || -> Result<Option<(i64, Json<Notice>)>> {
        Ok(cx.db().query_row("SELECT id, body FROM outbox ORDER BY id LIMIT 1", [], |row| row.try_into()).optional()?)
    };
    if first()?.is_none() {
        return Ok(());
    }
    // The write lock keeps a second process from showing the same notices.
    cx.store().write(|db| {
        let mut shown = Vec::new();
        while let Some((id, Json(notice))) = first()?
            && show(&notice.view)
        {
            db.execute("DELETE FROM outbox WHERE id = ?", [id])?;
            shown.extend(notice.mention);
        }
        if shown.is_empty() { Ok(()) } else { Focus::default().after(&shown, false).save(cx) }
    })
}
