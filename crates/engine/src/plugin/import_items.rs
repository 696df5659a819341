//! The items that plugins find in another program's file or folder. Each [`Importer`](crate::plugin::roles::Importer)
//! adds to the list, and stores its items once the import goes ahead.

use guanjia_messages::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the plugins found in a source.
#[derive(Default, Serialize, Deserialize)]
pub struct ImportItems {
    /// The items that are not stored yet.
    pub new: Vec<ImportItem>,
    /// How many of the source's items are already stored.
    pub known: usize,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// A suggestion of another way to import the source, which is shown when the owner is asked to confirm.
    #[serde(default)]
    pub offer: Option<String>,
}

/// One thing to import.
#[derive(Serialize, Deserialize)]
pub struct ImportItem {
    /// The name of the plugin that will store the item.
    pub plugin: String,
    /// What the owner is shown.
    pub label: String,
    /// The value that is passed to [`Importer::store`](crate::plugin::roles::Importer::store).
    pub data: Value,
    /// Related data for other plugins to store, each with that plugin's name.
    #[serde(default)]
    pub(crate) attached: Vec<(String, Value)>,
}

impl ImportItems {
    /// Adds an item for `plugin` to store.
    pub fn add(&mut self, plugin: &str, label: String, data: impl Serialize) -> Result<()> {
        self.new.push(ImportItem {
            plugin: plugin.to_owned(),
            label,
            data: serde_json::to_value(data)?,
            attached: Vec::new(),
        });
        Ok(())
    }

    /// Attaches `data` for `plugin` to the item that was added last. For example, a todo brings its reminder this way.
    pub fn attach(&mut self, plugin: &str, data: Value) {
        if let Some(last) = self.new.last_mut() {
            last.attached.push((plugin.to_owned(), data));
        }
    }
}
