//! Moving in and out: other programs' data, which each plugin takes its own part of, and the whole home as plain files.

mod archive;
mod readable;

use std::path::Path;

pub use archive::{import_archive, is_archive};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Context, Error, Result, Run, documents, msg};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// What the plugins found in a source.
#[derive(Default, Serialize, Deserialize)]
pub struct Arrivals {
    /// What is not here yet.
    pub new: Vec<Arrival>,
    /// How many things are here already.
    pub known: usize,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

/// One thing to import.
#[derive(Serialize, Deserialize)]
pub struct Arrival {
    /// The plugin that takes it.
    pub plugin: String,
    /// What the owner is shown.
    pub label: String,
    /// What [`crate::Plugin::adopt`] is given.
    pub data: Value,
}

impl Arrivals {
    /// Adds something new.
    pub fn add(&mut self, plugin: &str, label: String, data: impl Serialize) -> Result<()> {
        self.new.push(Arrival { plugin: plugin.to_owned(), label, data: serde_json::to_value(data)? });
        Ok(())
    }
}

/// The text of a file that is being imported, in any common encoding; `None` if there is no such file.
pub fn text_of(path: &Path) -> Result<Option<String>> {
    let Some(about) = std::fs::metadata(path).ok().filter(|about| about.is_file()) else { return Ok(None) };
    if about.len() > MAX_SOURCE_BYTES {
        return Err(Error::invalid(msg!("file-too-large", path = path, limit = MAX_SOURCE_BYTES >> 20)));
    }
    let bytes = std::fs::read(path).map_err(|error| Error::io(path, &error))?;
    let text = documents::plain(&bytes).ok_or_else(|| Error::invalid(msg!("import-not-text", path = path)))?.text;
    Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n")))
}

impl Context<'_> {
    /// What the plugins would take from `source`, a file or a folder.
    pub fn arrivals(&self, source: &Path) -> Result<Arrivals> {
        let mut found = Arrivals::default();
        self.registry().plugins().try_for_each(|plugin| plugin.arrivals(self, source, &mut found)).map(|()| found)
    }
}

impl Run<'_> {
    /// Has each arrival's plugin store it, as that plugin's change.
    pub fn adopt(&mut self, arrivals: Vec<Arrival>) -> Result<()> {
        let own = self.plugin;
        for arrival in arrivals {
            let Some(plugin) = self.registry().plugin(&arrival.plugin) else { continue };
            self.plugin = plugin.name();
            plugin.adopt(self, arrival.data)?;
        }
        self.plugin = own;
        Ok(())
    }
}
