//! The capabilities: one folder for each, with its tools, SQL, messages and routing cases.
//!
//! Each folder's `mod.rs` declares a [`guanjia_engine::Plugin`], and the binary's `registry.rs` lists them. Plugins never
//! import each other or read each other's tables. They meet through the engine's [`guanjia_engine::plugin::roles`].
//! Those for todos, reminders and events are in `guanjia_agenda_plugins`.
//!
//! `memory` is a small one to read first, and ARCHITECTURE.md has the steps for adding one.

mod brief;
mod browser;
mod calculator;
mod channels;
mod clock;
mod delegation;
mod desktop;
mod files;
mod help;
mod history;
mod jobs;
mod mail;
mod mcp;
mod memory;
mod moving;
mod notion;
mod organizer;
mod past;
mod shell;
mod skills;
mod steps;
mod weather;
mod web;
mod wordings;

pub use brief::PLUGIN as BRIEF;
pub use browser::PLUGIN as BROWSER;
pub use calculator::PLUGIN as CALCULATOR;
pub use channels::PLUGIN as CHANNELS;
pub use channels::settings as chat_settings;
pub use clock::PLUGIN as CLOCK;
pub use delegation::PLUGIN as DELEGATION;
pub use desktop::PLUGIN as DESKTOP;
pub use files::PLUGIN as FILES;
pub use help::PLUGIN as HELP;
pub use history::PLUGIN as HISTORY;
pub use jobs::PLUGIN as JOBS;
pub use mail::PLUGIN as MAIL;
pub use mcp::PLUGIN as MCP;
pub use memory::PLUGIN as MEMORY;
pub use moving::PLUGIN as MOVING;
pub use notion::PLUGIN as NOTION;
pub use organizer::PLUGIN as ORGANIZER;
pub use past::PLUGIN as PAST;
pub use shell::PLUGIN as SHELL;
pub use skills::PLUGIN as SKILLS;
pub use steps::PLUGIN as STEPS;
pub use weather::PLUGIN as WEATHER;
pub use weather::settings as weather_settings;
pub use web::PLUGIN as WEB;
pub use wordings::PLUGIN as WORDINGS;

guanjia_messages::declare_message_ids!();
