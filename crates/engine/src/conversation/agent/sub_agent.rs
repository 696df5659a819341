//! A sub-agent: the same turn, gate and exposure as its parent, with a history of its own that is then thrown away.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message, Request, Stop, ToolCall};
use serde_json::json;

use super::TurnPrompt;
use crate::config::keys;
use crate::conversation::TurnRunner;
use crate::gate::{CallResult, Outcome, PreparedCall};
use crate::plugin::FollowUp;
use crate::services::spending::{self, prompt_tokens};

/// A sub-agent at work.
pub(crate) struct SubAgent {
    pub(super) history: Vec<Message>,
}

impl TurnRunner<'_> {
    /// Runs the sub-agent that a call asked for, if it did. Calls that need a yes join those that are `held`.
    pub(super) fn follow_hand_off(&mut self, outcome: Outcome, held: &mut Vec<PreparedCall>) -> Outcome {
        let Ok(CallResult { follow_up: FollowUp::SubAgent(task), .. }) = &outcome.result else { return outcome };
        if self.sub_agent.is_some() {
            return Outcome { result: Err(Error::new(ErrorKind::Refused, msg!("sub-agent-nested"))), ..outcome };
        }
        let now = self.context().now().strftime("%Y-%m-%d %a %H:%M %:Q").to_string();
        self.sub_agent = Some(SubAgent { history: vec![Message::User(format!("{task}\n\n[Now: {now}]"))] });
        let (done_before, held_before) = (self.turn.turn_log.done.len(), held.len());
        let report = self.run_sub_agent(held);
        self.sub_agent = None;
        let waiting = held.iter().skip(held_before).map(|prepared_call| &prepared_call.call).collect::<Vec<_>>();
        let mut data = json!({"done": self.turn.turn_log.done.get(done_before..), "awaiting_the_owner": waiting});
        match report {
            Ok(report) => data["report"] = report.into(),
            Err(error) if error.kind == ErrorKind::Damaged => return Outcome { result: Err(error), ..outcome },
            Err(error) => data["stopped"] = self.context().say(error.message).into(),
        }
        Outcome { result: outcome.result.map(|done| CallResult { data: data.into(), ..done }), ..outcome }
    }

    /// Goes on until it reports, a call needs a yes, or it has used half of what the turn had left.
    fn run_sub_agent(&mut self, held: &mut Vec<PreparedCall>) -> Result<String> {
        let (cx, model) = (self.models_context(), self.model()?);
        let TurnPrompt { system, tools, .. } = TurnPrompt::new(&cx, &self.turn.text, None, true)?;
        let mut request = Request { system, tools, ..Request::default() };
        let halfway = |used: u64, limit: u64| used + limit.saturating_sub(used) / 2;
        let last_step = halfway(self.turn.steps, cx.config().get(keys::AGENT_MAX_STEPS));
        let last_token = halfway(self.turn.tokens, spending::token_limit(&cx).tokens);
        loop {
            request.messages = self.sub_agent.as_ref().map(|own| own.history.clone()).unwrap_or_default();
            if self.turn.steps >= last_step || self.turn.tokens + prompt_tokens(&request) > last_token {
                return Err(Error::new(ErrorKind::Limit, msg!("sub-agent-spent")));
            }
            let mut said = String::new();
            let reply = self.step(model.as_ref(), &request, &mut said)?;
            let calls: Vec<ToolCall> = Block::calls_of(&reply.blocks).cloned().collect();
            if calls.is_empty() && reply.stop == Stop::Finished {
                return Ok(said);
            }
            let own = self.sub_agent.iter_mut().zip([Message::Assistant(reply.blocks)]);
            own.for_each(|(own, message)| own.history.push(message));
            let waiting = held.len();
            if !calls.is_empty() {
                *held = self.answer_calls(&calls, held.clone())?;
            }
            if held.len() > waiting {
                return Err(Error::new(ErrorKind::Refused, msg!("sub-agent-asking")));
            }
        }
    }
}
