//! Passes a model's tool calls through the gate and adds their results to its history. It also resumes the turn once
//! the owner has answered a question about held calls.

use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_models::{Block, Message, ToolCall, ToolResult};
use guanjia_when::Lang;
use serde_json::{Value, json};

use super::results::kept_for_model;
use super::turn_prompt::FIND_TOOLS;
use crate::conversation::TurnRunner;
use crate::gate::question::tool_in_words;
use crate::gate::{self, CallResult, Outcome, PreparedCall, Submission};
use crate::plugin::FollowUp;
use crate::plugin::context::CallLog;
use crate::protocol::{Call, Event, Exposure, Status, unwrapped};
use crate::services::focus::Focus;
use crate::transcript::notes::AWAITING;

const MAX_CALLS_A_REPLY: usize = 50;

impl TurnRunner<'_> {
    /// Submits each of `calls` and gives the model a result for every one. Returns `held` plus the calls that need
    /// approval.
    pub(super) fn answer_calls(
        &mut self,
        calls: &[ToolCall],
        mut held: Vec<PreparedCall>,
    ) -> Result<Vec<PreparedCall>> {
        // The model wrote all of these before reading any of their results, so one exposure judges them all.
        let exposure = self.conversation.transcript.exposure()?;
        let readable: Option<Vec<Call>> = calls
            .iter()
            .take(MAX_CALLS_A_REPLY)
            .map(|raw| unwrapped(raw).ok())
            .collect();
        let side_by_side = readable.and_then(|calls| self.gate(true, &exposure).submit_side_by_side(&calls));
        let mut side_by_side = side_by_side.into_iter().flatten();
        let mut results = Vec::new();
        let mut seen = BatchResults::default();
        // The position, the task and the outcome of each call that hands a task to a sub-agent.
        let mut hand_offs = Vec::new();
        for (index, raw) in calls.iter().enumerate() {
            let call = unwrapped(raw);
            let name = call.as_ref().map_or(&raw.name, |call| &call.tool).clone();
            let arguments = call.as_ref().map_or(Value::Null, |call| call.arguments.clone().into());
            self.announce_call(&raw.id, &name, arguments);
            let submission = match (side_by_side.next(), call) {
                (Some(outcome), _) => Submission::Finished(outcome),
                _ if self.cancel.is_cancelled() => ended(Err(Error::cancelled())),
                _ if index >= MAX_CALLS_A_REPLY => {
                    ended(Err(Error::invalid(msg!("too-many-calls", limit = MAX_CALLS_A_REPLY))))
                }
                (None, Ok(call)) if call.tool == FIND_TOOLS => ended(self.find_tools(&call)),
                (None, Ok(call)) => self.gate(true, &exposure).submit(&call, &held),
                (None, Err(error)) => ended(Err(error)),
            };
            let mut result = ToolResult {
                id: raw.id.clone(),
                name: raw.name.clone(),
                content: AWAITING.to_owned(),
                is_error: false,
            };
            match submission {
                Submission::Finished(mut outcome) => match self.task_handed_off(&mut outcome) {
                    Some(task) => hand_offs.push((index, name, task, outcome)),
                    None => {
                        result.content = self.report_call(&raw.id, &name, &outcome);
                        result.is_error = seen.add(outcome);
                    }
                },
                Submission::Held(prepared_call) => {
                    if !held.iter().any(|other| other.is_same_as(&prepared_call)) {
                        held.push(prepared_call);
                    }
                    (self.emit)(Event::ToolResult {
                        id: raw.id.clone(),
                        name,
                        is_error: false,
                        result: Value::from(AWAITING).into(),
                        problem: None,
                    });
                }
            }
            results.push(result);
        }
        if !hand_offs.is_empty() {
            let tasks: Vec<String> = hand_offs.iter().map(|(_, _, task, _)| task.clone()).collect();
            let reports = self.run_sub_agents(&tasks, &mut held)?;
            for ((index, name, _, mut outcome), report) in hand_offs.into_iter().zip(reports) {
                if let Ok(done) = &mut outcome.result {
                    done.data = report.into();
                }
                results[index].content = self.report_call(&calls[index].id, &name, &outcome);
            }
        }
        self.tell_model(vec![Message::Results(results)], seen, None, held)
    }

    /// The task that the call behind `outcome` wants a sub-agent to do. If a sub-agent made that call, it fails instead.
    fn task_handed_off(&self, outcome: &mut Outcome) -> Option<String> {
        let FollowUp::SubAgent(task) = &outcome.result.as_ref().ok()?.follow_up else {
            return None;
        };
        if self.sub_agents_messages.is_none() {
            return Some(task.clone());
        }
        outcome.result = Err(Error::new(ErrorKind::Refused, msg!("sub-agent-nested")));
        None
    }

    fn announce_call(&self, id: &str, name: &str, arguments: Value) {
        (self.emit)(Event::ToolCall {
            id: id.to_owned(),
            name: name.to_owned(),
            arguments,
            by_model: true,
            label: tool_in_words(&self.context(), name),
            by_sub_agent: self.sub_agents_messages.is_some(),
        });
    }

    /// Runs the stored calls that were `allowed`, then lets the model go on from their results.
    ///
    /// They enter the history as calls and results, so that nothing in them can pass for the owner's words.
    pub(crate) fn resume(&mut self, allowed: &[PreparedCall], refused: Vec<PreparedCall>) -> Result<Status> {
        let note = match (allowed, refused.as_slice()) {
            ([], _) => "the owner said no. The calls that were waiting were not run. Do not try them another way.",
            (_, []) => "the owner said yes, so the waiting calls were run, with the results above.",
            _ => "the owner allowed only the calls above. The others were not run. Do not try them another way.",
        };
        self.turn.turn_log.refused.extend(refused);
        let mut calls = Vec::new();
        let mut results = Vec::new();
        let mut seen = BatchResults::default();
        for (index, prepared_call) in allowed.iter().enumerate() {
            let id = format!(
                "approved_{}_{}_{index}",
                self.turn.id.unwrap_or_default(),
                self.turn.steps
            );
            let name = prepared_call.call.tool.clone();
            let arguments = Value::Object(prepared_call.call.arguments.clone());
            self.announce_call(&id, &name, arguments.clone());
            let outcome = if self.cancel.is_cancelled() {
                without_call_log(Err(Error::cancelled()))
            } else {
                self.gate(true, &Exposure::default()).run_approved(prepared_call)
            };
            let content = self.report_call(&id, &name, &outcome);
            results.push(ToolResult {
                id: id.clone(),
                name: name.clone(),
                content,
                is_error: seen.add(outcome),
            });
            calls.push(Block::Call(ToolCall {
                id,
                name,
                arguments: Some(arguments),
                echo: None,
            }));
        }
        let ran = if calls.is_empty() {
            Vec::new()
        } else {
            vec![Message::Assistant(calls), Message::Results(results)]
        };
        let held = self.tell_model(ran, seen, Some(note), Vec::new())?;
        if held.is_empty() || self.cancel.is_cancelled() {
            self.run_agent()
        } else {
            self.ask(held)
        }
    }

    /// Emits the events for a call's outcome, and returns the result text for the model.
    fn report_call(&mut self, id: &str, name: &str, outcome: &Outcome) -> String {
        kept_for_model(&self.models_context(), &self.publish(id, name, outcome))
    }

    /// Adds `messages`, any attachments and the program's `note` to the history. Returns `held` plus the follow-up
    /// calls that the tools asked for, which always need approval here.
    fn tell_model(
        &mut self,
        mut messages: Vec<Message>,
        seen: BatchResults,
        note: Option<&str>,
        mut held: Vec<PreparedCall>,
    ) -> Result<Vec<PreparedCall>> {
        if let Some(error) = seen.fatal {
            return Err(error);
        }
        if !seen.receipts.is_empty() {
            Focus::default().after(&seen.receipts, true).save(&self.context())?;
        }
        messages.extend(seen.shown);
        let mut notes = Vec::from_iter(note.map(str::to_owned));
        for call in &seen.next {
            notes.push(match self.gate(true, &seen.outside).hold(call) {
                Ok(prepared_call) => {
                    held.push(prepared_call);
                    format!("{} was proposed, and awaits the owner.", call.tool)
                }
                Err(error) => self.conversation.assistant.catalog.explain(&error.message, Lang::En),
            });
        }
        notes.dedup();
        if !notes.is_empty() {
            messages.push(Message::User(format!("[From the program: {}]", notes.join(" "))));
        }
        // What a sub-agent reads stays out of the history, but exposes the conversation all the same.
        if let Some(collected) = &mut self.sub_agents_messages {
            collected.append(&mut messages);
        }
        self.turn.id.map_or(Ok(()), |turn| {
            self.conversation
                .transcript
                .append_exposing(turn, &messages, seen.outside)
        })?;
        Ok(held)
    }

    /// Implements `find_tools`: returns the schema of the named tool, or those of all the named plugin's tools.
    fn find_tools(&self, call: &Call) -> Result<CallResult> {
        let cx = self.models_context();
        let name = call.arguments.get("name").and_then(Value::as_str).unwrap_or_default();
        let named = gate::tools(&cx).filter(|(plugin, tool)| plugin.name() == name || tool.name() == name);
        let specs: Vec<_> = named.map(|(_, tool)| tool.spec()).collect();
        if specs.is_empty() {
            return Err(gate::unknown_tool(&cx, name));
        }
        Ok(CallResult {
            data: json!(specs).into(),
            view: View::default(),
            action: None,
            partial_failure: None,
            follow_up: FollowUp::Nothing,
        })
    }
}

/// What a batch of calls brought into the conversation.
#[derive(Default)]
struct BatchResults {
    outside: Exposure,
    shown: Vec<Message>,
    next: Vec<Call>,
    /// The records in receipts. The owner sees no other result except in the model's words.
    receipts: Vec<guanjia_messages::Mention>,
    /// An error that says the database is damaged. It ends the turn and goes to the owner, not to the model.
    fatal: Option<Error>,
}

impl BatchResults {
    /// Adds `outcome` to the batch, and returns whether it was an error.
    fn add(&mut self, Outcome { result, call_log }: Outcome) -> bool {
        self.outside.absorb(call_log.outside);
        self.shown.extend(call_log.shown);
        let done = match result {
            Ok(done) => done,
            Err(error) => {
                if error.kind == ErrorKind::Damaged {
                    self.fatal = Some(error);
                }
                return true;
            }
        };
        if let FollowUp::Calls(calls) | FollowUp::Proposal(calls) = done.follow_up {
            self.next.extend(calls);
        }
        if done.action.is_some() {
            self.receipts.extend_from_slice(done.view.mentions());
        }
        false
    }
}

fn without_call_log(result: Result<CallResult>) -> Outcome {
    Outcome {
        result,
        call_log: CallLog::default(),
    }
}

fn ended(result: Result<CallResult>) -> Submission {
    Submission::Finished(without_call_log(result))
}
