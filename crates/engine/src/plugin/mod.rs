//! The plugin API. A plugin implements [`Plugin`] to declare its [`Tool`]s, routing, records and settings. Its tools
//! read through a [`Context`] and make changes through a [`Run`].

mod agenda;
pub(crate) mod arguments;
mod assistant;
pub(crate) mod context;
mod document;
mod import_items;
pub mod lookup;
pub mod mirror;
mod outside;
mod overview;
pub mod record;
mod registry;
pub mod roles;
mod routing;
mod run;
pub mod shared_state;
mod tool;

pub use agenda::{Agenda, Occurrence, Task, TimeRange};
pub use assistant::{Assistant, Dependencies, PromptFn};
pub use context::Context;
pub use document::Document;
pub use import_items::{ImportItem, ImportItems};
pub use mirror::{Dated, Mirror};
pub use record::{AnyRecord, Authority, Record, RecordTable, table_of};
pub use registry::Registry;
pub(crate) use run::FollowUp;
pub use run::{ExternalOutcome, Run};
pub use shared_state::SharedState;
pub use tool::{AnyTool, Offer, Prepared, PreparedJson, ResultSchema, Tool};

use std::borrow::Cow;

use guanjia_messages::{MessageFiles, Result};
use guanjia_store::journal::Change;
use roles::Roles;

use crate::config::Setting;
use crate::protocol::Audience;

pub use outside::Outside;
pub use overview::{Line, Section, Step};
pub use roles::Check;
pub use routing::{Command, Route, Routing, Rules};

/// One capability, such as todos or the weather. The engine and other plugins know it only through this trait.
///
/// This trait holds what any plugin may have. Hooks that only a few plugins need are listed in [`Roles`].
pub trait Plugin: Sync {
    /// Its name in the journal, the schema versions and the prompts. It is stored, so it never changes.
    fn name(&self) -> &'static str;

    /// Who may use it.
    fn audience(&self) -> Audience;

    /// Its tools.
    fn tools(&self) -> &'static [&'static dyn AnyTool];

    /// How sentences reach it without the agent, or why they do not.
    fn routing(&self) -> Routing;

    /// Its messages in both languages, usually from [`guanjia_messages::message_files!`].
    fn message_files(&self) -> MessageFiles;

    /// Its section of the agent's prompt: what the agent should know beyond the tools' descriptions.
    fn prompt(&self, _cx: &Context) -> Cow<'static, str> {
        Cow::Borrowed("")
    }

    /// Whether the owner has connected what it needs. Until then it is left out of prompts and of the brief.
    fn is_set_up(&self, _cx: &Context) -> bool {
        true
    }

    /// Its subcommands.
    fn commands(&self) -> &'static [Command] {
        &[]
    }

    /// Its keys in `config.toml`.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

    /// The SQL that builds its tables, oldest first. A migration that has been released is never edited.
    fn migrations(&self) -> &'static [&'static str] {
        &[]
    }

    /// Its kinds of record, each from [`table_of`]. Imports, restores and recoveries work from this list.
    fn records(&self) -> &'static [&'static dyn RecordTable] {
        &[]
    }

    /// Reverts one of its changes, for an undo or a redo. For a record, call `run.revert::<ItsRecord>(change)`.
    fn revert(&self, _run: &mut Run, change: &Change) -> Result<()> {
        Err(change.unreadable())
    }

    /// The optional traits from [`roles`] that it implements.
    fn roles(&self) -> Roles {
        Roles::default()
    }
}
