//! Changes to a schedule: to one occurrence, to some days, or to an occurrence and all that follow it.

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::{Moment, Override, Recurrence, Schedule, Slot, Zone, later};

impl Schedule {
    /// How many occurrences and days have been singled out.
    pub fn exception_count(&self) -> usize {
        self.skipped.len() + self.skipped_days.len() + self.overrides.len() + self.finished.len()
    }

    /// Leaves out the occurrence `slot`.
    pub fn skip(&mut self, slot: Slot) {
        self.overrides.retain(|(own, _)| *own != slot);
        if let Err(position) = self.skipped.binary_search(&slot) {
            self.skipped.insert(position, slot);
        }
    }

    /// Leaves out every occurrence on the owner's days from `first` to `last`.
    pub fn pause(&mut self, first: Date, last: Date, owners: &TimeZone) {
        let midnight = |day: Date| Moment::day(day).timestamp(owners);
        let range = midnight(first)..midnight(last.saturating_add(1.day()));
        // On another clock than the owner's, a day's occurrences do not share a date.
        let is_owners_clock = self.start.zone == Zone::Floating;
        for occurrence in self.between(&range, owners) {
            if !range.contains(&occurrence.start) {
                continue;
            }
            if !is_owners_clock || self.override_of(occurrence.slot).is_some() {
                self.skip(occurrence.slot);
            } else if !self.skipped_days.contains(&occurrence.slot.date()) {
                self.skipped_days.push(occurrence.slot.date());
            }
        }
    }

    /// Takes back every skip and pause from the wall time `from` on.
    pub fn resume(&mut self, from: Slot) {
        self.skipped.retain(|slot| *slot < from);
        self.skipped_days.retain(|day| *day < from.date());
    }

    /// How the occurrence `slot` differs from the rest, for changing that.
    pub fn override_mut(&mut self, slot: Slot) -> &mut Override {
        let position = self
            .overrides
            .iter()
            .position(|(own, _)| *own == slot)
            .unwrap_or_else(|| {
                self.overrides.push((slot, Override::default()));
                self.overrides.len() - 1
            });
        &mut self.overrides[position].1
    }

    /// Marks the occurrence `slot` as finished, and no other.
    pub fn finish(&mut self, slot: Slot) {
        self.finished.push(slot);
    }

    /// Marks every occurrence up to `slot` as no longer to be done.
    pub fn finish_through(&mut self, slot: Slot) {
        self.finished_through = self.finished_through.max(Some(slot));
        self.finished.retain(|own| *own > slot);
    }

    /// Makes the occurrence `slot` one that is still to be done, along with any that were passed over with it.
    pub fn reopen(&mut self, slot: Slot) {
        self.finished.retain(|own| *own != slot);
        self.finished_through = self.finished_through.min(Some(later(slot, -1)));
    }

    /// Cuts it in two: the occurrences before `slot`, and `slot` with all that follow.
    pub fn split_at(&self, slot: Slot, owners: &TimeZone) -> (Self, Self) {
        let mut earlier = self.clone();
        let last = later(slot, -1);
        for rule in &mut earlier.rules {
            match rule {
                Recurrence::Rule(_, until) => *until = last.min(*until),
                // The end of such a repeat is on the owner's clock, and its slots are in UTC.
                Recurrence::Words(repeat) if repeat.counts_elapsed_time() => {
                    let end = owners.to_datetime(self.start.zone.timestamp(last, owners));
                    *repeat = repeat.ending_at(Some(end));
                }
                Recurrence::Words(repeat) if self.start.is_date || repeat.is_once_a_day() => {
                    *repeat = repeat.ending_on(slot.date().saturating_sub(1.day()));
                }
                Recurrence::Words(repeat) => *repeat = repeat.ending_at(Some(last)),
                Recurrence::Cron(_) => {}
            }
        }
        earlier.keep_exceptions(|own| own < slot);

        let mut following = self.clone();
        following.keep_exceptions(|own| own >= slot.date().into());
        following.listed.retain(|(own, _)| *own >= slot);
        following.overrides.retain(|(own, _)| *own >= slot);
        // An RRULE counts its cycles from the start, so that has to stay where it is.
        if self.repeat().is_some() {
            following.start.wall = slot;
        } else {
            following.part = Some((slot, Slot::MAX, 0));
        }
        (earlier, following)
    }

    /// Takes over the exceptions of `earlier`, which had another repeat or hour. Each goes to the occurrence that now
    /// stands in its place on the same day, and is dropped if there is none.
    pub fn inherit_exceptions(&mut self, earlier: &Self, owners: &TimeZone) {
        let counterpart = |slot: Slot| {
            if self.has_slot(slot, owners) {
                return Some(slot);
            }
            let midnight = |day: Date| self.start.zone.timestamp(day.into(), owners);
            let day = midnight(slot.date())..midnight(slot.date().saturating_add(1.day()));
            let mut slots = self.between(&day, owners).into_iter().map(|occurrence| occurrence.slot);
            slots.find(|own| own.date() == slot.date() && !earlier.has_slot(*own, owners))
        };
        let mut skipped: Vec<Slot> = earlier.skipped.iter().filter_map(|slot| counterpart(*slot)).collect();
        skipped.sort();
        let finished = earlier.finished.iter().filter_map(|slot| counterpart(*slot)).collect();
        let finished_through = earlier.finished_through.map(|slot| counterpart(slot).unwrap_or(slot));
        let mut overrides = Vec::new();
        for (slot, changes) in &earlier.overrides {
            overrides.extend(counterpart(*slot).map(|slot| (slot, changes.clone())));
        }
        *self = Self {
            skipped,
            skipped_days: earlier.skipped_days.clone(),
            overrides,
            finished,
            finished_through,
            ..self.clone()
        };
    }

    fn keep_exceptions(&mut self, is_kept: impl Fn(Slot) -> bool) {
        self.listed.retain(|(slot, _)| is_kept(*slot));
        self.skipped.retain(|slot| is_kept(*slot));
        self.skipped_days.retain(|day| is_kept((*day).into()));
        self.overrides.retain(|(slot, _)| is_kept(*slot));
        self.finished.retain(|slot| is_kept(*slot));
    }
}
