//! The folder that `export` writes and `import` reads back. docs/moving.md gives its format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::Kind;
use crate::store::{self, Store};
use crate::{Clock, Context, Error, Home, Registry, Result, home, msg};

const FORMAT: u32 = 1;
const MANIFEST: &str = "guanjia-export.json";
/// What is taken from the config folder, beside the settings. Anything else there may hold a secret.
const OWNERS_FILES: [&str; 4] = ["persona.md", "skills", "specialists", "cases.jsonl"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    versions: BTreeMap<String, i64>,
}

/// Which symbolic links a copy follows.
#[derive(Clone, Copy, PartialEq)]
enum Links {
    /// For the owner's own files, which are often links into a repository of dotfiles.
    All,
    /// For the workspace, which may have been moved to another disk, but where a command can make links.
    Top,
    /// For an export, whose links could bring private files in.
    None,
}

/// Copies the regular files at or under `from`, and returns those that were not copied because `to` has others.
fn copy(from: &Path, to: &Path, links: Links) -> Result<Vec<PathBuf>> {
    let mut kept = Vec::new();
    let all = walkdir::WalkDir::new(from).follow_links(links == Links::All).follow_root_links(links != Links::None);
    let leads_nowhere =
        |error: &walkdir::Error| error.io_error().is_none_or(|error| error.kind() == std::io::ErrorKind::NotFound);
    for file in all.into_iter().filter(|file| !file.as_ref().is_err_and(leads_nowhere)) {
        let file = file.map_err(|error| Error::io(from, &error.into()))?;
        let target: PathBuf = to.iter().chain(file.path().strip_prefix(from).into_iter().flatten()).collect();
        if !file.file_type().is_file() {
            continue;
        } else if target.symlink_metadata().is_ok() {
            kept.extend((fs::read(&target).ok() != fs::read(file.path()).ok()).then_some(target));
            continue;
        }
        home::private_folder(target.parent().unwrap_or(to))?;
        fs::copy(file.path(), &target).map_err(|error| Error::io(file.path(), &error))?;
    }
    Ok(kept)
}

impl Context<'_> {
    /// Writes everything but secrets to `folder`, which must be new. It appears whole or not at all.
    pub fn export(&self, folder: &Path) -> Result<()> {
        let failed = |error: std::io::Error| Error::io(folder, &error);
        let folder = std::path::absolute(folder).map_err(failed)?;
        let parent = fs::canonicalize(folder.parent().unwrap_or(&folder)).map_err(failed)?;
        let is_inside = |ours: &PathBuf| fs::canonicalize(ours).is_ok_and(|ours| parent.starts_with(ours));
        if folder.symlink_metadata().is_ok() {
            return Err(Error::invalid(msg!("file-exists", path = &*folder)));
        } else if [&self.home().config, &self.home().data].into_iter().any(is_inside) {
            return Err(Error::invalid(msg!("export-inside", path = &*folder)));
        }
        let draft = tempfile::tempdir_in(parent).map_err(failed)?;
        let to = draft.path();
        home::private_folder(to)?;
        self.write_readable(to)?;
        for plugin in self.registry().plugins() {
            plugin.exports(self)?.iter().try_for_each(|(name, text)| home::create_file(&to.join(name), text))?;
        }
        let manifest = Manifest { format: FORMAT, versions: store::dump(self.db(), &to.join("data"))? };
        home::private_folder(&to.join("config"))?;
        if let Some(settings) = home::read_text(&self.home().config_file())? {
            home::create_file(&to.join("config/config.toml"), &self.without_keys(&settings))?;
        }
        for name in OWNERS_FILES {
            copy(&self.home().config.join(name), &to.join("config").join(name), Links::All)?;
        }
        copy(&self.home().workspace(), &to.join("workspace"), Links::Top)?;
        home::create_file(&to.join(MANIFEST), &serde_json::to_string_pretty(&manifest)?)?;
        fs::rename(to, &folder).map_err(failed)
    }

    /// A key belongs in `secrets.toml`, but works in `config.toml` too.
    fn without_keys(&self, settings: &str) -> String {
        let mut settings: toml_edit::DocumentMut = settings.parse().unwrap_or_default();
        let secrets = self.config().settings().iter().filter(|setting| setting.kind == Kind::Secret);
        for (section, name) in secrets.filter_map(|setting| setting.key.split_once('.')) {
            settings.get_mut(section).and_then(|table| table.as_table_like_mut()?.remove(name));
        }
        settings.to_string()
    }
}

/// Whether `folder` is an export.
pub fn is_archive(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Restores an export into a home in which nothing has been done. Returns the files that the home had, and keeps.
pub fn import_archive(home: &Home, registry: &Registry, clock: &Clock, folder: &Path) -> Result<Vec<PathBuf>> {
    let manifest = home::read_text(&folder.join(MANIFEST))?.and_then(|text| serde_json::from_str(&text).ok());
    let Some(Manifest { format: FORMAT, versions }) = manifest else {
        return Err(Error::invalid(msg!("import-unknown-format", path = folder)));
    };
    let is_used = Store::open(home, registry, clock)?
        .db()
        .prepare("SELECT 1 FROM actions UNION ALL SELECT 1 FROM turns")?
        .exists([])?;
    if is_used {
        return Err(Error::invalid(msg!("import-not-empty", path = &*home.data)));
    }
    let draft = tempfile::NamedTempFile::new_in(&home.data).map_err(|error| Error::io(&home.data, &error))?;
    store::load(draft.path(), registry, &versions, &folder.join("data"))?;
    let mut kept = copy(&folder.join("workspace"), &home.workspace(), Links::None)?;
    for name in OWNERS_FILES.into_iter().chain(["config.toml"]).filter(|_| !folder.join("config").is_symlink()) {
        kept.extend(copy(&folder.join("config").join(name), &home.config.join(name), Links::None)?);
    }
    store::restore(home, registry, clock, draft.path()).map(|_| kept)
}
