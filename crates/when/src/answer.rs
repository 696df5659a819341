//! What a [`Reader`](crate::Reader) answers with.

use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};

use crate::calendar::add_days;
use crate::{Lang, Note, Repeat, show};

/// What a text means, by the calendar.
#[derive(Clone, Debug, PartialEq)]
pub enum When {
    /// A day.
    Date(Date),
    /// An instant.
    DateTime(ZonedDateTime),
    /// A stretch of time.
    Range {
        /// Its first instant.
        start: ZonedDateTime,
        /// The first instant after it.
        end: ZonedDateTime,
        /// Whether it was given in days, with no hours.
        whole_days: bool,
    },
    /// An amount of time. A month counts as 30 days and a year as 365.
    Duration {
        /// Its length.
        seconds: i64,
    },
    /// Something that happens again and again.
    Repeat {
        /// The rule.
        repeat: Repeat,
        /// Its next times, up to three.
        next: Vec<ZonedDateTime>,
    },
}

impl When {
    /// In words that [`Reader::read`](crate::Reader::read) reads back as the same.
    pub fn describe(&self, lang: Lang) -> String {
        let to = lang.pick("到", "to");
        match self {
            Self::Date(date) => show::date(*date, lang),
            Self::DateTime(at) => show::moment(at, lang),
            Self::Range {
                start,
                end,
                whole_days: true,
            } => {
                let last = add_days(end.date(), -1).unwrap_or(end.date());
                format!(
                    "{}{}{to} {}",
                    show::date(start.date(), lang),
                    lang.pick("", " "),
                    show::date(last, lang)
                )
            }
            Self::Range { start, end, .. } => format!("{} {to} {}", show::moment(start, lang), show::moment(end, lang)),
            Self::Duration { seconds } => show::duration(*seconds, lang),
            Self::Repeat { repeat, next } => next
                .first()
                .map_or_else(|| repeat.describe(lang), |next| repeat.describe_with_start(next, lang)),
        }
    }
}

/// When a reminder goes off.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// The first time.
    pub at: ZonedDateTime,
    /// How it repeats, if it does.
    pub repeat: Option<Repeat>,
    /// What the receipt should mention.
    pub notes: Vec<Note>,
}

/// When a todo is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline {
    /// The last day on which it is not overdue.
    pub date: Date,
    /// The hour, if one was said.
    pub time: Option<Time>,
    /// How it repeats, if it does.
    pub repeat: Option<Repeat>,
    /// What the receipt should mention.
    pub notes: Vec<Note>,
}
