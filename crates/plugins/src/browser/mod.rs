//! The assistant's own browser. A model reads each page as text, and operates its controls by number.
//!
//! Three modules limit the harm that a page can do. `care` decides which actions need the owner's approval. `watch`
//! holds back the requests that a page sends after an unapproved click. `proxy` checks every connection with the
//! address guard.

mod care;
mod chrome;
mod entry;
mod page;
mod proxy;
mod settings;
mod state;
mod tools;
mod watch;

use guanjia_engine::config::Setting;
use guanjia_engine::{AnyTool, Audience, Command, Plugin, Routing};
use guanjia_messages::{MessageFiles, message_files};
use tools::{act, login, look, release};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Browser;

struct Browser;

impl Plugin for Browser {
    fn name(&self) -> &'static str {
        "browser"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &look::Browse,
            &act::Click,
            &act::Type,
            &act::Select,
            &act::Upload,
            &look::Look,
            &login::Login,
            &release::Release,
        ]
    }

    fn routing(&self) -> Routing {
        Routing::None("each step on a page depends on what a model has read there")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["browser", "login"],
            tool: "browser_login",
            positional: &["url"],
        }]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }
}
