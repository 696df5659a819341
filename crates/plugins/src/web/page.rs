//! The `read_page` tool, which fetches an address and returns the article in the page or the text of the document.

use dom_smoothie::{Config, Readability, TextMode};
use guanjia_engine::services::documents;
use guanjia_engine::services::guard::{self, Guard};
use guanjia_engine::{Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_models::Response;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

const MAX_HTML_BYTES: usize = 4 << 20;
const MAX_ELEMENTS: usize = 50_000;
/// The limit on unclosed container tags. Parsing time grows with the square of their number, and no real page comes near
/// this limit.
const MAX_OPEN_TAGS: usize = 5000;
const MAX_DOCUMENT_CHARS: usize = 1 << 20;

pub(super) struct ReadPage;

/// Read an article or a document on the web, without a browser. Use browse for a page that needs scripts or clicks.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Args {
    url: String,
    /// From 1
    page: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Read {
    url: String,
    #[serde(flatten)]
    page: guanjia_messages::Page,
}

impl Tool for ReadPage {
    const NAME: &'static str = "read_page";
    const OFFER: Offer = Offer::OnRequest;
    const IS_INDEPENDENT: bool = true;
    type Args = Args;
    type Plan = Args;
    type Output = Read;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let preview = cx.say(msg!(
            "web-will-read",
            url = Guard::of(cx.config()).address(&args.url)?.as_str()
        ));
        Ok(Prepared::new(
            Effect::Send(Outgoing::Url(args.url.clone())),
            args,
            preview,
        ))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Read> {
        let asked = Guard::of(run.config()).address(&args.url)?;
        run.read_outside(asked.host_str().unwrap_or_default().to_owned());
        let (url, response) = guard::fetch(run, asked)?;
        if response.status != 200 {
            return Err(Error::new(
                ErrorKind::Service,
                msg!("web-status", url = url.as_str(), status = response.status),
            ));
        }
        let whole = text_of(run, &url, &response)
            .ok_or_else(|| Error::new(ErrorKind::Service, msg!("web-unreadable", url = url.as_str())))?;
        let page = guanjia_messages::Page::of(&whole, args.page)?;
        // Record the page's links, and also its own address, so that reading its next part needs no approval.
        let links = page
            .text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', ' ']).next());
        for link in links.chain([args.url.as_str(), url.as_str()]) {
            run.read_link(link.to_owned());
        }
        run.read_page(url.to_string());
        Ok(Read { url: url.into(), page })
    }

    fn view(&self, cx: &Context, read: &Read) -> View {
        View::of(cx.say(msg!("web-read", url = &read.url)))
    }
}

fn text_of(cx: &Context, url: &Url, response: &Response) -> Option<String> {
    if !response
        .header("content-type")
        .is_some_and(|kind| kind.contains("html"))
    {
        return documents::read(cx, &response.body, MAX_DOCUMENT_CHARS, guanjia_documents::PATIENCE)
            .map(|document| document.text);
    }
    let html = guanjia_documents::plain(response.body.get(..MAX_HTML_BYTES).unwrap_or(&response.body))?.text;
    if unclosed_containers(&html) > MAX_OPEN_TAGS {
        return None;
    }
    let config = Config {
        text_mode: TextMode::Markdown,
        max_elements_to_parse: MAX_ELEMENTS,
        ..Config::default()
    };
    let article = Readability::new(html, Some(url.as_str()), Some(config))
        .ok()?
        .parse()
        .ok()?;
    // The Markdown converter escapes every full stop, which only wastes tokens, so the escapes are removed.
    let body = article
        .text_content
        .replace("\\\\", "\0")
        .replace('\\', "")
        .replace('\0', "\\");
    let cut = if response.body.len() > MAX_HTML_BYTES {
        "\n[The page is too long, and its end was not read.]"
    } else {
        ""
    };
    (!body.trim().is_empty()).then(|| format!("# {}\n{body}{cut}", article.title))
}

/// How many more times `html` opens an element that can hold its own kind than it closes one.
fn unclosed_containers(html: &str) -> usize {
    const CONTAINERS: [&str; 12] = [
        "div",
        "section",
        "article",
        "aside",
        "main",
        "nav",
        "header",
        "footer",
        "blockquote",
        "span",
        "ul",
        "ol",
    ];
    let html = html.to_ascii_lowercase();
    let unclosed = |tag| {
        html.matches(&format!("<{tag}"))
            .count()
            .saturating_sub(html.matches(&format!("</{tag}")).count())
    };
    CONTAINERS.into_iter().map(unclosed).sum()
}

#[test]
fn unclosed_containers_are_counted_in_any_case() {
    assert_eq!(unclosed_containers("<DIV><section><div></Div><p><p><ul></ul>"), 2);
}
