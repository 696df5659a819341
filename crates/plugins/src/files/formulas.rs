//! Stops a model from adding formulas to CSV and TSV files. A formula runs when a spreadsheet opens the file, and can
//! send the data in other cells elsewhere.

use std::collections::BTreeSet;
use std::path::Path;

use guanjia_messages::{Error, Result, msg, text};

/// Whether `cell` is only a sign, or a signed number, and so is harmless. The number may also end at a delimiter other
/// than the one that the line was split by.
fn is_signed_number(cell: &str) -> bool {
    let Some(unsigned) = cell.strip_prefix(['+', '-']) else {
        return false;
    };
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || " .,%$".contains(c));
    // What follows the other delimiter is checked when `formulas_in` splits the content by that delimiter.
    let ends_at_delimiter =
        rest.starts_with([';', '\t']) || unsigned.strip_suffix(rest).is_some_and(|number| number.ends_with(','));
    rest.is_empty() || ends_at_delimiter || cell.parse::<f64>().is_ok()
}

/// Returns the cells that are formulas. Commas, semicolons and tabs are each tried as the delimiter, since a
/// spreadsheet may use any of them.
fn formulas_in(content: &[u8]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for delimiter in [b',', b';', b'\t']
        .into_iter()
        .filter(|byte| *byte == b',' || content.contains(byte))
    {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(content);
        for record in reader.into_byte_records().flatten() {
            let cells = record
                .iter()
                .map(|cell| String::from_utf8_lossy(cell).trim().to_owned());
            found.extend(cells.filter(|cell| text::starts_formula(cell) && !is_signed_number(cell)));
        }
    }
    found
}

pub(super) fn is_sheet(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("tsv"))
}

/// Fails if `after` adds a formula to a CSV or TSV file. Formulas that were in `before` are the owner's, and may stay.
pub(super) fn check(path: &Path, before: &[u8], after: &str) -> Result<()> {
    if is_sheet(path)
        && let Some(cell) = formulas_in(after.as_bytes()).difference(&formulas_in(before)).next()
    {
        return Err(Error::invalid(msg!("file-formula", cell = text::shorten(cell, 60))));
    }
    Ok(())
}
