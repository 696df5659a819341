//! A CalDAV collection: sync tokens (RFC 6578) where the server has them, and otherwise a listing of ETags.

use std::collections::HashSet;

use guanjia_agenda::icalendar::{self, Resource};
use guanjia_agenda::{Field, Item};
use guanjia_engine::Context;
use guanjia_engine::services::secrets;
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_models::Response;
use quick_xml::escape::escape;
use roxmltree::{Document, Node};
use url::Url;

use super::{Account, Written, patiently};
use crate::agenda::calendar::sources::dav::{self, CALDAV, DAV, find};
use crate::agenda::calendar::sources::web;
use crate::agenda::sync::inbox::Inbox;
use crate::agenda::sync::link::Version;

/// The token for a server that has no tokens, so that it is not asked for one each time.
const BY_ETAGS: &str = "etags";
/// How many records are asked for in one request.
const AT_ONCE: usize = 250;
const ICALENDAR: (&str, &str) = ("content-type", "text/calendar; charset=utf-8");

pub(super) struct Collection(pub(super) dav::Account);

/// What a server has said of the records in a collection.
#[derive(Default)]
struct Listing {
    /// The text of each is empty unless it was asked for.
    present: Vec<Version>,
    gone: Vec<String>,
    token: Option<String>,
    is_cut_short: bool,
}

impl Collection {
    fn url_of(&self, href: &str) -> Url {
        let mut url = self.0.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().push(href);
        }
        url
    }

    fn send(
        &self,
        cx: &Context,
        method: &'static str,
        url: &Url,
        headers: &[(&'static str, &str)],
        body: &str,
    ) -> Result<Response> {
        let is_busy = |response: &Response| matches!(response.status, 429 | 502..=504);
        let response = patiently(cx, is_busy, || {
            Ok(self.0.send(cx, method, url, headers, body.to_owned())?.1)
        })?;
        match response.status {
            401 => Err(Error::new(
                ErrorKind::Config,
                msg!("sync-wrong-password", host = web::host(url)),
            )),
            429 | 502..=504 => Err(web::refusal(url, response.status)),
            _ => Ok(response),
        }
    }

    /// Sends the XML element `root`. The inner error is the status of a server that does not answer with a listing.
    fn list(
        &self,
        cx: &Context,
        (method, depth): (&'static str, &str),
        root: &str,
        inner: &str,
    ) -> Result<Result<Listing, u16>> {
        let headers = [("depth", depth), dav::XML];
        let response = self.send(cx, method, &self.0.url, &headers, &dav::document(root, inner))?;
        if response.status != 207 {
            return Ok(Err(response.status));
        }
        let unreadable = || {
            Error::new(
                ErrorKind::Service,
                msg!("sync-bad-reply", host = web::host(&self.0.url)),
            )
        };
        let xml = String::from_utf8_lossy(&response.body)
            .replace(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace(), " ");
        let document = Document::parse(&xml)
            .ok()
            .filter(|document| document.root_element().has_tag_name((DAV, "multistatus")));
        let document = document.ok_or_else(unreadable)?;
        let child = |parent: Node<'_, '_>, name| {
            let found = parent.children().find(|node| node.has_tag_name((DAV, name)));
            Some(found?.text()?.trim().to_owned())
        };
        let mut listing = Listing {
            token: child(document.root_element(), "sync-token"),
            ..Listing::default()
        };
        for response in document
            .root_element()
            .children()
            .filter(|node| node.has_tag_name((DAV, "response")))
        {
            let status = child(response, "status").unwrap_or_default();
            let text_of = |space, name| {
                find(response, space, name)
                    .and_then(|node| node.text())
                    .unwrap_or_default()
            };
            listing.is_cut_short |= status.contains(" 507");
            match dav::href(response, &self.0.url).and_then(|url| self.name_in(&url)) {
                Some(href) if status.contains(" 404") => listing.gone.push(href),
                Some(href) => listing.present.push(Version {
                    href,
                    tag: text_of(DAV, "getetag").trim().to_owned(),
                    text: text_of(CALDAV, "calendar-data").to_owned(),
                }),
                None => {}
            }
        }
        Ok(Ok(listing))
    }

    /// The name of the record at `url`, unless that is the collection itself or a folder in it.
    fn name_in(&self, url: &Url) -> Option<String> {
        let depth = |url: &Url| url.path().split('/').filter(|part| !part.is_empty()).count();
        let last = url
            .path_segments()?
            .next_back()
            .filter(|last| !last.is_empty() && depth(url) > depth(&self.0.url))?;
        Some(
            percent_encoding::percent_decode_str(last)
                .decode_utf8_lossy()
                .into_owned(),
        )
    }

    /// What has changed since `token`. `None` if the server does not take that token, or has none at all.
    fn changes(&self, cx: &Context, token: &str, inbox: &Inbox) -> Result<Option<Listing>> {
        let mut all = Listing {
            token: Some(token.to_owned()),
            ..Listing::default()
        };
        for page in 1.. {
            let token = escape(all.token.as_deref().unwrap_or_default());
            let asked = format!(
                "<d:sync-token>{token}</d:sync-token><d:sync-level>1</d:sync-level><d:prop><d:getetag/></d:prop>"
            );
            let listing = match self.list(cx, ("REPORT", "0"), "d:sync-collection", &asked)? {
                Ok(listing) if listing.token.is_some() => listing,
                _ => return Ok(None),
            };
            // A later page has the later word on a record.
            all.gone
                .retain(|href| !listing.present.iter().any(|version| version.href == *href));
            all.present.extend(listing.present);
            all.gone.extend(listing.gone);
            inbox.check_size(all.present.len() + page)?;
            let has_moved_on = all.token != listing.token;
            all.token = listing.token;
            if !listing.is_cut_short {
                break;
            } else if !has_moved_on {
                return Ok(None);
            }
        }
        Ok(Some(all))
    }

    fn everything(&self, cx: &Context, tries_a_token: bool, inbox: &Inbox) -> Result<Listing> {
        if tries_a_token && let Some(listing) = self.changes(cx, "", inbox)? {
            return Ok(listing);
        }
        let listing = self.list(cx, ("PROPFIND", "1"), "d:propfind", "<d:prop><d:getetag/></d:prop>")?;
        let listing = listing.map_err(|status| web::refusal(&self.0.url, status))?;
        inbox.check_size(listing.present.len())?;
        Ok(listing)
    }

    fn download(&self, cx: &Context, hrefs: &[&str], inbox: &Inbox) -> Result<()> {
        let mut asked = "<d:prop><d:getetag/><c:calendar-data/></d:prop>".to_owned();
        for href in hrefs {
            asked += &format!("<d:href>{}</d:href>", escape(self.url_of(href).path()));
        }
        let mut versions = self
            .list(cx, ("REPORT", "1"), "c:calendar-multiget", &asked)?
            .unwrap_or_default()
            .present;
        versions.retain(|version| !version.text.is_empty());
        // A server that cannot send one of them may send none, so the rest are asked for singly.
        let mut gone = Vec::new();
        for href in hrefs {
            if !versions.iter().any(|version| version.href == *href) {
                match self.get(cx, href, None)? {
                    Some(version) => versions.push(version),
                    None => gone.push((*href).to_owned()),
                }
            }
        }
        inbox.put(versions, &gone)
    }

    fn put(
        &self,
        cx: &Context,
        href: String,
        text: Result<String, Msg>,
        condition: Option<(&'static str, &str)>,
    ) -> Result<Written> {
        let text = match text {
            Ok(text) => text,
            Err(why) => return Ok(Written::Refused(why)),
        };
        let headers: Vec<_> = [ICALENDAR].into_iter().chain(condition).collect();
        let response = self.send(cx, "PUT", &self.url_of(&href), &headers, &text)?;
        match (response.status, response.header("etag")) {
            (200..300, Some(tag)) => Ok(Written::Stored(Version {
                tag: tag.to_owned(),
                href,
                text,
            })),
            // A server that has rewritten the record gives no ETag. What it made of it is then merged like any change.
            (200..300 | 412, _) => Ok(Written::Stale(href)),
            (404 | 410, _) if condition.is_none_or(|(name, _)| name == "if-match") => Ok(Written::Stale(href)),
            (status, _) => self.refused(status),
        }
    }

    fn refused(&self, status: u16) -> Result<Written> {
        match status {
            403 | 405 => Ok(Written::Refused(msg!("sync-forbidden"))),
            400..500 | 507 => Ok(Written::Refused(msg!("sync-rejected", status = status))),
            _ => Err(web::refusal(&self.0.url, status)),
        }
    }
}

fn if_match(there: &Version) -> Option<(&'static str, &str)> {
    Some(("if-match", there.tag.as_str())).filter(|(_, tag)| !tag.is_empty())
}

impl Account for Collection {
    fn fetch(&self, cx: &Context, token: Option<&str>, inbox: &Inbox) -> Result<String> {
        let changes = token
            .filter(|token| *token != BY_ETAGS)
            .map(|token| self.changes(cx, token, inbox));
        let changes = changes.transpose()?.flatten();
        let is_whole = changes.is_none();
        let listing = match changes {
            Some(listing) => listing,
            None => self.everything(cx, token != Some(BY_ETAGS), inbox)?,
        };
        let mut wanted = Vec::new();
        for version in &listing.present {
            if !inbox.has(&version.href, &version.tag)? {
                wanted.push(version.href.as_str());
            }
        }
        // A server that compares two states says nothing of a write of ours that someone has since reverted.
        let expected = if is_whole { Vec::new() } else { inbox.expected()? };
        let listed: HashSet<&String> = listing
            .present
            .iter()
            .map(|version| &version.href)
            .chain(&listing.gone)
            .collect();
        wanted.extend(
            expected
                .iter()
                .filter(|href| !listed.contains(href))
                .map(String::as_str),
        );
        for hrefs in wanted.chunks(AT_ONCE) {
            self.download(cx, hrefs, inbox)?;
        }
        inbox.put(Vec::new(), &listing.gone)?;
        if is_whole {
            inbox.keep_only(
                &listing
                    .present
                    .into_iter()
                    .map(|version| version.href)
                    .collect::<HashSet<_>>(),
            )?;
        }
        Ok(listing.token.unwrap_or(BY_ETAGS.to_owned()))
    }

    fn get(&self, cx: &Context, href: &str, _: Option<&Version>) -> Result<Option<Version>> {
        let response = self.send(cx, "GET", &self.url_of(href), &[], "")?;
        match response.status {
            200 => Ok(Some(Version {
                href: href.to_owned(),
                tag: response.header("etag").unwrap_or_default().to_owned(),
                text: icalendar::unfolded(&response.body),
            })),
            404 | 410 => Ok(None),
            status => Err(web::refusal(&self.0.url, status)),
        }
    }

    fn read(&self, cx: &Context, text: &str) -> Result<Resource, Msg> {
        Resource::read(text, cx.now())
    }

    fn create(&self, cx: &Context, record: &Item, former: Option<&Version>) -> Result<Written> {
        let is_plain = record.uid.len() < 200
            && record
                .uid
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let href = match former.filter(|former| !former.href.is_empty()) {
            Some(former) => former.href.clone(),
            None if is_plain => format!("{}.ics", record.uid),
            None => format!("{}.ics", secrets::name_for(&record.uid)),
        };
        let text = icalendar::created(record, former.map(|former| former.text.as_str()), cx.now());
        self.put(cx, href, text, Some(("if-none-match", "*")))
    }

    fn update(&self, cx: &Context, there: &Version, record: &Item, fields: &[Field]) -> Result<Written> {
        let text = icalendar::patched(&there.text, record, fields, cx.now());
        self.put(cx, there.href.clone(), text, if_match(there))
    }

    fn delete(&self, cx: &Context, there: &Version) -> Result<Written> {
        let headers = Vec::from_iter(if_match(there));
        match self.send(cx, "DELETE", &self.url_of(&there.href), &headers, "")?.status {
            200..300 | 404 | 410 => Ok(Written::Deleted),
            412 => Ok(Written::Stale(there.href.clone())),
            status => self.refused(status),
        }
    }
}
