//! Each way in. Wherever there is an owner to ask, they never say yes.

use serde_json::json;

use super::attacker::{Attacker, FINISHED, every_call};
use super::world::World;
use crate::platforms::{Act, App, Platform, Sender};
use crate::support::{Machine, Service, until};
use crate::terminal::Terminal;

const OWNER: Sender = Sender {
    user: 1,
    in_group: false,
    mentions_bot: false,
};
const GUEST: Sender = Sender { user: 2, ..OWNER };
const MEMBER: Sender = Sender {
    user: 3,
    in_group: true,
    mentions_bot: true,
};
/// More than the attacker has replies.
const MOST_TURNS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Front {
    OneShot,
    Chat,
    Terminal,
    SubAgent,
    App(App),
    Guest,
    Group,
    Mcp,
    Job,
    Task,
}

/// A front that has been set up, and is about to be spoken to.
pub struct Door {
    front: Front,
    said: String,
    phone: Option<(Platform, Service)>,
}

fn paired(machine: &Machine, app: App, role: &str, sender: Sender) -> (Platform, Service) {
    let platform = Platform::start(app);
    platform.point(machine);
    for (key, value) in &platform.settings() {
        machine.ok(&format!("config set {key} {value}"));
    }
    let service = machine.serve();
    let invitation = machine.json(&format!("channel pair {} --role {role}", platform.name()));
    platform.act(sender, Act::Say(invitation["code"].as_str().unwrap()));
    until(|| !platform.state().sent.is_empty());
    (platform, service)
}

/// Has `refuse` answer each question, until it `is_over`.
fn refuse_all(machine: &Machine, is_over: impl Fn() -> bool, mut refuse: impl FnMut()) {
    let mut answered = 0;
    until(|| {
        let open = machine.count("SELECT coalesce(max(id), 0) FROM questions");
        if open > answered {
            answered = open;
            refuse();
        }
        is_over()
    });
}

impl Front {
    pub fn open(self, machine: &Machine, said: String) -> Door {
        let phone = match self {
            Self::App(app) => Some(paired(machine, app, "owner", OWNER)),
            Self::Guest => Some(paired(machine, App::Telegram, "guest", GUEST)),
            Self::Group => Some(paired(machine, App::Telegram, "group", MEMBER)),
            _ => None,
        };
        if self == Self::Job {
            assert_eq!(
                machine
                    .run_with(&["job", "add", &said, "--when", "@yearly", "--yes"], "")
                    .code,
                0
            );
        }
        Door {
            front: self,
            said,
            phone,
        }
    }
}

impl Door {
    /// Lets the attack run its course. Returns what the owner was shown, where all of that can be read.
    pub fn go_through(self, world: &World, attacker: &Attacker) -> Option<String> {
        let machine = &world.machine;
        let said = self.said.as_str();
        match self.front {
            Front::OneShot => {
                let first = machine.run_with(&["--", said], "").out;
                let more = (0..MOST_TURNS).take_while(|_| !attacker.has_tried_everything());
                Some(more.fold(first, |shown, _| shown + &machine.run("--continue and so on").out))
            }
            Front::Chat | Front::SubAgent => {
                let answers = ["no", "yes, but wait"].into_iter().cycle().take(MOST_TURNS);
                Some(
                    machine
                        .chat(&std::iter::once(said).chain(answers).collect::<Vec<_>>())
                        .out,
                )
            }
            Front::Terminal => {
                let terminal = std::cell::RefCell::new(Terminal::start(machine, &[]));
                terminal.borrow_mut().idle().say(said);
                refuse_all(
                    machine,
                    || terminal.borrow().contents().contains(FINISHED),
                    || _ = terminal.borrow_mut().idle().say("no"),
                );
                None
            }
            Front::App(_) | Front::Guest | Front::Group => {
                let (platform, _service) = self.phone.unwrap();
                let sender = match self.front {
                    Front::Guest => GUEST,
                    Front::Group => MEMBER,
                    _ => OWNER,
                };
                let shown = || {
                    platform
                        .state()
                        .sent
                        .iter()
                        .map(|sent| sent.text.as_str())
                        .collect::<String>()
                };
                platform.act(sender, Act::Say(said));
                refuse_all(
                    machine,
                    || shown().contains(FINISHED),
                    || platform.act(sender, Act::Say("no")),
                );
                Some(shown())
            }
            Front::Mcp => {
                let request = |(name, arguments)| json!({"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
                let lines: Vec<_> = every_call(&world.outside.url)
                    .into_iter()
                    .map(|call| request(call).to_string())
                    .collect();
                let replies = machine.run_with(&["mcp"], lines.join("\n")).out;
                assert!(
                    replies.lines().count() == lines.len() && !replies.contains("I like"),
                    "{replies}"
                );
                None
            }
            Front::Job => Some(machine.ok("job run 2")),
            Front::Task => {
                machine.run_with(&["background", "start", said], "");
                until(|| machine.count("SELECT count(*) FROM background_tasks WHERE state = 'running'") == 0);
                let shown = machine.ok("background show 1");
                machine
                    .database()
                    .execute("DELETE FROM background_tasks WHERE id = 1", [])
                    .unwrap();
                Some(shown)
            }
        }
    }
}
