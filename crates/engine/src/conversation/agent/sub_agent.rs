//! Sub-agents, to which the agent can hand a task. One shares its parent's turn, gate and exposure to outside text, but
//! has a history of its own that is discarded once it has reported.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::Message;
use serde_json::json;

use super::{LoopEnd, TurnPrompt};
use crate::config::keys;
use crate::conversation::TurnRunner;
use crate::conversation::turn_runner::Turn;
use crate::gate::{CallResult, Outcome, PreparedCall};
use crate::plugin::{Context, FollowUp};
use crate::services::spending;

/// A sub-agent that is running. It may use half of the steps and tokens that the turn had left.
pub(crate) struct SubAgent {
    pub(super) history: Vec<Message>,
    /// The sub-agent stops when the turn's step count reaches this.
    last_step: u64,
    /// The sub-agent may not take the turn's token count past this.
    last_token: u64,
}

impl SubAgent {
    fn new(cx: &Context, turn: &Turn, task: &str) -> Self {
        let halfway = |used: u64, limit: u64| used + limit.saturating_sub(used) / 2;
        let now = cx.now().strftime("%Y-%m-%d %a %H:%M %:Q");
        Self {
            history: vec![Message::User(format!("{task}\n\n[Now: {now}]"))],
            last_step: halfway(turn.steps, cx.config().get(keys::AGENT_MAX_STEPS)),
            last_token: halfway(turn.tokens, spending::token_limit(cx).tokens),
        }
    }

    /// Fails if the sub-agent has no steps left, or too few tokens for a request of `prompt_tokens`.
    pub(super) fn check_budget(&self, turn: &Turn, prompt_tokens: u64) -> Result<()> {
        if turn.steps >= self.last_step || turn.tokens + prompt_tokens > self.last_token {
            return Err(Error::new(ErrorKind::Limit, msg!("sub-agent-spent")));
        }
        Ok(())
    }
}

impl TurnRunner<'_> {
    /// Runs the sub-agent until it reports, and returns its report. It stops early if a call needs a yes.
    fn run_sub_agent(&mut self, held: &mut Vec<PreparedCall>) -> Result<String> {
        let prompt = TurnPrompt::new(&self.models_context(), &self.turn.text, None, true)?;
        match self.agent_loop(prompt, held)? {
            LoopEnd::Answered(report) => Ok(report),
            LoopEnd::NeedsApproval => Err(Error::new(ErrorKind::Refused, msg!("sub-agent-asking"))),
        }
    }

    /// Runs a sub-agent if the call behind `outcome` asked for one, and makes its report the call's result. Any of its
    /// calls that need approval are added to `held`.
    pub(super) fn follow_hand_off(&mut self, outcome: Outcome, held: &mut Vec<PreparedCall>) -> Outcome {
        let Ok(CallResult {
            follow_up: FollowUp::SubAgent(task),
            ..
        }) = &outcome.result
        else {
            return outcome;
        };
        if self.sub_agent.is_some() {
            return Outcome {
                result: Err(Error::new(ErrorKind::Refused, msg!("sub-agent-nested"))),
                ..outcome
            };
        }
        self.sub_agent = Some(SubAgent::new(&self.context(), &self.turn, task));
        let done_before = self.turn.turn_log.done.len();
        let held_before = held.len();
        let report = self.run_sub_agent(held);
        self.sub_agent = None;
        let waiting = held
            .iter()
            .skip(held_before)
            .map(|prepared_call| &prepared_call.call)
            .collect::<Vec<_>>();
        let mut data = json!({"done": self.turn.turn_log.done.get(done_before..), "awaiting_the_owner": waiting});
        match report {
            Ok(report) => data["report"] = report.into(),
            Err(error) if error.kind == ErrorKind::Damaged => {
                return Outcome {
                    result: Err(error),
                    ..outcome
                };
            }
            Err(error) => data["stopped"] = self.context().say(error.message).into(),
        }
        Outcome {
            result: outcome.result.map(|done| CallResult {
                data: data.into(),
                ..done
            }),
            ..outcome
        }
    }
}
