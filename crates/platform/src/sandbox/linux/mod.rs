//! Linux's sandbox. The program starts itself as a helper, which confines itself and then becomes the shell.
//!
//! Landlock decides which files can be opened, and seccomp shuts the network and the ways out. Where an ordinary user
//! may have mounts of their own, all but the command's folders are also read-only, which lets `chmod` and `touch` work.

mod calls;
mod files;
mod mounts;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use rustix::process::{Resource, getpgrp};

use super::{CONFINE_COMMAND, Confinement};
use crate::process::{self, GroupUsage};

/// Where a command looks for programs.
pub(super) const PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const WITH_MOUNTS: &str = "mounts";
const WITHOUT_MOUNTS: &str = "no-mounts";

pub(super) fn is_available() -> bool {
    files::is_available() && calls::filter(false, 0, false).is_ok()
}

/// Some systems let a process enter a namespace and then do nothing there, so it takes a process to find out.
pub(super) fn is_complete(executable: &Path) -> bool {
    static WORKS: OnceLock<bool> = OnceLock::new();
    *WORKS.get_or_init(|| {
        let mut trial = Command::new(executable);
        trial.arg(CONFINE_COMMAND).env_clear();
        trial.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        trial.status().is_ok_and(|status| status.success())
    })
}

pub(super) fn launcher(executable: &Path, confinement: &Confinement) -> io::Result<Vec<OsString>> {
    let mounts = if is_complete(executable) {
        WITH_MOUNTS
    } else {
        WITHOUT_MOUNTS
    };
    let confinement = serde_json::to_string(confinement)?;
    Ok(vec![
        executable.into(),
        CONFINE_COMMAND.into(),
        mounts.into(),
        confinement.into(),
    ])
}

pub(super) fn confine_and_run(arguments: &[OsString]) -> io::Result<()> {
    let [mounts, confinement, program, words @ ..] = arguments else {
        return mounts::isolate(&Confinement::default());
    };
    let confinement: Confinement = serde_json::from_slice(confinement.as_encoded_bytes())?;
    let has_own_mounts = mounts == WITH_MOUNTS;
    if has_own_mounts {
        mounts::isolate(&confinement)?;
        // Outside a user namespace this limit would count all the owner's processes.
        process::set_limit(Resource::Nproc, confinement.limits.processes);
    }
    process::set_limit(Resource::Data, confinement.limits.memory_bytes);
    // The input that was inherited is on the old, writable mount.
    let input = File::open("/dev/null")?;
    files::restrict(&confinement, has_own_mounts).map_err(io::Error::other)?;
    let group = getpgrp().as_raw_nonzero().get();
    let filter = calls::filter(confinement.network, group, has_own_mounts).map_err(io::Error::other)?;
    seccompiler::apply_filter(&filter).map_err(io::Error::other)?;
    Err(Command::new(program).args(words).stdin(input).exec())
}

/// Adds up the processes of `group` from `/proc`.
pub(super) fn usage_of(group: i32) -> GroupUsage {
    let mut usage = GroupUsage::default();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let stat = std::fs::read_to_string(entry.path().join("stat")).unwrap_or_default();
        // The fields after the program's name: the third is its group, and the twenty-second its resident pages.
        let fields: Vec<&str> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        if fields.get(2).and_then(|field| field.parse().ok()) == Some(group) {
            let pages = fields.get(21).and_then(|field| field.parse::<u64>().ok());
            usage.processes += 1;
            usage.memory_bytes += pages.unwrap_or_default() * rustix::param::page_size() as u64;
        }
    }
    usage
}
