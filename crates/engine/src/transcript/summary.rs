//! The summary that stands in for a conversation's older turns.

use guanjia_models::{Block, Message};
use serde::{Deserialize, Serialize};

/// What stands for the turns that have been put away. A stored format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) record: String,
    /// The owner's standing rules, copied by the program so that no summary can reword them.
    pub(crate) rules: Vec<String>,
}

impl Summary {
    /// The opening of the history.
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
