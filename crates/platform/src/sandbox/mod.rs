//! Running a shell command that can write only in its own folders, and cannot read the owner's.
//!
//! Linux uses Landlock and seccomp, and macOS uses `sandbox-exec`.

#[cfg(target_os = "linux")]
mod linux;
// It is also built for Linux's tests, which check the profile that it writes.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(target_os = "linux", allow(dead_code))]
mod macos;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

#[cfg(target_os = "linux")]
use linux as native;
#[cfg(target_os = "macos")]
use macos as native;

use crate::process::{self, ProcessGroup};

/// What the sandbox allows.
pub struct Confinement {
    /// The only folders that can be written.
    pub writable: [PathBuf; 2],
    /// Folders that stay unreadable even if they are inside the system's.
    pub hidden: Vec<PathBuf>,
    /// Whether the internet can be reached.
    pub network: bool,
}

/// Whether this computer can confine a command.
pub fn is_available() -> bool {
    native::is_available()
}

/// Starts a shell that runs `line` in `group`, with none of this process's variables or open files.
///
/// `configure` sets its folder, variables and output. With a `confinement`, nothing is started unless all of that is
/// in force.
pub fn spawn_shell(
    line: &str,
    confinement: Option<&Confinement>,
    group: &ProcessGroup,
    configure: impl FnOnce(&mut Command),
) -> io::Result<Child> {
    process::hide_inherited_files();
    // `launcher` is a program and its arguments, which go before the shell's.
    let shell = |launcher: &[OsString]| {
        let mut words = launcher
            .iter()
            .cloned()
            .chain(["/bin/sh", "-c", "--", line].map(OsString::from));
        let mut command = Command::new(words.next().unwrap_or_default());
        command
            .args(words)
            .env_clear()
            .env("PATH", native::PATH)
            .env("LANG", "C.UTF-8");
        group.adopt(&mut command);
        configure(&mut command);
        command
    };
    match confinement {
        Some(confinement) => native::spawn(shell, confinement, group.id()),
        None => shell(&[]).spawn(),
    }
}
