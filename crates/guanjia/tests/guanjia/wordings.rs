//! Kinds of everyday wording, each carried through to what is stored or shown.

use crate::support::Machine;

#[test]
fn an_hour_in_another_zone_is_stored_in_that_zone() {
    let machine = Machine::new();
    machine.says(
        "meeting tomorrow at 9am London time",
        "meeting · tomorrow, Thu Dec 24 17:00",
    );
    machine.says(
        "remind me at 3pm EST to call Bo",
        "call Bo · tomorrow, Thu Dec 24 04:00",
    );
    // It is still the 22nd in New York, but tomorrow is the owner's.
    machine.says("新增行程 明天美東時間早上九點開會", "開會 · 明天 12/24（週四）22:00");
    assert_eq!(
        machine.run("call with the Berlin team tomorrow at 4pm their time").code,
        1
    );
}

#[test]
fn one_of_a_days_several_hours_moves_or_goes_for_good() {
    for (said, left) in [
        ("晚上的血壓藥改成九點", "每天 08:00、21:00"),
        ("血壓藥以後早上吃就好 晚上不用", "每天 08:00\n"),
    ] {
        let machine = Machine::new();
        machine.ok("每天早上八點跟晚上八點提醒我吃血壓藥");
        machine.says(said, left);
    }
    let machine = Machine::new();
    machine.ok("remind me to take my tablets every day at 9am and 9pm");
    machine.says(
        "drop the evening tablets but keep the morning one",
        "every day at 09:00\n",
    );
}

#[test]
fn a_repeat_gets_a_new_hour_from_a_later_day_and_keeps_the_old_one_until_then() {
    let machine = Machine::new();
    machine.says(
        "standup every weekday at 9:30 for 15 mins",
        "09:30–09:45 · every weekday",
    );
    machine.ok("from next week standup is at 10");
    machine.says("agenda tomorrow", "09:30–09:45");
    machine.says("agenda 12/29", "10:00–10:15");
}

#[test]
fn one_time_of_a_repeat_is_swapped_or_asked_about_by_its_day() {
    let machine = Machine::new();
    machine.ok("add gym to my calendar every mon wed fri 7pm");
    machine.says("swap gym on Friday to Saturday morning at 10", "this time only");
    machine.ok("新增行程 每週四晚上七點鋼琴課");
    machine.says("下禮拜的鋼琴課是哪天", "12/31");
    machine.says("what do I have next Monday?", "Mon Dec 28");
}

#[test]
fn only_the_items_that_were_bought_are_ticked_off() {
    let machine = Machine::new();
    machine.ok("shopping list: milk, bananas, dish soap, yogurt");
    machine.ok("got the milk and bananas but they were out of yogurt");
    assert_eq!(machine.column("todo list", "title"), "dish soap yogurt");
}

#[test]
fn a_guest_who_drops_out_does_not_cancel_the_event() {
    let machine = Machine::new();
    machine.ok("drinks with Sam and Alex friday 8pm");
    machine.run("Alex can't make it");
    machine.says("agenda friday", "drinks with Sam and Alex");
}

#[test]
fn a_visit_that_is_over_is_not_moved_by_talk_of_the_next() {
    let mut machine = Machine::new();
    machine.ok("新增行程 今天下午兩點回診");
    machine.at("12-23T16:00").run("醫生說三個月後再回診");
    machine.says("agenda today", "回診");
}

#[test]
fn an_hour_alone_does_not_snooze_what_rang_before_the_last_message() {
    let mut machine = Machine::new();
    machine.ok("十點半提醒我回電給廠商");
    machine.at("12-23T10:31").ok("現在幾點");
    machine.ok("1+1");
    assert!(!machine.run("七點").out.contains('✓'));
}

#[test]
fn later_requests_in_a_message_share_the_start_of_the_first_ones_time() {
    let machine = Machine::new();
    machine.says("晚上8點提醒我倒垃圾 10點半提醒我吃藥", "吃藥 · 今天 12/23（週三）22:30");
    machine.says("每個月10號提醒我繳管理費 20號繳保費", "繳保費 · 2027/1/20");
}

#[test]
fn a_title_keeps_its_own_words_and_gains_none() {
    for (said, title) in [
        ("把手機架加到購物清單", "手機架"),
        ("put olive oil back on the shopping list", "olive oil"),
        (
            "I need to send the Q4 report to Mark by Thursday",
            "send the Q4 report to Mark",
        ),
    ] {
        let machine = Machine::new();
        machine.ok(said);
        assert_eq!(machine.column("todo list", "title"), title);
    }
}

#[test]
fn what_was_just_stored_takes_a_note_and_a_room_whose_name_looks_like_an_hour() {
    let machine = Machine::new();
    machine.ok("新增行程 週五下午兩點看牙醫");
    machine.says("備註 帶上次的X光片", "備註：帶上次的X光片");
    machine.says("地點在5A會議室", "14:00–15:00 · 在5A會議室");
}

#[test]
fn a_question_about_free_time_is_followed_up_for_the_same_part_of_another_day() {
    let machine = Machine::new();
    machine.ok("明天下午有空嗎");
    machine.says("那週五呢", "12:00–18:00");
}

#[test]
fn a_fact_is_not_replaced_by_one_that_adds_to_it_or_only_shares_its_verb() {
    for (first, second, kept) in [
        (
            "remember mom is allergic to penicillin",
            "actually she's allergic to sulfa too",
            "penicillin",
        ),
        ("記住房東電話改成0987654321", "林小姐改成60杯", "0987654321"),
        ("記住隔壁王老闆欠我3000", "王老闆還了1000", "3000"),
        ("記一下媽媽今天血壓138/85", "媽媽今天血壓145/90", "138/85"),
    ] {
        let machine = Machine::new();
        machine.ok(first);
        machine.run(second);
        machine.says("memory list", kept);
    }
}

#[test]
fn a_sentence_with_a_subject_of_its_own_does_not_skip_the_last_reminder() {
    for (first, second) in [
        ("每天早上九點半提醒我換零錢", "小美這禮拜六請假"),
        (
            "remind me every weekday at 6pm to back up my data",
            "library books are due back on the 15th",
        ),
    ] {
        let machine = Machine::new();
        machine.ok(first);
        let out = machine.run(second).out;
        assert!(!out.contains("✓ 已跳過") && !out.contains("✓ Skipped"), "{out}");
    }
}

#[test]
fn calling_off_the_reminder_of_an_event_keeps_the_event() {
    let machine = Machine::new();
    machine.ok("新增行程 明天早上十點聽口試");
    machine.ok("那個不用提醒我");
    machine.says("agenda tomorrow", "聽口試");
}

#[test]
fn a_new_repeat_keeps_its_length_and_the_days_that_are_called_off_after_it() {
    let machine = Machine::new();
    machine.says("每天晚上十一點提醒我備份論文，週末不用", "週六、週日除外");
    machine.says("remind me to take the drops three times a day for 5 days", "until");
}

#[test]
fn an_appointment_after_a_question_about_free_time_is_on_that_day() {
    let machine = Machine::new();
    machine.ok("禮拜五下午有空嗎");
    machine.says("那排個三點到四點開會", "12/25（週五）15:00–16:00");
}

#[test]
fn a_word_names_another_form_of_itself_but_not_a_longer_word_that_it_starts() {
    let machine = Machine::new();
    machine.ok("add cardiology appointment to my calendar on Friday at 9:30");
    machine.says(
        "remind me the night before to pack the insurance card",
        "pack the insurance card",
    );
    machine.says("what time is the cardiologist?", "09:30");
}

#[test]
fn a_second_reminder_shares_the_first_ones_verb() {
    let machine = Machine::new();
    machine.says(
        "remind me to call the plumber at 11am and the bank at 3pm",
        "call the bank",
    );
}

#[test]
fn ok_is_answered_in_the_language_of_the_conversation() {
    let mut machine = Machine::new();
    machine.ok("十分鐘後提醒我換零錢");
    machine.at("12-23T10:11").ok("現在幾點");
    machine.says("ok", "已完成");
}

#[test]
fn a_reminder_before_a_festival_rings_ahead_of_it() {
    let machine = Machine::new();
    machine.says("中秋節前提醒我訂月餅", "提醒 #1 訂月餅 · 2027/9/12");
    // Three days ahead has passed.
    machine.says(
        "remind me before Christmas to buy gifts",
        "buy gifts · tomorrow, Thu Dec 24",
    );
}
