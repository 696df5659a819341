//! A [`Conversation`] is what a front end talks to: it takes an [`Input`] and emits [`Event`]s. Its history and open
//! question are in the store, so any process can carry it on. Each input is handled by a `TurnRunner`.

mod agent;
mod answer;
mod arrival;
pub(crate) mod compaction;
mod local;
mod past;
mod real_paths;
mod turn_runner;

use std::cell::{Cell, RefCell};

use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use guanjia_models::Cancel;
use guanjia_store::{ConversationId, UnixTime};
use guanjia_when::Lang;

use crate::outbox;
use crate::plugin::context::Caller;
use crate::plugin::{Assistant, Context};
use crate::protocol::{
    Address, Audience, Event, FrontEnd, Input, ONE_SHOT, Participant, Party, Status, Steering, TokenLimit,
};
use crate::routing::{Explanation, Preview, router};
use crate::services::files::{Allowance, checked_folder};
use crate::transcript::Transcript;

pub use past::{Meter, Past};
pub use real_paths::real_paths;
pub(crate) use turn_runner::TurnRunner;

/// One conversation.
pub struct Conversation<'a> {
    pub(crate) assistant: &'a Assistant,
    pub(crate) transcript: Transcript<'a>,
    /// The key under which its undo history, focus and drafts are kept. The owner's one-shot commands all share one.
    scope: String,
    /// The language of the last message that had one.
    lang: Cell<Lang>,
    pub(crate) chat: Option<Address>,
    /// The most tokens that one turn may use. With `None`, the setting `agent.max_tokens` applies.
    pub(crate) max_tokens: Option<TokenLimit>,
    /// When the current message was written, if it was delayed. Words such as "tomorrow" are counted from then.
    written_at: Cell<Option<UnixTime>>,
    /// The id of the last desktop notice that this conversation has repeated.
    echoed: Cell<Option<i64>>,
    /// What the owner has typed while the agent works.
    pub(crate) steering: Steering,
}

impl<'a> Conversation<'a> {
    /// Starts a new conversation, with no history and no exposure to outside text.
    pub fn start(assistant: &'a Assistant, participant: Participant) -> Result<Self> {
        Self::over(assistant, Transcript::new(assistant, participant))
    }

    /// Carries on the stored conversation with this id.
    pub fn resume(assistant: &'a Assistant, id: ConversationId) -> Result<Self> {
        Self::over(assistant, Transcript::load(assistant, id)?)
    }

    /// Carries on the owner's latest conversation in a terminal.
    pub fn resume_latest(assistant: &'a Assistant) -> Result<Self> {
        let none = || Error::new(ErrorKind::NotFound, msg!("conversation-none"));
        Self::resume(assistant, assistant.conversations(1)?.pop().ok_or_else(none)?.id)
    }

    fn over(assistant: &'a Assistant, transcript: Transcript<'a>) -> Result<Self> {
        let shares_scope = matches!(
            transcript.participant,
            Participant {
                party: Party::Owner,
                front_end: FrontEnd::OneShot | FrontEnd::Script
            }
        );
        let scope = if shares_scope {
            ONE_SHOT.to_owned()
        } else {
            format!("conversation {}", transcript.id()?)
        };
        let lang = match transcript.participant.party {
            Party::Owner => assistant.owners_lang(),
            _ => assistant.config.language().unwrap_or(assistant.locale),
        };
        Ok(Self {
            assistant,
            transcript,
            scope,
            lang: Cell::new(lang),
            chat: None,
            max_tokens: None,
            written_at: Cell::new(None),
            echoed: Cell::new(None),
            steering: Steering::default(),
        })
    }

    /// Has the agent take the messages in `steering` into account between its steps.
    pub fn steered_by(self, steering: Steering) -> Self {
        Self { steering, ..self }
    }

    /// Opens the folder `named` for this conversation. The owner has thereby said yes to the first write there.
    pub fn work_in(&self, named: &str) -> Result<()> {
        let cancel = Cancel::new();
        let cx = self.context(&cancel);
        let folder = checked_folder(&cx, named)?;
        Allowance::open(&cx, &folder)?;
        Allowance::note_yes(&cx, &folder)
    }

    /// Lets this conversation's commands run unasked, as far as a grant can cover them.
    pub fn allow_commands(&self) -> Result<()> {
        Allowance::change(&self.context(&Cancel::new()), |allowance| {
            allowance.runs_commands = true
        })
    }

    /// Its id in the store.
    pub fn id(&self) -> Result<ConversationId> {
        self.transcript.id()
    }

    /// Returns the language in which it currently answers.
    pub fn lang(&self) -> Lang {
        self.lang.get()
    }

    /// Deals with `input`, passing each event to `emit` as it happens. The last is [`Event::Done`].
    pub fn send(&self, input: Input, cancel: &Cancel, emit: &mut dyn FnMut(Event)) -> Status {
        let emit = RefCell::new(emit);
        TurnRunner::new(self, cancel, &|event| emit.borrow_mut()(event)).complete(input)
    }

    /// Works out how `sentence` would be routed, without running it. The classifier is asked only if `cancel` is given.
    pub fn explain(&self, sentence: &str, cancel: Option<&Cancel>) -> Result<Explanation> {
        self.follow_language_of(sentence);
        router::explain(
            &self.context(cancel.unwrap_or(&Cancel::new())),
            &self.transcript,
            sentence,
            cancel.is_some(),
        )
    }

    /// What sending `sentence` would do, as far as that is known without a model. Nothing is run.
    pub fn preview(&self, sentence: &str) -> Result<Preview> {
        self.follow_language_of(sentence);
        Preview::of(&self.context(&Cancel::new()), sentence)
    }

    /// Whether it is the owner's, and not in a chat app.
    pub fn is_owners_outside_chat(&self) -> bool {
        let participant = &self.transcript.participant;
        participant.party == Party::Owner && participant.front_end != FrontEnd::ChatApp
    }

    /// The tools that whoever is speaking may call.
    pub fn tools(&self) -> Vec<guanjia_models::ToolSpec> {
        crate::gate::tools(&self.context(&Cancel::new()))
            .map(|(_, tool)| tool.spec())
            .collect()
    }

    /// Whether `call` can be prepared, which means that its tool accepts the arguments. Nothing is run.
    pub fn accepts(&self, call: &crate::protocol::Call) -> bool {
        crate::gate::prepare(&self.context(&Cancel::new()), call).is_ok()
    }

    /// Passes the owner's waiting notices to `show`, which returns whether it could show each. If the service is not
    /// running, this first runs the plugins' ticks.
    pub fn deliver(&self, show: &mut dyn FnMut(&View) -> bool) -> Result<()> {
        if self.transcript.participant.party != Party::Owner {
            return Ok(());
        }
        let cancel = Cancel::new();
        let cx = self.context(&cancel);
        let mut ticked = Ok(());
        if !cx.service_is_running() {
            for ticker in cx.registry().roles(Audience::Owner).filter_map(|roles| roles.ticker) {
                // One plugin's failure must not hold up another's reminders.
                ticked = ticked.and(ticker.tick(&cx));
            }
        }
        let outcome = outbox::drain(&cx, &self.echoed, show).and(ticked);
        outcome.map_err(|error| self.assistant.recover_from(error))
    }

    /// Answers in the language of `words` from now on, unless the owner has fixed one.
    pub fn follow_language_of(&self, words: &str) {
        self.speak(text::language_of(words).unwrap_or(self.lang()));
    }

    /// Sets the time at which the following messages were written, from which words such as "tomorrow" are
    /// counted. `None` means the current time.
    pub fn read_times_as_of(&self, written_at: Option<UnixTime>) {
        self.written_at.set(written_at);
    }

    /// Answers in `lang` from now on, unless the owner has fixed another.
    pub fn speak(&self, lang: Lang) {
        self.lang.set(self.assistant.config.language().unwrap_or(lang));
    }

    pub(crate) fn caller<'b>(&'b self, by_model: bool, cancel: &'b Cancel, emit: &'b dyn Fn(Event)) -> Caller<'b> {
        Caller {
            party: &self.transcript.participant.party,
            by_model,
            scope: &self.scope,
            conversation: Some(&self.transcript),
            chat: self.chat.as_ref(),
            max_tokens: self.max_tokens,
            message: "",
            written_at: self.written_at.get(),
            front_end: self.transcript.participant.front_end,
            lang: self.lang(),
            cancel,
            emit,
        }
    }

    pub(crate) fn context<'b>(&'b self, cancel: &'b Cancel) -> Context<'b> {
        Context::new(self.assistant, self.caller(false, cancel, &|_| {}))
    }
}
