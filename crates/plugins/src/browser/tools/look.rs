//! The tools that load a page and look at it (read again, scroll, go back, switch tabs, take a screenshot) without
//! operating its controls.

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_engine::services::guard::Guard;
use guanjia_engine::services::saved_files;
use guanjia_engine::{Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Step;
use crate::browser::care::host_of;
use crate::browser::chrome::failed;
use crate::browser::page::Page;

pub(in crate::browser) struct Browse;

/// Load a page in your own browser, which has only the logins that the owner gave it, and read it with its controls numbered.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct BrowseArgs {
    url: String,
}

impl Tool for Browse {
    const NAME: &'static str = "browse";
    const OFFER: Offer = Offer::OnRequest;
    type Args = BrowseArgs;
    type Plan = String;
    type Output = Step;

    fn prepare(&self, cx: &Context, args: BrowseArgs) -> Result<Prepared<String>> {
        let url = String::from(Guard::of(cx.config()).address(&args.url)?);
        let preview = cx.say(msg!("browser-will-load", url = &url));
        Ok(Prepared::new(Effect::Send(Outgoing::Url(args.url)), url, preview))
    }

    fn run(&self, run: &mut Run, url: String) -> Result<Step> {
        run.read_outside(host_of(&url));
        Step::take(run, true, |cx, page| {
            page.drop_held(cx);
            page.chrome.state().watch.set(&[], false, false);
            if page.tab().is_err() {
                page.chrome
                    .call(cx, None, "Target.createTarget", json!({"url": "about:blank"}))?;
            }
            let loaded = page.call(cx, "Page.navigate", json!({"url": url}))?;
            if let Some(why) = loaded["errorText"].as_str().filter(|_| loaded["isDownload"] != true) {
                // If the proxy refused the connection, the address guard's reason is more useful than the browser's
                // error.
                let reason = page.chrome.state().notes.pop().filter(|_| why.contains("SOCKS"));
                return Err(reason.map_or_else(
                    || Error::new(ErrorKind::Service, msg!("browser-not-loaded", url = &url, why = why)),
                    Error::invalid,
                ));
            }
            Ok(Step {
                receipt: cx.say(msg!("browser-loaded", url = &url)),
                sight: page.sight(cx, None)?,
            })
        })
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

pub(in crate::browser) struct Look;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Down,
    Up,
    Back,
    Screenshot,
}

/// Read the browser's page again, or another part or tab of it; scroll to its end to load more, go back, or see a screenshot.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(in crate::browser) struct LookArgs {
    /// Which part of a long text, from 1
    page: Option<usize>,
    action: Option<Action>,
    /// The number of the tab to switch to
    tab: Option<usize>,
}

impl Tool for Look {
    const NAME: &'static str = "browser_look";
    const OFFER: Offer = Offer::OnRequest;
    type Args = LookArgs;
    type Plan = LookArgs;
    type Output = Step;

    fn prepare(&self, _: &Context, args: LookArgs) -> Result<Prepared<LookArgs>> {
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: LookArgs) -> Result<Step> {
        Step::take(run, false, |cx, page| {
            page.drop_held(cx);
            if let Some(number) = args.tab {
                let chosen = page
                    .chrome
                    .state()
                    .tabs
                    .get(number.wrapping_sub(1))
                    .map(|(session, _)| session.clone());
                page.chrome.state().current =
                    Some(chosen.ok_or_else(|| Error::invalid(msg!("browser-no-tab", number = number)))?);
                page.call(cx, "Page.bringToFront", json!({}))?;
            }
            match args.action {
                Some(Action::Down) => page.scroll(cx, 1)?,
                Some(Action::Up) => page.scroll(cx, -1)?,
                Some(Action::Back) => go_back(cx, page)?,
                Some(Action::Screenshot) | None => {}
            }
            let mut sight = page.sight(cx, args.page)?;
            if args.action == Some(Action::Screenshot) {
                let taken = page.call(cx, "Page.captureScreenshot", json!({"format": "jpeg", "quality": 70}))?;
                let picture = BASE64_STANDARD
                    .decode(taken["data"].as_str().unwrap_or_default())
                    .map_err(|error| failed(&error.to_string()))?;
                sight.saved.push(saved_files::save_picture(cx, "page.jpg", &picture)?);
            }
            Ok(Step {
                receipt: sight.url.clone(),
                sight,
            })
        })
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

fn go_back(cx: &Context, page: &Page) -> Result<()> {
    let history = page.call(cx, "Page.getNavigationHistory", json!({}))?;
    let before = history["currentIndex"]
        .as_u64()
        .and_then(|index| history["entries"].get(index.checked_sub(1)? as usize));
    let before = before.ok_or_else(|| Error::invalid(msg!("browser-no-history")))?;
    page.call(cx, "Page.navigateToHistoryEntry", json!({"entryId": before["id"]}))
        .map(drop)
}
