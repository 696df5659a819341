//! Files that hold keys and passwords, which stay out of a model's reach even in a folder that is open.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Result, msg};

const NAMES: &str = ".env .envrc .netrc .npmrc .pypirc .pgpass .git-credentials .ssh .aws .gnupg .kube .docker \
    id_rsa id_dsa id_ecdsa id_ed25519 credentials.json secrets.json secrets.toml secrets.yaml secrets.yml";
const EXTENSIONS: &str = "env pem key p8 p12 pfx ppk jks keystore kdbx ovpn 1pux";
/// These endings mark a template that holds no real values.
const TEMPLATES: [&str; 3] = [".example", ".sample", ".template"];
/// Folders of other people's code, whose certificates and test keys are no secret and may be needed.
const PACKAGES: [&str; 3] = ["node_modules", "site-packages", ".git"];
const MAX_ENTRIES: usize = 1_000_000;
const MAX_SECRETS: usize = 300;

fn is_secret_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    NAMES.split_whitespace().any(|known| known == name)
        || EXTENSIONS.split(' ').any(|known| Some(known) == extension)
        || (name.starts_with(".env.") && !TEMPLATES.iter().any(|ending| name.ends_with(ending)))
}

/// Whether `path` is a secret, or is in a folder of secrets.
pub(super) fn is_secret(path: &Path) -> bool {
    path.iter().any(is_secret_name)
}

/// The secrets under `folder`, which a command must be kept from. It fails if there is too much to look through.
pub fn secrets_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut secrets = Vec::new();
    let mut waiting = vec![folder.to_owned()];
    let mut seen = 0;
    while let Some(parent) = waiting.pop() {
        for entry in parent.read_dir().into_iter().flatten().flatten() {
            seen += 1;
            let name = entry.file_name();
            let Ok(kind) = entry.file_type() else { continue };
            // Python's virtual environments are often called `.env`.
            let is_environment = || kind.is_dir() && entry.path().join("pyvenv.cfg").exists();
            if is_secret_name(&name) && !kind.is_symlink() && !is_environment() {
                secrets.push(entry.path());
            } else if kind.is_dir() && !PACKAGES.iter().any(|packages| name == *packages) {
                waiting.push(entry.path());
            }
        }
        if seen > MAX_ENTRIES || secrets.len() > MAX_SECRETS {
            let message = msg!(
                "open-folder-too-full",
                path = folder,
                entries = MAX_ENTRIES,
                secrets = MAX_SECRETS
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    Ok(secrets)
}

#[test]
fn keys_are_told_from_code_about_keys() {
    let secrets = [".env", "app/.env.local", ".ssh/config", "TLS.PEM", "deploy/id_ed25519"];
    let others = [
        ".env.example",
        "secrets.rs",
        "id_rsa.pub",
        "keynote.txt",
        "environment.yml",
    ];
    assert!(secrets.iter().all(|path| is_secret(path.as_ref())));
    assert_eq!(others.iter().find(|path| is_secret(path.as_ref())), None);
}
