//! The clock plugin: the time here or in another city, facts about a date, and the date line of the daily brief.

mod days_off;
mod tell;
mod words;

use guanjia_engine::plugin::roles::{BriefSection, Roles};
use guanjia_engine::{AnyTool, Audience, Command, Plugin, Route, Routing, Section, Step, routing};
use guanjia_messages::{MessageFiles, message_files, msg};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Clock;

struct Clock;

impl Plugin for Clock {
    fn name(&self) -> &'static str {
        "clock"
    }

    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&tell::GetTime, &words::ReadTime, &days_off::DaysOff]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::read("clock", "get_time"),
            Route::read("clock.days_off", "days_off")
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["clock"],
            tool: "get_time",
            positional: &["place"],
        }]
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            brief_section: Some(&Self),
            ..Roles::default()
        }
    }
}

impl BriefSection for Clock {
    fn brief_step(&self) -> Step {
        Step::required(0, msg!("clock-heading"), |cx| {
            Ok(Section {
                title: cx.say(msg!("clock-heading")),
                lines: vec![tell::today_in_a_line(cx).into()],
            })
        })
    }
}
