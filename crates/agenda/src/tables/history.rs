//! What became of each occurrence of an item: done, skipped or missed.

use std::collections::BTreeMap;
use std::ops::Range;

use guanjia_messages::Result;
use guanjia_store::{Id, Json};
use jiff::Timestamp;
use jiff::civil::DateTime;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use crate::item::{Item, Kind};
use crate::rings::{self, Present};

/// That the owner finished one occurrence of a repeating item. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    /// Its own key.
    pub id: Id<Completion>,
    /// The item's UID, which an import into another home does not change.
    pub item_uid: String,
    /// The item's title at the time.
    pub title: String,
    /// The occurrence's start on its own clock.
    pub wall: DateTime,
    /// The occurrence's start.
    pub start: Timestamp,
    /// When the owner finished it.
    pub done_at: Timestamp,
}

impl Completion {
    fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached(&format!("SELECT body FROM completions {clauses}"))?;
        let rows = query.query_map(values, |row| row.get(0).map(|Json(completion)| completion))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The one with this key.
    pub fn load(db: &Connection, id: Id<Completion>) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    /// Those of `item`, oldest first.
    pub fn of(db: &Connection, item: &Item) -> Result<Vec<Self>> {
        Self::select(db, "WHERE uid = ? ORDER BY id", [&item.uid])
    }

    /// Inserts or replaces it.
    pub fn save(&self, db: &Connection) -> Result<()> {
        db.execute(
            "REPLACE INTO completions VALUES (?, ?, ?)",
            (self.id, &self.item_uid, Json(self)),
        )?;
        Ok(())
    }

    /// Deletes the one with this key.
    pub fn delete(db: &Connection, id: Id<Completion>) -> Result<()> {
        db.execute("DELETE FROM completions WHERE id = ?", [id])?;
        Ok(())
    }
}

/// What became of an occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The owner finished it then.
    Done(Timestamp),
    /// The owner left it out.
    Skipped,
    /// Its day has passed, and it was never finished.
    Missed,
    /// It is today or later, and is not finished yet.
    Open,
    /// It is an event, and its time has come.
    Held,
}

/// The occurrences of `item` that start in `range`, each with its start, in order.
pub fn history(
    db: &Connection,
    item: &Item,
    range: &Range<Timestamp>,
    present: &Present,
) -> Result<Vec<(Timestamp, Outcome)>> {
    let zone = &present.zone;
    let Some(schedule) = &item.schedule else {
        let finished = item.done_at.filter(|at| range.contains(at));
        return Ok(finished.map(|at| (at, Outcome::Done(at))).into_iter().collect());
    };
    let today = zone.to_datetime(present.now).date();
    let unfinished = |start: Timestamp| match item.kind {
        Kind::Event if start <= present.now => Outcome::Held,
        _ if zone.to_datetime(start).date() < today => Outcome::Missed,
        _ => Outcome::Open,
    };
    let mut outcomes: BTreeMap<DateTime, (Timestamp, Outcome)> = BTreeMap::new();
    // The schedule may have been another before its last change. What came due under that one is known from its rings.
    let set_at = item
        .rings_from
        .filter(|_| item.repeats() && item.kind == Kind::Reminder);
    if let Some(set_at) = set_at {
        for (wall, start) in rings::came_due(db, item.id, &(range.start..set_at.min(range.end)), zone)? {
            outcomes.insert(wall, (start, unfinished(start)));
        }
    }
    for occurrence in schedule.between(range, zone) {
        if Some(occurrence.start) >= set_at {
            let outcome = match item.done_at {
                Some(at) if !item.repeats() => Outcome::Done(at),
                _ => unfinished(occurrence.start),
            };
            outcomes.insert(occurrence.wall, (occurrence.start, outcome));
        }
    }
    for occurrence in schedule.skipped_between(range, zone) {
        outcomes.insert(occurrence.wall, (occurrence.start, Outcome::Skipped));
    }
    for completion in Completion::of(db, item)? {
        if range.contains(&completion.start) {
            outcomes.insert(completion.wall, (completion.start, Outcome::Done(completion.done_at)));
        }
    }
    let mut outcomes: Vec<(Timestamp, Outcome)> = outcomes.into_values().collect();
    outcomes.sort_by_key(|(start, _)| *start);
    Ok(outcomes)
}
