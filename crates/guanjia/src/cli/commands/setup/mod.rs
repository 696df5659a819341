//! `guanjia setup`: asks about the language, place, model, alias, service, chat apps and connections.
//! Pressing Enter alone leaves a setting unchanged.

mod always_on;
mod connections;
mod speech;

use std::path::PathBuf;

use guanjia_engine::chats::CHANNELS;
use guanjia_engine::gate::question::is_yes;
use guanjia_engine::services::places;
use guanjia_engine::{Assistant, Check, Config};
use guanjia_messages::{Error, Msg, Result, View, msg, msg_id};
use guanjia_models::{Backend, Program};
use guanjia_plugins::weather_settings;
use guanjia_store::Home;
use guanjia_when::Lang;

use super::alias::Alias;
use super::{BuiltIn, Environment, Exit, Output, doctor};
use crate::cli::input;
use crate::cli::interrupt::cancellable;

const MAX_OLLAMA_MODELS: usize = 8;
const MAX_MODELS_LISTED: usize = 20;
/// Parts of the names of models that cannot chat.
const NOT_FOR_CHAT: [&str; 8] = [
    "embed",
    "whisper",
    "tts",
    "transcribe",
    "image",
    "dall-e",
    "moderation",
    "realtime",
];
const HOSTED: [(Backend, &str); 2] = [
    (Backend::Anthropic, "claude-sonnet-5-6"),
    (Backend::OpenAi, "gpt-6-luna"),
];

/// The word for setting up voice notes alone.
const SPEECH: &str = "speech";

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "setup",
    arguments: |command| {
        command.arg(
            clap::Arg::new("channel")
                .value_name("CHANNEL")
                .value_parser([&CHANNELS[..], &[SPEECH]].concat()),
        )
    },
    run: |environment, out, given| {
        let mut guide = Guide {
            environment,
            out,
            home: environment.home.clone()?,
            config: environment.config.clone()?,
        };
        if let Some(name) = given.get_one::<String>("channel") {
            let outcome = if name == SPEECH {
                guide.speech()
            } else {
                guide.channel(name)
            };
            return outcome.map(|()| Exit::Done);
        }
        guide.language()?;
        guide.place()?;
        guide.model()?;
        guide.alias()?;
        guide.service()?;
        guide.channels()?;
        guide.connections()?;
        guide.speech()?;
        guide.tell(msg!("setup-done"));
        Ok(Exit::Done)
    },
};

/// The model's name, address, API key and program, as pairs of setting key and value.
type ModelSettings = Vec<(&'static str, Option<String>)>;

/// The state of one run of the setup dialogue.
struct Guide<'a> {
    environment: &'a Environment,
    out: &'a mut Output,
    home: Home,
    config: Config,
}

/// One entry in the menu of models. If `model` is `None`, the owner is asked for its name.
struct Choice {
    label: Msg,
    backend: &'static str,
    model: Option<String>,
    /// The model name to use if the owner gives none.
    usual: Option<&'static str>,
    program: Option<(Program, PathBuf)>,
    base_url: Option<String>,
    needs_url: bool,
    needs_key: bool,
}

impl Choice {
    fn new(label: Msg, backend: &'static str) -> Self {
        Self {
            label,
            backend,
            model: None,
            usual: None,
            program: None,
            base_url: None,
            needs_url: false,
            needs_key: false,
        }
    }
}

impl Guide<'_> {
    fn say(&self, message: &Msg) -> String {
        self.environment.catalog.say(message, self.out.lang)
    }

    fn tell(&mut self, message: Msg) {
        self.out.view(&View::of(self.say(&message)));
    }

    /// Asks `question` and returns the answer, or `None` for a bare Enter or the end of input.
    fn ask(&mut self, question: Msg, read: fn() -> Option<Result<String>>) -> Result<Option<String>> {
        self.out.raw(&format!("\n{}\n> ", self.say(&question)));
        Ok(read().transpose()?.filter(|answer| !answer.is_empty()))
    }

    fn confirm(&mut self, question: Msg) -> Result<bool> {
        Ok(self.ask(question, input::line)?.is_some_and(|answer| is_yes(&answer)))
    }

    /// Shows a numbered menu and returns the index of the option that the owner picks.
    fn pick(&mut self, question: Msg, options: &[Msg]) -> Result<Option<usize>> {
        let lines: Vec<String> = (1..)
            .zip(options)
            .map(|(number, option)| format!("  {number}. {}", self.say(option)))
            .collect();
        let mut question = msg!("setup-pick", question = question, options = lines);
        while let Some(answer) = self.ask(question, input::line)? {
            match guanjia_engine::plugin::lookup::id_in(&answer).and_then(|number| usize::try_from(number).ok()) {
                Some(number @ 1..) if number <= options.len() => return Ok(Some(number - 1)),
                _ => question = msg!("setup-pick-again", count = options.len()),
            }
        }
        Ok(None)
    }

    /// Asks until the answer suits the setting `key`.
    fn ask_for(&mut self, key: &str, question: Msg, read: fn() -> Option<Result<String>>) -> Result<Option<String>> {
        let kind = self.config.setting(key)?.kind;
        while let Some(answer) = self.ask(question.clone(), read)? {
            if kind.accepts(&answer) {
                return Ok(Some(answer));
            }
            self.tell(msg!("setting-bad-value", key = key, expected = kind.expected()));
        }
        Ok(None)
    }

    fn current(&self, key: &str) -> Msg {
        self.config
            .by_name(key)
            .map_or_else(|| msg!("setup-skip"), |value| msg!("setup-keep", value = value))
    }

    fn language(&mut self) -> Result<()> {
        let choices = [("auto", self.out.lang), ("zh-TW", Lang::ZhTw), ("en", Lang::En)];
        let question = msg!("setup-language", enter = self.current("language"));
        if let Some(index) = self.pick(
            question,
            &choices.map(|(name, _)| Msg::derived(format!("setup-language-{name}"))),
        )? {
            self.config.write(&self.home, "language", Some(choices[index].0))?;
            self.out.lang = choices[index].1;
        }
        Ok(())
    }

    fn place(&mut self) -> Result<()> {
        let question = msg!("setup-place", enter = self.current("weather.place"));
        let Some(place) = self.ask_for("weather.place", question, input::line)? else {
            return Ok(());
        };
        self.config.write(&self.home, "weather.place", Some(&place))?;
        if places::named(&place).is_some_and(|place| place.county_at.is_some())
            && self.config.get(weather_settings::CWA_KEY).is_none()
        {
            self.tell(msg!("setup-cwa"));
        }
        Ok(())
    }

    fn model(&mut self) -> Result<()> {
        let choices = self.choices();
        let labels: Vec<Msg> = choices.iter().map(|choice| choice.label.clone()).collect();
        while let Some(index) = self.pick(msg!("setup-model", enter = self.current("model.name")), &labels)? {
            let Some(settings) = self.complete(&choices[index])? else {
                continue;
            };
            let keep = match self.try_out(&settings) {
                Ok(Check::Good(finding) | Check::Advice(finding) | Check::Bad(finding)) => {
                    self.out
                        .view(&View::of(self.environment.catalog.explain(&finding, self.out.lang)));
                    true
                }
                Err(error) => self.out.fail(&error) == Exit::Failed && self.confirm(msg!("setup-keep-anyway"))?,
            };
            if keep {
                return settings
                    .iter()
                    .try_for_each(|(key, value)| self.config.write(&self.home, key, value.as_deref()));
            }
        }
        Ok(())
    }

    /// Builds the menu of models. Those ready to use come first: a running Ollama's models, programs that are logged
    /// in, and providers whose key is in the environment.
    fn choices(&self) -> Vec<Choice> {
        let host = self.environment.variable("OLLAMA_HOST").map(ollama_url);
        let local = self
            .models_on(Backend::Ollama.name(), host.clone(), None)
            .into_iter()
            .take(MAX_OLLAMA_MODELS)
            .map(|model| {
                let label = msg!(
                    if model.ends_with("cloud") {
                        msg_id!("setup-ollama-cloud")
                    } else {
                        msg_id!("setup-ollama")
                    },
                    model = &model
                );
                Choice {
                    model: Some(model),
                    base_url: host.clone(),
                    ..Choice::new(label, Backend::Ollama.name())
                }
            });
        let programs = Program::ALL.into_iter().filter_map(|program| {
            let variables = &self.environment.variables;
            let path = program
                .find(variables)
                .filter(|path| cancellable(|cancel| program.is_logged_in(path, variables, cancel)))?;
            let label = msg!("setup-program", program = program.command(), path = path.as_path());
            let usual = Some(if program == Program::ClaudeCode {
                "sonnet"
            } else {
                "default"
            });
            Some(Choice {
                usual,
                program: Some((program, path)),
                ..Choice::new(label, program.name())
            })
        });
        let hosted = HOSTED.map(|(backend, usual)| {
            let needs_key = self.environment.variable(backend.key_variable()).is_none();
            let label = msg!(
                if needs_key {
                    msg_id!("setup-hosted")
                } else {
                    msg_id!("setup-hosted-found")
                },
                backend = backend.name(),
                variable = backend.key_variable()
            );
            Choice {
                usual: Some(usual),
                needs_key,
                ..Choice::new(label, backend.name())
            }
        });
        let mut choices: Vec<Choice> = local.chain(programs).chain(hosted).collect();
        choices.sort_by_key(|choice| choice.needs_key);
        choices.push(Choice {
            needs_url: true,
            needs_key: true,
            ..Choice::new(msg!("setup-other"), Backend::OpenAi.name())
        });
        choices
    }

    /// Asks for the address, model name and key that `choice` still needs. Returns `None` if the owner skips the
    /// address or name.
    fn complete(&mut self, choice: &Choice) -> Result<Option<ModelSettings>> {
        let mut base_url = choice.base_url.clone();
        if choice.needs_url {
            base_url = self.ask_for("model.base_url", msg!("setup-url"), input::line)?;
            if base_url.is_none() {
                return Ok(None);
            }
        }
        // A server of one's own usually lists its models to anyone. A hosted one wants the key first.
        let mut model = choice.model.clone();
        if choice.needs_url {
            model = self.model_name(choice, &self.models_on(choice.backend, base_url.clone(), None))?;
        }
        let key = if choice.needs_key {
            self.ask_for("model.api_key", msg!("setup-key"), input::secret)?
        } else {
            None
        };
        if model.is_none() && (key.is_some() || !choice.needs_url) {
            model = self.model_name(choice, &self.models_on(choice.backend, base_url.clone(), key.clone()))?;
        }
        let Some(model) = model else { return Ok(None) };
        let mut settings = vec![
            ("model.name", Some(format!("{}:{model}", choice.backend))),
            ("model.base_url", base_url),
            ("model.api_key", key),
        ];
        if let Some((program, path)) = &choice.program {
            self.tell(msg!("setup-program-terms", program = program.command()));
            settings.push((program.setting(), Some(path.display().to_string())));
        }
        Ok(Some(settings))
    }

    /// Shows the models that the server has `listed`, and asks for a number or a name.
    fn model_name(&mut self, choice: &Choice, listed: &[String]) -> Result<Option<String>> {
        let rows = (1..)
            .zip(listed)
            .take(MAX_MODELS_LISTED)
            .map(|(number, name): (usize, _)| vec![format!("  {number}."), name.clone()]);
        if !listed.is_empty() {
            self.out
                .view(&View::of(self.say(&msg!("setup-listed", count = listed.len()))).table(rows));
        }
        let only = listed.first().filter(|_| listed.len() == 1);
        let usual = choice.usual.or(only.map(String::as_str));
        let question = usual.map_or_else(|| msg!("setup-name"), |usual| msg!("setup-name-or", usual = usual));
        let answer = self.ask(question, input::line)?.or(usual.map(str::to_owned));
        let numbered = |answer: &String| listed.get(answer.parse::<usize>().ok()?.checked_sub(1)?).cloned();
        Ok(answer.as_ref().and_then(numbered).or(answer))
    }

    /// The chat models that a server lists. There are none if it does not answer.
    fn models_on(&self, backend: &str, base_url: Option<String>, key: Option<String>) -> Vec<String> {
        let settings = vec![
            ("model.name", Some(format!("{backend}:any"))),
            ("model.base_url", base_url),
            ("model.api_key", key),
        ];
        let listed = self
            .assistant_with(&settings)
            .ok()
            .and_then(|assistant| cancellable(|cancel| assistant.models_on_the_server(cancel)));
        let mut names = listed.unwrap_or_default();
        names.retain(|name| !NOT_FOR_CHAT.iter().any(|part| name.contains(part)));
        names
    }

    /// Reads the settings again, with what setup has saved so far.
    fn reload(&mut self) -> Result<()> {
        let settings = self.environment.registry.settings();
        self.config = Config::load(&self.home, &settings, &self.environment.variables)?;
        Ok(())
    }

    /// An assistant that has these `settings` and saves nothing.
    fn assistant_with(&self, settings: &ModelSettings) -> Result<Assistant> {
        let config = Config::trial(
            &self.environment.registry.settings(),
            &self.environment.variables,
            settings,
        )?;
        Assistant::in_memory(self.environment.dependencies_with(config)?)
    }

    /// Tries the model that `settings` describe, before anything is saved.
    fn try_out(&mut self, settings: &ModelSettings) -> Result<Check> {
        self.tell(msg!("setup-trying"));
        let model = self.assistant_with(settings)?.model()?;
        let model = model.ok_or_else(|| Error::invalid(msg!("model-gone")))?;
        cancellable(|cancel| doctor::try_model(model.as_ref(), cancel))
    }

    fn alias(&mut self) -> Result<()> {
        if let Some(alias) = Alias::offer(self.environment)
            && self.confirm(msg!("setup-alias", line = alias.line, file = alias.file.as_path()))?
        {
            alias.install()?;
            self.tell(msg!("setup-alias-added"));
        }
        Ok(())
    }
}

/// Turns `OLLAMA_HOST` into a URL. It may be a bare host, with or without a port.
fn ollama_url(host: &str) -> String {
    match (host.contains("://"), host.contains(':')) {
        (true, _) => host.trim_end_matches('/').to_owned(),
        (false, true) => format!("http://{host}"),
        (false, false) => format!("http://{host}:11434"),
    }
}
