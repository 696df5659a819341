//! Deletes a conversation permanently, from the database and from every backup.

use std::path::PathBuf;

use guanjia_messages::Result;
use guanjia_store::database::{self, backups};
use guanjia_store::{ConversationId, Json, UnixTime, home};
use rusqlite::Connection;

use crate::plugin::record::PERMIT;
use crate::plugin::{Context, Run};
use crate::protocol::{Audience, Party};

/// The ends of the names of the files that hold a conversation's attachments and long results.
const OWN_FILES: [&str; 3] = ["-input.", "-result.txt", "-output.txt"];

/// Returns each conversation's id and start time, in order of id. The start time distinguishes it from a conversation
/// with the same id in another home.
fn conversation_ids(db: &Connection) -> Result<Vec<(ConversationId, UnixTime)>> {
    let mut query = db.prepare("SELECT id, started_at FROM conversations ORDER BY id")?;
    Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

fn erase_in_backup(
    cx: &Context,
    backup: &Connection,
    id: ConversationId,
    erased: &[(ConversationId, UnixTime)],
) -> Result<()> {
    database::migrate(backup, cx.registry().schema())?;
    let present = conversation_ids(backup)?;
    for (conversation, _) in erased.iter().filter(|one| present.binary_search(one).is_ok()) {
        erase(backup, *conversation)?;
        if *conversation != id {
            backup.execute("DELETE FROM conversations WHERE id = ?", [conversation])?;
            continue;
        }
        for (_, table) in cx.registry().record_tables() {
            for record in table
                .all(backup)?
                .iter()
                .filter(|record| record.conversation == Some(id))
            {
                table.delete(backup, record.id, PERMIT)?;
            }
        }
    }
    Ok(())
}

fn erase(db: &Connection, id: ConversationId) -> Result<()> {
    for statement in include_str!("conversation.sql").trim().split_terminator(';') {
        db.execute(statement, [id])?;
    }
    Ok(())
}

/// The files under `saved/` that the conversation `id` was the first to name.
fn saved_files(cx: &Context, id: ConversationId) -> Result<Vec<PathBuf>> {
    let folder = cx.home().workspace().join("saved");
    if folder.is_symlink() {
        return Ok(Vec::new());
    }
    let first_to_name = "SELECT conversation FROM messages WHERE instr(body, ?) ORDER BY turn LIMIT 1";
    let own_text: String = cx.db().query_row(
        "SELECT coalesce(group_concat(body), '') FROM messages WHERE conversation = ?",
        [id],
        |row| row.get(0),
    )?;
    let mut files = Vec::new();
    for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if OWN_FILES.iter().any(|part| name.contains(part))
            && own_text.contains(&name)
            && cx
                .db()
                .query_row(first_to_name, [&name], |row| row.get::<_, ConversationId>(0))?
                == id
        {
            files.push(file.path());
        }
    }
    Ok(files)
}

/// Deletes the conversation `id`, its entries in the search index, its attachments, and the summaries and undo data of
/// its actions. The effects of those actions remain.
pub fn delete(run: &mut Run, id: ConversationId) -> Result<()> {
    let db = run.writable()?;
    let said: Vec<String> = db
        .prepare("SELECT text FROM turns WHERE conversation = ?")?
        .query_map([id], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let files = saved_files(run, id)?;
    let conversations_before = conversation_ids(db)?;
    for runner in run
        .registry()
        .roles(Audience::Owner)
        .filter_map(|roles| roles.task_runner)
    {
        runner.erase_tasks(run, id)?;
    }
    erase(db, id)?;
    // The plugins may have deleted the conversations of its background tasks.
    let remaining = conversation_ids(db)?;
    let mut erased: Vec<_> = conversations_before
        .into_iter()
        .filter(|one| remaining.binary_search(one).is_err())
        .collect();
    erased.extend(remaining.into_iter().filter(|(other, _)| *other == id));
    run.after_commit(move |cx| {
        for file in files {
            let _ = std::fs::remove_file(file);
        }
        let _lock = home::lock_folder(&cx.home().data)?;
        let said: Vec<&str> = said.iter().map(String::as_str).collect();
        backups::edit_all(cx.home(), &said, |backup| erase_in_backup(cx, backup, id, &erased))?;
        database::drop_deleted_bytes(cx.db())?;
        Ok(None)
    })
}

/// Deletes the conversations of the unattended turns that were run as `party`. Plugins call this from
/// [`crate::plugin::roles::TaskRunner::erase_tasks`].
pub fn delete_unattended(run: &Run, party: &Party) -> Result<()> {
    let mut query = run
        .writable()?
        .prepare("SELECT id FROM conversations WHERE seat -> 'party' = ?")?;
    let ids: Vec<ConversationId> = query
        .query_map([Json(party)], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for id in ids {
        erase(run.db(), id)?;
        // The row goes too, since its `seat` column holds the addresses and files that the task named.
        run.db().execute("DELETE FROM conversations WHERE id = ?", [id])?;
    }
    Ok(())
}
