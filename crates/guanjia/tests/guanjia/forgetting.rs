//! What the owner has told us to forget, and what a model is told of the rest.

use serde_json::json;

use crate::server::{Answer, Server, calls, text};
use crate::support::{Machine, until};

const NOWHERE: [String; 0] = [];

/// The code has been said, repeated by the model, backed up, and then forgotten.
fn after_forgetting(server: &Server) -> Machine {
    let machine = Machine::with_model(server);
    server.will([text("It is zebra4821."), text("A fine safe.")]);
    machine.chat(&["remember that my safe code is zebra4821", "remember that I like tea"]);
    machine.chat(&[
        "could you spell out the thing for the safe",
        "why would zebra4821 open it, I wonder",
    ]);
    machine.ok("backup");
    machine.ok("memory forget 1");
    machine
}

#[test]
fn a_forgotten_fact_leaves_search_the_log_exports_and_the_model_at_once() {
    let server = Server::start();
    let machine = after_forgetting(&server);
    for line in [
        "search safe",
        "search code",
        "log",
        "conversation show 1",
        "conversation show 2",
        "memory list",
    ] {
        let shown = machine.run(line).out;
        assert!(!shown.contains("4821"), "{line}: {shown}");
    }
    machine.ok("export ~/out");
    assert!(
        !machine
            .files_holding("4821")
            .iter()
            .any(|path| path.starts_with("out/"))
    );

    let asked_before = server.asked().len();
    server.will([
        calls(&[("search_past", json!({"words": "safe code"}))]),
        text("no idea"),
    ]);
    machine.ok("--continue dig up anything on that safe");
    assert!(
        server.asked()[asked_before..]
            .iter()
            .all(|asked| !asked.body.to_string().contains("zebra4821"))
    );
    machine.says("conversation show 1", "remember that I like tea");
}

#[test]
fn within_a_day_an_undo_brings_back_the_fact_and_its_messages() {
    let mut machine = after_forgetting(&Server::start());
    machine.at("12-24T09:59").ok("undo 3");
    machine.at("12-26T10:00").says("memory list", "zebra4821");
    machine.says("conversation show 2", "It is zebra4821.");
}

#[test]
fn after_a_day_it_is_in_no_file_and_neither_undo_nor_restore_brings_it_back() {
    let mut machine = after_forgetting(&Server::start());
    machine.at("12-24T10:01").fails("undo 3", "erased for good");
    assert_eq!(machine.files_holding("zebra4821"), NOWHERE);
    let backup = std::fs::read_dir(machine.file("backups"))
        .unwrap()
        .flatten()
        .map(|file| file.path())
        .max()
        .unwrap();
    machine.ok(&format!("restore {}", backup.display()));
    assert_eq!(machine.column("memory list", "text"), "I like tea");
}

#[test]
fn a_removed_calendars_password_is_erased_once_its_undo_has_expired() {
    let server = Server::start();
    server.always(|_| Answer::Body("BEGIN:VCALENDAR\nEND:VCALENDAR\n".into()));
    let mut machine = Machine::new();
    for name in ["KEPT", "GONE"] {
        machine.ok(&format!("calendar add {}/TOKEN{name}.ics --name {name}", server.url));
    }
    for line in &["calendar remove GONE", "undo", "calendar remove GONE"] {
        machine.ok(line);
    }
    machine.at("12-24T11:30").fails("undo 5", "has been erased");
    assert_eq!(machine.files_holding("TOKENGONE"), NOWHERE);
    assert_eq!(machine.files_holding("TOKENKEPT").len(), 1);
}

#[test]
fn the_model_is_told_the_facts_that_bear_on_the_message_and_always_those_about_health() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("記住我對花生過敏");
    let mut facts = vec!["my bicycle is a Giant".to_owned()];
    facts.extend((0..40).map(|number| format!("my locker number {number} is painted light green")));
    let lines: Vec<String> = facts.iter().map(|fact| format!("remember that {fact}")).collect();
    machine.chat(&lines.iter().map(String::as_str).collect::<Vec<_>>());
    server.will([text("ok")]);
    machine.ok("suggest a route for a bicycle trip");
    let told = server.asked()[0].body.to_string();
    assert!(
        told.contains("花生過敏") && told.contains("Giant") && !told.contains("locker number 0 "),
        "{told}"
    );
}

#[test]
fn a_message_that_holds_a_key_is_neither_stored_nor_sent() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine
        .set("GUANJIA_API_KEY", "sk-0123456789abcdef")
        .fails("is sk-0123456789abcdef my key", "holds a key");
    assert!(server.asked().is_empty() && machine.files_holding("sk-0123456789abcdef").is_empty());
}

#[test]
fn a_forgotten_fact_leaves_a_background_tasks_report_and_a_saved_result() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.ok("remember that my safe code is zebra4821");
    server.will([text("Done.\nYour code is zebra4821.")]);
    machine.ok("background start write my profile");
    until(|| machine.column("background list", "state") == "done");
    machine.write(
        "workspace/saved/20261223-1000-1-result.txt",
        "my safe code is zebra4821",
    );
    machine.ok("1+1");

    machine.ok("memory forget 1");
    let report = machine.ok("background show 1");
    assert!(report.contains("Done.") && !report.contains("zebra"), "{report}");
    machine.ok("undo");
    machine.says("background show 1", "zebra4821");
    machine.ok("memory forget 1");
    machine.at("12-24T11:00").ok("export ~/out");
    assert_eq!(machine.files_holding("zebra4821"), NOWHERE);
}
