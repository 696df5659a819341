//! What a plugin gives the search index.

/// A text that can be found.
#[derive(Clone)]
pub struct Document {
    /// [`SAID`], [`REPLIED`], or a record's kind.
    pub kind: String,
    /// The turn, or the record's id.
    pub source: i64,
    /// When it was said or made.
    pub at: i64,
    /// All of it.
    pub text: String,
    /// Where it is from, if it is outside text.
    pub outside: Option<String>,
}
