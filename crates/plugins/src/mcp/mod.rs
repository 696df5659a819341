//! Lets a model use other programs' tools over MCP (the Model Context Protocol). Every call needs the owner's approval
//! unless the owner has marked the tool as read-only in `mcp.json`. A server's own claim that a tool is read-only is
//! ignored.

mod client;
mod servers;
mod settings;
mod tools;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Diagnostics, Roles};
use guanjia_engine::{AnyTool, Audience, Check, Context, Plugin, Routing};
use guanjia_messages::{MessageFiles, message_files, msg};
use servers::Server;

pub(crate) const PLUGIN: &dyn Plugin = &Mcp;

struct Mcp;

impl Plugin for Mcp {
    fn name(&self) -> &'static str {
        "mcp"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&tools::List, &tools::Call]
    }

    fn routing(&self) -> Routing {
        Routing::None("only a model can tell what another program's tools are for")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn is_set_up(&self, cx: &Context) -> bool {
        servers::file(cx).exists()
    }

    fn prompt(&self, cx: &Context) -> Cow<'static, str> {
        let names: Vec<String> = Server::all(cx).unwrap_or_default().into_keys().collect();
        guanjia_messages::text::shorten(&format!("The owner's MCP servers: {}.", names.join(", ")), 300).into()
    }

    fn roles(&self) -> Roles {
        Roles {
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Diagnostics for Mcp {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let check = |(name, server): (String, Server)| {
            let listed = client::list(cx, &name, &server);
            listed.map_or_else(
                |error| Check::Bad(error.message),
                |tools| Check::Good(msg!("mcp-works", name = name, count = tools.len())),
            )
        };
        Server::all(cx).map_or_else(
            |error| vec![Check::Bad(error.message)],
            |all| all.into_iter().map(check).collect(),
        )
    }
}
