//! The todos of an iCalendar file.

use std::path::Path;

use guanjia_agenda::icalendar::{self, Todo};
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};

use super::table::Table;

pub(super) fn read(cx: &Context, source: &Path, bytes: &[u8]) -> Result<Table> {
    let contents = icalendar::read(bytes, cx.now().time_zone());
    let contents = contents.ok_or_else(|| Error::invalid(msg!("import-calendar-cut", path = source)))?;
    let list = contents.name.unwrap_or_default();
    Ok(Table::of_records(
        (1..).zip(contents.todos.into_iter().map(|todo| fields_of(todo, &list))),
    ))
}

fn fields_of(todo: Todo, list: &str) -> Vec<(String, String)> {
    let mut fields = Vec::new();
    for (name, value) in todo.properties {
        fields.push(match name.as_str() {
            "PRIORITY" => {
                let priority = match value.parse() {
                    Ok(1..=4) => "high",
                    Ok(6..=9) => "low",
                    _ => "medium",
                };
                (name, priority.to_owned())
            }
            "COMPLETED" => ("completed_at".to_owned(), value),
            "UID" | "DTSTAMP" | "LAST-MODIFIED" | "SEQUENCE" | "CLASS" => continue,
            _ if name.starts_with("X-") => continue,
            _ => (name, value),
        });
    }
    fields.push(("list".to_owned(), list.to_owned()));
    fields
}
