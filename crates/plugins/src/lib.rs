//! One folder for each capability. Plugins never import each other: what they share goes through core.

mod brief;
mod calculator;
mod calendar;
mod channels;
mod clock;
mod coach;
mod files;
mod help;
mod history;
mod jobs;
mod memory;
mod organizer;
mod reminders;
mod shell;
mod steps;
mod todos;
mod weather;

/// Every plugin. Where two plugins' phrases match a sentence, the earlier wins.
pub fn registry() -> guanjia_core::Registry {
    guanjia_core::Registry::new(&[
        &reminders::Reminders,
        &jobs::Jobs,
        &organizer::Organizer,
        &todos::Todos,
        &calendar::Calendars,
        &coach::Coach,
        &brief::Brief,
        &weather::Weather,
        &clock::Clock,
        &calculator::Calculator,
        &memory::Memory,
        &files::Files,
        &shell::Shell,
        &steps::Steps,
        &channels::Channels,
        &history::History,
        &help::Help,
    ])
}
