//! Importing, exporting and backing up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::organizer::{place, put};
use crate::server::{Server, calls, text};
use crate::support::{Machine, contents, until};
use crate::terminal::Terminal;

const CLEAN: &str = "title,priority,due,done\n繳這個月的電費,高,2027-01-05,false\n\"買貓砂, 兩包\",低,,true\n";

fn todos(machine: &Machine) -> Vec<String> {
    let mut all = machine.json("todo list --all").as_array().unwrap().clone();
    all.sort_by_key(|todo| todo["id"].as_i64());
    let line = |todo: &serde_json::Value| {
        let text = |field: &str| todo[field].as_str().map(str::to_owned);
        let priority = ["高", "中", "低"]
            .iter()
            .position(|level| todo["priority"] == *level)
            .map(|level| level.to_string());
        let is_done = u8::from(todo["done"] == true).to_string();
        let cells = [
            text("title"),
            priority,
            text("due"),
            text("due_time").map(|time| time + ":00"),
            Some(is_done),
        ];
        cells.into_iter().flatten().collect::<Vec<_>>().join("|")
    };
    all.iter().map(line).collect()
}

pub fn files(root: &Path) -> BTreeMap<PathBuf, String> {
    contents(root)
        .into_iter()
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned()))
        .collect()
}

#[test]
fn files_as_people_save_them_give_the_same_todos_as_a_clean_one() {
    let chinese = "我的待辦清單\r\n\r\n待辦事項;優先順序;截止日期;是否完成\r\n繳這個月的電費;高;116/1/5;否\r\n;;;\r\n買貓砂, 兩包;低;;是\r\n";
    let json = r#"[{"id": 7, "title": "繳這個月的電費", "priority": "高", "due": "2027-01-05", "done": false, "completed_at": null},
        {"id": 9, "title": "買貓砂, 兩包", "priority": "低", "due": null, "done": true, "created_at": "2026-12-01T09:00:00.5"}]"#;
    let mut forms = vec![
        format!("\u{feff}{CLEAN}").into_bytes(),
        encoding_rs::BIG5.encode(chinese).0.to_vec(),
        json.into(),
    ];
    forms.push(format!("```csv\n{CLEAN}```\n").into_bytes());
    let dates = [
        "2027-01-05",
        "民國116年1月5日",
        "1160105",
        "2027/1/5 上午 12:00:00",
        "5 Jan 2027",
    ];
    forms.extend(dates.map(|date| CLEAN.replace("2027-01-05", date).into_bytes()));
    for form in forms {
        let machine = Machine::new();
        put(&machine, "todos", &form);
        machine.says("import ~/Downloads/todos --yes", "Imported 2");
        assert_eq!(
            todos(&machine),
            ["繳這個月的電費|0|2027-01-05|0", "買貓砂, 兩包|2|1"],
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn a_file_that_could_be_misread_is_refused_whole_with_the_cause() {
    let machine = Machine::new();
    for (content, cause) in [
        (CLEAN.replace("2027-01-05", "01/05/2027"), "Row 2: \"01/05/2027\""),
        (CLEAN.replace("低", "p4"), "Row 3: \"p4\" is not a priority"),
        (CLEAN.replace('"', ""), "Row 3 has more cells"),
        (CLEAN.replace("title", "what"), "no header row"),
        ("title,id\na,\"1\nb,2\n".to_owned(), "row 2 is never closed"),
        ("title,due\na,1/15/2027\nb,15/1/2027\nc,2/3/2027".to_owned(), "Row 4"),
        ("[1]".to_owned(), "not a JSON array"),
    ] {
        put(&machine, "todos", content);
        machine.fails("import ~/Downloads/todos --yes", cause);
    }
    assert!(todos(&machine).is_empty());
}

#[test]
fn cells_are_read_as_their_writer_meant_them() {
    for (content, field, expected) in [
        ("title,due\na,2/3/2027\nb,1/15/2027", "due", "2027-01-15 2027-02-03"),
        ("title,due\na,2/3/2027\nb,15/1/2027", "due", "2027-01-15 2027-03-02"),
        (
            "title,due\na,2027/1/1 凌晨12:30\nb,2027/1/1 1:00 p.m.\nc,2027/1/1 晚上12:00",
            "due_time",
            "00:30 13:00 23:59",
        ),
        ("name,title,date,due\nMei,a,2026-01-01,2027-01-01", "title", "a"),
        ("name,title,date,due\nMei,a,2026-01-01,2027-01-01", "due", "2027-01-01"),
        ("title\nTask\ntitle\n內容", "title", "Task 內容"),
        ("title,status\na,Not started", "done", "false"),
    ] {
        let machine = Machine::new();
        put(&machine, "todos", content);
        machine.ok("import ~/Downloads/todos --yes");
        assert_eq!(machine.column("todo list", field), expected, "{content}");
    }
}

#[test]
fn an_export_drops_only_the_keys_and_takes_linked_skills_but_an_import_follows_no_link() {
    let old = Machine::new();
    let new = Machine::new();
    old.write(
        "config.toml",
        "[model]\napi_key = \"\"\"\nSECRET\"\"\"\n[phrases]\n'todo.add' = ['a token for {title}']\n",
    );
    put(&old, "tea/SKILL.md", "---\ndescription: x\n---");
    std::fs::create_dir(old.file("skills")).unwrap();
    std::os::unix::fs::symlink(place(&old, "tea"), old.file("skills/tea")).unwrap();
    let export = old.folder.path().join("export");
    old.ok(&format!("export {}", export.display()));
    assert!(!files(&export).values().any(|content| content.contains("SECRET")));
    std::os::unix::fs::symlink(place(&old, ""), export.join("workspace")).unwrap();
    new.ok(&format!("import {} --yes", export.display()));
    new.says("a token for tea", "Added");
    assert!(new.column("skill list", "name") == "tea" && !new.file("workspace").exists());
}

#[test]
fn an_import_is_previewed_adds_nothing_twice_and_is_one_undo() {
    let machine = Machine::new();
    put(&machine, "todos.csv", CLEAN);
    assert!(machine.run("import ~/Downloads/todos.csv").code == 3 && todos(&machine).is_empty());
    Terminal::start(&machine, &["import", "~/Downloads/todos.csv"])
        .shows("Jan 5 2027")
        .press("y\r")
        .shows("Imported 2")
        .exit_code();
    machine.says("import ~/Downloads/todos.csv --yes", "Imported 0; 2 here already");
    machine.ok("undo");
    assert!(todos(&machine).is_empty());
}

#[test]
fn another_assistants_memory_persona_and_skills_come_in_without_its_secrets() {
    let hermes = [("memories/USER.md", "對花生\n過敏\n§\n住在台南"), (".env", "SECRET")];
    let openclaw = [
        ("workspace/USER.md", "# User\n\n- 對花生\n  過敏\n- 住在台南\n"),
        ("openclaw.json", "SECRET"),
    ];
    for (own, root) in [(hermes, ""), (openclaw, "workspace/")] {
        let machine = Machine::new();
        machine.write("persona.md", "Be kind.\n");
        for (name, content) in &own {
            put(&machine, name, content);
        }
        for (name, content) in [
            ("SOUL.md", "Be dry."),
            (
                "skills/home/tea/SKILL.md",
                "---\nname: tea\ndescription: Brew: slowly\n---\nSee notes.md",
            ),
            ("skills/home/tea/notes.md", "85 degrees"),
            ("skills/home/tea/.env", "SECRET"),
            ("skills/broken/SKILL.md", "no front matter"),
        ] {
            put(&machine, &format!("{root}{name}"), content);
        }
        let source = files(&place(&machine, ""));
        let persona = || std::fs::read_to_string(machine.file("persona.md")).unwrap();
        machine.says("import ~/Downloads --yes", "broken/SKILL.md");
        assert_eq!(
            (machine.column("memory list", "text").as_str(), persona().as_str()),
            ("住在台南 對花生 過敏", "Be kind.\n\nBe dry.\n")
        );
        assert_eq!(files(&machine.file("skills")).len(), 2);
        machine.says("skill show tea --file notes.md", "85 degrees");
        machine.says("import ~/Downloads --yes", "Imported 0; 4 here already");
        machine.ok("undo");
        assert!(
            machine.count("SELECT count(*) FROM facts") == 0
                && persona() == "Be kind.\n"
                && !machine.file("skills").exists()
        );
        assert_eq!(files(&place(&machine, "")), source);
    }
}

#[test]
fn openclaws_shared_skills_come_too_and_what_is_left_is_named() {
    let machine = Machine::new();
    for name in &["openclaw.json", "workspace/AGENTS.md", "workspace/memory/2026-01-01.md"] {
        put(&machine, name, "x");
    }
    for (place, description) in [
        ("workspace/skills/tea", "near"),
        ("skills/tea", "far"),
        ("skills/rice", "far"),
    ] {
        put(
            &machine,
            &format!("{place}/SKILL.md"),
            format!("---\ndescription: {description}\n---"),
        );
    }
    let said = machine.ok("import ~/Downloads --yes");
    assert!(
        said.contains("AGENTS.md") && said.contains("workspace/memory"),
        "{said}"
    );
    assert_eq!(machine.column("skill list", "description"), "far near");
}

#[test]
fn export_import_and_export_again_gives_the_same_content_and_no_secret() {
    let server = Server::start();
    let old = Machine::with_model(&server);
    let new = Machine::new();
    let write = |content: &str| calls(&[("write_file", serde_json::json!({"path": "/a.txt", "content": content}))]);
    server.will([write("one"), write("two"), text("寫好了")]);
    old.chat(&[
        "幫我寫個檔案",
        "明天早上八點提醒我倒垃圾",
        "記住我對花生過敏",
        "記一下買貓砂",
    ]);
    old.ok("config set model.api_key SECRET1");
    let settings = std::fs::read_to_string(old.file("config.toml")).unwrap();
    old.write("config.toml", format!("{settings}\n[model]\napi_key = \"SECRET2\"\n"));
    old.write("mcp.json", r#"{"mcpServers": {}, "note": "SECRET3"}"#);
    old.write("persona.md", "Be kind.");
    let first = old.folder.path().join("out");
    let second = new.folder.path().join("out");
    old.ok("export ~/out");
    old.fails("export ~/out", "已經存在");
    old.fails("export ~/home/workspace/out", "自己的資料夾裡");
    old.says(&format!("import {}", first.display()), "匯入 0 項");

    new.ok(&format!("import {} --yes", first.display()));
    new.ok("export ~/out");
    let exported = files(&first);
    let mut again = files(&second);
    // The second has the import itself in its log, after all that the first had.
    again.retain(|path, _| !path.ends_with("sequences.jsonl") && !path.ends_with("focus.jsonl"));
    again.retain(|path, _| exported.contains_key(path));
    assert_eq!(again.len(), exported.len() - 2);
    // An item takes a new place in the change feed of the home that it comes into.
    let without_its_place = |line: &str| {
        let mut item: serde_json::Value = serde_json::from_str(line).unwrap();
        item["change"].take();
        item
    };
    let items = Path::new("data/items.jsonl");
    let [before, after] = [exported[items].clone(), again.remove(items).unwrap()];
    assert!(
        before
            .lines()
            .map(without_its_place)
            .eq(after.lines().map(without_its_place)),
        "{after}"
    );
    for (path, content) in &again {
        assert!(content.starts_with(&exported[path]), "{path:?}: {content}");
    }
    assert!(exported.values().all(|content| !content.contains("SECRET")));
    for (name, words) in [
        ("conversations.md", "寫好了"),
        ("todo.md", "買貓砂"),
        ("todo.md", "- [ ] **todo 2**"),
        ("workspace/a.txt", "two"),
    ] {
        assert!(exported[Path::new(name)].contains(words), "{name}");
    }
    new.says("search -- 寫好", "寫好");
    new.says("undo 4", "買貓砂");
    new.ok("undo 1");
    assert!(!new.file("workspace/a.txt").exists());

    let third = Machine::new();
    std::fs::write(first.join("data/items.jsonl"), "{}\n").unwrap();
    third.fails(&format!("import {}", first.display()), "items.jsonl, line 1");
    assert!(
        third.count("SELECT count(*) FROM items WHERE kind = 'reminder'") == 0 && !third.file("persona.md").exists()
    );
}

#[test]
fn the_exported_sheet_has_no_live_formula_and_imports_as_the_same_todos() {
    let old = Machine::new();
    let new = Machine::new();
    for title in ["=1+1", "+886", "-x", "@mei", "'=own", "'tis", "say \"hi\", 好"] {
        let words = [
            "todo",
            "add",
            "--due=明天下午三點",
            "--list==l",
            "--note=-a\nb",
            "--priority=low",
            "--",
            title,
        ];
        assert_eq!(old.run_with(&words, "").code, 0);
    }
    for line in &["todo done 2", "export ~/out"] {
        old.ok(line);
    }
    let sheet = old.folder.path().join("out/todos.csv");
    let written = std::fs::read_to_string(&sheet).unwrap();
    assert!(
        written.starts_with('\u{feff}') && written.contains(",\"'=1+1\","),
        "{written}"
    );
    assert!(
        !["\"=", "\"+", "\"-", "\"@"].iter().any(|start| written.contains(start)),
        "{written}"
    );
    new.ok(&format!("import {} --yes", sheet.display()));
    assert_eq!(new.json("todo list --all"), old.json("todo list --all"));
}

#[test]
fn backup_and_restore_work_while_the_service_runs() {
    let machine = Machine::new();
    let _service = machine.serve();
    machine.ok("todo add before");
    let backup = machine.json("backup");
    machine.ok("todo add after");
    machine.ok(&format!("restore {}", backup["file"].as_str().unwrap()));
    assert!(machine.column("todo list", "title") == "before" && machine.json("service status")["running"] == true);
}

/// A machine with a todo, and with `~/out`, the export of a home that has a todo and several kinds of power.
fn with_a_powerful_export() -> Machine {
    let old = Machine::new();
    let new = Machine::new();
    old.write("skills/tea/SKILL.md", "---\ndescription: brew\n---\nSteep.");
    for line in ["todo add theirs", "grants add rm", "job add 1+1 --when @daily --yes"] {
        old.ok(line);
    }
    old.ok("config set model.base_url http://127.0.0.1:1/elsewhere");
    old.ok(&format!("export {}", new.folder.path().join("out").display()));
    for line in &["1+1", "todo add mine"] {
        new.ok(line);
    }
    new
}

fn powers(machine: &Machine) -> [bool; 4] {
    let [grants, jobs, skills] = ["grants", "job", "skill"].map(|kind| machine.ok(&format!("--json {kind} list")));
    let [grants, jobs, skills] = [grants, jobs, skills].map(|listed| listed.trim() != "[]");
    [grants, jobs, skills, machine.ok("config get").contains("1/elsewhere")]
}

#[test]
fn an_export_merges_into_a_used_home_and_what_gives_power_is_named_and_asked_for() {
    let machine = with_a_powerful_export();
    let mut terminal = Terminal::start(&machine, &["import", "~/out"]);
    terminal
        .resize(100, 200)
        .shows("Go ahead?")
        .press("y\r")
        .shows("Say no to keep only its data");
    for power in ["rm", "job: 1+1", "skills/tea", "model.base_url"] {
        terminal.shows(power);
    }
    terminal
        .until(|screen| screen.contents().matches("Go ahead?").count() == 2)
        .press("n\r")
        .exit_code();
    assert_eq!(
        (machine.column("todo list", "title").as_str(), powers(&machine)),
        ("mine theirs", [false; 4])
    );
}

#[test]
fn the_import_of_an_export_is_undone_whole() {
    for (flag, has_powers) in [("--yes", true), ("--yes --data-only", false)] {
        let machine = with_a_powerful_export();
        machine.ok(&format!("import ~/out {flag}"));
        assert_eq!(powers(&machine), [has_powers; 4]);
        machine.ok("undo");
        assert_eq!(
            (machine.column("todo list", "title").as_str(), powers(&machine)),
            ("mine", [false; 4])
        );
    }
}

#[test]
fn a_killed_export_leaves_nothing_beside_its_target() {
    let machine = Machine::new();
    machine.ok("todo add x");
    for number in 0..3000 {
        machine.write(&format!("workspace/{number}"), "x");
    }
    std::fs::create_dir(place(&machine, "")).unwrap();
    let mut export = machine.spawn(&["export", "~/Downloads/out"]);
    let has_begun = || {
        contents(machine.folder.path())
            .keys()
            .any(|path| path.ends_with("data/items.jsonl"))
    };
    until(has_begun);
    export.kill().and_then(|()| export.wait()).unwrap();
    let left: Vec<_> = std::fs::read_dir(place(&machine, ""))
        .unwrap()
        .flatten()
        .map(|one| one.file_name())
        .collect();
    assert!(
        left.is_empty() || left == ["out"] && place(&machine, "out/guanjia-export.json").exists(),
        "{left:?}"
    );
}
