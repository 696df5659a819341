//! Messages to the owner: named in code, worded in Fluent files, and put into a language as late as possible.

mod book;

use std::cell::OnceCell;
use std::path::Path;

use book::Book;
use fluent_bundle::{FluentArgs, FluentValue};
use guanjia_when::{Lang, Note, show};
use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::text::visible;

/// Builds a [`Msg`]: `msg!("todo-added", id = 3)`.
#[macro_export]
macro_rules! msg {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Msg::new($id)$(.with(stringify!($name), $value))*
    };
}

/// The [`Wording`] in the `zh-TW.ftl` and `en.ftl` beside the calling file.
#[macro_export]
macro_rules! wording {
    () => {
        $crate::Wording { zh_tw: include_str!("zh-TW.ftl"), en: include_str!("en.ftl") }
    };
}

/// A set of messages in both languages, as Fluent source.
#[derive(Clone, Copy)]
pub struct Wording {
    /// Taiwan's Mandarin.
    pub zh_tw: &'static str,
    /// English.
    pub en: &'static str,
}

/// A message that is not yet in any language.
#[derive(Clone, Debug)]
pub struct Msg {
    id: String,
    args: Vec<(&'static str, Arg)>,
}

/// A value in a message.
#[derive(Clone, Debug)]
pub enum Arg {
    /// Anyone's text; hidden characters in it are spelled out.
    Text(String),
    /// Lines that the program has already made safe to show.
    Lines(Vec<String>),
    /// A number, which can select a plural form.
    Number(i64),
    /// Shown with its weekday.
    Date(Date),
    /// Shown with its date, weekday and time.
    Moment(ZonedDateTime),
    /// Another message.
    Msg(Msg),
}

impl Msg {
    /// The message with this id. Prefer [`msg!`].
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), args: Vec::new() }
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

/// Every message of the program.
pub struct Catalog {
    sources: Vec<Wording>,
    zh_tw: OnceCell<Book>,
    en: OnceCell<Book>,
}

impl Catalog {
    /// Core's messages and `others`.
    pub fn new(others: impl IntoIterator<Item = Wording>) -> Self {
        let sources = std::iter::once(wording!()).chain(others).collect();
        Self { sources, zh_tw: OnceCell::new(), en: OnceCell::new() }
    }

    /// Whether there is a message with this id.
    pub fn has(&self, id: &str, lang: Lang) -> bool {
        self.book(lang).has(id)
    }

    /// `message` in `lang`, or its id if nobody wrote it.
    pub fn say(&self, message: &Msg, lang: Lang) -> String {
        self.format(message, None, lang).unwrap_or_else(|| message.id.clone())
    }

    /// The next step that goes with `message`.
    pub fn hint(&self, message: &Msg, lang: Lang) -> Option<String> {
        self.format(message, Some("hint"), lang)
    }

    /// `message` followed by its hint.
    pub fn explain(&self, message: &Msg, lang: Lang) -> String {
        let said = self.say(message, lang);
        let gap = if said.ends_with(|c: char| c.is_ascii()) { " " } else { "" };
        self.hint(message, lang).map_or_else(|| said.clone(), |hint| format!("{said}{gap}{hint}"))
    }

    fn format(&self, message: &Msg, attribute: Option<&str>, lang: Lang) -> Option<String> {
        let args: FluentArgs = message.args.iter().map(|(name, arg)| (*name, self.value(arg, lang))).collect();
        self.book(lang).format(&message.id, attribute, &args)
    }

    fn value(&self, arg: &Arg, lang: Lang) -> FluentValue<'static> {
        match arg {
            Arg::Text(text) => visible(text).into(),
            Arg::Lines(lines) => lines.join("\n").into(),
            // Fluent keeps numbers as floats, which would misprint a very large one.
            Arg::Number(number) => i32::try_from(*number).map_or_else(|_| number.to_string().into(), Into::into),
            Arg::Date(date) => show::date(*date, lang).into(),
            Arg::Moment(at) => show::moment(at, lang).into(),
            Arg::Msg(message) => self.say(message, lang).into(),
        }
    }

    fn book(&self, lang: Lang) -> &Book {
        let sources = self.sources.iter();
        match lang {
            Lang::ZhTw => self.zh_tw.get_or_init(|| Book::new("zh-TW", sources.map(|wording| wording.zh_tw))),
            Lang::En => self.en.get_or_init(|| Book::new("en", sources.map(|wording| wording.en))),
        }
    }
}
