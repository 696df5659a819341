//! Carries out a plan, undoes it, and recovers when the process was killed part of the way through.
//!
//! The whole plan is stored in the `tidyings` table before the first rename. A pass (one run through the plan, forward
//! or back) checks where each file currently is, so it can be repeated after stopping at any point.

mod pass;
mod tree;

use std::collections::{BTreeSet, HashSet};
use std::fs::File;

use guanjia_engine::data::undo;
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::{Context, ExternalOutcome, Run};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg, msg_id};
use guanjia_store::Json;
use guanjia_store::journal::Change;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::NAME;
use super::name::Name;
use super::plan::{Group, Plan, moves};
use super::survey::Survey;

const VERSION: u32 = 1;
const OFFER_AGAIN_SECONDS: i64 = 3600;

/// One pass over a stored plan. A stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pass {
    tidying: i64,
    back: bool,
}

/// A pass that was interrupted, or an undo that left files behind, with the folder that it was working on.
#[derive(Serialize, Deserialize)]
pub(super) struct Interrupted {
    pass: Pass,
    pub(super) root: Name,
}

/// Stores `plan` and records it in the journal. The files are moved after that has been committed.
pub(super) fn begin(run: &mut Run, plan: &Plan) -> Result<()> {
    let folders = plan.groups.iter().flat_map(|group| group.folder.ancestors());
    let made: BTreeSet<Name> = folders
        .filter(|folder| plan.root.join(folder).symlink_metadata().is_err())
        .map(|folder| Name(folder.to_owned()))
        .collect();
    let sql = "INSERT INTO tidyings (root, made, groups) VALUES (?, ?, ?) RETURNING id";
    let tidying = run
        .writable()?
        .query_row(sql, (Json(&plan.root), Json(made), Json(&plan.groups)), |row| {
            row.get(0)
        })?;
    change_outside(run, Pass { tidying, back: false })
}

pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let pass = Pass::deserialize(&change.data)
        .ok()
        .filter(|_| change.version == VERSION)
        .ok_or_else(|| change.unreadable())?;
    change_outside(
        run,
        Pass {
            back: !pass.back,
            ..pass
        },
    )
}

fn change_outside(run: &mut Run, pass: Pass) -> Result<()> {
    let external_change = external_change(run, pass)?;
    run.change_outside(VERSION, serde_json::to_value(pass)?, external_change)
}

/// Marks `pass` as unfinished in the database, and returns the closure that moves the files.
fn external_change(
    run: &mut Run,
    pass: Pass,
) -> Result<impl FnOnce(&Context) -> Result<Option<ExternalOutcome>> + use<>> {
    let db = run.writable()?;
    let sql = "SELECT root, unfinished IS NOT NULL FROM tidyings WHERE id = ?";
    let (Json(root), is_unfinished): (Json<Name>, bool) = db.query_row(sql, [pass.tidying], |row| row.try_into())?;
    if is_unfinished && is_anyone_moving(run) {
        return Err(Error::new(ErrorKind::Conflict, msg!("tidy-busy", root = &*root)));
    }
    // Open the folder before the commit, so that an unplugged drive leaves the journal unchanged and the action can be
    // tried again.
    let tree = tree::Tree::open(&root).map_err(|error| Error::io(&root, &error))?;
    let lock = lock_file(run).and_then(|lock| lock.lock_shared().map(|()| lock));
    let lock = lock.map_err(|error| Error::io(&run.home().data, &error))?;
    let way = if pass.back { "back" } else { "forward" };
    db.execute(
        "UPDATE tidyings SET unfinished = ?, offered_at = NULL WHERE id = ?",
        (way, pass.tidying),
    )?;
    Ok(move |cx: &Context| {
        let _held = lock;
        pass::make(cx, pass, tree).map(Some)
    })
}

/// Opens the file on which every process that is moving files holds a shared lock. The system releases the lock when a
/// process dies, which distinguishes an interrupted pass from a running one.
fn lock_file(cx: &Context) -> std::io::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .open(cx.home().data.join("organize.lock"))
}

fn is_anyone_moving(cx: &Context) -> bool {
    lock_file(cx).is_ok_and(|lock| matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)))
}

/// Returns the latest unfinished pass, unless some process is still moving files.
pub(super) fn interrupted(cx: &Context) -> Result<Option<Interrupted>> {
    let sql = "SELECT id, unfinished = 'back', root FROM tidyings WHERE unfinished IS NOT NULL ORDER BY id DESC";
    let row: Option<(i64, bool, Json<Name>)> = cx.db().query_row(sql, [], |row| row.try_into()).optional()?;
    let row = row.filter(|_| !is_anyone_moving(cx));
    Ok(row.map(|(tidying, back, Json(root))| Interrupted {
        pass: Pass { tidying, back },
        root,
    }))
}

/// Returns the latest undo that had to leave files behind, so that it can be tried again.
pub(super) fn incomplete_undo(cx: &Context) -> Result<Option<Interrupted>> {
    let sql = "SELECT id, root FROM tidyings WHERE left_behind AND unfinished IS NULL ORDER BY id DESC";
    let row = cx.db().query_row(sql, [], |row| row.try_into()).optional()?;
    Ok(row.map(|(tidying, Json(root))| Interrupted {
        pass: Pass { tidying, back: true },
        root,
    }))
}

/// Notifies the owner of an interrupted tidying, at most once an hour.
pub(super) fn offer_recovery(cx: &Context) -> Result<()> {
    const DUE: &str = "unfinished IS NOT NULL AND coalesce(abs(offered_at - ?1) > ?2, 1)";
    let times = (cx.unix_time(), OFFER_AGAIN_SECONDS);
    if !cx
        .db()
        .prepare(&format!("SELECT 1 FROM tidyings WHERE {DUE}"))?
        .exists(times)?
        || is_anyone_moving(cx)
    {
        return Ok(());
    }
    outbox::post(cx, |db| {
        let Some(tidying) = interrupted(cx)? else {
            return Ok(Vec::new());
        };
        let is_due = db.execute(&format!("UPDATE tidyings SET offered_at = ?1 WHERE {DUE}"), times)? > 0;
        Ok(Vec::from_iter(is_due.then(|| Notice {
            view: View::of(cx.say(tidying.offer())),
            ..Notice::default()
        })))
    })
}

impl Interrupted {
    pub(super) fn offer(&self) -> Msg {
        msg!(
            if self.pass.back {
                msg_id!("tidy-undo-interrupted")
            } else {
                msg_id!("tidy-interrupted")
            },
            root = &*self.root
        )
    }

    pub(super) fn finish(&self, run: &mut Run) -> Result<()> {
        if self.pass.back {
            self.roll_back(run)
        } else {
            change_outside(run, self.pass)
        }
    }

    /// Puts every file back where it was before the tidying, whichever direction the interrupted pass had.
    pub(super) fn roll_back(&self, run: &mut Run) -> Result<()> {
        let action = run.journal().last_changing(NAME, "tidying", self.pass.tidying)?;
        let only_tidied = |id| {
            run.journal()
                .entries(id)
                .is_ok_and(|all| all.iter().map(|entry| entry.changes.len()).sum::<usize>() == 1)
        };
        match action.filter(|action| !self.pass.back && only_tidied(action.id)) {
            Some(action) => undo::revert_action(run, &action),
            // This pass is not journalled as a new change, or the next undo would tidy the folder again unasked.
            None => external_change(
                run,
                Pass {
                    back: true,
                    ..self.pass
                },
            )
            .and_then(|external_change| run.after_commit(external_change)),
        }
    }
}

/// Returns the indexes in `survey.files` of the files that are where an earlier tidying of this folder put them.
pub(super) fn already_placed(cx: &Context, survey: &Survey) -> Result<HashSet<usize>> {
    let mut query = cx.db().prepare("SELECT groups FROM tidyings WHERE root = ?")?;
    let mut placed = HashSet::new();
    for groups in query.query_map([Json(Name(survey.root.clone()))], |row| {
        row.get::<_, Json<Vec<Group>>>(0)
    })? {
        placed.extend(moves(&groups?.0).filter_map(|(group, file)| survey.position(&group.destination(file))));
    }
    Ok(placed)
}
