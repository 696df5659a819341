//! What a setting is, and the ones that core reads.

use guanjia_messages::{Msg, msg};
use guanjia_models::{backend_names, split_name};
use jiff::civil::Time;

/// A key of `config.toml`. Its description is the message `setting-KEY`, with `-` for `.`.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// `section.name`.
    pub key: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Its value when nobody set one; empty for none.
    pub default: &'static str,
    /// An environment variable that overrides the file.
    pub variable: Option<&'static str>,
    /// Whether it says where data goes, what is run, or what may be done unasked. An import asks before it sets one.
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
    /// Several of those, separated by commas.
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
        Self { key, kind, default, variable: None, gives_power, tools: None }
    }

    /// The same setting, marked as one that [gives power](Setting::gives_power). Addresses, paths and models all do.
    pub const fn powerful(self) -> Self {
        Self { gives_power: true, ..self }
    }

    /// The same setting, on which only `tools` depend.
    pub const fn only_for(self, tools: &'static [&'static str]) -> Self {
        Self { tools: Some(tools), ..self }
    }

    /// The same setting, overridden by `variable`.
    pub const fn or_variable(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }

    /// What it is for.
    pub fn description(&self) -> Msg {
        msg!(format!("setting-{}", self.key.replace('.', "-")))
    }
}

impl Kind {
    /// `value` as the program spells it, if it is allowed. Case matters only in names, paths, addresses and keys.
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
            Self::Models => value.split(',').map(backend_in_lowercase).collect::<Vec<_>>().join(", "),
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

pub(super) const CORE: &[Setting] = &[
    Setting::new("language", Kind::Choice(&["auto", "zh-TW", "en"]), "auto").or_variable("GUANJIA_LANG"),
    Setting::new("model.name", Kind::Model, "").or_variable("GUANJIA_MODEL"),
    Setting::new("model.base_url", Kind::Url, "").or_variable("GUANJIA_BASE_URL"),
    Setting::new("model.api_key", Kind::Secret, "").or_variable("GUANJIA_API_KEY"),
    Setting::new("model.timeout_seconds", Kind::Number(1, 1800), "120"),
    Setting::new("model.anthropic_version", Kind::Text, "2023-06-01"),
    Setting::new("model.openai_api", Kind::Choice(&["auto", "chat", "responses"]), "auto"),
    Setting::new("model.claude_program", Kind::Path, ""),
    Setting::new("model.codex_program", Kind::Path, ""),
    Setting::new("model.context_tokens", Kind::Number(2048, 100_000_000), "40000"),
    Setting::new("model.fallbacks", Kind::Models, ""),
    Setting::new("model.daily_calls", Kind::Number(0, 1_000_000), "2000").powerful(),
    Setting::new("model.daily_usd", Kind::Amount, "10").powerful(),
    Setting::new("model.daily_tokens", Kind::Number(0, 100_000_000_000), "2000000").powerful(),
    Setting::new("history.days", Kind::Number(1, 36_500), "30").powerful(),
    Setting::new("history.mib", Kind::Number(1, 10_000_000), "1024").powerful(),
    Setting::new("compaction.tokens", Kind::Number(500, 100_000_000), "20000"),
    Setting::new("compaction.messages", Kind::Number(2, 100_000), "50"),
    Setting::new("agent.max_steps", Kind::Number(1, 1000), "30"),
    Setting::new("agent.max_tokens", Kind::Number(1000, 100_000_000), "300000"),
    Setting::new("classifier.enabled", Kind::Switch, "true"),
    Setting::new("classifier.model", Kind::Model, ""),
    Setting::new("classifier.base_url", Kind::Url, ""),
    Setting::new("classifier.api_key", Kind::Secret, ""),
    Setting::new("classifier.timeout_seconds", Kind::Number(1, 600), "8"),
    Setting::new("web.allow", Kind::Text, "").powerful(),
    Setting::new("notify.channel", Kind::Choice(&["desktop", "telegram", "discord", "line"]), "desktop").powerful(),
    Setting::new("notify.mac_banners", Kind::Switch, "false"),
    Setting::new("notify.retry_seconds", Kind::Number(0, 3600), "120"),
    Setting::new("chats.strangers", Kind::Choice(&["ignore", "guest"]), "ignore").powerful(),
    Setting::new("chats.guest_messages", Kind::Number(0, 10_000), "30").powerful(),
    Setting::new("chats.pause_minutes", Kind::Number(1, 1_000_000), "360"),
    Setting::new("hours.morning", Kind::Time, "09:00"),
    Setting::new("hours.noon", Kind::Time, "12:00"),
    Setting::new("hours.afternoon", Kind::Time, "15:00"),
    Setting::new("hours.evening", Kind::Time, "18:00"),
    Setting::new("hours.night", Kind::Time, "20:00"),
    Setting::new("hours.soon_minutes", Kind::Number(1, 720), "30"),
];
