//! Sentences and notices, read with no I/O.
#![allow(clippy::unwrap_used)]

mod any_text;
mod notices;
