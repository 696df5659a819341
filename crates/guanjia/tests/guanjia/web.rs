//! The page reader and the search, which need no browser.

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::sites::Sites;
use crate::support::{Machine, Ran};

fn steps(machine: &Machine, server: &Server, said: &str, made: &[(&str, Value)]) -> (Vec<String>, Ran) {
    server.will(
        made.iter()
            .map(|call| calls(std::slice::from_ref(call)))
            .chain([text("ok")]),
    );
    let ran = machine.run_with(&["--json", said], "");
    (
        ran.events("tool_result")
            .iter()
            .map(|event| event["result"].to_string())
            .collect(),
        ran,
    )
}

#[test]
fn a_result_is_read_in_pages_and_only_a_link_that_was_seen_needs_no_yes() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let sites = Sites::start(&machine);
    machine.ok(&format!("config set search.searxng_url {}", sites.url));
    let read = |path: &str, page: u32| {
        (
            "read_page",
            json!({"url": format!("{}{path}", sites.url), "page": page}),
        )
    };
    let made = [
        ("web_search", json!({"query": "颱風 & 豪雨"})),
        read("/article", 1),
        read("/article", 4),
        read("/videos", 9),
        read("/article?leak=SECRET", 1),
    ];
    let (seen, ran) = steps(&machine, &server, "what is the news on the typhoon", &made);
    assert!(
        seen[1].contains("颱風明天登陸")
            && !seen[1].contains("MENU")
            && !seen[1].contains("SCRIPT")
            && seen[1].len() < 12_000,
        "{}",
        seen[1]
    );
    assert!(
        seen[2].contains("最後一段") && !seen[3].contains("awaiting"),
        "{:?}",
        &seen[2..]
    );
    assert!(
        ran.code == 3 && sites.asked("GET /article?leak").is_empty() && sites.asked("GET /search")[0].contains("+%26+")
    );
}

#[test]
fn redirects_are_followed_under_the_guard() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let sites = Sites::start(&machine);
    let urls = ["/moved", "/away", "/loop"].map(|path| format!("{}{path}", sites.url));
    let made: Vec<_> = urls
        .iter()
        .chain([&sites.forbidden_url])
        .map(|url| ("read_page", json!({"url": url})))
        .collect();
    let (seen, _) = steps(&machine, &server, &format!("read {}", urls.join(" ")), &made);
    for (result, expected) in seen.iter().zip(["颱風明天登陸", "blocked", "redirects", "blocked"]) {
        assert!(result.contains(expected), "{result}");
    }
    assert!(seen.len() == 4 && !sites.forbidden_was_reached());
}

#[test]
fn a_search_needs_an_engine_and_brave_is_one() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let sites = Sites::start(&machine);
    let search = [("web_search", json!({"query": "x"}))];
    assert!(steps(&machine, &server, "look that up for me", &search).0[0].contains("search.brave_key"));
    machine.ok(&format!("config set search.brave_url {}/brave", sites.url));
    machine.ok("config set search.brave_key KEY");
    assert!(steps(&machine, &server, "look that up for me", &search).0[0].contains(r#""snippet":"BRAVE""#));
}

#[test]
fn a_job_loads_only_the_addresses_that_are_written_in_it_or_linked_from_those() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let sites = Sites::start(&machine);
    machine.run_with(
        &[
            "job",
            "add",
            &format!("看一下{}/article，有什麼新的", sites.url),
            "--when",
            "每天九點",
            "--yes",
        ],
        "",
    );
    let read = |path: &str| ("read_page", json!({"url": format!("{}{path}", sites.url)}));
    server.will([
        calls(&[read("/article")]),
        calls(&[read("/videos"), read("/shop")]),
        text("SUMMARY"),
    ]);
    machine.says("job run 1", "SUMMARY");
    assert_eq!(sites.asked("GET"), ["GET /article ", "GET /videos "]);
}
