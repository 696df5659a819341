//! What each column of a table means, and which program wrote it.

use std::collections::HashMap;
use std::sync::LazyLock;

use guanjia_when::text::fold;
use serde::Deserialize;

/// What a column can hold. `columns.txt` gives the headers of each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub(super) enum Field {
    Title,
    Priority,
    Due,
    DueTime,
    Done,
    Percent,
    CreatedAt,
    CompletedAt,
    Note,
    List,
    Repeat,
    Estimate,
    EstimateUnit,
    Zone,
    AllDay,
    /// Whether the row is a task at all.
    RowType,
    ReminderOn,
    ReminderDate,
    ReminderTime,
    /// A number or a value that is worked out again here.
    Ignored,
}

/// A program whose columns have meanings of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Program {
    Todoist,
    TickTick,
    Other,
}

struct Header {
    field: Field,
    is_vague: bool,
    /// Its place in `columns.txt`.
    rank: usize,
}

/// The meanings of each header, the likeliest first.
static HEADERS: LazyLock<HashMap<String, Vec<Header>>> = LazyLock::new(|| {
    let mut headers = HashMap::<String, Vec<Header>>::new();
    for line in include_str!("columns.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let mut words = line.split(' ');
        let Some(Ok(field)) = words
            .next()
            .map(|name| Field::deserialize(serde_json::Value::from(name)))
        else {
            continue;
        };
        for (rank, word) in words.enumerate() {
            headers.entry(letters_of(word)).or_default().push(Header {
                field,
                is_vague: word.ends_with('?'),
                rank,
            });
        }
    }
    headers
});

/// A header without its case, its punctuation and any remark in brackets.
fn letters_of(header: &str) -> String {
    let header = fold(header).replace('%', "percent");
    let name = header.split_once('(').map_or(header.as_str(), |(name, _)| name);
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub(super) struct Columns {
    /// For each column, its field and its rank among the columns of that field.
    pub(super) fields: Vec<Option<(Field, usize)>>,
    pub(super) program: Program,
}

impl Columns {
    pub(super) fn of<'a>(headers: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<String> = headers.into_iter().map(letters_of).collect();
        let has = |name: &str| names.iter().any(|header| header == name);
        let program = if has("type") && has("content") && (has("indent") || has("datelang") || has("priority")) {
            Program::Todoist
        } else if has("listname") && has("title") && (has("foldername") || has("isallday") || has("taskid")) {
            Program::TickTick
        } else {
            Program::Other
        };
        let meanings = |name: &String| HEADERS.get(name).into_iter().flatten();
        let is_outranked = |meaning: &Header| {
            let mut others = names.iter().flat_map(meanings);
            meaning.is_vague && others.any(|other| other.field == meaning.field && other.rank < meaning.rank)
        };
        let field_of = |name: &String| match (program, name.as_str()) {
            // Todoist's date is the day to do it, and may be a repeat. Its deadline counts only without one.
            (Program::Todoist, "date") => Some((Field::Due, 0)),
            (Program::Other, "type" | "kind") => None,
            _ => meanings(name)
                .find(|meaning| !is_outranked(meaning))
                .map(|meaning| (meaning.field, meaning.rank)),
        };
        Self {
            fields: names.iter().map(field_of).collect(),
            program,
        }
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.fields.iter().flatten().any(|(own, _)| *own == field)
    }

    /// How many of them are recognised.
    pub(super) fn known(&self) -> usize {
        self.fields.iter().flatten().count()
    }
}
