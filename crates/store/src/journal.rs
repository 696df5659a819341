//! The journal: what was done, by whom and when, with the data needed to undo it. An [`Action`] covers one turn, has an
//! [`Entry`] for each tool call, and each entry lists its [`Change`]s. An undo appends a new action; only erasure
//! rewrites old ones.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use jiff::SignedDuration;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Id, Json, UnixTime};

/// The key of an action in the journal.
pub type ActionId = Id<Action>;

/// What one plugin needs to revert one change. A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// The name of the plugin that made the change and can revert it.
    pub plugin: String,
    /// The version of `data`.
    pub version: u32,
    /// The plugin's own description of the change.
    pub data: Value,
}

impl Change {
    /// The error for a change that this version cannot read.
    pub fn unreadable(&self) -> Error {
        Error::new(ErrorKind::Conflict, msg!("change-unreadable", plugin = &self.plugin))
    }
}

/// Who an action is credited to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    /// The owner, in their own words or by a subcommand.
    Owner,
    /// A model, in one of the owner's conversations.
    Model,
    /// A scheduled job or a background task.
    Job,
    /// A guest or a group in a chat app.
    Guest,
    /// Another assistant, over MCP.
    Mcp,
    /// Whoever changed a synced calendar or list elsewhere.
    Sync,
}

impl Actor {
    /// Returns the actor's name as it appears in the database and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Owner => "owner",
            Self::Model => "model",
            Self::Job => "job",
            Self::Guest => "guest",
            Self::Mcp => "mcp",
            Self::Sync => "sync",
        }
    }
}

/// How an action relates to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// It did something new.
    Do,
    /// It reverted a `Do` or a `Redo`.
    Undo,
    /// It reverted an `Undo`.
    Redo,
}

/// Everything that one turn did, which is undone as a unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    /// The number that `undo ID` takes.
    pub id: ActionId,
    /// When it was done.
    pub at: UnixTime,
    /// Who the action is credited to.
    pub actor: Actor,
    /// Whether it did something new, or reverted another action.
    pub kind: ActionKind,
    /// The action that this one reverts.
    pub reverts: Option<ActionId>,
    /// The action that has reverted this one.
    pub reverted_by: Option<ActionId>,
}

/// One tool call of an [`Action`].
pub struct Entry {
    /// The name of the tool that was called.
    pub tool: String,
    /// The first line of the call's receipt, which is the program's own report to the owner of what was done.
    pub summary: String,
    /// The sources of any outside text in the summary, meaning text that neither the owner nor the program wrote.
    pub outside: Vec<String>,
    /// Its changes, in the order they were made.
    pub changes: Vec<Change>,
    /// Whether this entry only records the outcome of the call before it.
    pub is_outcome: bool,
}

impl Entry {
    /// Whether this call's effects remain after its action is undone.
    pub fn is_permanent(&self) -> bool {
        self.changes.is_empty() && !self.is_outcome
    }
}

/// Where an [`Entry`] is in the journal.
#[derive(Clone, Copy)]
pub struct EntryId {
    /// The action that it is part of.
    pub action: ActionId,
    position: i64,
}

/// The journal, as one conversation sees it.
pub struct Journal<'a> {
    db: &'a Connection,
    scope: &'a str,
}

const ACTIONS: &str = "SELECT a.id, a.at, json_quote(a.actor), json_quote(a.kind), a.reverts, later.id
    FROM actions a LEFT JOIN actions later ON later.reverts = a.id";

fn action(row: &Row) -> rusqlite::Result<Action> {
    let (id, at, Json(actor), Json(kind), reverts, reverted_by) = row.try_into()?;
    Ok(Action {
        id,
        at,
        actor,
        kind,
        reverts,
        reverted_by,
    })
}

impl Action {
    /// Whether it took an earlier action back.
    pub fn is_undo(&self) -> bool {
        self.kind == ActionKind::Undo
    }
}

impl<'a> Journal<'a> {
    /// Opens the journal in `db`. `scope` names the conversation whose last action an `undo` without an id reverts.
    pub fn new(db: &'a Connection, scope: &'a str) -> Self {
        Self { db, scope }
    }

    /// The latest actions, newest first.
    pub fn latest(&self, count: u32) -> Result<Vec<Action>> {
        let mut query = self.db.prepare(&format!("{ACTIONS} ORDER BY a.id DESC LIMIT ?"))?;
        Ok(query.query_map([count], action)?.collect::<Result<_, _>>()?)
    }

    /// The action with this id.
    pub fn get(&self, id: ActionId) -> Result<Action> {
        let found = self
            .db
            .query_row(&format!("{ACTIONS} WHERE a.id = ?"), [id], action)
            .optional()?;
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("action-unknown", id = id)))
    }

    /// Returns this conversation's latest action that has not been reverted: an undo if `undo` is set, and otherwise
    /// any other kind. It may be an action that cannot be undone. An undo no longer counts once something new has been done.
    pub fn last_standing(&self, undo: bool) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope = ?1 AND (a.kind = 'undo') = ?2 AND later.id IS NULL
             AND NOT (?2 AND EXISTS (SELECT 1 FROM actions WHERE id > a.id AND scope = ?1 AND kind = 'do'))
             ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, undo), action).optional()?)
    }

    /// Returns the latest action after `id` that was done in another conversation and has not been reverted.
    pub fn later_elsewhere(&self, id: ActionId) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope <> ? AND a.id > ? AND a.kind = 'do' AND a.actor <> 'sync' AND later.id IS NULL
             ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, id), action).optional()?)
    }

    /// Returns this conversation's latest action before `id` that has changes to undo and has not been reverted.
    pub fn undoable_before(&self, id: ActionId) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope = ? AND a.id < ? AND a.kind <> 'undo' AND later.id IS NULL
             AND EXISTS (SELECT 1 FROM entries WHERE action = a.id AND changes <> '[]') ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, id), action).optional()?)
    }

    /// The time of the latest action with a change whose data contains `text`.
    pub fn last_mention_of(&self, text: &str) -> Result<Option<UnixTime>> {
        let sql = "SELECT max(at) FROM actions JOIN entries ON action = id WHERE instr(changes, ?)";
        Ok(self.db.query_row(sql, [text], |row| row.get(0))?)
    }

    /// The latest action with a change by `plugin` whose data has `field` equal to `value`.
    pub fn last_changing(&self, plugin: &str, field: &str, value: i64) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE EXISTS (SELECT 1 FROM entries, json_each(changes) WHERE action = a.id
             AND value ->> 'plugin' = ? AND value -> 'data' ->> ? = ?) ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (plugin, field, value), action).optional()?)
    }

    /// The first action in the chain of undos and redos that `action` belongs to.
    pub fn origin(&self, action: &Action) -> Result<Action> {
        self.follow(action, |action| action.reverts)
    }

    /// The last action in the chain of undos and redos that `action` belongs to. If it is an undo, the first is undone.
    pub fn tip(&self, action: &Action) -> Result<Action> {
        self.follow(action, |action| action.reverted_by)
    }

    fn follow(&self, start: &Action, next: impl Fn(&Action) -> Option<ActionId>) -> Result<Action> {
        let mut action = start.clone();
        while let Some(id) = next(&action) {
            action = self.get(id)?;
        }
        Ok(action)
    }

    /// The calls of an action, in order.
    pub fn entries(&self, action: ActionId) -> Result<Vec<Entry>> {
        let sql = "SELECT tool, summary, outside, changes, is_outcome FROM entries WHERE action = ? ORDER BY position";
        let mut query = self.db.prepare(sql)?;
        let entries = query.query_map([action], |row| {
            let (tool, summary, Json(outside), Json(changes), is_outcome) = row.try_into()?;
            Ok(Entry {
                tool,
                summary,
                outside,
                changes,
                is_outcome,
            })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }
}

/// Who is doing something, and when. A new action is recorded with this.
pub struct Author {
    /// Who the action is credited to.
    pub actor: Actor,
    /// When it was done.
    pub at: UnixTime,
}

/// Appends `entry` to `action`, or to a new action if there is none or the entry `reverts` another.
pub fn append(
    journal: &Journal,
    author: &Author,
    action: Option<ActionId>,
    reverts: Option<&Action>,
    entry: &Entry,
) -> Result<EntryId> {
    // The owner may have undone the turn's earlier calls while it waited for an answer.
    let still_stands = |id: &ActionId| journal.get(*id).is_ok_and(|action| action.reverted_by.is_none());
    let action = match action.filter(still_stands) {
        Some(id) if reverts.is_none() => id,
        _ => {
            let kind = match reverts {
                None => "do",
                Some(earlier) if earlier.is_undo() => "redo",
                Some(_) => "undo",
            };
            let row = (
                author.at,
                journal.scope,
                author.actor.name(),
                kind,
                reverts.map(|earlier| earlier.id),
            );
            journal.db.execute(
                "INSERT INTO actions (at, scope, actor, kind, reverts) VALUES (?, ?, ?, ?, ?)",
                row,
            )?;
            ActionId::new(journal.db.last_insert_rowid())
        }
    };
    let position = journal.db.query_row(
        "INSERT INTO entries SELECT ?1, count(*), ?2, ?3, ?4, ?5, ?6 FROM entries WHERE action = ?1 RETURNING position",
        (
            action,
            &entry.tool,
            &entry.summary,
            Json(&entry.outside),
            Json(&entry.changes),
            entry.is_outcome,
        ),
        |row| row.get(0),
    )?;
    Ok(EntryId { action, position })
}

/// Updates the entry `id`, which was appended before its call ended, with the summary and sources of `entry`.
pub fn complete(journal: &Journal, id: EntryId, entry: &Entry) -> Result<EntryId> {
    let sql = "UPDATE entries SET summary = ?, outside = ? WHERE action = ? AND position = ?";
    journal
        .db
        .execute(sql, (&entry.summary, Json(&entry.outside), id.action, id.position))?;
    Ok(id)
}

/// How long something that was forgotten or removed can still be brought back, before it is erased.
pub const UNDO_WINDOW: SignedDuration = SignedDuration::from_hours(24);
