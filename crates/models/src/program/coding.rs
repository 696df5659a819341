//! Runs `claude` or `codex` as a coding agent, with its own tools on, for one task in a project folder.

use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::process::{POLL, Process};
use super::{Launch, Program, claude, codex};
use crate::wire::text;
use crate::{Cancel, Error};

/// Claude Code's flags. It may edit the folder's files, and anything else that needs permission is denied. The
/// project's own settings are not read, since a hook among them would run without asking.
const CLAUDE: &str = "--print --verbose --input-format=stream-json --output-format=stream-json \
    --permission-mode=acceptEdits --setting-sources=user --strict-mcp-config";
/// Codex's flags. Its sandbox lets commands write only in the folder, and keeps them off the network.
const CODEX: &str = "exec --json --skip-git-repo-check --sandbox=workspace-write -c approval_policy=\"never\"";

/// Runs `task` in `folder` with a time limit, and returns the program's final message.
pub fn code(launch: &Launch, task: &str, folder: &Path, limit: Duration, cancel: &Cancel) -> Result<String, Error> {
    let mut command = launch.command();
    command.current_dir(folder);
    let input = match launch.program {
        Program::ClaudeCode => {
            claude::point_at_server(command.args(CLAUDE.split(' ')).args(launch.model_flag()), launch);
            claude::message(task.into())
        }
        Program::Codex => {
            codex::point_at_server(command.args(CODEX.split(' ')).args(launch.model_flag()), launch);
            command.args(["--", "-"]);
            task.to_owned()
        }
    };
    let mut process = Process::start(&mut command, input)?;
    let started = Instant::now();
    let mut report = String::new();
    loop {
        let line: Value = match process.lines.recv_timeout(POLL) {
            _ if cancel.is_cancelled() => return Err(Error::Cancelled),
            _ if started.elapsed() > limit => return Err(Error::Timeout(limit.as_secs())),
            Ok(line) => serde_json::from_str(&line).unwrap_or_default(),
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Err(process.failure()),
        };
        claude::failure(&line).map_or(Ok(()), Err)?;
        match (text(&line["type"]), text(&line["item"]["type"])) {
            ("item.completed", "agent_message") => report = text(&line["item"]["text"]).to_owned(),
            ("turn.failed", _) => return Err(codex::failure(&line)),
            ("result" | "turn.completed", _) => {
                // Give the program a moment to save its own record of the session.
                process.succeeds();
                return Ok(line["result"].as_str().map_or(report, str::to_owned));
            }
            _ => {}
        }
    }
}
