//! The stored side of a conversation: its turns, the model's view of them, and its exposure.

use std::cell::Cell;

use guanjia_models::{Block, Message, ToolResult};
use rusqlite::OptionalExtension;

use super::Seat;
use crate::focus::Focus;
use crate::gate::Exposure;
use crate::store::Json;
use crate::{Assistant, Context, Error, ErrorKind, Path, Result, msg};

/// How much of the turns before this one a model is shown.
const EARLIER_BYTES: usize = 48 << 10;
const NOW: &str = "\n\n[Now: ";
const INTERRUPTED: &str =
    "[Interrupted before this ended. It may or may not have been done; check before repeating it.]";

pub(crate) struct Transcript<'a> {
    assistant: &'a Assistant,
    pub(crate) seat: Seat,
    /// A conversation gets its row when there is first something to store.
    id: Cell<Option<i64>>,
}

impl<'a> Transcript<'a> {
    pub(super) fn new(assistant: &'a Assistant, seat: Seat) -> Self {
        Self { assistant, seat, id: Cell::new(None) }
    }

    pub(super) fn load(assistant: &'a Assistant, id: i64) -> Result<Self> {
        let seat =
            assistant.store.db().query_row("SELECT seat FROM conversations WHERE id = ?", [id], |row| row.get(0));
        let Json(seat) =
            seat.optional()?.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("conversation-unknown", id = id)))?;
        Ok(Self { assistant, seat, id: Cell::new(Some(id)) })
    }

    pub(super) fn stored_id(&self) -> Option<i64> {
        self.id.get()
    }

    pub(crate) fn id(&self) -> Result<i64> {
        if let Some(id) = self.id.get() {
            return Ok(id);
        }
        let row = (self.assistant.clock.now().timestamp().as_second(), Json(&self.seat));
        let sql = "INSERT INTO conversations (started_at, seat) VALUES (?, ?) RETURNING id";
        let id = self.assistant.store.note(|db| Ok(db.query_row(sql, row, |row| row.get(0))?))?;
        self.id.set(Some(id));
        Ok(id)
    }

    /// Stores a message as a new turn. The time rides with it, so that the system prompt can stay the same.
    pub(crate) fn begin_turn(&self, cx: &Context, text: &str, path: Path, route: Option<&str>) -> Result<i64> {
        let known_id = self.id.get();
        let begun = self.assistant.store.note(|db| {
            db.execute(
                "INSERT INTO turns (conversation, at, text, path, route, focus) VALUES (?, ?, ?, ?, ?, ?)",
                (self.id()?, cx.second(), text, path.name(), route, Json(Focus::load(cx)?)),
            )?;
            let turn = db.last_insert_rowid();
            if path != Path::None {
                let now = cx.now().strftime("%Y-%m-%d %a %H:%M %:Q");
                self.append(turn, &[Message::User(format!("{text}{NOW}{now}]"))])?;
            }
            Ok(turn)
        });
        begun.inspect_err(|_| self.id.set(known_id))
    }

    pub(crate) fn append(&self, turn: i64, messages: &[Message]) -> Result<()> {
        self.assistant.store.note(|db| {
            let mut insert = db.prepare(
                "INSERT INTO messages SELECT ?1, coalesce(max(position), 0) + 1, ?2, ?3 FROM messages WHERE conversation = ?1",
            )?;
            messages.iter().try_for_each(|message| Ok(insert.execute((self.id()?, turn, Json(message))).map(drop)?))
        })
    }

    /// Appends messages and records the `outside` text that a model has read. No crash can leave one without the other.
    pub(crate) fn append_exposing(&self, turn: i64, messages: &[Message], outside: Exposure) -> Result<()> {
        self.assistant.store.note(|db| {
            if outside != Exposure::default() {
                let mut exposure = self.exposure()?;
                exposure.absorb(outside);
                db.execute("UPDATE conversations SET exposure = ? WHERE id = ?", (Json(exposure), self.id()?))?;
            }
            self.append(turn, messages)
        })
    }

    pub(crate) fn exposure(&self) -> Result<Exposure> {
        let Some(id) = self.id.get() else { return Ok(Exposure::default()) };
        let sql = "SELECT exposure FROM conversations WHERE id = ?";
        Ok(self.assistant.store.db().query_row(sql, [id], |row| row.get::<_, Json<Exposure>>(0))?.0)
    }

    pub(super) fn link(&self, turn: i64, action: i64) -> Result<()> {
        self.assistant
            .store
            .note(|db| Ok(db.execute("UPDATE turns SET action = ? WHERE id = ?", (action, turn)).map(drop)?))
    }

    /// The history for a request: all of the `current` turn, and as many whole earlier turns as fit.
    ///
    /// Earlier turns never change, so the start of a request is the same all through a turn.
    pub(crate) fn history(&self, current: Option<i64>) -> Result<Vec<Message>> {
        let sql = "SELECT turn, body, octet_length(body) FROM messages WHERE conversation = ? ORDER BY position DESC";
        let mut query = self.assistant.store.db().prepare(sql)?;
        let mut kept: Vec<(i64, Message)> = Vec::new();
        let mut earlier_bytes = 0;
        for row in query.query_map([self.id.get()], |row| row.try_into())? {
            let (turn, Json(mut message), bytes): (i64, Json<Message>, u32) = row?;
            if Some(turn) != current {
                earlier_bytes += bytes as usize;
                if earlier_bytes > EARLIER_BYTES {
                    kept.retain(|(kept_turn, _)| *kept_turn != turn);
                    break;
                }
                // Thinking is bound to the prompt and tools that it followed, which may since have changed.
                if let Message::Assistant(blocks) = &mut message {
                    blocks.retain(|block| !matches!(block, Block::Thinking(_)));
                }
            }
            kept.push((turn, message));
        }
        Ok(repaired(kept.into_iter().rev().map(|(_, message)| message)))
    }
}

/// What the owner said in a user message, or `None` if it is a note from the program.
pub(crate) fn owners_words(message: &str) -> Option<&str> {
    message.rsplit_once(NOW).map(|(said, _)| said)
}

/// Fills the gaps that a crash leaves: every call gets a result, and every message a reply.
fn repaired(messages: impl Iterator<Item = Message>) -> Vec<Message> {
    let mut whole: Vec<Message> = Vec::new();
    for message in messages.filter(|message| *message != Message::Assistant(Vec::new())) {
        match (whole.last(), &message) {
            (Some(Message::Assistant(blocks)), Message::User(_) | Message::Assistant(_)) => {
                let unanswered = Block::calls_of(blocks).map(|call| ToolResult {
                    id: call.id.clone(),
                    name: call.name.clone(),
                    content: INTERRUPTED.to_owned(),
                    is_error: true,
                });
                let results: Vec<ToolResult> = unanswered.collect();
                whole.extend((!results.is_empty()).then_some(Message::Results(results)));
            }
            (Some(Message::User(_)), Message::User(_)) => {
                whole.push(Message::Assistant(vec![Block::Text(INTERRUPTED.to_owned())]))
            }
            _ => {}
        }
        whole.push(message);
    }
    whole
}

/// How many messages took each path in the last `days` days, the commonest first.
pub fn requests_by_path(assistant: &Assistant, days: u32) -> Result<Vec<(String, u32)>> {
    let since = assistant.clock.now().timestamp().as_second() - i64::from(days) * 86_400;
    let sql = "SELECT path, count(*) FROM turns WHERE at >= ? GROUP BY path ORDER BY 2 DESC, 1";
    Ok(assistant.store.db().prepare(sql)?.query_map([since], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// A past message with its surroundings.
pub(crate) struct RecordedTurn {
    pub(crate) text: String,
    pub(crate) at: i64,
    pub(crate) focus: Focus,
    /// The two messages before it and what was said back, oldest first.
    pub(crate) earlier: Vec<(String, String)>,
}

/// The latest message that contains `words`.
pub(crate) fn recorded_turn(assistant: &Assistant, words: &str) -> Result<Option<RecordedTurn>> {
    let db = assistant.store.db();
    let sql = "SELECT id, conversation, text, at, focus FROM turns WHERE instr(text, ?) ORDER BY id DESC LIMIT 1";
    let Some(row) = db.query_row(sql, [words], |row| row.try_into()).optional()? else { return Ok(None) };
    let (id, conversation, text, at, Json(focus)): (i64, i64, String, i64, Json<Focus>) = row;
    let mut query = db.prepare(
        "SELECT text, (SELECT body FROM messages WHERE conversation = ?1 AND turn = turns.id ORDER BY position DESC)
         FROM turns WHERE conversation = ?1 AND id < ?2 ORDER BY id DESC LIMIT 2",
    )?;
    let earlier = query.query_map((conversation, id), |row| {
        let reply = match row.get(1)? {
            Some(Json(Message::Assistant(blocks))) => Block::text_of(&blocks),
            _ => String::new(),
        };
        Ok((row.get(0)?, reply))
    })?;
    let mut earlier: Vec<(String, String)> = earlier.collect::<Result<_, _>>()?;
    earlier.reverse();
    Ok(Some(RecordedTurn { text, at, focus, earlier }))
}
