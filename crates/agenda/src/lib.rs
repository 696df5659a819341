//! The agenda: todos, reminders and events, when each of them happens, and what rings next.
//!
//! - An [`Item`] is a todo, a reminder or an event. All three have the same fields, so one can turn into another.
//! - A [`Schedule`] says when: a start, a repeat, and exceptions for single [`Occurrence`]s. Jobs and subscribed
//!   calendars have one too, and the same code expands them all.
//! - [`rings`] works out what is owed from a schedule and the one table of what has rung.
//! - [`tables`] holds the SQL, with the history of finished occurrences and the change feed.
//! - [`planning`] fits work into free time.
//! - [`icalendar`] reads and writes `.ics` files.
//! - [`sync`] merges an item with the copy that an account has of it.
//!
//! Words are resolved before they get here, and the clock and the owner's zone are always arguments.
//!
//! ```
//! use guanjia_agenda::{Moment, Schedule};
//! use jiff::civil::date;
//!
//! let taipei = jiff::tz::TimeZone::get("Asia/Taipei")?;
//! let lunch = Schedule::once(Moment::on_the_owners_clock(date(2027, 1, 4).at(12, 0, 0, 0)));
//! assert_eq!(lunch.first(&taipei).unwrap().start.to_string(), "2027-01-04T04:00:00Z");
//! # Ok::<(), jiff::Error>(())
//! ```

pub mod icalendar;
mod item;
pub mod planning;
pub mod rings;
mod schedule;
pub mod sync;
pub mod tables;

pub use item::{
    Anniversary, Block, Chat, DaySet, Delivery, Field, Item, ItemId, ItemNumber, Kind, MAX_ALERT_MINUTES, MAX_ALERTS,
    Priority, Times, Wishes,
};
pub use schedule::{Exception, MAX_OCCURRENCES, Moment, Occurrence, Override, Schedule, Slot};

/// `msg!` looks here for a crate's own messages. This crate uses only the shared ones.
const MESSAGE_IDS: &[&str] = &[];
