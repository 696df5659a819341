//! Queries a database, for the `query_notion` tool and the daily brief. Notion compares dates in UTC, so the query asks
//! for an extra day on each side, and the rows are then filtered here in the owner's time zone.

use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Line, Offer, Prepared, Run, Section, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, text};
use guanjia_when::text::fold;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::api::{Source, call, database, items, remember_title, words};
use super::{cells, settings};

/// The most requests for one query. Notion returns at most a hundred rows per request and ten thousand per query.
const MAX_REQUESTS: usize = 100;
const ROWS_A_PAGE: usize = 20;
const MAX_CELL_CHARS: usize = 120;
const DUE_WORDS: [&str; 6] = ["到期", "截止", "期限", "due", "deadline", "date"];
const DONE_WORDS: [&str; 7] = ["done", "complete", "completed", "完成", "已完成", "finished", "已结束"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Wanted {
    database: String,
    days: Option<(Date, Date)>,
    containing: Option<String>,
    page: usize,
}

#[derive(Serialize)]
pub(super) struct Rows {
    /// Each column's type, and its options if it has any.
    columns: Map<String, Value>,
    rows: Vec<Row>,
    /// The number of matching rows, over all pages.
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    incomplete: Option<String>,
}

#[derive(Serialize)]
struct Row {
    id: String,
    #[serde(skip)]
    line: String,
    cells: Map<String, Value>,
}

/// Returns the column of due dates: the one in the settings, or else one with a likely name, or else the first date
/// column.
fn due_column<'a>(cx: &Context, columns: &'a Map<String, Value>) -> Result<&'a str> {
    let dates = || {
        columns
            .iter()
            .filter(|(_, column)| column["type"] == "date")
            .map(|(name, _)| name.as_str())
    };
    let mut signs = cx
        .config()
        .get(settings::DUE_COLUMN)
        .into_iter()
        .chain(DUE_WORDS)
        .map(fold);
    let found = signs
        .find_map(|sign| dates().find(|name| fold(name).contains(&sign)))
        .or(dates().next());
    found.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("notion-no-date")))
}

fn is_done(columns: &Map<String, Value>, row: &Value) -> bool {
    let means_done = |words: &str| DONE_WORDS.contains(&fold(words.trim()).as_str());
    columns.iter().any(|(name, column)| {
        let cell = &row["properties"][name];
        // The options of a status column are in three groups, of which the last is for finished work.
        let in_last_group = items(&column["status"]["groups"])
            .last()
            .is_some_and(|group| items(&group["option_ids"]).any(|id| *id == cell["status"]["id"]));
        in_last_group
            || means_done(words(&cell["select"]["name"]))
            || (cell["checkbox"] == true && (means_done(name) || name.trim().is_empty()))
    })
}

impl Wanted {
    fn rows(&self, cx: &Context) -> Result<Rows> {
        let Source { id, columns } = Source::of(cx, &self.database)?;
        let mut query = json!({"page_size": 100});
        let mut found = Vec::new();
        let mut is_whole = false;
        let due = self
            .days
            .map(|days| due_column(cx, &columns).map(|name| (name, days)))
            .transpose()?;
        if let Some((name, (first, last))) = due {
            let bound = |operator: &str, day: Date| json!({"property": name, "date": {operator: day}});
            query["filter"] =
                json!({"and": [bound("on_or_after", first.yesterday()?), bound("on_or_before", last.tomorrow()?)]});
            query["sorts"] = json!([{"property": name, "direction": "ascending"}]);
        }
        let is_due = |row: &Value| {
            due.is_none_or(|(name, (first, last))| {
                let day = cells::day_of(cx, &row["properties"][name]["date"]["start"]);
                day.is_some_and(|day| (first..=last).contains(&day)) && !is_done(&columns, row)
            })
        };
        let cells_of = |row: &Value| {
            let all = row["properties"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, cell)| (name.clone(), cells::read(cx, cell)));
            all.filter(|(_, text)| !text.is_empty()).collect::<Vec<_>>()
        };
        let has_words = |row: &Value| {
            self.containing
                .iter()
                .all(|words| cells_of(row).iter().any(|(_, text)| fold(text).contains(&fold(words))))
        };
        for _ in 0..MAX_REQUESTS {
            let reply = call(cx, "POST", &format!("data_sources/{id}/query"), Some(&query))?;
            found.extend(
                items(&reply["results"])
                    .filter(|row| row["object"] == "page" && is_due(row) && has_words(row))
                    .cloned(),
            );
            if reply["has_more"] != true {
                is_whole = reply["request_status"]["type"] != "incomplete";
                break;
            }
            query["start_cursor"] = reply["next_cursor"].clone();
        }
        let row = |row: &Value| {
            let id = words(&row["id"]).to_owned();
            let cells = cells_of(row);
            let day = due.and_then(|(name, _)| cells::day_of(cx, &row["properties"][name]["date"]["start"]));
            let line = [remember_title(cx, &id, row)]
                .into_iter()
                .chain(day.map(|day| guanjia_when::show::date(day, cx.lang())))
                .collect::<Vec<_>>()
                .join(" · ");
            Row {
                id,
                line,
                cells: cells
                    .into_iter()
                    .map(|(name, text)| (name, text::shorten(&text, MAX_CELL_CHARS).into()))
                    .collect(),
            }
        };
        let kind = |(name, column): (&String, &Value)| {
            let options = items(&column[words(&column["type"])]["options"]).map(|option| words(&option["name"]));
            (
                name.clone(),
                [words(&column["type"])]
                    .into_iter()
                    .chain(options.take(30))
                    .collect::<Vec<_>>()
                    .join(" | ")
                    .into(),
            )
        };
        Ok(Rows {
            columns: columns.iter().map(kind).collect(),
            rows: found
                .iter()
                .skip(self.page.saturating_mul(ROWS_A_PAGE))
                .take(ROWS_A_PAGE)
                .map(row)
                .collect(),
            total: found.len(),
            incomplete: (!is_whole).then(|| cx.say(msg!("notion-incomplete"))),
        })
    }
}

impl Rows {
    fn section(&self, cx: &Context) -> Section {
        let more =
            (self.total > self.rows.len()).then(|| cx.say(msg!("and-more", count = self.total - self.rows.len())));
        let lines = self
            .rows
            .iter()
            .map(|row| row.line.clone())
            .chain(more)
            .chain(self.incomplete.clone());
        Section {
            title: cx.say(msg!("notion-heading")),
            lines: lines.map(Line::from).collect(),
        }
    }
}

pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    let wanted = Wanted {
        database: database(cx, None)?,
        days: Some((cx.now().date(), cx.now().date())),
        ..Wanted::default()
    };
    Ok(wanted.rows(cx)?.section(cx))
}

pub(super) struct Query;

/// List the rows and columns of a Notion database, twenty rows a page.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Its id or link; default the owner's task database
    database: Option<String>,
    /// Only unfinished rows that are due then, in the owner's words: 今天, 這週
    due: Option<String>,
    /// Only rows with these words in some cell
    containing: Option<String>,
    /// From 1
    page: Option<usize>,
}

impl Tool for Query {
    const NAME: &'static str = "query_notion";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Wanted;
    type Output = Rows;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Wanted>> {
        let database = database(cx, args.database.as_deref())?;
        let days = schedule::days(cx, args.due.as_deref())?;
        Ok(Prepared::read(Wanted {
            database,
            days,
            containing: args
                .containing
                .map(|words| checked_text(msg!("field-query"), &words, super::read::MAX_QUERY_CHARS))
                .transpose()?,
            page: args.page.unwrap_or(1).saturating_sub(1),
        }))
    }

    fn run(&self, run: &mut Run, wanted: Wanted) -> Result<Rows> {
        wanted.rows(run)
    }

    fn view(&self, cx: &Context, rows: &Rows) -> View {
        rows.section(cx).view(cx)
    }
}
