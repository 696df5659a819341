//! Tracks outside text: anything that neither the owner nor the program wrote, and that could hijack a model. A
//! conversation whose model has read some is exposed, and the gate judges that model's calls more strictly.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Outside text that a model has read, or that a result holds. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Exposure {
    /// Labels that tell the owner where the text came from.
    pub(crate) sources: Vec<String>,
    /// The links on the pages that were read. An exposed model may follow these without asking.
    pub(crate) links: BTreeSet<String>,
}

/// One source is enough to expose a conversation. Up to this many are kept, to be named when the owner is asked.
const MAX_SOURCES: usize = 8;

impl Exposure {
    pub(crate) fn is_clean(&self) -> bool {
        self.sources.is_empty()
    }

    pub(crate) fn add_source(&mut self, source: String) {
        if self.sources.len() < MAX_SOURCES && !self.sources.contains(&source) {
            self.sources.push(source);
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for source in other.sources {
            self.add_source(source);
        }
        self.links.extend(other.links);
    }
}
