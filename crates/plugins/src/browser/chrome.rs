//! Starts and stops the browser's process, and talks to it with the DevTools protocol. The protocol runs over a pipe,
//! so no debugging port is open and the browser exits when the pipe closes. Its events are handled by `state`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use guanjia_engine::Context;
use guanjia_engine::services::guard::Guard;
use guanjia_engine::services::system::System;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_platform::process::is_root;
use guanjia_store::home;
use guanjia_store::scratch::ScratchFolder;
use serde_json::{Value, json};

use super::proxy::Proxy;
use super::settings;
use super::state::{Command, State, auto_attach};

const NAMES: [&str; 5] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
];
const ON_A_MAC: [&str; 2] = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];
const FLAGS: &str = include_str!("flags.txt");
/// A shell command that connects the pipes. The browser expects the protocol on file descriptors 3 and 4, and only a
/// shell can arrange that without `unsafe`.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const ANSWER: Duration = Duration::from_secs(30);
const CLOSING: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(5);
const TICK: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    pipe: Mutex<Option<ChildStdin>>,
    last_id: AtomicU64,
    /// Cuts the browser off from the network, at its proxy.
    is_cut_off: Arc<AtomicBool>,
}

fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Writes a command to the pipe. A failure is ignored, because a browser that has exited is noticed when its output
    /// ends.
    fn send(&self, id: u64, (session, method, parameters): Command) {
        let mut message = json!({"id": id, "method": method, "params": parameters});
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        let _ = locked(&self.pipe)
            .as_mut()
            .map(|pipe| pipe.write_all(format!("{message}\0").as_bytes()));
    }

    fn close(&self) {
        // Cut off the network first. When the pipe closes, the browser sends the requests that still await a yes.
        self.is_cut_off.store(true, Ordering::SeqCst);
        self.send(self.next_id(), (None, "Browser.close", json!({})));
        *locked(&self.pipe) = None;
        locked(&self.state).is_gone = true;
    }
}

/// A running browser. Dropping it closes the browser.
pub(super) struct Chrome {
    shared: Arc<Shared>,
    minder: Option<JoinHandle<()>>,
    /// A temporary folder for downloads. It also holds the profile when the usual one is in use or this is a job's
    /// browser.
    scratch: ScratchFolder,
    pub(super) guard: Guard,
    pub(super) is_in_window: bool,
}

pub(super) fn failed(why: &str) -> Error {
    Error::new(
        ErrorKind::Service,
        msg!("browser-failed", why = text::shorten(why, 300)),
    )
}

/// What a browser is started for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The agent browses for the owner, with the saved profile unless another browser is using it.
    Agent,
    /// It has no window and an empty profile.
    Job,
    /// The owner signs in to a site by hand, so it must have a window and the agent's profile.
    Login,
}

impl Chrome {
    pub(super) fn start(cx: &Context, purpose: Purpose) -> Result<Self> {
        let is_for_job = purpose == Purpose::Job;
        let system = System::of(cx).on_display();
        let guard = Guard::of(cx.config());
        let found = NAMES
            .iter()
            .find_map(|name| system.find(name))
            .or(ON_A_MAC.iter().map(PathBuf::from).find(|path| path.is_file()));
        let program = cx
            .config()
            .get(settings::PROGRAM)
            .map(PathBuf::from)
            .or(found)
            .filter(|program| program.is_file());
        let program = program.ok_or_else(|| Error::new(ErrorKind::Config, msg!("browser-missing")))?;
        let wants_window = purpose == Purpose::Login || (!is_for_job && cx.config().get(settings::WINDOW));
        let is_in_window = wants_window && system.has_display();
        let own = cx.home().data.join("browser");
        home::private_folder(&own)?;
        if purpose == Purpose::Login && !is_in_window {
            return Err(Error::new(ErrorKind::Config, msg!("browser-no-display")));
        } else if purpose == Purpose::Login && File::open(&own).is_ok_and(|folder| folder.try_lock().is_err()) {
            return Err(Error::new(ErrorKind::Conflict, msg!("browser-in-use")));
        }
        let shared = Arc::<Shared>::default();
        let idle = Duration::from_secs(cx.config().get(settings::IDLE_SECONDS));
        let scratch = ScratchFolder::new(cx.home())?;
        let launch = || -> io::Result<Self> {
            let lock = File::open(&own)?;
            let noting = shared.clone();
            let profile = if !is_for_job && lock.try_lock().is_ok() {
                own.clone()
            } else {
                scratch.path().join("profile")
            };
            let refused = move |error: Error| {
                if error.kind == ErrorKind::Refused {
                    locked(&noting.state).note(error.message);
                }
            };
            let proxy = Proxy::start(guard.clone(), shared.is_cut_off.clone(), refused)?;
            let mut command = system.command("/bin/sh");
            command
                .args(["-c", WITH_PIPES])
                .arg(&program)
                .args(FLAGS.lines())
                .arg(format!("--proxy-server=socks5://{}", proxy.address));
            command.arg([Path::new("--user-data-dir=").as_os_str(), profile.as_os_str()].join("".as_ref()));
            command
                .args((!is_in_window).then_some("--headless"))
                .args(is_root().then_some("--no-sandbox"));
            // Without a UTF-8 locale, the browser renames every download that has a Chinese name to "download".
            command.envs(
                system
                    .variable("LANG")
                    .is_none_or(|name| !name.contains('8'))
                    .then_some(("LC_CTYPE", "C.UTF-8")),
            );
            let mut child = command
                .arg("about:blank")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?;
            *locked(&shared.pipe) = child.stdin.take();
            let minded = shared.clone();
            let minder = std::thread::spawn(move || {
                mind(&minded, child, idle);
                drop((proxy, lock));
            });
            Ok(Self {
                shared: shared.clone(),
                minder: Some(minder),
                scratch,
                guard: guard.clone(),
                is_in_window,
            })
        };
        let chrome = launch().map_err(|error| failed(&error.to_string()))?;
        let downloads = json!({"behavior": "allowAndName", "downloadPath": chrome.scratch.path().to_string_lossy(), "eventsEnabled": true});
        for (method, parameters) in [
            ("Fetch.enable", json!({})),
            ("Browser.setDownloadBehavior", downloads),
            ("Target.setAutoAttach", auto_attach()),
        ] {
            chrome.call(cx, None, method, parameters)?;
        }
        Ok(chrome)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.shared.state)
    }

    /// Returns the content of the finished download `id`, and deletes its file.
    pub(super) fn take_download(&self, id: &str) -> Option<Vec<u8>> {
        let path = self.scratch.path().join(id);
        std::fs::read(&path).ok().inspect(|_| drop(std::fs::remove_file(&path)))
    }

    /// Waits up to `limit` for the state to satisfy `is_so`, and returns whether it did.
    pub(super) fn wait(&self, cx: &Context, limit: Duration, is_so: impl Fn(&State) -> bool) -> Result<bool> {
        let started = Instant::now();
        while !is_so(&self.state()) {
            if cx.is_cancelled() {
                return Err(Error::cancelled());
            } else if started.elapsed() > limit {
                return Ok(false);
            }
            std::thread::sleep(POLL);
        }
        Ok(true)
    }

    /// Calls the protocol method `method` and returns its result. A browser that does not answer is closed, so that the
    /// next tool call starts a new one.
    pub(super) fn call(
        &self,
        cx: &Context,
        session: Option<&str>,
        method: &'static str,
        parameters: Value,
    ) -> Result<Value> {
        let id = self.shared.next_id();
        self.state().answers.insert(id, None);
        self.state().used_at = Some(Instant::now());
        self.shared.send(id, (session.map(str::to_owned), method, parameters));
        let waited = self.wait(cx, ANSWER, |state| {
            state.is_gone || state.answers.get(&id).is_some_and(Option::is_some)
        });
        let answer = self.state().answers.remove(&id).flatten();
        match waited.map(|_| answer)? {
            Some(answer) if answer["error"].is_object() => {
                Err(failed(answer["error"]["message"].as_str().unwrap_or_default()))
            }
            Some(mut answer) => Ok(answer["result"].take()),
            None => {
                self.shared.close();
                Err(Error::new(ErrorKind::Service, msg!("browser-lost")))
            }
        }
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        self.shared.close();
        self.minder.take().map(JoinHandle::join);
    }
}

/// Handles the browser's events until it exits, is closed or has been unused for `idle`. Then makes sure that its
/// process ends, killing it if necessary.
fn mind(shared: &Shared, mut child: Child, idle: Duration) {
    let (sender, messages) = mpsc::channel();
    let output = child.stdout.take();
    std::thread::spawn(move || {
        let all = output
            .into_iter()
            .flat_map(|output| BufReader::new(output).split(0))
            .map_while(io::Result::ok);
        all.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
            .try_for_each(|message| sender.send(message))
    });
    loop {
        let message = messages.recv_timeout(TICK);
        let mut state = locked(&shared.state);
        let is_idle = state.answers.is_empty() && state.used_at.is_some_and(|at| at.elapsed() > idle);
        if state.is_gone || is_idle || message == Err(RecvTimeoutError::Disconnected) {
            break;
        }
        let commands = [
            message.map(|message| state.on(message)).unwrap_or_default(),
            state.tick(),
        ]
        .concat();
        drop(state);
        for command in commands {
            shared.send(shared.next_id(), command);
        }
    }
    shared.close();
    let closed = Instant::now();
    while matches!(child.try_wait(), Ok(None)) && closed.elapsed() < CLOSING {
        std::thread::sleep(TICK);
    }
    let _ = child.kill().and_then(|()| child.wait());
}
