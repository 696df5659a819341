//! Merges an export's conversations into the home, and its journal too if the export's ids can be kept.

use std::collections::HashSet;

use guanjia_messages::{Msg, Result, msg};
use guanjia_store::Json;
use guanjia_store::database::tables::{self, OnConflict, TableCopy};
use guanjia_store::journal::Change;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::outbox::{self, Notice};
use crate::plugin::Run;

const VERSION: u32 = 1;
/// The engine's tables that [`add_log`] does not copy wholesale. They are either copied individually or meaningful only
/// in the home that made the export.
const HANDLED_APART: [&str; 14] = [
    "schema_versions",
    "sequences",
    "actions",
    "conversations",
    "turns",
    "messages",
    "summaries",
    "model_calls",
    "outbox",
    "focus",
    "chats",
    "erasures",
    "hidden_texts",
    "file_versions",
];

/// The part of an export's history that the home does not have yet.
pub(super) struct History {
    conversations: Vec<i64>,
    /// The number of actions in the export's journal, or `None` if the journal is not imported.
    actions: Option<i64>,
}

/// The journal's data: the rows that were added. A stored format.
#[derive(Serialize, Deserialize)]
struct Added {
    conversations: Vec<i64>,
    last_turn: i64,
    last_action: i64,
    /// Whether this is the undo, which deleted them.
    are_deleted: bool,
}

/// Identifies a conversation across homes by its start time and its first message.
type Identity = (i64, Option<String>);

/// Each conversation's id and identity.
fn conversations(db: &Connection) -> Result<Vec<(i64, Identity)>> {
    let mut query = db.prepare(
        "SELECT c.id, started_at, first.text FROM conversations c
         LEFT JOIN (SELECT conversation, text, min(id) FROM turns GROUP BY conversation) first ON conversation = c.id",
    )?;
    let rows = query.query_map([], |row| row.try_into().map(|(id, at, text)| (id, (at, text))))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

fn last_id(db: &Connection, table: &str) -> Result<i64> {
    let sql = format!(
        "SELECT max(coalesce(max(id), 0), coalesce((SELECT seq FROM sqlite_sequence WHERE name = ?), 0)) FROM {table}"
    );
    Ok(db.query_row(&sql, [table], |row| row.get(0))?)
}

impl History {
    pub(super) fn new_in(theirs: &Connection, ours: &Connection, takes_log: bool) -> Result<Self> {
        let known: HashSet<_> = conversations(ours)?.into_iter().map(|(_, identity)| identity).collect();
        let is_new = |identity: &Identity| !known.contains(identity) && (takes_log || identity.1.is_some());
        let new = conversations(theirs)?
            .into_iter()
            .filter(|(_, identity)| is_new(identity))
            .map(|(id, _)| id)
            .collect();
        let actions: i64 = theirs.query_row("SELECT count(*) FROM actions", [], |row| row.get(0))?;
        Ok(Self {
            conversations: new,
            actions: takes_log.then_some(actions),
        })
    }

    pub(super) fn label(&self) -> Option<Msg> {
        let actions = self.actions.unwrap_or(0);
        (!self.conversations.is_empty() || actions > 0).then(|| {
            msg!(
                "import-history",
                conversations = self.conversations.len(),
                actions = actions
            )
        })
    }

    /// Copies the rows, and returns the offset that was added to the conversations' ids.
    pub(super) fn add(self, run: &mut Run, theirs: &Connection) -> Result<i64> {
        let ours = run.writable()?;
        let offset = last_id(ours, "conversations")?;
        let turn_offset = last_id(ours, "turns")?;
        let mut last_action = 0;
        if self.actions.is_some() {
            add_log(run, theirs, offset)?;
            last_action = last_id(theirs, "actions")?;
        }
        let new = Json(&self.conversations);
        let copy = |table, column: &str| {
            TableCopy::of(table, OnConflict::KeepExisting).only(format!("{column} IN (SELECT value FROM json_each(?))"))
        };
        let conversation = format!("conversation + {offset}");
        let turn = format!("turn + {turn_offset}");
        copy("conversations", "id")
            .with("id", format!("id + {offset}"))
            .run(theirs, ours, [&new])?;
        let turns = copy("turns", "conversation")
            .with("id", format!("id + {turn_offset}"))
            .with("conversation", &conversation);
        turns
            .with("action", if self.actions.is_some() { "action" } else { "NULL" })
            .run(theirs, ours, [&new])?;
        copy("messages", "conversation")
            .with("conversation", &conversation)
            .with("turn", &turn)
            .run(theirs, ours, [&new])?;
        copy("summaries", "conversation")
            .with("conversation", &conversation)
            .run(theirs, ours, [&new])?;
        let calls = copy("model_calls", "(SELECT conversation FROM turns WHERE turns.id = turn)");
        calls.with("id", "NULL").with("turn", &turn).run(theirs, ours, [&new])?;
        if self.label().is_some() {
            let conversations = self.conversations.iter().map(|id| id + offset).collect();
            let added = Added {
                conversations,
                last_turn: last_id(ours, "turns")?,
                last_action,
                are_deleted: false,
            };
            run.record(VERSION, serde_json::to_value(added)?);
        }
        Ok(offset)
    }
}

/// Copies the journal, what the plugins keep for its undos, and the notices that had not been delivered.
fn add_log(run: &Run, theirs: &Connection, conversation_offset: i64) -> Result<()> {
    let ours = run.db();
    let scope = format!(
        "iif(scope LIKE 'conversation %', 'conversation ' || (substr(scope, 14) + {conversation_offset}), scope)"
    );
    TableCopy::of("actions", OnConflict::KeepExisting)
        .with("scope", scope)
        .run(theirs, ours, [])?;
    let mut apart = HANDLED_APART.to_vec();
    apart.extend(guanjia_store::database::LEFT_OUT_OF_EXPORTS);
    for (_, table) in run.registry().record_tables() {
        apart.push(table.name());
        apart.extend(table.progress().iter().map(|(progress, _)| progress));
    }
    for table in tables::names(ours)?
        .iter()
        .filter(|table| !apart.contains(&table.as_str()))
    {
        TableCopy::of(table, OnConflict::KeepExisting).run(theirs, ours, [])?;
    }
    TableCopy::of("model_calls", OnConflict::KeepExisting)
        .only("turn IS NULL")
        .with("id", "NULL")
        .run(theirs, ours, [])?;
    let mut query = theirs.prepare("SELECT body FROM outbox ORDER BY id")?;
    let waiting: Vec<Json<Notice>> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    // A notice's buttons could make any call, and its chat may be one that is not paired here.
    outbox::post(run, |_| {
        Ok(waiting
            .into_iter()
            .map(|Json(notice)| Notice {
                actions: Vec::new(),
                chat: None,
                ..notice
            })
            .collect())
    })
}

/// Deletes the imported history, except for conversations that have been continued since. The export still has it all,
/// so no copy is kept for a redo.
pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let added = Added::deserialize(&change.data).map_err(|_| change.unreadable())?;
    if added.are_deleted {
        run.remark(msg!("import-history-again"));
        run.record(
            VERSION,
            serde_json::to_value(Added {
                conversations: Vec::new(),
                last_action: 0,
                are_deleted: false,
                ..added
            })?,
        );
        return Ok(());
    }
    let db = run.writable()?;
    let sql = "SELECT json_group_array(value) FROM json_each(?) WHERE value NOT IN (SELECT conversation FROM turns WHERE id > ?)";
    let untouched: String = db.query_row(sql, (Json(&added.conversations), added.last_turn), |row| row.get(0))?;
    for statement in include_str!("remove_conversations.sql").trim().split_terminator(';') {
        db.execute(statement, [&untouched])?;
    }
    let is_referred_to =
        "SELECT 1 FROM actions WHERE id > ?1 AND reverts <= ?1 UNION ALL SELECT 1 FROM turns WHERE action <= ?1";
    if !db.prepare(is_referred_to)?.exists([added.last_action])? {
        db.execute("DELETE FROM entries WHERE action <= ?", [added.last_action])?;
        db.execute("DELETE FROM actions WHERE id <= ?", [added.last_action])?;
    }
    run.record(
        VERSION,
        serde_json::to_value(Added {
            are_deleted: true,
            ..added
        })?,
    );
    Ok(())
}
