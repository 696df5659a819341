//! Uses the owner's own `claude` or `codex` program as a model.
//!
//! Those programs run a tool loop of their own. Here it is turned inside out: their built-in tools are off, ours are
//! offered over MCP, and a call that arrives there is handed back as an ordinary [`Reply`] while the program waits.
//! The next request brings the results. So the agent loop and the gate are the same for every back end.

mod claude;
mod codex;
mod coding;
mod process;
mod relay;
mod session;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use guanjia_platform::files;
use session::Session;
use url::Url;

use crate::media::Senses;
use crate::{Cancel, Error, Model, Reply, Request};

pub use coding::code;
pub use relay::{RELAY_COMMAND, relay, serve_stdio};

/// A program that can stand in for a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// Anthropic's Claude Code.
    ClaudeCode,
    /// OpenAI's Codex.
    Codex,
}

impl Program {
    /// All supported programs.
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// Splits `BACKEND:MODEL`.
    pub fn split(name: &str) -> Option<(Self, &str)> {
        let (backend, model) = crate::split_name(name)?;
        Some((Self::ALL.into_iter().find(|known| known.name() == backend)?, model))
    }

    /// The part of a model's name before the colon.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
        }
    }

    /// The name of the program's executable.
    pub fn command(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude",
            Self::Codex => "codex",
        }
    }

    /// The key of the setting that holds the program's path.
    pub fn setting(self) -> &'static str {
        match self {
            Self::ClaudeCode => "model.claude_program",
            Self::Codex => "model.codex_program",
        }
    }

    /// Finds the program on the `PATH` in `variables`. Relative folders are skipped, as anyone could have put a program
    /// there.
    pub fn find(self, variables: &BTreeMap<String, String>) -> Option<PathBuf> {
        let folders = std::env::split_paths(variables.get("PATH")?).filter(|folder| folder.is_absolute());
        folders
            .map(|folder| folder.join(self.command()))
            .find(|path| files::is_executable(path))
    }

    /// Whether the copy at `path` says that its owner is logged in. Its tokens are never read.
    pub fn is_logged_in(self, path: &Path, variables: &BTreeMap<String, String>, cancel: &Cancel) -> bool {
        let words = if self == Self::ClaudeCode {
            ["auth", "status"]
        } else {
            ["login", "status"]
        };
        process::output_of(process::command(self, path, variables, true).args(words), cancel).is_ok()
    }
}

/// How to start a program.
#[derive(Clone)]
pub struct Launch {
    /// The program to start.
    pub program: Program,
    /// The path of its executable.
    pub path: PathBuf,
    /// The model to ask it for.
    pub model: String,
    /// A server to use instead of the provider's. The owner's login and key are not sent to it.
    pub base_url: Option<Url>,
    /// This process's environment. The program is given only what it needs to find its login and the network.
    pub variables: BTreeMap<String, String>,
    /// How long the program may stay silent before the request fails.
    pub timeout: Duration,
}

impl Launch {
    /// The model's name that leaves the choice to the program.
    pub const DEFAULT_MODEL: &str = "default";

    fn command(&self) -> std::process::Command {
        process::command(self.program, &self.path, &self.variables, self.base_url.is_none())
    }

    fn model_flag(&self) -> Option<String> {
        (self.model != Self::DEFAULT_MODEL).then(|| format!("--model={}", self.model))
    }
}

/// Returns a model that runs the program in `launch`. Nothing is started until it is asked for a reply, and dropping
/// the model ends its processes.
///
/// The program starts guanjia's own `executable` as its MCP server, with [`RELAY_COMMAND`].
pub fn launch(launch: Launch, executable: PathBuf) -> impl Model {
    Driver {
        name: format!("{}:{}", launch.program.name(), launch.model),
        launch,
        executable,
        waiting: Mutex::new(None),
    }
}

/// The [`Model`] implementation for a program.
struct Driver {
    name: String,
    launch: Launch,
    executable: PathBuf,
    /// A run that is waiting for the results of its calls.
    waiting: Mutex<Option<Session>>,
}

impl Model for Driver {
    fn name(&self) -> &str {
        &self.name
    }

    fn reply(&self, request: &Request, cancel: &Cancel, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let mut session = match waiting.take().and_then(|session| session.carry_on(request)) {
            Some(session) => session,
            None => Session::start(&self.launch, &self.executable, &Senses::Pictures.fit(request), cancel)?,
        };
        let reply = session.next_reply(self.launch.timeout, request.deadline, cancel, on_text)?;
        *waiting = Some(session).filter(Session::awaits_results);
        Ok(reply)
    }
}
