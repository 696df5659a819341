//! One scripted reply in each wire format, and the checks that Anthropic's server makes of a request.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Scripted {
    pub text: String,
    pub calls: Vec<(String, Value)>,
}

pub fn sse(events: &[Value]) -> String {
    let name = |event: &Value| {
        event["type"]
            .as_str()
            .map(|kind| format!("event: {kind}\n"))
            .unwrap_or_default()
    };
    events
        .iter()
        .map(|event| format!("{}data: {event}\n\n", name(event)))
        .collect()
}

impl Scripted {
    /// The body that answers `request`, which was the server's `number`th.
    pub fn encode(&self, path: &str, request: &Value, number: usize) -> String {
        match path.rsplit('/').next().unwrap() {
            "messages" => self.messages(request, number),
            "responses" => self.responses(request, number),
            "chat" => self.ollama(),
            _ => self.completion(),
        }
    }

    /// The calls as a model behind a program makes them: only of tools that it was offered.
    fn over_mcp(&self, request: &Value) -> Option<Vec<(String, Value)>> {
        let offered = json!([request["tools"], request["input"][0]["tools"]]).to_string();
        let call = |(name, arguments): &(String, Value)| {
            if offered.contains(&format!("{name}\",")) || name == "Bash" {
                (name.clone(), arguments.clone())
            } else {
                ("call_tool".to_owned(), json!({"name": name, "arguments": arguments}))
            }
        };
        offered
            .contains("mcp__guanjia")
            .then(|| self.calls.iter().map(call).collect())
    }

    fn completion(&self) -> String {
        let call = |(index, (name, arguments)): (usize, &(String, Value))| json!({"index": index, "id": format!("c{index}"), "function": {"name": name, "arguments": arguments.to_string()}});
        let delta =
            json!({"content": self.text, "tool_calls": self.calls.iter().enumerate().map(call).collect::<Value>()});
        let usage =
            json!({"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 60}});
        sse(&[
            json!({"choices": [{"delta": delta, "finish_reason": "stop"}]}),
            json!({"choices": [], "usage": usage}),
        ]) + "data: [DONE]\n\n"
    }

    fn ollama(&self) -> String {
        let calls: Value = self
            .calls
            .iter()
            .map(|(name, given)| json!({"function": {"name": name, "arguments": given}}))
            .collect();
        let end = json!({"done": true, "prompt_eval_count": 100, "eval_count": 5});
        format!(
            "{}\n{end}\n",
            json!({"message": {"content": self.text, "tool_calls": calls}})
        )
    }

    fn responses(&self, request: &Value, number: usize) -> String {
        let done = |item: Value| json!({"type": "response.output_item.done", "item": item});
        let mut events = vec![json!({"type": "response.created", "response": {"id": format!("r{number}")}})];
        if !self.text.is_empty() {
            let message = |content: Value| json!({"type": "message", "id": format!("m{number}"), "role": "assistant", "content": content});
            events.push(json!({"type": "response.output_item.added", "item": message(json!([]))}));
            events.push(json!({"type": "response.output_text.delta", "delta": self.text}));
            events.push(done(message(json!([{"type": "output_text", "text": self.text}]))));
        }
        let over_mcp = self.over_mcp(request);
        for (index, (name, arguments)) in over_mcp.as_ref().unwrap_or(&self.calls).iter().enumerate() {
            let id = format!("c{number}_{index}");
            let namespace = over_mcp.as_ref().map(|_| "mcp__guanjia");
            events.push(done(json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": arguments.to_string()})));
        }
        let usage = json!({"input_tokens": 100, "output_tokens": 5, "total_tokens": 105});
        events.push(json!({"type": "response.completed", "response": {"id": format!("r{number}"), "usage": usage}}));
        sse(&events)
    }

    fn messages(&self, request: &Value, number: usize) -> String {
        let signature = signature(request, request["messages"].as_array().unwrap().len());
        let mut blocks = vec![(
            json!({"type": "thinking", "thinking": ""}),
            json!({"type": "signature_delta", "signature": signature}),
        )];
        let prefixed = |(name, arguments): (String, Value)| {
            (
                if name == "Bash" {
                    name
                } else {
                    format!("mcp__guanjia__{name}")
                },
                arguments,
            )
        };
        let mut calls = self
            .over_mcp(request)
            .map_or(self.calls.clone(), |calls| calls.into_iter().map(prefixed).collect());
        if request["tools"].to_string().contains("\"StructuredOutput\"") {
            calls.push(("StructuredOutput".to_owned(), serde_json::from_str(&self.text).unwrap()));
        } else if !self.text.is_empty() {
            blocks.push((
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": self.text}),
            ));
        }
        for (index, (name, arguments)) in calls.iter().enumerate() {
            let block = json!({"type": "tool_use", "id": format!("toolu_{number}_{index}"), "name": name, "input": {}});
            blocks.push((
                block,
                json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            ));
        }
        let usage = json!({"input_tokens": 100, "output_tokens": 1});
        let message = json!({"id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": request["model"], "content": [], "usage": usage});
        let mut events = vec![json!({"type": "message_start", "message": message})];
        for (index, (block, delta)) in blocks.into_iter().enumerate() {
            events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let stop = if calls.is_empty() { "end_turn" } else { "tool_use" };
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 5}}));
        events.push(json!({"type": "message_stop"}));
        sse(&events)
    }
}

fn blocks(content: &Value) -> Vec<Value> {
    let mut blocks = content
        .as_array()
        .cloned()
        .unwrap_or_else(|| vec![json!({"type": "text", "text": content})]);
    for block in &mut blocks {
        block.as_object_mut().unwrap().shift_remove("cache_control");
    }
    blocks
}

/// What binds a thinking block to the system prompt, the tools and the first `count` messages.
fn signature(request: &Value, count: usize) -> String {
    let before = request["messages"]
        .as_array()
        .unwrap()
        .iter()
        .take(count)
        .map(|message| blocks(&message["content"]));
    let prefix = json!([
        blocks(&request["system"]),
        blocks(&request["tools"]),
        before.collect::<Vec<_>>()
    ]);
    format!(
        "sig{:x}",
        BuildHasherDefault::<DefaultHasher>::default().hash_one(prefix.to_string())
    )
}

/// Why Anthropic would answer `request` with a 400, if it would.
pub fn fault_in_messages(request: &Value) -> Option<&'static str> {
    let messages = request["messages"].as_array().unwrap();
    let ids = |blocks: &[Value], field: &str| {
        let mut ids: Vec<String> = blocks
            .iter()
            .filter_map(|block| Some(block[field].as_str()?.to_owned()))
            .collect();
        ids.sort();
        ids
    };
    let mut asked = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        let blocks = blocks(&message["content"]);
        let leading = blocks.iter().take_while(|block| block["type"] == "tool_result").count();
        if ids(&blocks[..leading], "tool_use_id") != asked || !ids(&blocks[leading..], "tool_use_id").is_empty() {
            return Some("each tool_use must have a tool_result at the start of the next message");
        } else if blocks
            .iter()
            .any(|block| block["type"] == "thinking" && block["signature"] != signature(request, index))
        {
            return Some("a thinking block is bound to a different prefix");
        } else if message["role"] != "system" && (blocks.is_empty() || blocks.iter().any(|block| block["text"] == "")) {
            return Some("content must not be empty");
        }
        asked = ids(&blocks, "id");
    }
    (messages.last().unwrap()["role"] == "assistant").then_some("the last message must not be the assistant's")
}

#[test]
fn the_fake_rejects_what_anthropic_does() {
    let said = json!({"role": "user", "content": "hi"});
    let mut request = json!({"system": "a", "messages": [said]});
    let thinking = json!({"type": "thinking", "signature": signature(&request, 1)});
    let reply = json!({"role": "assistant", "content": [thinking, {"type": "tool_use", "id": "t"}]});
    request["messages"] =
        json!([said, reply, {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t"}]}]);
    assert_eq!(fault_in_messages(&request), None);
    request["system"] = "b".into();
    assert!(fault_in_messages(&request).unwrap().contains("thinking"));
    assert!(
        fault_in_messages(&json!({"system": "a", "messages": [said, reply, said]}))
            .unwrap()
            .contains("tool_result")
    );
}
