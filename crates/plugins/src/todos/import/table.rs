//! Finding the rows and columns of a list of todos.

use std::collections::HashMap;

use guanjia_core::{Error, Result, msg};
use guanjia_when::text::fold;
use serde_json::{Map, Value};

use crate::todos::sheet::unguarded;

/// A title, a date and blank lines may come before the header.
const ROWS_BEFORE_HEADER: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Title,
    Priority,
    Due,
    Done,
    CreatedAt,
    CompletedAt,
    Note,
    List,
}

/// Each field's headers, folded and with only their letters.
const HEADERS: [(Field, &str); 8] = [
    (
        Field::Title,
        "title task taskname todo name content subject 标题 事项 待办 待办事项 任务 任务名称 名称 内容 主旨",
    ),
    (Field::Priority, "priority importance 优先 优先级 优先顺序 优先度 重要性"),
    (Field::Due, "due duedate deadline date 到期 到期日 截止 截止日 截止日期 期限 日期"),
    (Field::Done, "done completed status 完成 已完成 是否完成 状态"),
    (Field::CreatedAt, "createdat created 建立时间 建立日期"),
    (Field::CompletedAt, "completedat 完成时间 完成日期"),
    (Field::Note, "note notes description 备注 说明"),
    (Field::List, "list project category 清单 分类"),
];

/// Headers that could mean something else, and so count only where no other names their field.
const VAGUE: [&str; 8] = ["name", "content", "subject", "date", "status", "名称", "内容", "日期"];
/// A last line of our own. If it does not come out as a row, a quotation mark before it was never closed.
const END: &str = "\u{3}";

fn fields_of<'a>(headers: impl Iterator<Item = &'a str>) -> Vec<Option<Field>> {
    let all: Vec<_> = headers.map(|header| (field_of(header), VAGUE.contains(&fold(header.trim()).as_str()))).collect();
    all.iter().map(|&(field, is_vague)| field.filter(|_| !is_vague || !all.contains(&(field, false)))).collect()
}

fn field_of(header: &str) -> Option<Field> {
    let name: String = fold(header).chars().filter(|c| c.is_alphanumeric()).collect();
    HEADERS.iter().find(|(_, names)| names.split(' ').any(|known| fold(known) == name)).map(|(field, _)| *field)
}

pub(super) struct Row {
    /// Its line, or its place in a JSON array.
    pub(super) number: usize,
    cells: HashMap<Field, String>,
}

impl Row {
    /// Of two columns for one field, the first that is filled counts.
    fn new(number: usize, cells: impl Iterator<Item = (Option<Field>, String)>) -> Self {
        let mut row = Self { number, cells: HashMap::new() };
        for (field, cell) in cells.filter(|(_, cell)| !cell.trim().is_empty()) {
            field.map(|field| row.cells.entry(field).or_insert_with(|| cell.trim().to_owned()));
        }
        row
    }

    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.cells.get(&field).map(String::as_str)
    }
}

pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
    // What was copied from a chat comes in a Markdown fence.
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let text = fenced.map_or(text, |(_, inside)| inside);
    if text.trim_start().starts_with(['[', '{']) {
        return of_json(text);
    }
    let text = &format!("{text}\n{END}");
    let readings = [b',', b';', b'\t', b'|'].into_iter().filter_map(|delimiter| Sheet::read(text, delimiter));
    readings.rev().max_by_key(Sheet::known_columns).ok_or_else(|| Error::invalid(msg!("import-no-header")))?.rows()
}

/// An array of objects, or one object a line.
fn of_json(text: &str) -> Result<Vec<Row>> {
    let items: Result<Vec<Map<String, Value>>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    let items = items.map_err(|error| Error::invalid(msg!("import-bad-json", cause = error.to_string())))?;
    let cell = |value: Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let row = |(number, item): (usize, Map<String, Value>)| {
        Row::new(number, fields_of(item.keys().map(String::as_str)).into_iter().zip(item.into_values().map(cell)))
    };
    Ok((1..).zip(items).map(row).collect())
}

struct Sheet {
    columns: Vec<Option<Field>>,
    header: csv::StringRecord,
    body: Vec<csv::StringRecord>,
}

impl Sheet {
    /// The header is the early row that names a title and the most other fields.
    fn read(text: &str, delimiter: u8) -> Option<Self> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut records: Vec<_> = reader.into_records().collect::<Result<_, _>>().ok()?;
        let headers = records.iter().take(ROWS_BEFORE_HEADER).map(|record| fields_of(record.iter()));
        let headers = headers.enumerate().filter(|(_, columns)| columns.contains(&Some(Field::Title)));
        let (at, columns) = headers.rev().max_by_key(|(_, columns)| columns.iter().flatten().count())?;
        Some(Self { columns, body: records.split_off(at + 1), header: records.pop()? })
    }

    fn known_columns(&self) -> usize {
        self.columns.iter().flatten().count()
    }

    fn rows(mut self) -> Result<Vec<Row>> {
        let line_of = |record: &csv::StringRecord| {
            record.position().map_or(0, |at| usize::try_from(at.line()).unwrap_or_default())
        };
        if let Some(last) = self.body.pop().filter(|last| !last.iter().eq([END])) {
            return Err(Error::invalid(msg!("import-open-quote", row = line_of(&last))));
        }
        let mut rows = Vec::new();
        // Files that were joined repeat their header.
        for record in self.body.iter().filter(|record| **record != self.header) {
            let number = line_of(record);
            if record.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(Error::invalid(msg!("import-extra-cells", row = number)));
            }
            let cells = record.iter().map(|cell| unguarded(cell).to_owned());
            let row = Row::new(number, self.columns.iter().copied().zip(cells));
            rows.extend((!row.cells.is_empty()).then_some(row));
        }
        Ok(rows)
    }
}
