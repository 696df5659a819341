//! The state that the coach keeps between messages. It is stored as the conversation's draft, and lasts for an hour.

use guanjia_engine::Context;
use guanjia_engine::services::drafts;
use guanjia_messages::{Result, text};
use guanjia_store::ActionId;
use serde::{Deserialize, Serialize};

use super::NAME;
use crate::agenda::planner::draft::Draft;

const MAX_MESSAGES: usize = 6;
const MAX_MESSAGE_CHARS: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Session {
    /// The owner's messages, oldest first.
    pub(super) said: Vec<String>,
    /// The questions that the coach last asked the owner.
    pub(super) questions: Vec<String>,
    /// Whether the coach has shown a plan, which the planner holds.
    pub(super) has_plan: bool,
    /// The id of the journal's latest action when the session was saved. Any later action, such as accepting the plan,
    /// ends the session.
    latest_action: Option<ActionId>,
}

fn latest_action(cx: &Context) -> Option<ActionId> {
    cx.journal().latest(1).ok()?.pop().map(|action| action.id)
}

impl Session {
    /// Returns the conversation's open session, or an empty one if there is none.
    pub(super) fn current(cx: &Context) -> Self {
        let kept = drafts::is_open(cx, NAME)
            .then(|| drafts::load::<Self>(cx, NAME))
            .flatten();
        kept.filter(|session| session.latest_action == latest_action(cx))
            .unwrap_or_default()
    }

    /// The coach's plan, while the owner has neither taken nor dropped it.
    pub(super) fn plan(&self, cx: &Context) -> Option<Draft> {
        self.has_plan.then(|| Draft::open(cx)).flatten()
    }

    /// Adds one of the owner's messages to the session.
    pub(super) fn hear(&mut self, words: &str) {
        self.said.push(text::shorten(words, MAX_MESSAGE_CHARS));
        // Drop the second oldest message, because the first is the request itself.
        if self.said.len() > MAX_MESSAGES {
            self.said.remove(1);
        }
    }

    /// Saves the session for the next message.
    pub(super) fn keep(self, cx: &Context) -> Result<()> {
        drafts::save(
            cx,
            NAME,
            Some(&Self {
                latest_action: latest_action(cx),
                ..self
            }),
        )
    }
}
