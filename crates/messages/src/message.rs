//! Messages to the owner: named in code, worded in Fluent files, and put into a language as late as possible.

use std::borrow::Cow;
use std::path::Path;

use guanjia_when::Note;
use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::id::MessageId;

/// Builds a [`Msg`] from a literal id or a [`MessageId`], and its values: `msg!("action-unknown", id = 3)`.
#[macro_export]
macro_rules! msg {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Msg::new($crate::msg_id!($id))$(.with(stringify!($name), $value))*
    };
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Msg::new($id)$(.with(stringify!($name), $value))*
    };
}

/// A message that is not yet in any language.
#[derive(Clone, Debug)]
pub struct Msg {
    pub(crate) id: Cow<'static, str>,
    pub(crate) args: Vec<(&'static str, Arg)>,
}

/// A value in a message.
#[derive(Clone, Debug)]
pub enum Arg {
    /// Untrusted text. Hidden characters in it are escaped when the message is formatted.
    Text(String),
    /// Lines that the program has already made safe to show.
    Lines(Vec<String>),
    /// A number, which can select a plural form.
    Number(i64),
    /// A date, shown with its weekday.
    Date(Date),
    /// An instant, shown with its date, weekday and time.
    Moment(ZonedDateTime),
    /// Another message.
    Msg(Msg),
}

impl Msg {
    /// The message with this id. Prefer [`msg!`].
    pub fn new(id: MessageId) -> Self {
        Self {
            id: Cow::Borrowed(id.0),
            args: Vec::new(),
        }
    }

    /// Creates a message whose id is built at run time, such as `kind-todo`. The compiler cannot check these ids, so
    /// tests do.
    pub fn derived(id: String) -> Self {
        Self {
            id: Cow::Owned(id),
            args: Vec::new(),
        }
    }

    /// Adds a value.
    pub fn with(mut self, name: &'static str, value: impl Into<Arg>) -> Self {
        self.args.push((name, value.into()));
        self
    }
}

impl From<&Note> for Msg {
    fn from(note: &Note) -> Self {
        match note {
            Note::DefaultHour => msg!("note-default-hour"),
            Note::MovedLaterToday => msg!("note-moved-later"),
            Note::TomorrowIsDawning => msg!("note-dawning"),
            Note::WorkYearUnknown(year) => msg!("note-work-year-unknown", year = i64::from(*year)),
        }
    }
}

macro_rules! arguments {
    ($($from:ty => $convert:expr),* $(,)?) => {
        $(impl From<$from> for Arg {
            fn from(value: $from) -> Self {
                ($convert)(value)
            }
        })*
    };
}

arguments! {
    String => Arg::Text,
    &String => |text: &String| Arg::Text(text.clone()),
    &str => |text: &str| Arg::Text(text.to_owned()),
    &Path => |path: &Path| Arg::Text(path.display().to_string()),
    Vec<String> => Arg::Lines,
    i64 => Arg::Number,
    u16 => |number| Arg::Number(i64::from(number)),
    u64 => |number| Arg::Number(i64::try_from(number).unwrap_or(i64::MAX)),
    usize => |number| Arg::Number(i64::try_from(number).unwrap_or(i64::MAX)),
    Date => Arg::Date,
    &ZonedDateTime => |at: &ZonedDateTime| Arg::Moment(at.clone()),
    Msg => Arg::Msg,
}
