//! The wordings plugin: what the owner picked when a sentence was unclear, so that they are not asked again.

mod tools;
mod wording;

use guanjia_engine::plugin::roles::{Roles, Wordings};
use guanjia_engine::{
    AnyTool, Arguments, Audience, Call, Command, Context, Plugin, RecordTable, Routing, Run, Tool, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use wording::Wording;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Learnt;

struct Learnt;

impl Plugin for Learnt {
    fn name(&self) -> &'static str {
        "wordings"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&tools::Learn, &tools::List, &tools::Remove]
    }

    fn routing(&self) -> Routing {
        Routing::None("a pick among choices teaches it, and subcommands do the rest")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["wording", "list"],
                tool: "list_wordings",
                positional: &[],
            },
            Command {
                path: &["wording", "remove"],
                tool: "remove_wording",
                positional: &["id"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Wording>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<Wording>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            wordings: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Wordings for Learnt {
    fn meaning_of(&self, cx: &Context, wording: &str) -> Result<Option<String>> {
        Ok(Wording::select(cx.db(), "WHERE wording = ?", [wording])?
            .pop()
            .map(|found| found.meaning))
    }

    fn learning(&self, wording: &str, meaning: &str) -> Call {
        let arguments =
            [("wording", wording), ("meaning", meaning)].map(|(name, value)| (name.to_owned(), value.into()));
        Call {
            tool: tools::Learn::NAME.to_owned(),
            arguments: Arguments::from_iter(arguments),
        }
    }
}
