//! Running the system's own programs: found on the PATH, with no shell, no secrets and a limit on their time.

use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::Cancel;
use guanjia_platform::Os;
use guanjia_platform::files::is_executable;
use guanjia_platform::process::detached_command;

use crate::config::{Variables, without_secrets};
use crate::plugin::Context;

const POLL: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(60);
/// How long [`System::launch`] waits. A program that opens a window has usually failed by then if it is going to.
const LAUNCHING: Duration = Duration::from_millis(1500);
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const DISPLAYS: [&str; 3] = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"];

/// Finds and runs this computer's programs, in an environment from which secrets have been removed.
#[derive(Clone)]
pub struct System {
    variables: Variables,
    cancel: Cancel,
}

/// The failure of a program to start or to succeed.
pub struct Failed {
    /// The error to show the owner.
    pub error: Error,
    /// What it wrote to standard error and its exit status, or why it could not start. Empty if it was not found.
    pub said: String,
}

impl From<Failed> for Error {
    fn from(failed: Failed) -> Self {
        failed.error
    }
}

impl System {
    /// Creates a `System` with the environment and the cancellation token of the call `cx`.
    pub fn of(cx: &Context) -> Self {
        Self::new(cx.config().variables(), cx.cancel())
    }

    /// Creates a `System` that searches the PATH in `variables`. `cancel` kills a program that it is waiting for.
    pub fn new(variables: &Variables, cancel: &Cancel) -> Self {
        let variables = without_secrets(variables)
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        Self {
            variables,
            cancel: cancel.clone(),
        }
    }

    /// Adds the desktop's display variables. A systemd service that started before the desktop lacks them, and has to
    /// ask `systemctl`.
    pub fn on_display(mut self) -> Self {
        if self.variable("INVOCATION_ID").is_some() && !self.has_display() {
            let session = self
                .run("systemctl", &["--user", "show-environment"])
                .unwrap_or_default();
            let displays = session
                .lines()
                .filter_map(|line| line.split_once('='))
                .filter(|(name, _)| DISPLAYS.contains(name));
            self.variables
                .extend(displays.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        self
    }

    /// Whether a window can be opened.
    pub fn has_display(&self) -> bool {
        Os::CURRENT == Os::MacOs || DISPLAYS[..2].iter().any(|name| self.variable(name).is_some())
    }

    /// Returns an environment variable. Those that look like secrets have been removed.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// Where the program `name` is.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(self.variable("PATH").unwrap_or("/")).filter(|folder| folder.is_absolute());
        folders.map(|folder| folder.join(name)).find(|path| is_executable(path))
    }

    /// A command for `program`, in a process group of its own, with nothing secret in its environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = detached_command(program);
        command.env_clear().envs(&self.variables);
        command
    }

    /// Runs `name` to its end, and returns what it printed.
    pub fn run(&self, name: &str, arguments: &[impl AsRef<OsStr>]) -> Result<String, Failed> {
        self.start(name, arguments, false)
    }

    /// Starts `name`, which may go on for as long as its window is open.
    pub fn launch(&self, name: &str, arguments: &[impl AsRef<OsStr>]) -> Result<(), Failed> {
        self.start(name, arguments, true).map(drop)
    }

    fn start(&self, name: &str, arguments: &[impl AsRef<OsStr>], may_stay: bool) -> Result<String, Failed> {
        let failed = |message, said| Failed {
            error: Error::new(ErrorKind::Service, message),
            said,
        };
        let path = self
            .find(name)
            .ok_or_else(|| failed(msg!("system-program-missing", program = name), String::new()))?;
        let run = || -> io::Result<Result<String, String>> {
            let out = tempfile::tempfile()?;
            let errors = tempfile::tempfile()?;
            let started = Instant::now();
            let mut command = self.command(&path);
            let mut child = command
                .args(arguments)
                .stdin(Stdio::null())
                .stdout(out.try_clone()?)
                .stderr(errors.try_clone()?)
                .spawn()?;
            while child.try_wait()?.is_none() {
                if may_stay && started.elapsed() > LAUNCHING {
                    std::thread::spawn(move || child.wait());
                    return Ok(Ok(String::new()));
                } else if self.cancel.is_cancelled() || started.elapsed() > PATIENCE {
                    child.kill()?;
                }
                std::thread::sleep(POLL);
            }
            let status = child.wait()?;
            Ok(if status.success() {
                Ok(written(out)?)
            } else {
                Err(format!("{} ({status})", written(errors)?.trim()))
            })
        };
        run().unwrap_or_else(|error| Err(error.to_string())).map_err(|said| {
            failed(
                msg!(
                    "system-program-failed",
                    program = name,
                    said = text::shorten(said.trim(), 300)
                ),
                said,
            )
        })
    }
}

fn written(mut file: std::fs::File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
