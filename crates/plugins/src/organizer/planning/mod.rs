//! Makes the plan for a folder, without changing anything on disk. `by_kind` and `by_meaning` propose moves, and
//! `board` checks and collects them.

mod board;
mod by_kind;
mod by_meaning;
mod peek;
mod twins;
mod year;

pub(super) use board::Board;
pub(super) use by_kind::{is_a_kind, matcher};
pub(super) use by_meaning::Brief;

use guanjia_engine::Context;
use guanjia_engine::services::models;
use guanjia_messages::{Error, Result, msg};

use super::moving;
use super::plan::{Plan, Sharing};
use super::survey::{Survey, is_repository};

pub(super) use peek::would_be_read;

/// Makes a plan. The owner's rules are applied first. A model then sorts the other files if it may be shown anything,
/// and whatever remains is sorted by kind.
pub(super) fn make<'a>(cx: &'a Context<'a>, survey: Survey, brief: &Brief) -> Result<Plan> {
    let mut board = Board::new(cx, survey);
    if board.survey.is_recursive {
        for index in moving::already_placed(cx, &board.survey)? {
            board.leave(index, msg!("left-in-place"));
        }
    }
    if let Some(current) = &brief.current {
        let taken_out: Vec<usize> = board
            .undecided()
            .into_iter()
            .filter(|index| !current.contains_key(&*board.survey.files[*index].0))
            .collect();
        for index in taken_out {
            board.leave(index, msg!("left-unplanned"));
        }
    }
    if board
        .survey
        .root
        .ancestors()
        .take_while(|folder| *folder != cx.owners_path("~"))
        .any(is_repository)
    {
        board.warn(msg!("warn-in-repository"));
    }
    by_kind::apply_rules(&mut board);
    let mut model = String::new();
    let hostile = peek::hostile_notes(&mut board);
    if brief.sharing != Sharing::Nothing
        && let Some(structured_model) = models::structured(cx)?
    {
        model = structured_model.name().to_owned();
        by_meaning::sort(&mut board, structured_model, brief, &hostile)?;
    }
    by_kind::sort(&mut board);
    twins::report(&mut board);
    if cx.is_cancelled() {
        Err(Error::cancelled())
    } else {
        Ok(Plan {
            sharing: brief.sharing,
            model,
            ..board.finish()
        })
    }
}
