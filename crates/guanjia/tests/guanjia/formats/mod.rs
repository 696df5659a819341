//! Homes that earlier versions wrote. The files beside this one are never changed: a new format adds another.

use crate::moving::files;
use crate::platforms::{App, Platform, TOKEN};
use crate::server::{Server, text};
use crate::support::Machine;

#[test]
fn a_home_of_the_first_format_opens_whole_and_can_still_be_undone() {
    let mut machine = Machine::new();
    machine.write("guanjia.db", "");
    let (db, rows) = (machine.database(), include_str!("core-1.sql"));
    db.execute_batch("CREATE TABLE schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)").unwrap();
    db.execute_batch(include_str!("../../../../core/src/store/001.sql")).unwrap();
    for plugin in guanjia_plugins::registry().plugins() {
        let had = (1..)
            .zip(plugin.migrations())
            .filter(|(version, _)| rows.contains(&format!("('{}',{version})", plugin.name())))
            .last();
        plugin
            .migrations()
            .iter()
            .take(had.map_or(0, |(version, _)| version))
            .for_each(|sql| db.execute_batch(sql).unwrap());
    }
    db.execute_batch(rows).unwrap();
    db.execute_batch(
        r#"INSERT INTO outbox (at, body) VALUES (0, '{"view": [{"heading": "WAITING"}], "mention": null}')"#,
    )
    .unwrap();
    drop(db);
    assert_eq!(machine.column("reminder list", "title"), "吃藥 倒垃圾");
    let brief = machine.ok("今日簡報");
    assert!(brief.contains("WAITING") && brief.contains("買貓砂") && !brief.contains("已經響過"), "{brief}");
    machine.says("undo", "倒垃圾");
    machine.at("12-23T22:00").says("1+1", "⏰ 吃藥");
}

/// Its process was killed on 24 December while asking to delete todo 3, with a reply still on its way to Telegram.
fn third_format(mut machine: Machine) -> Machine {
    machine.at("12-24T09:31").write("guanjia.db", include_bytes!("core-3.db"));
    machine
}

#[test]
fn a_home_of_the_third_format_opens_whole() {
    let machine = third_format(Machine::new());
    for (line, field, expected) in [
        ("todo list --all", "id", "4 7 1 2 3 5"),
        ("reminder list", "title", "PRIVATE 繳電費 拜拜"),
        ("agenda --from 2026-12-23 --to 2026-12-24", "title", "看牙醫 HOSTILE PRIVATE"),
        ("memory list", "text", "我對花生過敏 I like PRIVATE"),
        ("job list", "next", "2027-01-01T00:00:00+08:00"),
        ("job history", "outcome", "done"),
        ("grants list", "prefix", "mkdir"),
        ("channel list", "role", "owner"),
        ("background list", "state", "done"),
        ("search 海景", "kind", "replied"),
    ] {
        assert_eq!(machine.column(line, field), expected, "{line}");
    }
    machine.write("skills/chart/SKILL.md", "---\ndescription: 畫圖\n---\n先讀檔");
    assert_eq!(machine.column("skill list", "approved"), "true");
    assert_eq!(machine.json("log --count 100").as_array().unwrap().len(), 27);

    let [first, second] = ["first", "second"].map(|name| machine.folder.path().join(name));
    let new = Machine::new();
    machine.ok(&format!("--json export {}", first.display()));
    new.ok(&format!("import {}", first.display()));
    new.ok(&format!("--json export {}", second.display()));
    assert_eq!(files(&first), files(&second));
}

#[test]
fn its_question_can_be_answered_its_reply_is_sent_and_its_changes_can_be_undone() {
    let (server, platform) = (Server::start(), Platform::start(App::Telegram));
    let mut machine = third_format(Machine::with_model(&server));
    server.will([text("好了")]);
    machine.says("--continue 好", "已刪除待辦 #3");
    assert!(server.asked()[0].body.to_string().contains("聊過花蓮的餐廳"));
    platform.point(&machine);
    machine.ok(&format!("config set telegram.token {TOKEN}"));
    let service = machine.at("12-24T09:32").serve();
    platform.hear(1, "1+1 = 2");
    drop(service);
    machine.write("workspace/own.txt", "第二版");
    machine.write("skills/chart/SKILL.md", "---\nname: \"chart\"\ndescription: \"畫圖\"\n---\n\n先讀檔\n");
    let mut kept = Vec::new();
    for action in machine
        .json("log --count 100")
        .as_array()
        .unwrap()
        .iter()
        .filter(|action| action["kind"] == "do" && action["undone"] == false)
    {
        kept.extend((machine.run(&format!("undo {}", action["id"])).code != 0).then(|| action["id"].clone()));
    }
    assert_eq!(kept, Vec::<i64>::new());
    assert_eq!(std::fs::read_to_string(machine.file("workspace/own.txt")).unwrap(), "PRIVATE");
    assert_eq!(machine.column("todo list --all", "id"), "");
}
