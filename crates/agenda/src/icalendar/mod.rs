//! Reading and writing iCalendar (RFC 5545) files. No I/O.

mod lines;
mod read;
mod write;
mod zones;

pub use read::{Contents, Series, Todo, read};
pub use write::{Entry, Export};
