//! From an item to the records that stand for it in an account, and from a changed record back to the item.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::icalendar::Timing;
use crate::item::{Field, Item, Kind};
use crate::rings::Present;
use crate::schedule::{Moment, Occurrence, Override, Schedule, Slot, Zone};

/// A repeat that no rule can say is kept as this many coming events, within [`WRITTEN_AHEAD`].
const MOST_WRITTEN_OUT: usize = 60;
const WRITTEN_AHEAD: SignedDuration = SignedDuration::from_hours(24 * 366 * 2);
/// How long a reminder's copy lasts, in seconds.
const COPY_SECONDS: i64 = 5 * 60;
/// The copy of one time of a reminder is removed this long after that time.
const COPY_LINGERS: SignedDuration = SignedDuration::from_hours(24);

/// The part of an item that one record in an account stands for. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// All of it.
    Whole,
    /// One occurrence of a repeat that no common rule can say, such as a lunar one.
    Once(Slot),
    /// The snooze of a repeating reminder.
    Snooze,
}

impl Piece {
    /// The pieces of `item` that an account should be given if it lacks them.
    pub fn wanted(item: &Item, present: &Present) -> Vec<Self> {
        if item.done_at.is_some() {
            return Vec::new();
        }
        let Some(schedule) = item.schedule.as_ref().filter(|_| item.kind != Kind::Todo) else {
            return vec![Self::Whole];
        };
        let mut coming = schedule.starting_from(present.now, &present.zone);
        let is_snoozed = item.kind == Kind::Reminder && item.snoozed_until > Some(present.now);
        let mut pieces = Vec::from_iter((is_snoozed && item.repeats()).then_some(Self::Snooze));
        if is_written_out(schedule, &present.zone) {
            let near = coming.take_while(|occurrence| occurrence.start < present.now + WRITTEN_AHEAD);
            pieces.extend(near.take(MOST_WRITTEN_OUT).map(|one| Self::Once(one.slot)));
        } else if item.kind == Kind::Event || is_snoozed || coming.next().is_some() {
            pieces.push(Self::Whole);
        }
        pieces
    }

    /// The UID for a new record of this piece. An event's own UID is that of its whole.
    pub fn uid(self, item: &Item) -> String {
        let kind = match item.kind {
            Kind::Event => "",
            Kind::Todo => "todo-",
            Kind::Reminder => Self::COPY_PREFIX,
        };
        match self {
            Self::Whole => format!("{kind}{}", item.uid),
            Self::Once(slot) => format!("{kind}{}-{}", slot.strftime("%Y%m%dT%H%M%S"), item.uid),
            Self::Snooze => format!("{kind}snooze-{}", item.uid),
        }
    }

    /// How the UID of a reminder's copy begins.
    pub const COPY_PREFIX: &str = "guanjia-reminder-";

    /// The record for this piece of `item`, or `None` if the item no longer has the piece.
    pub fn record(self, item: &Item, present: &Present) -> Option<Item> {
        match item.kind {
            Kind::Todo => (self == Self::Whole).then(|| todo_record(item, &present.zone)),
            Kind::Event => self.event_record(item, &present.zone),
            Kind::Reminder => self.copy_record(item, present),
        }
    }

    fn event_record(self, item: &Item, owners: &TimeZone) -> Option<Item> {
        let schedule = item.schedule.as_ref()?;
        let occurrence = match self {
            Self::Whole if !schedule.repeats() => schedule.first(owners)?,
            Self::Whole if !is_written_out(schedule, owners) => {
                let mut record = bare_event(item, schedule.clone());
                record.normalize_exceptions(owners);
                return Some(record);
            }
            Self::Once(slot) if is_written_out(schedule, owners) => {
                let is_there = schedule.has_slot(slot, owners) || schedule.override_of(slot).is_some();
                is_there.then(|| schedule.occurrence_at(slot, owners))?
            }
            _ => return None,
        };
        Some(bare_event(
            &item.as_on(occurrence.slot),
            alone(schedule, &occurrence, owners),
        ))
    }

    /// A reminder is copied as a short, free event with an alarm. Its finished times are left out.
    fn copy_record(self, reminder: &Item, present: &Present) -> Option<Item> {
        let owners = &present.zone;
        let mut schedule = reminder.schedule.clone().filter(|_| reminder.done_at.is_none())?;
        let is_stale = |at: Timestamp| at + COPY_LINGERS < present.now;
        let piece = match (self, reminder.snoozed_until, schedule.repeats()) {
            (Self::Whole, Some(at), false) | (Self::Snooze, Some(at), true) if !is_stale(at) => {
                schedule = Schedule::once(Moment::instant(at));
                Self::Whole
            }
            (Self::Once(slot), ..) if is_stale(schedule.occurrence_at(slot, owners).start) => return None,
            _ => self,
        };
        let midnight = Moment::day(owners.to_datetime(present.now).date()).timestamp(owners);
        let from_today = schedule.starting_from(midnight, owners);
        let settled = from_today.take_while(|one| Some(one.slot) <= schedule.finished_through);
        let finished: Vec<Slot> = settled.map(|one| one.slot).chain(schedule.finished.clone()).collect();
        for slot in finished {
            schedule.skip(slot);
        }
        // Naming the zone makes a journey a change, so that the copy follows the owner as the reminder does.
        if let (Zone::Floating, Some(name)) = (&schedule.start.zone, owners.iana_name()) {
            schedule.start.zone = Zone::Named(name.to_owned());
        }
        for (_, changes) in &mut schedule.overrides {
            changes.length = None;
        }
        let event = Item {
            schedule: Some(schedule.lasting(COPY_SECONDS)),
            alerts: [0].into_iter().chain(reminder.alerts.iter().copied()).collect(),
            is_busy: Some(false),
            ..reminder.clone()
        };
        piece.event_record(&event, owners)
    }

    /// Changes `item` as its record for this piece has changed from `before` to `after`.
    pub fn apply(self, item: &mut Item, before: &Item, after: &Item, present: &Present) {
        let owners = &present.zone;
        let changed = Field::changed(before, after, owners);
        if changed.iter().any(|field| field.is_of_the_schedule()) {
            item.rings_from = Some(present.now);
        }
        for field in changed {
            match (self, field, &mut item.schedule, &after.schedule) {
                (Self::Once(slot), _, Some(schedule), Some(own)) if field.is_of_the_schedule() => {
                    let changes = schedule.override_mut(slot);
                    changes.start = Some(own.start.clone());
                    changes.length = Some(own.length);
                }
                (Self::Once(slot), Field::Title, Some(schedule), _) => {
                    schedule.override_mut(slot).title = Some(after.title.clone());
                }
                (Self::Once(slot), Field::Place, Some(schedule), _) => {
                    schedule.override_mut(slot).place.clone_from(&after.place);
                }
                (Self::Once(slot), Field::Note, Some(schedule), _) => {
                    schedule.override_mut(slot).note.clone_from(&after.note);
                }
                (_, Field::Time, Some(schedule), Some(due)) if item.kind == Kind::Todo && schedule.repeats() => {
                    move_current(schedule, due, owners);
                }
                (_, Field::Time, Some(schedule), Some(theirs)) => schedule.take_times_of(theirs),
                _ => field.copy(after, item, owners),
            }
        }
    }
}

fn is_written_out(schedule: &Schedule, owners: &TimeZone) -> bool {
    schedule.repeats() && Timing::of(schedule, owners).is_none()
}

/// An event with the words and alerts of `item`, and nothing that only this program knows.
fn bare_event(item: &Item, schedule: Schedule) -> Item {
    Item {
        place: item.place.clone(),
        note: item.note.clone(),
        alerts: item.alerts.clone(),
        is_busy: Some(item.takes_up_time()),
        schedule: Some(schedule),
        ..Item::new(Kind::Event, item.title.clone(), Timestamp::UNIX_EPOCH)
    }
}

/// A todo that is due once: when `todo` is next due. Its repeat stays here.
fn todo_record(todo: &Item, owners: &TimeZone) -> Item {
    let due = todo.schedule.as_ref().and_then(|schedule| {
        let current = schedule.unfinished(owners).next();
        let current = current.or_else(|| schedule.last_before(Timestamp::MAX, owners))?;
        Some(alone(schedule, &current, owners))
    });
    Item {
        place: todo.place.clone(),
        note: todo.note.clone(),
        priority: todo.priority,
        done_at: todo.done_at,
        schedule: due,
        ..Item::new(Kind::Todo, todo.title.clone(), Timestamp::UNIX_EPOCH)
    }
}

/// A schedule that has only this occurrence of `schedule`.
fn alone(schedule: &Schedule, occurrence: &Occurrence, owners: &TimeZone) -> Schedule {
    let own = schedule.override_of(occurrence.slot);
    let clock = own.and_then(|own| own.start.as_ref()).unwrap_or(&schedule.start);
    let end = clock.zone.wall(occurrence.end.as_second(), owners);
    Schedule::once(clock.at(occurrence.wall)).lasting(end.duration_since(occurrence.wall).as_secs())
}

/// Makes a repeating todo next due at `due`. A later time of its own repeat means that the earlier ones were done.
fn move_current(schedule: &mut Schedule, due: &Schedule, owners: &TimeZone) {
    let (Some(current), Some(wanted)) = (schedule.unfinished(owners).next(), due.first(owners)) else {
        return;
    };
    let is_regular = schedule.starting_from(wanted.start, owners).next();
    let is_regular = is_regular.is_some_and(|next| next.start == wanted.start);
    match schedule.last_before(wanted.start, owners) {
        Some(earlier) if is_regular && earlier.slot >= current.slot => schedule.finish_through(earlier.slot),
        earlier => {
            // Of the times that it is put off past, only the last is kept, and that one is moved.
            let slot = earlier.map_or(current.slot, |earlier| earlier.slot.max(current.slot));
            if slot > current.slot {
                schedule.finish_through(crate::schedule::later(slot, -1));
            }
            *schedule.override_mut(slot) = Override {
                start: Some(due.start.clone()),
                length: Some(due.length),
                ..schedule.override_of(slot).cloned().unwrap_or_default()
            };
        }
    }
}
