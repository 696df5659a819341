//! The agent loop.

use guanjia_engine::*;
use guanjia_models::{Block, Cancel, Reply, Stop, ToolCall, Usage};
use serde_json::json;

use crate::support::*;

fn mark(text: &str) -> Call {
    probe(&[Effect::Undoable], text)
}

#[test]
fn a_turn_is_a_stream_of_events() {
    let world = World::new();
    world.will([calls(&[mark("a"), mark("b")]), says("Both done.")]);
    let heard = say(&world.talk(), "two things");
    let kinds: Vec<_> = heard
        .events
        .iter()
        .filter(|event| event["text"] != "")
        .map(|event| event["type"].as_str().unwrap())
        .collect();
    let each_call = ["tool_call", "tool_result", "receipt"];
    assert_eq!(
        kinds,
        [
            &["route", "usage"][..],
            &each_call,
            &each_call,
            &["text", "usage", "done"]
        ]
        .concat()
    );
    assert_eq!(world.marks(), ["a", "b"]);
}

#[test]
fn a_bad_call_goes_back_as_an_error_that_says_what_to_do() {
    let world = World::new();
    for (call, advice) in [
        (bare("prob"), "The nearest is probe"),
        (
            Call::new("probe", json!({"effects": "[]", "txet": "x"})),
            "Did you mean \"text\"?",
        ),
        (Call::new("probe", json!({"effects": "[]"})), "\"text\" is missing"),
        (
            Call::new("probe", json!({"effects": "[]", "text": [1, 2]})),
            "It must be text",
        ),
        (Call::new("page", json!({"url": "x"})), "takes no arguments"),
        (Call::new("erase", json!({"id": 9})), "no mark #9"),
        (
            Call::new("call_tool", json!({"name": "probe", "arguments": 3})),
            "not a JSON object",
        ),
        (Call::new("find_tools", json!({"name": "mark"})), "The nearest is marks"),
        (mark("panic"), "failed unexpectedly"),
    ] {
        world.will([calls(&[call])]);
        let heard = say(&world.talk(), "go");
        assert_eq!(
            (heard.status, heard.text("tool_result", "is_error").as_str()),
            (Status::Ok, "true"),
            "{advice}"
        );
        assert!(
            heard.text("tool_result", "result").contains(advice),
            "{}",
            heard.text("tool_result", "result")
        );
    }
    let unparsed = ToolCall {
        id: "c".into(),
        name: "probe".into(),
        arguments: None,
        echo: None,
    };
    world.will([Reply {
        blocks: vec![Block::Call(unparsed)],
        ..says("")
    }]);
    assert!(
        say(&world.talk(), "go")
            .text("tool_result", "result")
            .contains("not a JSON object")
    );
    assert!(
        world.marks().is_empty(),
        "even the write before the panic is rolled back"
    );
}

#[test]
fn a_tool_that_was_not_offered_can_be_found_and_called_either_way() {
    let world = World::new();
    let through = Call::new("call_tool", json!({"name": "marks", "arguments": "{}"}));
    world.will([
        calls(&[Call::new("find_tools", json!({"name": "erase"}))]),
        calls(&[through, bare("marks")]),
    ]);
    let heard = say(&world.talk(), "go");
    assert_eq!(heard.text("tool_result", "is_error"), "falsefalsefalse");
    assert_eq!(
        heard.all("tool_result")[0]["result"][0]["parameters"]["required"],
        json!(["id"])
    );
    let requests = world.requests();
    assert!(
        requests[0].system.contains("lab: marks() erase(id)")
            && requests[0].tools.iter().all(|tool| tool.name != "marks")
    );
    assert!(
        requests
            .iter()
            .all(|request| (&request.system, &request.tools) == (&requests[0].system, &requests[0].tools))
    );
}

#[test]
fn the_calls_of_a_cut_off_or_refused_reply_never_run() {
    for (stop, said) in [(Stop::CutOff, "cut off"), (Stop::Refused, "declined")] {
        let world = World::new();
        let conversation = world.talk();
        world.will([Reply {
            stop,
            ..calls(&[mark("x")])
        }]);
        let heard = say(&conversation, "go");
        assert!(heard.status == Status::Failed && heard.text("error", "message").contains(said));
        assert_eq!(
            (say(&conversation, "again").status, world.marks().len()),
            (Status::Ok, 0)
        );
    }
}

#[test]
fn at_its_limit_of_steps_it_says_what_was_and_was_not_done() {
    let world = World::with_config("classifier.enabled = false\nagent.max_steps = 30");
    world.will(
        [calls(&[mark("kept")])]
            .into_iter()
            .chain((0..40).map(|_| calls(&[bare("marks")]))),
    );
    let message = say(&world.talk(), "go").text("error", "message");
    assert_eq!(world.requests().len(), 30);
    assert!(
        message.contains("30 steps") && message.contains("Done:\n- \"kept\"") && message.contains("Not done:"),
        "{message}"
    );
}

#[test]
fn the_token_limit_holds_whether_or_not_usage_is_reported() {
    let world = World::with_config("classifier.enabled = false\nagent.max_tokens = 300000");
    let costly = Reply {
        usage: Usage {
            input_tokens: 160_000,
            ..Usage::default()
        },
        ..calls(&[bare("marks")])
    };
    world.will(vec![costly; 5]);
    assert!(
        say(&world.talk(), "go")
            .text("error", "message")
            .contains("300000 tokens")
    );
    assert_eq!(world.requests().len(), 2);

    let world = World::with_config("classifier.enabled = false\nagent.max_tokens = 3000");
    world.will(vec![
        Reply {
            usage: Usage::default(),
            ..calls(&[bare("marks")])
        };
        30
    ]);
    assert!(
        say(&world.talk(), "go")
            .text("error", "message")
            .contains("3000 tokens")
    );
}

#[test]
fn cancelling_between_calls_runs_no_more_and_leaves_a_valid_history() {
    let world = World::new();
    let cancel = Cancel::new();
    let conversation = world.talk();
    world.will([calls(&[probe(&[CONFIRM], "held"), mark("first"), mark("second")])]);
    let mut on_event = |event| {
        if matches!(event, Event::Receipt { .. }) {
            cancel.cancel();
        }
    };
    assert_eq!(
        conversation.send(Input::Say("go".into()), &cancel, &mut on_event),
        Status::Cancelled
    );
    assert_eq!(
        (say(&conversation, "好").status, world.marks()),
        (Status::Ok, vec!["first".to_owned()])
    );
}

#[test]
fn a_history_that_a_crash_cut_short_is_repaired() {
    let world = World::new();
    let conversation = world.talk();
    world.will([calls(&[mark("x")])]);
    say(&conversation, "go");
    world
        .assistant
        .store()
        .db()
        .execute("DELETE FROM messages WHERE position > 2", [])
        .unwrap();
    assert_eq!(say(&conversation, "and now?").status, Status::Ok);
    assert!(world.last_request().contains("may or may not have been done"));
}

#[test]
fn thinking_is_returned_within_its_turn_and_dropped_after() {
    let world = World::new();
    let conversation = world.talk();
    let mut reply = calls(&[probe(&[CONFIRM], "x")]);
    reply.blocks.insert(0, Block::Thinking(json!({"signature": "SIGNED"})));
    world.will([reply]);
    say(&conversation, "go");
    say(&conversation, "yes");
    assert!(world.last_request().contains("SIGNED"));
    say(&conversation, "next");
    assert!(!world.last_request().contains("SIGNED"));
}

#[test]
fn the_time_rides_in_the_message_and_local_turns_are_in_the_history() {
    let world = World::new();
    let conversation = world.talk();
    say(&conversation, "mark handled locally");
    assert!(world.requests().is_empty());
    say(&conversation, "what was that?");
    assert!(!world.requests()[0].system.contains("2026"));
    assert!(
        world.last_request().contains("[Now: 2026-12-23 Wed 02:00 UTC]")
            && world.last_request().contains("handled locally")
    );
}

#[test]
fn a_failed_or_empty_reply_is_an_error() {
    let world = World::new();
    world.will_fail(guanjia_models::Error::Broken);
    world.will([Reply::default()]);
    let conversation = world.talk();
    assert!(say(&conversation, "one").text("error", "message").contains("broke off"));
    assert!(say(&conversation, "two").text("error", "message").contains("nothing"));
    assert_eq!(say(&conversation, "three").status, Status::Ok);
}
