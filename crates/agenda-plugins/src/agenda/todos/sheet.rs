//! Every todo as CSV, which spreadsheets open and `import` takes.

use guanjia_agenda::{Item, Kind, Priority, Schedule, tables};
use guanjia_engine::Context;
use guanjia_messages::{Result, text};

use crate::agenda::find;
use crate::agenda::views::{json, wording};

const HEADER: [&str; 11] = [
    "id",
    "title",
    "priority",
    "due",
    "done",
    "created_at",
    "completed_at",
    "list",
    "note",
    "repeat",
    "estimate_minutes",
];
/// Without it, Excel reads UTF-8 as Big5.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A spreadsheet takes what follows an apostrophe as text. A cell's own apostrophes get one more, to be told from ours.
fn needs_apostrophe(cell: &str) -> bool {
    text::starts_formula(cell.trim_start_matches('\''))
}

/// `cell` without an apostrophe that only keeps it from being a formula.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| needs_apostrophe(rest))
        .unwrap_or(cell)
}

fn line<T: AsRef<str>>(cells: [T; HEADER.len()]) -> String {
    let quoted = |cell: &str| {
        format!(
            "\"{}{}\"",
            if needs_apostrophe(cell) { "'" } else { "" },
            cell.replace('"', "\"\"")
        )
    };
    cells.map(|cell| quoted(cell.as_ref())).join(",") + "\r\n"
}

fn row(cx: &Context, todo: Item) -> Result<String> {
    let priority = match todo.priority {
        Priority::High => "高",
        Priority::Medium => "中",
        Priority::Low => "低",
    };
    let due = find::current(cx, &todo)?.map(|due| {
        let format = if due.all_day { "%F" } else { "%F %R" };
        wording::zoned(cx, due.start).strftime(format).to_string()
    });
    let repeat = todo.schedule.as_ref().and_then(Schedule::repeat);
    let repeat = repeat.map(|repeat| repeat.describe_days(cx.lang()));
    Ok(line([
        todo.number().to_string(),
        todo.title,
        priority.to_owned(),
        due.unwrap_or_default(),
        todo.done_at.is_some().to_string(),
        json::time(cx, todo.created_at, false),
        todo.done_at.map(|at| json::time(cx, at, false)).unwrap_or_default(),
        todo.list.unwrap_or_default(),
        todo.note.unwrap_or_default(),
        repeat.unwrap_or_default(),
        todo.minutes.map(|minutes| minutes.to_string()).unwrap_or_default(),
    ]))
}

pub(super) fn of_all(cx: &Context) -> Result<String> {
    let mut text = format!("{BYTE_ORDER_MARK}{}", line(HEADER));
    for todo in tables::all(cx.db(), Kind::Todo)? {
        text += &row(cx, todo)?;
    }
    Ok(text)
}
