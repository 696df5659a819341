//! A schedule as two things that can be compared and copied apart: its regular times, and its [`Exception`]s.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{DAY, Occurrence, Override, Schedule, Slot, later};

/// Two repeats that agree this many times, and on their end, are taken to be the same.
const TIMES_COMPARED: usize = 40;

/// What sets one occurrence apart.
#[derive(Clone, Debug, PartialEq)]
pub enum Exception {
    /// It is left out.
    Skipped,
    /// It has its own time or words.
    Changed(Override),
}

impl Schedule {
    /// Its regular times alone.
    pub fn without_exceptions(&self) -> Self {
        Self {
            skipped: Vec::new(),
            skipped_days: Vec::new(),
            overrides: Vec::new(),
            finished_through: None,
            finished: Vec::new(),
            ..self.clone()
        }
    }

    /// The occurrences that are left out or changed. Paused days count only once they have been spelt out.
    pub fn exception_slots(&self) -> BTreeSet<Slot> {
        let changed = self.overrides.iter().map(|(slot, _)| slot);
        self.skipped.iter().chain(changed).copied().collect()
    }

    /// What sets the occurrence `slot` apart, if anything does.
    pub fn exception_at(&self, slot: Slot) -> Option<Exception> {
        match self.override_of(slot) {
            Some(changes) => Some(Exception::Changed(changes.clone())),
            None => self.is_skipped(slot).then_some(Exception::Skipped),
        }
    }

    /// Gives the occurrence `slot` this exception in place of any that it had.
    pub fn set_exception(&mut self, slot: Slot, exception: Option<Exception>, owners: &TimeZone) {
        self.spell_out_pauses(owners);
        self.skipped.retain(|own| *own != slot);
        self.overrides.retain(|(own, _)| *own != slot);
        match exception {
            Some(Exception::Skipped) => self.skip(slot),
            Some(Exception::Changed(changes)) => *self.override_mut(slot) = changes,
            None => {}
        }
    }

    /// Replaces each paused day with the occurrences that it leaves out.
    pub(crate) fn spell_out_pauses(&mut self, owners: &TimeZone) {
        for day in std::mem::take(&mut self.skipped_days) {
            let at = |wall: Slot| self.start.zone.timestamp(wall, owners);
            for (slot, _) in self.slots_near(&(at(day.into())..at(later(day.into(), DAY))), owners) {
                if slot.date() == day && self.override_of(slot).is_none() {
                    self.skip(slot);
                }
            }
        }
    }

    /// Whether its regular times are those of `other`, however each of them is written.
    pub(crate) fn has_the_times_of(&self, other: &Self, owners: &TimeZone) -> bool {
        let ours = self.without_exceptions();
        let theirs = other.without_exceptions();
        let outline = |schedule: &Self| {
            // The slots of a repeat name its exceptions, so they must agree too.
            let time = |one: Occurrence| (one.start, one.end, one.all_day, self.repeats().then_some(one.slot));
            let first_times = schedule.starting_from(Timestamp::MIN, owners).take(TIMES_COMPARED);
            let last = schedule.ends().then(|| schedule.last_before(Timestamp::MAX, owners));
            (first_times.map(time).collect::<Vec<_>>(), last.flatten().map(time))
        };
        ours == theirs || outline(&ours) == outline(&theirs)
    }

    /// Takes the times and exceptions of `other`, and keeps what it knew of finished occurrences.
    pub(crate) fn take_times_of(&mut self, other: &Self) {
        *self = Self {
            finished_through: self.finished_through,
            finished: std::mem::take(&mut self.finished),
            ..other.clone()
        };
    }
}
