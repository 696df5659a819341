//! Schedules through iCalendar and back, and the change feed.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod feed;
mod merging;
mod planning;
mod round_trip;
