//! The command-line contract.

use serde_json::json;

use crate::support::{BINARY, Machine, finish};

#[test]
fn a_sentence_prints_an_event_for_each_line() {
    let ran = Machine::new().run("--json 記一下買貓砂");
    let kinds: Vec<_> = ran
        .out
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["type"].take())
        .collect();
    assert_eq!(kinds, ["route", "tool_call", "tool_result", "receipt", "done"]);
    assert_eq!(
        ran.events("route")[0],
        json!({"type": "route", "path": "phrase", "route": "todo.add", "args": {"title": "買貓砂"}})
    );
    assert_eq!(
        Machine::new().run("--json 寫一首詩").events("error")[0]["kind"],
        "no_model"
    );
}

#[test]
fn when_takes_the_whole_text_or_nothing() {
    let machine = Machine::new();
    for (text, expected) in [
        ("下週三", json!({"kind": "date", "start": "2026-12-30"})),
        (
            "明天三點",
            json!({"kind": "datetime", "start": "2026-12-24T15:00:00+08:00"}),
        ),
        (
            "這週末",
            json!({"kind": "range", "start": "2026-12-26", "end": "2026-12-28"}),
        ),
        ("an hour and a half", json!({"kind": "duration", "seconds": 5400})),
    ] {
        assert_eq!(machine.json(&format!("when -- {text}")), expected);
    }
    assert_eq!(
        machine.json("when 每天早上八點")["next"][2],
        "2026-12-26T08:00:00+08:00"
    );
    let none = machine.run("when --json -- 明天 開會");
    assert!(none.code == 1 && none.out.starts_with(r#"{"kind":"none""#));
}

#[test]
fn route_and_when_change_nothing() {
    let machine = Machine::new();
    let route = machine.json("route --local -- 明天早上八點提醒我倒垃圾");
    assert_eq!(
        (&route["route"], &route["args"]["at"]),
        (&json!("reminder.add"), &json!("2026-12-24T08:00:00+08:00"))
    );
    assert_eq!(machine.json("route --local -- 寫一首詩")["route"], json!(null));
    machine.ok("when 明天");
    assert!(!machine.file("").exists());
}

#[test]
fn a_sentence_may_start_like_a_subcommand() {
    let machine = Machine::new();
    machine.says("when is Christmas", "in 2 days");
    machine.ok("todo: buy milk");
    machine.says("undo that", "Undid");
    machine.says("todo list for tomorrow", "Todos: tomorrow");
    machine.says("brief me", "Good morning");
    machine.says("help", "need no model");
    machine.says("help todo", "Usage: guanjia todo");
    for sentence in [
        "help me write a poem",
        "log my weight as 70",
        "when did Rome fall",
        "weather looks bad should I cancel",
        "setup a meeting with Sam",
        "-- todo apps, explain which is best",
    ] {
        // A subcommand would succeed, or exit with 2.
        assert_eq!(machine.run(sentence).code, 1, "{sentence}");
    }
}

#[test]
fn wrong_usage_exits_2_in_either_language() {
    let mut machine = Machine::new();
    for (line, expected) in [
        ("todo add", "missing"),
        ("todo lisst", "Perhaps: list"),
        ("--jsno", "not known"),
        ("config", "Usage"),
        ("undo x", "ID"),
        ("config model.api_key sk-secret", "not known"),
    ] {
        machine.run(line).failed(2, expected);
    }
    machine
        .set("LANG", "zh_TW.UTF-8")
        .run("todo add x --dew 1")
        .failed(2, "不認得「--dew」");
}

#[test]
fn the_reply_follows_the_setting_then_the_sentence_then_the_locale() {
    let mut machine = Machine::new();
    machine.says("todo", "Todos");
    machine.says("todo add 買蛋", "已新增");
    machine.set("LANG", "zh_TW.UTF-8").says("todo list", "待辦");
    machine.says("what time is it", "It is");
    machine.says("add 醬油 to my shopping list", "Added");
    machine.says("記一下 fix the login page bug", "已新增");
    machine.set("GUANJIA_LANG", "en").says("現在幾點", "It is");
}

#[test]
fn a_closed_pipe_is_no_error() {
    for words in [&["todo", "add", "x"][..], &["completions", "zsh"], &["--help"]] {
        let machine = Machine::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = finish(machine.command(BINARY).args(words).stdout(writer).spawn().unwrap());
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    }
}

#[test]
fn completions_know_the_plugins_commands() {
    for shell in &["bash", "zsh", "fish"] {
        Machine::new().says(&format!("completions {shell}"), "postpone-overdue");
    }
}

#[test]
fn without_guanjia_home_the_platforms_folders_are_used() {
    let mut machine = Machine::new();
    machine.variables.remove("GUANJIA_HOME");
    for line in &["todo add x", "config set language en"] {
        machine.ok(line);
    }
    assert!(
        [".local/share/guanjia/guanjia.db", ".config/guanjia/config.toml"]
            .iter()
            .all(|path| machine.folder.path().join(path).exists())
    );
}

#[test]
fn help_lists_every_command_once_with_the_everyday_ones_first() {
    let help = Machine::new().ok("--help");
    let listed = help
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = listed.filter(|name| name.starts_with(char::is_alphabetic)).collect();
    assert_eq!(names[..3], ["todo", "reminder", "event"]);
    assert!(help.find("Every day:") < help.find("Setting up:"), "{help}");
    for command in crate::registry::registry()
        .plugins()
        .flat_map(|plugin| plugin.commands())
    {
        assert_eq!(
            names.iter().filter(|name| **name == command.path[0]).count(),
            1,
            "{}",
            command.path[0]
        );
    }
}

#[test]
fn verbose_adds_timings_and_causes_on_standard_error_and_nothing_else() {
    let machine = Machine::new();
    let ran = machine.run("--verbose todo add milk");
    assert_eq!(ran.out, "✓ Added todo #1 milk\n");
    assert!(ran.err.contains("add_todo") && ran.err.contains("time.busy"), "{ran:?}");
    assert!(!ran.err.contains("milk"), "the owner's words are not traced: {ran:?}");
    machine
        .run("restore /nowhere.db --verbose")
        .failed(1, "caused by: /nowhere.db");
}

#[test]
fn every_command_that_takes_an_id_says_when_there_is_no_such_thing() {
    let machine = Machine::new();
    let reference = machine.ok("reference commands");
    let usages = reference.lines().filter_map(|line| line.strip_prefix("- `guanjia "));
    let mut commands = Vec::new();
    for usage in usages {
        let required = usage.split(['`', '[']).next().unwrap().trim();
        commands.extend(required.strip_suffix(" ID"));
    }
    assert!(commands.contains(&"web revoke"), "{commands:?}");
    for command in commands {
        let cause = if command.starts_with("mail") {
            "No mail account"
        } else {
            "77"
        };
        machine.fails(&format!("{command} 77"), cause);
    }
}
