//! [`Id`]: the key of a row, with the kind of row in its type, so that a turn's id cannot be passed for a conversation's.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use guanjia_messages::Arg;
use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

/// The key of a `T`. In SQL, JSON and messages it is a plain number.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T> {
    number: i64,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

/// The key of a conversation.
pub type ConversationId = Id<rows::Conversation>;
/// The key of one message of the owner's, with all that was done about it.
pub type TurnId = Id<rows::Turn>;
/// The key of a question that waits for the owner's yes.
pub type QuestionId = Id<rows::Question>;

/// Stand-ins for the kinds of row whose own types are in crates above this one.
mod rows {
    pub enum Conversation {}
    pub enum Turn {}
    pub enum Question {}
}

impl<T> Id<T> {
    /// The key with this `number`, such as one that the owner has typed.
    pub const fn new(number: i64) -> Self {
        Self {
            number,
            kind: PhantomData,
        }
    }

    /// Its number, for code that handles keys of any kind.
    pub const fn number(self) -> i64 {
        self.number
    }
}

// These are written out because deriving them would require the same of `T`.

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

/// No row has the default key. It stands in until a new record is given its own.
impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.number.cmp(&other.number)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{}", self.number)
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.number.fmt(formatter)
    }
}

impl<T> From<Id<T>> for Arg {
    fn from(id: Id<T>) -> Self {
        id.number.into()
    }
}

impl<T> ToSql for Id<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.number.to_sql(column)
    }
}

impl<T> FromSql for Id<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Self::new)
    }
}

impl<T> JsonSchema for Id<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        i64::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        i64::json_schema(generator)
    }
}
