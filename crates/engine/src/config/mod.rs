//! The [`Config`]: the values of the settings that the engine ([`keys`]) and the plugins declare. They are read from
//! `config.toml`, `secrets.toml` and the environment.

pub(crate) mod endpoints;
mod faults;
pub(crate) mod file;
mod key;
pub mod keys;
mod price;
mod setting;

use std::collections::BTreeMap;

use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_store::Home;
use guanjia_when::{Defaults, Lang};

pub use faults::Fault;
pub use key::{Key, Lists, SettingType, Text};
pub(crate) use price::Price;
pub use setting::{Kind, Setting};

/// The environment variables that the program was started with.
pub type Variables = BTreeMap<String, String>;

/// Every setting's value. One that is wrong has its default and a [`Fault`], so reading one cannot fail.
#[derive(Clone)]
pub struct Config {
    settings: Vec<Setting>,
    stored: BTreeMap<&'static str, String>,
    variables: Variables,
    lists: BTreeMap<&'static str, Vec<(String, Vec<String>)>>,
    phrases: Vec<OwnPhrase>,
    prices: BTreeMap<String, Price>,
    faults: Vec<Fault>,
}

/// A template from the `[phrases]` table.
#[derive(Clone)]
pub(crate) struct OwnPhrase {
    pub(crate) route: String,
    pub(crate) template: String,
    pub(crate) line: usize,
}

impl Config {
    /// Creates a config in which the engine's settings and those `of_plugins` all have their default values.
    pub fn defaults(of_plugins: &[Setting]) -> Self {
        let settings = keys::ALL.iter().chain(of_plugins).copied().collect();
        Self {
            settings,
            stored: BTreeMap::new(),
            variables: Variables::new(),
            lists: BTreeMap::new(),
            phrases: Vec::new(),
            prices: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    /// The defaults, overridden by the files in `home`, overridden by `variables`.
    pub fn load(home: &Home, of_plugins: &[Setting], variables: &Variables) -> Result<Self> {
        let mut config = Self::defaults(of_plugins);
        guanjia_platform::files::make_private(&home.secrets_file());
        file::read(&home.config_file(), &mut config)?;
        file::read(&home.secrets_file(), &mut config)?;
        config.variables = variables.clone();
        for setting in config.settings.clone() {
            let Some(name) = setting.variable else { continue };
            match config.variable(name).map(|value| setting.kind.normalize(value)) {
                Some(Some(value)) => drop(config.variables.insert(name.to_owned(), value)),
                Some(None) => {
                    config.variables.remove(name);
                    config.faults.push(Fault {
                        error: bad_value(name, &setting),
                        affects: Some(setting.key.to_owned()),
                    });
                }
                None => {}
            }
        }
        Ok(config)
    }

    /// Creates a config from the defaults and `values` alone, so that new values can be tried before they are saved.
    pub fn trial(of_plugins: &[Setting], variables: &Variables, values: &[(&str, Option<String>)]) -> Result<Self> {
        let mut config = Self {
            variables: variables.clone(),
            ..Self::defaults(of_plugins)
        };
        for (key, value) in values {
            let setting = *config.setting(key)?;
            setting.variable.and_then(|name| config.variables.remove(name));
            config.stored.extend(value.clone().map(|value| (setting.key, value)));
        }
        Ok(config)
    }

    /// Writes one setting to its file, or removes it when `value` is `None`. Comments and other keys stay.
    pub fn write(&self, home: &Home, key: &str, value: Option<&str>) -> Result<()> {
        let setting = self.setting(key)?;
        let value = value.map(str::trim).filter(|value| !value.is_empty());
        let value = value
            .map(|value| setting.kind.normalize(value).ok_or_else(|| bad_value(key, setting)))
            .transpose()?;
        let value = value.as_deref();
        let _lock = guanjia_store::home::lock_folder(&home.config)?;
        if setting.kind == Kind::Secret {
            file::write(&home.secrets_file(), setting, value)?;
            return file::write(&home.config_file(), setting, None);
        }
        file::write(&home.config_file(), setting, value)
    }

    /// Every setting that exists.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The setting called `key`, or an error that names the nearest.
    pub fn setting(&self, key: &str) -> Result<&Setting> {
        let normal = file::normal_key(key);
        self.settings
            .iter()
            .find(|setting| setting.key == normal)
            .ok_or_else(|| {
                let nearest = text::nearest(key, self.settings.iter().map(|setting| setting.key)).unwrap_or_default();
                Error::new(
                    ErrorKind::Config,
                    msg!("setting-unknown", key = text::shorten(key, 60), nearest = nearest),
                )
            })
    }

    /// The value of a setting.
    pub fn get<T: SettingType>(&self, key: Key<T>) -> T::Value<'_> {
        T::read(self, key.setting.key)
    }

    /// The value of the setting called `key`, as text. It is for a name that is only known at run time.
    pub fn by_name(&self, key: &str) -> Option<&str> {
        let setting = self.settings.iter().find(|setting| setting.key == key);
        debug_assert!(setting.is_some(), "{key} is not declared");
        let default = setting
            .map(|setting| setting.default)
            .filter(|default| !default.is_empty());
        setting?
            .variable
            .and_then(|name| self.variable(name))
            .or(self.stored(key))
            .or(default)
    }

    /// The language that the owner has fixed, if any.
    pub fn language(&self) -> Option<Lang> {
        match self.get(keys::LANGUAGE) {
            Some("zh-TW") => Some(Lang::ZhTw),
            Some("en") => Some(Lang::En),
            _ => None,
        }
    }

    /// The hours that vague times stand for.
    pub fn hours(&self) -> Defaults {
        Defaults {
            morning: self.get(keys::HOURS_MORNING),
            noon: self.get(keys::HOURS_NOON),
            afternoon: self.get(keys::HOURS_AFTERNOON),
            evening: self.get(keys::HOURS_EVENING),
            night: self.get(keys::HOURS_NIGHT),
            soon_minutes: self.get(keys::HOURS_SOON_MINUTES).try_into().unwrap_or_default(),
        }
    }

    /// Fails if `message` holds one of the owner's keys, or sets one. A message is stored, and may go to a model.
    pub(crate) fn refuse_secrets_in(&self, message: &str) -> Result<()> {
        /// A shorter value may be an ordinary word.
        const LEAST_KEY_CHARS: usize = 12;
        let is_like_a_key =
            |word: &str| word.len() >= LEAST_KEY_CHARS && word.bytes().all(|byte| byte.is_ascii_graphic());
        for setting in self.settings.iter().filter(|setting| setting.kind == Kind::Secret) {
            let is_quoted = self
                .by_name(setting.key)
                .is_some_and(|key| is_like_a_key(key) && message.contains(key));
            let value_after = message
                .split_once(setting.key)
                .and_then(|(_, rest)| rest.split([' ', '=', ':']).find(|word| !word.is_empty()));
            if is_quoted || value_after.is_some_and(is_like_a_key) {
                return Err(Error::new(
                    ErrorKind::Refused,
                    msg!("message-has-secret", key = setting.key),
                ));
            }
        }
        Ok(())
    }

    /// Returns the value of `key` in the files, ignoring the environment and the default.
    pub(crate) fn stored(&self, key: &str) -> Option<&str> {
        self.stored.get(key).map(String::as_str)
    }

    /// The environment variables that it was loaded with.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// A variable of the environment, trimmed, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub(crate) fn price(&self, model: &str) -> Option<Price> {
        self.prices.get(model).copied()
    }

    pub(crate) fn phrases(&self) -> &[OwnPhrase] {
        &self.phrases
    }
}

/// Builds the error for an invalid value. The value itself is left out, since it may be a secret.
fn bad_value(name: &str, setting: &Setting) -> Error {
    Error::new(
        ErrorKind::Config,
        msg!("setting-bad-value", key = name, expected = setting.kind.expected()),
    )
}

/// The language of the user's locale.
pub fn locale(variables: &Variables) -> Lang {
    let name = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .filter_map(|name| variables.get(*name))
        .find(|name| !name.is_empty());
    if name.is_some_and(|name| name.starts_with("zh")) {
        Lang::ZhTw
    } else {
        Lang::En
    }
}

/// Returns the variables that a child process may have: those whose names do not suggest a secret.
pub fn without_secrets(variables: &Variables) -> impl Iterator<Item = (&String, &String)> {
    let is_secret = |name: String| {
        ["KEY", "TOKEN", "SECRET", "PASSWORD"]
            .iter()
            .any(|word| name.contains(word))
    };
    variables
        .iter()
        .filter(move |(name, _)| !is_secret(name.to_uppercase()))
}
