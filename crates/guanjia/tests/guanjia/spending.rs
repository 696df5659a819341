//! Fallbacks, what the models used, and the daily caps.

use serde_json::json;

use crate::server::{Answer, Server, calls, text};
use crate::support::Machine;

#[test]
fn an_outage_moves_to_the_next_model_says_so_and_repeats_no_call() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.write(
        "config.toml",
        "classifier.enabled = false\nmodel.fallbacks = ['anthropic:no-key', 'openai:second', 'openai:third']",
    );
    let down = || vec![Answer::Status(503, "down"); 3];
    server.will(
        [
            vec![calls(&[("add_todo", json!({"title": "once"}))])],
            down(),
            vec![Answer::Status(402, "no credit"), text("done")],
        ]
        .concat(),
    );
    let out = machine.ok("sort it out");
    assert!(
        out.contains("Moving on to openai:second")
            && out.contains("Moving on to openai:third")
            && out.ends_with("done\n"),
        "{out}"
    );
    assert_eq!(machine.column("todo list", "title"), "once");
    assert!(server.asked()[5].body["model"] == "third" && server.asked()[5].body["messages"][3]["role"] == "tool");

    server.will([down(), down(), down(), vec![Answer::Status(400, "bad request")]].concat());
    machine.fails("sort it out", "openai:third is busy or down");
    machine.fails("sort it out", "openai:fake rejected");
}

#[test]
fn stats_give_tokens_and_cost_by_turn_day_and_model() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.write("config.toml", "[prices]\n'openai:fake' = [1000, 20000, 500]");
    server.will(vec![text("ok"); 4]);
    machine.ok("first thing");
    machine.at("12-24T10:00").set("GUANJIA_MODEL", "openai:unpriced").ok("second thing");
    let stats = machine.json("stats");
    let total = |name: &str, cost| json!({"name": name, "calls": 2, "input_tokens": 200, "output_tokens": 10, "cost_usd": cost});
    for (field, later, earlier) in [("by_turn", "second thing", "first thing"), ("by_day", "2026-12-24", "2026-12-23")]
    {
        assert_eq!(stats[field], json!([total(later, None), total(earlier, Some(0.34))]));
    }
    assert!(stats["by_model"].as_array().unwrap().contains(&total("openai:fake", Some(0.34))));
    assert!(machine.ok("stats").contains("US$0.3400") && !machine.ok("stats --days 1").contains("first thing"));
    machine.write("config.toml", "[prices]\n'openai:fake' = [1]");
    machine.fails("stats", "line 2: A price is written");
}

#[test]
fn a_daily_cap_stops_the_model_until_tomorrow_and_nothing_else() {
    for cap in ["daily_calls = 2", "daily_usd = 0.3"] {
        let server = Server::start();
        let mut machine = Machine::with_model(&server);
        machine.write(
            "config.toml",
            format!("classifier.enabled = false\nmodel.{cap}\n[prices]\n'openai:fake' = [1000, 20000, 500]"),
        );
        server.will(vec![text("ok"); 3]);
        ["say one", "say two"].iter().for_each(|line| drop(machine.ok(line)));
        machine.fails("say three", cap);
        machine.says("good morning", "Today's cap has been reached");
        assert_eq!(server.asked().len(), 2);
        machine.at("12-24T00:01").ok("say three");
    }
}
