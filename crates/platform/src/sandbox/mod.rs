//! Running a shell command that can write only in its own folders, and cannot read the owner's.
//!
//! Linux uses Landlock, seccomp and mounts, and macOS uses `sandbox-exec`.

#[cfg(target_os = "linux")]
mod linux;
// It is also built for Linux's tests, which check the profile that it writes.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(target_os = "linux", allow(dead_code))]
mod macos;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

#[cfg(target_os = "linux")]
use linux as native;
#[cfg(target_os = "macos")]
use macos as native;

use serde::{Deserialize, Serialize};

use crate::process::{self, GroupUsage, ProcessGroup};

/// The word on which the executable must call [`confine_and_run`] with the words after it.
pub const CONFINE_COMMAND: &str = "--confine";

/// What the sandbox allows.
#[derive(Default, Serialize, Deserialize)]
pub struct Confinement {
    /// The only folders that can be written.
    pub writable: Vec<PathBuf>,
    /// The folders that can be read, besides those and the system's.
    pub readable: Vec<PathBuf>,
    /// Folders that stay unreadable even if they are inside the system's.
    pub hidden: Vec<PathBuf>,
    /// Files and folders inside the writable and readable ones that cannot be read.
    pub secrets: Vec<PathBuf>,
    /// Files and folders inside the writable ones that cannot be changed, if the sandbox [is complete](is_complete).
    pub frozen: Vec<PathBuf>,
    /// Whether the internet can be reached.
    pub network: bool,
    /// The limits that the kernel is asked to hold, where it can.
    pub limits: GroupUsage,
}

/// Whether this computer can confine a command.
pub fn is_available() -> bool {
    native::is_available()
}

/// Whether the sandbox here lets a command change modes and times in its own folders, and can freeze parts of them.
/// `executable` is this program.
pub fn is_complete(executable: &Path) -> bool {
    native::is_complete(executable)
}

/// Confines this process as `arguments` say, and runs the shell in its place. Without arguments it only tries whether
/// the sandbox is complete.
pub fn confine_and_run(arguments: &[OsString]) -> io::Result<()> {
    native::confine_and_run(arguments)
}

/// Whether a command will find the program `name`.
pub fn has_program(name: &str) -> bool {
    std::env::split_paths(native::PATH).any(|folder| folder.join(name).is_file())
}

/// What the processes of `group` use together at this moment.
pub fn usage_of(group: &ProcessGroup) -> GroupUsage {
    native::usage_of(group.id())
}

/// Starts a shell that runs `line` in `group`, with none of this process's variables or open files.
///
/// `configure` sets its folder, variables and output. With a `confinement`, the shell does not start unless all of that
/// is in force. `executable` is this program.
pub fn spawn_shell(
    executable: &Path,
    line: &str,
    confinement: Option<&Confinement>,
    group: &ProcessGroup,
    configure: impl FnOnce(&mut Command),
) -> io::Result<Child> {
    process::hide_inherited_files();
    let launcher = match confinement {
        Some(confinement) => native::launcher(executable, confinement)?,
        None => Vec::new(),
    };
    let mut words = launcher
        .into_iter()
        .chain(["/bin/sh", "-c", "--", line].map(OsString::from));
    let mut command = Command::new(words.next().unwrap_or_default());
    command
        .args(words)
        .env_clear()
        .env("PATH", native::PATH)
        .env("LANG", "C.UTF-8");
    group.adopt(&mut command);
    configure(&mut command);
    command.spawn()
}
