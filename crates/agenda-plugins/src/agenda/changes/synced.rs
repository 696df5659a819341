//! Changing an item as its record in an account has been changed.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Field, Item, Kind};
use guanjia_engine::Run;
use guanjia_messages::Result;

use super::finish;
use crate::agenda::planner::blocks;
use crate::agenda::records::{self, present};

/// Applies to `item` the difference between two records of its `piece`, and returns whether that changed it.
pub(in crate::agenda) fn apply(run: &mut Run, item: &Item, piece: Piece, before: &Item, after: &Item) -> Result<bool> {
    let fields = Field::changed(before, after, run.now().time_zone());
    let is_ticked = item.kind == Kind::Todo && fields.contains(&Field::Done) && after.done_at.is_some();
    let mut changed = item.clone();
    piece.apply(&mut changed, before, after, &present(run));
    if changed.title.is_empty() {
        changed.title.clone_from(&item.title);
    }
    let has_new_words =
        |field: &Field| matches!(field, Field::Title | Field::Place | Field::Note | Field::Occurrence(_));
    changed.outside |= fields.iter().any(has_new_words);
    // An account knows only the next time of a repeat or a habit, so a tick there finishes only that.
    if is_ticked && (item.repeats() || item.wishes.times_a_week.is_some()) {
        changed.done_at = None;
        let revision = finish::finished(run, changed, None)?;
        if let Some(completion) = revision.completed {
            records::complete(run, completion)?;
        }
        changed = revision.after;
    }
    if changed == *item {
        return Ok(false);
    }
    if !is_ticked {
        blocks::note_change(run, item, &mut changed)?;
    }
    records::replace(run, item, &changed)?;
    if is_ticked {
        blocks::free(run, &changed, true)?;
    } else if item.kind == Kind::Todo && item.title != changed.title {
        blocks::rename(run, &changed)?;
    }
    Ok(true)
}

/// Removes `item`, or the one occurrence of it that `piece` is.
pub(in crate::agenda) fn remove(run: &mut Run, item: &Item, piece: Piece) -> Result<()> {
    let mut rest = item.clone();
    if let (Piece::Once(slot), Some(schedule)) = (piece, &mut rest.schedule) {
        schedule.skip(slot);
        return records::replace(run, item, &rest);
    }
    records::remove(run, item)?;
    if item.kind == Kind::Todo {
        blocks::free(run, item, false)?;
    }
    Ok(())
}
