//! The one place that reads the environment, the system's clock and zone, and the platform's folders.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use etcetera::BaseStrategy;
use guanjia_engine::config::{self, Variables};
use guanjia_engine::{Assistant, Config, Dependencies, Registry};
use guanjia_messages::{Catalog, Error, ErrorKind, MessageId, Msg, Result, msg, msg_id, text};
use guanjia_store::{Clock, Home};
use guanjia_when::Lang;
use jiff::tz::TimeZone;

use guanjia_engine::Conversation;

/// What the program found on starting. A part that is wrong fails only the commands that need it.
pub(crate) struct Environment {
    pub(crate) variables: Variables,
    pub(crate) registry: Registry,
    pub(crate) catalog: Rc<Catalog>,
    /// The language of the command line itself.
    pub(crate) lang: Lang,
    pub(crate) home: Result<Home>,
    pub(crate) config: Result<Config>,
    /// Whether nobody may be reading standard error: the output is JSON, or for another program.
    pub(crate) is_scripted: bool,
    pub(crate) opening: Opening,
}

/// What the owner's flags allow a conversation from its start.
#[derive(Default)]
pub(crate) struct Opening {
    /// The folder of `--in`.
    folder: Option<String>,
    allows_commands: bool,
}

impl Opening {
    /// Takes `--in DIR` and `--allow-commands` out of `words`, where they stand before any `--`.
    pub(crate) fn take_from(words: &mut Vec<String>) -> Self {
        let mut opening = Self::default();
        let mut given = std::mem::take(words).into_iter().peekable();
        while let Some(word) = given.next_if(|word| word != "--") {
            match word.strip_prefix("--in=") {
                Some(folder) => opening.folder = Some(folder.to_owned()),
                None if word == "--in" && given.peek().is_some() => opening.folder = given.next(),
                None if word == "--allow-commands" => opening.allows_commands = true,
                None => words.push(word),
            }
        }
        words.extend(given);
        opening
    }

    pub(crate) fn apply_to(&self, conversation: &Conversation) -> Result<()> {
        if let Some(folder) = &self.folder {
            conversation.work_in(folder)?;
        }
        if self.allows_commands {
            conversation.allow_commands()
        } else {
            Ok(())
        }
    }
}

impl Environment {
    pub(crate) fn gather(variables: impl Iterator<Item = (OsString, OsString)>, words: &[String]) -> Self {
        let raw: Vec<(OsString, OsString)> = variables.filter(|(_, value)| !value.is_empty()).collect();
        let home = home(
            raw.iter()
                .find(|(name, _)| name == "GUANJIA_HOME")
                .map(|(_, folder)| folder.into()),
        );
        let lossy = |text: &OsString| text.to_string_lossy().into_owned();
        let variables: Variables = raw.iter().map(|(name, value)| (lossy(name), lossy(value))).collect();
        let registry = crate::registry::registry();
        let config = home
            .clone()
            .and_then(|home| Config::load(&home, &registry.settings(), &variables));
        let fixed = match &config {
            Ok(config) => config.language(),
            Err(_) => variables
                .get("GUANJIA_LANG")
                .and_then(|name| serde_json::from_value(name.as_str().into()).ok()),
        };
        // Subcommands are English words, so only Chinese among them says anything.
        let written_in = words
            .iter()
            .filter_map(|word| text::language_of(word))
            .find(|lang| *lang == Lang::ZhTw);
        let lang = fixed.or(written_in).unwrap_or_else(|| config::locale(&variables));
        Self {
            catalog: Rc::new(registry.catalog([crate::messages::MESSAGE_FILES])),
            variables,
            registry,
            lang,
            home,
            config,
            is_scripted: true,
            opening: Opening::default(),
        }
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    pub(crate) fn say(&self, message: Msg) -> String {
        self.catalog.say(&message, self.lang)
    }

    pub(crate) fn clock(&self) -> Result<Clock> {
        let wrong =
            |id: MessageId, value: &str| Error::new(ErrorKind::Config, msg!(id, value = text::shorten(value, 60)));
        let zone = match (self.zone_from_its_file(), self.variable("TZ")) {
            (Some(zone), _) => zone,
            (None, Some(name)) => TimeZone::try_system().map_err(|_| wrong(msg_id!("bad-zone"), name))?,
            (None, None) => TimeZone::try_system().unwrap_or(TimeZone::UTC),
        };
        let start = self
            .variable("GUANJIA_NOW")
            .map(|now| now.parse().map_err(|_| wrong(msg_id!("bad-now"), now)));
        Ok(Clock::new(zone, start.transpose()?))
    }

    /// The usual case of a named zone. The general lookup lists every zone first, which takes two milliseconds.
    fn zone_from_its_file(&self) -> Option<TimeZone> {
        let file = match self.variable("TZ") {
            Some(name) => Path::new(self.variable("TZDIR").unwrap_or("/usr/share/zoneinfo")).join(name),
            None => Path::new("/etc").join(std::fs::read_link("/etc/localtime").ok()?),
        };
        let (_, name) = file
            .to_str()?
            .split_once("zoneinfo/")
            .filter(|(_, name)| !name.contains(".."))?;
        TimeZone::tzif(name, &std::fs::read(&file).ok()?).ok()
    }

    pub(crate) fn dependencies(&self) -> Result<Dependencies> {
        self.dependencies_with(self.config.clone()?)
    }

    pub(crate) fn dependencies_with(&self, config: Config) -> Result<Dependencies> {
        let registry = self.registry.clone();
        let catalog = self.catalog.clone();
        let executable = std::env::current_exe().unwrap_or_else(|_| "guanjia".into());
        Ok(Dependencies {
            executable,
            home: self.home.clone()?,
            clock: self.clock()?,
            config,
            registry,
            catalog,
            locale: self.lang,
        })
    }

    pub(crate) fn open(&self) -> Result<Assistant> {
        let assistant = Assistant::open(self.dependencies()?)?;
        if let Some(report) = assistant.recovery_report() {
            let _ = writeln!(
                std::io::stderr(),
                "{}",
                text::printable(&self.catalog.explain(report, self.lang))
            );
            self.mark_recovery_as_told(&assistant);
        }
        Ok(assistant)
    }

    /// Opens the database once a recovery has been reported on standard error.
    pub(crate) fn open_after_recovery(&self) -> Result<Assistant> {
        self.open().inspect(|assistant| self.mark_recovery_as_told(assistant))
    }

    /// A script may throw its standard error away, so the report then also waits for the owner's next command.
    fn mark_recovery_as_told(&self, assistant: &Assistant) {
        if !self.is_scripted {
            let _ = assistant.withdraw_recovery_report();
        }
    }

    /// What is wrong in the settings and the owner's phrases.
    pub(crate) fn config_faults(&self) -> Vec<Error> {
        let (Ok(config), Ok(home)) = (&self.config, &self.home) else {
            return Vec::new();
        };
        let mut faults: Vec<Error> = config.faults().iter().map(|fault| fault.error.clone()).collect();
        faults.extend(guanjia_engine::routing::own_phrase_faults(
            &self.registry,
            config,
            &home.config_file(),
        ));
        faults
    }

    /// For commands that change nothing: an empty home stays empty.
    pub(crate) fn peek(&self) -> Result<Assistant> {
        let dependencies = self.dependencies()?;
        if dependencies.home.database().exists() {
            self.open()
        } else {
            Assistant::in_memory(dependencies)
        }
    }
}

fn home(chosen: Option<PathBuf>) -> Result<Home> {
    if let Some(folder) = chosen {
        return Ok(Home::at(std::path::absolute(&folder).unwrap_or(folder)));
    }
    let folders = etcetera::choose_base_strategy().map_err(|_| Error::new(ErrorKind::Config, msg!("no-home")))?;
    Ok(Home {
        config: folders.config_dir().join("guanjia"),
        data: folders.data_dir().join("guanjia"),
    })
}
