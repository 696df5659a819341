//! Merging, field by field, what has changed in one record on each side.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::item::{Field, Item};
use crate::schedule::Exception;

/// One record on both sides, now and when they last agreed.
///
/// Each side is compared only with its own earlier self. So a field that an account cannot hold, or that it writes in
/// its own way, never looks like a change.
#[derive(Clone)]
pub struct Versions {
    /// Ours when they last agreed.
    pub agreed: Item,
    /// Ours now.
    pub ours: Item,
    /// The account's when they last agreed.
    pub their_agreed: Item,
    /// The account's now.
    pub theirs: Item,
}

/// A field that both sides changed, each in its own way. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    /// Which field.
    pub field: Field,
    /// Whether our value was kept.
    pub is_ours_kept: bool,
    /// The record with the value that lost.
    pub other: Item,
}

/// What a merge comes to.
pub struct Merged {
    /// Our record, with the account's changes.
    pub ours: Item,
    /// The new agreed version. Wherever `ours` differs from it, a change is still to be sent.
    pub agreed: Item,
    /// The fields that both sides changed.
    pub conflicts: Vec<Conflict>,
}

impl Versions {
    /// Counts as agreed whatever of `sent` the account now has. `sent` is a write whose reply never came.
    pub fn recognize(&mut self, sent: &Item, writing: Writing, owners: &TimeZone) {
        let before = self.agreed.clone();
        for field in Field::changed(&before, sent, owners) {
            if field.is_same(sent, &self.theirs, owners) {
                field.copy(sent, &mut self.agreed, owners);
                field.copy(&self.theirs, &mut self.their_agreed, owners);
            }
        }
        if writing == Writing::AtOnce || !Field::Time.is_same(sent, &self.theirs, owners) {
            return;
        }
        // An occurrence that the write never got to is still ours to send, and is no change of the account's.
        let has_new_times = writing != Writing::InParts || !Field::Time.is_same(&before, sent, owners);
        for field in Field::changed(sent, &self.theirs, owners) {
            let Field::Occurrence(slot) = field else { continue };
            let is_unwritten = match (sent.exception_at(slot), self.theirs.exception_at(slot)) {
                (Some(Exception::Changed(_)), None) => has_new_times,
                (_, Some(Exception::Skipped)) if writing == Writing::RestoringInParts => true,
                (Some(Exception::Changed(_)), Some(Exception::Skipped)) => has_new_times && writing == Writing::InParts,
                (Some(Exception::Changed(_)), Some(Exception::Changed(_))) => {
                    let words = [Field::Title, Field::Place, Field::Note];
                    let theirs = self.theirs.as_on(slot);
                    let is_left_behind = |word: &Field| {
                        !word.is_same(&before, sent, owners) && word.is_same(&before.as_on(slot), &theirs, owners)
                    };
                    let time = |item: &Item| {
                        Some(item.schedule.as_ref()?.occurrence_at(slot, owners)).map(|one| (one.start, one.end))
                    };
                    words.iter().any(is_left_behind) && [time(sent), time(&before)].contains(&time(&self.theirs))
                }
                _ => false,
            };
            if is_unwritten {
                field.copy(&self.theirs, &mut self.agreed, owners);
                field.copy(&self.theirs, &mut self.their_agreed, owners);
            }
        }
    }
}

/// How an account takes a write, which says what can be left of one that was cut short.
#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    /// All of it or none.
    AtOnce,
    /// The series first, and then each changed occurrence.
    InParts,
    /// The same, for a new series.
    CreatingInParts,
    /// The same, for a series that was deleted. Its former exceptions are skips until they are written.
    RestoringInParts,
}

/// Brings the account's changes into our record. Of a field that both sides changed, the newer side's value stands.
pub fn merge(mut versions: Versions, is_ours_newer: bool, owners: &TimeZone) -> Merged {
    let their_changes = Field::changed(&versions.their_agreed, &versions.theirs, owners);
    let mut agreed = versions.agreed.clone();
    for field in &their_changes {
        field.copy(&versions.theirs, &mut agreed, owners);
    }
    let mut conflicts = Vec::new();
    let mut settle = |field: Field, versions: &mut Versions| {
        let Versions {
            agreed, ours, theirs, ..
        } = versions;
        if field.is_same(ours, theirs, owners) {
            return;
        }
        let is_contested = !field.is_same(agreed, ours, owners);
        if is_contested {
            conflicts.push(Conflict {
                field,
                is_ours_kept: is_ours_newer,
                other: if is_ours_newer { theirs.clone() } else { ours.clone() },
            });
        }
        if !is_contested || !is_ours_newer {
            field.copy(theirs, ours, owners);
        }
    };

    let has_any_time_changed =
        their_changes.contains(&Field::Time) || !Field::Time.is_same(&versions.agreed, &versions.ours, owners);
    if their_changes.contains(&Field::Time) {
        agreed.schedule.clone_from(&versions.theirs.schedule);
        settle(Field::Time, &mut versions);
    }
    // An exception is known by its occurrence's time, so all versions are put on the times that won.
    if has_any_time_changed {
        for other in [&mut versions.agreed, &mut versions.their_agreed, &mut versions.theirs] {
            if !Field::Time.is_same(&versions.ours, other, owners) {
                Field::Time.copy(&versions.ours, other, owners);
            }
        }
    }
    for field in Field::changed(&versions.their_agreed, &versions.theirs, owners) {
        if field != Field::Time {
            settle(field, &mut versions);
        }
    }
    Merged {
        ours: versions.ours,
        agreed,
        conflicts,
    }
}
