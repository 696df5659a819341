//! Runs the calls that need no agent, which come from a reading, a phrase, a subcommand or the classifier. Their results are shown
//! directly, and are also written to the history so that a model can follow later messages.

use std::collections::VecDeque;
use std::sync::Arc;

use guanjia_messages::{Result, View, msg};
use guanjia_models::{Block, Message, ToolCall, ToolResult};
use guanjia_store::TurnId;
use serde_json::Value;

use super::TurnRunner;
use super::agent::for_model;
use crate::gate::{Outcome, Submission};
use crate::plugin::{FollowUp, Offer};
use crate::protocol::{Call, Event, Exposure, FrontEnd, RoutingPath, Status};
use crate::services::focus::Focus;
use crate::transcript::notes::{LEFT_OUT, NO_MORE};

/// A call that has ended, with what the history needs of it.
pub(super) struct FinishedCall {
    id: String,
    call: Call,
    outcome: Outcome,
    result: Arc<Value>,
}

impl TurnRunner<'_> {
    /// Runs `calls` in order until one fails or needs approval. If they came from a sentence, `way` gives its routing
    /// path and route, and the sentence is stored as a turn.
    pub(crate) fn run_locally(&mut self, calls: &[Call], way: Option<(RoutingPath, Option<&str>)>) -> Result<Status> {
        let mut shown: Vec<FinishedCall> = Vec::new();
        let mut calls = VecDeque::from(calls.to_vec());
        let mut held = Vec::new();
        let mut offered = Vec::new();
        while let Some(call) = &calls.pop_front() {
            let id = self.introduce(call, shown.len());
            match self.gate(false, &Exposure::default()).submit(call, &[]) {
                Submission::Finished(mut outcome) => {
                    match outcome.take_follow_up() {
                        FollowUp::Calls(next) => {
                            for next_call in next.into_iter().rev() {
                                calls.push_front(next_call);
                            }
                        }
                        FollowUp::Proposal(proposed) => {
                            for proposed_call in &proposed {
                                held.push(self.gate(false, &Exposure::default()).hold(proposed_call)?);
                            }
                        }
                        FollowUp::Offer(choices) => offered = choices,
                        FollowUp::Nothing | FollowUp::SubAgent(_) => {}
                    }
                    shown.push(self.show(id, call, outcome));
                }
                Submission::Held(prepared_call) => {
                    held.push(prepared_call);
                    // The rest of the message is asked about together with it.
                    for later_call in calls.drain(..) {
                        held.push(self.gate(false, &Exposure::default()).hold(&later_call)?);
                    }
                }
            }
            if !held.is_empty() || shown.last().is_some_and(|last| last.outcome.result.is_err()) {
                break;
            }
        }
        let cx = self.context();
        let kept = self.conversation.assistant.store.write_unsynced(|_| {
            if let Some((path, route)) = way {
                self.turn.id = Some(
                    self.conversation
                        .transcript
                        .begin_turn(&cx, &self.turn.text, path, route)?,
                );
            }
            self.keep(&shown)
        });
        if !held.is_empty() {
            return kept.and_then(|()| self.ask(held));
        }
        let status = self.conclude(shown, kept)?;
        if status == Status::Ok && !offered.is_empty() && cx.front_end() != FrontEnd::Script {
            let calls = offered.iter().map(|choice| choice.calls.clone()).collect();
            Focus::load(&cx)?.also_offering(calls).save(&cx)?;
            self.show_choices(View::default(), offered, msg!("choice-offer"));
        }
        Ok(status)
    }

    /// Emits the [`Event::ToolCall`] for `call`, and returns the id that it was given.
    pub(super) fn introduce(&mut self, call: &Call, index: usize) -> String {
        let id = format!("local_{index}");
        let arguments = Value::Object(call.arguments.clone());
        (self.emit)(Event::ToolCall {
            id: id.clone(),
            name: call.tool.clone(),
            arguments,
            by_model: false,
            label: String::new(),
            by_sub_agent: false,
        });
        id
    }

    /// Emits the result of a call, and its view as the answer if the call only read.
    pub(super) fn show(&mut self, id: String, call: &Call, outcome: Outcome) -> FinishedCall {
        let result = self.publish(&id, &call.tool, &outcome);
        if let Some(done) = outcome
            .result
            .as_ref()
            .ok()
            .filter(|done| done.action.is_none() && !done.view.parts().is_empty())
        {
            (self.emit)(Event::answer(done.view.clone()));
        }
        FinishedCall {
            id,
            call: call.clone(),
            outcome,
            result,
        }
    }

    /// Updates the focus (what "it" refers to) from the calls in `shown`, and adds them to the model's history.
    pub(super) fn keep(&self, shown: &[FinishedCall]) -> Result<()> {
        if self.conversation.transcript.participant.front_end == FrontEnd::Script {
            return Ok(());
        }
        let cx = self.context();
        let mut focus = Focus::load(&cx)?;
        for (index, FinishedCall { call, outcome, .. }) in shown.iter().enumerate() {
            let question = cx
                .registry()
                .routes(cx.audience())
                .find(|route| route.read_only && route.tool == call.tool);
            focus = match &outcome.result {
                // A further receipt that is about no record leaves "it" to the one before.
                Ok(done) if index > 0 && done.action.is_some() && done.view.mentions().is_empty() => focus,
                Ok(done) => focus.after(done.view.mentions(), done.action.is_some()).asked(
                    question.map(|route| route.name),
                    call.arguments.get("when").and_then(|when| when.as_str()),
                ),
                Err(error) => focus.awaiting(error.detail.as_ref().map(|detail| (call.clone(), (**detail).clone()))),
            };
        }
        focus.save(&cx)?;
        let Some(turn) = self.turn.id else { return Ok(()) };
        for one in shown {
            let call_log = &one.outcome.call_log;
            let read = if call_log.consulted_model {
                call_log.outside.clone()
            } else {
                Exposure::default()
            };
            self.conversation
                .transcript
                .append_exposing(turn, &self.as_history(turn, one), read)?;
        }
        Ok(())
    }

    /// Writes a local call as history messages. They read as if the model had called the tool, so that it learns to
    /// call tools and does not imitate their receipts.
    fn as_history(
        &self,
        turn: TurnId,
        FinishedCall {
            id,
            call,
            outcome,
            result,
        }: &FinishedCall,
    ) -> Vec<Message> {
        let assistant = self.conversation.assistant;
        let (content, said) = match &outcome.result {
            _ if !outcome.call_log.outside.is_clean() => (LEFT_OUT.to_owned(), LEFT_OUT.to_owned()),
            Ok(done) => (for_model(result), for_model(&done.view.plain().into())),
            Err(error) => (
                for_model(result),
                assistant.catalog.say(&error.message, self.conversation.lang()),
            ),
        };
        let said = Message::Assistant(vec![Block::Text(if said.is_empty() {
            NO_MORE.to_owned()
        } else {
            said
        })]);
        if assistant
            .registry
            .tool(&call.tool)
            .is_none_or(|(_, tool)| tool.offer() == Offer::Never)
        {
            return vec![said];
        }
        let id = format!("{id}_{turn}");
        let name = call.tool.clone();
        let arguments = Some(Value::Object(call.arguments.clone()));
        vec![
            Message::Assistant(vec![Block::Call(ToolCall {
                id: id.clone(),
                name: name.clone(),
                arguments,
                echo: None,
            })]),
            Message::Results(vec![ToolResult {
                id,
                name,
                content,
                is_error: outcome.result.is_err(),
            }]),
            said,
        ]
    }

    /// Reports the calls that failed and returns the turn's status. If the last failure is a missing detail, it asks
    /// for that. `kept` is the result of storing the turn, whose failure is reported only if no call failed.
    pub(super) fn conclude(&mut self, shown: Vec<FinishedCall>, kept: Result<()>) -> Result<Status> {
        let mut errors: Vec<_> = shown
            .into_iter()
            .filter_map(|one| one.outcome.result.map_or_else(Some, |done| done.partial_failure))
            .collect();
        let last = errors.pop();
        for error in errors {
            let _ = self.report(error);
        }
        match last {
            Some(error) if error.detail.is_some() && kept.is_ok() => {
                let catalog = &self.conversation.assistant.catalog;
                let lang = self.conversation.lang();
                let view = View::of(catalog.say(&error.message, lang)).notes(catalog.hint(&error.message, lang));
                (self.emit)(Event::Ask {
                    id: None,
                    text: view.plain(),
                    view,
                    calls: Vec::new(),
                    choices: Vec::new(),
                });
                Ok(Status::Incomplete)
            }
            Some(error) => Err(error),
            None => {
                self.warn_of(kept);
                Ok(Status::Ok)
            }
        }
    }
}
