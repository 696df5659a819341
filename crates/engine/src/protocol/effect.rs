//! The effects that a tool declares when it prepares a call. The gate ([`crate::gate`]) uses them to decide whether the
//! call runs, waits for the owner's approval or is refused.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What a call would do. A plugin says only this; the gate decides what follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Changes nothing.
    Read,
    /// Changes the owner's data in a way that can be undone.
    Undoable,
    /// Undoable, and confined to this workspace file.
    Write(PathBuf),
    /// Reads a hidden file in a folder that the owner has opened.
    ReadHidden,
    /// Undoable, and confined to a folder that the owner has opened.
    WriteInFolder {
        /// Whether the owner has already agreed to a write there.
        has_yes: bool,
        /// Whether it touches a hidden file, which may configure another program.
        is_hidden: bool,
    },
    /// Copies the file of this name into the workspace. Only the owner may choose one without being asked.
    Import(String),
    /// Reads the folder of this name, outside the workspace. Only the owner may choose one without being asked.
    Inspect(String),
    /// Cancels, moves or pauses a reminder, event or job: undoable, but the moment may pass unnoticed.
    Reschedule,
    /// Does something on the desktop to the target of this name.
    Act(String),
    /// Copies the reminder or event of this title to another app. It is judged like [`Effect::Act`], but does not count
    /// towards the limit on acts in a turn.
    Mirror(String),
    /// Puts something where others can read it.
    Send(Outgoing),
    /// Changes what a model is told in other conversations.
    Instruct,
    /// Deletes, submits, pays, posts or writes to an outside service.
    Confirm {
        /// Whether it can be undone.
        undoable: bool,
    },
    /// Runs a command.
    Command {
        /// Whether it runs in the sandbox.
        sandboxed: bool,
        /// Whether it may use the network.
        network: bool,
        /// Whether it can write only in the workspace, and not in a folder that the owner has opened.
        in_workspace: bool,
        /// Whether a standing grant, or a yes for this conversation, covers this command.
        granted: bool,
        /// Whether what it does to the workspace can be undone.
        undoable: bool,
    },
}

impl Effect {
    /// Whether it leaves everything as it is.
    pub(crate) fn only_reads(&self) -> bool {
        matches!(self, Self::Read | Self::ReadHidden | Self::Inspect(_))
    }

    pub(crate) fn changes_files(&self) -> bool {
        matches!(
            self,
            Self::Write(_) | Self::WriteInFolder { .. } | Self::Import(_) | Self::Command { .. }
        )
    }

    /// Whether it is a command that a grant or a yes for the conversation can cover.
    pub(crate) fn can_be_granted(&self) -> bool {
        matches!(
            self,
            Self::Command {
                sandboxed: true,
                network: false,
                undoable: true,
                ..
            }
        )
    }
}

/// What an [`Effect::Send`] sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outgoing {
    /// A request for this address.
    Url(String),
    /// Text typed into a page.
    Text(String),
    /// A query to the configured search engine.
    Search,
    /// A press on a control that is already on the page, which carries nothing of the caller's.
    Click,
}
