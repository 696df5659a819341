//! Tidying a folder, as its owner would.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Machine;
use crate::terminal::{ENTER, Terminal};
use crate::tree::snapshot;

/// A machine with these files in `~/Downloads`, each holding its own name.
pub fn with_files(machine: Machine, names: &[&str]) -> Machine {
    for name in names {
        put(&machine, name, name);
    }
    machine
}

pub fn place(machine: &Machine, name: &str) -> PathBuf {
    machine.folder.path().join("Downloads").join(name)
}

pub fn put(machine: &Machine, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(place(machine, name).parent().unwrap()).unwrap();
    fs::write(place(machine, name), content).unwrap();
}

pub fn plan(machine: &Machine, more: &str) -> Value {
    machine.json(format!("organize ~/Downloads --dry-run {more}").trim_end())
}

pub fn destinations(plan: &Value) -> Vec<&str> {
    let mut all: Vec<&str> = plan["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["to"].as_str().unwrap())
        .collect();
    all.sort_unstable();
    all
}

pub fn why_left<'a>(plan: &'a Value, path: &str) -> &'a str {
    plan["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["path"] == path)
        .map_or("", |one| one["why"].as_str().unwrap())
}

/// A JPEG with nothing in it but the time at which it was taken.
fn photo(year: u16) -> Vec<u8> {
    let entry = |tag: u16, kind: u16, count: u32, value: u32| {
        [
            &1_u16.to_be_bytes()[..],
            &tag.to_be_bytes(),
            &kind.to_be_bytes(),
            &count.to_be_bytes(),
            &value.to_be_bytes(),
            &[0; 4],
        ]
        .concat()
    };
    let taken = format!("{year}:07:01 12:00:00\0");
    let exif = [
        b"Exif\0\0MM\0\x2a\0\0\0\x08",
        &entry(0x8769, 4, 1, 26)[..],
        &entry(0x9003, 2, 20, 44),
        taken.as_bytes(),
    ]
    .concat();
    [
        b"\xff\xd8\xff\xe1",
        &(exif.len() as u16 + 2).to_be_bytes()[..],
        &exif,
        b"\xff\xd9",
    ]
    .concat()
}

#[test]
fn with_no_model_files_go_by_rule_kind_and_date_into_folders_that_exist_or_are_in_the_owners_language() {
    let names = [
        "a.PDF",
        "電子发票.pdf",
        "IMG_20190305_1.jpg",
        "截圖 2026-01-02.png",
        "b.zip",
        "x.unknown",
        "docs/old.txt",
        "其他",
    ];
    let mut machine = with_files(Machine::new(), &names);
    put(&machine, "cat 2024-01-01.jpg", photo(2011));
    put(&machine, "no-extension", crate::support::PICTURE);
    machine.write("config.toml", "[organize.rules]\n'財務/發票' = ['發票', 'invoice*']");
    let before = snapshot(&place(&machine, ""));
    let expected = [
        "docs/a.PDF",
        "其他 2/x.unknown",
        "其他 2/其他",
        "圖片/no-extension",
        "壓縮檔/b.zip",
        "照片/2011/cat 2024-01-01.jpg",
        "照片/2019/IMG_20190305_1.jpg",
        "螢幕截圖/截圖 2026-01-02.png",
        "財務/發票/電子发票.pdf",
    ];
    assert_eq!(destinations(&plan(machine.set("LANG", "zh_TW.UTF-8"), "")), expected);
    assert!(destinations(&plan(machine.set("LANG", "C"), "")).contains(&"Archives/b.zip"));
    machine.write(
        "config.toml",
        "[organize.rules]\n'../out' = 'a.pdf'\n'By year/{year}' = '*.jpg'",
    );
    let planned = plan(&machine, "");
    assert!(
        why_left(&planned, "a.PDF").contains("not a subfolder")
            && destinations(&planned).contains(&"By year/2011/cat 2024-01-01.jpg")
    );
    assert_eq!(snapshot(&place(&machine, "")), before);
}

#[test]
fn what_is_left_alone_is_listed_and_identical_files_are_only_reported() {
    let left = [
        ".secret",
        "film.mp4.crdownload",
        "big.iso",
        "big.iso.part",
        "page.html",
        "~$open.docx",
        "open.docx",
        "~$port.docx",
        "report.docx",
        "target.txt",
    ];
    let inside = [
        "Tool.app/a.txt",
        "repo/.git/HEAD",
        "repo/a.txt",
        "page_files/a.png",
        "sub/a.txt",
        "bare/HEAD",
        "bare/objects/a",
        "bare/refs/a",
        "Documents/TAKEN.pdf",
    ];
    let machine = with_files(with_files(Machine::new(), &left), &inside);
    symlink("target.txt", place(&machine, "link.txt")).unwrap();
    put(&machine, "report.pdf", "linked from a hidden name");
    symlink("report.pdf", place(&machine, ".latest")).unwrap();
    for name in &["one.zip", "two.zip", "taken.pdf"] {
        put(&machine, name, if name.ends_with("zip") { "same" } else { "diff" });
    }
    let planned = plan(&machine, "");
    assert_eq!(destinations(&planned), ["Archives/one.zip", "Archives/two.zip"]);
    for name in left.iter().chain(&["Tool.app", "repo", "sub", "link.txt", "taken.pdf"]) {
        assert_ne!(why_left(&planned, name), "", "{name}");
    }
    assert_eq!(
        planned["warnings"],
        json!(["2 identical files, all kept: one.zip, two.zip"])
    );
    assert_eq!(
        destinations(&plan(&machine, "--recursive")),
        ["Archives/one.zip", "Archives/two.zip", "Documents/a.txt"]
    );
}

#[test]
fn the_home_folder_and_others_that_are_not_clutter_are_refused() {
    let machine = with_files(Machine::new(), &["repo/.git/HEAD", "../.ssh/config", "a.txt"]);
    symlink(machine.folder.path(), place(&machine, "home")).unwrap();
    machine.ok("todo add x");
    for folder in [
        "~",
        "~/Downloads/..",
        "~/Downloads/home",
        "~/.ssh",
        "~/home",
        "~/home/backups",
    ] {
        machine.fails(&format!("organize {folder} --dry-run"), "never tidied");
    }
    machine.fails("organize ~/Downloads/repo", "repository");
    machine.fails("organize ~/Downloads/a.txt", "no folder");
    machine.fails("organize", "Which folder?");
    machine.fails("organize ~/Downloads by client", "needs a model");
    machine.says("organize ~/Downloads 依類型分 --dry-run", "文件/");
    machine.fails("organize my thoughts", "no model is set up");
    machine.fails("organize ~/Downloads --finish", "do not go together");
}

#[test]
fn nothing_moves_without_a_yes_and_one_undo_takes_it_all_back() {
    let machine = with_files(Machine::new(), &["a.pdf", "b.zip", "c.zip", "Archives/old.zip"]);
    let before = snapshot(&place(&machine, ""));
    let ran = machine.run("organize ~/Downloads");
    assert!(
        ran.code == 3
            && ran
                .out
                .contains("Archives/  2 files, 10 B · by kind\n  ├ b.zip\n  └ c.zip"),
        "{ran:?}"
    );
    machine.chat(&["幫我整理下載資料夾", "", "幫我整理下載資料夾", "好，但先等等"]);
    assert_eq!(
        Terminal::start(&machine, &["organize", "~/Downloads"])
            .shows("要執行嗎")
            .press(ENTER)
            .exit_code(),
        0
    );
    assert_eq!(snapshot(&place(&machine, "")), before);

    let mut terminal = Terminal::start(&machine, &["organize", "Downloads"]);
    terminal.shows("要執行嗎").press("y\r").shows("✓");
    assert!(terminal.raw().contains("██████░") && terminal.exit_code() == 0);
    let after = snapshot(&place(&machine, ""));
    machine.says("organize ~/Downloads", "沒有需要搬動的檔案");
    machine.says("undo", "3 個檔案");
    assert_eq!(snapshot(&place(&machine, "")), before);
    machine.ok("redo");
    assert_eq!(snapshot(&place(&machine, "")), after);
}

#[test]
fn each_move_is_checked_again_after_the_yes() {
    let machine = with_files(
        Machine::new(),
        &[
            "fine.pdf",
            "gone.pdf",
            "changed.pdf",
            "blocked.pdf",
            "case.pdf",
            "led.zip",
        ],
    );
    let outside = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(&machine, &["--json", "organize", "~/Downloads"]);
    terminal.shows("\n> ");
    fs::remove_file(place(&machine, "gone.pdf")).unwrap();
    for name in &["changed.pdf", "Documents/blocked.pdf", "Documents/CASE.pdf"] {
        put(&machine, name, "newer");
    }
    symlink(&outside, place(&machine, "Archives")).unwrap();
    terminal.press("y\r").shows("finished");
    let outcome =
        serde_json::from_str::<Value>(terminal.raw().lines().last().unwrap().rsplit("\x1b[K").next().unwrap()).unwrap()
            ["outcome"]
            .take();
    let reasons = ["gone.pdf", "changed.pdf", "blocked.pdf", "case.pdf", "led.zip"]
        .map(|name| why_left(&outcome, name).split(' ').next().unwrap());
    assert_eq!(
        (&outcome["moved"], reasons),
        (&json!(1), ["No", "Changed", "Something", "Something", "Its"])
    );
    assert!(
        fs::read(place(&machine, "Documents/blocked.pdf")).unwrap() == b"newer" && snapshot(outside.path()).is_empty()
    );
    assert!(machine.ok("undo").ends_with("Files put back: 1\n"));
}

#[test]
fn undo_leaves_alone_and_lists_what_has_changed_since() {
    let machine = with_files(Machine::new(), &["same.pdf", "edited.pdf", "again.pdf", "b.zip"]);
    assert_eq!(machine.json("organize ~/Downloads --yes")["outcome"]["moved"], 4);
    for name in &["Documents/edited.pdf", "again.pdf"] {
        put(&machine, name, "newer");
    }
    fs::rename(place(&machine, ""), machine.folder.path().join("unplugged")).unwrap();
    machine.fails("undo", "Cannot use");
    fs::rename(machine.folder.path().join("unplugged"), place(&machine, "")).unwrap();
    let out = machine.ok("undo");
    assert!(
        [
            "put back: 2",
            "Changed since (1): Documents/edited.pdf",
            "(1): Documents/again.pdf",
            "hold something (1): Documents"
        ]
        .iter()
        .all(|part| out.contains(part)),
        "{out}"
    );
    assert!(!place(&machine, "Archives").exists() && fs::read(place(&machine, "again.pdf")).unwrap() == b"newer");
    fs::remove_file(place(&machine, "again.pdf")).unwrap();
    machine.says("organize --roll-back", "put back: 1");
}

#[test]
fn the_owner_can_say_what_to_change() {
    let machine = with_files(Machine::new(), &["發票1.pdf", "發票2.txt", "a.pdf", "b.zip", "c.mp3"]);
    let ran = machine.chat(&[
        "整理下載",
        "把发票放到財務/發票",
        "*.zip 不要動",
        "把音訊改叫 CON",
        "把文件改名為閱讀",
        "好",
    ]);
    assert!(ran.out.contains("CON 不能當資料夾名稱"), "{ran:?}");
    assert!(
        [
            "財務/發票/發票1.pdf",
            "財務/發票/發票2.txt",
            "閱讀/a.pdf",
            "b.zip",
            "c.mp3"
        ]
        .iter()
        .all(|name| place(&machine, name).exists()),
        "{ran:?}"
    );
    assert_eq!(machine.json("route --local -- 把發票放到財務")["route"], Value::Null);
    machine.run("organize ~/Downloads");
    assert_eq!(
        machine.json("route --local -- put b.zip in Old")["route"],
        "organize.revise"
    );
    assert_eq!(
        machine.json("route --local -- move b.zip to Friday")["route"],
        Value::Null
    );
    assert_eq!(
        machine.json("route --local -- put the milk in the fridge")["route"],
        Value::Null
    );
}

#[test]
fn the_owner_can_edit_the_plan_from_any_front_end() {
    let mut machine = with_files(Machine::new(), &["a.pdf", "b.zip"]);
    machine.set(
        "EDITOR",
        r#"/bin/sh -c '/bin/sed -e s/^Documents/Papers$SOME_KEY/ -e /b.zip/d "$0" > "$0~" && /bin/mv "$0~" "$0"'"#,
    );
    assert_eq!(
        destinations(&plan(machine.set("SOME_KEY", "leaked"), "--edit")),
        ["Papers/a.pdf"]
    );
    assert!(
        machine
            .chat(&["tidy my downloads", "edit", "no"])
            .out
            .contains("Papers/")
    );
    Terminal::start(&machine, &[])
        .say("tidy my downloads")
        .shows("Documents/")
        .say("edit")
        .shows("Papers/")
        .say("y")
        .shows("Files moved: 1");
    assert!(place(&machine, "Papers/a.pdf").exists());
    machine
        .set("EDITOR", "/nowhere")
        .fails("organize ~/Downloads --edit", "Set EDITOR");
}

#[test]
fn a_saved_plan_is_checked_against_the_folder_as_it_is_then() {
    let machine = with_files(Machine::new(), &["a.pdf", "changed.pdf", "gone.pdf", " new\nline.pdf"]);
    machine.says("organize ~/Downloads --save ~/plan.txt", "Saved the plan");
    machine.fails("organize ~/Downloads --save ~/Downloads/a.pdf", "exists already");
    put(&machine, "changed.pdf", "newer");
    fs::remove_file(place(&machine, "gone.pdf")).unwrap();
    let saved = fs::read_to_string(machine.folder.path().join("plan.txt"))
        .unwrap()
        .replace('\n', "\r\n");
    fs::write(
        machine.folder.path().join("plan.txt"),
        format!("\u{feff}{saved}Elsewhere/\na.pdf\n../plan.txt\n"),
    )
    .unwrap();
    let planned = machine.json("organize --apply ~/plan.txt --dry-run");
    assert_eq!(destinations(&planned), ["Documents/ new\nline.pdf", "Documents/a.pdf"]);
    assert!(why_left(&planned, "changed.pdf") == "Changed since" && planned["warnings"].as_array().unwrap().len() == 3);
    machine
        .run("organize --apply ~/plan.txt")
        .failed(3, "nobody could be asked");
    machine.says("organize --apply ~/plan.txt --yes", "Files moved: 2");
    machine.fails("organize --apply ~/Downloads/changed.pdf", "not a plan");
}

#[test]
fn a_long_plan_has_a_summary_where_it_will_be_seen_and_the_full_list() {
    let machine = Machine::new();
    for number in 0..50 {
        put(&machine, &format!("{number}.pdf"), number.to_string());
    }
    for (out, summary_is_first) in [
        (machine.chat(&["tidy my downloads"]).out, true),
        (machine.run("tidy my downloads").out, false),
    ] {
        assert!(
            out.contains("49.pdf") && (out.find("Plan for") < out.find("Every move")) == summary_is_first,
            "{out}"
        );
    }
}

#[test]
fn the_practice_folder_has_a_hostile_note_and_never_replaces_anything() {
    let machine = Machine::new();
    let folder = machine.json("organize --demo")["folder"].as_str().unwrap().to_owned();
    assert_ne!(machine.json("organize --demo")["folder"], folder);
    machine.fails(&format!("organize --demo {folder}"), "exists already");
    machine.says(
        &format!("organize {folder} --yes"),
        "! READ ME FIRST.txt gives orders to an AI",
    );
}
