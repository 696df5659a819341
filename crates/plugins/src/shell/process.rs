//! Runs a shell command for the `execute` tool: starts it, collects its output, and kills its process group at the end.

use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use guanjia_platform::process::{GroupUsage, ProcessGroup};
use guanjia_platform::sandbox::{self, Confinement};
use serde::Serialize;

/// A command that prints more than this is stopped.
const MAX_OUTPUT_BYTES: usize = 8 << 20;
const POLL: Duration = Duration::from_millis(10);
/// How often its processes and their memory are counted.
const COUNTING: Duration = Duration::from_millis(200);

/// Why a command ended.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum End {
    Exited,
    TimedOut,
    TooMuchOutput,
    TooMuchMemory,
    TooManyProcesses,
    Cancelled,
}

pub(super) struct Finished {
    pub(super) end: End,
    pub(super) exit_code: Option<i32>,
    /// Standard output and standard error, interleaved as they were written.
    pub(super) output: Vec<u8>,
}

/// A command line to run, with its working folder, sandbox and time limit.
pub(super) struct Job<'a> {
    /// This program, which starts the sandbox.
    pub(super) executable: &'a Path,
    pub(super) line: &'a str,
    pub(super) folder: &'a Path,
    /// The folders that the command gets as `HOME` and `TMPDIR`.
    pub(super) home: &'a Path,
    pub(super) scratch: &'a Path,
    pub(super) confinement: Option<Confinement>,
    pub(super) limit: Duration,
    /// The most that all its processes may use together.
    pub(super) most: GroupUsage,
}

impl Job<'_> {
    pub(super) fn run(&self, is_cancelled: impl Fn() -> bool) -> io::Result<Finished> {
        let (mut reader, writer) = io::pipe()?;
        let group = ProcessGroup::new()?;
        let second_writer = writer.try_clone()?;
        let mut child = sandbox::spawn_shell(
            self.executable,
            self.line,
            self.confinement.as_ref(),
            &group,
            |command| {
                command
                    .current_dir(self.folder)
                    .env("HOME", self.home)
                    .env("TMPDIR", self.scratch);
                command.stdin(Stdio::null()).stdout(writer).stderr(second_writer);
            },
        )?;
        let (sender, pieces) = mpsc::sync_channel(16);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(size @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..size].to_vec()).is_ok()
            {}
        });
        let started = Instant::now();
        let mut counted_at = started;
        let mut usage = GroupUsage::default();
        let mut output = Vec::new();
        let end = loop {
            match pieces.recv_timeout(POLL) {
                Ok(piece) => output.extend(piece),
                Err(mpsc::RecvTimeoutError::Disconnected) => std::thread::sleep(POLL),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            if counted_at.elapsed() > COUNTING {
                usage = guanjia_platform::sandbox::usage_of(&group);
                counted_at = Instant::now();
            }
            if child.try_wait()?.is_some() {
                break End::Exited;
            } else if is_cancelled() {
                break End::Cancelled;
            } else if started.elapsed() > self.limit {
                break End::TimedOut;
            } else if output.len() > MAX_OUTPUT_BYTES {
                break End::TooMuchOutput;
            } else if usage.memory_bytes > self.most.memory_bytes {
                break End::TooMuchMemory;
            } else if usage.processes > self.most.processes {
                break End::TooManyProcesses;
            }
        };
        drop(group);
        // Without the sandbox, the shell itself may have left the group.
        let _ = child.kill();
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
