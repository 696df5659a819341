//! The eight plugins that work on todos, reminders and events. The [`agenda`] module says how they fit together.
//!
//! They are half of all the plugins' code. With a crate of their own, a change to a plugin rebuilds only its own
//! half. The binary's `registry.rs` lists them with the rest.

pub mod agenda;

guanjia_messages::declare_message_ids!();
