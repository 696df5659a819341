//! The [`Item`]: a todo, a reminder or an event.

mod field;
mod first_format;
mod id;
mod planning;

use guanjia_messages::Mention;
use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use field::Field;
pub use id::{ItemId, ItemNumber, Kind};
pub use planning::{Block, DaySet, Times, Wishes};

use crate::schedule::{Schedule, Slot};

/// The most alerts that one item may have.
pub const MAX_ALERTS: usize = 10;
/// How far ahead an alert may be: four weeks.
pub const MAX_ALERT_MINUTES: i32 = 28 * 24 * 60;

/// A todo, a reminder or an event. A field that its kind has no use for is kept, so that turning it into another kind
/// and back loses nothing. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its key.
    pub id: ItemId,
    /// What other programs know it by. It never changes.
    pub uid: String,
    /// What it is now.
    pub kind: Kind,
    /// Its title.
    pub title: String,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it happens or is due. Only a todo can be without.
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Option<Schedule>,
    /// Where it happens.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<String>,
    /// Anything else that the owner wants kept with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    /// How many minutes before each start it rings. A whole day starts at midnight, so -540 is nine on the day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alerts: Vec<i32>,
    /// Whether its words are outside text: written by neither the owner nor the program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outside: bool,
    /// When it was finished for good.
    #[serde(default, skip_serializing_if = "is_default")]
    pub done_at: Option<Timestamp>,
    /// When the owner last finished it, or one of its times. That answers any earlier ring.
    #[serde(default, skip_serializing_if = "is_default")]
    pub acknowledged_at: Option<Timestamp>,
    /// One more time at which it rings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub snoozed_until: Option<Timestamp>,
    /// When its times were last set. Nothing before that is owed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rings_from: Option<Timestamp>,
    /// Where and how it rings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delivery: Delivery,
    /// A todo's priority.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: Priority,
    /// The named list that a todo is on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: Option<String>,
    /// How long a todo is expected to take.
    #[serde(default, skip_serializing_if = "is_default")]
    pub minutes: Option<u32>,
    /// When and how a todo is to be planned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wishes: Wishes,
    /// The due dates from which a todo was put off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub postponed_from: Vec<Date>,
    /// Set if an event is time for a todo.
    #[serde(default, skip_serializing_if = "is_default")]
    pub block: Option<Block>,
    /// Whether an event leaves no room for anything else. By default it does unless it takes whole days.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_busy: Option<bool>,
    /// Set if an event is a birthday or an anniversary.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anniversary: Option<Anniversary>,
    /// The key of the synced calendar that an event belongs to, if it is not only in the built-in one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calendar: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How much a todo matters. A stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs, reason = "a comment on a variant would be sent to the model")]
pub enum Priority {
    #[serde(rename = "高", alias = "high", alias = "High", alias = "urgent")]
    High,
    #[default]
    #[serde(rename = "中", alias = "medium", alias = "Medium", alias = "normal")]
    Medium,
    #[serde(rename = "低", alias = "low", alias = "Low")]
    Low,
}

/// Where and how an item rings. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// The chat that it was set in.
    pub chat: Option<Chat>,
    /// Whether the computer makes a sound, as for an alarm.
    pub rings: bool,
    /// Whether it rings again and again until it is answered.
    pub until_done: bool,
}

/// One chat on one chat app. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    /// The app's name.
    pub channel: String,
    /// The app's id for the chat.
    pub chat: String,
}

/// What makes a yearly event a birthday or an anniversary. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anniversary {
    /// Whether the years are an age.
    pub is_birthday: bool,
    /// The day that it commemorates, if its year is known.
    pub since: Option<Date>,
}

impl Anniversary {
    /// How many years it has been on `day`, which is one of its occurrences.
    pub fn years_on(self, day: Date) -> Option<i64> {
        // A lunar date is within a month of the solar one, so the nearest whole year is right for both.
        let days = day.duration_since(self.since?).as_hours() / 24;
        Some((days * 4 + 730) / 1461).filter(|years| *years > 0)
    }
}

impl Item {
    /// An item with nothing but a title. It gets its id and UID when it is stored.
    pub fn new(kind: Kind, title: String, now: Timestamp) -> Self {
        Self {
            id: ItemId::default(),
            uid: String::new(),
            kind,
            title,
            created_at: now,
            schedule: None,
            place: None,
            note: None,
            alerts: Vec::new(),
            outside: false,
            done_at: None,
            acknowledged_at: None,
            snoozed_until: None,
            rings_from: None,
            delivery: Delivery::default(),
            priority: Priority::default(),
            list: None,
            minutes: None,
            wishes: Wishes::default(),
            postponed_from: Vec::new(),
            block: None,
            is_busy: None,
            anniversary: None,
            calendar: None,
        }
    }

    /// Reads an item as this or an earlier release stored it.
    pub fn from_stored(json: serde_json::Value) -> serde_json::Result<Self> {
        if json.get("uid").is_some() {
            serde_json::from_value(json)
        } else {
            first_format::upgrade(json)
        }
    }

    /// The number that the owner knows it by.
    pub fn number(&self) -> ItemNumber {
        self.id.number()
    }

    /// Whether it has been given its key. A todo that a plan only proposes has none yet.
    pub fn is_stored(&self) -> bool {
        self.id != ItemId::default()
    }

    /// A reference to it, with which a view says what it is about.
    pub fn mention(&self) -> Mention {
        self.kind.mention(self.number())
    }

    /// Whether it has more than one occurrence.
    pub fn repeats(&self) -> bool {
        self.schedule.as_ref().is_some_and(Schedule::repeats)
    }

    /// Whether it is given in days.
    pub fn is_all_day(&self) -> bool {
        self.schedule.as_ref().is_some_and(Schedule::is_all_day)
    }

    /// Whether it leaves no room for anything else.
    pub fn takes_up_time(&self) -> bool {
        self.kind == Kind::Event && self.is_busy.unwrap_or(!self.is_all_day())
    }

    /// The item with the title, place and note that its occurrence `slot` has.
    pub fn as_on(&self, slot: Slot) -> std::borrow::Cow<'_, Self> {
        let Some(own) = self.schedule.as_ref().and_then(|schedule| schedule.override_of(slot)) else {
            return std::borrow::Cow::Borrowed(self);
        };
        std::borrow::Cow::Owned(Self {
            title: own.title.clone().unwrap_or(self.title.clone()),
            place: own
                .place
                .clone()
                .or(self.place.clone())
                .filter(|place| !place.is_empty()),
            note: own.note.clone().or(self.note.clone()).filter(|note| !note.is_empty()),
            ..self.clone()
        })
    }
}
