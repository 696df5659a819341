//! Searching what was said, and deleting it for good.

use guanjia_when::text::fold;
use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::Machine;
use crate::terminal::Terminal;

fn found(machine: &Machine, words: &str) -> Vec<String> {
    let hits: Value = serde_json::from_str(
        &machine
            .run_with(&["search", "--json", "--limit", "1000", "--", words], "")
            .out,
    )
    .unwrap();
    hits.as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["text"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn words_are_found_whatever_their_length_script_or_form_and_questions_by_relevance() {
    let mut machine = Machine::new();
    let said = [
        "上個月的電費好貴",
        "花蓮的那家餐廳叫山海味",
        "我的iPhone壞了",
        "臺北好冷",
        "we were running late for the meetings",
        "花蓮今天下雨",
    ];
    machine.at("11-10T10:00").chat(&said);
    machine.at("12-23T10:00").chat(&["todo", "記住我怕貓"]);
    machine.ok("todo add 繳電費");
    for (words, best) in [
        ("貴", said[0]),
        ("花莲的那家", said[1]),
        ("IPHONE", said[2]),
        ("台北", said[3]),
        ("runs meeting", said[4]),
        ("我上次說的花蓮餐廳是什麼", said[1]),
        ("what did I say about the meeting", said[4]),
        ("繳", "繳電費"),
    ] {
        assert_eq!(
            found(&machine, words).first().map(String::as_str),
            Some(best),
            "{words}"
        );
    }
    assert!(found(&machine, "我有沒有說過恐龍").is_empty() && machine.column("search 貓", "kind").contains("memory"));
    assert_eq!(machine.column("search 電費 --period 上個月", "text"), said[0]);
    machine.says("search 电费", "2026-11-10（週二） 對話 1，你說： 上個月的【電費】好貴");
    machine.ok("todo delete 1");
    assert!(found(&machine, "繳").is_empty());
}

#[test]
fn search_finds_everything_that_a_substring_scan_finds() {
    let machine = Machine::new();
    let mut random = fastrand::Rng::with_seed(9);
    let bits = [
        "電", "费", "臺", "台", "蓮", "Ｐay", "ment", "ies", "ing", "é", "7", "20", " ", "\"", "*", "-", "，", "🙂",
        "OR", "の",
    ];
    let texts: Vec<String> = (0..150)
        .map(|_| {
            format!(
                "§{}§",
                (0..random.usize(2..9))
                    .map(|_| bits[random.usize(..bits.len())])
                    .collect::<String>()
            )
        })
        .collect();
    machine.chat(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    for text in &texts[..60] {
        let words: String = text
            .chars()
            .skip(random.usize(..text.chars().count() - 1))
            .take(random.usize(1..7))
            .collect();
        let hits = if words.trim().is_empty() {
            continue;
        } else {
            found(&machine, &words)
        };
        let missed = texts
            .iter()
            .find(|text| fold(text).contains(&fold(words.trim())) && !hits.contains(text));
        assert_eq!(missed, None, "{words}");
    }
}

#[test]
fn the_agent_reads_around_a_hit_which_carries_its_exposure_and_no_one_elses_words_are_found() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.write("workspace/a.txt", "x");
    server.will([
        text("BEFORE"),
        calls(&[("read_file", json!({"path": "/a.txt"}))]),
        text("那家店叫山海味"),
        text("SUMMARY"),
    ]);
    machine.chat(&["先聊點別的", "花蓮那家店叫什麼名字", "/compact"]);
    let sql = r#"INSERT INTO conversations (id, started_at, seat) VALUES (9, 0, '{"party": "guest", "venue": "chat_app"}');
        INSERT INTO turns (conversation, at, text, path, focus) VALUES (9, 0, '山海味 GUEST', 'none', '{}')"#;
    machine.database().execute_batch(sql).unwrap();
    let made = [
        ("search_past", json!({"words": "山海味"})),
        ("read_conversation", json!({"id": 1, "around": 2})),
        ("read_conversation", json!({"id": 9})),
        ("remember", json!({"text": "x"})),
    ];
    server.will(made.map(|call| calls(&[call])));
    let ran = machine.run("--json 上次那家山海味是怎樣");
    let seen: Vec<Value> = ran
        .events("tool_result")
        .iter()
        .map(|event| event["result"].clone())
        .collect();
    assert_eq!(
        seen[0],
        json!([{"kind": "replied", "text": "那家店叫山海味", "at": seen[0][0]["at"], "conversation": 1, "id": 2}])
    );
    assert!(
        seen[1].to_string().contains("BEFORE")
            && !ran.out.contains("GUEST")
            && ran.events("ask")[0].to_string().contains("a.txt"),
        "{ran:?}"
    );
}

#[test]
fn a_deleted_conversation_leaves_no_trace_in_the_database() {
    let machine = Machine::new();
    machine.chat(&["記一下 zebrafinch", "復原", "quokka 的事"]);
    machine.chat(&["別的 wombat"]);
    machine.ok("backup");
    assert!(found(&machine, "zebrafinch").len() > 1 && machine.run("conversation delete 1").code == 3);
    Terminal::start(&machine, &["conversation", "delete", "1"])
        .shows("永久刪除")
        .press("y\r")
        .shows("已刪除對話")
        .exit_code();
    assert!(found(&machine, "zebrafinch quokka").is_empty() && found(&machine, "wombat").len() == 1);
    assert!(
        !["zebrafinch", "quokka"]
            .iter()
            .any(|word| machine.stored().contains(word))
    );
    assert_eq!(machine.files_holding("quokka"), Vec::<String>::new());
    assert_eq!(machine.column("conversation list", "id"), "2");
}

#[test]
fn conversations_are_listed_latest_first_and_shown_with_their_lines() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([text("first line\nsecond line")]);
    machine.at("11-10T10:00").chat(&["tell me a poem", "1+1"]);
    machine.at("12-23T10:00").ok("2+2");
    assert_eq!(machine.column("conversation list", "opening"), "2+2 tell me a poem");
    assert_eq!(machine.column("conversation list --period 上個月", "id"), "1");
    assert_eq!(machine.column("conversation list --limit 1", "id"), "2");
    machine.says("conversation show 1", "\nfirst line\nsecond line\n");
}

#[test]
fn what_a_turn_adds_after_searching_is_found_too() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let add = |title: &str| ("add_todo", json!({"title": title}));
    server.will([
        calls(&[add("first"), ("search_past", json!({"words": "x"})), add("zebra")]),
        text("ok"),
    ]);
    machine.ok("see to both");
    assert_eq!(machine.column("search zebra", "kind"), "todo");
}
