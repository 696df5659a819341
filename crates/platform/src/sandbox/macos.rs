//! `sandbox-exec` with a fixed profile. Paths reach it as parameters, never as its text.
//!
//! Where that program is missing, or fails its trial, there is no sandbox and every question says so.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::Confinement;
use crate::process::GroupUsage;

/// Where a command looks for programs. The developer tools come before `/usr/bin`, where `python3`, `git` and `make`
/// are shims that fail in the sandbox because they write a cache outside it.
pub(super) const PATH: &str = "/usr/local/bin:/Library/Developer/CommandLineTools/usr/bin:\
    /Applications/Xcode.app/Contents/Developer/usr/bin:/usr/bin:/bin:/opt/homebrew/bin";

const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// Whether a shell starts under the profile and is then really kept out of the users' folders.
pub(super) fn is_available() -> bool {
    let nothing = Confinement::default();
    let mut trial = Command::new(PROGRAM);
    trial
        .args(arguments(&nothing))
        .args(["/bin/sh", "-c", "/bin/ls /usr && ! /bin/ls /Users"])
        .env_clear();
    trial
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

pub(super) fn is_complete(_: &Path) -> bool {
    true
}

/// The program and the arguments that go before the shell's.
pub(super) fn launcher(_: &Path, confinement: &Confinement) -> io::Result<Vec<OsString>> {
    Ok([vec![PROGRAM.into()], arguments(confinement)].concat())
}

/// `sandbox-exec` does this job here.
pub(super) fn confine_and_run(_: &[OsString]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Adds up the processes of `group` from `ps`, which gives their memory in KiB.
pub(super) fn usage_of(group: i32) -> GroupUsage {
    let listing = Command::new("/bin/ps")
        .args(["-A", "-o", "pgid=,rss="])
        .env_clear()
        .output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let mut usage = GroupUsage::default();
    for line in String::from_utf8_lossy(&listing).lines() {
        let mut figures = line.split_whitespace();
        if figures.next().and_then(|figure| figure.parse().ok()) == Some(group) {
            usage.processes += 1;
            usage.memory_bytes += figures
                .next()
                .and_then(|figure| figure.parse::<u64>().ok())
                .unwrap_or(0)
                << 10;
        }
    }
    usage
}

/// In a profile, the last rule that matches wins: the workspace is opened after the folders around it are shut.
fn arguments(confinement: &Confinement) -> Vec<OsString> {
    let mut profile = include_str!("offline.sb").to_owned();
    let mut parameters = Vec::new();
    let rules = [
        ("deny file-read-data file-read-xattr", &confinement.hidden),
        ("allow file-read-data file-read-xattr", &confinement.readable),
        (
            "allow file-read-data file-read-xattr file-write*",
            &confinement.writable,
        ),
        ("deny file-write*", &confinement.frozen),
        ("deny file-read-data file-read-xattr file-write*", &confinement.secrets),
    ];
    let rules = rules
        .iter()
        .flat_map(|(rule, paths)| paths.iter().map(move |path| (rule, path)));
    for (number, (rule, path)) in rules.enumerate() {
        profile += &format!("({rule} (subpath (param \"PATH_{number}\")))\n");
        // Rules see where a link leads.
        let path = path.canonicalize().unwrap_or_else(|_| path.clone());
        parameters.push([format!("-DPATH_{number}=").as_ref(), path.as_os_str()].join(OsStr::new("")));
    }
    if confinement.network {
        profile += include_str!("online.sb");
    }
    [vec!["-p".into(), profile.into()], parameters, vec!["--".into()]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_out_of_the_profile_and_the_network_is_opened_only_on_request() {
        let odd = "/x/\")) (allow default) ;";
        for network in [false, true] {
            let confinement = Confinement {
                writable: vec![odd.into(), "/x/t".into()],
                hidden: vec!["/x".into()],
                network,
                ..Confinement::default()
            };
            let words: Vec<String> = arguments(&confinement)
                .into_iter()
                .map(|word| word.into_string().unwrap())
                .collect();
            assert_eq!(
                words[2..],
                ["-DPATH_0=/x", &format!("-DPATH_1={odd}"), "-DPATH_2=/x/t", "--"]
            );
            let profile = &words[1];
            assert!(!profile.contains("/x") && profile.find("PATH_0") < profile.find("file-write* (subpath (param"));
            assert_eq!(profile.matches('(').count(), profile.matches(')').count());
            assert_eq!(profile.contains("network-outbound"), network);
        }
    }
}
