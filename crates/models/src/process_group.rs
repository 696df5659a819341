//! Child processes that cannot outlive the program.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// A process group that ends when this is dropped, or when guanjia dies, however it does.
///
/// Its leader only waits for its input to close, and then kills the group.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Starts its leader.
    pub fn new() -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' HUP INT TERM; read -r _; kill -KILL 0"]).env_clear().process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    /// What a child gives to [`CommandExt::process_group`] to join it.
    pub fn id(&self) -> i32 {
        self.0.id().cast_signed()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The leader is not reaped yet, so its id cannot have been reused. It might have been stopped, so this does not rely on it.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
