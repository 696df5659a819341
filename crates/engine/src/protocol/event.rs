//! What goes into a conversation and what comes out. The events' JSON is part of the command-line contract.

use std::sync::Arc;

use guanjia_messages::{Catalog, Error, ErrorKind, View, text};
use guanjia_models::Usage;
use guanjia_store::{ActionId, QuestionId};
use guanjia_when::Lang;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Arguments, Call, Choice};

/// Whose voice a recording is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    /// The owner's own.
    #[default]
    Owner,
    /// Probably the owner's, but the app does not mark a forwarded recording. Its words are handled as a request, and
    /// are judged as outside text.
    Unknown,
}

/// What a front end can send.
#[derive(Clone, Debug)]
pub enum Input {
    /// A message in words.
    Say(String),
    /// A file or a forwarded message, which is outside text, and any words that the owner sent with it.
    Attached(String, Vec<u8>),
    /// A voice note, and what the front end knows of who speaks in it.
    Spoken(Vec<u8>, Speaker),
    /// A subcommand.
    Call(Call),
    /// A key or button that answers the question with this id.
    Answer {
        /// The id from [`Event::Ask`].
        question: QuestionId,
        /// Whether the calls may run.
        yes: bool,
    },
    /// Keys or buttons that allow some of the calls of a question, and refuse the rest.
    Allow {
        /// The id from [`Event::Ask`].
        question: QuestionId,
        /// Their positions in its `calls`.
        calls: Vec<usize>,
    },
    /// A button that picks the [`Choice`] with these calls, if it is still on offer.
    Pick(Vec<Call>),
    /// A message arrived that could not be read. Like any other that is not a yes, it voids an open question.
    Unreadable,
    /// Replaces the model's history so far with a summary.
    Compact,
    /// Nobody is there to answer, so any open question is dropped.
    Leave,
}

/// What a front end renders.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/cli.md describes the fields")]
#[schemars(rename = "EngineEvent")]
pub enum Event {
    /// How the message was routed.
    Route {
        path: RoutingPath,
        route: Option<String>,
        args: Arguments,
    },
    /// A whole answer from the program, with its view, or the next piece of the model's, without one.
    Text {
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        view: Option<View>,
    },
    /// A tool is being called.
    ToolCall {
        id: String,
        name: String,
        arguments: Value,
        by_model: bool,
        /// What the tool does, in a few words of the owner's language. It is empty unless a model is calling.
        #[serde(skip_serializing_if = "String::is_empty")]
        label: String,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        by_sub_agent: bool,
    },
    /// The result of a tool call.
    ToolResult {
        id: String,
        name: String,
        is_error: bool,
        result: Arc<Value>,
        /// Why it failed, in the owner's language. `result` has that as a model is told it.
        #[serde(skip_serializing_if = "Option::is_none")]
        problem: Option<String>,
    },
    /// Something was done; `action` is its number in the journal.
    Receipt {
        action: ActionId,
        tool: String,
        text: String,
        view: View,
    },
    /// The owner is asked to approve `calls`, or, when there is no `id`, for a missing detail or one of `choices`.
    Ask {
        id: Option<QuestionId>,
        text: String,
        view: View,
        calls: Vec<Call>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        choices: Vec<Choice>,
    },
    /// What one model call used.
    Usage {
        model: String,
        #[serde(flatten)]
        #[schemars(skip)]
        usage: Usage,
        cost_usd: Option<f64>,
    },
    /// How far a long piece of work has got. The command line leaves this event out of its JSON output.
    Progress { what: String, done: usize, total: usize },
    /// Something failed.
    Error {
        kind: ErrorKind,
        message: String,
        hint: Option<String>,
    },
    /// The last event for an input.
    Done { status: Status },
}

impl Event {
    /// A whole answer from the program.
    pub fn answer(view: View) -> Self {
        Self::Text {
            text: view.plain(),
            view: Some(view),
        }
    }

    /// Builds the event for `error`, translated into `lang`. Its underlying causes go to the debug log.
    pub fn error(error: &Error, catalog: &Catalog, lang: Lang) -> Self {
        for cause in std::iter::successors(std::error::Error::source(error), |cause| cause.source()) {
            tracing::debug!("{error}, caused by: {}", text::visible(&cause.to_string()));
        }
        Self::Error {
            kind: error.kind,
            message: catalog.say(&error.message, lang),
            hint: catalog.hint(&error.message, lang),
        }
    }
}

/// The state of a conversation after an input has been handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It was dealt with.
    Ok,
    /// A yes or no is awaited.
    Asking,
    /// A detail is awaited.
    Incomplete,
    /// A yes was needed and nobody could be asked.
    Unanswered,
    /// It failed or was not understood.
    Failed,
    /// The owner interrupted it.
    Cancelled,
}

/// How a message was routed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoutingPath {
    /// A phrase matched the whole message, or one reading of it had a clear lead.
    Phrase,
    /// It supplied a detail that had been asked for.
    Detail,
    /// The classifier recognised a request to read something.
    Classifier,
    /// The agent took it.
    Agent,
    /// It needed a model, and none was used.
    None,
}

impl RoutingPath {
    /// Its name in JSON and in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phrase => "phrase",
            Self::Detail => "detail",
            Self::Classifier => "classifier",
            Self::Agent => "agent",
            Self::None => "none",
        }
    }
}

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 256 << 10;
