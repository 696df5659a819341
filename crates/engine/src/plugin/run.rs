//! The [`Run`], through which a tool makes changes. It collects the call's changes for the journal, its external
//! changes (those outside the database) and any follow-up calls. [`crate::gate`] creates it and commits the result.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Deref;

use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_store::ActionId;
use guanjia_store::journal::{self, Action, Change, EntryId};
use rusqlite::Connection;
use serde_json::Value;

use super::Context;
use crate::protocol::{Call, Choice};

/// How a change outside the database turned out, when there is more to say than that it was made.
pub struct ExternalOutcome {
    /// Added to the call's result as `outcome`.
    pub data: Value,
    /// Added to the call's receipt, which tells the owner what was done. The first line goes in the journal.
    pub view: View,
    /// The error to report, if only part of the change was made.
    pub partial_failure: Option<Error>,
}

/// What a tool asks to have done once it has succeeded.
#[derive(Default)]
pub(crate) enum FollowUp {
    #[default]
    Nothing,
    /// These calls go through the gate next, as if the same caller had made them.
    Calls(Vec<Call>),
    /// These calls are put to the owner as one question, even if they could run unasked.
    Proposal(Vec<Call>),
    /// The owner may pick one of these next, and need not.
    Offer(Vec<Choice>),
    /// A sub-agent does this task, and its report becomes the tool's result.
    SubAgent(String),
}

type ExternalChange = Box<dyn FnOnce(&Context) -> Result<Option<ExternalOutcome>>>;

/// A [`Context`] that the gate has cleared to change things.
///
/// The first change opens a transaction, which the gate commits together with the journal entry.
pub struct Run<'a> {
    cx: &'a Context<'a>,
    may_write: bool,
    stores_outside_text: bool,
    pub(crate) plugin: &'static str,
    pub(crate) changes: Vec<Change>,
    /// The action that this call undoes or redoes, if any.
    pub(crate) reverts: Option<Action>,
    pub(crate) external_changes: Vec<ExternalChange>,
    tool: &'static str,
    /// The id of the turn's action in the journal, if an earlier call has opened one. This call's entry is added to it.
    action: Option<ActionId>,
    /// The call's entry, if it was journalled before the call ended.
    pub(crate) early_entry: Option<EntryId>,
    /// What other modules of the engine keep for the length of the call, one value of each type.
    state: HashMap<TypeId, Box<dyn Any>>,
    /// Notes for the end of the receipt.
    pub(crate) remarks: Vec<String>,
    pub(crate) follow_up: FollowUp,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        cx: &'a Context<'a>,
        plugin: &'static str,
        tool: &'static str,
        action: Option<ActionId>,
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
            external_changes: Vec::new(),
            tool,
            action,
            early_entry: None,
            state: HashMap::new(),
            remarks: Vec::new(),
            follow_up: FollowUp::Nothing,
        }
    }

    /// Returns the context without borrowing the `Run`, so that it can be held while the `Run` is changed.
    pub fn context(&self) -> &'a Context<'a> {
        self.cx
    }

    /// Queues `call` to run after the current tool succeeds. It passes the gate like any other.
    pub fn follow_with(&mut self, call: Call) {
        match &mut self.follow_up {
            FollowUp::Calls(calls) | FollowUp::Proposal(calls) => calls.push(call),
            other => *other = FollowUp::Calls(vec![call]),
        }
    }

    /// Puts `calls` to the owner as one question after the current tool succeeds. One undo takes them all back.
    pub fn propose(&mut self, calls: Vec<Call>) {
        self.follow_up = FollowUp::Proposal(calls);
    }

    /// Shows `choices` under the result, for the owner to take with one tap or to ignore. A model's caller gets none.
    pub fn offer(&mut self, choices: Vec<Choice>) {
        if !choices.is_empty() && matches!(self.follow_up, FollowUp::Nothing | FollowUp::Offer(_)) {
            self.follow_up = FollowUp::Offer(choices);
        }
    }

    /// Hands `task` to a sub-agent after the current tool succeeds. Its report becomes the tool's result.
    pub fn hand_off(&mut self, task: String) {
        self.follow_up = FollowUp::SubAgent(task);
    }

    /// Returns the value of type `T` that is kept for the length of this call, creating it on first use.
    pub(crate) fn state<T: Any + Default>(&mut self) -> &mut T {
        let value = self
            .state
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Box::new(T::default()));
        value
            .downcast_mut()
            .unwrap_or_else(|| unreachable!("each value is stored under its own type"))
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
        let entry = self
            .cx
            .journal_entry(self.tool, summary, std::mem::take(&mut self.changes));
        let appended = journal::append(&self.cx.journal(), &self.cx.author(), self.action, None, &entry);
        self.early_entry = Some(self.cx.store().end(appended)?);
        Ok(())
    }

    /// Whether text that this call stores must be marked as outside text. That is so when the caller is not the owner,
    /// or is a model that has read outside text, and the owner has not approved the call.
    pub fn stores_outside_text(&self) -> bool {
        self.stores_outside_text
    }

    /// Queues a change outside the database, such as to a file. `data` is what [`crate::plugin::Plugin::revert`] needs
    /// to take it back.
    ///
    /// `data` is journalled first and `external_change` runs after the commit. A crash can therefore leave a journal
    /// entry without its change, but never a change without its entry.
    pub fn change_outside(
        &mut self,
        version: u32,
        data: Value,
        external_change: impl FnOnce(&Context) -> Result<Option<ExternalOutcome>> + 'static,
    ) -> Result<()> {
        self.after_commit(external_change).map(|()| self.record(version, data))
    }

    /// Queues `external_change` to run after the commit. Unlike [`Run::change_outside`] it journals no data for an
    /// undo, so it suits finishing a change that is in the journal already.
    pub fn after_commit(
        &mut self,
        external_change: impl FnOnce(&Context) -> Result<Option<ExternalOutcome>> + 'static,
    ) -> Result<()> {
        self.writable()
            .map(|_| self.external_changes.push(Box::new(external_change)))
    }

    /// Opens the call's transaction if need be and returns the database, such as for storing more than a change's
    /// `data` for an undo. It fails if the call declared that it only reads.
    pub fn writable(&self) -> Result<&'a Connection> {
        if !self.may_write {
            return Err(Error::new(ErrorKind::Refused, msg!("refused-undeclared")));
        }
        self.cx.store().begin()?;
        Ok(self.cx.db())
    }

    /// Adds a change to those that will be journalled for this call.
    pub(crate) fn record(&mut self, version: u32, data: Value) {
        self.changes.push(Change {
            plugin: self.plugin.to_owned(),
            version,
            data,
        });
    }
}

impl<'a> Deref for Run<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Self::Target {
        self.cx
    }
}
