//! The engine: it takes a message, decides which tools it calls for, and passes each call through the gate.
//!
//! It names no plugin and draws nothing. A plugin implements [`Plugin`] and some [`Tool`]s. A front end opens an
//! [`Assistant`], sends each [`Input`] to a [`Conversation`], and renders the [`Event`]s that come back:
//!
//! ```no_run
//! # use guanjia_engine::*;
//! # fn example(dependencies: Dependencies) -> guanjia_messages::Result<()> {
//! let assistant = Assistant::open(dependencies)?;
//! let owner = Participant { party: Party::Owner, front_end: FrontEnd::Terminal };
//! let conversation = Conversation::start(&assistant, owner)?;
//! let input = Input::Say("remind me to call mum at 9".to_owned());
//! conversation.send(input, &guanjia_models::Cancel::new(), &mut |event| println!("{event:?}"));
//! # Ok(())
//! # }
//! ```
//!
//! The modules are layers. Each uses only those that are listed before it here.
//!
//! | Module | Job |
//! |---|---|
//! | `protocol` | Inputs, events, calls, effects and participants, as plain data |
//! | [`config`] | Settings |
//! | [`plugin`] | What a plugin declares, and the [`Context`] and [`Run`] that its tools are given |
//! | [`services`] | What a tool can call on: HTTP, a cache, a model, secrets and so on |
//! | [`transcript`], [`search`] | Stored conversations, and the index of them |
//! | [`file_history`] | Earlier versions of files |
//! | [`outbox`] | Notices that wait for the owner |
//! | [`data`] | Undo, erasure, recovery, import and export |
//! | [`gate`] | Judges each call, runs it and journals it |
//! | [`routing`] | Phrases, readings and the classifier |
//! | [`conversation`] | One input from start to end, and the agent loop |
//! | [`chats`], [`unattended`], [`ruler`] | Chat apps' queues, jobs' and tasks' turns, and the routing cases |

pub mod chats;
pub mod config;
pub mod conversation;
pub mod data;
pub mod file_history;
pub mod gate;
pub mod outbox;
pub mod plugin;
mod protocol;
pub mod routing;
pub mod ruler;
pub mod search;
pub mod services;
pub mod transcript;
pub mod unattended;

pub use config::Config;
pub use conversation::{Conversation, Meter, Past};
pub use plugin::{
    AnyRecord, AnyTool, Assistant, Authority, Check, Command, Context, Dated, Dependencies, ExternalOutcome, Line,
    Mirror, Offer, Plugin, Prepared, PromptFn, Record, RecordTable, Registry, ResultSchema, Route, Routing, Rules, Run,
    Section, SharedState, Step, Tool, table_of,
};
pub use protocol::{
    Arguments, Audience, Call, Choice, Effect, Event, FrontEnd, Input, MAX_MESSAGE_BYTES, Outgoing, Participant, Party,
    RoutingPath, Speaker, Status, Steering, TokenLimit,
};

/// `msg!` looks here for a crate's own messages. This crate uses only the shared ones.
const MESSAGE_IDS: &[&str] = &[];
