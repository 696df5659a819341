//! The files that a model can reach: the workspace, and the folders that the owner has opened in this conversation.
//!
//! A path from a model becomes a [`Location`], and every access goes through that. The [`Allowance`] says which folders
//! are open.

mod allowance;
mod location;
mod named;
mod secret;

pub use allowance::{Allowance, OpenFolder, checked_folder};
pub use location::{Location, MAX_BYTES, Walk, too_large};
pub(crate) use named::open_named_in;
pub use secret::secrets_in;
