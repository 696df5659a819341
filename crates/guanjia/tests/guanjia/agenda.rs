//! What todos, reminders and events have in common: numbers, occurrences, kinds, history, search and rings.

use serde_json::{Value, json};

use crate::support::Machine;

fn ok(machine: &Machine, words: &[&str]) -> String {
    let ran = machine.run_with(words, "");
    assert_eq!(ran.code, 0, "{words:?}: {ran:?}");
    ran.out
}

fn short(times: &str) -> String {
    times.replace("2026-", "").replace("2027-", "").replace(":00+08:00", "")
}

fn events(machine: &Machine, field: &str) -> String {
    short(&machine.column("agenda --from 2026-12-23 --to 2027-01-20", field))
}

fn next_of_reminder(machine: &Machine) -> String {
    let next = machine.json("reminder list")[0]["next"].clone();
    short(&serde_json::from_value::<Vec<String>>(next).unwrap().join(" "))
}

fn with_weekly_meeting() -> Machine {
    let machine = Machine::new();
    machine.ok("event add 週會 --when 每週一早上十點 --place 三樓");
    machine
}

#[test]
fn the_three_kinds_share_one_sequence() {
    let machine = Machine::new();
    for (line, number) in [
        ("todo add a", "#1 "),
        ("reminder add b --when 明天八點", "#2 "),
        ("event add c --when 明天九點", "#3 "),
    ] {
        machine.says(line, number);
    }
    machine.fails("reminder cancel 3", "#3");
    machine.ok("item remove 2");
    assert_eq!(
        (machine.column("reminder list", "id"), events(&machine, "id")),
        (String::new(), "3".to_owned())
    );
}

#[test]
fn one_time_of_a_repeat_is_skipped_moved_or_edited_and_that_can_be_undone() {
    let machine = with_weekly_meeting();
    machine.ok("event remove 週會 --on 2027-01-04");
    machine.ok("event move 週會 1/12下午三點 --on 2027-01-11");
    machine.ok("event edit 週會 --on 2027-01-18 --place 五樓 --title 月會");
    assert_eq!(events(&machine, "start"), "12-28T10:00 01-12T15:00 01-18T10:00");
    assert_eq!(events(&machine, "place"), "三樓 三樓 五樓");
    assert_eq!(events(&machine, "id"), "1 1 1");
    machine.fails("event remove 週會 --on 2027-01-05", "1/5");
    for _ in 0..3 {
        machine.ok("undo");
    }
    assert_eq!(
        events(&machine, "start"),
        "12-28T10:00 01-04T10:00 01-11T10:00 01-18T10:00"
    );
}

#[test]
fn a_time_and_all_that_follow_become_a_repeat_of_their_own() {
    let machine = with_weekly_meeting();
    machine.ok("event move 1 1/13下午兩點 --on 2027-01-11 --following");
    assert_eq!(
        events(&machine, "start"),
        "12-28T10:00 01-04T10:00 01-13T14:00 01-20T14:00"
    );
    machine.ok("event remove 2 --on 2027-01-20 --following");
    assert_eq!(events(&machine, "id"), "1 1 2");
}

#[test]
fn a_new_hour_for_every_time_keeps_what_was_skipped() {
    let machine = with_weekly_meeting();
    machine.ok("item skip 1 --on 2027-01-04");
    machine.ok("event move 1 十一點");
    assert_eq!(events(&machine, "start"), "12-28T11:00 01-11T11:00 01-18T11:00");
}

#[test]
fn a_repeat_pauses_ends_and_leaves_days_out() {
    let machine = Machine::new();
    machine.ok("reminder add 吃藥 --when 每天晚上九點");
    for (limit, next) in [
        ("--except 國定假日", "12-23T21:00 12-24T21:00 12-26T21:00"),
        ("--except 週末", "12-23T21:00 12-24T21:00 12-28T21:00"),
        ("--pause 今天到12/28", "12-29T21:00 12-30T21:00 12-31T21:00"),
        ("--count 2", "12-29T21:00 12-30T21:00"),
        ("--until 12/29", "12-29T21:00"),
    ] {
        machine.ok(&format!("item repeat 1 {limit}"));
        assert_eq!(next_of_reminder(&machine), next, "{limit}");
    }
    machine.fails("item repeat 1 --until 12/1/2026", "no time to come");
    machine.fails("item repeat 1 --count 0", "1000");
}

#[test]
fn one_of_several_times_a_day_is_picked_by_its_hour() {
    let machine = Machine::new();
    machine.ok("reminder add 點眼藥水 --when 每天早上八點和晚上八點");
    machine.ok("reminder skip 1 --on 明天早上");
    assert_eq!(next_of_reminder(&machine), "12-23T20:00 12-24T20:00 12-25T08:00");
}

#[test]
fn an_event_has_a_place_alerts_a_zone_and_days() {
    let mut machine = Machine::new();
    ok(
        &machine,
        &[
            "event",
            "add",
            "回程",
            "--when",
            "12/30 14:00",
            "--zone",
            "東京",
            "--alert",
            "1 day, 3 hours",
        ],
    );
    machine.ok("event add 露營 --when 12/26到12/27 --busy");
    machine.ok("event edit 1 --place 成田 --note 第二航廈 --free --length 4h");
    let flight = |machine: &Machine| machine.json("agenda 12/30")[0].clone();
    let expected = json!({
        "id": 1, "title": "回程", "start": "2026-12-30T13:00:00+08:00", "end": "2026-12-30T17:00:00+08:00",
        "all_day": false, "calendar": "the built-in calendar", "place": "成田", "busy": false, "note": "第二航廈", "zone": "Asia/Tokyo",
        "alerts": ["2026-12-29T13:00:00+08:00", "2026-12-30T10:00:00+08:00"],
    });
    assert_eq!(flight(&machine), expected);
    assert_eq!(machine.json("free 12/27"), json!([]));
    assert_eq!(
        flight(machine.set("TZ", "Asia/Tokyo"))["start"],
        "2026-12-30T14:00:00+09:00"
    );
}

#[test]
fn one_kind_turns_into_another_and_keeps_its_number() {
    let machine = Machine::new();
    machine.ok("todo add 剪頭髮 --note 找小林");
    machine.fails("item convert 1 reminder", "#1");
    machine.says("item convert 1 reminder --when 明天下午三點", "#1 剪頭髮");
    machine.ok("item convert 1 event");
    assert_eq!(
        [events(&machine, "end"), events(&machine, "note")],
        ["12-24T16:00", "找小林"]
    );
    machine.ok("item convert 1 todo");
    assert_eq!(machine.column("todo list", "due_time"), "15:00");
}

#[test]
fn a_birthday_gives_its_age_and_notice_by_either_calendar() {
    let mut machine = Machine::new();
    machine.says("event anniversary 媽媽生日 1960-12-28", "滿 66 歲");
    machine.says(
        "event anniversary 阿嬤生日 農曆十二月初八 --year 1940",
        "2027/1/15（週五） · 滿 86 歲",
    );
    let shown = machine.at("12-25T09:00").ok("1+1");
    assert!(
        shown.contains("📅 媽媽生日") && shown.contains("66") && !shown.contains("阿嬤"),
        "{shown}"
    );
}

#[test]
fn each_time_is_done_skipped_or_missed() {
    let mut machine = Machine::new();
    machine.ok("reminder add 吃藥 --when 每天晚上九點");
    machine.at("12-23T21:05").ok("item done 吃藥");
    machine.ok("item skip 吃藥");
    machine.at("12-26T20:50").ok("item done 吃藥");
    let outcomes = |machine: &Machine| -> Vec<Value> {
        let history = machine.json("item history 吃藥 --when 這個月");
        history["times"]
            .as_array()
            .unwrap()
            .iter()
            .map(|time| time["outcome"].clone())
            .collect()
    };
    assert_eq!(outcomes(&machine), ["done", "skipped", "missed", "done"]);
    assert!(
        !machine.at("12-26T21:01").ok("1+1").contains('⏰'),
        "it was taken early"
    );
    machine.ok("undo");
    assert_eq!(outcomes(&machine).last().unwrap(), "open");
}

#[test]
fn a_search_finds_the_next_or_last_time_in_every_kind_and_calendar() {
    let mut machine = with_weekly_meeting();
    machine.write("../work.ics", include_str!("imports/ics-alarm-and-place.ics"));
    machine.ok("calendar add ~/work.ics");
    machine.ok("todo add 週會簡報");
    assert_eq!(machine.column("item find 週會", "kind").matches("event").count(), 2);
    machine.set("GUANJIA_NOW", "2027-01-06T10:00:00+08:00");
    machine.says("item find 週會 --last", "1/4（週一）10:00");
    machine.says("item find 尾牙", "找不到");
}

#[test]
fn the_day_view_has_all_three_in_time_order() {
    let machine = Machine::new();
    machine.ok("event add 開會 --when 明天下午兩點 --place 三樓");
    machine.ok("todo add 交報告 --due 明天中午十二點");
    machine.ok("reminder add 倒垃圾 --when 明天早上八點");
    machine.ok("todo add 繳費 --due 明天");
    assert_eq!(
        machine.ok("day 明天"),
        "明天 12/24（週四）\n- 到期 📌 #4 繳費\n- 08:00 ⏰ #3 倒垃圾\n- 12:00 📌 #2 交報告\n- 14:00–15:00 📅 #1 開會 · 在三樓\n"
    );
}

#[test]
fn a_todo_rings_at_its_hour() {
    let mut machine = Machine::new();
    machine.ok("todo add 交報告 --due 今天下午三點");
    assert!(!machine.at("12-23T14:59").ok("1+1").contains("交報告"));
    machine.at("12-23T15:00").says("1+1", "📌 交報告");
}

#[test]
fn a_subscribed_calendars_alerts_ring_once_unless_they_are_turned_off() {
    let mut machine = Machine::new();
    machine.write("../work.ics", include_str!("imports/ics-alarm-and-place.ics"));
    machine.ok("calendar add ~/work.ics");
    let listed = machine.json("agenda --from 2026-12-23 --to 2027-03-01");
    assert!(
        listed[0]["place"].is_string() && listed[0]["id"] == listed[1]["id"],
        "{listed}"
    );
    let mut rings_at = |occurrence: usize, line: &str| {
        let alert = listed[occurrence]["alerts"][0].as_str().unwrap();
        machine.set("GUANJIA_NOW", alert).ok(line).contains('📅')
    };
    assert_eq!(
        [
            rings_at(0, "1+1"),
            rings_at(0, "calendar alerts 1 off"),
            rings_at(1, "1+1")
        ],
        [true, false, false]
    );
}

#[test]
fn a_clock_that_was_put_ahead_and_back_silences_nothing() {
    for ahead in ["12-23T20:00", "12-23T23:00", "12-24T09:00"] {
        let mut machine = Machine::new();
        machine.ok("reminder add 吃藥 --when 每天晚上八點");
        machine.ok("reminder add 收衣服 --when 今天晚上八點");
        machine.at(ahead).ok("1+1");
        machine.at("12-23T10:05").ok("1+1");
        assert_eq!(machine.at("12-23T20:00").ok("1+1").matches('⏰').count(), 2, "{ahead}");
        assert_eq!(machine.at("12-23T20:01").ok("1+1").matches('⏰').count(), 0, "{ahead}");
    }
}

#[test]
fn a_daily_time_follows_the_owner_and_rings_once_a_day() {
    let mut machine = Machine::new();
    machine.ok("reminder add 吃藥 --when 每天早上八點");
    let mut rings = |zone: &str, now: &str| machine.set("TZ", zone).set("GUANJIA_NOW", now).ok("1+1").contains('⏰');
    assert!(rings("Asia/Taipei", "2026-12-24T08:00:00+08:00"));
    assert!(!rings("Europe/London", "2026-12-24T08:00:00Z"));
    assert!(!rings("Europe/London", "2026-12-25T07:59:00Z"));
    assert!(rings("Europe/London", "2026-12-25T08:00:00Z"));
}

#[test]
fn what_is_long_past_its_use_comes_as_one_digest() {
    let mut machine = Machine::new();
    machine.ok("reminder add 接小孩 --when 今天下午五點");
    machine.ok("event add 開會 --when 明天下午兩點");
    machine.ok("reminder add 倒垃圾 --when 12/25晚上六點");
    let shown = machine.at("12-25T18:30").ok("1+1");
    let marks: Vec<char> = shown.lines().filter_map(|line| line.chars().next()).take(4).collect();
    assert_eq!(marks, ['🕓', '-', '-', '⏰'], "{shown}");
}

#[test]
fn subcommands_and_rings_are_in_the_language_last_written_in() {
    let machine = Machine::new();
    machine.says("todo list", "Todos");
    machine.ok("現在幾點");
    machine.says("todo list", "待辦");
}

#[test]
#[ignore = "needs Python's recurring-ical-events"]
fn python_expands_an_export_to_the_same_times() {
    const EXPAND: &str = "import sys, datetime, zoneinfo, icalendar, recurring_ical_events
zone = zoneinfo.ZoneInfo('America/New_York')
calendar = icalendar.Calendar.from_ical(open(sys.argv[1], 'rb').read())
span = [datetime.datetime(*day, tzinfo=zone) for day in ((2026, 12, 23), (2028, 7, 1))]
for event in recurring_ical_events.of(calendar).between(*span):
    start = event['DTSTART'].dt
    print(event['SUMMARY'], (start.astimezone(zone) if hasattr(start, 'hour') else start).isoformat())";
    let mut machine = Machine::new();
    machine.set("TZ", "America/New_York");
    for (number, when) in [
        "every Monday at 10am",
        "every 2 weeks on Tuesday and Friday at 7pm until March 2027",
        "每月30號早上九點",
        "每月31號",
        "每月5號和20號早上八點",
        "每月最後一個週五晚上六點",
        "每天早上八點和晚上八點，除了週日",
        "每年2月29日",
        "每月農曆初一早上七點",
        "每個月第一個上班日早上九點",
        "2027-03-13到2027-03-15",
    ]
    .iter()
    .enumerate()
    {
        ok(&machine, &["event", "add", &format!("e{number}"), "--when", when]);
    }
    ok(
        &machine,
        &[
            "event",
            "add",
            "call",
            "--when",
            "every Wednesday at 9am",
            "--zone",
            "Europe/London",
        ],
    );
    machine.ok("event remove 1 --on 2027-01-04");
    machine.ok("event move 1 2027-03-16T15:00 --on 2027-03-15");
    machine.ok("item repeat 7 --pause 2027-02-01到2027-02-10");
    machine.ok("event edit 12 --on 2027-01-06 --title other");
    machine.ok("calendar export ~/out.ics");

    let python = crate::support::provided("TEST_ICAL_PYTHON");
    let output = machine
        .command(python)
        .args(["-c", EXPAND])
        .arg(machine.file("../out.ics"))
        .output()
        .unwrap();
    let mut theirs: Vec<&str> = std::str::from_utf8(&output.stdout).unwrap().lines().collect();
    let listed = machine.json("agenda --from 2026-12-23 --to 2028-06-30");
    let line = |event: &Value| {
        format!(
            "{} {}",
            event["title"].as_str().unwrap(),
            event["start"].as_str().unwrap()
        )
    };
    let mut ours: Vec<String> = listed.as_array().unwrap().iter().map(line).collect();
    theirs.sort_unstable();
    ours.sort_unstable();
    assert!(ours.len() > 1000);
    assert_eq!(ours, theirs, "{}", String::from_utf8_lossy(&output.stderr));
}
