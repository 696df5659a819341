//! The system calls that a command may not make, by seccomp.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// Landlock lets a file's mode, owner, times and attributes be changed anywhere, so without read-only
/// mounts they can be changed nowhere.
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
/// Ways to make a mount writable again, or to reach a file past the mounts. 467 is `open_tree_attr`.
const MOUNTING: &[i64] = &[
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_mount_setattr,
    libc::SYS_open_tree,
    libc::SYS_move_mount,
    libc::SYS_fsopen,
    libc::SYS_fspick,
    libc::SYS_open_by_handle_at,
    467,
];
/// On x86-64 each call has a second number, with this bit set.
const X32: i64 = 0x4000_0000;

pub(super) fn filter(network: bool, group: i32, has_own_mounts: bool) -> Result<BpfProgram, seccompiler::BackendError> {
    let argument_is_not = |index: u8, value: i32| {
        SeccompCondition::new(
            index,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::Ne,
            value.unsigned_abs().into(),
        )
    };
    let mut calls = [ESCAPES, MOUNTING].concat();
    if !has_own_mounts {
        calls.extend([METADATA, OLD_METADATA].concat());
    }
    let mut denied: BTreeMap<i64, Vec<SeccompRule>> = calls.into_iter().map(|call| (call, Vec::new())).collect();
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
