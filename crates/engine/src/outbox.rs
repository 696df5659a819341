//! The queue of notices: messages that wait for the owner, such as due reminders. Plugins add them with [`post`].
//!
//! While the background service runs, it delivers them (see `chats::dispatch`), and a terminal shows only those that
//! are stranded, which means that every address has failed. With no service, a terminal shows them all.

use std::cell::Cell;

use guanjia_messages::{Mention, Result, View, msg};
use guanjia_store::{Json, UnixTime};
use jiff::SignedDuration;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::plugin::Context;
use crate::protocol::{Address, Call, FrontEnd};
use crate::services::focus::Focus;

/// After this long, the process that took a notice is presumed to have died before showing it.
const ABANDONED_SECONDS: i64 = 60;
const LATE: SignedDuration = SignedDuration::from_mins(2);

/// Returns the SQL condition that no terminal is in the middle of showing a notice. It takes the current time as `?1`.
pub(crate) fn free() -> String {
    format!("(taken_at IS NULL OR abs(?1 - taken_at) > {ABANDONED_SECONDS})")
}

/// A message for the owner, to be shown word for word. A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    /// The program's own text.
    pub view: View,
    /// Markdown written by a model, which is shown after `view`.
    pub prose: String,
    /// The record that it is about.
    pub mention: Option<Mention>,
    /// The chat to try first.
    pub chat: Option<Address>,
    /// When it should arrive, so that it can be marked late.
    pub due_at: Option<UnixTime>,
    /// How many occurrences it stands for. If this is not zero, it is merged with any undelivered notice about the same
    /// record.
    pub times: usize,
    /// Whether the computer should make a sound.
    pub rings: bool,
    /// Buttons: what each says, and the call that it makes.
    pub actions: Vec<(String, Call)>,
    /// Whether it says what a recovery of the database saved and lost.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_recovery_report: bool,
}

impl Notice {
    /// Missed times are counted no further than this.
    pub const MAX_TIMES: usize = 1000;

    pub(crate) fn is_late(&self, cx: &Context) -> bool {
        self.due_at.is_some_and(|due| cx.unix_time() - due > LATE)
    }

    /// Returns the notice's view, with notes if it is late or stands for several occurrences.
    pub(crate) fn heading(&self, cx: &Context) -> View {
        let late = self.is_late(cx).then(|| msg!("notice-late"));
        let merged = (self.times > 1).then(|| msg!("notice-merged", count = self.times.min(Self::MAX_TIMES)));
        self.view
            .clone()
            .notes(late.into_iter().chain(merged).map(|note| cx.say(note)))
    }

    fn whole(&self, cx: &Context) -> View {
        if self.prose.is_empty() {
            self.heading(cx)
        } else {
            self.heading(cx).text(&self.prose)
        }
    }
}

/// Passes to `show` every notice that a terminal should show. If `show` returns false, that notice stays queued.
///
/// An open terminal also repeats the notices that were delivered to the desktop. `echoed` is the id of the last one
/// that it has repeated.
pub(crate) fn drain(cx: &Context, echoed: &Cell<Option<i64>>, show: &mut dyn FnMut(&View) -> bool) -> Result<()> {
    let mut shown = Vec::new();
    // No lock is held while showing, since the reader of the output may be slow.
    while let Some((id, notice)) = take(cx)? {
        let was_shown = show(&notice.whole(cx));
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
    if cx.front_end() == FrontEnd::Terminal {
        let seen = echoed.get().map_or_else(
            || {
                cx.db()
                    .query_row("SELECT coalesce(max(id), 0) FROM echoes", [], |row| row.get(0))
            },
            Ok,
        )?;
        echoed.set(Some(seen));
        let mut query = cx
            .db()
            .prepare("SELECT id, body FROM echoes WHERE id > ? ORDER BY id")?;
        let echoes: Vec<(i64, Json<Notice>)> = query
            .query_map([seen], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        for (id, Json(notice)) in echoes {
            echoed.set(Some(id));
            show(&notice.whole(cx));
            shown.extend(notice.mention);
        }
    }
    if shown.is_empty() {
        Ok(())
    } else {
        Focus::load(cx)?.after_notices(shown, cx.caller.scope).save(cx)
    }
}

/// Takes the oldest notice that nothing else is delivering.
fn take(cx: &Context) -> Result<Option<(i64, Notice)>> {
    let first = format!(
        "SELECT id FROM outbox WHERE {} AND
            (?2 OR (stranded_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM letters WHERE notice = outbox.id)))
         ORDER BY id LIMIT 1",
        free()
    );
    let values = (cx.unix_time(), !cx.service_is_running());
    if !cx.db().prepare(&first)?.exists(values)? {
        return Ok(None);
    }
    let sql = format!("UPDATE outbox SET taken_at = ?1 WHERE id = ({first}) RETURNING id, body");
    let taken: Option<(i64, Json<Notice>)> = cx
        .store()
        .write_unsynced(|db| Ok(db.query_row(&sql, values, |row| row.try_into()).optional()?))?;
    Ok(taken.map(|(id, notice)| (id, notice.0)))
}

/// Queues the notices that `claim` returns, in one transaction with whatever it writes to mark them as sent.
pub fn post(cx: &Context, claim: impl FnOnce(&Connection) -> Result<Vec<Notice>>) -> Result<()> {
    let absorb = format!(
        "DELETE FROM outbox WHERE about = ?2 AND {} AND NOT EXISTS (SELECT 1 FROM letters WHERE notice = outbox.id)
         RETURNING body",
        free()
    );
    cx.store().write(|db| {
        for mut notice in claim(db)? {
            let about = notice.mention.clone().filter(|_| notice.times > 0).map(Json);
            for earlier in db
                .prepare(&absorb)?
                .query_map((cx.unix_time(), &about), |row| row.get(0))?
            {
                let Json::<Notice>(earlier) = earlier?;
                notice = Notice {
                    times: notice.times + earlier.times,
                    ..earlier
                };
            }
            db.execute(
                "INSERT INTO outbox (at, body, about) VALUES (?, ?, ?)",
                (cx.unix_time(), Json(notice), about),
            )?;
        }
        Ok(())
    })
}
