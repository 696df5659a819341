//! Runs a child process and reads its output line by line. Dropping it also ends every process that it started.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use guanjia_platform::process::ProcessGroup;

use super::Program;
use crate::http::MAX_BODY;
use crate::wire::fit_to_show;
use crate::{Cancel, Error};

pub(super) const POLL: Duration = Duration::from_millis(10);
const QUERY_TIMEOUT: Duration = Duration::from_secs(20);
const WIND_UP: Duration = Duration::from_secs(1);
/// The most lines of output that are buffered before the child has to wait.
const LINES_AHEAD: usize = 256;
/// The environment variables that the child inherits: enough to find a login and reach the network. Providers' API keys
/// are left out, because a key would take precedence over the login.
const INHERITED: &str = "HOME PATH USER LOGNAME LANG LC_ALL TZ TMPDIR XDG_CONFIG_HOME XDG_RUNTIME_DIR CLAUDE_CONFIG_DIR \
    CODEX_HOME DBUS_SESSION_BUS_ADDRESS HTTPS_PROXY HTTP_PROXY NO_PROXY https_proxy http_proxy no_proxy SSL_CERT_FILE \
    NODE_EXTRA_CA_CERTS";

/// The login of `claude` on a computer with no browser. Only that program is given it.
const CLAUDE_LOGIN: &str = "CLAUDE_CODE_OAUTH_TOKEN";

/// A command for `program`, which is at `path`. It is given its login only if it `talks_to_its_maker`.
pub(super) fn command(
    program: Program,
    path: &Path,
    variables: &BTreeMap<String, String>,
    talks_to_its_maker: bool,
) -> Command {
    let mut command = Command::new(path);
    command
        .env_clear()
        .envs(INHERITED.split(' ').filter_map(|name| variables.get_key_value(name)));
    if program == Program::ClaudeCode && talks_to_its_maker {
        command.envs(variables.get_key_value(CLAUDE_LOGIN));
    }
    command
}

/// Runs a short command and returns its standard output if it succeeds.
pub(super) fn output_of(command: &mut Command, cancel: &Cancel) -> Result<String, Error> {
    let mut process = Process::start(command, String::new())?;
    let started = Instant::now();
    let mut output = String::new();
    loop {
        match process.lines.recv_timeout(POLL) {
            _ if cancel.is_cancelled() => return Err(Error::Cancelled),
            _ if started.elapsed() > QUERY_TIMEOUT => return Err(Error::Timeout(QUERY_TIMEOUT.as_secs())),
            Ok(line) => output.extend([&line, "\n"]),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if process.succeeds() => return Ok(output),
            Err(RecvTimeoutError::Disconnected) => return Err(process.failure()),
        }
    }
}

pub(super) fn cannot_run(error: io::Error) -> Error {
    Error::Program(error.to_string())
}

pub(super) struct Process {
    child: Child,
    _group: ProcessGroup,
    /// Its standard output, in lines of up to [`MAX_BODY`].
    pub(super) lines: Receiver<String>,
    /// The last non-blank line of standard error, sent once that stream closes.
    complaint: Receiver<String>,
}

impl Process {
    /// Starts `command`, writes `input` to its standard input, and then closes that.
    pub(super) fn start(command: &mut Command, input: String) -> Result<Self, Error> {
        let group = ProcessGroup::new().map_err(cannot_run)?;
        group.adopt(command);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_run)?;
        let stdin = child.stdin.take();
        let stdout = child.stdout.take();
        let stderr = child.stderr.take();
        let (line, lines) = mpsc::sync_channel(LINES_AHEAD);
        let (last_line, complaint) = mpsc::channel();
        std::thread::spawn(move || stdin?.write_all(input.as_bytes()).ok());
        std::thread::spawn(move || lines_of(stdout?).try_for_each(|text| line.send(text)).ok());
        std::thread::spawn(move || {
            last_line
                .send(lines_of(stderr?).filter(|line| !line.trim().is_empty()).last()?)
                .ok()
        });
        Ok(Self {
            child,
            _group: group,
            lines,
            complaint,
        })
    }

    /// Waits briefly for the child to exit, and returns whether it exited successfully.
    pub(super) fn succeeds(&mut self) -> bool {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(Some(status)) => return status.success(),
                Ok(None) if started.elapsed() < WIND_UP => std::thread::sleep(POLL),
                _ => return false,
            }
        }
    }

    /// Returns the error for a child that ended early, with the last line of its standard error.
    pub(super) fn failure(&self) -> Error {
        self.complaint
            .recv_timeout(WIND_UP)
            .map_or(Error::Broken, |said| Error::Program(fit_to_show(&said, None)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) fn lines_of(source: impl Read) -> impl Iterator<Item = String> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        source
            .by_ref()
            .take(MAX_BODY as u64)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|size| (1..MAX_BODY).contains(size))?;
        Some(String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(&line)).into_owned())
    })
}
