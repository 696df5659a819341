//! `guanjia setup`: asks about the language, place, model, alias, service and chat apps, one question at a time.
//! Pressing Enter alone leaves a setting unchanged.

mod always_on;

use std::path::PathBuf;
use std::time::Duration;

use guanjia_engine::chats::CHANNELS;
use guanjia_engine::gate::question::is_yes;
use guanjia_engine::services::places;
use guanjia_engine::{Assistant, Config};
use guanjia_messages::{Error, Msg, Result, View, msg, msg_id};
use guanjia_models::{Backend, Fetch, Http, Program};
use guanjia_plugins::weather_settings;
use guanjia_store::Home;
use guanjia_when::Lang;
use serde_json::Value;

use super::alias::Alias;
use super::{BuiltIn, Environment, Exit, Output, doctor};
use crate::cli::input;
use crate::cli::interrupt::cancellable;

const MAX_OLLAMA_MODELS: usize = 8;
const HOSTED: [(Backend, &str); 2] = [
    (Backend::Anthropic, "claude-sonnet-5-5"),
    (Backend::OpenAi, "gpt-6-luna"),
];

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "setup",
    arguments: |command| command.arg(clap::Arg::new("channel").value_name("CHANNEL").value_parser(CHANNELS)),
    run: |environment, out, given| {
        let mut guide = Guide {
            environment,
            out,
            home: environment.home.clone()?,
            config: environment.config.clone()?,
        };
        if let Some(name) = given.get_one::<String>("channel") {
            return guide.channel(name).map(|()| Exit::Done);
        }
        guide.language()?;
        guide.place()?;
        guide.model()?;
        guide.alias()?;
        guide.service()?;
        guide.channels()?;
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
                Ok(name) => {
                    self.tell(msg!("model-works", name = name));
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
        let local = ollama_models(host.as_deref().unwrap_or(Backend::Ollama.default_url()))
            .into_iter()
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
        let model = match (&choice.model, choice.usual) {
            (Some(model), _) => Some(model.clone()),
            (None, Some(usual)) => self
                .ask(msg!("setup-name-or", usual = usual), input::line)?
                .or(Some(usual.to_owned())),
            (None, None) => self.ask(msg!("setup-name"), input::line)?,
        };
        let Some(model) = model else { return Ok(None) };
        let key = if choice.needs_key {
            self.ask_for("model.api_key", msg!("setup-key"), input::secret)?
        } else {
            None
        };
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

    /// Tries the model that `settings` describe, before anything is saved.
    fn try_out(&mut self, settings: &ModelSettings) -> Result<String> {
        self.tell(msg!("setup-trying"));
        let config = Config::trial(
            &self.environment.registry.settings(),
            &self.environment.variables,
            settings,
        )?;
        let model = Assistant::in_memory(self.environment.dependencies_with(config)?)?.model()?;
        let model = model.ok_or_else(|| Error::invalid(msg!("model-gone")))?;
        cancellable(|cancel| doctor::try_model(model.as_ref(), cancel)).map(|()| model.name().to_owned())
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

fn ollama_models(base: &str) -> Vec<String> {
    let Ok(url) = url::Url::parse(&format!("{base}/api/tags")) else {
        return Vec::new();
    };
    let reply = cancellable(|cancel| Http::default().send(&Fetch::get(url, Duration::from_secs(2)), cancel));
    let tags: Value = reply
        .ok()
        .and_then(|reply| serde_json::from_slice(&reply.body).ok())
        .unwrap_or_default();
    let names = tags["models"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|model| model["name"].as_str());
    names
        .filter(|name| !name.contains("embed"))
        .take(MAX_OLLAMA_MODELS)
        .map(str::to_owned)
        .collect()
}
