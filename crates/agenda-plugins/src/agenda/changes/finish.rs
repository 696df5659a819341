//! Finishing an item or one time of it, and reopening a todo.

use guanjia_agenda::tables::{self, Completion};
use guanjia_agenda::{Item, Kind, Occurrence, Schedule};
use guanjia_engine::Context;
use guanjia_engine::plugin::lookup;
use guanjia_messages::{Result, text};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Revision, Verb};
use crate::agenda::find::{self, Scope};
use crate::agenda::records;
use crate::agenda::timing::range_of;

/// Mark it as done. A repeat keeps its later times.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    /// Which day's time of a repeat; default the nearest
    on: Option<String>,
}

/// Mark a todo as finished (做完了). Finished is not deleted.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct TodoArgs {
    /// Its id, or words from its title
    id: String,
}

/// Mark a finished todo as not done.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct ReopenArgs {
    /// Its id, or words from its title
    id: String,
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let (item, scope) = find::target(cx, kind, &args.id, args.on.as_deref(), false)?;
    match scope {
        Scope::Only(occurrences) => finished(cx, item, Some(occurrences)),
        _ => finished(cx, item, None),
    }
}

pub(super) fn revise_todo(cx: &Context, kind: Option<Kind>, args: TodoArgs) -> Result<Revision> {
    finished(cx, find::item(cx, kind, &args.id)?, None)
}

/// Finishes `item`, or the nearest time of it. If the owner named a day, `named` are its times on that day.
pub(in crate::agenda) fn finished(cx: &Context, item: Item, named: Option<Vec<Occurrence>>) -> Result<Revision> {
    let now = cx.now().timestamp();
    let mut revision = Revision::of(item, Verb::Finished);
    let item = &revision.before;
    if item.done_at.is_some() {
        revision.verb = Verb::AlreadyFinished;
        return Ok(revision);
    }
    revision.after.acknowledged_at = Some(now);
    revision.after.snoozed_until = None;
    if item.kind == Kind::Todo && item.wishes.times_a_week.is_some() {
        return habit_done(cx, revision);
    }
    if !item.repeats() && item.kind != Kind::Event {
        revision.after.done_at = Some(now);
        return Ok(revision);
    }
    let was_named = named.is_some();
    let mut candidates = match named {
        Some(occurrences) => occurrences,
        None => nearby(cx, item)?,
    };
    let done = Completion::of(cx.db(), item)?;
    let is_done = |occurrence: &Occurrence| done.iter().any(|completion| completion.wall == occurrence.wall);
    candidates.sort_by_key(|one| (is_done(one), one.start.duration_since(now).abs()));
    let (Some(occurrence), Some(schedule)) = (candidates.first(), &mut revision.after.schedule) else {
        return Ok(revision);
    };
    if is_done(occurrence) {
        // It can have rung again since, as after a snooze, and then still wants its answer.
        revision.verb = if item.snoozed_until.is_some() {
            Verb::Finished
        } else {
            Verb::AlreadyFinished
        };
    } else {
        if occurrence.start <= now || (item.kind == Kind::Todo && !was_named) {
            schedule.finish_through(occurrence.slot);
        } else {
            schedule.finish(occurrence.slot);
        }
        if item.kind == Kind::Todo && schedule.unfinished(cx.now().time_zone()).next().is_none() {
            revision.after.done_at = Some(now);
        }
        revision.completed = Some(records::completion(cx, item, occurrence));
    }
    revision.about(std::slice::from_ref(occurrence));
    Ok(revision)
}

/// Notes that a habit has been done today. The habit itself stays open.
fn habit_done(cx: &Context, mut revision: Revision) -> Result<Revision> {
    let today = Schedule::due(cx.now().date(), None, None).first(cx.now().time_zone());
    let done = Completion::of(cx.db(), &revision.before)?;
    match today.filter(|today| done.iter().all(|completion| completion.wall != today.wall)) {
        Some(today) => revision.completed = Some(records::completion(cx, &revision.before, &today)),
        None => revision.verb = Verb::AlreadyFinished,
    }
    Ok(revision)
}

/// The times of a repeat that "done" can mean when no day is named.
fn nearby(cx: &Context, item: &Item) -> Result<Vec<Occurrence>> {
    let Some(schedule) = &item.schedule else {
        return Ok(Vec::new());
    };
    let zone = cx.now().time_zone();
    let today = range_of(cx, (cx.now().date(), cx.now().date()));
    // Finishing an overdue todo settles all its times up to today.
    if item.kind == Kind::Todo {
        let overdue = schedule.last_before(today.end, zone).filter(|last| !last.is_finished);
        return Ok(Vec::from_iter(overdue.or_else(|| schedule.unfinished(zone).next())));
    }
    let now = cx.now().timestamp();
    let just_after = now + jiff::SignedDuration::from_secs(1);
    let last = schedule.last_before(just_after, zone);
    let next = schedule.starting_from(just_after, zone).next();
    let later_today = next.clone().filter(|next| next.start < today.end);
    let last = last.filter(|last| last.start >= item.created_at);
    let mut candidates: Vec<Occurrence> = last.into_iter().chain(later_today).collect();
    candidates.sort_by_key(|one| one.start.duration_since(now).abs());
    candidates.truncate(1);
    if candidates.is_empty() {
        candidates.extend(next);
    }
    Ok(candidates)
}

pub(super) fn reopen(cx: &Context, kind: Option<Kind>, args: ReopenArgs) -> Result<Revision> {
    let finished = match lookup::id_in(&args.id) {
        Some(_) => Vec::new(),
        None => text::named_by(&args.id, tables::finished_todos(cx.db(), Timestamp::MIN)?, |todo| {
            &todo.title
        }),
    };
    let todo = match finished.into_iter().next() {
        Some(todo) => todo,
        None => find::item(cx, kind, &args.id)?,
    };
    let last_time = Completion::of(cx.db(), &todo)?.pop();
    let is_open = todo.done_at.is_none() && last_time.is_none();
    let mut revision = Revision::of(todo, if is_open { Verb::AlreadyOpen } else { Verb::Reopened });
    revision.after.done_at = None;
    if let (Some(completion), Some(schedule)) = (&last_time, &mut revision.after.schedule) {
        let that_second = completion.start..completion.start + jiff::SignedDuration::from_secs(1);
        let occurrence = schedule.between(&that_second, cx.now().time_zone()).pop();
        schedule.reopen(occurrence.map_or(completion.wall, |occurrence| occurrence.slot));
    }
    revision.reopened = last_time;
    Ok(revision)
}
