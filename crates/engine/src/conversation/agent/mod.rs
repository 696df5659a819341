//! The agent loop, which handles messages that have no sure reading. It asks the model, passes the model's calls through
//! the gate and sends back the results, until the model answers or a call needs the owner's approval.

mod calls;
mod claims;
mod ending;
mod results;
mod sub_agent;
mod trimming;
mod turn_prompt;

use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message, Model, Reply, Request, Stop, ToolCall};
use guanjia_store::TurnId;

use super::TurnRunner;
use super::real_paths::RealPaths;
use crate::config::keys;
use crate::protocol::{Arguments, Audience, Event, RoutingPath, Speaker, Status};
use crate::routing::router::{self, ModelRoute};
use crate::routing::understood::Doubt;
use crate::services::files;
use crate::services::focus::Focus;
use crate::services::spending::{self, prompt_tokens};
use crate::transcript::dated_message;
use crate::transcript::notes::{BROKEN_OFF, NO_MORE, WRAP_UP};

pub(crate) use results::for_model;
pub(crate) use trimming::Trimming;
pub(crate) use turn_prompt::TurnPrompt;

impl TurnRunner<'_> {
    /// Sends a message that was not understood for sure to the classifier, and then to the agent unless the classifier
    /// has settled it. `doubt` holds its likely readings, if it has any.
    pub(crate) fn consult(&mut self, attached: Option<&[u8]>, doubt: Option<Doubt>) -> Result<Status> {
        let cx = self.context();
        let transcript = &self.conversation.transcript;
        let text = self.turn.text.clone();
        let classifying = self.context();
        let classify = if attached.is_some() {
            Ok(ModelRoute::Agent(None))
        } else {
            router::classify(&classifying, transcript, &text, doubt)
        };
        self.count(&classifying.into_call_log().spent);
        let verdict = match classify? {
            ModelRoute::Offer(choices) => return self.offer(choices),
            ModelRoute::Run(found, _) => {
                self.announce(found.path, found.route, found.args);
                return self.run_locally(&found.calls, Some((found.path, found.route)));
            }
            ModelRoute::Agent(verdict) => verdict,
        };
        self.announce(RoutingPath::Agent, None, Arguments::new());
        if self.turn.turn_log.speaker == Speaker::Owner {
            files::open_named_in(&cx, &text)?;
        }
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
    fn catch_up(&self, turn: TurnId) -> Result<()> {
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

    /// The agent loop. It runs until the model has answered, a call needs the owner's yes, or a limit is reached.
    fn run_agent(&mut self) -> Result<Status> {
        let prompt = self.turn.turn_prompt.clone().unwrap_or_default();
        // When the model is another program, that program keeps running from step to step while this value lives.
        let mut model = self.model()?;
        loop {
            self.take_steering()?;
            let mut request = prompt.request(self.conversation.transcript.history(self.turn.settled_at)?);
            let room = trimming::room(&self.context(), self.turn.tokens);
            self.turn.trimming.fit(&mut request.messages, room);
            let last_step = self.limit_ahead(prompt_tokens(&request));
            if last_step.is_some() {
                request.messages.push(Message::User(WRAP_UP.to_owned()));
            }

            let mut said = String::new();
            let mut reply = match self.step(model.as_ref(), &request, &mut said) {
                Ok(reply) => reply,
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
            if let Some(limit) = last_step {
                reply.blocks = vec![Block::Text(if said.is_empty() { NO_MORE.to_owned() } else { said })];
                self.append(Message::Assistant(reply.blocks))?;
                return Err(self.stopped_at(limit));
            }

            let calls: Vec<ToolCall> = Block::calls_of(&reply.blocks).cloned().collect();
            self.append(Message::Assistant(reply.blocks))?;
            if calls.is_empty() && reply.stop == Stop::Finished {
                self.vouch_for(&said);
                return Ok(Status::Ok);
            } else if !calls.is_empty() {
                let held = self.answer_calls(&calls, Vec::new())?;
                if !held.is_empty() && !self.cancel.is_cancelled() {
                    return self.ask(held);
                }
            }
        }
    }

    /// Gives the model what the owner has typed since the last step. It counts as part of the turn's message.
    fn take_steering(&mut self) -> Result<()> {
        for text in self.conversation.steering.take() {
            let cx = self.context();
            if let Err(error) = router::check_message(&text).and_then(|()| cx.config().refuse_secrets_in(&text)) {
                self.report(error);
                continue;
            }
            files::open_named_in(&cx, &text)?;
            self.append(dated_message(&cx, &text))?;
            self.tell(msg!("steering-taken", text = &text));
            self.turn.text = format!("{}\n{text}", self.turn.text);
        }
        Ok(())
    }

    fn append(&mut self, message: Message) -> Result<()> {
        self.turn
            .id
            .map_or(Ok(()), |turn| self.conversation.transcript.append(turn, &[message]))
    }

    /// Makes one model call. The reply's text is streamed to the owner and collected in `said`.
    fn step(&mut self, model: &dyn Model, request: &Request, said: &mut String) -> Result<Reply> {
        if self.cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        let cx = self.context();
        let tokens = self.turn.tokens.saturating_add(prompt_tokens(request));
        if let Some(limit) = spending::limit_reached(&cx, self.turn.steps, tokens) {
            return Err(self.stopped_at(limit));
        }
        self.turn.steps += 1;
        let mut paths = (cx.audience() == Audience::Owner).then(|| RealPaths::new(cx.home().workspace()));
        let show = |text: String| (!text.is_empty()).then(|| (self.emit)(Event::Text { text, view: None }));
        let reply = spending::call_model(&cx, model, request, &mut |text| {
            said.push_str(text);
            show(paths.as_mut().map_or_else(|| text.to_owned(), |paths| paths.push(text)));
        });
        paths.map(RealPaths::finish).map(show);
        let reply = reply?;
        self.turn.turn_log.has_small_model = spending::is_small(&cx, model);
        self.count(&cx.into_call_log().spent);
        self.accept(reply)
    }

    /// Fails if `reply` is cut off, refused or unexpectedly empty. An empty one that is allowed becomes `NO_MORE`.
    fn accept(&self, reply: Reply) -> Result<Reply> {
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

    /// Tries to recover from a failed step, by shortening the history after an overflow or by moving to a fallback model after an
    /// outage. Returns whether the step should be tried again.
    ///
    /// The history holds the result of every call so far, so nothing is run twice.
    fn recover(&mut self, model: &dyn Model, error: &Error) -> Result<bool> {
        let recovered = match error.kind {
            ErrorKind::Overflow if self.compact_all(Some(model))? => {
                self.turn.trimming = Trimming::default();
                true
            }
            ErrorKind::Overflow => {
                let mut history = self.conversation.transcript.history(self.turn.settled_at)?;
                self.turn.trimming.shorten_all(&mut history)
            }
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
}
