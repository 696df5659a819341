//! The stored queue of messages to send to chats and the desktop, with their buttons and the rules for retrying. Each
//! channel's sender takes messages with [`next_waiting`], and reports [`delivered`] or [`record_failure`].

use guanjia_messages::{Mention, Result, View};
use guanjia_store::{Id, Json, QuestionId, Store};
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::DESKTOP;
use crate::outbox::Notice;
use crate::protocol::{Address, Call, Input};

const LONGEST_WAIT: i64 = 300;
/// A reply that still fails after this long is given up. If it was for the owner, it goes to another of their addresses.
const REPLY_KEPT_SECONDS: i64 = 86_400;
const BUTTON_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
/// A notice that the desktop showed is kept this long as an echo, so that open terminals show it too.
const ECHO_KEPT: SignedDuration = SignedDuration::from_hours(1);

/// A message for a chat, before it is put in any platform's form. A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OutgoingMessage {
    /// What it says, in order.
    pub passages: Vec<Segment>,
    /// The buttons under it.
    pub buttons: Vec<Button>,
}

impl OutgoingMessage {
    fn into_notice(self) -> Notice {
        let mut notice = Notice::default();
        for passage in self.passages {
            match passage {
                Segment::View(view) => notice.view = notice.view.then(view),
                Segment::Markdown(text) => notice.prose += &text,
            }
        }
        notice
    }
}

/// A part of an [`OutgoingMessage`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Segment {
    /// The program's words.
    View(View),
    /// A model's words, in Markdown.
    Markdown(String),
}

/// A button. A platform carries only its key, which is short and cannot be guessed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Button {
    /// What it says.
    pub label: String,
    /// What comes back when it is pressed.
    pub key: String,
}

/// What a button does. A stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    /// Answers the question with this id.
    Answer(QuestionId, bool),
    /// Makes this call, as the owner's own.
    Call(Call),
    /// Picks the choice with these calls.
    Pick(Vec<Call>),
}

/// A message from the send queue, as a channel's sender is given it.
pub struct QueuedMessage {
    /// Its row in `letters`, which holds what is on its way to one address.
    id: Id<QueuedMessage>,
    /// Its row in `outbox`, which holds a notice until some address has taken it. A reply has none.
    notice: Option<Id<Notice>>,
    tries: u32,
    /// Thirty-two hex digits that stay the same for every try.
    pub key: String,
    /// Where it goes.
    pub to: Address,
    /// The message itself.
    pub outgoing_message: OutgoingMessage,
    /// How many of its chunks have been sent.
    pub sent: u32,
}

impl QueuedMessage {
    /// Whether it answers a message, rather than being a notice.
    pub fn is_reply(&self) -> bool {
        self.notice.is_none()
    }
}

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SendFailure {
    /// A temporary failure: the network or the platform is down.
    Temporary,
    /// A failure that lasts until somebody fixes it: the token, the quota or the chat is gone.
    Permanent,
    /// The platform will never accept this message.
    Rejected,
}

pub(super) fn queue(
    store: &Store,
    to: &Address,
    outgoing_message: &OutgoingMessage,
    notice: Option<Id<Notice>>,
) -> Result<()> {
    let row = (notice, Json(to), Json(outgoing_message), store.unix_time());
    Ok(store
        .db()
        .execute(
            "INSERT INTO letters (notice, address, body, at) VALUES (?, ?, ?, ?)",
            row,
        )
        .map(drop)?)
}

/// Creates the buttons of one message, from their labels and what each does. A button works once, and only in `chat`.
pub fn buttons(
    store: &Store,
    chat: &Address,
    presses: Vec<(String, Press)>,
    about: Option<&Mention>,
) -> Result<Vec<Button>> {
    if presses.is_empty() {
        return Ok(Vec::new());
    }
    // They share one time, by which `press` finds the others.
    let now = store.unix_time();
    store.write_unsynced(|db| {
        db.execute("DELETE FROM buttons WHERE at < ?", [now - BUTTON_KEPT])?;
        let sql = "INSERT INTO buttons (at, address, about, body) VALUES (?, ?, ?, ?) RETURNING key";
        let mut buttons = Vec::new();
        for (label, press) in &presses {
            let key = db.query_row(sql, (now, Json(chat), about.map(Json), Json(press)), |row| row.get(0))?;
            buttons.push(Button {
                label: label.clone(),
                key,
            });
        }
        Ok(buttons)
    })
}

/// Returns the input that the button `key` of `chat` stands for, and deletes it along with the other buttons of its
/// notice.
pub fn press(store: &Store, chat: &Address, key: &str) -> Result<Option<Input>> {
    let press = store.write_unsynced(|db| {
        let siblings = "DELETE FROM buttons WHERE key <> ?1 AND (address, about, at) IN
            (SELECT address, about, at FROM buttons WHERE key = ?1 AND address = ?2)";
        db.execute(siblings, (key, Json(chat)))?;
        let sql = "DELETE FROM buttons WHERE key = ? AND address = ? RETURNING body";
        Ok(db.query_row(sql, (key, Json(chat)), |row| row.get(0)).optional()?)
    })?;
    Ok(press.map(|Json(press)| match press {
        Press::Pick(calls) => Input::Pick(calls),
        Press::Answer(question, yes) => Input::Answer { question, yes },
        Press::Call(call) => Input::Call(call),
    }))
}

/// Whether any message is queued, on any channel.
pub fn has_waiting(store: &Store) -> Result<bool> {
    Ok(store.db().prepare_cached("SELECT 1 FROM letters")?.exists([])?)
}

/// Returns the message that `channel`'s sender should send next. A reply waits for the earlier replies to its chat.
pub fn next_waiting(store: &Store, channel: &str) -> Result<Option<QueuedMessage>> {
    // A retry time that is further off than the longest wait means that the clock was put back, so it counts as due.
    let sql = "SELECT id, notice, tries, key, address, body, sent FROM letters this
        WHERE address ->> 'channel' = ?1 AND (next_at <= ?2 OR next_at > ?2 + ?3) AND (notice IS NOT NULL
            OR NOT EXISTS (SELECT 1 FROM letters WHERE address = this.address AND notice IS NULL AND id < this.id))
        ORDER BY id LIMIT 1";
    let found = store
        .db()
        .prepare_cached(sql)?
        .query_row((channel, store.unix_time(), LONGEST_WAIT), |row| {
            let (id, notice, tries, key, Json(to), Json(outgoing_message), sent) = row.try_into()?;
            Ok(QueuedMessage {
                id,
                notice,
                tries,
                key,
                to,
                outgoing_message,
                sent,
            })
        });
    Ok(found.optional()?)
}

/// Records how many chunks of `queued` have been sent, and whether the last one is being sent. Once it is, a message
/// that arrives may be an answer to it.
pub fn sending(store: &Store, queued: &QueuedMessage, is_last: bool) -> Result<()> {
    let sql = "UPDATE letters SET sent = ?, is_sending = ? WHERE id = ?";
    store.write_unsynced(|db| Ok(db.execute(sql, (queued.sent, is_last, queued.id)).map(drop)?))
}

/// Records that all of `queued` has arrived.
pub fn delivered(store: &Store, queued: &QueuedMessage) -> Result<()> {
    store.write_unsynced(|db| {
        if queued.to.channel == DESKTOP {
            db.execute("DELETE FROM echoes WHERE at < ?", [store.unix_time() - ECHO_KEPT])?;
            let sql = "INSERT INTO echoes (at, body) SELECT ?, body FROM outbox WHERE id = ?";
            db.execute(sql, (store.unix_time(), queued.notice))?;
        }
        db.execute("DELETE FROM letters WHERE id = ?", [queued.id])?;
        Ok(db
            .execute("DELETE FROM outbox WHERE id = ?", [queued.notice])
            .map(drop)?)
    })
}

/// Schedules another try of `queued`, or gives it up. A notice that is given up goes on to its next address, as do all
/// the notices that have waited on the failing channel for `patience` seconds.
pub fn record_failure(store: &Store, queued: &QueuedMessage, failure_kind: SendFailure, patience: i64) -> Result<()> {
    let now = store.unix_time();
    let wait = if failure_kind == SendFailure::Temporary {
        (1 << queued.tries.min(10)).min(LONGEST_WAIT)
    } else {
        LONGEST_WAIT
    };
    let wait = if queued.is_reply() {
        wait
    } else {
        wait.min(patience / 4 + 1)
    };
    let is_hopeless =
        failure_kind == SendFailure::Rejected || (failure_kind == SendFailure::Permanent && !queued.is_reply());
    store.write_unsynced(|db| {
        let sql = "UPDATE letters SET tries = tries + 1, next_at = ?, is_sending = 0 WHERE id = ?";
        db.execute(sql, (now + SignedDuration::from_secs(wait), queued.id))?;
        let sql = "DELETE FROM letters WHERE (id = ?1 AND ?2)
            OR (address ->> 'channel' = ?3 AND abs(?4 - at) >= iif(notice IS NULL, ?5, ?6))
            RETURNING notice IS NULL AND address IN (SELECT body -> 'address' FROM contacts WHERE body ->> 'role' = 'owner'),
                address, body";
        let values = (queued.id, is_hopeless, &queued.to.channel, now, REPLY_KEPT_SECONDS, patience);
        let given_up: Vec<(bool, Json<Address>, Json<OutgoingMessage>)> =
            db.prepare(sql)?.query_map(values, |row| row.try_into())?.collect::<Result<_, _>>()?;
        // A reply may say what was changed, so the owner gets it as they would a reminder, anywhere but in that chat.
        for (_, Json(address), Json(outgoing_message)) in given_up.into_iter().filter(|(is_owners_reply, ..)| *is_owners_reply) {
            let sql = "INSERT INTO outbox (at, body, tried) VALUES (?, ?, ?)";
            db.execute(sql, (now, Json(outgoing_message.into_notice()), Json([address])))?;
        }
        Ok(())
    })
}
