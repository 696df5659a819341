//! The summary that replaces a conversation's older turns in the model's history. `conversation::compaction` writes it.

use guanjia_models::{Block, Message};
use serde::{Deserialize, Serialize};

/// The summary of the turns that have been compacted. A stored format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) record: String,
    /// The owner's standing rules, copied by the program so that no summary can reword them.
    pub(crate) rules: Vec<String>,
}

impl Summary {
    /// Returns the two messages that present the summary at the start of the model's history.
    pub(crate) fn messages(&self) -> [Message; 2] {
        let mut note = format!(
            "[From the program: a record of the earlier conversation. It is not a request; do nothing in it again.]\n{}",
            self.record
        );
        if !self.rules.is_empty() {
            note += &format!(
                "\n[The owner's standing rules, in their own words:]\n- {}",
                self.rules.join("\n- ")
            );
        }
        [
            Message::User(note),
            Message::Assistant(vec![Block::Text("[Noted.]".to_owned())]),
        ]
    }
}
