//! The history plugin, which gives the owner the log, undo and redo. None of these tools is ever offered to a model.

mod log;
mod revert;

use guanjia_engine::{AnyTool, Audience, Command, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &History;

struct History;

impl Plugin for History {
    fn name(&self) -> &'static str {
        "history"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&revert::Undo, &revert::Redo, &log::Log]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("undo", "undo"),
            Route::write("redo", "redo"),
            Route::read("log", "show_log")
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["undo"],
                tool: "undo",
                positional: &["id"],
            },
            Command {
                path: &["redo"],
                tool: "redo",
                positional: &["id"],
            },
            Command {
                path: &["log"],
                tool: "show_log",
                positional: &[],
            },
        ]
    }
}
