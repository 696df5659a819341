//! The shell plugin, which runs commands in the workspace or an open folder, inside the kernel's sandbox.

mod confinement;
mod execute;
mod grants;
mod process;
mod settings;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Claim, Claimant, Diagnostics, Roles};
use guanjia_engine::services::files::Allowance;
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, Record, RecordTable, Routing, Run, file_history, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_platform::{Os, sandbox};
use guanjia_store::journal::Change;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Shell;

/// The programs that a model is told of, if they are installed.
const USUAL_PROGRAMS: &str = "python3 node git make cc jq sqlite3 gnuplot pandoc ffmpeg convert pdftotext unzip curl";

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
        let system = match Os::CURRENT {
            Os::Linux => "Linux",
            Os::MacOs => "macOS",
        };
        let programs: Vec<&str> = USUAL_PROGRAMS
            .split(' ')
            .filter(|name| sandbox::has_program(name))
            .collect();
        format!("execute runs sh on {system}, offline, with: {}.", programs.join(" ")).into()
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
            claimant: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Claimant for Shell {
    fn claim(&self, cx: &Context, _: &str) -> Claim {
        let has_folders = Allowance::of(cx).is_ok_and(|allowance| !allowance.folders.is_empty());
        if has_folders { Claim::Likely } else { Claim::None }
    }
}

impl Diagnostics for Shell {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        vec![if !sandbox::is_available() {
            Check::Advice(msg!("shell-no-sandbox"))
        } else if sandbox::is_complete(cx.executable()) {
            Check::Good(msg!("shell-sandbox"))
        } else {
            Check::Advice(msg!("shell-sandbox-without-mounts"))
        }]
    }
}
