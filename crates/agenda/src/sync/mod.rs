//! The rules of sync that need no account and no database.
//!
//! An item is kept in an account as one or more [`Piece`]s. Each piece has a *record*: an [`Item`](crate::Item) with
//! only what a calendar program can hold. [`merge`] settles what has changed in a record on each side.

mod merge;
mod piece;

pub use merge::{Conflict, Merged, Versions, Writing, merge};
pub use piece::Piece;
