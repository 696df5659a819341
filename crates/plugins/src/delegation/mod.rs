//! The delegation plugin, which hands work to a sub-agent, to a background task, or to the owner's coding program.

mod coding;
mod follow;
mod runner;
mod settings;
mod start;
mod sub_agent;
mod task;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Roles, TaskRunner, Ticker};
use guanjia_engine::services::models;
use guanjia_engine::{
    AnyTool, Audience, Command, Context, Plugin, RecordTable, Route, Routing, Run, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use guanjia_store::{ConversationId, Id};

const NAME: &str = "delegation";

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Delegation;

struct Delegation;

impl Plugin for Delegation {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &sub_agent::Delegate,
            &start::InBackground,
            &coding::Coding,
            &follow::List,
            &follow::Show,
            &follow::Cancel,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("background.start", "background_task"),
            Route::write("background.code", "coding_task"),
            Route::read("background.list", "list_background_tasks"),
            Route::read("background.show", "show_background_task"),
            Route::write("background.cancel", "cancel_background_task"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn is_set_up(&self, cx: &Context) -> bool {
        models::structured(cx).is_ok_and(|model| model.is_some())
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["background", "start"],
                tool: "background_task",
                positional: &["task"],
            },
            Command {
                path: &["background", "code"],
                tool: "coding_task",
                positional: &["project", "task"],
            },
            Command {
                path: &["background", "list"],
                tool: "list_background_tasks",
                positional: &[],
            },
            Command {
                path: &["background", "show"],
                tool: "show_background_task",
                positional: &["id"],
            },
            Command {
                path: &["background", "cancel"],
                tool: "cancel_background_task",
                positional: &["id"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<task::Task>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        start::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            ticker: Some(&Self),
            task_runner: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Delegation {
    fn tick(&self, cx: &Context) -> Result<()> {
        runner::report_interrupted(cx)
    }
}

impl TaskRunner for Delegation {
    fn run_task(&self, cx: &Context, id: i64) -> Result<()> {
        runner::carry_out(cx, Id::new(id))
    }

    fn finished_tasks(&self, cx: &Context) -> Result<Vec<serde_json::Value>> {
        runner::news(cx)
    }

    fn erase_tasks(&self, run: &mut Run, conversation: ConversationId) -> Result<()> {
        follow::forget(run, conversation)
    }
}
