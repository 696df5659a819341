//! Kills at random points in a mixed workload, and every front end on one home at once.

use std::io::Write;
use std::time::Instant;

use serde_json::{Value, json};

use crate::server::{Answer, Server, calls, text};
use crate::support::{Machine, finish, rounds, until};
use crate::terminal::Terminal;

/// A model that, told to "juggle NAME", adds a todo and writes a file; or to "drop NAME", deletes that todo.
fn assistant(request: &Value) -> Answer {
    let last = request["messages"].as_array().unwrap().last().unwrap()["content"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    match last["text"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()[..]
    {
        ["juggle", name, ..] => calls(&[
            ("add_todo", json!({"title": name})),
            ("write_file", json!({"path": name, "content": name})),
        ]),
        ["drop", name, ..] => calls(&[("delete_todo", json!({"id": name}))]),
        _ => text("STILL-HERE"),
    }
}

/// Its model is behind the fake that rejects any history that Anthropic's server would.
fn machine_with_model() -> (Server, Machine) {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine
        .set("GUANJIA_MODEL", "anthropic:fake")
        .set("GUANJIA_BASE_URL", &server.url)
        .set("GUANJIA_API_KEY", "x");
    machine.stub("notify-send").ok("config set model.daily_calls 1000000");
    server.always(assistant);
    (server, machine)
}

fn workload(round: u64, random: &mut fastrand::Rng) -> String {
    let name = |kind: &str| format!("{kind}x{round}x");
    let mut steps = [
        format!("新增待辦 {}", name("kept")),
        format!("明天八點提醒我{}", name("keptreminder")),
        format!("記住我喜歡{}", name("keptfact")),
        format!("add {} to my calendar tomorrow at 3pm", name("keptevent")),
        format!("juggle {}", name("keptbymodel")),
        format!("新增待辦 {0}\ndrop {0}\nyes", name("dropped")),
        format!("新增待辦 {}\n復原", name("undone")),
        "/compact".to_owned(),
    ];
    random.shuffle(&mut steps);
    steps.join("\n") + "\n"
}

/// Checks that what a receipt says is so.
fn check(machine: &Machine, receipt: &Value) {
    let words = receipt["text"].as_str().unwrap().lines().next().unwrap();
    let name = words.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| {
        word.len() > 6 && word.ends_with('x') && word.contains(char::is_numeric) && word.starts_with(['k', 'd', 'u'])
    });
    let name = name.unwrap();
    let tool = receipt["tool"].as_str().unwrap();
    let count = |place: &str| machine.count(&format!("SELECT count(*) FROM {place} LIKE '%{name}%'"));
    assert_eq!(
        count(&format!(
            "entries WHERE action = {} AND tool = '{tool}' AND summary",
            receipt["action"]
        ))
        .min(1),
        1,
        "{words}"
    );
    match tool {
        "add_todo" if !name.starts_with("kept") => {}
        "add_todo" => assert_eq!(count("items WHERE title"), 1, "{words}"),
        "add_reminder" => assert_eq!(count("items WHERE title"), 1, "{words}"),
        "remember" => assert_eq!(count("facts WHERE text"), 1, "{words}"),
        "add_event" => assert_eq!(count("items WHERE title"), 1, "{words}"),
        "write_file" => assert_eq!(
            std::fs::read_to_string(machine.file("workspace").join(name)).unwrap(),
            name
        ),
        _ => assert_eq!(count("items WHERE title"), 0, "{words}"),
    }
}

/// `KILLS=1000` makes it a long run.
#[test]
fn a_kill_at_any_point_loses_nothing_that_was_acknowledged_and_the_conversation_resumes() {
    let (_server, machine) = machine_with_model();
    let mut random = fastrand::Rng::with_seed(10);
    let mut receipts = Vec::<Value>::new();
    let mut kills = 0;
    let mut whole = None;
    let mut service = machine.serve();
    for round in 0.. {
        let mut chat = machine.spawn(if round % 3 == 0 {
            &["--json", "chat"]
        } else {
            &["--json", "--continue", "chat"]
        });
        let started = Instant::now();
        chat.stdin
            .take()
            .unwrap()
            .write_all(workload(round, &mut random).as_bytes())
            .unwrap();
        // Some rounds run to their end, to see how long one takes.
        if let Some(whole) = whole.filter(|_| round % 50 != 0) {
            std::thread::sleep(std::time::Duration::mul_f64(whole, random.f64()));
            chat.kill().unwrap();
        }
        let ended = chat.wait_with_output().unwrap();
        if ended.status.success() {
            whole = Some(started.elapsed());
        }
        kills += u64::from(ended.status.code().is_none());
        let events: Vec<Value> = String::from_utf8_lossy(&ended.stdout)
            .lines()
            .filter_map(|line| line.parse().ok())
            .collect();
        assert!(
            ended.stderr.is_empty() && events.iter().all(|event| event["type"] != "error"),
            "{events:?}"
        );
        receipts.extend(events.into_iter().filter(|event| event["type"] == "receipt"));
        if round % 7 == 0 {
            drop(service);
            service = machine.serve();
        }
        machine.says("--continue are you there", "STILL-HERE");
        if kills == rounds("KILLS", 30) {
            break;
        }
    }
    println!("{kills} kills, {} receipts", receipts.len());
    assert!(receipts.len() as u64 > kills);
    for receipt in &receipts {
        check(&machine, receipt);
    }
    let unjournalled = "SELECT count(*) FROM items WHERE kind = 'todo' AND id NOT IN
        (SELECT changes ->> '$[0].data.after.id' FROM entries WHERE tool = 'add_todo')";
    assert_eq!(machine.count(unjournalled), 0);
    assert_eq!(
        machine.count("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'"),
        0
    );
}

#[test]
fn the_terminal_the_service_a_chat_and_single_commands_share_one_home() {
    const EACH: usize = 10;
    let (_server, machine) = machine_with_model();
    // A clock of its own for each process would disagree about what is due.
    let machine = &Machine {
        variables: machine
            .variables
            .into_iter()
            .filter(|(name, _)| *name != "GUANJIA_NOW")
            .collect(),
        ..machine
    };
    let _service = machine.serve();
    let each = |work: &mut dyn FnMut(usize)| (0..EACH).for_each(work);
    std::thread::scope(|threads| {
        threads.spawn(|| {
            let mut terminal = Terminal::start(machine, &[]);
            each(&mut |n| _ = terminal.idle().say(&format!("juggle terminal{n}")));
            until(|| machine.file(&format!("workspace/terminal{}", EACH - 1)).exists());
        });
        threads.spawn(|| {
            let mut chat = machine.spawn(&["chat"]);
            each(&mut |n| writeln!(chat.stdin.as_ref().unwrap(), "juggle chat{n}\n記一下gone{n}\n復原").unwrap());
            drop(chat.stdin.take());
            assert_eq!(finish(chat).out.matches("已復原").count(), EACH);
        });
        threads.spawn(|| each(&mut |n| drop(machine.ok(&format!("juggle command{n}")))));
        threads.spawn(|| each(&mut |n| drop(machine.ok(&format!("2秒後提醒我ring{n}")))));
        threads.spawn(|| each(&mut |n| drop(machine.ok(["search juggle", "backup"][n % 2]))));
    });
    let mut titles: Vec<_> = machine
        .column("todo list", "title")
        .split(' ')
        .map(str::to_owned)
        .collect();
    titles.sort();
    let expected = ["chat", "command", "terminal"]
        .iter()
        .flat_map(|who| (0..EACH).map(move |n| format!("{who}{n}")));
    assert_eq!(titles, expected.collect::<Vec<_>>());
    until(|| {
        machine.count("SELECT count(*) FROM items WHERE kind = 'reminder' AND next_at IS NOT NULL")
            + machine.count("SELECT count(*) FROM outbox")
            == 0
    });
    each(&mut |n| assert_eq!(machine.stubbed("notify-send").matches(&format!("ring{n}")).count(), 1));
}
