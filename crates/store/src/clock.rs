//! The [`Clock`] that the program reads the time from. It can be shifted or stopped, so that tests control the time.

use std::time::Duration;

use crate::UnixTime;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

/// A clock in the owner's zone.
#[derive(Clone)]
pub struct Clock {
    zone: TimeZone,
    ahead: SignedDuration,
    stopped_at: Option<Timestamp>,
}

impl Clock {
    /// A clock that starts at `start`, or at the system's time, and follows the system's from there.
    pub fn new(zone: TimeZone, start: Option<Timestamp>) -> Self {
        let ahead = start.map_or(SignedDuration::ZERO, |start| start.duration_since(Timestamp::now()));
        Self {
            zone,
            ahead,
            stopped_at: None,
        }
    }

    /// A clock that always shows `now`.
    pub fn stopped(now: &ZonedDateTime) -> Self {
        Self {
            zone: now.time_zone().clone(),
            ahead: SignedDuration::ZERO,
            stopped_at: Some(now.timestamp()),
        }
    }

    /// Returns a copy of this clock in the time zone of `other`.
    pub fn in_zone_of(&self, other: &Self) -> Self {
        Self {
            zone: other.zone.clone(),
            ..self.clone()
        }
    }

    /// Returns how long it is until the next whole second.
    pub fn until_next_second(&self) -> Duration {
        let within = Timestamp::now()
            .as_duration()
            .saturating_add(self.ahead)
            .subsec_nanos()
            .unsigned_abs();
        Duration::from_secs(1) - Duration::from_nanos(within.into())
    }

    /// The time, in whole seconds.
    pub fn now(&self) -> ZonedDateTime {
        let exact = self
            .stopped_at
            .unwrap_or_else(Timestamp::now)
            .as_duration()
            .saturating_add(self.ahead)
            .as_secs();
        self.at(UnixTime::from_seconds(exact))
    }

    /// `time` in the owner's zone.
    pub fn at(&self, time: UnixTime) -> ZonedDateTime {
        time.timestamp().to_zoned_datetime(self.zone.clone())
    }
}

/// `at` as RFC 3339 with its offset, the form of every date-time in JSON.
pub fn rfc3339(at: &ZonedDateTime) -> String {
    at.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}
