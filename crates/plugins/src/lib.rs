//! One folder for each capability. Plugins never import each other: what they share goes through core.

// Each line registers that folder's `PLUGIN`. Where two plugins' phrases match a sentence, the earlier wins.
mod delegation;
mod reminders;
mod jobs;
mod notion;
mod organizer;
mod todos;
mod calendar;
mod coach;
mod brief;
mod weather;
mod clock;
mod calculator;
mod memory;
mod past;
mod skills;
mod moving;
mod desktop;
mod web;
mod browser;
mod mcp;
mod files;
mod shell;
mod steps;
mod channels;
mod history;
mod help;

/// Every plugin, as `build.rs` lists them from the lines above.
pub fn registry() -> guanjia_engine::Registry {
    guanjia_engine::Registry::new(&include!(concat!(env!("OUT_DIR"), "/plugins.rs")))
}
