//! Runs one pass over a stored plan, forward to tidy or back to undo, and reports what was moved and what was left.

use std::collections::{BTreeMap, BTreeSet};

use guanjia_engine::{Context, ExternalOutcome};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, msg_id};
use guanjia_store::Json;
use serde_json::json;

use super::Pass;
use super::tree::{Obstacle, Tree};
use crate::organizer::name::Name;
use crate::organizer::plan::{Group, moves};
use crate::organizer::show;

type Stored = (
    Json<Name>,
    Json<Vec<Group>>,
    Json<Vec<Name>>,
    Option<Json<BTreeSet<usize>>>,
);

pub(super) fn make(cx: &Context, Pass { tidying, back }: Pass, mut tree: Tree) -> Result<ExternalOutcome> {
    let sql = "SELECT root, groups, made, skipped FROM tidyings WHERE id = ?";
    let (Json(root), Json(groups), Json(made), never_moved): Stored =
        cx.db().query_row(sql, [tidying], |row| row.try_into())?;
    let never_moved = never_moved.map(|positions| positions.0).unwrap_or_default();
    let total = moves(&groups).count();
    let mut moved = 0_usize;
    let mut reached = 0;
    let mut left = BTreeMap::<String, Vec<Name>>::new();
    let mut skipped = never_moved.clone();
    let mut failed = 0_usize;
    for (position, (group, file)) in moves(&groups).enumerate().take_while(|_| !cx.is_cancelled()) {
        cx.progress(msg!("tidy-moving"), position, total);
        reached += 1;
        let destination = group.destination(file);
        let (from, to) = if back {
            (&*destination, &*file.0)
        } else {
            (&*file.0, &*destination)
        };
        match (!never_moved.contains(&position)).then(|| tree.bring(from, to, file.1, back)) {
            None => {}
            Some(Ok(was_moved)) => moved += usize::from(was_moved),
            Some(Err(obstacle)) => {
                failed += usize::from(matches!(obstacle, Obstacle::Failure(_)));
                let (Obstacle::Change(why) | Obstacle::Failure(why)) = obstacle;
                skipped.insert(position);
                left.entry(cx.say(why)).or_default().push(Name(from.to_owned()));
            }
        }
    }
    // Remove the plan's new folders if they are empty, deepest first. In a forward pass, this clears away any that
    // received no files.
    let kept: Vec<Name> = made
        .into_iter()
        .rev()
        .filter(|folder| !tree.remove_if_empty(folder))
        .collect();
    let is_whole = reached == total;
    let can_retry = back && !left.is_empty();
    if is_whole {
        if back && !kept.is_empty() {
            left.insert(cx.say(msg!("left-not-empty")), kept);
        }
        let sql = "UPDATE tidyings SET unfinished = NULL, left_behind = ?, skipped = coalesce(skipped, ?) WHERE id = ?";
        cx.store().write(|db| {
            Ok(db
                .execute(sql, (can_retry, (!back).then_some(Json(skipped)), tidying))
                .map(drop)?)
        })?;
    }
    cx.read_outside(root.display().to_string());
    let listed = left.iter().flat_map(|(why, names)| {
        names
            .iter()
            .map(move |name| json!({"path": name.to_string_lossy(), "why": why}))
    });
    // A model gets only the count, because some file names must not be shown to it. The owner sees the names.
    let listed = if cx.is_for_model() {
        json!(listed.count())
    } else {
        listed.collect()
    };
    let data = json!({"moved": moved, "skipped": listed, "finished": is_whole});
    let next = if can_retry {
        Some(msg_id!("tidy-retry-offer"))
    } else {
        (!back && moved > 0).then_some(msg_id!("tidy-undo-offer"))
    };
    let partial_failure = if is_whole {
        (failed > 0).then(|| Error::new(ErrorKind::Storage, msg!("tidy-failed", count = failed)))
    } else {
        Some(Error::new(ErrorKind::Cancelled, msg!("tidy-stopped")))
    };
    let view = View::of(cx.say(msg!(
        if back {
            msg_id!("tidy-put-back")
        } else {
            msg_id!("tidy-moved")
        },
        count = moved
    )))
    .then(show::left(cx, &Vec::from_iter(left)))
    .notes(next.map(|id| cx.say(msg!(id))));
    Ok(ExternalOutcome {
        data,
        view,
        partial_failure,
    })
}
