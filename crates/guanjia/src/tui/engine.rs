//! The terminal interface's engine thread. It owns the assistant, runs the jobs that the screen thread sends, and
//! delivers reminders between them.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use guanjia_engine::config::keys;
use guanjia_engine::{Assistant, Call, Conversation, Event, FrontEnd, Input, Participant, Party, PromptFn, Steering};
use guanjia_messages::{Catalog, Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::Cancel;
use guanjia_store::ConversationId;
use serde_json::json;

use super::{Footer, Job, Task, Update, catalog};
use crate::environment::Environment;

const TICK: Duration = Duration::from_secs(1);

/// Why the engine thread stops serving the current conversation.
pub(super) enum Switch {
    /// Switch to the stored conversation with this id, or to a new one if `None`.
    Conversation(Option<ConversationId>),
    /// Continue the same conversation with this assistant, which has another model.
    Assistant(Box<Assistant>),
    Leave,
}

pub(super) struct Engine<'a> {
    pub(super) environment: &'a Environment,
    pub(super) assistant: &'a Assistant,
    pub(super) conversation: Conversation<'a>,
    catalog: &'a Catalog,
    updates: &'a Sender<Update>,
}

/// Serves `jobs` until the screen has gone, starting with the conversation `id` or a new one.
pub(super) fn run(
    environment: &Environment,
    mut assistant: Assistant,
    mut id: Option<ConversationId>,
    steering: &Steering,
    jobs: &Receiver<Job>,
    updates: &Sender<Update>,
) -> Result<()> {
    let catalog = catalog(&environment.registry);
    let mut is_shown = false;
    let mut lang = environment.lang;
    loop {
        assistant = assistant.with_editor(editor(environment, updates));
        let conversation = match id {
            Some(id) => Conversation::resume(&assistant, id)?,
            None => Conversation::start(
                &assistant,
                Participant {
                    party: Party::Owner,
                    front_end: FrontEnd::Terminal,
                },
            )?,
        };
        let conversation = conversation.steered_by(steering.clone());
        conversation.speak(lang);
        environment.opening.apply_to(&conversation)?;
        let engine = Engine {
            environment,
            assistant: &assistant,
            conversation,
            catalog: &catalog,
            updates,
        };
        if !is_shown {
            engine.show(id.is_none())?;
        }
        let switch = engine.serve(jobs);
        let current = engine.conversation.id()?;
        lang = engine.conversation.lang();
        match switch? {
            Switch::Conversation(next) => (id, is_shown) = (next, false),
            Switch::Assistant(next) => (assistant, id, is_shown) = (*next, Some(current), true),
            Switch::Leave => return Ok(()),
        }
    }
}

/// Builds the callback that opens the owner's editor, borrowing the terminal from the screen thread.
fn editor(environment: &Environment, updates: &Sender<Update>) -> PromptFn {
    let variables = environment.variables.clone();
    let updates = updates.clone();
    Box::new(move |text| {
        let variables = variables.clone();
        let text = text.to_owned();
        let (saved, wait) = mpsc::channel();
        drop(updates.send(Update::Lend(Box::new(move || {
            drop(saved.send(crate::editor::edit(&variables, &text)))
        }))));
        wait.recv().unwrap_or_else(|_| Err(Error::cancelled()))
    })
}

impl Engine<'_> {
    fn show(&self, is_new: bool) -> Result<()> {
        self.update(Update::Opened(self.conversation.past()?));
        if is_new {
            self.tell(View::default().notes([self.say(msg!("tui-welcome"))]));
            self.send(
                Input::Call(Call::new("list_todos", json!({"agenda": true, "when": "today"}))),
                &Cancel::new(),
            );
        } else {
            // A question that a crash left open is no longer on screen, so no yes may reach it.
            self.send(Input::Leave, &Cancel::new());
        }
        Ok(())
    }

    fn serve(&self, jobs: &Receiver<Job>) -> Result<Switch> {
        let mut has_warned = false;
        self.ready();
        loop {
            let mut show = |view: &View| self.tell(view.clone()) && self.update(Update::Ring);
            match self.conversation.deliver(&mut show) {
                Err(error) if error.kind == ErrorKind::Damaged => return Err(error),
                Err(error) if !std::mem::replace(&mut has_warned, true) => self.fail(&error),
                _ => {}
            }
            match jobs.recv_timeout(TICK) {
                Ok(Job(Task::Send(input), cancel)) => self.send(input, &cancel),
                Ok(Job(Task::Slash(line), cancel)) => match self.slash(&line, &cancel) {
                    Ok(Some(switch)) => return Ok(switch),
                    Ok(None) => {}
                    Err(error) => self.fail(&error),
                },
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    self.send(Input::Leave, &Cancel::new());
                    return Ok(Switch::Leave);
                }
            }
            self.ready();
        }
    }

    fn ready(&self) {
        let config = &self.assistant.config;
        let model = config.get(keys::MODEL_NAME).map(str::to_owned);
        let meter = model
            .as_ref()
            .and_then(|_| self.conversation.meter().ok())
            .unwrap_or_default();
        let lang = self.conversation.lang();
        let context_size = config.get(keys::MODEL_CONTEXT_TOKENS);
        self.update(Update::Ready(Footer {
            lang,
            model,
            meter,
            context_size,
        }));
    }

    pub(super) fn send(&self, input: Input, cancel: &Cancel) {
        self.conversation.send(input, cancel, &mut |event| {
            drop(self.updates.send(Update::Event(event)))
        });
    }

    /// Sends `update` to the screen thread. Returns `false` if that thread has ended.
    pub(super) fn update(&self, update: Update) -> bool {
        self.updates.send(update).is_ok()
    }

    pub(super) fn tell(&self, view: View) -> bool {
        self.update(Update::Event(Event::answer(view)))
    }

    pub(super) fn say(&self, message: Msg) -> String {
        self.catalog.say(&message, self.conversation.lang())
    }

    fn fail(&self, error: &Error) {
        self.update(Update::Event(Event::error(
            error,
            self.catalog,
            self.conversation.lang(),
        )));
    }
}
