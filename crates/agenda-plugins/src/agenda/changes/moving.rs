//! Moving and snoozing. A move keeps all that the owner's words leave unsaid.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, Kind, Moment, Occurrence, Schedule};
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};
use guanjia_when::{Note, Reader, Repeat, Shape, When};
use jiff::{SignedDuration, ZonedDateTime};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Revision, Verb};
use crate::agenda::find::{self, Scope};
use crate::agenda::records::present;
use crate::agenda::reminders::JUST_RUNG;
use crate::agenda::timing::{self, USUAL_SECONDS};
use crate::agenda::views::wording;

/// Change when it is. For a repeat, an hour alone changes every time, and a day only the next.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    /// The owner's words; what they leave unsaid stays
    when: String,
    /// The day that it is on now; of a repeat, only that time changes
    on: Option<String>,
    /// With `on`: that time and all later ones
    #[serde(default)]
    following: bool,
    /// `when` is a length of time to bring it forward by.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    earlier: bool,
}

/// Move a todo's due date.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct PostponeArgs {
    /// Its id, or words from its title
    id: String,
    /// The new date, or a length of time such as 三天; default one day
    to: Option<String>,
}

/// Show a reminder again later, or put its next time off.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct SnoozeArgs {
    /// Its id, or words from its title
    id: String,
    /// How long, or until when; default 10 minutes
    delay: Option<String>,
    /// It is the last ring that is meant, however long ago that was.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    shown: bool,
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let (item, scope) = find::target(cx, kind, &args.id, args.on.as_deref(), args.following)?;
    let mut revision = Revision::of(item, Verb::Moved);
    let words = Words {
        text: args.when.trim(),
        is_earlier: args.earlier,
    };
    apply(cx, &mut revision, &scope, words)?;
    revision.check_ahead(cx)?;
    Ok(revision)
}

pub(super) fn postpone(cx: &Context, kind: Option<Kind>, args: PostponeArgs) -> Result<Revision> {
    postponed(
        cx,
        find::item(cx, kind, &args.id)?,
        args.to.as_deref().unwrap_or("1 day"),
    )
}

pub(in crate::agenda) fn postponed(cx: &Context, todo: Item, words: &str) -> Result<Revision> {
    let mut revision = Revision::of(todo, Verb::Moved);
    apply(cx, &mut revision, &Scope::All, Words::later(words.trim()))?;
    revision.check_ahead(cx)?;
    Ok(revision)
}

pub(super) fn snooze(cx: &Context, kind: Option<Kind>, args: SnoozeArgs) -> Result<Revision> {
    // The button under any ring calls this, so a todo or an event that has rung is taken too.
    let item = find::item(cx, kind.filter(|_| !args.shown), &args.id)?;
    let present = present(cx);
    let rings = ItemRings::of(cx.db(), &item, &present)?;
    let has_just_rung = args.shown
        || rings
            .last_rung_at()
            .is_some_and(|at| present.now.duration_since(at) < JUST_RUNG);
    let pending = rings.coming(1).pop().filter(|_| !has_just_rung);
    let words = Words::later(args.delay.as_deref().unwrap_or("10 minutes"));
    let mut revision = Revision::of(item, Verb::Snoozed);
    match pending.clone().and_then(|ring| ring.occurrence) {
        Some(next) if revision.before.repeats() => move_one(cx, &mut revision, &next, words)?,
        Some(_) => apply(cx, &mut revision, &Scope::All, words)?,
        None => {
            let from = wording::zoned(cx, pending.map_or(present.now, |ring| ring.at));
            let (at, _, notes) = words.new_start(&cx.time_reader(), &from)?;
            revision.after.snoozed_until = Some(at.timestamp());
            revision.after.done_at = revision.after.done_at.filter(|_| revision.after.kind == Kind::Todo);
            revision.notes = notes;
        }
    }
    revision.check_ahead(cx)?;
    Ok(revision)
}

/// The new time, as the owner put it.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    text: &'a str,
    /// Whether a length of time counts backwards.
    is_earlier: bool,
}

impl<'a> Words<'a> {
    pub(super) fn later(text: &'a str) -> Self {
        Self {
            text,
            is_earlier: false,
        }
    }

    fn shape(self) -> Option<Shape> {
        let whole = guanjia_when::prefixes(self.text).into_iter().next();
        whole.map(|prefix| prefix.shape)
    }

    /// The first hour of 三點到五點, or all the words if they are no range of hours.
    fn start(self, reader: &Reader) -> (&'a str, Option<i64>) {
        let first_hour = guanjia_when::prefixes(self.text)
            .into_iter()
            .find(|prefix| prefix.shape == Shape::Hour)
            .and_then(|prefix| self.text.get(..prefix.len));
        match (reader.read(self.text), first_hour) {
            (
                Ok(When::Range {
                    start,
                    end,
                    whole_days: false,
                }),
                Some(hour),
            ) => (hour, Some(end.duration_since(&start).as_secs())),
            _ => (self.text, None),
        }
    }

    /// Where something that starts at `current` goes, and its new length if the words give one.
    fn new_start(self, reader: &Reader, current: &ZonedDateTime) -> Result<(ZonedDateTime, Option<i64>, Vec<Note>)> {
        if let (Ok(When::Duration { seconds }), true) = (reader.read(self.text), self.is_earlier) {
            return Ok((
                current.saturating_sub(SignedDuration::from_secs(seconds)),
                None,
                Vec::new(),
            ));
        }
        let (start, length) = self.start(reader);
        let moved = reader
            .reschedule(start, current)
            .map_err(|error| Error::time(self.text, error))?;
        Ok((moved.at, length, moved.notes))
    }
}

/// Moves the occurrences in `scope` of the revision's item.
pub(super) fn apply(cx: &Context, revision: &mut Revision, scope: &Scope, words: Words) -> Result<()> {
    let current = match scope {
        Scope::Only(occurrences) => return move_one(cx, revision, first_open(cx, occurrences), words),
        Scope::Following(occurrence) => {
            revision.split_at(cx, occurrence)?;
            Some(occurrence.clone())
        }
        Scope::All => find::current(cx, &revision.before)?,
    };
    let item = revision.changing().clone();
    let (Some(schedule), Some(current), false) = (&item.schedule, &current, item.kind == Kind::Todo) else {
        return move_todo(cx, revision, current.as_ref(), words);
    };
    let reader = timing::reader_in(cx, timing::zone_of(schedule).as_ref());
    let is_hours = guanjia_when::is_hour_alone(words.start(&reader).0);
    match scope {
        _ if words.shape() == Some(Shape::Repeat) => repeat_anew(cx, revision, current, words),
        _ if !schedule.repeats() => {
            let (start, length, notes) = moved(cx, &item, current, words)?;
            revision.reschedule(cx, Some(Schedule::once(start).lasting(length)));
            revision.notes = notes;
            Ok(())
        }
        Scope::All if !is_hours => move_one(cx, revision, current, words),
        _ => move_series(cx, revision, schedule, current, words),
    }
}

/// Of several occurrences on one day, the first that is still to come.
pub(super) fn first_open<'a>(cx: &Context, occurrences: &'a [Occurrence]) -> &'a Occurrence {
    let is_open = |occurrence: &&Occurrence| !occurrence.is_finished && occurrence.end >= cx.now().timestamp();
    occurrences.iter().find(is_open).unwrap_or(&occurrences[0])
}

/// The new start and length of one occurrence.
fn moved(cx: &Context, item: &Item, occurrence: &Occurrence, words: Words) -> Result<(Moment, i64, Vec<Note>)> {
    let owners = cx.now().time_zone();
    let clock = item.schedule.as_ref().map(|schedule| &schedule.start);
    let zone = item.schedule.as_ref().and_then(timing::zone_of);
    let reader = timing::reader_in(cx, zone.as_ref());
    let current = occurrence.start.to_zoned_datetime(zone.unwrap_or(owners.clone()));
    let length = occurrence.end.duration_since(occurrence.start).as_secs();
    if let (Ok(When::Range { whole_days: true, .. }), Kind::Event) = (reader.read(words.text), item.kind)
        && occurrence.all_day
        && words.start(&reader).0.contains(['到', '至', '-', '~'])
    {
        let (days, notes) = timing::of_event(cx, words.text, None, None)?;
        return Ok((days.start, days.length, notes));
    }
    let (at, new_length, notes) = words.new_start(&reader, &current)?;
    if occurrence.all_day && !guanjia_when::has_time_of_day(words.text) {
        let whole_days = (length + 3600) / 86_400 * 86_400;
        return Ok((Moment::day(at.date()), whole_days, notes));
    }
    let (start, usual) = match clock {
        Some(clock) if !occurrence.all_day => (clock.moved_to(at.timestamp(), owners), length),
        _ if item.kind == Kind::Event => (Moment::instant(at.timestamp()), USUAL_SECONDS),
        _ => (Moment::on_the_owners_clock(at.datetime()), 0),
    };
    let length = new_length.filter(|_| item.kind == Kind::Event).unwrap_or(usual);
    Ok((start, length, notes))
}

fn move_one(cx: &Context, revision: &mut Revision, occurrence: &Occurrence, words: Words) -> Result<()> {
    if words.shape() == Some(Shape::Repeat) {
        return Err(Error::time(words.text, guanjia_when::Error::WrongKind));
    }
    let (start, length, notes) = moved(cx, &revision.before, occurrence, words)?;
    if let Some(schedule) = &mut revision.after.schedule {
        let own = schedule.override_mut(occurrence.slot);
        own.start = Some(start);
        own.length = Some(length);
    }
    revision.about(std::slice::from_ref(occurrence));
    revision.notes = notes;
    Ok(())
}

/// `repeat` with today as its first day, if `item` was made today and starts later only because its `old` hour had passed.
fn starting_today(cx: &Context, item: &Item, old: &Schedule, repeat: &Repeat) -> Option<Repeat> {
    let now = cx.now().datetime();
    let old_start = old.start.wall();
    let was_too_late = wording::zoned(cx, item.created_at).date() == now.date()
        && old_start.date() > now.date()
        && old_start.time() <= now.time();
    let earlier = repeat
        .moved_to(now.date())
        .filter(|_| was_too_late && repeat.end().is_none())?;
    let is_still_ahead = earlier.wall_times(now.date(), now.date()).any(|time| time > now);
    (is_still_ahead && earlier.next_day_after(now.date()) == Some(old_start.date())).then_some(earlier)
}

/// Gives a whole repeat the hour, and perhaps the day, that `current` is moved to.
fn move_series(
    cx: &Context,
    revision: &mut Revision,
    old: &Schedule,
    current: &Occurrence,
    words: Words,
) -> Result<()> {
    let owners = cx.now().time_zone();
    let (moment, length, notes) = moved(cx, revision.changing(), current, words)?;
    let at = moment.timestamp(owners);
    let clock = if old.is_all_day() {
        Moment::on_the_owners_clock(old.start.wall())
    } else {
        old.start.clone()
    };
    let new = if moment.is_date() {
        moment.clone()
    } else {
        clock.moved_to(at, owners)
    };
    let is_same_day = new.wall().date() == current.wall.date() || guanjia_when::is_hour_alone(words.text);
    let repeat = old.repeat().and_then(|repeat| {
        let retimed = repeat.retimed(current.slot.time(), new.wall().time())?;
        if is_same_day {
            Some(retimed)
        } else {
            retimed.moved_to(new.wall().date())
        }
    });
    let Some(repeat) = repeat else {
        return Err(Error::invalid(msg!(
            "item-needs-new-repeat",
            id = revision.before.number()
        )));
    };
    let from_today = starting_today(cx, revision.changing(), old, &repeat).filter(|_| is_same_day);
    let starts_today = from_today.is_some();
    let repeat = from_today.unwrap_or(repeat);
    let first_day = if starts_today {
        cx.now().date()
    } else if is_same_day {
        old.start.wall().date()
    } else {
        new.wall().date()
    };
    let first = repeat
        .wall_times(first_day, first_day)
        .next()
        .unwrap_or(first_day.into());
    let mut schedule = Schedule::once(new.at(first)).lasting(length).repeating(Some(repeat));
    schedule.inherit_exceptions(old, owners);
    revision.reschedule(cx, Some(schedule));
    // A time that has rung today does not come round again at the new hour.
    let item = revision.changing();
    if starts_today {
        item.rings_from = item.rings_from.map(|_| cx.now().timestamp());
    } else if item.kind == Kind::Reminder {
        item.rings_from = item.rings_from.max(Some(at.min(current.start)));
    }
    revision.notes = notes;
    Ok(())
}

/// Gives the item the repeat that the words say, at its present hour unless they say another.
fn repeat_anew(cx: &Context, revision: &mut Revision, current: &Occurrence, words: Words) -> Result<()> {
    let item = revision.changing().clone();
    let Some(old) = &item.schedule else { return Ok(()) };
    let owners = cx.now().time_zone();
    let zone = timing::zone_of(old);
    let was = current.start.to_zoned_datetime(zone.clone().unwrap_or(owners.clone()));
    let keeps_hour = !guanjia_when::has_time_of_day(words.text) && !current.all_day;
    let text = if keeps_hour {
        format!("{} {}", words.text, was.strftime("%H:%M"))
    } else {
        words.text.to_owned()
    };
    let length = (!current.all_day).then_some(old.length);
    let (mut schedule, notes) = match item.kind {
        Kind::Event => timing::of_event(cx, &text, length, zone.as_ref())?,
        _ => timing::of_reminder(cx, &text, zone.as_ref())?,
    };
    // Something that was set for later, or that is the second half of a split, does not start any sooner.
    let earliest = was.start_of_day()?.timestamp();
    let starts_later = revision.following.is_some() || (!old.repeats() && keeps_hour);
    let first = schedule.starting_from(earliest, owners).next().filter(|_| starts_later);
    if let Some(first) = first {
        schedule.start = schedule.start.at(first.slot);
    }
    if let (Some(new), Some(earlier)) = (schedule.repeat(), old.repeat()) {
        let repeat = new.within_bounds_of(earlier);
        schedule = schedule.repeating(Some(repeat));
        schedule.inherit_exceptions(old, owners);
    }
    revision.reschedule(cx, Some(schedule));
    revision.notes = notes;
    Ok(())
}

/// Moves a todo's due date. Its repeat goes on from there.
fn move_todo(cx: &Context, revision: &mut Revision, current: Option<&Occurrence>, words: Words) -> Result<()> {
    let todo = revision.changing().clone();
    if todo.done_at.is_some() {
        return Err(Error::invalid(msg!("todo-postpone-finished", id = todo.number())));
    }
    let now = cx.now();
    let due = current.map(|current| wording::zoned(cx, current.start));
    let due_time = due
        .as_ref()
        .map(ZonedDateTime::time)
        .filter(|_| current.is_some_and(|one| !one.all_day));
    let from = match &due {
        Some(due) => due
            .with()
            .time(due_time.unwrap_or(now.time()))
            .build()?
            .max(now.clone()),
        None => now.clone(),
    };
    let is_length = words.shape() == Some(Shape::Duration);
    let reader = if is_length {
        Reader::new(from.clone(), cx.config().hours())
    } else {
        cx.time_reader()
    };
    let mut said = reader
        .deadline(words.text)
        .map_err(|error| Error::time(words.text, error))?;
    let keeps_day = due.as_ref().is_some_and(|due| due.date() >= now.date()) && guanjia_when::is_hour_alone(words.text);
    if keeps_day || (is_length && words.is_earlier) {
        let (at, ..) = words.new_start(&cx.time_reader(), &from)?;
        said.date = at.date();
        said.time = said.time.map(|_| at.time());
    }
    let repeat = said
        .repeat
        .or(todo.schedule.as_ref().and_then(Schedule::repeat).cloned());
    let mut schedule = Schedule::due(said.date, said.time.or(due_time), repeat);
    if let Some(old) = &todo.schedule {
        schedule.inherit_exceptions(old, now.time_zone());
        schedule.reopen(schedule.start.wall());
    }
    revision.reschedule(cx, Some(schedule));
    revision.notes = said.notes;
    Ok(())
}

/// `item`, which need not be stored, at the time that `words` give. It keeps all that they do not mention.
pub(in crate::agenda) fn at_another_time(cx: &Context, item: Item, words: &str) -> Result<Item> {
    let mut revision = Revision::of(item, Verb::Moved);
    apply(cx, &mut revision, &Scope::All, Words::later(words.trim()))?;
    revision.check_ahead(cx)?;
    Ok(revision.after)
}
