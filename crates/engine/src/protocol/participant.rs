//! Who a conversation is with, and where it takes place.

use std::path::PathBuf;

use guanjia_store::journal::Actor;
use serde::{Deserialize, Serialize};

/// Who a conversation is with, and where. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    /// Who is speaking.
    pub party: Party,
    /// The front end that they speak through.
    #[serde(rename = "venue")]
    pub front_end: FrontEnd,
}

/// Where a conversation takes place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FrontEnd {
    /// A single command. All of the owner's single commands share one undo history and focus (what "it" refers to).
    OneShot,
    /// A single command whose output goes to a program. It shares the scope of `OneShot`, but its results do not come
    /// into focus, since the owner does not see them.
    Script,
    /// A terminal that stays open.
    Terminal,
    /// A chat app, where a question lapses after an hour.
    ChatApp,
}

/// Who is on the other side of a conversation. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    /// The owner, in private.
    Owner,
    /// Someone else who is paired, in private.
    Guest,
    /// A group, whether or not the owner is in it.
    Group,
    /// Another program, over MCP.
    Mcp,
    /// A scheduled job, with the web addresses that were written in it when it was approved. It may fetch only those.
    Job(Vec<String>),
    /// The program itself, taking in what was changed in a synced account. It has no conversation.
    Sync,
    /// A background task.
    Task {
        /// Its own folder in the workspace.
        folder: PathBuf,
        /// The web addresses that were written in the task. It may fetch only these.
        addresses: Vec<String>,
        /// The owner's files that were named in it.
        #[serde(default)]
        files: Vec<String>,
    },
}

impl Party {
    pub(crate) fn audience(&self) -> Audience {
        match self {
            Self::Guest => Audience::Paired,
            Self::Group => Audience::Anyone,
            Self::Owner | Self::Mcp | Self::Sync | Self::Job(_) | Self::Task { .. } => Audience::Owner,
        }
    }

    pub(crate) fn actor(&self, by_model: bool) -> Actor {
        match self {
            Self::Owner if by_model => Actor::Model,
            Self::Owner => Actor::Owner,
            Self::Guest | Self::Group => Actor::Guest,
            Self::Mcp => Actor::Mcp,
            Self::Sync => Actor::Sync,
            Self::Job(_) | Self::Task { .. } => Actor::Job,
        }
    }
}

/// Who may use a plugin, from the narrowest circle to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The owner, in private.
    Owner,
    /// Anyone paired, in private.
    Paired,
    /// Anyone, in groups too.
    Anyone,
}

/// One chat on one channel. A stored format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// One of [`crate::chats::CHANNELS`], or [`crate::chats::DESKTOP`].
    pub channel: String,
    /// The platform's id for the chat.
    pub chat: String,
}

impl Address {
    /// The chat `chat` on `channel`.
    pub fn new(channel: &str, chat: impl Into<String>) -> Self {
        Self {
            channel: channel.to_owned(),
            chat: chat.into(),
        }
    }
}

/// One-shot commands share this scope, for undo and for focus.
pub(crate) const ONE_SHOT: &str = "one-shot";

/// The most tokens that one turn may use.
#[derive(Clone, Copy)]
pub struct TokenLimit {
    /// The number of tokens.
    pub tokens: u64,
    /// The setting that an error tells the owner to raise.
    pub setting: &'static str,
}
