//! Sentences that are read by ranking: choices, learnt wordings, several requests at once, and follow-ups.

use crate::server::{Server, text};
use crate::support::Machine;

/// The number of the choice that has `words`, among those that `said` brings up.
#[track_caller]
fn choice(machine: &Machine, said: &str, words: &str) -> String {
    let ran = machine.run(said);
    let line = ran.out.lines().find(|line| line.contains(words));
    assert!(ran.code == 1 && line.is_some(), "{ran:?}");
    line.unwrap().chars().take(1).collect()
}

#[test]
fn an_unclear_sentence_changes_nothing_until_a_pick_and_any_other_message_moves_on() {
    let machine = Machine::new();
    machine.ok("event add 瑜珈課 --when 每週三晚上七點");
    let removal = choice(&machine, "瑜珈課取消", "移除");
    machine.ok("現在幾點");
    assert!(!machine.run(&removal).out.contains("已移除"));
    assert_eq!(machine.column("agenda", "title"), "瑜珈課");
    let removal = choice(&machine, "瑜珈課取消", "移除");
    machine.says(&removal, "已移除");
    assert_eq!(machine.column("agenda", "title"), "");
}

#[test]
fn choices_come_whole_in_json() {
    let machine = Machine::new();
    machine.ok("event add 瑜珈課 --when 每週三晚上七點");
    let asked = machine.run("--json 瑜珈課取消").events("ask").pop().unwrap();
    let choices = asked["choices"].as_array().unwrap();
    assert!((2..=4).contains(&choices.len()), "{asked}");
    assert!(
        choices
            .iter()
            .all(|choice| choice["text"].is_string() && choice["calls"][0]["tool"].is_string())
    );
}

#[test]
fn a_pick_makes_its_wording_sure_until_it_is_removed() {
    let machine = Machine::new();
    machine.ok("event add 瑜珈課 --when 每週三晚上七點");
    let skip = choice(&machine, "瑜珈課取消", "跳過");
    machine.says(&skip, "已跳過");
    machine.says("wording list", "瑜珈課取消");
    machine.says("瑜珈課取消", "已跳過");
    machine.ok("wording remove 1");
    choice(&machine, "瑜珈課取消", "跳過");
}

#[test]
fn a_choice_to_change_something_shows_the_new_value() {
    let machine = Machine::new();
    machine.ok("event add 英文課 --when 明天三點");
    machine.ok("event add 數學課 --when 後天三點");
    machine.ok("現在幾點");
    choice(&machine, "課改到五點", "17:00");
}

#[test]
fn several_requests_in_one_message_are_one_action() {
    let machine = Machine::new();
    machine.ok("明天早上八點提醒我倒垃圾，還有把雞蛋跟牛奶加到購物清單");
    assert_eq!(machine.column("reminder list", "title"), "倒垃圾");
    assert_eq!(machine.column("todo list", "title"), "雞蛋 牛奶");
    machine.ok("undo");
    assert_eq!(machine.count("SELECT count(*) FROM items"), 0);
}

#[test]
fn an_appointment_is_corrected_added_to_and_turned_into_a_todo() {
    let machine = Machine::new();
    machine.says("明天晚上七點跟小美吃飯", "行程 #1");
    machine.says("不對 是八點半", "20:30");
    machine.says("地點在內湖", "內湖");
    machine.says("提前半小時叫我", "20:00");
    machine.says("不是，改成待辦", "待辦 #1");
}

#[test]
fn a_time_completes_a_reminder_that_had_none() {
    let machine = Machine::new();
    machine.says("提醒我繳停車費", "待辦 #1");
    machine.says("明天九點", "提醒 #1 繳停車費 · 明天 12/24（週四）09:00");
}

#[test]
fn a_question_is_followed_up_by_a_day_alone() {
    let machine = Machine::new();
    machine.ok("event add 開會 --when 後天三點");
    machine.ok("event add 游泳 --when 週六三點");
    assert!(!machine.ok("明天有什麼事").contains("開會"));
    machine.says("那後天呢", "開會");
    machine.says("那隔天呢", "游泳");
    machine.says("後天下午三點有空嗎", "開會");
}

#[test]
fn a_plain_command_is_obeyed_whatever_its_title_and_needs_no_model() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.chat(&[
        "todo: buy milk",
        "新增待辦 xyzzy",
        "記一下 plugh",
        "記住我不喝咖啡",
        "remember that the cat is off fish",
    ]);
    assert_eq!(machine.column("todo list", "title"), "buy milk xyzzy plugh");
    assert_eq!(machine.column("memory list", "text"), "the cat is off fish 我不喝咖啡");
    assert!(server.asked().is_empty());
}

#[test]
fn a_request_with_more_to_it_goes_whole_to_the_model_and_talk_changes_nothing() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    for said in [
        "搜尋颱風消息然後幫我摘要",
        "我每天七點起床",
        "look at @/tmp/today/secret",
        "今天會下雨嗎？會的話提醒我收衣服",
    ] {
        server.will([text("MODEL")]);
        machine.says(said, "MODEL");
    }
    assert_eq!(machine.count("SELECT count(*) FROM items"), 0);
}

#[test]
fn thanks_get_a_short_reply_and_what_needs_a_model_gets_one_line() {
    let machine = Machine::new();
    assert_eq!(machine.ok("謝謝").lines().count(), 1);
    let refused = machine.run("幫我寫一封請假信");
    assert!(
        refused.code == 1 && refused.err.contains("模型") && refused.err.lines().count() <= 2,
        "{refused:?}"
    );
}

#[test]
fn route_shows_the_marks_and_the_readings_with_their_scores() {
    let way = Machine::new().json("route --local 明天晚上七點跟小美吃飯");
    assert_eq!(way["marks"][0][1], "明天晚上七點");
    assert!(
        way["readings"][0]["score"].as_f64().unwrap() > 0.5 && way["readings"][0]["calls"][0]["tool"] == "add_event"
    );
}

#[test]
fn long_weekends_come_from_the_governments_calendar() {
    let machine = Machine::new();
    machine.says("下一個連假是什麼時候", "12/25");
    machine.says("228有補假嗎", "3/1");
    machine.says("2027年12月到2028年2月有哪些連假", "還沒有");
}

#[test]
fn a_change_to_something_that_is_not_stored_says_so() {
    let machine = Machine::new();
    machine.ok("event add swim --when 2026-12-28T10:00");
    machine.fails("cancel the dentist", "matches \"dentist\"");
    machine.fails("move the dentist to friday", "matches \"dentist\"");
    machine.fails("牙醫改到週五", "找不到符合「牙醫」");
    assert_eq!(machine.column("agenda", "title"), "swim");
}

#[test]
fn a_question_or_a_pointer_to_something_else_changes_nothing() {
    let machine = Machine::new();
    machine.ok("remind me to order flour tomorrow at 9am");
    machine.ok("remind me to do the rota tomorrow at 3pm");
    let before = machine.json("reminder list");
    machine.run("move the first one to 10am");
    machine.run("the rota reminder is set for tomorrow only, no?");
    assert_eq!(machine.json("reminder list"), before);
}

#[test]
fn a_row_of_the_last_list_is_picked_by_its_place_in_any_words() {
    let machine = Machine::new();
    machine.ok("todo add 洗車");
    machine.ok("todo add 繳瓦斯費");
    machine.ok("我有哪些待辦");
    machine.says("第一個我剛剛弄完囉", "洗車");
    assert_eq!(machine.column("todo list", "title"), "繳瓦斯費");
}

#[test]
fn a_ring_that_went_unanswered_is_not_finished_or_snoozed_by_a_sentence_about_something_else() {
    let mut machine = Machine::new();
    machine.ok("十點半提醒我吃藥");
    machine.at("12-23T10:31").ok("現在幾點");
    machine.ok("1+1");
    for said in ["菜都買好了", "週報寫完了", "yoga every Tuesday and Thursday at 7pm"] {
        assert!(
            !machine
                .run(said)
                .out
                .lines()
                .any(|line| line.starts_with('✓') && line.contains("吃藥")),
            "{said}"
        );
    }
    machine.says("知道了", "吃藥");
}

#[test]
fn a_reminder_can_be_counted_back_from_an_event() {
    let machine = Machine::new();
    machine.ok("1/20到1/22去高雄出差");
    machine.says("出差前一天晚上提醒我收行李", "收行李 · 2027/1/19");
    machine.ok("dentist tomorrow at 2pm");
    machine.says("remind me an hour before", "13:00");
}

#[test]
fn a_corrected_birthday_is_corrected_for_every_year() {
    let machine = Machine::new();
    machine.ok("小芸生日3月12日");
    machine.says("記錯了 是3月21日", "每年 3 月 21 日");
}

#[test]
fn a_second_timer_leaves_the_first_running() {
    let machine = Machine::new();
    machine.chat(&[
        "倒數十分鐘",
        "倒數三分鐘",
        "set a timer for 5 minutes",
        "timer 7 minutes",
    ]);
    assert_eq!(machine.json("reminder list").as_array().unwrap().len(), 4);
}

#[test]
fn an_alarm_with_no_time_asks_when() {
    let machine = Machine::new();
    assert!(machine.run("set an alarm for me").out.contains("When should it ring?"));
    machine.says("7am", "07:00");
    assert_eq!(machine.column("reminder list", "title"), "Alarm");
}

#[test]
fn the_next_appointment_is_only_that_one() {
    let machine = Machine::new();
    machine.ok("event add 牙醫 --when 下個月5號下午三點");
    machine.ok("event add 尾牙 --when 下個月20號晚上六點");
    for question in ["下一個行程是什麼", "what's my next appointment"] {
        let answer = machine.ok(question);
        assert!(answer.contains("牙醫") && !answer.contains("尾牙"), "{answer}");
    }
}

#[test]
fn a_new_repeat_whose_hour_is_corrected_starts_today_if_it_still_can() {
    let mut machine = Machine::new();
    machine.ok("每天早上七點提醒我量血壓");
    machine.ok("量血壓以後改成晚上九點");
    assert_eq!(machine.column("reminder list", "at"), "2026-12-23T21:00:00+08:00");
    // Once it has rung on a day, a later hour does not make it ring again that day.
    machine.at("12-24T21:30").ok("量血壓以後改成晚上十一點");
    assert_eq!(machine.column("reminder list", "at"), "2026-12-25T23:00:00+08:00");
}

#[test]
fn a_request_that_does_not_say_what_asks_and_the_answer_finishes_it() {
    for (request, question, answer, listing, receipt, title) in [
        (
            "明天提醒我",
            "要提醒你什麼",
            "繳電費",
            "reminder list",
            "12/24",
            "繳電費",
        ),
        (
            "設明天的鬧鐘",
            "什麼時候",
            "七點",
            "reminder list",
            "12/24（週四）07:00",
            "鬧鐘",
        ),
        (
            "新增行程",
            "要排什麼行程",
            "週五下午三點看牙醫",
            "agenda",
            "15:00",
            "看牙醫",
        ),
        (
            "set a reminder",
            "remind you of",
            "call mum at 5pm",
            "reminder list",
            "17:00",
            "call mum",
        ),
        (
            "add something to my shopping list",
            "What should I add",
            "eggs",
            "todo list",
            "shopping",
            "eggs",
        ),
    ] {
        let machine = Machine::new();
        assert!(machine.run(request).out.contains(question), "{request}");
        machine.says(answer, receipt);
        assert_eq!(machine.column(listing, "title"), title);
    }
}

#[test]
fn dropping_such_a_request_or_moving_on_leaves_the_last_record_alone() {
    for (instead, reply) in [
        ("算了", "先不加"),
        ("never mind", "added nothing"),
        ("現在幾點", "10:00"),
    ] {
        let machine = Machine::new();
        machine.ok("明天八點提醒我倒垃圾");
        assert!(machine.run("新增待辦").out.contains("要加什麼"));
        machine.says(instead, reply);
        assert_eq!(machine.column("reminder list", "title"), "倒垃圾");
        assert_eq!(machine.column("todo list", "title"), "");
    }
}

#[test]
fn an_hour_is_converted_from_the_clock_that_it_stands_beside() {
    let machine = Machine::new();
    machine.says("西雅圖早上八點是我們幾點", "00:00 是西雅圖的 2026-12-24（週四）08:00");
    machine.says(
        "我們晚上九點的時候芝加哥是幾點",
        "21:00 是芝加哥的 2026-12-23（週三）07:00",
    );
}

#[test]
fn a_short_line_that_starts_like_a_subcommand_is_a_sentence_only_if_every_word_is_known() {
    let machine = Machine::new();
    assert_eq!(machine.run("--json next song").events("route")[0]["route"], "music");
    machine.run("next dinosaur").failed(2, "dinosaur");
}

#[test]
fn a_question_between_two_hours_moves_nothing() {
    let machine = Machine::new();
    machine.ok("新增行程 週五晚上六點聚餐");
    machine.run("聚餐是六點還是七點");
    assert_eq!(machine.column("agenda", "start"), "2026-12-25T18:00:00+08:00");
}
