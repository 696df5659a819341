//! The types in which plugins share calendar events and tasks, whichever plugin stores them.
//! [`crate::services::schedule`] gathers them from all the plugins.

use guanjia_messages::Mention;
use jiff::civil::{Date, Time};

use super::Context;

/// A start and an exclusive end, in seconds since the Unix epoch.
pub type TimeRange = (i64, i64);

/// One occurrence of an event.
#[derive(Clone, Default)]
pub struct Occurrence {
    /// The raw title. Use [`Occurrence::shown_title`] for anything that is shown or returned.
    pub title: String,
    /// The name of its calendar.
    pub calendar: String,
    /// When it starts and ends.
    pub time: TimeRange,
    /// Whether it takes whole days and has no time of day.
    pub all_day: bool,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// Where its title came from, if that is outside text (written by neither the owner nor the program).
    pub outside: Option<String>,
    /// Its record, if the owner can change it.
    pub mention: Option<Mention>,
}

impl Occurrence {
    /// Returns the title. If it is outside text, this records that the call has read it.
    pub fn shown_title(&self, cx: &Context) -> &str {
        if let Some(source) = &self.outside {
            cx.read_outside(source.clone());
        }
        &self.title
    }

    /// Whether the occurrence overlaps the given range. One of zero length counts if it starts within the range.
    pub fn touches(&self, (from, to): TimeRange) -> bool {
        self.time.0 < to && (self.time.1 > from || self.time.0 >= from)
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
            .map(|event| event.time)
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
    pub title: String,
    /// Where its title is from, if that is outside text.
    pub outside: Option<String>,
    /// Lower is more urgent.
    pub priority: u8,
    /// The day on which it is due.
    pub due: Option<Date>,
    /// The hour on that day, if it has one.
    pub due_time: Option<Time>,
    /// How long it is expected to take.
    pub minutes: Option<u32>,
    /// When it was finished.
    pub done_at: Option<i64>,
}

impl Task {
    /// Returns the title. If it is outside text, this records that the call has read it.
    pub fn shown_title(&self, cx: &Context) -> &str {
        if let Some(source) = &self.outside {
            cx.read_outside(source.clone());
        }
        &self.title
    }
}
