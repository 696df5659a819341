//! What the owner should be told about how their words were read.

use serde::{Deserialize, Serialize};

/// A choice made on the owner's behalf, which a receipt should mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// No hour was said, so a default was taken.
    DefaultHour,
    /// The default hour had passed, so it is later today.
    MovedLaterToday,
    /// 明天 was said before 04:00, and was taken as the day about to dawn.
    TomorrowIsDawning,
    /// This year's work calendar is not known, so Monday to Friday was assumed.
    WorkYearUnknown(i16),
}
