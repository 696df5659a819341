//! The tools that search Notion for pages and databases, and read the body of a page.

use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::api::{call, id_in, items, remember_title, words};

pub(super) const MAX_QUERY_CHARS: usize = 200;
const MAX_FOUND: usize = 20;

pub(super) struct Search;

/// Find Notion pages and databases by their titles.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchArgs {
    query: String,
}

#[derive(Serialize)]
pub(super) struct Found {
    id: String,
    /// `page` or `database`.
    kind: &'static str,
    title: String,
    url: String,
}

impl Tool for Search {
    const NAME: &'static str = "search_notion";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SearchArgs;
    type Plan = String;
    type Output = Vec<Found>;

    fn prepare(&self, _: &Context, args: SearchArgs) -> Result<Prepared<String>> {
        checked_text(msg!("field-query"), &args.query, MAX_QUERY_CHARS).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, query: String) -> Result<Vec<Found>> {
        let reply = call(
            run,
            "POST",
            "search",
            Some(&json!({"query": query, "page_size": MAX_FOUND})),
        )?;
        let found = items(&reply["results"]).map(|one| Found {
            id: words(&one["id"]).to_owned(),
            kind: if one["object"] == "page" { "page" } else { "database" },
            title: remember_title(run, words(&one["id"]), one),
            url: words(&one["url"]).to_owned(),
        });
        Ok(found.collect())
    }

    fn view(&self, cx: &Context, found: &Vec<Found>) -> View {
        let view = View::default()
            .heading(cx.say(msg!("notion-heading")))
            .list(found.iter().map(|one| format!("{}  {}", one.title, one.url)));
        view.notes(found.is_empty().then(|| cx.say(msg!("notion-nothing-found"))))
    }
}

pub(super) struct Page;

/// Read the body of a Notion page or row.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PageArgs {
    /// Its id or link
    id: String,
    /// Which part of a long one, from 1
    page: Option<usize>,
}

impl Tool for Page {
    const NAME: &'static str = "read_notion_page";
    const OFFER: Offer = Offer::OnRequest;
    type Args = PageArgs;
    type Plan = (String, Option<usize>);
    type Output = guanjia_messages::Page;

    fn prepare(&self, _: &Context, args: PageArgs) -> Result<Prepared<Self::Plan>> {
        Ok(Prepared::read((id_in(&args.id)?, args.page)))
    }

    fn run(&self, run: &mut Run, (id, part): Self::Plan) -> Result<guanjia_messages::Page> {
        let reply = call(run, "GET", &format!("pages/{id}/markdown"), None)?;
        let cut = if reply["truncated"] == true {
            "\n[Notion left out the rest of this page.]"
        } else {
            ""
        };
        guanjia_messages::Page::of(&[words(&reply["markdown"]), cut].concat(), part)
    }

    fn view(&self, _: &Context, page: &guanjia_messages::Page) -> View {
        View::of(&page.text)
    }
}
