//! Extracts the text of a document for a tool. The parsing runs in a separate process, with limits on time and memory.

use std::time::Duration;

use crate::plugin::Context;

/// The text in `bytes`, of which at least the first `chars` characters are read.
///
/// `None` if they are no document, or reading them takes longer than `patience` or too much memory.
pub fn read(cx: &Context, bytes: &[u8], chars: usize, patience: Duration) -> Option<guanjia_documents::Document> {
    guanjia_documents::read_isolated(&cx.assistant.executable, bytes, chars, patience, || cx.is_cancelled())
}
