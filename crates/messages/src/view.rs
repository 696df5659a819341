//! Views: output described as paragraphs, lists, tables and the like. The engine and plugins build them, and each front
//! end draws them in its own way.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::Mention;
use crate::text::{printable, visible};

/// Something to show. Its text is free of control characters, so it can be drawn as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct View {
    parts: Vec<Part>,
    /// The records that the view shows, in order.
    #[serde(skip)]
    mentions: Vec<Mention>,
}

/// A piece of a [`View`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A paragraph.
    Text(String),
    /// The title of what follows.
    Heading(String),
    /// A secondary remark, drawn less prominently.
    Note(String),
    /// One line for each item.
    List(Vec<String>),
    /// Rows of cells that line up.
    Table(Vec<Vec<String>>),
    /// Lines of a unified diff, each starting with `+`, `-`, a space or `@`.
    Diff(Vec<String>),
    /// The steps of a task. A later list replaces an earlier one.
    Steps(Vec<(Progress, String)>),
    /// The path of a file to attach when the view is sent to a chat app.
    File(String),
}

/// How far a step has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// Not begun.
    Waiting,
    /// In progress.
    Doing,
    /// Finished.
    Done,
}

impl Progress {
    /// Returns the checkbox that precedes a step in plain text.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Waiting => "[ ]",
            Self::Doing => "[>]",
            Self::Done => "[x]",
        }
    }
}

/// The widest that a column is padded to. A wider cell overflows, so that it does not widen every other row.
const WIDEST_COLUMN: usize = 40;

impl View {
    /// A view that opens with a paragraph.
    pub fn of(text: impl AsRef<str>) -> Self {
        Self::default().text(text)
    }

    /// Adds a paragraph.
    pub fn text(self, text: impl AsRef<str>) -> Self {
        self.with(Part::Text(printable(text.as_ref())))
    }

    /// Adds a heading.
    pub fn heading(self, text: impl AsRef<str>) -> Self {
        self.with(Part::Heading(visible(text.as_ref())))
    }

    /// Adds each of `notes`.
    pub fn notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        notes
            .into_iter()
            .fold(self, |view, note| view.with(Part::Note(printable(&note))))
    }

    /// Adds a list, unless it is empty.
    pub fn list(self, items: impl IntoIterator<Item = String>) -> Self {
        let items: Vec<String> = items.into_iter().map(|item| visible(&item)).collect();
        if items.is_empty() {
            self
        } else {
            self.with(Part::List(items))
        }
    }

    /// Adds a table, unless it is empty.
    pub fn table(self, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows: Vec<Vec<String>> = rows
            .into_iter()
            .map(|row| row.iter().map(|cell| visible(cell)).collect())
            .collect();
        if rows.is_empty() {
            self
        } else {
            self.with(Part::Table(rows))
        }
    }

    /// Adds the lines of a diff.
    pub fn diff(self, lines: impl IntoIterator<Item = String>) -> Self {
        self.with(Part::Diff(lines.into_iter().map(|line| visible(&line)).collect()))
    }

    /// Adds a list of steps.
    pub fn steps(self, steps: impl IntoIterator<Item = (Progress, String)>) -> Self {
        self.with(Part::Steps(
            steps
                .into_iter()
                .map(|(progress, step)| (progress, visible(&step)))
                .collect(),
        ))
    }

    /// Notes which records the view shows, in order, so that the owner's next "it" or "the second one" can refer to
    /// them.
    pub fn about(mut self, records: impl IntoIterator<Item = Mention>) -> Self {
        self.mentions.extend(records);
        self
    }

    /// Returns the records that the view shows.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// Adds a file to attach when the view is sent to a chat app.
    pub fn file(self, path: &std::path::Path) -> Self {
        self.with(Part::File(path.to_string_lossy().into_owned()))
    }

    /// Whether the view is only a list of steps, which is stale once the task has ended.
    pub fn is_steps(&self) -> bool {
        matches!(self.parts(), [Part::Steps(_)])
    }

    /// Puts `mark` before the first line, if the view starts with a paragraph or heading.
    pub fn marked(mut self, mark: &str) -> Self {
        if let Some(Part::Text(text) | Part::Heading(text)) = self.parts.first_mut() {
            text.insert_str(0, mark);
        }
        self
    }

    /// Replaces each file for which `instead` returns a text with a note of that text.
    pub fn without_files(self, instead: impl Fn(&str) -> Option<String>) -> Self {
        let words = |part: &Part| {
            if let Part::File(path) = part {
                instead(path)
            } else {
                None
            }
        };
        let parts = self
            .parts
            .into_iter()
            .map(|part| words(&part).map_or(part, |words| Part::Note(printable(&words))));
        Self {
            parts: parts.collect(),
            ..self
        }
    }

    /// Appends the parts and mentions of `other`.
    pub fn then(mut self, other: View) -> Self {
        self.parts.extend(other.parts);
        self.mentions.extend(other.mentions);
        self
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Returns the view's parts, in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Returns a copy without the notes that are already in `seen`, and adds the remaining notes to `seen`.
    pub fn without_notes_among(&self, seen: &mut Vec<String>) -> Self {
        let parts = self
            .parts
            .iter()
            .filter(|part| !matches!(part, Part::Note(note) if seen.contains(note)));
        let view = Self {
            parts: parts.cloned().collect(),
            mentions: self.mentions.clone(),
        };
        seen.extend(
            view.parts
                .iter()
                .filter(|part| matches!(part, Part::Note(_)))
                .map(Part::plain),
        );
        view
    }

    /// Returns the first line, which summarises the view in the journal.
    pub fn first_line(&self) -> String {
        self.parts
            .first()
            .and_then(|part| part.plain().lines().next().map(str::to_owned))
            .unwrap_or_default()
    }

    /// Renders the whole view as plain text.
    pub fn plain(&self) -> String {
        self.parts.iter().map(Part::plain).collect::<Vec<_>>().join("\n")
    }
}

impl Part {
    /// Renders the part as plain text. A table's columns are aligned by terminal cell width.
    pub fn plain(&self) -> String {
        match self {
            Self::Text(text) | Self::Heading(text) | Self::Note(text) => text.clone(),
            Self::List(items) => items
                .iter()
                .map(|item| format!("- {item}"))
                .collect::<Vec<_>>()
                .join("\n"),
            Self::File(path) => visible(path),
            Self::Diff(lines) => lines.join("\n"),
            Self::Steps(steps) => steps
                .iter()
                .map(|(progress, step)| format!("{} {step}", progress.mark()))
                .collect::<Vec<_>>()
                .join("\n"),
            Self::Table(rows) => {
                let width_of = |column: usize| {
                    let widths = rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width());
                    widths.max().unwrap_or(0).min(WIDEST_COLUMN)
                };
                let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
                    .map(width_of)
                    .collect();
                rows.iter()
                    .map(|row| aligned(row, &widths))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        }
    }
}

fn aligned(row: &[String], widths: &[usize]) -> String {
    let cells = row.iter().zip(widths).filter(|(_, width)| **width > 0);
    let line: String = cells
        .map(|(cell, width)| [cell, " ".repeat(width.saturating_sub(cell.width()) + 2).as_str()].concat())
        .collect();
    line.trim_end().to_owned()
}
