//! What a command is given: the folders that its sandbox lets it reach, and a home of its own.

use std::path::{Path, PathBuf};

use guanjia_engine::Context;
use guanjia_engine::services::files::{Allowance, secrets_in};
use guanjia_engine::services::system::System;
use guanjia_messages::Result;
use guanjia_platform::process::GroupUsage;
use guanjia_platform::sandbox::Confinement;

use super::settings;

/// In an open folder, these make the owner's own `git` run code later, outside any sandbox.
const FROZEN: [&str; 2] = [".git/hooks", ".git/config"];

pub(super) fn limits(cx: &Context) -> GroupUsage {
    GroupUsage {
        processes: cx.config().get(settings::PROCESSES),
        memory_bytes: cx.config().get(settings::MEMORY_MIB) << 20,
    }
}

/// The sandbox of a command that writes in the open `folder`, or else in the workspace. Without the `network` it can
/// also read the conversation's other folders.
pub(super) fn of(cx: &Context, folder: Option<&Path>, scratch: &Path, network: bool) -> Result<Confinement> {
    let workspace = cx.home().workspace();
    let mut open: Vec<PathBuf> = folder.map(Path::to_owned).into_iter().collect();
    let mut readable = Vec::new();
    if !network {
        for other in Allowance::of(cx)?.folders {
            match other.only {
                Some(names) => readable.extend(
                    names
                        .iter()
                        .map(|name| other.path.join(name))
                        .filter(|file| file.is_file()),
                ),
                None if Some(other.path.as_path()) != folder && other.path.is_dir() => open.push(other.path),
                None => {}
            }
        }
        readable.extend(open.iter().cloned().chain([workspace.clone()]));
    }
    let mut secrets = Vec::new();
    for folder in &open {
        secrets.extend(secrets_in(folder)?);
    }
    secrets.sort();
    secrets.dedup();
    let frozen = folder
        .into_iter()
        .flat_map(|folder| FROZEN.map(|path| folder.join(path)));
    let private = [cx.home().config.clone(), cx.home().data.clone(), cx.owners_path("~/")];
    Ok(Confinement {
        writable: vec![folder.map_or(workspace, Path::to_owned), scratch.to_owned()],
        readable,
        hidden: private.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        secrets,
        frozen: frozen.filter(|path| path.exists()).collect(),
        network,
        limits: limits(cx),
    })
}

/// Tells `git` who is committing, in the `home` of a sandboxed command, which cannot read the owner's own settings.
pub(super) fn introduce_to_git(cx: &Context, home: &Path) {
    let system = System::of(cx);
    // Its maintenance would try to leave the process group, and report that as a fatal error.
    let mut settings = "[maintenance]\nauto = false\n[user]\n".to_owned();
    for (key, default) in [("name", "guanjia"), ("email", "guanjia@localhost")] {
        let own = system
            .run("git", &["config", "--global", "--get", &format!("user.{key}")])
            .ok();
        let value = own.as_deref().map_or(default, str::trim).replace(['"', '\\', '\n'], "");
        settings += &format!("{key} = \"{value}\"\n");
    }
    // Without the file, git itself says what is missing.
    let _ = std::fs::write(home.join(".gitconfig"), settings);
}
