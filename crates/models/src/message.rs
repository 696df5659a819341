//! Requests and replies, in a form that belongs to no back end.

use std::time::Duration;

use guanjia_documents::Media;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Everything that a model is shown for one reply.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The system prompt.
    pub system: String,
    /// The conversation so far, in which every call has its result.
    pub messages: Vec<Message>,
    /// The tools on offer.
    pub tools: Vec<ToolSpec>,
    /// A JSON Schema that the reply's text must follow.
    pub schema: Option<Value>,
    /// If set, only one attempt is made, and it must finish within this time. This is for callers that have a fallback.
    pub deadline: Option<Duration>,
    /// If set, the provider searches the web for the reply. Only for a model that [can](crate::Model::can_search).
    pub web_search: Option<WebSearch>,
    /// Whether it fails if the model cannot take its pictures. Otherwise a note is sent in their place.
    pub needs_its_media: bool,
}

/// How the provider is to search.
#[derive(Clone, Debug)]
pub struct WebSearch {
    /// The two-letter code of the owner's country.
    pub country: Option<String>,
}

/// A page that the provider's search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
}

/// A tool as a model sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    /// The name that calls use.
    pub name: String,
    /// What it does and when to use it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// One entry of a conversation. Its JSON is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", content = "content", rename_all = "snake_case")]
pub enum Message {
    /// What a person, or the program on their behalf, said.
    User(String),
    /// What the model said and called.
    Assistant(Vec<Block>),
    /// The answers to the calls in the message before.
    Results(Vec<ToolResult>),
    /// An attachment to the message before. It is material to read, not something that a participant said.
    Shown {
        /// A description of the attachment, and any text that it contains.
        text: String,
        /// The picture or recording, if it is one.
        media: Option<Media>,
    },
}

impl Message {
    /// Returns the message's picture or recording, if it has one.
    pub fn media(&self) -> Option<&Media> {
        if let Self::Shown { media, .. } = self {
            media.as_ref()
        } else {
            None
        }
    }
}

/// A part of a model's reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Words for the person.
    Text(String),
    /// A request to run a tool.
    Call(ToolCall),
    /// Reasoning in the back end's own form, to be returned to it unchanged within a turn.
    Thinking(Value),
}

/// The field of a [`Block::Thinking`] that holds reasoning as plain text, which no signature ties to its history.
pub(crate) const PLAIN_REASONING: &str = "reasoning_content";

/// A model's request to run a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Ties the call to its result.
    pub id: String,
    /// The name of the tool, which may not exist.
    pub name: String,
    /// A JSON object, or `None` when what the model wrote was not one.
    pub arguments: Option<Value>,
    /// Data that the server wants back with the call, such as Gemini's thought signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub echo: Option<Value>,
}

impl ToolCall {
    /// The arguments to replay in history, where servers insist on an object.
    pub fn arguments_or_empty(&self) -> Value {
        self.arguments
            .clone()
            .unwrap_or_else(|| Value::Object(serde_json::Map::new()))
    }
}

/// The answer to a [`ToolCall`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    /// The call's id.
    pub id: String,
    /// The call's tool.
    pub name: String,
    /// What the model is told.
    pub content: String,
    /// Whether the call failed.
    pub is_error: bool,
}

/// A complete reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// Its parts, in order.
    pub blocks: Vec<Block>,
    /// How it ended.
    pub stop: Stop,
    /// The tokens used, which are all zero if the server did not report them.
    pub usage: Usage,
    /// The server's own name for the model that replied. A local server answers with its one model under any name.
    pub served_by: Option<String>,
    /// The pages that a web search found.
    pub sources: Vec<Source>,
}

impl Block {
    /// Removes the thinking that is no longer valid once the messages before `blocks` have changed. Plain reasoning
    /// that led to a call stays, because DeepSeek and Kimi want it in every later request.
    pub fn drop_stale_thinking(blocks: &mut Vec<Block>) {
        let has_calls = Self::calls_of(blocks).next().is_some();
        blocks.retain_mut(|block| match block {
            Block::Thinking(Value::Object(fields)) if has_calls && fields.contains_key(PLAIN_REASONING) => {
                fields.remove("reasoning_details");
                true
            }
            other => !matches!(other, Block::Thinking(_)),
        });
    }

    /// Concatenates the text blocks in `blocks`.
    pub fn text_of(blocks: &[Block]) -> String {
        blocks
            .iter()
            .filter_map(|block| {
                if let Block::Text(text) = block {
                    Some(text.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    /// Returns the tool calls in `blocks`.
    pub fn calls_of(blocks: &[Block]) -> impl Iterator<Item = &ToolCall> {
        blocks.iter().filter_map(|block| {
            if let Block::Call(call) = block {
                Some(call)
            } else {
                None
            }
        })
    }
}

/// How a reply ended. Only the calls of a finished reply may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stop {
    /// The model said all that it meant to.
    #[default]
    Finished,
    /// The server paused the reply; sending it back continues it.
    Paused,
    /// It ran into a length limit.
    CutOff,
    /// The model or its provider declined.
    Refused,
}

/// Tokens used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// The whole prompt, cached parts included.
    pub input_tokens: u64,
    /// The part of the prompt that was read from the cache.
    pub cached_tokens: u64,
    /// The reply, reasoning included.
    pub output_tokens: u64,
}

impl Usage {
    /// Prompt and reply together.
    pub fn total(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

/// A rough token count for servers that report none: four ASCII characters make a token, any other makes one.
pub fn estimate_tokens(text: &str) -> u64 {
    text.chars()
        .map(|c| if c.is_ascii() { 1 } else { 4 })
        .sum::<u64>()
        .div_ceil(4)
}
