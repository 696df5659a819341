//! The types in which plugins share calendar events and tasks, whichever plugin stores them.
//! [`crate::services::schedule`] gathers them from all the plugins.

use guanjia_store::UnixTime;
use std::ops::Range;

use guanjia_messages::Mention;
use jiff::civil::{Date, Time};

use super::Outside;

/// A start and an exclusive end.
pub type TimeRange = Range<UnixTime>;

/// One occurrence of an event.
#[derive(Clone, Default)]
pub struct Occurrence {
    /// Its title.
    pub title: Outside<String>,
    /// The name of its calendar.
    pub calendar: String,
    /// When it starts and ends.
    pub time: TimeRange,
    /// Whether it takes whole days and has no time of day.
    pub all_day: bool,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// Its record, if the owner can change it.
    pub mention: Option<Mention>,
}

impl Occurrence {
    /// Whether the occurrence overlaps the given range. One of zero length counts if it starts within the range.
    pub fn touches(&self, range: &TimeRange) -> bool {
        self.time.start < range.end && (self.time.end > range.start || self.time.start >= range.start)
    }
}

/// Events, and what the owner should know about how complete they are.
#[derive(Default)]
pub struct Agenda {
    /// The events, sorted by start time.
    pub events: Vec<Occurrence>,
    /// Warnings for the owner, such as that a calendar is out of date.
    pub notes: Vec<String>,
}

impl Agenda {
    /// Returns the time ranges of the events that make the owner busy.
    pub fn busy(&self) -> Vec<TimeRange> {
        self.events
            .iter()
            .filter(|event| event.is_busy)
            .map(|event| event.time.clone())
            .collect()
    }
}

/// Something to be done.
pub struct Task {
    /// The kind of record that it is.
    pub kind: &'static str,
    /// The number that the owner knows it by.
    pub id: i64,
    /// Its title.
    pub title: Outside<String>,
    /// Lower is more urgent.
    pub priority: u8,
    /// The day on which it is due.
    pub due: Option<Date>,
    /// The hour on that day, if it has one.
    pub due_time: Option<Time>,
    /// How long it is expected to take.
    pub minutes: Option<u32>,
    /// When it was finished.
    pub done_at: Option<UnixTime>,
}
