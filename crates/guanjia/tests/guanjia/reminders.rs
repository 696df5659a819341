use std::io::{BufRead, BufReader};

use crate::support::{Machine, finish};

fn times(machine: &Machine) -> String {
    machine
        .column("reminder list", "at")
        .replace("2026-", "")
        .replace(":00+08:00", "")
}

#[test]
fn the_main_job_gives_a_receipt_with_date_weekday_and_time() {
    let machine = Machine::new();
    let receipt = machine.ok("明天早上八點提醒我倒垃圾");
    assert!(
        receipt.starts_with("✓ 已設定提醒 #1 倒垃圾 · 明天 12/24（週四）08:00\n背景服務沒有在執行"),
        "{receipt}"
    );
    assert_eq!(
        (
            machine.column("reminder list", "title").as_str(),
            times(&machine).as_str()
        ),
        ("倒垃圾", "12-24T08:00")
    );

    let lock = std::fs::File::create(machine.file("serve.lock")).unwrap();
    lock.lock().unwrap();
    assert!(!machine.ok("後天早上八點提醒我倒垃圾").contains("背景服務"));
}

#[test]
fn the_receipt_says_how_a_vague_time_was_read() {
    let mut machine = Machine::new();
    machine.says("提醒我換牙刷", "記成待辦");
    machine.ok("config set hours.night 21:30");
    machine.says("明天晚上提醒我繳費", "21:30\n你沒說幾點");
    machine
        .at("12-24T01:00")
        .says("明天早上八點提醒我吃藥", "今天 12/24（週四）08:00\n現在還不到凌晨四點");
}

#[test]
fn a_past_or_impossible_time_is_refused() {
    let machine = Machine::new();
    machine.fails("今天早上八點提醒我吃藥", "已經過了");
    machine.fails("2月30日提醒我繳費", "沒有「2月30日」");
    machine.fails("reminder add x --when 2026-13-45", "沒有「2026-13-45」");
    assert_eq!(times(&machine), "");
}

#[test]
fn a_due_reminder_appears_once_even_to_many_commands_at_once() {
    let mut machine = Machine::new();
    machine.ok("十分鐘後提醒我關瓦斯");
    assert!(!machine.at("12-23T10:09").ok("todo list").contains('⏰'));
    machine.at("12-23T10:11").json("todo list");
    let children: Vec<_> = (0..6).map(|_| machine.spawn(&["現在幾點"])).collect();
    let shown: String = children.into_iter().map(|child| finish(child).out).collect();
    assert_eq!(shown.matches("⏰ 關瓦斯").count(), 1, "{shown}");
    assert_eq!(times(&machine), "");
}

#[test]
fn a_reminder_that_could_not_be_shown_is_not_lost() {
    let mut machine = Machine::new();
    machine.ok("十分鐘後提醒我關瓦斯");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    finish(
        machine
            .at("12-23T11:00")
            .command(crate::support::BINARY)
            .arg("現在幾點")
            .stdout(writer)
            .spawn()
            .unwrap(),
    );
    machine.says("todo list", "⏰ 關瓦斯");
}

#[test]
fn a_running_chat_shows_what_another_process_set() {
    let machine = Machine::new();
    let mut chat = machine.spawn(&["chat"]);
    machine.ok("reminder add tea --when 2026-12-23T10:00:05");
    let line = BufReader::new(chat.stdout.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(line.starts_with("⏰ tea"), "{line}");
    assert_eq!(finish(chat).code, 0);
}

#[test]
fn missed_repeats_arrive_as_one() {
    let mut machine = Machine::new();
    machine.ok("每天晚上十點提醒我吃藥");
    let shown = machine.at("12-26T12:00").ok("我有什麼事");
    assert!(
        shown.starts_with("🕓 這段時間錯過的事\n- 吃藥 · 昨天 22:00 · #1 · 共 3 次\n")
            && shown.contains("22:00 ⏰ #1 吃藥"),
        "{shown}"
    );
}

#[test]
fn a_repeat_keeps_to_its_daily_hours_and_ends() {
    let mut machine = Machine::new();
    machine.ok("remind me to stretch every 4 hours from 9am to 6pm until Thursday");
    for (now, next) in [
        ("12-23T10:00", "12-23T13:00"),
        ("12-23T17:30", "12-24T09:00"),
        ("12-24T17:30", ""),
    ] {
        machine.at(now).ok("todo list");
        assert_eq!(times(&machine), next, "at {now}");
    }
}

#[test]
fn moving_snoozing_skipping_and_cancelling() {
    let mut machine = Machine::new();
    machine.ok("明天早上八點提醒我倒垃圾");
    for (line, at) in [
        ("改到三點", "12-24T15:00"),
        ("改到週六", "12-26T15:00"),
        ("延後半小時", "12-26T15:30"),
        ("reminder cancel 垃圾", ""),
    ] {
        machine.ok(line);
        assert_eq!(times(&machine), at, "{line}");
    }
    machine.ok("每天晚上十點提醒我吃藥");
    for (line, at) in [
        ("跳過一次", "12-24T22:00"),
        ("改到晚上九點", "12-24T21:00"),
        ("reminder snooze 2 30 minutes", "12-24T21:30"),
    ] {
        machine.ok(line);
        assert_eq!(times(&machine), at, "{line}");
    }
    machine.at("12-24T21:31").says("reminder list", "⏰ 吃藥");
    assert_eq!(times(&machine), "12-25T21:00");
}

#[test]
fn a_reminder_that_has_just_appeared_can_be_snoozed_and_still_undone() {
    let mut machine = Machine::new();
    machine.ok("十一點提醒我收衣服");
    machine.fails("reminder skip 1", "請改用取消");
    machine.at("12-23T11:30").says("現在幾點", "⏰ 收衣服");
    machine.says("五分鐘後再提醒我", "11:35");
    machine.at("12-23T11:36").says("現在幾點", "⏰ 收衣服");
    machine.ok("undo");
    machine.says("undo", "已復原第 1 筆");
    assert!(!machine.ok("reminder list").contains("收衣服"));
}

#[test]
fn it_means_what_the_owner_saw_before_typing() {
    let mut machine = Machine::new();
    machine.ok("十點零五分提醒我吃藥");
    machine.at("12-23T10:04").ok("明天下午兩點提醒我開會");
    machine
        .at("12-23T10:06")
        .says("改到三點", "#2 開會 · 明天 12/24（週四）15:00");
    machine.run("幫我訂一張機票");
    machine.fails("取消那個", "");
    assert_eq!(times(&machine), "12-24T15:00");
}

#[test]
fn naming_a_day_moves_only_the_next_time_of_a_repeat() {
    let machine = Machine::new();
    machine.ok("每天早上九點提醒我吃藥");
    machine.says(
        "reminder move 1 明天下午三點",
        "只改這一次：提醒 #1 吃藥 · 明天 12/24（週四）15:00",
    );
    machine.says("reminder move 1 下週一", "12/28（週一）15:00");
    assert_eq!(times(&machine), "12-25T09:00");
}

#[test]
fn an_alarm_is_never_guessed_into_the_evening_and_tomorrow_is_one_day_at_night() {
    let mut machine = Machine::new();
    machine.fails("reminder add 起床 --when 明天六點半", "早上還是下午");
    for (said, hour) in [
        ("明天六點半叫我起床", "06:30"),
        ("set an alarm for 5:30 every weekday", "05:30"),
    ] {
        machine.says(said, hour);
        machine.ok("undo");
    }
    machine.at("12-24T01:30").ok("明天八點叫我起床");
    machine.says("明天有什麼事", "今天 12/24（週四）\n- 08:00 ⏰ #3 起床");
    machine.says("取消明天的鬧鐘", "已取消提醒 #3");
}

#[test]
fn a_one_off_stays_in_the_brief_until_it_is_acknowledged() {
    let mut machine = Machine::new();
    machine.chat(&["十一點提醒我繳費", "十二點提醒我寄信", "倒數十分鐘"]);
    assert_eq!(machine.run("知道了").code, 1);
    machine.at("12-23T11:00").ok("1+1");
    machine.at("12-23T12:00").ok("1+1");
    let waiting = |machine: &Machine| {
        machine
            .ok("今日簡報")
            .lines()
            .filter(|line| line.contains("還沒確認"))
            .collect::<String>()
    };
    machine.says("知道了", "已完成提醒");
    let left = waiting(machine.at("12-26T08:00"));
    assert!(
        left.contains("繳費") && !left.contains("寄信") && !left.contains("時間到"),
        "{left}"
    );
    machine.ok("提醒都完成了");
    assert_eq!(waiting(&machine), "");
    machine.ok("undo");
    assert_eq!(waiting(&machine), left);
}

#[test]
fn a_reminder_can_repeat_until_it_is_done() {
    let mut machine = Machine::new();
    machine.says("每天晚上九點提醒我吃藥，直到我說完成", "一直提醒");
    let mut is_shown = |time: &str| machine.at(time).ok("1+1").contains('⏰');
    let times = [
        "12-23T21:00",
        "12-23T21:05",
        "12-23T21:11",
        "12-23T21:22",
        "12-23T21:33",
        "12-23T21:44",
        "12-23T21:54",
    ];
    assert_eq!(times.map(&mut is_shown), [true, false, true, true, true, false, true]);
    machine.says("提醒 1 完成", "下一次是");
    assert_eq!(
        ["12-24T20:00", "12-24T21:00", "12-24T21:11"].map(|time| machine.at(time).ok("1+1").contains('⏰')),
        [false, true, true]
    );
}

#[test]
fn everyday_answers_to_a_reminder_that_has_just_appeared_need_no_model() {
    let done = ["好的", "OK", "👍", "done"].map(|said| (said, "reminder.done"));
    let later = ["再10分鐘", "十分鐘後提醒我", "明天再提醒我", "remind me later", "later"]
        .map(|said| (said, "reminder.snooze"));
    for (said, route) in done.into_iter().chain(later) {
        let mut machine = Machine::new();
        machine.ok("十一點提醒我吃藥");
        let ran = machine
            .at("12-23T11:00")
            .run_with(&["--json", "chat"], format!("{said}\n"));
        assert_eq!(ran.events("route")[0]["route"], route, "{said}");
    }
}

#[test]
fn repeating_reminders_do_not_crowd_an_unanswered_one_out_of_the_brief() {
    let mut machine = Machine::new();
    machine.ok("reminder add passport --when 10:30");
    for number in 0..100 {
        machine.ok(&format!("reminder add water{number} --when 每週三11:00"));
    }
    machine.at("12-23T11:01").ok("1+1");
    machine.at("12-25T09:00").says("brief", "passport");
}

#[test]
fn a_reminder_too_long_unanswered_for_the_brief_can_still_be_finished_by_name() {
    let mut machine = Machine::new();
    machine.ok("reminder add passport --when 10:30");
    for number in 0..100 {
        machine.ok(&format!("reminder add water{number} --when 11:00"));
    }
    machine.at("12-23T11:01").ok("1+1");
    machine
        .at("12-25T09:00")
        .says("brief", "Others too are not acknowledged");
    machine.says("reminder done passport", "passport");
}
