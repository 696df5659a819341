//! Reading iCalendar (RFC 5545) files: their events with every occurrence, and their todos. No I/O.

mod lines;
mod read;
mod rscale;
mod rule;
mod series;
mod zone;

pub use read::{Contents, Todo, read};
pub use series::{Details, Series};
