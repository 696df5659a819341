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
    let ends_at_delimiter =
        rest.starts_with([';', '\t']) || unsigned.strip_suffix(rest).is_some_and(|number| number.ends_with(','));
    // A quoted cell stays whole under every delimiter, so what follows the number is checked here.
    let next = rest.trim_start_matches([';', '\t']);
    let is_followed_by_a_formula = text::starts_formula(next)
        && !next
            .trim_start_matches(['+', '-'])
            .starts_with(|c: char| c.is_ascii_digit());
    rest.is_empty() || (ends_at_delimiter && !is_followed_by_a_formula) || cell.parse::<f64>().is_ok()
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

#[test]
fn a_formula_after_a_number_in_a_quoted_cell_is_found() {
    assert_eq!(formulas_in(b"\"-1,+SUM(A1)\"").len(), 1);
    assert!(formulas_in(b"-1,-2;-3,tea").is_empty());
}
