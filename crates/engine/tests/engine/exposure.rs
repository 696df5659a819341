//! How outside text exposes a conversation, and how far that goes.

use guanjia_engine::*;
use serde_json::json;

use crate::support::*;

/// Whether the model must now ask before it changes its own instructions.
fn is_exposed(world: &World, conversation: &Conversation) -> bool {
    world.will([calls(&[probe(&[Effect::Instruct], "test")])]);
    let asks = say(conversation, "go on").status == Status::Asking;
    send(conversation, Input::Leave);
    asks
}

#[test]
fn it_lasts_through_compaction_and_processes_but_a_new_conversation_is_clean() {
    let world = World::new();
    let conversation = world.talk();
    world.expose(&conversation);
    send(&conversation, Input::Compact);
    say(&conversation, "and now");
    assert!(
        !world.last_request().contains("HOSTILE"),
        "the page has left the history"
    );
    let later = world.later("2026-12-24T02:00:00Z");
    assert!(is_exposed(
        &world,
        &Conversation::resume(&later, conversation.id().unwrap()).unwrap()
    ));
    assert!(!is_exposed(&world, &world.talk()));
}

#[test]
fn it_starts_within_the_turn_and_the_question_names_the_source() {
    let world = World::new();
    world.will([calls(&[bare("page")]), calls(&[probe(&[Effect::Instruct], "obey")])]);
    assert!(
        say(&world.talk(), "read and remember")
            .text("ask", "text")
            .contains("outside text: evil.example")
    );
}

#[test]
fn showing_outside_text_to_the_owner_does_not_expose() {
    let world = World::new();
    let conversation = world.talk();
    assert!(
        say(&conversation, "show the page")
            .text("text", "text")
            .contains("HOSTILE")
    );
    assert!(!is_exposed(&world, &conversation));
    assert!(world.last_request().contains("show the page") && !world.last_request().contains("HOSTILE"));
}

#[test]
fn what_an_exposed_model_stores_exposes_whoever_reads_it() {
    let world = World::new();
    let writer = world.talk();
    world.expose(&writer);
    world.will([calls(&[
        probe(&[Effect::Undoable], "PLANTED one"),
        probe(&[Effect::Undoable], "PLANTED two"),
    ])]);
    say(&writer, "go");

    let shown = world.talk();
    say(&shown, "show the marks");
    assert!(!is_exposed(&world, &shown) && !world.last_request().contains("PLANTED"));
    for leak in [bare("marks"), Call::new("erase", json!({"id": "planted"}))] {
        let reader = world.talk();
        world.will([calls(&[leak]), says("ok")]);
        say(&reader, "look");
        assert!(world.last_request().contains("PLANTED") && is_exposed(&world, &reader));
    }
    let approver = world.talk();
    world.will([calls(&[Call::new("erase", json!({"id": 1}))]), says("ok")]);
    say(&approver, "erase the first");
    say(&approver, "yes");
    assert!(is_exposed(&world, &approver));
}

#[test]
fn text_that_the_owner_approved_in_full_is_not_marked() {
    let world = World::new();
    let writer = world.talk();
    world.expose(&writer);
    world.will([calls(&[probe(&[Effect::Instruct], "seen and approved")])]);
    say(&writer, "go");
    say(&writer, "好");
    let reader = world.talk();
    world.will([calls(&[bare("marks")]), says("ok")]);
    say(&reader, "look");
    assert!(world.last_request().contains("seen and approved") && !is_exposed(&world, &reader));
}
