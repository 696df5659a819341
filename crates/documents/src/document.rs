//! What reading a file gives.

use serde::{Deserialize, Serialize};

/// A file's text.
#[derive(Serialize, Deserialize)]
pub struct Document {
    /// The text, without a byte-order mark.
    pub text: String,
    /// What it was saved as: `PDF`, `docx`, `xlsx` or the name of an encoding.
    pub format: String,
}

/// The most that a compressed document may expand to, and the most text that is taken from one.
pub(crate) const MAX_EXPANDED_BYTES: usize = 32 << 20;
