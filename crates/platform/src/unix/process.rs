//! Starting, limiting and ending processes.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, kill_process_group, setrlimit};

/// A group of child processes that are all killed when this is dropped, or when guanjia dies in any way.
///
/// The group's leader is a shell that waits for its input to close, and then kills the group.
pub struct ProcessGroup {
    leader: Child,
}

/// What a group of processes uses, or may use.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct GroupUsage {
    /// How many processes there are.
    pub processes: u64,
    /// Their resident memory.
    pub memory_bytes: u64,
}

impl ProcessGroup {
    /// Starts a group that has only its leader.
    pub fn new() -> io::Result<Self> {
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -KILL 0"])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { leader })
    }

    /// Makes the process that `command` starts a member of this group.
    pub fn adopt(&self, command: &mut Command) {
        command.process_group(self.id());
    }

    pub(crate) fn id(&self) -> i32 {
        self.leader.id().cast_signed()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The leader may have been stopped, so the group is killed from here. The leader has not been waited for, so
        // its id cannot belong to another process yet.
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        let _ = self.leader.wait();
    }
}

/// A command for `program` whose process does not get the terminal's Ctrl-C, and can outlive this one.
pub fn detached_command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.process_group(0);
    command
}

/// Has this process carry on when the terminal that it was started from closes, and let go of that terminal's folder.
pub fn leave_terminal() {
    let ignored = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, ignored);
    let _ = std::env::set_current_dir("/");
}

/// Keeps the files that this process was started with from being passed on to its children.
pub fn hide_inherited_files() {
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
}

/// Asks the process `id` to end, and returns whether the request reached it.
pub fn terminate(id: i32) -> bool {
    Pid::from_raw(id.max(0)).is_some_and(|pid| kill_process(pid, Signal::TERM).is_ok())
}

/// Has the system kill this process, with no core dump, if it uses more memory or processor time than this.
pub fn limit_self(memory_bytes: u64, cpu_seconds: u64) {
    set_limit(Resource::Data, memory_bytes);
    set_limit(Resource::Cpu, cpu_seconds);
    set_limit(Resource::Core, 0);
}

pub(crate) fn set_limit(resource: Resource, limit: u64) {
    let limits = Rlimit {
        current: Some(limit),
        maximum: Some(limit),
    };
    // A system that refuses has a lower limit already, or none to offer.
    let _ = setrlimit(resource, limits);
}

/// Whether this process's standard output is the file that is now at `path`.
pub fn is_stdout(path: &Path) -> bool {
    match (rustix::fs::fstat(io::stdout()), rustix::fs::stat(path)) {
        (Ok(output), Ok(file)) => output.st_ino == file.st_ino,
        _ => false,
    }
}

/// Whether this process runs as the administrator.
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(crate) fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}
