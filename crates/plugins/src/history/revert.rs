//! The `undo` and `redo` tools. Each reverts one action in the journal, and is itself recorded as a new action.

use guanjia_engine::data::undo;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, MessageId, Result, View, msg, msg_id};
use guanjia_store::ActionId;
use guanjia_store::journal::Action;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::log::entries_of;

/// Revert an action of the log, or else this conversation's last.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    id: Option<ActionId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    target: Action,
    /// A later action of another conversation, which the owner may have meant.
    passed_over: Option<ActionId>,
}

/// The result of an undo or a redo. It describes the original action, however often that has been undone and redone.
#[derive(Serialize)]
pub(super) struct Reverted {
    id: ActionId,
    done: Vec<String>,
    /// What the action also did that cannot be undone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    permanent: Vec<String>,
    #[serde(skip)]
    passed_over: Option<ActionId>,
}

fn prepare(cx: &Context, id: Option<ActionId>, redo: bool) -> Result<Prepared<Plan>> {
    let journal = cx.journal();
    let target = match id {
        Some(id) => journal.tip(&journal.get(id)?)?,
        None => {
            let nothing = || {
                Error::new(
                    ErrorKind::NotFound,
                    msg!(if redo {
                        msg_id!("redo-nothing")
                    } else {
                        msg_id!("undo-nothing")
                    }),
                )
            };
            journal.last_standing(redo)?.ok_or_else(nothing)?
        }
    };
    let origin = journal.origin(&target)?.id;
    if target.is_undo() != redo {
        return Err(Error::new(
            ErrorKind::Conflict,
            msg!(
                if redo {
                    msg_id!("redo-stands")
                } else {
                    msg_id!("action-already-reverted")
                },
                id = origin
            ),
        ));
    }
    let passed_over = journal
        .later_elsewhere(target.id)?
        .filter(|_| id.is_none() && !redo)
        .map(|later| later.id);
    Ok(Prepared::new(
        Effect::Undoable,
        Plan { target, passed_over },
        cx.say(msg!("undo-will", id = origin)),
    ))
}

fn revert(run: &mut Run, plan: &Plan) -> Result<Reverted> {
    let origin = run.journal().origin(&plan.target)?;
    undo::revert_action(run, &plan.target).map_err(|error| with_way_past(run, &plan.target, error))?;
    let mut reverted = Reverted {
        id: origin.id,
        done: Vec::new(),
        permanent: Vec::new(),
        passed_over: plan.passed_over,
    };
    for entry in entries_of(run, &origin)? {
        if !entry.is_permanent() {
            reverted.done.push(entry.summary);
        } else if !plan.target.is_undo() {
            reverted.permanent.push(entry.summary);
        }
    }
    Ok(reverted)
}

/// Adds to `error` the action that cannot be undone and the undoable one before it. An `undo` with no id never skips an
/// action, so the owner needs the earlier id.
fn with_way_past(cx: &Context, target: &Action, error: Error) -> Error {
    if target.is_undo() || !matches!(error.kind, ErrorKind::Invalid | ErrorKind::NotFound) {
        return error;
    }
    let entries = entries_of(cx, target).unwrap_or_default();
    let what = entries.first().map(|entry| entry.summary.clone()).unwrap_or_default();
    let earlier = cx
        .journal()
        .undoable_before(target.id)
        .ok()
        .flatten()
        .map_or(0, |earlier| earlier.id.number());
    Error::new(
        error.kind,
        msg!(
            "undo-cannot",
            id = target.id,
            what = what,
            why = error.message,
            earlier = earlier
        ),
    )
}

fn view(
    cx: &Context,
    message: MessageId,
    line: impl Fn(&String) -> String,
    Reverted {
        id,
        done,
        permanent,
        passed_over,
    }: &Reverted,
) -> View {
    let view = match done.as_slice() {
        [only] => View::of(cx.say(msg!(message, id = *id, what = only))),
        _ => View::of(cx.say(msg!(message, id = *id, what = msg!("undo-several", count = done.len()))))
            .list(done.iter().map(line)),
    };
    view.notes(permanent.iter().map(|what| cx.say(msg!("undo-left", what = what))))
        .notes(passed_over.map(|later| cx.say(msg!("undo-passed-over", id = later))))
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
        let as_undone = |what: &String| cx.say(msg!("log-undone", what = what));
        view(cx, msg_id!("undo-done"), as_undone, reverted)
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
        view(cx, msg_id!("redo-done"), String::clone, reverted)
    }
}
