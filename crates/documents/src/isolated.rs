//! Parsing a document in a process of its own, so that the kernel bounds what a hostile file can cost.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use guanjia_platform::process;

use crate::document::Document;
use crate::text::read;

/// The word, followed by a number of characters, on which the executable must call [`serve`].
pub const READER_COMMAND: &str = "--read-document";
const MAX_MEMORY_BYTES: u64 = 512 << 20;
/// Only ends a reader whose parent has died; the parent's patience is shorter.
const MAX_CPU_SECONDS: u64 = 30;
const POLL: Duration = Duration::from_millis(20);

/// Reads a document from standard input, and prints as JSON its first `chars` characters or a little more.
pub fn serve(chars: usize) -> io::Result<()> {
    process::limit_self(MAX_MEMORY_BYTES, MAX_CPU_SECONDS);
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let document = read(&bytes, chars).map(|all| Document {
        text: all.text.chars().take(chars).collect(),
        ..all
    });
    io::stdout().write_all(&serde_json::to_vec(&document)?)
}

/// How long a whole document may take to read.
pub const PATIENCE: Duration = Duration::from_secs(15);

/// The text of a PDF, docx or xlsx file, of which at least the first `chars` characters are read. See [`read`].
///
/// `None` also for a document that takes longer than `patience`, or too much memory.
pub fn read_isolated(
    executable: &Path,
    bytes: &[u8],
    chars: usize,
    patience: Duration,
    is_cancelled: impl Fn() -> bool,
) -> Option<Document> {
    let mut command = Command::new(executable);
    command.args([READER_COMMAND, &chars.to_string()]).env_clear();
    let mut reader = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let stdin = reader.stdin.take();
    let stdout = reader.stdout.take();
    let (sender, printed) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            stdin?.write_all(bytes).ok()?;
            sender.send(io::read_to_string(stdout?).ok()?).ok()
        });
        let started = Instant::now();
        let json = loop {
            match printed.recv_timeout(POLL) {
                Err(mpsc::RecvTimeoutError::Timeout) if started.elapsed() < patience && !is_cancelled() => {}
                other => break other.ok(),
            }
        };
        let _ = reader.kill();
        let _ = reader.wait();
        serde_json::from_str(&json?).ok()?
    })
}
