//! The conversation on screen, and scrolling through it.
//!
//! The view is anchored to an entry, and an entry is laid out only when it is seen. So the cost of a frame does not
//! depend on the length of the conversation.

use std::path::PathBuf;

use ratatui::text::Line;
use serde_json::Value;

use super::render::{Entry, ToolRow};

/// A position in the log: an entry's index, and a line within that entry.
type Place = (usize, usize);

/// An entry, whether it is expanded, and its cached layout.
struct Slot {
    entry: Entry,
    is_open: bool,
    lines: Option<Vec<Line<'static>>>,
}

#[derive(Default)]
pub(super) struct Log {
    workspace: PathBuf,
    slots: Vec<Slot>,
    /// The position shown on the top row. `None` keeps the end in view.
    top: Option<Place>,
    opens_tools: bool,
    width: usize,
    height: usize,
    /// The entry on each row of the last frame.
    rows: Vec<usize>,
}

impl Log {
    pub(super) fn new(workspace: PathBuf) -> Self {
        Self {
            workspace,
            ..Self::default()
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(std::mem::take(&mut self.workspace));
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.slots.push(Slot {
            entry,
            is_open: self.opens_tools,
            lines: None,
        });
    }

    pub(super) fn extend_reply(&mut self, more: &str) {
        match self.slots.last_mut() {
            Some(Slot {
                entry: Entry::Reply(text),
                lines,
                ..
            }) => {
                text.push_str(more);
                *lines = None;
            }
            _ => self.push(Entry::Reply(more.to_owned())),
        }
    }

    pub(super) fn end_tool(&mut self, id: &str, is_error: bool, value: Value) {
        if let Some(slot) = self.running(Some(id)).map(|at| &mut self.slots[at])
            && let Entry::Tool(row) = &mut slot.entry
        {
            row.result = Some((is_error, value));
            slot.lines = None;
        }
    }

    /// Removes a running tool call's entry, when a question or a list of steps is shown in its place.
    pub(super) fn drop_tool(&mut self, id: Option<&str>) {
        self.running(id).map(|at| self.slots.remove(at));
    }

    /// The latest call that has not ended, of those with this `id` if one is given.
    fn running(&self, id: Option<&str>) -> Option<usize> {
        let is_running = |row: &ToolRow| row.result.is_none() && id.is_none_or(|id| id == row.id);
        let mut slots = self.slots.iter();
        slots.rposition(|slot| matches!(&slot.entry, Entry::Tool(row) if is_running(row)))
    }

    /// Expands or collapses every tool call.
    pub(super) fn toggle_tools(&mut self) {
        self.opens_tools = !self.opens_tools;
        for slot in &mut self.slots {
            (slot.is_open, slot.lines) = (self.opens_tools, None);
        }
    }

    /// Expands or collapses the tool call on this row of the screen.
    pub(super) fn toggle_row(&mut self, row: usize) {
        if let Some(slot) = self.rows.get(row).and_then(|index| self.slots.get_mut(*index)) {
            (slot.is_open, slot.lines) = (!slot.is_open, None);
        }
    }

    /// Scrolls to the end and keeps it in view.
    pub(super) fn follow(&mut self) {
        self.top = None;
    }

    pub(super) fn show_start(&mut self) {
        self.top = Some((0, 0));
    }

    /// Scrolls to the start of the last entry, so that a question taller than the screen is read from its beginning.
    pub(super) fn show_start_of_last(&mut self) {
        self.top = Some((self.slots.len().saturating_sub(1), 0));
    }

    pub(super) fn has_more_below(&self) -> bool {
        self.top.is_some()
    }

    /// The rows that a page key moves by.
    pub(super) fn page(&self) -> usize {
        self.height.saturating_sub(2).max(1)
    }

    pub(super) fn scroll_up(&mut self, rows: usize) {
        let top = self.top.unwrap_or_else(|| self.last_top());
        self.top = Some(self.before(top, rows));
    }

    pub(super) fn scroll_down(&mut self, rows: usize) {
        let Some((mut index, mut line)) = self.top else { return };
        line += rows;
        while index < self.slots.len() && line >= self.lines(index).len() {
            line -= self.lines(index).len();
            index += 1;
        }
        self.top = Some((index, line));
    }

    /// Returns the lines that are visible in an area of this size.
    pub(super) fn view(&mut self, width: usize, height: usize) -> Vec<Line<'static>> {
        self.height = height;
        if std::mem::replace(&mut self.width, width) != width {
            for slot in &mut self.slots {
                slot.lines = None;
            }
        }
        let last_top = self.last_top();
        self.top = self.top.filter(|top| *top < last_top);
        let (first, mut skipped) = self.top.unwrap_or(last_top);
        let mut shown = Vec::new();
        self.rows.clear();
        for index in first..self.slots.len() {
            let room = height - shown.len();
            if room == 0 {
                break;
            }
            shown.extend(
                self.lines(index)
                    .iter()
                    .skip(std::mem::take(&mut skipped))
                    .take(room)
                    .cloned(),
            );
            self.rows.resize(shown.len(), index);
        }
        shown
    }

    /// Returns the position on the top row when the end of the log is in view.
    fn last_top(&mut self) -> Place {
        self.before((self.slots.len(), 0), self.height)
    }

    /// Returns the position `rows` lines above the given one.
    fn before(&mut self, (mut index, mut line): Place, rows: usize) -> Place {
        while line < rows && index > 0 {
            index -= 1;
            line += self.lines(index).len();
        }
        (index, line.saturating_sub(rows))
    }

    fn lines(&mut self, index: usize) -> &[Line<'static>] {
        let previous = index.checked_sub(1).and_then(|previous| self.slots.get(previous));
        let follows_on = previous.is_none_or(|previous| {
            previous.entry.is_tool_row() && self.slots.get(index).is_some_and(|slot| slot.entry.is_tool_row())
        });
        let Some(Slot { entry, is_open, lines }) = self.slots.get_mut(index) else {
            return &[];
        };
        lines.get_or_insert_with(|| {
            (!follows_on)
                .then(Line::default)
                .into_iter()
                .chain(entry.lines(self.width, *is_open, &self.workspace))
                .collect()
        })
    }
}
