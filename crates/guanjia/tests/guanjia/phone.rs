//! The fixture for chat apps: a running service, a fake of the app and a fake model, with the owner paired.

use crate::platforms::{Act, App, GROUP, Platform, Sender, Sent};
use crate::server::Server;
use crate::support::{Machine, Service, until};

pub const OWNER: Sender = Sender {
    user: 1,
    in_group: false,
    mentions_bot: false,
};
pub const GUEST: Sender = Sender { user: 2, ..OWNER };
pub const STRANGER: Sender = Sender { user: 3, ..OWNER };
pub const OWNER_IN_GROUP: Sender = Sender {
    in_group: true,
    mentions_bot: true,
    ..OWNER
};

pub struct Phone {
    pub service: Option<Service>,
    pub platform: Platform,
    pub model: Server,
    pub machine: Machine,
}

pub fn chat_of(sender: Sender) -> u32 {
    if sender.in_group { GROUP } else { sender.user }
}

pub fn all_text(heard: &[Sent]) -> String {
    heard.iter().map(|sent| sent.text.as_str()).collect()
}

impl Phone {
    /// A running service, with the owner paired.
    pub fn new(app: App) -> Self {
        Self::with(app, |_| {})
    }

    /// The same, on a machine that `prepare` has set up further.
    pub fn with(app: App, prepare: impl FnOnce(&mut Machine)) -> Self {
        let platform = Platform::start(app);
        let model = Server::start();
        let mut machine = Machine::with_model(&model);
        machine.set("LANG", "zh_TW.UTF-8").stub("notify-send");
        platform.point(&machine);
        prepare(&mut machine);
        for (key, value) in &platform.settings() {
            machine.ok(&format!("config set {key} {value}"));
        }
        let phone = Self {
            service: Some(machine.serve()),
            platform,
            model,
            machine,
        };
        phone.pair(OWNER, "owner");
        phone
    }

    pub fn code(&self, role: &str) -> String {
        self.machine
            .json(&format!("channel pair {} --role {role}", self.platform.name()))["code"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn pair(&self, sender: Sender, role: &str) {
        self.talk(sender, &self.code(role).to_lowercase(), "配對為");
    }

    #[track_caller]
    pub fn talk(&self, from: Sender, said: &str, expected: &str) -> Vec<Sent> {
        self.platform.act(from, Act::Say(said));
        self.platform.hear(chat_of(from), expected)
    }

    /// Shows that everything so far has been dealt with, and that nothing more was sent to anyone.
    #[track_caller]
    pub fn is_quiet(&self) {
        assert_eq!(self.talk(OWNER, "1234+1", "1235").len(), 1);
        until(|| {
            self.machine.count("SELECT count(*) FROM inbox WHERE body IS NOT NULL")
                + self.machine.count("SELECT count(*) FROM letters")
                == 0
        });
        assert!(
            self.platform.state().sent.is_empty(),
            "{:?}",
            self.platform.state().sent
        );
    }

    /// Kills the service, and starts it again at `time`.
    pub fn restart_at(&mut self, time: &str) {
        self.service = None;
        self.service = Some(self.machine.at(time).serve());
    }
}
