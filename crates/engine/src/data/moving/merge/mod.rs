//! Merging an export into a home, as one action that can be undone.
//!
//! It takes two steps. [`Export::data`] is the owner's records, conversations and files. [`Export::powers`] is whatever
//! lets the program or someone else act: grants, pairings, jobs, skills, and addresses that data would be sent to. The
//! owner sees each of those in full, and may take the data without them.

mod history;
mod settings;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, Msg, Result, msg};
use guanjia_store::Store;
use guanjia_store::database::{self, tables};
use guanjia_store::journal::Change;
use history::History;
use settings::NewSettings;

use super::export::{FORMAT, Links, MANIFEST, Manifest, OWNERS_FILES, files_under, read_settings};
use crate::data::erasure;
use crate::file_history;
use crate::plugin::{AnyRecord, Assistant, Authority, Context, Dependencies, Plugin, RecordTable, Run};
use crate::services::rewrite::Rewrite;

/// An export that has been read and brought to the current format.
pub struct Export {
    folder: PathBuf,
    store: Store,
}

/// What one step would add to the home.
#[derive(Default)]
pub struct Additions {
    records: Vec<(&'static dyn Plugin, &'static dyn RecordTable, AnyRecord)>,
    config_files: Vec<Rewrite>,
    settings: NewSettings,
    /// The workspace files to copy, each as its path in the export and its path within the workspace.
    workspace_files: Vec<(PathBuf, PathBuf)>,
    history: Option<History>,
    /// How many records the home has already.
    pub known: usize,
    /// The home's files that differ from the export's, and stay as they are.
    pub kept: Vec<PathBuf>,
}

impl Additions {
    /// Returns a line for each addition, with all that the owner needs in order to judge it.
    pub fn labels(&self, cx: &Context) -> Vec<String> {
        let mut labels: Vec<Msg> = Vec::new();
        for (_, _, record) in &self.records {
            labels.push(msg!(
                "import-record",
                kind = record.kind_name(),
                text = &record.description
            ));
        }
        labels.extend(self.settings.lines().map(|line| msg!("import-setting", line = line)));
        for file in &self.config_files {
            let text = file.after.as_deref().filter(|_| !file.is_base64).unwrap_or_default();
            labels.push(msg!("import-config-file", path = &*file.path, text = text.trim()));
        }
        labels.extend(
            self.workspace_files
                .iter()
                .map(|(_, path)| msg!("import-workspace-file", path = &**path)),
        );
        labels.extend(self.history.as_ref().and_then(History::label));
        labels.into_iter().map(|label| cx.say(label)).collect()
    }
}

impl Export {
    /// Reads the export in `folder`. Nothing in the home changes.
    pub fn open(cx: &Context, folder: &Path) -> Result<Self> {
        let manifest = read_text_file(&folder.join(MANIFEST))?.and_then(|text| serde_json::from_str(&text).ok());
        let Some(Manifest {
            format: FORMAT,
            versions,
        }) = manifest
        else {
            return Err(Error::invalid(msg!("import-unknown-format", path = folder)));
        };
        let db = database::load(cx.registry().schema(), &versions, &folder.join("data"))?;
        let theirs = Assistant::over(
            Dependencies::clone(cx.assistant),
            Store::detached(db, &cx.assistant.clock),
        );
        // An export of an earlier format can still hold what had been forgotten.
        theirs.in_background(cx.lang(), cx.cancel(), erasure::hide_new)?;
        theirs
            .check_store()
            .map_err(|_| Error::invalid(msg!("import-unknown-format", path = folder)))?;
        Ok(Self {
            folder: folder.to_owned(),
            store: theirs.into_store(),
        })
    }

    /// Whether the export's ids would collide with nothing in the home. If so, its records keep their ids and its
    /// journal is imported too.
    pub fn can_keep_ids(&self, cx: &Context) -> Result<bool> {
        let last: i64 = self
            .store
            .db()
            .query_row("SELECT coalesce(max(id), 0) FROM actions", [], |row| row.get(0))?;
        let mut is_free = !cx.db().prepare("SELECT 1 FROM actions WHERE id <= ?")?.exists([last])?;
        for (_, table) in cx.registry().record_tables() {
            is_free &= table.ids(cx.db())?.is_empty();
        }
        Ok(is_free)
    }

    /// The data that the home does not have yet.
    pub fn data(&self, cx: &Context, keeps_ids: bool) -> Result<Additions> {
        let mut additions = self.records_and_config(cx, false)?;
        let from = self.folder.join("workspace");
        let to = cx.home().workspace();
        for file in files_under(&from, Links::None)? {
            let Ok(path) = file.strip_prefix(&from).map(Path::to_owned) else {
                continue;
            };
            if to.join(&path).symlink_metadata().is_err() {
                additions.workspace_files.push((file, path));
            }
        }
        additions.history = Some(History::new_in(self.store.db(), cx.db(), keeps_ids)?);
        Ok(additions)
    }

    /// The powers that the home does not have yet.
    pub fn powers(&self, cx: &Context) -> Result<Additions> {
        self.records_and_config(cx, true)
    }

    fn records_and_config(&self, cx: &Context, wants_powers: bool) -> Result<Additions> {
        let mut additions = Additions::default();
        for (plugin, table) in cx.registry().record_tables() {
            if (table.authority() != Authority::None) != wants_powers {
                continue;
            }
            let mut own = HashMap::<String, usize>::new();
            for record in table.all(cx.db())? {
                *own.entry(record.identity).or_default() += 1;
            }
            for record in table.all(self.store.db())? {
                match own.get_mut(&record.identity).filter(|count| **count > 0) {
                    Some(count) => {
                        *count -= 1;
                        additions.known += 1;
                    }
                    None => additions.records.push((plugin, table, record)),
                }
            }
        }
        self.compare_files(
            &self.folder.join("workspace"),
            &cx.home().workspace(),
            &mut additions.kept,
        )?;
        let config = self.folder.join("config");
        if config.is_symlink() {
            return Ok(additions);
        }
        // An export leaves mcp.json out, but its owner may have put it back in.
        for name in OWNERS_FILES.into_iter().chain(["mcp.json"]) {
            let new_files =
                self.compare_files(&config.join(name), &cx.home().config.join(name), &mut additions.kept)?;
            // Routing cases are only test data. Everything else there is read as instructions or starts programs.
            if (name != "cases.jsonl") == wants_powers {
                for file in new_files {
                    additions
                        .config_files
                        .push(Rewrite::copy_of(&file, file.strip_prefix(&config).unwrap_or(&file))?);
                }
            }
        }
        if !config.join("config.toml").is_symlink()
            && let Some(theirs) = read_settings(&config.join("config.toml"), cx.config())?
        {
            additions.settings = NewSettings::among(cx, theirs, wants_powers, &mut additions.kept)?;
        }
        Ok(additions)
    }

    /// Returns the files under `from` that `to` lacks, and adds to `kept` those that it has with other contents.
    fn compare_files(&self, from: &Path, to: &Path, kept: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let mut new_files = Vec::new();
        for file in files_under(from, Links::None)? {
            let own: PathBuf = to.iter().chain(file.strip_prefix(from).into_iter().flatten()).collect();
            if own.symlink_metadata().is_err() {
                new_files.push(file);
            } else if !own.is_file() || fs::read(&own).ok() != fs::read(&file).ok() {
                kept.push(own);
            }
        }
        Ok(new_files)
    }

    /// Adds `additions` to the home. The caller's plugin must pass its changes to [`revert`].
    pub fn add(&self, run: &mut Run, additions: Additions, keeps_ids: bool) -> Result<()> {
        let theirs = self.store.db();
        let ours = run.writable()?;
        let mut conversation_offset = 0;
        if let Some(history) = additions.history {
            conversation_offset = history.add(run, theirs)?;
            if keeps_ids {
                tables::raise_sequences(theirs, ours)?;
                file_history::import(run, &self.folder.join("history"), theirs)?;
            }
        }
        let own_plugin = run.plugin;
        for (plugin, table, record) in additions.records {
            let id = if keeps_ids && table.load(ours, record.id)?.is_none() {
                record.id
            } else {
                run.next_id(table.kind())?
            };
            tables::raise_sequence(ours, table.kind(), id)?;
            for progress in table.progress() {
                tables::copy_progress(*progress, (theirs, record.id), (ours, id))?;
            }
            run.plugin = plugin.name();
            table.add(run, &record, id, conversation_offset)?;
        }
        run.plugin = own_plugin;
        for file in additions.config_files {
            file.apply(run)?;
        }
        additions.settings.add(run)?;
        if !additions.workspace_files.is_empty() {
            file_history::copy_files(run, &additions.workspace_files)?;
        }
        Ok(())
    }
}

/// Takes back a change that [`Export::add`] or a [`Rewrite`] made. The kinds are told apart by their fields.
pub fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let has = |field| change.data.get(field).is_some();
    if has("change_set") {
        file_history::revert(run, change)
    } else if has("settings") {
        settings::revert(run, change)
    } else if has("conversations") {
        history::revert(run, change)
    } else {
        Rewrite::revert(run, change)
    }
}
