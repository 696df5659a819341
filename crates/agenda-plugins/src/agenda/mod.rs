//! The agenda: todos, reminders and events, which share one table, one numbering and one way to ring.
//!
//! It is eight plugins. `todos`, `reminders` and `calendar` have the tools that are particular to one kind, and the
//! plugin in this file has those that work on any kind. The `planner` sets time aside for todos, and the `coach` reviews
//! and drafts steps for it. `sync` keeps items in step with accounts, and `notices` finds new ones in what others send.
//! They all stand on the other modules here:
//!
//! | Module | Job |
//! |---|---|
//! | `records` | Storing an item so that it can be undone |
//! | `timing` | From the owner's words to a schedule |
//! | `find` | From a number or a name to an item, and to some of its occurrences |
//! | `referents` | The items that a loosely worded sentence can be about |
//! | `adding`, `changes` | Adding, moving, editing, finishing and removing any item |
//! | `views` | How items read, the day view, search and history |
//! | `ringing`, `delivery` | What is due, and whether it will reach the owner |

mod adding;
pub mod calendar;
mod changes;
pub mod coach;
mod delivery;
mod find;
pub mod notices;
pub mod planner;
mod records;
mod referents;
pub mod reminders;
mod ringing;
pub mod sync;
mod timing;
pub mod todos;
mod views;

use guanjia_engine::plugin::roles::{BriefSection, Diagnostics, Roles, Ticker};
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Route, Routing, Run, Step, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;

/// The plugin that works on items of any kind.
pub const PLUGIN: &dyn Plugin = &Agenda;

const MAX_TITLE_CHARS: usize = 500;
const MAX_NOTE_CHARS: usize = 10_000;

struct Agenda;

impl Plugin for Agenda {
    fn name(&self) -> &'static str {
        "agenda"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &views::day::ShowDay,
            &views::search::Find,
            &views::history::History,
            &changes::MoveItem,
            &changes::EditItem,
            &changes::FinishItem,
            &changes::SkipItem,
            &changes::RemoveItem,
            &changes::LimitRepeat,
            &changes::ConvertItem,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::read("agenda.find", "find_item"),
            Route::read("agenda.history", "item_history"),
            Route::write("agenda.move", "move_item"),
            Route::write("agenda.edit", "edit_item"),
            Route::write("agenda.skip", "skip_item"),
            Route::write("agenda.remove", "remove_item"),
            Route::write("agenda.convert", "convert_item"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["day"],
                tool: "show_day",
                positional: &["when"],
            },
            Command {
                path: &["item", "find"],
                tool: "find_item",
                positional: &["words"],
            },
            Command {
                path: &["item", "history"],
                tool: "item_history",
                positional: &["id"],
            },
            Command {
                path: &["item", "move"],
                tool: "move_item",
                positional: &["id", "when"],
            },
            Command {
                path: &["item", "edit"],
                tool: "edit_item",
                positional: &["id"],
            },
            Command {
                path: &["item", "done"],
                tool: "finish_item",
                positional: &["id"],
            },
            Command {
                path: &["item", "skip"],
                tool: "skip_item",
                positional: &["id"],
            },
            Command {
                path: &["item", "remove"],
                tool: "remove_item",
                positional: &["id"],
            },
            Command {
                path: &["item", "repeat"],
                tool: "limit_repeat",
                positional: &["id"],
            },
            Command {
                path: &["item", "convert"],
                tool: "convert_item",
                positional: &["id", "to"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        guanjia_agenda::tables::MIGRATIONS
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const {
            &[
                table_of::<records::StoredItem>(),
                table_of::<records::StoredCompletion>(),
            ]
        }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        records::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            referents: Some(&Self),
            ticker: Some(&Self),
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Agenda {
    fn tick(&self, cx: &Context) -> Result<()> {
        ringing::post(cx)
    }

    fn is_waiting(&self, cx: &Context) -> Result<bool> {
        Ok(guanjia_agenda::tables::any_will_ring(cx.db())? || calendar::alerts::any_ahead(cx)?)
    }
}

impl BriefSection for Agenda {
    fn brief_step(&self) -> Step {
        Step::required(15, msg!("day-today"), views::day::for_brief)
    }
}

impl Diagnostics for Agenda {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        vec![delivery::check(cx)]
    }
}
