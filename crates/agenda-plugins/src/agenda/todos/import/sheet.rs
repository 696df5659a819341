//! Files of separated values: finding the separator and the header row.

use csv::StringRecord;
use guanjia_messages::{Error, Result, msg};

use super::columns::{Columns, Field};
use super::table::{Row, Table};
use super::{date, list};
use crate::agenda::todos::sheet::unguarded;

/// A title, a date and blank lines may come before the header.
const ROWS_BEFORE_HEADER: usize = 20;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A last line of our own. If it does not come out as a row, a quotation mark before it was never closed.
const END: &str = "\u{3}";

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
}

fn is_blank(record: &StringRecord) -> bool {
    // A Markdown table has a rule under its header.
    record
        .iter()
        .all(|cell| cell.chars().all(|c| c.is_whitespace() || matches!(c, '-' | ':')))
}

pub(super) struct Sheet<'a> {
    text: &'a str,
    separator: u8,
    header_index: usize,
    known_columns: usize,
}

impl<'a> Sheet<'a> {
    /// The header is the early row that names a title and the most other fields.
    pub(super) fn find(text: &'a str) -> Option<Self> {
        let mut best: Option<Self> = None;
        for separator in SEPARATORS {
            let mut is_first = true;
            for (header_index, record) in records(text, separator).take(ROWS_BEFORE_HEADER).enumerate() {
                let columns = Columns::of(record.iter());
                // Far down a plain list, a lone "content" is a todo and no header.
                let is_plausible = is_first || record.len() > 1 || header_index < 3;
                is_first &= is_blank(&record);
                if columns.has(Field::Title)
                    && is_plausible
                    && best.as_ref().is_none_or(|best| columns.known() > best.known_columns)
                {
                    best = Some(Self {
                        text,
                        separator,
                        header_index,
                        known_columns: columns.known(),
                    });
                }
            }
        }
        best
    }

    pub(super) fn known_columns(&self) -> usize {
        self.known_columns
    }

    pub(super) fn into_table(self) -> Result<Table> {
        let text = format!("{}\n{END}", self.text);
        let mut body: Vec<StringRecord> = records(&text, self.separator).skip(self.header_index).collect();
        let line_of = |record: &StringRecord| {
            record
                .position()
                .map_or(0, |at| usize::try_from(at.line()).unwrap_or_default())
        };
        if let Some(last) = body.pop().filter(|last| !last.iter().eq([END])) {
            return Err(Error::invalid(msg!("import-open-quote", row = line_of(&last))));
        }
        let Some((header, body)) = body.split_first() else {
            return Ok(Table::default());
        };
        let mut table = Table {
            headers: header.iter().map(|name| name.trim().to_owned()).collect(),
            ..Table::default()
        };
        // Files that were joined repeat their header.
        for record in body.iter().filter(|record| *record != header && !is_blank(record)) {
            let number = line_of(record);
            if header.len() == 1 {
                // With one column, a separator is only punctuation.
                let cells: Vec<&str> = record.iter().collect();
                let whole = cells.join(&char::from(self.separator).to_string());
                let title = unguarded(whole.trim_end_matches(char::from(self.separator)));
                table
                    .rows
                    .push(Row::new(number, [(0, list::after_bullet(title).unwrap_or(title))]));
            } else if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(Error::invalid(msg!("import-extra-cells", row = number)));
            } else {
                table
                    .rows
                    .push(Row::new(number, record.iter().map(unguarded).enumerate()));
            }
        }
        Ok(table)
    }
}

/// Whether a text with no header is a table all the same, so that its lines are not titles.
pub(super) fn has_columns(text: &str) -> bool {
    SEPARATORS.into_iter().any(|separator| {
        let sample: Vec<StringRecord> = records(text, separator)
            .filter(|record| !is_blank(record))
            .take(ROWS_BEFORE_HEADER)
            .collect();
        let filled = |record: &StringRecord| record.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_header = |record: &StringRecord| Columns::of(record.iter()).known() > 1;
        let has_date = |record: &StringRecord| filled(record) > 1 && record.iter().any(date::is_numeric_date);
        let is_wide = |record: &StringRecord| match separator {
            b'\t' => filled(record) > 1,
            _ => record.len() > 2 && !record[1].starts_with(' '),
        };
        let is_regular = sample.len() > 1
            && sample
                .iter()
                .all(|record| is_wide(record) && record.len() == sample[0].len());
        is_regular
            || sample.iter().any(is_header)
            || 2 * sample.iter().filter(|record| has_date(record)).count() > sample.len()
    })
}
