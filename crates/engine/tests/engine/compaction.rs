//! Long conversations.

use guanjia_engine::*;
use guanjia_models::{Block, Message};
use serde_json::json;

use crate::support::*;

fn record(text: &str, rules: &[usize]) -> guanjia_models::Reply {
    says(&json!({"record": text, "rules": rules}).to_string())
}

fn stored_messages(world: &World) -> i64 {
    world
        .assistant
        .store()
        .db()
        .query_row("SELECT count(*) FROM messages", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn past_fifty_messages_the_last_twenty_stay_whole_and_rules_stay_verbatim() {
    let world = World::new();
    let conversation = world.talk();
    say(&conversation, "Never erase the blue marks");
    for number in 1..26 {
        say(&conversation, &format!("message {number}."));
    }
    assert_eq!(world.requests().len(), 26, "fifty messages are not too many");

    // Only the owner's own message can become a rule: 1 is a reply, and 999 is nothing.
    world.will([record("THE RECORD", &[0, 1, 999]), says("the answer")]);
    assert_eq!(say(&conversation, "one more").text("text", "text"), "the answer");
    let request = world.last_request();
    assert!(
        request.contains(
            "THE RECORD\\n[The owner's standing rules, in their own words:]\\n- Never erase the blue marks\""
        ),
        "{request}"
    );
    assert!(request.contains("message 16.") && !request.contains("message 15."));
    assert_eq!(stored_messages(&world), 54);

    world.will([record("A NEWER RECORD", &[])]);
    send(&conversation, Input::Compact);
    assert!(
        world.last_request().contains("THE RECORD"),
        "the old record is carried forward"
    );
    say(&conversation, "again");
    assert!(
        world.last_request().contains("Never erase the blue marks") && !world.last_request().contains("THE RECORD")
    );
}

#[test]
fn half_the_context_is_a_limit_too_and_a_cut_falls_between_turns() {
    let world = World::with_config("classifier.enabled = false\nmodel.context_tokens = 4000");
    let conversation = world.talk();
    world.will([
        calls(&[probe(&[Effect::Undoable], &"長".repeat(800))]),
        says("ok"),
        calls(&[probe(&[Effect::Undoable], &"短".repeat(300))]),
    ]);
    say(&conversation, "the first");
    say(&conversation, "the second");
    world.will([record("R", &[])]);
    say(&conversation, "the third");
    let messages = world.requests().pop().unwrap().messages;
    assert!(
        matches!(&messages[2], Message::User(text) if text.starts_with("the second")) && messages.len() == 7,
        "{messages:?}"
    );
}

#[test]
fn a_summary_that_fails_leaves_a_plainer_record() {
    let world = World::new();
    let conversation = world.talk();
    say(&conversation, &format!("about the lease {}", "長".repeat(21_000)));
    world.will([says("I would rather chat"), says("the answer")]);
    assert_eq!(say(&conversation, "so?").text("text", "text"), "the answer");
    assert!(world.last_request().contains("The owner said: about the lease") && world.last_request().len() < 10_000);
}

#[test]
fn an_overflow_compacts_once_and_drops_thinking_that_no_longer_fits_its_prefix() {
    let overflow = || guanjia_models::Error::Status {
        status: 400,
        message: "prompt is too long".into(),
    };
    let world = World::new();
    let conversation = world.talk();
    say(&conversation, "earlier");
    let mut thinking = calls(&[probe(&[Effect::Undoable], "once")]);
    thinking.blocks.insert(0, Block::Thinking(json!("SIGNED")));
    world.will([thinking]);
    world.will_fail(overflow());
    world.will([record("THE RECORD", &[]), says("fits now")]);
    assert_eq!(say(&conversation, "go").text("text", "text"), "fits now");
    assert!(world.last_request().contains("THE RECORD") && !world.last_request().contains("SIGNED"));
    assert_eq!(world.marks(), ["once"]);

    world.will_fail(overflow());
    assert_eq!(
        say(&world.talk(), "nothing before this").text("error", "kind"),
        "overflow"
    );
}
