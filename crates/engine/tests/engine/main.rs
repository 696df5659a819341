//! Core, driven through a conversation by a scripted model and a plugin made for testing.
#![allow(clippy::unwrap_used, clippy::panic)]

mod agent;
mod answers;
mod classifier;
mod compaction;
mod exposure;
mod lab;
mod store;
mod support;
mod table;
