//! Extracts the text of a document for a tool. The parsing runs in a separate process, with limits on time and memory.

use std::time::Duration;

use guanjia_documents::{Document, Region};

use crate::plugin::Context;

/// The text in `bytes`, of which at least the first `chars` characters are read.
///
/// `None` if they are no document, or reading them takes longer than `patience` or too much memory.
pub fn read(cx: &Context, bytes: &[u8], chars: usize, patience: Duration) -> Option<Document> {
    if !guanjia_documents::is_packed(bytes) {
        return guanjia_documents::plain_from(bytes, owners_region(cx));
    }
    guanjia_documents::read_isolated(&cx.assistant.executable, bytes, chars, patience, || cx.is_cancelled())
}

/// The part of the world that the owner's time zone is in.
fn owners_region(cx: &Context) -> Region {
    let continent = cx.now().time_zone().iana_name().and_then(|name| name.split('/').next());
    match continent {
        Some("Africa" | "America" | "Atlantic" | "Australia" | "Europe" | "Pacific" | "US") => Region::Western,
        _ => Region::Chinese,
    }
}
