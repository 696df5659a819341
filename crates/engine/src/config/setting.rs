//! How a setting is declared, and how its values are checked. The engine's own settings are in `keys`.

use guanjia_messages::{Msg, msg};
use guanjia_models::{backend_names, split_name};
use jiff::civil::Time;

/// A key of `config.toml`. Its description is the message `setting-KEY`, with `-` for `.`.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The setting's full name, as `section.name`.
    pub key: &'static str,
    /// The kind of value that it takes.
    pub kind: Kind,
    /// Its value when nobody set one; empty for none.
    pub default: &'static str,
    /// An environment variable that overrides the file.
    pub variable: Option<&'static str>,
    /// Whether it decides where data goes, what is run, or what may be done unasked. An import asks before it sets one.
    pub gives_power: bool,
    /// The tools of its plugin that cannot run while it is wrong; `None` for all of them.
    pub(super) tools: Option<&'static [&'static str]>,
}

/// The values that a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A short line.
    Text,
    /// A key: kept in `secrets.toml` and never shown.
    Secret,
    /// An http or https address.
    Url,
    /// An absolute path.
    Path,
    /// `BACKEND:MODEL`.
    Model,
    /// Several model names, separated by commas.
    Models,
    /// A sum of money.
    Amount,
    /// `true` or `false`.
    Switch,
    /// A whole number between these two.
    Number(i64, i64),
    /// A time of day.
    Time,
    /// A table of the file, with a list of texts under each name.
    Lists,
    /// One of these.
    Choice(&'static [&'static str]),
}

const MAX_VALUE_CHARS: usize = 2000;

impl Setting {
    /// A setting with no environment variable.
    pub const fn new(key: &'static str, kind: Kind, default: &'static str) -> Self {
        let gives_power = matches!(kind, Kind::Url | Kind::Path | Kind::Model | Kind::Models | Kind::Secret);
        Self {
            key,
            kind,
            default,
            variable: None,
            gives_power,
            tools: None,
        }
    }

    /// Marks the setting as one that [gives power](Setting::gives_power). Addresses, paths, models and secrets always
    /// do.
    pub const fn powerful(self) -> Self {
        Self {
            gives_power: true,
            ..self
        }
    }

    /// Declares that only `tools` depend on the setting, so that a wrong value does not stop the plugin's other tools.
    pub const fn only_for(self, tools: &'static [&'static str]) -> Self {
        Self {
            tools: Some(tools),
            ..self
        }
    }

    /// Lets the environment variable `variable` override the setting.
    pub const fn overridden_by(self, variable: &'static str) -> Self {
        Self {
            variable: Some(variable),
            ..self
        }
    }

    /// What it is for.
    pub fn description(&self) -> Msg {
        Msg::derived(format!("setting-{}", self.key.replace('.', "-")))
    }
}

impl Kind {
    /// Returns the canonical spelling of `value`, or `None` if it is not allowed. Case matters only in names, paths,
    /// addresses and keys.
    pub fn normalize(self, value: &str) -> Option<String> {
        let backend_in_lowercase = |name: &str| match name.trim().split_once(':') {
            Some((backend, model)) => format!("{}:{model}", backend.to_lowercase()),
            None => name.to_owned(),
        };
        let normal = match self {
            Self::Choice(choices) => {
                let is_meant = |choice: &&&str| choice.eq_ignore_ascii_case(&value.replace('_', "-"));
                (*choices.iter().find(is_meant)?).to_owned()
            }
            Self::Switch => match value.to_lowercase().as_str() {
                "true" | "yes" | "on" => "true".to_owned(),
                "false" | "no" | "off" => "false".to_owned(),
                _ => return None,
            },
            Self::Model => backend_in_lowercase(value),
            Self::Models => value
                .split(',')
                .map(backend_in_lowercase)
                .collect::<Vec<_>>()
                .join(", "),
            _ => value.to_owned(),
        };
        self.accepts(&normal).then_some(normal)
    }

    /// Whether `value` is allowed as it stands.
    pub fn accepts(self, value: &str) -> bool {
        let fits = match self {
            Self::Text => true,
            Self::Lists => false,
            Self::Secret => value.bytes().all(|byte| byte.is_ascii_graphic()),
            // A password in an address would be shown wherever the address is.
            Self::Url => url::Url::parse(value)
                .is_ok_and(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none()),
            Self::Path => value.starts_with('/'),
            Self::Model => split_name(value).is_some(),
            Self::Models => value.split(',').all(|name| split_name(name.trim()).is_some()),
            Self::Amount => value.parse().is_ok_and(|amount: f64| (0.0..=1e6).contains(&amount)),
            Self::Switch => matches!(value, "true" | "false"),
            Self::Number(least, most) => value.parse().is_ok_and(|number| (least..=most).contains(&number)),
            Self::Time => time_of(value).is_some(),
            Self::Choice(choices) => choices.contains(&value),
        };
        fits && !value.contains(char::is_control) && value.chars().nth(MAX_VALUE_CHARS).is_none()
    }

    /// What is allowed, in words.
    pub fn expected(self) -> Msg {
        match self {
            Self::Text => msg!("expected-text", limit = MAX_VALUE_CHARS),
            Self::Lists => msg!("expected-lists"),
            Self::Secret => msg!("expected-secret"),
            Self::Url => msg!("expected-url"),
            Self::Path => msg!("expected-path"),
            Self::Model => msg!("expected-model", backends = backend_names().join(", ")),
            Self::Models => msg!("expected-several", each = Self::Model.expected()),
            Self::Amount => msg!("expected-amount"),
            Self::Switch => msg!("expected-choice", choices = "true, false"),
            Self::Number(least, most) => msg!("expected-number", least = least, most = most),
            Self::Time => msg!("expected-time"),
            Self::Choice(choices) => msg!("expected-choice", choices = choices.join(", ")),
        }
    }
}

pub(super) fn time_of(value: &str) -> Option<Time> {
    Time::strptime("%H:%M", value).or_else(|_| value.parse()).ok()
}
