//! Every todo as CSV, which spreadsheets open and `import` takes.

use guanjia_engine::Context;
use guanjia_messages::{Result, text};
use guanjia_store::rfc3339;

use super::todo::{Priority, Todo};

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

fn row(cx: &Context, todo: Todo) -> String {
    let priority = match todo.priority {
        Priority::High => "高",
        Priority::Medium => "中",
        Priority::Low => "低",
    };
    let hour = todo
        .due_time
        .map(|time| time.strftime(" %R").to_string())
        .unwrap_or_default();
    let moment = |second| rfc3339(&cx.zoned(second));
    line([
        todo.id.to_string(),
        todo.title,
        priority.to_owned(),
        todo.due.map(|day| format!("{day}{hour}")).unwrap_or_default(),
        todo.completed_at.is_some().to_string(),
        moment(todo.created_at),
        todo.completed_at.map(moment).unwrap_or_default(),
        todo.list.unwrap_or_default(),
        todo.note.unwrap_or_default(),
        todo.repeat
            .map(|repeat| repeat.describe_days(cx.lang()))
            .unwrap_or_default(),
        todo.minutes.map(|minutes| minutes.to_string()).unwrap_or_default(),
    ])
}

pub(super) fn of_all(cx: &Context) -> Result<String> {
    let mut all = [Todo::open(cx)?, Todo::finished(cx)?].concat();
    all.sort_by_key(|todo| todo.id);
    let rows: String = all.into_iter().map(|todo| row(cx, todo)).collect();
    Ok(format!("{BYTE_ORDER_MARK}{}{rows}", line(HEADER)))
}
