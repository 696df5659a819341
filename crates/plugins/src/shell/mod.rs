//! The shell plugin, which runs commands in the workspace inside the kernel's sandbox.

mod execute;
mod grants;
mod process;
mod settings;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Diagnostics, Roles};
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, Record, RecordTable, Routing, Run, file_history, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_platform::{Os, sandbox};
use guanjia_store::journal::Change;

pub(crate) const PLUGIN: &dyn Plugin = &Shell;

struct Shell;

impl Plugin for Shell {
    fn name(&self) -> &'static str {
        "shell"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&execute::Execute, &grants::List, &grants::Add, &grants::Revoke]
    }

    fn routing(&self) -> Routing {
        Routing::None("a command is written by a model, and a grant is typed exactly")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(match Os::CURRENT {
            Os::Linux => include_str!("prompt-linux.md"),
            Os::MacOs => include_str!("prompt-macos.md"),
        })
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["grants", "list"],
                tool: "list_grants",
                positional: &[],
            },
            Command {
                path: &["grants", "add"],
                tool: "add_grant",
                positional: &["prefix"],
            },
            Command {
                path: &["grants", "revoke"],
                tool: "revoke_grant",
                positional: &["id"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<grants::Grant>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        if change.version == <grants::Grant as Record>::VERSION {
            run.revert::<grants::Grant>(change)
        } else {
            file_history::revert(run, change)
        }
    }

    fn roles(&self) -> Roles {
        Roles {
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Diagnostics for Shell {
    fn checks(&self, _: &Context) -> Vec<Check> {
        vec![if sandbox::is_available() {
            Check::Good(msg!("shell-sandbox"))
        } else {
            Check::Advice(msg!("shell-no-sandbox"))
        }]
    }
}
