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
    let bare = |text: &str| text.replace([' ', '-'], "");
    let line = |(name, value): (String, String)| {
        let is_secret = SECRET_NAMES.iter().any(|secret| name.to_lowercase().contains(secret))
            || secrets
                .iter()
                .any(|secret| [&name, &value].iter().any(|text| bare(text).contains(&bare(secret))));
        let name = if secrets.iter().any(|secret| name.contains(secret)) {
            ""
        } else {
            &name
        };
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
            let address = request.url.split('?').next().unwrap_or_default();
            view.text(format!("{} {address}", request.method))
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
            let void = |_| Error::new(ErrorKind::Conflict, msg!("browser-changed"));
            for (id, site) in &approved {
                cx.read_outside(site.clone());
                page.chrome.state().watch.held.retain(|request| request.id != *id);
                page.chrome
                    .call(cx, None, "Fetch.continueRequest", json!({"requestId": id}))
                    .map_err(void)?;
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
