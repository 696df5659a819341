//! From a number or a name to an item, and from a day to some of its occurrences.

use std::ops::Range;

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, ItemNumber, Kind, Occurrence, tables};
use guanjia_engine::Context;
use guanjia_engine::plugin::lookup;
use guanjia_engine::services::{focus, schedule};
use guanjia_messages::{Detail, Error, ErrorKind, Result, checked_text, msg, text};
use guanjia_when::When;
use jiff::{SignedDuration, Timestamp};

use super::records::present;
use super::timing::{self, Days};
use super::views::wording;

/// More choices than this are not worth reading through.
const MAX_CHOICES: usize = 10;
const MAX_NAME_CHARS: usize = 1000;
/// How long after its last ring a reminder can still be named by its words.
const LINGERS: SignedDuration = SignedDuration::from_hours(24);
/// How far back a view looks for unanswered reminders. An owner who never answers has thousands after some years.
pub(super) const RECENT_RINGS: u32 = 100;

/// Which occurrences of an item a change is for.
pub(super) enum Scope {
    All,
    /// These, of which there is at least one.
    Only(Vec<Occurrence>),
    /// This one and all that follow.
    Following(Occurrence),
}

/// The item that `name` stands for, and the occurrences of it that `on` and `following` pick. With a `kind`, no item
/// of another kind is found.
pub(super) fn target(
    cx: &Context,
    kind: Option<Kind>,
    name: &str,
    on: Option<&str>,
    following: bool,
) -> Result<(Item, Scope)> {
    let on = on.filter(|words| *words != "next");
    let days = schedule::days(cx, on)?;
    let item = item_on(cx, kind, name, days)?;
    let Some(words) = on.filter(|_| item.repeats()) else {
        let next = current(cx, &item)?.filter(|_| following && item.repeats());
        return Ok((item, next.map_or(Scope::All, Scope::Following)));
    };
    let mut occurrences = occurrences_on(cx, &item, words)?;
    let scope = if following {
        Scope::Following(occurrences.swap_remove(0))
    } else {
        Scope::Only(occurrences)
    };
    Ok((item, scope))
}

/// The item that `name` stands for.
pub(super) fn item(cx: &Context, kind: Option<Kind>, name: &str) -> Result<Item> {
    item_on(cx, kind, name, None)
}

/// A number that stands for `item` even if an item of another kind has its number.
pub(super) fn unambiguous_number(item: &Item) -> i64 {
    -(item.number().0 * 3 + item.kind as i64)
}

fn item_on(cx: &Context, kind: Option<Kind>, name: &str, days: Option<Days>) -> Result<Item> {
    let name = checked_text(msg!("field-id"), name, MAX_NAME_CHARS)?;
    let item = match lookup::id_in(&name) {
        Some(unambiguous @ ..0) => {
            let kind = Kind::ALL[(unambiguous % 3).unsigned_abs() as usize];
            numbered(cx, Some(kind), ItemNumber(unambiguous / -3))?
        }
        Some(number) => numbered(cx, kind, ItemNumber(number))?,
        None => named(cx, kind, &name, days)?,
    };
    // Whoever is told that the item exists has read its title.
    wording::title(cx, &item);
    Ok(item)
}

fn numbered(cx: &Context, kind: Option<Kind>, number: ItemNumber) -> Result<Item> {
    let (mut wanted, others): (Vec<Item>, Vec<Item>) = tables::numbered(cx.db(), number)?
        .into_iter()
        .partition(|item| kind.is_none_or(|kind| item.kind == kind));
    if wanted.len() > 1 {
        let shown = focus::last_shown(cx)?;
        let by_item: Vec<&Item> = wanted.iter().filter(|item| shown.contains(&item.mention())).collect();
        let has_kind = |item: &&Item| shown.iter().any(|mention| mention.id_if(item.kind.name()).is_some());
        let by_kind: Vec<&Item> = wanted.iter().filter(has_kind).collect();
        return match (by_item.as_slice(), by_kind.as_slice()) {
            ([only], _) | (_, [only]) => Ok((*only).clone()),
            _ => Err(which(cx, None, &format!("#{number}"), &wanted, unambiguous_number)),
        };
    }
    let message = match others.first() {
        Some(other) => msg!(
            "item-other-kind",
            id = number,
            kind = wording::kind(kind),
            other = wording::kind(Some(other.kind))
        ),
        None => msg!("item-unknown", kind = wording::kind(kind), id = number),
    };
    wanted.pop().ok_or_else(|| Error::new(ErrorKind::NotFound, message))
}

fn named(cx: &Context, kind: Option<Kind>, name: &str, days: Option<Days>) -> Result<Item> {
    let mut candidates = Vec::new();
    for one_kind in Kind::ALL.into_iter().filter(|one| kind.is_none_or(|kind| kind == *one)) {
        candidates.extend(live(cx, one_kind)?);
    }
    // A block has the title of its todo, which is what a name means unless an event is asked for.
    candidates.retain(|item| item.block.is_none() || kind == Some(Kind::Event));
    let mut matches = text::named_by(name, candidates, |item| &item.title);
    if let Some(days) = days.filter(|_| matches.len() > 1 || matches.iter().all(|item| !item.repeats())) {
        let range = timing::range_of(cx, days);
        matches.retain(|item| !starting_in(cx, item, &range).is_empty());
    }
    if matches.is_empty() && days.is_none() && kind == Some(Kind::Todo) {
        let finished = tables::finished_todos(cx.db(), Timestamp::MIN)?;
        matches.extend(text::named_by(name, finished, |todo| &todo.title).into_iter().next());
    }
    match matches.len() {
        0 => Err(not_found(cx, kind, name, days)),
        1 => Ok(matches.swap_remove(0)),
        _ => Err(which(cx, kind, name, &matches, |item| item.number().0)),
    }
}

/// The items of `kind` that the owner may mean by a name: those still to come, to do or to answer.
pub(super) fn live(cx: &Context, kind: Kind) -> Result<Vec<Item>> {
    let now = cx.now().timestamp();
    let mut items = match kind {
        Kind::Todo => return tables::open_todos(cx.db()),
        Kind::Reminder => [
            tables::ringing(cx.db(), kind)?,
            tables::rung_since(cx.db(), now - LINGERS, u32::MAX)?,
            unanswered(cx, u32::MAX)?,
        ]
        .concat(),
        Kind::Event => {
            let mut events = tables::near(cx.db(), &(now..Timestamp::MAX))?;
            events.retain(|event| event.kind == kind && under_way_or_coming(cx, event).is_some());
            events
        }
    };
    items.retain(|item| item.kind == kind);
    items.sort_by_key(|item| item.id);
    items.dedup_by_key(|item| item.id);
    Ok(items)
}

/// The one-off reminders that have rung and not been answered, the latest first. An alarm or timer needs no answer.
/// Only the latest `limit` that have rung are looked at.
pub(super) fn unanswered(cx: &Context, limit: u32) -> Result<Vec<Item>> {
    let present = present(cx);
    let mut found = Vec::new();
    for reminder in tables::rung_reminders(cx.db(), limit)? {
        let wants_answer = reminder.delivery.until_done || !super::reminders::makes_a_sound(&reminder);
        if !reminder.repeats() && wants_answer && ItemRings::of(cx.db(), &reminder, &present)?.awaited().is_some() {
            found.push(reminder);
        }
    }
    Ok(found)
}

fn not_found(cx: &Context, kind: Option<Kind>, name: &str, days: Option<Days>) -> Error {
    let subscribed = kind
        .is_none_or(|kind| kind == Kind::Event)
        .then(|| super::calendar::subscribed_called(cx, name, days));
    match subscribed.flatten() {
        Some(theirs) => Error::new(ErrorKind::Refused, theirs),
        None => Error::invalid(msg!(
            "item-no-match",
            kind = wording::kind(kind),
            words = text::shorten(name, 60)
        )),
    }
}

/// The error that asks which of `matches` is meant. The answer is passed on as its `number`.
fn which(cx: &Context, kind: Option<Kind>, name: &str, matches: &[Item], number: fn(&Item) -> i64) -> Error {
    let mut lines = Vec::new();
    let mut choices = Vec::new();
    for item in matches.iter().take(MAX_CHOICES) {
        let line = wording::current_line(cx, item).unwrap_or_default();
        let label = kind
            .is_none()
            .then(|| format!("{} ", cx.say(wording::kind(Some(item.kind)))));
        let label = label.unwrap_or_default();
        lines.push(text::visible(&format!("{label}{line}")));
        choices.push((number(item), format!("{label}{}", item.title)));
    }
    let question = msg!(
        "record-which",
        kind = wording::kind(kind),
        words = text::shorten(name, 60),
        count = matches.len(),
        choices = lines
    );
    Error::incomplete(question, Detail::choice("id", choices))
}

/// The occurrence that stands for `item` now: the one that is to be done, rings next or is under way, or else its last.
pub(super) fn current(cx: &Context, item: &Item) -> Result<Option<Occurrence>> {
    let Some(schedule) = &item.schedule else {
        return Ok(None);
    };
    let zone = cx.now().time_zone();
    if !schedule.repeats() {
        return Ok(schedule.first(zone));
    }
    let next = match item.kind {
        Kind::Todo => schedule.unfinished(zone).next(),
        Kind::Reminder => {
            let present = present(cx);
            let coming = ItemRings::of(cx.db(), item, &present)?.coming(2);
            coming.into_iter().find_map(|ring| ring.occurrence)
        }
        Kind::Event => under_way_or_coming(cx, item),
    };
    Ok(next.or_else(|| schedule.last_before(cx.now().timestamp(), zone)))
}

fn under_way_or_coming(cx: &Context, item: &Item) -> Option<Occurrence> {
    let schedule = item.schedule.as_ref()?;
    let now = cx.now().timestamp();
    let earliest = now.saturating_sub(SignedDuration::from_secs(schedule.length)).ok()?;
    let mut occurrences = schedule.starting_from(earliest, cx.now().time_zone());
    occurrences.find(|occurrence| occurrence.end > now || occurrence.start >= now)
}

/// The occurrences of `item` that start in `range`, or that are under way then if it is an event.
pub(super) fn starting_in(cx: &Context, item: &Item, range: &Range<Timestamp>) -> Vec<Occurrence> {
    let Some(schedule) = &item.schedule else {
        return Vec::new();
    };
    let mut found = schedule.between(range, cx.now().time_zone());
    if found.iter().any(|occurrence| occurrence.start >= range.start) {
        found.retain(|occurrence| occurrence.start >= range.start);
    }
    found
}

/// The occurrences on the days that `words` name. An hour or a part of the day picks among several on one day.
fn occurrences_on(cx: &Context, item: &Item, words: &str) -> Result<Vec<Occurrence>> {
    let today = cx.now().date();
    let days = schedule::days(cx, Some(words))?.unwrap_or((today, today));
    let mut found = starting_in(cx, item, &timing::range_of(cx, days));
    let hour_of = |occurrence: &Occurrence| wording::zoned(cx, occurrence.start).time();
    match cx.time_reader().read(words) {
        Ok(When::DateTime(at)) if found.len() > 1 => {
            found.sort_by_key(|occurrence| hour_of(occurrence).duration_since(at.time()).abs());
            found.truncate(1);
        }
        Ok(When::Range {
            start,
            end,
            whole_days: false,
        }) if found.len() > 1 => {
            let length = end.duration_since(&start);
            let is_within = |occurrence: &Occurrence| {
                (SignedDuration::ZERO..length).contains(&hour_of(occurrence).duration_since(start.time()))
            };
            found.retain(is_within);
        }
        _ => {}
    }
    if found.is_empty() {
        let message = msg!(
            "item-not-on",
            item = wording::current_line(cx, item)?,
            days = wording::days(cx, days)
        );
        return Err(Error::invalid(message));
    }
    Ok(found)
}
