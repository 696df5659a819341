//! The tool that shows the owner the requests that `watch` has held back, and sends them once the owner approves.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Step;
use crate::browser::care::host_of;
use crate::browser::page::Page;
use crate::browser::watch::Request;

const MAX_VALUE_CHARS: usize = 2000;
const SECRET_NAMES: [&str; 7] = ["pass", "pwd", "card", "cvv", "cvc", "token", "secret"];

/// Whether `text` has one of `secrets`, however its digits are grouped.
fn has_a_secret(text: &str, secrets: &[String]) -> bool {
    let bare = |text: &str| text.replace("%20", "").replace([' ', '-'], "");
    secrets.iter().any(|secret| bare(text).contains(&bare(secret)))
}

fn names_a_secret(field: &str) -> bool {
    let field = field.to_lowercase().replace("passenger", "").replace("discard", "");
    SECRET_NAMES.iter().any(|secret| field.contains(secret))
}

/// Returns `url` without its query, and with each part of its path masked that has one of `secrets`.
fn address(url: &str, secrets: &[String]) -> String {
    let parts = url.split('?').next().unwrap_or_default().split('/');
    // The first three parts are the scheme and the host, which the owner must always see.
    let masked = |(position, part)| {
        if position > 2 && has_a_secret(part, secrets) {
            "••••"
        } else {
            part
        }
    };
    parts.enumerate().map(masked).collect::<Vec<_>>().join("/")
}

/// Returns a line for each value in the request's query and body. A value is masked if its name suggests a secret or it
/// contains one of `secrets`, which the owner may have typed into the browser's window.
fn values(request: &Request, secrets: &[String]) -> Vec<String> {
    fn flat(name: String, value: &Value) -> Vec<(String, String)> {
        match value {
            Value::Object(fields) => fields
                .iter()
                .flat_map(|(key, value)| flat(format!("{name}.{key}"), value))
                .collect(),
            Value::Array(items) => items.iter().flat_map(|item| flat(name.clone(), item)).collect(),
            other => vec![(
                name.trim_start_matches('.').to_owned(),
                other.as_str().map_or_else(|| other.to_string(), str::to_owned),
            )],
        }
    }
    let parts = request.body.split("form-data; name=\"").skip(1).filter_map(|part| {
        Some((
            part.split('"').next()?.to_owned(),
            part.split_once("\r\n\r\n")?.1.rsplit_once("\r\n--")?.0.to_owned(),
        ))
    });
    let pairs: Vec<(String, String)> = match serde_json::from_str(&request.body) {
        Ok(json) => flat(String::new(), &json),
        Err(_) if request.body.starts_with("--") => parts.collect(),
        Err(_) => url::form_urlencoded::parse(request.body.as_bytes())
            .into_owned()
            .collect(),
    };
    let line = |(name, value): (String, String)| {
        let is_secret = names_a_secret(&name) || has_a_secret(&name, secrets) || has_a_secret(&value, secrets);
        let name = if has_a_secret(&name, secrets) { "" } else { &name };
        text::shorten(
            &format!("{name}: {}", if is_secret { "••••" } else { &value }),
            MAX_VALUE_CHARS,
        )
    };
    let query = request.url.split_once('?').map_or("", |(_, query)| query);
    url::form_urlencoded::parse(query.as_bytes())
        .into_owned()
        .chain(pairs)
        .map(line)
        .collect()
}

pub(in crate::browser) struct Release;

/// Send what the browser has held back. The program proposes this itself.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct Args {}

impl Tool for Release {
    const NAME: &'static str = "browser_send_held";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    /// The id and the site of each held request that the owner is asked to approve.
    type Plan = Vec<(String, String)>;
    type Output = Step;

    fn prepare(&self, cx: &Context, _: Args) -> Result<Prepared<Self::Plan>> {
        let (held, cause, secrets) = Page::with(cx, false, |page| {
            Ok((
                page.chrome.state().watch.held.clone(),
                page.last_touch.clone(),
                page.secrets.clone(),
            ))
        })?;
        if held.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, msg!("browser-nothing-held")));
        }
        let one = |view: View, request: &Request| {
            view.text(format!("{} {}", request.method, address(&request.url, &secrets)))
                .list(values(request, &secrets))
        };
        let preview = held
            .iter()
            .fold(View::of(cx.say(msg!("browser-will-send", cause = cause))), one);
        Ok(Prepared::showing(
            Effect::Confirm { undoable: false },
            held.into_iter()
                .map(|request| (request.id, host_of(&request.url)))
                .collect(),
            preview,
        ))
    }

    fn run(&self, run: &mut Run, approved: Self::Plan) -> Result<Step> {
        Step::take(run, false, |cx, page| {
            let page_changed = |_| Error::new(ErrorKind::Conflict, msg!("browser-changed"));
            for (id, site) in &approved {
                cx.read_outside(site.clone());
                page.chrome.state().watch.held.retain(|request| request.id != *id);
                page.chrome
                    .call(cx, None, "Fetch.continueRequest", json!({"requestId": id}))
                    .map_err(page_changed)?;
            }
            let site = approved.first().map(|(_, site)| site.as_str()).unwrap_or_default();
            Ok(Step {
                receipt: cx.say(msg!("browser-sent", site = site)),
                sight: page.sight(cx, None)?,
            })
        })
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

#[test]
fn a_typed_secret_is_masked_in_a_path_however_it_is_grouped() {
    let secrets = ["4111 1111".to_owned()];
    assert_eq!(
        address("https://a.example/pay/4111-1111/now?x=1", &secrets),
        "https://a.example/pay/••••/now"
    );
    assert!(names_a_secret("cardNumber") && !names_a_secret("passenger_name"));
}
