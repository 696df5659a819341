//! Who may make a request. Loopback proves nothing, since a tunnel arrives from there too, so every call of the API needs
//! a device's token. That travels in a header and never in a cookie, so no other site can have a browser send it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use guanjia_messages::msg;
use guanjia_store::Id;
use serde::Deserialize;
use serde_json::json;

use super::App;
use super::devices::{Device, Devices};
use super::reply::{self, Refusal};
use crate::chat::locked;

const MOST_GUESSES: usize = 5;
const GUESSING_PERIOD: Duration = Duration::from_secs(60);
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

/// When wrong codes were lately tried, by anyone.
#[derive(Default)]
pub(super) struct Throttle(Vec<Instant>);

/// The device that is making a request.
#[derive(Clone, Copy)]
pub(super) struct Caller(pub(super) Id<Device>);

fn text_of(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Refuses a request under a name that is not ours, as after DNS rebinding, and a write from another site's page.
pub(super) async fn check_origin(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let origins: Vec<String> = app.origins.iter().map(url::Origin::ascii_serialization).collect();
    let host = text_of(request.headers(), header::HOST);
    let is_our_host = origins
        .iter()
        .any(|origin| origin.split_once("://").map(|(_, host)| host) == host);
    let is_our_page = match text_of(request.headers(), header::ORIGIN) {
        Some(origin) => origins.iter().any(|known| known == origin),
        // Browsers name the origin of every POST, so this is a GET or no browser at all.
        None => request.method() == Method::GET || !request.headers().contains_key("sec-fetch-site"),
    };
    let mut response = if is_our_host && is_our_page {
        next.run(request).await
    } else {
        reply::plain(
            StatusCode::FORBIDDEN,
            "This address is not one of the app's. To add one, set app.url.",
        )
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(super) async fn require_device(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let token = text_of(request.headers(), header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let id = token.and_then(|token| Some(Devices::load(&app.home).ok()?.with_token(token)?.id));
    let Some(id) = id else {
        return reply::plain(StatusCode::UNAUTHORIZED, "This browser is not paired. Run: guanjia web");
    };
    request.extensions_mut().insert(Caller(id));
    next.run(request).await
}

#[derive(Deserialize)]
struct Pairing {
    code: String,
    #[serde(default)]
    name: String,
}

/// Exchanges a code for a token.
pub(super) async fn pair(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, _, Pairing { code, name }| {
        // The lock is held throughout, so that guesses made side by side are counted too.
        let mut throttle = locked(&app.throttle);
        throttle.0.retain(|at| at.elapsed() < GUESSING_PERIOD);
        if throttle.0.len() >= MOST_GUESSES {
            return Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                msg!("app-too-many-guesses"),
            ));
        }
        let token = Devices::pair(&app.home, &code, &name)?.ok_or_else(|| {
            throttle.0.push(Instant::now());
            Refusal::new(StatusCode::FORBIDDEN, msg!("app-wrong-code"))
        })?;
        Ok(json!({"token": token}))
    })
    .await
}
