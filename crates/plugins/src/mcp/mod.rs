//! Lets a model use other programs' tools over MCP (the Model Context Protocol). Every call needs the owner's approval
//! unless the owner has marked the tool as read-only in `mcp.json`. A server's own claim that a tool is read-only is
//! ignored.

mod client;
mod login;
mod manage;
mod servers;
mod settings;
mod tools;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Claim, Claimant, Diagnostics, Housekeeper, Roles};
use guanjia_engine::services::secrets;
use guanjia_engine::{AnyTool, Audience, Check, Context, Plugin, Routing, Run};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;
use guanjia_when::text::fold;
use servers::Server;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Mcp;

/// Servers are often called these, but a message that has one is as likely an everyday request.
const EVERYDAY_NAMES: &str = "time memory calendar weather todo todos task tasks reminders notes search fetch files work home \
    shopping 行事历 待办 提醒 天气 工作";

struct Mcp;

impl Plugin for Mcp {
    fn name(&self) -> &'static str {
        "mcp"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &tools::List,
            &tools::Call,
            &manage::Add,
            &manage::ListServers,
            &manage::Remove,
            &manage::Login,
        ]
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

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        manage::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            claimant: Some(&Self),
            housekeeper: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Claimant for Mcp {
    /// A message is surely for a server if it says to do something in, on or with it.
    fn claim(&self, cx: &Context, message: &str) -> Claim {
        let message = fold(message).replace(|c: char| c.is_ascii_punctuation() && !"-_".contains(c), " ") + " ";
        let mut claim = Claim::None;
        for name in Server::all(cx).unwrap_or_default().keys().map(|name| fold(name)) {
            for (before, after) in message
                .match_indices(&name)
                .filter_map(|(at, _)| Some((message.get(..at)?, message.get(at + name.len()..)?)))
            {
                let is_latin = |c: char| c.is_ascii_alphanumeric();
                if before.ends_with(is_latin) || after.starts_with(is_latin) {
                    continue;
                }
                let before = format!(" {}", before.trim_end().trim_end_matches(" my"));
                let leads = [
                    " in", " into", " on", " to", " from", " via", " with", " using", "到", "在", "用", "从", "进",
                ];
                let is_pointed_at = leads.iter().any(|lead| before.ends_with(lead));
                let asks_for_a_ring = ["remind", "提醒"].iter().any(|word| before.contains(word));
                if is_pointed_at && !asks_for_a_ring && !EVERYDAY_NAMES.split_whitespace().any(|word| word == name) {
                    return Claim::Sure;
                }
                claim = Claim::Likely;
            }
        }
        claim
    }
}

impl Housekeeper for Mcp {
    fn drop_expired(&self, cx: &Context) -> Result<()> {
        secrets::erase_unused(cx, manage::ENTRY_SECRET, &[])
    }
}

impl Diagnostics for Mcp {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let check = |(name, server): (String, Server)| {
            let listed = client::list(cx, &name, &server);
            listed.map_or_else(
                |error| Check::Bad(error.message),
                |listed| Check::Good(msg!("mcp-works", name = name, count = listed.tools.len())),
            )
        };
        Server::all(cx).map_or_else(
            |error| vec![Check::Bad(error.message)],
            |all| all.into_iter().map(check).collect(),
        )
    }
}
