//! The wire format of OpenAI-compatible chat completions: builds request bodies and decodes streamed replies for
//! `client`.

use guanjia_documents::Media;
use serde_json::{Map, Value, json};

use crate::message::PLAIN_REASONING;
use crate::quirks::{Quirks, system_with_schema};
use crate::wire::{Decoder, PartialCall, function_tool, items, text};
use crate::{Block, Endpoint, Message, Reply, Request, Stop, ToolCall, Usage, is_loopback};

/// The field of a thinking block that names the model which wrote it. Other servers may refuse its reasoning.
const THINKER: &str = "model";

/// Builds the request body. No length limit is sent, because servers disagree on its name and their defaults are
/// generous.
pub(crate) fn body(endpoint: &Endpoint, request: &Request, quirks: Quirks) -> Value {
    let model = &endpoint.model;
    let system = if quirks.refuses_schemas {
        system_with_schema(request)
    } else {
        request.system.clone()
    };
    let mut messages = vec![json!({"role": "system", "content": system})];
    for message in &request.messages {
        match message {
            Message::User(text) | Message::Shown { text, media: None } => {
                messages.push(json!({"role": "user", "content": text}))
            }
            Message::Shown {
                text,
                media: Some(media),
            } => {
                messages.push(json!({"role": "user", "content": [{"type": "text", "text": text}, part(media)]}));
            }
            Message::Assistant(blocks) => messages.push(assistant(blocks, model)),
            Message::Results(results) => messages.extend(
                results
                    .iter()
                    .map(|result| json!({"role": "tool", "tool_call_id": result.id, "content": result.content})),
            ),
        }
    }
    if quirks.needs_reasoning_back || messages.iter().any(|message| message.get(PLAIN_REASONING).is_some()) {
        let lacks_reasoning =
            |message: &&mut Value| message["role"] == "assistant" && message[PLAIN_REASONING].is_null();
        for message in messages.iter_mut().filter(lacks_reasoning) {
            // Some servers require reasoning on every assistant message, so a dash stands in.
            message[PLAIN_REASONING] = "-".into();
        }
    }
    let mut body =
        json!({"model": model, "messages": messages, "stream": true, "stream_options": {"include_usage": true}});
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(function_tool).collect();
    }
    match &request.schema {
        Some(_) if quirks.refuses_schemas => body["response_format"] = json!({"type": "json_object"}),
        Some(schema) => {
            let format = json!({"name": "reply", "strict": true, "schema": schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        None => {}
    }
    if quirks.needs_reasoning_off {
        body["reasoning_effort"] = json!("none");
    } else if quirks.hurries(request) && is_loopback(&endpoint.base_url) {
        // llama.cpp and vLLM take the first of these, and Ollama and LM Studio the second.
        body["chat_template_kwargs"] = json!({"enable_thinking": false});
        body["reasoning_effort"] = json!("none");
    } else if quirks.hurries(request) {
        body["reasoning_effort"] = json!("low");
    }
    body
}

/// Marks the reasoning in `reply` as written by `model`. If a schema was asked for and there is nothing but reasoning,
/// that becomes the text: LM Studio files some models' JSON there.
pub(crate) fn settle_reasoning(reply: &mut Reply, model: &str, request: &Request) {
    let has_only_reasoning = reply.blocks.len() == 1;
    let Some(Block::Thinking(thought)) = reply.blocks.first_mut() else {
        return;
    };
    match thought[PLAIN_REASONING].as_str().or(thought["reasoning"].as_str()) {
        Some(json) if has_only_reasoning && request.schema.is_some() => {
            reply.blocks = vec![Block::Text(json.to_owned())]
        }
        _ => thought[THINKER] = model.into(),
    }
}

fn part(media: &Media) -> Value {
    if media.is_picture() {
        json!({"type": "image_url", "image_url": {"url": media.url()}})
    } else {
        json!({"type": "input_audio", "input_audio": {"data": media.data, "format": media.format()}})
    }
}

fn assistant(blocks: &[Block], model: &str) -> Value {
    let mut message = json!({"role": "assistant", "content": Block::text_of(blocks)});
    let calls: Vec<Value> = Block::calls_of(blocks).map(call).collect();
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    for block in blocks {
        if let Block::Thinking(thought) = block
            && thought.get(THINKER).is_none_or(|thinker| thinker == model)
        {
            for name in [PLAIN_REASONING, "reasoning_details"] {
                if let Some(value) = thought.get(name) {
                    message[name] = value.clone();
                }
            }
        }
    }
    message
}

fn call(call: &ToolCall) -> Value {
    let function = json!({"name": call.name, "arguments": call.arguments_or_empty().to_string()});
    let mut value = json!({"id": call.id, "type": "function", "function": function});
    if let Some(echo) = &call.echo {
        value["extra_content"] = echo.clone();
    }
    value
}

/// The decoder for a stream of chat completion chunks.
#[derive(Default)]
pub(crate) struct Chunks {
    text: String,
    reasoning: String,
    /// Reasoning from the servers that call it `reasoning`, which want none of it back.
    other_reasoning: String,
    reasoning_details: Vec<Value>,
    calls: Vec<(Option<u64>, PartialCall)>,
    refused: bool,
    stop: Option<Stop>,
    usage: Usage,
}

impl Chunks {
    /// Adds a fragment of OpenRouter's reasoning to the block that it belongs to. A signature holds only for the whole.
    fn reasoning_fragment(&mut self, fragment: &Value) {
        let Some(fields) = fragment.as_object() else { return };
        let goes_on = |last: &&mut Value| {
            last["index"] == fragment["index"]
                && last["type"] == fragment["type"]
                && last["type"] != "reasoning.encrypted"
        };
        let Some(block) = self.reasoning_details.last_mut().filter(goes_on) else {
            self.reasoning_details.push(fragment.clone());
            return;
        };
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null() && *value != "") {
            block[name] = match name.as_str() {
                "text" | "summary" => [text(&block[name]), text(value)].concat().into(),
                _ => value.clone(),
            };
        }
    }

    /// Adds a streamed fragment to the tool call that it belongs to. Servers reuse or omit `index`, so a new id, or a
    /// second name without an id, starts a new call.
    fn call_fragment(&mut self, fragment: &Value) {
        let index = fragment["index"].as_u64();
        let id = text(&fragment["id"]);
        let name = text(&fragment["function"]["name"]);
        let continues = |(known_index, call): &(Option<u64>, PartialCall)| {
            let complete = || serde_json::from_str::<Value>(&call.arguments).is_ok();
            (index.is_none() || index == *known_index)
                && (id.is_empty() || id == call.id || call.id.is_empty())
                && (name.is_empty()
                    || !complete()
                    || text(&fragment["function"]["arguments"]).is_empty() && name == call.name)
        };
        let position = self.calls.iter().rposition(continues).unwrap_or_else(|| {
            self.calls.push((index, PartialCall::default()));
            self.calls.len() - 1
        });
        let call = &mut self.calls[position].1;
        if call.id.is_empty() {
            call.id = id.to_owned();
        }
        if call.name.is_empty() {
            call.name = name.to_owned();
        }
        call.push(&fragment["function"]["arguments"]);
        call.echo = fragment.get("extra_content").cloned().or(call.echo.take());
    }
}

impl Decoder for Chunks {
    fn event(&mut self, event: &Value, on_text: &mut dyn FnMut(&str)) {
        if let Some(input_tokens) = event["usage"]["prompt_tokens"].as_u64() {
            self.usage = Usage {
                input_tokens,
                cached_tokens: event["usage"]["prompt_tokens_details"]["cached_tokens"]
                    .as_u64()
                    .unwrap_or(0),
                output_tokens: event["usage"]["completion_tokens"].as_u64().unwrap_or(0),
            };
        }
        let choice = &event["choices"][0];
        // A server that ignores `stream` sends one whole message.
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        self.refused |= !text(&delta["refusal"]).is_empty();
        for words in [text(&delta["content"]), text(&delta["refusal"])]
            .into_iter()
            .filter(|words| !words.is_empty())
        {
            self.text.push_str(words);
            on_text(words);
        }
        self.reasoning.push_str(text(&delta[PLAIN_REASONING]));
        self.other_reasoning.push_str(text(&delta["reasoning"]));
        for fragment in items(&delta["reasoning_details"]) {
            self.reasoning_fragment(fragment);
        }
        for fragment in items(&delta["tool_calls"]) {
            self.call_fragment(fragment);
        }
        match text(&choice["finish_reason"]) {
            "" | "error" => {}
            "length" => self.stop = Some(Stop::CutOff),
            "content_filter" => self.stop = Some(Stop::Refused),
            _ => self.stop = self.stop.or(Some(Stop::Finished)),
        }
    }

    fn finish(&mut self) -> Option<Reply> {
        let Self {
            text,
            reasoning,
            other_reasoning,
            reasoning_details,
            calls,
            refused,
            stop,
            usage,
        } = std::mem::take(self);
        let mut thinking = Map::new();
        if !reasoning.is_empty() {
            thinking.insert(PLAIN_REASONING.to_owned(), reasoning.into());
        }
        if !other_reasoning.is_empty() {
            thinking.insert("reasoning".to_owned(), other_reasoning.into());
        }
        if !reasoning_details.is_empty() {
            thinking.insert("reasoning_details".to_owned(), reasoning_details.into());
        }
        let mut blocks = Vec::from_iter((!thinking.is_empty()).then_some(Block::Thinking(thinking.into())));
        blocks.push(Block::Text(text));
        blocks.extend(calls.into_iter().map(|(_, call)| call.finish()));
        Some(Reply {
            blocks,
            stop: if refused { Stop::Refused } else { stop? },
            usage,
            ..Reply::default()
        })
    }
}
