//! Runs unattended turns: the sentences of scheduled jobs and background tasks, which nobody is present to answer for.
//! Each runs in a new [`Conversation`], whose events are collected into an [`UnattendedResult`].

use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use serde_json::Value;

use crate::conversation::Conversation;
use crate::gate::{Gate, Submission, TurnLog};
use crate::plugin::Context;
use crate::plugin::context::Caller;
use crate::protocol::{Call, Event, Exposure, FrontEnd, Input, Participant, Party, Status, TokenLimit};

/// What came of an unattended turn.
#[derive(Default)]
pub struct UnattendedResult {
    /// What the program showed.
    pub view: View,
    /// What the model said last.
    pub prose: String,
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// Whether the failure came from the network or a server, so that a later try may succeed.
    pub may_pass: bool,
    /// The tokens that it used.
    pub tokens: u64,
}

/// Carries out `sentence` in a new conversation, as the job or task `party`. If `max_tokens` is given, it replaces the
/// agent's usual limit.
pub fn run(cx: &Context, sentence: &str, party: Party, max_tokens: Option<TokenLimit>) -> Result<UnattendedResult> {
    let participant = Participant {
        party,
        front_end: FrontEnd::Terminal,
    };
    let mut conversation = Conversation::start(cx.assistant, participant)?;
    let mut unattended_result = UnattendedResult::default();
    conversation.max_tokens = max_tokens;
    conversation.speak(cx.lang());
    let mut trouble = None;
    let status = conversation.send(
        Input::Say(sentence.to_owned()),
        cx.caller.cancel,
        &mut |event| match event {
            Event::Text { view: Some(view), .. } | Event::Receipt { view, .. } if !view.is_steps() => {
                unattended_result.view = std::mem::take(&mut unattended_result.view).then(view)
            }
            Event::Text { text, view: None } => unattended_result.prose += &text,
            Event::ToolCall { .. } => unattended_result.prose.clear(),
            Event::Usage { usage, .. } => unattended_result.tokens += usage.total(),
            Event::Error {
                kind: ErrorKind::NoModel,
                ..
            } => trouble = Some(cx.say(msg!("unattended-needs-model"))),
            Event::Error { message, kind, .. } => {
                (trouble, unattended_result.may_pass) =
                    (Some(message), matches!(kind, ErrorKind::Service | ErrorKind::Outage));
            }
            Event::Ask { text, .. } => trouble = Some(text),
            _ => {}
        },
    );
    match status {
        Status::Cancelled => Err(Error::cancelled()),
        Status::Ok => Ok(unattended_result),
        _ => Ok(UnattendedResult {
            failure: Some(trouble.unwrap_or_default()),
            ..unattended_result
        }),
    }
}

/// Puts `call` through the gate as an action of sync's own, which no conversation's bare `undo` reaches. Connecting an
/// account was the owner's yes to changes that can be undone; anything more is refused.
pub fn call_for_sync(cx: &Context, call: &Call) -> Result<Arc<Value>> {
    let mut gate = Gate {
        assistant: cx.assistant,
        caller: Caller {
            party: &Party::Sync,
            scope: "sync",
            ..Caller::in_background(cx.lang(), cx.cancel())
        },
        exposure: &Exposure::default(),
        turn_log: &mut TurnLog::default(),
    };
    match gate.submit(call, &[]) {
        Submission::Finished(outcome) => outcome.result.map(|done| done.data),
        Submission::Held(_) => Err(Error::new(ErrorKind::Refused, msg!("refused-unanswerable"))),
    }
}
