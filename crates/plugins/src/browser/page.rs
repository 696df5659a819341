//! Reads the current tab as text with numbered controls, and operates those controls, by running `page.js` in each
//! frame. A number is never reused, so an old number cannot reach a different control.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use guanjia_engine::Context;
use guanjia_engine::plugin::shared_state;
use guanjia_engine::services::guard::Guard;
use guanjia_engine::services::saved_files;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_store::journal::Actor;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::care::{Control, Target};
use super::chrome::{Chrome, Purpose, failed};
use super::state::State;

const SCRIPT: &str = include_str!("page.js");
const SETTLING: Duration = Duration::from_secs(10);
const MAX_FRAMES: usize = 30;
const MAX_URL_CHARS: usize = 300;

/// A DevTools session id, and the id of a frame in that session.
type Frame = (String, String);

#[derive(Deserialize)]
struct Reading {
    url: String,
    title: String,
    text: String,
    numbers: Vec<u32>,
    links: HashMap<u32, String>,
    next: u32,
}

/// The description of the page that a model receives after each step.
#[derive(Default, Serialize)]
pub(super) struct Sight {
    pub(super) url: String,
    title: String,
    #[serde(flatten)]
    page: Option<guanjia_messages::Page>,
    tabs: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// The workspace paths of the downloads and screenshots that this step saved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) saved: Vec<String>,
    how: String,
    /// Whether the page wants to send a request that needs the owner's yes.
    #[serde(skip)]
    pub(super) is_held: bool,
}

/// A running browser, with the numbered controls of the page that was last read.
pub(super) struct Page {
    pub(super) chrome: Chrome,
    controls: HashMap<u32, Frame>,
    next_number: u32,
    /// The numbers of the controls for which the page has asked "are you sure?".
    pub(super) doubted: BTreeSet<u32>,
    /// A description of the last action on a control. The owner is shown it as the cause of a held request.
    pub(super) last_touch: String,
    /// The values of the password and card fields at the last action. They are used only to mask those values in
    /// previews.
    pub(super) secrets: Vec<String>,
    /// What each control held when we had filled it in, by its number.
    pub(super) entered: HashMap<u32, String>,
    /// How many times a control has not kept what it was given.
    pub(super) failed_entries: u32,
}

/// Holds the running browser, if any. Jobs have a separate one, so that they never see or change the owner's page.
#[derive(Default)]
struct Slot<const FOR_JOBS: bool>(Option<Page>);

fn gone() -> Error {
    Error::new(ErrorKind::NotFound, msg!("browser-closed"))
}

impl Page {
    fn over(chrome: Chrome, next_number: u32) -> Self {
        Self {
            chrome,
            controls: HashMap::new(),
            next_number,
            doubted: BTreeSet::new(),
            last_touch: String::new(),
            secrets: Vec::new(),
            entered: HashMap::new(),
            failed_entries: 0,
        }
    }

    /// Runs `work` on the browser. If no usable browser is running, starts one when `may_start` is set and fails
    /// otherwise.
    pub(super) fn with<T>(cx: &Context, may_start: bool, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let is_job = cx.actor() == Actor::Job;
        let work = |slot: &mut Option<Self>| {
            let next_number = slot.as_ref().map_or(1, |page| page.next_number);
            let is_sound = |page: &Self| page.chrome.guard == Guard::of(cx.config()) && !page.chrome.state().is_gone;
            if may_start && !slot.as_ref().is_some_and(is_sound) {
                *slot = None;
                *slot = Some(Self::over(
                    Chrome::start(cx, if is_job { Purpose::Job } else { Purpose::Agent })?,
                    next_number,
                ));
            }
            work(slot.as_mut().filter(|page| is_sound(page)).ok_or_else(gone)?)
        };
        if is_job {
            shared_state::with(cx, |Slot::<true>(slot)| work(slot))
        } else {
            shared_state::with(cx, |Slot::<false>(slot)| work(slot))
        }
    }

    /// Returns the DevTools session id of the current tab.
    pub(super) fn tab(&self) -> Result<String> {
        self.chrome.state().current.clone().ok_or_else(gone)
    }

    pub(super) fn call(&self, cx: &Context, method: &'static str, parameters: Value) -> Result<Value> {
        self.chrome.call(cx, Some(&self.tab()?), method, parameters)
    }

    /// Aborts the held requests. This is called when the model moves on, which means that the owner did not approve
    /// them.
    pub(super) fn drop_held(&self, cx: &Context) {
        let held = std::mem::take(&mut self.chrome.state().watch.held);
        for request in held {
            // This fails harmlessly if the page has already abandoned the request.
            let _ = self.chrome.call(
                cx,
                None,
                "Fetch.failRequest",
                json!({"requestId": request.id, "errorReason": "Aborted"}),
            );
            self.chrome.state().note(msg!(
                "browser-dropped",
                url = text::shorten(request.url.split('?').next().unwrap_or_default(), MAX_URL_CHARS)
            ));
        }
    }

    fn frames(&self, cx: &Context) -> Result<Vec<Frame>> {
        let tab = self.tab()?;
        let apart: Vec<String> = self
            .chrome
            .state()
            .frames
            .iter()
            .filter(|(_, of)| *of == tab)
            .map(|(session, _)| session.clone())
            .collect();
        let mut frames = Vec::new();
        for session in [tab].into_iter().chain(apart).take(MAX_FRAMES) {
            let mut trees = match self.chrome.call(cx, Some(&session), "Page.getFrameTree", json!({})) {
                Ok(mut found) => vec![found["frameTree"].take()],
                Err(error) if frames.is_empty() => return Err(error),
                Err(_) => continue,
            };
            while let Some(tree) = trees.pop().filter(|_| frames.len() < MAX_FRAMES) {
                frames.push((
                    session.clone(),
                    tree["frame"]["id"].as_str().unwrap_or_default().to_owned(),
                ));
                trees.extend(tree["childFrames"].as_array().into_iter().flatten().rev().cloned());
            }
        }
        Ok(frames)
    }

    /// Runs one operation of `page.js` in a frame. The arguments are passed as data, never as part of the script's
    /// source.
    fn run<T: DeserializeOwned>(
        &self,
        cx: &Context,
        (session, frame): &Frame,
        operation: &str,
        number: i64,
        text: &str,
    ) -> Result<T> {
        let world = self.chrome.call(
            cx,
            Some(session),
            "Page.createIsolatedWorld",
            json!({"frameId": frame, "worldName": "guanjia"}),
        )?;
        let arguments = [json!(operation), json!(number), json!(text)].map(|value| json!({"value": value}));
        let call = json!({"functionDeclaration": SCRIPT, "executionContextId": world["executionContextId"], "arguments": arguments, "returnByValue": true, "userGesture": true});
        let mut result = self.chrome.call(cx, Some(session), "Runtime.callFunctionOn", call)?;
        serde_json::from_value(result["result"]["value"].take())
            .map_err(|error| failed(result["result"]["description"].as_str().unwrap_or(&error.to_string())))
    }

    fn main_frame(&self) -> Result<Frame> {
        let state = self.chrome.state();
        state
            .tabs
            .iter()
            .find(|(session, _)| Some(session) == state.current.as_ref())
            .cloned()
            .ok_or_else(gone)
    }

    pub(super) fn scroll(&self, cx: &Context, direction: i64) -> Result<()> {
        self.run::<Value>(cx, &self.main_frame()?, "scroll", direction, "")
            .map(drop)
    }

    /// Describes the control `number` as it is at this moment, together with its frame and its page.
    pub(super) fn target(&self, cx: &Context, number: u32) -> Result<Target> {
        let unknown = || {
            Error::new(
                ErrorKind::NotFound,
                msg!("browser-no-control", number = u64::from(number)),
            )
        };
        let frame = self.controls.get(&number).ok_or_else(unknown)?;
        let control: Control = self
            .run::<Option<_>>(cx, frame, "describe", number.into(), "")
            .ok()
            .flatten()
            .ok_or_else(unknown)?;
        let mut places = Vec::new();
        for frame in [self.main_frame()?, frame.clone()] {
            places.push(self.run(cx, &frame, "place", 0, "")?);
        }
        places.dedup();
        Ok(Target {
            number,
            control,
            places,
            is_doubted: self.doubted.contains(&number),
        })
    }

    pub(super) fn note_secrets(&mut self, cx: &Context, number: u32) {
        self.secrets = self
            .controls
            .get(&number)
            .and_then(|frame| self.run(cx, frame, "secrets", 0, "").ok())
            .unwrap_or_default();
    }

    /// Clicks a control, fills it in or chooses one of its options. Returns whether the control accepted the operation.
    pub(super) fn operate(&self, cx: &Context, number: u32, operation: &str, text: &str) -> Result<bool> {
        let frame = self.controls.get(&number).ok_or_else(gone)?;
        Ok(self
            .run::<Option<bool>>(cx, frame, operation, number.into(), text)?
            .unwrap_or_default())
    }

    /// What the control `number` holds now, unless it has gone.
    pub(super) fn value_of(&self, cx: &Context, number: u32) -> Option<String> {
        self.run(cx, self.controls.get(&number)?, "value", number.into(), "")
            .ok()?
    }

    /// Waits for the page to settle, reads part `part` of its text and saves any finished downloads. The page is not
    /// read while a request is held.
    pub(super) fn sight(&mut self, cx: &Context, part: Option<usize>) -> Result<Sight> {
        self.chrome.state().stir();
        self.chrome.wait(cx, SETTLING, State::is_settled)?;
        let is_held = !self.chrome.state().watch.held.is_empty();
        let mut sight = if is_held {
            Sight {
                is_held: true,
                how: cx.say(msg!("browser-held")),
                ..Sight::default()
            }
        } else {
            self.read(cx, part)?
        };
        let downloads: Vec<_> = self
            .chrome
            .state()
            .downloads
            .extract_if(|_, (_, is_whole)| *is_whole)
            .collect();
        for (name, content) in downloads
            .iter()
            .filter_map(|(id, (name, _))| Some((name, self.chrome.take_download(id)?)))
        {
            sight
                .saved
                .push(saved_files::save(cx, &text::file_name(name), &content)?);
        }
        sight.notes = std::mem::take(&mut self.chrome.state().notes)
            .into_iter()
            .map(|note| cx.say(note))
            .collect();
        sight.notes.dedup();
        Ok(sight)
    }

    fn read(&mut self, cx: &Context, part: Option<usize>) -> Result<Sight> {
        let mut sight = Sight::default();
        let mut whole = String::new();
        let mut links = HashMap::new();
        self.controls.clear();
        for (index, frame) in self.frames(cx)?.into_iter().enumerate() {
            let reading: Reading = match self.run(cx, &frame, "read", self.next_number.into(), "") {
                Ok(reading) => reading,
                Err(error) if index == 0 => return Err(error),
                Err(_) => continue,
            };
            let url = text::shorten(&reading.url, MAX_URL_CHARS);
            if index == 0 {
                cx.read_outside(super::care::host_of(&reading.url));
                cx.read_link(reading.url);
                (sight.url, sight.title, whole) = (url, reading.title, reading.text);
            } else if !reading.text.is_empty() {
                whole += &format!("\n--- frame {url}\n{}", reading.text);
            }
            self.next_number = self.next_number.max(reading.next);
            self.controls
                .extend(reading.numbers.into_iter().map(|number| (number, frame.clone())));
            links.extend(reading.links);
        }
        let page = guanjia_messages::Page::of(&whole, part)?;
        let shown = page
            .text
            .split('[')
            .filter_map(|rest| rest.split_once(" link")?.0.parse().ok());
        for link in shown.filter_map(|number| links.remove(&number)) {
            cx.read_link(link);
        }
        Ok(Sight {
            page: Some(page),
            tabs: self.tabs(cx)?,
            how: include_str!("how.md").trim().to_owned(),
            ..sight
        })
    }

    /// Lists the tabs' numbers and titles, marking the current one with `*`. Returns `None` if there is only one tab.
    fn tabs(&self, cx: &Context) -> Result<Option<Vec<String>>> {
        let current = self.tab()?;
        let tabs = self.chrome.state().tabs.clone();
        let line = |(number, (session, target)): (u32, &Frame)| {
            let about = self
                .chrome
                .call(cx, None, "Target.getTargetInfo", json!({"targetId": target}))?;
            let title = text::shorten(about["targetInfo"]["title"].as_str().unwrap_or_default(), 30);
            Ok(format!(
                "{number}{} {title}",
                if *session == current { "*" } else { "" }
            ))
        };
        (tabs.len() > 1)
            .then(|| (1..).zip(&tabs).map(line).collect())
            .transpose()
    }
}
