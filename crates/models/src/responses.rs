//! The wire format of OpenAI's Responses API, used without server-side state: builds request bodies and decodes
//! streamed replies for `client`.

use serde_json::{Value, json};

use crate::quirks::Quirks;
use crate::wire::{Decoder, PartialCall, items, search_location, source_in, text};
use crate::{Block, Message, Reply, Request, Source, Stop, Usage};

pub(crate) fn body(model: &str, request: &Request, quirks: Quirks) -> Value {
    let mut input = Vec::new();
    for message in &request.messages {
        match message {
            Message::User(text) | Message::Shown { text, media: None } => {
                input.push(json!({"role": "user", "content": text}))
            }
            Message::Shown {
                text,
                media: Some(picture),
            } => {
                let parts =
                    json!([{"type": "input_text", "text": text}, {"type": "input_image", "image_url": picture.url()}]);
                input.push(json!({"role": "user", "content": parts}));
            }
            Message::Assistant(blocks) => input.extend(items_of(blocks)),
            Message::Results(results) => {
                input.extend(results.iter().map(
                    |result| json!({"type": "function_call_output", "call_id": result.id, "output": result.content}),
                ))
            }
        }
    }
    // Nothing is stored on the server, so reasoning can be carried from one step to the next only in encrypted form.
    let mut body = json!({
        "model": model, "instructions": request.system, "input": input,
        "stream": true, "store": false, "include": ["reasoning.encrypted_content"],
    });
    if !request.tools.is_empty() {
        // Strict mode, the default here, would make every optional argument required.
        let tools = request.tools.iter().map(|tool| {
            json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": false})
        });
        body["tools"] = tools.collect();
    }
    if let Some(schema) = &request.schema {
        body["text"] = json!({"format": {"type": "json_schema", "name": "reply", "strict": true, "schema": schema}});
    }
    if quirks.hurries(request) {
        body["reasoning"] = json!({"effort": "low"});
    }
    if let Some(search) = &request.web_search {
        // With live access the tool opens any address that the query names, and so could carry data there.
        let mut tool = json!({"type": "web_search", "external_web_access": false});
        if let Some(location) = search_location(search) {
            tool["user_location"] = location;
        }
        body["tools"] = json!([tool]);
    }
    body
}

/// The input items for an earlier reply. A message's `phase` was kept as a thinking block before its text.
fn items_of(blocks: &[Block]) -> Vec<Value> {
    let mut items = Vec::new();
    let mut phase = None;
    for block in blocks {
        match block {
            Block::Text(text) => {
                let content = json!([{"type": "output_text", "text": text}]);
                let mut message = json!({"type": "message", "role": "assistant", "content": content});
                if let Some(phase) = phase.take() {
                    message["phase"] = phase;
                }
                items.push(message);
            }
            Block::Thinking(item) if item["type"] == "reasoning" => items.push(item.clone()),
            Block::Thinking(other) => phase = other.get("phase").cloned(),
            Block::Call(call) => {
                let arguments = call.arguments_or_empty().to_string();
                items.push(
                    json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}),
                );
            }
        }
    }
    items
}

/// The decoder for a stream of Responses events.
#[derive(Default)]
pub(crate) struct Items {
    blocks: Vec<Block>,
    sources: Vec<Source>,
    refused: bool,
    end: Option<(Stop, Usage)>,
}

impl Items {
    fn take(&mut self, item: &Value) {
        if item["phase"].is_string() {
            self.blocks.push(Block::Thinking(json!({"phase": item["phase"]})));
        }
        self.blocks.push(match text(&item["type"]) {
            "function_call" => {
                let id = text(&item["call_id"]).to_owned();
                let name = text(&item["name"]).to_owned();
                let mut call = PartialCall {
                    id,
                    name,
                    ..PartialCall::default()
                };
                call.push(&item["arguments"]);
                call.finish()
            }
            "reasoning" => Block::Thinking(item.clone()),
            _ => {
                let parts = items(&item["content"]);
                let citations = parts.iter().flat_map(|part| items(&part["annotations"]));
                self.sources.extend(citations.filter_map(source_in));
                self.refused |= parts.iter().any(|part| part["type"] == "refusal");
                Block::Text(
                    parts
                        .iter()
                        .flat_map(|part| [text(&part["text"]), text(&part["refusal"])])
                        .collect(),
                )
            }
        });
    }
}

impl Decoder for Items {
    fn event(&mut self, event: &Value, on_text: &mut dyn FnMut(&str)) {
        match text(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => on_text(text(&event["delta"])),
            "response.output_item.done" => self.take(&event["item"]),
            kind @ ("response.completed" | "response.incomplete") => {
                let response = &event["response"];
                let stop = match text(&response["incomplete_details"]["reason"]) {
                    "content_filter" => Stop::Refused,
                    _ if kind == "response.incomplete" => Stop::CutOff,
                    _ => Stop::Finished,
                };
                let count = |pointer: &str| response["usage"].pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
                let usage = Usage {
                    input_tokens: count("/input_tokens"),
                    cached_tokens: count("/input_tokens_details/cached_tokens"),
                    output_tokens: count("/output_tokens"),
                };
                self.end = Some((stop, usage));
            }
            _ => {}
        }
    }

    fn finish(&mut self) -> Option<Reply> {
        let Self {
            blocks,
            sources,
            refused,
            end,
        } = std::mem::take(self);
        let (stop, usage) = end?;
        Some(Reply {
            blocks,
            stop: if refused { Stop::Refused } else { stop },
            usage,
            sources,
            ..Reply::default()
        })
    }
}
