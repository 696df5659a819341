//! The threads of the web app: its server, and the sender of Web Push. They run while a browser is paired or invited.

use std::sync::Arc;

use guanjia_engine::Config;
use guanjia_engine::chats::{PUSH, SendFailure};
use guanjia_engine::config::keys;
use guanjia_layout::chat::{plain, runs};
use guanjia_messages::{Error, Result};
use guanjia_models::Http;

use super::sender;
use super::shared::Shared;
use super::worker::Worker;
use crate::chat::Failure;
use crate::web;

pub(super) const PART: &str = "app";

pub(super) struct WebRunner {
    pub(super) port: u16,
    /// The settings that it was started with.
    settings: (u64, Option<String>),
    _server: Worker,
}

fn settings_in(config: &Config) -> (u64, Option<String>) {
    (config.get(keys::APP_PORT), config.get(keys::APP_URL).map(str::to_owned))
}

impl WebRunner {
    pub(super) fn start(shared: &Arc<Shared>, config: &Config) -> Result<Self> {
        let settings = settings_in(config);
        let home = shared.link.home.clone();
        let (listener, port) = web::listen(&home, settings.0 as u16)?;
        let (shared, public) = (shared.clone(), settings.1.clone());
        let server = Worker::spawn(move |cancel| {
            let own = shared.clone();
            let served = web::serve(
                listener,
                home,
                public.as_deref(),
                Box::new(move || {
                    let assistant = own.assistant()?;
                    assistant.store().cache_little()?;
                    Ok(assistant)
                }),
                cancel,
            );
            shared.health(PART, served.err().map(|error| Error::io(PART.as_ref(), &error)));
        });
        Ok(Self {
            port,
            settings,
            _server: server,
        })
    }

    pub(super) fn suits(&self, config: &Config) -> bool {
        self.settings == settings_in(config)
    }
}

/// Starts the thread that pushes notices. A notice that it cannot deliver moves on to the next channel at once.
pub(super) fn push_sender(shared: &Arc<Shared>) -> Worker {
    let client = Http::default();
    sender::spawn(shared, PUSH, move |shared, queued, cancel| {
        let words = plain(&runs(&queued.outgoing_message));
        web::push::send(&shared.link.home, &client, &words, cancel)
            .map_err(|error| Failure::new(SendFailure::Permanent, error))
    })
}
