//! Events and tasks as plugins share them, whichever plugin stores them.

use guanjia_messages::Mention;
use jiff::civil::{Date, Time};

use super::Context;

/// From one stored time up to another.
pub type TimeRange = (i64, i64);

/// One occurrence of an event.
#[derive(Clone, Default)]
pub struct Occurrence {
    /// Use [`Occurrence::shown_title`] for anything that is shown or returned.
    pub title: String,
    /// The name of its calendar.
    pub calendar: String,
    /// Its first instant, and the first after it.
    pub time: TimeRange,
    /// Whether it is given in days.
    pub all_day: bool,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// Where its title is from, if that is outside text.
    pub outside: Option<String>,
    /// Its record, if the owner can change it.
    pub mention: Option<Mention>,
}

impl Occurrence {
    /// Its title. Whoever reads one that is outside text is exposed.
    pub fn shown_title(&self, cx: &Context) -> &str {
        if let Some(source) = &self.outside {
            cx.read_outside(source.clone());
        }
        &self.title
    }

    /// Whether any of it is within `time_range`. One that takes no time is where it starts.
    pub fn touches(&self, (from, to): TimeRange) -> bool {
        self.time.0 < to && (self.time.1 > from || self.time.0 >= from)
    }
}

/// Events, and what the owner should know about how complete they are.
#[derive(Default)]
pub struct Agenda {
    /// In order of their starts.
    pub events: Vec<Occurrence>,
    /// Such as that a calendar is out of date.
    pub notes: Vec<String>,
}

impl Agenda {
    /// The times that are taken.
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
    /// Its last day.
    pub due: Option<Date>,
    /// The hour on that day, if it has one.
    pub due_time: Option<Time>,
    /// How long it is expected to take.
    pub minutes: Option<u32>,
    /// When it was finished.
    pub done_at: Option<i64>,
}

impl Task {
    /// Its title. Whoever reads one that is outside text is exposed.
    pub fn shown_title(&self, cx: &Context) -> &str {
        if let Some(source) = &self.outside {
            cx.read_outside(source.clone());
        }
        &self.title
    }
}
