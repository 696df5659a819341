//! The ruler, the owner's own phrases, and the examples in the docs.

use guanjia_engine::Audience;
use guanjia_when::Lang;
use serde_json::{Value, json};

use crate::server::{Server, text};
use crate::support::{Machine, repository};

fn route(machine: &Machine, sentence: &str) -> Value {
    serde_json::from_str::<Value>(
        &machine
            .run_with(&["route", "--local", "--json", "--", sentence], "")
            .out,
    )
    .unwrap()["route"]
        .take()
}

#[test]
fn every_case_passes_and_every_route_has_one() {
    let machine = Machine::new();
    machine.says("ruler", " pass, 0 fail");
    let scores = machine.json("ruler");
    for route in crate::registry::registry().routes(Audience::Owner) {
        // Only the classifier, which is not asked here, can find a workflow.
        let has_case =
            |score: &Value| score["got"] == route.name || (route.is_workflow && score["case"]["route"] == route.name);
        assert!(scores.as_array().unwrap().iter().any(has_case), "{}", route.name);
    }
}

#[test]
fn without_any_one_plugins_rules_some_case_fails() {
    let broken = Machine::new().json("ruler ablate");
    assert_eq!(
        broken.as_object().unwrap().len(),
        crate::registry::registry().rules(Audience::Owner).count()
    );
    assert!(
        broken
            .as_object()
            .unwrap()
            .values()
            .all(|count| count.as_u64().unwrap() > 0)
    );
}

#[test]
fn an_owners_phrase_works_and_the_ruler_shows_what_it_breaks() {
    let machine = Machine::new();
    let saved = machine.folder.path().join("before.json").display().to_string();
    machine.ok(&format!("ruler --save {saved}"));
    machine.write(
        "config.toml",
        "[phrases]\n'todo.add' = ['沒{title}了{list=購物}', '{title}好看嗎', '早安{title=x}']",
    );
    machine.says("請，沒醬油了喔", "#1 醬油 · 購物清單");
    let compared = machine.run(&format!("ruler compare {saved}"));
    assert!(
        compared.code == 1
            && compared
                .out
                .contains("regression  早安: should take brief; took todo.add"),
        "{compared:?}"
    );
}

#[test]
fn a_case_that_flips_back_when_repeated_is_noise() {
    let machine = Machine::new();
    let case = json!({"say": "早安", "route": "brief"});
    machine.write(
        "before.json",
        json!([{"case": case, "got": "brief", "passed": true}]).to_string(),
    );
    machine.write(
        "after.json",
        json!([{"case": case, "got": null, "passed": false}]).to_string(),
    );
    let [before, after] = ["before.json", "after.json"].map(|name| machine.file(name).display().to_string());
    assert_eq!(
        machine.column(&format!("ruler compare {before} {after}"), "verdict"),
        "noise"
    );
    assert_eq!(
        machine.column(&format!("ruler compare {after} {before}"), "verdict"),
        "improvement"
    );
}

#[test]
fn a_misrouted_turn_becomes_a_case_with_its_context_and_reaches_the_classifier() {
    let server = Server::start();
    let mut machine = Machine::new();
    machine.chat(&["記一下寫報告", "那件我弄掉了", "現在幾點"]);
    let case = machine.json("ruler add todo.done 弄掉");
    assert_eq!(
        (&case["say"], &case["after"][0]["say"], &case["focus"]["it"]["id"]),
        (&json!("那件我弄掉了"), &json!("記一下寫報告"), &json!(1))
    );
    let own = |machine: &Machine| {
        serde_json::from_str::<Value>(&machine.run("--json ruler").out)
            .unwrap()
            .as_array()
            .unwrap()
            .last()
            .unwrap()["passed"]
            .clone()
    };
    assert_eq!(own(&machine), false);

    server.always(|_| text(r#"{"reason": "", "route": "todo.done", "confidence": 1}"#));
    machine
        .set("GUANJIA_MODEL", "openai:fake")
        .set("GUANJIA_BASE_URL", &server.url);
    assert_eq!(own(&machine), true);
    assert!(
        server.asked().last().unwrap().body["messages"][1]["content"]
            .as_str()
            .unwrap()
            .contains("已新增待辦 #1 寫報告")
    );
    assert_eq!(machine.column("todo list", "title"), "寫報告");
}

#[test]
fn every_example_that_help_gives_needs_no_model() {
    let machine = Machine::new();
    let registry = crate::registry::registry();
    let catalog = registry.catalog(None);
    for (plugin, lang) in registry
        .plugins()
        .flat_map(|plugin| [(plugin, Lang::ZhTw), (plugin, Lang::En)])
        .filter(|(plugin, _)| plugin.name() != "help" && matches!(plugin.routing(), guanjia_engine::Routing::Rules(_)))
    {
        for example in catalog
            .say(
                &guanjia_messages::Msg::derived(format!("examples-{}", plugin.name())),
                lang,
            )
            .split(" / ")
        {
            assert!(route(&machine, example).is_string(), "{example}");
        }
    }
}

/// A row of the table is a route and its examples; `→` joins sentences that are said one after the other.
#[test]
fn the_examples_in_the_docs_take_the_routes_they_claim() {
    let page = std::fs::read_to_string(repository("docs/everyday.md")).unwrap();
    let rows: Vec<Vec<&str>> = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split(" | ").collect())
        .collect();
    assert!(rows.len() > 50);
    for row in rows {
        for example in row[1..]
            .iter()
            .flat_map(|cell| cell.trim_end_matches(" |").split("<br>"))
        {
            let machine = crate::organizer::with_files(Machine::new(), &["發票.pdf"]);
            let mut sentences = example.split(" → ").collect::<Vec<_>>();
            let last = sentences.pop().unwrap();
            for earlier in &sentences {
                assert!(matches!(machine.run(earlier).code, 0 | 3), "{earlier}");
            }
            assert_eq!(route(&machine, last), row[0].trim_matches(['|', ' ', '`']), "{example}");
        }
    }
}

#[test]
fn odd_sentences_neither_hang_nor_remove_anything() {
    let pieces = [
        "提醒我",
        "明天",
        "十",
        "分之",
        "的",
        "打",
        "折",
        "「",
        "」",
        "#",
        "3",
        "點",
        "天氣",
        "嗎",
        "請",
        "幫我",
        "(",
        "%",
        " ",
        "，",
        "remind me to ",
        "in ",
        "👍",
        "é",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut sentences: Vec<String> = (0..300)
        .map(|_| {
            (0..random.usize(1..9))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect()
        })
        .collect();
    sentences.extend(pieces.map(|piece| format!("不要{}嗎", piece.repeat(550 / piece.chars().count()))));
    sentences.extend(["請", "的天氣", "喔"].map(|piece| format!("現在幾點{}", piece.repeat(190))));
    let ran = Machine::new().run_with(&["--json", "chat"], sentences.join("\n"));
    assert_eq!(
        ran.events("done").len(),
        sentences.iter().filter(|sentence| !sentence.trim().is_empty()).count()
    );
    let removes = |receipt: &Value| {
        ["delete", "remove", "cancel", "forget"]
            .iter()
            .any(|verb| receipt["tool"].as_str().unwrap().starts_with(verb))
    };
    assert!(ran.events("receipt").iter().filter(|receipt| removes(receipt)).count() == 0);
}
