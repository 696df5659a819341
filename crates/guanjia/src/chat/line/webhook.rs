//! The HTTP server for LINE's webhook, which listens on loopback behind a tunnel. It receives LINE's signed events and
//! serves the files that the assistant has sent.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_engine::chats::{Address, Content, Incoming};
use guanjia_engine::services::sent_files::FILES_KEPT;
use guanjia_messages::{Error, ErrorKind, msg};
use guanjia_models::Cancel;
use guanjia_store::UnixTime;
use ring::hmac;
use serde_json::Value;

use super::{Line, NAME};
use crate::chat::api::{items, picture_type, words};
use crate::chat::{Failure, Receiver, locked};

pub(super) const HOOK: &str = "line";
pub(super) const FILES: &str = "files";

const MAX_BODY_BYTES: usize = 1 << 20;
/// How long a reply token is kept: a little under the minute that LINE allows.
const TOKEN_LASTS: Duration = Duration::from_secs(55);

/// The unused reply tokens, as (chat, token, time received).
#[derive(Default)]
pub(super) struct Tokens(Mutex<Vec<(String, String, Instant)>>);

impl Tokens {
    fn keep(&self, chat: String, token: String) {
        let mut all = locked(&self.0);
        all.retain(|(.., at)| at.elapsed() < TOKEN_LASTS);
        all.push((chat, token, Instant::now()));
    }

    pub(super) fn take(&self, chat: &str) -> Option<String> {
        let mut all = locked(&self.0);
        let oldest = all
            .iter()
            .position(|(of, _, at)| of == chat && at.elapsed() < TOKEN_LASTS)?;
        Some(all.remove(oldest).1)
    }
}

struct Hook {
    key: hmac::Key,
    receive: Receiver,
    tokens: Arc<Tokens>,
    sent_files: PathBuf,
}

pub(super) fn serve(line: &Line, secret: &str, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure> {
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    let sent_files = line.api.link.home.sent_files();
    let hook = Arc::new(Hook {
        key,
        receive: receive.clone(),
        tokens: line.tokens.clone(),
        sent_files,
    });
    let routes = Router::new()
        .route(&format!("/{HOOK}"), post(events))
        .route(&format!("/{FILES}/{{key}}/{{name}}"), get(file));
    let routes = routes.layer(DefaultBodyLimit::max(MAX_BODY_BYTES)).with_state(hook);
    let failed = |error: std::io::Error| {
        Error::new(
            ErrorKind::Service,
            msg!("line-port", port = line.port, cause = error.to_string()),
        )
    };
    line.api.runtime()?.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, line.port))
            .await
            .map_err(failed)?;
        receive(Vec::new())?;
        cancel
            .run_until_cancelled(axum::serve(listener, routes).into_future())
            .await
            .transpose()
            .map_err(failed)?;
        Ok(())
    })
}

async fn events(State(hook): State<Arc<Hook>>, headers: HeaderMap, body: Bytes) -> StatusCode {
    let signature = headers
        .get("x-line-signature")
        .and_then(|given| BASE64_STANDARD.decode(given).ok());
    if signature.is_none_or(|signature| hmac::verify(&hook.key, &body, &signature).is_err()) {
        return StatusCode::UNAUTHORIZED;
    }
    let Ok(body) = serde_json::from_slice::<Value>(&body) else {
        return StatusCode::BAD_REQUEST;
    };
    let mut events: Vec<&Value> = items(&body["events"]).collect();
    events.sort_by_key(|event| event["timestamp"].as_i64());
    let heard = events.into_iter().filter_map(|event| {
        let incoming = incoming(event)?;
        if let Some(token) = event["replyToken"].as_str() {
            hook.tokens.keep(incoming.chat.chat.clone(), token.to_owned());
        }
        Some(incoming)
    });
    if (hook.receive)(heard.collect()).is_ok() {
        StatusCode::OK
    } else {
        StatusCode::SERVICE_UNAVAILABLE
    }
}

/// Serves the single file stored under `key`. The file name in the URL is only for display and is ignored.
async fn file(
    State(hook): State<Arc<Hook>>,
    Path((key, _)): Path<(String, String)>,
) -> Result<impl IntoResponse, StatusCode> {
    let is_key = key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    let found = is_key
        .then(|| std::fs::read_dir(hook.sent_files.join(key)).ok()?.next()?.ok())
        .flatten();
    let age = |file: &std::fs::DirEntry| file.metadata().and_then(|about| about.modified()).ok()?.elapsed().ok();
    let path = found
        .filter(|file| age(file) <= Some(FILES_KEPT))
        .ok_or(StatusCode::NOT_FOUND)?
        .path();
    let headers = [
        (
            "content-type",
            picture_type(&path).unwrap_or("application/octet-stream"),
        ),
        ("x-content-type-options", "nosniff"),
    ];
    Ok((headers, std::fs::read(&path).map_err(|_| StatusCode::NOT_FOUND)?))
}

/// Parses a webhook event. Returns `None` if it is neither a message nor a button press, or if it is a group message
/// that does not mention the bot.
fn incoming(event: &Value) -> Option<Incoming> {
    let source = &event["source"];
    let message = &event["message"];
    let group = source.get("groupId").or(source.get("roomId"));
    let mention = items(&message["mention"]["mentionees"]).find(|one| one["isSelf"] == true);
    let content = match (event["type"].as_str()?, message["type"].as_str()) {
        ("postback", _) => Content::Press(words(&event["postback"]["data"])),
        _ if group.is_some() && mention.is_none() => return None,
        ("message", Some("text")) => Content::Text(without(&words(&message["text"]), mention)),
        ("message", Some("audio")) => Content::UnattributedVoice(words(&message["id"])),
        ("message", Some("image" | "file")) => Content::File {
            caption: String::new(),
            reference: words(&message["id"]),
        },
        ("message", _) => Content::Other,
        _ => return None,
    };
    Some(Incoming {
        key: event["webhookEventId"].as_str()?.to_owned(),
        chat: Address::new(NAME, words(group.unwrap_or(&source["userId"]))),
        in_group: group.is_some(),
        sender: words(&source["userId"]),
        name: words(&source["userId"]),
        sent_at: event["timestamp"]
            .as_i64()
            .map(|milliseconds| UnixTime::from_seconds(milliseconds / 1000)),
        quoted_button: None,
        content,
    })
}

/// Removes `mention` from `text`. LINE gives the mention's position in UTF-16 units.
fn without(text: &str, mention: Option<&Value>) -> String {
    let figure = |name: &str| mention.and_then(|mention| mention[name].as_u64()).unwrap_or_default();
    let cut = figure("index")..figure("index").saturating_add(figure("length"));
    let kept: Vec<u16> = (0..)
        .zip(text.encode_utf16())
        .filter(|(at, _)| !cut.contains(at))
        .map(|(_, unit)| unit)
        .collect();
    String::from_utf16_lossy(&kept).trim().to_owned()
}
