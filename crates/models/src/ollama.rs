//! The wire format of Ollama's native chat API: builds request bodies and decodes streamed replies for `client`.

use serde_json::{Value, json};

use crate::quirks::{Quirks, system_with_schema};
use crate::wire::{Decoder, PartialCall, function_tool, items, text};
use crate::{Block, Endpoint, Message, Reply, Request, Stop, Usage};

/// Builds the request body. The context size is always sent, because Ollama's default can be 4,096 tokens, which the
/// tools and a short history already fill.
pub(crate) fn body(endpoint: &Endpoint, request: &Request, quirks: Quirks) -> Value {
    let model = &endpoint.model;
    // Ollama's cloud ignores `format`.
    let system = if model.ends_with("cloud") || endpoint.base_url.host_str() == Some("ollama.com") {
        system_with_schema(request)
    } else {
        request.system.clone()
    };
    let mut messages = vec![json!({"role": "system", "content": system})];
    for message in &request.messages {
        match message {
            Message::User(text) => messages.push(json!({"role": "user", "content": text})),
            Message::Shown { text, media } => {
                let images: Value = media.iter().map(|picture| picture.data.as_str()).collect();
                messages.push(json!({"role": "user", "content": text, "images": images}));
            }
            Message::Assistant(blocks) => {
                let calls: Value = Block::calls_of(blocks)
                    .map(|call| json!({"id": call.id, "function": {"name": call.name, "arguments": call.arguments_or_empty()}}))
                    .collect();
                let mut message = json!({"role": "assistant", "content": Block::text_of(blocks), "tool_calls": calls});
                if let Some(Block::Thinking(thought)) = blocks.first()
                    && thought["thinking"].is_string()
                {
                    message["thinking"] = thought["thinking"].clone();
                }
                messages.push(message);
            }
            Message::Results(results) => messages.extend(results.iter().map(|result| {
                json!({"role": "tool", "tool_call_id": result.id, "tool_name": result.name, "content": result.content})
            })),
        }
    }
    let options = json!({"num_ctx": endpoint.context_tokens, "num_predict": endpoint.output_tokens});
    // With `truncate` and `shift` on, history that does not fit is silently dropped.
    let mut body = json!({"model": model, "messages": messages, "stream": true, "options": options, "truncate": false, "shift": false});
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(function_tool).collect();
    }
    if let Some(schema) = &request.schema {
        body["format"] = schema.clone();
    }
    if quirks.hurries(request) {
        // gpt-oss cannot stop thinking, and takes only a level.
        body["think"] = if model.contains("gpt-oss") {
            "low".into()
        } else {
            false.into()
        };
    }
    body
}

/// The decoder for Ollama's stream of JSON lines.
#[derive(Default)]
pub(crate) struct Lines {
    text: String,
    thinking: String,
    calls: Vec<Block>,
    end: Option<(Stop, Usage)>,
}

impl Decoder for Lines {
    fn event(&mut self, event: &Value, on_text: &mut dyn FnMut(&str)) {
        let words = text(&event["message"]["content"]);
        if !words.is_empty() {
            self.text.push_str(words);
            on_text(words);
        }
        self.thinking.push_str(text(&event["message"]["thinking"]));
        for whole in items(&event["message"]["tool_calls"]) {
            let id = text(&whole["id"]).to_owned();
            let name = text(&whole["function"]["name"]).to_owned();
            let mut call = PartialCall {
                id,
                name,
                ..PartialCall::default()
            };
            call.push(&whole["function"]["arguments"]);
            self.calls.push(call.finish());
        }
        if event["done"] == true {
            let count = |name: &str| event[name].as_u64().unwrap_or(0);
            let usage = Usage {
                input_tokens: count("prompt_eval_count"),
                cached_tokens: 0,
                output_tokens: count("eval_count"),
            };
            self.end = Some((
                if event["done_reason"] == "length" {
                    Stop::CutOff
                } else {
                    Stop::Finished
                },
                usage,
            ));
        }
    }

    fn finish(&mut self) -> Option<Reply> {
        let Self {
            text,
            thinking,
            calls,
            end,
        } = std::mem::take(self);
        let (stop, usage) = end?;
        let mut blocks = Vec::new();
        if !thinking.is_empty() {
            blocks.push(Block::Thinking(json!({"thinking": thinking})));
        }
        blocks.push(Block::Text(text));
        blocks.extend(calls);
        Some(Reply {
            blocks,
            stop,
            usage,
            ..Reply::default()
        })
    }
}
