//! An item's rings: those of its schedule, a snooze, and the nudges of one that waits for an answer.

use guanjia_messages::Result;
use jiff::Timestamp;
use rusqlite::Connection;

use super::log::LastRing;
use super::{Cause, Due, Present, Ring, RingLog, Source, Timetable, shifted};
use crate::item::{Item, Kind};
use crate::schedule::DAY;

/// A todo or an event of the first format does not say since when it rings, so it is taken to owe no more than this.
const FIRST_FORMAT_DAYS: i64 = 7;
/// A reminder or a due time that is later than this is no longer of use as a ring.
const USEFUL_SECONDS: i64 = 6 * 3600;

/// An item together with what it has rung.
pub struct ItemRings<'a> {
    item: &'a Item,
    present: &'a Present,
    log: RingLog,
    last: Option<LastRing>,
}

impl<'a> ItemRings<'a> {
    /// Reads what `item` has rung.
    pub fn of(db: &Connection, item: &'a Item, present: &'a Present) -> Result<Self> {
        let mut rings = Self {
            item,
            present,
            log: RingLog::default(),
            last: None,
        };
        if item.done_at.is_none() && (item.schedule.is_some() || item.snoozed_until.is_some()) {
            rings.log = RingLog::load(db, Source::Item(item.id), present.now)?;
            rings.last = LastRing::load(db, item.id, present.now)?;
        }
        Ok(rings)
    }

    fn timetable(&self) -> Option<Timetable<'a>> {
        let item = self.item;
        let recently = shifted(self.present.now, -FIRST_FORMAT_DAYS * DAY);
        let not_before = match (item.rings_from, item.kind) {
            (Some(from), _) => from,
            (None, Kind::Event) => recently,
            (None, _) => recently.max(item.created_at),
        };
        Some(Timetable {
            schedule: item.schedule.as_ref().filter(|_| item.done_at.is_none())?,
            rings_when_due: item.kind != Kind::Event,
            alerts: &item.alerts,
            not_before,
        })
    }

    /// The snooze, if it has not been given.
    pub fn snooze(&self) -> Option<Ring> {
        let ring = Ring {
            cause: Cause::Snooze,
            at: self.item.snoozed_until.filter(|_| self.item.done_at.is_none())?,
            occurrence: None,
        };
        (ring.at >= self.log.settled_before() && !self.log.has_rung(&ring, self.present.now)).then_some(ring)
    }

    /// The rings up to now that have not been given.
    pub fn due(&self) -> Due {
        let scheduled = self.timetable().map(|timetable| timetable.due(&self.log, self.present));
        let mut due = scheduled.unwrap_or_default();
        due.rings
            .extend(self.snooze().filter(|ring| ring.at <= self.present.now));
        due.rings.sort_by_key(|ring| ring.at);
        due
    }

    /// The first `count` due times that have not been given, a snooze among them. Alerts are left out.
    pub fn coming(&self, count: usize) -> Vec<Ring> {
        let mut rings: Vec<Ring> = self.snooze().into_iter().collect();
        if let Some(timetable) = self.timetable() {
            rings.extend(timetable.owed(Cause::Due, &self.log, self.present).take(count));
        }
        rings.sort_by_key(|ring| ring.at);
        rings.truncate(count);
        rings
    }

    /// When it next rings for any reason, which may be overdue.
    pub fn wake_at(&self) -> Option<Timestamp> {
        let scheduled = self
            .timetable()
            .and_then(|timetable| timetable.next(&self.log, self.present));
        let rings = scheduled.into_iter().chain(self.snooze());
        rings.map(|ring| ring.at).chain(self.nudge_at()).min()
    }

    /// Whether `ring` is so late that it belongs in the digest of missed things.
    pub fn is_past_its_use(&self, ring: &Ring) -> bool {
        let useful_until = match &ring.occurrence {
            _ if self.item.delivery.until_done => Timestamp::MAX,
            Some(occurrence) if occurrence.all_day || self.item.kind == Kind::Event => {
                occurrence.end.max(shifted(occurrence.start, 3600))
            }
            Some(occurrence) => shifted(occurrence.start, USEFUL_SECONDS),
            None => shifted(ring.at, USEFUL_SECONDS),
        };
        self.present.now > useful_until
    }

    /// When it last rang, alerts apart.
    pub fn last_rung_at(&self) -> Option<Timestamp> {
        self.last.map(|last| last.rung_at)
    }

    /// When it last rang, unless the owner has since answered, snoozed or moved it.
    pub fn awaited(&self) -> Option<Timestamp> {
        let last = self.last?;
        let is_moved = !self.item.repeats() && !self.coming(1).is_empty();
        let is_open = self.item.acknowledged_at < Some(last.rung_at) && self.snooze().is_none() && !is_moved;
        is_open.then_some(last.rung_at)
    }

    /// When it rings again for want of an answer. Every third nudge doubles the gap, so that a night away does not
    /// use up a month of LINE's quota.
    pub fn nudge_at(&self) -> Option<Timestamp> {
        let last = self.last.filter(|_| self.item.delivery.until_done)?;
        self.awaited()?;
        let gap = (self.present.insist_minutes * 60) << (last.nudges / 3).min(16);
        Some(shifted(last.rung_at, gap.min(DAY)))
    }

    /// Notes that it has just been nudged.
    pub fn record_nudge(&self, db: &Connection) -> Result<()> {
        self.last.map_or(Ok(()), |last| last.record_nudge(db, self.present.now))
    }
}
