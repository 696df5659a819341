//! Which files a command may read and write, by Landlock.

use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};

use crate::sandbox::Confinement;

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

pub(super) fn is_available() -> bool {
    ruleset().is_ok_and(|ruleset| ruleset.create().is_ok())
}

fn ruleset() -> Result<Ruleset, landlock::RulesetError> {
    let required = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LEAST_ABI))?;
    // Newer kernels can also keep a command from signalling other processes.
    required.set_compatibility(CompatLevel::BestEffort).scope(Scope::Signal)
}

/// Restricts this process and its children. If the secrets in its folders are not `covered` by mounts, it can read only
/// the other entries that are there now, and so not a file that it makes beside a secret.
pub(super) fn restrict(confinement: &Confinement, covered: bool) -> Result<(), landlock::RulesetError> {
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
    let secrets = if covered { &[][..] } else { &confinement.secrets };
    let folders = || confinement.writable.iter().chain(&confinement.readable);
    let own = AccessFs::from_all(LEAST_ABI) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    ruleset()?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LEAST_ABI)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(&confinement.writable, own & !AccessFs::ReadFile))?
        .add_rules(path_beneath_rules(folders(), AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(
            folders().flat_map(|folder| without(folder, secrets)),
            AccessFs::ReadFile,
        ))?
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
