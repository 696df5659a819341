//! Fills the gaps in a salvaged database from its journal and from a backup. This is the step of a recovery that
//! follows `guanjia_store::salvage`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use guanjia_messages::{Result, msg};
use guanjia_store::ActionId;
use guanjia_store::database::tables::{self, OnConflict, TableCopy};
use guanjia_store::journal::Change;
use rusqlite::Connection;

use super::marker::append_marker;
use super::report::{Gap, Report};
use super::restore::{IN_FLIGHT, load_backup};
use crate::data::erasure;
use crate::plugin::record::PERMIT;
use crate::plugin::{AnyRecord, Authority, Context, Plugin, RecordTable};

/// Maps a record's id to the last action that changed it and the record's state afterwards (`None` if deleted).
type Outcomes = BTreeMap<i64, (ActionId, Option<AnyRecord>)>;

struct Rebuild<'a> {
    cx: &'a Context<'a>,
    backup: Option<Connection>,
    /// The last action that the backup has.
    backup_action: ActionId,
    /// Whether the journal has every change that was made since the backup.
    is_journal_whole: bool,
}

/// Completes the database of `cx`, whose `broken` tables have lost rows.
pub(super) fn fill_gaps(cx: &Context, broken: BTreeSet<String>, backup_file: Option<&Path>) -> Result<Report> {
    let db = cx.db();
    let backup = backup_file.and_then(|path| load_backup(path, cx.registry()).ok());
    let mut report = Report::default();
    let mut backup_action = ActionId::default();
    if let Some(backup) = &backup {
        erasure::apply_to_backup(cx, backup)?;
        let sql = "SELECT coalesce(max(id), 0), (SELECT at FROM actions ORDER BY id DESC) FROM actions";
        (backup_action, report.backup_at) = backup.query_row(sql, [], |row| row.try_into())?;
        tables::raise_sequences(backup, db)?;
        let is_record_table = |name: &str| cx.registry().record_tables().any(|(_, table)| table.name() == name);
        for table in broken
            .iter()
            .filter(|table| !is_record_table(table) && !IN_FLIGHT.contains(&table.as_str()))
        {
            TableCopy::of(table, OnConflict::KeepExisting).run(backup, db, [])?;
        }
    }
    let is_journal_whole = !broken.contains("entries");
    let rebuild = Rebuild {
        cx,
        backup,
        backup_action,
        is_journal_whole,
    };
    for (plugin, table) in cx.registry().record_tables() {
        let is_broken = rebuild.drop_unreadable(table)? || broken.contains(table.name());
        if is_broken {
            rebuild.refill(plugin, table, &mut report)?;
        }
        if let Some(last) = table.ids(db)?.last() {
            tables::raise_sequence(db, table.kind(), *last)?;
        }
    }
    let lost = |names: &[&str]| names.iter().any(|name| broken.contains(*name));
    report.lost_conversations = lost(&["conversations", "turns", "messages"]);
    report.lost_log = lost(&["actions", "entries"]);
    report.lost_messages = lost(&["outbox", "letters", "inbox"]);
    report.used_backup = backup_file
        .filter(|_| rebuild.backup.is_some() && report.has_used_backup())
        .map(Path::to_owned);
    db.execute_batch(include_str!("dangling.sql"))?;
    tables::reset_search_index(db)?;
    db.execute("DELETE FROM cache", [])?;
    if report.lost_log {
        // Without this marker, an `undo` with no id would mistake an old action for the latest one.
        append_marker(cx, "recover", cx.say(msg!("recovered-log-entry")))?;
    }
    Ok(report)
}

impl Rebuild<'_> {
    /// Deletes the rows whose pages were sound but whose contents are not, and says whether there were any.
    fn drop_unreadable(&self, table: &dyn RecordTable) -> Result<bool> {
        let mut any = false;
        for id in table.ids(self.cx.db())? {
            if table.load(self.cx.db(), id).is_err() {
                table.delete(self.cx.db(), id, PERMIT)?;
                any = true;
            }
        }
        Ok(any)
    }

    fn outcomes(&self, plugin: &dyn Plugin, table: &dyn RecordTable) -> Result<Outcomes> {
        let mut outcomes = Outcomes::new();
        let mut query = self
            .cx
            .db()
            .prepare("SELECT action, changes FROM entries WHERE instr(changes, ?) ORDER BY action, position")?;
        for row in query.query_map([plugin.name()], |row| row.try_into())? {
            let (action, changes): (ActionId, String) = row?;
            for change in serde_json::from_str::<Vec<Change>>(&changes).unwrap_or_default() {
                if let Some((id, record)) = table.outcome_of(&change).filter(|_| change.plugin == plugin.name()) {
                    outcomes.insert(id, (action, record));
                }
            }
        }
        Ok(outcomes)
    }

    /// Restores the missing records of `table` from the backup and the journal, and reports the ids that remain lost.
    fn refill(&self, plugin: &dyn Plugin, table: &dyn RecordTable, report: &mut Report) -> Result<()> {
        let cx = self.cx;
        let db = self.cx.db();
        let outcomes = self.outcomes(plugin, table)?;
        let salvaged: BTreeSet<i64> = table.ids(db)?.into_iter().collect();
        let mut gap = Gap {
            kind: table.kind_name(),
            is_exact: self.is_journal_whole,
            missing_ids: Vec::new(),
        };
        let mut candidates = BTreeMap::new();
        let mut backup_last_id = 0;
        if let Some(backup) = &self.backup {
            candidates.extend(table.all(backup)?.into_iter().map(|record| (record.id, record)));
            backup_last_id = last_id_given(backup, table)?;
        }
        for (id, (action, record)) in &outcomes {
            match record {
                Some(record) if *action > self.backup_action => drop(candidates.insert(*id, record.clone())),
                Some(_) => {}
                None if *action > self.backup_action || !candidates.contains_key(id) => {
                    candidates.remove(id);
                    // A stray page can hold rows that were deleted long ago.
                    if self.is_journal_whole {
                        table.delete(db, *id, PERMIT)?;
                    }
                }
                None => {}
            }
            tables::raise_sequence(db, table.kind(), *id)?;
        }
        for record in candidates.values().filter(|record| !salvaged.contains(&record.id)) {
            // If the journal is incomplete, this permission may have been revoked since, so it is not restored.
            if table.authority() == Authority::Permission && !self.is_journal_whole {
                report.withheld.push(table.label(record));
            } else {
                table.put_back(cx, record, None, PERMIT)?;
            }
        }
        let forgotten: Vec<i64> = db
            .prepare("SELECT record FROM erasures WHERE kind = ? AND state <> 'undone'")?
            .query_map([table.kind()], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let is_accounted_for = |id: &i64| {
            salvaged.contains(id) || candidates.contains_key(id) || outcomes.contains_key(id) || forgotten.contains(id)
        };
        let since_backup = backup_last_id + 1..=last_id_given(db, table)?;
        gap.missing_ids = since_backup
            .filter(|id| !is_accounted_for(id))
            .take(Gap::MOST_IDS + 1)
            .collect();
        report.gaps.push(gap);
        Ok(())
    }
}

fn last_id_given(db: &Connection, table: &dyn RecordTable) -> Result<i64> {
    Ok(db.query_row(
        "SELECT coalesce(max(last), 0) FROM sequences WHERE name = ?",
        [table.kind()],
        |row| row.get(0),
    )?)
}
