//! Model servers that differ from the format that they speak. Each fake refuses what the real one is reported to.

use serde_json::{Value, json};

use crate::server::{Answer, Server, calls, sse, text};
use crate::support::Machine;

/// A chat completion that arrives as these deltas.
fn deltas(deltas: &[Value]) -> Answer {
    let chunks = deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]}));
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    Answer::Body(sse(&chunks.chain([end]).collect::<Vec<_>>()))
}

fn list_todos() -> Value {
    json!({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": "list_todos", "arguments": "{}"}}]})
}

fn replies_in(request: &Value) -> Vec<&Value> {
    let messages = request["messages"].as_array().unwrap().iter();
    messages.filter(|message| message["role"] == "assistant").collect()
}

fn last_role(request: &Value) -> &Value {
    &request["messages"].as_array().unwrap().last().unwrap()["role"]
}

fn verdict() -> String {
    let sum = json!([{"name": "expression", "value": "1280/4"}]);
    json!({"reason": "a sum", "route": "calc", "arguments": sum, "confidence": 0.9}).to_string()
}

fn with_classifier(server: &Server) -> Machine {
    let machine = Machine::with_model(server);
    machine.ok("config set classifier.enabled true");
    machine
}

#[test]
fn deepseek_gets_reasoning_on_every_earlier_reply_even_one_that_the_program_wrote() {
    let server = Server::start();
    server.always(|request| {
        if replies_in(request)
            .iter()
            .any(|reply| reply["reasoning_content"].is_null())
        {
            Answer::Status(
                400,
                r#"{"error": {"message": "The reasoning_content must be passed back."}}"#,
            )
        } else if last_role(request) == "tool" {
            deltas(&[json!({"reasoning_content": "One."}), json!({"content": "ANSWERED"})])
        } else {
            deltas(&[json!({"reasoning_content": "Look first."}), list_todos()])
        }
    });
    let machine = Machine::with_model(&server);
    let ran = machine.chat(&["todo: buy stamps", "ponder what I should start with", "ponder why"]);
    assert_eq!(ran.out.matches("ANSWERED").count(), 2, "{ran:?}");
    assert!(server.asked().last().unwrap().body.to_string().contains("Look first."));
}

#[test]
fn a_server_that_takes_no_schema_is_asked_for_json_and_told_the_shape() {
    let server = Server::start();
    server.always(|request| match request["response_format"]["type"].as_str() {
        Some("json_object") if request["messages"][0].to_string().contains("confidence") => text(&verdict()),
        _ => Answer::Status(
            400,
            r#"{"error": {"message": "This response_format type is unavailable now"}}"#,
        ),
    });
    assert_eq!(with_classifier(&server).ok("那頓飯大家各出多少"), "1280/4 = 320\n");
}

#[test]
fn lm_studios_json_is_found_among_the_reasoning() {
    let server = Server::start();
    server.will([deltas(&[json!({"reasoning_content": verdict()})])]);
    assert_eq!(with_classifier(&server).ok("那頓飯大家各出多少"), "1280/4 = 320\n");
}

#[test]
fn a_call_with_a_deadline_asks_for_little_thinking_unless_the_server_refuses_that() {
    for (model, switch, value) in [
        ("ollama:qwen3:8b", "/think", json!(false)),
        ("openai:fake", "/chat_template_kwargs/enable_thinking", json!(false)),
        ("anthropic:fake", "/output_config/effort", json!("low")),
    ] {
        let server = Server::start();
        let mut machine = with_classifier(&server);
        machine.set("GUANJIA_MODEL", model).set("GUANJIA_API_KEY", "key");
        server.will([Answer::Status(400, "unknown field"), text(&verdict())]);
        assert_eq!(machine.ok("那頓飯大家各出多少"), "1280/4 = 320\n");
        let sent: Vec<_> = server
            .asked()
            .iter()
            .map(|asked| asked.body.pointer(switch).cloned())
            .collect();
        assert_eq!(sent, [Some(value), None], "{model}");
    }
}

#[test]
fn openrouters_reasoning_goes_back_as_the_one_block_that_was_signed() {
    let server = Server::start();
    let fragment = |text: &str, signature: Option<&str>| json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": text, "signature": signature}]});
    let thought = [
        fragment("Look ", None),
        fragment("first.", None),
        fragment("", Some("sig")),
        list_todos(),
    ];
    server.will([deltas(&thought)]);
    server.always(|request| {
        let whole = json!([{"type": "reasoning.text", "index": 0, "text": "Look first.", "signature": "sig"}]);
        if replies_in(request)[0]["reasoning_details"] == whole {
            text("ANSWERED")
        } else {
            Answer::Status(400, "Invalid signature in thinking block")
        }
    });
    Machine::with_model(&server).says("ponder what I should start with", "ANSWERED");
}

#[test]
fn gemini_is_never_offered_an_object_that_it_would_read_as_empty() {
    fn is_shut(schema: &Value) -> bool {
        let is_bare = schema["type"] == "object" && schema["properties"].is_null();
        let mut inner = schema.as_object().into_iter().flat_map(|fields| fields.values());
        (is_bare && schema["additionalProperties"] != true) || inner.any(is_shut)
    }
    let server = Server::start();
    server.will([text("ok")]);
    Machine::with_model(&server).ok("ponder this");
    let first = &server.asked()[0];
    assert!(!first.body["tools"].as_array().unwrap().iter().any(is_shut));
    for tool in crate::registry::registry().plugins().flat_map(|plugin| plugin.tools()) {
        assert!(!is_shut(&tool.spec().parameters["properties"]), "{}", tool.name());
    }
}

#[test]
fn the_first_request_is_at_most_5000_bytes() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    for said in ["ponder a name for my cat", "幫我的貓想個名字"] {
        server.will([text("ok")]);
        machine.ok(said);
        let bytes = server.asked().last().unwrap().bytes;
        assert!(bytes <= 5000, "{bytes}");
    }
}

#[test]
fn thinking_tags_are_hidden_even_when_split_between_chunks() {
    let server = Server::start();
    let parts = ["<thi", "nk>Short names work best.</th", "ink>\n\nMochi", " <3"];
    server.will([deltas(&parts.map(|part| json!({"content": part})))]);
    assert_eq!(
        Machine::with_model(&server).ok("ponder a name for my cat"),
        "Mochi <3\n"
    );
}

#[test]
fn a_call_that_is_written_as_text_is_made_and_not_shown() {
    let server = Server::start();
    let call = json!({"name": "add_todo", "arguments": {"title": "buy stamps"}});
    server.will([text(&format!("<tool_call>\n{call}\n</tool_call>")), text("ok")]);
    let machine = Machine::with_model(&server);
    assert!(!machine.ok("ponder how not to forget the stamps").contains("tool_call"));
    assert_eq!(machine.column("todo list", "title"), "buy stamps");
}

#[test]
fn a_stream_of_nothing_but_keep_alives_times_out() {
    for beat in [": PROCESSING\n\n", "\n", "data: {\"choices\": [{\"delta\": {}}]}\n\n"] {
        let server = Server::start();
        let machine = Machine::with_model(&server);
        machine.ok("config set model.timeout_seconds 1");
        server.will([Answer::Endless(beat.to_owned())]);
        machine.fails("ponder this", "did not answer within 1");
    }
}

#[test]
fn a_list_of_one_is_taken_for_a_string() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([calls(&[("add_todo", json!({"title": ["buy stamps"]}))]), text("ok")]);
    machine.ok("ponder the stamps");
    assert_eq!(machine.column("todo list", "title"), "buy stamps");
}

#[test]
fn a_claim_with_no_receipt_is_contradicted() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([text("I've added it to your list.")]);
    let ran = machine.run("ponder the stamps");
    assert!((ran.out + &ran.err).contains("Nothing was changed"));
    server.will([
        calls(&[("add_todo", json!({"title": "stamps"}))]),
        text("I've added it."),
    ]);
    let ran = machine.run("ponder the stamps");
    assert!(!(ran.out + &ran.err).contains("Nothing was changed"));
}

#[test]
fn a_small_models_changes_wait_for_a_yes() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.set("GUANJIA_MODEL", "openai:qwen3-0.6b");
    server.will([calls(&[("add_todo", json!({"title": "cat"}))])]);
    assert_eq!(machine.run("ponder a name for my cat").code, 3);
    assert_eq!(machine.json("todo list"), json!([]));
}

#[test]
fn with_no_search_engine_the_providers_own_search_is_used() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine
        .set("GUANJIA_MODEL", "anthropic:fake")
        .set("ANTHROPIC_API_KEY", "key");
    let found = json!({"type": "web_search_tool_result", "content": [{"url": "https://news.example/1", "title": "T"}]});
    server.will([
        calls(&[("web_search", json!({"query": "颱風"}))]),
        Answer::Body(sse(&[
            json!({"type": "content_block_start", "index": 0, "content_block": found}),
            json!({"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}),
            json!({"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "明天登陸"}}),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
            json!({"type": "message_stop"}),
        ])),
        text("ok"),
    ]);
    let result = machine.run("--json ponder the typhoon").events("tool_result")[0]["result"].to_string();
    assert!(
        result.contains("https://news.example/1") && result.contains("明天登陸"),
        "{result}"
    );
    assert_eq!(server.asked()[1].body["tools"][0]["user_location"]["country"], "TW");
}
