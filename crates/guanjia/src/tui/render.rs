//! Renders the log's entries as lines of a given width.
//!
//! Only the terminal's own foreground and four mid-tones are used, which are readable on both white and black. The
//! first two columns are reserved for the program's marks, so nothing that a model writes can look like a question or a
//! receipt (the program's confirmation of a change).

use std::path::Path;

use guanjia_engine::conversation::real_paths;
use guanjia_layout::terminal::wrap::{indented, paragraph, wrap};
use guanjia_layout::terminal::{ACCENT, BOLD, DIM, PLAIN, markdown, table};
use guanjia_messages::text::{clip, shorten};
use guanjia_messages::{Part, Progress, View};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use serde_json::Value;

const GOOD: Style = PLAIN.fg(Color::Indexed(28));
const BAD: Style = PLAIN.fg(Color::Indexed(167));
const ASKING: Style = PLAIN.fg(Color::Indexed(133));

/// The most characters of one value that an expanded tool call shows.
const MAX_VALUE_CHARS: usize = 20_000;

pub(super) enum Entry {
    Said(String),
    /// A model's words, in Markdown.
    Reply(String),
    Answer(View),
    Receipt(View),
    Question(View),
    Tool(ToolRow),
    Error {
        message: String,
        hint: Option<String>,
    },
}

/// A model's tool call.
pub(super) struct ToolRow {
    pub(super) id: String,
    /// What the tool does, in the owner's language.
    pub(super) label: String,
    pub(super) arguments: Value,
    pub(super) by_sub_agent: bool,
    /// Whether it failed and what it returned, once it has finished.
    pub(super) result: Option<(bool, Value)>,
}

impl Entry {
    /// Whether this is a tool call or a receipt. Those follow each other without a blank line.
    pub(super) fn is_tool_row(&self) -> bool {
        matches!(self, Self::Tool(_) | Self::Receipt(_))
    }

    pub(super) fn lines(&self, width: usize, is_open: bool, workspace: &Path) -> Vec<Line<'static>> {
        let width = width.saturating_sub(2);
        let (mark, style, lines) = match self {
            Self::Said(text) => ("> ", ACCENT.patch(BOLD), paragraph(text, BOLD, width)),
            Self::Reply(text) => ("  ", PLAIN, markdown::lines(&real_paths(text, workspace), width)),
            Self::Answer(shown) => ("  ", PLAIN, view(shown, width)),
            Self::Receipt(shown) => ("✓ ", GOOD.patch(BOLD), view(shown, width)),
            Self::Question(shown) => return indented(view(shown, width), Span::styled("┃ ", ASKING), true),
            Self::Tool(row) => (
                if is_open { "▾ " } else { "▸ " },
                DIM,
                tool(row, width, is_open, workspace),
            ),
            Self::Error { message, hint } => {
                let hint = hint.iter().flat_map(|hint| paragraph(hint, DIM, width));
                (
                    "✗ ",
                    BAD.patch(BOLD),
                    paragraph(message, BAD, width).into_iter().chain(hint).collect(),
                )
            }
        };
        indented(lines, Span::styled(mark, style), false)
    }
}

fn view(view: &View, width: usize) -> Vec<Line<'static>> {
    let hanging =
        |[mark, words]: [Span<'static>; 2]| indented(wrap(&[words], width.saturating_sub(mark.width())), mark, false);
    let part = |part: &Part| match part {
        Part::Text(text) => paragraph(text, PLAIN, width),
        Part::File(_) => paragraph(&part.plain(), PLAIN, width),
        Part::Heading(text) => paragraph(text, BOLD, width),
        Part::Note(text) => paragraph(text, DIM, width),
        Part::List(items) => items
            .iter()
            .flat_map(|item| hanging(["• ".into(), item.clone().into()]))
            .collect(),
        Part::Table(rows) => {
            let cells = |row: &Vec<String>| row.iter().map(|cell| vec![Span::raw(cell.clone())]).collect();
            table::lines(&rows.iter().map(cells).collect::<Vec<_>>(), None, width)
        }
        Part::Diff(lines) => lines
            .iter()
            .flat_map(|line| paragraph(line, diff_style(line), width))
            .collect(),
        Part::Steps(steps) => steps
            .iter()
            .filter_map(|(progress, words)| step(*progress, words).try_into().ok())
            .flat_map(hanging)
            .collect(),
    };
    view.parts().iter().flat_map(part).collect()
}

fn diff_style(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => GOOD,
        Some('-') => BAD,
        Some('@') => DIM,
        _ => PLAIN,
    }
}

/// Renders a step as its progress mark and its text.
pub(super) fn step(progress: Progress, words: &str) -> Vec<Span<'static>> {
    let style = match progress {
        Progress::Done => DIM,
        Progress::Doing => ACCENT.patch(BOLD),
        Progress::Waiting => PLAIN,
    };
    vec![
        Span::styled(format!("{} ", progress.mark()), style),
        Span::styled(words.to_owned(), style),
    ]
}

fn tool(row: &ToolRow, width: usize, is_open: bool, workspace: &Path) -> Vec<Line<'static>> {
    let ToolRow { label, arguments, .. } = row;
    let result = row.result.as_ref();
    let indent = if row.by_sub_agent { "└ " } else { "" };
    let name = Span::styled(clip(&format!("{indent}{label}"), width), ACCENT);
    let in_full = |value: &Value| real_paths(&in_full(value), workspace);
    // One line has no room for a whole path, so a file is named as it is within the workspace.
    let summary =
        |value: &Value| real_paths(&summary(value), workspace).replace(&format!("{}/", workspace.display()), "");
    let style = if let Some((true, _)) = result { BAD } else { DIM };
    if is_open {
        let result = result.map(|(_, result)| paragraph(&in_full(result), style, width.saturating_sub(2)));
        let result = indented(result.unwrap_or_default(), Span::styled("→ ", style), false);
        return [vec![name.into()], paragraph(&in_full(arguments), PLAIN, width), result].concat();
    }
    let room = width.saturating_sub(name.width());
    let given = Span::raw(clip(format!(" {}", summary(arguments)).trim_end(), room * 2 / 3));
    let got = match result.map(|(_, result)| summary(result)) {
        None => " …".to_owned(),
        Some(words) if words.is_empty() => words,
        Some(words) => format!(" → {words}"),
    };
    let got = Span::styled(clip(&got, room.saturating_sub(given.width())), style);
    vec![Line::from(vec![name, given, got])]
}

/// Summarises `value` on one line, without the names of its fields.
pub(super) fn summary(value: &Value) -> String {
    let joined = |values: &mut dyn Iterator<Item = &Value>| {
        values
            .take(20)
            .map(summary)
            .filter(|words| !words.is_empty())
            .collect::<Vec<_>>()
            .join(" · ")
    };
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => shorten(text, 300).split_whitespace().collect::<Vec<_>>().join(" "),
        Value::Array(items) => joined(&mut items.iter()),
        Value::Object(fields) => {
            // A boolean such as `network` matters most and means nothing without its name, so true ones come first, by
            // name.
            let switches: Vec<Value> = fields
                .iter()
                .filter(|(_, value)| **value == true)
                .map(|(name, _)| name.as_str().into())
                .collect();
            joined(
                &mut switches
                    .iter()
                    .chain(fields.values().filter(|value| !value.is_boolean())),
            )
        }
        other => other.to_string(),
    }
}

/// Formats `value` with a line for each field or item. Strings are shown as plain text, not as JSON.
fn in_full(value: &Value) -> String {
    let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let field = |(name, value): (&String, &Value)| {
        let value = shown(value);
        format!(
            "{name}:{}{}",
            if value.contains('\n') { '\n' } else { ' ' },
            value.trim_end()
        )
    };
    let lines: Vec<String> = match value {
        Value::Object(fields) => fields.iter().filter(|(_, value)| !value.is_null()).map(field).collect(),
        Value::Array(items) if !items.is_empty() => items.iter().map(shown).collect(),
        other => vec![shown(other)],
    };
    shorten(&lines.join("\n"), MAX_VALUE_CHARS)
}
