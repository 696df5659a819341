//! Words to dates, ranges and repeats, in Taiwanese Mandarin and English.
//!
//! Reading has two steps. The grammar turns text into a syntax tree that knows nothing of the present, which is
//! all that [`prefixes`] needs. A [`Reader`] then resolves the tree against the clock and zone it was given.
//! Nothing here does I/O or reads a global.
//!
//! ```
//! use guanjia_when::{Defaults, Lang, Reader};
//!
//! let now = jiff::civil::date(2026, 12, 23).at(10, 0, 0, 0).in_tz("Asia/Taipei")?;
//! let when = Reader::new(now, Defaults::default()).read("下週三下午三點一刻")?;
//! assert_eq!(when.describe(Lang::En), "Wed 2026-12-30 15:15");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod almanac;
mod answer;
mod calendar;
mod cursor;

mod grammar;
mod note;
pub mod numerals;
mod prefix;
mod reader;
mod repeat;
mod resolve;
pub mod show;
mod syntax;
pub mod text;
mod wording;

use serde::{Deserialize, Serialize};

pub use answer::{Deadline, Schedule, When};
pub use note::Note;
pub use prefix::{Prefix, Shape, prefixes};
pub use reader::Reader;
pub use repeat::{Exclusion, Repeat};
pub use resolve::Defaults;
pub use wording::{
    could_be_dawn, exclusion, has_bare_hour, has_time_of_day, is_before_a_festival, is_hour_alone, is_lunar,
    length_of_hours, minutes_of_bare_range,
};

/// The longest text that is read as a time, in characters.
pub const MAX_CHARS: usize = 200;

/// A language to write in. Reading takes either, or a mixture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lang {
    /// Mandarin as written in Taiwan.
    #[serde(rename = "zh-TW")]
    ZhTw,
    /// English.
    #[serde(rename = "en")]
    En,
}

impl Lang {
    fn pick<T>(self, chinese: T, english: T) -> T {
        match self {
            Self::ZhTw => chinese,
            Self::En => english,
        }
    }
}

/// Why a text was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text, taken whole, is not a time.
    #[error("not a time")]
    NotATime,
    /// It looks like a time that does not exist (2月30日, 25點), or is a repeat that never happens.
    #[error("no such date or time")]
    Impossible,
    /// It is longer than [`MAX_CHARS`].
    #[error("too long to be a time")]
    TooLong,
    /// It repeats less than a minute apart.
    #[error("repeats less than a minute apart")]
    TooOften,
    /// It is a time, but not of a kind that answers the question, such as a repeat given to [`Reader::days`].
    #[error("the wrong kind of time")]
    WrongKind,
}
