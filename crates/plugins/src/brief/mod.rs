//! The daily brief plugin. Other plugins each contribute a section through the `BriefSection` role, and `workflow` puts
//! the sections together.

mod workflow;

use guanjia_engine::{AnyTool, Audience, Command, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Brief;

struct Brief;

impl Plugin for Brief {
    fn name(&self) -> &'static str {
        "brief"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&workflow::DailyBrief]
    }

    fn routing(&self) -> Routing {
        routing![Route::read("brief", "daily_brief")]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["brief"],
            tool: "daily_brief",
            positional: &[],
        }]
    }
}
