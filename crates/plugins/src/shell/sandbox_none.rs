//! Systems for which there is no sandbox. Every command there is asked about as unconfined.

use std::io;
use std::process::{Child, Command};

use super::process::Confinement;

pub(super) fn is_available() -> bool {
    false
}

pub(super) fn spawn(_: &mut Command, _: &Confinement, _group: i32) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}
