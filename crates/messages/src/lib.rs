//! What guanjia says, and how it is shown.
//!
//! Code never holds a sentence. It builds a [`Msg`], which is an id and some values, and a [`Catalog`] puts that into
//! zh-TW or English as late as possible, from Fluent files. The files here hold the messages of the library crates;
//! each plugin and front end keeps its own beside its code.
//!
//! - An [`Error`] is a [`Msg`] with a kind, and perhaps a cause.
//! - A [`View`] is the small vocabulary that front ends draw: paragraphs, lists, tables and diffs.
//! - [`text`] shortens and escapes untrusted text so that it is safe to show.
//!
//! ```
//! use guanjia_messages::{Catalog, msg};
//! use guanjia_when::Lang;
//!
//! const MESSAGE_IDS: &[&str] = &[];
//! # fn main() {
//! let said = Catalog::new([]).say(&msg!("action-unknown", id = 7_i64), Lang::En);
//! assert_eq!(said, "The log has no action 7.");
//! # }
//! ```

mod catalog;
mod checked_text;
mod detail;
mod error;
mod id;
mod mention;
mod message;
mod page;
pub mod text;
mod view;

pub use catalog::{Catalog, MessageFiles};
pub use checked_text::checked_text;
pub use detail::{Detail, SavingCall};
pub use error::{Error, ErrorKind, Result};
pub use id::MessageId;
pub use mention::Mention;
pub use message::{Arg, Msg};
pub use page::Page;
pub use view::{Part, Progress, View};

/// `msg!` looks here for a crate's own messages. This crate uses only the shared ones.
const MESSAGE_IDS: &[&str] = &[];
