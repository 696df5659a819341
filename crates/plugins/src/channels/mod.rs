//! The channels plugin: the settings of the chat apps, and who is paired with the assistant in each. Messages are sent
//! and received by the background service, not here.

mod pairing;
pub mod settings;

use guanjia_engine::chats::{Contact, Invitation};
use guanjia_engine::config::Setting;
use guanjia_engine::{AnyTool, Audience, Command, Plugin, RecordTable, Routing, Run, table_of};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Channels;

struct Channels;

impl Plugin for Channels {
    fn name(&self) -> &'static str {
        "channels"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&pairing::Invite, &pairing::Redeem, &pairing::List, &pairing::Unpair]
    }

    fn routing(&self) -> Routing {
        Routing::None("who may speak to the assistant is decided only at its own command line")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["channel", "pair"],
                tool: "pair_channel",
                positional: &["channel"],
            },
            Command {
                path: &["channel", "list"],
                tool: "list_contacts",
                positional: &[],
            },
            Command {
                path: &["channel", "unpair"],
                tool: "unpair_contact",
                positional: &["id"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Contact>()] }
    }

    /// Reverts a change to a contact or to an invitation. Only a contact has a `sender` field.
    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        if ["before", "after"]
            .iter()
            .any(|side| change.data[side].get("sender").is_some())
        {
            run.revert::<Contact>(change)
        } else {
            run.revert::<Invitation>(change)
        }
    }
}
