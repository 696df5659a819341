//! The list of every capability.

use guanjia_agenda_plugins::agenda;
use guanjia_engine::Registry;
use guanjia_plugins as plugins;

/// Every plugin.
pub(crate) fn registry() -> Registry {
    Registry::new(&[
        plugins::DELEGATION,
        agenda::reminders::PLUGIN,
        plugins::JOBS,
        plugins::NOTION,
        plugins::MAIL,
        plugins::ORGANIZER,
        agenda::todos::PLUGIN,
        agenda::calendar::PLUGIN,
        // Its tables take over the rows of the reminders, jobs, todos and calendar, so it comes after them.
        agenda::PLUGIN,
        agenda::sync::PLUGIN,
        agenda::notices::PLUGIN,
        agenda::planner::PLUGIN,
        agenda::coach::PLUGIN,
        plugins::BRIEF,
        plugins::WEATHER,
        plugins::CLOCK,
        plugins::CALCULATOR,
        plugins::MEMORY,
        plugins::PAST,
        plugins::SKILLS,
        plugins::MOVING,
        plugins::DESKTOP,
        plugins::WEB,
        plugins::BROWSER,
        plugins::MCP,
        plugins::FILES,
        plugins::SHELL,
        plugins::STEPS,
        plugins::CHANNELS,
        plugins::HISTORY,
        plugins::WORDINGS,
        plugins::HELP,
    ])
}
