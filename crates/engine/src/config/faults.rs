//! Settings that are wrong, and what each of them stops.
//!
//! A wrong setting is reported and left at its default. Whatever would then do the wrong thing, such as sending a
//! message to another server than the owner meant, asks [`Config::require`] first and fails with that setting's line.

use guanjia_messages::{Error, ErrorKind, Result, msg, text};

use super::file::normal_key;
use super::{Config, Setting};

/// A misspelt key is taken for a setting if it is at least this alike.
const LEAST_LIKENESS: f64 = 0.7;

/// One line of the settings, or one variable, that could not be used.
#[derive(Clone)]
pub struct Fault {
    /// Where it is and what is wrong.
    pub error: Error,
    /// The setting or the section that it was probably meant for, if any.
    pub(super) affects: Option<String>,
}

/// Whether `key` is `scope`, or is in the section of that name.
fn is_within(key: &str, scope: &str) -> bool {
    key.strip_prefix(scope)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Config {
    /// Everything that is wrong in the settings.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Fails if the setting `scope`, or any in the section of that name, is wrong.
    pub fn require(&self, scope: &str) -> Result<()> {
        let touches = |affected: &str| is_within(affected, scope) || is_within(scope, affected);
        match self
            .faults
            .iter()
            .find(|fault| fault.affects.as_deref().is_some_and(touches))
        {
            Some(fault) => Err(Error::new(
                ErrorKind::Config,
                msg!("setting-needed", problem = fault.error.message.clone()),
            )),
            None => Ok(()),
        }
    }

    /// Fails if a setting that `tool` depends on is wrong.
    pub(crate) fn require_for_tool(&self, of_its_plugin: &[Setting], tool: &str) -> Result<()> {
        let mut needed = of_its_plugin
            .iter()
            .filter(|setting| setting.tools.is_none_or(|tools| tools.contains(&tool)));
        needed.try_for_each(|setting| self.require(setting.key))
    }

    /// Guesses which setting or section a faulty line about `key` was meant for.
    pub(super) fn likely_meant(&self, key: &str) -> Option<String> {
        let key = normal_key(&text::shorten(key, 100));
        let keys = self.settings.iter().map(|setting| setting.key);
        let sections = keys.clone().filter_map(|key| Some(key.split_once('.')?.0));
        let mut known = keys
            .clone()
            .filter(|known| is_within(&key, known))
            .chain(["prices"].into_iter().filter(|known| is_within(&key, known)));
        if let Some(known) = known.next() {
            return Some(known.to_owned());
        }
        // A key that has lost its section is compared with the names alone.
        let likeness = |candidate: &str| {
            let name = if key.contains('.') {
                candidate
            } else {
                candidate.rsplit('.').next().unwrap_or(candidate)
            };
            strsim::normalized_damerau_levenshtein(&key, name)
        };
        let nearest = keys
            .chain(sections)
            .chain(["prices"])
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
        (likeness(nearest) >= LEAST_LIKENESS).then(|| nearest.to_owned())
    }
}
