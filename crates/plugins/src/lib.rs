//! The capabilities: one folder for each, with its tools, SQL, messages, phrases and routing cases.
//!
//! Each folder's `mod.rs` declares a [`guanjia_engine::Plugin`], and [`registry`] lists them. Plugins never import each
//! other or read each other's tables. They meet through the engine's [`guanjia_engine::plugin::roles`].
//! Those for todos, reminders and events are in [`guanjia_agenda_plugins`].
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

pub use channels::settings as chat_settings;

use guanjia_agenda_plugins::agenda;
use guanjia_engine::Registry;

pub use weather::settings as weather_settings;

guanjia_messages::declare_message_ids!();

/// Every plugin. Where two plugins' phrases match a sentence, the earlier one wins.
pub fn registry() -> Registry {
    Registry::new(&[
        delegation::PLUGIN,
        agenda::reminders::PLUGIN,
        jobs::PLUGIN,
        notion::PLUGIN,
        mail::PLUGIN,
        organizer::PLUGIN,
        agenda::todos::PLUGIN,
        agenda::calendar::PLUGIN,
        // Its tables take over the rows of the reminders, jobs, todos and calendar, so it comes after them.
        agenda::PLUGIN,
        agenda::sync::PLUGIN,
        agenda::notices::PLUGIN,
        agenda::planner::PLUGIN,
        agenda::coach::PLUGIN,
        brief::PLUGIN,
        weather::PLUGIN,
        clock::PLUGIN,
        calculator::PLUGIN,
        memory::PLUGIN,
        past::PLUGIN,
        skills::PLUGIN,
        moving::PLUGIN,
        desktop::PLUGIN,
        web::PLUGIN,
        browser::PLUGIN,
        mcp::PLUGIN,
        files::PLUGIN,
        shell::PLUGIN,
        steps::PLUGIN,
        channels::PLUGIN,
        history::PLUGIN,
        wordings::PLUGIN,
        help::PLUGIN,
    ])
}
