//! Tables whose cells wrap when the screen is narrow.

use pulldown_cmark::Alignment;
use ratatui::text::{Line, Span};

use super::DIM;
use super::wrap::wrap;

const GAP: usize = 2;
/// If the columns cannot each be this wide, every row is written as running text instead.
const NARROWEST_COLUMN: usize = 4;

/// The text of one cell of a table.
pub type Cell = Vec<Span<'static>>;

/// Lays out a table within `width`. If `alignments` is given, the first row is a header.
pub fn lines(rows: &[Vec<Cell>], alignments: Option<&[Alignment]>, width: usize) -> Vec<Line<'static>> {
    let natural = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells
            .flat_map(|cell| wrap(cell, width))
            .map(|line| line.width())
            .max()
            .unwrap_or(0)
    };
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut columns: Vec<(usize, usize)> = (0..count)
        .map(natural)
        .enumerate()
        .filter(|(_, size)| *size > 0)
        .collect();
    let total = |columns: &[(usize, usize)]| {
        columns
            .iter()
            .map(|(_, size)| size + GAP)
            .sum::<usize>()
            .saturating_sub(GAP)
    };
    if columns
        .iter()
        .map(|(_, size)| NARROWEST_COLUMN.min(*size) + GAP)
        .sum::<usize>()
        > width + GAP
    {
        return rows
            .iter()
            .flat_map(|row| wrap(&row.join(&Span::styled(" | ", DIM)), width))
            .collect();
    }
    while total(&columns) > width
        && let Some((_, widest)) = columns.iter_mut().max_by_key(|(_, size)| *size)
    {
        *widest -= 1;
    }
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<_> = columns
            .iter()
            .map(|(at, size)| row.get(*at).map(|cell| wrap(cell, *size)).unwrap_or_default())
            .collect();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let padded = cells.iter().zip(&columns).map(|(cell, (at, size))| {
                pad(
                    cell.get(depth).cloned().unwrap_or_default(),
                    *size,
                    alignments.and_then(|all| all.get(*at)),
                )
            });
            lines.push(padded.collect::<Vec<_>>().join(&Span::raw(" ".repeat(GAP))).into());
        }
        if index == 0 && alignments.is_some() {
            let rules: Vec<String> = columns.iter().map(|(_, size)| "─".repeat(*size)).collect();
            lines.push(Span::styled(rules.join(&" ".repeat(GAP)), DIM).into());
        }
    }
    lines
}

fn pad(line: Line<'static>, size: usize, alignment: Option<&Alignment>) -> Cell {
    let spare = size.saturating_sub(line.width());
    let before = match alignment {
        Some(Alignment::Right) => spare,
        Some(Alignment::Center) => spare / 2,
        _ => 0,
    };
    [
        vec![" ".repeat(before).into()],
        line.spans,
        vec![" ".repeat(spare - before).into()],
    ]
    .concat()
}
