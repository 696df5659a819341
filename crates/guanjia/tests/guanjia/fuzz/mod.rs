//! The parsers that we wrote, on damaged input: none may panic.

mod mutate;

use guanjia_engine::routing::own_phrase_faults;
use guanjia_engine::{Assistant, Call, Conversation, FrontEnd, Input, Participant, Party, Status};
use guanjia_models::{Backend, Block, Cancel};
use mutate::fuzz;
use serde_json::{Value, json};

use crate::messages::files;
use crate::support::{Machine, repository};

fn read_all(folder: &str, ending: &str) -> Vec<String> {
    let mut paths = files(&repository(folder), ending);
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

fn owned(seeds: &[&str]) -> Vec<String> {
    seeds.iter().map(|seed| (*seed).to_owned()).collect()
}

fn sentences() -> Vec<String> {
    let said = |line: &str| Some(line.parse::<Value>().ok()?["say"].as_str()?.to_owned());
    read_all("crates", "cases.jsonl")
        .concat()
        .lines()
        .filter_map(said)
        .collect()
}

fn times() -> Vec<String> {
    let manual = read_all("docs", "times.md").concat();
    manual.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn talk(assistant: &Assistant) -> Conversation<'_> {
    Conversation::start(
        assistant,
        Participant {
            party: Party::Owner,
            front_end: FrontEnd::Script,
        },
    )
    .unwrap()
}

/// Makes the calls in a new database, which is only in memory, and says whether the first went well.
fn call(machine: &Machine, zone: &str, calls: &[(&str, Value)]) -> bool {
    let assistant = Assistant::in_memory(machine.dependencies(zone).unwrap()).unwrap();
    calls
        .iter()
        .map(|(tool, arguments)| make(&assistant, tool, arguments.clone()))
        .collect::<Vec<_>>()[0]
}

fn make(assistant: &Assistant, tool: &str, arguments: Value) -> bool {
    talk(assistant).send(Input::Call(Call::new(tool, arguments)), &Cancel::new(), &mut |_| {}) == Status::Ok
}

#[test]
fn times_in_every_tool_that_takes_one() {
    let machine = Machine::new();
    fuzz(60, &times(), |words, random| {
        let zone = random
            .choice(["Asia/Taipei", "America/Santiago", "Pacific/Kiritimati"])
            .unwrap();
        let new = json!({"title": "x", "when": words});
        let old = json!({"id": 1, "when": words});
        let plain = json!({"title": "x", "when": "每天八點"});
        let over = json!({"when": words});
        call(
            &machine,
            zone,
            &[
                ("when", json!({"text": words})),
                ("get_time", over.clone()),
                ("add_reminder", new.clone()),
                ("add_reminder", plain.clone()),
                ("move_reminder", old.clone()),
                ("snooze_reminder", json!({"id": 1, "delay": words})),
                ("skip_reminder", json!({"id": 1})),
                ("list_reminders", over.clone()),
                ("add_event", new),
                ("add_event", json!({"title": "x", "when": "明天八點", "length": words})),
                ("add_event", json!({"title": "x", "when": "明天八點", "alert": words})),
                ("move_event", old),
                ("list_events", over.clone()),
                ("add_todo", json!({"title": "x", "due": words})),
                ("add_todo", json!({"title": "x", "repeat": words})),
                ("add_todo", json!({"title": "x", "estimate": words})),
                ("postpone_todo", json!({"id": 1, "to": words})),
                ("plan_todos", over.clone()),
                ("complete_todo", json!({"id": 1})),
                ("find_free_time", over),
                ("review", json!({"period": words})),
                ("search_past", json!({"words": "x", "period": words})),
                ("add_job", json!({"prompt": "1+1", "when": words, "yes": true})),
            ],
        )
    });
}

#[test]
fn times_alone() {
    let now = "2026-12-31T23:30[America/New_York]".parse().unwrap();
    let reader = guanjia_when::Reader::new(jiff::ZonedDateTime::clone(&now), Default::default());
    fuzz(2000, &times(), |words, _| {
        let _ = (
            reader.read(words),
            reader.schedule(words),
            reader.reschedule(words, &now),
            reader.deadline(words),
        );
        assert!(
            guanjia_when::prefixes(words)
                .iter()
                .all(|prefix| words.is_char_boundary(prefix.len))
        );
        reader.read(words).is_ok()
    });
}

#[test]
fn sentences_and_sums() {
    let machine = Machine::new();
    let assistant = Assistant::in_memory(machine.dependencies("Asia/Taipei").unwrap()).unwrap();
    fuzz(150, &sentences(), |sentence, _| {
        make(&assistant, "calculate", json!({"expression": sentence}));
        make(&assistant, "search_past", json!({"words": sentence}));
        talk(&assistant)
            .explain(sentence, None)
            .is_ok_and(|way| way.route.is_some())
    });
}

#[test]
fn an_owners_phrases() {
    let machine = Machine::new();
    let sentences = sentences();
    let mut templates: Vec<_> = read_all("crates", ".phrases")
        .concat()
        .lines()
        .map(|line| line.replace(['<', '>'], ""))
        .collect();
    let with_slots = [
        "[把]({id:number}|{id:nth todo}|[它]{id:it todo})(改到|延到){when:day|span|hour}[好了]",
        "(show|list) [my ]{list without <a-time>} list[,] !(and) {x:raw}{done=true}",
        "any (過期|逾期){overdue=true} + 待辦|事 + <asks>|{when:time}|{place:place}",
        "!!(\\~|/){words:<not-a-thing>}\\,{when:repeat}",
    ];
    templates.extend(with_slots.repeat(10).into_iter().map(str::to_owned));
    fuzz(60, &templates, |template, random| {
        machine.write("config.toml", format!("[phrases]\n'todo.list' = [{}]", json!(template)));
        let parts = machine
            .dependencies("Asia/Taipei")
            .ok()
            .filter(|parts| own_phrase_faults(&parts.registry, &parts.config, &parts.home.config_file()).is_empty());
        let sentence = random.choice(&sentences).unwrap();
        parts.is_some_and(|parts| {
            talk(&Assistant::in_memory(parts).unwrap())
                .explain(sentence, None)
                .is_ok()
        })
    });
}

#[test]
fn models_streams() {
    fuzz(
        300,
        &read_all("crates/models/tests/models/wire", ""),
        |stream, random| {
            let is_read = |backend| {
                let mut read = [usize::MAX, random.usize(1..200)].into_iter().map(|size| {
                    guanjia_models::decode(backend, stream.as_bytes().chunks(size))
                        .map(|reply| Block::text_of(&reply.blocks))
                });
                let whole = read.next().unwrap();
                assert_eq!(read.next().unwrap(), whole);
                whole.is_ok()
            };
            Backend::ALL.map(is_read).contains(&true)
        },
    );
}

#[test]
fn plans_to_tidy() {
    let machine = Machine::new();
    for name in &["a.pdf", "b 2.jpg", "舊/c.txt"] {
        machine.write(&format!("../files/{name}"), name);
    }
    let root = machine.folder.path().join("files");
    let file = machine.folder.path().join("plan.txt");
    let plan =
        "文件/發票/  // why\n    a.pdf  // 5 1767225600 0\n    舊/c.txt\n\nPhotos/2026/\n    b 2.jpg\n    \\x41.pdf\n";
    fuzz(100, &owned(&[plan]), |plan, _| {
        std::fs::write(&file, format!("{}\n{plan}", root.display())).unwrap();
        call(
            &machine,
            "UTC",
            &[("organize", json!({"apply": file, "dry_run": true}))],
        )
    });
}

#[test]
fn imports() {
    let machine = Machine::new();
    let seeds = [
        "待辦\n標題;優先順序;截止日期;是否完成;completed_at\n\"報;稅\";高;民國116年1月31日 下午3:00;是;116/1/30\nx;low;31 Jan 2027;0;\n",
        "title,due,created_at,note\nx,2027-01-31T09:00:00+08:00,2026/1/2 9:05,\"a\"\"b\nc\"\n",
        r#"[{"id": 1, "title": "x", "priority": "中", "due": "2027-01-31", "done": true, "created_at": "2026-12-01T10:00:00"}]"#,
        "---\nname: 'a''b'\ndescription: >-\n  two\n  lines\n---\n# 關於\n- 喜歡茶。\n§\n住在台中；",
    ];
    fuzz(100, &owned(&seeds), |content, _| {
        let _ = std::fs::remove_dir_all(machine.file("skills"));
        let names = ["todos.csv", "todos.json", "other/USER.md", "other/skills/a/SKILL.md"];
        for name in &names {
            machine.write(&format!("../{name}"), content);
        }
        let import = |name: &str| {
            (
                "import_data",
                json!({"path": machine.folder.path().join(name), "yes": true}),
            )
        };
        call(
            &machine,
            "Asia/Taipei",
            &[
                import("todos.csv"),
                import("todos.json"),
                import("other"),
                ("list_todos", json!({"all": true})),
            ],
        )
    });
}

#[test]
fn calendars() {
    let machine = Machine::new();
    let zone = "BEGIN:VTIMEZONE\nTZID:Own\nBEGIN:DAYLIGHT\nDTSTART:19700308T020000\nTZOFFSETFROM:-0500\nTZOFFSETTO:-0400\n\
        RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=2SU\nEND:DAYLIGHT\nEND:VTIMEZONE\n";
    let events = [
        "DTSTART;TZID=Own:20261201T090000\nDURATION:P1DT1H30M\nRRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=-1FR,MO;BYSETPOS=1;COUNT=9",
        "DTSTART;VALUE=DATE:20240229\nDTEND;VALUE=DATE:20240302\nRRULE:FREQ=YEARLY;BYWEEKNO=1;BYYEARDAY=-2;UNTIL=20300101",
        "DTSTART:20261222T010000Z\nRRULE:FREQ=HOURLY;INTERVAL=5;BYHOUR=1,6;BYMINUTE=30;BYMONTHDAY=23\nEXDATE:20261223T010000Z",
        "DTSTART:20261222T010000\nRDATE;VALUE=PERIOD:20261224T010000Z/PT2H\nRECURRENCE-ID;RANGE=THISANDFUTURE:20261222T010000",
    ];
    let seeds = events.map(|event| format!("{zone}BEGIN:VEVENT\nUID:1\nSUMMARY:會\\,議\n{event}\nEND:VEVENT"));
    fuzz(100, &seeds, |content, _| {
        machine.write("own.ics", format!("BEGIN:VCALENDAR\n{content}\nEND:VCALENDAR\n"));
        let listing = ("list_events", json!({"from": "2026-12-01", "to": "2027-03-31"}));
        call(
            &machine,
            "Asia/Taipei",
            &[("add_calendar", json!({"source": machine.file("own.ics")})), listing],
        )
    });
}
