//! What was done, by whom and when, with what it takes to revert it. Only forgetting rewrites any of it.

use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::store::Json;
use crate::{Context, Error, ErrorKind, Result, Run, msg};

/// What one plugin needs to revert one change. A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// The plugin that can read it.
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

/// All that one turn did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    /// The number that `undo ID` takes.
    pub id: i64,
    /// Seconds since the Unix epoch.
    pub at: i64,
    /// `owner`, `model`, `job`, `guest` or `mcp`.
    pub actor: String,
    /// `do`, `undo` or `redo`.
    pub kind: String,
    /// The action that this one reverts.
    pub reverts: Option<i64>,
    /// The action that has reverted this one.
    pub reverted_by: Option<i64>,
}

/// One tool call of an [`Action`].
pub struct Entry {
    /// The tool.
    pub tool: String,
    /// The first line of its receipt.
    pub summary: String,
    /// The sources of any outside text in the summary.
    pub outside: Vec<String>,
    /// Its changes, in the order they were made.
    pub changes: Vec<Change>,
    /// Whether it only says how the call before it turned out.
    pub is_outcome: bool,
}

impl Entry {
    pub(crate) fn new(cx: &Context, tool: &str, summary: String, changes: Vec<Change>) -> Self {
        Self { tool: tool.to_owned(), summary, outside: cx.outside_so_far().sources, changes, is_outcome: false }
    }

    /// Whether an undo of its action leaves what it did.
    pub fn is_permanent(&self) -> bool {
        self.changes.is_empty() && !self.is_outcome
    }
}

/// Where an [`Entry`] is in the journal.
#[derive(Clone, Copy)]
pub(crate) struct EntryId {
    pub(crate) action: i64,
    position: i64,
}

/// Reads the journal. See [`Context::journal`].
pub struct Journal<'a> {
    pub(crate) db: &'a Connection,
    pub(crate) scope: &'a str,
}

const ACTIONS: &str = "SELECT a.id, a.at, a.actor, a.kind, a.reverts, later.id
    FROM actions a LEFT JOIN actions later ON later.reverts = a.id";

fn action(row: &Row) -> rusqlite::Result<Action> {
    let (id, at, actor, kind, reverts, reverted_by) = row.try_into()?;
    Ok(Action { id, at, actor, kind, reverts, reverted_by })
}

impl Action {
    /// Whether it took an earlier action back.
    pub fn is_undo(&self) -> bool {
        self.kind == "undo"
    }
}

impl Journal<'_> {
    /// The latest actions, newest first.
    pub fn latest(&self, count: u32) -> Result<Vec<Action>> {
        let mut query = self.db.prepare(&format!("{ACTIONS} ORDER BY a.id DESC LIMIT ?"))?;
        Ok(query.query_map([count], action)?.collect::<Result<_, _>>()?)
    }

    /// The action with this id.
    pub fn get(&self, id: i64) -> Result<Action> {
        let found = self.db.query_row(&format!("{ACTIONS} WHERE a.id = ?"), [id], action).optional()?;
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("action-unknown", id = id)))
    }

    /// This conversation's latest undo, or latest other action, that still stands. It may be one that cannot be undone.
    pub fn last_standing(&self, undo: bool) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope = ? AND (a.kind = 'undo') = ? AND later.id IS NULL ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, undo), action).optional()?)
    }

    /// The latest action after the action `id` that was done in another conversation, and still stands.
    pub fn later_elsewhere(&self, id: i64) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope <> ? AND a.id > ? AND a.kind = 'do' AND later.id IS NULL ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, id), action).optional()?)
    }

    /// This conversation's latest action before the action `id` that still stands and has something to undo.
    pub fn undoable_before(&self, id: i64) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope = ? AND a.id < ? AND a.kind <> 'undo' AND later.id IS NULL
             AND EXISTS (SELECT 1 FROM entries WHERE action = a.id AND changes <> '[]') ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, id), action).optional()?)
    }

    /// The time of the latest action with a change whose data contains `text`.
    pub fn last_mention_of(&self, text: &str) -> Result<Option<i64>> {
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

    /// The last action in that chain, which says whether the first now stands.
    pub fn tip(&self, action: &Action) -> Result<Action> {
        self.follow(action, |action| action.reverted_by)
    }

    fn follow(&self, start: &Action, next: impl Fn(&Action) -> Option<i64>) -> Result<Action> {
        let mut action = start.clone();
        while let Some(id) = next(&action) {
            action = self.get(id)?;
        }
        Ok(action)
    }

    /// The calls of an action, in order.
    pub fn entries(&self, action: i64) -> Result<Vec<Entry>> {
        let sql = "SELECT tool, summary, outside, changes, is_outcome FROM entries WHERE action = ? ORDER BY position";
        let mut query = self.db.prepare(sql)?;
        let entries = query.query_map([action], |row| {
            let (tool, summary, Json(outside), Json(changes), is_outcome) = row.try_into()?;
            Ok(Entry { tool, summary, outside, changes, is_outcome })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }
}

impl Run<'_> {
    /// Reverts every change of `action`, last first, or none of them.
    pub fn revert_action(&mut self, action: &Action) -> Result<()> {
        self.writable()?;
        if self.journal().get(action.id)?.reverted_by.is_some() {
            return Err(Error::new(ErrorKind::Conflict, msg!("action-already-reverted", id = action.id)));
        }
        crate::erasure::before_revert(self.db(), action.id)?;
        let changes: Vec<Change> =
            self.journal().entries(action.id)?.into_iter().flat_map(|entry| entry.changes).collect();
        if changes.is_empty() {
            return Err(Error::invalid(msg!("action-permanent")));
        }
        for change in changes.iter().rev() {
            let plugin = self.registry().plugin(&change.plugin).ok_or_else(|| change.unreadable())?;
            self.plugin = plugin.name();
            plugin.revert(self, change).map_err(|error| match error.kind {
                ErrorKind::Conflict => {
                    Error::new(error.kind, msg!("action-outdated", id = action.id, why = error.message))
                }
                _ => error,
            })?;
        }
        self.reverts = Some(action.clone());
        Ok(())
    }

    /// Takes back the changes to files that the errands which were run as `party` made, last first.
    pub fn revert_files_of_errands(&mut self, party: &crate::Party) -> Result<()> {
        let sql = "SELECT a.id FROM actions a JOIN conversations c ON a.scope = 'conversation ' || c.id
            WHERE c.seat -> 'party' = ? ORDER BY a.id DESC";
        let actions: Vec<i64> =
            self.db().prepare(sql)?.query_map([Json(party)], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for action in actions {
            let changes: Vec<Change> =
                self.journal().entries(action)?.into_iter().flat_map(|entry| entry.changes).collect();
            changes.iter().rev().try_for_each(|change| crate::file_history::revert(self, change))?;
        }
        Ok(())
    }
}

/// Logs something that was done to the database as a whole. It cannot be undone, so a bare undo stops there.
pub(crate) fn append_marker(cx: &Context, tool: &str, summary: String) -> Result<()> {
    let sql = "INSERT INTO actions (at, scope, actor, kind) VALUES (?, ?, 'owner', 'do')";
    cx.db().execute(sql, (cx.second(), crate::focus::ONE_SHOT))?;
    append(cx, Some(cx.db().last_insert_rowid()), None, &Entry::new(cx, tool, summary, Vec::new())).map(drop)
}

/// Gives an entry that was journalled before its call ended the summary and sources of `entry`.
pub(crate) fn complete(cx: &Context, id: EntryId, entry: &Entry) -> Result<EntryId> {
    let sql = "UPDATE entries SET summary = ?, outside = ? WHERE action = ? AND position = ?";
    cx.db().execute(sql, (&entry.summary, Json(&entry.outside), id.action, id.position))?;
    Ok(id)
}

/// Appends `entry` to `action`, or to a new action.
pub(crate) fn append(cx: &Context, action: Option<i64>, reverts: Option<&Action>, entry: &Entry) -> Result<EntryId> {
    // The owner may have undone the turn's earlier calls while it waited for an answer.
    let standing = action.filter(|id| cx.journal().get(*id).is_ok_and(|action| action.reverted_by.is_none()));
    let action = match standing.filter(|_| reverts.is_none()) {
        Some(id) => id,
        None => {
            let kind = reverts.map_or("do", |earlier| if earlier.is_undo() { "redo" } else { "undo" });
            let row = (cx.second(), cx.journal().scope, cx.actor(), kind, reverts.map(|earlier| earlier.id));
            cx.db().execute("INSERT INTO actions (at, scope, actor, kind, reverts) VALUES (?, ?, ?, ?, ?)", row)?;
            cx.db().last_insert_rowid()
        }
    };
    let position = cx.db().query_row(
        "INSERT INTO entries SELECT ?1, count(*), ?2, ?3, ?4, ?5, ?6 FROM entries WHERE action = ?1 RETURNING position",
        (action, &entry.tool, &entry.summary, Json(&entry.outside), Json(&entry.changes), entry.is_outcome),
        |row| row.get(0),
    )?;
    Ok(EntryId { action, position })
}
