//! `guanjia browser login`: the owner signs in to a site by hand, in the profile that the agent's browser uses.

use std::time::Duration;

use guanjia_engine::services::guard::Guard;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::care::host_of;
use crate::browser::chrome::{Chrome, Purpose};

const POLL: Duration = Duration::from_millis(500);
/// How long a cookie is kept that the site meant to last only until the browser closes.
const SESSION_DAYS: i64 = 30;

pub(in crate::browser) struct Login;

/// Open a window in which the owner signs in to a site.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct Args {
    url: String,
}

impl Tool for Login {
    const NAME: &'static str = "browser_login";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = String;
    type Output = String;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        let url = String::from(Guard::of(cx.config()).address(&args.url)?);
        let preview = cx.say(msg!("browser-will-load", url = &url));
        Ok(Prepared::new(Effect::Act(args.url), url, preview))
    }

    fn run(&self, run: &mut Run, url: String) -> Result<String> {
        let chrome = Chrome::start(run, Purpose::Login)?;
        chrome.wait(run, Duration::from_secs(10), |state| state.current.is_some())?;
        let tab = chrome.state().current.clone();
        chrome.call(run, tab.as_deref(), "Page.navigate", json!({"url": url}))?;
        run.tell(View::of(run.say(msg!("browser-login-waiting"))));
        // Ctrl-C is as good a way to finish as closing the window.
        while let Ok(false) = chrome.wait(run, POLL, |state| state.is_gone || state.tabs.is_empty()) {
            let _ = keep_session_cookies(run, &chrome);
        }
        Ok(host_of(&url))
    }

    fn view(&self, cx: &Context, site: &String) -> View {
        View::of(cx.say(msg!("browser-login-kept", site = site)))
    }
}

/// Gives an expiry date to each cookie without one, since the agent's browser is a later session.
fn keep_session_cookies(cx: &Context, chrome: &Chrome) -> Result<()> {
    let all = chrome.call(cx, None, "Storage.getCookies", json!({}))?;
    let expires = jiff::Timestamp::now().as_second() + SESSION_DAYS * 86_400;
    let mut lasting = Vec::new();
    for cookie in all["cookies"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|cookie| cookie["session"] == true)
    {
        let fields = ["name", "value", "domain", "path", "secure", "httpOnly", "sameSite"].into_iter();
        let mut cookie: Value = fields
            .filter_map(|name| Some((name, cookie.get(name)?.clone())))
            .collect();
        cookie["expires"] = expires.into();
        lasting.push(cookie);
    }
    if !lasting.is_empty() {
        chrome.call(cx, None, "Storage.setCookies", json!({"cookies": lasting}))?;
    }
    Ok(())
}
