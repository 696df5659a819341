//! The wire format of Anthropic's Messages API: builds request bodies and decodes streamed replies for `client`.

use std::collections::BTreeMap;

use guanjia_documents::Media;
use serde_json::{Value, json};

use crate::quirks::Quirks;
use crate::wire::{Decoder, PartialCall, items, search_location, source_in, text};
use crate::{Block, Endpoint, Message, Reply, Request, Source, Stop, Usage};

/// Builds the request body. Sampling, thinking and tool-choice settings are left out, because each is refused by some
/// current model.
pub(crate) fn body(endpoint: &Endpoint, request: &Request, quirks: Quirks) -> Value {
    let cached = json!({"type": "ephemeral"});
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, content) in request.messages.iter().map(role_and_content) {
        match turns.last_mut() {
            Some((last_role, last)) if *last_role == role => last.extend(content),
            _ => turns.push((role, content)),
        }
    }
    // This cache breakpoint moves along with the conversation. The one on the system prompt caches it and the tools
    // across conversations.
    if let Some(("user", content)) = turns.last_mut()
        && let Some(last) = content.last_mut()
    {
        last["cache_control"] = cached.clone();
    }
    let messages: Value = turns
        .into_iter()
        .map(|(role, content)| json!({"role": role, "content": content}))
        .collect();
    let system = json!([{"type": "text", "text": request.system, "cache_control": cached}]);
    let mut body = json!({
        "model": endpoint.model, "max_tokens": endpoint.output_tokens, "stream": true, "system": system, "messages": messages,
    });
    if !request.tools.is_empty() {
        let tools = request.tools.iter();
        body["tools"] = tools
            .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}))
            .collect();
    }
    if let Some(schema) = &request.schema {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    if quirks.hurries(request) {
        body["output_config"]["effort"] = "low".into();
    }
    if let Some(search) = &request.web_search {
        let mut tool = json!({"type": "web_search_20250305", "name": "web_search", "max_uses": 1});
        if let Some(location) = search_location(search) {
            tool["user_location"] = location;
        }
        body["tools"] = json!([tool]);
    }
    body
}

fn role_and_content(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(text) => ("user", vec![json!({"type": "text", "text": text})]),
        Message::Shown { text, media } => (
            "user",
            [json!({"type": "text", "text": text})]
                .into_iter()
                .chain(media.iter().map(picture))
                .collect(),
        ),
        Message::Assistant(blocks) => ("assistant", blocks.iter().filter_map(content_block).collect()),
        Message::Results(results) => {
            let results = results.iter().map(|result| {
                json!({"type": "tool_result", "tool_use_id": result.id, "content": result.content, "is_error": result.is_error})
            });
            ("user", results.collect())
        }
    }
}

pub(crate) fn picture(media: &Media) -> Value {
    json!({"type": "image", "source": {"type": "base64", "media_type": media.mime, "data": media.data}})
}

/// Returns the stop reason in a `message_delta`, or `None` if the reply simply finished.
pub(crate) fn stop(delta: &Value) -> Option<Stop> {
    match text(&delta["stop_reason"]) {
        "max_tokens" | "model_context_window_exceeded" => Some(Stop::CutOff),
        "refusal" | "schema_enforcement_failed" => Some(Stop::Refused),
        "pause_turn" => Some(Stop::Paused),
        _ => None,
    }
}

pub(crate) fn usage(counts: &Value) -> Usage {
    let count = |name: &str| counts[name].as_u64().unwrap_or(0);
    let cached_tokens = count("cache_read_input_tokens");
    let fresh = count("input_tokens").saturating_add(count("cache_creation_input_tokens"));
    Usage {
        input_tokens: fresh.saturating_add(cached_tokens),
        cached_tokens,
        output_tokens: count("output_tokens"),
    }
}

/// `None` for another back end's thinking.
fn content_block(block: &Block) -> Option<Value> {
    match block {
        Block::Text(text) => Some(json!({"type": "text", "text": text})),
        Block::Thinking(block) => text(&block["type"]).ends_with("thinking").then(|| block.clone()),
        Block::Call(call) => {
            Some(json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments_or_empty()}))
        }
    }
}

/// A content block that is still arriving.
enum Partial {
    Text(String),
    /// A tool call, with the input from its opening event. That input is used if no fragment follows.
    Call(PartialCall, Value),
    Thinking(Value),
}

/// The decoder for a stream of Messages events.
#[derive(Default)]
pub(crate) struct Events {
    blocks: BTreeMap<u64, Partial>,
    counts: BTreeMap<String, u64>,
    sources: Vec<Source>,
    stop: Stop,
    ended: bool,
}

impl Events {
    fn open(&mut self, index: u64, block: &Value) {
        if block["type"] == "web_search_tool_result" {
            self.sources
                .extend(items(&block["content"]).iter().filter_map(source_in));
        }
        let partial = match text(&block["type"]) {
            "tool_use" => {
                let id = text(&block["id"]).to_owned();
                let name = text(&block["name"]).to_owned();
                Partial::Call(
                    PartialCall {
                        id,
                        name,
                        ..PartialCall::default()
                    },
                    block["input"].clone(),
                )
            }
            "thinking" | "redacted_thinking" => Partial::Thinking(block.clone()),
            _ => Partial::Text(String::new()),
        };
        self.blocks.insert(index, partial);
    }

    /// Appends a delta to the block at `index`. Text may arrive without an opening event.
    fn extend(&mut self, index: u64, delta: &Value, on_text: &mut dyn FnMut(&str)) {
        match self.blocks.entry(index).or_insert_with(|| Partial::Text(String::new())) {
            Partial::Text(words) => {
                if let Some(more) = delta["text"].as_str().filter(|more| !more.is_empty()) {
                    words.push_str(more);
                    on_text(more);
                }
            }
            Partial::Call(call, _) => call.push(&delta["partial_json"]),
            Partial::Thinking(block) => {
                for field in ["thinking", "signature"] {
                    if let Some(more) = delta[field].as_str() {
                        block[field] = [text(&block[field]), more].concat().into();
                    }
                }
            }
        }
    }

    /// Records token counts. They are cumulative, so a later one replaces an earlier one.
    fn count(&mut self, usage: &Value) {
        let counts = usage.as_object().into_iter().flatten();
        self.counts
            .extend(counts.filter_map(|(name, count)| Some((name.clone(), count.as_u64()?))));
    }
}

impl Decoder for Events {
    fn event(&mut self, event: &Value, on_text: &mut dyn FnMut(&str)) {
        let index = event["index"].as_u64().unwrap_or(0);
        match text(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"]),
            "content_block_start" => {
                self.open(index, &event["content_block"]);
                if event["content_block"]["type"] == "text" {
                    self.extend(index, &event["content_block"], on_text);
                }
            }
            "content_block_delta" => self.extend(index, &event["delta"], on_text),
            "message_delta" => {
                self.count(&event["usage"]);
                self.stop = stop(&event["delta"]).unwrap_or(self.stop);
            }
            "message_stop" => self.ended = true,
            _ => {}
        }
    }

    fn finish(&mut self) -> Option<Reply> {
        let Self {
            blocks,
            counts,
            sources,
            stop,
            ended,
        } = std::mem::take(self);
        let blocks = blocks.into_values().map(|partial| match partial {
            Partial::Text(text) => Block::Text(text),
            Partial::Thinking(block) => Block::Thinking(block),
            Partial::Call(mut call, opening_input) => {
                if call.arguments.is_empty() {
                    call.push(&opening_input);
                }
                call.finish()
            }
        });
        let usage = usage(&json!(counts));
        ended.then(|| Reply {
            blocks: blocks.collect(),
            stop,
            usage,
            sources,
            ..Reply::default()
        })
    }
}
