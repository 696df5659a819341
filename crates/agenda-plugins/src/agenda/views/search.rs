//! Finding the next or the last time of something, among todos, reminders and the events of every calendar.

use guanjia_agenda::tables::{self, Completion};
use guanjia_agenda::{Item, ItemNumber, Kind, Occurrence};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, checked_text, msg, text};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::{Answer, json, wording};
use crate::agenda::{MAX_TITLE_CHARS, calendar, find, timing};

const MOST_SHOWN: usize = 10;
/// A note is cut to this in a view.
const NOTE_CHARS: usize = 200;

pub(in crate::agenda) struct Find;

/// Find when something next happens, in todos, reminders and all calendars.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Words from its title
    words: String,
    /// When it last happened instead
    #[serde(default)]
    last: bool,
    /// The number of the only open item that has the words, if that is known already
    #[schemars(extend("hidden" = true))]
    only: Option<ItemNumber>,
    /// The days on which to look for the times of a repeat
    #[schemars(extend("hidden" = true))]
    on: Option<String>,
}

/// Something that was found.
struct Hit {
    at: Option<Timestamp>,
    line: String,
    json: Value,
    mention: Option<guanjia_messages::Mention>,
}

impl Tool for Find {
    const NAME: &'static str = "find_item";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Answer;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<Args>> {
        let words = checked_text(msg!("field-query"), &args.words, MAX_TITLE_CHARS)?;
        Ok(Prepared::read(Args { words, ..args }))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Answer> {
        let mut is_last = args.last;
        let mut hits = search(run, &args, is_last)?;
        let mut notes = Vec::new();
        if hits.is_empty() {
            is_last = !is_last;
            hits = search(run, &args, is_last)?;
            notes.push(run.say(match (hits.is_empty(), args.last) {
                (true, _) => msg!("find-nothing", words = &args.words),
                (false, true) => msg!("find-only-ahead"),
                (false, false) => msg!("find-only-past"),
            }));
        }
        hits.sort_by_key(|hit| {
            (
                hit.at.is_none(),
                hit.at.map(|at| at.duration_since(run.now().timestamp()).abs()),
            )
        });
        if hits.len() > MOST_SHOWN {
            notes.push(run.say(msg!("and-more", count = hits.len() - MOST_SHOWN)));
            hits.truncate(MOST_SHOWN);
        }
        let view = View::default()
            .list(hits.iter().map(|hit| hit.line.clone()))
            .notes(notes.clone())
            .about(hits.iter().filter_map(|hit| hit.mention.clone()));
        Ok(Answer::listing(
            run,
            hits.into_iter().map(|hit| hit.json).collect(),
            &notes,
            view,
        ))
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

/// The next time of everything whose title has the words, or its last time if `is_last`.
fn search(cx: &Context, args: &Args, is_last: bool) -> Result<Vec<Hit>> {
    let is_wanted = text::test_for_words(&args.words);
    let items = if is_last {
        tables::titled(cx.db(), &is_wanted)?
    } else if let Some(number) = args.only {
        let mut numbered = tables::numbered(cx.db(), number)?;
        numbered.retain(|item| is_wanted(&item.title));
        numbered
    } else {
        let fit = |title: &str| usize::from(is_wanted(title));
        let mut open = tables::open_titled(cx.db(), cx.now().timestamp(), &fit, usize::MAX)?;
        open.sort_by_key(|item| item.id);
        open
    };
    let days = schedule::days(cx, args.on.as_deref())?;
    let mut hits = Vec::new();
    for item in items {
        match days {
            _ if is_last => hits.extend(last_of(cx, &item)?),
            Some(days) if item.repeats() => {
                let occurrences = find::starting_in(cx, &item, &timing::range_of(cx, days));
                hits.extend(occurrences.iter().map(|occurrence| own(cx, &item, occurrence)));
            }
            _ => hits.extend(next_of(cx, &item)?),
        }
    }
    for entry in calendar::nearest_subscribed(cx, is_wanted, is_last)? {
        hits.push(hit(cx, &entry, wording::range(cx, &entry.occurrence), None));
    }
    Ok(hits)
}

fn next_of(cx: &Context, item: &Item) -> Result<Option<Hit>> {
    if item.done_at.is_some() {
        return Ok(None);
    }
    let Some(next) = find::current(cx, item)? else {
        return whole(cx, item, None, wording::current_line(cx, item)?).map(Some);
    };
    let is_ahead = item.kind == Kind::Todo || next.end > cx.now().timestamp();
    Ok(is_ahead.then(|| own(cx, item, &next)))
}

fn last_of(cx: &Context, item: &Item) -> Result<Option<Hit>> {
    let completed = Completion::of(cx.db(), item)?
        .into_iter()
        .map(|completion| completion.done_at)
        .max();
    if let Some(at) = completed.or(item.done_at) {
        let done = cx.say(msg!("history-done", at = wording::moment(cx, at)));
        let line = format!("#{} {}", item.number(), wording::words(cx, item, [done]));
        return whole(cx, item, Some(at), line).map(Some);
    }
    let schedule = item.schedule.as_ref().filter(|_| item.kind != Kind::Todo);
    let last = schedule.and_then(|schedule| schedule.last_before(cx.now().timestamp(), cx.now().time_zone()));
    Ok(last.map(|last| own(cx, item, &last)))
}

fn whole(cx: &Context, item: &Item, at: Option<Timestamp>, line: String) -> Result<Hit> {
    let mut json = json::of(cx, item)?;
    json["kind"] = item.kind.name().into();
    Ok(Hit {
        at,
        line,
        json,
        mention: Some(item.mention()),
    })
}

fn own(cx: &Context, item: &Item, occurrence: &Occurrence) -> Hit {
    let when = wording::range(cx, occurrence);
    hit(cx, &Entry::of(cx, item, occurrence), when, wording::repeat(cx, item))
}

fn hit(cx: &Context, entry: &Entry, when: String, repeat: Option<String>) -> Hit {
    let days = wording::days_of(cx, &entry.occurrence)
        .0
        .duration_since(cx.now().date())
        .as_hours()
        / 24;
    let mut parts = vec![entry.words(cx, Some(when))];
    parts.extend((days > 2).then(|| cx.say(msg!("find-in-days", days = days))));
    parts.extend((days < -1).then(|| cx.say(msg!("find-days-ago", days = -days))));
    parts.extend(repeat);
    parts.extend(
        entry
            .note
            .iter()
            .map(|note| cx.say(msg!("item-note", note = text::shorten(note, NOTE_CHARS)))),
    );
    let json = serde_json::json!(entry.json_with_kind(cx));
    Hit {
        at: Some(entry.occurrence.start),
        line: parts.join(wording::DOT),
        json,
        mention: entry.mention(),
    }
}
