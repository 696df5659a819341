//! MCP in both directions: against ourselves, and against the official Python SDK.

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{BINARY, Machine, Ran, Service, finish, provided, repository, until};

fn using(servers: Value) -> (Server, Machine) {
    let model = Server::start();
    let machine = Machine::with_model(&model);
    machine.write("mcp.json", json!({"mcpServers": servers}).to_string());
    (model, machine)
}

fn call(tool: &str, arguments: Value) -> (&'static str, Value) {
    (
        "call_mcp_tool",
        json!({"server": "peer", "tool": tool, "arguments": arguments}),
    )
}

fn chat((model, machine): &(Server, Machine), made: &[(&str, Value)], answers: &str) -> (Vec<String>, Ran) {
    model.will(
        made.iter()
            .map(|call| calls(std::slice::from_ref(call)))
            .chain([text("ok")]),
    );
    let ran = machine.run_with(&["--json", "chat"], format!("use that other tool of mine\n{answers}"));
    let results = ran
        .events("tool_result")
        .iter()
        .map(|event| event["result"].to_string())
        .filter(|result| !result.contains("awaiting"))
        .collect();
    (results, ran)
}

#[test]
fn the_server_offers_the_everyday_tools_and_refuses_what_would_ask() {
    let machine = Machine::new();
    machine.chat(&["記住我對花生過敏", "明天八點提醒我開會"]);
    let request = |method: &str, name: &str, arguments: Value| {
        json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": {"name": name, "arguments": arguments}})
            .to_string()
    };
    let made = [
        ("add_todo", json!({"title": "x"})),
        ("find_free_time", json!({})),
        ("delete_todo", json!({"id": "1"})),
        ("cancel_reminder", json!({"id": "1"})),
        ("recall", json!({})),
        ("undo", json!({})),
    ];
    let lines = [
        "nonsense".to_owned(),
        request("server/discover", "", json!({})),
        request("tools/list", "", json!({})),
    ];
    let lines: Vec<String> = lines
        .into_iter()
        .chain(made.map(|(name, arguments)| request("tools/call", name, arguments)))
        .collect();
    let replies: Vec<Value> = machine
        .run_with(&["mcp"], lines.join("\n"))
        .out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        (&replies[0]["error"]["code"], &replies[1]["error"]["code"]),
        (&json!(-32700), &json!(-32601))
    );
    let listed = replies[2].to_string();
    assert!(
        ["add_reminder", "list_events", "get_weather", "\"when\""]
            .iter()
            .all(|name| listed.contains(name))
    );
    assert!(
        !["execute", "remember", "browse", "add_calendar", "readOnlyHint"]
            .iter()
            .any(|name| listed.contains(name))
    );
    assert_eq!(
        replies[3..]
            .iter()
            .map(|reply| reply["result"]["isError"] == true)
            .collect::<Vec<_>>(),
        [false, false, true, true, true, true]
    );
    assert_eq!(
        (
            machine.json("log")[0]["actor"].as_str(),
            machine.column("todo list", "title").as_str()
        ),
        (Some("mcp"), "x")
    );
}

#[test]
fn a_tool_asks_unless_the_owner_marks_it_and_its_result_exposes() {
    let other = Machine::new();
    let mut ours = using(
        json!({"peer": {"command": BINARY, "args": ["mcp"], "env": {"GUANJIA_HOME": "${OTHER}"}, "readOnly": ["list_todos"]}}),
    );
    ours.1.set("OTHER", other.file("").to_str().unwrap());
    let made = [
        call("add_todo", json!({"title": "THEIRS"})),
        call("list_todos", json!({})),
        ("remember", json!({"text": "x"})),
    ];
    let (seen, ran) = chat(&ours, &made, "yes\nno\n");
    assert!(
        seen[1].contains("THEIRS")
            && ran.events("ask").len() == 2
            && ran.events("ask")[1].to_string().contains("MCP peer"),
        "{ran:?}"
    );
    assert!(ours.0.asked()[0].body.to_string().contains("MCP servers: peer"));
}

#[test]
fn a_server_that_hangs_or_is_missing_fails_only_its_call() {
    let ours = using(
        json!({"peer": {"command": "/bin/sleep", "args": ["600"]}, "gone": {"command": "/nonexistent"}, "off": {"disabled": true}}),
    );
    ours.1.ok("config set mcp.timeout_seconds 1");
    let (seen, ran) = chat(
        &ours,
        &["peer", "gone", "off"].map(|server| ("list_mcp_tools", json!({"server": server}))),
        "",
    );
    assert!(
        seen[0].contains("did not answer")
            && seen[1].contains("failed")
            && seen[2].contains("gone, peer")
            && ran.code == 0,
        "{seen:?}"
    );
    ours.1
        .write("mcp.json", "{\n\"mcpServers\": {\"a\": {\"args\": \"SECRET\"}}}");
    let (seen, _) = chat(&ours, &[("list_mcp_tools", json!({"server": "a"}))], "");
    assert!(seen[0].contains("line 2") && !seen[0].contains("SECRET"));
}

fn peer() -> (String, String) {
    (
        provided("TEST_MCP_PYTHON"),
        repository("crates/guanjia/tests/guanjia/mcp_peer.py")
            .display()
            .to_string(),
    )
}

#[test]
#[ignore = "needs the MCP Python SDK"]
fn the_official_sdks_servers_work_over_stdio_and_http() {
    let (python, script) = peer();
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let host = Machine::new();
    let _http = Service(
        host.command(&python)
            .args([&script, "http", &port.to_string()])
            .spawn()
            .unwrap(),
    );
    until(|| std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    for mut entry in [
        json!({"command": python, "args": [script, "stdio"]}),
        json!({"type": "http", "url": format!("http://127.0.0.1:{port}/mcp")}),
    ] {
        entry["readOnly"] = json!(["read_notes", "hang"]);
        let mut ours = using(json!({"peer": entry}));
        ours.1
            .set("GUANJIA_API_KEY", "x")
            .ok("config set mcp.timeout_seconds 8");
        let read = call("read_notes", json!({}));
        let made = [
            ("list_mcp_tools", json!({"server": "peer"})),
            call("write_note", json!({"text": "筆記"})),
            read.clone(),
            call("hang", json!({})),
            read,
        ];
        let (seen, ran) = chat(&ours, &made, "yes\n");
        for (result, expected) in seen
            .iter()
            .zip(["Keep a note", "1 kept", "筆記", "did not answer", "PATH"])
        {
            assert!(result.contains(expected) && !result.contains("API_KEY"), "{result}");
        }
        assert!(
            seen.len() == 5 && ran.events("ask").len() == 1,
            "a server's own hint must not spare it the question"
        );
    }
}

#[test]
#[ignore = "needs the MCP Python SDK"]
fn the_official_sdks_client_can_use_our_server() {
    let (python, script) = peer();
    let machine = Machine::new();
    let ran = finish(
        machine
            .command(python)
            .args([&script, "client", BINARY, "mcp"])
            .spawn()
            .unwrap(),
    );
    let seen: Value = serde_json::from_str(&ran.out).expect(&ran.err);
    assert!(
        seen["tools"].to_string().contains("find_free_time")
            && seen["when"][1].as_str().unwrap().contains("2026-12-30")
    );
    assert_eq!(
        (
            &seen["add_todo"][0],
            &seen["delete_todo"][0],
            machine.column("todo list", "title").as_str()
        ),
        (&json!(false), &json!(true), "報稅")
    );
}
