//! Undoing what file tools and commands did to the workspace.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{Machine, Ran, contents, rounds, until};

struct Workspace {
    server: Server,
    machine: Machine,
}

impl Workspace {
    fn new() -> Self {
        let server = Server::start();
        let machine = Machine::with_model(&server);
        for (name, content) in [("a", "pear\napple\n"), ("b", "乙"), ("d/c", "deep")] {
            machine.write(&format!("workspace/{name}"), content);
        }
        Self { server, machine }
    }

    /// Has the model make `made` in one turn, and says yes to each question.
    fn work(&self, made: &[(&str, Value)]) -> Ran {
        self.server.will([calls(made), text("ok")]);
        let answers = "yes\n".repeat(made.iter().filter(|(tool, _)| *tool == "execute").count());
        self.machine.run_with(&["chat"], format!("go\n{answers}"))
    }

    /// Says `words` in the conversation that the work was done in.
    fn say(&self, words: &str) -> Ran {
        self.machine.run_with(&["--continue", words], "")
    }

    #[track_caller]
    fn undo(&self) {
        self.say("undo").failed(0, "");
    }

    /// Each file, folder and link, with its mode and what it holds or points to.
    fn state(&self) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        let root = self.machine.file("workspace");
        let describe = |entry: walkdir::DirEntry| {
            let target = std::fs::read_link(entry.path()).map(|target| target.into_os_string().into_encoded_bytes());
            let held = target.or_else(|_| std::fs::read(entry.path())).unwrap_or_default();
            (
                entry.path().strip_prefix(&root).unwrap().into(),
                (entry.metadata().unwrap().mode(), held),
            )
        };
        walkdir::WalkDir::new(&root)
            .into_iter()
            .map(Result::unwrap)
            .map(describe)
            .collect()
    }

    fn history_bytes(&self) -> usize {
        contents(&self.machine.file("history")).values().map(Vec::len).sum()
    }
}

fn execute(command: &str) -> (&'static str, Value) {
    ("execute", json!({"command": command}))
}

fn write(path: &str, content: &str) -> (&'static str, Value) {
    ("write_file", json!({"path": path, "content": content}))
}

#[test]
fn one_undo_restores_what_a_command_emptied_deleted_and_made_and_redo_does_it_again() {
    let workspace = Workspace::new();
    workspace.machine.ok("todo add earlier");
    let before = workspace.state();
    workspace.work(&[execute("sort a > a; rm -r d; mkdir new; echo x > new/e; ln -s b link")]);
    let after = workspace.state();
    assert_eq!(workspace.machine.read("workspace/a"), "");

    workspace.undo();
    assert_eq!(
        (
            workspace.state(),
            workspace.machine.column("todo list", "title").as_str()
        ),
        (before, "earlier")
    );
    workspace.say("redo");
    assert_eq!(workspace.state(), after);
}

#[test]
fn a_command_that_timed_out_is_undone() {
    let workspace = Workspace::new();
    workspace.machine.ok("config set shell.timeout_seconds 1");
    let before = workspace.state();
    workspace.work(&[execute("rm a; sleep 600")]);
    assert_ne!(workspace.state(), before);
    workspace.undo();
    assert_eq!(workspace.state(), before);
}

#[test]
fn a_command_is_undone_after_guanjia_was_killed_during_it() {
    let workspace = Workspace::new();
    let before = workspace.state();
    workspace
        .server
        .will([calls(&[execute("echo lost > b; rm a; sleep 600")])]);
    let mut chat = workspace.machine.spawn(&["chat"]);
    writeln!(chat.stdin.as_ref().unwrap(), "go\nyes").unwrap();
    until(|| !workspace.machine.file("workspace/a").exists());
    chat.kill().and_then(|()| chat.wait()).unwrap();
    workspace.undo();
    assert_eq!(workspace.state(), before);
}

#[test]
fn an_undo_overwrites_nothing_that_was_changed_after_the_command() {
    let workspace = Workspace::new();
    workspace.work(&[execute("echo 1 > a; echo 2 > b")]);
    workspace.machine.write("workspace/b", "by hand");
    let before = workspace.state();
    workspace.say("undo").failed(1, "has changed");
    assert_eq!(workspace.state(), before);
}

#[test]
fn the_question_says_when_a_change_cannot_be_kept_and_no_grant_covers_it() {
    let workspace = Workspace::new();
    for line in &["grants add rm", "config set history.mib 2"] {
        workspace.machine.ok(line);
    }
    let question = |arguments: Value| {
        workspace.server.will([calls(&[("execute", arguments)])]);
        let ran = workspace.machine.run("go");
        assert_eq!(ran.code, 3, "{ran:?}");
        ran.out
    };
    assert!(question(json!({"command": "rm a", "no_sandbox": true})).contains("CANNOT BE UNDONE"));
    workspace.machine.write("workspace/large", vec![1; (1 << 20) + 1]);
    assert!(question(json!({"command": "rm a"})).contains("CANNOT BE UNDONE: the folder holds more than 1 MiB"));

    workspace.server.will([calls(&[execute("rm a; true")]), text("ok")]);
    workspace
        .machine
        .chat(&["todo: earlier", "go", "yes", "undo"])
        .failed(0, "Nothing was undone");
    assert_eq!(workspace.machine.column("todo list", "title"), "earlier");
}

fn random_call(random: &mut fastrand::Rng) -> (&'static str, Value) {
    let [one, other] = [(); 2].map(|()| *random.choice(&["a", "b", "d", "d/c", "e", "e/f", "e/f/中"]).unwrap());
    let word = format!("w{}", random.u8(..4));
    match random.u8(..12) {
        0 | 1 => write(one, &word),
        2 => ("edit_file", json!({"path": one, "old": "w", "new": word})),
        3 => execute(&format!("echo {word} >> {one}")),
        4 => execute(&format!("sort {one} > {one}")),
        5 => execute(&format!("rm -rf {one}")),
        6 => execute(&format!("mv {one} {other}")),
        7 => execute(&format!("rm -rf {one}; mkdir -p {one}")),
        8 => execute(&format!("ln -sfn {one} {other}")),
        9 => execute(&format!("ln -f {one} {other}")),
        10 => execute(&format!("cp -r {one} {other}")),
        _ => execute(&format!("rm -rf {one}; (umask 077; echo {word} > {one})")),
    }
}

#[test]
fn any_mix_of_file_tools_and_commands_undone_in_full_leaves_the_workspace_as_it_was() {
    for seed in 0..rounds("UNDO_SEEDS", 8) {
        let workspace = Workspace::new();
        let mut random = fastrand::Rng::with_seed(seed);
        let before = workspace.state();
        let mut turns = Vec::new();
        for _ in 0..5 {
            let made: Vec<_> = (0..random.usize(1..4)).map(|_| random_call(&mut random)).collect();
            workspace.work(&made);
            turns.push(made);
        }
        for action in workspace.machine.json("log --count 100").as_array().unwrap() {
            let ran = workspace.machine.run(&format!("undo {}", action["id"]));
            assert_eq!(ran.code, 0, "seed {seed}: {ran:?} in {turns:?}");
        }
        assert_eq!(workspace.state(), before, "seed {seed}: {turns:?}");
    }
}

#[test]
fn each_content_is_kept_once_and_compressed() {
    let workspace = Workspace::new();
    workspace
        .machine
        .write("workspace/large", format!("ONE\n{}", "the same line\n".repeat(150_000)));
    for (old, new) in [("ONE", "TWO"), ("TWO", "ONE")].repeat(5) {
        workspace.work(&[("edit_file", json!({"path": "large", "old": old, "new": new}))]);
    }
    assert_eq!(workspace.machine.json("log --count 100").as_array().unwrap().len(), 10);
    assert!(workspace.history_bytes() < 100_000 && workspace.machine.stored().len() < 1 << 20);
}

#[test]
fn an_undo_that_is_past_its_age_says_that_it_has_expired() {
    let mut workspace = Workspace::new();
    workspace.work(&[write("a", "new")]);
    workspace
        .machine
        .set("GUANJIA_NOW", "2027-01-23T10:00:00+08:00")
        .fails("undo 1", "has expired");
    assert!(workspace.history_bytes() < 10 && workspace.machine.read("workspace/a") == "new");
}

#[test]
fn the_oldest_versions_make_room_for_the_newest() {
    let workspace = Workspace::new();
    workspace.machine.ok("config set history.mib 2");
    for _ in 0..8 {
        workspace.work(&[execute("head -c 500000 /dev/urandom > a")]);
    }
    assert!(workspace.history_bytes() <= 2 << 20, "{}", workspace.history_bytes());
    workspace.undo();
    workspace.machine.fails("undo 1", "has expired");
}

#[test]
fn an_undo_after_a_calendar_export_takes_back_the_export_which_was_private() {
    let machine = Machine::new();
    machine.ok("add dentist to my calendar tomorrow at 3pm");
    machine.ok("calendar export ~/mine.ics");
    assert_eq!(machine.file("../mine.ics").metadata().unwrap().mode() & 0o077, 0);
    machine.run("undo");
    assert_eq!(machine.count("SELECT count(*) FROM items"), 1);
}
