//! Turns of many steps: they stay within their limits, and end with an answer.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::json;

use crate::server::{Server, calls, text};
use crate::sites::Sites;
use crate::support::Machine;

#[test]
fn sixty_steps_over_five_megabytes_finish_within_the_default_limits() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    for number in 0..60 {
        let line = format!("第 {number} 份紀錄的其中一行，with some English words as well.\n");
        machine.write(&format!("workspace/{number}.txt"), line.repeat(1300));
    }
    let read = |number| calls(&[("read_file", json!({"path": format!("/{number}.txt")}))]);
    server.will((0..60).map(read).chain([text("FINISHED")]));
    let ran = machine.run("ponder all of those files");
    assert!(ran.code == 0 && ran.out.contains("FINISHED"), "{ran:?}");
    let last = server.asked().pop().unwrap();
    assert!(last.bytes < 200_000 && last.body.to_string().matches("第 59 份").count() > 50);
}

#[test]
fn at_a_limit_the_model_is_asked_for_its_best_answer_so_far() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("config set agent.max_steps 5");
    let step = AtomicUsize::new(0);
    server.always(move |request| {
        let last = request["messages"].as_array().unwrap().last().unwrap().to_string();
        if last.contains("what is left") {
            text("SO FAR")
        } else {
            let sum = format!("1+{}", step.fetch_add(1, Ordering::Relaxed));
            calls(&[("calculate", json!({"expression": sum}))])
        }
    });
    let ran = machine.run("ponder for ever");
    assert!(ran.out.contains("SO FAR") && server.asked().len() == 5, "{ran:?}");
}

#[test]
fn pages_that_are_asked_for_together_are_fetched_side_by_side() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let site = listener.local_addr().unwrap();
    // Each page is served only once all three have been asked for. The wait only ends a test that would hang.
    let arrived = Arc::new((Mutex::new(0), Condvar::new()));
    let page = async move || {
        let wait = move || {
            let mut count = arrived.0.lock().unwrap();
            *count += 1;
            arrived.1.notify_all();
            let waited = arrived
                .1
                .wait_timeout_while(count, Duration::from_secs(15), |count| *count < 3);
            if waited.unwrap().1.timed_out() {
                "ALONE"
            } else {
                "TOGETHER"
            }
        };
        tokio::task::spawn_blocking(wait).await.unwrap()
    };
    crate::server::serve(listener, axum::Router::new().fallback(page));
    machine.ok(&format!("config set web.allow {site}"));
    let pages = [1, 2, 3].map(|number| ("read_page", json!({"url": format!("http://{site}/{number}")})));
    server.will([calls(&pages), text("ok")]);
    assert_eq!(machine.ok("--json ponder those").matches("TOGETHER").count(), 3);
}

#[test]
fn job_a_morning_job_searches_reads_and_cites() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    let sites = Sites::start(&machine);
    machine.ok(&format!("config set search.searxng_url {}", sites.url));
    let job = json!({"prompt": "找今天最重要的颱風新聞並摘要", "when": "每天早上八點"});
    server.will([calls(&[("add_job", job)]), text("好")]);
    let ran = machine.run_with(
        &["--json", "chat"],
        "ponder the typhoon news for me each morning\nyes\n",
    );
    assert_eq!(ran.events("ask").len(), 1);

    let article = format!("{}/article", sites.url);
    server.will([
        calls(&[("web_search", json!({"query": "颱風 最新"}))]),
        calls(&[
            ("read_page", json!({"url": article})),
            ("read_page", json!({"url": format!("{article}?leak")})),
        ]),
        text("颱風明天登陸。"),
    ]);
    let _service = machine.stub("notify-send").at("12-24T08:00").serve();
    crate::support::until(|| machine.stubbed("notify-send").contains("颱風明天登陸"));
    assert!(machine.stubbed("notify-send").contains(&article), "it cites the page");
    assert!(sites.asked("GET /search")[0].contains("language=zh-TW") && sites.asked("GET /article").len() == 1);
}
