//! One fake server for models and weather. It answers from a script and records what it was asked.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, Response, Uri};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::wire::{Scripted, fault_in_messages};

pub use crate::wire::sse;

#[derive(Clone)]
pub enum Answer {
    /// A model's reply, in whichever format was asked for.
    Reply(Scripted),
    Body(String),
    Html(String),
    Status(u16, &'static str),
    /// Sends this much and then nothing, for ever.
    Stall(String),
    /// Sends this twenty times a second, for ever.
    Endless(String),
    /// Whatever this makes of the request.
    Computed(Arc<dyn Fn(&Value) -> Answer + Send + Sync>),
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: Method,
    pub uri: String,
    pub headers: HeaderMap,
    pub bytes: usize,
    pub body: Value,
}

#[derive(Default)]
struct State {
    script: VecDeque<Answer>,
    otherwise: Option<Answer>,
    asked: Vec<Asked>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = server.state.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            // Claude Code warms its connection up.
            if method == Method::HEAD {
                return Response::default();
            } else if uri.path() == "/api/show" {
                return Response::new(r#"{"capabilities": ["vision"]}"#.into());
            }
            let mut state = state.lock().unwrap();
            let (bytes, body): (_, Value) = (body.len(), serde_json::from_slice(&body).unwrap_or_default());
            state.asked.push(Asked {
                method,
                uri: uri.to_string(),
                headers,
                bytes,
                body: body.clone(),
            });
            if let Some(fault) = uri
                .path()
                .ends_with("/messages")
                .then(|| fault_in_messages(&body))
                .flatten()
            {
                let error = json!({"type": "error", "error": {"type": "invalid_request_error", "message": fault}});
                return Response::builder().status(400).body(error.to_string().into()).unwrap();
            }
            let next = state
                .script
                .pop_front()
                .or(state.otherwise.clone())
                .unwrap_or(Answer::Status(418, "the script has run out"));
            match if let Answer::Computed(answer) = next {
                answer(&body)
            } else {
                next
            } {
                Answer::Computed(_) => panic!("an answer is computed only once"),
                Answer::Reply(reply) => {
                    let body = reply.encode(uri.path(), &body, state.asked.len());
                    Response::builder()
                        .header("content-type", "text/event-stream")
                        .body(body.into())
                        .unwrap()
                }
                Answer::Body(body) => Response::new(Body::from(body)),
                Answer::Html(page) => Response::builder()
                    .header("content-type", "text/html")
                    .body(page.into())
                    .unwrap(),
                Answer::Status(status, body) => Response::builder()
                    .status(status)
                    .header("retry-after", "0")
                    .body(body.into())
                    .unwrap(),
                Answer::Stall(start) => Response::new(Body::from_stream(
                    stream::iter([Ok::<_, Infallible>(start)]).chain(stream::pending()),
                )),
                Answer::Endless(part) => Response::new(Body::from_stream(stream::repeat(part).then(|part| async {
                    tokio::time::sleep(std::time::Duration::from_millis(50)).await;
                    Ok::<_, Infallible>(part)
                }))),
            }
        };
        serve(listener, axum::Router::new().fallback(handler));
        server
    }

    pub fn will(&self, answers: impl IntoIterator<Item = Answer>) {
        self.state.lock().unwrap().script.extend(answers);
    }

    /// Answers every request past the end of the script with whatever `answer` makes of it.
    pub fn always(&self, answer: impl Fn(&Value) -> Answer + Send + Sync + 'static) {
        self.state.lock().unwrap().otherwise = Some(Answer::Computed(Arc::new(answer)));
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.state.lock().unwrap().asked.clone()
    }
}

/// Serves `routes` on a thread of its own, for as long as the tests run.
pub fn serve(listener: std::net::TcpListener, routes: axum::Router) {
    listener.set_nonblocking(true).unwrap();
    let routes = routes.layer(axum::extract::DefaultBodyLimit::disable());
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await })
    });
}

/// The start of a chat completion.
pub fn begun(text: &str) -> String {
    sse(&[json!({"choices": [{"delta": {"content": text}}]})])
}

pub fn text(text: &str) -> Answer {
    Answer::Reply(Scripted {
        text: text.to_owned(),
        calls: Vec::new(),
    })
}

pub fn calls(calls: &[(&str, Value)]) -> Answer {
    let calls = calls
        .iter()
        .map(|(name, arguments)| (name.to_string(), arguments.clone()))
        .collect();
    Answer::Reply(Scripted {
        text: String::new(),
        calls,
    })
}
