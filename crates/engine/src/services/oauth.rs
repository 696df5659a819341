//! Signing in to a service by OAuth: the owner approves in their browser, which hands a code to a port on this
//! computer, or they paste the address that it was sent to. PKCE ties the code to this run. The tokens are kept as a
//! [secret](super::secrets).

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use guanjia_models::{Fetch, is_loopback};
use guanjia_platform::Os;
use guanjia_store::UnixTime;
use jiff::SignedDuration;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::system::System;
use super::{http, secrets};
use crate::plugin::Context;

const PATIENCE: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(50);
const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_REQUEST_BYTES: u64 = 16 << 10;
/// A token is renewed this long before it expires.
const MARGIN: SignedDuration = SignedDuration::from_mins(1);

/// This program as one service knows it. It has no `Debug`, as it can hold a secret. A stored format.
#[derive(Serialize, Deserialize)]
pub struct Client {
    /// The service's name, for messages.
    pub service: String,
    /// Where the owner approves.
    pub authorize_url: String,
    /// Where codes and refresh tokens are exchanged.
    pub token_url: String,
    /// The `client_id`, and any `client_secret` and `resource`, which every request for a token carries.
    pub identity: Vec<(String, String)>,
    /// What else the owner's browser asks for, such as `scope`.
    pub wishes: Vec<(String, String)>,
}

/// A stored format.
#[derive(Serialize, Deserialize)]
struct Login {
    client: Client,
    access_token: String,
    refresh_token: Option<String>,
    expires_at: Option<UnixTime>,
}

/// The port on which the browser's answer is awaited.
pub struct Redirect {
    listener: TcpListener,
    /// The `redirect_uri`.
    pub uri: String,
}

impl Redirect {
    /// Listens on a free port of this computer.
    pub fn open() -> Result<Self> {
        let open = || -> io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            listener.set_nonblocking(true)?;
            let uri = format!("http://{}/", listener.local_addr()?);
            Ok(Self { listener, uri })
        };
        open().map_err(|error| Error::io("127.0.0.1".as_ref(), &error))
    }

    /// Waits for the browser to come back with `state`, and returns the address that it asked for.
    fn wait(&self, cx: &Context, state: &str) -> Result<Url> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            if cx.is_cancelled() {
                return Err(Error::cancelled());
            }
            match self
                .take_request(cx)
                .filter(|url| parameter(url, "state").as_deref() == Some(state))
            {
                Some(url) => return Ok(url),
                None => std::thread::sleep(POLL),
            }
        }
        Err(Error::new(ErrorKind::Service, msg!("oauth-timed-out")))
    }

    fn take_request(&self, cx: &Context) -> Option<Url> {
        let (mut stream, _) = self.listener.accept().ok()?;
        stream.set_nonblocking(false).ok()?;
        stream.set_read_timeout(Some(Duration::from_secs(2))).ok()?;
        let lines = BufReader::new((&stream).take(MAX_REQUEST_BYTES))
            .lines()
            .map_while(io::Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let page = cx.say(msg!("oauth-come-back"));
        let headers = "HTTP/1.1 200 OK\r\ncontent-type: text/plain; charset=utf-8\r\nconnection: close";
        let _ = write!(stream, "{headers}\r\ncontent-length: {}\r\n\r\n{page}", page.len());
        Url::parse(&self.uri).ok()?.join(head.first()?.split(' ').nth(1)?).ok()
    }
}

/// `address` as a URL, if a token or the owner's browser may be sent there.
pub fn secure_url(address: &str) -> Result<Url> {
    let is_secure = |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
    let url = Url::parse(address).ok().filter(is_secure);
    url.ok_or_else(|| {
        Error::new(
            ErrorKind::Refused,
            msg!("oauth-insecure", url = text::shorten(address, 100)),
        )
    })
}

/// Has the owner sign in, and keeps the tokens as the secret `name`.
pub fn sign_in(cx: &Context, name: &str, client: Client, redirect: &Redirect) -> Result<()> {
    let verifier = secrets::random_name()? + &secrets::random_name()?;
    let state = secrets::random_name()?;
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
    let mut url = secure_url(&client.authorize_url)?;
    url.query_pairs_mut()
        .extend_pairs(client.identity.iter().filter(|(name, _)| name != "client_secret"))
        .extend_pairs(&client.wishes)
        .extend_pairs([
            ("response_type", "code"),
            ("redirect_uri", &redirect.uri),
            ("state", &state),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
        ]);
    cx.tell(View::of(cx.say(msg!("oauth-open", service = &client.service))).text(url.as_str()));
    let system = System::of(cx);
    let opener = if Os::CURRENT == Os::MacOs { "open" } else { "xdg-open" };
    let has_opened = system.has_display() && system.launch(opener, &[url.as_str()]).is_ok();
    let pasted = (!has_opened)
        .then(|| secrets::ask(cx, msg!("oauth-paste")).ok())
        .flatten();
    let answer = match pasted {
        Some(pasted) => Url::parse(pasted.trim()).ok(),
        None => Some(redirect.wait(cx, &state)?),
    };
    let answer = answer.filter(|answer| parameter(answer, "state") == Some(state));
    let answer = answer.ok_or_else(|| Error::invalid(msg!("oauth-wrong-address")))?;
    let code =
        parameter(&answer, "code").ok_or_else(|| refused(&client, &parameter(&answer, "error").unwrap_or_default()))?;
    let grant = [
        ("grant_type", "authorization_code"),
        ("code", &code),
        ("redirect_uri", &redirect.uri),
        ("code_verifier", &verifier),
    ];
    exchange(cx, name, client, &grant, None).map(drop)
}

/// The [`Client::identity`] of the login `name`, for signing in again.
pub fn identity(cx: &Context, name: &str) -> Option<Vec<(String, String)>> {
    let login: Login = serde_json::from_str(&secrets::load(cx, name).ok()?).ok()?;
    Some(login.client.identity)
}

/// The access token of the login `name`, renewed if it is about to expire or if the service `has_refused` it.
pub fn access_token(cx: &Context, name: &str, has_refused: bool) -> Result<String> {
    let login: Login = serde_json::from_str(&secrets::load(cx, name)?)
        .map_err(|_| Error::new(ErrorKind::Config, msg!("oauth-signed-out", service = name, why = "")))?;
    let has_expired = login.expires_at.is_some_and(|at| at - MARGIN <= cx.unix_time());
    match login.refresh_token.filter(|_| has_expired || has_refused) {
        Some(token) => {
            let grant = [("grant_type", "refresh_token"), ("refresh_token", token.as_str())];
            exchange(cx, name, login.client, &grant, Some(&token))
        }
        None => Ok(login.access_token),
    }
}

/// Exchanges `grant` for tokens, keeps them, and returns the access token.
fn exchange(
    cx: &Context,
    name: &str,
    client: Client,
    grant: &[(&str, &str)],
    refresh_token: Option<&str>,
) -> Result<String> {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    let fetch = Fetch {
        method: "POST",
        headers: vec![
            ("content-type", "application/x-www-form-urlencoded".to_owned()),
            ("accept", "application/json".to_owned()),
        ],
        body: form
            .extend_pairs(grant)
            .extend_pairs(&client.identity)
            .finish()
            .into_bytes(),
        ..Fetch::get(secure_url(&client.token_url)?, TIMEOUT)
    };
    let response = http::send(cx, &client.service, &fetch)?;
    let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let Some(access_token) = reply["access_token"].as_str() else {
        return Err(match reply["error"].as_str().filter(|_| response.status < 500) {
            Some(why) => refused(&client, why),
            None => Error::new(
                ErrorKind::Service,
                msg!("oauth-failed", service = &client.service, status = response.status),
            ),
        });
    };
    let login = Login {
        client,
        access_token: access_token.to_owned(),
        refresh_token: reply["refresh_token"].as_str().or(refresh_token).map(str::to_owned),
        expires_at: reply["expires_in"]
            .as_i64()
            .map(|seconds| cx.unix_time() + SignedDuration::from_secs(seconds)),
    };
    secrets::save(cx, name, &serde_json::to_string(&login)?)?;
    Ok(login.access_token)
}

fn refused(client: &Client, why: &str) -> Error {
    Error::new(
        ErrorKind::Config,
        msg!(
            "oauth-signed-out",
            service = &client.service,
            why = text::shorten(why, 60)
        ),
    )
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}
