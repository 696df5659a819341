//! What tells one item from another: its kind, its key in the table, and the number that the owner sees.

use std::fmt;

use guanjia_messages::{Arg, Mention};
use rusqlite::ToSql;
use rusqlite::types::Assign;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an item is. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Something to do, which stays until it is finished.
    #[serde(alias = "待辦")]
    Todo,
    /// Words to be shown at a time.
    #[serde(alias = "提醒")]
    Reminder,
    /// Something that takes up time.
    #[serde(alias = "行程")]
    Event,
}

impl Kind {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Todo, Self::Reminder, Self::Event];

    /// Its name in the table, in mentions and in the message `kind-NAME`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Todo => "todo",
            Self::Reminder => "reminder",
            Self::Event => "event",
        }
    }

    /// A reference to the item of this kind with this number.
    pub fn mention(self, number: ItemNumber) -> Mention {
        Mention::new(self.name(), number.0)
    }
}

/// An item's key. For a new item it is the number that the owner sees, from one sequence for all three kinds.
///
/// The first format numbered each kind by itself. Its todos have their numbers as keys, and its reminders and events
/// have negative keys from which their numbers can be worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemId(pub i64);

impl ItemId {
    /// The key of the item that had this kind and number in the first format.
    pub fn of_first_format(kind: Kind, ItemNumber(number): ItemNumber) -> Self {
        Self(match kind {
            Kind::Todo => number,
            Kind::Reminder => number.saturating_mul(-2),
            Kind::Event => number.saturating_mul(-2).saturating_sub(1),
        })
    }

    /// The number that the owner knows the item by.
    pub fn number(self) -> ItemNumber {
        ItemNumber(if self.0 < 0 { self.0 / -2 } else { self.0 })
    }
}

impl ToSql for ItemId {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(column)
    }
}

/// The number that the owner sees beside an item, as in "#12". Items from the first format can share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ItemNumber(pub i64);

impl fmt::Display for ItemNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<ItemNumber> for Arg {
    fn from(number: ItemNumber) -> Self {
        number.0.into()
    }
}
