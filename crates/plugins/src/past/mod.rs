//! The plugin for past conversations: searching them, reading them, and deleting one permanently.

mod conversations;
mod hit;
mod search;

use std::borrow::Cow;

use guanjia_engine::{AnyTool, Audience, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Past;

struct Past;

impl Plugin for Past {
    fn name(&self) -> &'static str {
        "past"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &search::Search,
            &conversations::List,
            &conversations::Read,
            &conversations::Delete,
        ]
    }

    fn routing(&self) -> Routing {
        routing![Route::read("past.search", "search_past")]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed("Search for what was said earlier; quote it with its date.")
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["search"],
                tool: "search_past",
                positional: &["words"],
            },
            Command {
                path: &["conversation", "list"],
                tool: "list_conversations",
                positional: &[],
            },
            Command {
                path: &["conversation", "show"],
                tool: "read_conversation",
                positional: &["id"],
            },
            Command {
                path: &["conversation", "delete"],
                tool: "delete_conversation",
                positional: &["id"],
            },
        ]
    }
}
