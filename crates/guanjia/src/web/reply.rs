//! Runs a handler's blocking work on a thread with an assistant of its own, and turns what comes of it into a response.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use guanjia_engine::{Assistant, Event};
use guanjia_messages::{Error, ErrorKind, Msg, msg, text};
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::UnboundedReceiver;

use super::App;

const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_millis(200);

/// An error, and the status that it is sent with.
pub(super) struct Refusal(StatusCode, Error);

impl Refusal {
    pub(super) fn new(status: StatusCode, message: Msg) -> Self {
        Self(status, Error::new(ErrorKind::Refused, message))
    }

    pub(super) fn into_response(self, assistant: &Assistant) -> Response {
        let event = Event::error(&self.1, &assistant.catalog, assistant.owners_lang());
        with_type(
            self.0,
            "application/json",
            serde_json::to_string(&event).unwrap_or_default(),
        )
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Invalid | ErrorKind::Config | ErrorKind::Limit => StatusCode::BAD_REQUEST,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Refused => StatusCode::FORBIDDEN,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

fn with_type(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response {
    (
        status,
        [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-store")],
        body.into(),
    )
        .into_response()
}

pub(super) fn plain(status: StatusCode, words: &'static str) -> Response {
    with_type(status, "text/plain; charset=utf-8", words)
}

pub(super) async fn not_found() -> Response {
    plain(StatusCode::NOT_FOUND, "There is nothing at this address.")
}

/// A response of `kind` whose body is each piece that arrives on `pieces`.
pub(super) fn stream(kind: &'static str, mut pieces: UnboundedReceiver<String>) -> Response {
    let body =
        futures_util::stream::poll_fn(move |cx| pieces.poll_recv(cx).map(|piece| piece.map(Ok::<_, Infallible>)));
    with_type(StatusCode::OK, kind, Body::from_stream(body))
}

pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    let malformed = |error: serde_json::Error| msg!("app-malformed", why = text::shorten(&error.to_string(), 200));
    serde_json::from_slice(body).map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, malformed(error)))
}

/// Does `work` with an assistant, off the server's thread.
pub(super) async fn blocking(
    app: Arc<App>,
    work: impl FnOnce(&Arc<App>, &Assistant) -> Result<Response, Refusal> + Send + 'static,
) -> Response {
    // Each thread keeps some memory for good, so requests take turns. One that is slow holds up the others only briefly.
    let _turn = tokio::time::timeout(LONGEST_WAIT, app.workers.clone().acquire_owned()).await;
    let respond = move || {
        let assistant = (app.open_assistant)().ok()?;
        Some(work(&app, &assistant).unwrap_or_else(|refusal| refusal.into_response(&assistant)))
    };
    let response = tokio::task::spawn_blocking(respond).await.ok().flatten();
    response.unwrap_or_else(|| {
        plain(
            StatusCode::SERVICE_UNAVAILABLE,
            "That could not be done. Run: guanjia doctor",
        )
    })
}

/// Answers a request in JSON with what `work` makes of it.
pub(super) async fn json<T: DeserializeOwned, A: serde::Serialize>(
    app: Arc<App>,
    body: Bytes,
    work: impl FnOnce(&App, &Assistant, T) -> Result<A, Refusal> + Send + 'static,
) -> Response {
    blocking(app, move |app, assistant| {
        let answer = work(app, assistant, parse(&body)?)?;
        Ok(with_type(
            StatusCode::OK,
            "application/json",
            serde_json::json!(answer).to_string(),
        ))
    })
    .await
}
