//! Routing cases: those that plugins ship, and those that the owner takes from their history.

use std::path::Path;

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::{home, rfc3339};
use jiff::ZonedDateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::plugin::{Assistant, Dependencies};
use crate::protocol::{Arguments, Audience};
use crate::services::focus::Focus;
use crate::transcript::recorded_turn;

/// The time at which a case runs unless it gives its own: a Wednesday morning in Taipei.
const USUAL_NOW: &str = "2026-12-23T10:00:00+08:00";
const OWN_FILE: &str = "cases.jsonl";

/// A sentence and where it should go. docs/routing.md gives the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The sentence.
    pub say: String,
    /// Its route, or `None` if it must go to the agent.
    pub route: Option<String>,
    /// Whether this is a negative case, which passes if the sentence goes anywhere but to `route`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub must_not: bool,
    /// The plugin that ships it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub plugin: String,
    #[serde(default, skip_serializing_if = "Arguments::is_empty")]
    pub(super) args: Arguments,
    /// Whether the classifier, rather than a reading, is expected to find the route.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) classifier: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) after: Vec<Earlier>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) focus: Option<Focus>,
    /// The plugins' drafts that are open when the sentence is said, by name.
    #[serde(default, skip_serializing_if = "Arguments::is_empty")]
    pub(super) drafts: Arguments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    now: Option<String>,
    /// A look-alike that must not take `route`. It becomes a case of its own.
    #[serde(default, skip_serializing)]
    mirror: Option<String>,
}

/// A message that comes before a case's sentence in its conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Earlier {
    /// A message that is actually run.
    Said(String),
    /// A message and its reply, which are only put into the history.
    Recorded { say: String, reply: String },
}

impl Case {
    pub(super) fn now(&self) -> Result<ZonedDateTime> {
        let text = self.now.as_deref().unwrap_or(USUAL_NOW);
        let offset = Pieces::parse(text)?
            .to_numeric_offset()
            .unwrap_or(jiff::tz::Offset::UTC);
        Ok(text
            .parse::<jiff::Timestamp>()?
            .to_zoned_datetime(TimeZone::fixed(offset)))
    }
}

/// The plugins' cases and the owner's.
pub fn cases(dependencies: &Dependencies) -> Result<Vec<Case>> {
    let mut all = Vec::new();
    for (plugin, rules) in dependencies.registry.rules(Audience::Owner) {
        all.extend(read(rules.cases, plugin.name(), plugin.name().as_ref())?);
    }
    let own = dependencies.home.config.join(OWN_FILE);
    all.extend(read(&read_text_file(&own)?.unwrap_or_default(), "", &own)?);
    Ok(all)
}

fn read(text: &str, plugin: &str, path: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let mut case: Case = serde_json::from_str(line).map_err(|error| {
            let problem = msg!("case-broken", cause = error.to_string());
            Error::new(
                ErrorKind::Config,
                msg!("file-line", path = path, line = index + 1, problem = problem),
            )
        })?;
        case.plugin = plugin.to_owned();
        let mirror = case.mirror.take().map(|say| Case {
            say,
            must_not: true,
            args: Arguments::new(),
            ..case.clone()
        });
        cases.extend([case].into_iter().chain(mirror));
    }
    Ok(cases)
}

/// Saves the latest message that contains `words`, with its real context, as a case that should take `route`.
pub fn capture(assistant: &Assistant, words: &str, route: Option<&str>) -> Result<Case> {
    let route = route.map(|name| assistant.registry.route(name)).transpose()?;
    let turn = recorded_turn(assistant, words)?.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("case-no-turn")))?;
    let case = Case {
        say: turn.text,
        route: route.map(|route| route.name.to_owned()),
        after: turn
            .earlier
            .into_iter()
            .map(|(say, reply)| Earlier::Recorded { say, reply })
            .collect(),
        focus: Some(turn.focus).filter(|focus| *focus != Focus::default()),
        now: Some(rfc3339(&assistant.clock.at(turn.at))),
        ..Case::default()
    };
    let _lock = home::lock_folder(&assistant.home.config)?;
    let path = assistant.home.config.join(OWN_FILE);
    let kept = read_text_file(&path)?.unwrap_or_default();
    home::replace_file(
        &path,
        format!("{}\n{}\n", kept.trim_end(), serde_json::to_string(&case)?).trim_start(),
    )?;
    Ok(case)
}
