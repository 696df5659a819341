//! Optional hooks that only some plugins have. Each is a small trait, and a plugin lists its own in [`Roles`].
//!
//! Plugins also use each other this way: the brief asks every [`BriefSection`], and never names the weather plugin.

use std::path::Path;

use guanjia_messages::{Mention, Msg, Result, View};
use guanjia_store::{ConversationId, UnixTime};
use jiff::civil::Date;
use serde_json::Value;

use super::{Agenda, Context, Document, ImportItems, Mirror, Run, Step, Task, TimeRange};
use crate::protocol::Call;

/// The roles of one plugin: `Roles { ticker: Some(&Self), ..Roles::default() }`.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "each field is described by its trait")]
pub struct Roles {
    /// Whether `guanjia mcp` offers the plugin's tools to other assistants.
    pub serves_mcp: bool,
    pub ticker: Option<&'static dyn Ticker>,
    pub worker: Option<&'static dyn Worker>,
    pub rescheduler: Option<&'static dyn Rescheduler>,
    pub housekeeper: Option<&'static dyn Housekeeper>,
    pub task_runner: Option<&'static dyn TaskRunner>,
    pub event_source: Option<&'static dyn EventSource>,
    pub task_source: Option<&'static dyn TaskSource>,
    pub referents: Option<&'static dyn Referents>,
    pub wordings: Option<&'static dyn Wordings>,
    pub searchable: Option<&'static dyn Searchable>,
    pub exporter: Option<&'static dyn Exporter>,
    pub importer: Option<&'static dyn Importer>,
    pub claimant: Option<&'static dyn Claimant>,
    pub recognizer: Option<&'static dyn Recognizer>,
    pub reviser: Option<&'static dyn Reviser>,
    pub scanner: Option<&'static dyn Scanner>,
    pub interjector: Option<&'static dyn Interjector>,
    pub brief_section: Option<&'static dyn BriefSection>,
    pub profile_source: Option<&'static dyn ProfileSource>,
    pub diagnostics: Option<&'static dyn Diagnostics>,
    pub status_source: Option<&'static dyn StatusSource>,
    pub drafter: Option<&'static dyn Drafter>,
    pub mirror: Option<&'static dyn MirrorTarget>,
}

/// Has something to do on time, such as ringing reminders.
pub trait Ticker {
    /// Called every second by the service. With no service, open terminals and each command call it. It must be quick.
    fn tick(&self, cx: &Context) -> Result<()>;

    /// Whether it has something to come that the service must be running for.
    fn is_waiting(&self, _cx: &Context) -> Result<bool> {
        Ok(false)
    }
}

/// Has slow work for the service, such as running jobs.
pub trait Worker {
    /// Called every second, on another thread than the ticks. It must return soon after [`Context::is_cancelled`].
    fn work(&self, cx: &Context) -> Result<()>;

    /// Whether it has work to come that the service must be running for.
    fn is_waiting(&self, _cx: &Context) -> Result<bool> {
        Ok(false)
    }
}

/// Stores times that were worked out from the wall clock.
pub trait Rescheduler {
    /// Recomputes those times. Called when the service starts, when the zone changes, and when the clock is put back.
    fn reschedule(&self, cx: &Context) -> Result<()>;
}

/// Keeps things that expire.
pub trait Housekeeper {
    /// Called about once an hour while the program is in use.
    fn drop_expired(&self, cx: &Context) -> Result<()>;
}

/// Runs long tasks in processes of their own, which it starts with [`crate::services::subprocess::start`].
pub trait TaskRunner {
    /// Does the task `id`. It is called in the new process.
    fn run_task(&self, cx: &Context, id: i64) -> Result<()>;

    /// The results of this conversation's tasks that its model has not yet been told.
    fn finished_tasks(&self, cx: &Context) -> Result<Vec<Value>>;

    /// Deletes the tasks of a conversation that is being deleted for good.
    fn erase_tasks(&self, run: &mut Run, conversation: ConversationId) -> Result<()>;
}

/// Has calendar events. [`crate::services::schedule::agenda`] gathers them from every source.
pub trait EventSource {
    /// Its events that touch `time_range`.
    fn events(&self, cx: &Context, time_range: TimeRange) -> Result<Agenda>;
}

/// Has things to be done. [`crate::services::schedule::tasks`] gathers them from every source.
pub trait TaskSource {
    /// Its tasks that are open, or were finished at `since` or later.
    fn tasks(&self, cx: &Context, since: UnixTime) -> Result<Vec<Task>>;
}

/// Can tell by itself that a message is for it, as when the message names one of its servers.
pub trait Claimant {
    /// How far `message` is for this plugin.
    fn claim(&self, cx: &Context, message: &str) -> Claim;
}

/// A [`Claimant`]'s answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// Nothing says that the message is for it.
    None,
    /// If the message reaches the agent, its tools are offered first.
    Likely,
    /// As above, and the message is not read as an everyday request.
    Sure,
}

/// Reads by its own code a kind of message that has no reading. It is asked after phrases and exact commands.
pub trait Recognizer {
    /// The call for `message`, if it is of that kind. The tool must have a route. It must be quick to say no.
    fn recognize(&self, cx: &Context, message: &str) -> Result<Option<Call>>;
}

/// Lets the owner change what a question proposes by answering it in words other than yes and no.
pub trait Reviser {
    /// The call that proposes anew, if `proposed` are its own calls and `answer` is a change to them.
    fn revise(&self, cx: &Context, proposed: &[Call], answer: &str) -> Option<Call>;
}

/// Finds what belongs in the agenda in a file or a forwarded message.
pub trait Scanner {
    /// The call that proposes what `content` holds. If it holds nothing, the error is of the kind `NotFound`.
    fn scan(&self, cx: &Context, content: &[u8]) -> Result<Call>;
}

/// Has records that `search` should find.
pub trait Searchable {
    /// Returns every such record as a document for the index.
    fn documents(&self, cx: &Context) -> Result<Vec<Document>>;
}

/// Adds files to an export, for other programs to read.
pub trait Exporter {
    /// The name and text of each file.
    fn export_files(&self, cx: &Context) -> Result<Vec<(&'static str, String)>>;
}

/// Imports data from another program's file or folder.
pub trait Importer {
    /// Adds to `found` what it would take from `source`. It changes nothing. A plugin that only stores what others
    /// attach for it need not implement this.
    fn find(&self, _cx: &Context, _source: &Path, _found: &mut ImportItems) -> Result<()> {
        Ok(())
    }

    /// Stores one item that was found.
    fn store(&self, run: &mut Run, data: Value) -> Result<()>;
}

/// Answers certain messages at once, such as with a crisis line, whoever sent them and wherever they then go.
pub trait Interjector {
    /// What to show for `message`, if anything.
    fn interject(&self, cx: &Context, message: &str) -> Option<View>;
}

/// Has a part in the daily brief.
pub trait BriefSection {
    /// Returns the step that produces its section.
    fn brief_step(&self) -> Step;
}

/// Knows facts about the owner that a model may be told.
pub trait ProfileSource {
    /// Returns the facts, newest first. They go into prompts unmarked, so none may be outside text.
    fn facts(&self, cx: &Context) -> Result<Vec<String>>;
}

/// Has lines in `guanjia doctor`.
pub trait Diagnostics {
    /// Its findings.
    fn checks(&self, cx: &Context) -> Vec<Check>;
}

/// Has lines in `guanjia service status`.
pub trait StatusSource {
    /// How its background work stands. It makes no request.
    fn status(&self, cx: &Context) -> Result<View>;
}

/// Makes drafts, such as a plan, that the owner's next message may be about.
pub trait Drafter {
    /// While a draft is open, a line about it for the classifier and the agent. The plugin's tools then come first.
    fn open_draft(&self, cx: &Context) -> Option<&'static str>;
}

/// Can copy new reminders and events to another app.
pub trait MirrorTarget {
    /// The function that makes a copy, if the owner has turned copying on.
    fn mirror(&self, cx: &Context) -> Option<Mirror>;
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

/// Has records that a sentence can refer to, by a loose name or as "it".
pub trait Referents {
    /// Those of its records that are `wanted`.
    fn records(&self, cx: &Context, wanted: Wanted) -> Result<Vec<guanjia_understand::Record>>;

    /// The names of its lists.
    fn lists(&self, _cx: &Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// Which records a sentence calls for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Those still in use whose titles this rates above 0. Of many, the best rated are enough.
    Named(&'a dyn Fn(&str) -> usize),
    /// Those with a time from the first of these days to the second.
    Between(Date, Date),
    /// Those on this list.
    OnList(&'a str),
    /// Those with this number.
    Numbered(i64),
    /// The one that was shown.
    Shown(&'a Mention),
    /// Those that have just rung and await an answer, the latest first.
    Rung,
}

/// Keeps what the owner has said that unclear wordings mean.
pub trait Wordings {
    /// The meaning that was picked for `wording`.
    fn meaning_of(&self, cx: &Context, wording: &str) -> Result<Option<String>>;

    /// The call that stores `meaning` for `wording`.
    fn learning(&self, wording: &str, meaning: &str) -> Call;
}
