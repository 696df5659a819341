//! Converts the cells of a Notion database to plain text and back. Owners name their own columns, so each conversion
//! depends on the column's type rather than its name.

use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_store::rfc3339;
use guanjia_when::When;
use guanjia_when::text::fold;
use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::{Map, Value, json};

use super::api::{items, words};

/// The most characters in one run of rich text. This is half of Notion's limit of 2,000 UTF-16 units, because a
/// character can take two units.
const RUN_CHARS: usize = 1000;
const MAX_RUNS: usize = 100;
const YES: [&str; 7] = ["true", "yes", "1", "是", "✓", "done", "完成"];

/// Rich text without its styles.
pub(super) fn plain(runs: &Value) -> String {
    items(runs).map(|run| words(&run["plain_text"])).collect()
}

/// Returns the day of a date cell's `start` or `end` in the owner's time zone. A date without a time is used as it is.
pub(super) fn day_of(cx: &Context, edge: &Value) -> Option<Date> {
    words(edge)
        .parse::<Timestamp>()
        .map(|at| cx.zoned(at).date())
        .or_else(|_| words(edge).parse())
        .ok()
}

pub(super) fn read(cx: &Context, cell: &Value) -> String {
    let value = &cell[words(&cell["type"])];
    let local = |edge: &Value| {
        words(edge)
            .parse::<Timestamp>()
            .map_or_else(|_| words(edge).to_owned(), |at| rfc3339(&cx.zoned(at)))
    };
    match (words(&cell["type"]), value) {
        (_, Value::Null) => String::new(),
        ("title" | "rich_text", _) => plain(value),
        ("date", _) => [&value["start"], &value["end"]]
            .into_iter()
            .filter(|edge| edge.is_string())
            .map(local)
            .collect::<Vec<_>>()
            .join(" – "),
        ("formula" | "rollup", _) => read(cx, value),
        ("unique_id", _) => format!("{}{}", words(&value["prefix"]), value["number"]),
        (_, Value::Array(all)) => all
            .iter()
            .map(|one| {
                one.get("name")
                    .or(one.get("id"))
                    .map_or_else(|| read(cx, one), |name| words(name).to_owned())
            })
            .collect::<Vec<_>>()
            .join(", "),
        (_, Value::Object(_)) => words(&value["name"]).to_owned(),
        _ => local_or_figure(value, local),
    }
}

fn local_or_figure(value: &Value, local: impl Fn(&Value) -> String) -> String {
    if value.is_string() {
        local(value)
    } else {
        value.to_string()
    }
}

/// Returns the name and type of the column called `name`, ignoring case and Chinese script. If no column has that name,
/// `title` means the title column.
pub(super) fn column<'a>(columns: &'a Map<String, Value>, name: &str) -> Result<(&'a str, &'a str)> {
    let found = columns.iter().find(|(known, _)| fold(known) == fold(name.trim()));
    let found = found.or_else(|| {
        columns
            .iter()
            .find(|(_, column)| name == "title" && column["type"] == "title")
    });
    let unknown = || {
        Error::invalid(msg!(
            "notion-no-column",
            name = text::shorten(name, 60),
            all = columns.keys().cloned().collect::<Vec<_>>().join(", ")
        ))
    };
    found
        .map(|(name, column)| (name.as_str(), words(&column["type"])))
        .ok_or_else(unknown)
}

/// Converts `values`, which are pairs of column name and text, to the properties of a row with these `columns`.
pub(super) fn write(cx: &Context, columns: &Map<String, Value>, values: &[(String, String)]) -> Result<Value> {
    let cell = |(name, said): &(String, String)| {
        let (name, kind) = column(columns, name)?;
        let unfit = || {
            Error::invalid(msg!(
                "notion-bad-value",
                name = name,
                kind = kind,
                value = text::shorten(said, 60)
            ))
        };
        let value = match kind {
            "title" | "rich_text" => {
                let chars: Vec<char> = said.chars().collect();
                let runs = chars
                    .chunks(RUN_CHARS)
                    .map(|run| json!({"text": {"content": run.iter().collect::<String>()}}));
                (chars.len() <= RUN_CHARS * MAX_RUNS)
                    .then(|| runs.collect())
                    .ok_or_else(unfit)?
            }
            "checkbox" => YES.contains(&fold(said).as_str()).into(),
            "multi_select" => said
                .split([',', '，', '、'])
                .map(str::trim)
                .filter(|one| !one.is_empty())
                .map(|one| json!({"name": one}))
                .collect(),
            "number" | "select" | "status" | "date" | "url" | "email" | "phone_number" if said.is_empty() => {
                Value::Null
            }
            "number" => fold(said)
                .replace(',', "")
                .parse::<serde_json::Number>()
                .map_err(|_| unfit())?
                .into(),
            "select" | "status" => json!({"name": said}),
            "url" | "email" | "phone_number" => said.as_str().into(),
            "date" => match cx.time_reader().read(said).map_err(|error| Error::time(said, error))? {
                When::Date(day) => json!({"start": day}),
                When::DateTime(at) => json!({"start": rfc3339(&at)}),
                When::Range {
                    start,
                    end,
                    whole_days: true,
                } => {
                    json!({"start": start.date(), "end": end.date().yesterday()?})
                }
                When::Range { start, end, .. } => json!({"start": rfc3339(&start), "end": rfc3339(&end)}),
                When::Duration { .. } | When::Repeat { .. } => return Err(unfit()),
            },
            _ => return Err(unfit()),
        };
        Ok((name.to_owned(), json!({kind: value})))
    };
    values.iter().map(cell).collect()
}
