//! The planner with no model. It is Wednesday 2026-12-23 at ten, and Friday is a holiday.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Machine;

fn with(lines: &[&str]) -> Machine {
    let mut machine = Machine::new();
    machine.set("GUANJIA_LANG", "en");
    for line in lines {
        machine.ok(line);
    }
    machine
}

fn events(machine: &Machine) -> Vec<Value> {
    serde_json::from_value(machine.json("agenda --from 2026-12-21 --to 2027-01-31")).unwrap()
}

/// `MM-DDTHH:MM`.
fn short(time: &Value) -> String {
    time.as_str().unwrap().chars().skip(5).take(11).collect()
}

/// Each block as `title MM-DDTHH:MM-HH:MM`.
fn blocks(machine: &Machine) -> Vec<String> {
    let line = |block: &Value| {
        let end = short(&block["end"]);
        format!(
            "{} {}-{}",
            block["title"].as_str().unwrap(),
            short(&block["start"]),
            end.split_at(6).1
        )
    };
    events(machine)
        .iter()
        .filter(|event| event["block"] == true)
        .map(line)
        .collect()
}

fn block_of(machine: &Machine, title: &str) -> Value {
    events(machine)
        .into_iter()
        .rfind(|event| event["title"] == title)
        .unwrap()["id"]
        .take()
}

#[test]
fn a_todo_needs_no_estimate_and_one_undo_takes_back_the_whole_plan() {
    let machine = with(&[
        "todo add 寫十月週報 --estimate 90m",
        "todo done 1",
        "todo add 寫十一月週報",
        "todo add 回信",
        "todo add 牛奶 --list 購物",
    ]);
    let asked = machine.run("plan");
    assert!(
        asked.code == 3 && asked.out.contains("about 30 minutes, a guess"),
        "{asked:?}"
    );
    assert_eq!(blocks(&machine), [""; 0]);
    machine.ok("plan --yes");
    assert_eq!(
        blocks(&machine),
        ["寫十一月週報 12-23T10:15-11:45", "回信 12-23T13:00-13:30"]
    );
    machine.says("plan", "Nothing needs to move");
    machine.ok("undo");
    assert_eq!(blocks(&machine), [""; 0]);
}

#[test]
fn finishing_deleting_or_renaming_a_todo_takes_its_blocks_along_in_the_same_action() {
    let machine = with(&[
        "todo add report --estimate 3h",
        "todo add slides --estimate 1h",
        "plan --yes",
    ]);
    let planned = blocks(&machine);
    for line in ["finished the report", "todo delete 1"] {
        machine.says(line, "blocks are free again");
        assert!(blocks(&machine).iter().all(|block| block.starts_with("slides")));
        machine.ok("undo");
        assert_eq!(blocks(&machine), planned);
    }
    machine.ok("todo edit 2 --title deck");
    assert!(blocks(&machine).last().unwrap().starts_with("deck"));
}

#[test]
fn an_event_on_top_of_a_block_offers_the_move_in_one_tap() {
    let machine = with(&[
        "todo add report --estimate 1h",
        "todo add slides --estimate 1h",
        "plan --yes",
    ]);
    assert_eq!(
        blocks(&machine),
        ["report 12-23T10:15-11:15", "slides 12-23T13:00-14:00"]
    );
    let ran = machine.run("--json meeting with Amy today at 1pm");
    assert!(
        ran.events("ask")[0]["choices"][0]["text"]
            .to_string()
            .contains("#2 slides"),
        "{ran:?}"
    );
    machine.ok("1");
    assert_eq!(
        blocks(&machine),
        ["report 12-23T10:15-11:15", "slides 12-23T14:15-15:15"]
    );
}

#[test]
fn a_block_that_the_owner_moved_stays_put_even_out_of_hours() {
    let machine = with(&[
        "todo add report --estimate 1h",
        "plan --yes",
        "event move 2 Saturday 8am",
    ]);
    machine.says("plan", "Nothing needs to move");
    machine.ok("event add hike --when 週六早上七點到十點");
    machine.says("plan", "You chose its time");
    assert_eq!(blocks(&machine), ["report 12-26T08:00-09:00"]);
}

#[test]
fn chores_keep_to_the_hours_that_the_owner_gave_them() {
    let machine = with(&[
        "todo add 買菜 --estimate 1h",
        "todo add 大掃除 --estimate 2h",
        "todo add 報告 --estimate 4h",
    ]);
    machine.ok("我的上班時間是下午兩點到七點");
    machine.says("每天五點要接小孩，家事只能晚上或週末做", "17:00–18:00");
    machine.ok("大掃除排週日早上");
    machine.ok("一天最多排六小時");
    machine.ok("plan --yes");
    let expected = [
        "報告 12-23T14:00-16:00",
        "報告 12-23T16:15-17:00",
        "買菜 12-23T19:00-20:00",
        "報告 12-24T14:00-15:15",
        "大掃除 12-27T09:00-11:00",
    ];
    let mut found = blocks(&machine);
    found.retain(|block| !expected.contains(&block.as_str()));
    assert_eq!(found, [""; 0], "{:?}", blocks(&machine));
    machine.says("wish list", "接小孩");
    machine.ok("wish remove 2");
    assert!(!machine.ok("wish list").contains("接小孩"));
}

#[test]
fn each_form_of_wish_is_understood_and_said_back() {
    let machine = with(&[
        "todo add report",
        "todo add research",
        "todo add 報告",
        "todo add 調查",
        "todo add weed --list allotment",
    ]);
    for (wish, said_back) in [
        ("my work hours are 8 to 4", "Work: working days 08:00–16:00"),
        (
            "上班時間是週一到週四九點到六點",
            "Mondays, Tuesdays, Wednesdays, Thursdays 09:00–18:00",
        ),
        ("在家時間是八點到十點", "working days 20:00–22:00, days off"),
        ("午休時間是十二點半到一點半", "every day 12:30–13:30"),
        (
            "don't plan anything on Friday afternoons",
            "Kept free: Fridays 13:00–18:00",
        ),
        ("每週三晚上不要排事", "Wednesdays 19:00–22:00"),
        ("會議之間留半小時", "30 minutes free"),
        ("at most 5 hours a day", "At most 5 hours"),
        ("the allotment list is for home", "allotment list is for home"),
        (
            "chores only in the evenings or on weekends",
            "every day 19:00–22:00, days off",
        ),
        ("plan the report for Monday morning", "only Mondays 09:00–12:00"),
        ("報告排下週三下午", "Dec 30 13:00–18:00"),
        (
            "報告只能週二、週四早上做",
            "Tuesdays 09:00–12:00, Thursdays 09:00–12:00",
        ),
        ("report only after 3pm", "every day 15:00–22:00"),
        ("調查下週一才能開始", "not before Mon Dec 28"),
        ("research can't start until Monday", "not before Mon Dec 28"),
        ("先調查，再做報告", "after \"調查\""),
        ("do the report after research", "after \"research\""),
        ("報告一次至少一小時", "at least 1 hour at a time"),
        ("don't split the report", "in one piece"),
        ("運動每週三次，每次四十五分鐘", "3 times a week"),
        ("I want to practise piano twice a week", "2 times a week"),
    ] {
        machine.says(wish, said_back);
    }
    machine.fails("調查要在報告之後", "wait for itself");
    machine.says(
        "報告排早上，順便幫我看看風水",
        "I did not understand \"順便幫我看看風水\"",
    );
    machine.fails("wish add make it nice", "I did not understand");
}

#[test]
fn order_earliest_start_and_whole_pieces_are_kept() {
    let machine = with(&["todo add report --estimate 3h", "todo add research --estimate 1h"]);
    machine.ok("wish add do the report after research, research can't start until Monday, don't split the report");
    machine.ok("plan --yes");
    assert_eq!(
        blocks(&machine),
        ["research 12-28T09:00-10:00", "report 12-28T13:00-16:00"]
    );
}

#[test]
fn a_habit_is_spread_over_each_week_and_is_never_finished_for_good() {
    let mut machine = with(&["運動每週三次", "plan --yes"]);
    let days = |machine: &Machine| {
        blocks(machine)
            .iter()
            .map(|block| block.chars().skip(6).take(2).collect())
            .collect::<Vec<String>>()
    };
    assert_eq!(days(&machine), ["23", "25", "27", "28", "30", "01"]);
    machine.at("12-23T20:00").says("運動做完了", "1 of 3 this week");
    assert_eq!(machine.column("todo list", "title"), "運動");
    machine.says("plan", "Nothing needs to move");
}

#[test]
fn what_does_not_fit_says_by_how_much_and_why_in_the_plan_and_in_the_brief() {
    let machine = with(&["todo add report --estimate 6h --due tomorrow", "plan --yes"]);
    assert!(!machine.ok("brief").contains("short"));
    machine.ok("event add offsite --when 今天十一點到明天下午五點");
    for line in ["brief", "plan --yes"] {
        let out = machine.ok(line);
        let parts = [
            "#1 report is 4 hours 45 minutes short by tomorrow",
            "only 1 hour 15 minutes",
            "put it off to",
            "cut it to 1 hour 15 minutes",
        ];
        assert!(parts.iter().all(|part| out.contains(part)), "{out}");
    }
    machine.says(
        "plan the report for Sunday morning",
        "you asked for Sundays 09:00–12:00",
    );
}

#[test]
fn what_to_do_now_is_what_fits_before_the_next_event() {
    let mut machine = with(&[
        "todo add audit --estimate 1h --due tomorrow",
        "todo add call --estimate 20m",
        "todo add laundry --estimate 10m --priority high",
        "event add standup --when 今天十點半到十一點",
    ]);
    assert_eq!(
        machine.json("next")["todos"],
        json!([{"id": 2, "title": "call", "minutes": 20}])
    );
    machine.at("12-23T10:40").says(
        "現在做什麼",
        "from 11:00 to 12:00, when \"lunch\" begins.\nDo this: #1 audit",
    );
    machine
        .at("12-23T19:30")
        .says("what should I do now", "Do this: #3 laundry");
}

#[test]
fn a_tired_owner_gets_a_kind_word_and_a_lighter_day() {
    let machine = with(&["todo add report --estimate 1h"]);
    machine.says("我好累", "get some rest");
    machine.ok("plan --yes");
    machine.says("I'm so tired", "1.  Lighten today");
    machine.ok("1");
    assert_eq!(blocks(&machine), ["report 12-24T09:00-10:00"]);
}

#[test]
fn the_check_in_comes_once_at_its_hour_and_ticks_off_the_day() {
    let mut machine = with(&[
        "todo add call --estimate 30m",
        "todo add report --estimate 6h",
        "plan --yes",
    ]);
    machine.ok("config set plan.check_in 21:00");
    let heard = |machine: &Machine| {
        let ran = machine.run("todo list");
        (ran.out + &ran.err).contains("How did today go?")
    };
    assert!(!heard(machine.at("12-23T20:59")) && heard(machine.at("12-23T21:00")) && !heard(&machine));
    machine.says("今天都做完了", "#2 report has 2 hours 30 minutes to go");
    assert_eq!(machine.column("todo list", "title"), "report");
    machine.says("plan", "Nothing needs to move");
}

#[test]
fn the_review_counts_missed_blocks_and_postponements_as_slipped() {
    let mut machine = with(&[
        "todo add bill --due 12/24 --estimate 10m",
        "todo add report --estimate 1h",
        "plan --yes",
    ]);
    let block = block_of(&machine, "bill");
    machine.at("12-23T12:00").ok(&format!("item done {block}"));
    machine.at("12-24T09:00").ok("todo postpone 1 12/30");
    let this = machine.json("review")["this"].take();
    assert_eq!(
        ["slipped", "postponed", "missed_blocks"].map(|name| this[name].clone()),
        [2, 1, 1]
    );
}

/// Checks that the blocks to come overlap nothing, keep the hours, and give each open todo just the time that it lacks.
#[track_caller]
fn assert_true(machine: &Machine) {
    let now = short(&machine.variables["GUANJIA_NOW"].as_str().into());
    let all = events(machine);
    let minute = |time: &Value| time.as_str().unwrap().parse::<jiff::Timestamp>().unwrap().as_second() / 60;
    let mut given = BTreeMap::<String, i64>::new();
    for block in all
        .iter()
        .filter(|event| event["block"] == true && (event["done"] == true || short(&event["end"]) > now))
    {
        let overlaps = |other: &&Value| {
            minute(&other["start"]) < minute(&block["end"]) && minute(&block["start"]) < minute(&other["end"])
        };
        assert_eq!(
            all.iter().filter(overlaps).count(),
            1,
            "{block} in {:?}",
            blocks(machine)
        );
        assert!(short(&block["start"]).split_at(6).1 >= "09:00" && short(&block["end"]).split_at(6).1 <= "18:00");
        *given.entry(block["title"].to_string()).or_default() += minute(&block["end"]) - minute(&block["start"]);
    }
    for todo in machine.json("todo list").as_array().unwrap() {
        assert_eq!(
            given.remove(&todo["title"].to_string()),
            todo["estimate_minutes"].as_i64(),
            "{todo} in {:?}",
            blocks(machine)
        );
        let last = all.iter().rfind(|event| event["title"] == todo["title"]).unwrap();
        assert!(todo["due"].is_null() || last["end"].as_str().unwrap().split_at(10).0 <= todo["due"].as_str().unwrap());
    }
    let is_open = |block: &&Value| block["block"] == true && block["done"] != true && short(&block["end"]) > now;
    assert!(
        all.iter()
            .filter(is_open)
            .all(|block| !given.contains_key(&block["title"].to_string())),
        "a finished todo has a block"
    );
    machine.says("plan", "Nothing needs to move");
}

#[test]
fn the_plan_is_true_after_each_turn_of_a_week() {
    let mut machine = Machine::new();
    machine.set("GUANJIA_LANG", "en").at("12-21T08:00");
    for line in [
        "todo add report --estimate 6h --due 12/24",
        "todo add budget --estimate 2h --due 12/23",
        "todo add slides --estimate 3h --due 12/29",
        "todo add tidy --estimate 1h",
        "plan --yes",
    ] {
        machine.ok(line);
    }
    assert_true(&machine);
    for (time, lines) in [
        ("12-21T08:10", &["event add crisis --when 今天九點到十一點", "1"][..]),
        ("12-21T18:00", &["all done for today"]),
        (
            "12-22T08:00",
            &["event add review --when 明天九點到下午三點", "plan --yes"],
        ),
        // Tuesday's blocks pass unticked.
        ("12-23T08:00", &["replan", "plan --yes"]),
        ("12-23T15:30", &["todo done 1"]),
        (
            "12-23T15:40",
            &["todo add urgent --estimate 3h --due tomorrow", "plan --yes"],
        ),
        ("12-24T08:00", &["todo edit 3 --estimate 5h", "1"]),
        (
            "12-24T13:00",
            &["todo done urgent", "todo delete tidy", "plan --not-today --yes"],
        ),
    ] {
        machine.at(time);
        for line in lines {
            let ran = machine.run(line);
            assert!(ran.code == 0 || (ran.code, *line) == (3, "replan"), "{line}: {ran:?}");
        }
        assert_true(&machine);
    }
}
