//! Forgetting for good: a fact with every message that stated it, or a whole conversation.
//!
//! A forgotten fact goes in two steps. At once its words are *hidden*: taken out of the conversations, the journal and
//! the search index, and set aside in `hidden_texts`, which only an undo reads. After [`UNDO_WINDOW`] they are *erased*:
//! that copy is deleted, the database is rewritten, and the same is done to every backup.

pub mod conversation;
mod mentions;
mod redact;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::database::{self, backups};
use guanjia_store::journal::{Action, UNDO_WINDOW};
use guanjia_store::{ActionId, Id, TurnId, home};
use mentions::Mentions;
use redact::{QuotingField, Scope};
use rusqlite::Connection;

use crate::plugin::record::PERMIT;
use crate::plugin::{Context, Record, Run};

/// A record that a call has removed, and whose words must also be removed from the history.
pub(crate) struct Forgotten {
    kind: &'static str,
    record: i64,
    words: String,
}

/// A row of `erasures`.
struct Erasure {
    id: Id<Erasure>,
    action: ActionId,
    kind: String,
    record: i64,
    words: String,
    last_turn: Option<TurnId>,
}

impl Erasure {
    fn select(db: &Connection, condition: &'static str, values: impl rusqlite::Params) -> Result<Vec<Self>> {
        let sql =
            format!("SELECT id, action, kind, record, words, last_turn FROM erasures WHERE {condition} ORDER BY id");
        let mut query = db.prepare_cached(&sql)?;
        let rows = query.query_map(values, |row| {
            let (id, action, kind, record, words, last_turn) = row.try_into()?;
            Ok(Self {
                id,
                action,
                kind,
                record,
                words,
                last_turn,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Builds the matcher for the forgotten words, taking account of the remaining records of the same kind.
    fn mentions(&self, cx: &Context) -> Result<Mentions> {
        let mut standing = Vec::new();
        if let Some((_, table)) = cx.registry().record_table(&self.kind) {
            standing.extend(table.all(cx.db())?.into_iter().map(|record| record.description));
        }
        Ok(Mentions::new(&self.words, &standing))
    }

    fn scope(&self, cx: &Context) -> Scope {
        Scope {
            plugin: cx
                .registry()
                .record_table(&self.kind)
                .map_or("", |(plugin, _)| plugin.name()),
            last_action: self.action,
            last_turn: self.last_turn.unwrap_or(TurnId::new(i64::MAX)),
            quoting_fields: QuotingField::all(cx.registry()),
        }
    }

    /// Takes the record and its words out of `db`, a copy of the database in any format, with no way back.
    fn erase_in_copy(&self, cx: &Context, mentions: &Mentions, db: &Connection) -> Result<()> {
        if let Some((_, table)) = cx.registry().record_table(&self.kind)
            && db.table_exists(None, table.name())?
        {
            for record in table.all(db)? {
                if record.id <= self.record && mentions.is_exactly(&record.description) {
                    table.delete(db, record.id, PERMIT)?;
                }
            }
        }
        redact::remove_words(db, mentions, &self.scope(cx), None)?;
        if db.table_exists(None, "erasures")? {
            self.drop_hidden_copy(db)?;
        }
        redact::remove_leftovers(db, &self.words)
    }

    fn drop_hidden_copy(&self, db: &Connection) -> Result<()> {
        db.execute("DELETE FROM hidden_texts WHERE erasure = ?", [self.id])?;
        db.execute(
            "UPDATE erasures SET words = '' WHERE id <= ? AND words = ?",
            (self.id, &self.words),
        )?;
        Ok(())
    }
}

/// Records an erasure under `action` for each of `forgotten`. If `action` reverts another, it also takes over that
/// action's erasures.
pub(crate) fn register(
    db: &Connection,
    action: ActionId,
    reverts: Option<&Action>,
    forgotten: &[Forgotten],
) -> Result<()> {
    if let Some(reverted) = reverts {
        db.execute("UPDATE erasures SET action = ? WHERE action = ?", (action, reverted.id))?;
    }
    for Forgotten { kind, record, words } in forgotten {
        let sql = "INSERT INTO erasures (action, kind, record, words, state) VALUES (?, ?, ?, ?, 'new')";
        db.execute(sql, (action, kind, record, words))?;
    }
    Ok(())
}

/// Prepares to revert `action`: an undo restores the hidden words, and a redo marks them to be hidden again. Fails if
/// the words have already been erased.
pub(crate) fn before_revert(cx: &Context, action: ActionId) -> Result<()> {
    let db = cx.db();
    if !Erasure::select(db, "action = ? AND words = ''", [action])?.is_empty() {
        return Err(Error::new(
            ErrorKind::NotFound,
            msg!("erased-for-good", hours = UNDO_WINDOW.as_hours()),
        ));
    }
    for erasure in Erasure::select(db, "action = ?", [action])?.iter().rev() {
        redact::restore_words(db, erasure.id, &QuotingField::all(cx.registry()))?;
    }
    let toggle =
        "UPDATE erasures SET state = iif(state = 'undone', 'new', 'undone'), last_turn = NULL, hidden_at = NULL
        WHERE action = ?";
    if db.execute(toggle, [action])? > 0 {
        // A text that has come back may hold other words that are still forgotten.
        db.execute("UPDATE erasures SET state = 'new' WHERE state = 'hidden'", [])?;
    }
    Ok(())
}

/// Hides the words that `action` forgot in that action's own turn, which is only stored after the call has run.
pub(crate) fn hide_after_turn(cx: &Context, action: ActionId) -> Result<()> {
    if !Erasure::select(cx.db(), "action = ? AND state = 'hidden'", [action])?.is_empty() {
        let sql = "UPDATE erasures SET state = 'new' WHERE action = ? AND state = 'hidden'";
        cx.store().write_unsynced(|db| Ok(db.execute(sql, [action])?))?;
    }
    hide_new(cx)
}

/// Hides the words that have been forgotten and are still in the history.
pub(crate) fn hide_new(cx: &Context) -> Result<()> {
    const NEW: &str = "state IN ('new', 'hidden') AND state = 'new'";
    if Erasure::select(cx.db(), NEW, [])?.is_empty() {
        return Ok(());
    }
    cx.store().write(|db| {
        Erasure::select(db, NEW, [])?
            .into_iter()
            .try_for_each(|erasure| hide(cx, erasure))
    })
}

fn hide(cx: &Context, mut erasure: Erasure) -> Result<()> {
    let db = cx.db();
    let mentions = erasure.mentions(cx)?;
    if erasure.last_turn.is_none() {
        if mentions.still_stands() {
            db.execute("DELETE FROM erasures WHERE id = ?", [erasure.id])?;
            return Ok(());
        }
        // An erasure that a migration made may have been undone and redone since.
        erasure.action = cx.journal().tip(&cx.journal().get(erasure.action)?)?.id;
        erasure.last_turn = Some(db.query_row("SELECT coalesce(max(id), 0) FROM turns", [], |row| row.get(0))?);
    }
    redact::remove_words(db, &mentions, &erasure.scope(cx), Some(erasure.id))?;
    remove_saved_results(cx, &mentions);
    db.execute(
        "UPDATE erasures SET state = 'hidden', action = ?, last_turn = ?, hidden_at = coalesce(hidden_at, ?) WHERE id = ?",
        (erasure.action, erasure.last_turn, cx.unix_time(), erasure.id),
    )?;
    Ok(())
}

/// Deletes each file under `saved/` that holds a long tool result with the fact in it. The tool can be run again.
fn remove_saved_results(cx: &Context, mentions: &Mentions) {
    let folder = cx.home().workspace().join("saved");
    if folder.is_symlink() {
        return;
    }
    for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_result = file.file_name().to_string_lossy().ends_with("-result.txt")
            && file.file_type().is_ok_and(|kind| kind.is_file());
        if is_result && std::fs::read_to_string(file.path()).is_ok_and(|text| mentions.is_quoted_in(&text)) {
            let _ = std::fs::remove_file(file.path());
        }
    }
}

/// Erases the words whose time for undo has passed. A kill at any point leaves it to be finished next time.
pub(crate) fn erase_expired(cx: &Context) -> Result<()> {
    const EXPIRED: &str = "state IN ('new', 'hidden') AND state = 'hidden' AND hidden_at <= ?";
    let deadline = cx.unix_time() - UNDO_WINDOW;
    if Erasure::select(cx.db(), EXPIRED, [deadline])?.is_empty() {
        return Ok(());
    }
    // No backup is made while this is held.
    let _lock = home::lock_folder(&cx.home().data)?;
    let expired = Erasure::select(cx.db(), EXPIRED, [deadline])?;
    for erasure in expired.iter().filter(|erasure| !erasure.words.is_empty()) {
        let mentions = erasure.mentions(cx)?;
        backups::edit_all(cx.home(), &[&erasure.words], |db| {
            erasure.erase_in_copy(cx, &mentions, db)
        })?;
        cx.store().write(|db| {
            erasure.drop_hidden_copy(db)?;
            redact::remove_leftovers(db, &erasure.words)
        })?;
    }
    database::drop_deleted_bytes(cx.db())?;
    for erasure in expired {
        cx.store()
            .write(|db| Ok(db.execute("UPDATE erasures SET state = 'erased' WHERE id = ?", [erasure.id])?))?;
    }
    Ok(())
}

/// Removes everything that this home has forgotten from `backup`, which is about to be restored or merged.
pub(crate) fn apply_to_backup(cx: &Context, backup: &Connection) -> Result<()> {
    for erasure in Erasure::select(cx.db(), "state IN ('new', 'hidden') AND words <> ''", [])? {
        erasure.erase_in_copy(cx, &erasure.mentions(cx)?, backup)?;
    }
    Ok(())
}

/// Removes `record` as [`Run::remove`] does, and queues its words for removal from the conversations, the journal and
/// the backups.
pub fn forget<R: Record>(run: &mut Run, record: &R) -> Result<()> {
    run.remove(record)?;
    run.state::<Vec<Forgotten>>().push(Forgotten {
        kind: R::KIND,
        record: record.id().number(),
        words: record.description(),
    });
    Ok(())
}
