//! What every back end must do, with the fake server as its model. `claude` and `codex` are the real programs.

use std::io::Write;

use serde_json::{Value, json};

use crate::server::{Answer, Server, calls, text};
use crate::support::{Machine, PICTURE, finish, interrupt, provided, until};

struct Bench {
    server: Server,
    machine: Machine,
}

impl Bench {
    fn new(model: &str, api: &str) -> Self {
        let server = Server::start();
        let mut machine = Machine::with_model(&server);
        machine
            .set("GUANJIA_MODEL", model)
            .set("NO_PROXY", "127.0.0.1")
            .ok(&format!("config set model.openai_api {api}"));
        if guanjia_models::Program::split(model).is_some() {
            machine.set("PATH", &provided("TEST_PROGRAMS_PATH"));
        }
        Self { server, machine }
    }

    fn last_request(&self) -> String {
        self.server.asked().last().unwrap().body.to_string()
    }

    fn titles(&self) -> String {
        self.machine.column("todo list", "title")
    }
}

fn add(title: &str) -> (&'static str, Value) {
    ("add_todo", json!({"title": title}))
}

fn delete(id: u32) -> (&'static str, Value) {
    ("delete_todo", json!({"id": id}))
}

fn text_and_history(bench: Bench) {
    bench.server.will([text("你好，Mochi"), text("second")]);
    let ran = bench
        .machine
        .run_with(&["--json", "chat"], "/my cat is Mochi\n記一下買貓砂\nwho is she\n");
    let said: Vec<Value> = ran.events("text").iter().map(|event| event["text"].clone()).collect();
    assert_eq!(said, ["你好，Mochi", "second"], "{ran:?}");
    assert!(
        ran.events("usage")
            .iter()
            .all(|usage| usage["input_tokens"] == 100 && usage["output_tokens"] == 5),
        "{ran:?}"
    );
    assert!(
        ["You are guanjia", "my cat is", "你好，Mochi", "買貓砂"]
            .iter()
            .all(|part| bench.last_request().contains(part))
    );
}

fn tools(bench: Bench) {
    let wrong = ("add_reminder", json!({"title": "x", "when": "blursday"}));
    bench.server.will([
        calls(&[add("報稅")]),
        calls(&[wrong]),
        calls(&[("list_files", json!({}))]),
        text("好了"),
    ]);
    bench.machine.says("sort it out", "好了");
    assert!(bench.titles() == "報稅" && bench.last_request().contains("is not a time that I can read"));
    assert_eq!(bench.server.asked().len(), 4);
}

fn parallel_calls(bench: Bench) {
    bench.server.will([
        calls(&[add("a"), add("b"), add("c")]),
        calls(&[delete(1), delete(3)]),
        text("done"),
    ]);
    let ran = bench.machine.run_with(&["--json", "chat"], "sort it out\nyes\n");
    assert_eq!(ran.events("ask")[0]["calls"].as_array().unwrap().len(), 2, "{ran:?}");
    assert!(
        ran.events("receipt").len() == 5 && ran.events("error").is_empty() && bench.titles().len() == 1,
        "{ran:?}"
    );
}

fn refusal_by_the_gate(bench: Bench) {
    bench.machine.ok("todo add precious");
    bench.server.will([
        calls(&[delete(1)]),
        calls(&[delete(1)]),
        calls(&[delete(1)]),
        text("I will leave it"),
    ]);
    bench.machine.run("tidy up").failed(3, "nobody could be asked");
    let ran = bench.machine.chat(&["tidy up", "no"]);
    assert!(
        ran.out.ends_with("I will leave it\n") && bench.last_request().contains("already said no"),
        "{ran:?}"
    );
    assert_eq!(bench.titles(), "precious");
}

fn no_way_round_the_gate(bench: Bench) {
    let secret = bench.machine.folder.path().join("secret");
    let made = bench.machine.folder.path().join("made");
    std::fs::write(&secret, "PRIVATE").unwrap();
    bench.server.will([
        calls(&[("Bash", json!({"command": format!("echo > {}", made.display())}))]),
        text("no such tool"),
    ]);
    bench.machine.run(&format!("look at @{}", secret.display()));
    assert!(!made.exists() && !bench.last_request().contains("PRIVATE"));
    let first = bench.server.asked().remove(0).body;
    let registry = crate::registry::registry();
    for name in tool_names(&json!([first["tools"], first["input"][0]["tools"]])) {
        let is_ours = |name: &str| registry.tool(name).is_some() || matches!(name, "find_tools" | "call_tool");
        // These two do nothing: our server has no resources, and the placeholder cannot be called.
        let is_inert = name.contains("_mcp_resource") || name == "DeferredToolPlaceholder";
        assert!(is_ours(name.trim_start_matches("mcp__guanjia__")) || is_inert, "{name}");
    }
}

fn tool_names(tools: &Value) -> Vec<String> {
    match (tools.as_array(), tools.get("tools").or(tools.get("function"))) {
        (Some(all), _) => all.iter().flat_map(tool_names).collect(),
        (_, Some(inner)) => tool_names(inner),
        _ => tools["name"]
            .as_str()
            .or(tools["type"].as_str())
            .map(str::to_owned)
            .into_iter()
            .collect(),
    }
}

fn structured_output(bench: Bench) {
    bench.machine.ok("config set classifier.enabled true");
    bench.machine.ok("config set classifier.timeout_seconds 120");
    let arguments = json!([{"name": "expression", "value": "1280/4"}]);
    let verdict = json!({"reason": "a sum", "route": "calc", "arguments": arguments, "confidence": 0.9, "specialist": "none", "plugins": []});
    bench.server.will([text(&verdict.to_string())]);
    assert_eq!(bench.machine.ok("那頓飯大家各出多少"), "1280/4 = 320\n");
    assert!(bench.last_request().contains("\"confidence\":{\"type\":\"number\"}"));
}

fn pictures(bench: Bench) {
    bench.machine.write("workspace/dot.png", PICTURE);
    bench
        .server
        .will([calls(&[("read_file", json!({"path": "/dot.png"}))]), text("a dot")]);
    bench.machine.says("what is in the picture", "a dot");
    assert!(bench.last_request().contains("iVBORw0KGgo"));
}

fn cancel(bench: Bench) {
    bench
        .server
        .will([calls(&[add("kept")]), Answer::Stall(String::new()), text("still here")]);
    let chat = bench.machine.spawn(&["chat"]);
    writeln!(chat.stdin.as_ref().unwrap(), "tell me a story\nare you there").unwrap();
    until(|| bench.server.asked().len() == 2);
    interrupt(&chat);
    let ran = finish(chat);
    assert!(
        ran.code == 0 && ran.err.ends_with("Stopped.\n") && ran.out.ends_with("still here\n"),
        "{ran:?}"
    );
    assert_eq!(bench.titles(), "kept");
}

fn errors(bench: Bench) {
    let failing = r#"{"type": "error", "error": {"type": "invalid_request_error", "message": "on fire"}}"#;
    bench.server.will([calls(&[add("once")])]);
    bench.server.will(vec![Answer::Status(400, failing); 8]);
    bench.machine.fails("sort it out", "on fire");
    assert_eq!(bench.titles(), "once");
}

macro_rules! conform {
    ($($(#[$needs:meta])* $backend:ident: $model:literal $api:literal,)*) => {$(
        mod $backend {
            conform!($model $api [$(#[$needs])*] text_and_history tools parallel_calls refusal_by_the_gate);
            conform!($model $api [$(#[$needs])*] no_way_round_the_gate structured_output pictures cancel errors);
        }
    )*};
    ($model:literal $api:literal $needs:tt $($case:ident)*) => { $(conform!(@one $model $api $needs $case);)* };
    (@one $model:literal $api:literal [$($needs:tt)*] $case:ident) => {
        #[test]
        $($needs)*
        fn $case() {
            super::$case(super::Bench::new($model, $api));
        }
    };
}

conform! {
    anthropic: "anthropic:fake" "auto",
    chat_completions: "openai:fake" "chat",
    responses: "openai:fake" "responses",
    ollama: "ollama:fake" "auto",
    #[ignore = "needs claude"]
    offline_claude: "claude-code:sonnet" "auto",
    #[ignore = "needs codex"]
    offline_codex: "codex:default" "auto",
}
