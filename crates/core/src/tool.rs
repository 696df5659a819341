//! A tool is declared once; phrases, subcommands and models all call it through the gate.

use std::ops::Deref;

use guanjia_models::ToolSpec;
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::file_history::PendingFiles;
use crate::journal::{self, Action, Change, Entry, EntryId};
use crate::{Arguments, Context, Effect, Error, ErrorKind, Msg, Result, View, arguments, msg};

/// One thing that the program can do.
pub trait Tool: Sync {
    /// Its name, for good.
    const NAME: &'static str;
    /// How models learn of it.
    const OFFER: Offer;

    /// Its arguments. Their doc comments are the descriptions that a model reads.
    type Args: DeserializeOwned + JsonSchema;
    /// The resolved arguments, stored while the owner is being asked.
    type Plan: Serialize + DeserializeOwned;
    /// Its result, as models and `--json` see it.
    type Output: Serialize;

    /// Resolves the arguments and says what the call would do. It changes nothing and uses no network.
    fn prepare(&self, cx: &Context, args: Self::Args) -> Result<Prepared<Self::Plan>>;

    /// Does what was prepared, and fails if its target has changed since.
    fn run(&self, run: &mut Run, plan: Self::Plan) -> Result<Self::Output>;

    /// The result for the owner. For a change this is the receipt, and its first line goes in the journal.
    fn view(&self, cx: &Context, output: &Self::Output) -> View;
}

/// How models learn of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Its schema is in every request. Keep these few.
    UpFront,
    /// Its name is in the prompt, and its schema is sent when asked for.
    OnRequest,
    /// Only the owner can call it.
    Never,
}

/// What a call would do.
pub struct Prepared<P> {
    /// What [`Tool::run`] will be given.
    pub plan: P,
    /// Its effects, of which the strictest counts.
    pub effects: Vec<Effect>,
    /// What the owner is shown if asked.
    pub preview: View,
}

impl<P> Prepared<P> {
    /// A call that changes nothing.
    pub fn read(plan: P) -> Self {
        Self { plan, effects: vec![Effect::Read], preview: View::default() }
    }

    /// A call with an effect.
    pub fn new(effect: Effect, plan: P, preview: String) -> Self {
        Self::showing(effect, plan, View::of(preview))
    }

    /// A call with an effect, and more than a paragraph to show for it.
    pub fn showing(effect: Effect, plan: P, preview: View) -> Self {
        Self { plan, effects: vec![effect], preview }
    }
}

/// A [`Tool`] with its types hidden behind JSON. Every tool is one.
pub trait AnyTool: Sync {
    /// [`Tool::NAME`].
    fn name(&self) -> &'static str;
    /// [`Tool::OFFER`].
    fn offer(&self) -> Offer;
    /// Its name, description and schema.
    fn spec(&self) -> ToolSpec;
    /// [`Tool::prepare`], after checking the arguments.
    fn prepare_json(&self, cx: &Context, arguments: &Arguments) -> Result<Prepared<Value>>;
    /// [`Tool::run`] and [`Tool::view`]. Only the gate can make the [`Run`] that this needs.
    fn run_json(&self, run: &mut Run, plan: Value) -> Result<(Value, View)>;
}

impl<T: Tool> AnyTool for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn offer(&self) -> Offer {
        T::OFFER
    }

    fn spec(&self) -> ToolSpec {
        arguments::spec::<T::Args>(T::NAME, false)
    }

    fn prepare_json(&self, cx: &Context, given: &Arguments) -> Result<Prepared<Value>> {
        let Prepared { plan, effects, preview } = self.prepare(cx, arguments::decode(T::NAME, given)?)?;
        Ok(Prepared { plan: serde_json::to_value(plan)?, effects, preview })
    }

    fn run_json(&self, run: &mut Run, plan: Value) -> Result<(Value, View)> {
        let output = self.run(run, serde_json::from_value(plan)?)?;
        Ok((serde_json::to_value(&output)?, self.view(run, &output)))
    }
}

/// How a change outside the database turned out, when there is more to say than that it was made.
pub struct Deed {
    /// Added to the call's result as `outcome`.
    pub data: Value,
    /// Added to its receipt. The first line goes in the journal.
    pub view: View,
    /// Why it was made only in part, if that is a failure.
    pub shortfall: Option<Error>,
}

type Doing = Box<dyn FnOnce(&Context) -> Result<Option<Deed>>>;

/// A [`Context`] that the gate has cleared to change things.
///
/// The first change opens a transaction, which the gate commits together with the journal entry.
pub struct Run<'a> {
    cx: &'a Context<'a>,
    may_write: bool,
    stores_outside_text: bool,
    pub(crate) plugin: &'static str,
    pub(crate) changes: Vec<Change>,
    pub(crate) reverts: Option<Action>,
    pub(crate) deeds: Vec<Doing>,
    tool: &'static str,
    /// The turn's action so far, which this call's entry joins.
    action: Option<i64>,
    /// The call's entry, if it was journalled before the call ended.
    pub(crate) early_entry: Option<EntryId>,
    pub(crate) pending_files: PendingFiles,
    /// What each file in the config folder will hold once this call's changes reach the disk.
    pub(crate) pending_rewrites: std::collections::BTreeMap<std::path::PathBuf, Option<String>>,
    pub(crate) forgotten: Vec<crate::erasure::Forgotten>,
    /// Notes for the end of the receipt.
    pub(crate) remarks: Vec<String>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        cx: &'a Context<'a>,
        plugin: &'static str,
        tool: &'static str,
        action: Option<i64>,
        may_write: bool,
        stores_outside_text: bool,
    ) -> Self {
        Self {
            cx,
            may_write,
            stores_outside_text,
            plugin,
            changes: Vec::new(),
            reverts: None,
            deeds: Vec::new(),
            tool,
            action,
            early_entry: None,
            pending_files: PendingFiles::new(),
            pending_rewrites: std::collections::BTreeMap::new(),
            forgotten: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Adds a note to the receipt, for code that does not write the receipt itself.
    pub fn remark(&mut self, note: Msg) {
        let note = self.say(note);
        if !self.remarks.contains(&note) {
            self.remarks.push(note);
        }
    }

    /// Journals the call at once, with the version and data of its change if it has one, for work that a kill may
    /// cut short. When the call ends, its receipt replaces `summary`.
    pub(crate) fn journal_now(&mut self, summary: String, change: Option<(u32, Value)>) -> Result<()> {
        self.writable()?;
        if let Some((version, data)) = change {
            self.record(version, data);
        }
        let entry = Entry::new(self.cx, self.tool, summary, std::mem::take(&mut self.changes));
        let appended = journal::append(self.cx, self.action, None, &entry);
        self.early_entry = Some(self.cx.store().end(appended)?);
        Ok(())
    }

    /// Whether text that this call stores must be marked: an exposed model wrote it and the owner has not seen it.
    pub fn stores_outside_text(&self) -> bool {
        self.stores_outside_text
    }

    /// Makes a change outside the database. `data`, from which [`crate::Plugin::revert`] can take it back, is
    /// journalled first and `deed` is done after, so a crash can leave an intent with no change but never the reverse.
    pub fn intend(
        &mut self,
        version: u32,
        data: Value,
        deed: impl FnOnce(&Context) -> Result<Option<Deed>> + 'static,
    ) -> Result<()> {
        self.resume(deed).map(|()| self.record(version, data))
    }

    /// Like [`Run::intend`], for finishing a change that is in the journal already.
    pub fn resume(&mut self, deed: impl FnOnce(&Context) -> Result<Option<Deed>> + 'static) -> Result<()> {
        self.writable().map(|_| self.deeds.push(Box::new(deed)))
    }

    /// The database inside the call's transaction, for what an inverse needs beyond its `data`.
    pub fn writable(&self) -> Result<&'a Connection> {
        if !self.may_write {
            return Err(Error::new(ErrorKind::Refused, msg!("refused-undeclared")));
        }
        self.cx.store().begin()?;
        Ok(self.cx.db())
    }

    pub(crate) fn record(&mut self, version: u32, data: Value) {
        self.changes.push(Change { plugin: self.plugin.to_owned(), version, data });
    }
}

impl<'a> Deref for Run<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Self::Target {
        self.cx
    }
}
