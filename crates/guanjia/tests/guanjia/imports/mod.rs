//! Files of todos and events as other programs write them, and as people save them again.

use serde_json::Value;

use crate::organizer::put;
use crate::support::{Machine, repository};

/// Each sample, and a line for each of its todos.
const TODO_FILES: [(&str, &[&str]); 10] = [
    ("import-ticktick.csv", &["換濾心 2027-01-05 家裡"]),
    ("import-todoist.csv", &["繳房租 2027-01-05"]),
    ("import-taskwarrior.json", &["Renew the bike lock 2027-01-05 12:00"]),
    (
        "import-google-takeout.json",
        &["Renew passport 2027-01-15 photos", "Call mum", "Pay tax done"],
    ),
    (
        "import-outlook.csv",
        &["Pay rent 2027-01-15 Home", "Wait", "Old 2026-12-15 done"],
    ),
    ("import-notion-range.csv", &["Trip 2027-01-10", "Trip2 2027-01-10"]),
    ("import-checklist.md", &["buy milk", "call mum done"]),
    ("import-vtodo.ics", &["Pay rent 2027-01-05"]),
    (
        "import-own-list.json",
        &["form 2026-12-30 15:00", "pay rent 2027-01-05 every month on the 5th 60"],
    ),
    (
        "import-repeat-column.csv",
        &["Pay rent 2027-01-05 15:00 every month on the 5th"],
    ),
];

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(repository("crates/guanjia/tests/guanjia/imports").join(name)).unwrap()
}

fn todos(machine: &Machine) -> Vec<String> {
    let line = |todo: &Value| {
        let fields = ["title", "due", "due_time", "list", "repeat", "estimate_minutes", "note"];
        let cells = fields.iter().map(|field| &todo[field]).filter(|cell| !cell.is_null());
        let mut words: Vec<String> = cells
            .map(|cell| cell.as_str().map_or(cell.to_string(), str::to_owned))
            .collect();
        if todo["done"] == true {
            words.push("done".to_owned());
        }
        words.join(" ")
    };
    machine
        .json("todo list --all")
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn imported(name: &str, content: impl AsRef<[u8]>) -> Machine {
    let machine = Machine::new();
    put(&machine, name, content);
    machine.ok(&format!("import ~/Downloads/{name} --yes"));
    machine
}

/// `text` as it is, as Notepad saves it in two encodings, and with blank lines around it.
fn saved_again(text: &str) -> [Vec<u8>; 4] {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        format!("\n{text}\n\n").into_bytes(),
        text.into_bytes(),
        windows.into_bytes(),
        utf16,
    ]
}

#[test]
fn each_programs_file_gives_its_todos_however_it_was_saved() {
    for (name, expected) in TODO_FILES {
        for form in saved_again(&String::from_utf8(sample(name)).unwrap()) {
            assert_eq!(
                todos(&imported(name, &form)),
                expected,
                "{name}: {}",
                String::from_utf8_lossy(&form)
            );
        }
    }
    assert_eq!(
        todos(&imported("excel.csv", sample("import-excel-no-year.csv"))),
        ["繳電費 2027-01-05"]
    );
    assert_eq!(
        todos(&imported("short.csv", sample("import-short-big5.csv"))),
        ["吃藥 2027-01-05"]
    );
}

#[test]
fn a_few_accented_letters_are_read_as_the_owners_part_of_the_world_saves_them() {
    for zone in ["Europe/London", "America/Chicago"] {
        let mut machine = Machine::new();
        put(&machine, "tasks.csv", b"task;note\nPay cr\xe8che;\xa3120");
        machine.set("TZ", zone).ok("import ~/Downloads/tasks.csv --yes");
        assert_eq!(todos(&machine), ["Pay crèche £120"]);
    }
}

#[test]
fn a_dash_is_an_empty_cell_and_midnight_is_a_whole_day_in_any_column() {
    let machine = imported("a.csv", "標題,截止時間,完成日期\n繳費,-,-\n報名,2027/01/05 00:00,N/A\n");
    assert_eq!(todos(&machine), ["報名 2027-01-05", "繳費"]);
}

#[test]
fn an_outlook_task_brings_its_reminder() {
    let machine = imported("tasks.csv", sample("import-outlook.csv"));
    assert_eq!(machine.column("reminder list", "at"), "2027-01-15T08:00:00+08:00");
    machine.ok("undo");
    assert_eq!(machine.column("reminder list", "at"), "");
}

#[test]
fn lists_and_spreadsheet_dates_are_read_as_people_write_them() {
    for (content, expected) in [
        ("買牛奶\n\n打給媽媽\n", ["買牛奶", "打給媽媽"]),
        ("1. buy milk\n2. call mum", ["buy milk", "call mum"]),
        (
            "- [ ] a\n\n<!-- Copy this:\n- [ ] example\n-->\n\n```\n- [ ] code\n```\n- [ ] b",
            ["a", "b"],
        ),
        ("待辦,金額\na,1\nb,2\n總計,", ["a", "b"]),
        // These three are workbooks, as they are turned into text.
        ("[Sheet 1]\n待辦\t金額\na\t1\nb\t2\n總計\n[Sheet 2]\n", ["a", "b"]),
        ("[Sheet 1]\na\n[Sheet 2]\n[Sheet 3]\nb\n", ["a", "b"]),
        (
            "[Sheet About]\nMade by me\n[Sheet Home]\ntask\tdue\na\t2027-01-05\n[Sheet Work]\n期限\t待辦\n2027-01-15\tb\n",
            ["a 2027-01-05", "b 2027-01-15"],
        ),
        (
            "// exported today\n[{\"title\": \"a\"}, {\"title\": \"b\"}]",
            ["a", "b"],
        ),
        (
            "TYPE,CONTENT,PRIORITY,INDENT\nsection,s,,\nTask.,a,4.0,1\ntask,b,4,1",
            ["a", "b"],
        ),
        (
            r#"{"kind": "tasks#tasks", "items": [{"title": "a", "status": "needsAction", "due": "2027-01-15T08:00:00+08:00"},
                {"title": "b", "status": "needsAction"}]}"#,
            ["a 2027-01-15", "b"],
        ),
        ("task,due\na,1/5/27\nb,1/15/27", ["a 2027-01-05", "b 2027-01-15"]),
        ("task;due\na;5.1.27\nb;15.1.27", ["a 2027-01-05", "b 2027-01-15"]),
        ("待辦\t期限\na\t12月31日\nb\t1月5日", ["a 2026-12-31", "b 2027-01-05"]),
    ] {
        assert_eq!(todos(&imported("todos", content)), expected, "{content}");
    }
}

#[test]
fn the_preview_names_a_column_that_is_not_used() {
    let machine = Machine::new();
    put(&machine, "todos.csv", "title,budget,empty\npaint,500,\n");
    let preview = machine.run("import ~/Downloads/todos.csv").out;
    assert!(preview.contains("not imported: budget\n"), "{preview}");
}

#[test]
fn an_open_row_is_not_taken_for_a_finished_todo_of_the_same_name() {
    let machine = imported("old.md", "- [x] pay rent");
    put(&machine, "new.md", "- [ ] pay rent");
    machine.ok("import ~/Downloads/new.md --yes");
    assert_eq!(todos(&machine), ["pay rent", "pay rent done"]);
}

#[test]
fn repeats_and_times_survive_our_own_sheet_and_list_in_either_language() {
    for language in ["en", "zh-TW"] {
        let mut old = Machine::new();
        old.set("GUANJIA_LANG", language);
        for (title, repeat) in [
            "每月5號",
            "每週一三五",
            "每兩週的週二",
            "每天",
            "每年3月1日",
            "每月最後一天",
            "每個工作日",
        ]
        .iter()
        .enumerate()
        {
            old.ok(&format!("todo add t{title} --repeat {repeat} --estimate 90分鐘"));
        }
        old.ok("todo add timed --due 明天下午三點");
        old.ok("export ~/out");
        let sheet = std::fs::read(old.folder.path().join("out/todos.csv")).unwrap();
        for content in [sheet, old.ok("--json todo list").into_bytes()] {
            let mut new = imported("todos", content);
            assert_eq!(todos(new.set("GUANJIA_LANG", language)), todos(&old));
        }
    }
}

fn starts(machine: &Machine) -> String {
    machine
        .column("agenda --from 2027-01-01 --to 2027-10-30", "start")
        .replace("T19:00:00+08:00", "")
}

#[test]
fn each_calendar_gives_its_events_whether_subscribed_to_or_copied() {
    let text = |name| String::from_utf8(sample(name)).unwrap();
    let misspelt = text("ics-stray-end-hides-events.ics").replacen("END:VEVENT", "END:VEVNT", 1);
    let month_end = text("ics-rscale.ics").replace("20260925", "20270131").replace(
        "RSCALE=CHINESE;FREQ=YEARLY",
        "RSCALE=GREGORIAN;FREQ=MONTHLY;COUNT=3;SKIP=BACKWARD",
    );
    for (content, expected) in [
        (text("ics-deleted-occurrence-returns.ics"), "2027-01-05 2027-01-19"),
        (
            text("ics-stray-end-hides-events.ics"),
            "2027-01-05 2027-01-06 2027-01-07",
        ),
        (misspelt, "2027-01-05 2027-01-06 2027-01-07"),
        (text("ics-rscale.ics"), "2027-09-15"),
        (month_end, "2027-01-31 2027-02-28 2027-03-31"),
    ] {
        for (form, command) in saved_again(&content)
            .iter()
            .zip(["calendar add", "import --yes"].iter().cycle())
        {
            let machine = Machine::new();
            put(&machine, "a.ics", form);
            machine.ok(&format!("{command} ~/Downloads/a.ics"));
            assert_eq!(starts(&machine), expected, "{command}: {content}");
        }
    }
}

#[test]
fn an_event_in_two_calendars_is_listed_once() {
    let machine = Machine::new();
    for name in ["mine.ics", "team.ics"] {
        put(&machine, name, sample("ics-shared-event-twice.ics"));
        machine.ok(&format!("calendar add ~/Downloads/{name}"));
    }
    assert_eq!(starts(&machine), "2027-01-05");
}

#[test]
fn importing_a_calendar_file_offers_a_copy_or_a_subscription() {
    let machine = Machine::new();
    put(&machine, "team.ics", sample("ics-shared-event-twice.ics"));
    let offer = machine.run("import ~/Downloads/team.ics");
    assert!(
        offer.code == 3 && offer.out.contains("部門週會") && offer.out.contains("--subscribe"),
        "{offer:?}"
    );
    machine.ok("import ~/Downloads/team.ics --subscribe");
    assert_eq!(
        (starts(&machine).as_str(), machine.count("SELECT count(*) FROM items")),
        ("2027-01-05", 0)
    );
}
