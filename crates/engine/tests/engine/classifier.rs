//! The classifier, and how little it is trusted.

use guanjia_engine::routing::specialists;
use guanjia_engine::*;
use guanjia_models::{Message, Reply};
use serde_json::{Value, json};

use crate::support::*;

fn verdict(changes: Value) -> Reply {
    let mut verdict = json!({"reason": "r", "route": "none", "arguments": [], "confidence": 0.9, "specialist": "none", "plugins": []});
    verdict
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    says(&verdict.to_string())
}

#[test]
fn a_confident_read_takes_one_call_and_no_agent() {
    let world = World::with_config("");
    world.will([says(&format!(
        "```json\n{}\n```",
        json!({"reason": "r", "route": "marks", "confidence": 0.7})
    ))]);
    let heard = say(&world.talk(), "anything marked?");
    assert_eq!(
        (heard.text("route", "path"), heard.text("text", "text")),
        ("classifier".into(), "[]".into())
    );
    let [request] = &world.requests()[..] else {
        panic!("one call")
    };
    assert!(request.schema.is_some() && request.tools.is_empty() && request.deadline.is_some());
    assert!(request.system.contains("- marks: lists the marks."));
}

#[test]
fn on_any_doubt_the_agent_takes_over_quietly() {
    let world = World::with_config("");
    let write = json!([{"name": "effects", "value": "[\"undoable\"]"}, {"name": "text", "value": "x"}]);
    for (sentence, reply) in [
        ("hm", Some(verdict(json!({"route": "marks", "confidence": 0.69})))),
        ("hm", Some(verdict(json!({"route": "marks", "confidence": 70})))),
        ("hm", Some(verdict(json!({"route": "nonsense"})))),
        (
            "hm",
            Some(verdict(
                json!({"route": "marks", "arguments": [{"name": "what", "value": "x"}]}),
            )),
        ),
        (
            "hm",
            Some(verdict(json!({"route": "mark", "arguments": write, "confidence": 1}))),
        ),
        ("hm", Some(verdict(json!({})))),
        ("hm", Some(says("I think it is about marks"))),
        ("hm", Some(calls(&[probe(&[Effect::Undoable], "x")]))),
        (
            "list them and then erase them",
            Some(verdict(json!({"route": "marks"}))),
        ),
        ("hm", None),
    ] {
        reply.map_or_else(
            || world.will_fail(guanjia_models::Error::Timeout(8)),
            |reply| world.will([reply]),
        );
        let heard = say(&world.talk(), sentence);
        assert_eq!(
            (heard.text("route", "path"), heard.text("text", "text")),
            ("agent".into(), "ok".into())
        );
        assert!(heard.all("error").is_empty() && world.marks().is_empty());
    }
}

#[test]
fn it_sees_the_last_four_messages() {
    let world = World::with_config("");
    let conversation = world.talk();
    for text in &["mark one", "mark two", "mark three", "and that?"] {
        say(&conversation, text);
    }
    let Message::User(sent) = &world.requests()[0].messages[0] else {
        panic!("a user message")
    };
    let earlier =
        json!([{"owner": "mark two"}, {"assistant": "\"two\""}, {"owner": "mark three"}, {"assistant": "\"three\""}]);
    assert_eq!(
        serde_json::from_str::<Value>(sent).unwrap(),
        json!({"earlier": earlier, "message": "and that?"})
    );
}

#[test]
fn it_chooses_plugins_and_a_specialist_but_a_tool_request_forces_none() {
    let world = World::with_config("");
    let folder = world.folder.path().join("specialists");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(
        folder.join("chef.md"),
        "\u{feff}---\r\nwhen: cooking\r\n---\r\nYou are a CHEF {{ 1 + 1 }}.\r\n",
    )
    .unwrap();
    std::fs::write(folder.join("broken.md"), "no header").unwrap();
    let (names, faults) = specialists(&world.assistant.home);
    assert_eq!((names.join(" ").as_str(), faults.len()), ("writer translator chef", 1));

    world.will([
        verdict(json!({"specialist": "chef", "plugins": ["lab", "nonsense"]})),
        calls(&[probe(&[Effect::Undoable], "x")]),
    ]);
    say(&world.talk(), "dinner?");
    assert!(
        world.requests()[0].system.contains("- chef: cooking") && world.last_request().contains("CHEF {{ 1 + 1 }}")
    );
    assert!(world.requests()[1].tools.iter().any(|tool| tool.name == "erase"));
    assert_eq!(world.marks(), ["x"]);

    for unheeded in [
        json!({"specialist": "chef", "route": "mark"}),
        json!({"specialist": "chef", "confidence": 0.3}),
    ] {
        world.will([verdict(unheeded)]);
        say(&world.talk(), "dinner?");
        assert!(!world.last_request().contains("CHEF"));
    }
}
