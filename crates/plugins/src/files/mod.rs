//! The files plugin: tools that read and change files in the workspace and in the folders that the owner has opened.

mod formulas;
mod import;
mod open;
mod read;
mod relocate;
mod send;
mod write;

use std::borrow::Cow;

use guanjia_engine::plugin::roles::{Claim, Claimant, Roles};
use guanjia_engine::services::files::Allowance;
use guanjia_engine::{AnyTool, Audience, Context, Plugin, Routing, Run};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Files;

struct Files;

impl Plugin for Files {
    fn name(&self) -> &'static str {
        "files"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &read::Read,
            &write::Write,
            &read::List,
            &write::Edit,
            &read::Search,
            &open::OpenFolder,
            &relocate::Move,
            &relocate::Copy,
            &relocate::Trash,
            &import::Import,
            &send::Send,
        ]
    }

    fn routing(&self) -> Routing {
        Routing::None("work on files always needs a model to say what to do with them")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, cx: &Context) -> Cow<'static, str> {
        let workspace = cx.home().workspace();
        let mut prompt = format!("For file tools / is your workspace, really {}.", workspace.display());
        let allowance = Allowance::of(cx).unwrap_or_default();
        if allowance.folders.is_empty() {
            prompt += " Reach the owner's files with open_folder(folder).";
        }
        for open in &allowance.folders {
            prompt += &match &open.only {
                Some(names) => format!(" In {} you can use {names:?} and save beside.", open.path.display()),
                None => format!(" {} is open.", open.path.display()),
            };
        }
        if allowance.current().is_some() {
            prompt += " Relative paths and commands start in the last open folder. Each reply that changes it needs \
                a yes, so make such calls together.";
        }
        prompt.into()
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        guanjia_engine::file_history::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            claimant: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Claimant for Files {
    fn claim(&self, cx: &Context, _: &str) -> Claim {
        let has_folders = Allowance::of(cx).is_ok_and(|allowance| !allowance.folders.is_empty());
        if has_folders { Claim::Likely } else { Claim::None }
    }
}
