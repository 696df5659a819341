//! What rings, and when. One calculation serves reminders, alerts, due times and jobs: a [`Timetable`] gives the
//! rings that a schedule has, and the [`RingLog`] takes away those that have been given.
//!
//! A ring is known by its occurrence's time on the schedule's own clock, not by an instant. So the eight o'clock that
//! has rung in Taipei does not ring again in London.

mod item;
mod log;

use std::collections::VecDeque;

use jiff::civil::{DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

pub use item::ItemRings;
pub(crate) use log::came_due;
pub use log::{RingLog, Source, clock_went_back, doubt_rings_ahead};

use crate::schedule::{Occurrence, Schedule, timestamp};

/// Of a long run of missed rings, only this many of the latest are recorded. It is more than the densest repeat has
/// in the time that [`RingLog`] looks back over.
const MOST_RECORDED: usize = 5000;

/// The present, and the settings that rings depend on.
#[derive(Clone)]
pub struct Present {
    /// The time.
    pub now: Timestamp,
    /// The owner's zone.
    pub zone: TimeZone,
    /// When a todo that is due on a day, at no hour, is announced.
    pub morning: Time,
    /// The first gap between the rings of a reminder that repeats until it is answered.
    pub insist_minutes: i64,
}

impl Present {
    /// The present with the usual settings, for what has neither whole days nor nudges.
    pub fn at(now: &ZonedDateTime) -> Self {
        Self {
            now: now.timestamp(),
            zone: now.time_zone().clone(),
            morning: Time::constant(9, 0, 0, 0),
            insist_minutes: 10,
        }
    }

    /// A text that changes when the owner's zone does.
    pub fn zone_key(&self) -> String {
        format!(
            "{} {}",
            self.zone.iana_name().unwrap_or_default(),
            self.zone.to_offset(self.now)
        )
    }
}

/// Why something rings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Its time has come.
    Due,
    /// It starts in this many minutes.
    Alert(i32),
    /// The owner asked to be told again.
    Snooze,
}

/// One time at which something rings.
#[derive(Clone, Debug, PartialEq)]
pub struct Ring {
    /// Why.
    pub cause: Cause,
    /// When.
    pub at: Timestamp,
    /// What it is about. A snooze is about no one occurrence.
    pub occurrence: Option<Occurrence>,
}

impl Ring {
    /// The wall time that tells it from other rings with the same cause.
    fn wall(&self) -> DateTime {
        match &self.occurrence {
            Some(occurrence) => occurrence.wall,
            None => Offset::UTC.to_datetime(self.at),
        }
    }
}

/// The rings that are owed by now.
#[derive(Default)]
pub struct Due {
    /// The latest of them, oldest first.
    pub rings: Vec<Ring>,
    /// How many earlier ones there are besides.
    pub earlier: usize,
}

/// All the times at which a schedule rings.
pub struct Timetable<'a> {
    /// The schedule.
    pub schedule: &'a Schedule,
    /// Whether each occurrence rings when it is due.
    pub rings_when_due: bool,
    /// How many minutes before each start it rings.
    pub alerts: &'a [i32],
    /// Nothing before this is owed.
    pub not_before: Timestamp,
}

impl Timetable<'_> {
    /// The rings up to now that have not been given.
    pub fn due(&self, log: &RingLog, present: &Present) -> Due {
        let mut due = Due::default();
        for cause in self.causes() {
            let mut latest = VecDeque::new();
            for ring in self.owed(cause, log, present).take_while(|ring| ring.at <= present.now) {
                if latest.len() == MOST_RECORDED {
                    latest.pop_front();
                    due.earlier += 1;
                }
                latest.push_back(ring);
            }
            due.rings.extend(latest);
        }
        due.rings.sort_by_key(|ring| ring.at);
        due
    }

    /// The first ring that has not been given, which may be overdue.
    pub fn next(&self, log: &RingLog, present: &Present) -> Option<Ring> {
        self.causes()
            .filter_map(|cause| self.owed(cause, log, present).next())
            .min_by_key(|ring| ring.at)
    }

    /// The rings with this cause that have not been given, in order.
    pub fn owed<'a>(&'a self, cause: Cause, log: &'a RingLog, present: &'a Present) -> impl Iterator<Item = Ring> + 'a {
        let morning = present.morning.duration_since(Time::MIN).as_secs();
        let seconds_before = move |is_all_day: bool| match cause {
            Cause::Alert(minutes) => i64::from(minutes) * 60,
            Cause::Due if is_all_day => -morning,
            Cause::Due | Cause::Snooze => 0,
        };
        let floor = self.not_before.max(log.settled_before());
        let first_start = timestamp(floor.as_second() + seconds_before(true).min(seconds_before(false)));
        self.schedule
            .starting_from(first_start, &present.zone)
            .filter(|occurrence| !occurrence.is_finished)
            .map(move |occurrence| Ring {
                cause,
                at: shifted(occurrence.start, -seconds_before(occurrence.all_day)),
                occurrence: Some(occurrence),
            })
            .filter(move |ring| ring.at >= floor && !log.has_rung(ring, present.now))
    }

    fn causes(&self) -> impl Iterator<Item = Cause> {
        let alerts = self.alerts.iter().map(|minutes| Cause::Alert(*minutes));
        alerts.chain(self.rings_when_due.then_some(Cause::Due))
    }
}

fn shifted(at: Timestamp, seconds: i64) -> Timestamp {
    at.saturating_add(SignedDuration::from_secs(seconds)).unwrap_or(at)
}
