//! Undo and redo. Each reverts one action, and is itself a new one.

use guanjia_core::journal::Action;
use guanjia_core::{Context, Effect, Error, ErrorKind, Offer, Prepared, Result, Run, Tool, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::log::summaries;

/// Revert an action of the log, or else this conversation's last.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    id: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    target: Action,
}

/// The action that was first done, whatever has been undone and redone since.
#[derive(Serialize)]
pub(super) struct Reverted {
    id: i64,
    done: Vec<String>,
}

fn prepare(cx: &Context, id: Option<i64>, redo: bool) -> Result<Prepared<Plan>> {
    let journal = cx.journal();
    let target = match id {
        Some(id) => journal.tip(&journal.get(id)?)?,
        None => {
            let nothing = || Error::new(ErrorKind::NotFound, msg!(if redo { "redo-nothing" } else { "undo-nothing" }));
            journal.last_standing(redo)?.ok_or_else(nothing)?
        }
    };
    let origin = journal.origin(&target)?.id;
    if target.is_undo() != redo {
        return Err(Error::new(
            ErrorKind::Conflict,
            msg!(if redo { "redo-stands" } else { "action-already-reverted" }, id = origin),
        ));
    }
    Ok(Prepared::new(Effect::Undoable, Plan { target }, cx.say(msg!("undo-will", id = origin))))
}

fn revert(run: &mut Run, plan: &Plan) -> Result<Reverted> {
    run.revert_action(&plan.target)?;
    let origin = run.journal().origin(&plan.target)?;
    Ok(Reverted { id: origin.id, done: summaries(run, &origin)? })
}

fn view(cx: &Context, message: &str, Reverted { id, done }: &Reverted) -> View {
    match done.as_slice() {
        [only] => View::of(cx.say(msg!(message, id = *id, what = only))),
        _ => View::of(cx.say(msg!(message, id = *id, what = msg!("undo-several", count = done.len()))))
            .list(done.clone()),
    }
}

pub(super) struct Undo;

impl Tool for Undo {
    const NAME: &'static str = "undo";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Plan;
    type Output = Reverted;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        prepare(cx, args.id, false)
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Reverted> {
        revert(run, &plan)
    }

    fn view(&self, cx: &Context, reverted: &Reverted) -> View {
        view(cx, "undo-done", reverted)
    }
}

pub(super) struct Redo;

impl Tool for Redo {
    const NAME: &'static str = "redo";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Plan;
    type Output = Reverted;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        prepare(cx, args.id, true)
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Reverted> {
        revert(run, &plan)
    }

    fn view(&self, cx: &Context, reverted: &Reverted) -> View {
        view(cx, "redo-done", reverted)
    }
}
