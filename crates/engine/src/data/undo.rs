//! Reverts an action in the journal by passing each of its changes back to the plugin that made it.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::journal::{Action, Change};
use guanjia_store::{ActionId, Json};

use crate::plugin::Run;

/// Reverts every change of `action`, last first, or none of them.
pub fn revert_action(run: &mut Run, action: &Action) -> Result<()> {
    run.writable()?;
    if run.journal().get(action.id)?.reverted_by.is_some() {
        return Err(Error::new(
            ErrorKind::Conflict,
            msg!("action-already-reverted", id = action.id),
        ));
    }
    // If the action forgot something, the words that it hid are brought back, or are hidden again on a redo.
    crate::data::erasure::before_revert(run, action.id)?;
    let changes: Vec<Change> = run
        .journal()
        .entries(action.id)?
        .into_iter()
        .flat_map(|entry| entry.changes)
        .collect();
    if changes.is_empty() {
        return Err(Error::invalid(msg!("action-permanent")));
    }
    for change in changes.iter().rev() {
        let plugin = run
            .registry()
            .plugin(&change.plugin)
            .ok_or_else(|| change.unreadable())?;
        run.plugin = plugin.name();
        plugin.revert(run, change).map_err(|error| match error.kind {
            ErrorKind::Conflict => Error::new(error.kind, msg!("action-outdated", id = action.id, why = error.message)),
            _ => error,
        })?;
    }
    run.reverts = Some(action.clone());
    Ok(())
}

/// Reverts the file changes made in the conversations with `party`, last first. Undoing the start of a background task
/// uses this to take back what the task wrote.
pub fn revert_files_of(run: &mut Run, party: &crate::protocol::Party) -> Result<()> {
    let sql = "SELECT a.id FROM actions a JOIN conversations c ON a.scope = 'conversation ' || c.id
        WHERE c.seat -> 'party' = ? ORDER BY a.id DESC";
    let actions: Vec<ActionId> = run
        .db()
        .prepare(sql)?
        .query_map([Json(party)], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for action in actions {
        let changes: Vec<Change> = run
            .journal()
            .entries(action)?
            .into_iter()
            .flat_map(|entry| entry.changes)
            .collect();
        for change in changes.iter().rev() {
            crate::file_history::revert(run, change)?;
        }
    }
    Ok(())
}
