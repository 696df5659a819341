//! What the program adds when the agent has answered or has run out of steps.

use guanjia_messages::{Error, ErrorKind, Msg, View, msg};

use super::claims::claims_a_change;
use crate::config::keys;
use crate::conversation::TurnRunner;
use crate::protocol::Event;
use crate::services::spending;

/// The tokens that are set aside for the last answer and the results before it.
const LAST_ANSWER_TOKENS: u64 = 1000;
const MOST_SOURCES: usize = 8;

/// A limit of the turn, and the setting that raises it.
pub(super) type Limit = (Msg, &'static str);

impl TurnRunner<'_> {
    /// The limit that leaves room for a request of `prompt_tokens`, but for none after it.
    pub(super) fn limit_ahead(&self, prompt_tokens: u64) -> Option<Limit> {
        let cx = self.context();
        let has_worked = self.turn.steps > 0 && cx.config().get(keys::AGENT_MAX_STEPS) > 2;
        let tokens = self
            .turn
            .tokens
            .saturating_add(prompt_tokens * 5 / 2 + LAST_ANSWER_TOKENS);
        spending::limit_reached(&cx, self.turn.steps + 1, tokens).filter(|_| has_worked)
    }

    /// The error for a turn that ends at `limit`, which lists what was done.
    pub(super) fn stopped_at(&self, (limit, key): Limit) -> Error {
        let done: Vec<String> = self
            .turn
            .turn_log
            .done
            .iter()
            .map(|receipt| format!("- {receipt}"))
            .collect();
        let message = msg!(
            "limit-reached",
            limit = limit,
            key = key,
            count = done.len(),
            done = done
        );
        Error::new(ErrorKind::Limit, message)
    }

    /// Corrects an `answer` that claims a change with no receipt, and lists the pages that it rests on if it cites none.
    pub(super) fn vouch_for(&mut self, answer: &str) {
        if self.turn.turn_log.action.is_none() && claims_a_change(answer, self.turn.steps > 1) {
            self.tell(msg!("claim-without-receipt"));
        }
        let pages = &self.turn.pages;
        if !pages.is_empty() && !pages.iter().any(|page| answer.contains(page.trim_end_matches('/'))) {
            let heading = self.context().say(msg!("sources-heading"));
            let sources = View::of(heading).list(pages.iter().take(MOST_SOURCES).cloned());
            (self.emit)(Event::answer(sources));
        }
    }
}
