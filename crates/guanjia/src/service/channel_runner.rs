//! Runs one chat channel inside the service, with one thread that listens and one that sends.

use std::sync::Arc;

use guanjia_engine::Config;
use guanjia_engine::chats::{Content, Incoming, inbox};

use super::shared::{ServiceEvent, Shared};
use super::worker::Worker;
use super::{sender, talk};
use crate::chat::{self, Channel, Receiver};

pub(super) struct ChannelRunner {
    name: &'static str,
    /// The channel's settings, as they were when it opened.
    settings: Vec<Option<String>>,
    pub(super) channel: Arc<dyn Channel>,
    pub(super) sender: Worker,
    _listener: Worker,
}

fn settings_of(name: &str, config: &Config) -> Vec<Option<String>> {
    let own = config
        .settings()
        .iter()
        .filter(|setting| setting.key.split('.').next() == Some(name));
    own.map(|setting| config.by_name(setting.key).map(str::to_owned))
        .collect()
}

impl ChannelRunner {
    pub(super) fn open(name: &'static str, config: &Config, shared: &Arc<Shared>) -> Option<Self> {
        let channel = chat::open(name, config, &shared.link)?;
        let listening = channel.clone();
        let receive = receiver(name, shared.clone());
        Some(Self {
            name,
            settings: settings_of(name, config),
            sender: sender::for_channel(shared, name, channel.clone()),
            _listener: Worker::supervised(shared, name.to_owned(), move |_, cancel| {
                listening.listen(&receive, cancel)
            }),
            channel,
        })
    }

    /// Whether the channel's settings in `config` are still those that it was opened with.
    pub(super) fn suits(&self, config: &Config) -> bool {
        self.settings == settings_of(self.name, config)
    }
}

/// Builds the callback that stores incoming messages in the inbox. An accepted `/stop` also interrupts its chat.
fn receiver(name: &'static str, shared: Arc<Shared>) -> Receiver {
    Arc::new(move |messages: Vec<Incoming>| {
        for incoming in messages {
            let stops =
                matches!(&incoming.content, Content::Text(text) if text == talk::STOP).then(|| incoming.chat.clone());
            let standing = inbox::receive(&shared.link.store(), incoming, &shared.settings().0)?;
            if let Some(chat) = standing.and(stops) {
                shared.signal(ServiceEvent::Interrupt(chat));
            }
        }
        shared.health(name, None);
        Ok(())
    })
}
