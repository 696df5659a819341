//! `guanjia when`: what some words mean as a time.

use guanjia_engine::services::schedule::when_as_json;
use guanjia_messages::{Error, Result, View};
use guanjia_when::{Reader, When};
use serde_json::json;

use super::{Exit, Own, Surroundings, words};
use crate::subcommands;

pub(super) const COMMAND: Own = Own {
    name: "when",
    arguments: |command| command.arg(words("text").required(true)),
    run: |around, out, given| {
        let text = subcommands::joined(given, "text").unwrap_or_default();
        match reader(around)?.read(&text) {
            Ok(when) => out.result(&when_as_json(&when), &view(&when, around)),
            Err(error) if out.json => {
                out.value(&json!({"kind": "none", "reason": around.say(Error::time(&text, error).message)}));
                return Ok(Exit::Failed);
            }
            Err(error) => return Err(Error::time(&text, error)),
        }
        Ok(Exit::Done)
    },
};

fn reader(around: &Surroundings) -> Result<Reader> {
    Ok(Reader::new(around.clock()?.now(), around.config.as_ref().map_err(Clone::clone)?.hours()))
}

/// Whether `text` is a time, or tries to be one.
pub(in crate::cli) fn is_time(around: &Surroundings, text: &str) -> bool {
    reader(around).is_ok_and(|reader| !matches!(reader.read(text), Err(guanjia_when::Error::NotATime)))
}

fn view(when: &When, around: &Surroundings) -> View {
    let view = View::of(when.describe(around.lang));
    let When::Repeat { repeat, next } = when else { return view };
    let notes = next.first().map(|first| repeat.notes(first)).unwrap_or_default();
    view.list(next.iter().map(|at| guanjia_when::show::moment(at, around.lang)))
        .notes(notes.iter().map(|note| around.say(note.into())))
}
