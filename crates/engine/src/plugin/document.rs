//! The type in which conversations and plugins' records are given to the index in [`crate::search`].

use guanjia_store::UnixTime;

use super::Outside;

/// One text in the search index.
#[derive(Clone)]
pub struct Document {
    /// [`crate::search::SAID`], [`crate::search::REPLIED`], or a record's kind.
    pub kind: String,
    /// The id of the turn or of the record.
    pub source: i64,
    /// When it was said or made.
    pub at: UnixTime,
    /// The full text.
    pub text: Outside<String>,
}
