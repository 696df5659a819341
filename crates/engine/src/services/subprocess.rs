//! A plugin's long work, in a process of its own that outlives the terminal and needs no service.
//!
//! The process holds a lock on a file for as long as it lives, and stops when that file is removed. So it can be
//! checked on and cancelled without trusting a process id.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use guanjia_messages::{Error, Result, msg};
use guanjia_models::Cancel;
use guanjia_platform::process::{detached_command, is_stdout};
use guanjia_store::Home;
use guanjia_store::home::{create_private, private_folder};

use crate::config::without_secrets;
use crate::plugin::{Assistant, Context};

/// The first argument of such a process. The plugin's name and the work's id follow.
pub const WORK_COMMAND: &str = "__work";
const POLL: Duration = Duration::from_millis(100);

/// A held lock on the file of a task that is about to start. [`start`] passes it to the new process.
pub struct TaskLock {
    file: File,
    plugin: &'static str,
    id: i64,
}

fn lock_file(home: &Home, plugin: &str, id: i64) -> PathBuf {
    home.data.join("running").join(format!("{plugin}-{id}"))
}

impl Assistant {
    /// Runs the task `id` of `plugin`, which this process was started for. Removing its lock file cancels it.
    pub fn carry_out(&self, plugin: &str, id: i64, cancel: &Cancel) -> Result<()> {
        let runner = self
            .registry
            .plugin(plugin)
            .and_then(|plugin| plugin.roles().task_runner)
            .ok_or_else(|| Error::invalid(msg!("background-crashed")))?;
        let lock = lock_file(&self.home, plugin, id);
        let token = cancel.clone();
        std::thread::spawn(move || {
            while is_stdout(&lock) {
                std::thread::sleep(POLL);
            }
            token.cancel();
        });
        self.in_background(self.owners_lang(), cancel, |cx| runner.run_task(cx, id))
    }
}

/// Starts the subcommand `words` in a process of its own, which nobody waits for or hears from.
pub fn detach(cx: &Context, words: &[&str]) {
    let mut command = detached_command(&cx.assistant.executable);
    command
        .arg("--json")
        .args(words)
        .env_clear()
        .envs(without_secrets(cx.config().variables()));
    // Whoever started this command may be waiting for a pipe of theirs to close.
    guanjia_platform::process::hide_inherited_files();
    if let Ok(mut child) = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
    {
        std::thread::spawn(move || child.wait());
    }
}

/// Takes the lock for the task `id`. Call this before storing the task, so that it never looks as if it had died.
pub fn task_lock(cx: &Context, plugin: &'static str, id: i64) -> Result<TaskLock> {
    let path = lock_file(cx.home(), plugin, id);
    path.parent().map(private_folder).transpose()?;
    // After a restore of another home's backup, an earlier process may still hold a lock of this name. This stops it.
    stop(cx, plugin, id);
    let file = create_private(&path).and_then(|file| file.lock().map(|()| file));
    Ok(TaskLock {
        file: file.map_err(|error| Error::io(&path, &error))?,
        plugin,
        id,
    })
}

/// Starts the task's process, which calls [`TaskRunner::run_task`](crate::plugin::roles::TaskRunner::run_task).
pub fn start(cx: &Context, TaskLock { file, plugin, id }: TaskLock) -> Result<()> {
    let program = &cx.assistant.executable;
    let variables = cx.config().variables();
    let mut command = detached_command(program);
    command
        .args([WORK_COMMAND, plugin, &id.to_string()])
        .env_clear()
        .envs(without_secrets(variables));
    // The child inherits the lock as its standard output. The variables, which may hold a model's key, go to its
    // standard input, where no process listing shows them.
    command.stdin(Stdio::piped()).stdout(file).stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| Error::io(program, &error))?;
    let given = serde_json::to_vec(variables)?;
    let written = child.stdin.take().map(|mut input| input.write_all(&given)).transpose();
    std::thread::spawn(move || child.wait());
    written.map(drop).map_err(|error| Error::io(program, &error))
}

/// Whether the process of the work `id` is alive, and has not been told to stop.
pub fn is_running(cx: &Context, plugin: &str, id: i64) -> bool {
    let lock = File::open(lock_file(cx.home(), plugin, id));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Removes the lock file of the task `id`, which makes its process stop if it is still running.
pub fn stop(cx: &Context, plugin: &str, id: i64) {
    let _ = std::fs::remove_file(lock_file(cx.home(), plugin, id));
}
