//! Reading and writing iCalendar (RFC 5545) files. No I/O.

mod lines;
mod patch;
mod read;
mod resource;
mod timing;
mod write;
mod zones;

pub use lines::unfolded;
pub use patch::{created, patched};
pub use read::{Contents, Series, Todo, read};
pub use resource::Resource;
pub use timing::{Stamp, Timing};
pub use write::{Entry, Export, escaped};
