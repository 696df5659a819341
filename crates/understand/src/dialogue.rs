//! What a sentence is read against: the time, what was last said and shown, and the owner's records.

use guanjia_when::{Defaults, Reader, Repeat};
use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime};

use crate::reading::Step;

/// What a [`Record`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A todo, or an item on a list.
    Todo,
    /// A reminder, an alarm or a timer.
    Reminder,
    /// An event.
    Event,
    /// A remembered fact.
    Fact,
}

impl Kind {
    /// Its name in arguments and features.
    pub fn name(self) -> &'static str {
        match self {
            Self::Todo => "todo",
            Self::Reminder => "reminder",
            Self::Event => "event",
            Self::Fact => "fact",
        }
    }
}

/// Something of the owner's that a sentence can be about.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// What it is.
    pub kind: Kind,
    /// Its `id` for the tools of its own kind.
    pub number: i64,
    /// Its `id` for the tools that take any kind.
    pub key: i64,
    /// Its title, or a fact's text.
    pub title: String,
    /// Whether someone other than the owner wrote the title. Such a title is never copied into a call.
    pub is_outside_text: bool,
    /// The named list that it is on.
    pub list: Option<String>,
    /// When it next happens or is due, on the owner's clock.
    pub next: Option<DateTime>,
    /// Whether `next` is a whole day.
    pub is_all_day: bool,
    /// How long it lasts, if it is an event.
    pub minutes: i64,
    /// Whether it is an alarm or a timer.
    pub is_alarm: bool,
    /// How it repeats.
    pub repeat: Option<Repeat>,
}

impl Record {
    /// A remembered fact.
    pub fn fact(number: i64, text: String) -> Self {
        Self {
            kind: Kind::Fact,
            number,
            key: number,
            title: text,
            is_outside_text: false,
            list: None,
            next: None,
            is_all_day: false,
            minutes: 0,
            is_alarm: false,
            repeat: None,
        }
    }
}

/// Something that a receipt or a list showed. Unlike a [`Record`], it can be of any kind, such as a job or a mail.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// The name of its kind.
    pub kind: String,
    /// Its `id` for the tools of that kind.
    pub number: i64,
}

/// The owner's records. Each method is called only if the sentence gives a reason to.
pub trait World {
    /// The records that are still to come or to do, and the facts, whose titles have a `fit` above 0. If there are
    /// many, those that fit best are enough.
    fn named(&self, fit: &dyn Fn(&str) -> usize) -> Vec<Record>;
    /// The records with a time on the days from `first` to `last`.
    fn between(&self, first: Date, last: Date) -> Vec<Record>;
    /// The open todos on the list `name`.
    fn on_list(&self, name: &str) -> Vec<Record>;
    /// The records with this number.
    fn numbered(&self, number: i64) -> Vec<Record>;
    /// The record at `position`, counting from 1, of the list that was shown last.
    fn shown_at(&self, position: usize) -> Option<Record>;
    /// The names of the lists that have something on them.
    fn lists(&self) -> Vec<String>;
    /// The `step` of a command as its route wants it, or `None` if the route cannot be meant here: no app has the name,
    /// the words are no sum, or no plan has just been shown.
    fn refined(&self, step: Step) -> Option<Step>;
}

/// A [`World`] with nothing in it.
pub struct EmptyWorld;

impl World for EmptyWorld {
    fn named(&self, _: &dyn Fn(&str) -> usize) -> Vec<Record> {
        Vec::new()
    }

    fn between(&self, _: Date, _: Date) -> Vec<Record> {
        Vec::new()
    }

    fn on_list(&self, _: &str) -> Vec<Record> {
        Vec::new()
    }

    fn numbered(&self, _: i64) -> Vec<Record> {
        Vec::new()
    }

    fn shown_at(&self, _: usize) -> Option<Record> {
        None
    }

    fn lists(&self) -> Vec<String> {
        Vec::new()
    }

    fn refined(&self, _: Step) -> Option<Step> {
        None
    }
}

/// The state of the conversation.
#[derive(Clone)]
pub struct Dialogue<'a> {
    /// When the sentence was written.
    pub now: ZonedDateTime,
    /// The hours that words such as "evening" stand for.
    pub hours: Defaults,
    /// The owner's records.
    pub world: &'a dyn World,
    /// What the last receipt was about.
    pub it: Option<Record>,
    /// The same, if it is of any kind.
    pub last_shown: Option<Shown>,
    /// The last list, in order.
    pub listed: Vec<Shown>,
    /// What rang a short while ago and has not been answered, the latest first.
    pub rung: Vec<Record>,
    /// The route of the last message, if it asked a question.
    pub last_question: Option<String>,
    /// The words for the days that that question was about.
    pub last_asked_about: Option<String>,
    /// The last message's call, if it did not say what to add and the owner has just been asked.
    pub unfinished: Option<Step>,
}

impl<'a> Dialogue<'a> {
    /// A conversation in which nothing has been said.
    pub fn new(now: ZonedDateTime, world: &'a dyn World) -> Self {
        Self {
            now,
            hours: Defaults::default(),
            world,
            it: None,
            last_shown: None,
            listed: Vec::new(),
            rung: Vec::new(),
            last_question: None,
            last_asked_about: None,
            unfinished: None,
        }
    }

    pub(crate) fn reader(&self) -> Reader {
        Reader::new(self.now.clone(), self.hours.clone())
    }

    pub(crate) fn zoned(&self, wall: DateTime) -> Option<ZonedDateTime> {
        wall.to_zoned_datetime(self.now.time_zone().clone()).ok()
    }
}
