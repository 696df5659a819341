//! The one table of what has rung.
//!
//! A clock can be wrong. If it shows an earlier time than a ring was given at, that ring is *doubtful*: it was probably
//! given too early, by a clock that was ahead. A doubtful ring is given again when its time comes round.

use std::collections::HashMap;
use std::ops::Range;

use guanjia_messages::Result;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use rusqlite::{Connection, OptionalExtension};

use super::{Cause, Ring, shifted};
use crate::item::ItemId;
use crate::schedule::timestamp;

/// A clock that goes back by less than this has only been corrected.
const CORRECTION_SECONDS: i64 = 15 * 60;
/// A doubtful ring is given again up to this late. After that it is likelier that it was the clock's going back that
/// was wrong, and that the clock has jumped forward again.
const SECOND_CHANCE_SECONDS: i64 = 3600;
/// A journey moves a wall time by less than this.
const JOURNEY_SECONDS: i64 = 27 * 3600;

/// What rings.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A todo, a reminder or an event.
    Item(ItemId),
    /// The job with this id.
    Job(i64),
    /// An event of a subscribed calendar: the calendar's id, and the event's.
    Subscribed(i64, &'a str),
}

impl<'a> Source<'a> {
    /// Its column, that column's value, and the value of `series`.
    fn key(self) -> (&'static str, i64, Option<&'a str>) {
        match self {
            Self::Item(id) => ("item", id.0, None),
            Self::Job(id) => ("job", id, None),
            Self::Subscribed(calendar, series) => ("calendar", calendar, Some(series)),
        }
    }

    /// Notes that `ring` has been given, or listed as missed, at `now`.
    pub fn record(self, db: &Connection, ring: &Ring, now: Timestamp) -> Result<()> {
        let (column, id, series) = self.key();
        let wall = ring.wall().to_string();
        let cause = ring.cause.key();
        let due_at = ring.at.as_second();
        let earlier = format!(
            "DELETE FROM rings WHERE {column} = ?1 AND series IS ?2 AND wall = ?3 AND cause = ?4
             AND due_at BETWEEN ?5 - {JOURNEY_SECONDS} AND ?5 + {JOURNEY_SECONDS}"
        );
        db.prepare_cached(&earlier)?
            .execute((id, series, &wall, &cause, due_at))?;
        let nudges = (!matches!(ring.cause, Cause::Alert(_))).then_some(0);
        let insert = format!(
            "INSERT INTO rings ({column}, series, wall, cause, due_at, rung_at, nudges) VALUES (?, ?, ?, ?, ?, ?, ?)"
        );
        db.prepare_cached(&insert)?
            .execute((id, series, wall, cause, due_at, now.as_second(), nudges))?;
        Ok(())
    }
}

impl Cause {
    fn key(self) -> String {
        match self {
            Self::Due => "due".to_owned(),
            Self::Alert(minutes) => minutes.to_string(),
            Self::Snooze => "snooze".to_owned(),
        }
    }
}

/// The recent rings of one source.
#[derive(Default)]
pub struct RingLog {
    /// Every ring that was due before this has been dealt with.
    settled_before: Option<Timestamp>,
    /// By wall time and cause: when each was given, and whether that is doubtful.
    rung: HashMap<(String, String), (Timestamp, bool)>,
}

impl RingLog {
    /// Reads as much of the table as it takes to tell what `source` owes.
    pub fn load(db: &Connection, source: Source, now: Timestamp) -> Result<Self> {
        let (column, id, series) = source.key();
        let latest_credible = now.as_second() + CORRECTION_SECONDS;
        let newest_first = format!(
            "SELECT wall, cause, due_at, rung_at, is_doubtful FROM rings WHERE {column} = ? AND series IS ?
             ORDER BY due_at DESC"
        );
        let mut log = Self::default();
        let mut latest_due = None;
        for row in db
            .prepare_cached(&newest_first)?
            .query_map((id, series), |row| row.try_into())?
        {
            let (wall, cause, due_at, rung_at, is_doubtful): (Option<String>, String, i64, i64, bool) = row?;
            let is_doubtful = is_doubtful || rung_at > latest_credible;
            if latest_due.is_some_and(|latest| due_at < latest - 2 * JOURNEY_SECONDS) {
                break;
            }
            let Some(wall) = wall else {
                if is_doubtful {
                    continue;
                }
                log.settled_before = log.settled_before.max(Some(timestamp(rung_at + 1)));
                break;
            };
            if !is_doubtful && latest_due.is_none() {
                latest_due = Some(due_at);
                log.settled_before = Some(timestamp(due_at - JOURNEY_SECONDS));
            }
            log.rung.insert((wall, cause), (timestamp(rung_at), is_doubtful));
        }
        Ok(log)
    }

    pub(super) fn settled_before(&self) -> Timestamp {
        self.settled_before.unwrap_or(Timestamp::MIN)
    }

    pub(super) fn has_rung(&self, ring: &Ring, now: Timestamp) -> bool {
        if self.rung.is_empty() {
            return false;
        }
        match self.rung.get(&(ring.wall().to_string(), ring.cause.key())) {
            None => false,
            Some((rung_at, true)) => now >= shifted(ring.at, SECOND_CHANCE_SECONDS).max(*rung_at),
            Some((_, false)) => true,
        }
    }
}

/// Whether the table has a ring from a later time than `now` that is not yet marked as doubtful.
pub fn clock_went_back(db: &Connection, now: Timestamp) -> Result<bool> {
    let sql = "SELECT 1 FROM rings WHERE rung_at > ? AND NOT is_doubtful";
    Ok(db.prepare_cached(sql)?.exists([now.as_second() + CORRECTION_SECONDS])?)
}

/// Marks the rings from a later time than `now` as doubtful, and has their items looked at again.
pub fn doubt_rings_ahead(db: &Connection, now: Timestamp) -> Result<()> {
    let limit = [now.as_second() + CORRECTION_SECONDS];
    let wake =
        "UPDATE items SET next_at = 0 WHERE id IN (SELECT item FROM rings WHERE rung_at > ? AND NOT is_doubtful)";
    db.execute(wake, limit)?;
    db.execute(
        "UPDATE rings SET is_doubtful = 1 WHERE rung_at > ? AND NOT is_doubtful",
        limit,
    )?;
    Ok(())
}

/// An item's latest ring that wants an answer.
#[derive(Clone, Copy)]
pub(super) struct LastRing {
    row: i64,

    pub(super) rung_at: Timestamp,
    pub(super) nudges: u32,
}

impl LastRing {
    pub(super) fn load(db: &Connection, item: ItemId, now: Timestamp) -> Result<Option<Self>> {
        let sql = "SELECT rowid, rung_at, nudges FROM rings
            WHERE item = ? AND nudges IS NOT NULL AND NOT is_doubtful AND +rung_at <= ? ORDER BY due_at DESC";
        let row = db
            .prepare_cached(sql)?
            .query_row((item, now.as_second() + CORRECTION_SECONDS), |row| row.try_into())
            .optional()?;
        Ok(row.map(|(row, rung_at, nudges)| Self {
            row,
            rung_at: timestamp(rung_at),
            nudges,
        }))
    }

    pub(super) fn record_nudge(self, db: &Connection, now: Timestamp) -> Result<()> {
        let sql = "UPDATE rings SET nudges = nudges + 1, rung_at = ? WHERE rowid = ?";
        db.execute(sql, (now.as_second(), self.row))?;
        Ok(())
    }
}

/// The wall time and the instant of each occurrence of `item` that came due in `range`.
pub(crate) fn came_due(
    db: &Connection,
    item: ItemId,
    range: &Range<Timestamp>,
    owners: &TimeZone,
) -> Result<Vec<(DateTime, Timestamp)>> {
    let sql = "SELECT wall, due_at FROM rings WHERE item = ? AND cause = 'due' AND due_at >= ? AND due_at < ?";
    let mut found = Vec::new();
    let values = (item, range.start.as_second(), range.end.as_second());
    for row in db.prepare(sql)?.query_map(values, |row| row.try_into())? {
        let (wall, due_at): (Option<String>, i64) = row?;
        let at = timestamp(due_at);
        let wall = wall.and_then(|wall| wall.parse().ok());
        found.push((wall.unwrap_or(owners.to_datetime(at)), at));
    }
    Ok(found)
}
