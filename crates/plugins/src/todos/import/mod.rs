//! Todos from a CSV or JSON file.

mod cell;
mod table;

use std::collections::HashMap;
use std::path::Path;

use guanjia_core::moving::{self, Arrivals};
use guanjia_core::{Context, Error, Result, msg};
use guanjia_when::text::fold;
use table::{Field, Row};

use super::todo::Todo;

fn todo_of(cx: &Context, row: &Row, is_day_first: Option<bool>) -> Result<Todo> {
    let second = |field| {
        let moment = row.get(field).map(|text| cell::moment(cx, text, is_day_first)).transpose()?;
        Ok::<_, Error>(moment.map(|(day, time)| cx.second_at(day, time.unwrap_or_default())))
    };
    let mut todo = Todo { created_at: second(Field::CreatedAt)?.unwrap_or(cx.second()), ..Todo::default() };
    todo.set_title(row.get(Field::Title).unwrap_or_default())?;
    row.get(Field::Note).map(|note| todo.set_note(note)).transpose()?;
    row.get(Field::List).map(|list| todo.set_list(cx, list)).transpose()?;
    todo.priority = row.get(Field::Priority).map(cell::priority).transpose()?.unwrap_or_default();
    if let Some((day, time)) = row.get(Field::Due).map(|due| cell::moment(cx, due, is_day_first)).transpose()? {
        // Spreadsheets give a plain date the time 00:00.
        (todo.due, todo.due_time) = (Some(day), time.filter(|time| *time != Default::default()));
    }
    let completed_at = second(Field::CompletedAt)?;
    let is_done = row.get(Field::Done).map(cell::is_done).transpose()?.unwrap_or(completed_at.is_some());
    todo.completed_at = is_done.then(|| completed_at.unwrap_or(todo.created_at));
    Ok(todo)
}

/// A row is here already if a todo has its title, and its due date and list or else its time of creation.
pub(super) fn arrivals(cx: &Context, source: &Path, found: &mut Arrivals) -> Result<()> {
    let Some(text) = moving::text_of(source)? else { return Ok(()) };
    let mut known = HashMap::<String, Vec<Todo>>::new();
    for todo in Todo::open(cx)?.into_iter().chain(Todo::finished(cx)?) {
        known.entry(fold(&todo.title)).or_default().push(todo);
    }
    let rows = table::rows(&text)?;
    let dates =
        rows.iter().flat_map(|row| [Field::Due, Field::CreatedAt, Field::CompletedAt].map(|field| row.get(field)));
    let is_day_first = cell::is_day_first(dates.flatten());
    for row in rows {
        let located = |error: Error| Error {
            message: msg!("import-row", row = row.number, problem = error.message.clone()),
            ..error
        };
        let todo = todo_of(cx, &row, is_day_first).map_err(located)?;
        let namesakes = known.entry(fold(&todo.title)).or_default();
        let is_dated = row.get(Field::CreatedAt).is_some();
        let is_alike = |own: &Todo| own.due == todo.due && (todo.list.is_none() || own.list == todo.list);
        if let Some(twin) =
            namesakes.iter().position(|own| is_alike(own) || (is_dated && own.created_at == todo.created_at))
        {
            namesakes.swap_remove(twin);
            found.known += 1;
            continue;
        }
        let due = todo.due.map(|due| format!(" · {due}")).unwrap_or_default();
        let note = todo.note.as_ref().map(|note| format!(" · {note}")).unwrap_or_default();
        let label = msg!(
            if todo.is_done() { "arrival-todo-done" } else { "arrival-todo" },
            text = format!("{}{due}{note}", todo.title)
        );
        found.add("todos", cx.say(label), todo)?;
    }
    Ok(())
}
