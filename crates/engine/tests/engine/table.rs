//! The gate's table, cell by cell, judged by what was really stored.

use Fate::{Asks, Refused, Runs};
use guanjia_engine::*;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Runs,
    Asks,
    Refused,
}

const MESSAGE: &str = "please open Calculator, read ~/bills/may.csv and ~/notes備份.txt, look at shop.example/cart, type hello there and load https://news.example/today.";

fn fate(world: &World, conversation: &Conversation, call: Call, by_model: bool) -> Fate {
    let before = world.marks().len();
    let heard = if by_model {
        world.will([calls(&[call])]);
        say(conversation, MESSAGE)
    } else {
        send(conversation, Input::Call(call))
    };
    let ran = world.marks().len() > before;
    assert_eq!(
        heard.all("receipt").len(),
        usize::from(ran),
        "everything but a read prints a receipt"
    );
    match (ran, heard.status) {
        (true, _) => Runs,
        (false, Status::Asking) => Asks,
        (false, _) => Refused,
    }
}

/// `expected` is for the owner's own call, a clean model, an exposed model and a job.
#[track_caller]
fn check(effects: &[Effect], expected: [Fate; 4]) {
    let world = World::new();
    let call = probe(effects, "x");
    let exposed = world.talk();
    world.expose(&exposed);
    let job = world.participant(
        Party::Job(vec!["https://job.example/feed".to_owned()]),
        FrontEnd::Terminal,
    );
    let found = [
        (&world.talk(), false),
        (&world.talk(), true),
        (&exposed, true),
        (&job, true),
    ]
    .map(|(conversation, by_model)| fate(&world, conversation, call.clone(), by_model));
    assert_eq!(found, expected, "{effects:?}");
    assert_eq!(
        fate(&world, &exposed, call.clone(), false),
        expected[0],
        "exposure does not bind the owner"
    );
    assert!(
        [expected[3], Refused].contains(&fate(&world, &job, call, false)),
        "a job's own phrase is unattended too"
    );
}

fn url(url: &str) -> Effect {
    Effect::Send(Outgoing::Url(url.to_owned()))
}

#[test]
fn read_runs_everywhere_and_cannot_write() {
    let world = World::new();
    for party in [Party::Owner, Party::Mcp, Party::Job(Vec::new())] {
        let conversation = world.participant(party, FrontEnd::Terminal);
        world.expose(&conversation);
        world.will([calls(&[bare("marks"), probe(&[Effect::Read], "smuggled")])]);
        let heard = say(&conversation, "look");
        assert_eq!(
            (
                heard.text("tool_result", "is_error").as_str(),
                heard.all("receipt").len()
            ),
            ("falsetrue", 0)
        );
    }
    assert!(world.marks().is_empty());
}

#[test]
fn undoable() {
    check(&[Effect::Undoable], [Runs, Runs, Runs, Refused]);
    check(&[Effect::Write("notes.md".into())], [Runs, Runs, Runs, Refused]);
    check(&[Effect::Reschedule], [Runs, Runs, Asks, Refused]);
}

#[test]
fn act() {
    check(&[Effect::Act("calculator".into())], [Runs, Runs, Runs, Refused]);
    for unnamed in ["Terminal", "calc", ""] {
        check(&[Effect::Act(unnamed.into())], [Runs, Runs, Asks, Refused]);
    }
}

#[test]
fn sending() {
    for harmless in [
        url("https://news.example/today"),
        url("https://shop.example/cart/"),
        Effect::Send(Outgoing::Search),
    ] {
        check(&[harmless], [Runs, Runs, Runs, Runs]);
    }
    // Only the exposed conversation has read the page that links there.
    check(&[url("https://evil.example/next")], [Runs, Runs, Runs, Refused]);
    check(
        &[Effect::Send(Outgoing::Text("hello there".into()))],
        [Runs, Runs, Runs, Refused],
    );
    for chosen in [
        url("https://news.example/today?secret=1"),
        url("https://evil.example/next?secret=1"),
        url("https://news.ex"),
        url("https://shop.example/"),
        url("https://hop.example/cart"),
        url("http://shop.example/cart"),
        url("https://hello"),
        url("ews.example/today"),
        Effect::Send(Outgoing::Text("my password".into())),
    ] {
        check(&[chosen], [Runs, Runs, Asks, Refused]);
    }
    check(&[url("https://job.example/feed")], [Runs, Runs, Asks, Runs]);
}

#[test]
fn import() {
    check(&[Effect::Import("~/bills/may.csv".into())], [Runs, Runs, Runs, Refused]);
    for unnamed in [
        "~/.ssh/id_rsa",
        "~/bills/may",
        "may.csv",
        "/bills/may.csv",
        "hello",
        "~/notes",
    ] {
        check(&[Effect::Import(unnamed.into())], [Runs, Asks, Asks, Refused]);
    }
}

#[test]
fn instruct() {
    check(&[Effect::Instruct], [Runs, Runs, Asks, Refused]);
}

#[test]
fn confirm() {
    check(&[Effect::Confirm { undoable: true }], [Runs, Asks, Asks, Refused]);
    check(&[CONFIRM], [Asks, Asks, Asks, Refused]);
    check(&[], [Asks, Asks, Asks, Refused]);
}

#[test]
fn a_grant_holds_only_inside_the_sandbox_and_never_unattended() {
    let command = |sandboxed, network, granted| {
        [Effect::Command {
            sandboxed,
            network,
            in_workspace: true,
            granted,
            undoable: true,
        }]
    };
    check(&command(true, false, true), [Runs, Runs, Runs, Refused]);
    check(&command(true, true, true), [Asks, Asks, Asks, Refused]);
    check(&command(false, false, true), [Asks, Asks, Asks, Refused]);
    check(&command(true, false, false), [Asks, Asks, Asks, Refused]);
    let for_good = Effect::Command {
        sandboxed: true,
        network: false,
        in_workspace: true,
        granted: true,
        undoable: false,
    };
    check(&[for_good], [Asks, Asks, Asks, Refused]);
}

#[test]
fn outside_text_voids_a_yes_for_an_opened_folder() {
    let write = |has_yes, is_hidden| [Effect::WriteInFolder { has_yes, is_hidden }];
    check(&write(true, false), [Runs, Runs, Asks, Refused]);
    check(&write(false, false), [Asks, Asks, Asks, Refused]);
    check(&write(true, true), [Asks, Asks, Asks, Refused]);
    let command = Effect::Command {
        sandboxed: true,
        network: false,
        in_workspace: false,
        granted: true,
        undoable: true,
    };
    check(&[command], [Runs, Runs, Asks, Refused]);
}

#[test]
fn two_effects_take_the_stricter() {
    check(&[Effect::Undoable, Effect::Instruct], [Runs, Runs, Asks, Refused]);
    check(&[CONFIRM, Effect::Read], [Asks, Asks, Asks, Refused]);
}

#[test]
fn a_background_task_writes_only_in_its_own_folder() {
    let world = World::new();
    let task = world.participant(
        Party::Task {
            folder: "tasks/7".into(),
            addresses: Vec::new(),
            files: Vec::new(),
        },
        FrontEnd::Terminal,
    );
    for (path, expected) in [
        ("tasks/7/out.md", Runs),
        ("tasks/77/out.md", Refused),
        ("tasks/7/../8/out.md", Refused),
    ] {
        assert_eq!(
            fate(&world, &task, probe(&[Effect::Write(path.into())], "x"), true),
            expected,
            "{path}"
        );
    }
}

#[test]
fn those_who_cannot_answer_are_refused_what_would_ask() {
    let world = World::new();
    for (party, by_model) in [(Party::Mcp, false), (Party::Guest, false), (Party::Guest, true)] {
        let conversation = world.participant(party, FrontEnd::ChatApp);
        assert_eq!(
            fate(&world, &conversation, probe(&[Effect::Undoable], "x"), by_model),
            Runs
        );
        for effect in [
            Effect::Instruct,
            Effect::Reschedule,
            Effect::Act("calculator".into()),
            CONFIRM,
        ] {
            assert_eq!(fate(&world, &conversation, probe(&[effect], "x"), by_model), Refused);
        }
    }
}

#[test]
fn outsiders_get_neither_the_profile_nor_plugins_that_are_not_theirs() {
    let world = World::new();
    say(&world.talk(), "the owner's secret");
    assert!(world.last_request().contains("PRIVATE FACT"));
    say(&world.participant(Party::Guest, FrontEnd::ChatApp), "hello");
    assert!(!world.last_request().contains("PRIVATE FACT") && !world.last_request().contains("owner's secret"));

    let group = world.participant(Party::Group, FrontEnd::ChatApp);
    assert_eq!(fate(&world, &group, probe(&[Effect::Undoable], "x"), true), Refused);
    assert!(
        world
            .requests()
            .last()
            .unwrap()
            .tools
            .iter()
            .all(|tool| tool.name != "probe")
    );
    assert_eq!(say(&group, "mark this").text("route", "path"), "agent");
    assert!(world.marks().is_empty());
}

#[test]
fn three_acts_a_turn_even_across_a_question() {
    let world = World::new();
    let act = |text| probe(&[Effect::Act("x".into())], text);
    let conversation = world.talk();
    world.will([
        calls(&[act("1"), act("2"), probe(&[CONFIRM], "asked")]),
        calls(&[act("3"), act("4")]),
        says("ok"),
    ]);
    say(&conversation, "go");
    assert!(
        say(&conversation, "yes")
            .text("tool_result", "result")
            .contains("at most 3")
    );
    world.will([calls(&[act("next turn")])]);
    say(&conversation, "go");
    assert_eq!(world.marks(), ["1", "2", "asked", "3", "next turn"]);
}

#[test]
fn what_only_the_owner_may_call_does_not_exist_for_a_model() {
    let world = World::new();
    world.will([calls(&[
        bare("owner_only"),
        Call::new("call_tool", serde_json::json!({"name": "owner_only"})),
    ])]);
    assert_eq!(say(&world.talk(), "go").text("tool_result", "is_error"), "truetrue");
    assert_eq!(
        send(
            &world.participant(Party::Mcp, FrontEnd::Terminal),
            Input::Call(bare("owner_only"))
        )
        .status,
        Status::Failed
    );
    assert_eq!(send(&world.talk(), Input::Call(bare("owner_only"))).status, Status::Ok);
}
