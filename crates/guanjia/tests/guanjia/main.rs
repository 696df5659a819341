//! The real binary, in a cleared environment and a scratch home, against servers on loopback.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod backends;
mod command_line;
mod counterparts;
mod everyday;
mod faults;
mod files;
mod messages;
mod reminders;
mod routing;
mod server;
mod settings;
mod shell;
mod spending;
mod support;
mod todos;
mod undo;
mod weather;
