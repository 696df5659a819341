//! Stores a conversation: its turns, the history that is sent to the model, and its exposure (the outside text that the
//! model has read). [`crate::conversation`] decides what to store, and this module reads and writes the tables.

pub mod notes;
mod summary;

pub(crate) use summary::Summary;

use std::cell::Cell;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message, ToolResult};
use guanjia_store::{ActionId, ConversationId, Id, Json, TurnId, UnixTime};
use jiff::SignedDuration;
use notes::INTERRUPTED;
use rusqlite::OptionalExtension;

use crate::plugin::context::Spent;
use crate::plugin::context::StoredConversation;
use crate::plugin::{Assistant, Context};
use crate::protocol::{Exposure, Participant, RoutingPath};
use crate::services::focus::Focus;

/// Separates the owner's words from the time that is appended to them. The program's own notes have no such suffix.
const NOW: &str = "\n\n[Now: ";

/// A handle on one conversation's rows in the database.
pub(crate) struct Transcript<'a> {
    assistant: &'a Assistant,
    pub(crate) participant: Participant,
    /// A conversation gets its row when there is first something to store.
    id: Cell<Option<ConversationId>>,
}

impl<'a> Transcript<'a> {
    pub(crate) fn new(assistant: &'a Assistant, participant: Participant) -> Self {
        Self {
            assistant,
            participant,
            id: Cell::new(None),
        }
    }

    pub(crate) fn load(assistant: &'a Assistant, id: ConversationId) -> Result<Self> {
        let participant = assistant
            .store
            .db()
            .query_row("SELECT seat FROM conversations WHERE id = ?", [id], |row| row.get(0));
        let Json(participant) = participant
            .optional()?
            .ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("conversation-unknown", id = id)))?;
        Ok(Self {
            assistant,
            participant,
            id: Cell::new(Some(id)),
        })
    }

    pub(crate) fn stored_id(&self) -> Option<ConversationId> {
        self.id.get()
    }

    /// Returns the conversation's id, creating its row if it has none yet.
    pub(crate) fn id(&self) -> Result<ConversationId> {
        if let Some(id) = self.id.get() {
            return Ok(id);
        }
        let row = (self.assistant.store.unix_time(), Json(&self.participant));
        let sql = "INSERT INTO conversations (started_at, seat) VALUES (?, ?) RETURNING id";
        let id = self
            .assistant
            .store
            .write_unsynced(|db| Ok(db.query_row(sql, row, |row| row.get(0))?))?;
        self.id.set(Some(id));
        Ok(id)
    }

    /// Stores a message as a new turn and returns the turn's id. The current time is appended to the message, so that
    /// the system prompt can stay the same from turn to turn.
    pub(crate) fn begin_turn(
        &self,
        cx: &Context,
        text: &str,
        path: RoutingPath,
        route: Option<&str>,
    ) -> Result<TurnId> {
        let known_id = self.id.get();
        let begun = self.assistant.store.write_unsynced(|db| {
            db.execute(
                "INSERT INTO turns (conversation, at, text, path, route, focus) VALUES (?, ?, ?, ?, ?, ?)",
                (
                    self.id()?,
                    cx.unix_time(),
                    text,
                    path.name(),
                    route,
                    Json(Focus::load(cx)?),
                ),
            )?;
            let turn = TurnId::new(db.last_insert_rowid());
            if path != RoutingPath::None {
                self.append(turn, &[dated_message(cx, text)])?;
            }
            Ok(turn)
        });
        begun.inspect_err(|_| self.id.set(known_id))
    }

    pub(crate) fn append(&self, turn: TurnId, messages: &[Message]) -> Result<()> {
        self.assistant.store.write_unsynced(|db| {
            let mut insert = db.prepare(
                "INSERT INTO messages SELECT ?1, coalesce(max(position), 0) + 1, ?2, ?3 FROM messages WHERE conversation = ?1",
            )?;
            messages.iter().try_for_each(|message| Ok(insert.execute((self.id()?, turn, Json(message))).map(drop)?))
        })
    }

    /// Appends messages and records the `outside` text in them, in one transaction, so that a crash cannot store the
    /// text without marking the conversation as exposed.
    pub(crate) fn append_exposing(&self, turn: TurnId, messages: &[Message], outside: Exposure) -> Result<()> {
        self.assistant.store.write_unsynced(|_| {
            if outside != Exposure::default() {
                self.expose(outside)?;
            }
            self.append(turn, messages)
        })
    }

    /// Records that the conversation holds the `outside` text.
    pub(crate) fn expose(&self, outside: Exposure) -> Result<()> {
        let id = self.id()?;
        self.assistant.store.write_unsynced(|db| {
            let mut exposure = self.exposure()?;
            exposure.absorb(outside);
            db.execute(
                "UPDATE conversations SET exposure = ? WHERE id = ?",
                (Json(exposure), id),
            )?;
            Ok(())
        })
    }

    pub(crate) fn exposure(&self) -> Result<Exposure> {
        let Some(id) = self.id.get() else {
            return Ok(Exposure::default());
        };
        let sql = "SELECT exposure FROM conversations WHERE id = ?";
        Ok(self
            .assistant
            .store
            .db()
            .query_row(sql, [id], |row| row.get::<_, Json<Exposure>>(0))?
            .0)
    }

    /// Ties a turn to its action in the journal and to its model calls.
    pub(crate) fn link(&self, turn: TurnId, action: Option<ActionId>, model_calls: &[Id<Spent>]) -> Result<()> {
        self.assistant.store.write_unsynced(|db| {
            db.execute("UPDATE turns SET action = ? WHERE id = ?", (action, turn))?;
            for id in model_calls {
                db.execute("UPDATE model_calls SET turn = ? WHERE id = ?", (turn, id))?;
            }
            Ok(())
        })
    }

    /// The summary, if there is one, and the messages after it.
    pub(crate) fn since_summary(&self) -> Result<(Option<Summary>, Vec<Stored>)> {
        let db = self.assistant.store.db();
        let summary = db.query_row(
            "SELECT position, body FROM summaries WHERE conversation = ?",
            [self.id.get()],
            |row| row.try_into(),
        );
        let (position, summary): (Option<i64>, Option<Json<Summary>>) = summary.optional()?.unwrap_or_default();
        let mut query = db.prepare(
            "SELECT position, turn, body FROM messages WHERE conversation = ? AND position > ? ORDER BY position",
        )?;
        let messages = query.query_map((self.id.get(), position.unwrap_or(0)), |row| {
            let (position, turn, Json(message)) = row.try_into()?;
            Ok(Stored {
                position,
                turn,
                message,
            })
        })?;
        Ok((summary.map(|summary| summary.0), messages.collect::<Result<_, _>>()?))
    }

    /// Stores `summary`, which from then on replaces every message up to `position` in the model's history.
    pub(crate) fn put_away(&self, position: i64, summary: &Summary) -> Result<()> {
        let row = (self.id()?, position, Json(summary));
        self.assistant
            .store
            .write_unsynced(|db| Ok(db.execute("REPLACE INTO summaries VALUES (?, ?, ?)", row).map(drop)?))
    }

    /// The position of the last message.
    pub(crate) fn end(&self) -> Result<i64> {
        let sql = "SELECT coalesce(max(position), 0) FROM messages WHERE conversation = ?";
        Ok(self
            .assistant
            .store
            .db()
            .query_row(sql, [self.id.get()], |row| row.get(0))?)
    }

    /// Builds the history to send to a model.
    ///
    /// A thinking block is valid only for the same model and the same preceding messages, so blocks are kept only after
    /// the position `thinking_after`, where either last changed. Pictures and audio are sent only in their own turn.
    pub(crate) fn history(&self, thinking_after: i64) -> Result<Vec<Message>> {
        let (summary, stored) = self.since_summary()?;
        let last_turn = stored.last().map(|last| last.turn);
        let messages = stored.into_iter().map(
            |Stored {
                 position,
                 turn,
                 mut message,
             }| {
                match &mut message {
                    Message::Assistant(blocks) if position <= thinking_after => Block::drop_stale_thinking(blocks),
                    Message::Shown {
                        text,
                        media: media @ Some(_),
                    } if Some(turn) != last_turn => {
                        *media = None;
                        text.push_str("\n[No longer attached. Read the file again if you need it.]");
                    }
                    _ => {}
                }
                message
            },
        );
        Ok(repaired(summary.iter().flat_map(Summary::messages).chain(messages)))
    }
}

/// A message and its place in a conversation.
pub(crate) struct Stored {
    pub(crate) position: i64,
    pub(crate) turn: TurnId,
    pub(crate) message: Message,
}

/// The message in which a model is given `text`, followed by the time.
pub(crate) fn dated_message(cx: &Context, text: &str) -> Message {
    let now = cx.now().strftime("%Y-%m-%d %a %H:%M %:Q");
    Message::User(format!("{text}{NOW}{now}]"))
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
                if !results.is_empty() {
                    whole.push(Message::Results(results));
                }
            }
            (Some(Message::User(said)), Message::User(_)) if owners_words(said).is_some() => {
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
    let since = assistant.store.unix_time() - SignedDuration::from_hours(i64::from(days) * 24);
    let sql = "SELECT path, count(*) FROM turns WHERE at >= ? GROUP BY path ORDER BY 2 DESC, 1";
    Ok(assistant
        .store
        .db()
        .prepare(sql)?
        .query_map([since], |row| row.try_into())?
        .collect::<Result<_, _>>()?)
}

/// A past message with its context, from which the ruler makes a routing case.
pub(crate) struct RecordedTurn {
    pub(crate) text: String,
    pub(crate) at: UnixTime,
    pub(crate) focus: Focus,
    /// The two messages before it and what was said back, oldest first.
    pub(crate) earlier: Vec<(String, String)>,
}

/// Finds the latest message that contains `words`.
pub(crate) fn recorded_turn(assistant: &Assistant, words: &str) -> Result<Option<RecordedTurn>> {
    let db = assistant.store.db();
    let sql = "SELECT id, conversation, text, at, focus FROM turns WHERE instr(text, ?) ORDER BY id DESC LIMIT 1";
    let Some(row) = db.query_row(sql, [words], |row| row.try_into()).optional()? else {
        return Ok(None);
    };
    let (id, conversation, text, at, Json(focus)): (TurnId, ConversationId, String, UnixTime, Json<Focus>) = row;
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
    Ok(Some(RecordedTurn {
        text,
        at,
        focus,
        earlier,
    }))
}

impl StoredConversation for Transcript<'_> {
    fn id(&self) -> Result<ConversationId> {
        Transcript::id(self)
    }
}

/// A conversation, as a list shows it.
pub struct Listed {
    /// Its id.
    pub id: ConversationId,
    /// The time of its last message.
    pub at: UnixTime,
    /// Its first message.
    pub opening: String,
}
