//! Where guanjia keeps things: the home folder, one SQLite database, its backups, and the journal.
//!
//! - A [`Home`] names the folders and files. [`home`] also has the functions that write private files safely.
//! - A [`Store`] is the open database. Several processes can share it. It knows the plugins only as a
//!   [`database::Schema`], and works from a copy in memory when the disk is full.
//! - The [`journal`] records who did what, with what it takes to undo it.
//! - [`salvage`] reads whatever rows are left in a damaged file.
//! - A [`Clock`] gives the time, so that nothing else reads the system's. A stored instant is a [`UnixTime`].
//! - An [`Id`] is the key of a row, and says in its type what kind of row.
//!
//! ```
//! use guanjia_store::database::Schema;
//! use guanjia_store::{Clock, Store};
//!
//! let schema = Schema { migrations: Vec::new(), progress_tables: Vec::new() };
//! let store = Store::in_memory(&schema, &Clock::new(jiff::tz::TimeZone::UTC, None))?;
//! assert_eq!(store.tally("pairing attempts", 3600)?, 1);
//! # Ok::<(), guanjia_messages::Error>(())
//! ```

mod clock;
pub mod database;
pub mod home;
mod id;
pub mod journal;
pub mod salvage;
pub mod scratch;
mod unix_time;

pub use clock::{Clock, rfc3339};
pub use database::{Json, Store};
pub use home::Home;
pub use id::{ConversationId, Id, QuestionId, TurnId};
pub use journal::ActionId;
pub use unix_time::UnixTime;

/// `msg!` looks here for a crate's own messages. This crate uses only the shared ones.
const MESSAGE_IDS: &[&str] = &[];
