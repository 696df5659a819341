//! Skills: saved exactly as shown, changed and deleted on a yes, and read leniently.

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{Machine, Ran, finish, provided};

fn save(body: &str) -> (&'static str, Value) {
    (
        "save_skill",
        json!({"name": "spending-chart", "description": "畫圖: \"每月\" --- #支出\n用 CSV", "body": body}),
    )
}

fn chat(server: &Server, machine: &Machine, made: &[(&str, Value)], answer: &str) -> Ran {
    server.will([calls(made), text("ok")]);
    machine.run_with(&["--json", "chat"], format!("把剛剛的做法留著\n{answer}\n"))
}

fn saved(machine: &Machine) -> Option<String> {
    std::fs::read_to_string(machine.file("skills/spending-chart/SKILL.md")).ok()
}

#[test]
fn what_the_owner_saw_is_what_is_saved_and_each_change_asks_and_can_be_undone() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    chat(&server, &machine, &[save("1. 讀檔\n2. STEP")], "不要");
    assert_eq!(saved(&machine), None);
    let asked = chat(&server, &machine, &[save("1. 讀檔\n2. STEP")], "好")
        .events("ask")
        .remove(0);
    let first = saved(&machine).unwrap();
    assert!(asked["view"].as_array().unwrap().contains(&json!({"text": first})));

    let asked = chat(&server, &machine, &[save("1. 讀檔\n2. 加總")], "好")
        .events("ask")
        .remove(0);
    assert!(asked["text"].as_str().unwrap().contains("-2. STEP\n+2. 加總"));
    let prompt = server.asked()[4].body["messages"][0].to_string();
    assert!(
        prompt.contains("spending-chart: 畫圖") && !prompt.contains("STEP"),
        "{prompt}"
    );
    chat(
        &server,
        &machine,
        &[("delete_skill", json!({"name": "spending-chart"}))],
        "好",
    );
    assert_eq!(saved(&machine), None);
    for line in &["undo 3", "undo 2"] {
        machine.ok(line);
    }
    assert_eq!(saved(&machine), Some(first));
}

#[test]
fn a_draft_with_a_secret_a_hidden_character_or_a_bad_name_is_refused() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("config set search.brave_key my-own-secret");
    let outside = ("save_skill", json!({"name": "../x", "description": "x", "body": "x"}));
    let ran = chat(
        &server,
        &machine,
        &[
            save("use my-own-secret"),
            save("sk-Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4z"),
            save("a\u{202e}b"),
            outside,
        ],
        "",
    );
    assert!(
        ran.events("ask").is_empty()
            && ran
                .events("tool_result")
                .iter()
                .filter(|event| event["is_error"] == true)
                .count()
                == 4
    );
}

#[test]
fn other_assistants_skills_load_leniently_and_a_broken_one_is_reported() {
    let machine = Machine::new();
    machine.write("skills/tools/pdf/SKILL.md", "\u{feff}---\r\nname: PDF 工具\r\ndescription: Use when: any PDF\r\nversion: 2\r\nmetadata:\r\n  name: no\r\n---\r\nBODY\r\n");
    machine.write("skills/tools/pdf/references/more.md", "MORE");
    machine.write(
        "skills/folded/SKILL.md",
        "---\ndescription: >-\n  Two\n  lines\nallowed-tools: execute\n---\nx",
    );
    machine.write("skills/broken/SKILL.md", "no front matter");
    machine.write("secrets.toml", "");
    assert_eq!(
        machine.json("skill list"),
        json!([{"name": "folded", "description": "Two lines", "approved": false}, {"name": "PDF 工具", "description": "Use when: any PDF", "approved": false}])
    );
    machine.says("skill list", "broken/SKILL.md");
    machine.says("skill show pdf 工具", "BODY");
    machine.says("skill show --file references/more.md pdf 工具", "MORE");
    assert_eq!(machine.run("skill show --file ../../secrets.toml folded").code, 1);
}

#[test]
fn a_skill_from_elsewhere_is_outside_text_until_the_owner_approves_those_very_words() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let asks = || {
        server.will([
            calls(&[("load_skill", json!({"name": "pdf"}))]),
            calls(&[("remember", json!({"text": "x"}))]),
        ]);
        let code = machine.run("do it the usual way").code;
        assert_eq!(
            server.asked().last().unwrap().body["messages"][0]
                .to_string()
                .contains("ABOUT"),
            code != 3
        );
        code == 3
    };
    machine.write("skills/pdf/SKILL.md", "---\ndescription: ABOUT\n---\nSTEPS");
    assert!(asks());
    crate::terminal::Terminal::start(&machine, &["skill", "approve", "pdf"])
        .shows("STEPS")
        .press("yes\r")
        .shows("Approved")
        .exit_code();
    machine.write("skills/pdf/SKILL.md", "---\ndescription: ABOUT\n---\nOTHER STEPS");
    assert!(asks());
    machine.write("skills/pdf/SKILL.md", "---\ndescription: ABOUT\n---\nSTEPS");
    assert!(!asks());
    machine.ok("undo 1");
    assert_eq!(machine.column("skill list", "approved"), "false");
}

#[test]
#[ignore = "needs skills-ref"]
fn a_skill_that_we_write_passes_the_reference_validator() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    chat(&server, &machine, &[save("步驟\n\n---\n更多")], "好");
    let ran = finish(
        machine
            .command(provided("TEST_SKILLS_REF"))
            .env("PYTHONUTF8", "1")
            .arg("validate")
            .arg(machine.file("skills/spending-chart"))
            .spawn()
            .unwrap(),
    );
    assert!(ran.code == 0 && ran.out.contains("Valid"), "{ran:?}");
}
