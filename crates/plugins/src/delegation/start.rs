//! The `background_task` tool, and the code for starting a task and undoing that, which coding tasks share. `runner`
//! carries the task out.

use guanjia_engine::data::undo;
use guanjia_engine::plugin::record::Bookkeeping;
use guanjia_engine::services::{models, subprocess};
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool, file_history};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_store::journal::Change;
use guanjia_store::{Id, UnixTime};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::task::{Project, State, Task, TaskJson, checked};
use super::{NAME, follow};

const MAX_RUNNING: usize = 4;
const MAX_FILES: usize = 20;
const MAX_PATH_BYTES: usize = 1024;
/// The version of this plugin's changes in the journal. A change is one of:
///
/// - the id of a task that was started;
/// - `{"stopped": id}`, for a running task that an undo cancelled;
/// - `{"ended": id}`, for a task that had ended when it was undone;
/// - a change to a file (`change_set`) or an imported record (`after`), whose formats are the engine's.
const VERSION: u32 = 1;

/// Builds a task that has no id yet, and checks that it could be started.
pub(super) fn planned(cx: &Context, text: &str, project: Option<Project>) -> Result<Task> {
    let text = checked(text)?;
    let scope = cx.scope().to_owned();
    let chat = cx.chat();
    let task = Task {
        id: Id::default(),
        text,
        project,
        files: Vec::new(),
        scope,
        chat,
        conversation: cx.conversation()?,
        started_at: UnixTime::default(),
        state: State::Running,
        result: String::new(),
    };
    check_room(cx, &task).map(|()| task)
}

/// Fails if too many tasks are running, or if another coding task is working in an overlapping folder.
fn check_room(cx: &Context, task: &Task) -> Result<()> {
    let running = Task::running(cx)?;
    let overlap =
        |one: &Project, other: &Project| one.folder.starts_with(&other.folder) || other.folder.starts_with(&one.folder);
    let is_rival = |other: &&Task| {
        other
            .project
            .as_ref()
            .zip(task.project.as_ref())
            .is_some_and(|(a, b)| overlap(a, b))
    };
    match running.iter().find(is_rival) {
        Some(rival) => Err(Error::new(ErrorKind::Conflict, msg!("coding-busy", id = rival.id))),
        None if running.len() < MAX_RUNNING => Ok(()),
        None => Err(Error::new(
            ErrorKind::Limit,
            msg!("background-too-many", limit = MAX_RUNNING),
        )),
    }
}

/// Saves `task` under a new id, and starts its process after the transaction commits.
pub(super) fn begin(run: &mut Run, task: Task) -> Result<TaskJson> {
    let task = Task {
        id: run.new_id::<Task>()?,
        started_at: run.unix_time(),
        ..task
    };
    check_room(run, &task)?;
    let task_lock = subprocess::task_lock(run, NAME, task.id.number())?;
    task.save_unjournalled(run)?;
    let start = move |cx: &Context| subprocess::start(cx, task_lock).map(|()| None);
    // A coding program's changes cannot be undone, so a coding task records no change in the journal.
    if task.project.is_some() {
        run.after_commit(start)
    } else {
        run.change_outside(VERSION, json!(task.id), start)
    }?;

    Ok(TaskJson::of(run, &task))
}

/// Undoes or redoes the start of a task. An undo reverts the files that the task wrote, and cancels it if it is still
/// running. A redo starts a task that was cancelled in this way afresh.
pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    if change.data.get("change_set").is_some() {
        return file_history::revert(run, change);
    } else if change.data.get("after").is_some() {
        // This change added the task as a record, which only an import does.
        return run.revert::<Task>(change);
    }
    let stopped = change.data["stopped"].as_i64();
    let id = stopped
        .or(change.data["ended"].as_i64())
        .or(change.data.as_i64())
        .filter(|_| change.version == VERSION)
        .map(Id::new)
        .ok_or_else(|| change.unreadable())?;
    let task = Task::load(run.db(), id)?;
    if let Some(task) = task.as_ref().filter(|_| change.data.is_i64()) {
        undo::revert_files_of(run, &task.party())?;
    }
    let inverse = match task {
        Some(task) if stopped.is_some() => {
            return begin(
                run,
                Task {
                    state: State::Running,
                    ..task
                },
            )
            .map(drop);
        }
        Some(Task {
            state: State::Running, ..
        }) => json!({"stopped": follow::cancel(run, id)?.id}),
        _ if change.data.is_i64() => json!({"ended": id}),
        _ => json!(id),
    };
    run.change_outside(VERSION, inverse, |_| Ok(None))
}

/// Returns the paths in `text` that name files of the owner's. Chinese may follow a path with no space, so the longest
/// prefix that is a file counts.
fn files_in(cx: &Context, text: &str) -> Vec<String> {
    let file = |word: &str| {
        let rest = word.get(word.find("~/").or(word.find('/'))?..)?;
        let ends = (1..=rest.len().min(MAX_PATH_BYTES)).rev();
        ends.filter_map(|end| rest.get(..end))
            .find(|path| cx.owners_path(path).is_file())
            .map(str::to_owned)
    };
    let words = text.split(|c: char| c.is_whitespace() || "、，".contains(c));
    words
        .filter(|word| !word.contains("://"))
        .filter_map(file)
        .take(MAX_FILES)
        .collect()
}

pub(super) struct InBackground;

/// Start a long job in the background, when the owner asks for that. Its result is sent to them. It can only search, read, and write files in a folder of its own.
#[derive(Deserialize, JsonSchema)]
pub(super) struct BackgroundArgs {
    /// Complete in itself, with every web address and file's path that it needs
    task: String,
}

impl Tool for InBackground {
    const NAME: &'static str = "background_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = BackgroundArgs;
    type Plan = Task;
    type Output = TaskJson;

    fn prepare(&self, cx: &Context, args: BackgroundArgs) -> Result<Prepared<Task>> {
        let task = planned(cx, &args.task, None).map(|task| Task {
            files: files_in(cx, &task.text),
            ..task
        })?;
        models::structured(cx)?.ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("background-no-model")))?;
        let preview = View::of(cx.say(msg!("background-will-start"))).text(&task.text);
        // The task's text becomes another conversation's prompt, which makes this an instruction.
        let effects = task
            .files
            .iter()
            .cloned()
            .map(Effect::Import)
            .chain([Effect::Instruct])
            .collect();
        Ok(Prepared {
            plan: task,
            effects,
            preview,
        })
    }

    fn target(&self, task: &Task) -> Option<i64> {
        // A task has no id until it runs, so a refusal covers every other task in the same turn.
        Some(task.id.number())
    }

    fn run(&self, run: &mut Run, task: Task) -> Result<TaskJson> {
        begin(run, task)
    }

    fn view(&self, cx: &Context, task: &TaskJson) -> View {
        let folder = cx.home().workspace().join(Task::folder_of(task.id));
        View::of(cx.say(msg!("background-started", task = &task.line)))
            .about([Task::mention(task.id)])
            .notes([cx.say(msg!("background-rights", folder = &*folder))])
    }
}
