//! Gives a command mounts of its own, in which only its folders can be written and their secrets are covered.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use nix::errno::Errno;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::statvfs::{FsFlags, statvfs};
use rustix::process::{getegid, geteuid};

use crate::files::name_from_bytes;
use crate::sandbox::Confinement;

const NONE: Option<&str> = None;
/// Root is given this id inside, so that the command does not have root's powers over the namespace.
const ORDINARY_ID: u32 = 1000;

/// Moves this process, which must have only one thread, into its own mounts.
pub(super) fn isolate(confinement: &Confinement) -> io::Result<()> {
    let folder = env::current_dir();
    enter_namespace()?;
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)?;
    for writable in &confinement.writable {
        bind(writable, writable)?;
    }
    let own: Vec<PathBuf> = confinement
        .writable
        .iter()
        .map(fs::canonicalize)
        .collect::<io::Result<_>>()?;
    for point in mount_points()? {
        if !own.iter().any(|folder| point.starts_with(folder)) {
            match make_read_only(&point) {
                // What cannot be reached from here, or lies under another mount, is out of the command's reach too.
                Ok(()) | Err(Errno::EACCES | Errno::ENOENT | Errno::EINVAL) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    for frozen in &confinement.frozen {
        bind(frozen, frozen)?;
        make_read_only(frozen)?;
    }
    for secret in &confinement.secrets {
        if secret.is_dir() {
            mount(Some("tmpfs"), secret, Some("tmpfs"), MsFlags::MS_RDONLY, NONE)?;
        } else {
            bind("/dev/null".as_ref(), secret)?;
        }
    }
    // The working folder is still the one on the old mount.
    if confinement.writable.is_empty() {
        Ok(())
    } else {
        env::set_current_dir(folder?)
    }
}

fn enter_namespace() -> io::Result<()> {
    let mapping = |id: u32| format!("{} {id} 1", if id == 0 { ORDINARY_ID } else { id });
    let users = mapping(geteuid().as_raw());
    let groups = mapping(getegid().as_raw());
    unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", users)?;
    fs::write("/proc/self/gid_map", groups)
}

fn bind(source: &Path, target: &Path) -> nix::Result<()> {
    mount(Some(source), target, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)
}

fn make_read_only(point: &Path) -> nix::Result<()> {
    // The kernel refuses to drop any of these from a mount that came from outside the namespace.
    let kept = FsFlags::ST_NOSUID | FsFlags::ST_NODEV | FsFlags::ST_NOEXEC;
    let kept = MsFlags::from_bits_truncate((statvfs(point)?.flags() & kept).bits());
    let flags = MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY | kept;
    mount(NONE, point, NONE, flags, NONE)
}

fn mount_points() -> io::Result<Vec<PathBuf>> {
    let table = fs::read("/proc/self/mounts")?;
    let lines = table.split(|byte| *byte == b'\n');
    let points = lines.filter_map(|line| line.split(|byte| *byte == b' ').nth(1));
    Ok(points.map(unescaped).collect())
}

/// The table of mounts writes a space as `\040`, and likewise a tab, a newline and a backslash.
fn unescaped(field: &[u8]) -> PathBuf {
    let mut pieces = field.split(|byte| *byte == b'\\');
    let mut name = pieces.next().unwrap_or_default().to_vec();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(3)) {
        name.extend(u8::from_str_radix(&String::from_utf8_lossy(digits), 8));
        name.extend(rest);
    }
    name_from_bytes(name).into()
}

#[test]
fn a_mount_point_may_have_spaces() {
    assert_eq!(unescaped(br"/media/My\040Disk\134"), Path::new(r"/media/My Disk\"));
}
