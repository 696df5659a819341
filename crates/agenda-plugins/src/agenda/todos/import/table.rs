//! A file of todos as columns and rows of text, whatever its format.

use std::collections::HashMap;

use guanjia_messages::Msg;

#[derive(Default)]
pub(super) struct Table {
    pub(super) headers: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// What the reader of the format left out.
    pub(super) warnings: Vec<Msg>,
}

pub(super) struct Row {
    /// Its line, or its place in a list.
    pub(super) number: usize,
    /// The cells that are not blank, each with the position of its column.
    pub(super) cells: Vec<(usize, String)>,
}

impl Row {
    pub(super) fn new(number: usize, cells: impl IntoIterator<Item = (usize, impl AsRef<str>)>) -> Self {
        let trimmed = cells
            .into_iter()
            .map(|(column, cell)| (column, cell.as_ref().trim().to_owned()));
        Self {
            number,
            cells: trimmed.filter(|(_, cell)| !cell.is_empty()).collect(),
        }
    }
}

impl Table {
    /// A table of records that name their own fields. Each comes with its number.
    pub(super) fn of_records(records: impl IntoIterator<Item = (usize, Vec<(String, String)>)>) -> Self {
        let mut table = Self::default();
        let mut columns = HashMap::<String, usize>::new();
        for (number, fields) in records {
            let mut cells = Vec::new();
            for (name, value) in fields {
                let column = *columns.entry(name).or_insert_with_key(|name| {
                    table.headers.push(name.clone());
                    table.headers.len() - 1
                });
                cells.push((column, value));
            }
            table.rows.push(Row::new(number, cells));
        }
        table
    }
}
