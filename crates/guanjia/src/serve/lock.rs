//! One service for each home. It is known only by the lock that it holds there, never by its name.

use std::fs::{File, OpenOptions};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use guanjia_core::{Error, ErrorKind, Home, Result, home, msg};
use rustix::process::{Pid, Signal, kill_process};

const POLL: Duration = Duration::from_millis(20);
/// Others hold the lock for an instant, to see whether it is held.
const ACQUIRING: Duration = Duration::from_secs(1);
const STOPPING: Duration = Duration::from_secs(30);

/// Whether `is_so` comes to be within `limit`.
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
    // Reminders must ring on a full or read-only disk too, where the lock can be held but not written.
    let writable = OpenOptions::new().create(true).truncate(false).write(true).open(&path);
    let lock = writable.or_else(|_| File::open(home.service_lock_held())).map_err(failed)?;
    if !within(ACQUIRING, || lock.try_lock().is_ok()) {
        return Err(Error::new(
            ErrorKind::Conflict,
            msg!("service-already", pid = i64::from(holder(home).unwrap_or_default())),
        ));
    }
    // Writing over the last id needs no new room.
    let line = format!("{}\n", std::process::id());
    let length = lock.write_all_at(line.as_bytes(), 0).map_or(0, |()| line.len());
    let _ = lock.set_len(length as u64);
    Ok(lock)
}

/// The process id of this home's service. On a read-only disk the file still has an earlier service's.
pub(crate) fn holder(home: &Home) -> Option<i32> {
    rustix::fs::access(home.service_lock(), rustix::fs::Access::WRITE_OK).ok()?;
    home.service_is_running().then(|| std::fs::read_to_string(home.service_lock()).ok()?.trim().parse().ok())?
}

/// Has this home's service stop, waits for that, and says whether there was one.
pub(crate) fn stop(home: &Home) -> Result<bool> {
    let Some(pid) = holder(home) else {
        let unknown = Error::new(ErrorKind::Service, msg!("service-pid-unknown"));
        return if home.service_is_running() { Err(unknown) } else { Ok(false) };
    };
    let is_told = Pid::from_raw(pid.max(0)).is_some_and(|pid| kill_process(pid, Signal::TERM).is_ok());
    let has_stopped = is_told && within(STOPPING, || holder(home) != Some(pid));
    has_stopped
        .then_some(true)
        .ok_or_else(|| Error::new(ErrorKind::Service, msg!("service-will-not-stop", pid = i64::from(pid))))
}
