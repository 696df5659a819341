//! Starting a command, collecting what it prints, and ending it with everything that it started.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use serde::Serialize;

use super::sandbox;

/// A command that prints more than this is stopped.
const MAX_OUTPUT_BYTES: usize = 8 << 20;
const POLL: Duration = Duration::from_millis(10);
const PATH: &str = "/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin";

/// What the sandbox allows.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox to read it"))]
pub(super) struct Confinement {
    pub(super) writable: [PathBuf; 2],
    /// Folders that stay unreadable even if they are inside the system's.
    pub(super) hidden: Vec<PathBuf>,
    pub(super) network: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum End {
    Exited,
    TimedOut,
    TooMuchOutput,
    Cancelled,
}

pub(super) struct Finished {
    pub(super) end: End,
    pub(super) exit_code: Option<i32>,
    /// Both streams, as they were interleaved.
    pub(super) output: Vec<u8>,
}

pub(super) struct Job<'a> {
    pub(super) line: &'a str,
    pub(super) folder: &'a Path,
    /// Its home and its place for temporary files.
    pub(super) scratch: &'a Path,
    pub(super) confinement: Option<Confinement>,
    pub(super) limit: Duration,
}

impl Job<'_> {
    pub(super) fn run(&self, is_cancelled: impl Fn() -> bool) -> io::Result<Finished> {
        let (mut reader, writer) = io::pipe()?;
        let mut child = {
            let mut command = Command::new("/bin/sh");
            command.args(["-c", "--", self.line]).current_dir(self.folder).stdin(Stdio::null());
            command
                .env_clear()
                .envs([("PATH", PATH), ("LANG", "C.UTF-8")])
                .envs([("HOME", self.scratch), ("TMPDIR", self.scratch)]);
            command.stdout(writer.try_clone()?).stderr(writer);
            match &self.confinement {
                Some(confinement) => sandbox::spawn(command.process_group(0), confinement),
                None => command.process_group(0).spawn(),
            }?
        };
        let (sender, pieces) = mpsc::sync_channel(16);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(size @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..size].to_vec()).is_ok()
            {}
        });
        let (group, started, mut output) = (Pid::from_child(&child), Instant::now(), Vec::new());
        // The shell is not reaped until its group has been killed, so that its id cannot have been reused.
        let has_exited = || {
            !matches!(
                waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT),
                Ok(None)
            )
        };
        let end = loop {
            match pieces.recv_timeout(POLL) {
                Ok(piece) => output.extend(piece),
                Err(mpsc::RecvTimeoutError::Disconnected) => std::thread::sleep(POLL),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            match () {
                () if has_exited() => break End::Exited,
                () if is_cancelled() => break End::Cancelled,
                () if started.elapsed() > self.limit => break End::TimedOut,
                () if output.len() > MAX_OUTPUT_BYTES => break End::TooMuchOutput,
                () => {}
            }
        };
        let _ = kill_process_group(group, Signal::KILL);
        let exit_code = child.wait()?.code();
        // Without the sandbox, something that left the group may hold the pipe open for ever.
        let ended = Instant::now();
        while output.len() <= MAX_OUTPUT_BYTES
            && let Ok(piece) = pieces.recv_timeout(Duration::from_secs(1).saturating_sub(ended.elapsed()))
        {
            output.extend(piece);
        }
        Ok(Finished { end, exit_code, output })
    }
}
