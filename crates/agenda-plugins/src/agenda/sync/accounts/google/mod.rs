//! Google Calendar and Google Tasks. `setup` signs in, `api` makes requests, and `series` translates events.

mod api;
pub(super) mod events;
mod series;
pub(in crate::agenda) mod setup;
pub(super) mod tasks;
