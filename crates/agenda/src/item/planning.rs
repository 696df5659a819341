//! What an item carries for the planner: the owner's wishes for a todo, and the tie between a block and its todo.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

/// What makes an event a block: time that is set aside for a todo. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The todo's UID.
    pub todo: String,
    /// Whether the owner chose its time, so that the planner leaves it there.
    #[serde(default)]
    pub is_pinned: bool,
}

/// When and how the owner wants a todo planned. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wishes {
    /// The first day on which it can be begun.
    pub not_before: Option<Date>,
    /// The UID of the todo that comes first.
    pub after: Option<String>,
    /// When it may be done. If there are none to come, its list's hours apply, or else the usual ones.
    pub times: Vec<Times>,
    /// The shortest block that it may be split into. `u32::MAX` asks for one sitting, and `None` leaves it to the planner.
    pub shortest_minutes: Option<u32>,
    /// Set for a habit, which is never finished for good. Its estimate is that of one time.
    pub times_a_week: Option<u8>,
}

/// Some hours on some days. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Times {
    /// The days.
    pub days: DaySet,
    /// From and to, within one day. An end of `Time::MAX` is midnight. `None` is the usual work or home hours, whichever
    /// the todo belongs to, and in a rule about being busy it is the whole day.
    pub hours: Option<(Time, Time)>,
}

/// Some days. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DaySet {
    /// All of them.
    Every,
    /// The owner's working days.
    Work,
    /// The owner's days off.
    Off,
    /// These days of the week, where Monday is 1.
    Weekdays(Vec<i8>),
    /// From the first to the second.
    Between(Date, Date),
}

impl DaySet {
    /// Whether `day` is one of them.
    pub fn has(&self, day: Date, is_workday: bool) -> bool {
        match self {
            Self::Every => true,
            Self::Work => is_workday,
            Self::Off => !is_workday,
            Self::Weekdays(weekdays) => weekdays.contains(&day.weekday().to_monday_one_offset()),
            Self::Between(first, last) => (*first..=*last).contains(&day),
        }
    }

    /// The last of them, if there is one.
    pub fn last(&self) -> Option<Date> {
        match self {
            Self::Between(_, last) => Some(*last),
            _ => None,
        }
    }
}
