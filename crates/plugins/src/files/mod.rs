//! The files plugin: tools that read and write files in the workspace, which is the only folder that a model can see.

mod formulas;
mod import;
mod read;
mod send;

mod workspace;
mod write;

use std::borrow::Cow;

use guanjia_engine::{AnyTool, Audience, Context, Plugin, Routing, Run};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;

pub(crate) const PLUGIN: &dyn Plugin = &Files;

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
            &read::Search,
            &write::Edit,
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

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(include_str!("prompt.md"))
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        guanjia_engine::file_history::revert(run, change)
    }
}
