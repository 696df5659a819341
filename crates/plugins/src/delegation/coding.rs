//! The `coding_task` tool, which hands a task to the owner's coding program (`claude` or `codex`). That program runs
//! outside the sandbox, so the project folder is checked first.

use guanjia_engine::services::{coding, folders};
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, msg_id, text};
use guanjia_models::Program;
use schemars::JsonSchema;
use serde::Deserialize;

use super::start::{begin, planned};
use super::task::{Project, Task, TaskJson};

const MAX_PATH_CHARS: usize = 4096;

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

/// Resolves `words` to a folder's canonical path. Outside the workspace, a folder is refused if it overlaps the
/// program's own folders or is off limits.
fn project_folder(cx: &Context, words: &str) -> Result<std::path::PathBuf> {
    let path = cx.owners_path(&checked_text(msg!("field-project"), words, MAX_PATH_CHARS)?);
    let folder = path
        .canonicalize()
        .ok()
        .filter(|folder| folder.is_dir() && folder.to_str().is_some());
    let folder = folder.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("coding-no-folder", path = &*path)))?;
    let touches = |own: &std::path::PathBuf| own.starts_with(&folder) || folder.starts_with(own);
    if !folders::is_in_workspace(cx, &folder)
        && (folders::own_folders(cx).iter().any(touches) || folders::is_off_limits(cx, &folder))
    {
        return Err(Error::new(ErrorKind::Refused, msg!("coding-refused", path = &*folder)));
    }
    Ok(folder)
}

impl Tool for Coding {
    const NAME: &'static str = "coding_task";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CodingArgs;
    type Plan = Task;
    type Output = TaskJson;

    fn prepare(&self, cx: &Context, args: CodingArgs) -> Result<Prepared<Task>> {
        let folder = project_folder(cx, &args.project)?;
        let program = coding::find(cx, args.program.as_deref().map(program_named).transpose()?)?
            .program()
            .command();
        let task = planned(
            cx,
            &args.task,
            Some(Project {
                folder: folder.clone(),
                program: program.to_owned(),
            }),
        )?;
        let is_tracked = folder.ancestors().any(|folder| folder.join(".git").exists());
        let no_undo = msg!(if is_tracked {
            msg_id!("coding-no-undo")
        } else {
            msg_id!("coding-untracked")
        });
        let preview = View::of(cx.say(msg!("coding-will-start", program = program, folder = &*folder)))
            .text(&task.text)
            .list([cx.say(msg!("coding-unsandboxed", program = program)), cx.say(no_undo)]);
        let effect = Effect::Command {
            sandboxed: false,
            network: true,
            in_workspace: false,
            granted: false,
            undoable: false,
        };
        Ok(Prepared::showing(effect, task, preview))
    }

    fn target(&self, task: &Task) -> Option<i64> {
        Some(task.id.number())
    }

    fn run(&self, run: &mut Run, task: Task) -> Result<TaskJson> {
        // A link may have taken the folder's place while the owner was being asked.
        let moved = task
            .project
            .iter()
            .find(|project| project.folder.canonicalize().ok().as_ref() != Some(&project.folder));
        match moved {
            Some(project) => Err(Error::new(
                ErrorKind::Conflict,
                msg!("coding-no-folder", path = &*project.folder),
            )),
            None => begin(run, task),
        }
    }

    fn view(&self, cx: &Context, task: &TaskJson) -> View {
        View::of(cx.say(msg!("background-started", task = &task.line))).about([Task::mention(task.id)])
    }
}
