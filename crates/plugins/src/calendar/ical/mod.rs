//! iCalendar (RFC 5545): reading other programs' files, and writing our own. No I/O.

mod lines;
mod read;
mod rule;
mod series;
pub(super) mod write;
mod zone;

pub(super) use read::{Contents, read};
pub(super) use series::Series;
