//! The parts that Linux and macOS share.

pub mod files;
pub mod folder;
pub mod process;
pub mod signals;
pub mod socket;
pub mod stdin;
