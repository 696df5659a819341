//! The `web_search` tool, which searches through the owner's SearXNG server, else Brave's API, else the provider of
//! their model.

use std::time::Duration;

use guanjia_engine::services::{http, models};
use guanjia_engine::{Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, text};
use guanjia_models::Fetch;
use guanjia_when::Lang;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::settings;

const MAX_QUERY_CHARS: usize = 400;
/// Brave refuses a longer query.
const MAX_QUERY_WORDS: usize = 50;
const MAX_SUMMARY_CHARS: usize = 4000;
/// The countries that Brave knows. It refuses any other.
const BRAVE_COUNTRIES: &str =
    "AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US";
/// The system's table of time zones, which gives the country of each.
const ZONE_TABLE: &str = "/usr/share/zoneinfo/zone.tab";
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
    /// What a provider's model made of the results.
    summary: Option<String>,
    results: Vec<Hit>,
}

#[derive(Serialize)]
struct Hit {
    title: String,
    url: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    snippet: String,
}

/// The two-letter code of the owner's country: from the settings, or else that of their time zone.
fn country(cx: &Context) -> Option<String> {
    let of_zone = || {
        let zone = cx.now().time_zone().iana_name()?;
        let table = std::fs::read_to_string(ZONE_TABLE).unwrap_or_else(|_| "TW\t\tAsia/Taipei".to_owned());
        let row = table.lines().find(|row| row.split('\t').nth(2) == Some(zone))?;
        row.split('\t').next().map(str::to_owned)
    };
    cx.config()
        .get(settings::COUNTRY)
        .map(str::to_uppercase)
        .or_else(of_zone)
}

/// The name of the search engine that the owner has set up, if any, and the request that searches it for `query`.
fn request(cx: &Context, query: &str) -> Option<(&'static str, Fetch)> {
    let config = cx.config();
    let country = country(cx);
    // A query in English for a Chinese speaker is meant to find pages in English.
    let is_chinese = text::language_of(query).unwrap_or(cx.lang()) == Lang::ZhTw;
    if let Some(base) = config.get(settings::SEARXNG_URL) {
        let language = match country {
            _ if is_chinese => "zh-TW".to_owned(),
            Some(country) if ["US", "GB", "AU", "CA", "NZ", "IE", "IN", "SG"].contains(&country.as_str()) => {
                format!("en-{country}")
            }
            _ => "en".to_owned(),
        };
        let parameters = [("format", "json"), ("q", query), ("language", &language)];
        let url = Url::parse_with_params(&format!("{}/search", base.trim_end_matches('/')), parameters).ok()?;
        return Some(("SearXNG", Fetch::get(url, TIMEOUT)));
    }
    let key = config.get(settings::BRAVE_KEY)?;
    let words: Vec<&str> = query.split_whitespace().take(MAX_QUERY_WORDS).collect();
    let country = country.filter(|country| BRAVE_COUNTRIES.split(' ').any(|known| known == country));
    let parameters = [
        ("q", &*words.join(" ")),
        ("country", country.as_deref().unwrap_or("ALL")),
        ("search_lang", if is_chinese { "zh-hant" } else { "en" }),
    ];
    let url = Url::parse_with_params(config.get(settings::BRAVE_URL)?, parameters).ok()?;
    let headers = vec![
        ("x-subscription-token", key.to_owned()),
        ("accept", "application/json".to_owned()),
    ];
    Some((
        "Brave",
        Fetch {
            headers,
            ..Fetch::get(url, TIMEOUT)
        },
    ))
}

fn search_with_the_model(cx: &Context, query: String) -> Result<Found> {
    cx.read_outside(cx.say(msg!("search-source")));
    let (summary, sources) = models::search(cx, &query, country(cx))?;
    let mut results: Vec<Hit> = Vec::new();
    for source in sources {
        if results.len() < MAX_RESULTS && results.iter().all(|hit| hit.url != source.url) {
            cx.read_link(source.url.clone());
            results.push(Hit {
                title: text::shorten(&source.title, MAX_SNIPPET_CHARS),
                url: source.url,
                snippet: String::new(),
            });
        }
    }
    Ok(Found {
        query,
        summary: Some(text::shorten(&summary, MAX_SUMMARY_CHARS)),
        results,
    })
}

impl Tool for Search {
    const NAME: &'static str = "web_search";
    const OFFER: Offer = Offer::OnRequest;
    const IS_INDEPENDENT: bool = true;
    type Args = Args;
    type Plan = String;
    type Output = Found;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        let query = checked_text(msg!("field-query"), &args.query, MAX_QUERY_CHARS)?;
        if request(cx, &query).is_none() && !models::can_search(cx) {
            return Err(Error::new(ErrorKind::Config, msg!("search-not-set-up")));
        }
        Ok(Prepared::showing(
            Effect::Send(Outgoing::Search),
            query,
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, query: String) -> Result<Found> {
        let Some((name, fetch)) = request(run, &query) else {
            return search_with_the_model(run, query);
        };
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
        Ok(Found {
            query,
            summary: None,
            results,
        })
    }

    fn view(&self, cx: &Context, found: &Found) -> View {
        View::of(cx.say(msg!("search-done", query = &found.query)))
    }
}
