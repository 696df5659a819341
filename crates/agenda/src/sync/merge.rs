//! Merging, field by field, what has changed in one record on each side.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::item::{Field, Item};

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
    pub fn recognize(&mut self, sent: &Item, owners: &TimeZone) {
        for field in Field::changed(&self.agreed, sent, owners) {
            if field.is_same(sent, &self.theirs, owners) {
                field.copy(sent, &mut self.agreed, owners);
                field.copy(&self.theirs, &mut self.their_agreed, owners);
            }
        }
    }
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
