//! The [`Field`]s in which two versions of an item can differ, as far as another calendar program can know them.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::Item;
use crate::schedule::{Exception, Schedule, Slot};

/// The smallest part of an item that sync merges. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    /// The title.
    Title,
    /// The place.
    Place,
    /// The note.
    Note,
    /// The start, length and repeat, or a todo's due time.
    Time,
    /// Whether it takes up its time.
    Busy,
    /// The alerts.
    Alerts,
    /// A todo's priority.
    Priority,
    /// Whether a todo is finished.
    Done,
    /// All that sets this occurrence apart.
    Occurrence(Slot),
}

impl Field {
    /// Those that every item has, with the time before any occurrence can be.
    pub const PLAIN: [Self; 8] = [
        Self::Title,
        Self::Place,
        Self::Note,
        Self::Time,
        Self::Busy,
        Self::Alerts,
        Self::Priority,
        Self::Done,
    ];

    /// The fields in which `after` differs from `before`.
    pub fn changed(before: &Item, after: &Item, owners: &TimeZone) -> Vec<Self> {
        let schedules = [before, after].into_iter().filter_map(|item| item.schedule.as_ref());
        let slots: BTreeSet<Slot> = schedules.flat_map(Schedule::exception_slots).collect();
        let all = Self::PLAIN.into_iter().chain(slots.into_iter().map(Self::Occurrence));
        all.filter(|field| !field.is_same(before, after, owners)).collect()
    }

    /// Whether the two items agree on it.
    pub fn is_same(self, one: &Item, other: &Item, owners: &TimeZone) -> bool {
        match self {
            Self::Title => one.title == other.title,
            Self::Place => one.place == other.place,
            Self::Note => one.note == other.note,
            Self::Time => match (&one.schedule, &other.schedule) {
                (Some(one), Some(other)) => one.has_the_times_of(other, owners),
                (one, other) => one == other,
            },
            Self::Busy => one.takes_up_time() == other.takes_up_time(),
            Self::Alerts => BTreeSet::from_iter(&one.alerts) == BTreeSet::from_iter(&other.alerts),
            Self::Priority => one.priority == other.priority,
            Self::Done => one.done_at.is_some() == other.done_at.is_some(),
            Self::Occurrence(slot) => match (one.exception_at(slot), other.exception_at(slot)) {
                (Some(Exception::Changed(ours)), Some(Exception::Changed(theirs))) => {
                    let own_time = |item: &Item, is_own: bool| {
                        let occurrence = item.schedule.as_ref().filter(|_| is_own)?.occurrence_at(slot, owners);
                        Some((occurrence.start, occurrence.end, occurrence.all_day))
                    };
                    own_time(one, ours.has_own_time()) == own_time(other, theirs.has_own_time())
                        && (ours.title, ours.place, ours.note) == (theirs.title, theirs.place, theirs.note)
                }
                (ours, theirs) => ours == theirs,
            },
        }
    }

    /// Gives `to` the value that `from` has. A new time keeps the exceptions that still have an occurrence.
    pub fn copy(self, from: &Item, to: &mut Item, owners: &TimeZone) {
        match self {
            Self::Title => to.title.clone_from(&from.title),
            Self::Place => to.place.clone_from(&from.place),
            Self::Note => to.note.clone_from(&from.note),
            Self::Time => {
                let earlier = to.schedule.take();
                to.schedule = from.schedule.as_ref().map(Schedule::without_exceptions);
                if let (Some(schedule), Some(earlier)) = (&mut to.schedule, earlier)
                    && schedule.repeats()
                {
                    schedule.inherit_exceptions(&earlier, owners);
                }
            }
            Self::Busy => to.is_busy = Some(from.takes_up_time()),
            Self::Alerts => to.alerts.clone_from(&from.alerts),
            Self::Priority => to.priority = from.priority,
            Self::Done => to.done_at = from.done_at,
            Self::Occurrence(slot) => {
                if let Some(schedule) = &mut to.schedule {
                    schedule.set_exception(slot, from.exception_at(slot), owners);
                }
            }
        }
    }

    /// Whether it is the time, or one occurrence.
    pub fn is_of_the_schedule(self) -> bool {
        matches!(self, Self::Time | Self::Occurrence(_))
    }
}

impl Item {
    /// What sets its occurrence `slot` apart, if anything does.
    pub fn exception_at(&self, slot: Slot) -> Option<Exception> {
        self.schedule.as_ref()?.exception_at(slot)
    }

    /// Writes its exceptions in one way, so that equal ones compare equal: no paused days, no skip of a time that it
    /// never has, and nothing in an override that the series has too.
    pub(crate) fn normalize_exceptions(&mut self, owners: &TimeZone) {
        let Some(schedule) = self.schedule.as_mut().filter(|schedule| schedule.exception_count() > 0) else {
            return;
        };
        schedule.spell_out_pauses(owners);
        let whole = schedule.clone();
        let regular = schedule.without_exceptions();
        *schedule = regular.clone();
        for slot in whole.exception_slots() {
            let is_regular = regular.has_slot(slot, owners);
            let exception = match whole.exception_at(slot) {
                Some(Exception::Changed(mut own)) => {
                    let time = |schedule: &Schedule| {
                        let occurrence = schedule.occurrence_at(slot, owners);
                        (occurrence.start, occurrence.end, occurrence.all_day)
                    };
                    if time(&whole) == time(&regular) {
                        own.start = None;
                        own.length = None;
                    }
                    own.title.take_if(|title| *title == self.title);
                    own.place
                        .take_if(|place| place == self.place.as_deref().unwrap_or_default());
                    own.note
                        .take_if(|note| note == self.note.as_deref().unwrap_or_default());
                    (own != Default::default() || !is_regular).then_some(Exception::Changed(own))
                }
                skipped => skipped.filter(|_| is_regular),
            };
            schedule.set_exception(slot, exception, owners);
        }
    }
}
