//! Tracking outside text: anything that neither the owner nor the program wrote, and that could hijack a model.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Outside text that a model has read, or that a result holds. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Exposure {
    pub(crate) sources: Vec<String>,
    pub(crate) links: BTreeSet<String>,
}

/// One source is enough to expose; a question names this many.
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
