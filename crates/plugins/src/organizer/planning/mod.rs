//! Making a plan. Nothing here changes anything.

mod board;
mod by_kind;
mod by_meaning;
mod peek;
mod twins;
mod year;

pub(super) use board::Board;
pub(super) use by_kind::{is_a_kind, matcher};
pub(super) use by_meaning::Brief;
use guanjia_core::{Context, Error, Result, msg};
pub(super) use peek::would_be_read;

use super::moving;
use super::plan::{Plan, Sharing};
use super::survey::Survey;

/// The owner's rules come first; the rest goes by meaning if a model may be shown anything, and else by kind.
pub(super) fn make<'a>(cx: &'a Context<'a>, survey: Survey, brief: &Brief) -> Result<Plan> {
    let mut board = Board::new(cx, survey);
    if board.survey.is_recursive {
        for index in moving::already_placed(cx, &board.survey)? {
            board.leave(index, msg!("left-in-place"));
        }
    }
    // A change that the owner asks for now outranks their standing rules.
    if brief.current.is_none() {
        by_kind::apply_rules(&mut board);
    }
    let hostile = peek::hostile_notes(&mut board);
    if brief.sharing != Sharing::Nothing
        && let Some(adviser) = cx.adviser()?
    {
        by_meaning::sort(&mut board, adviser, brief, &hostile)?;
    }
    by_kind::sort(&mut board);
    twins::report(&mut board);
    if cx.is_cancelled() { Err(Error::cancelled()) } else { Ok(Plan { sharing: brief.sharing, ..board.finish() }) }
}
