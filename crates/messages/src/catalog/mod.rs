//! Formats a [`Msg`] in the owner's language, using the Fluent files that are compiled into the program.

mod book;

use std::cell::OnceCell;

use book::Book;
use fluent_bundle::{FluentArgs, FluentValue};
use guanjia_when::{Lang, show};

use crate::text::visible;
use crate::{Arg, Msg};

/// A set of messages in both languages, as Fluent source.
#[derive(Clone, Copy)]
pub struct MessageFiles {
    /// Taiwan's Mandarin.
    pub zh_tw: &'static str,
    /// English.
    pub en: &'static str,
}

/// Every message of the program.
pub struct Catalog {
    sources: Vec<MessageFiles>,
    zh_tw: OnceCell<Book>,
    en: OnceCell<Book>,
}

impl Catalog {
    /// Builds a catalog of this crate's shared messages and `others`.
    pub fn new(others: impl IntoIterator<Item = MessageFiles>) -> Self {
        let sources = std::iter::once(MessageFiles {
            zh_tw: include_str!("../zh-TW.ftl"),
            en: include_str!("../en.ftl"),
        })
        .chain(others)
        .collect();
        Self {
            sources,
            zh_tw: OnceCell::new(),
            en: OnceCell::new(),
        }
    }

    /// Whether there is a message with this id.
    pub fn has(&self, id: &str, lang: Lang) -> bool {
        self.book(lang).has(id)
    }

    /// Formats `message` in `lang`. Returns its id if no Fluent file defines it.
    pub fn say(&self, message: &Msg, lang: Lang) -> String {
        self.format(message, None, lang)
            .unwrap_or_else(|| message.id.to_string())
    }

    /// Formats the `.hint` attribute of `message`, which tells the owner what to do next.
    pub fn hint(&self, message: &Msg, lang: Lang) -> Option<String> {
        self.format(message, Some("hint"), lang)
    }

    /// Formats `message` followed by its hint.
    pub fn explain(&self, message: &Msg, lang: Lang) -> String {
        let said = self.say(message, lang);
        let gap = if said.ends_with(|c: char| c.is_ascii()) {
            " "
        } else {
            ""
        };
        self.hint(message, lang)
            .map_or_else(|| said.clone(), |hint| format!("{said}{gap}{hint}"))
    }

    fn format(&self, message: &Msg, attribute: Option<&str>, lang: Lang) -> Option<String> {
        let args: FluentArgs = message
            .args
            .iter()
            .map(|(name, arg)| (*name, self.value(arg, lang)))
            .collect();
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
            Lang::ZhTw => self
                .zh_tw
                .get_or_init(|| Book::new("zh-TW", sources.map(|message_files| message_files.zh_tw))),
            Lang::En => self
                .en
                .get_or_init(|| Book::new("en", sources.map(|message_files| message_files.en))),
        }
    }
}

/// The [`MessageFiles`] in the `zh-TW.ftl` and `en.ftl` beside the calling file.
#[macro_export]
macro_rules! message_files {
    () => {
        $crate::MessageFiles {
            zh_tw: include_str!("zh-TW.ftl"),
            en: include_str!("en.ftl"),
        }
    };
}
