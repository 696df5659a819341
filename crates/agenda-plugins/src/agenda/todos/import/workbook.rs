//! A workbook, in the text that `guanjia_documents` makes of it. Each sheet has a header and columns of its own.

use guanjia_messages::{Result, msg};

use super::sheet::Sheet;
use super::table::Table;

/// The name and the text of each sheet that has anything on it, or `None` if `text` is no workbook.
pub(super) fn sheets(text: &str) -> Option<Vec<(&str, &str)>> {
    let pieces = text.strip_prefix("[Sheet ")?.split("\n[Sheet ");
    let named = pieces.filter_map(|piece| {
        let (heading, rows) = piece.split_once('\n')?;
        Some((heading.split(']').next()?, rows))
    });
    Some(named.filter(|(_, rows)| !rows.trim().is_empty()).collect())
}

/// Reads the sheets that have a header, and names the others as left out. If none has one, `read_other` reads them all.
pub(super) fn tables(sheets: &[(&str, &str)], read_other: impl Fn(&str) -> Result<Table>) -> Result<Vec<Table>> {
    let has_any_header = sheets.iter().any(|(_, text)| Sheet::find(text).is_some());
    let read = |&(name, text): &(&str, &str)| match Sheet::find(text) {
        Some(sheet) => sheet.into_table(),
        None if has_any_header => Ok(Table {
            warnings: vec![msg!("import-sheet-left-out", name = name)],
            ..Table::default()
        }),
        None => read_other(text),
    };
    sheets.iter().map(read).collect()
}
