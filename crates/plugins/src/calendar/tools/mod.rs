//! The tools, by what they are about.

pub(super) mod add;
pub(super) mod change;
pub(super) mod export;
pub(super) mod list;
pub(super) mod subscribe;
