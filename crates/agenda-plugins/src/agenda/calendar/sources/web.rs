//! Requests to a calendar's server. No error names more of an address than its host, as the rest can be a secret.

use std::time::Duration;

use guanjia_engine::Context;
use guanjia_engine::services::http;
use guanjia_messages::{Error, ErrorKind, Result, msg, msg_id};
use guanjia_models::{Fetch, Response, is_loopback};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(30);
/// Outlook sends a client that does not look like a browser to an error page.
const FEED_USER_AGENT: &str =
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36 guanjia";
const MAX_REDIRECTS: usize = 5;

/// `webcal:` is `https:`.
pub(in crate::agenda) fn address(text: &str) -> Option<Url> {
    let (scheme, rest) = text.trim().split_once("://")?;
    let scheme = if scheme.to_lowercase().starts_with("webcal") {
        "https"
    } else {
        scheme
    };
    Url::parse(&format!("{scheme}://{rest}"))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.has_host())
}

pub(in crate::agenda) fn host(url: &Url) -> String {
    url.host_str().unwrap_or_default().to_owned()
}

pub(in crate::agenda) fn get(url: Url) -> Fetch {
    Fetch::get(url, TIMEOUT)
}

/// Sends `fetch`, following redirects to wherever `may_go` allows, and returns the last address with its response.
pub(in crate::agenda) fn follow(
    cx: &Context,
    mut fetch: Fetch,
    may_go: impl Fn(&Url) -> bool,
) -> Result<(Url, Response)> {
    let first = host(&fetch.url);
    for _ in 0..=MAX_REDIRECTS {
        if !may_go(&fetch.url) {
            return Err(Error::new(
                ErrorKind::Service,
                msg!("calendar-led-away", host = first, other = host(&fetch.url)),
            ));
        }
        let response = http::send(cx, &first, &fetch)?;
        let moved = response
            .header("location")
            .filter(|_| matches!(response.status, 301 | 302 | 303 | 307 | 308));
        match moved.and_then(|place| fetch.url.join(place).ok()) {
            Some(next) => fetch.url = next,
            None => return Ok((fetch.url, response)),
        }
    }
    Err(Error::new(
        ErrorKind::Service,
        msg!("calendar-unreadable", place = first),
    ))
}

pub(in crate::agenda) fn refusal(url: &Url, status: u16) -> Error {
    let id = if matches!(status, 401 | 403) {
        msg_id!("calendar-denied")
    } else {
        msg_id!("calendar-refused")
    };
    Error::new(ErrorKind::Service, msg!(id, host = host(url), status = status))
}

pub(in crate::agenda) fn feed(cx: &Context, url: &Url) -> Result<Vec<u8>> {
    let mut fetch = get(url.clone());
    fetch.headers.push(("user-agent", FEED_USER_AGENT.to_owned()));
    let (last, response) = follow(cx, fetch, |next| feed_may_go(url, next))?;
    if response.status == 200 {
        Ok(response.body)
    } else {
        Err(refusal(&last, response.status))
    }
}

/// A feed may move anywhere, but not from https to http, nor onto this computer from outside it.
fn feed_may_go(from: &Url, to: &Url) -> bool {
    (to.scheme() == "https" || to.scheme() == from.scheme()) && (is_loopback(from) || !is_loopback(to))
}

/// A password goes only over https, or to this computer; and only to the server that it was given for, a server under
/// that name, or from one of iCloud's to another.
pub(in crate::agenda) fn password_may_go(given_for: &Url, to: &Url) -> bool {
    let is_under = |url: &Url, domain: &str| url.domain().is_some_and(|name| name.ends_with(&format!(".{domain}")));
    let is_kin = is_under(to, &host(given_for)) || (is_under(given_for, "icloud.com") && is_under(to, "icloud.com"));
    if to.origin() == given_for.origin() {
        to.scheme() == "https" || is_loopback(to)
    } else {
        to.scheme() == "https" && is_kin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_and_a_feed_go_only_where_they_may() {
        let url = |text| address(text).unwrap();
        for (from, to, password, feed) in [
            (
                "https://caldav.icloud.com",
                "https://p42-caldav.icloud.com:443/1/",
                true,
                true,
            ),
            (
                "https://caldav.icloud.com",
                "https://icloud.com.evil.example",
                false,
                true,
            ),
            ("https://a.example", "https://dav.a.example", true, true),
            ("https://a.example", "https://nota.example", false, true),
            ("webcal://a.example", "http://a.example", false, false),
            ("http://a.example", "http://a.example/x", false, true),
            ("http://a.example", "http://127.0.0.1", false, false),
            ("http://127.0.0.1:5232", "http://127.0.0.1:5232/x", true, true),
            ("http://127.0.0.1:5232", "http://127.0.0.1:80", false, true),
        ] {
            assert_eq!(
                (password_may_go(&url(from), &url(to)), feed_may_go(&url(from), &url(to))),
                (password, feed),
                "{from} {to}"
            );
        }
    }
}
