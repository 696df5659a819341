//! What was done, by whom and when, with what it takes to revert it. Only deleting a conversation rewrites any of it.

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

    /// This conversation's latest undo, or latest other change, that still stands.
    pub fn last_standing(&self, undo: bool) -> Result<Option<Action>> {
        let sql = format!(
            "{ACTIONS} WHERE a.scope = ? AND (a.kind = 'undo') = ? AND later.id IS NULL
             AND EXISTS (SELECT 1 FROM entries WHERE action = a.id AND changes <> '[]') ORDER BY a.id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&sql, (self.scope, undo), action).optional()?)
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
        let sql = "SELECT tool, summary, outside, changes FROM entries WHERE action = ? ORDER BY position";
        let mut query = self.db.prepare(sql)?;
        let entries = query.query_map([action], |row| {
            let (tool, summary, Json(outside), Json(changes)) = row.try_into()?;
            Ok(Entry { tool, summary, outside, changes })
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
        let changes: Vec<Change> =
            self.journal().entries(action.id)?.into_iter().flat_map(|entry| entry.changes).collect();
        if changes.is_empty() {
            return Err(Error::invalid(msg!("action-permanent", id = action.id)));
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
}

/// Appends `entry` to `action`, or to a new action, and returns the action's id.
pub(crate) fn append(cx: &Context, action: Option<i64>, reverts: Option<&Action>, entry: &Entry) -> Result<i64> {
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
    cx.db().execute(
        "INSERT INTO entries SELECT ?1, count(*), ?2, ?3, ?4, ?5 FROM entries WHERE action = ?1",
        (action, &entry.tool, &entry.summary, Json(&entry.outside), Json(&entry.changes)),
    )?;
    Ok(action)
}
