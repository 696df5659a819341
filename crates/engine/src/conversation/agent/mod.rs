//! The agent loop, which handles messages that no phrase matched. It asks the model, passes the model's calls through
//! the gate and sends back the results, until the model answers or a call needs the owner's approval.

mod calls;
mod results;
mod sub_agent;
mod turn_prompt;

use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message, Model, Reply, Request, Stop, ToolCall};

use super::TurnRunner;
use super::real_paths::RealPaths;
use crate::config::keys;
use crate::gate::PreparedCall;
use crate::protocol::{Arguments, Audience, Event, RoutingPath, Status};
use crate::routing::router::{self, ModelRoute};
use crate::services::focus::Focus;
use crate::services::spending::{self, prompt_tokens};
use crate::transcript::notes::{BROKEN_OFF, NO_MORE};

pub(crate) use turn_prompt::TurnPrompt;

pub(crate) use results::for_model;
pub(crate) use sub_agent::SubAgent;

/// Why the agent loop stopped, when nothing went wrong.
enum LoopEnd {
    /// The model has finished, with this last text.
    Answered(String),
    /// A call is waiting for the owner's yes.
    NeedsApproval,
}

impl TurnRunner<'_> {
    /// Sends a message that no phrase matched to the classifier, and then to the agent unless the classifier found a
    /// read-only route for it.
    pub(crate) fn consult(&mut self, attached: Option<&[u8]>) -> Result<Status> {
        let cx = self.context();
        let transcript = &self.conversation.transcript;
        let text = self.turn.text.clone();
        let classifying = self.context();
        let classify = if attached.is_some() {
            Ok(ModelRoute::Agent(None))
        } else {
            router::classify(&classifying, transcript, &text)
        };
        self.count(&classifying.into_call_log().spent);
        let verdict = match classify? {
            ModelRoute::Read(found, _) => {
                self.announce(found.path, found.route, found.args);
                return self.run_locally(&found.calls, Some((found.path, found.route)));
            }
            ModelRoute::Agent(verdict) => verdict,
        };
        self.announce(RoutingPath::Agent, None, Arguments::new());
        let as_model = self.models_context();
        self.turn.turn_prompt = Some(TurnPrompt::new(
            &as_model,
            &text,
            verdict.as_ref().filter(|verdict| verdict.is_confident()),
            false,
        )?);
        self.compact_if_long(self.model()?.as_ref())?;
        self.turn.settled_at = transcript.end()?;
        let attachment = attached.map(|content| results::attachment(&cx, content)).transpose()?;
        let turn = *self
            .turn
            .id
            .insert(transcript.begin_turn(&cx, &text, RoutingPath::Agent, None)?);
        attachment.map_or(Ok(()), |(message, outside)| {
            transcript.append_exposing(turn, &[message], outside)
        })?;
        self.catch_up(turn)?;
        Focus::load(&cx)?.after(&[], false).save(&cx)?;
        self.run_agent()
    }

    /// Tells the model the results of this conversation's background tasks that have finished since its last turn.
    fn catch_up(&self, turn: i64) -> Result<()> {
        let cx = self.models_context();
        cx.store().write_unsynced(|_| {
            let mut news = Vec::new();
            for runner in cx.registry().roles(cx.audience()).filter_map(|roles| roles.task_runner) {
                news.extend(runner.finished_tasks(&cx)?.into_iter().map(|item| results::news(&item)));
            }
            self.conversation
                .transcript
                .append_exposing(turn, &news, cx.outside_so_far())
        })
    }

    fn model(&self) -> Result<Arc<dyn Model>> {
        let name = self
            .turn
            .turn_prompt
            .as_ref()
            .and_then(|turn_prompt| turn_prompt.model.as_deref());
        self.conversation
            .assistant
            .model_named(name)?
            .ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("model-gone")))
    }

    /// Runs the turn's own agent until it has answered, or must ask the owner.
    fn run_agent(&mut self) -> Result<Status> {
        let prompt = self.turn.turn_prompt.clone().unwrap_or_default();
        let mut held = Vec::new();
        match self.agent_loop(prompt, &mut held)? {
            LoopEnd::Answered(_) => Ok(Status::Ok),
            LoopEnd::NeedsApproval => self.ask(held),
        }
    }

    /// The agent loop, for the turn's own agent and for a sub-agent. Calls that need a yes are added to `held`.
    fn agent_loop(&mut self, prompt: TurnPrompt, held: &mut Vec<PreparedCall>) -> Result<LoopEnd> {
        let mut request = Request {
            system: prompt.system,
            tools: prompt.tools,
            ..Request::default()
        };
        // When the model is another program, that program keeps running from step to step while this value lives.
        let mut model = self.model()?;
        loop {
            match &self.sub_agent {
                Some(sub_agent) => {
                    request.messages = sub_agent.history.clone();
                    sub_agent.check_budget(&self.turn, prompt_tokens(&request))?;
                }
                None => request.messages = self.conversation.transcript.history(self.turn.settled_at)?,
            }

            let mut said = String::new();
            let reply = match self.step(model.as_ref(), &request, &mut said) {
                Ok(reply) => reply,
                // The parent is told of a sub-agent's failure, and decides what to do.
                Err(error) if self.sub_agent.is_some() => return Err(error),
                Err(error) if self.recover(model.as_ref(), &error)? => {
                    model = self.model()?;
                    continue;
                }
                Err(error) => {
                    // The history must end with a reply, so that the next turn can build on it.
                    let partial = format!("{said}\n{BROKEN_OFF}").trim_start().to_owned();
                    self.append(Message::Assistant(vec![Block::Text(partial)]))?;
                    return Err(error);
                }
            };

            let calls: Vec<ToolCall> = Block::calls_of(&reply.blocks).cloned().collect();
            self.append(Message::Assistant(reply.blocks))?;
            if calls.is_empty() {
                if reply.stop == Stop::Finished {
                    return Ok(LoopEnd::Answered(said));
                }
                continue;
            }
            let held_before = held.len();
            *held = self.answer_calls(&calls, held.clone())?;
            if held.len() > held_before && !self.cancel.is_cancelled() {
                return Ok(LoopEnd::NeedsApproval);
            }
        }
    }

    /// Adds `message` to the history of the agent that is running.
    fn append(&mut self, message: Message) -> Result<()> {
        if let Some(sub_agent) = &mut self.sub_agent {
            sub_agent.history.push(message);
        } else if let Some(turn) = self.turn.id {
            self.conversation.transcript.append(turn, &[message])?;
        }
        Ok(())
    }

    /// Makes one model call, and fails if the reply is cut off, refused or unexpectedly empty. The reply's text is
    /// streamed to the owner and collected in `said`.
    fn step(&mut self, model: &dyn Model, request: &Request, said: &mut String) -> Result<Reply> {
        if self.cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        self.check_limits(prompt_tokens(request))?;
        let cx = self.context();
        self.turn.steps += 1;
        let mut paths = (cx.audience() == Audience::Owner).then(|| RealPaths::new(cx.home().workspace()));
        let is_heard = self.sub_agent.is_none();
        let show = |text: String| (is_heard && !text.is_empty()).then(|| (self.emit)(Event::Text { text, view: None }));
        let reply = spending::call_model(&cx, model, request, &mut |text| {
            said.push_str(text);
            show(paths.as_mut().map_or_else(|| text.to_owned(), |paths| paths.push(text)));
        });
        paths.map(RealPaths::finish).map(show);
        let reply = reply?;
        self.count(&cx.into_call_log().spent);
        let is_empty = reply.blocks.iter().all(|block| matches!(block, Block::Thinking(_)));
        // After a receipt, or a tool's own answer, there may be nothing left to say.
        let may_be_silent =
            self.has_answered || !self.turn.turn_log.done.is_empty() || !self.turn.turn_log.refused.is_empty();
        match reply.stop {
            Stop::CutOff => Err(Error::new(ErrorKind::Model, msg!("reply-cut-off"))),
            Stop::Refused => Err(Error::new(ErrorKind::Model, msg!("reply-refused"))),
            Stop::Finished if is_empty && !may_be_silent => Err(Error::new(ErrorKind::Model, msg!("reply-empty"))),
            Stop::Finished if is_empty => Ok(Reply {
                blocks: vec![Block::Text(NO_MORE.to_owned())],
                ..reply
            }),
            Stop::Finished | Stop::Paused => Ok(reply),
        }
    }

    /// Tries to recover from a failed step, by compacting after an overflow or by moving to a fallback model after an
    /// outage. Returns whether the step should be tried again.
    ///
    /// The history holds the result of every call so far, so nothing is run twice.
    fn recover(&mut self, model: &dyn Model, error: &Error) -> Result<bool> {
        let recovered = match error.kind {
            ErrorKind::Overflow => self.compact_all(Some(model))?,
            ErrorKind::Outage => self.fall_back(model, error),
            _ => false,
        };
        self.turn.settled_at = self.conversation.transcript.end()?;
        Ok(recovered)
    }

    fn fall_back(&mut self, failed: &dyn Model, error: &Error) -> bool {
        let assistant = self.conversation.assistant;
        let current = self
            .turn
            .turn_prompt
            .as_ref()
            .and_then(|turn_prompt| turn_prompt.model.as_deref());
        self.turn.tried.push(current.unwrap_or(failed.name()).to_owned());
        let mut names = assistant
            .config
            .get(keys::MODEL_FALLBACKS)
            .into_iter()
            .flat_map(|names| names.split(','))
            .map(str::trim);
        let is_usable = |name: &&str| {
            !self.turn.tried.iter().any(|tried| tried == name) && assistant.model_named(Some(name)).is_ok()
        };
        let (Some(next), Some(turn_prompt)) = (names.find(is_usable), &mut self.turn.turn_prompt) else {
            return false;
        };
        turn_prompt.model = Some(next.to_owned());
        self.tell(msg!("model-fallback", why = error.message.clone(), next = next));
        true
    }

    fn check_limits(&self, prompt_tokens: u64) -> Result<()> {
        let tokens = self.turn.tokens.saturating_add(prompt_tokens);
        let Some((limit, key)) = spending::limit_reached(&self.context(), self.turn.steps, tokens) else {
            return Ok(());
        };
        let done: Vec<String> = self
            .turn
            .turn_log
            .done
            .iter()
            .map(|receipt| format!("- {receipt}"))
            .collect();
        Err(Error::new(
            ErrorKind::Limit,
            msg!(
                "limit-reached",
                limit = limit,
                key = key,
                count = done.len(),
                done = done
            ),
        ))
    }
}
