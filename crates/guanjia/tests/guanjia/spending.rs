//! Fallbacks, what the models used, and the daily caps.

use serde_json::json;

use crate::server::{Answer, Server, begun, calls, text};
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
    machine.ok("ponder this");
    machine
        .at("12-24T10:00")
        .set("GUANJIA_MODEL", "openai:unpriced")
        .ok("ponder that");
    let stats = machine.json("stats");
    let total = |name: &str, cost| json!({"name": name, "calls": 2, "input_tokens": 200, "output_tokens": 10, "cost_usd": cost});
    for (field, later, earlier) in [
        ("by_turn", "ponder that", "ponder this"),
        ("by_day", "2026-12-24", "2026-12-23"),
    ] {
        assert_eq!(stats[field], json!([total(later, None), total(earlier, Some(0.34))]));
    }
    assert!(
        stats["by_model"]
            .as_array()
            .unwrap()
            .contains(&total("openai:fake", Some(0.34)))
    );
    assert!(machine.ok("stats").contains("US$0.3400") && !machine.ok("stats --days 1").contains("ponder this"));
    machine.write("config.toml", "[prices]\n'openai:fake' = [1]");
    machine.run("stats").failed(0, "line 2: A price is written");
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
        for line in &["say one", "say two"] {
            machine.ok(line);
        }
        machine.fails("say three", cap);
        machine.says("good morning", "Today's cap has been reached");
        assert_eq!(server.asked().len(), 2);
        machine.at("12-24T00:01").ok("say three");
    }
}

/// Each reply of `server` then reports a million tokens.
fn use_a_million_tokens(server: &Server) {
    let reply = json!({"choices": [{"delta": {"content": "ok"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 999_000, "completion_tokens": 1000}});
    server.always(move |_| Answer::Body(format!("data: {reply}\n\ndata: [DONE]\n\n")));
}

#[test]
fn by_default_a_hosted_model_stops_at_the_dollar_cap_or_if_it_has_no_price_at_the_token_cap() {
    for (model, cap) in [
        ("openai:gpt-4o", "daily_usd"),
        ("openai:not-yet-priced", "daily_tokens"),
    ] {
        let server = Server::start();
        let mut machine = Machine::with_model(&server);
        machine.set("GUANJIA_MODEL", model).set("GUANJIA_API_KEY", "sk-test");
        use_a_million_tokens(&server);
        let refusal = (0..20).map(|_| machine.run("say something")).find(|ran| ran.code != 0);
        refusal.expect("20 million tokens passed").failed(1, cap);
        assert!(machine.run("doctor").out.contains(cap), "{model}");
    }
}

#[test]
fn a_model_on_this_machine_has_no_token_cap() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    use_a_million_tokens(&server);
    for _ in 0..4 {
        machine.says("say something", "ok");
    }
}

#[test]
fn a_call_that_breaks_off_is_charged_for_what_was_sent() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine
        .set("GUANJIA_MODEL", "openai:gpt-4o")
        .set("GUANJIA_API_KEY", "sk-test");
    server.always(|_| Answer::Body(begun("half a sen")));
    assert_eq!(machine.run("say something").code, 1);
    let today = machine.json("stats")["by_day"][0].take();
    assert!(
        today["calls"] == server.asked().len() && today["cost_usd"].as_f64().unwrap() > 0.0,
        "{today}"
    );
}
