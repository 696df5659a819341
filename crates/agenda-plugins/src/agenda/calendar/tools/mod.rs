//! The tools, by what they are about.

pub(super) mod add;
pub(super) mod anniversary;
pub(super) mod connect;
pub(super) mod export;
pub(super) mod free;
pub(super) mod list;
pub(super) mod subscribe;
