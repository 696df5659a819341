//! One suite that every channel must pass, and then what is particular to each.

use serde_json::json;

use crate::phone::{GUEST, OWNER, OWNER_IN_GROUP, Phone, STRANGER, all_text};
use crate::platforms::{Act, App, Platform, Sender, TOKEN, Trouble};
use crate::server::{Answer, begun, calls, text};
use crate::support::{Machine, PICTURE, until};

fn strangers_are_ignored_and_a_code_works_once_for_ten_minutes_and_resists_guessing(app: App) {
    let mut phone = Phone::new(app);
    let code = phone.code("guest");
    for said in [
        "你好",
        "AAAAA-AAAA2",
        "AAAAA-AAAA3",
        "AAAAA-AAAA4",
        "AAAAA-AAAA5",
        "AAAAA-AAAA6",
        &code,
    ] {
        phone.platform.act(STRANGER, Act::Say(said));
    }
    phone.talk(GUEST, &code, "訪客");
    phone.platform.act(Sender { user: 4, ..OWNER }, Act::Say(&code));
    phone.talk(OWNER_IN_GROUP, &phone.code("owner"), "作廢");
    let expired = phone.code("owner");
    phone.is_quiet();
    phone.restart_at("12-23T10:11");
    phone.platform.act(Sender { user: 5, ..OWNER }, Act::Say(&expired));
    phone.machine.ok("channel unpair 2");
    phone.platform.act(GUEST, Act::Say("1+1"));
    phone.is_quiet();
    assert_eq!(
        (
            phone.machine.column("channel list", "role").as_str(),
            phone.model.asked().len()
        ),
        ("owner", 0)
    );
    assert!(!phone.machine.ok("log").contains(&code));
}

fn guests_and_groups_get_nothing_of_the_owners(app: App) {
    let mut phone = Phone::new(app);
    phone.talk(OWNER, "記住我對PRIVATE過敏", "✓");
    phone.talk(OWNER, "記一下買PRIVATE", "✓");
    phone.machine.ok("config set chats.guest_messages 3");
    phone.pair(GUEST, "guest");
    phone.pair(OWNER_IN_GROUP, "group");
    phone.platform.act(
        Sender {
            mentions_bot: false,
            ..OWNER_IN_GROUP
        },
        Act::Say("1+1"),
    );
    phone.is_quiet();
    phone.restart_at("12-23T10:01");
    for sender in [GUEST, OWNER_IN_GROUP] {
        phone.model.will([
            calls(&[("list_todos", json!({})), ("add_todo", json!({"title": "x"}))]),
            text("NO"),
        ]);
        assert!(!all_text(&phone.talk(sender, "我有什麼待辦", "NO")).contains("PRIVATE"));
        phone
            .model
            .will([Answer::Status(400, r#"{"error": {"message": "PRIVATE"}}"#)]);
        phone.talk(sender, "講個笑話", "抱歉");
        phone.talk(sender, "2*21", "42");
        phone.talk(sender, "1+1", "超過 3 則");
        phone.platform.act(sender, Act::Say("1+1"));
    }
    phone.is_quiet();
    assert!(
        phone
            .model
            .asked()
            .iter()
            .all(|asked| !asked.body.to_string().contains("PRIVATE"))
    );
    assert_eq!(phone.machine.column("todo list", "title"), "買PRIVATE");
}

fn only_the_owner_approves_by_a_word_or_a_button(app: App) {
    let phone = Phone::new(app);
    phone.pair(GUEST, "guest");
    let ask = |id: &str| {
        phone.machine.ok("todo add x");
        phone.model.will([calls(&[("delete_todo", json!({"id": id}))])]);
        phone.talk(OWNER, "那件事幫我處理掉", "要執行嗎").pop().unwrap().buttons
    };
    let buttons = ask("1");
    for other in [GUEST, STRANGER, OWNER_IN_GROUP] {
        phone.platform.act(other, Act::Press(&buttons[0]));
    }
    phone.model.will([text("KEPT")]);
    phone.platform.act(OWNER, Act::Press(&buttons[1]));
    phone.platform.hear(1, "KEPT");
    phone.platform.act(OWNER, Act::Press(&buttons[0]));
    phone.platform.hear(1, "沒有執行");
    let buttons = ask("2");
    phone.model.will([text("GONE")]);
    phone.platform.act(OWNER, Act::Press(&buttons[0]));
    phone.platform.hear(1, "GONE");
    ask("3");
    phone.model.will([text("GONE")]);
    phone.talk(OWNER, "好", "GONE");
    phone.is_quiet();
    assert_eq!(phone.machine.column("todo list", "id"), "1");
    assert!(app == App::Line || phone.platform.state().acknowledged >= 3);
}

fn a_yes_that_was_sent_before_the_question_is_no_answer(app: App) {
    let phone = Phone::new(app);
    phone.machine.ok("todo add x");
    phone
        .model
        .will([Answer::Stall(begun("…")), calls(&[("delete_todo", json!({"id": "1"}))])]);
    phone.platform.act(OWNER, Act::Say("想一想"));
    until(|| phone.platform.state().typing > 0 && phone.model.asked().len() == 1);
    for said in ["那件事幫我處理掉", "好", "/stop"] {
        phone.platform.act(OWNER, Act::Say(said));
    }
    let heard = all_text(&phone.platform.hear(1, "現在沒有在做"));
    assert!(heard.contains("要執行嗎") && heard.contains("沒有執行"), "{heard}");
    assert_eq!(phone.machine.column("todo list", "id"), "1");
}

fn a_long_reply_is_rendered_and_split_and_arrives_whole_through_trouble(app: App) {
    let phone = Phone::new(app);
    let lines: Vec<String> = (0..900)
        .map(|number| format!("第{number}行 👨‍👩‍👧 a\\_b <i> @everyone **粗**"))
        .collect();
    phone.model.will([text(&format!("{}\nEND", lines.join("\n")))]);
    phone
        .platform
        .state()
        .troubles
        .extend([Trouble::RateLimited, Trouble::Outage]);
    let heard = phone.talk(OWNER, "寫長一點", "END");
    assert!(heard.len() > 5 && all_text(&heard) == lines.join("\n").replace(['*', '\\'], "") + "\nEND");
    match app {
        App::Telegram => assert_eq!(
            heard[0].raw["entities"][0],
            json!({"type": "bold", "offset": 31, "length": 1})
        ),
        App::Discord => assert!(
            heard[0].raw["content"]
                .as_str()
                .unwrap()
                .contains("a\\_b \\<i> @everyone **粗**")
        ),
        App::Line => assert_eq!(phone.platform.state().pushes, heard.len().div_ceil(5)),
    }
    let log = std::fs::read_to_string(phone.machine.file("logs/serve.log")).unwrap();
    assert!(
        log.contains("502") && !log.contains(TOKEN) && !log.contains("寫長一點"),
        "{log}"
    );
}

fn messages_are_handled_once_and_in_order_across_reconnects_and_a_kill(app: App) {
    let mut phone = Phone::new(app);
    phone.platform.state().hang_up = true;
    for number in 1..=8 {
        phone.platform.act(OWNER, Act::Say(&format!("記一下第{number}件")));
    }
    phone.platform.redeliver();
    phone.platform.hear(1, "第8件");
    phone.model.will([Answer::Stall(begun("…"))]);
    phone.platform.act(OWNER, Act::Say("想一想"));
    until(|| phone.model.asked().len() == 1);
    phone.restart_at("12-23T10:01");
    phone.platform.redeliver();
    phone.platform.hear(1, "中斷了");
    phone.is_quiet();
    assert_eq!(
        phone.machine.column("todo list", "title"),
        "第1件 第2件 第3件 第4件 第5件 第6件 第7件 第8件"
    );
    assert_eq!(phone.model.asked().len(), 1);
}

fn a_conversation_starts_afresh_after_a_long_pause(app: App) {
    let mut phone = Phone::new(app);
    phone.model.will([text("A"), text("B"), text("C"), text("D")]);
    phone.talk(OWNER, "聊聊EARLIER吧", "A");
    phone.is_quiet();
    phone.restart_at("12-23T12:00");
    phone.talk(OWNER, "然後呢", "B");
    phone.is_quiet();
    phone.restart_at("12-23T18:30");
    phone.talk(OWNER, "聊聊EARLIER吧", "C");
    phone.talk(OWNER, "/new", "新的對話");
    phone.talk(OWNER, "然後呢", "D");
    let counts: Vec<_> = phone
        .model
        .asked()
        .iter()
        .map(|asked| asked.body.to_string().matches("EARLIER").count())
        .collect();
    assert_eq!(counts, [1, 1, 1, 0]);
}

fn pictures_and_files_go_both_ways(app: App) {
    let phone = Phone::new(app);
    phone.machine.write("workspace/圖 \"1\".png", PICTURE);
    phone.machine.write("workspace/帳單.csv", "a,b");
    // A picture with no caption is first looked through for dates.
    phone.model.will([
        text(r#"{"text": "", "rows": []}"#),
        calls(&[
            ("send_file", json!({"path": "/圖 \"1\".png"})),
            ("send_file", json!({"path": "/帳單.csv"})),
        ]),
        text("HERE"),
    ]);
    phone.platform.act(OWNER, Act::SendPicture);
    let files: Vec<_> = phone
        .platform
        .hear(1, "HERE")
        .into_iter()
        .filter_map(|sent| sent.file)
        .collect();
    assert_eq!(files, [PICTURE, b"a,b"]);
    assert!(
        phone.model.asked()[1]
            .body
            .to_string()
            .contains("data:image/png;base64")
    );
}

fn a_reminder_comes_back_to_its_chat_with_buttons_or_falls_to_the_desktop(app: App) {
    let mut phone = Phone::new(app);
    phone.talk(OWNER, "明天七點叫我起床", "不會像鬧鐘");
    phone.talk(OWNER, "十一點提醒我買*<b>&_奶", "✓");
    phone.is_quiet();
    if app != App::Telegram {
        phone.platform.state().troubles.push_back(Trouble::AnswerLost);
    }
    phone.restart_at("12-23T11:00");
    let reminder = phone.platform.hear(1, "⏰ 買*<b>&_奶").pop().unwrap();
    phone.platform.act(OWNER, Act::Press(&reminder.buttons[1]));
    phone.platform.hear(1, "11:10");
    phone.is_quiet();
    phone.restart_at("12-23T11:30");
    assert!(phone.platform.hear(1, "⏰")[0].text.contains("晚送到"));
    phone.talk(OWNER, "好了", "已完成提醒 #2");
    phone.is_quiet();
    assert!(phone.machine.stubbed("notify-send").is_empty() && phone.model.asked().is_empty());
    phone.machine.ok("config set notify.retry_seconds 1");
    phone.platform.state().is_down = true;
    phone.restart_at("12-24T07:00");
    until(|| phone.machine.stubbed("notify-send").contains("起床"));
}

fn setup_tries_the_token_and_ends_with_a_code(app: App) {
    let platform = Platform::start(app);
    let mut machine = Machine::new();
    platform.point(&machine);
    let refused = machine.run_with(&["setup", &platform.name()], "WRONG-KEY\n");
    refused.failed(1, "HTTP 401");
    assert!(!refused.err.contains("WRONG-KEY"), "{refused:?}");
    let answers: String = platform
        .settings()
        .iter()
        .map(|(_, value)| format!("{value}\n"))
        .collect();
    let ran = machine.run_with(&["setup", &platform.name()], answers + "y\nn\n");
    assert!(
        ran.code == 0
            && ["guanjia_bot", "awake"].iter().all(|words| ran.out.contains(words))
            && !ran.out.contains(TOKEN),
        "{ran:?}"
    );
    assert!(
        app != App::Line
            || ["cloudflared", "LINE reached"]
                .iter()
                .all(|words| ran.out.contains(words))
    );
    let code = ran.out.lines().find_map(|line| line.strip_prefix("    ")).unwrap();
    machine.ok("reminder add tea --when 10:30");
    let service = machine.serve();
    platform.act(OWNER, Act::Say(code));
    platform.hear(1, "as owner");
    drop(service);
    let _service = machine.at("12-23T10:30").serve();
    platform.hear(1, "⏰ tea");
}

fn an_unclear_message_gets_buttons_and_one_press_finishes_the_job(app: App) {
    let mut phone = Phone::new(app);
    phone.machine.set("GUANJIA_MODEL", "");
    phone.restart_at("12-23T10:00");
    phone.machine.ok("event add 瑜珈課 --when 每週三晚上七點");
    let offer = phone.talk(OWNER, "瑜珈課取消", "你的意思是").pop().unwrap();
    let skip = offer
        .text
        .lines()
        .filter(|line| line.contains("瑜珈課"))
        .position(|line| line.contains("跳過"));
    let skip = &offer.buttons[skip.unwrap()];
    phone.platform.act(OWNER, Act::Press(skip));
    phone.platform.hear(OWNER.user, "已跳過");
    phone.platform.act(OWNER, Act::Press(&offer.buttons[0]));
    phone.talk(OWNER, "下次瑜珈課是什麼時候", "12/30");
}

macro_rules! on_every_channel {
    ($($test:ident),*) => {$(
        mod $test {
            use super::App;
            #[test] fn telegram() { super::$test(App::Telegram) }
            #[test] fn discord() { super::$test(App::Discord) }
            #[test] fn line() { super::$test(App::Line) }
        }
    )*};
}

on_every_channel!(
    strangers_are_ignored_and_a_code_works_once_for_ten_minutes_and_resists_guessing,
    guests_and_groups_get_nothing_of_the_owners,
    only_the_owner_approves_by_a_word_or_a_button,
    a_yes_that_was_sent_before_the_question_is_no_answer,
    a_long_reply_is_rendered_and_split_and_arrives_whole_through_trouble,
    messages_are_handled_once_and_in_order_across_reconnects_and_a_kill,
    a_conversation_starts_afresh_after_a_long_pause,
    pictures_and_files_go_both_ways,
    an_unclear_message_gets_buttons_and_one_press_finishes_the_job,
    a_reminder_comes_back_to_its_chat_with_buttons_or_falls_to_the_desktop,
    setup_tries_the_token_and_ends_with_a_code
);

#[test]
fn discord_resumes_its_session_and_never_reconnects_after_a_fatal_close() {
    let mut phone = Phone::new(App::Discord);
    phone.platform.state().hang_up = true;
    phone.is_quiet();
    assert!(phone.platform.state().resumes == 1);
    phone.platform.state().close_code = Some(4004);
    until(|| phone.machine.ok("service status").contains("4004"));
    assert_eq!(phone.platform.state().identifies, 1);
    phone.machine.at("12-23T09:00").ok("reminder add 喝水 --when 9:30");
    until(|| phone.machine.stubbed("notify-send").contains("喝水"));
}

#[test]
fn discord_catches_up_on_the_owners_last_day_once_even_after_a_restore() {
    let mut phone = Phone::new(App::Discord);
    let backup = phone.machine.json("backup")["file"].as_str().unwrap().to_owned();
    phone
        .platform
        .say_on_discord(OWNER, "記一下聽到的", "12-23T10:00", true);
    phone.platform.hear(OWNER.user, "聽到的");
    phone.is_quiet();
    phone.service = None;
    for (said, time) in [
        ("記一下太舊的", "12-23T10:30"),
        ("記一下買米", "12-24T09:00"),
        ("記一下買油", "12-24T09:01"),
    ] {
        phone.platform.say_on_discord(OWNER, said, time, false);
    }
    phone.restart_at("12-24T11:00");
    phone.platform.hear(OWNER.user, "買油");
    until(|| phone.machine.stubbed("notify-send").contains("有些 Discord 訊息"));
    assert_eq!(phone.machine.column("todo list", "title"), "聽到的 買米 買油");
    phone.is_quiet();
    phone.service = None;
    phone.machine.ok(&format!("restore {backup}"));
    phone.restart_at("12-24T11:05");
    phone.talk(OWNER, "1+1", "2");
    assert_eq!(phone.machine.column("todo list", "title"), "");
}

#[test]
fn line_checks_signatures_and_counts_pushes_against_the_quota() {
    let mut phone = Phone::new(App::Line);
    assert_eq!(phone.platform.signed_with("forged"), Some(401));
    phone.machine.ok("config set line.monthly_pushes 3");
    for said in &[
        "十一點提醒我甲",
        "十二點提醒我乙",
        "下午一點提醒我丙",
        "下午兩點提醒我丁",
    ] {
        phone.talk(OWNER, said, "✓");
    }
    phone.is_quiet();
    assert_eq!(phone.platform.state().pushes, 0);
    phone.restart_at("12-23T15:00");
    phone.platform.hear(1, "丙");
    until(|| {
        ["丁", "已經用了 2 則"]
            .iter()
            .all(|words| phone.machine.stubbed("notify-send").contains(words))
    });
    phone.machine.says("service status", "用了 3 則");
    // A reply whose token has expired cannot be pushed now, so it waits for the next one.
    phone.model.will([Answer::Stall(begun("SLOW"))]);
    phone.platform.act(OWNER, Act::Say("想一想"));
    until(|| phone.model.asked().len() == 1);
    phone.restart_at("12-23T15:01");
    until(|| phone.machine.count("SELECT count(*) FROM letters WHERE tries > 0") == 1);
    assert!(all_text(&phone.talk(OWNER, "1233+1", "1234")).contains("中斷了"));
    phone.is_quiet();
    assert_eq!(phone.platform.state().pushes, 3);
}

#[test]
fn a_job_that_is_made_in_a_chat_reports_there() {
    let mut phone = Phone::new(App::Telegram);
    phone.machine.ok("todo add 報稅 --due 12/30");
    let asked = all_text(&phone.talk(OWNER, "每週一早上九點整理這週到期的待辦給我", "要執行嗎"));
    assert!(
        ["2026-12-28", "2027-01-04", "2027-01-11", "Telegram", "不需要模型"]
            .iter()
            .all(|words| asked.contains(words)),
        "{asked}"
    );
    phone.talk(OWNER, "好", "已儲存");
    phone.restart_at("12-28T09:00");
    assert!(phone.platform.hear(1, "🗓").pop().unwrap().text.contains("報稅") && phone.model.asked().is_empty());
}

#[test]
fn a_reply_to_a_reminder_means_that_one_and_done_reaches_whichever_still_waits() {
    for app in [App::Telegram, App::Discord] {
        let mut phone = Phone::new(app);
        for said in &["十一點提醒我甲", "十一點提醒我乙", "十一點提醒我丙"] {
            phone.talk(OWNER, said, "✓");
        }
        phone.is_quiet();
        phone.restart_at("12-23T11:00");
        let shown = phone.platform.hear(1, "⏰ 丙");
        phone.platform.act(OWNER, Act::Reply("吃了", &shown[0].raw));
        phone.platform.hear(1, "已完成提醒 #1");
        phone.talk(OWNER, "記一下買貓砂", "✓");
        phone.talk(OWNER, "做完了", "買貓砂");
        phone.is_quiet();
        phone.talk(OWNER, "完成", "已完成提醒 #3");
        phone.platform.act(OWNER, Act::Press(&shown[1].buttons[0]));
        phone.platform.hear(1, "已完成提醒 #2");
        phone.platform.act(OWNER, Act::Press(&shown[1].buttons[1]));
        phone.platform.hear(1, "按過");
    }
}

#[test]
fn a_message_that_arrives_a_day_late_is_read_as_of_when_it_was_sent() {
    let mut phone = Phone::new(App::Discord);
    phone.platform.say_on_discord(OWNER, "1+1", "12-23T10:00", true);
    phone.platform.hear(OWNER.user, "2");
    phone.service = None;
    phone
        .platform
        .say_on_discord(OWNER, "明天下午三點提醒我繳費", "12-23T22:00", false);
    phone.restart_at("12-24T08:00");
    phone.platform.hear(OWNER.user, "繳費");
    assert_eq!(phone.machine.column("reminder list", "at"), "2026-12-24T15:00:00+08:00");
}
