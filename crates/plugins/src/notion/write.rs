//! The tools that add a row, change a row and add a column in Notion. guanjia cannot undo these, so each asks the
//! owner.

use guanjia_engine::{Context, Effect, ExternalOutcome, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Msg, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::api::{Source, call, database, id_in, name_of, remember_title, words};
use super::cells;

const MAX_VALUES_BYTES: usize = 100_000;
const MAX_NAME_CHARS: usize = 100;

/// The id of a database or a row, and the values to write there as pairs of column name and text.
type Writing = (String, Vec<(String, String)>);

/// Converts `values` to text, checks their size, and prepares a write that the owner must approve.
fn proposed(cx: &Context, what: Msg, id: String, values: Map<String, Value>) -> Result<Prepared<Writing>> {
    let as_text = |value: &Value| {
        value.as_str().map_or_else(
            || {
                if value.is_null() {
                    String::new()
                } else {
                    value.to_string()
                }
            },
            str::to_owned,
        )
    };
    let as_text = |value: &Value| {
        value.as_array().map_or_else(
            || as_text(value),
            |all| all.iter().map(as_text).collect::<Vec<_>>().join(", "),
        )
    };
    let values: Vec<(String, String)> = values
        .iter()
        .map(|(name, value)| (name.clone(), as_text(value)))
        .collect();
    if values.is_empty()
        || values
            .iter()
            .map(|(name, value)| name.len() + value.len())
            .sum::<usize>()
            > MAX_VALUES_BYTES
    {
        return Err(Error::invalid(msg!("notion-values", limit = MAX_VALUES_BYTES / 1000)));
    }
    let preview = View::of(cx.say(what.with("name", name_of(cx, &id))))
        .list(values.iter().map(|(name, value)| format!("{name}: {value}")));
    Ok(Prepared::showing(
        Effect::Confirm { undoable: false },
        (id, values),
        preview,
    ))
}

#[derive(Serialize)]
pub(super) struct Sent {
    to: String,
}

/// Sends a write after the current transaction commits, and reports the values that Notion returns for the written
/// cells.
fn send(run: &mut Run, to: String, method: &'static str, path: String, body: Value) -> Result<Sent> {
    run.after_commit(move |cx| {
        let written = call(cx, method, &path, Some(&body))?;
        let names = body["properties"].as_object().into_iter().flat_map(Map::keys);
        let cells: Vec<String> = names
            .map(|name| format!("{name}: {}", cells::read(cx, &written["properties"][name])))
            .collect();
        let title = remember_title(cx, words(&written["id"]), &written);
        let view =
            View::of(cx.say(msg!("notion-saved", title = title, url = words(&written["url"])))).list(cells.clone());
        Ok(Some(ExternalOutcome {
            data: json!({"id": written["id"], "saved": cells}),
            view,
            partial_failure: None,
        }))
    })?;
    Ok(Sent { to: name_of(run, &to) })
}

fn receipt(cx: &Context, sent: &Sent) -> View {
    View::of(cx.say(msg!("notion-sent", name = &sent.to)))
}

pub(super) struct AddRow;

/// Add a row to a Notion database.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    /// Its id or link; default the owner's task database
    database: Option<String>,
    /// Column names to plain text. "title" is always the title column; dates take the owner's words
    values: Map<String, Value>,
}

impl Tool for AddRow {
    const NAME: &'static str = "add_notion_row";
    const OFFER: Offer = Offer::OnRequest;
    type Args = AddArgs;
    type Plan = Writing;
    type Output = Sent;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<Writing>> {
        proposed(
            cx,
            msg!("notion-will-add"),
            database(cx, args.database.as_deref())?,
            args.values,
        )
    }

    fn run(&self, run: &mut Run, (id, values): Writing) -> Result<Sent> {
        let source = Source::of(run, &id)?;
        let row = json!({"parent": {"data_source_id": source.id}, "properties": cells::write(run, &source.columns, &values)?});
        send(run, id, "POST", "pages".to_owned(), row)
    }

    fn view(&self, cx: &Context, sent: &Sent) -> View {
        receipt(cx, sent)
    }
}

pub(super) struct UpdateRow;

/// Change cells of a Notion row.
#[derive(Deserialize, JsonSchema)]
pub(super) struct UpdateArgs {
    /// The row's id
    id: String,
    /// Column names to plain text; "" clears a cell
    values: Map<String, Value>,
}

impl Tool for UpdateRow {
    const NAME: &'static str = "update_notion_row";
    const OFFER: Offer = Offer::OnRequest;
    type Args = UpdateArgs;
    type Plan = Writing;
    type Output = Sent;

    fn prepare(&self, cx: &Context, args: UpdateArgs) -> Result<Prepared<Writing>> {
        proposed(cx, msg!("notion-will-update"), id_in(&args.id)?, args.values)
    }

    fn run(&self, run: &mut Run, (id, values): Writing) -> Result<Sent> {
        let path = format!("pages/{id}");
        let columns = call(run, "GET", &path, None)?["properties"]
            .as_object()
            .cloned()
            .unwrap_or_default();
        let change = json!({"properties": cells::write(run, &columns, &values)?});
        send(run, id, "PATCH", path, change)
    }

    fn view(&self, cx: &Context, sent: &Sent) -> View {
        receipt(cx, sent)
    }
}

pub(super) struct AddColumn;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    RichText,
    Number,
    Select,
    MultiSelect,
    Date,
    Checkbox,
    Url,
    Email,
    PhoneNumber,
}

/// Add a column to a Notion database.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ColumnArgs {
    /// Its id or link; default the owner's task database
    database: Option<String>,
    name: String,
    kind: Kind,
}

impl Tool for AddColumn {
    const NAME: &'static str = "add_notion_column";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ColumnArgs;
    type Plan = Writing;
    type Output = Sent;

    fn prepare(&self, cx: &Context, args: ColumnArgs) -> Result<Prepared<Writing>> {
        let column = (
            checked_text(msg!("field-title"), &args.name, MAX_NAME_CHARS)?,
            json!(args.kind),
        );
        proposed(
            cx,
            msg!("notion-will-add-column"),
            database(cx, args.database.as_deref())?,
            Map::from_iter([column]),
        )
    }

    fn run(&self, run: &mut Run, (id, columns): Writing) -> Result<Sent> {
        let source = Source::of(run, &id)?;
        // For an existing column, the same request would change its type and lose its cells.
        if let Some((name, _)) = columns
            .iter()
            .find(|(name, _)| cells::column(&source.columns, name).is_ok())
        {
            return Err(Error::invalid(msg!("notion-column-exists", name = name)));
        }
        let properties: Map<String, Value> = columns
            .into_iter()
            .map(|(name, kind)| (name, json!({kind: {}})))
            .collect();
        send(
            run,
            id,
            "PATCH",
            format!("data_sources/{}", source.id),
            json!({"properties": properties}),
        )
    }

    fn view(&self, cx: &Context, sent: &Sent) -> View {
        receipt(cx, sent)
    }
}
