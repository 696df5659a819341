//! Runs a background task in the process that `start` launched for it, and reports how it ended.

use std::time::Duration;

use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::plugin::record::Bookkeeping;
use guanjia_engine::services::{coding, subprocess};
use guanjia_engine::{Context, Record, unattended};
use guanjia_messages::{ErrorKind, Msg, Result, View, text};
use guanjia_store::Id;
use serde_json::Value;

use super::coding::program_named;
use super::task::{State, Task, TaskJson};
use super::{NAME, settings};

const MAX_RESULT_CHARS: usize = 50_000;

/// How a task ended: its state, its receipts (the program's reports of what it did), and its final text or error.
struct Ending {
    state: State,
    receipts: View,
    words: String,
}

impl Ending {
    fn of(state: State, words: String) -> Self {
        Self {
            state,
            receipts: View::default(),
            words,
        }
    }
}

pub(super) fn carry_out(cx: &Context, id: Id<Task>) -> Result<()> {
    let Some(task) = Task::load(cx.db(), id)?.filter(|task| task.state == State::Running) else {
        return Ok(());
    };
    let ending = attempt(cx, &task).unwrap_or_else(|error| match error.kind {
        ErrorKind::Cancelled => Ending::of(State::Interrupted, String::new()),
        _ => Ending::of(State::Failed, cx.explain(&error)),
    });
    end(cx, &task, ending)
}

fn attempt(cx: &Context, task: &Task) -> Result<Ending> {
    if let Some(project) = &task.project {
        let limit = Duration::from_secs(60 * cx.config().get(settings::CODING_MINUTES));
        let report =
            coding::find(cx, Some(program_named(&project.program)?))?.run(cx, &task.text, &project.folder, limit)?;
        return Ok(Ending::of(State::Done, report));
    }
    let unattended_result = unattended::run(cx, &task.text, task.party(), None)?;
    let state = if unattended_result.failure.is_some() {
        State::Failed
    } else {
        State::Done
    };
    Ok(Ending {
        state,
        receipts: unattended_result.view,
        words: unattended_result.failure.unwrap_or(unattended_result.prose),
    })
}

/// Records the ending and posts it to the owner in one step, unless the task has ended in some other way.
fn end(cx: &Context, begun: &Task, Ending { state, receipts, words }: Ending) -> Result<()> {
    let id = begun.id;
    outbox::post(cx, |db| {
        // The whole task is compared because, after a restore, its id may belong to another task.
        let Some(task) = Task::load(db, id)?.filter(|task| task == begun) else {
            return Ok(Vec::new());
        };
        subprocess::stop(cx, NAME, id.number());
        let prose = text::shorten(words.trim(), MAX_RESULT_CHARS);
        let task = Task {
            state,
            result: format!("{}\n{prose}", receipts.plain()).trim().to_owned(),
            ..task
        };
        task.save_unjournalled(cx)?;
        let heading = cx.say(
            Msg::derived(format!("background-was-{}", state.name()))
                .with("id", id)
                .with("task", task.title()),
        );
        let view = View::of(heading).then(receipts);
        let mention = Some(Task::mention(id));
        Ok(vec![Notice {
            view,
            prose,
            mention,
            chat: task.chat,
            ..Notice::default()
        }])
    })
}

/// Tells the owner of each task whose process died, as in a restart. Such a task is not started again, since it may
/// have been half done.
pub(super) fn report_interrupted(cx: &Context) -> Result<()> {
    let running = Task::running(cx)?;
    let mut dead = running
        .iter()
        .filter(|task| !subprocess::is_running(cx, NAME, task.id.number()));
    dead.try_for_each(|task| end(cx, task, Ending::of(State::Interrupted, String::new())))
}

/// Returns this conversation's finished tasks that its model has not been told of, and marks them as told. A one-shot
/// command gets none, since each is a fresh conversation.
pub(super) fn news(cx: &Context) -> Result<Vec<Value>> {
    if cx.is_one_shot() {
        return Ok(Vec::new());
    }
    let ended = Task::select(cx.db(), "WHERE untold = ? ORDER BY id", [cx.scope()])?;
    cx.db().execute(
        "UPDATE background_tasks SET untold = NULL WHERE untold = ?",
        [cx.scope()],
    )?;
    ended
        .iter()
        .map(|task| Ok(serde_json::to_value(TaskJson::in_full(cx, task))?))
        .collect()
}
