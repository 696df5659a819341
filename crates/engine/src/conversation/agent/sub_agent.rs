//! Sub-agents, to which the agent can hand tasks. They share their parent's turn, gate and exposure to outside text, but
//! each has a history of its own that is discarded once it has reported.
//!
//! Those that are started together go in step: their models think at the same time, and then their calls pass the gate
//! one after another.

use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message, Model, Reply, Request, Stop, ToolCall};
use serde_json::{Value, json};

use super::TurnPrompt;
use super::trimming::{self, Trimming};
use crate::config::keys;
use crate::conversation::TurnRunner;
use crate::gate::PreparedCall;
use crate::protocol::Call;
use crate::services::spending::{self, prompt_tokens};
use crate::transcript::dated_message;
use crate::transcript::notes::WRAP_UP;

/// The most sub-agents whose models are asked at once.
const MOST_AT_ONCE: usize = 4;

struct SubAgent {
    /// When the model is another program, that program keeps running from step to step while this value lives.
    model: Arc<dyn Model>,
    history: Vec<Message>,
    trimming: Trimming,
    /// The first line of each of its receipts.
    done: Vec<String>,
    /// Its calls that wait for the owner's yes.
    waiting: Vec<Call>,
    /// Its report, or why it stopped without one.
    end: Option<Result<String>>,
}

/// The turn's step and token counts at which its sub-agents must stop. Together they may use half of what was left.
struct Share {
    last_step: u64,
    last_token: u64,
}

impl TurnRunner<'_> {
    /// Runs a sub-agent for each of `tasks`, and returns what the parent is told of each. Their calls that need a yes
    /// are added to `held`.
    pub(super) fn run_sub_agents(&mut self, tasks: &[String], held: &mut Vec<PreparedCall>) -> Result<Vec<Value>> {
        let cx = self.context();
        let halfway = |used: u64, limit: u64| used + limit.saturating_sub(used) / 2;
        let share = Share {
            last_step: halfway(self.turn.steps, cx.config().get(keys::AGENT_MAX_STEPS)),
            last_token: halfway(self.turn.tokens, spending::token_limit(&cx).tokens),
        };
        let prompt = TurnPrompt::new(&self.models_context(), &self.turn.text, None, true)?;
        let mut agents = Vec::new();
        for task in tasks {
            agents.push(SubAgent {
                model: self.model()?,
                history: vec![dated_message(&cx, task)],
                trimming: Trimming::default(),
                done: Vec::new(),
                waiting: Vec::new(),
                end: None,
            });
        }
        loop {
            let working = agents.iter_mut().filter(|agent| agent.end.is_none());
            let working: Vec<&mut SubAgent> = working.take(MOST_AT_ONCE).collect();
            if working.is_empty() {
                break;
            }
            self.step_together(working, &prompt, &share, held)?;
        }
        let told = |agent: SubAgent| {
            let mut data = json!({"done": agent.done, "awaiting_the_owner": agent.waiting});
            match agent.end {
                Some(Err(error)) => data["stopped"] = cx.say(error.message).into(),
                report => data["report"] = report.and_then(Result::ok).into(),
            }
            data
        };
        Ok(agents.into_iter().map(told).collect())
    }

    /// Has each of `agents` take one step. Only a damaged database is an error: the parent is told of any other.
    fn step_together(
        &mut self,
        agents: Vec<&mut SubAgent>,
        prompt: &TurnPrompt,
        share: &Share,
        held: &mut Vec<PreparedCall>,
    ) -> Result<()> {
        let cx = self.context();
        let count = agents.len() as u64;
        let mut tokens = self.turn.tokens;
        let mut stepping = Vec::new();
        for agent in agents {
            let mut request = prompt.request(agent.history.clone());
            agent
                .trimming
                .fit(&mut request.messages, trimming::room(&cx, tokens) / count);
            let size = prompt_tokens(&request);
            tokens += size;
            if self.cancel.is_cancelled() {
                agent.end = Some(Err(Error::cancelled()));
            } else if self.turn.steps >= share.last_step || tokens > share.last_token {
                agent.end = Some(Err(Error::new(ErrorKind::Limit, msg!("sub-agent-spent"))));
            } else {
                self.turn.steps += 1;
                let is_last = self.turn.steps + count > share.last_step || tokens + 2 * count * size > share.last_token;
                if is_last && agent.history.len() > 1 {
                    agent.history.push(Message::User(WRAP_UP.to_owned()));
                    request.messages.push(Message::User(WRAP_UP.to_owned()));
                }
                stepping.push((agent, request));
            }
        }
        let asked: Vec<_> = stepping
            .iter()
            .map(|(agent, request)| (agent.model.as_ref(), request))
            .collect();
        let replies = spending::call_models(&cx, &asked);
        self.count(&cx.into_call_log().spent);
        for ((agent, _), reply) in stepping.into_iter().zip(replies) {
            agent.end = match reply.and_then(|reply| self.act_for(agent, reply, held)) {
                Err(error) if error.kind == ErrorKind::Damaged => return Err(error),
                other => other.transpose(),
            };
        }
        Ok(())
    }

    /// Makes the calls in a sub-agent's `reply`. Returns its report if there are none.
    fn act_for(&mut self, agent: &mut SubAgent, reply: Reply, held: &mut Vec<PreparedCall>) -> Result<Option<String>> {
        let reply = self.accept(reply)?;
        let calls: Vec<ToolCall> = Block::calls_of(&reply.blocks).cloned().collect();
        if calls.is_empty() && reply.stop == Stop::Finished {
            return Ok(Some(Block::text_of(&reply.blocks)));
        }
        agent.history.push(Message::Assistant(reply.blocks));
        if calls.is_empty() {
            return Ok(None);
        }
        let done_before = self.turn.turn_log.done.len();
        let held_before = held.len();
        self.sub_agents_messages = Some(Vec::new());
        let answered = self.answer_calls(&calls, held.clone());
        agent
            .history
            .extend(self.sub_agents_messages.take().unwrap_or_default());
        agent
            .done
            .extend(self.turn.turn_log.done.iter().skip(done_before).cloned());
        *held = answered?;
        agent.waiting.extend(
            held.iter()
                .skip(held_before)
                .map(|prepared_call| prepared_call.call.clone()),
        );
        if agent.waiting.is_empty() {
            Ok(None)
        } else {
            Err(Error::new(ErrorKind::Refused, msg!("sub-agent-asking")))
        }
    }
}

impl TurnPrompt {
    pub(super) fn request(&self, messages: Vec<Message>) -> Request {
        Request {
            system: self.system.clone(),
            tools: self.tools.clone(),
            messages,
            ..Request::default()
        }
    }
}
