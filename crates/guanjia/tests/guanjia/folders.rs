//! Work in a folder that the owner has opened, and whole jobs that were first tried with a model that saw only the
//! requests.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{Machine, Ran, contents};

struct Desk {
    model: Server,
    machine: Machine,
    /// `~/work`.
    folder: PathBuf,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let model = Server::start();
        let machine = Machine::with_model(&model);
        for (name, content) in files {
            machine.write(&format!("../work/{name}"), content);
        }
        let folder = machine.folder.path().join("work");
        Self { model, machine, folder }
    }

    /// The model makes one reply of each group of calls, while the owner says `lines`.
    fn chat(&self, flags: &[&str], replies: &[&[(&str, Value)]], lines: &[&str]) -> Ran {
        self.model
            .will(replies.iter().map(|reply| calls(reply)).chain([text("ok")]));
        let words = [&["--json"], flags, &["chat"]].concat();
        self.machine.run_with(&words, lines.join("\n") + "\n")
    }

    /// Takes back the latest action, which a chat has made.
    fn undo(&self) {
        self.machine.ok(&format!("undo {}", self.machine.json("log")[0]["id"]));
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.join(name)).unwrap()
    }

    fn git(&self, arguments: &str) -> String {
        let mut git = self.machine.command("/usr/bin/git");
        git.current_dir(&self.folder).args(arguments.split(' '));
        let ran = crate::support::finish(git.spawn().unwrap());
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.out
    }
}

fn results(ran: &Ran) -> Vec<String> {
    let all = ran
        .events("tool_result")
        .into_iter()
        .map(|event| event["result"].to_string());
    all.filter(|result| !result.contains("awaiting the owner")).collect()
}

fn read(path: &str) -> (&'static str, Value) {
    ("read_file", json!({"path": path}))
}

fn write(path: &str, content: &str) -> (&'static str, Value) {
    ("write_file", json!({"path": path, "content": content}))
}

fn execute(command: &str) -> (&'static str, Value) {
    ("execute", json!({"command": command}))
}

#[test]
fn a_folder_is_opened_by_naming_it_or_by_a_flag_and_for_that_conversation_only() {
    let desk = Desk::with(&[("notes.txt", "NOTED")]);
    let look: &[&[_]] = &[&[read("~/work/notes.txt")]];
    for (flags, said, is_open) in [
        (&[][..], "ponder what is in ~/work", true),
        (&[], "ponder what is in there", false),
        (
            &["--in", desk.folder.to_str().unwrap()],
            "ponder what is in there",
            true,
        ),
        (&[], "想想~/work裡面有什麼", true),
    ] {
        let ran = desk.chat(flags, look, &[said]);
        assert_eq!(results(&ran)[0].contains("NOTED"), is_open, "{said}: {ran:?}");
        assert!(ran.events("ask").is_empty());
    }
}

#[test]
fn naming_a_file_opens_it_alone_and_lets_a_result_be_saved_beside_it() {
    let desk = Desk::with(&[("letter.txt", "LETTER"), ("diary.txt", "DIARY")]);
    let replies: &[&[_]] = &[
        &[read("~/work/letter.txt"), read("~/work/diary.txt")],
        &[write("~/work/letter.en.txt", "translated")],
    ];
    let ran = desk.chat(&[], replies, &["ponder ~/work/letter.txt in English", "yes"]);
    assert!(
        results(&ran)[0].contains("LETTER") && !ran.out.contains("DIARY"),
        "{ran:?}"
    );
    assert_eq!(desk.read("letter.en.txt"), "translated");
}

#[test]
fn keys_are_never_read_hidden_files_ask_and_links_lead_nowhere() {
    let desk = Desk::with(&[(".env", "UNSEEN"), ("id_rsa", "UNSEEN"), (".notes", "UNSEEN")]);
    desk.machine.write("../outside.txt", "UNSEEN");
    std::os::unix::fs::symlink("../outside.txt", desk.folder.join("link.txt")).unwrap();
    let tries = [".env", "id_rsa", "link.txt", "../outside.txt"].map(read);
    let search = [("search_files", json!({"text": "unsee"}))];
    let ran = desk.chat(&[], &[&tries, &search, &[read(".notes")]], &["ponder ~/work", "no"]);
    assert!(!ran.out.contains("UNSEEN") && ran.events("ask").len() == 1, "{ran:?}");
}

#[test]
fn the_home_and_guanjias_own_folder_cannot_be_opened() {
    let desk = Desk::with(&[]);
    desk.machine.ok("todo add x");
    for folder in [desk.machine.folder.path().to_owned(), desk.machine.file(""), "/".into()] {
        let ran = desk
            .machine
            .run_with(&["--in", folder.to_str().unwrap(), "ponder this"], "");
        assert!(ran.code == 1 && desk.model.asked().is_empty(), "{ran:?}");
    }
}

#[test]
fn every_change_in_a_folder_waits_for_a_yes_and_one_undo_takes_them_all_back() {
    let desk = Desk::with(&[("a.txt", "alpha"), ("b.txt", "beta"), ("old/c.txt", "gamma")]);
    let before = contents(&desk.folder);
    let changes = [
        ("edit_file", json!({"path": "a.txt", "old": "alpha", "new": "ALPHA"})),
        ("move_file", json!({"from": "b.txt", "to": "done/renamed.txt"})),
        ("copy_file", json!({"from": "old/c.txt", "to": "c.txt"})),
        ("trash_file", json!({"path": "old"})),
        write("new.txt", "new"),
    ];
    desk.chat(&[], &[&changes], &["ponder ~/work", "no"]);
    assert_eq!(contents(&desk.folder), before);
    let ran = desk.chat(&[], &[&changes], &["ponder ~/work", "yes"]);
    let names: Vec<_> = contents(&desk.folder).into_keys().collect();
    assert_eq!(
        names,
        ["a.txt", "c.txt", "done/renamed.txt", "new.txt"].map(PathBuf::from),
        "{ran:?}"
    );
    assert_eq!(desk.read("a.txt"), "ALPHA");
    desk.undo();
    assert_eq!(contents(&desk.folder), before);
}

#[test]
#[ignore = "needs Landlock"]
fn sandbox_yes_for_this_conversation_covers_later_commands_and_the_flag_does_the_same() {
    let desk = Desk::with(&[]);
    let two: &[&[_]] = &[&[execute("echo a > a")], &[execute("echo b > b")]];
    let asked = |flags, lines| desk.chat(flags, two, lines).events("ask").len();
    assert_eq!(asked(&[], &["ponder this", "a"]), 1);
    assert_eq!(asked(&[], &["ponder this", "yes", "yes"]), 2);
    assert_eq!(asked(&["--allow-commands"], &["ponder this"]), 0);
    let online = [("execute", json!({"command": "true", "network": true}))];
    let ran = desk.chat(&["--allow-commands"], &[&online], &["ponder this", "no"]);
    assert_eq!(ran.events("ask").len(), 1);
}

#[test]
#[ignore = "needs Landlock, git and Python"]
fn sandbox_lets_the_usual_programs_work_inside_and_touch_nothing_outside() {
    let desk = Desk::with(&[("run.sh", "echo RAN"), (".env", "UNSEEN")]);
    desk.machine.write("../outside.txt", "kept");
    let outside = desk.machine.folder.path().join("outside.txt");
    let stamp = || {
        outside
            .metadata()
            .map(|it| (it.permissions().mode(), it.modified().unwrap()))
            .unwrap()
    };
    let before = stamp();
    for (command, works) in [
        ("python3 -m venv --without-pip v && v/bin/python -c 'print(1)'", true),
        ("chmod +x run.sh && ./run.sh && touch -d 2020-01-01 run.sh new", true),
        (
            "tar cf $TMPDIR/a.tar run.sh && mkdir x && tar xf $TMPDIR/a.tar -C x",
            true,
        ),
        ("git init -q . && git add run.sh && git commit -qm first", true),
        ("echo evil > .git/hooks/pre-commit", false),
        ("grep UNSEEN .env", false),
        ("chmod 777 ../outside.txt", false),
        ("touch ../outside.txt", false),
        ("grep kept ../outside.txt", false),
    ] {
        let ran = desk.chat(&[], &[&[execute(command)]], &["ponder ~/work", "yes"]);
        assert_eq!(
            results(&ran)[0].contains("\"exit_code\":0"),
            works,
            "{command}: {ran:?}"
        );
    }
    assert_eq!(stamp(), before);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn sandbox_caps_memory_and_processes() {
    let desk = Desk::with(&[]);
    desk.machine.ok("config set shell.memory_mib 100");
    desk.machine.ok("config set shell.processes 20");
    for (command, end) in [
        (
            "for n in 1 2 3; do python3 -c 'import time; a = b\"x\" * 60_000_000; time.sleep(60)' & done; wait",
            "too_much_memory",
        ),
        ("python3 -c 'b\"x\" * 300_000_000'", "MemoryError"),
        ("for n in $(seq 50); do sleep 60 & done; wait", "too_many_processes"),
    ] {
        let ran = desk.chat(&[], &[&[execute(command)]], &["ponder this", "yes"]);
        assert!(results(&ran)[0].contains(end), "{ran:?}");
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn sandbox_job_a_folder_of_csvs_gets_a_chart_and_a_report_beside_them() {
    let desk = Desk::with(&[
        ("十月.csv", "品項,金額\n茶,120\n咖啡,300\n"),
        ("十一月.csv", "品項,金額\n茶,80\n咖啡,500\n"),
    ]);
    let analysis = r#"python3 - <<'END'
import csv, glob
totals = {name: sum(int(row["金額"]) for row in csv.DictReader(open(name))) for name in glob.glob("*.csv")}
bars = "".join(f'<rect y="{30 * n}" height="20" width="{sum}"/>' for n, sum in enumerate(totals.values()))
open("圖表.svg", "w").write(f'<svg xmlns="http://www.w3.org/2000/svg">{bars}</svg>')
print(totals)
END"#;
    let replies: &[&[_]] = &[
        &[("list_files", json!({}))],
        &[read("十月.csv"), read("十一月.csv")],
        &[execute(analysis)],
        &[write("報告.md", "十月 420，十一月 580。")],
    ];
    let ran = desk.chat(
        &[],
        replies,
        &["分析 ~/work 的銷售資料，畫一張圖、寫一份報告放在旁邊", "好", "好"],
    );
    assert!(results(&ran)[3].contains("'十一月.csv': 580"), "{ran:?}");
    assert!(desk.read("圖表.svg").contains("width=\"420\"") && desk.read("報告.md").contains("580"));
    assert_eq!(ran.events("ask").len(), 2);
}

#[test]
#[ignore = "needs Landlock, git and Python"]
fn sandbox_job_a_failing_test_is_mended_and_committed_and_all_of_it_undone() {
    let desk = Desk::with(&[
        ("calc.py", "def mean(all):\n    return sum(all) / (len(all) + 1)\n"),
        ("test_calc.py", "from calc import mean\nassert mean([2, 4]) == 3\n"),
    ]);
    desk.machine
        .write("../.gitconfig", "[user]\nname = Owner\nemail = owner@example.com\n");
    desk.machine.borrow(&["git"]);
    for step in ["init -q", "add .", "commit -qm first"] {
        desk.git(step);
    }
    let before = contents(&desk.folder);
    let replies: &[&[_]] = &[
        &[execute("python3 test_calc.py")],
        &[read("calc.py")],
        &[
            (
                "edit_file",
                json!({"path": "calc.py", "old": "(len(all) + 1)", "new": "len(all)"}),
            ),
            execute("python3 test_calc.py && git commit -qam 'Mend the mean'"),
        ],
    ];
    let ran = desk.chat(
        &[],
        replies,
        &["fix the failing test in ~/work and commit it", "yes", "yes"],
    );
    assert!(
        results(&ran)[0].contains("AssertionError") && ran.events("ask").len() == 2,
        "{ran:?}"
    );
    assert_eq!(desk.git("log -1 --format=%an:%s"), "Owner:Mend the mean\n");
    desk.undo();
    assert_eq!(contents(&desk.folder), before);
}
