//! Reminders, alarms and timers: words to be shown at a time, once or repeatedly.

mod add;
pub(super) mod answer;
mod list;
pub(super) mod settings;

use std::borrow::Cow;

use guanjia_agenda::{Item, Kind};
use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::Roles;
use guanjia_engine::{AnyTool, Audience, Command, Context, Plugin, Route, Routing, Run, routing};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use guanjia_when::text::fold;
use jiff::SignedDuration;

use super::{changes, records};

/// For this long after something rings, a bare "snooze" or "got it" means that ring.
pub(super) const JUST_RUNG: SignedDuration = SignedDuration::from_hours(2);

const WAKING: [&str; 8] = ["起床", "闹钟", "叫醒", "早餐", "wake", "get up", "alarm", "breakfast"];
const SOUNDING: [&str; 7] = ["起床", "闹钟", "叫醒", "时间到", "wake up", "alarm", "time's up"];

/// Whether a reminder with this title is meant to wake someone.
fn is_for_waking(title: &str) -> bool {
    WAKING.iter().any(|word| fold(title).contains(word))
}

/// Whether `item` is an alarm or a timer.
pub(super) fn makes_a_sound(item: &Item) -> bool {
    item.kind == Kind::Reminder && (item.delivery.rings || SOUNDING.iter().any(|word| fold(&item.title).contains(word)))
}

/// The plugin for reminders, alarms and timers.
pub const PLUGIN: &dyn Plugin = &Reminders;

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
            &changes::MoveReminder,
            &changes::CancelReminder,
            &changes::SkipReminder,
            &changes::SnoozeReminder,
            &answer::Finish,
            &answer::ListRung,
            &changes::InsistOnReminder,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("reminder.add", "add_reminder"),
            Route::read("reminder.list", "list_reminders"),
            Route::write("reminder.move", "move_reminder"),
            Route::write("reminder.snooze", "snooze_reminder").refined(answer::follows_a_showing),
            Route::write("reminder.done", "finish_reminder").refined(answer::follows_a_showing),
            Route::write("reminder.insist", "insist_on_reminder"),
            Route::write("reminder.skip", "skip_reminder"),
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

    /// Reverts a change that was made while reminders had a table of their own.
    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        records::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            ..Roles::default()
        }
    }
}
