//! Landlock for files and seccomp for the rest.
//!
//! Both bind only the thread that asks for them, and its children. So a thread confines itself, starts the command
//! and ends, and no code has to run between `fork` and `exec`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::Confinement;

/// Where a command looks for programs.
pub(super) const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The first that stops a file from being truncated.
const LEAST_ABI: ABI = ABI::V3;
/// All that a command can read besides its own folders. The owner's home, and so their credentials, is not among it.
const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/proc/cpuinfo",
    "/proc/meminfo",
];
/// Left out of the above for whoever runs as root.
const SYSTEM_SECRETS: [&str; 6] = [
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/ssh",
    "/etc/ssl/private",
];
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Landlock lets a file's mode, owner, times and attributes be changed anywhere, so they can be changed nowhere.
/// The numbers are `fchmodat2`, `setxattrat`, `removexattrat` and `file_setattr`, the same on every architecture.
const METADATA: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    452,
    463,
    466,
    469,
];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[i64] = &[];
/// Ways to reach other processes, the kernel's keys, or sockets without `socket`; and the way to leave the session.
const ESCAPES: &[i64] = &[
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_io_uring_setup,
    libc::SYS_setsid,
];
/// On x86-64 each call has a second number, with this bit set.
const X32: i64 = 0x4000_0000;

pub(super) fn is_available() -> bool {
    ruleset().is_ok_and(|ruleset| ruleset.create().is_ok()) && filter(false, 0).is_ok()
}

/// Fails, and starts nothing, unless every restriction is in force.
pub(super) fn spawn(
    shell: impl FnOnce(&[OsString]) -> Command,
    confinement: &Confinement,
    group: i32,
) -> io::Result<Child> {
    let mut command = shell(&[]);
    let confined = || {
        restrict_files(confinement).map_err(io::Error::other)?;
        seccompiler::apply_filter(&filter(confinement.network, group).map_err(io::Error::other)?)
            .map_err(io::Error::other)?;
        command.spawn()
    };
    std::thread::scope(|scope| scope.spawn(confined).join()).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
}

fn ruleset() -> Result<Ruleset, landlock::RulesetError> {
    let required = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LEAST_ABI))?;
    // Newer kernels can also keep a command from signalling other processes.
    required.set_compatibility(CompatLevel::BestEffort).scope(Scope::Signal)
}

fn restrict_files(confinement: &Confinement) -> Result<(), landlock::RulesetError> {
    let hidden: Vec<PathBuf> = confinement
        .hidden
        .iter()
        .cloned()
        .chain(SYSTEM_SECRETS.map(PathBuf::from))
        .collect();
    // Name lookups need this file, which is often a link into /run.
    let system = SYSTEM
        .into_iter()
        .chain(confinement.network.then_some("/etc/resolv.conf"));
    let readable: Vec<PathBuf> = system.flat_map(|path| without(path.as_ref(), &hidden)).collect();
    let own = AccessFs::from_all(LEAST_ABI) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    ruleset()?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LEAST_ABI)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(&confinement.writable, own))?
        .restrict_self()
        .map(drop)
}

/// Paths that cover `path` except for what is `hidden` within it. Landlock can only allow, never except.
fn without(path: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let Ok(path) = path.canonicalize() else {
        return Vec::new();
    };
    if hidden.contains(&path) {
        return Vec::new();
    } else if !hidden.iter().any(|secret| secret.starts_with(&path)) {
        return vec![path];
    }
    let entries = path.read_dir().into_iter().flatten().flatten();
    // A link is judged by where it leads, which is allowed or not on its own account.
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .flat_map(|entry| without(&entry.path(), hidden))
        .collect()
}

fn filter(network: bool, group: i32) -> Result<BpfProgram, seccompiler::BackendError> {
    let argument_is_not = |index: u8, value: i32| {
        SeccompCondition::new(
            index,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::Ne,
            value.unsigned_abs().into(),
        )
    };
    let mut denied: BTreeMap<i64, Vec<SeccompRule>> = [METADATA, OLD_METADATA, ESCAPES]
        .concat()
        .into_iter()
        .map(|call| (call, Vec::new()))
        .collect();
    // It may join the group that is killed at the end, and never leave it.
    denied.insert(
        libc::SYS_setpgid,
        vec![SeccompRule::new(vec![argument_is_not(1, group)?])?],
    );
    // Even with the network, the desktop's and other local sockets stay shut.
    let not_internet = SeccompRule::new(vec![
        argument_is_not(0, libc::AF_INET)?,
        argument_is_not(0, libc::AF_INET6)?,
    ])?;
    denied.insert(libc::SYS_socket, if network { vec![not_internet] } else { Vec::new() });
    // One end of a datagram pair could be pointed at any local socket.
    let is_kind = |kind: i32| {
        SeccompRule::new(vec![SeccompCondition::new(
            1,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::MaskedEq(0xf),
            kind.unsigned_abs().into(),
        )?])
    };
    denied.insert(
        libc::SYS_socketpair,
        vec![is_kind(libc::SOCK_DGRAM)?, is_kind(libc::SOCK_RAW)?],
    );
    denied.extend(denied.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
    let refusal = SeccompAction::Errno(libc::EPERM.unsigned_abs());
    SeccompFilter::new(
        denied,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}
