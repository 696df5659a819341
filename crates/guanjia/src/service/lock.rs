//! The file lock that allows only one service for each home folder. A running service is identified by this lock, never
//! by its process name.

use std::fs::{File, OpenOptions};
use std::time::{Duration, Instant};

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_platform::{files, process};
use guanjia_store::{Home, home};

const POLL: Duration = Duration::from_millis(20);
/// How long to keep trying for the lock. Other processes hold it for an instant to test whether a service is running.
const ACQUIRING: Duration = Duration::from_secs(1);
const STOPPING: Duration = Duration::from_secs(30);

/// Polls `is_so` until it is true or `limit` has passed, and returns whether it became true.
pub(crate) fn within(limit: Duration, is_so: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !is_so() {
        if started.elapsed() > limit {
            return false;
        }
        std::thread::sleep(POLL);
    }
    true
}

pub(super) fn acquire(home: &Home) -> Result<File> {
    home::private_folder(&home.data)?;
    let path = home.service_lock();
    let failed = |error: std::io::Error| Error::io(&path, &error);
    let already = || {
        Error::new(
            ErrorKind::Conflict,
            msg!("service-already", pid = i64::from(holder(home).unwrap_or_default())),
        )
    };
    // A service that started on a full disk holds its lock on a folder instead. Making the file now would hide it.
    if !path.exists() && !within(ACQUIRING, || !home.service_is_running()) {
        return Err(already());
    }
    // Reminders must ring on a full or read-only disk too, where the lock can be held but not written.
    let writable = OpenOptions::new().create(true).truncate(false).write(true).open(&path);
    let lock = writable
        .or_else(|_| File::open(home.service_lock_held()))
        .map_err(failed)?;
    if !within(ACQUIRING, || lock.try_lock().is_ok()) {
        return Err(already());
    }
    // Overwriting the previous process id in place needs no free disk space.
    let line = format!("{}\n", std::process::id());
    let length = files::overwrite_start(&lock, line.as_bytes()).map_or(0, |()| line.len());
    let _ = lock.set_len(length as u64);
    Ok(lock)
}

/// Returns the process id of this home's running service. Returns `None` if none is running, and on a read-only disk,
/// where the file still holds an earlier service's id.
pub(crate) fn holder(home: &Home) -> Option<i32> {
    if !files::is_writable(&home.service_lock()) || !home.service_is_running() {
        return None;
    }
    std::fs::read_to_string(home.service_lock()).ok()?.trim().parse().ok()
}

/// Tells this home's service to stop and waits until it has. Returns whether one was running.
pub(crate) fn stop(home: &Home) -> Result<bool> {
    let Some(pid) = holder(home) else {
        let unknown = Error::new(ErrorKind::Service, msg!("service-pid-unknown"));
        return if home.service_is_running() {
            Err(unknown)
        } else {
            Ok(false)
        };
    };
    let is_told = process::terminate(pid);
    let has_stopped = is_told && within(STOPPING, || holder(home) != Some(pid));
    has_stopped
        .then_some(true)
        .ok_or_else(|| Error::new(ErrorKind::Service, msg!("service-will-not-stop", pid = i64::from(pid))))
}
