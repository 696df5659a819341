//! The model back ends behind one trait, and the HTTP client that they share with the plugins.
//!
//! Everything here blocks. Waiting is cut short by a [`Cancel`], so callers need no async runtime.

mod anthropic;
mod client;
mod endpoint;
mod error;
mod http;
mod markup;
mod media;
mod message;
mod ollama;
mod openai;
mod program;
mod quirks;
mod responses;
mod size;
mod wire;

pub use client::{connect, decode, list_models};
pub use endpoint::{Backend, Endpoint};
pub use error::Error;
pub use http::{Cancel, Fetch, Form, Http, MAX_BODY, Response, is_loopback, prepare_tls};
pub use message::{
    Block, Message, Reply, Request, Source, Stop, ToolCall, ToolResult, ToolSpec, Usage, WebSearch, estimate_tokens,
};
pub use program::{Launch, Program, RELAY_COMMAND, code, launch, relay, serve_stdio};
pub use size::is_small;

/// Returns the names of all back ends, one of which starts every model's name.
pub fn backend_names() -> Vec<&'static str> {
    Backend::ALL
        .map(Backend::name)
        .into_iter()
        .chain(Program::ALL.map(Program::name))
        .collect()
}

/// Splits `BACKEND:MODEL` into its two parts, if the back end is known.
pub fn split_name(name: &str) -> Option<(&str, &str)> {
    name.split_once(':')
        .filter(|(backend, model)| backend_names().contains(backend) && !model.trim().is_empty())
}

/// A language model that can be asked for one reply at a time.
pub trait Model: Send + Sync {
    /// The name that the owner chose it by, as `BACKEND:MODEL`.
    fn name(&self) -> &str;

    /// Whether the requests sent to this model are known to stay on this computer.
    fn is_local(&self) -> bool {
        false
    }

    /// Whether using this model may cost money.
    fn is_hosted(&self) -> bool {
        true
    }

    /// Whether its provider can search the web for it. See [`Request::web_search`].
    fn can_search(&self) -> bool {
        false
    }

    /// Sends `request`, passing text to `on_text` as it arrives, and returns the whole reply.
    fn reply(&self, request: &Request, cancel: &Cancel, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error>;
}
