//! The model back ends over real HTTP.

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::json;

use crate::server::{Answer, Server, begun, calls, sse, text};
use crate::support::{DEAD, Machine, finish};

#[test]
fn chat_completions_carry_calls_results_and_usage() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([
        calls(&[(
            "add_todo",
            json!({"title": "報稅", "priority": "高", "note": null, "due": ""}),
        )]),
        text("好了"),
    ]);
    let ran = machine.set("GUANJIA_API_KEY", "sk-secret").run("--json 報稅很急欸");
    assert_eq!(machine.column("todo list", "priority"), "高");
    assert_eq!(
        ran.events("usage")[0],
        json!({"type": "usage", "model": "openai:fake", "input_tokens": 100, "cached_tokens": 60, "output_tokens": 5, "cost_usd": null})
    );
    let second = &server.asked()[1];
    assert_eq!(
        (second.uri.as_str(), second.headers["authorization"].to_str().unwrap()),
        ("/v1/chat/completions", "Bearer sk-secret")
    );
    assert_eq!(
        (
            &second.body["messages"][3]["role"],
            &second.body["messages"][3]["tool_call_id"]
        ),
        (&json!("tool"), &json!("c0"))
    );
    assert!(!second.body.to_string().contains("sk-secret"));
}

#[test]
fn anthropic_gets_cache_marks_one_key_header_and_its_thinking_back() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([calls(&[("delete_todo", json!({"id": 1}))]), text("gone"), text("gone")]);
    machine
        .set("GUANJIA_MODEL", "anthropic:fake")
        .set("ANTHROPIC_API_KEY", "sk-ant")
        .ok("todo add a");
    assert!(machine.chat(&["get rid of it", "yes"]).out.ends_with("gone\n"));

    let first = &server.asked()[0];
    let second = &server.asked()[1];
    assert!(
        first.uri == "/v1/messages"
            && first.headers["x-api-key"] == "sk-ant"
            && !first.headers.contains_key("authorization")
    );
    assert_eq!(
        (&first.body["system"], &first.body["tools"]),
        (&second.body["system"], &second.body["tools"])
    );
    assert_eq!(second.body["messages"][1]["content"][0]["type"], "thinking");
    assert_eq!(second.body["messages"][2]["content"][0]["tool_use_id"], "toolu_1_0");
    let last = &second.body["messages"][4]["content"];
    assert!(
        last[0]["type"] == "tool_result"
            && last[1]["cache_control"].is_object()
            && first.body["system"][0]["cache_control"].is_object()
    );

    machine.ok("config set model.anthropic_version 2026-10-21");
    machine.ok("tell me more");
    assert!(
        server.asked()[2].headers["authorization"] == "Bearer sk-ant"
            && !server.asked()[2].headers.contains_key("x-api-key")
    );
}

#[test]
fn ollama_is_told_not_to_drop_history() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([Answer::Body(format!(
        "{}\n",
        json!({"message": {"content": "hi"}, "done": true})
    ))]);
    machine
        .set("GUANJIA_MODEL", "ollama:qwen3:8b")
        .says("say something", "hi");
    let asked = &server.asked()[0];
    assert!(asked.uri == "/api/chat" && asked.body["model"] == "qwen3:8b" && asked.body["truncate"] == false);
    assert!(asked.body["options"]["num_ctx"].as_u64().unwrap() > 4096);
}

#[test]
fn busy_servers_are_retried_twice_and_others_not_at_all() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([Answer::Status(429, ""), Answer::Status(529, ""), text("third time")]);
    machine.says("say something", "third time");
    server.will(vec![Answer::Status(500, r#"[{"error": {"message": "on fire"}}]"#); 3]);
    machine.fails("say something", "(HTTP 500): on fire");
    server.will([Answer::Status(
        401,
        r#"{"error": {"message": "Incorrect key sk-secret"}}"#,
    )]);
    machine
        .set("GUANJIA_API_KEY", "sk-secret")
        .fails("say something", "did not accept the key: Incorrect key [key]");
    assert_eq!(server.asked().len(), 7);

    server.will([Answer::Status(400, "tools need reasoning_effort none"), text("fine")]);
    machine.says("say something", "fine");
    assert_eq!(server.asked()[8].body["reasoning_effort"], "none");
}

#[test]
fn a_server_that_is_down_slow_or_cut_off_gives_a_clear_error() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.ok("config set model.timeout_seconds 3");
    let call = json!({"id": "c", "function": {"name": "add_todo", "arguments": "{\"title\": \"x\"}"}});
    server.will([
        Answer::Stall(begun("thinking")),
        Answer::Body(begun("half") + &sse(&[json!({"choices": [{"delta": {"tool_calls": [call]}}]})])),
    ]);
    machine.fails("say something", "did not answer within 3 seconds");
    machine.fails("say something", "broke off");
    machine
        .set("GUANJIA_BASE_URL", DEAD)
        .fails("say something", "Cannot reach openai:fake at 127.0.0.1:1");
    assert_eq!(machine.json("todo list"), json!([]));
}

#[test]
fn ctrl_c_cancels_the_turn_and_the_chat_goes_on() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([Answer::Stall(begun("once upon\n")), text("still here")]);
    let mut chat = machine.spawn(&["chat"]);
    writeln!(chat.stdin.as_ref().unwrap(), "tell me a story\nare you there").unwrap();
    let mut out = BufReader::new(chat.stdout.take().unwrap());
    out.read_line(&mut String::new()).unwrap();
    crate::support::interrupt(&chat);
    let ran = finish(chat);
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert_eq!(
        (ran.code, ran.err.as_str(), rest.as_str()),
        (0, "Stopped.\n", "still here\n")
    );
    let roles: Vec<_> = server.asked()[1].body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["role"].clone())
        .collect();
    assert_eq!(roles, ["system", "user", "assistant", "user"]);
}

#[test]
fn a_question_needs_someone_to_answer_it() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("todo add precious");
    server.will(vec![calls(&[("delete_todo", json!({"id": 1}))]); 3]);
    machine
        .run_with(&["tidy up"], "yes\n")
        .failed(3, "nobody could be asked");
    machine.chat(&["tidy up"]).failed(3, "nobody could be asked");
    machine.run("好");
    assert_eq!(machine.column("todo list", "title"), "precious");
}

#[test]
fn a_models_words_cannot_drive_the_terminal() {
    let server = Server::start();
    server.will([text("a\u{1b}]0;title\u{7}\r\nb")]);
    assert_eq!(
        Machine::with_model(&server).ok("say something"),
        "a\\u{1b}]0;title\\u{7}\nb\n"
    );
}

#[test]
fn the_classifier_and_a_specialist_can_each_have_their_own_model() {
    let main = Server::start();
    let cheap = Server::start();
    let machine = Machine::with_model(&main);
    machine.write(
        "config.toml",
        format!(
            "[classifier]\nmodel = 'openai:cheap'\nbase_url = '{}'\ntimeout_seconds = 3",
            cheap.url
        ),
    );
    machine.write(
        "specialists/poet.md",
        "---\nwhen: poems\nmodel: openai:bard\n---\nRhyme.",
    );
    let sum = json!({"reason": "a sum", "route": "calc", "arguments": [{"name": "expression", "value": "1280/4"}], "confidence": 0.9});
    let poem = json!({"reason": "a poem", "route": "none", "confidence": 0.9, "specialist": "poet"});
    cheap.will([
        text(&sum.to_string()),
        text(&poem.to_string()),
        Answer::Stall(String::new()),
    ]);
    main.will([text("a poem"), text("plain")]);
    assert_eq!(
        ["那頓飯大家各出多少", "寫首詩", "寫首詩"].map(|line| machine.ok(line)),
        ["1280/4 = 320\n", "a poem\n", "plain\n"]
    );
    assert_eq!(
        main.asked()
            .iter()
            .map(|asked| asked.body["model"].clone())
            .collect::<Vec<_>>(),
        ["bard", "fake"]
    );
    assert!(
        cheap.asked()[0].body["model"] == "cheap" && cheap.asked()[0].body["response_format"]["type"] == "json_schema"
    );
    machine.ok("現在幾點");
    let paths = machine.json("stats")["paths"].take();
    assert_eq!(
        (&paths[0], paths.as_array().unwrap().len()),
        (&json!({"path": "agent", "count": 2, "share": 0.5}), 3)
    );
}

#[test]
fn responses_carry_reasoning_calls_and_results_with_nothing_stored_there() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("config set model.openai_api responses");
    let done = |item| json!({"type": "response.output_item.done", "item": item});
    let reasoning = json!({"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "x"});
    let call = json!({"type": "function_call", "call_id": "c", "name": "add_todo", "arguments": "{\"title\":\"a\"}"});
    let ends = ["completed", "incomplete"].map(|end| json!({"type": format!("response.{end}"), "response": {}}));
    server.will(ends.map(|end| Answer::Body(sse(&[done(reasoning.clone()), done(call.clone()), end]))));
    machine.fails("sort it out", "cut off");
    assert_eq!(machine.column("todo list", "title"), "a");
    let second = &server.asked()[1];
    assert!(second.uri == "/v1/responses" && second.body["store"] == false && second.bytes < 8000);
    assert_eq!(
        (
            &second.body["input"][1],
            &second.body["input"][2],
            &second.body["input"][3]["call_id"]
        ),
        (&reasoning, &call, &json!("c"))
    );
}

#[test]
fn continue_carries_on_the_latest_conversation_from_a_sentence_or_a_chat() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.fails("--continue and then?", "no conversation to continue");
    server.will(["unrelated", "first", "second", "third"].map(text));
    for line in &[
        "something else",
        "my cat is Mochi",
        "todo list",
        "--continue what is she called",
    ] {
        machine.ok(line);
    }
    assert_eq!(machine.run_with(&["--continue"], "and again\n").out, "third\n");
    let last = server.asked()[3].body.to_string();
    assert!(last.contains("Mochi") && last.contains("what is she called") && !last.contains("something else"));
}
