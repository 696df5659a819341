//! `guanjia when`: what some words mean as a time.

use guanjia_core::{Error, Result, View, rfc3339};
use guanjia_when::{Reader, When};
use jiff::ZonedDateTime;
use serde_json::{Value, json};

use super::{Exit, Own, Surroundings, grammar, words};

pub(super) const COMMAND: Own = Own {
    name: "when",
    arguments: |command| command.arg(words("text").required(true)),
    run: |around, out, given| {
        let text = grammar::joined(given, "text").unwrap_or_default();
        match reader(around)?.read(&text) {
            Ok(when) => out.result(&to_json(&when), &view(&when, around)),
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

fn to_json(when: &When) -> Value {
    match when {
        When::Date(date) => json!({"kind": "date", "start": date}),
        When::DateTime(at) => json!({"kind": "datetime", "start": rfc3339(at)}),
        When::Range { start, end, whole_days } => {
            let edge = |at: &ZonedDateTime| if *whole_days { at.date().to_string() } else { rfc3339(at) };
            json!({"kind": "range", "start": edge(start), "end": edge(end)})
        }
        When::Duration { seconds } => json!({"kind": "duration", "seconds": seconds}),
        When::Repeat { next, .. } => json!({"kind": "repeat", "next": next.iter().map(rfc3339).collect::<Vec<_>>()}),
    }
}

fn view(when: &When, around: &Surroundings) -> View {
    let view = View::of(when.describe(around.lang));
    let When::Repeat { repeat, next } = when else { return view };
    let notes = next.first().map(|first| repeat.notes(first)).unwrap_or_default();
    view.list(next.iter().map(|at| guanjia_when::show::moment(at, around.lang)))
        .notes(notes.iter().map(|note| around.say(note.into())))
}
