//! `guanjia when`: shows how a phrase is parsed as a time.

use guanjia_engine::services::schedule::when_as_json;
use guanjia_messages::{Error, Result, View};
use guanjia_when::{Reader, When};
use jiff::SignedDuration;
use serde_json::json;

use super::{BuiltIn, Environment, Exit, words};
use crate::subcommands;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "when",
    arguments: |command| command.arg(words("text").required(true)),
    run: |environment, out, given| {
        let text = subcommands::joined(given, "text").unwrap_or_default();
        match reader(environment)?.read(&text) {
            Ok(when) => out.result(&when_as_json(&when), &view(&when, environment)),
            Err(error) if out.json => {
                out.value(&json!({"kind": "none", "reason": environment.say(Error::time(&text, error).message)}));
                return Ok(Exit::Failed);
            }
            Err(error) => return Err(Error::time(&text, error)),
        }
        Ok(Exit::Done)
    },
};

fn reader(environment: &Environment) -> Result<Reader> {
    Ok(Reader::new(
        environment.clock()?.now(),
        environment.config.as_ref().map_err(Clone::clone)?.hours(),
    ))
}

/// Whether `text` looks like a time expression, even an invalid one.
pub(in crate::cli) fn is_time(environment: &Environment, text: &str) -> bool {
    reader(environment).is_ok_and(|reader| !matches!(reader.read(text), Err(guanjia_when::Error::NotATime)))
}

fn view(when: &When, environment: &Environment) -> View {
    let view = View::of(when.describe(environment.lang));
    let When::Repeat { repeat, next } = when else {
        return view;
    };
    let before_the_first = next
        .first()
        .map(|first| first.saturating_sub(SignedDuration::from_secs(1)));
    let notes = before_the_first.map(|from| repeat.notes(&from)).unwrap_or_default();
    view.list(next.iter().map(|at| guanjia_when::show::moment(at, environment.lang)))
        .notes(notes.iter().map(|note| environment.say(note.into())))
}
