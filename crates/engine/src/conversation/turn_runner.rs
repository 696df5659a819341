//! The [`TurnRunner`], which handles one input from start to end: it settles any open question, routes the message and
//! emits the events. Its other methods are in `local`, `agent`, `answer`, `arrival` and `compaction`.

use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::{Cancel, Message};
use guanjia_store::{Id, TurnId};
use guanjia_when::Lang;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Conversation;
use super::agent::{Trimming, TurnPrompt};
use crate::data::{erasure, maintenance};
use crate::gate::question::Answer;
use crate::gate::{CallResult, Gate, Outcome, TurnLog};
use crate::plugin::Context;
use crate::plugin::context::{Caller, Spent};
use crate::protocol::{Arguments, Audience, Choice, Event, Exposure, Input, MAX_MESSAGE_BYTES, RoutingPath, Status};
use crate::routing::router::{self, Local};
use crate::services::autostart;
use crate::services::focus::Focus;

/// A message and the state of the work on it. It is stored with any question to the owner, so that the work can resume
/// after the answer. A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// The id of its row in `turns`, once it has one. Subcommands get none.
    pub(crate) id: Option<TurnId>,
    pub(crate) text: String,
    pub(crate) lang: Option<Lang>,
    #[serde(rename = "ledger")]
    pub(crate) turn_log: TurnLog,
    pub(crate) steps: u64,
    pub(crate) tokens: u64,
    /// The position in the history at which the model or the earlier messages last changed. Thinking blocks up to here
    /// are no longer valid, and are not sent.
    pub(crate) settled_at: i64,
    /// The models that have had an outage during this turn.
    pub(crate) tried: Vec<String>,
    #[serde(default)]
    pub(crate) trimming: Trimming,
    /// The addresses of the pages that have been read.
    #[serde(default)]
    pub(crate) pages: Vec<String>,
    /// Set once the agent has the turn.
    #[serde(rename = "briefing")]
    pub(crate) turn_prompt: Option<TurnPrompt>,
}

/// Handles one [`Input`] of a conversation.
pub(crate) struct TurnRunner<'a> {
    pub(crate) conversation: &'a Conversation<'a>,
    pub(crate) cancel: &'a Cancel,
    pub(crate) emit: &'a dyn Fn(Event),
    pub(crate) turn: Turn,
    /// The rows of the model calls made so far, some of them before the turn had a row to tie them to.
    model_calls: Vec<Id<Spent>>,
    /// Whether a tool has answered the owner itself.
    pub(crate) has_answered: bool,
    /// The notes that have been shown under receipts so far, so that none is repeated.
    remarks: Vec<String>,
    /// Set while a sub-agent's calls are being made. It collects what would go into the history.
    pub(crate) sub_agents_messages: Option<Vec<Message>>,
}

impl<'a> TurnRunner<'a> {
    pub(super) fn new(conversation: &'a Conversation<'a>, cancel: &'a Cancel, emit: &'a dyn Fn(Event)) -> Self {
        Self {
            conversation,
            cancel,
            emit,
            turn: Turn::default(),
            model_calls: Vec::new(),
            has_answered: false,
            remarks: Vec::new(),
            sub_agents_messages: None,
        }
    }

    /// Handles `input` and the bookkeeping after it, and emits [`Event::Done`].
    pub(super) fn complete(mut self, input: Input) -> Status {
        let _span = tracing::debug_span!("input").entered();
        let status = self
            .maintain()
            .and_then(|()| self.handle(input))
            .unwrap_or_else(|error| self.report(error));
        let action = self.turn.turn_log.action;
        if let Some(turn) = self
            .turn
            .id
            .filter(|_| action.is_some() || !self.model_calls.is_empty())
        {
            self.warn_of(self.conversation.transcript.link(turn, action, &self.model_calls));
        }
        if let Some(action) = action {
            let assistant = self.conversation.assistant;
            self.warn_of(erasure::hide_after_turn(&self.context(), action));
            self.warn_of(assistant.store.back_up_daily(&assistant.executable));
        }
        // A store that cannot be read has been reported already.
        let _ = autostart::ensure(&self.context());
        (self.emit)(Event::Done { status });
        status
    }

    /// Runs any housekeeping that is due. A failure is reported, but only a damaged database stops the input.
    fn maintain(&mut self) -> Result<()> {
        match maintenance::run_due(&self.context()) {
            Err(error) if error.kind == ErrorKind::Damaged => return Err(error),
            Err(error) => _ = self.report(Error::new(error.kind, msg!("maintenance-failed", why = error.message))),
            Ok(()) => {}
        }
        Ok(())
    }

    fn handle(&mut self, input: Input) -> Result<Status> {
        match input {
            Input::Answer { question, yes } => self.press(question, if yes { Answer::Yes } else { Answer::No }),
            Input::Allow { question, calls } => self.press(question, Answer::Only(calls)),
            Input::Attached(text, content) => self
                .settle(None, Answer::Other)
                .and_then(|_| self.take_in(text, content)),
            Input::Spoken(recording, speaker) => self
                .settle(None, Answer::Other)
                .and_then(|_| self.listen(&recording, speaker)),
            Input::Unreadable => self.settle(None, Answer::Other).map(|_| Status::Failed),
            Input::Compact => self.settle(None, Answer::Other).and_then(|_| self.compact_on_request()),
            Input::Leave => self.abandon(),
            Input::Call(call) => {
                self.settle(None, Answer::Other)?;
                self.run_locally(&[call], None)
            }
            Input::Pick(calls) if Focus::load(&self.context())?.offers(&calls) => self.run_locally(&calls, None),
            Input::Pick(_) => Err(Error::new(ErrorKind::NotFound, msg!("question-closed"))),
            Input::Say(text) => {
                let fits = text.len() <= MAX_MESSAGE_BYTES;
                if let Some(call) = self.revision_in(&text)? {
                    self.settle(None, Answer::Revised)?;
                    return self.run_locally(&[call], None);
                }
                if let Some(status) = self.settle(None, if fits { Answer::of(&text) } else { Answer::Other })? {
                    return Ok(status);
                }
                self.hear(text, None)
            }
        }
    }

    /// Routes a new message: to a tool if it is understood without a model, otherwise to the classifier and the agent.
    pub(super) fn hear(&mut self, text: String, attached: Option<&[u8]>) -> Result<Status> {
        router::check_message(&text)?;
        self.conversation.follow_language_of(&text);
        self.conversation.assistant.config.refuse_secrets_in(&text)?;
        self.turn.text = text;
        let cx = self.context();
        let interjections: Vec<View> = cx
            .registry()
            .roles(Audience::Owner)
            .filter_map(|roles| roles.interjector?.interject(&cx, &self.turn.text))
            .collect();
        for view in &interjections {
            cx.tell(view.clone());
        }
        let local = if attached.is_some() {
            Local::Unknown
        } else {
            router::local(&cx, &self.turn.text, &Focus::load(&cx)?)?
        };
        let (refusal, doubt) = match local {
            Local::Found(found) => {
                // A pasted notice must not enter the history as the owner's own words.
                if cx
                    .registry()
                    .routes(cx.audience())
                    .any(|route| Some(route.name) == found.route && route.is_of_outside_text)
                {
                    self.turn.text = cx.say(msg!("arrival-notice"));
                }
                self.announce(found.path, found.route, found.args);
                return self.run_locally(&found.calls, Some((found.path, found.route)));
            }
            Local::Doubtful(error) => (Some(error), None),
            Local::Unsure(doubt) => (None, Some(doubt)),
            Local::Unknown => (None, None),
        };
        if self.conversation.assistant.model()?.is_some() {
            return self.consult(attached, doubt);
        }
        if let Some(doubt) = doubt.filter(|_| interjections.is_empty()) {
            return self.offer(doubt.into_choices());
        }
        self.announce(RoutingPath::None, None, Arguments::new());
        let noted = self
            .conversation
            .transcript
            .begin_turn(&cx, &self.turn.text, RoutingPath::None, None);
        // Whatever this was about, "it" no longer safely means what was shown before.
        let moved_on = || Focus::load(&cx)?.after(&[], false).save(&cx);
        self.warn_of(noted.and_then(|_| if refusal.is_none() { moved_on() } else { Ok(()) }));
        if !interjections.is_empty() {
            return Ok(Status::Ok);
        }
        Err(refusal.unwrap_or_else(|| Error::new(ErrorKind::NoModel, msg!("no-model"))))
    }

    /// Asks which of `choices` the message meant.
    pub(super) fn offer(&mut self, choices: Vec<Choice>) -> Result<Status> {
        let cx = self.context();
        self.announce(RoutingPath::None, None, Arguments::new());
        let noted = self
            .conversation
            .transcript
            .begin_turn(&cx, &self.turn.text, RoutingPath::None, None);
        self.warn_of(noted.map(drop));
        let offered = choices.iter().map(|choice| choice.calls.clone()).collect();
        Focus::load(&cx)?.offering(offered).save(&cx)?;
        self.show_choices(View::of(cx.say(msg!("choice-which"))), choices, msg!("choice-how"));
        Ok(Status::Incomplete)
    }

    /// Emits `choices`, numbered, between `opening` and a note on `how` to answer.
    pub(super) fn show_choices(&self, opening: View, choices: Vec<Choice>, how: Msg) {
        let row = |(index, choice): (usize, &Choice)| vec![format!("{}.", index + 1), choice.text.clone()];
        let view = opening
            .table(choices.iter().enumerate().map(row))
            .notes([self.context().say(how)]);
        (self.emit)(Event::Ask {
            id: None,
            text: view.plain(),
            view,
            calls: Vec::new(),
            choices,
        });
    }

    pub(crate) fn context(&self) -> Context<'a> {
        Context::new(
            self.conversation.assistant,
            self.conversation.caller(false, self.cancel, self.emit),
        )
    }

    /// The context in which the model's own calls are made.
    pub(crate) fn models_context(&self) -> Context<'a> {
        Context::new(
            self.conversation.assistant,
            self.conversation.caller(true, self.cancel, self.emit),
        )
    }

    pub(crate) fn gate<'b>(&'b mut self, by_model: bool, exposure: &'b Exposure) -> Gate<'b> {
        Gate {
            assistant: self.conversation.assistant,
            caller: Caller {
                message: &self.turn.text,
                ..self.conversation.caller(by_model, self.cancel, self.emit)
            },
            exposure,
            turn_log: &mut self.turn.turn_log,
        }
    }

    pub(crate) fn announce(&mut self, path: RoutingPath, route: Option<&str>, args: Arguments) {
        (self.emit)(Event::Route {
            path,
            route: route.map(str::to_owned),
            args,
        });
    }

    /// Adds the model calls in `spent` to the turn's totals, and emits a usage event for each.
    pub(crate) fn count(&mut self, spent: &[Spent]) {
        for Spent {
            id,
            model,
            usage,
            cost_usd,
        } in spent
        {
            self.model_calls.push(*id);
            self.turn.tokens = self.turn.tokens.saturating_add(usage.total());
            (self.emit)(Event::Usage {
                model: model.clone(),
                usage: *usage,
                cost_usd: *cost_usd,
            });
        }
    }

    /// Shows the owner a note from the program about the conversation itself.
    pub(crate) fn tell(&mut self, message: Msg) {
        let view = View::default().notes([self.context().say(message)]);
        (self.emit)(Event::answer(view));
    }

    /// Emits what a call used, its result and its receipt, and returns the result as a model would be told it.
    pub(crate) fn publish(&mut self, id: &str, name: &str, outcome: &Outcome) -> Arc<Value> {
        self.count(&outcome.call_log.spent);
        self.has_answered |= outcome.call_log.has_answered;
        for page in &outcome.call_log.pages {
            if !self.turn.pages.contains(page) {
                self.turn.pages.push(page.clone());
            }
        }
        let result = match &outcome.result {
            Ok(done) => done.data.clone(),
            Err(error) => Arc::new(
                self.conversation
                    .assistant
                    .catalog
                    .explain(&error.message, Lang::En)
                    .into(),
            ),
        };
        let is_error = outcome.result.is_err();
        (self.emit)(Event::ToolResult {
            id: id.to_owned(),
            name: name.to_owned(),
            is_error,
            result: result.clone(),
            problem: outcome
                .result
                .as_ref()
                .err()
                .map(|error| self.context().say(error.message.clone())),
        });
        if let Ok(CallResult {
            view,
            action: Some(action),
            ..
        }) = &outcome.result
        {
            let view = view.without_notes_among(&mut self.remarks);
            (self.emit)(Event::Receipt {
                action: *action,
                tool: name.to_owned(),
                text: view.plain(),
                view,
            });
        }
        result
    }

    /// Reports a failure of bookkeeping, which does not undo what the turn has done.
    pub(crate) fn warn_of(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.report(match error.kind {
                ErrorKind::Damaged => error,
                kind => Error::new(kind, msg!("bookkeeping-failed", why = error.message)),
            });
        }
    }

    pub(super) fn report(&mut self, error: Error) -> Status {
        let assistant = self.conversation.assistant;
        let error = assistant.recover_from(error);
        (self.emit)(Event::error(&error, &assistant.catalog, self.conversation.lang()));
        match error.kind {
            ErrorKind::Cancelled => Status::Cancelled,
            ErrorKind::Unanswered => Status::Unanswered,
            _ => Status::Failed,
        }
    }
}
