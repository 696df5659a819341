//! The coach, a conversation for each branch.

use serde_json::{Value, json};

use crate::server::{Answer, Server, calls, text};
use crate::support::{Machine, Ran};

const REQUEST: &str = "這週好累，幫我回顧一下，然後排一下下週的報告";

struct Talk {
    server: Server,
    machine: Machine,
}

impl Talk {
    /// An owner who has finished one todo this week, and is busy next Monday morning.
    fn new() -> Self {
        let server = Server::start();
        let machine = Machine::with_model(&server);
        let setup = [
            "config set classifier.enabled true",
            "todo add 報稅",
            "todo done 1",
            "event add 週會 --when 下週一九點到十一點",
        ];
        for line in &setup {
            machine.ok(line);
        }
        Self { server, machine }
    }

    fn chat(&self, answers: impl IntoIterator<Item = Answer>, lines: &[&str]) -> Ran {
        self.server.will(answers);
        self.machine.chat(lines)
    }

    fn starts(&self) -> Vec<String> {
        let all = self.machine.column("agenda --from 2026-12-23 --to 2027-01-31", "start");
        all.split(' ')
            .map(|start| start.chars().skip(5).take(11).collect())
            .filter(|start| start != "12-28T09:00")
            .collect()
    }

    fn material(&self, index: usize) -> Value {
        serde_json::from_str(
            self.server.asked()[index].body["messages"][1]["content"]
                .as_str()
                .unwrap(),
        )
        .unwrap()
    }
}

pub fn said(value: Value) -> Answer {
    text(&value.to_string())
}

pub fn classified(mood: &str, stages: &str) -> Answer {
    said(
        json!({"reason": "", "route": "coach", "confidence": 0.9, "arguments": {"mood": mood, "stages": stages, "next": "OPENING."}}),
    )
}

pub fn understood(level: &str, more: Value) -> Answer {
    let mut answer = json!({"restatement": "RESTATED", "level": level, "can_do": ["split", "offer_slots", "juggle"], "days": "下週"});
    for (name, value) in more.as_object().unwrap() {
        answer[name] = value.clone();
    }
    said(answer)
}

pub fn step(title: &str, minutes: u32) -> Value {
    json!({"title": title, "minutes": minutes, "how_to_start": "HOW", "done_means": "DONE"})
}

fn two_steps() -> Answer {
    let questions = ["Q1", "Q2", "Q3", "Q4"];
    said(
        json!({"steps": [step("大綱", 30), step("初稿", 120)], "assumptions": ["ASSUMED"], "missing": ["MISSING"], "risks": ["RISK"], "questions": questions, "next_step": "NEXT"}),
    )
}

#[track_caller]
fn in_order(ran: &Ran, parts: &[&str]) {
    let found = parts.iter().try_fold(ran.out.as_str(), |rest, part| {
        rest.split_once(part).map(|(_, rest)| rest).ok_or(part)
    });
    assert!(
        found.is_ok(),
        "no {:?} in its place in\n{}{}",
        found.err(),
        ran.out,
        ran.err
    );
}

#[test]
fn a_tired_owner_gets_support_a_review_and_a_plan_that_one_yes_creates_and_one_undo_removes() {
    let talk = Talk::new();
    let script = [
        classified("low", "support, review, plan, support"),
        text("KIND"),
        text("WORDED"),
        understood("task", json!({})),
        two_steps(),
        text("CLOSING"),
    ];
    let ran = talk.chat(script, &[REQUEST, "好"]);
    let plan = [
        "RESTATED",
        "找出空檔、拆成小步驟。",
        "草案",
        "1▸大綱",
        "ASSUMED",
        "MISSING",
        "RISK",
        "Q3",
        "NEXT",
    ];
    in_order(
        &ran,
        &[
            &["OPENING", "KIND", "完成：報稅", "WORDED"],
            &plan[..],
            &["CLOSING", "12/28（週一）11:15–11:45", "13:00–15:00", "✓"],
        ]
        .concat(),
    );
    assert!(!ran.out.contains("Q4") && !ran.out.contains("task") && talk.server.asked().len() == 6);
    assert!(
        talk.server.asked()[1..]
            .iter()
            .all(|asked| asked.body["tools"].is_null() && !asked.body.to_string().contains("週會"))
    );
    assert_eq!(
        (talk.starts(), talk.machine.column("todo list", "title")),
        (vec!["12-28T11:15".into(), "12-28T13:00".into()], "大綱 初稿".into())
    );
    talk.machine.ok(&format!("undo {}", talk.machine.json("log")[0]["id"]));
    assert!(talk.starts().is_empty() && talk.machine.json("todo list") == json!([]));
}

#[test]
fn code_has_the_last_word_on_the_order() {
    let talk = Talk::new();
    let ran = talk.chat(
        [
            classified("ok", "support, plan, review"),
            text("WORDED"),
            understood("wish", json!({})),
            two_steps(),
        ],
        &[REQUEST, "不要"],
    );
    in_order(&ran, &["我們先回顧一下", "WORDED", "RESTATED", "草案"]);
    assert!(!ran.out.contains("OPENING") && talk.starts().is_empty());
    in_order(
        &talk.chat(
            [
                classified("low", "review"),
                text("KIND"),
                text("WORDED"),
                text("CLOSING"),
            ],
            &[REQUEST],
        ),
        &["KIND", "WORDED", "CLOSING"],
    );
    let alone = talk.chat(
        [
            classified("low", ""),
            text("KIND"),
            classified("low", "support"),
            text("MORE"),
        ],
        &["累死了", "主管一直改需求"],
    );
    assert_eq!(
        (alone.out.as_str(), &talk.material(11)["owner_said"]),
        ("KIND\nMORE\n", &json!(["累死了", "主管一直改需求"]))
    );
    assert_eq!(
        talk.chat([classified("ok", "support"), text("the agent")], &["今天真開心"])
            .out,
        "the agent\n"
    );
}

#[test]
fn an_action_keeps_the_owners_time_and_no_time_that_the_model_made_up() {
    let talk = Talk::new();
    let action = |at: &str| {
        let mut step = step("寫摘要", 60);
        step["at"] = at.into();
        [
            classified("ok", "plan"),
            understood("action", json!({"days": ""})),
            said(json!({"steps": [step], "questions": ["NEEDLESS"]})),
        ]
    };
    let ran = talk.chat(action("週六晚上八點"), &["我想週六晚上八點寫完摘要，幫我想想", "好"]);
    in_order(
        &ran,
        &["行動", "怎麼開始：HOW", "怎樣算完成：DONE", "12/26（週六）20:00–21:00"],
    );
    assert!(!ran.out.contains("NEEDLESS"));
    talk.machine.ok("todo done 寫摘要");
    // Friday the 25th is a holiday in Taiwan.
    let ran = talk.chat(action("週日凌晨三點"), &["我想寫完摘要，幫我想想", "第三個就好", "好"]);
    in_order(&ran, &["時段 1：今天", "時段 2：明天", "時段 3：12/28"]);
    assert_eq!(talk.starts(), ["12-28T13:00"]);
    let asked_outright = [
        classified("ok", "plan"),
        understood("task", json!({"wants_it_scheduled": true})),
        two_steps(),
    ];
    in_order(&talk.chat(asked_outright, &[REQUEST]), &["行動", "HOW"]);
}

#[test]
fn later_messages_carry_the_plan_on() {
    let talk = Talk::new();
    let reply = said(json!({"reason": "", "route": "coach.reply", "confidence": 0.9}));
    let script = [
        classified("ok", "plan"),
        understood("task", json!({})),
        two_steps(),
        reply,
        understood("task", json!({"days": "下週三"})),
        two_steps(),
    ];
    talk.chat(
        script,
        &[REQUEST, "十頁，我週三才拿得到資料", "改到下午", "第二個就好", "好"],
    );
    assert!(
        talk.server.asked().len() == 6
            && talk.server.asked()[3]
                .body
                .to_string()
                .contains("Right now: The coach has just shown")
    );
    assert_eq!(
        (
            &talk.material(4)["owner_said"][1],
            &talk.material(5)["your_last_questions"][0]
        ),
        (&json!("十頁，我週三才拿得到資料"), &json!("Q1"))
    );
    assert_eq!(
        (talk.starts(), talk.machine.column("todo list", "title")),
        (vec!["12-30T13:00".into()], "初稿".into())
    );
}

#[test]
fn a_plan_that_does_not_fit_says_by_how_much() {
    let talk = Talk::new();
    let script = [
        classified("ok", "plan"),
        understood("task", json!({"days": "", "deadline": "今天", "hours": "blursday"})),
        said(json!({"steps": [step("全部", 600)]})),
    ];
    in_order(
        &talk.chat(script, &[REQUEST]),
        &["全部 到 今天", "還差 3 小時 45 分鐘", "「blursday」不是"],
    );
}

#[test]
fn malformed_output_at_each_stage_is_caught() {
    let talk = Talk::new();
    assert_eq!(
        talk.chat([text("{\"route\": "), text("the agent")], &[REQUEST]).out,
        "the agent\n"
    );
    let ran = talk.chat(
        [
            classified("low", "review"),
            text("{\"oops\": 1}"),
            text("你完成了 97 件事"),
            text(""),
        ],
        &[REQUEST],
    );
    in_order(&ran, &["會有這種感覺很正常", "完成", "對不上"]);
    in_order(
        &talk.chat(
            [
                classified("low", "review"),
                Answer::Status(400, "no"),
                Answer::Status(400, "no"),
            ],
            &[REQUEST],
        ),
        &["很正常", "沒能寫出摘要"],
    );
    assert!(
        talk.chat(
            [classified("ok", "plan"), text("sure!"), understood("dream", json!({}))],
            &[REQUEST]
        )
        .err
        .contains("無法使用")
    );
    let no_start = said(json!({"steps": [{"title": "x", "minutes": 30}]}));
    let ran = talk.chat(
        [
            classified("ok", "plan"),
            understood("action", json!({})),
            said(json!({"steps": [step("x", 99_999)]})),
            no_start,
        ],
        &[REQUEST],
    );
    assert!(
        ran.err.contains("無法使用")
            && talk.server.asked().last().unwrap().body["messages"][1]
                .to_string()
                .contains("5 to 2400 minutes"),
        "{ran:?}"
    );
    in_order(
        &talk.chat(
            [
                classified("ok", "plan"),
                text(""),
                understood("task", json!({})),
                said(json!({"steps": []})),
                two_steps(),
            ],
            &[REQUEST],
        ),
        &["草案"],
    );
    assert!(talk.starts().is_empty());
}

#[test]
fn the_agent_can_start_the_coach_and_still_needs_a_yes() {
    let talk = Talk::new();
    talk.machine.ok("config set classifier.enabled false");
    let start = calls(&[("coach", json!({"mood": "low", "stages": "support, plan"}))]);
    let ran = talk.chat(
        [
            start,
            text("KIND"),
            understood("task", json!({})),
            two_steps(),
            text("CLOSING"),
            text("加油"),
        ],
        &[REQUEST, "好"],
    );
    in_order(&ran, &["KIND", "草案", "要執行嗎", "✓", "加油"]);
    talk.machine.ok("todo add 整理 --estimate 1h");
    assert_eq!(
        (
            talk.chat([calls(&[("plan_todos", json!({"yes": true}))])], &["sort me out"])
                .code,
            talk.starts().len()
        ),
        (3, 2)
    );
}

#[test]
fn words_of_self_harm_always_get_the_fixed_message() {
    let mut machine = Machine::new();
    assert!(
        ["1925", "1995", "119"]
            .iter()
            .all(|line| machine.ok("我真的不想活了").contains(line))
    );
    machine.says("記一下寫遺書", "1925");
    assert!(!machine.run("累死了").out.contains("1925"));
    let elsewhere = machine.set("TZ", "Europe/London").ok("I want to kill myself");
    assert!(elsewhere.contains("local crisis line") && !elsewhere.contains("1925"));
    let talk = Talk::new();
    in_order(
        &talk.chat([classified("low", ""), text("KIND")], &["好想死"]),
        &["1925", "KIND"],
    );
    in_order(&talk.chat([], &["好想死"]), &["1925"]);
}

#[test]
fn a_review_is_computed_by_code_and_makes_no_call_when_there_is_nothing() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.says("review", "nothing to review");
    assert!(server.asked().is_empty());
    machine.variables.remove("GUANJIA_MODEL");
    let early = [
        "todo add old",
        "todo done 1",
        "todo add late --due 12/21",
        "todo add ok --due 12/22",
        "event add a --when 12/15九點到十點",
        "event add b --when 12/21九點到十二點半",
        "event add c --when 12/23九點到十二點",
    ];
    machine.at("12-14T08:00");
    for line in &early {
        machine.ok(line);
    }
    machine.at("12-22T08:00").ok("todo done 3");
    let report = machine.at("12-23T10:00").json("review");
    assert_eq!(
        report["this"],
        json!({"from": "2026-12-21", "to": "2026-12-23", "finished": 1, "slipped": 1, "postponed": 0, "missed_blocks": 0, "events": 2, "hours": 4.5})
    );
    assert_eq!(
        report["before"],
        json!({"from": "2026-12-14", "to": "2026-12-16", "finished": 1, "slipped": 0, "postponed": 0, "missed_blocks": 0, "events": 1, "hours": 1.0})
    );
    machine.says("review", "Mon 2026-12-21  ████████████  3.5");
    assert_eq!(
        [machine.json("review 十一月"), machine.json("review 週一")].map(|report| report["before"]["from"].clone()),
        ["2026-10-01", "2026-12-20"]
    );
    machine.fails("review 下週", "已經開始");
}

#[test]
fn steps_refer_to_open_todos_and_carry_the_owners_own_constraints() {
    let talk = Talk::new();
    talk.machine.ok("todo add 年度報告 --estimate 1h");
    let with = |mut step: Value, more: Value| {
        step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        step
    };
    let steps = [
        with(step("列報告大綱", 30), json!({"todo": 3})),
        with(step("寫報告", 90), json!({"todo": 3})),
        with(
            step("大掃除", 120),
            json!({"times": "週日早上", "is_independent": true}),
        ),
        with(
            step("買菜", 60),
            json!({"times": "凌晨三點", "deadline": "週二前", "is_independent": true}),
        ),
    ];
    let wishes = json!({"days": "", "wishes": ["每天七點要陪小孩", "心情好的時候再說"]});
    let said = "幫我規劃這幾天的事好不好，每天七點要陪小孩，掃地那些想放週日早上，菜週二前要有，心情好的時候再說";
    let ran = talk.chat(
        [
            classified("ok", "plan"),
            understood("task", wishes),
            self::said(json!({"steps": steps})),
        ],
        &[said, "好"],
    );
    in_order(&ran, &["看不懂「心情好的時候再說」", "留給陪小孩", "✓"]);
    assert_eq!(talk.machine.column("todo list", "title"), "買菜 年度報告 大掃除");
    assert_eq!(talk.machine.column("todo list", "due"), "2026-12-29 null null");
    assert_eq!(talk.starts(), ["12-23T10:15", "12-23T19:00", "12-27T09:00"]);
}

#[test]
fn a_bare_weekday_is_read_in_the_week_that_is_planned_and_the_planner_sees_the_todos() {
    let talk = Talk::new();
    talk.machine.ok("todo add 年度報告 --due 12/30 --estimate 6h");
    let script = [
        classified("ok", "plan"),
        understood("task", json!({"deadline": "週三前"})),
        two_steps(),
    ];
    let ran = talk.chat(script, &["排一下下週的報告，週三前要交", "改到週二", "好"]);
    in_order(&ran, &["要在 2026-12-30", "\n1. ", "\n2. "]);
    assert!(
        !ran.out.contains("還差") && !ran.out.contains("add_event"),
        "{}",
        ran.out
    );
    assert_eq!(talk.starts(), ["12-29T09:00", "12-29T09:45"]);
    assert_eq!(
        talk.material(2)["open_todos"],
        json!([{"id": 3, "title": "年度報告", "due": "2026-12-30", "minutes": 360}])
    );
}

#[test]
fn a_time_that_clashes_gets_another_that_day() {
    let talk = Talk::new();
    let mut action = step("寫摘要", 60);
    action["at"] = "下週一十點".into();
    let understood = understood("action", json!({"days": "下週一", "hours": "十點到十一點"}));
    let ran = talk.chat(
        [classified("ok", "plan"), understood, said(json!({"steps": [action]}))],
        &["幫我想想怎麼規劃，下週一十點寫摘要", "好"],
    );
    in_order(&ran, &["「週會」撞期"]);
    assert_eq!(talk.starts(), ["12-28T13:00"]);
}

#[test]
fn the_agent_may_add_nothing_to_what_the_coach_has_said() {
    let talk = Talk::new();
    talk.machine.ok("config set classifier.enabled false");
    talk.server
        .will([calls(&[("coach", json!({"mood": "low"}))]), text("KIND"), text("")]);
    talk.machine.says("這陣子真的好累", "KIND");
}
