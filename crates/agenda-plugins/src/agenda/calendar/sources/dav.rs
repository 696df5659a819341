//! CalDAV: finding an account's calendars, reading one, and adding or taking back an event.

use base64::Engine;
use guanjia_engine::Context;
use guanjia_engine::services::secrets;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Fetch, Response};
use jiff::SignedDuration;
use roxmltree::{Document, Node};
use url::Url;

use super::{Contents, Source, web};

pub(in crate::agenda) const DAV: &str = "DAV:";
pub(in crate::agenda) const XML: (&str, &str) = ("content-type", "application/xml; charset=utf-8");
pub(in crate::agenda) const CALDAV: &str = "urn:ietf:params:xml:ns:caldav";
/// How far back events are read.
const HOW_FAR_BACK: SignedDuration = SignedDuration::from_hours(732 * 24);

/// A server or one of its calendars, with what it takes to get in. It has no `Debug`.
pub(in crate::agenda) struct Account {
    pub(in crate::agenda) url: Url,
    authorization: String,
}

/// One of an account's calendars or task lists.
#[derive(Clone)]
pub(in crate::agenda) struct Found {
    pub(in crate::agenda) url: Url,
    pub(in crate::agenda) name: String,
    pub(in crate::agenda) contents: Contents,
}

/// The body of a request: `inner` in the element `root`, where `d:` is WebDAV and `c:` is CalDAV.
pub(in crate::agenda) fn document(root: &str, inner: &str) -> String {
    format!(r#"<?xml version="1.0" encoding="utf-8"?><{root} xmlns:d="{DAV}" xmlns:c="{CALDAV}">{inner}</{root}>"#)
}

impl Account {
    pub(in crate::agenda) fn new(url: Url, user: &str, password: &str) -> Self {
        Self {
            url,
            authorization: format!(
                "Basic {}",
                base64::prelude::BASE64_STANDARD.encode(format!("{user}:{password}"))
            ),
        }
    }

    pub(in crate::agenda) fn of(cx: &Context, source: &Source) -> Result<Self> {
        let unusable = || Error::invalid(msg!("calendar-read-only", name = source.place()));
        let Source::Dav { url, user, secret } = source else {
            return Err(unusable());
        };
        Ok(Self::new(
            web::address(url).ok_or_else(unusable)?,
            user,
            &secrets::load(cx, secret)?,
        ))
    }

    pub(in crate::agenda) fn send(
        &self,
        cx: &Context,
        method: &'static str,
        url: &Url,
        headers: &[(&'static str, &str)],
        body: String,
    ) -> Result<(Url, Response)> {
        let headers = headers
            .iter()
            .copied()
            .chain([("authorization", self.authorization.as_str())]);
        let headers = headers.map(|(name, value)| (name, value.to_owned())).collect();
        web::follow(
            cx,
            Fetch {
                method,
                headers,
                body: body.into(),
                ..web::get(url.clone())
            },
            |to| web::password_may_go(&self.url, to),
        )
    }

    /// What `pick` takes from each `response` element, given the address that the links in it are relative to.
    fn query<T>(
        &self,
        cx: &Context,
        (method, depth): (&'static str, &str),
        url: &Url,
        inner: &str,
        pick: impl Fn(Node, &Url) -> Option<T>,
    ) -> Result<Vec<T>> {
        let root = if method == "REPORT" {
            "c:calendar-query"
        } else {
            "d:propfind"
        };
        let (url, response) = self.send(cx, method, url, &[("depth", depth), XML], document(root, inner))?;
        if response.status != 207 {
            return Err(web::refusal(&url, response.status));
        }
        let xml = String::from_utf8_lossy(&response.body);
        let unreadable = |_| Error::new(ErrorKind::Service, msg!("calendar-unreadable", place = web::host(&url)));
        let document = Document::parse(&xml).map_err(unreadable)?;
        Ok(document
            .descendants()
            .filter(|node| node.has_tag_name((DAV, "response")))
            .filter_map(|node| pick(node, &url))
            .collect())
    }

    /// The address in the property `name` of `url`.
    fn link(&self, cx: &Context, url: &Url, (space, name): (&str, &str)) -> Result<Url> {
        let asked = format!("<d:prop><{}:{name}/></d:prop>", if space == DAV { 'd' } else { 'c' });
        let links = self.query(cx, ("PROPFIND", "0"), url, &asked, |response, base| {
            href(find(response, space, name)?, base)
        })?;
        links
            .into_iter()
            .next()
            .ok_or_else(|| Error::new(ErrorKind::Service, msg!("calendar-none-found", host = web::host(url))))
    }

    /// Each calendar that takes events or todos; only this one, if the address is a calendar's.
    pub(in crate::agenda) fn calendars(&self, cx: &Context) -> Result<Vec<Found>> {
        let list = |url: &Url, depth| {
            let asked = "<d:prop><d:resourcetype/><d:displayname/><c:supported-calendar-component-set/>\
                <d:current-user-privilege-set/></d:prop>";
            self.query(cx, ("PROPFIND", depth), url, asked, |response, base| {
                find(find(response, DAV, "resourcetype")?, CALDAV, "calendar")?;
                let kinds: Vec<_> = response
                    .descendants()
                    .filter(|node| node.has_tag_name((CALDAV, "comp")))
                    .collect();
                let takes = |name| kinds.is_empty() || kinds.iter().any(|kind| kind.attribute("name") == Some(name));
                let may = |right| find(response, DAV, right).is_some();
                let contents = Contents {
                    has_events: takes("VEVENT"),
                    has_todos: takes("VTODO"),
                    is_read_only: may("privilege") && !["all", "write", "write-content"].into_iter().any(may),
                };
                let name = find(response, DAV, "displayname").and_then(|name| name.text());
                let found = Found {
                    url: href(response, base)?,
                    name: name.unwrap_or_default().trim().to_owned(),
                    contents,
                };
                ((contents.has_events || contents.has_todos) && web::password_may_go(&self.url, &found.url))
                    .then_some(found)
            })
        };
        if let Ok(own @ [_]) = list(&self.url, "0").as_deref() {
            return Ok(own.to_vec());
        }
        let principal = |url: &Url| self.link(cx, url, (DAV, "current-user-principal"));
        let well_known = self
            .url
            .join("/.well-known/caldav")
            .unwrap_or_else(|_| self.url.clone());
        let principal = principal(&self.url).or_else(|first| principal(&well_known).map_err(|_| first))?;
        list(&self.link(cx, &principal, (CALDAV, "calendar-home-set"))?, "1")
    }

    /// This calendar's recent and coming events, as iCalendar.
    pub(super) fn events(&self, cx: &Context) -> Result<Vec<String>> {
        let since = cx
            .zoned(cx.unix_time() - HOW_FAR_BACK)
            .timestamp()
            .strftime("%Y%m%dT%H%M%SZ")
            .to_string();
        let asked = format!(
            r#"<d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range start="{since}" end="20991231T000000Z"/></c:comp-filter></c:comp-filter></c:filter>"#
        );
        self.query(cx, ("REPORT", "1"), &self.url, &asked, |response, _| {
            find(response, CALDAV, "calendar-data")?.text().map(str::to_owned)
        })
    }

    fn place_of(&self, uid: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{uid}.ics", self.url.path().trim_end_matches('/')));
        url
    }

    /// The version of the event `uid`, or `None` if it is not there.
    pub(super) fn etag(&self, cx: &Context, uid: &str) -> Result<Option<String>> {
        match self.send(cx, "GET", &self.place_of(uid), &[], String::new())? {
            (_, response) if response.status == 200 => Ok(Some(response.header("etag").unwrap_or_default().to_owned())),
            (_, response) if matches!(response.status, 404 | 410) => Ok(None),
            (url, response) => Err(web::refusal(&url, response.status)),
        }
    }

    /// Adds an event, never replacing one. A UID that is there already means that an earlier try got through.
    pub(super) fn create(&self, cx: &Context, uid: &str, text: String) -> Result<()> {
        let headers = [("content-type", "text/calendar; charset=utf-8"), ("if-none-match", "*")];
        let (url, response) = self.send(cx, "PUT", &self.place_of(uid), &headers, text)?;
        if matches!(response.status, 200..300 | 412) {
            Ok(())
        } else {
            Err(web::refusal(&url, response.status))
        }
    }

    /// Deletes an event if it is still at the version `etag`.
    pub(super) fn delete(&self, cx: &Context, uid: &str, etag: &str) -> Result<()> {
        let condition = Vec::from_iter((!etag.is_empty()).then_some(("if-match", etag)));
        let (url, response) = self.send(cx, "DELETE", &self.place_of(uid), &condition, String::new())?;
        if matches!(response.status, 200..300 | 404) {
            Ok(())
        } else {
            Err(web::refusal(&url, response.status))
        }
    }
}

pub(in crate::agenda) fn find<'a>(within: Node<'a, 'a>, space: &str, name: &str) -> Option<Node<'a, 'a>> {
    within.descendants().find(|node| node.has_tag_name((space, name)))
}

pub(in crate::agenda) fn href(parent: Node, base: &Url) -> Option<Url> {
    base.join(
        parent
            .children()
            .find(|node| node.has_tag_name((DAV, "href")))?
            .text()?
            .trim(),
    )
    .ok()
}
