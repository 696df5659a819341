//! Removes a forgotten fact's words from the stored conversations and the journal, and puts them back for an undo.
//! `mentions` decides which texts state the fact.

use std::borrow::Cow;
use std::collections::HashSet;

use guanjia_messages::Result;
use guanjia_models::{Block, Message};
use guanjia_store::journal::Change;
use guanjia_store::{ActionId, ConversationId, Id, Json, TurnId};
use rusqlite::Connection;
use serde_json::Value;

use super::Erasure;
use super::mentions::Mentions;
use crate::plugin::Registry;
use crate::transcript::notes::FORGOTTEN;
use crate::transcript::owners_words;

/// The part of the history that an erasure covers. If the owner says the same words again later, those are kept.
pub(super) struct Scope {
    /// The plugin whose changes in the journal hold the record.
    pub(super) plugin: &'static str,
    pub(super) last_action: ActionId,
    pub(super) last_turn: TurnId,
    pub(super) quoting_fields: Vec<QuotingField>,
}

/// A column that words are taken out of.
struct Place {
    /// The column's name as `hidden_texts` records it.
    name: Cow<'static, str>,
    /// Sets the cell with the keys `?1` and `?2` to `?3`, if it holds `?4`.
    update: Cow<'static, str>,
}

/// A text field of a record that a model wrote, and that may therefore quote a fact.
pub(super) struct QuotingField {
    table: &'static str,
    field: &'static str,
    place: Place,
}

impl QuotingField {
    /// Every such field of every plugin. See [`crate::Record::QUOTING_FIELDS`].
    pub(super) fn all(registry: &Registry) -> Vec<Self> {
        let mut fields = Vec::new();
        for (_, records) in registry.record_tables() {
            let table = records.name();
            for field in records.quoting_fields() {
                let update = format!(
                    "UPDATE {table} SET body = json_set(body, '$.{field}', ?3) WHERE id = ?1 AND body ->> '{field}' = ?4"
                );
                let place = Place {
                    name: format!("{table}.{field}").into(),
                    update: update.into(),
                };
                fields.push(Self { table, field, place });
            }
        }
        fields
    }
}

static TURN_TEXT: Place = Place {
    name: Cow::Borrowed("turns.text"),
    update: Cow::Borrowed("UPDATE turns SET text = ?3 WHERE id = ?1 AND text = ?4"),
};
static TURN_FOCUS: Place = Place {
    name: Cow::Borrowed("turns.focus"),
    update: Cow::Borrowed("UPDATE turns SET focus = ?3 WHERE id = ?1 AND focus = ?4"),
};
static MESSAGE: Place = Place {
    name: Cow::Borrowed("messages.body"),
    update: Cow::Borrowed("UPDATE messages SET body = ?3 WHERE conversation = ?1 AND position = ?2 AND body = ?4"),
};
static SUMMARY: Place = Place {
    name: Cow::Borrowed("summaries.body"),
    update: Cow::Borrowed("UPDATE summaries SET body = ?3 WHERE conversation = ?1 AND body = ?4"),
};
static ENTRY_SUMMARY: Place = Place {
    name: Cow::Borrowed("entries.summary"),
    update: Cow::Borrowed("UPDATE entries SET summary = ?3 WHERE action = ?1 AND position = ?2 AND summary = ?4"),
};
static ENTRY_CHANGES: Place = Place {
    name: Cow::Borrowed("entries.changes"),
    update: Cow::Borrowed("UPDATE entries SET changes = ?3 WHERE action = ?1 AND position = ?2 AND changes = ?4"),
};
static PLACES: [&Place; 6] = [
    &TURN_TEXT,
    &TURN_FOCUS,
    &MESSAGE,
    &SUMMARY,
    &ENTRY_SUMMARY,
    &ENTRY_CHANGES,
];

/// A change to one cell of the database.
struct Edit<'a> {
    place: &'a Place,
    key: (i64, i64),
    conversation: Option<ConversationId>,
    before: String,
    after: String,
}

/// Collects the edits that remove a fact, without applying them.
struct Redactor<'a> {
    db: &'a Connection,
    mentions: &'a Mentions,
    scope: &'a Scope,
    edits: Vec<Edit<'a>>,
    /// The turns whose text in the search index is out of date.
    edited_turns: HashSet<TurnId>,
}

/// Takes the fact out of `db`. With the id of an `erasure`, what each cell held is kept for an undo.
pub(super) fn remove_words(
    db: &Connection,
    mentions: &Mentions,
    scope: &Scope,
    erasure: Option<Id<Erasure>>,
) -> Result<()> {
    let mut redactor = Redactor {
        db,
        mentions,
        scope,
        edits: Vec::new(),
        edited_turns: HashSet::new(),
    };
    let actions = redactor.journal()?;
    let turns = redactor.turns(&actions)?;
    redactor.messages(&turns)?;
    redactor.summaries()?;
    redactor.quoting_records()?;
    for Edit {
        place,
        key,
        conversation,
        before,
        after,
    } in &redactor.edits
    {
        db.execute(&place.update, (key.0, key.1, after, before))?;
        if let Some(erasure) = erasure {
            let sql = "INSERT INTO hidden_texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)";
            db.execute(sql, (erasure, &*place.name, key.0, key.1, conversation, before, after))?;
        }
    }
    if db.table_exists(None, "documents")? {
        for turn in redactor.edited_turns {
            db.execute(
                "DELETE FROM documents WHERE source = ? AND kind IN ('said', 'replied')",
                [turn],
            )?;
            db.execute("INSERT OR IGNORE INTO unindexed VALUES (?)", [turn])?;
        }
        // The next search indexes the records that still stand.
        db.execute("DELETE FROM documents WHERE kind NOT IN ('said', 'replied')", [])?;
        db.execute("DELETE FROM cache WHERE key = ?", [crate::search::RECORDS_INDEXED_KEY])?;
    }
    Ok(())
}

/// Puts back what [`remove_words`] kept for `erasure`, in each cell that has not changed since.
pub(super) fn restore_words(db: &Connection, erasure: Id<Erasure>, quoting_fields: &[QuotingField]) -> Result<()> {
    let sql = "SELECT place, major, minor, before, after FROM hidden_texts WHERE erasure = ? ORDER BY id DESC";
    let hidden: Vec<(String, i64, i64, String, String)> = db
        .prepare(sql)?
        .query_map([erasure], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    for (name, major, minor, before, after) in hidden {
        let mut places = PLACES
            .into_iter()
            .chain(quoting_fields.iter().map(|field| &field.place));
        if let Some(place) = places.find(|place| place.name == name) {
            db.execute(&place.update, (major, minor, before, after))?;
        }
    }
    db.execute(
        "INSERT OR IGNORE INTO unindexed SELECT id FROM turns
         WHERE conversation IN (SELECT conversation FROM hidden_texts WHERE erasure = ?)",
        [erasure],
    )?;
    db.execute("DELETE FROM hidden_texts WHERE erasure = ?", [erasure])?;
    Ok(())
}

/// Deletes the short-lived rows that hold `words`: drafts, questions that were never answered, and notices just shown.
pub(super) fn remove_leftovers(db: &Connection, words: &str) -> Result<()> {
    let as_in_json = Value::from(words).to_string();
    for table in ["cache", "questions", "focus", "echoes"] {
        if db.table_exists(None, table)? {
            db.execute(
                &format!("DELETE FROM {table} WHERE instr(body, ?)"),
                [as_in_json.trim_matches('"')],
            )?;
        }
    }
    Ok(())
}

impl<'a> Redactor<'a> {
    fn edit(
        &mut self,
        place: &'a Place,
        key: (i64, i64),
        conversation: Option<ConversationId>,
        before: String,
        after: String,
    ) {
        if before != after {
            self.edits.push(Edit {
                place,
                key,
                conversation,
                before,
                after,
            });
        }
    }

    /// Drops the record's changes from the journal, and returns the actions that had any.
    fn journal(&mut self) -> Result<HashSet<ActionId>> {
        let mut actions = HashSet::from([self.scope.last_action]);
        let mut query = self
            .db
            .prepare("SELECT action, position, summary, changes FROM entries WHERE action <= ?")?;
        for row in query.query_map([self.scope.last_action], |row| row.try_into())? {
            let (action, position, summary, stored): (ActionId, i64, String, String) = row?;
            let mut is_about_it = self.mentions.is_quoted_in(&summary);
            if stored.contains(self.scope.plugin) {
                let mut changes: Vec<Change> = serde_json::from_str(&stored)?;
                let count = changes.len();
                changes.retain(|change| change.plugin != self.scope.plugin || !self.holds_it(&change.data));
                if changes.len() < count {
                    is_about_it |= changes.is_empty();
                    actions.insert(action);
                    self.edit(
                        &ENTRY_CHANGES,
                        (action.number(), position),
                        None,
                        stored,
                        serde_json::to_string(&changes)?,
                    );
                }
            }
            if is_about_it {
                self.edit(
                    &ENTRY_SUMMARY,
                    (action.number(), position),
                    None,
                    summary,
                    FORGOTTEN.to_owned(),
                );
            }
        }
        Ok(actions)
    }

    fn holds_it(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.mentions.is_exactly(text),
            Value::Object(fields) => fields.values().any(|field| self.holds_it(field)),
            _ => false,
        }
    }

    /// Redacts the text and focus (what "it" refers to) of each turn, and returns the turns that stored or forgot the
    /// fact. Such a turn is redacted entirely, however it was worded.
    fn turns(&mut self, actions: &HashSet<ActionId>) -> Result<HashSet<TurnId>> {
        let mut whole_turns = HashSet::new();
        let mut query = self
            .db
            .prepare("SELECT id, conversation, action, text, focus FROM turns WHERE id <= ?")?;
        for row in query.query_map([self.scope.last_turn], |row| row.try_into())? {
            let (id, conversation, action, text, focus): (TurnId, ConversationId, Option<ActionId>, String, String) =
                row?;
            let is_whole = action.is_some_and(|action| actions.contains(&action));
            if is_whole {
                whole_turns.insert(id);
            }
            let redacted = self.text(&text, is_whole);
            if redacted != text {
                self.edited_turns.insert(id);
            }
            self.edit(&TURN_TEXT, (id.number(), 0), Some(conversation), text, redacted);
            let redacted = self.text(&focus, false);
            self.edit(&TURN_FOCUS, (id.number(), 0), Some(conversation), focus, redacted);
        }
        Ok(whole_turns)
    }

    fn messages(&mut self, whole_turns: &HashSet<TurnId>) -> Result<()> {
        let mut query = self
            .db
            .prepare("SELECT conversation, position, turn, body, body FROM messages WHERE turn <= ?")?;
        for row in query.query_map([self.scope.last_turn], |row| row.try_into())? {
            let (conversation, position, turn, stored, Json(message)): (
                ConversationId,
                i64,
                TurnId,
                String,
                Json<Message>,
            ) = row?;
            let redacted = self.message(message.clone(), whole_turns.contains(&turn));
            if redacted != message {
                self.edited_turns.insert(turn);
                self.edit(
                    &MESSAGE,
                    (conversation.number(), position),
                    Some(conversation),
                    stored,
                    serde_json::to_string(&redacted)?,
                );
            }
        }
        Ok(())
    }

    fn quoting_records(&mut self) -> Result<()> {
        for QuotingField { table, field, place } in &self.scope.quoting_fields {
            // A backup may be older than the table.
            if !self.db.table_exists(None, *table)? {
                continue;
            }
            let mut query = self
                .db
                .prepare(&format!("SELECT id, coalesce(body ->> '{field}', '') FROM {table}"))?;
            for row in query.query_map([], |row| row.try_into())? {
                let (id, text): (i64, String) = row?;
                let redacted = self.text(&text, false);
                self.edit(place, (id, 0), None, text, redacted);
            }
        }
        Ok(())
    }

    fn summaries(&mut self) -> Result<()> {
        let mut query = self.db.prepare("SELECT conversation, body FROM summaries")?;
        for row in query.query_map([], |row| row.try_into())? {
            let (conversation, body): (ConversationId, String) = row?;
            let redacted = self.text(&body, false);
            self.edit(&SUMMARY, (conversation.number(), 0), Some(conversation), body, redacted);
        }
        Ok(())
    }

    /// Redacts one message. Tool calls keep their ids and names, so that each still pairs with its result.
    fn message(&self, mut message: Message, is_whole: bool) -> Message {
        match &mut message {
            Message::User(text) => {
                let said = owners_words(text).unwrap_or(text);
                *text = self.text(said, is_whole) + text.get(said.len()..).unwrap_or_default();
            }
            Message::Shown { text, .. } => *text = self.text(text, is_whole),
            Message::Results(results) => {
                for result in results {
                    result.content = self.text(&result.content, is_whole);
                }
            }
            Message::Assistant(blocks) => blocks.retain_mut(|block| {
                match block {
                    Block::Text(text) => *text = self.text(text, is_whole),
                    Block::Call(call) => call.arguments.iter_mut().for_each(|value| self.json(value, is_whole)),
                    Block::Thinking(thought) => return !is_whole && !self.mentions.is_stated_in(&thought.to_string()),
                }
                true
            }),
        }
        message
    }

    /// Returns `text` with a placeholder for each line that states the fact, or for all of it if `is_whole`. JSON stays
    /// valid JSON.
    fn text(&self, text: &str, is_whole: bool) -> String {
        if is_whole {
            return FORGOTTEN.to_owned();
        } else if !self.mentions.is_stated_in(&text.replace(['"', '\\'], " ")) && !self.mentions.is_stated_in(text) {
            return text.to_owned();
        }
        if let Ok(original @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
            let mut value = original.clone();
            self.json(&mut value, false);
            return if value == original {
                text.to_owned()
            } else {
                value.to_string()
            };
        }
        let lines: Vec<&str> = text
            .split('\n')
            .map(|line| {
                if self.mentions.is_stated_in(line) {
                    FORGOTTEN
                } else {
                    line
                }
            })
            .collect();
        let redacted = lines.join("\n");
        // A fact that spans several lines matches no single line, so the whole text is checked again.
        if self.mentions.is_quoted_in(&redacted) {
            FORGOTTEN.to_owned()
        } else {
            redacted
        }
    }

    fn json(&self, value: &mut Value, is_whole: bool) {
        match value {
            Value::String(text) => *text = self.text(text, is_whole),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item, is_whole)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field, is_whole)),
            _ => {}
        }
    }
}
