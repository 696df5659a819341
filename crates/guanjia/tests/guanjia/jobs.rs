//! Jobs: saved on a yes, run unattended under the gate, and paused when they keep failing.

use serde_json::json;

use crate::server::{Answer, Server, begun, calls, text};
use crate::support::{Machine, until};

/// Runs the service at `time` until it has nothing left to do, and returns what the desktop was shown.
fn served_at(machine: &mut Machine, time: &str) -> String {
    let before = machine.stubbed("notify-send");
    let _service = machine.stub("notify-send").at(time).serve();
    let now = format!("unixepoch('2026-{time}+08:00')");
    let busy = format!(
        "SELECT (SELECT count(*) FROM jobs WHERE next_at <= {now}) + (SELECT count(*) FROM job_runs WHERE outcome = 'waiting') + (SELECT count(*) FROM outbox)"
    );
    until(|| machine.count(&busy) == 0);
    machine.stubbed("notify-send").replacen(&before, "", 1)
}

fn add(machine: &Machine, prompt: &str, when: &str) {
    let ran = machine.run_with(&["job", "add", prompt, "--when", when, "--yes"], "");
    assert_eq!(ran.code, 0, "{ran:?}");
}

#[test]
fn a_job_is_shown_in_full_and_saved_only_on_a_yes() {
    let mut machine = Machine::new();
    let said = "每天早上七點給我今日簡報";
    assert!(machine.run(said).code == 3 && machine.json("job list") == json!([]));
    let ran = machine.chat(&[said, "好", "暫停它", "恢復排程 1", "把排程 1 改成每天早上八點", "好"]);
    assert!(
        [
            "12-24（週四）07:00",
            "12-26（週六）07:00",
            "不需要模型",
            "service install",
            "暫停中"
        ]
        .iter()
        .all(|words| ran.out.contains(words)),
        "{ran:?}"
    );
    assert_eq!(machine.column("job list", "next"), "2026-12-24T08:00:00+08:00");
    machine.ok("todo add 報稅");
    assert!(served_at(&mut machine, "12-24T08:00").contains("報稅"));
    machine.says("job run 1", "報稅");
    assert_eq!(machine.column("job history", "by_hand"), "true false");
    machine.ok("job delete 1");
    machine.ok("undo");
    assert_eq!(machine.column("job list", "next"), "2026-12-25T08:00:00+08:00");
}

#[test]
fn cron_lines_work_and_what_could_never_run_is_refused() {
    let machine = Machine::new();
    add(&machine, "1+1", "30 8 * * 1-5");
    add(&machine, "1+1", "@monthly");
    assert_eq!(
        machine.column("job list", "next"),
        "2026-12-24T08:30:00+08:00 2027-01-01T00:00:00+08:00"
    );
    for (prompt, when, why) in [
        ("1+1", "61 * * * *", "not a cron line"),
        ("1+1", "* * * * * *", "not a cron line"),
        ("1+1", "0 0 30 2 *", "no time still to come"),
        ("1+1", "yesterday 9am", "no time still to come"),
        ("add milk to my shopping list", "every day", "can only read"),
        (&"x".repeat(4001), "every day", "4000"),
    ] {
        machine
            .run_with(&["job", "add", prompt, "--when", when, "--yes"], "")
            .failed(1, why);
    }
}

#[test]
fn a_job_only_reads_and_keeps_to_its_own_limit() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    server.will([calls(&[(
        "add_job",
        json!({"prompt": "write me a pep talk", "when": "every day at 9am", "yes": true}),
    )])]);
    assert_eq!(machine.run("keep an eye on things for me").code, 3);
    add(&machine, "write me a pep talk", "every day at 9am");
    let forbidden = [
        ("add_job", json!({"prompt": "x", "when": "every day", "yes": true})),
        ("add_todo", json!({"title": "x"})),
        ("remember", json!({"text": "x"})),
        ("pause_job", json!({"id": "1"})),
        ("execute", json!({"command": "true"})),
        ("run_job", json!({"id": "1"})),
    ];
    server.will([
        calls(&[&forbidden[..], &[("list_todos", json!({}))]].concat()),
        text("**SUMMARY**"),
    ]);
    assert!(served_at(&mut machine, "12-24T09:00").contains("\nSUMMARY"));
    let told = server.asked().pop().unwrap().body.to_string();
    assert!(
        told.matches("nobody is present").count() == 5 && told.contains("no tool called run_job"),
        "{told}"
    );
    assert_eq!(machine.json("log").as_array().unwrap().len(), 1);
    machine.ok("job edit 1 --max-tokens 1000 --yes");
    assert!(served_at(&mut machine, "12-25T09:00").contains("1000 tokens") && server.asked().len() == 3);
}

#[test]
fn three_failures_in_a_row_pause_a_job_and_tell_the_owner() {
    let mut machine = Machine::new();
    add(&machine, "write me a pep talk", "every day at 9am");
    let told = ["12-24T09:00", "12-25T09:00", "12-26T09:00", "12-27T09:00"].map(|time| served_at(&mut machine, time));
    assert!(
        told[0].contains("needs a model")
            && !told[1].contains("paused")
            && told[2].contains("paused")
            && told[3].is_empty(),
        "{told:?}"
    );
    assert_eq!(machine.column("job list", "state"), "failing");
    machine.says("resume job 1", "2026-12-28");
}

#[test]
fn after_a_sleep_only_the_latest_time_runs_and_only_within_its_grace() {
    let mut machine = Machine::new();
    add(&machine, "6*7", "every day at 9am");
    let late = served_at(&mut machine, "12-26T10:00");
    assert!(late.matches("42").count() == 1 && late.contains("Late"), "{late}");
    let missed = served_at(&mut machine, "12-27T20:00");
    assert!(!missed.contains("42") && missed.contains("was not run"), "{missed}");
    assert_eq!(machine.column("job history 1", "outcome"), "missed done missed missed");
}

#[test]
fn a_run_that_is_killed_is_begun_again_and_reported_once() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    add(&machine, "write me a pep talk", "every day at 9am");
    server.will([Answer::Stall(begun("…")), text("SUMMARY")]);
    let service = machine.at("12-24T09:00").serve();
    until(|| server.asked().len() == 1);
    drop(service);
    assert_eq!(served_at(&mut machine, "12-24T09:01").matches("SUMMARY").count(), 1);
    assert_eq!(machine.column("job history", "outcome"), "done");
}

#[test]
fn a_run_that_meets_an_outage_is_tried_again_before_anyone_is_told() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    add(&machine, "write me a pep talk", "every day at 9am");
    let service = machine
        .set("GUANJIA_BASE_URL", crate::support::DEAD)
        .at("12-24T09:00")
        .serve();
    until(|| machine.count("SELECT count(*) FROM job_runs WHERE retries = 1") == 1);
    drop(service);
    server.will([text("SUMMARY")]);
    let told = served_at(
        machine.set("GUANJIA_BASE_URL", &format!("{}/v1", server.url)),
        "12-24T09:02",
    );
    assert!(told.contains("SUMMARY") && !told.contains("failed"), "{told}");
}
