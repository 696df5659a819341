//! What a capability declares about itself.

mod agenda;
pub(crate) mod arguments;
mod arrivals;
mod assistant;
pub(crate) mod context;
mod document;
pub mod lookup;
pub mod mirror;
mod overview;
mod record;
mod registry;
mod routing;
mod run;
pub mod shared_state;
mod tool;

pub use agenda::{Agenda, Appointment, Stretch, Task};
pub use arrivals::{Arrival, Arrivals};
pub use assistant::{Asker, Assistant, Parts};
pub use context::Context;
pub use document::Document;
pub use mirror::{Dated, Mirror};
pub use record::{AnyRecord, Authority, Record, RecordTable, table_of};
pub use registry::Registry;
pub use run::{Deed, Run};
pub use shared_state::Kept;
pub use tool::{AnyTool, Offer, Prepared, Tool};

use guanjia_messages::{Msg, Result, View, Wording};
use guanjia_store::journal::Change;
use jiff::civil::Date;

use crate::config::Setting;
use crate::protocol::Audience;

pub use overview::{Line, Section, Step};
pub use routing::{Command, Route, Routing, Rules};

/// A capability. Core and other plugins know it only through this.
pub trait Plugin: Sync {
    /// Its name in the journal, the schema versions, the prompts and the message `examples-NAME`.
    fn name(&self) -> &'static str;

    /// Who may use it.
    fn audience(&self) -> Audience;

    /// Its tools.
    fn tools(&self) -> &'static [&'static dyn AnyTool];

    /// How sentences reach it.
    fn routing(&self) -> Routing;

    /// Its messages; see [`guanjia_messages::wording!`].
    fn wording(&self) -> Wording;

    /// What the agent should know about it beyond its tools' descriptions.
    fn prompt(&self) -> &'static str {
        ""
    }

    /// [`Plugin::prompt`], for one whose advice depends on the settings.
    fn advice(&self, _cx: &Context) -> String {
        self.prompt().to_owned()
    }

    /// Whether the owner has connected what it needs. Until then it is left out of prompts and of the brief.
    fn is_set_up(&self, _cx: &Context) -> bool {
        true
    }

    /// Whether `guanjia mcp` offers its tools to other assistants.
    fn serves_mcp(&self) -> bool {
        false
    }

    /// How to copy new reminders and events to another app, if the owner wants that.
    fn mirror(&self, _cx: &Context) -> Option<crate::plugin::Mirror> {
        None
    }

    /// A line for the classifier and the agent while it has a draft that the next message may be about. Its tools are
    /// then offered first.
    fn in_hand(&self, _cx: &Context) -> Option<&'static str> {
        None
    }

    /// Its subcommands.
    fn commands(&self) -> &'static [Command] {
        &[]
    }

    /// Its keys in `config.toml`.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

    /// The SQL that builds its tables, oldest first. One that has been released is never edited.
    fn migrations(&self) -> &'static [&'static str] {
        &[]
    }

    /// Its kinds of record, each from [`crate::plugin::table_of`]. Imports, restores and recoveries work from these.
    fn records(&self) -> &'static [&'static dyn crate::plugin::RecordTable] {
        &[]
    }

    /// Drops what has expired. It runs about once an hour while the program is in use.
    fn maintain(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Reverts one of its changes; usually `run.revert::<ItsRecord>(change)`.
    fn revert(&self, _run: &mut Run, change: &Change) -> Result<()> {
        Err(change.unreadable())
    }

    /// Run when the service starts, and again when the zone changes or the clock is put back.
    fn start(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Work that only the service does, and that may take long. It runs every second, apart from the ticks, and must
    /// return soon once [`Context::is_cancelled`].
    fn work(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Run every second by the service, or else by open terminals and before each command. It must be quick.
    fn tick(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// The work `id` that it began with `subprocess::start`, in that process.
    fn carry_out(&self, _cx: &Context, _id: i64) -> Result<()> {
        Ok(())
    }

    /// What it has finished for this conversation and not yet told its model.
    fn news(&self, _cx: &Context) -> Result<Vec<serde_json::Value>> {
        Ok(Vec::new())
    }

    /// Deletes what it keeps of the words of a conversation that is being deleted for good.
    fn forget(&self, _run: &mut Run, _conversation: i64) -> Result<()> {
        Ok(())
    }

    /// Its dated items between two days, or simply the next ones, for other plugins' overviews.
    fn coming(&self, _cx: &Context, _days: Option<(Date, Date)>) -> Result<Option<Section>> {
        Ok(None)
    }

    /// Its events that touch `stretch`. See `schedule::agenda`.
    fn events(&self, _cx: &Context, _stretch: Stretch) -> Result<Agenda> {
        Ok(Agenda::default())
    }

    /// Its tasks that are open, or were finished at `since` or later. See `schedule::tasks`.
    fn tasks(&self, _cx: &Context, _since: i64) -> Result<Vec<Task>> {
        Ok(Vec::new())
    }

    /// All of its records that a search should find.
    fn documents(&self, _cx: &Context) -> Result<Vec<crate::plugin::Document>> {
        Ok(Vec::new())
    }

    /// The name and text of each file that it adds to an export, for other programs to read.
    fn exports(&self, _cx: &Context) -> Result<Vec<(&'static str, String)>> {
        Ok(Vec::new())
    }

    /// Adds to `found` what it would import from `source`: another program's file or folder. It only reads.
    fn arrivals(&self, _cx: &Context, _source: &std::path::Path, _found: &mut crate::plugin::Arrivals) -> Result<()> {
        Ok(())
    }

    /// Stores one of its [`Plugin::arrivals`].
    fn adopt(&self, _run: &mut Run, _data: serde_json::Value) -> Result<()> {
        Ok(())
    }

    /// Words that `message` must get, whoever sent it and wherever it then goes.
    fn interject(&self, _cx: &Context, _message: &str) -> Option<View> {
        None
    }

    /// Its part of the daily brief.
    fn brief_step(&self) -> Option<Step> {
        None
    }

    /// What it knows about the owner, newest first. Never outside text.
    fn profile(&self, _cx: &Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Its lines in `guanjia doctor`.
    fn checks(&self, _cx: &Context) -> Vec<Check> {
        Vec::new()
    }
}

/// A finding of `guanjia doctor`.
pub enum Check {
    /// All is well.
    Good(Msg),
    /// It works, but could be better.
    Advice(Msg),
    /// It does not work.
    Bad(Msg),
}
