//! Reminders, alarms and timers: words to be shown at a time, once or repeatedly.

mod add;
mod answer;
mod change;
mod due;
mod list;
mod reminder;
mod settings;
mod showings;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{BriefSection, Diagnostics, Importer, Rescheduler, Roles, Ticker, Upcoming};
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Route, Routing, Run, Section, Step, routing,
    table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;
use jiff::civil::Date;

pub(crate) const PLUGIN: &dyn Plugin = &Reminders;

struct Reminders;

impl Plugin for Reminders {
    fn name(&self) -> &'static str {
        "reminders"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &add::Add,
            &list::List,
            &change::Move,
            &change::Cancel,
            &change::Skip,
            &change::Snooze,
            &answer::Finish,
            &answer::Insist,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("reminder.add", "add_reminder"),
            Route::read("reminder.list", "list_reminders"),
            Route::write("reminder.move", "move_reminder").refined(answer::names_a_reminder),
            Route::write("reminder.snooze", "snooze_reminder").refined(answer::follows_a_showing),
            Route::write("reminder.done", "finish_reminder").refined(answer::follows_a_showing),
            Route::write("reminder.insist", "insist_on_reminder"),
            Route::write("reminder.skip", "skip_reminder").refined(answer::names_a_reminder),
            Route::write("reminder.cancel", "cancel_reminder"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(include_str!("prompt.md"))
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["reminder", "add"],
                tool: "add_reminder",
                positional: &["title"],
            },
            Command {
                path: &["reminder", "list"],
                tool: "list_reminders",
                positional: &[],
            },
            Command {
                path: &["reminder", "move"],
                tool: "move_reminder",
                positional: &["id", "when"],
            },
            Command {
                path: &["reminder", "snooze"],
                tool: "snooze_reminder",
                positional: &["id", "delay"],
            },
            Command {
                path: &["reminder", "done"],
                tool: "finish_reminder",
                positional: &["id"],
            },
            Command {
                path: &["reminder", "insist"],
                tool: "insist_on_reminder",
                positional: &["id"],
            },
            Command {
                path: &["reminder", "skip"],
                tool: "skip_reminder",
                positional: &["id"],
            },
            Command {
                path: &["reminder", "cancel"],
                tool: "cancel_reminder",
                positional: &["id"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql"), include_str!("002.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<reminder::Reminder>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<reminder::Reminder>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            ticker: Some(&Self),
            rescheduler: Some(&Self),
            upcoming: Some(&Self),
            importer: Some(&Self),
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Reminders {
    fn tick(&self, cx: &Context) -> Result<()> {
        due::post(cx)
    }
}

impl Rescheduler for Reminders {
    fn reschedule(&self, cx: &Context) -> Result<()> {
        due::reckon(cx)
    }
}

impl Upcoming for Reminders {
    fn upcoming(&self, cx: &Context, days: Option<(Date, Date)>) -> Result<Option<Section>> {
        list::section(cx, days).map(Some)
    }
}

impl Importer for Reminders {
    /// A reminder that comes with an imported todo: its `title`, and `at` in seconds since the Unix epoch.
    fn store(&self, run: &mut Run, mut data: serde_json::Value) -> Result<()> {
        data["id"] = run.new_id::<reminder::Reminder>()?.into();
        data["created_at"] = run.unix_time().into();
        data["outside"] = false.into();
        run.add(&serde_json::from_value::<reminder::Reminder>(data)?)
    }
}

impl BriefSection for Reminders {
    fn brief_step(&self) -> Step {
        Step::required(30, msg!("reminders-heading"), list::for_brief)
    }
}

impl Diagnostics for Reminders {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        vec![if cx.service_is_running() {
            Check::Good(msg!("reminder-service"))
        } else {
            Check::Advice(msg!("reminder-no-service"))
        }]
    }
}
