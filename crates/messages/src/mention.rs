//! References to records that the owner has been shown, from which the engine works out what "it" means.

use serde::{Deserialize, Serialize};

/// A record that was shown, so that the owner's next "it" or "the second one" can mean it. A stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    kind: String,
    id: i64,
}

impl Mention {
    /// The record of this `kind` with this `id`.
    pub fn new(kind: &str, id: i64) -> Self {
        Self {
            kind: kind.to_owned(),
            id,
        }
    }

    /// The name of the record's kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The record's id.
    pub fn id(&self) -> i64 {
        self.id
    }

    /// The record's id, if it is of this `kind`.
    pub fn id_if(&self, kind: &str) -> Option<i64> {
        (self.kind == kind).then_some(self.id)
    }
}
