//! Calls Notion's HTTP API, and finds a database's data source (Notion's term for the table of rows in a database).
//! Every reply is recorded as outside text, which is text that neither the owner nor the program wrote.

use std::time::{Duration, Instant};

use guanjia_engine::Context;
use guanjia_engine::services::{cache, http};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::Fetch;
use serde_json::{Map, Value};

use super::settings;

const VERSION: &str = "2026-03-11";
const TIMEOUT: Duration = Duration::from_secs(30);
const RETRIES: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub(super) fn call(cx: &Context, method: &'static str, path: &str, body: Option<&Value>) -> Result<Value> {
    let not_set_up = || Error::new(ErrorKind::Config, msg!("notion-not-set-up"));
    let token = cx.config().get(settings::TOKEN).ok_or_else(not_set_up)?;
    let url = format!(
        "{}/{path}",
        cx.config()
            .get(settings::API_URL)
            .unwrap_or_default()
            .trim_end_matches('/')
    );
    let headers = vec![
        ("authorization", format!("Bearer {token}")),
        ("notion-version", VERSION.to_owned()),
        ("content-type", "application/json".to_owned()),
    ];
    let body = body.map(Value::to_string).unwrap_or_default().into();
    let fetch = Fetch {
        method,
        headers,
        body,
        ..Fetch::get(url.parse().map_err(|_| not_set_up())?, TIMEOUT)
    };
    cx.read_outside("Notion".to_owned());
    let mut tries = 0;
    loop {
        let response = http::send(cx, "Notion", &fetch)?;
        let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let wait = Duration::from_secs(
            response
                .header("retry-after")
                .and_then(|seconds| seconds.parse().ok())
                .unwrap_or(1 << tries),
        );
        // A write that got a server error may still have been made, so only a GET is retried after one. Any request is
        // retried after 429 or 529, which mean that it was turned away.
        let is_safe = matches!(response.status, 429 | 529) || (method == "GET" && matches!(response.status, 500 | 503));
        let said = text::shorten(&reply["message"].as_str().unwrap_or_default().replace(token, "…"), 300);
        let (kind, message) = match response.status {
            200 if reply.is_object() => return Ok(reply),
            _ if is_safe && tries < RETRIES && wait <= LONGEST_WAIT => {
                let started = Instant::now();
                while started.elapsed() < wait && !cx.is_cancelled() {
                    std::thread::sleep(Duration::from_millis(50));
                }
                tries += 1;
                continue;
            }
            401 => (ErrorKind::Config, msg!("notion-bad-token")),
            404 => (ErrorKind::NotFound, msg!("notion-not-shared")),
            status => (ErrorKind::Service, msg!("notion-refused", status = status, said = said)),
        };
        return Err(Error::new(kind, message));
    }
}

/// Returns the Notion id (32 hex digits) in `given`, which is either the id itself or a link whose path ends with it.
pub(super) fn id_in(given: &str) -> Result<String> {
    let path = given
        .trim()
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .replace('-', "")
        .to_lowercase();
    let id = path
        .len()
        .checked_sub(32)
        .and_then(|start| path.get(start..))
        .filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    id.map(str::to_owned)
        .ok_or_else(|| Error::invalid(msg!("notion-bad-id", text = text::shorten(given, 80))))
}

/// Returns the id of the database `given`, or else of the owner's task database.
pub(super) fn database(cx: &Context, given: Option<&str>) -> Result<String> {
    id_in(
        given
            .or(cx.config().get(settings::TASKS))
            .ok_or_else(|| Error::new(ErrorKind::Config, msg!("notion-no-tasks")))?,
    )
}

/// A database's data source: the id through which its rows are queried, and the definitions of its columns.
pub(super) struct Source {
    pub(super) id: String,
    pub(super) columns: Map<String, Value>,
}

impl Source {
    /// Fetches a data source. `id` is either its own id, as a search gives, or its database's id, as a link gives.
    pub(super) fn of(cx: &Context, id: &str) -> Result<Self> {
        let get = |id: &str| call(cx, "GET", &format!("data_sources/{id}"), None);
        let source = match get(id) {
            Err(error) if error.kind == ErrorKind::NotFound => {
                let database = call(cx, "GET", &format!("databases/{id}"), None)?;
                let sources: Vec<&Value> = items(&database["data_sources"]).collect();
                let [only] = sources[..] else {
                    let names: Vec<String> = sources
                        .iter()
                        .map(|one| format!("{} ({})", words(&one["name"]), words(&one["id"])))
                        .collect();
                    return Err(Error::new(
                        ErrorKind::Incomplete,
                        msg!("notion-several-sources", sources = names.join(", ")),
                    ));
                };
                get(&id_in(words(&only["id"]))?)?
            }
            other => other?,
        };
        remember_title(cx, id, &source);
        Ok(Self {
            id: id_in(words(&source["id"]))?,
            columns: source["properties"].as_object().cloned().unwrap_or_default(),
        })
    }
}

/// Returns the title of a page or data source, and caches it so that a confirmation can name it without a request.
pub(super) fn remember_title(cx: &Context, id: &str, object: &Value) -> String {
    let of_page = object["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .find(|(_, cell)| cell["type"] == "title");
    let of_page = of_page.filter(|_| object["object"] == "page");
    let title = super::cells::plain(of_page.map_or(&object["title"], |(_, cell)| &cell["title"]));
    if let Ok(id) = &id_in(id) {
        cache::put(cx, &format!("notion {id}"), &title);
    }
    title
}

/// Returns "title (id)" if the title of `id` is cached, and otherwise just the id.
pub(super) fn name_of(cx: &Context, id: &str) -> String {
    cx.read_outside("Notion".to_owned());
    cache::get::<String>(cx, &format!("notion {id}"))
        .map_or_else(|| id.to_owned(), |(title, _)| format!("{title} ({id})"))
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn words(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
