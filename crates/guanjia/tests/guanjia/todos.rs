use serde_json::json;

use crate::support::Machine;

#[test]
fn open_todos_are_listed_by_priority_then_due_date_with_the_days_left() {
    let machine = Machine::new();
    for todo in [
        "idle --priority 低 --due today",
        "undated",
        "soon --due 2026-12-26",
        "late --due 2026-12-21",
        "urgent --priority high",
        "gone",
    ] {
        machine.ok(&format!("todo add {todo}"));
    }
    machine.ok("todo done 6");
    assert_eq!(machine.column("todo list", "title"), "urgent late soon undated idle");
    assert_eq!(machine.column("todo list", "priority"), "高 中 中 中 低");
    for words in ["3 days left", "today, Wed Dec 23", "2 days overdue"] {
        machine.says("todo list", words);
    }
    assert_eq!(machine.column("todo list --done", "title"), "gone");
    assert_eq!(
        machine.column("todo list --all", "done"),
        "false false false false false true"
    );
    assert_eq!(machine.column("todo list --when Saturday", "title"), "soon");
}

#[test]
fn a_todo_keeps_every_field() {
    let mut machine = Machine::new();
    machine.ok("todo add 寫 報告 --due 週五下午三點 --note 給老闆 --list 工作清單");
    machine.at("12-24T09:30").ok("todo done #1");
    let mut todo = machine.json("todo list --all")[0].take();
    let times = ["created_at", "completed_at"].map(|field| todo[field].take().as_str().unwrap().to_owned());
    assert!(
        times[0].starts_with("2026-12-23T10:00:0")
            && times[1].starts_with("2026-12-24T09:30:0")
            && times[1].ends_with("+08:00")
    );
    let expected = json!({"id": 1, "title": "寫 報告", "due": "2026-12-25", "priority": "中", "list": "工作", "done": true,
        "due_time": "15:00", "days_left": null, "repeat": null, "note": "給老闆", "estimate_minutes": null,
        "created_at": null, "completed_at": null});
    assert_eq!(todo, expected);
}

#[test]
fn ids_are_never_reused() {
    let machine = Machine::new();
    for line in &["todo add a", "todo delete 1", "todo add b", "undo", "todo add c"] {
        machine.ok(line);
    }
    assert_eq!(machine.column("todo list", "id"), "3");
}

#[test]
fn finishing_twice_says_so_and_changes_nothing() {
    let machine = Machine::new();
    machine.ok("記一下繳電費");
    machine.says("1 做完了", "已完成待辦 #1");
    machine.says("#1 做完了", "已經完成了");
    assert_eq!(machine.json("log").as_array().unwrap().len(), 2);
    machine.says("todo reopen 电费", "已重新開啟");
    machine.says("todo reopen 1", "還沒完成");
}

#[test]
fn two_matches_ask_which_and_the_next_message_answers() {
    let machine = Machine::new();
    for title in &["寫報告", "交報告", "印報告"] {
        machine.ok(&format!("todo add {title}"));
    }
    let asked = machine.run("報告做完了");
    let choices: Vec<&str> = asked.out.lines().filter(|line| line.contains("完成待辦")).collect();
    assert!(asked.code == 1 && choices.len() == 3, "{asked:?}");
    assert_eq!(machine.count("SELECT count(*) FROM items WHERE is_done"), 0);
    machine.says("第二個", choices[1].rsplit(' ').next().unwrap());
    assert_eq!(machine.json("todo list").as_array().unwrap().len(), 2);
}

#[test]
fn finishing_a_repeating_todo_moves_it_on_and_keeps_its_number() {
    let machine = Machine::new();
    machine.ok("todo add 繳房租 --repeat 每月5號");
    for line in &["todo done 1", "todo reopen 1", "todo done 1"] {
        machine.ok(line);
    }
    assert_eq!(machine.column("todo list", "due"), "2027-02-05");
    machine.ok("todo add water --due Friday --repeat weekly");
    machine.says("todo done water", "The next time is Fri Jan 1 2027");
    assert_eq!(machine.column("todo list --all", "id"), "2 1");
}

#[test]
fn editing_and_postponing() {
    let machine = Machine::new();
    machine.ok("todo add a --due 2026-12-30 --note n --list work");
    machine.ok("todo edit 1 --title b --note none --priority low");
    assert_eq!(
        ["title", "note", "priority", "list"].map(|field| machine.column("todo list", field)),
        ["b", "null", "低", "work"]
    );
    machine.fails("todo edit 1", "as it is");
    for (line, due) in [
        ("todo postpone 1", "12-31"),
        ("延後三天", "01-03"),
        ("改到下午三點", "01-03"),
        ("todo postpone b tomorrow", "12-24"),
    ] {
        machine.ok(line);
        assert!(machine.column("todo list", "due").ends_with(due), "{line}");
    }
    assert_eq!(machine.column("todo list", "due_time"), "15:00");
    machine.says("延後兩小時", "17:00");
    machine.fails("todo postpone 1 yesterday", "已經過了");
}

#[test]
fn everything_overdue_moves_in_one_action() {
    let machine = Machine::new();
    for day in &["12-01", "12-22", "12-23"] {
        machine.ok(&format!("todo add x --due 2026-{day}"));
    }
    machine.says("把過期的都延到下週一", "2 件");
    assert_eq!(machine.column("todo list", "due"), "2026-12-23 2026-12-28 2026-12-28");
    machine.ok("復原");
    assert_eq!(machine.column("todo list", "due"), "2026-12-01 2026-12-22 2026-12-23");
}

#[test]
fn a_list_is_one_list_however_it_is_spelled() {
    let machine = Machine::new();
    for line in &[
        "把醬油加到購物清單",
        "把米酒加到购物清单",
        "todo add 蛋 --list 購物",
        "記一下報稅",
    ] {
        machine.ok(line);
    }
    assert_eq!(machine.column("todo list --list 購物清單", "list"), "購物 購物 購物");
    assert!(!machine.ok("購物清單上有什麼").contains("報稅"));
}

#[test]
fn an_ordinal_points_into_the_last_list_for_ten_minutes() {
    let mut machine = Machine::new();
    for line in &["todo add a", "todo add b --priority high", "todo add c", "看一下待辦"] {
        machine.ok(line);
    }
    machine.at("12-23T10:09").says("第二個做完了", "#1 a");
    machine.says("第一個也做完了", "#2 b");
    machine.at("12-23T10:20").fails("第三個做完了", "聽不懂");
}

#[test]
fn text_stays_text() {
    let machine = Machine::new();
    let title = "'); DROP TABLE items; -- \u{1b}[31m{ $id }\nsecond line";
    let added = machine.run_with(&["todo", "add", "--", title], "");
    assert_eq!(machine.column("todo list", "title"), title);
    for shown in [
        added.out,
        machine.ok("todo list"),
        machine.ok("log"),
        machine.ok("brief"),
    ] {
        assert!(shown.contains(r"\u{1b}[31m{ $id }\nsecond line"), "{shown}");
    }
}

#[test]
fn the_shopping_list_takes_things_one_by_one_under_any_of_its_names() {
    let machine = Machine::new();
    machine.ok("add eggs, milk and bread to my shopping list");
    machine.says("add milk to my shopping list", "#2 has the same title");
    machine.ok("add butter to my groceries");
    machine.ok("take eggs off the shopping list");
    assert_eq!(
        machine.column("todo list --list 購物", "title"),
        "milk bread milk butter"
    );
    machine.says("good morning", "4 on the shopping list");
    for line in &["undo 4", "undo 1"] {
        machine.ok(line);
    }
    assert_eq!(machine.column("todo list", "title"), "milk butter");
}

#[test]
fn a_named_list_is_cleared_or_finished_in_one_action() {
    let machine = Machine::new();
    machine.chat(&["記一下報稅", "把雞蛋跟牛奶加到購物清單"]);
    machine.says("清空採買清單", "已清空採買清單（2 項）");
    assert_eq!(machine.column("todo list --all", "title"), "報稅");
    machine.ok("undo");
    machine.says("購物清單上的都買好了", "雞蛋");
    assert_eq!(machine.column("todo list --done", "list"), "購物 購物");
    machine.says("todo clear shopping", "shopping");
    machine.fails("todo clear todo", "取了名字的清單");
    assert_eq!(machine.column("todo list", "title"), "報稅");
}
