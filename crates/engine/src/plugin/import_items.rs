//! What a plugin finds in a file that is being imported.

use guanjia_messages::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the plugins found in a source.
#[derive(Default, Serialize, Deserialize)]
pub struct ImportItems {
    /// What is not here yet.
    pub new: Vec<ImportItem>,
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
pub struct ImportItem {
    /// The plugin that takes it.
    pub plugin: String,
    /// What the owner is shown.
    pub label: String,
    /// What [`crate::plugin::Plugin::adopt`] is given.
    pub data: Value,
    /// What comes with it for other plugins, each with that plugin's name.
    #[serde(default)]
    pub(crate) attached: Vec<(String, Value)>,
}

impl ImportItems {
    /// Adds something new.
    pub fn add(&mut self, plugin: &str, label: String, data: impl Serialize) -> Result<()> {
        self.new.push(ImportItem {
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
