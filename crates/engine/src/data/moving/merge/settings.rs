//! Adding an export's settings to `config.toml`. The journal keeps only the added lines, since the file may hold keys.

use std::path::PathBuf;

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::home;
use guanjia_store::journal::Change;
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, TableLike};

use crate::config::file::{as_written, read_document};
use crate::plugin::{Context, Run};

const VERSION: u32 = 1;

/// The part of an export's settings that the home has not set.
#[derive(Default)]
pub(super) struct NewSettings(DocumentMut);

/// What the journal records when settings are added or removed. A stored format.
#[derive(Serialize, Deserialize)]
struct SettingsChange {
    /// The settings, as TOML.
    settings: String,
    /// Whether they were added to the file, or else taken out of it.
    are_added: bool,
}

/// Each value in `table`, with the keys that lead to it.
fn leaves(table: &dyn TableLike) -> Vec<(Vec<String>, &Item)> {
    let mut all = Vec::new();
    for (name, item) in table.iter() {
        match item.as_table_like() {
            Some(inner) => {
                all.extend(
                    leaves(inner)
                        .into_iter()
                        .map(|(rest, leaf)| ([vec![name.to_owned()], rest].concat(), leaf)),
                );
            }
            None => all.push((vec![name.to_owned()], item)),
        }
    }
    all
}

/// A value without the spaces and comments around it.
fn written(item: &Item) -> String {
    item.as_value()
        .map(|value| value.clone().decorated("", "").to_string())
        .unwrap_or_default()
}

fn get<'a>(table: &'a dyn TableLike, keys: &[String]) -> Option<&'a Item> {
    let (first, rest) = keys.split_first()?;
    let item = table.get(&as_written(table, first))?;
    if rest.is_empty() {
        Some(item)
    } else {
        get(item.as_table_like()?, rest)
    }
}

/// Removes a value, and each table that this leaves empty.
fn remove(table: &mut dyn TableLike, keys: &[String]) {
    let Some((first, rest)) = keys.split_first() else {
        return;
    };
    let name = as_written(table, first);
    if let Some(inner) = table.get_mut(&name).and_then(Item::as_table_like_mut) {
        remove(inner, rest);
        if !inner.is_empty() {
            return;
        }
    }
    table.remove(&name);
}

/// Adds what `from` has and `to` lacks, with its comments.
fn merge(from: &dyn TableLike, to: &mut dyn TableLike) {
    for (name, item) in from.iter() {
        let own_name = as_written(to, name);
        if let (Some(inner), Some(own)) = (
            item.as_table_like(),
            to.get_mut(&own_name).and_then(Item::as_table_like_mut),
        ) {
            merge(inner, own);
        } else if let Some(key) = from.key(name) {
            to.entry_format(key).or_insert(item.clone());
        }
    }
}

impl NewSettings {
    /// Selects the settings in `theirs` that the home lacks: those that give power if `wants_powers`, and otherwise the
    /// rest. If the home has a different value for any setting, its settings file is added to `kept`.
    pub(super) fn among(
        cx: &Context,
        theirs: DocumentMut,
        wants_powers: bool,
        kept: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let file = cx.home().config_file();
        let own = read_document(&file)?.unwrap_or_default();
        let mut new = theirs.clone();
        for (keys, value) in leaves(theirs.as_table()) {
            // A key that is not a declared setting counts as giving power. It is either a phrase, which can give any
            // words any meaning, or a price, which affects the spending cap.
            let key = keys.iter().take(2).cloned().collect::<Vec<_>>().join(".");
            let gives_power = cx.config().setting(&key).map_or(true, |setting| setting.gives_power);
            let own_value = get(own.as_table(), &keys);
            if own_value.is_some_and(|own_value| written(own_value) != written(value)) && !kept.contains(&file) {
                kept.push(file.clone());
            }
            if own_value.is_some() || gives_power != wants_powers {
                remove(new.as_table_mut(), &keys);
            }
        }
        Ok(Self(new))
    }

    /// Returns a `key = value` line for each setting.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        leaves(self.0.as_table())
            .into_iter()
            .map(|(keys, value)| format!("{} = {}", keys.join("."), written(value)))
    }

    pub(super) fn add(self, run: &mut Run) -> Result<()> {
        if self.lines().next().is_none() {
            return Ok(());
        }
        apply(
            run,
            SettingsChange {
                settings: self.0.to_string(),
                are_added: true,
            },
        )
    }
}

pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let done = SettingsChange::deserialize(&change.data).map_err(|_| change.unreadable())?;
    apply(
        run,
        SettingsChange {
            are_added: !done.are_added,
            ..done
        },
    )
}

/// Adds or removes the settings once the journal has the change. A setting that the owner has edited in the meantime is
/// left alone.
fn apply(run: &mut Run, change: SettingsChange) -> Result<()> {
    let file = run.home().config_file();
    let unreadable = |_| {
        Error::new(
            ErrorKind::Config,
            msg!("config-not-editable", path = &*run.home().config_file()),
        )
    };
    let settings: DocumentMut = change.settings.parse().map_err(unreadable)?;
    let read_own = move |file: &std::path::Path| {
        let text = read_text_file(file)?.unwrap_or_default();
        text.parse::<DocumentMut>()
            .map_err(|_| Error::new(ErrorKind::Config, msg!("config-not-editable", path = file)))
    };
    read_own(&file)?;
    run.change_outside(VERSION, serde_json::to_value(&change)?, move |cx| {
        let _lock = home::lock_folder(&cx.home().config)?;
        let mut own = read_own(&file)?;
        if change.are_added {
            merge(settings.as_table(), own.as_table_mut());
        } else {
            for (keys, value) in leaves(settings.as_table()) {
                if get(own.as_table(), &keys).map(written) == Some(written(value)) {
                    remove(own.as_table_mut(), &keys);
                }
            }
        }
        home::replace_file(&file, own.to_string())?;
        Ok(None)
    })
}
