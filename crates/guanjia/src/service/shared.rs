//! The state that the service's threads share, and the events that they send to its main thread.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use guanjia_engine::chats::Address;
use guanjia_engine::config::Variables;
use guanjia_engine::{Assistant, Config, Dependencies, Registry, SharedState};
use guanjia_messages::{Error, Msg, Result};
use guanjia_store::{Clock, Store};
use guanjia_when::Lang;

use crate::chat::{ChannelContext, locked};

pub(super) enum ServiceEvent {
    Stop,
    /// The named part has failed with this error, or works. Like any event, this wakes the main loop, which then routes
    /// waiting messages at once.
    Health(String, Option<Error>),
    /// A message to send to the owner as a notice.
    Tell(Msg),
    /// Whatever is being done for this chat should stop.
    Interrupt(Address),
    /// The thread that answered this chat is ending.
    Answered(Address),
}

pub(super) struct Shared {
    pub(super) link: Arc<ChannelContext>,
    pub(super) variables: Variables,
    registry: Registry,
    kept: SharedState,
    locale: Lang,
    executable: PathBuf,
    settings: Mutex<Arc<(Config, Clock)>>,
    signals: Sender<ServiceEvent>,
}

impl Shared {
    pub(super) fn new(
        dependencies: &Dependencies,
        store: Store,
        variables: &Variables,
        signals: Sender<ServiceEvent>,
    ) -> Result<Arc<Self>> {
        let Dependencies {
            home,
            clock,
            config,
            registry,
            locale,
            executable,
            ..
        } = dependencies.clone();

        let link = ChannelContext::new(home, clock.clone(), store);
        let settings = Mutex::new(Arc::new((config, clock)));
        Ok(Arc::new(Self {
            link,
            variables: variables.clone(),
            registry,
            kept: SharedState::default(),
            locale,
            executable,
            settings,
            signals,
        }))
    }

    pub(super) fn settings(&self) -> Arc<(Config, Clock)> {
        locked(&self.settings).clone()
    }

    pub(super) fn renew(&self, config: &Config, clock: &Clock) {
        *locked(&self.settings) = Arc::new((config.clone(), clock.clone()));
    }

    /// Creates an assistant for the calling thread, with the current settings.
    pub(super) fn assistant(&self) -> Result<Assistant> {
        let (config, clock) = (*self.settings()).clone();
        let home = self.link.home.clone();
        let registry = self.registry.clone();
        let executable = self.executable.clone();
        let catalog = Rc::new(registry.catalog([crate::messages::MESSAGE_FILES]));
        let store = self.link.store().another(registry.schema(), &clock)?;
        let dependencies = Dependencies {
            home,
            clock,
            config,
            registry,
            catalog,
            locale: self.locale,
            executable,
        };
        Ok(Assistant::over(dependencies, store).sharing(self.kept.clone()))
    }

    /// Sends an event to the main thread. It is dropped if the service is stopping.
    pub(super) fn signal(&self, signal: ServiceEvent) {
        let _ = self.signals.send(signal);
    }

    pub(super) fn health(&self, part: &str, error: Option<Error>) {
        self.signal(ServiceEvent::Health(part.to_owned(), error));
    }
}
