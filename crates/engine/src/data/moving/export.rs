//! Writing the whole home as a folder of plain files. docs/moving.md gives its format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use guanjia_messages::{Error, Result, msg};
use guanjia_platform::files::FileId;
use guanjia_store::database::{self, with_suffix};
use guanjia_store::home;
use guanjia_store::scratch::ScratchFolder;
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use super::readable;
use crate::config::file::as_written;
use crate::config::{Config, Kind};
use crate::file_history;
use crate::plugin::Context;
use crate::protocol::Audience;
use crate::services::folders;

pub(super) const FORMAT: u32 = 1;
pub(super) const MANIFEST: &str = "guanjia-export.json";
/// The files and folders that are exported from the config folder, besides the settings. Anything else there may hold a
/// secret.
pub(super) const OWNERS_FILES: [&str; 4] = ["persona.md", "skills", "specialists", "cases.jsonl"];
/// An empty file that marks a folder as an export that was never finished, and so as safe to remove.
const UNFINISHED: &str = "guanjia-export.unfinished";

/// The contents of [`MANIFEST`]: the export's format version and the schema versions of its tables.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) format: u32,
    pub(super) versions: BTreeMap<String, i64>,
}

/// Which symbolic links a walk follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Links {
    /// For the owner's own files, which are often links into a repository of dotfiles.
    All,
    /// For the workspace, which may have been moved to another disk, but where a command can make links.
    Top,
    /// For an export, whose links could bring private files in.
    None,
}

/// The regular files at or under `root`, in order.
pub(super) fn files_under(root: &Path, links: Links) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(root)
        .follow_links(links == Links::All)
        .follow_root_links(links != Links::None);
    let mut files = Vec::new();
    for entry in walk.sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Err(error)
                if error
                    .io_error()
                    .is_some_and(|error| error.kind() != io::ErrorKind::NotFound) =>
            {
                return Err(Error::io(root, &error.into()));
            }
            _ => {}
        }
    }
    Ok(files)
}

fn copy(from: &Path, to: &Path, links: Links) -> Result<()> {
    for file in files_under(from, links)? {
        let target: PathBuf = to.iter().chain(file.strip_prefix(from).into_iter().flatten()).collect();
        home::private_folder(target.parent().unwrap_or(to))?;
        fs::copy(&file, &target).map_err(|error| Error::io(&file, &error))?;
    }
    Ok(())
}

/// Whether `folder` is an export.
pub fn is_export(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Writes everything but secrets to `folder`, which must be new. It appears whole or not at all.
pub fn export(cx: &Context, folder: &Path) -> Result<()> {
    let failed = |error: io::Error| Error::io(folder, &error);
    let folder = std::path::absolute(folder).map_err(failed)?;
    let parent = fs::canonicalize(folder.parent().unwrap_or(&folder)).map_err(failed)?;
    if folder.symlink_metadata().is_ok() {
        return Err(Error::invalid(msg!("file-exists", path = &*folder)));
    } else if folders::own_folders(cx).iter().any(|ours| parent.starts_with(ours)) {
        return Err(Error::invalid(msg!("export-inside", path = &*folder)));
    }
    let beside = with_suffix(&folder.components().collect::<PathBuf>(), ".unfinished");
    if beside.join(UNFINISHED).exists() {
        fs::remove_dir_all(&beside).map_err(failed)?;
    }
    // A draft in the home is cleared away after a kill, but can only be moved to a folder on the same disk.
    let device = |path: &Path| FileId::at(path).map(|id| id.device);
    if cx.store().unwritable_cause().is_none() && device(&parent) == device(&cx.home().data) {
        let scratch = ScratchFolder::new(cx.home())?;
        let draft = scratch.path().join("export");
        write_all(cx, &draft)?;
        match fs::rename(&draft, &folder) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            moved => return moved.map_err(failed),
        }
    }
    fs::create_dir(&beside).map_err(|error| Error::io(&beside, &error))?;
    let written = home::create_file(&beside.join(UNFINISHED), "").and_then(|()| write_all(cx, &beside));
    let moved = written.and_then(|()| fs::rename(&beside, &folder).map_err(failed));
    let _ = if moved.is_ok() {
        fs::remove_file(folder.join(UNFINISHED))
    } else {
        fs::remove_dir_all(&beside)
    };
    moved
}

fn write_all(cx: &Context, to: &Path) -> Result<()> {
    home::private_folder(&to.join("config"))?;
    home::private_folder(to)?;
    readable::write(cx, to)?;
    for exporter in cx.registry().roles(Audience::Owner).filter_map(|roles| roles.exporter) {
        for (name, text) in &exporter.export_files(cx)? {
            home::create_file(&to.join(name), text)?;
        }
    }
    let manifest = Manifest {
        format: FORMAT,
        versions: database::dump(cx.db(), &to.join("data"))?,
    };
    if let Some(settings) = read_settings(&cx.home().config_file(), cx.config())? {
        home::create_file(&to.join("config/config.toml"), &settings.to_string())?;
    }
    for name in OWNERS_FILES {
        copy(&cx.home().config.join(name), &to.join("config").join(name), Links::All)?;
    }
    copy(&cx.home().workspace(), &to.join("workspace"), Links::Top)?;
    file_history::copy(&cx.home().file_history(), &to.join("history"))?;
    home::create_file(&to.join(MANIFEST), &serde_json::to_string_pretty(&manifest)?)
}

/// Reads a settings file and drops its secrets, which belong in `secrets.toml` but also work in `config.toml`. An
/// unknown key may be a misspelt secret, so it is dropped as well.
pub(super) fn read_settings(path: &Path, config: &Config) -> Result<Option<DocumentMut>> {
    let Some(mut settings) = crate::config::file::read_document(path)? else {
        return Ok(None);
    };
    let is_kept = |key: &str| config.setting(key).is_ok_and(|setting| setting.kind != Kind::Secret);
    let open_sections = ["phrases", "prices"].map(|name| as_written(settings.as_table(), name));
    settings.retain(|section, item| match item.as_table_like_mut() {
        Some(_) if open_sections.iter().any(|open| open == section) => true,
        Some(table) => {
            let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
            for name in names.iter().filter(|name| !is_kept(&format!("{section}.{name}"))) {
                table.remove(name);
            }
            true
        }
        None => is_kept(section),
    });
    Ok(Some(settings))
}
