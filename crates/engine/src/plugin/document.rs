//! The type in which conversations and plugins' records are given to the index in [`crate::search`].

/// One text in the search index.
#[derive(Clone)]
pub struct Document {
    /// [`crate::search::SAID`], [`crate::search::REPLIED`], or a record's kind.
    pub kind: String,
    /// The id of the turn or of the record.
    pub source: i64,
    /// When it was said or made.
    pub at: i64,
    /// The full text.
    pub text: String,
    /// Where the text came from, if it is outside text (written by neither the owner nor the program).
    pub outside: Option<String>,
}
