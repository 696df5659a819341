//! Finds the record that a tool's argument refers to, by id or by words from its name, and asks which is meant when
//! several match.

use guanjia_messages::text::{named_by, shorten, visible};
use guanjia_messages::{Detail, Error, ErrorKind, Msg, Result, checked_text, msg};
use guanjia_store::{Id, UnixTime};
use guanjia_when::text::fold;

use super::{Context, Document, Outside, Record};

/// More choices than this are not worth reading through.
const MAX_CHOICES: usize = 10;
const MAX_NAME_CHARS: usize = 1000;

/// A record that has a name.
pub trait Named: Record {
    /// The words that it is known by.
    fn name(&self) -> &str;

    /// Whether its name is outside text, because it was stored by a model that had read text which neither the owner
    /// nor the program wrote.
    fn is_outside_text(&self) -> bool;

    /// Returns the name for use in a view or a result. If it is outside text, this records that the call has read it.
    fn shown_name(&self, cx: &Context) -> String {
        if let Some(source) = self.source(cx) {
            cx.read_outside(source);
        }
        self.name().to_owned()
    }

    /// Returns the record as a document for the search index, dated `at`.
    fn document(&self, cx: &Context, at: UnixTime) -> Document {
        Document {
            kind: Self::KIND.to_owned(),
            source: self.id().number(),
            at,
            text: Outside::new(self.name().to_owned(), self.source(cx)),
        }
    }

    /// Returns the label that names this record as a source of outside text, or `None` if it is not one.
    fn source(&self, cx: &Context) -> Option<String> {
        self.is_outside_text()
            .then(|| cx.say(msg!("stored-from-outside", kind = kind::<Self>(), id = self.id())))
    }
}

fn kind<R: Record>() -> guanjia_messages::Msg {
    Msg::derived(format!("kind-{}", R::KIND))
}

/// Parses an id that is written as `3`, `#3` or `＃３`.
pub fn id_in(text: &str) -> Option<i64> {
    let text = fold(text);
    text.trim().trim_start_matches('#').trim().parse().ok()
}

/// Finds the record that `name` refers to: by id if it is a number, otherwise by its words among `candidates`.
pub fn find<R: Named>(cx: &Context, name: &str, candidates: impl FnOnce() -> Result<Vec<R>>) -> Result<R> {
    let name = checked_text(msg!("field-id"), name, MAX_NAME_CHARS)?;
    let matches = match id_in(&name) {
        Some(id) => {
            let unknown = msg!("record-unknown", kind = kind::<R>(), id = id, command = R::KIND);
            vec![R::load(cx.db(), Id::new(id))?.ok_or_else(|| Error::new(ErrorKind::NotFound, unknown))?]
        }
        None => named_by(&name, candidates()?, R::name),
    };
    only(cx, &name, matches)
}

/// Returns the single record in `matches`. If there is none it fails, and if there are several the error asks the owner
/// which one `name` meant.
pub fn only<R: Named>(cx: &Context, name: &str, mut matches: Vec<R>) -> Result<R> {
    let words = shorten(name, 60);
    if matches.len() > 1 {
        let count = matches.len();
        matches.truncate(MAX_CHOICES);
        let lines: Vec<String> = matches
            .iter()
            .map(|one| format!("#{} {}", one.id(), visible(&one.shown_name(cx))))
            .collect();
        let question = msg!(
            "record-which",
            kind = kind::<R>(),
            words = words,
            count = count,
            choices = lines
        );
        let choices = matches
            .iter()
            .map(|one| (one.id().number(), one.name().to_owned()))
            .collect();
        return Err(Error::incomplete(question, Detail::choice("id", choices)));
    }
    let missing = || {
        Error::invalid(msg!(
            "record-no-match",
            kind = kind::<R>(),
            words = words,
            command = R::KIND
        ))
    };
    let record = matches.pop().ok_or_else(missing)?;
    record.shown_name(cx);
    Ok(record)
}
