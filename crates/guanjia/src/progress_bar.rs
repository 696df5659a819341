//! The progress bar that the plain and full-screen interfaces share.

const BAR_CELLS: usize = 20;

/// Formats a one-line progress bar labelled `what`.
pub(crate) fn bar(what: &str, done: usize, total: usize) -> String {
    let full = (BAR_CELLS * done / total.max(1)).min(BAR_CELLS);
    format!(
        "{what} {}{} {done}/{total}",
        "█".repeat(full),
        "░".repeat(BAR_CELLS - full)
    )
}
