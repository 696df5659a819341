//! Reads web pages and searches the web over plain HTTP. Pages that need scripts or clicks are left to the browser
//! plugin.

mod page;
mod search;
mod settings;

use guanjia_engine::config::Setting;
use guanjia_engine::{AnyTool, Audience, Plugin, Routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Web;

struct Web;

impl Plugin for Web {
    fn name(&self) -> &'static str {
        "web"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&page::ReadPage, &search::Search]
    }

    fn routing(&self) -> Routing {
        Routing::None("what it fetches is for a model to read; a search for the owner to look at is the desktop's")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }
}
