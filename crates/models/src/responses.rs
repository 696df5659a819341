//! The wire format of OpenAI's Responses API, used without server-side state: builds request bodies and decodes
//! streamed replies for `client`.

use serde_json::{Value, json};

use crate::wire::{Decoder, PartialCall, items, text};
use crate::{Block, Message, Reply, Request, Stop, Usage};

pub(crate) fn body(model: &str, request: &Request) -> Value {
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
            Message::Assistant(blocks) => input.extend(blocks.iter().map(item)),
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
    body
}

fn item(block: &Block) -> Value {
    match block {
        Block::Text(text) => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
        Block::Thinking(item) => item.clone(),
        Block::Call(call) => {
            json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments_or_empty().to_string()})
        }
    }
}

/// The decoder for a stream of Responses events.
#[derive(Default)]
pub(crate) struct Items {
    blocks: Vec<Block>,
    refused: bool,
    end: Option<(Stop, Usage)>,
}

impl Items {
    fn take(&mut self, item: &Value) {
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
        let Self { blocks, refused, end } = std::mem::take(self);
        let (stop, usage) = end?;
        Some(Reply {
            blocks,
            stop: if refused { Stop::Refused } else { stop },
            usage,
        })
    }
}
