//! Commands in free wording: things by number, several at once, and what only looks like one.

use crate::support::Machine;

fn with_todos(titles: &[&str]) -> Machine {
    let machine = Machine::new();
    for title in titles {
        machine.ok(&format!("todo add {title}"));
    }
    machine
}

#[test]
fn several_numbers_are_one_action() {
    let machine = with_todos(&["a", "b", "c", "d", "e"]);
    for said in ["1, 2 and 4 are done", "待辦 1、2 跟 4 都做完了", "delete todos 1-2, 4"] {
        machine.ok(said);
        assert_eq!(machine.column("todo list", "title"), "c e", "{said}");
        machine.says("undo", "3");
        assert_eq!(machine.column("todo list", "title"), "a b c d e", "{said}");
    }
}

#[test]
fn each_clause_can_be_about_another_number() {
    let machine = with_todos(&["a", "b", "c"]);
    machine.ok("#1 做完了，#2 刪掉");
    assert_eq!(machine.column("todo list", "title"), "c");
    assert_eq!(machine.column("todo list --done", "title"), "a");
}

#[test]
fn a_count_takes_that_many_of_the_list() {
    let machine = with_todos(&["a", "b", "c", "d", "e"]);
    for (said, left) in [("前兩個做完了", "c d e"), ("delete the last two", "c")] {
        machine.ok("todo list");
        machine.ok(said);
        assert_eq!(machine.column("todo list", "title"), left, "{said}");
    }
    machine.ok("todo add f");
    machine.ok("todo list");
    machine.ok("兩個都好了");
    assert_eq!(machine.column("todo list", "title"), "");
}

#[test]
fn both_is_never_taken_for_one() {
    let machine = Machine::new();
    machine.ok("下午三點提醒我喝水");
    machine.ok("下午四點提醒我寄信");
    machine.run("兩個都改到五點");
    assert!(!machine.ok("reminder list").contains("17:00"));
    // Now both have been shown.
    machine.ok("兩個都改到五點");
    assert_eq!(machine.ok("reminder list").matches("17:00").count(), 2);
}

#[test]
fn a_number_that_counts_or_is_of_another_kind_changes_no_todo() {
    let machine = with_todos(&["a", "b", "c"]);
    for said in [
        "done 3 sets already",
        "delete 3 tasks",
        "take 2",
        "診所取消了3個夜診",
        "job 3 先hold",
        "forget #3",
        "don't delete todo 3",
        "待辦3做完了嗎",
    ] {
        machine.run(said);
        assert_eq!(machine.column("todo list", "title"), "a b c", "{said}");
    }
}

#[test]
fn a_bare_number_is_of_the_kind_that_has_it() {
    let machine = with_todos(&["a"]);
    machine.ok("remind me to stretch at 3pm");
    machine.says("delete 2", "stretch");
    assert_eq!(machine.column("reminder list", "title"), "");
    assert_eq!(machine.column("todo list", "title"), "a");
}

#[test]
fn a_job_in_sight_takes_a_bare_number_only_with_a_verb_of_its_own() {
    let machine = with_todos(&["a"]);
    machine.chat(&["每天早上七點給我今日簡報", "好"]);
    machine.ok("job list");
    machine.says("暫停 1", "排程 #1");
    machine.says("1 做完了", "#1 a");
}

#[test]
fn a_command_is_found_among_asides() {
    let machine = with_todos(&["a", "b"]);
    machine.says("Finally mailed it, tick off task 2 please", "#2 b");
    machine.says("啊弄錯了，剛剛那個幫我復原", "已復原");
    assert_eq!(machine.column("todo list", "title"), "a b");
}

#[test]
fn a_bare_redo_does_not_reach_past_something_new() {
    let machine = with_todos(&["a"]);
    machine.ok("undo");
    machine.ok("todo add b");
    machine.fails("redo", "redo");
    machine.says("redo 1", "#1 a");
}

#[test]
fn one_todo_of_a_plan_moves_alone() {
    let machine = with_todos(&["a", "b"]);
    machine.run("plan my week");
    machine.fails("move the second one to tomorrow", "its hour");
    machine.run("plan my week");
    let plan = machine.run("move the second one to tomorrow at 3pm").out;
    assert!(
        plan.contains("today, Wed Dec 23") && plan.contains("tomorrow, Thu Dec 24 15:00"),
        "{plan}"
    );
}

#[test]
fn a_trip_gets_longer_and_a_meeting_moves_with_its_place() {
    let machine = Machine::new();
    machine.ok("新增行程 1/10到1/12 去台南");
    machine.says("多待一天", "1/10（週日）到 2027/1/13");
    machine.ok("新增行程 明天下午三點開會");
    machine.says("改到後天兩點，地點改內湖", "14:00–15:00 · 在內湖");
}

#[test]
fn making_sure_of_an_item_keeps_those_words_out_of_its_title() {
    let machine = Machine::new();
    machine.ok("make sure milk is on the shopping list");
    assert_eq!(machine.column("todo list", "title"), "milk");
}

#[test]
fn a_new_request_after_a_question_about_days_off_is_no_follow_up() {
    let machine = Machine::new();
    machine.ok("when is the next long weekend");
    let ran = machine.run("tell a story about rust and dragons");
    assert!(ran.code == 1 && !ran.out.contains("days off"), "{ran:?}");
}

#[test]
fn a_list_whose_name_says_so_is_not_called_a_list_twice() {
    assert!(Machine::new().ok("把三體加到書單").contains("三體 · 書單\n"));
}
