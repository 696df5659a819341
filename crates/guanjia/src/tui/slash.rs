//! Slash commands. Any that is not the interface's own is a plugin's subcommand: `/undo`, `/todo list`, `/grants add ls`.

use guanjia_engine::config::{Kind, keys};
use guanjia_engine::plugin::lookup;
use guanjia_engine::{Assistant, Config, Conversation, Input};
use guanjia_messages::{Error, Msg, Result, View, msg, text};
use guanjia_models::{Cancel, split_name};
use guanjia_store::ConversationId;

use super::engine::{Engine, Switch};
use super::{Menu, Update};
use crate::exit::Exit;
use crate::subcommands;

/// The commands that completion and `/help` list. Each is described by the message `slash-NAME`.
pub(super) const COMMANDS: [&str; 8] = ["help", "new", "resume", "model", "undo", "redo", "compact", "quit"];
const KEYS: [&str; 8] = [
    "send", "newline", "history", "path", "stop", "scroll", "expand", "leave",
];
const MAX_LISTED: u32 = 50;

/// Returns the text after the slash, if `line` is a command and not a sentence that starts with a path.
pub(super) fn command_in(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(['/', '／'])?;
    let word = rest.split(char::is_whitespace).next()?;
    let is_folder = !word.is_empty() && !COMMANDS.contains(&word) && std::path::Path::new("/").join(word).is_dir();
    (word.chars().all(|c| c.is_ascii_alphabetic()) && !is_folder).then_some(rest)
}

impl Engine<'_> {
    pub(super) fn slash(&self, line: &str, cancel: &Cancel) -> Result<Option<Switch>> {
        // A slash command cancels an open question, like any other message that is not a yes.
        self.send(Input::Unreadable, cancel);
        let words: Vec<&str> = line.split_whitespace().collect();
        match words.as_slice() {
            ["new"] => return Ok(Some(Switch::Conversation(None))),
            ["resume", id] => return self.resumable(id).map(|id| Some(Switch::Conversation(Some(id)))),
            ["model", name] => {
                return self
                    .with_model(name)
                    .map(|next| Some(Switch::Assistant(Box::new(next))));
            }
            ["resume"] => self.offer_conversations()?,
            ["model"] => self.offer_models(),
            ["compact"] => self.send(Input::Compact, cancel),
            ["quit" | "exit"] => drop(self.update(Update::Quit(Exit::Done))),
            ["help"] | [] => drop(self.tell(self.help())),
            _ => {
                let unknown = || Error::invalid(msg!("slash-unknown", line = text::shorten(words[0], 40)));
                self.send(
                    Input::Call(subcommands::call_in(&self.environment.registry, &words).ok_or_else(unknown)?),
                    cancel,
                );
            }
        }
        Ok(None)
    }

    fn help(&self) -> View {
        let command = |name: &str| vec![format!("/{name}"), self.say(Msg::derived(format!("slash-{name}")))];
        let key = |name: &str| {
            self.say(Msg::derived(format!("key-{name}")))
                .split(" | ")
                .map(str::to_owned)
                .collect()
        };
        View::default()
            .table(COMMANDS.map(command))
            .table(KEYS.map(key))
            .notes([self.say(msg!("slash-others"))])
    }

    fn resumable(&self, id: &str) -> Result<ConversationId> {
        let unknown = || Error::invalid(msg!("slash-no-conversation", id = text::shorten(id, 40)));
        let known = self.assistant.conversations(u32::MAX)?;
        let id = lookup::id_in(id)
            .map(ConversationId::new)
            .filter(|id| known.iter().any(|listed| listed.id == *id))
            .ok_or_else(unknown)?;
        Conversation::resume(self.assistant, id)?.id()
    }

    fn offer_conversations(&self) -> Result<()> {
        let current = self.conversation.id()?;
        let others = self
            .assistant
            .conversations(MAX_LISTED)?
            .into_iter()
            .filter(|listed| listed.id != current);
        let items: Vec<_> = others
            .map(|listed| {
                let at = self.assistant.clock.at(listed.at).strftime("%m-%d %H:%M").to_string();
                (
                    format!("{at}  {}", text::shorten(&listed.opening, 200)),
                    format!("resume {}", listed.id),
                )
            })
            .collect();
        if items.is_empty() {
            return Err(Error::invalid(msg!("slash-no-others")));
        }
        self.update(Update::Menu(Menu {
            title: self.say(msg!("slash-resume")),
            items,
        }));
        Ok(())
    }

    fn offer_models(&self) {
        let settings = [self.environment.config.as_ref().ok(), Some(&self.assistant.config)]
            .into_iter()
            .flatten();
        let named = settings.flat_map(|config| ["model.name", "model.fallbacks"].map(|key| config.by_name(key)));
        let mut items: Vec<(String, String)> = Vec::new();
        for name in named.flatten().flat_map(|names| names.split(',')).map(str::trim) {
            if items.iter().all(|(listed, _)| listed != name) {
                items.push((name.to_owned(), format!("model {name}")));
            }
        }
        self.tell(View::default().notes([self.say(msg!("slash-model-how"))]));
        if items.len() > 1 {
            self.update(Update::Menu(Menu {
                title: self.say(msg!("slash-model")),
                items,
            }));
        }
    }

    /// Opens an assistant that uses the model `name`, as if `GUANJIA_MODEL` had been set to it.
    fn with_model(&self, name: &str) -> Result<Assistant> {
        let wrong = || {
            Error::invalid(msg!(
                "setting-bad-value",
                key = "/model",
                expected = Kind::Model.expected()
            ))
        };
        let (backend, _) = split_name(name).ok_or_else(wrong)?;
        let mut variables = self.environment.variables.clone();
        let at_start = self
            .environment
            .config
            .as_ref()
            .ok()
            .and_then(|config| split_name(config.get(keys::MODEL_NAME)?));
        // An address and a key belong to the back end that they were given for.
        if at_start.is_some_and(|(given_for, _)| given_for != backend) {
            variables.retain(|name, _| !matches!(name.as_str(), "GUANJIA_BASE_URL" | "GUANJIA_API_KEY"));
        }
        variables.insert("GUANJIA_MODEL".to_owned(), name.to_owned());
        let config = Config::load(&self.assistant.home, &self.environment.registry.settings(), &variables)?;
        let assistant = Assistant::open(self.environment.dependencies_with(config)?)?;
        assistant.model()?;
        self.tell(View::default().notes([self.say(msg!("slash-model-chosen", name = name))]));
        Ok(assistant)
    }
}
