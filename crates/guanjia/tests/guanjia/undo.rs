use serde_json::json;

use crate::server::{Server, calls, text};
use crate::support::Machine;

#[test]
fn undo_goes_back_step_by_step_and_redo_comes_forward() {
    let machine = Machine::new();
    for line in &["todo add a", "todo add b", "todo delete a"] {
        machine.ok(line);
    }
    for (line, left) in [
        ("undo", "a b"),
        ("復原", "a"),
        ("undo", ""),
        ("redo", "a"),
        ("重做", "a b"),
        ("undo", "a"),
    ] {
        machine.ok(line);
        assert_eq!(machine.column("todo list", "title"), left, "after {line}");
    }
    assert_eq!(machine.column("log", "kind"), "undo redo redo undo undo undo do do do");
    assert_eq!(
        machine.column("log", "undone"),
        "false false false false false false true true false"
    );
}

#[test]
fn undo_by_id_checks_that_the_thing_is_as_it_was_left() {
    let machine = Machine::new();
    machine.fails("undo", "nothing to undo");
    for line in &["todo add a", "todo add b", "todo edit 2 --title c"] {
        machine.ok(line);
    }
    machine.says("undo 1", "Undid action 1: Added todo #1 a");
    machine.fails("undo 1", "already been undone");
    machine.fails("undo 2", "todo #2 has changed");
    machine.fails("redo 3", "has not been undone");
    machine.fails("undo 99", "no action 99");
    machine.ok("redo 1");
    assert_eq!(machine.column("todo list", "title"), "a c");
}

#[test]
fn a_bare_undo_stays_in_its_own_conversation() {
    let machine = Machine::new();
    machine.ok("todo add outside");
    assert!(
        machine
            .chat(&["記一下買米", "記一下買油", "復原", "復原", "復原", "記一下買鹽"])
            .err
            .contains("沒有可以復原")
    );
    machine.says("undo", "動作 6 是之後在另一段對話做的");
    assert_eq!(machine.column("todo list", "title"), "買鹽");
}

#[test]
fn all_that_a_model_did_in_a_turn_is_one_action() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let first = [
        ("add_todo", json!({"title": "a"})),
        ("add_reminder", json!({"title": "r", "when": "明天九點"})),
    ];
    let second = [
        ("complete_todo", json!({"id": 1})),
        ("remember", json!({"text": "m"})),
        ("undo", json!({})),
    ];
    server.will([calls(&first), calls(&second), text("done")]);
    machine.ok("sort my life out");
    assert_eq!(
        (
            machine.column("log", "actor").as_str(),
            machine.json("log")[0]["done"].as_array().unwrap().len()
        ),
        ("model", 4)
    );

    machine.ok("reminder snooze 2");
    machine.fails("undo 1", "#2 ");
    assert_eq!(
        machine.column("memory list", "source"),
        "model",
        "a failed undo reverts nothing"
    );
    for line in &["undo", "undo"] {
        machine.ok(line);
    }
    assert_eq!(
        ["todo list --all", "reminder list", "memory list"].map(|line| machine.json(line)),
        [json!([]), json!([]), json!([])]
    );
    machine.ok("redo");
    assert_eq!(machine.column("todo list --all", "done"), "true");
}
