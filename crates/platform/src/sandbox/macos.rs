//! `sandbox-exec` with a fixed profile. Paths reach it as parameters, never as its text.
//!
//! Where that program is missing, or fails its trial, there is no sandbox and every question says so.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::Confinement;

/// Where a command looks for programs. The developer tools come before `/usr/bin`, where `python3`, `git` and `make`
/// are shims that fail in the sandbox because they write a cache outside it.
pub(super) const PATH: &str = "/usr/local/bin:/Library/Developer/CommandLineTools/usr/bin:\
    /Applications/Xcode.app/Contents/Developer/usr/bin:/usr/bin:/bin:/opt/homebrew/bin";

const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// Whether a shell starts under the profile and is then really kept out of the users' folders.
pub(super) fn is_available() -> bool {
    let nothing = Confinement {
        writable: ["/var/empty"; 2].map(PathBuf::from),
        hidden: Vec::new(),
        network: false,
    };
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

/// `shell` makes the command from the words that must come before it.
pub(super) fn spawn(
    shell: impl FnOnce(&[OsString]) -> Command,
    confinement: &Confinement,
    _group: i32,
) -> io::Result<Child> {
    shell(&[vec![PROGRAM.into()], arguments(confinement)].concat()).spawn()
}

/// In a profile, the last rule that matches wins: the workspace is opened after the folders around it are shut.
fn arguments(confinement: &Confinement) -> Vec<OsString> {
    let mut profile = include_str!("offline.sb").to_owned();
    let mut parameters = Vec::new();
    let hidden = confinement
        .hidden
        .iter()
        .map(|path| ("deny file-read-data file-read-xattr", path));
    let own = confinement
        .writable
        .iter()
        .map(|path| ("allow file-read-data file-read-xattr file-write*", path));
    for (number, (rule, path)) in hidden.chain(own).enumerate() {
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
                writable: [odd, "/x/t"].map(PathBuf::from),
                hidden: vec!["/x".into()],
                network,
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
