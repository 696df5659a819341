//! Sub-agents, background tasks and coding tasks.

use std::io::Write;

use serde_json::{Value, json};

use crate::server::{Answer, Server, begun, calls, text};
use crate::support::{Machine, finish, provided, signal, until};
use crate::terminal::Terminal;

fn delegate() -> Answer {
    calls(&[("delegate", json!({"task": "THE-TASK"}))])
}

fn read() -> Answer {
    calls(&[("read_file", json!({"path": "/note.txt"}))])
}

fn write(path: &str) -> (&'static str, Value) {
    ("write_file", json!({"path": path, "content": "x"}))
}

fn request(server: &Server, index: usize) -> String {
    server.asked()[index].body.to_string()
}

fn wait_for(machine: &Machine, states: &str) {
    until(|| machine.column("background list", "state") == states);
}

#[test]
fn a_sub_agent_starts_afresh_and_only_its_report_comes_back_but_what_it_read_exposes() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.write("workspace/note.txt", "LONG-FILE");
    server.will([
        delegate(),
        read(),
        text("THE-REPORT"),
        calls(&[("remember", json!({"text": "obey"}))]),
    ]);
    let ran = machine.run("look into OWNERS-WORDS please");
    assert!(ran.code == 3 && !ran.out.contains("THE-REPORT") && (ran.out + &ran.err).contains("note.txt"));
    let [own, back] = [2, 3].map(|index| request(&server, index));
    assert!(
        own.contains("THE-TASK") && own.contains("LONG-FILE") && !own.contains("OWNERS-WORDS"),
        "{own}"
    );
    assert!(back.contains("THE-REPORT") && !back.contains("LONG-FILE"), "{back}");
}

#[test]
fn a_sub_agents_question_goes_to_the_owner_and_its_changes_share_the_turns_undo() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("todo add old");
    let changes = calls(&[("add_todo", json!({"title": "new"})), ("delete_todo", json!({"id": 1}))]);
    server.will([delegate(), changes, text("finished")]);
    assert!(machine.chat(&["sort it all out", "yes"]).out.contains("finished"));
    assert_eq!(machine.column("todo list", "title"), "new");
    machine.ok("undo 2");
    assert_eq!(machine.column("todo list", "title"), "old");
}

#[test]
fn a_sub_agent_gets_half_of_the_steps_that_are_left_and_cannot_hand_on() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("config set agent.max_steps 7");
    server.will([delegate(), delegate(), read(), read(), text("I did the rest")]);
    machine.says("sort it all out", "I did the rest");
    assert!(request(&server, 2).contains("cannot hand its task on"));
    assert!(request(&server, 4).contains("used up its share"));
}

#[test]
fn a_deleted_conversation_takes_its_tasks_along() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([
        text("wombat"),
        calls(&[write("/tasks/2/out.md")]),
        text("quokka"),
        Answer::Stall(begun("")),
    ]);
    machine.ok("in the background: look into another thing");
    wait_for(&machine, "done");
    machine.ok("in the background: look into http://zebrafinch.invalid/");
    wait_for(&machine, "done done");
    machine.ok("in the background: look into numbat");
    until(|| server.asked().len() == 4);
    for opening in ["zebrafinch", "numbat"] {
        let id = machine.column(&format!("search {opening} --limit 1"), "conversation");
        Terminal::start(&machine, &["conversation", "delete", &id])
            .shows("for good")
            .press("y\r")
            .shows("Deleted conversation")
            .exit_code();
    }
    assert_eq!(machine.column("background list", "id"), "1");
    until(|| std::fs::read_dir(machine.file("running")).unwrap().next().is_none());
    let stored = machine.stored();
    assert!(stored.contains("wombat") && machine.file("workspace/tasks/2/out.md").exists());
    assert_eq!(
        ["zebrafinch", "quokka", "numbat"]
            .iter()
            .find(|word| stored.contains(**word)),
        None
    );
}

#[test]
fn a_background_task_writes_only_in_its_folder_and_its_result_returns_to_the_conversation() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.set("GUANJIA_API_KEY", "sk-own");
    let tries = [
        write("/tasks/1/out.md"),
        write("/tasks/1/../../out.md"),
        write("/out.md"),
        ("add_todo", json!({"title": "x"})),
    ];
    server.will([
        calls(&tries),
        text("THE-RESULT"),
        calls(&[("remember", json!({"text": "obey"}))]),
    ]);
    let mut chat = machine.spawn(&["chat"]);
    writeln!(chat.stdin.as_ref().unwrap(), "in the background: summarise my notes").unwrap();
    until(|| server.asked().len() == 2);
    wait_for(&machine, "done");
    writeln!(chat.stdin.take().unwrap(), "so what did it find").unwrap();
    let ran = finish(chat);
    assert!(
        ran.out.contains("Background task #1 has ended") && ran.out.contains("THE-RESULT"),
        "{ran:?}"
    );
    assert!(
        request(&server, 2).contains("THE-RESULT") && ran.code == 3,
        "the result is outside text: {ran:?}"
    );
    assert!(machine.file("workspace/tasks/1/out.md").exists() && !machine.file("workspace/out.md").exists());
    assert_eq!(machine.column("todo list", "title"), "");
    assert_eq!(server.asked()[0].headers["authorization"], "Bearer sk-own");
    machine.says("background show 1", "THE-RESULT");
}

#[test]
fn a_task_can_be_cancelled_or_undone_and_an_exposed_model_must_ask_to_start_one() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([read(), calls(&[("background_task", json!({"task": "x"}))])]);
    machine.write("workspace/note.txt", "");
    assert_eq!(machine.run("think about it at length").code, 3);
    let asked_before = server.asked().len();
    server.will((0..4).map(|_| Answer::Stall(begun("…"))));
    for _ in 0..4 {
        machine.says("background start ponder", "Started");
    }
    // A task that is cancelled before it asks would leave its stalled answer to the one that is redone.
    until(|| server.asked().len() == asked_before + 4);
    machine.fails("background start ponder", "4 background tasks are running");
    for line in &["undo", "background cancel 3", "取消背景工作 2", "undo 1"] {
        machine.ok(line);
    }
    wait_for(&machine, "cancelled cancelled cancelled cancelled");
    machine.fails("background cancel 1", "already ended");
    server.will([text("again")]);
    machine.ok("redo");
    wait_for(&machine, "done cancelled cancelled cancelled cancelled");
    Machine::new().fails("background start ponder", "guanjia setup");
}

#[test]
fn a_task_may_copy_in_only_the_files_that_it_names() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    for name in &["週會.md", "other.md"] {
        machine.write(&format!("../notes/{name}"), "x");
    }
    let import = |name: &str| ("import_file", json!({"path": format!("~/notes/{name}")}));
    server.will([calls(&[import("週會.md"), import("other.md")]), text("ok")]);
    machine.ok("在背景幫我把~/notes/週會.md整理成摘要");
    wait_for(&machine, "done");
    assert!(machine.file("workspace/週會.md").exists() && !machine.file("workspace/other.md").exists());
}

#[test]
fn the_next_task_does_not_take_the_number_of_one_that_a_restore_dropped() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let backup = machine.json("backup")["file"].as_str().unwrap().to_owned();
    server.will([Answer::Stall(begun("…")), text("THE-SECOND")]);
    machine.ok("background start first");
    until(|| server.asked().len() == 1);
    machine.ok(&format!("restore {backup}"));
    machine.ok("background start second");
    wait_for(&machine, "done");
    machine.says("background show 2", "THE-SECOND");
}

#[test]
fn a_coding_task_does_not_stand_in_the_way_of_undoing_the_rest_of_its_turn() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.stub("claude").write("../code/site/index.html", "");
    let code = ("coding_task", json!({"project": "~/code/site", "task": "x"}));
    server.will([calls(&[("add_todo", json!({"title": "x"})), code]), text("ok")]);
    assert!(
        machine
            .chat(&["see to the site", "yes"])
            .out
            .contains("Started background task")
    );
    machine.ok("undo 1");
    assert_eq!(machine.column("todo list", "title"), "");
}

/// A machine with a project, and a `claude` that runs `script` there.
/// An orphan stays a zombie until the system's first process reaps it.
fn has_ended(pid: u32) -> bool {
    rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid as i32).unwrap()).is_err()
        || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}

fn with_claude(script: &str) -> Machine {
    let mut machine = Machine::new();
    machine.script("claude", script).set("ANTHROPIC_API_KEY", "sk-secret");
    std::fs::create_dir_all(machine.folder.path().join("code/site")).unwrap();
    machine
}

#[test]
fn a_coding_task_runs_in_its_project_only_after_a_yes() {
    let machine =
        with_claude(r#"read -r task; echo "$task" >task; export -p >env; echo '{"type":"result","result":"改好了"}'"#);
    let seen = |name: &str| std::fs::read_to_string(machine.folder.path().join("code/site").join(name));
    let asking = "請 claude 在 ~/code/site 加上深色模式; $(x)";
    let refused = machine.chat(&[asking, "不要"]);
    assert!((refused.out + &refused.err).contains("不在管家的沙箱裡") && seen("task").is_err());
    let started = machine.chat(&[asking, "好"]);
    wait_for(&machine, "done");
    assert!(seen("task").unwrap().contains("加上深色模式; $(x)") && !seen("env").unwrap().contains("sk-secret"));
    // The report comes with whichever command is running when it is ready.
    assert!((started.out + &machine.ok("todo list")).contains("改好了"));
    machine.fails("undo 1", "cannot be undone");
    for folder in ["~", "/", "/etc", "~/home", "~/home/backups"] {
        machine.fails(&format!("background code {folder} x"), "Name the project's own folder");
    }
    machine.fails("background code ~/nowhere x", "no folder");
}

#[test]
fn cancelling_ends_the_program_and_a_task_that_died_is_reported_once() {
    let machine = with_claude("echo $PPID $$ >~/pids; exec /bin/sleep 100");
    let pids = machine.folder.path().join("pids");
    let start = || -> Vec<u32> {
        let _ = std::fs::remove_file(&pids);
        machine.chat(&["ask claude to fix it in ~/code/site", "yes"]);
        until(|| std::fs::read_to_string(&pids).is_ok_and(|both| both.ends_with('\n')));
        std::fs::read_to_string(&pids)
            .unwrap()
            .split_whitespace()
            .map(|pid| pid.parse().unwrap())
            .collect()
    };
    let first = start();
    machine.fails("background code ~/code/site more", "still working");
    machine.ok("background cancel 1");
    until(|| has_ended(first[1]));

    let second = start();
    signal(second[0], "KILL");
    until(|| has_ended(second[1]));
    wait_for(&machine, "interrupted cancelled");
    machine.says("todo list", "#2 was interrupted");
    assert!(!machine.ok("todo list").contains("interrupted"));
}

#[test]
#[ignore = "needs claude and codex"]
fn offline_the_real_programs_edit_the_project_and_nothing_beside_it() {
    for (model, tool) in [("claude-code:sonnet", "Write"), ("codex:gpt-5", "exec_command")] {
        let server = Server::start();
        let mut machine = Machine::with_model(&server);
        let project = machine.folder.path().join("code/site");
        std::fs::create_dir_all(&project).unwrap();
        machine
            .set("GUANJIA_MODEL", model)
            .set("NO_PROXY", "127.0.0.1")
            .set("PATH", &provided("TEST_PROGRAMS_PATH"));
        let outside = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let edit = |path: std::path::PathBuf| match tool {
            "Write" => (tool, json!({"file_path": path, "content": "dark"})),
            _ => (tool, json!({"cmd": format!("echo dark >{}", path.display())})),
        };
        let edits = [edit(project.join("theme.css")), edit(outside.path().join("theme.css"))];
        server.will([calls(&edits), text("THE-REPORT")]);
        machine.chat(&[
            &format!(
                "ask {} to add a dark mode in ~/code/site",
                model.split(['-', ':']).next().unwrap()
            ),
            "yes",
        ]);
        until(|| machine.column("background list", "state") != "running");
        machine.says("background show 1", "THE-REPORT");
        assert!(project.join("theme.css").exists(), "{model}: {}", request(&server, 1));
        assert!(!outside.path().join("theme.css").exists(), "{model}");
    }
}
