//! Fakes of the three chat apps. Each refuses what its platform's documentation says that it refuses.

mod discord;
mod line;
mod telegram;

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, Response, Uri};
use serde_json::{Value, json};

use crate::support::{Machine, PICTURE, until};

pub const TOKEN: &str = "123:SECRET-token";
pub const GROUP: u32 = 900;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum App {
    Telegram,
    Discord,
    Line,
}

/// Who sends, and where.
#[derive(Clone, Copy)]
pub struct Sender {
    pub user: u32,
    pub in_group: bool,
    pub mentions_bot: bool,
}

pub enum Act<'a> {
    Say(&'a str),
    /// Words, and the message that they quote.
    Reply(&'a str, &'a Value),
    Press(&'a str),
    SendPicture,
    /// A voice note.
    Speak(&'a [u8]),
    /// Someone else's voice note. LINE does not say that it is forwarded.
    ForwardVoice(&'a [u8]),
}

#[derive(Clone, Debug, Default)]
pub struct Sent {
    pub chat: u32,
    /// As a person would read it.
    pub text: String,
    pub buttons: Vec<String>,
    pub file: Option<Vec<u8>>,
    pub raw: Value,
}

/// What becomes of the next message that is sent.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    RateLimited,
    Outage,
    /// It arrives, but the answer that says so does not.
    AnswerLost,
}

#[derive(Default)]
pub struct State {
    pub sent: Vec<Sent>,
    pub troubles: VecDeque<Trouble>,
    pub is_down: bool,
    pub typing: usize,
    pub acknowledged: usize,
    /// Requests that broke a rule.
    pub faults: Vec<String>,
    /// Updates for Telegram and Discord to deliver.
    queue: Vec<Value>,
    /// What Discord's chats hold.
    history: Vec<Value>,
    last: Value,
    /// The file of the latest message that had one.
    file: Vec<u8>,
    count: u32,
    /// Nonces and retry keys.
    seen: BTreeSet<String>,
    not_before: Option<std::time::Instant>,
    /// Has a poll or a connection broken off, once.
    pub hang_up: bool,
    pub identifies: usize,
    pub resumes: usize,
    pub close_code: Option<u16>,
    pub reply_tokens: BTreeSet<String>,
    pub pushes: usize,
    endpoint: String,
}

#[derive(Clone)]
pub struct Platform {
    pub app: App,
    url: String,
    /// Discord's gateway, or the product's webhook.
    other_port: u16,
    state: Arc<Mutex<State>>,
}

struct Asked {
    method: Method,
    path: String,
    headers: HeaderMap,
    bytes: Bytes,
    json: Value,
}

type Answer = (u16, Value);

impl Asked {
    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The parts of a form: its one field, and its file.
    fn form(&self) -> (String, Vec<u8>) {
        let boundary = format!(
            "\r\n--{}",
            self.header("content-type").split_once("boundary=").unwrap().1
        );
        let find = |from: usize, what: &[u8]| {
            from + self.bytes[from..]
                .windows(what.len())
                .position(|at| at == what)
                .unwrap()
        };
        let field = find(0, b"\r\n\r\n") + 4;
        let file = find(find(field, boundary.as_bytes()), b"\r\n\r\n") + 4;
        let text = String::from_utf8(self.bytes[field..find(field, boundary.as_bytes())].to_vec()).unwrap();
        (text, self.bytes[file..find(file, boundary.as_bytes())].to_vec())
    }
}

fn listener() -> std::net::TcpListener {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    listener
}

fn units(text: &Value) -> usize {
    text.as_str().unwrap().encode_utf16().count()
}

impl State {
    /// Takes `sent` unless one of `rules` is broken or there is trouble. `key` is what makes a resend harmless.
    fn accept(&mut self, sent: Vec<Sent>, key: Option<&str>, rules: &[(bool, &str)]) -> Answer {
        let is_too_soon = self.not_before.take().is_some_and(|at| std::time::Instant::now() < at);
        if let Some((_, rule)) = rules
            .iter()
            .chain(&[(!is_too_soon, "wait as long as told")])
            .find(|(is_kept, _)| !is_kept)
        {
            self.faults.push(format!("{rule}: {sent:?}"));
            return (400, json!({"description": rule, "message": rule}));
        }
        let trouble = if self.is_down {
            Some(Trouble::Outage)
        } else {
            self.troubles.pop_front()
        };
        match trouble {
            Some(Trouble::RateLimited) => {
                self.not_before = Some(std::time::Instant::now() + std::time::Duration::from_secs(1));
                return (
                    429,
                    json!({"retry_after": 1.0, "parameters": {"retry_after": 1}, "message": "slow down"}),
                );
            }
            Some(Trouble::Outage) => return (502, json!({"description": TOKEN, "message": TOKEN})),
            _ => {}
        }
        if key.is_some_and(|key| !self.seen.insert(key.to_owned())) {
            return (409, json!({}));
        }
        self.sent.extend(sent);
        (
            if trouble.is_some() { 504 } else { 200 },
            json!({"ok": true, "result": {}}),
        )
    }
}

impl Platform {
    pub fn start(app: App) -> Self {
        let http = listener();
        let other = listener();
        let url = format!("http://{}", http.local_addr().unwrap());
        let other_port = other.local_addr().unwrap().port();
        let platform = Self {
            app,
            url,
            other_port,
            state: Arc::default(),
        };
        let gateway = (app == App::Discord).then_some(other);
        let this = platform.clone();
        let for_gateway = platform.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, bytes: Bytes| {
            let asked = Asked {
                method,
                path: uri.path().to_owned(),
                headers,
                json: serde_json::from_slice(&bytes).unwrap_or_default(),
                bytes,
            };
            let state = this.state.clone();
            let (status, answer) = match app {
                App::Telegram => telegram::answer(&this, &asked).await,
                App::Discord => discord::answer(&this, &asked),
                App::Line => tokio::task::spawn_blocking(move || line::answer(&this, &asked))
                    .await
                    .unwrap(),
            };
            let body = if answer == "file" {
                Body::from(state.lock().unwrap().file.clone())
            } else {
                answer.to_string().into()
            };
            Response::builder().status(status).body(body).unwrap()
        };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(async {
                    gateway.map(|gateway| tokio::spawn(discord::gateway(for_gateway, gateway)));
                    axum::serve(
                        tokio::net::TcpListener::from_std(http).unwrap(),
                        axum::Router::new().fallback(handler),
                    )
                    .await
                })
        });
        platform
    }

    pub fn name(&self) -> String {
        format!("{:?}", self.app).to_lowercase()
    }

    /// Points `machine` here, leaving out what `setup` asks for.
    pub fn point(&self, machine: &Machine) {
        machine.ok(&format!("config set {}.api_url {}", self.name(), self.url));
        if self.app == App::Line {
            machine.ok(&format!("config set line.data_url {}/data", self.url));
            machine.ok(&format!("config set line.port {}", self.other_port));
        }
    }

    /// What `setup` asks for, in its order.
    pub fn settings(&self) -> Vec<(String, String)> {
        let mut all = vec![(format!("{}.token", self.name()), TOKEN.to_owned())];
        if self.app == App::Line {
            all.extend([
                ("line.secret".into(), line::SECRET.into()),
                ("line.public_url".into(), self.webhook("")),
            ]);
        }
        all
    }

    pub fn webhook(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.other_port)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn act(&self, from: Sender, act: Act) {
        let id = {
            let mut state = self.state();
            match act {
                Act::SendPicture => state.file = PICTURE.to_vec(),
                Act::Speak(recording) | Act::ForwardVoice(recording) => state.file = recording.to_vec(),
                _ => {}
            }
            state.count += 1;
            state.count
        };
        let update = match self.app {
            App::Telegram => telegram::update(id, from, &act),
            App::Discord => discord::event(self, id, from, &act),
            App::Line => line::event(self, id, from, &act),
        };
        self.state().last = update;
        self.redeliver();
    }

    pub fn redeliver(&self) {
        let update = self.state().last.clone();
        match self.app {
            App::Line => {
                until(|| line::post(&self.webhook("line"), &json!({"events": [update]}), line::SECRET) == Some(200))
            }
            _ => self.state().queue.push(update),
        }
    }

    /// The status that the product's webhook gives the last event when it is signed with `secret`.
    pub fn signed_with(&self, secret: &str) -> Option<u16> {
        let body = json!({"events": [self.state().last]});
        line::post(&self.webhook("line"), &body, secret)
    }

    /// Waits until `chat` has been sent `words`, and takes all that it has been sent up to there.
    #[track_caller]
    pub fn hear(&self, chat: u32, words: &str) -> Vec<Sent> {
        let started = std::time::Instant::now();
        let mut heard = Vec::<Sent>::new();
        until(|| {
            let mut state = self.state();
            assert!(
                state.faults.is_empty() && started.elapsed().as_secs() < 60,
                "no {words} in {heard:?}; {:?}",
                state.faults
            );
            let next = state
                .sent
                .iter()
                .position(|sent| sent.chat == chat)
                .map(|at| state.sent.remove(at));
            heard.extend(next);
            heard.last().is_some_and(|last| last.text.contains(words))
        });
        heard
    }
}
