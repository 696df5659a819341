//! Tracks the browser's tabs, page loads, dialogs and downloads from its DevTools events, and decides which commands to
//! send in reply. There is no I/O here: `chrome` passes the events in and sends the commands.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use guanjia_messages::{Msg, msg, msg_id, text};
use guanjia_store::home::MAX_WORKSPACE_FILE_BYTES;
use serde_json::{Value, json};

use super::watch::{Request, Watch};

/// A page is read once nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(400);
/// A request that takes longer is a stream or a poll, and is not waited for.
const SLOW_REQUEST: Duration = Duration::from_secs(3);
const MAX_NOTES: usize = 10;
const MAX_TABS: usize = 20;

/// A DevTools command: the session id (`None` for the browser itself), the method and its parameters.
pub(super) type Command = (Option<String>, &'static str, Value);

#[derive(Default)]
pub(super) struct State {
    /// The answers to pending commands, by command id. An entry is `None` until its answer arrives.
    pub(super) answers: HashMap<u64, Option<Value>>,
    pub(super) is_gone: bool,
    /// The session id and target id of each tab, oldest first.
    pub(super) tabs: Vec<(String, String)>,
    /// The session id of the current tab.
    pub(super) current: Option<String>,
    /// For each frame that runs in a process of its own, the session ids of the frame and of its tab.
    pub(super) frames: Vec<(String, String)>,
    pub(super) watch: Watch,
    /// Whether the next "are you sure?" belongs to an action that the owner has approved.
    pub(super) may_confirm: bool,
    pub(super) has_declined: bool,
    /// Messages for the model about events that the page's text does not show, such as dialogs and refused connections.
    pub(super) notes: Vec<Msg>,
    /// The file name of each download and whether it has finished, by download id.
    pub(super) downloads: HashMap<String, (String, bool)>,
    pub(super) used_at: Option<Instant>,
    /// The requests and page loads that are under way, and when each stops being waited for.
    busy: HashMap<String, Option<Instant>>,
    stirred_at: Option<Instant>,
}

fn go_on(request: &Request) -> Command {
    (None, "Fetch.continueRequest", json!({"requestId": request.id}))
}

impl State {
    pub(super) fn note(&mut self, note: Msg) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note);
        }
    }

    /// Records activity, which restarts the wait for the page to become quiet.
    pub(super) fn stir(&mut self) {
        self.stirred_at = Some(Instant::now());
    }

    /// Whether there is nothing more to wait for before the page is read.
    pub(super) fn is_settled(&self) -> bool {
        let is_busy = self
            .busy
            .values()
            .any(|until| until.is_none_or(|until| Instant::now() < until))
            || self.downloads.values().any(|(_, is_whole)| !is_whole);
        self.is_gone
            || (self.stirred_at.is_none_or(|at| at.elapsed() > QUIET) && (!is_busy || !self.watch.held.is_empty()))
    }

    /// Handles timeouts, and returns the commands that have become due without any event.
    pub(super) fn tick(&mut self) -> Vec<Command> {
        self.busy
            .retain(|_, until| until.is_none_or(|until| Instant::now() < until));
        self.watch.cleared().iter().map(go_on).collect()
    }

    /// Handles one answer or event from the browser, and returns the commands to send in reply.
    pub(super) fn on(&mut self, message: Value) -> Vec<Command> {
        if let Some(slot) = message["id"].as_u64().and_then(|id| self.answers.get_mut(&id)) {
            *slot = Some(message);
            return Vec::new();
        }
        let event = &message["params"];
        let session = message["sessionId"].as_str().map(str::to_owned);
        let field = |name: &str| event[name].as_str().unwrap_or_default().to_owned();
        let is_tab = |frame: String| self.tabs.iter().any(|(_, target)| *target == frame);
        match message["method"].as_str().unwrap_or_default() {
            "Target.attachedToTarget" => return self.attach(session, field("sessionId"), &event["targetInfo"]),
            "Target.detachedFromTarget" => self.detach(&field("sessionId"), &field("targetId")),
            "Fetch.requestPaused" => return self.watch.admit(Request::paused(event)).iter().map(go_on).collect(),
            "Page.frameRequestedNavigation" if field("reason").starts_with("formSubmission") => {
                self.watch.form_sent_to(&field("url"))
            }
            "Page.frameStartedLoading" if is_tab(field("frameId")) => {
                self.used_at = Some(Instant::now());
                self.busy.insert(field("frameId"), None);
            }
            "Page.frameStoppedLoading" => drop(self.busy.remove(&field("frameId"))),
            "Network.requestWillBeSent" => {
                _ = self
                    .busy
                    .insert(field("requestId"), Some(Instant::now() + SLOW_REQUEST))
            }
            "Network.loadingFinished" | "Network.loadingFailed" => drop(self.busy.remove(&field("requestId"))),
            "Page.javascriptDialogOpening" => {
                return vec![(
                    session,
                    "Page.handleJavaScriptDialog",
                    json!({"accept": self.answer_dialog(&field("type"), &field("message"))}),
                )];
            }
            "Browser.downloadWillBegin" => drop(
                self.downloads
                    .insert(field("guid"), (field("suggestedFilename"), false)),
            ),
            "Browser.downloadProgress" => return self.download(field("guid"), event),
            _ => return Vec::new(),
        }
        self.stir();
        Vec::new()
    }

    fn attach(&mut self, parent: Option<String>, session: String, target: &Value) -> Vec<Command> {
        let to_it = |method, parameters| (Some(session.clone()), method, parameters);
        let tab_of_parent = self
            .frames
            .iter()
            .find(|(frame, _)| Some(frame) == parent.as_ref())
            .map(|(_, tab)| tab.clone())
            .or(parent);
        match (target["type"].as_str(), tab_of_parent) {
            (Some("page"), _) if self.tabs.len() >= MAX_TABS => {
                return vec![(None, "Target.closeTarget", json!({"targetId": target["targetId"]}))];
            }
            (Some("page"), _) => {
                self.tabs.push((
                    session.clone(),
                    target["targetId"].as_str().unwrap_or_default().to_owned(),
                ));
                self.current = Some(session.clone());
            }
            (Some("iframe"), Some(tab)) => self.frames.push((session.clone(), tab)),
            _ => return vec![to_it("Runtime.runIfWaitingForDebugger", json!({}))],
        }
        self.stir();
        vec![
            to_it("Page.enable", json!({})),
            to_it("Network.enable", json!({})),
            to_it("Target.setAutoAttach", auto_attach()),
            to_it("Runtime.runIfWaitingForDebugger", json!({})),
        ]
    }

    fn detach(&mut self, session: &str, target: &str) {
        self.tabs.retain(|(tab, _)| tab != session);
        self.frames.retain(|(frame, tab)| frame != session && tab != session);
        self.busy.remove(target);
        if self.current.as_deref() == Some(session) {
            self.current = self.tabs.last().map(|(tab, _)| tab.clone());
        }
    }

    /// Returns whether to accept a JavaScript dialog. "Are you sure?" is accepted only for an action that the owner has
    /// approved.
    fn answer_dialog(&mut self, kind: &str, words: &str) -> bool {
        let accepts =
            matches!(kind, "alert" | "beforeunload") || (kind == "confirm" && std::mem::take(&mut self.may_confirm));
        self.has_declined |= kind == "confirm" && !accepts;
        self.note(msg!(
            if accepts {
                msg_id!("browser-dialog")
            } else {
                msg_id!("browser-dialog-declined")
            },
            words = text::shorten(words, 300)
        ));
        accepts
    }

    fn download(&mut self, id: String, progress: &Value) -> Vec<Command> {
        let is_too_large = ["receivedBytes", "totalBytes"]
            .iter()
            .any(|size| progress[size].as_f64() > Some(MAX_WORKSPACE_FILE_BYTES as f64));
        if progress["state"] == "completed" && !is_too_large {
            self.downloads.entry(id).and_modify(|(_, is_whole)| *is_whole = true);
        } else if (progress["state"] == "canceled" || is_too_large)
            && let Some((name, _)) = self.downloads.remove(&id)
        {
            self.note(msg!(
                "browser-download-failed",
                name = name,
                limit = MAX_WORKSPACE_FILE_BYTES >> 20
            ));
            return vec![(None, "Browser.cancelDownload", json!({"guid": id}))];
        }
        Vec::new()
    }
}

/// Returns the `Target.setAutoAttach` parameters that pause each new tab, frame and worker until it has been set up.
pub(super) fn auto_attach() -> Value {
    json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true})
}
