//! The text layer of a PDF.

mod page;

use std::time::{Duration, Instant};

use lopdf::LoadOptions;

use crate::document::{Document, MAX_EXPANDED_BYTES};

const PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn read(bytes: &[u8], chars: usize) -> Option<Document> {
    let options = LoadOptions {
        max_decompressed_size: Some(MAX_EXPANDED_BYTES),
        ..LoadOptions::default()
    };
    let pdf = lopdf::Document::load_mem_with_options(bytes, options).ok()?;
    let started = Instant::now();
    let mut text = String::new();
    let mut has_words = false;
    for (page, id) in pdf.get_pages() {
        if has_words && text.len() / 4 > chars {
            break;
        } else if started.elapsed() > PATIENCE || text.len() > MAX_EXPANDED_BYTES {
            text += &format!("[Not read from page {page} on: the file is too large.]\n");
            break;
        }
        let words = page::text_of(&pdf, id).unwrap_or_default();
        has_words |= !words.trim().is_empty();
        let words = if words.trim().is_empty() {
            "[No text could be read on this page.]"
        } else {
            words.trim()
        };
        text += &format!("[Page {page}]\n{words}\n");
    }
    has_words.then_some(Document {
        text,
        format: "PDF".to_owned(),
    })
}
