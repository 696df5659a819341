//! The code that all wire formats share, chiefly for turning a stream of JSON events into a [`Reply`].

use std::time::Duration;

use serde_json::{Value, json};

use crate::http::MAX_BODY;
use crate::{Block, Error, Reply, Source, ToolCall, ToolSpec, WebSearch};

const MAX_ERROR_CHARS: usize = 400;

/// Builds a reply from one back end's events.
pub(crate) trait Decoder {
    fn event(&mut self, event: &Value, on_text: &mut dyn FnMut(&str));

    /// Returns the reply, or `None` if the events stopped before its end.
    fn finish(&mut self) -> Option<Reply>;
}

/// Feeds a [`Decoder`] from server-sent events or newline-delimited JSON, however the bytes are split.
pub(crate) struct Stream {
    decoder: Box<dyn Decoder>,
    line: Vec<u8>,
    received: usize,
    /// How many events have come, not counting those that only keep the connection open.
    events: usize,
    served_by: Option<String>,
    done: bool,
}

impl Stream {
    pub(crate) fn new(decoder: Box<dyn Decoder>) -> Self {
        Self {
            decoder,
            line: Vec::new(),
            received: 0,
            events: 0,
            served_by: None,
            done: false,
        }
    }

    /// Whether the server has said that nothing more will come.
    pub(crate) fn is_done(&self) -> bool {
        self.done
    }

    /// A count that grows as long as the model is at work.
    pub(crate) fn progress(&self) -> usize {
        self.events
    }

    pub(crate) fn push(&mut self, bytes: &[u8], on_text: &mut dyn FnMut(&str)) -> Result<(), Error> {
        self.received += bytes.len();
        if self.received > MAX_BODY {
            return Err(Error::TooLarge);
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.take_line(on_text)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error> {
        // A last line that does not parse was cut short.
        self.take_line(on_text).map_err(|error| {
            if error == Error::Malformed {
                Error::Broken
            } else {
                error
            }
        })?;
        let failure = if self.events > 0 || self.received == 0 {
            Error::Broken
        } else {
            Error::Malformed
        };
        let mut reply = self.decoder.finish().ok_or(failure)?;
        reply
            .blocks
            .retain(|block| !matches!(block, Block::Text(text) if text.trim().is_empty()));
        give_ids(&mut reply.blocks);
        reply.served_by = self.served_by;
        Ok(reply)
    }

    fn take_line(&mut self, on_text: &mut dyn FnMut(&str)) -> Result<(), Error> {
        let line = std::mem::take(&mut self.line);
        let data = match line.strip_prefix(b"data:") {
            Some(data) => data.trim_ascii(),
            None if line.starts_with(b"{") => line.trim_ascii(),
            None => return Ok(()),
        };
        self.done |= data == b"[DONE]";
        if data.is_empty() || self.done {
            return Ok(());
        }
        let event: Value = serde_json::from_slice(data).map_err(|_| Error::Malformed)?;
        if let Some(message) = error_message(&event) {
            return Err(Error::Reported(message));
        }
        self.events += usize::from(!is_keep_alive(&event));
        if self.served_by.is_none() {
            self.served_by = event["model"].as_str().map(str::to_owned);
        }
        self.decoder.event(&event, on_text);
        Ok(())
    }
}

/// Whether `event` is a ping, or a chat completion chunk with nothing in it.
fn is_keep_alive(event: &Value) -> bool {
    let choice = &event["choices"][0];
    let is_empty = |(name, value): (&String, &Value)| name == "role" || value.is_null() || value == "";
    let is_empty_delta = choice["delta"]
        .as_object()
        .is_some_and(|delta| delta.iter().all(is_empty));
    matches!(text(&event["type"]), "ping" | "keepalive") || (is_empty_delta && choice["finish_reason"].is_null())
}

/// Gives every call a unique id. Some servers send no ids, or the same one twice, and a result could then answer the
/// wrong call.
fn give_ids(blocks: &mut [Block]) {
    let mut seen = Vec::new();
    for block in blocks {
        if let Block::Call(call) = block {
            if call.id.is_empty() || seen.contains(&call.id) {
                call.id = new_call_id();
            }
            seen.push(call.id.clone());
        }
    }
}

pub(crate) fn new_call_id() -> String {
    format!("call_{:016x}", fastrand::u64(..))
}

/// A call whose arguments are still arriving.
#[derive(Default)]
pub(crate) struct PartialCall {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) arguments: String,
    pub(crate) echo: Option<Value>,
}

impl PartialCall {
    /// Takes a fragment of JSON text, or the whole object from servers that send one.
    pub(crate) fn push(&mut self, arguments: &Value) {
        match arguments {
            Value::String(fragment) => self.arguments.push_str(fragment),
            Value::Null => {}
            whole => self.arguments = whole.to_string(),
        }
    }

    pub(crate) fn finish(self) -> Block {
        let text = if self.arguments.trim().is_empty() {
            "{}"
        } else {
            &self.arguments
        };
        let arguments = serde_json::from_str(text).ok().filter(Value::is_object);
        Block::Call(ToolCall {
            id: self.id,
            name: self.name,
            arguments,
            echo: self.echo,
        })
    }
}

/// A tool in the form that chat completions and Ollama share.
pub(crate) fn function_tool(tool: &ToolSpec) -> Value {
    json!({"type": "function", "function": tool})
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn error_message(body: &Value) -> Option<String> {
    let places = ["/error", "/0/error", "/response/error"].map(|place| body.pointer(place));
    let error = places
        .into_iter()
        .flatten()
        .find(|error| !error.is_null())
        .or((body["type"] == "error").then_some(body))?;
    Some(
        error
            .as_str()
            .or(error["message"].as_str())
            .map_or_else(|| error.to_string(), str::to_owned),
    )
}

/// The wait that Gemini asks for in the body of a 429, where other servers use a header.
pub(crate) fn retry_delay(body: &[u8]) -> Option<Duration> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let details = body.pointer("/error/details").or(body.pointer("/0/error/details"))?;
    let delay = items(details).iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

/// The `user_location` of a provider's search tool.
pub(crate) fn search_location(search: &WebSearch) -> Option<Value> {
    let country = search.country.as_ref()?;
    Some(json!({"type": "approximate", "country": country}))
}

/// The page that `value` names by its `url` and `title`.
pub(crate) fn source_in(value: &Value) -> Option<Source> {
    Some(Source {
        url: value["url"].as_str()?.to_owned(),
        title: text(&value["title"]).to_owned(),
    })
}

/// Extracts the explanation from the body of an error response.
pub(crate) fn explanation(body: &[u8]) -> String {
    let message = serde_json::from_slice(body).ok().and_then(|body| error_message(&body));
    message.unwrap_or_else(|| String::from_utf8_lossy(body).into_owned())
}

/// Shortens a server's message to one line and redacts the API key, which some servers quote.
pub(crate) fn fit_to_show(message: &str, key: Option<&str>) -> String {
    let message = key.map_or_else(|| message.to_owned(), |key| message.replace(key, "[key]"));
    message
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(MAX_ERROR_CHARS)
        .collect()
}
