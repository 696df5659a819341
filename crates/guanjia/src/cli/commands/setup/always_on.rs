//! The part of `setup` that installs the service and connects chat apps.

use std::sync::Arc;
use std::time::Duration;

use guanjia_engine::chats::{CHANNELS, Contact, Role};
use guanjia_engine::config::keys;
use guanjia_engine::services::service_report::ServiceReport;
use guanjia_engine::{Call, Input};
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_models::Cancel;
use guanjia_plugins::chat_settings;
use serde_json::json;

use super::Guide;
use crate::chat::{self, Channel, ChannelContext, Line, Receiver};
use crate::cli::commands::service;
use crate::cli::interrupt::cancellable;
use crate::cli::{input, talk};

/// Long enough for a running service to reload its settings, or for the temporary webhook server to start listening.
const SETTLING: Duration = Duration::from_millis(1500);

impl Guide<'_> {
    pub(super) fn service(&mut self) -> Result<()> {
        let lasts = ServiceReport::of(&self.home).is_some_and(|report| !report.is_automatic);
        if !lasts && self.confirm(msg!("setup-service"))? {
            match service::install(self.environment) {
                Ok(said) => drop(self.out.view(&service::lines(self.environment, self.out.lang, said))),
                Err(error) => drop(self.out.fail(&error)),
            }
        }
        Ok(())
    }

    pub(super) fn channels(&mut self) -> Result<()> {
        while let Some(index) = self.pick(
            msg!("setup-channel"),
            &CHANNELS.map(|name| Msg::derived(format!("channel-{name}"))),
        )? {
            if let Err(error) = self.channel(CHANNELS[index]) {
                self.out.fail(&error);
            }
        }
        Ok(())
    }

    pub(super) fn channel(&mut self, name: &str) -> Result<()> {
        self.tell(Msg::derived(format!("setup-{name}")));
        if !self.ask_and_keep(&format!("{name}.token"), input::secret)? {
            return Ok(());
        }
        let link = ChannelContext::open(self.environment)?;
        let title = Msg::derived(format!("channel-{name}"));
        let Some(channel) = chat::open(name, &self.config, &link) else {
            return Ok(());
        };
        let bot = cancellable(|cancel| channel.whoami(cancel)).map_err(|failure| failure.error)?;
        self.tell(msg!("channel-works", name = title.clone(), bot = bot));
        if name == "line" && !self.line_webhook()? {
            return Ok(());
        }
        if self.config.get(keys::NOTIFY_CHANNEL) != Some(name) && self.confirm(msg!("setup-notify", name = title))? {
            self.config.write(&self.home, "notify.channel", Some(name))?;
        }
        self.service()?;
        self.tell(msg!("service-must-be-awake"));
        if Contact::all(link.store().db())?
            .iter()
            .any(|one| one.role == Role::Owner && one.address.channel == name)
        {
            self.tell(msg!("setup-paired", channel = name));
            return Ok(());
        }
        let assistant = guanjia_engine::Assistant::open(self.environment.dependencies_with(self.config.clone())?)?;
        let conversation = talk::one_shot(&assistant)?;
        conversation.speak(self.out.lang);
        let pair = Input::Call(Call::new("pair_channel", json!({"channel": name})));
        conversation.send(pair, &Cancel::new(), &mut |event| _ = self.out.plain(&event));
        Ok(())
    }

    /// Asks for the setting `key` and saves the answer. Returns whether the setting has a value afterwards.
    fn ask_and_keep(&mut self, key: &str, read: fn() -> Option<Result<String>>) -> Result<bool> {
        let enter = if self.config.by_name(key).is_some() {
            msg!("setup-keep-saved")
        } else {
            msg!("setup-skip")
        };
        let question = msg!(
            "setup-value",
            what = self.config.setting(key)?.description(),
            enter = enter
        );
        if let Some(value) = self.ask_for(key, question, read)? {
            self.config.write(&self.home, key, Some(&value))?;
            self.reload()?;
        }
        Ok(self.config.by_name(key).is_some())
    }

    /// Asks for LINE's channel secret and the tunnel's address, then has LINE test the webhook. Returns `false` if
    /// either setting was left empty.
    fn line_webhook(&mut self) -> Result<bool> {
        if !self.ask_and_keep("line.secret", input::secret)? {
            return Ok(false);
        }
        self.tell(msg!(
            "setup-line-tunnel",
            port = self.config.get(chat_settings::LINE_PORT)
        ));
        if !self.ask_and_keep("line.public_url", input::line)? {
            return Ok(false);
        }
        let Some(line) = Line::new(&self.config, &ChannelContext::open(self.environment)?) else {
            return Ok(false);
        };
        // If the service is not running, a temporary server receives the test. It refuses real messages, which it could
        // not answer.
        let only_tests: Receiver = Arc::new(|messages| {
            messages
                .is_empty()
                .then_some(())
                .ok_or_else(|| Error::new(ErrorKind::Service, msg!("service-not-running")))
        });
        let stop = Cancel::new();
        let has_service = self.home.service_is_running();
        let endpoint = std::thread::scope(|scope| {
            let listener = (!has_service).then(|| scope.spawn(|| line.listen(&only_tests, &stop)));
            std::thread::sleep(SETTLING);
            let proof = cancellable(|cancel| line.prove_webhook(cancel));
            stop.cancel();
            listener
                .and_then(|listener| listener.join().ok())
                .transpose()
                .and(proof)
        });
        self.tell(msg!(
            "setup-line-works",
            url = endpoint.map_err(|failure| failure.error)?,
            quota = self.config.get(chat_settings::LINE_MONTHLY_PUSHES)
        ));
        Ok(true)
    }
}
