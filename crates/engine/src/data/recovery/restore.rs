//! Restores the database from a backup, at the owner's request.
//!
//! The owner's records, conversations and log go back. What has happened in the world since does not: ids stay used,
//! reminders that rang stay rung, permissions stay as they are, and what was forgotten stays forgotten.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use guanjia_messages::{Result, msg};
use guanjia_models::Cancel;
use guanjia_store::TurnId;
use guanjia_store::database::tables::{self, OnConflict, TableCopy};
use guanjia_store::database::{self, backups};
use guanjia_when::Lang;
use rusqlite::{Connection, MAIN_DB, OptionalExtension};
use serde::Serialize;

use super::marker::append_marker;
use crate::data::erasure;
use crate::plugin::record::PERMIT;
use crate::plugin::{AnyRecord, Assistant, Authority, Context, RecordTable, Registry};

/// The tables of messages in transit and of recent counts. Restoring old copies of them would repeat work that has been
/// done.
pub(super) const IN_FLIGHT: [&str; 10] = [
    "outbox",
    "letters",
    "inbox",
    "echoes",
    "buttons",
    "tallies",
    "invitations",
    "questions",
    "allowances",
    "cache",
];
/// The tables that a restore never replaces wholesale, besides [`IN_FLIGHT`] and the record tables.
const HANDLED_APART: [&str; 6] = [
    "schema_versions",
    "sequences",
    "documents",
    "unindexed",
    "model_calls",
    "erasures",
];

/// What a restore did. Each list has a line for each record.
#[derive(Default, Serialize)]
pub struct Restored {
    /// The backup of the database that was made just before the restore.
    pub saved: PathBuf,
    /// The records that were removed because the backup does not have them.
    pub dropped: Vec<String>,
    /// The records that were changed to match the backup, described as they were before the restore.
    pub changed: Vec<String>,
    /// The records that came back because only the backup had them.
    pub returned: Vec<String>,
    /// The permissions in the backup that have since been revoked, and stay revoked.
    pub still_revoked: Vec<String>,
    /// How many of the owner's messages the backup does not have.
    pub dropped_messages: i64,
}

/// A copy in memory of the backup at `path`, in the current format.
pub(super) fn load_backup(path: &Path, registry: &Registry) -> Result<Connection> {
    let file = backups::open_sound(path)?;
    let mut copy = Connection::open_in_memory()?;
    rusqlite::backup::Backup::new_with_names(&file, MAIN_DB, &mut copy, MAIN_DB)?.step(-1)?;
    database::migrate(&copy, registry.schema())?;
    Ok(copy)
}

/// Backs up the database, and then replaces its contents with those of the backup at `path`, in one transaction.
pub fn restore(assistant: &Assistant, path: &Path, lang: Lang) -> Result<Restored> {
    let backup = load_backup(path, &assistant.registry)?;
    let saved = assistant.store.back_up(&assistant.home, backups::BEFORE_RESTORE)?;
    let mut restored = Restored {
        saved,
        ..Restored::default()
    };
    assistant.in_background(lang, &Cancel::new(), |cx| {
        cx.store().begin()?;
        replace_all(cx, &backup, &mut restored)?;
        // Without this marker, an `undo` with no id would mistake the backup's last action for the latest one.
        append_marker(
            cx,
            "restore",
            cx.say(msg!("restored-log-entry", file = path, saved = &*restored.saved)),
        )
    })?;
    assistant.store.renew_daily_backup()?;
    Ok(restored)
}

/// Whether the backup is an earlier state of this database, so that an id means the same record in both.
fn is_same_home(db: &Connection, backup: &Connection) -> Result<bool> {
    let first_action = |db: &Connection| {
        db.query_row("SELECT id, at FROM actions ORDER BY id", [], |row| {
            <(i64, i64)>::try_from(row)
        })
        .optional()
    };
    let ours = first_action(db)?;
    let theirs = first_action(backup)?;
    let has_been_restored = db
        .prepare("SELECT 1 FROM entries WHERE tool IN ('restore', 'recover')")?
        .exists([])?;
    Ok(ours.is_some() && (theirs.is_none() || ours == theirs || has_been_restored && theirs < ours))
}

fn replace_all(cx: &Context, backup: &Connection, restored: &mut Restored) -> Result<()> {
    let db = cx.db();
    db.pragma_update(None, "defer_foreign_keys", true)?;
    let is_same_home = is_same_home(db, backup)?;
    if is_same_home {
        erasure::apply_to_backup(cx, backup)?;
    }
    let last_turn: TurnId = backup.query_row("SELECT coalesce(max(id), 0) FROM turns", [], |row| row.get(0))?;
    let since = if is_same_home { last_turn } else { TurnId::default() };
    restored.dropped_messages = db.query_row("SELECT count(*) FROM turns WHERE id > ?", [since], |row| row.get(0))?;

    let mut record_tables: Vec<&str> = Vec::new();
    for (_, table) in cx.registry().record_tables() {
        replace_records(cx, backup, table, is_same_home, restored)?;
        record_tables.push(table.name());
        record_tables.extend(table.progress().iter().map(|(progress, _)| progress));
    }
    for table in tables::names(db)? {
        if !IN_FLIGHT
            .iter()
            .chain(&HANDLED_APART)
            .chain(&record_tables)
            .any(|other| *other == table)
        {
            db.execute(&format!("DELETE FROM \"{table}\""), [])?;
            TableCopy::of(&table, OnConflict::Replace).run(backup, db, [])?;
        }
    }
    // Model calls and erasures are merged rather than replaced, so that today's spending still counts and pending
    // erasures still reach the backups.
    db.execute("UPDATE model_calls SET turn = NULL WHERE turn > ?", [since])?;
    TableCopy::of("model_calls", OnConflict::KeepExisting).run(backup, db, [])?;
    db.execute("DELETE FROM erasures WHERE state = 'undone'", [])?;
    TableCopy::of("erasures", OnConflict::KeepExisting).run(backup, db, [])?;
    tables::raise_sequences(backup, db)?;
    db.execute_batch("DELETE FROM questions; DELETE FROM cache; DELETE FROM focus")?;
    db.execute_batch(include_str!("dangling.sql"))?;
    tables::reset_search_index(db)
}

fn replace_records(
    cx: &Context,
    backup: &Connection,
    table: &dyn RecordTable,
    is_same_home: bool,
    restored: &mut Restored,
) -> Result<()> {
    let db = cx.db();
    let label = |record: &AnyRecord| cx.say(table.label(record));
    let mut ours: BTreeMap<i64, AnyRecord> = table.all(db)?.into_iter().map(|record| (record.id, record)).collect();
    if table.authority() == Authority::Permission && is_same_home {
        restored.still_revoked.extend(
            table
                .all(backup)?
                .iter()
                .filter(|record| !ours.contains_key(&record.id))
                .map(label),
        );
        return Ok(());
    }
    if !is_same_home {
        for (progress, column) in table.progress() {
            db.execute(&format!("DELETE FROM {progress} WHERE {column} IS NOT NULL"), [])?;
        }
    }
    for record in table.all(backup)? {
        let own = ours.remove(&record.id);
        for (progress, column) in table.progress() {
            if !db
                .prepare_cached(&format!("SELECT 1 FROM {progress} WHERE {column} = ?"))?
                .exists([record.id])?
            {
                tables::copy_progress((progress, column), (backup, record.id), (db, record.id))?;
            }
        }
        table.put_back(cx, &record, own.as_ref().filter(|_| is_same_home), PERMIT)?;
        match own {
            None => restored.returned.push(label(&record)),
            Some(own) if !is_same_home && own != record => {
                restored.dropped.push(label(&own));
                restored.returned.push(label(&record));
            }
            Some(own) if table.load(db, own.id)?.as_ref() != Some(&own) => restored.changed.push(label(&own)),
            Some(_) => {}
        }
    }
    for record in ours.values() {
        table.delete(db, record.id, PERMIT)?;
        restored.dropped.push(label(record));
    }
    Ok(())
}
