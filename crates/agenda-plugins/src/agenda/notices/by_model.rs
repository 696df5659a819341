//! One call to a model that has no tools. It only points at words in the notice: the program reads the dates, and drops
//! any row whose words, day or hour the notice does not have.

use guanjia_documents::Media;
use guanjia_engine::Context;
use guanjia_engine::services::models::{self, array, object};
use guanjia_messages::{ErrorKind, Result, msg, text};
use guanjia_understand::notice::{self, Finding, Kind, Times};
use guanjia_when::text::fold;
use jiff::ZonedDateTime;
use serde::Deserialize;
use serde_json::json;

const MAX_TITLE_CHARS: usize = 60;
const MAX_QUOTE_CHARS: usize = 160;

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    text: String,
    rows: Vec<Claim>,
}

/// A row as the model gives it.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Claim {
    kind: String,
    title: String,
    quote: String,
    day: String,
    hour: String,
    place: String,
}

pub(super) fn read_text(
    cx: &Context,
    notice: &str,
    written: &ZonedDateTime,
    notes: &mut Vec<String>,
) -> Result<Vec<Finding>> {
    let reply = ask(cx, notice, None, written, notes)?;
    Ok(reply
        .map(|reply| checked(cx, reply.rows, notice, written, notes))
        .unwrap_or_default())
}

/// The text in `picture` and its rows, if there is a model that can see it.
pub(super) fn read_picture(
    cx: &Context,
    picture: Media,
    written: &ZonedDateTime,
    notes: &mut Vec<String>,
) -> Result<Option<(String, Vec<Finding>)>> {
    let Some(reply) = ask(cx, "", Some(picture), written, notes)? else {
        return Ok(None);
    };
    let seen = text::shorten(&reply.text, notice::MAX_CHARS - 1);
    let findings = checked(cx, reply.rows, &seen, written, notes);
    Ok(Some((seen, findings)))
}

/// `None` if there is no model, or it fails. The notice can then still be read without one.
fn ask(
    cx: &Context,
    notice: &str,
    picture: Option<Media>,
    written: &ZonedDateTime,
    notes: &mut Vec<String>,
) -> Result<Option<Reply>> {
    let string = json!({"type": "string"});
    let kind = json!({"type": "string", "enum": ["event", "deadline", "bring"]});
    let row = json!({"quote": string, "kind": kind, "title": string, "day": string, "hour": string, "place": string});
    let schema = object(json!({"text": string, "rows": array(object(row))}));
    let material = json!({"today": written.strftime("%Y-%m-%d %a").to_string(), "notice": notice});
    let asked = models::structured(cx).and_then(|model| match model {
        Some(mut model) => model.ask_about(include_str!("prompt.md"), &material, picture, schema),
        None => Ok(None),
    });
    asked.or_else(|error| {
        if error.kind == ErrorKind::Cancelled {
            return Err(error);
        }
        notes.push(cx.say(msg!("scan-model-failed", why = error.message)));
        Ok(None)
    })
}

fn checked(
    cx: &Context,
    claims: Vec<Claim>,
    source: &str,
    written: &ZonedDateTime,
    notes: &mut Vec<String>,
) -> Vec<Finding> {
    let count = claims.len();
    let times = notice::times_in(source, written);
    let mut findings: Vec<Finding> = claims
        .into_iter()
        .filter_map(|claim| claim.check(source, &times, written))
        .collect();
    if findings.len() < count {
        notes.push(cx.say(msg!("scan-model-dropped", count = count - findings.len())));
    }
    findings.dedup_by(|a, b| (a.day, a.start, &a.title) == (b.day, b.start, &b.title));
    findings
}

/// The letters and digits of `text`, for comparing it whatever its spacing, punctuation and script.
fn bare(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Claim {
    fn check(self, source: &str, in_source: &Times, now: &ZonedDateTime) -> Option<Finding> {
        let source = bare(source);
        let is_copied = |words: &str| source.contains(&bare(words));
        if bare(&self.quote).is_empty()
            || ![&self.quote, &self.day, &self.hour]
                .into_iter()
                .all(|words| is_copied(words))
        {
            return None;
        }
        // The title may join the notice's words in its own way, but may not be made of others.
        let title = bare(&self.title);
        let words: Vec<String> = match title.is_ascii() {
            true => self.title.split_whitespace().map(bare).collect(),
            false => title.chars().map(String::from).collect(),
        };
        if title.is_empty() || words.iter().filter(|word| source.contains(word.as_str())).count() * 3 < words.len() * 2
        {
            return None;
        }
        let kind = match self.kind.as_str() {
            "event" => Kind::Event,
            "deadline" => Kind::Deadline,
            "bring" => Kind::Bring,
            _ => return None,
        };
        // "By" makes a bare weekday or day of the month count as a date.
        let said = notice::times_in(&format!("by {}\n{}", self.day, self.hour), now);
        let (first, _) = *said.days.first()?;
        let last = said.days.last().map(|(day, _)| *day).filter(|last| *last > first);
        let day = if kind == Kind::Event {
            first
        } else {
            last.unwrap_or(first)
        };
        let as_in_source = in_source.days.iter().find(|(own, _)| *own == day)?;
        // The words around an hour can settle which half of the day it is in.
        let in_either_half = |hour: &jiff::civil::Time| {
            let other_half = hour.wrapping_add(jiff::SignedDuration::from_hours(12));
            [*hour, other_half]
                .into_iter()
                .find(|hour| in_source.hours.contains(hour))
        };
        let hours: Vec<_> = said.hours.iter().map(in_either_half).collect::<Option<_>>()?;
        let start = if kind == Kind::Event {
            hours.first()
        } else {
            hours.last()
        }
        .copied();
        let is_to_come = day > now.date() || (day == now.date() && start.is_none_or(|start| start > now.time()));
        is_to_come.then(|| Finding {
            kind,
            title: text::shorten(self.title.trim(), MAX_TITLE_CHARS),
            day,
            last_day: last.filter(|_| kind == Kind::Event),
            start,
            end: hours.get(1).copied().filter(|_| kind == Kind::Event),
            place: Some(text::shorten(self.place.trim(), MAX_TITLE_CHARS))
                .filter(|place| !place.is_empty() && is_copied(place)),
            to_bring: None,
            reference: None,
            quote: text::shorten(self.quote.trim(), MAX_QUOTE_CHARS).replace('\n', " … "),
            has_wrong_weekday: as_in_source.1,
        })
    }
}
