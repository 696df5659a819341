//! Telegram, Discord and LINE behind the [`Channel`] trait. A channel only translates to and from its platform's API.
//! The engine decides whose messages are accepted and what is stored.

mod api;
mod discord;
mod line;
mod telegram;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use guanjia_engine::Config;
use guanjia_engine::chats::{Button, Incoming, QueuedMessage, SendFailure};
use guanjia_layout::chat::{Chunk, Run};
use guanjia_messages::{Error, Msg, Result};
use guanjia_models::{Cancel, Http};
use guanjia_store::{Clock, Home, Store};

use crate::environment::Environment;

pub(crate) use line::Line;

/// A callback that stores incoming messages. Any call, even with no messages, also reports that the channel works.
pub(crate) type Receiver = Arc<dyn Fn(Vec<Incoming>) -> Result<()> + Send + Sync>;

/// A connection to one chat platform.
pub(crate) trait Channel: Send + Sync {
    /// Checks the token and returns the bot's name.
    fn whoami(&self, cancel: &Cancel) -> Result<String, Failure>;

    /// Hands messages to `receive` until it fails or is cancelled.
    fn listen(&self, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure>;

    /// Whether `text` can go as one message.
    fn fits(&self, text: &[Run]) -> bool;

    /// The size of the largest file that the channel can send, which is 0 if it can send none.
    fn max_file_bytes(&self) -> u64;

    /// The most chunks that one request can carry.
    fn chunks_per_request(&self) -> usize {
        1
    }

    /// Sends the next `chunks` of `queued` in one request, with `buttons` under them.
    fn send(
        &self,
        queued: &QueuedMessage,
        chunks: &[Chunk],
        buttons: &[Button],
        cancel: &Cancel,
    ) -> Result<(), Failure>;

    /// Shows a typing indicator in `chat` for at least five seconds.
    fn show_typing(&self, chat: &str, cancel: &Cancel) -> Result<(), Failure>;

    /// Fetches the file that a message referred to.
    fn download(&self, reference: &str, cancel: &Cancel) -> Result<Vec<u8>, Failure>;

    /// Takes the pending warning for the owner, if any. Each warning is returned once.
    fn take_warning(&self) -> Option<Msg> {
        None
    }
}

/// What all channels share.
pub(crate) struct ChannelContext {
    pub(crate) home: Home,
    pub(crate) clock: Clock,
    http: Http,
    store: Mutex<Store>,
}

impl ChannelContext {
    /// Opens a context for use outside the service, as in `setup`.
    pub(crate) fn open(environment: &Environment) -> Result<Arc<Self>> {
        Ok(Self::new(
            environment.home.clone()?,
            environment.clock()?,
            environment.open()?.into_store(),
        ))
    }

    pub(crate) fn new(home: Home, clock: Clock, store: Store) -> Arc<Self> {
        Arc::new(Self {
            home,
            clock,
            http: Http::default(),
            store: Mutex::new(store),
        })
    }

    pub(crate) fn store(&self) -> MutexGuard<'_, Store> {
        locked(&self.store)
    }
}

/// Locks a mutex, ignoring poisoning. No lock here guards state that a panic could leave half updated.
pub(crate) fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Opens the channel called `name`, if it has a token and its settings are valid.
pub(crate) fn open(name: &str, config: &Config, context: &Arc<ChannelContext>) -> Option<Arc<dyn Channel>> {
    config.require(name).ok()?;
    Some(match name {
        "telegram" => Arc::new(telegram::Telegram::new(config, context)?),
        "discord" => Arc::new(discord::Discord::new(config, context)?),
        "line" => Arc::new(Line::new(config, context)?),
        _ => return None,
    })
}

/// Why a channel could not do something.
pub(crate) struct Failure {
    pub(crate) error: Error,
    pub(crate) failure_kind: SendFailure,
    /// How long the platform has asked us to wait.
    pub(crate) wait: Option<Duration>,
}

impl Failure {
    pub(crate) fn new(failure_kind: SendFailure, error: Error) -> Self {
        Self {
            error,
            failure_kind,
            wait: None,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(SendFailure::Temporary, error)
    }
}

/// Returns the length of `text` in UTF-16 units, which is how the platforms count it.
fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
