//! The `execute` tool. It previews a command for the owner, runs it through `process`, and records its changes to its
//! folder in the file history so that they can be undone.

use std::path::PathBuf;
use std::time::Duration;

use guanjia_engine::config::keys;
use guanjia_engine::file_history::{self, CommandWatch};
use guanjia_engine::services::files::{Allowance, Location};
use guanjia_engine::services::saved_files;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg, msg_id, text};
use guanjia_platform::sandbox;
use guanjia_store::scratch::ScratchFolder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::process::{End, Job};
use super::{confinement, grants, settings};

const MAX_COMMAND_CHARS: usize = 20_000;
/// How much of each end of a long output the model gets.
const END_CHARS: usize = 2500;
const MAX_FILES_NAMED: usize = 20;
const MAX_RECEIPT_CHARS: usize = 300;

pub(super) struct Execute;

/// Run a shell command; the owner is asked first, so do much in one. It can write only in its folder and $TMPDIR, and
/// can read the open folders.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    command: String,
    /// An open folder, or / for the workspace; default the current one
    folder: Option<String>,
    /// Ask for the network too
    network: Option<bool>,
    /// Ask to run with no sandbox at all; a last resort
    no_sandbox: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    command: String,
    /// The open folder that it runs in, or `None` for the workspace.
    #[serde(default)]
    folder: Option<PathBuf>,
    sandboxed: bool,
    network: bool,
    /// Whether the owner was told that its changes can be undone.
    #[serde(default)]
    undoable: bool,
}

/// The result of running a command.
#[derive(Serialize)]
pub(super) struct Ran {
    #[serde(skip)]
    command: String,
    #[serde(skip)]
    folder: PathBuf,
    end: End,
    exit_code: Option<i32>,
    output: String,
    /// The files that it made or changed, within its folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wrote: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deleted: Vec<String>,
    /// How many more files it touched than those two lists name.
    #[serde(skip)]
    unnamed: usize,
}

impl Tool for Execute {
    const NAME: &'static str = "execute";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = Ran;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let command = checked_text(msg!("field-command"), &args.command, MAX_COMMAND_CHARS)?;
        let allowance = Allowance::of(cx)?;
        let location = Location::find(cx, args.folder.as_deref().unwrap_or("."))?;
        let open = allowance
            .whole_folders()
            .find(|open| Some(&open.path) == location.folder.as_ref());
        if !location.path.as_os_str().is_empty() || (location.folder.is_some() && open.is_none()) {
            return Err(Error::invalid(msg!(
                "shell-not-a-top-folder",
                path = location.as_seen()
            )));
        }
        let root = location.root(cx);
        let is_available = sandbox::is_available();
        let network = args.network.unwrap_or(false);
        let sandboxed = is_available && args.no_sandbox != Some(true);
        let how = match (sandboxed, network, is_available) {
            (true, false, _) => msg_id!("shell-will-run"),
            (true, true, _) => msg_id!("shell-will-run-online"),
            (false, _, true) => msg_id!("shell-will-run-bare"),
            (false, _, false) => msg_id!("shell-will-run-unavoidably-bare"),
        };
        // Each line is marked as the command's, so that none can pass for the program's own words.
        let lines: Vec<String> = command
            .split('\n')
            .map(|line| format!("  $ {}", text::visible(line)))
            .collect();
        let mut preview = format!("{}\n{}", cx.say(msg!(how, folder = &*root)), lines.join("\n"));
        let undoable = sandboxed && file_history::can_undo_commands(cx, &root);
        if !undoable {
            let limit = cx.config().get(keys::HISTORY_MIB).div_ceil(2);
            let why = if sandboxed {
                msg!("shell-no-undo-size", limit = limit)
            } else {
                msg!("shell-no-undo-bare")
            };
            preview = format!("{preview}\n{}", cx.say(why));
        }
        // A grant does not stand for the first yes in a folder, nor hold where that folder's hooks cannot be frozen.
        let may_write = open.is_none_or(|open| open.has_yes && sandbox::is_complete(cx.executable()));
        let effect = Effect::Command {
            sandboxed,
            network,
            in_workspace: open.is_none(),
            granted: may_write && (allowance.runs_commands || grants::is_granted(cx, &command)?),
            undoable,
        };
        Ok(Prepared::new(
            effect,
            Plan {
                command,
                folder: location.folder,
                sandboxed,
                network,
                undoable,
            },
            preview,
        ))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Ran> {
        let Plan {
            command,
            folder: open,
            sandboxed,
            network,
            undoable,
        } = plan;
        let folder = open.clone().unwrap_or_else(|| run.home().workspace());
        let failed = |error| Error::invalid(msg!("shell-failed", cause = format!("{error}")));
        let scratch = ScratchFolder::new(run.home())?;
        let mut home = run.owners_path("~/");
        let mut confinement = None;
        if sandboxed {
            home = scratch.path().to_owned();
            confinement = Some(confinement::of(run, open.as_deref(), &home, network)?);
            if command.contains("git") {
                confinement::introduce_to_git(run, &home);
            }
        }
        let job = Job {
            executable: run.context().executable(),
            line: &command,
            folder: &folder,
            home: &home,
            scratch: scratch.path(),
            confinement,
            limit: Duration::from_secs(run.config().get(settings::TIMEOUT_SECONDS)),
            most: confinement::limits(run),
        };
        if let Some(open) = &open {
            Allowance::note_yes(run, open)?;
        }
        let begun = run.say(msg!("shell-begun", command = &command, folder = &*folder));
        let watch = CommandWatch::begin(run, open.as_deref(), begun, undoable, network || !sandboxed)?;
        let finished = job.run(|| {
            watch.heartbeat();
            run.is_cancelled()
        });
        // A long output is saved in the workspace, where it is part of what an undo of a command there removes.
        let output = finished
            .as_ref()
            .map(|finished| both_ends(run, &finished.output))
            .unwrap_or_default();
        let changed = watch.finish(run)?;
        let finished = finished.map_err(failed)?;
        run.read_outside(run.say(msg!("shell-source", command = text::shorten(&command, 40))));
        let names = |paths: &[PathBuf]| -> Vec<String> {
            paths
                .iter()
                .filter(|path| !is_in_hidden_folder(path))
                .take(MAX_FILES_NAMED)
                .map(|path| path.display().to_string())
                .collect()
        };
        let wrote = names(&changed.written);
        let deleted = names(&changed.deleted);
        let unnamed = changed.written.len() + changed.deleted.len() - wrote.len() - deleted.len();
        Ok(Ran {
            command,
            folder,
            end: finished.end,
            exit_code: finished.exit_code,
            output,
            wrote,
            deleted,
            unnamed,
        })
    }

    fn view(&self, cx: &Context, ran: &Ran) -> View {
        let how = match (ran.end, ran.exit_code) {
            (End::Exited, Some(code)) => msg!("shell-exited", code = i64::from(code)),
            (End::TimedOut, _) => msg!("shell-timed-out"),
            (End::TooMuchOutput, _) => msg!("shell-too-much-output"),
            (End::TooMuchMemory, _) => msg!("shell-too-much-memory"),
            (End::TooManyProcesses, _) => msg!("shell-too-many-processes"),
            (End::Exited | End::Cancelled, _) => msg!("shell-stopped"),
        };
        let folder = ran.folder.as_path();
        // The whole of a long command was in the question.
        let command = text::shorten(ran.command.lines().next().unwrap_or_default(), MAX_RECEIPT_CHARS);
        let command = if ran.command.contains('\n') {
            format!("{command} …")
        } else {
            command
        };
        View::of(cx.say(msg!("shell-ran", command = command, how = how, folder = folder)))
            .list(
                ran.wrote
                    .iter()
                    .map(|path| cx.say(msg!("shell-wrote", path = &*folder.join(path)))),
            )
            .list(
                ran.deleted
                    .iter()
                    .map(|path| cx.say(msg!("shell-deleted", path = &*folder.join(path)))),
            )
            .notes((ran.unnamed > 0).then(|| cx.say(msg!("shell-other-files", count = ran.unnamed))))
    }
}

/// The many files of `.git` or `.venv` are only counted, so that they do not crowd out the results.
fn is_in_hidden_folder(path: &std::path::Path) -> bool {
    let mut folders = path.parent().into_iter().flatten();
    folders.any(|name| name.as_encoded_bytes().starts_with(b".") || name == "__pycache__")
}

/// Returns the output, cut down to its start and end if it is long: the start shows what a command did, and the end how
/// it failed. A long output is also saved whole in the workspace.
fn both_ends(cx: &Context, bytes: &[u8]) -> String {
    let output = String::from_utf8_lossy(bytes);
    let count = output.chars().count();
    let Some(left_out @ 1..) = count.checked_sub(2 * END_CHARS) else {
        return output.into_owned();
    };
    let (start, end): (String, String) = (
        output.chars().take(END_CHARS).collect(),
        output.chars().skip(count - END_CHARS).collect(),
    );
    let whole =
        saved_files::save(cx, "output.txt", bytes).map(|path| format!(" All of it is in the workspace file {path}"));
    format!(
        "{start}\n[{left_out} characters left out.{}]\n{end}",
        whole.unwrap_or_default()
    )
}
