//! Moving in and out: other programs' data, which each plugin takes its own part of, and the whole home as plain files.

mod export;
mod merge;
mod readable;

use std::path::Path;

pub use export::{export, is_export};
pub use merge::{Additions, Export, revert};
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
    /// Another way to take the source, which the question offers.
    #[serde(default)]
    pub offer: Option<String>,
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
    /// What comes with it for other plugins, each with that plugin's name.
    #[serde(default)]
    attached: Vec<(String, Value)>,
}

impl Arrivals {
    /// Adds something new.
    pub fn add(&mut self, plugin: &str, label: String, data: impl Serialize) -> Result<()> {
        self.new.push(Arrival {
            plugin: plugin.to_owned(),
            label,
            data: serde_json::to_value(data)?,
            attached: Vec::new(),
        });
        Ok(())
    }

    /// Has `plugin` take `data` along with what was added last, as a todo brings its reminder.
    pub fn attach(&mut self, plugin: &str, data: Value) {
        if let Some(last) = self.new.last_mut() {
            last.attached.push((plugin.to_owned(), data));
        }
    }
}

/// The bytes of a file that is being imported; `None` if there is no such file.
pub fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(about) = std::fs::metadata(path).ok().filter(|about| about.is_file()) else { return Ok(None) };
    if about.len() > MAX_SOURCE_BYTES {
        return Err(Error::invalid(msg!("file-too-large", path = path, limit = MAX_SOURCE_BYTES >> 20)));
    }
    std::fs::read(path).map(Some).map_err(|error| Error::io(path, &error))
}

/// The text of such a file, in any common encoding.
pub fn text_of(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = bytes_of(path)? else { return Ok(None) };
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
            for (name, data) in std::iter::once((arrival.plugin, arrival.data)).chain(arrival.attached) {
                let Some(plugin) = self.registry().plugin(&name) else { continue };
                self.plugin = plugin.name();
                plugin.adopt(self, data)?;
            }
        }
        self.plugin = own;
        Ok(())
    }
}
