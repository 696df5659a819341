//! guanjia (管家): say a sentence and it gets done.
//!
//! This crate is the front ends. Each sends inputs to the engine's conversation and draws the events that come back,
//! and holds no rule of its own.
//!
//! | Module | Job |
//! |---|---|
//! | [`cli`] | Where the program starts: one sentence or subcommand, or a plain chat |
//! | [`tui`] | The full-screen terminal interface |
//! | [`service`] | The background service, which rings reminders, runs jobs and answers chat apps |
//! | [`web`] | The web app's server, which the service runs |
//! | [`chat`] | The clients of Telegram, Discord and LINE |
//! | [`registry`] | The list of every plugin |
//! | [`environment`] | The variables, settings and home that the program was started with |

mod chat;
mod cli;
mod editor;
mod environment;
mod exit;
mod messages;
mod progress_bar;
mod registry;
mod service;
mod subcommands;
mod tui;
mod web;

guanjia_messages::declare_message_ids!();

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os().skip(1), std::env::vars_os()).into()
}
