//! Notion, against a fake that pages, limits and compares dates as its documentation says.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Method, Response, Uri};
use serde_json::{Value, json};

use crate::server::{Server, calls, serve, text};
use crate::support::{Machine, Ran};

const DATABASE: &str = "dddddddddddddddddddddddddddddddd";
const SOURCE: &str = "55555555555555555555555555555555";

#[derive(Default)]
struct State {
    rows: Vec<Value>,
    /// Statuses to give before anything else is done.
    troubles: Vec<u16>,
    writes: Vec<Value>,
}

fn row(number: usize, title: &str, due: Option<&str>, status: &str) -> Value {
    json!({"object": "page", "id": format!("{number:032x}"), "url": "https://notion.so/x", "properties": {
        "事項": {"type": "title", "title": [{"plain_text": title}]},
        "建立": {"type": "date", "date": {"start": "2020-01-01"}},
        "截止日": {"type": "date", "date": due.map(|start| json!({"start": start}))},
        "狀態": {"type": "status", "status": {"id": status, "name": status}},
        "備註": {"type": "rich_text", "rich_text": []},
    }})
}

/// A date without an offset is UTC, and a bare date in a filter covers that UTC day.
fn passes(row: &Value, condition: &Value) -> bool {
    let Some(start) = row["properties"][condition["property"].as_str().unwrap()]["date"]["start"].as_str() else {
        return false;
    };
    let day = start
        .parse::<jiff::Timestamp>()
        .map_or(start.to_owned(), |at| at.strftime("%F").to_string());
    let [(operator, bound)] = condition["date"].as_object().unwrap().iter().collect::<Vec<_>>()[..] else {
        panic!("one operator each")
    };
    match (operator.as_str(), bound.as_str().unwrap()) {
        ("on_or_after", bound) => *day >= *bound,
        ("on_or_before", bound) => *day <= *bound,
        (_, bound) => day == bound,
    }
}

fn answer(state: &mut State, method: &str, path: &str, body: Value) -> (u16, Value) {
    let mut columns = row(0, "", None, "")["properties"].take();
    columns["狀態"]["status"] =
        json!({"options": [{"name": "進行中"}], "groups": [{"option_ids": ["進行中"]}, {"option_ids": ["結案"]}]});
    let source =
        json!({"object": "data_source", "id": SOURCE, "title": [{"plain_text": "任務"}], "properties": columns});
    let runs = body["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(_, cell)| ["title", "rich_text"].map(|kind| cell[kind].as_array()))
        .flatten()
        .flatten();
    if body["page_size"].as_u64() > Some(100)
        || runs
            .clone()
            .any(|run| run["text"]["content"].as_str().unwrap().encode_utf16().count() > 2000)
    {
        return (400, json!({"code": "validation_error", "message": "over a limit"}));
    }
    match (method, &path.split('/').skip(1).collect::<Vec<_>>()[..]) {
        ("GET", ["databases", DATABASE]) => (200, json!({"data_sources": [{"id": SOURCE, "name": "任務"}]})),
        ("GET", ["data_sources", SOURCE]) => (200, source),
        ("POST", ["search"]) => (
            200,
            json!({"results": [source, {"object": "page", "id": DATABASE}, state.rows[0]]}),
        ),
        ("GET", ["pages", _, "markdown"]) => (200, json!({"markdown": "內文\n".repeat(3000) + "結尾"})),
        ("GET", ["pages", id]) if let Some(row) = state.rows.iter().find(|row| row["id"] == *id) => (200, row.clone()),
        ("POST", ["data_sources", SOURCE, "query"]) => {
            let conditions = body["filter"]["and"].as_array().into_iter().flatten();
            let all: Vec<_> = state
                .rows
                .iter()
                .filter(|row| conditions.clone().all(|condition| passes(row, condition)))
                .collect();
            let from: usize = body["start_cursor"]
                .as_str()
                .map_or(0, |cursor| cursor.parse().unwrap());
            let end = all.len().min(10_000);
            let to = all.len().min(from + 100);
            let status = if all.len() > 10_000 && to == end {
                "incomplete"
            } else {
                "complete"
            };
            (
                200,
                json!({"results": all[from..to], "has_more": to < end, "next_cursor": to.to_string(), "request_status": {"type": status}}),
            )
        }
        ("POST", ["pages"]) | ("PATCH", ["pages", _] | ["data_sources", SOURCE]) => {
            state.writes.push(body.clone());
            (200, state.rows[0].clone())
        }
        _ => (404, json!({"code": "object_not_found"})),
    }
}

struct Workspace {
    state: Arc<Mutex<State>>,
    model: Server,
    machine: Machine,
}

impl Workspace {
    fn new(rows: Vec<Value>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Server::start();
        let state = Arc::new(Mutex::new(State {
            rows,
            ..State::default()
        }));
        let machine = Machine::with_model(&model);
        machine.ok(&format!(
            "config set notion.api_url http://{}",
            listener.local_addr().unwrap()
        ));
        machine.ok("config set notion.token TOKEN");
        machine.ok(&format!(
            "config set notion.tasks https://www.notion.so/me/Tasks-{DATABASE}?v={SOURCE}"
        ));
        let shared = state.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            assert!(headers["authorization"] == "Bearer TOKEN" && headers["notion-version"] == "2026-03-11");
            let mut state = shared.lock().unwrap();
            let trouble = (method != Method::GET)
                .then(|| state.troubles.pop())
                .flatten()
                .map(|status| (status, json!({})));
            let (status, reply) = trouble.unwrap_or_else(|| {
                answer(
                    &mut state,
                    method.as_str(),
                    uri.path(),
                    serde_json::from_str(&body).unwrap_or_default(),
                )
            });
            Response::builder()
                .status(status)
                .header("retry-after", "0")
                .body(reply.to_string())
                .unwrap()
        };
        serve(listener, axum::Router::new().fallback(handler));
        Self { state, model, machine }
    }

    fn chat(&self, made: &[(&str, Value)], answer: &str) -> Ran {
        self.model.will([calls(made), text("ok")]);
        self.machine
            .run_with(&["--json", "chat"], format!("see to that in Notion\n{answer}\n"))
    }
}

#[test]
fn what_is_due_today_is_right_at_any_hour_and_joins_the_brief() {
    let times = [
        "2026-12-23",
        "2026-12-22T16:30:00Z",
        "2026-12-23T23:59:00+08:00",
        "2026-12-22",
        "2026-12-24",
        "2026-12-22T15:59:00Z",
        "2026-12-23T16:00:00Z",
    ];
    let mut rows: Vec<_> = times
        .iter()
        .enumerate()
        .map(|(number, at)| row(number, if number < 3 { "YES" } else { "NO" }, Some(at), "進行中"))
        .collect();
    rows.extend([row(7, "NO", Some("2026-12-23"), "結案"), row(8, "NO", None, "進行中")]);
    rows.splice(
        0..0,
        (10..260).map(|number| row(number, "NO", Some("2026-12-22"), "進行中")),
    );
    let Workspace {
        mut machine,
        model,
        state,
    } = Workspace::new(rows);
    state.lock().unwrap().troubles = vec![429, 529];
    for time in ["12-23T04:30", "12-23T07:59", "12-23T23:50", "12-23T00:10"] {
        let out = machine.at(time).ok("Notion 今天到期的");
        assert!(out.matches("YES").count() == 3 && !out.contains("NO"), "{time}: {out}");
    }
    assert!(model.asked().is_empty());
    assert_eq!(machine.ok("今日簡報").matches("YES").count(), 3);
}

#[test]
fn reading_pages_through_long_results_and_says_when_notion_stopped() {
    let workspace = Workspace::new(
        (0..10_001)
            .map(|number| row(number, &format!("第{number}筆"), None, "進行中"))
            .collect(),
    );
    let made = [
        ("search_notion", json!({"query": "任務"})),
        ("query_notion", json!({"database": SOURCE, "containing": "第999"})),
        ("read_notion_page", json!({"id": SOURCE, "page": 4})),
        ("query_notion", json!({"database": "0".repeat(32)})),
    ];
    let seen: Vec<Value> = workspace
        .chat(&made, "")
        .events("tool_result")
        .iter()
        .map(|event| event["result"].clone())
        .collect();
    assert_eq!(
        (&seen[0][0]["title"], &seen[0][2]["title"], &seen[1]["total"]),
        (&json!("任務"), &json!("第0筆"), &json!(11))
    );
    assert!(
        seen[1]["incomplete"].is_string()
            && seen[2]["text"].as_str().unwrap().ends_with("結尾")
            && seen[3].to_string().contains("not shared")
    );
}

#[test]
fn writes_ask_fit_each_column_and_are_never_sent_twice() {
    let workspace = Workspace::new(vec![row(1, "報稅", None, "進行中")]);
    let writes = || std::mem::take(&mut workspace.state.lock().unwrap().writes);
    let made = [
        (
            "add_notion_row",
            json!({"values": {"title": "新的", "截止日": "明天早上七點", "備註": "𠮷".repeat(1500)}}),
        ),
        (
            "update_notion_row",
            json!({"id": format!("{:032x}", 1), "values": r#"{"状态": "結案", "截止日": ""}"#}),
        ),
        ("add_notion_column", json!({"name": "金額", "kind": "number"})),
        ("add_notion_column", json!({"name": "備註", "kind": "number"})),
        ("add_notion_row", json!({"values": {"沒有": "x"}})),
    ];
    assert!(workspace.chat(&made, "no").events("ask").len() == 1 && writes().is_empty());
    let ran = workspace.chat(&made, "yes");
    let written = writes();
    assert!(
        written.len() == 3 && ran.out.contains("already") && ran.out.contains("The columns are"),
        "{ran:?}"
    );
    assert_eq!(
        (&written[0]["parent"], &written[0]["properties"]["截止日"]),
        (
            &json!({"data_source_id": SOURCE}),
            &json!({"date": {"start": "2026-12-24T07:00:00+08:00"}})
        )
    );
    assert_eq!(
        written[1]["properties"],
        json!({"狀態": {"status": {"name": "結案"}}, "截止日": {"date": null}})
    );
    assert_eq!(written[2], json!({"properties": {"金額": {"number": {}}}}));
    workspace.state.lock().unwrap().troubles = vec![500];
    assert!(workspace.chat(&made[..1], "yes").out.contains("look in Notion") && writes().is_empty());
}
