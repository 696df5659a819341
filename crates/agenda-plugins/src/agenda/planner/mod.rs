//! The planner, which sets time aside for todos and keeps that plan true as the week changes. It needs no model.
//!
//! | Module | Job |
//! |---|---|
//! | `rules`, `week` | What the owner has said of their week, and the hours that follow from it and the settings |
//! | `times`, `wishes`, `wishing` | From sentences to rules and to wishes for a todo, and the tools that keep them |
//! | `work`, `estimate` | What is left to do of each todo |
//! | `draft`, `problem` | What is to be planned, put as a problem for [`guanjia_agenda::planning`] |
//! | `plan`, `warnings`, `tools` | The changes that come of it, what does not fit, and showing and applying them |
//! | `blocks`, `by_hand` | What happens to blocks when their todo or the calendar changes, and adding one by hand |
//! | `today`, `slips` | What to do now, the evening check-in, the lines in the brief, and what the review counts |

pub(super) mod blocks;
mod by_hand;
pub(super) mod draft;
mod estimate;
mod plan;
mod problem;
mod rules;
mod settings;
pub(super) mod slips;
pub(super) mod times;
pub(super) mod today;
pub(super) mod tools;
mod warnings;
mod week;
pub(super) mod wishes;
mod wishing;
mod work;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{BriefSection, Recognizer, Roles, Ticker};
use guanjia_engine::{
    AnyTool, Audience, Call, Command, Context, Plugin, RecordTable, Route, Routing, Run, Step, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;

const NAME: &str = "planner";

/// The plugin that sets time aside for todos.
pub const PLUGIN: &dyn Plugin = &Planner;

struct Planner;

impl Plugin for Planner {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &tools::PlanTodos,
            &wishing::AddWish,
            &wishing::ListWishes,
            &wishing::RemoveWish,
            &tools::Adjust,
            &tools::Apply,
            &by_hand::AddBlock,
            &today::NextTask,
            &today::CheckIn,
            &today::FinishDay,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("plan", "plan_todos"),
            Route::write("coach.adjust", "adjust_plan").refined(tools::follows_a_plan),
            Route::write("plan.wish", "add_wish"),
            Route::read("plan.next", "next_task"),
            Route::write("plan.finish_day", "finish_day").refined(today::has_open_blocks),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["plan"],
                tool: "plan_todos",
                positional: &["when"],
            },
            Command {
                path: &["next"],
                tool: "next_task",
                positional: &[],
            },
            Command {
                path: &["check-in"],
                tool: "check_in",
                positional: &[],
            },
            Command {
                path: &["wish", "add"],
                tool: "add_wish",
                positional: &["wish"],
            },
            Command {
                path: &["wish", "list"],
                tool: "list_wishes",
                positional: &[],
            },
            Command {
                path: &["wish", "remove"],
                tool: "remove_wish",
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
        const { &[table_of::<rules::StoredRule>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<rules::StoredRule>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            recognizer: Some(&Self),
            ticker: Some(&Self),
            brief_section: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Recognizer for Planner {
    fn recognize(&self, cx: &Context, message: &str) -> Result<Option<Call>> {
        wishing::call_for(cx, message)
    }
}

impl Ticker for Planner {
    fn tick(&self, cx: &Context) -> Result<()> {
        today::post_check_in(cx)
    }

    fn is_waiting(&self, cx: &Context) -> Result<bool> {
        today::awaits_check_in(cx)
    }
}

impl BriefSection for Planner {
    fn brief_step(&self) -> Step {
        Step {
            required: false,
            ..Step::required(18, msg!("plan-heading"), today::for_brief)
        }
    }
}
