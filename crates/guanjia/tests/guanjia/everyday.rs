//! The clock, the calculator and memory.

use crate::server::{Server, text};
use crate::support::Machine;

#[test]
fn the_clock() {
    let machine = Machine::new();
    for (line, expected) in [
        ("現在幾點", "2026-12-23（週三）10:00"),
        ("今天農曆幾號", "丙午年十一月十五"),
        ("紐約現在幾點", "2026-12-22（週二）21:00，比這裡慢 13 小時"),
        ("what time is it in Reykjavik", "Wed 2026-12-23 02:00"),
        ("clock Asia/Kathmandu", "2 hours 15 minutes behind"),
        ("下午三點是倫敦幾點", "倫敦的 2026-12-23（週三）07:00"),
        ("離過年還有幾天", "還有 45 天"),
        ("這週五要上班嗎", "放假"),
        ("when is Easter", "Sun 2027-03-28"),
    ] {
        machine.says(line, expected);
    }
    machine.fails("clock Atlantis", "do not know the time zone");
}

#[test]
fn the_calculator_is_exact() {
    let machine = Machine::new();
    for (line, expected) in [
        ("0.1+0.2", "= 0.3\n"),
        ("-5+3", "= -2\n"),
        ("（１２８０＋２０）×２", "= 2600\n"),
        ("calc 2^70", "= 1180591620717411303424\n"),
        ("calc 10/3", "≈ 3.3333333333\n"),
        ("calc 17 % 5", "= 2\n"),
        ("兩萬五打七九折", "= 19750\n"),
        ("1000打9折再打95折", "= 855\n"),
        ("一百的十分之一", "= 10\n"),
        ("一百二十的百分之二十是多少", "= 24\n"),
        ("1200加10%", "= 1320\n"),
        ("二的十次方", "= 1024\n"),
        ("what is the square root of eighty one", "= 9\n"),
        ("121坪是幾平方公尺", "= 400 平方公尺\n"),
        ("25坪是幾平方公尺", "≈ 82.6446 平方公尺\n"),
        ("3公斤是幾台斤", "= 5 台斤\n"),
        ("華氏212度是幾度C", "= 100 度C\n"),
        ("how many inches in 2 feet", "= 24 inches\n"),
        ("calc 5 km to m", "= 5000 m\n"),
    ] {
        machine.says(line, expected);
    }
}

#[test]
fn the_calculator_refuses_what_would_not_end() {
    let machine = Machine::new();
    machine.fails("calc 1/0", "divides by zero");
    machine.fails("calc 9^9^9^9", "too large");
    machine.fails("calc (x:x(x))(x:x(x))", "cannot work out");
    machine.fails(&format!("calc {}1{}", "(".repeat(140), ")".repeat(140)), "20 deep");
    machine.fails("calc 3 kg --to km", "cannot work out");
}

#[test]
fn facts_keep_their_source_and_date() {
    let machine = Machine::new();
    machine.ok("記住我對花生過敏");
    machine.says("記住我對花生過敏", "已經記得");
    machine.ok("remember that I take the bus");
    machine.says("你記得我什麼", "你說的，2026-12-23");
    assert_eq!(machine.column("memory list 我对什么过敏", "id"), "1");
    machine.ok("忘掉花生");
    assert_eq!(machine.column("memory list", "text"), "I take the bus");
}

#[test]
fn the_first_request_is_at_most_8_kb_however_much_is_remembered() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    for number in 0..12 {
        machine.ok(&format!("memory add 第{number}件：{}", "很長的事".repeat(10)));
    }
    let all = r#"{"reason": "", "route": "none", "confidence": 1, "specialist": "writer", "plugins": ["todos", "reminders", "memory", "brief"]}"#;
    server.will([text("ok"), text(all), text("ok")]);
    machine.ok("幫我想想這週末可以帶爸媽去哪裡走走");
    machine.ok("config set classifier.enabled true");
    machine.ok("幫我想想這週末可以帶爸媽去哪裡走走");
    machine.ok("config set classifier.enabled false");
    machine
        .set("GUANJIA_MODEL", "anthropic:fake")
        .run("幫我想想這週末可以帶爸媽去哪裡走走");

    let asked = server.asked();
    assert!(
        asked.len() == 4 && asked.iter().all(|request| request.bytes <= 8000),
        "{:?}",
        asked.iter().map(|r| r.bytes).collect::<Vec<_>>()
    );
    let first = asked[0].body.to_string();
    assert!(
        first.contains("第11件") && !first.contains("第0件"),
        "the newest facts, and not all"
    );
    for offered in ["add_todo", "add_reminder", "list_todos"] {
        assert!(
            first.contains(&format!("\"name\":\"{offered}\"")),
            "{offered} is offered"
        );
    }
    assert!(
        ["complete_todo", "delete_todo", "remember"]
            .iter()
            .all(|named| first.contains(named))
    );
}

#[test]
fn with_no_model_a_question_about_the_owner_gets_the_facts_that_bear_on_it() {
    let machine = Machine::new();
    machine.chat(&["記住我的車停在B2", "remember that I am allergic to peanuts"]);
    machine.says("我的車停哪", "B2");
    machine.says("what am I allergic to?", "peanuts");
    let unknown = machine.run("where is my passport");
    assert!(unknown.code == 1 && !unknown.out.contains("B2"), "{unknown:?}");
}

#[test]
fn outside_taiwan_a_repeat_on_working_days_keeps_none_of_its_holidays() {
    let mut machine = Machine::new();
    machine
        .set("GUANJIA_NOW", "2027-02-03T22:00:00+08:00")
        .says("every working day at 8am remind me to badge in", "Feb 11");
    machine
        .set("TZ", "America/New_York")
        .says("every working day at 8am remind me to badge in", "Feb 4");
    assert!(!machine.ok("good morning").contains("Taiwan"));
    machine.says("when is Father's Day", "Taiwan's Father's Day");
}
