//! One folder for each capability. Plugins never import each other: what they share goes through core.

mod brief;
mod browser;
mod calculator;
mod calendar;
mod channels;
mod clock;
mod coach;
mod delegation;
mod desktop;
mod files;
mod help;
mod history;
mod jobs;
mod mcp;
mod memory;
mod moving;
mod notion;
mod organizer;
mod past;
mod reminders;
mod shell;
mod skills;
mod steps;
mod todos;
mod weather;
mod web;

/// Every plugin. Where two plugins' phrases match a sentence, the earlier wins.
pub fn registry() -> guanjia_core::Registry {
    guanjia_core::Registry::new(&[
        &delegation::Delegation,
        &reminders::Reminders,
        &jobs::Jobs,
        &notion::Notion,
        &organizer::Organizer,
        &todos::Todos,
        &calendar::Calendars,
        &coach::Coach,
        &brief::Brief,
        &weather::Weather,
        &clock::Clock,
        &calculator::Calculator,
        &memory::Memory,
        &past::Past,
        &skills::Skills,
        &moving::Moving,
        &desktop::Desktop,
        &web::Web,
        &browser::Browser,
        &mcp::Mcp,
        &files::Files,
        &shell::Shell,
        &steps::Steps,
        &channels::Channels,
        &history::History,
        &help::Help,
    ])
}
