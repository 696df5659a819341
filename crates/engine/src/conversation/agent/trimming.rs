//! Keeps a long turn within the model's context and the turn's tokens, by shortening its older tool results in what is
//! sent. The stored history stays whole.

use guanjia_messages::text::shorten;
use guanjia_models::{Block, Message};
use serde::{Deserialize, Serialize};

use crate::conversation::compaction;
use crate::plugin::Context;
use crate::services::spending::{self, message_tokens};

/// How much of the start of an old result is kept.
const KEPT_CHARS: usize = 200;
/// The history is held to a size at which the turn's tokens last for at least this many more steps.
const STEPS_IN_HAND: u64 = 16;
const SHORTENED: &str = "[The rest was dropped to save room. Call again if you need it.]";
const WARNING: &str =
    "[From the program: older results will soon be dropped to save room. Write what you need of them in your replies.]";

/// How far the history has been shortened, counted in messages from its start. It moves in large steps, because each
/// move spoils the server's cache. A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Trimming {
    /// The results before this are shortened.
    results: usize,
    /// Thinking before this was written for the history as it was, and is left out. Plain reasoning that led to a call stays.
    thinking: usize,
    /// The message whose last result carries the warning.
    warned_at: Option<usize>,
}

/// The tokens that the history may take, in a turn that has `used` so many.
pub(super) fn room(cx: &Context, used: u64) -> u64 {
    let left = spending::token_limit(cx).tokens.saturating_sub(used);
    compaction::token_limit(cx.config()).min(left / STEPS_IN_HAND)
}

impl Trimming {
    /// Shortens `messages` as before, and further if they take more than `room` tokens. The latest results stay whole.
    pub(super) fn fit(&mut self, messages: &mut [Message], room: u64) {
        self.apply(messages);
        let Some(latest) = messages
            .iter()
            .rposition(|message| matches!(message, Message::Results(_)))
        else {
            return;
        };
        let mut tokens: u64 = messages.iter().map(message_tokens).sum();
        if tokens > room {
            while tokens > room / 2 && self.results < latest {
                let message = &mut messages[self.results];
                tokens -= message_tokens(message);
                if shorten_results(message) {
                    self.thinking = latest;
                }
                tokens += message_tokens(message);
                self.results += 1;
            }
            drop_thinking(&mut messages[..self.thinking.min(latest)]);
        } else if tokens > room / 2 && self.warned_at.is_none() && latest + 1 == messages.len() {
            self.warned_at = Some(latest);
            warn(&mut messages[latest]);
        }
    }

    /// Shortens all but the latest results of `messages`, and returns whether that is more than before.
    pub(super) fn shorten_all(&mut self, messages: &mut [Message]) -> bool {
        self.apply(messages);
        let size = |messages: &[Message]| messages.iter().map(message_tokens).sum::<u64>();
        let before = size(messages);
        self.fit(messages, 0);
        size(messages) < before
    }

    fn apply(&self, messages: &mut [Message]) {
        for message in messages.iter_mut().take(self.results) {
            shorten_results(message);
        }
        let end = self.thinking.min(messages.len());
        drop_thinking(&mut messages[..end]);
        let still_whole = self.warned_at.filter(|at| *at >= self.results);
        if let Some(message) = still_whole.and_then(|at| messages.get_mut(at)) {
            warn(message);
        }
    }
}

fn warn(message: &mut Message) {
    if let Message::Results(results) = message
        && let Some(last) = results.last_mut().filter(|last| !last.content.ends_with(WARNING))
    {
        last.content = format!("{}\n{WARNING}", last.content);
    }
}

fn drop_thinking(messages: &mut [Message]) {
    for message in messages {
        if let Message::Assistant(blocks) = message {
            Block::drop_stale_thinking(blocks);
        }
    }
}

/// Shortens the results or the attachment in `message`, and returns whether there was anything to shorten.
fn shorten_results(message: &mut Message) -> bool {
    let cut = |text: &mut String| {
        let is_long = text.chars().nth(2 * KEPT_CHARS).is_some();
        if is_long {
            *text = format!("{}\n{SHORTENED}", shorten(text, KEPT_CHARS));
        }
        is_long
    };
    match message {
        Message::Results(results) => {
            results
                .iter_mut()
                .map(|result| cut(&mut result.content))
                .filter(|was_cut| *was_cut)
                .count()
                > 0
        }
        Message::Shown {
            text,
            media: media @ Some(_),
        } => {
            *media = None;
            *text = format!("{text}\n{SHORTENED}");
            true
        }
        Message::Shown { text, media: None } => cut(text),
        Message::User(_) | Message::Assistant(_) => false,
    }
}
