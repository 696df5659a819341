//! Starting a background task or a coding task, and undoing that.

use guanjia_core::journal::Change;
use guanjia_core::{
    Context, Effect, Error, ErrorKind, Offer, Prepared, Program, Record, Result, Run, Tool, View, msg, text,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::task::{Project, Shown, State, Task, checked};
use super::{NAME, follow};

const MAX_RUNNING: usize = 4;
const MAX_PATH_CHARS: usize = 4096;
/// The journal holds the task's id.
const VERSION: u32 = 1;

fn planned(cx: &Context, text: &str, project: Option<Project>) -> Result<Task> {
    let (text, scope, chat) = (checked(text)?, cx.scope().to_owned(), cx.chat());
    let task = Task { id: 0, text, project, scope, chat, started_at: 0, state: State::Running, result: String::new() };
    check_room(cx, &task).map(|()| task)
}

fn check_room(cx: &Context, task: &Task) -> Result<()> {
    let running = Task::running(cx)?;
    let overlap =
        |one: &Project, other: &Project| one.folder.starts_with(&other.folder) || other.folder.starts_with(&one.folder);
    let is_rival =
        |other: &&Task| other.project.as_ref().zip(task.project.as_ref()).is_some_and(|(a, b)| overlap(a, b));
    match running.iter().find(is_rival) {
        Some(rival) => Err(Error::new(ErrorKind::Conflict, msg!("coding-busy", id = rival.id))),
        None if running.len() < MAX_RUNNING => Ok(()),
        None => Err(Error::new(ErrorKind::Limit, msg!("background-too-many", limit = MAX_RUNNING))),
    }
}

fn begin(run: &mut Run, task: Task) -> Result<Shown> {
    let task = Task { id: run.new_id::<Task>()?, started_at: run.second(), ..task };
    check_room(run, &task)?;
    let lease = run.lease(NAME, task.id)?;
    task.save(run)?;
    run.intend(VERSION, task.id.into(), move |cx| cx.start_process(lease).map(|()| None))?;
    run.mention_of::<Task>(task.id);
    Ok(Shown::of(run, &task))
}

/// A task that is still running is cancelled, and one that has ended must not hold up the undo of the rest of its turn.
/// What a coding program has changed is not ours to take back.
pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let id = change.data.as_i64().filter(|_| change.version == VERSION).ok_or_else(|| change.unreadable())?;
    match Task::load(run.db(), id)? {
        Some(Task { project: Some(_), .. }) => Err(Error::invalid(msg!("coding-permanent", id = id))),
        Some(Task { state: State::Running, .. }) => follow::cancel(run, id).map(drop),
        _ => Ok(()),
    }
}

pub(super) struct InBackground;

/// Start a long job in the background, when the owner asks for that. Its result is sent to them. It can only read, and write files in a folder of its own.
#[derive(Deserialize, JsonSchema)]
pub(super) struct BackgroundArgs {
    /// Complete in itself, with every web address that it needs
    task: String,
}

impl Tool for InBackground {
    const NAME: &'static str = "background_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = BackgroundArgs;
    type Plan = Task;
    type Output = Shown;

    fn prepare(&self, cx: &Context, args: BackgroundArgs) -> Result<Prepared<Task>> {
        let task = planned(cx, &args.task, None)?;
        cx.adviser()?.ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("background-no-model")))?;
        let preview = View::of(cx.say(msg!("background-will-start"))).text(&task.text);
        Ok(Prepared::showing(Effect::Instruct, task, preview))
    }

    fn run(&self, run: &mut Run, task: Task) -> Result<Shown> {
        begin(run, task)
    }

    fn view(&self, cx: &Context, task: &Shown) -> View {
        let folder = cx.home().workspace().join(Task::folder_of(task.id));
        View::of(cx.say(msg!("background-started", task = &task.line)))
            .notes([cx.say(msg!("background-rights", folder = &*folder))])
    }
}

pub(super) struct Coding;

/// Have the owner's claude or codex program change the code in a project folder. It runs in the background, and its report is sent to the owner.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CodingArgs {
    /// The folder's real path, as the owner gave it (~/code/site)
    project: String,
    /// Complete in itself
    task: String,
    /// claude or codex, if the owner says
    program: Option<String>,
}

pub(super) fn program_named(name: &str) -> Result<Program> {
    let is_named = |program: &Program| name.to_lowercase().starts_with(program.command());
    let unknown = || Error::invalid(msg!("coding-unknown-program", name = text::shorten(name, 60)));
    Program::ALL.into_iter().find(is_named).ok_or_else(unknown)
}

/// The real path of a folder that a coding program may be let loose in.
fn project_folder(cx: &Context, words: &str) -> Result<std::path::PathBuf> {
    let path = cx.owners_path(&text::checked(msg!("field-project"), words, MAX_PATH_CHARS)?);
    let folder = path.canonicalize().ok().filter(|folder| folder.is_dir() && folder.to_str().is_some());
    let folder = folder.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("coding-no-folder", path = &*path)))?;
    let touches = |own: &std::path::PathBuf| own.starts_with(&folder) || folder.starts_with(own);
    if !cx.is_in_workspace(&folder) && (cx.own_folders().iter().any(touches) || cx.is_off_limits(&folder)) {
        return Err(Error::new(ErrorKind::Refused, msg!("coding-refused", path = &*folder)));
    }
    Ok(folder)
}

impl Tool for Coding {
    const NAME: &'static str = "coding_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CodingArgs;
    type Plan = Task;
    type Output = Shown;

    fn prepare(&self, cx: &Context, args: CodingArgs) -> Result<Prepared<Task>> {
        let folder = project_folder(cx, &args.project)?;
        let program = cx.coder(args.program.as_deref().map(program_named).transpose()?)?.program().command();
        let task = planned(cx, &args.task, Some(Project { folder: folder.clone(), program: program.to_owned() }))?;
        let is_tracked = folder.ancestors().any(|folder| folder.join(".git").exists());
        let warnings =
            [Some(msg!("coding-unsandboxed", program = program)), (!is_tracked).then(|| msg!("coding-untracked"))];
        let preview = View::of(cx.say(msg!("coding-will-start", program = program, folder = &*folder)))
            .text(&task.text)
            .list(warnings.into_iter().flatten().map(|warning| cx.say(warning)));
        Ok(Prepared::showing(Effect::Command { sandboxed: false, network: true, granted: false }, task, preview))
    }

    fn run(&self, run: &mut Run, task: Task) -> Result<Shown> {
        // A link may have taken the folder's place while the owner was being asked.
        let moved =
            task.project.iter().find(|project| project.folder.canonicalize().ok().as_ref() != Some(&project.folder));
        match moved {
            Some(project) => Err(Error::new(ErrorKind::Conflict, msg!("coding-no-folder", path = &*project.folder))),
            None => begin(run, task),
        }
    }

    fn view(&self, cx: &Context, task: &Shown) -> View {
        View::of(cx.say(msg!("background-started", task = &task.line)))
    }
}
