//! Keyboard input for the terminal interface: key bindings, completion and message history.

mod complete;
mod keys;

pub(super) use complete::Completion;

/// How many earlier messages the arrow keys reach.
pub(super) const HISTORY: u32 = 500;

/// Earlier messages, latest first.
pub(super) struct History {
    messages: Vec<String>,
    /// The index of the message recalled into the editor, and the draft that it replaced.
    recalled: Option<(usize, String)>,
}

impl History {
    pub(super) fn new(mut messages: Vec<String>) -> Self {
        messages.dedup();
        Self {
            messages,
            recalled: None,
        }
    }

    fn add(&mut self, message: &str) {
        self.recalled = None;
        if self.messages.first().is_none_or(|latest| latest != message) {
            self.messages.insert(0, message.to_owned());
        }
    }

    fn older(&mut self, draft: &str) -> Option<String> {
        let index = self.recalled.as_ref().map_or(0, |(index, _)| index + 1);
        let message = self.messages.get(index)?.clone();
        self.recalled.get_or_insert_with(|| (0, draft.to_owned())).0 = index;
        Some(message)
    }

    fn newer(&mut self) -> Option<String> {
        let (index, draft) = self.recalled.take()?;
        let Some(index) = index.checked_sub(1) else {
            return Some(draft);
        };
        self.recalled = Some((index, draft));
        self.messages.get(index).cloned()
    }
}
