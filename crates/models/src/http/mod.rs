//! A blocking, cancellable HTTP client that costs nothing until it is used.

mod cancel;
mod form;

pub use cancel::Cancel;
pub use form::Form;

use std::net::SocketAddr;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, redirect};
use tokio::runtime::{Builder, Runtime};
use url::{Host, Url};

use crate::Error;

/// The most bytes that are read of a reply. No forecast, calendar or model reply comes near this.
pub const MAX_BODY: usize = 32 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// The HTTP client. Its runtime and connection pools are created on first use.
#[derive(Default)]
pub struct Http {
    runtime: OnceLock<Runtime>,
    remote: OnceLock<Client>,
    local: OnceLock<Client>,
}

/// A request. It has no `Debug`, as its address and headers can be secrets.
#[derive(Clone)]
pub struct Fetch {
    /// The HTTP method, such as `GET` or `PROPFIND`.
    pub method: &'static str,
    /// The address.
    pub url: Url,
    /// The headers, as names and values.
    pub headers: Vec<(&'static str, String)>,
    /// The body, which is empty if there is none.
    pub body: Vec<u8>,
    /// The time limit for the whole request and response.
    pub timeout: Duration,
    /// If not empty, the only socket addresses to connect to. No name is then looked up, and no proxy is used.
    pub only_at: Vec<SocketAddr>,
}

impl Fetch {
    /// A plain `GET`.
    pub fn get(url: Url, timeout: Duration) -> Self {
        Self {
            method: "GET",
            url,
            headers: Vec::new(),
            body: Vec::new(),
            timeout,
            only_at: Vec::new(),
        }
    }
}

/// A whole response.
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Response {
    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl Http {
    /// Sends a request and reads the whole response. An error status is returned as a response, and redirects are not
    /// followed.
    pub fn send(&self, fetch: &Fetch, cancel: &Cancel) -> Result<Response, Error> {
        let Fetch {
            method,
            url,
            headers,
            body,
            timeout,
            only_at,
        } = fetch;
        let client = if only_at.is_empty() {
            self.client(url)?.clone()
        } else {
            let pinned = builder(url)
                .no_proxy()
                .resolve_to_addrs(url.host_str().unwrap_or_default(), only_at);
            pinned.build().map_err(|error| unreachable(url, &error))?
        };
        let request = client.request(method.parse().map_err(|_| Error::Malformed)?, url.clone());
        let request = headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        let request = if body.is_empty() {
            request
        } else {
            request.body(body.clone())
        };
        self.block_on(url, cancel, *timeout, async {
            let response = request
                .send()
                .await
                .map_err(|error| unreachable(url, &error.without_url()))?;
            let status = response.status().as_u16();
            let headers = response.headers().clone();
            Ok(Response {
                status,
                headers,
                body: whole_body(response).await?,
            })
        })
    }

    /// Runs `work` until it ends, is cancelled or has taken `limit`.
    pub(crate) fn block_on<T>(
        &self,
        url: &Url,
        cancel: &Cancel,
        limit: Duration,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let runtime = get_or_try(&self.runtime, || Builder::new_current_thread().enable_all().build());
        runtime.map_err(|error| unreachable(url, &error))?.block_on(async {
            cancel
                .run_until_cancelled(within(limit, work))
                .await
                .ok_or(Error::Cancelled)??
        })
    }

    /// Returns the `reqwest` client for `url`, for callers that make their own requests.
    pub fn client(&self, url: &Url) -> Result<&Client, Error> {
        let client = get_or_try(
            if is_plain_loopback(url) {
                &self.local
            } else {
                &self.remote
            },
            || builder(url).build(),
        );
        client.map_err(|error| unreachable(url, &error))
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        // A name lookup that hangs must not hold up the exit.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn is_plain_loopback(url: &Url) -> bool {
    url.scheme() == "http" && is_loopback(url)
}

fn builder(url: &Url) -> reqwest::ClientBuilder {
    prepare_tls();
    // A redirect could carry a key to another host.
    let builder = Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirect::Policy::none())
        .user_agent("guanjia");
    // Plain HTTP to this machine skips proxies, which cannot reach its ports, and the system's certificates, which take
    // milliseconds to load.
    if is_plain_loopback(url) {
        builder.no_proxy().tls_certs_only([])
    } else {
        builder
    }
}

/// Installs the TLS crypto provider. This must be called before any TLS connection is made.
pub fn prepare_tls() {
    // This fails only if a provider is already installed, which is fine.
    #[allow(
        deprecated,
        reason = "the post-quantum provider, aws-lc, needs more than a C compiler to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

fn get_or_try<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

/// Whether `url` names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Result<T, Error> {
    tokio::time::timeout(limit, work)
        .await
        .map_err(|_| Error::Timeout(limit.as_secs()))
}

pub(crate) async fn whole_body(mut response: reqwest::Response) -> Result<Vec<u8>, Error> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Error::Broken)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_BODY {
            return Err(Error::TooLarge);
        }
    }
    Ok(body)
}

/// Builds an [`Error::Unreachable`] that names only the host and the root cause, since the rest of a URL can hold a
/// key.
pub(crate) fn unreachable(url: &Url, error: &dyn std::error::Error) -> Error {
    let cause = std::iter::successors(Some(error), |error| error.source())
        .last()
        .unwrap_or(error)
        .to_string();
    let host = url.host_str().unwrap_or_default();
    Error::Unreachable {
        host: url
            .port()
            .map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")),
        cause,
    }
}
