//! The tools that list background tasks, show a task's result, and cancel a task.

use guanjia_engine::data::erasure::conversation;
use guanjia_engine::plugin::record::Bookkeeping;
use guanjia_engine::services::subprocess;
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_store::{ConversationId, Id};
use schemars::JsonSchema;
use serde::Deserialize;

use super::task::{State, Task, TaskJson};
use super::{NAME, runner};

pub(super) struct List;

/// The background and coding tasks that are running or have lately ended.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_background_tasks";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<TaskJson>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<TaskJson>> {
        runner::report_interrupted(run)?;
        Ok(Task::latest(run)?.iter().map(|task| TaskJson::of(run, task)).collect())
    }

    fn view(&self, cx: &Context, tasks: &Vec<TaskJson>) -> View {
        let nothing = tasks.is_empty().then(|| cx.say(msg!("nothing-here")));
        let lines = tasks.iter().map(|task| task.line.clone());
        View::default()
            .heading(cx.say(msg!("background-heading")))
            .list(lines)
            .notes(nothing)
            .about(tasks.iter().map(|task| Task::mention(task.id)))
    }
}

pub(super) struct Show;

/// A background or coding task, with its result.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ShowArgs {
    /// Its id, or words from it
    id: String,
}

impl Tool for Show {
    const NAME: &'static str = "show_background_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ShowArgs;
    type Plan = Task;
    type Output = TaskJson;

    fn prepare(&self, cx: &Context, args: ShowArgs) -> Result<Prepared<Task>> {
        Task::find(cx, &args.id).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, task: Task) -> Result<TaskJson> {
        Ok(TaskJson::in_full(run, &task))
    }

    fn view(&self, _: &Context, task: &TaskJson) -> View {
        task.result
            .iter()
            .fold(View::default().heading(&task.line), View::text)
            .about([Task::mention(task.id)])
    }
}

pub(super) struct Cancel;

/// Stop a background or coding task.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CancelArgs {
    /// Its id, or words from it
    id: String,
}

fn still_running(task: Option<Task>, id: Id<Task>) -> Result<Task> {
    let ended = || Error::new(ErrorKind::Conflict, msg!("background-ended", id = id));
    task.filter(|task| task.state == State::Running).ok_or_else(ended)
}

/// Marks the task `id` as cancelled, and stops its process after the transaction commits.
pub(super) fn cancel(run: &mut Run, id: Id<Task>) -> Result<Task> {
    let task = Task {
        state: State::Cancelled,
        ..still_running(Task::load(run.writable()?, id)?, id)?
    };
    task.save_unjournalled(run)?;
    run.after_commit(move |cx| {
        subprocess::stop(cx, NAME, id.number());
        Ok(None)
    })?;
    Ok(task)
}

/// Stops and deletes the tasks that were started in `conversation`, with all that their model read and said.
pub(super) fn forget(run: &mut Run, conversation: ConversationId) -> Result<()> {
    for task in Task::select(run.writable()?, "WHERE body ->> 'conversation' = ?", [conversation])? {
        if task.state == State::Running {
            cancel(run, task.id)?;
        }
        task.delete_unjournalled(run)?;
        conversation::delete_unattended(run, &task.party())?;
    }
    Ok(())
}

impl Tool for Cancel {
    const NAME: &'static str = "cancel_background_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CancelArgs;
    type Plan = Id<Task>;
    type Output = TaskJson;

    fn prepare(&self, cx: &Context, args: CancelArgs) -> Result<Prepared<Id<Task>>> {
        let task = Task::find(cx, &args.id).and_then(|task| still_running(Some(task.clone()), task.id))?;
        let preview = cx.say(msg!("background-will-cancel", task = TaskJson::of(cx, &task).line));
        // Cancelling loses the work so far, so a model must ask first. The owner's own request needs no confirmation.
        Ok(Prepared::new(
            Effect::Confirm {
                undoable: !cx.is_for_model(),
            },
            task.id,
            preview,
        ))
    }

    fn run(&self, run: &mut Run, id: Id<Task>) -> Result<TaskJson> {
        cancel(run, id).map(|task| TaskJson::of(run, &task))
    }

    fn view(&self, cx: &Context, task: &TaskJson) -> View {
        View::of(cx.say(msg!("background-stopped", task = &task.line))).notes([cx.say(msg!("background-remains"))])
    }
}
