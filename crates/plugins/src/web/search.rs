//! The `web_search` tool, which searches through the owner's SearXNG server or else through Brave's API.

use std::time::Duration;

use guanjia_engine::services::http;
use guanjia_engine::{Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, text};
use guanjia_models::Fetch;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

const MAX_QUERY_CHARS: usize = 400;
const MAX_RESULTS: usize = 8;
const MAX_SNIPPET_CHARS: usize = 300;
const TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Search;

/// Search the web, and get titles, addresses and snippets.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    query: String,
}

#[derive(Serialize)]
pub(super) struct Found {
    query: String,
    results: Vec<Hit>,
}

#[derive(Serialize)]
struct Hit {
    title: String,
    url: String,
    snippet: String,
}

/// Returns the name of the configured search engine, and the request that searches it for `query`.
fn request(cx: &Context, query: &str) -> Result<(&'static str, Fetch)> {
    let setting = |name: &str| cx.config().by_name(&format!("search.{name}"));
    let (name, base, headers) = match (setting("searxng_url"), setting("brave_key").zip(setting("brave_url"))) {
        (Some(base), _) => (
            "SearXNG",
            format!("{}/search?format=json", base.trim_end_matches('/')),
            Vec::new(),
        ),
        (None, Some((key, base))) => (
            "Brave",
            base.to_owned(),
            vec![
                ("x-subscription-token", key.to_owned()),
                ("accept", "application/json".to_owned()),
            ],
        ),
        (None, None) => return Err(Error::new(ErrorKind::Config, msg!("search-not-set-up"))),
    };
    let url = Url::parse_with_params(&base, [("q", query)])
        .map_err(|_| Error::new(ErrorKind::Config, msg!("search-not-set-up")))?;
    Ok((
        name,
        Fetch {
            headers,
            ..Fetch::get(url, TIMEOUT)
        },
    ))
}

impl Tool for Search {
    const NAME: &'static str = "web_search";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = String;
    type Output = Found;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        let query = checked_text(msg!("field-query"), &args.query, MAX_QUERY_CHARS)?;
        request(cx, &query).map(|_| Prepared::showing(Effect::Send(Outgoing::Search), query, View::default()))
    }

    fn run(&self, run: &mut Run, query: String) -> Result<Found> {
        let (name, fetch) = request(run, &query)?;
        let response = http::send(run, name, &fetch)?;
        let reply = serde_json::from_slice::<Value>(&response.body)
            .ok()
            .filter(|_| response.status == 200);
        let reply = reply.ok_or_else(|| {
            Error::new(
                ErrorKind::Service,
                msg!("search-failed", name = name, status = response.status),
            )
        })?;
        run.read_outside(name.to_owned());
        let hit = |result: &Value| {
            let words = |field: &Value| {
                text::shorten(
                    &field
                        .as_str()
                        .unwrap_or_default()
                        .replace("<strong>", "")
                        .replace("</strong>", ""),
                    MAX_SNIPPET_CHARS,
                )
            };
            let url = result["url"].as_str()?.to_owned();
            run.read_link(url.clone());
            Some(Hit {
                title: words(&result["title"]),
                url,
                snippet: words(result.get("content").unwrap_or(&result["description"])),
            })
        };
        let results = reply.get("web").unwrap_or(&reply)["results"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(hit)
            .take(MAX_RESULTS)
            .collect();
        Ok(Found { query, results })
    }

    fn view(&self, cx: &Context, found: &Found) -> View {
        View::of(cx.say(msg!("search-done", query = &found.query)))
    }
}
