//! Holds back requests that could change something on a site, after an action that the owner was not asked about. This
//! catches what `care` wrongly judged harmless. A held request is sent only if the owner approves it in
//! `tools::release`.

use std::time::{Duration, Instant};

use serde_json::Value;
use url::{Host, Url};

/// How long a page load is paused while waiting for the event that says it came from a form.
const WORD_OF_FORM: Duration = Duration::from_millis(300);
/// How long watching lasts when the browser has a window. The owner may carry on by hand there, and must not find the
/// page stuck.
const WATCH_IN_WINDOW: Duration = Duration::from_secs(15);

/// A request that the browser has paused.
#[derive(Clone)]
pub(super) struct Request {
    pub(super) id: String,
    pub(super) method: String,
    pub(super) url: String,
    pub(super) body: String,
    is_page: bool,
    since: Instant,
}

impl Request {
    pub(super) fn paused(event: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let [method, url, body] = ["method", "url", "postData"].map(|name| text(&event["request"][name]));
        Self {
            id: text(&event["requestId"]),
            method,
            url,
            body,
            is_page: event["resourceType"] == "Document",
            since: Instant::now(),
        }
    }
}

/// The sites that are being watched, and the requests that have been paused as a result.
#[derive(Default)]
pub(super) struct Watch {
    /// The sites that are watched, and until when.
    sites: Option<(Vec<String>, Option<Instant>)>,
    /// Whether only DELETE, PUT and PATCH requests are held. After a link or a search, a site may log by POST, but it
    /// has no reason to change or delete anything.
    is_light: bool,
    /// The addresses that forms have been submitted to since watching began.
    forms: Vec<String>,
    undecided: Vec<Request>,
    pub(super) held: Vec<Request>,
}

/// Returns a key for the registered domain of `url`, found approximately. For example, `api.shop.com.tw` and
/// `shop.com.tw` have the same key.
fn site_of(url: &str) -> Option<String> {
    match Url::parse(url).ok()?.host()? {
        Host::Domain(name) => {
            let labels: Vec<&str> = name.rsplit('.').collect();
            let is_shared = matches!(labels[..], [country, "com" | "org" | "net" | "edu" | "gov" | "idv" | "co" | "ac", ..] if country.len() == 2);
            Some(
                labels
                    .into_iter()
                    .take(2 + usize::from(is_shared))
                    .collect::<Vec<_>>()
                    .join("."),
            )
        }
        address => Some(address.to_string()),
    }
}

impl Watch {
    /// Starts watching the sites of `pages`, or stops watching if `pages` is empty.
    pub(super) fn set(&mut self, pages: &[&str], is_light: bool, is_in_window: bool) {
        self.is_light = is_light;
        let until = is_in_window.then(|| Instant::now() + WATCH_IN_WINDOW);
        self.sites = (!pages.is_empty()).then(|| (pages.iter().filter_map(|url| site_of(url)).collect(), until));
        self.forms.clear();
    }

    pub(super) fn is_strict(&self) -> bool {
        self.sites.is_some() && !self.is_light
    }

    pub(super) fn form_sent_to(&mut self, url: &str) {
        self.forms
            .extend(self.sites.as_ref().and(url.split('#').next()).map(str::to_owned));
    }

    /// Returns `request` if it may be sent at once. Otherwise keeps it, as held or as undecided.
    pub(super) fn admit(&mut self, request: Request) -> Option<Request> {
        let Some((sites, _)) = self
            .sites
            .as_ref()
            .filter(|(_, until)| until.is_none_or(|until| Instant::now() < until))
        else {
            return Some(request);
        };
        if self.is_light && !matches!(request.method.as_str(), "DELETE" | "PUT" | "PATCH") {
            return Some(request);
        }
        let only_reads = matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS");
        match (only_reads, request.is_page) {
            (true, true) => self.undecided.push(request),
            (false, is_page) if is_page || site_of(&request.url).is_some_and(|site| sites.contains(&site)) => {
                self.held.push(request)
            }
            _ => return Some(request),
        }
        None
    }

    /// Holds the undecided page loads that have turned out to be form submissions, and returns those that have waited
    /// long enough to be sent.
    pub(super) fn cleared(&mut self) -> Vec<Request> {
        self.held.extend(
            self.undecided
                .extract_if(.., |request| self.forms.contains(&request.url)),
        );
        self.undecided
            .extract_if(.., |request| request.since.elapsed() > WORD_OF_FORM)
            .collect()
    }
}

#[test]
fn a_site_takes_in_its_subdomains_and_no_neighbour() {
    let same = |a: &str, b: &str| site_of(&format!("https://{a}")) == site_of(&format!("https://{b}/x"));
    assert!(
        same("shop.com.tw", "api.shop.com.tw")
            && same("a.example.com", "b.example.com:8443")
            && same("10.0.0.1:1", "10.0.0.1:2")
    );
    assert!(!same("shop.com.tw", "other.com.tw") && !same("example.com", "example.org") && !same("1.2.3.4", "9.9.3.4"));
}
