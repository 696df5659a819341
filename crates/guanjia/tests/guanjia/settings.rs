//! `config`, `setup` and `doctor`.

use std::fs::read_to_string;

use serde_json::json;

use crate::server::{Answer, Server, calls, text};
use crate::support::{DEAD, Machine};

#[test]
fn a_typo_names_the_line_and_the_nearest_key() {
    let machine = Machine::new();
    for (config, expected) in [
        (
            "# mine\n[weather]\nplcae = 'Taipei'",
            "line 3: There is no setting \"weather.plcae\". Did you mean \"weather.place\"?",
        ),
        (
            "[modle]\nname = 'openai:x'",
            "line 2: There is no setting \"modle.name\". Did you mean \"model.name\"?",
        ),
        ("max_steps = 3", "Did you mean \"agent.max_steps\"?"),
        (
            "\n[agent]\nmax_steps = 0",
            "line 3: agent.max_steps must be a whole number from 1 to 1000",
        ),
        ("[model]\napi_key = sk-secret", "line 2: This is not valid TOML"),
        (
            "[phrases]\n'todo.ad' = ['x {title}']",
            "line 2: There is no route \"todo.ad\". Did you mean \"todo.add\"?",
        ),
        (
            "[phrases]\n'todo.add' = [\n'x (y {title}']",
            "line 3: The phrase lacks a closing )",
        ),
    ] {
        machine.write("config.toml", config);
        let ran = machine.run("what time is it");
        ran.failed(0, expected);
        assert!(ran.out.contains("10:00") && !ran.err.contains("sk-secret"), "{ran:?}");
        assert!(machine.run("doctor").out.contains(expected));
    }
}

#[test]
fn case_does_not_matter_in_settings() {
    let machine = Machine::new();
    machine.write("config.toml", "Language = \"zh-tw\"\n[Agent]\nMAX_STEPS = 7\n");
    let ran = machine.run("todo add x");
    assert!(ran.out.contains("已新增") && ran.err.is_empty(), "{ran:?}");
    assert_eq!(machine.json("config get agent.max_steps"), 7);
}

#[test]
fn a_bad_setting_stops_what_depends_on_it_and_nothing_else() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    for bad in ["model.daily_usd = 'one'", "model.daily_uds = 1"] {
        machine.write("config.toml", format!("classifier.enabled = false\n{bad}\n"));
        machine.says("todo add x", "Added");
        machine.fails("say something", "line 2");
    }
    assert!(server.asked().is_empty());
}

#[test]
fn set_keeps_comments_mends_a_bad_value_and_hides_keys() {
    let machine = Machine::new();
    machine.write("config.toml", "\u{feff}# mine\n[agent]\nmax_steps = 0 # few\n");
    machine.ok("config set agent.max_steps 5");
    machine.ok("config set model.api_key sk-secret");
    assert_eq!(
        read_to_string(machine.file("config.toml")).unwrap(),
        "# mine\n[agent]\nmax_steps = 5 # few\n"
    );
    assert_eq!(
        (
            machine.json("config get agent.max_steps"),
            machine.json("config get")["model.api_key"].take()
        ),
        (json!(5), json!("********"))
    );
    machine.fails("config set model.name gpt", "BACKEND:MODEL");
    machine.fails("config get modle.name", "Did you mean \"model.name\"?");
    machine.ok("config unset agent.max_steps");
    machine.says("config get agent.max_steps", "100");
}

/// What a model answers when it is tried: a tool call, and then JSON.
fn passes_the_trial() -> [Answer; 2] {
    let word = json!({"word": "OK"});
    [calls(&[("echo", word.clone())]), text(&word.to_string())]
}

#[test]
fn a_key_in_the_environment_chooses_no_model() {
    let mut machine = Machine::new();
    machine
        .set("ANTHROPIC_API_KEY", "sk-ant")
        .fails("write me a poem", "guanjia setup");
    machine
        .set("GUANJIA_MODEL", "openai:x")
        .fails("write me a poem", "OPENAI_API_KEY");
    machine.ok("what time is it");
}

#[test]
fn setup_finds_ollama_tries_it_and_offers_an_alias() {
    let server = Server::start();
    let mut machine = Machine::new();
    let tags = json!({"models": [{"name": "nomic-embed-text"}, {"name": "qwen3:8b"}]});
    server.will([Answer::Body(tags.to_string())]);
    server.will(passes_the_trial());
    machine
        .set("OLLAMA_HOST", &server.url)
        .set("SHELL", "/bin/zsh")
        .set("OPENAI_API_KEY", "sk-secret");
    let ran = machine.run_with(&["setup"], "2\n台中\n9\n1\n好\n");
    assert!(
        ran.out.contains("2. openai（使用 OPENAI_API_KEY") && ran.out.contains("模型 ollama:qwen3:8b 有回應"),
        "{ran:?}"
    );
    let saved = ["language", "weather.place", "model.name", "model.base_url"]
        .map(|key| machine.json(&format!("config get {key}")));
    assert_eq!(saved, ["zh-TW", "台中", "ollama:qwen3:8b", &server.url]);

    let before = read_to_string(machine.file("config.toml")).unwrap();
    assert_eq!(machine.run("setup").code, 0);
    assert_eq!(
        read_to_string(machine.file("config.toml")).unwrap(),
        before,
        "no answers change nothing"
    );
    assert_eq!(
        read_to_string(machine.folder.path().join(".zshrc")).unwrap(),
        "\nalias gj='noglob guanjia'\n"
    );
}

#[test]
fn setup_saves_a_model_only_once_it_works_and_doctor_tries_it_again() {
    let server = Server::start();
    let machine = Machine::new();
    machine
        .run_with(&["setup"], format!("\n\n3\n{DEAD}\nx\n\nno\n"))
        .failed(0, "Cannot reach");
    assert_eq!(machine.json("config get model.name"), json!(null));

    server.will([Answer::Body(
        json!({"data": [{"id": "other"}, {"id": "local"}]}).to_string(),
    )]);
    server.will([passes_the_trial(), passes_the_trial()].concat());
    server.will([text("I would rather chat."), Answer::Status(401, "expired")]);
    let answers = format!("\n\n3\n{}\n2\nsk-secret\n\n\n\n2\nhttp://127.0.0.1:8888\n", server.url);
    let ran = machine.run_with(&["setup"], answers);
    assert_eq!(
        machine.json("config get search.searxng_url"),
        "http://127.0.0.1:8888",
        "{ran:?}"
    );
    assert!(
        !read_to_string(machine.file("config.toml"))
            .unwrap()
            .contains("sk-secret")
    );
    machine.says("doctor", "✓ The model openai:local answers.");
    assert_eq!(server.asked()[1].headers["authorization"], "Bearer sk-secret");
    machine.says("doctor", "! openai:local answers, but");
    let ran = machine.run("doctor");
    assert!(
        ran.code == 1 && ran.out.contains("✗ openai:local did not accept the key"),
        "{ran:?}"
    );
}
