//! `claude` and `codex` when they misbehave, played by shell scripts. conformance.rs runs the real ones.

use serde_json::{Value, json};

use crate::support::Machine;

/// A machine with a program of this name, which notes its environment and prints `lines` for any request.
fn with_program(name: &str, lines: &[Value]) -> Machine {
    let mut machine = Machine::new();
    let printed: String = lines.iter().map(|line| format!("echo '{line}'\n")).collect();
    let script = format!(
        "case $1 in auth|login|features) exit;; debug) echo '{{\"models\":[]}}'; exit;; esac\nexport -p > \"$HOME/seen\"\n{printed}echo 'last words' >&2"
    );
    machine.script(name, &script);
    machine.set(
        "GUANJIA_MODEL",
        if name == "claude" {
            "claude-code:sonnet"
        } else {
            "codex:default"
        },
    );
    machine.ok("config set classifier.enabled false");
    machine
}

fn init(tools: Value) -> Value {
    json!({"type": "system", "subtype": "init", "tools": tools, "mcp_servers": []})
}

fn result() -> Value {
    json!({"type": "result", "is_error": false, "result": "an answer"})
}

#[test]
fn a_program_with_a_tool_of_its_own_is_stopped() {
    let ran = with_program("claude", &[init(json!(["mcp__guanjia__add_todo", "Bash"])), result()]).run("do something");
    ran.failed(1, "a tool of its own (Bash)");
    assert_eq!(ran.out, "");
    with_program("claude", &[result()]).fails("do something", "could not be read");
    for kind in [
        "command_execution",
        "file_change",
        "web_search",
        "mcp_tool_call",
        "something_new",
    ] {
        let item = json!({"type": "item.started", "item": {"type": kind, "server": "other"}});
        with_program("codex", &[item, json!({"type": "turn.completed"})]).fails("do something", kind);
    }
}

#[test]
fn a_program_that_is_missing_logged_out_or_broken_gives_a_clear_error() {
    Machine::new()
        .set("GUANJIA_MODEL", "codex:default")
        .fails("do something", "config set model.codex_program");
    let logged_out = json!({"type": "assistant", "error": "authentication_failed"});
    with_program("claude", &[init(json!([])), logged_out]).fails("do something", "not logged in");
    with_program("claude", &[]).fails("do something", "last words");
}

#[test]
fn setup_offers_a_program_that_is_logged_in_and_it_gets_no_key() {
    let mut machine = with_program("claude", &[init(json!([])), result()]);
    machine.variables.remove("GUANJIA_MODEL");
    machine
        .set("ANTHROPIC_API_KEY", "sk-secret")
        .set("GUANJIA_API_KEY", "sk-secret");
    let ran = machine.run_with(&["setup"], "\n\n1\n\n");
    assert!(
        ran.out.contains("the plan's terms") && ran.out.contains("claude-code:sonnet answers"),
        "{ran:?}"
    );
    machine.set("PATH", "/nowhere").says("do something", "an answer");
    let seen = std::fs::read_to_string(machine.folder.path().join("seen")).unwrap();
    assert!(
        seen.contains("HOME") && !seen.contains("sk-secret") && !seen.contains("GUANJIA"),
        "{seen}"
    );
}

#[test]
#[ignore = "needs claude and codex"]
fn offline_the_real_programs_are_not_offered_or_taken_for_an_answer_when_logged_out() {
    let mut machine = Machine::new();
    machine.set("PATH", &crate::support::provided("TEST_PROGRAMS_PATH"));
    assert!(!machine.run("setup").out.contains("logged in"));
    machine
        .set("GUANJIA_MODEL", "claude-code:sonnet")
        .fails("do something", "not logged in");
}
