//! Todos from other programs' files, from spreadsheets and from lists that people type.
//!
//! Each format is first read into a [`Table`] of texts. Then the table's columns are recognised, and each row becomes
//! a todo. A value that could be misread stops the whole import, and whatever is left out is named.

mod cell;
mod columns;
mod date;
mod draft;
mod json;
mod list;
mod row;
mod sheet;
mod table;
mod vtodo;
mod workbook;

use std::collections::HashMap;
use std::path::Path;

use guanjia_agenda::{Item, Kind, Schedule, tables};
use guanjia_engine::Context;
use guanjia_engine::data::moving;
use guanjia_engine::plugin::ImportItems;
use guanjia_engine::services::documents;
use guanjia_messages::{Error, Result, msg};
use guanjia_store::UnixTime;
use guanjia_when::text::fold;
use jiff::civil::Date;
use row::{Draft, RowReader};
use sheet::Sheet;
use table::Table;

use self::draft::Todo;
use crate::agenda::find;
use crate::agenda::views::wording;

const MAX_DOCUMENT_CHARS: usize = 16 << 20;

pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    let Some(bytes) = moving::bytes_of(source)? else {
        return Ok(());
    };
    let tables = read_tables(cx, source, &bytes)?;
    let mut known = Known::all(cx)?;
    tables
        .iter()
        .try_for_each(|table| find_in(cx, table, &mut known, found))
}

fn find_in(cx: &Context, table: &Table, known: &mut Known, found: &mut ImportItems) -> Result<()> {
    let mut reader = RowReader::new(cx, table)?;
    for row in &table.rows {
        let located = |error: Error| Error {
            message: msg!("import-row", row = row.number, problem = error.message.clone()),
            ..error
        };
        let Some(Draft {
            todo,
            has_creation_time,
            reminder_at,
        }) = reader.read(row).map_err(located)?
        else {
            continue;
        };
        if known.take(&todo, has_creation_time) {
            found.known += 1;
            continue;
        }
        let todo = todo.into_item(cx);
        let text = wording::words(cx, &todo, wording::current_time(cx, &todo)?);
        let label = match reminder_at {
            Some(at) => msg!(
                "arrival-todo-reminder",
                text = text,
                at = wording::moment(cx, cx.zoned(at).timestamp())
            ),
            None if todo.done_at.is_some() => msg!("arrival-todo-done", text = text),
            None => msg!("arrival-todo", text = text),
        };
        found.add("todos", cx.say(label), &todo)?;
        if let Some(at) = reminder_at {
            let reminder = Item {
                schedule: Some(Schedule::at(&cx.zoned(at), None)),
                ..Item::new(Kind::Reminder, todo.title, cx.now().timestamp())
            };
            found.attach("todos", serde_json::to_value(reminder)?);
        }
    }
    found
        .warnings
        .extend(reader.into_warnings().into_iter().map(|warning| cx.say(warning)));
    Ok(())
}

/// Tells the format from the contents, since a file's name often says nothing or the wrong thing.
fn read_tables(cx: &Context, source: &Path, bytes: &[u8]) -> Result<Vec<Table>> {
    let document = documents::read(cx, bytes, MAX_DOCUMENT_CHARS, guanjia_documents::PATIENCE);
    let document = document.filter(|document| document.format != "PDF");
    let text = document
        .ok_or_else(|| Error::invalid(msg!("import-not-text", path = source)))?
        .text;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // What was copied from a chat comes in a Markdown fence.
    let fenced = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let text = fenced.map_or(text.as_str(), |(_, inside)| inside);
    if text
        .lines()
        .any(|line| line.trim().eq_ignore_ascii_case("BEGIN:VCALENDAR"))
    {
        return Ok(vec![vtodo::read(cx, source, bytes)?]);
    }
    match workbook::sheets(text) {
        Some(sheets) => workbook::tables(&sheets, read_text),
        None => Ok(vec![read_text(text)?]),
    }
}

fn read_text(text: &str) -> Result<Table> {
    let is_checklist = list::is_checklist(text);
    let after_comments: String = text
        .split_inclusive('\n')
        .skip_while(|line| line.starts_with("//"))
        .collect();
    if after_comments.trim_start().starts_with(['[', '{']) && !is_checklist {
        return json::read(&after_comments);
    }
    match Sheet::find(text) {
        Some(sheet) if sheet.known_columns() > 1 || !is_checklist => sheet.into_table(),
        None if !is_checklist && sheet::has_columns(text) => Err(Error::invalid(msg!("import-no-header"))),
        _ => Ok(list::read(text)),
    }
}

/// The todos that are here already. Each stands for at most one row, and an open row only ever for an open todo.
struct Known {
    is_taken: Vec<bool>,
    /// The positions of the todos with each key.
    by_key: HashMap<Key, Vec<usize>>,
}

/// A title, whether it is finished, and something else that must be the same.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Due(String, bool, Option<Date>),
    DueAndList(String, bool, Option<Date>, String),
    Created(String, bool, UnixTime),
}

impl Known {
    fn all(cx: &Context) -> Result<Self> {
        let todos = tables::all(cx.db(), Kind::Todo)?;
        let mut known = Self {
            is_taken: vec![false; todos.len()],
            by_key: HashMap::new(),
        };
        for (position, todo) in todos.iter().enumerate() {
            let title = fold(&todo.title);
            let is_done = todo.done_at.is_some();
            let due = find::current(cx, todo)?.map(|due| wording::days_of(cx, &due).0);
            let on_list = todo
                .list
                .as_deref()
                .map(|list| Key::DueAndList(title.clone(), is_done, due, fold(list)));
            let keys = [
                Key::Due(title.clone(), is_done, due),
                Key::Created(title, is_done, todo.created_at.into()),
            ];
            for key in keys.into_iter().chain(on_list) {
                known.by_key.entry(key).or_default().push(position);
            }
        }
        Ok(known)
    }

    /// Whether a todo has the title of `row`, and its due date and list or else its time of creation.
    fn take(&mut self, row: &Todo, has_creation_time: bool) -> bool {
        let title = fold(&row.title);
        let is_done = row.is_done();
        let mut keys = vec![match &row.list {
            Some(list) => Key::DueAndList(title.clone(), is_done, row.due, fold(list)),
            None => Key::Due(title.clone(), is_done, row.due),
        }];
        if has_creation_time {
            keys.push(Key::Created(title, is_done, row.created_at));
        }
        for key in keys {
            while let Some(position) = self.by_key.get_mut(&key).and_then(Vec::pop) {
                if !std::mem::replace(&mut self.is_taken[position], true) {
                    return true;
                }
            }
        }
        false
    }
}
