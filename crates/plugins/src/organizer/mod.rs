//! The organizer plugin, which tidies a folder: it makes a plan, asks the owner once, moves the files, and can undo
//! that.
//!
//! `planning` only reads, and every proposed move must pass one check, `Board::place`. `moving` renames files
//! within the folder and makes the subfolders that they need. It never overwrites anything, and uses no model.

mod moving;
mod name;
mod plan;
mod plan_file;
mod planning;
mod root;
mod settings;
mod show;
mod survey;
mod tools;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Diagnostics, Drafter, Roles, Ticker};
use guanjia_engine::services::drafts;
use guanjia_engine::{AnyTool, Audience, Check, Command, Context, Plugin, Route, Routing, Run, routing};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use tools::{apply, demo, organize, recover, revise, untick};

const NAME: &str = "organizer";

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Organizer;

struct Organizer;

impl Plugin for Organizer {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &organize::Organize,
            &organize::OrganizeFolder,
            &revise::Revise,
            &revise::Edit,
            &untick::List,
            &untick::Leave,
            &apply::MoveFiles,
            &apply::Save,
            &recover::Recover,
            &demo::Demo,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("organize", "organize").refined(organize::names_a_folder),
            Route::write("organize.revise", "revise_tidying").refined(revise::is_about_the_draft),
            Route::write("organize.edit", "edit_tidying").refined(revise::is_about_the_draft),
            Route::write("organize.recover", "recover_tidying"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["organize"],
            tool: "organize",
            positional: &["folder", "instruction"],
        }]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        moving::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            ticker: Some(&Self),
            diagnostics: Some(&Self),
            drafter: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Organizer {
    fn tick(&self, cx: &Context) -> Result<()> {
        moving::offer_recovery(cx)
    }
}

impl Diagnostics for Organizer {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        moving::interrupted(cx)
            .ok()
            .flatten()
            .map(|tidying| Check::Advice(tidying.offer()))
            .into_iter()
            .collect()
    }
}

impl Drafter for Organizer {
    fn open_draft(&self, cx: &Context) -> Option<&'static str> {
        drafts::is_open(cx, NAME).then_some(include_str!("in-hand.md"))
    }
}
