//! Requests to Google's APIs, with a token that is renewed once and patience for its rate limits.

use std::time::Duration;

use guanjia_engine::Context;
use guanjia_engine::services::{http, oauth};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::{Fetch, Response};
use serde_json::Value;
use url::Url;

use crate::agenda::sync::accounts::{Written, patiently};
use crate::agenda::sync::settings;

pub(super) const SERVICE: &str = "Google";
pub(super) const CALENDAR: &str = "https://www.googleapis.com/calendar/v3";
pub(super) const TASKS: &str = "https://tasks.googleapis.com/tasks/v1";
const TIMEOUT: Duration = Duration::from_secs(60);

/// `address`, on the server that `sync.google_url` names if that is set.
pub(super) fn endpoint(cx: &Context, address: &str) -> Result<Url> {
    let url = oauth::secure_url(address)?;
    match cx.config().get(settings::GOOGLE_URL) {
        Some(other) => oauth::secure_url(&format!("{}{}", other.trim_end_matches('/'), url.path())),
        None => Ok(url),
    }
}

/// One of the two APIs, as one login sees it.
pub(super) struct Api {
    base: Url,
    /// The name of the secret under which the login is stored.
    secret: String,
}

/// A request, whose path is below the API's own.
#[derive(Default)]
pub(super) struct Request<'a> {
    pub(super) method: &'static str,
    pub(super) path: &'a [&'a str],
    pub(super) query: Vec<(&'a str, &'a str)>,
    pub(super) body: Option<&'a Value>,
    pub(super) if_match: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub(super) fn new(method: &'static str, path: &'a [&'a str]) -> Self {
        Self {
            method,
            path,
            ..Self::default()
        }
    }
}

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) body: Value,
    /// The time on Google's clock.
    pub(super) at: Option<jiff::Timestamp>,
}

impl Reply {
    fn reason(&self) -> &str {
        self.body["error"]["errors"][0]["reason"].as_str().unwrap_or_default()
    }

    fn said(&self) -> String {
        text::shorten(self.body["error"]["message"].as_str().unwrap_or_default(), 200)
    }

    /// Its body, if the request succeeded.
    pub(super) fn ok(self) -> Result<Value> {
        match self.status {
            200 if self.body.is_object() => Ok(self.body),
            200 => Err(Error::new(ErrorKind::Service, msg!("sync-bad-reply", host = SERVICE))),
            status => Err(Error::new(
                ErrorKind::Service,
                msg!("sync-google-failed", status = status, said = self.said()),
            )),
        }
    }

    /// What a write to `href` that did not succeed means.
    pub(super) fn unwritten(self, href: &str) -> Result<Written> {
        match self.status {
            404 | 409 | 410 | 412 => Ok(Written::Stale(href.to_owned())),
            403 => Ok(Written::Refused(msg!("sync-forbidden"))),
            400..500 => Ok(Written::Refused(msg!(
                "sync-google-failed",
                status = self.status,
                said = self.said()
            ))),
            _ => self.ok().map(|_| Written::Stale(href.to_owned())),
        }
    }
}

fn is_rate_limit(status: u16, body: &[u8]) -> bool {
    let reasons = ["rateLimitExceeded", "userRateLimitExceeded", "quotaExceeded"];
    status == 429
        || (status == 403
            && reasons
                .iter()
                .any(|reason| String::from_utf8_lossy(body).contains(reason)))
}

impl Api {
    pub(super) fn new(cx: &Context, address: &str, secret: &str) -> Result<Self> {
        Ok(Self {
            base: endpoint(cx, address)?,
            secret: secret.to_owned(),
        })
    }

    /// Sends `request`. A failure that concerns the whole account is an error, and any other is in the reply.
    pub(super) fn send(&self, cx: &Context, request: &Request) -> Result<Reply> {
        // An insert that failed on the server may have been made, so it is looked for before it is sent again.
        let is_busy = |response: &Response| {
            is_rate_limit(response.status, &response.body) || (response.status >= 500 && request.method != "POST")
        };
        let send = |has_refused| {
            patiently(cx, is_busy, || {
                http::send(cx, SERVICE, &self.fetch(cx, request, has_refused)?)
            })
        };
        let mut response = send(false)?;
        if response.status == 401 {
            response = send(true)?;
        }
        let reply = Reply {
            status: response.status,
            body: serde_json::from_slice(&response.body).unwrap_or_default(),
            at: response
                .header("date")
                .and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()),
        };
        match (reply.status, reply.reason()) {
            (401, _) => Err(signed_out()),
            (403, "accessNotConfigured") => Err(Error::new(
                ErrorKind::Config,
                msg!("sync-google-api-off", said = reply.said()),
            )),
            (403, "insufficientPermissions") => Err(Error::new(ErrorKind::Config, msg!("sync-google-scope"))),
            (status, _) if is_rate_limit(status, &response.body) => {
                Err(Error::new(ErrorKind::Service, msg!("sync-google-busy")))
            }
            _ => Ok(reply),
        }
    }

    fn fetch(&self, cx: &Context, request: &Request, has_refused: bool) -> Result<Fetch> {
        let token = oauth::access_token(cx, &self.secret, has_refused);
        let token = token.map_err(|error| {
            if error.kind == ErrorKind::Config {
                signed_out()
            } else {
                error
            }
        })?;
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.extend(request.path);
        }
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&request.query);
        }
        let mut headers = vec![("authorization", format!("Bearer {token}"))];
        headers.extend(request.body.map(|_| ("content-type", "application/json".to_owned())));
        headers.extend(request.if_match.map(|tag| ("if-match", tag.to_owned())));
        Ok(Fetch {
            method: request.method,
            headers,
            body: request
                .body
                .map(|body| body.to_string().into_bytes())
                .unwrap_or_default(),
            ..Fetch::get(url, TIMEOUT)
        })
    }

    /// Passes each page of a listing to `take`, and returns the last reply without its items. It stops at a failure.
    pub(super) fn each_page(
        &self,
        cx: &Context,
        path: &[&str],
        query: &[(&str, &str)],
        mut take: impl FnMut(Vec<Value>, &Reply) -> Result<()>,
    ) -> Result<Reply> {
        let mut page = None::<String>;
        loop {
            let mut request = Request::new("GET", path);
            request.query = query
                .iter()
                .copied()
                .chain(page.as_deref().map(|page| ("pageToken", page)))
                .collect();
            let mut reply = self.send(cx, &request)?;
            if reply.status != 200 || !reply.body.is_object() {
                return Ok(reply);
            }
            let items = reply.body["items"]
                .as_array_mut()
                .map(std::mem::take)
                .unwrap_or_default();
            take(items, &reply)?;
            match reply.body["nextPageToken"].as_str() {
                None => return Ok(reply),
                next if next == page.as_deref() => {
                    return Err(Error::new(ErrorKind::Service, msg!("sync-bad-reply", host = SERVICE)));
                }
                next => page = next.map(str::to_owned),
            }
        }
    }

    /// The items of a short listing.
    pub(super) fn all(&self, cx: &Context, path: &[&str], query: &[(&str, &str)]) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        let last = self.each_page(cx, path, query, |items, _| {
            all.extend(items);
            Ok(())
        })?;
        last.ok().map(|_| all)
    }
}

fn signed_out() -> Error {
    Error::new(ErrorKind::Config, msg!("sync-google-signed-out"))
}

/// The text field `name` of a reply, or an empty string if there is none.
pub(super) fn text_in<'a>(object: &'a Value, name: &str) -> &'a str {
    object[name].as_str().unwrap_or_default()
}
