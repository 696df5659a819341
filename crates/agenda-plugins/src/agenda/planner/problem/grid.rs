//! The solver counts time in quarters of an hour from the start of today.

use std::ops::Range;

use guanjia_agenda::planning::{Quarter, Span};
use jiff::{SignedDuration, Timestamp};

pub(super) const QUARTER_MINUTES: u32 = 15;
const QUARTER_SECONDS: i64 = 15 * 60;

/// The fewest quarters that hold `minutes`.
pub(super) fn quarters(minutes: u32) -> Quarter {
    minutes.div_ceil(QUARTER_MINUTES) as Quarter
}

pub(in crate::agenda::planner) fn seconds(quarters: Quarter) -> i64 {
    quarters as i64 * QUARTER_SECONDS
}

/// Converts between instants and the quarters since the start of today.
#[derive(Clone, Copy)]
pub(in crate::agenda::planner) struct Grid(pub(super) Timestamp);

impl Grid {
    pub(super) fn floor(self, at: Timestamp) -> Quarter {
        (at.duration_since(self.0).as_secs().max(0) / QUARTER_SECONDS) as Quarter
    }

    pub(super) fn ceil(self, at: Timestamp) -> Quarter {
        (at.duration_since(self.0).as_secs().max(0) as Quarter).div_ceil(QUARTER_SECONDS as Quarter)
    }

    /// The quarters that `range` touches.
    pub(in crate::agenda::planner) fn around(self, range: &Range<Timestamp>) -> Span {
        self.floor(range.start)..self.ceil(range.end)
    }

    pub(in crate::agenda::planner) fn instant(self, quarter: Quarter) -> Timestamp {
        self.0 + SignedDuration::from_secs(seconds(quarter))
    }
}
