//! One fake server for models and weather. It answers from a script and records what it was asked.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Response, Uri};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

#[derive(Clone)]
pub enum Answer {
    Body(String),
    Status(u16, &'static str),
    /// Sends this much and then nothing, for ever.
    Stall(String),
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub uri: String,
    pub headers: HeaderMap,
    pub bytes: usize,
    pub body: Value,
}

#[derive(Default)]
struct State {
    script: VecDeque<Answer>,
    asked: Vec<Asked>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = server.state.clone();
        let handler = async move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let mut state = state.lock().unwrap();
            let (bytes, body) = (body.len(), serde_json::from_slice(&body).unwrap_or_default());
            state.asked.push(Asked { uri: uri.to_string(), headers, bytes, body });
            match state.script.pop_front().unwrap_or(Answer::Status(418, "the script has run out")) {
                Answer::Body(body) => Response::new(Body::from(body)),
                Answer::Status(status, body) => {
                    Response::builder().status(status).header("retry-after", "0").body(body.into()).unwrap()
                }
                Answer::Stall(start) => Response::new(Body::from_stream(
                    stream::iter([Ok::<_, Infallible>(start)]).chain(stream::pending()),
                )),
            }
        };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), axum::Router::new().fallback(handler))
                    .await
            })
        });
        server
    }

    pub fn will(&self, answers: impl IntoIterator<Item = Answer>) {
        self.state.lock().unwrap().script.extend(answers);
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.state.lock().unwrap().asked.clone()
    }
}

pub fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// The start of a chat completion.
pub fn begun(text: &str) -> String {
    sse(&[json!({"choices": [{"delta": {"content": text}}]})])
}

fn completion(delta: Value) -> Answer {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 60}});
    let chunks =
        [json!({"choices": [{"delta": delta, "finish_reason": "stop"}]}), json!({"choices": [], "usage": usage})];
    Answer::Body(sse(&chunks) + "data: [DONE]\n\n")
}

pub fn text(text: &str) -> Answer {
    completion(json!({"content": text}))
}

pub fn calls(calls: &[(&str, Value)]) -> Answer {
    let call = |(index, (name, arguments)): (usize, &(&str, Value))| json!({"index": index, "id": format!("c{index}"), "function": {"name": name, "arguments": arguments.to_string()}});
    completion(json!({"tool_calls": calls.iter().enumerate().map(call).collect::<Value>()}))
}
