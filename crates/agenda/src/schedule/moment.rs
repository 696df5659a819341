//! When something starts: a date, a time that follows the owner from zone to zone, or a time in one zone.

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::rule::Rule;

/// The clock that a wall time is read on. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Zone {
    /// Wherever the owner is.
    Floating,
    /// Seconds east of UTC.
    Fixed(i32),
    /// An IANA name.
    Named(String),
    /// A calendar file's own definition.
    Defined(Vec<Change>),
}

/// A change of the clocks: when it first comes, how it repeats and until when, and the offsets before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change(pub DateTime, pub Option<(Rule, Date)>, pub i32, pub i32);

/// A date, or a time on some clock. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub(crate) wall: DateTime,
    pub(crate) zone: Zone,
    pub(crate) is_date: bool,
}

impl Moment {
    /// A whole day, which stays that day wherever the owner goes.
    pub fn day(date: Date) -> Self {
        Self {
            wall: date.into(),
            zone: Zone::Floating,
            is_date: true,
        }
    }

    /// A time that follows the owner: eight o'clock is eight o'clock wherever they are.
    pub fn on_the_owners_clock(wall: DateTime) -> Self {
        Self {
            wall,
            zone: Zone::Floating,
            is_date: false,
        }
    }

    /// One instant, whatever the zone.
    pub fn instant(at: Timestamp) -> Self {
        Self {
            wall: Offset::UTC.to_datetime(at),
            zone: Zone::Fixed(0),
            is_date: false,
        }
    }

    /// A time that stays in the zone of `at`, as a flight's does.
    pub fn in_zone_of(at: &ZonedDateTime) -> Self {
        match at.time_zone().iana_name() {
            Some(name) => Self {
                wall: at.datetime(),
                zone: Zone::Named(name.to_owned()),
                is_date: false,
            },
            None => Self::instant(at.timestamp()),
        }
    }

    /// Its date and time on its own clock.
    pub fn wall(&self) -> DateTime {
        self.wall
    }

    /// Whether it is a whole day.
    pub fn is_date(&self) -> bool {
        self.is_date
    }

    /// The time `wall` on the same clock.
    pub fn at(&self, wall: DateTime) -> Self {
        Self { wall, ..self.clone() }
    }

    /// The name of its zone, if it stays in a named one.
    pub fn zone_name(&self) -> Option<&str> {
        match &self.zone {
            Zone::Named(name) => Some(name),
            _ => None,
        }
    }

    /// The instant that it is for an owner in the zone `owners`.
    pub fn timestamp(&self, owners: &TimeZone) -> Timestamp {
        self.zone.timestamp(self.wall, owners)
    }

    /// The instant `at`, on the same clock as this.
    pub fn moved_to(&self, at: Timestamp, owners: &TimeZone) -> Self {
        Self {
            wall: self.zone.wall(at.as_second(), owners),
            zone: self.zone.clone(),
            is_date: false,
        }
    }

    /// The same instant on the wall clock of `zone`.
    pub(crate) fn wall_in(&self, zone: &Zone, owners: &TimeZone) -> DateTime {
        if matches!(self.zone, Zone::Floating) {
            self.wall
        } else {
            zone.wall(self.zone.second(self.wall, owners), owners)
        }
    }
}

/// `wall`, so many seconds later on the same clock.
pub(crate) fn later(wall: DateTime, seconds: i64) -> DateTime {
    wall.saturating_add(SignedDuration::from_secs(seconds))
}

/// The instant with this Unix time, or the nearest that there is.
pub(crate) fn timestamp(second: i64) -> Timestamp {
    let limit = if second < 0 { Timestamp::MIN } else { Timestamp::MAX };
    Timestamp::from_second(second).unwrap_or(limit)
}

impl Zone {
    pub(crate) fn timestamp(&self, wall: DateTime, owners: &TimeZone) -> Timestamp {
        timestamp(self.second(wall, owners))
    }

    /// The Unix time of `wall` in this zone.
    pub(crate) fn second(&self, wall: DateTime, owners: &TimeZone) -> i64 {
        let at = |east: i32| {
            wall.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0))
                .as_secs()
                - i64::from(east)
        };
        let within = |zone: &TimeZone| zone.to_timestamp(wall).map_or(at(0), Timestamp::as_second);
        match self {
            Self::Floating => within(owners),
            Self::Fixed(east) => at(*east),
            Self::Named(name) => within(TimeZone::get(name).as_ref().unwrap_or(owners)),
            Self::Defined(changes) => {
                let latest = changes
                    .iter()
                    .filter_map(|change| Some((change.last_by(wall)?, change.3)))
                    .max();
                at(latest
                    .map(|(_, after)| after)
                    .or(changes.iter().min_by_key(|change| change.0).map(|first| first.2))
                    .unwrap_or(0))
            }
        }
    }

    /// The wall time of `second` in this zone.
    pub(crate) fn wall(&self, second: i64, owners: &TimeZone) -> DateTime {
        let in_utc = |second: i64| Offset::UTC.to_datetime(timestamp(second));
        // The offset near the answer is found from the offset near a guess.
        in_utc((0..2).fold(second, |guess, _| second + guess - self.second(in_utc(guess), owners)))
    }
}

impl Change {
    fn last_by(&self, wall: DateTime) -> Option<DateTime> {
        let repeated = self.1.as_ref().and_then(|(rule, until)| {
            let to = wall.date().min(*until);
            rule.between(self.0, to.saturating_sub(370.days()), to)
                .filter(|at| *at <= wall)
                .last()
        });
        repeated.or(Some(self.0).filter(|first| *first <= wall))
    }
}
