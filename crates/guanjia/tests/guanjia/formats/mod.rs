//! Homes that earlier versions wrote. The files beside this one are never changed: a new format adds another.

use crate::moving::files;
use crate::platforms::{App, Platform, TOKEN};
use crate::server::{Server, text};
use crate::support::{Machine, contents, repository};

/// Its process was killed on 24 December while asking to delete todo 3, with a reply still on its way to Telegram.
fn third_format(mut machine: Machine) -> Machine {
    machine
        .at("12-24T09:31")
        .write("guanjia.db", include_bytes!("core-3.db"));
    machine
}

#[test]
fn a_home_of_the_third_format_opens_whole() {
    let machine = third_format(Machine::new());
    for (line, field, expected) in [
        ("todo list --all", "id", "4 7 1 2 3 5"),
        ("reminder list", "title", "PRIVATE 繳電費 拜拜"),
        (
            "agenda --from 2026-12-23 --to 2026-12-24",
            "title",
            "看牙醫 HOSTILE PRIVATE",
        ),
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

    let mut new = Machine::new();
    new.at("12-24T09:31");
    machine.ok("export ~/out");
    new.ok(&format!("import {} --yes", machine.file("../out").display()));
    assert_eq!(files(&new.file("skills")), files(&machine.file("skills")));
    for line in [
        "todo list --all",
        "memory list",
        "job list",
        "grants list",
        "channel list",
        "background list",
    ] {
        assert_eq!(new.json(line), machine.json(line), "{line}");
    }
}

#[test]
fn its_question_can_be_answered_its_reply_is_sent_and_its_changes_can_be_undone() {
    let server = Server::start();
    let platform = Platform::start(App::Telegram);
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
    machine.write(
        "skills/chart/SKILL.md",
        "---\nname: \"chart\"\ndescription: \"畫圖\"\n---\n\n先讀檔\n",
    );
    let mut kept = Vec::new();
    for action in machine
        .json("log --count 100")
        .as_array()
        .unwrap()
        .iter()
        .filter(|action| action["kind"] == "do" && action["undone"] == false)
    {
        if machine.run(&format!("undo {}", action["id"])).code != 0 {
            kept.push(action["id"].clone());
        }
    }
    assert_eq!(kept, Vec::<i64>::new());
    assert_eq!(
        std::fs::read_to_string(machine.file("workspace/own.txt")).unwrap(),
        "PRIVATE"
    );
    assert_eq!(machine.column("todo list --all", "id"), "");
}

/// A machine with one folder of what the release 75f9f32 wrote, copied to `target`.
fn from_release(folder: &str, target: &str) -> Machine {
    let mut machine = Machine::new();
    for (path, bytes) in contents(&repository("crates/guanjia/tests/guanjia/formats/75f9f32").join(folder)) {
        machine.write(&format!("{target}/{}", path.display()), bytes);
    }
    machine.at("12-23T12:05");
    machine
}

fn assert_has_all_that_the_release_stored(machine: &Machine) {
    for (line, field, expected) in [
        ("todo list --all", "title", "繳房租 醬油 買貓砂 寫報告"),
        ("reminder list", "title", "吃藥 打電話"),
        ("memory list", "text", "我住在台南 我對花生過敏"),
        ("grants list", "prefix", "wc"),
        ("calendar list", "name", "公司 學校"),
        ("job list", "id", "1"),
        ("channel list", "role", "owner"),
        ("background list", "state", "done"),
        ("skill list", "approved", "true"),
    ] {
        assert_eq!(machine.column(line, field), expected, "{line}");
    }
    assert_eq!(machine.count("SELECT count(*) FROM items WHERE kind = 'event'"), 2);
    machine.says("search 海景", "海景");
    assert!(!machine.ok("log --count 100").contains("4821"), "what it had forgotten");

    assert!(machine.read("workspace/notes/trip.txt").contains("第二版"));
    machine.says("undo 26", "trip.txt");
    assert!(machine.read("workspace/notes/trip.txt").contains("第一版"));
}

#[test]
fn the_home_of_release_75f9f32_opens_whole_and_what_it_forgot_is_erased() {
    let mut machine = from_release("home", ".");
    assert_has_all_that_the_release_stored(&machine);
    machine.at("12-25T12:00").ok("1+1");
    assert_eq!(
        ["密碼是4821", "TOKENGONE", "TOKENKEPT"].map(|words| machine.files_holding(words).len()),
        [0, 0, 1]
    );
}

#[test]
fn its_three_numberings_stay_and_a_bare_number_means_the_kind_last_shown_or_asks() {
    let machine = from_release("home", ".");
    machine.fails("item remove 1", "");
    assert!(machine.run("item remove 1").out.matches("#1 ").count() == 3);
    machine.ok("reminder list");
    machine.says("item remove 1", "已取消提醒 #1");
    machine.says("todo add new", "#6 new");
}

#[test]
fn the_export_of_release_75f9f32_imports_whole() {
    let machine = from_release("export", "../export");
    machine.ok("import ~/export --yes");
    assert_has_all_that_the_release_stored(&machine);
}
