//! A time on a repeat's day.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use serde::{Deserialize, Serialize};

use crate::calendar::{HOUR, MINUTE};

/// Seconds on the wall clock since a day began. As in a timetable it may pass 24 hours, so that one o'clock on
/// Friday night stays with Friday. It is stored as `"25:00:00"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hour(pub i32);

impl Hour {
    pub fn on(self, day: Date) -> Option<DateTime> {
        day.to_datetime(Time::midnight())
            .checked_add(SignedDuration::from_secs(self.0.into()))
            .ok()
    }

    /// What the clock shows.
    pub fn time(self) -> Time {
        Time::midnight().wrapping_add(SignedDuration::from_secs(self.0.into()))
    }
}

impl From<Time> for Hour {
    fn from(time: Time) -> Self {
        Self(i32::from(time.hour()) * HOUR + i32::from(time.minute()) * MINUTE + i32::from(time.second()))
    }
}

impl From<Hour> for String {
    fn from(Hour(seconds): Hour) -> Self {
        format!(
            "{:02}:{:02}:{:02}",
            seconds / HOUR,
            seconds % HOUR / MINUTE,
            seconds % MINUTE
        )
    }
}

impl TryFrom<String> for Hour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text
            .split(':')
            .map(str::parse)
            .collect::<Result<Vec<i32>, _>>()
            .as_deref()
        {
            Ok(&[hour @ 0..48, minute @ 0..60, second @ 0..60]) => Ok(Self(hour * HOUR + minute * MINUTE + second)),
            _ => Err(format!("{text:?} is not a time such as 08:30:00")),
        }
    }
}
