//! Changing an item's fields.

use guanjia_agenda::{Item, Kind, Moment, Priority, Schedule};
use guanjia_engine::Context;
use guanjia_engine::services::schedule;
use guanjia_messages::{Error, Msg, Result, checked_text, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::moving::{self, Words};
use super::{Revision, Verb};
use crate::agenda::find::{self, Scope};
use crate::agenda::timing::{self, clears};
use crate::agenda::todos::{self, lists};
use crate::agenda::{MAX_NOTE_CHARS, MAX_TITLE_CHARS};

/// Change it. Give only the fields that change; "none" clears one.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    title: Option<String>,
    /// The owner's words; what they leave unsaid stays
    when: Option<String>,
    /// How long it lasts
    length: Option<String>,
    place: Option<String>,
    note: Option<String>,
    /// How long before to alert: "1 day, 10 minutes"
    alert: Option<String>,
    /// The time zone that its hour is in: Asia/Tokyo
    zone: Option<String>,
    /// It takes up the time
    #[serde(default)]
    busy: bool,
    /// It leaves the time free
    #[serde(default)]
    free: bool,
    /// The day that it is on; of a repeat, only that time changes
    on: Option<String>,
    /// With `on`: that time and all later ones
    #[serde(default)]
    following: bool,
}

/// Change a todo. Give only the fields that change; "none" clears one.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct TodoArgs {
    /// Its id, or words from its title
    id: String,
    title: Option<String>,
    /// Urgent is 高; 有空再做 is 低
    priority: Option<Priority>,
    due: Option<String>,
    repeat: Option<String>,
    list: Option<String>,
    note: Option<String>,
    /// How long it takes
    estimate: Option<String>,
}

/// Have a reminder shown again and again until the owner says that it is done.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct InsistArgs {
    /// Its id, or words from its title
    id: String,
    /// Stop doing so
    #[serde(default)]
    off: bool,
}

/// Sets `field` to `value`, clears it for "none", or leaves it if no value is given.
fn set_text(field: &mut Option<String>, name: Msg, value: Option<&str>, limit: usize) -> Result<()> {
    match value {
        Some(value) if clears(value) => *field = None,
        Some(value) => *field = Some(checked_text(name, value, limit)?),
        None => {}
    }
    Ok(())
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let (item, scope) = find::target(cx, kind, &args.id, args.on.as_deref(), args.following)?;
    let mut revision = Revision::of(item, Verb::Changed);
    let length = args
        .length
        .as_deref()
        .map(|words| timing::seconds(cx, words))
        .transpose()?;
    let title = args
        .title
        .as_deref()
        .map(|title| checked_text(msg!("field-title"), title, MAX_TITLE_CHARS));
    let title = title.transpose()?;
    match (&args.when, &scope) {
        (Some(words), _) => moving::apply(cx, &mut revision, &scope, Words::later(words.trim()))?,
        (None, Scope::Following(occurrence)) => revision.split_at(cx, occurrence)?,
        (None, _) => {}
    }
    if args.when.is_some() {
        revision.verb = Verb::Moved;
    }
    if let (Scope::Only(occurrences), Some(schedule)) = (&scope, &mut revision.after.schedule) {
        if args.alert.is_some() || args.zone.is_some() || args.busy || args.free {
            return Err(Error::invalid(msg!("item-field-is-shared")));
        }
        let occurrence = moving::first_open(cx, occurrences);
        let own = schedule.override_mut(occurrence.slot);
        own.title = title.or(own.title.take());
        own.length = length.or(own.length);
        set_text(
            &mut own.place,
            msg!("field-place"),
            args.place.as_deref(),
            MAX_TITLE_CHARS,
        )?;
        set_text(&mut own.note, msg!("field-note"), args.note.as_deref(), MAX_NOTE_CHARS)?;
        revision.about(std::slice::from_ref(occurrence));
    } else {
        edit_whole(cx, revision.changing(), &args, title, length)?;
    }
    check_changed(&revision)?;
    revision.check_ahead(cx)?;
    Ok(revision)
}

fn edit_whole(cx: &Context, item: &mut Item, args: &Args, title: Option<String>, length: Option<i64>) -> Result<()> {
    if let Some(title) = title {
        item.title = title;
    }
    set_text(
        &mut item.place,
        msg!("field-place"),
        args.place.as_deref(),
        MAX_TITLE_CHARS,
    )?;
    set_text(&mut item.note, msg!("field-note"), args.note.as_deref(), MAX_NOTE_CHARS)?;
    if args.busy || args.free {
        item.is_busy = Some(args.busy);
    }
    if length.is_none() && args.alert.is_none() && args.zone.is_none() {
        return Ok(());
    }
    let Some(mut schedule) = item.schedule.take() else {
        return Err(Error::invalid(msg!("item-has-no-time", id = item.number())));
    };
    match length {
        Some(seconds) if item.kind != Kind::Event => item.minutes = Some((seconds / 60) as u32),
        Some(seconds) if schedule.is_all_day() => schedule = schedule.lasting((seconds + 86_399) / 86_400 * 86_400),
        Some(seconds) => schedule = schedule.lasting(seconds),
        None => {}
    }
    if let Some(words) = &args.alert {
        item.alerts = timing::alerts(cx, words, schedule.is_all_day())?;
        item.rings_from = item.rings_from.max(Some(cx.now().timestamp()));
    }
    if let Some(name) = &args.zone {
        set_zone(cx, &mut schedule, name)?;
        item.rings_from = Some(cx.now().timestamp());
    }
    item.schedule = Some(schedule);
    Ok(())
}

/// Keeps the hour that the schedule shows, and has it mean that hour in another zone.
fn set_zone(cx: &Context, schedule: &mut Schedule, name: &str) -> Result<()> {
    let has_no_hour = schedule.is_all_day() || schedule.repeat().is_some_and(|repeat| repeat.counts_elapsed_time());
    if has_no_hour {
        return Err(Error::invalid(msg!("item-zone-needs-hour")));
    }
    let shown_in = timing::zone_of(schedule).unwrap_or(cx.now().time_zone().clone());
    let wall = shown_in.to_datetime(schedule.start.timestamp(cx.now().time_zone()));
    schedule.start = if clears(name) {
        Moment::on_the_owners_clock(wall)
    } else {
        Moment::in_zone_of(&wall.to_zoned_datetime(timing::zone(name)?)?)
    };
    Ok(())
}

pub(super) fn revise_todo(cx: &Context, kind: Option<Kind>, args: TodoArgs) -> Result<Revision> {
    let mut revision = Revision::of(find::item(cx, kind, &args.id)?, Verb::Changed);
    let todo = &mut revision.after;
    todo.priority = args.priority.unwrap_or(todo.priority);
    if let Some(title) = &args.title {
        todo.title = checked_text(msg!("field-title"), title, MAX_TITLE_CHARS)?;
    }
    set_text(&mut todo.note, msg!("field-note"), args.note.as_deref(), MAX_NOTE_CHARS)?;
    if let Some(words) = &args.estimate {
        todo.minutes = (!clears(words)).then(|| schedule::minutes(cx, words)).transpose()?;
    }
    match args.list.as_deref() {
        Some(list) if clears(list) => todo.list = None,
        Some(list) => todo.list = lists::existing_or_new(cx, list)?,
        None => {}
    }
    if args.due.is_some() || args.repeat.is_some() {
        let (schedule, notes) = todos::due(cx, todo, args.due.as_deref(), args.repeat.as_deref())?;
        if schedule != todo.schedule {
            revision.reschedule(cx, schedule);
        }
        revision.notes = notes;
    }
    check_changed(&revision)?;
    Ok(revision)
}

pub(super) fn insist(cx: &Context, kind: Option<Kind>, args: InsistArgs) -> Result<Revision> {
    let mut revision = Revision::of(find::item(cx, kind, &args.id)?, Verb::Changed);
    revision.after.delivery.until_done = !args.off;
    Ok(revision)
}

pub(super) fn check_changed(revision: &Revision) -> Result<()> {
    if revision.after == revision.before && revision.following.is_none() {
        return Err(Error::invalid(msg!("item-unchanged", id = revision.before.number())));
    }
    Ok(())
}
