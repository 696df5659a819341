//! The daily backup, which is renewed after a change, at most once an hour. A large database is backed up by a separate
//! process, so that nobody waits for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use guanjia_messages::Result;
use guanjia_platform::process::detached_command;
use jiff::civil::Date;
use rusqlite::{Connection, OpenFlags};

use super::backups::{DAILY, copy_to, folder, newest_first};
use super::{BUSY_TIMEOUT, size_of};
use crate::home::{age_of, create_private, lock_folder, private_folder};
use crate::{Home, Store};

/// The first command-line argument of the backup process. The data folder and the day follow it.
pub const BACKUP_COMMAND: &str = "__backup";

const DAYS_KEPT: usize = 7;
const FRESH_FOR: Duration = Duration::from_secs(3600);
/// Up to this size a backup takes a few milliseconds.
const SMALL_BYTES: u64 = 512 << 10;
/// A backup process that has not finished within this time is assumed to have failed.
const PATIENCE: Duration = Duration::from_secs(300);

fn file(home: &Home, day: Date) -> PathBuf {
    folder(home).join(format!("{DAILY}{day}.db"))
}

/// Returns the path of a file that exists from when a backup process is started until a backup has been made.
fn marker(home: &Home) -> PathBuf {
    folder(home).join("begun")
}

fn is_fresh(home: &Home, day: Date) -> bool {
    age_of(&file(home, day)).is_some_and(|age| age < FRESH_FOR)
}

impl Store {
    /// Makes today's backup again, however fresh it is.
    pub fn renew_daily_backup(&self) -> Result<()> {
        let Some((home, _)) = &self.file else { return Ok(()) };
        let _lock = lock_folder(&home.data)?;
        copy_to(&self.db, home, &file(home, self.clock.now().date()))
    }
    /// Renews today's backup unless it is under an hour old. `program` is the path of this executable.
    pub fn back_up_daily(&self, program: &Path) -> Result<()> {
        let today = self.clock.now().date();
        let Some((home, _)) = self.file.as_ref().filter(|(home, _)| !is_fresh(home, today)) else {
            return Ok(());
        };
        match age_of(&marker(home)) {
            Some(age) if age < PATIENCE => Ok(()),
            None if size_of(&home.database()) > Some(SMALL_BYTES) && hand_over(home, today, program).is_some() => {
                Ok(())
            }
            // The database is small, or the backup process failed. Running here lets an error reach the owner.
            _ => renew(&self.db, home, today),
        }
    }
}

/// Starts a detached process to make the backup of `day`. Returns `None` if it could not be started.
fn hand_over(home: &Home, day: Date, program: &Path) -> Option<()> {
    private_folder(&folder(home)).ok()?;
    create_private(&marker(home)).ok()?;
    let mut command = detached_command(program);
    command
        .arg(BACKUP_COMMAND)
        .arg(&home.data)
        .arg(day.to_string())
        .env_clear();
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    std::thread::spawn(move || child.wait());
    Some(())
}

/// Makes the backup of `day`. This is the entry point of the process that is started with [`BACKUP_COMMAND`].
pub fn back_up_apart(data: &Path, day: Date) -> Result<()> {
    let home = Home::at(data);
    let db = Connection::open_with_flags(home.database(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    renew(&db, &home, day)
}

/// Makes the backup of `day`, unless another process just has, and drops the oldest days.
fn renew(db: &Connection, home: &Home, day: Date) -> Result<()> {
    let _lock = lock_folder(&home.data)?;
    if !is_fresh(home, day) {
        let path = file(home, day);
        copy_to(db, home, &path)?;
        for old in newest_first(home, DAILY)
            .iter()
            .filter(|other| **other != path)
            .skip(DAYS_KEPT - 1)
        {
            let _ = fs::remove_file(old);
        }
    }
    let _ = fs::remove_file(marker(home));
    Ok(())
}
