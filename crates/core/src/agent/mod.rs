//! The agent loop: ask the model, pass its calls through the gate, tell it the results, and again.

mod briefing;
mod calls;

pub(crate) use briefing::{Briefing, render};
pub(crate) use calls::for_model;
use guanjia_models::{Block, Message, Model, Reply, Request, Stop, ToolCall, Usage, estimate_tokens};

use crate::conversation::Exchange;
use crate::focus::Focus;
use crate::router::{self, Onward};
use crate::{Arguments, Context, Error, ErrorKind, Event, Msg, Path, Result, Status, msg};

impl Exchange<'_> {
    /// Hands a message that no phrase took to the classifier, and unless that settles it, to the agent.
    pub(crate) fn consult(&mut self) -> Result<Status> {
        let (cx, transcript) = (self.context(), &self.conversation.transcript);
        let text = self.turn.text.clone();
        let verdict = match router::onward(&cx, transcript, &text, &mut |model, usage| self.count(model, usage))? {
            Onward::Read(found, _) => {
                self.announce(found.path, found.route, found.args);
                return self.run_locally(&found.calls, Some((found.path, found.route)));
            }
            Onward::Agent(verdict) => verdict,
        };
        self.announce(Path::Agent, None, Arguments::new());
        let as_model = Context::new(self.conversation.assistant, self.conversation.caller(true, self.cancel));
        self.turn.briefing = Some(Briefing::new(&as_model, verdict.as_ref().filter(|verdict| verdict.is_confident()))?);
        self.turn.id = Some(transcript.begin_turn(&cx, &text, Path::Agent, None)?);
        Focus::load(&cx)?.after(&[], false).save(&cx)?;
        self.run_agent()
    }

    /// Goes on until the model has answered, a call must be asked about, or something stops the turn.
    fn run_agent(&mut self) -> Result<Status> {
        let Briefing { system, tools, model } = self.turn.briefing.clone().unwrap_or_default();
        let model = self.conversation.assistant.model_named(model.as_deref())?;
        let model = model.ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("model-gone")))?;
        let mut request = Request { system, tools, ..Request::default() };
        loop {
            request.messages = self.conversation.transcript.history(self.turn.id)?;
            let mut said = String::new();
            let reply = self.step(model.as_ref(), &request, &mut said).or_else(|error| self.break_off(said, error))?;
            let calls: Vec<ToolCall> = Block::calls_of(&reply.blocks).cloned().collect();
            self.append(Message::Assistant(reply.blocks))?;
            if calls.is_empty() && reply.stop == Stop::Finished {
                return Ok(Status::Ok);
            }
            let held = if calls.is_empty() { Vec::new() } else { self.answer_calls(&calls)? };
            if !held.is_empty() && !self.cancel.is_cancelled() {
                return self.ask(held);
            }
        }
    }

    /// One reply that is fit to act on. Its text goes into `said` as it is shown.
    fn step(&mut self, model: &dyn Model, request: &Request, said: &mut String) -> Result<Reply> {
        if self.cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        let prompt_tokens =
            estimate_tokens(&serde_json::to_string(&(&request.system, &request.tools, &request.messages))?);
        self.check_limits(prompt_tokens)?;
        self.turn.steps += 1;
        let mut on_text = |text: &str| {
            said.push_str(text);
            (self.emit)(Event::Text { text: text.to_owned(), view: None });
        };
        let reply = model.reply(request, self.cancel, &mut on_text);
        let mut reply = reply.map_err(|error| Error::network(ErrorKind::Model, model.name(), error))?;
        if reply.usage.total() == 0 {
            let output_tokens = estimate_tokens(&serde_json::to_string(&reply.blocks)?);
            reply.usage = Usage { input_tokens: prompt_tokens, cached_tokens: 0, output_tokens };
        }
        self.count(model.name(), reply.usage);
        let is_empty = reply.blocks.iter().all(|block| matches!(block, Block::Thinking(_)));
        match reply.stop {
            Stop::CutOff => Err(Error::new(ErrorKind::Model, msg!("reply-cut-off"))),
            Stop::Refused => Err(Error::new(ErrorKind::Model, msg!("reply-refused"))),
            // After a receipt there may be nothing left to say.
            Stop::Finished if is_empty && self.turn.ledger.done.is_empty() && self.turn.ledger.refused.is_empty() => {
                Err(Error::new(ErrorKind::Model, msg!("reply-empty")))
            }
            Stop::Finished if is_empty => {
                Ok(Reply { blocks: vec![Block::Text("[No more to say.]".to_owned())], ..reply })
            }
            Stop::Finished | Stop::Paused => Ok(reply),
        }
    }

    fn check_limits(&self, prompt_tokens: u64) -> Result<()> {
        let config = &self.conversation.assistant.config;
        let (max_steps, max_tokens) = (config.number("agent.max_steps"), config.number("agent.max_tokens"));
        let (limit, key): (Msg, _) = if self.turn.steps >= max_steps {
            (msg!("limit-steps", limit = max_steps), "agent.max_steps")
        } else if self.turn.tokens.saturating_add(prompt_tokens) > max_tokens {
            (msg!("limit-tokens", limit = max_tokens), "agent.max_tokens")
        } else {
            return Ok(());
        };
        let done: Vec<String> = self.turn.ledger.done.iter().map(|receipt| format!("- {receipt}")).collect();
        Err(Error::new(
            ErrorKind::Limit,
            msg!("limit-reached", limit = limit, key = key, count = done.len(), done = done),
        ))
    }

    /// Ends the turn with `error`, leaving a history that the next turn can build on. No call of it is kept.
    fn break_off(&mut self, said: String, error: Error) -> Result<Reply> {
        let note = "[This reply was broken off. Do not go on with it unless the owner asks.]";
        self.append(Message::Assistant(vec![Block::Text(format!("{said}\n{note}").trim_start().to_owned())]))?;
        Err(error)
    }

    fn append(&self, message: Message) -> Result<()> {
        self.turn.id.map_or(Ok(()), |turn| self.conversation.transcript.append(turn, &[message]))
    }
}
