//! [`UnixTime`]: an instant as the database and the journal keep it.

use std::ops::{Add, Sub};

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use serde::{Deserialize, Serialize};

/// An instant, in whole seconds since the Unix epoch. In SQL and JSON it is that number.
///
/// A length of time can be added to it or taken from it, and the difference of two is a length. A result past
/// [`UnixTime::MIN`] or [`UnixTime::MAX`] stops there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnixTime(i64);

impl UnixTime {
    /// Before every other instant.
    pub const MIN: Self = Self(i64::MIN);
    /// After every other instant.
    pub const MAX: Self = Self(i64::MAX);

    /// The instant that is this many `seconds` after the epoch.
    pub const fn from_seconds(seconds: i64) -> Self {
        Self(seconds)
    }

    /// How many seconds it is after the epoch.
    pub const fn seconds(self) -> i64 {
        self.0
    }

    /// The latest instant up to this one that is a whole number of `unit`s after the epoch.
    pub fn rounded_down(self, unit: SignedDuration) -> Self {
        Self(self.0.saturating_sub(self.0.rem_euclid(unit.as_secs().max(1))))
    }

    /// The same instant for calendar arithmetic, or the nearest that a [`Timestamp`] can be.
    pub fn timestamp(self) -> Timestamp {
        let nearest = if self.0 < 0 { Timestamp::MIN } else { Timestamp::MAX };
        Timestamp::from_second(self.0).unwrap_or(nearest)
    }
}

impl From<Timestamp> for UnixTime {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_second())
    }
}

impl From<&ZonedDateTime> for UnixTime {
    fn from(at: &ZonedDateTime) -> Self {
        at.timestamp().into()
    }
}

impl Add<SignedDuration> for UnixTime {
    type Output = Self;

    fn add(self, length: SignedDuration) -> Self {
        Self(self.0.saturating_add(length.as_secs()))
    }
}

impl Sub<SignedDuration> for UnixTime {
    type Output = Self;

    fn sub(self, length: SignedDuration) -> Self {
        Self(self.0.saturating_sub(length.as_secs()))
    }
}

impl Sub for UnixTime {
    type Output = SignedDuration;

    fn sub(self, earlier: Self) -> SignedDuration {
        // One second short of the least, so that the length can always be negated.
        SignedDuration::from_secs(self.0.saturating_sub(earlier.0).max(-i64::MAX))
    }
}

impl ToSql for UnixTime {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(column)
    }
}

impl FromSql for UnixTime {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}
