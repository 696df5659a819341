//! Calendars: a built-in one, iCalendar files and feeds, and CalDAV and Google accounts.

pub(super) mod alerts;
mod import;
mod settings;
pub(super) mod sources;
mod tools;

use guanjia_agenda::{Item, Kind};
use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Diagnostics, EventSource, Housekeeper, Importer, Roles, Ticker};
use guanjia_engine::plugin::{Agenda, ImportItems, Occurrence, TimeRange};
use guanjia_engine::services::secrets;
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Route, Routing, Run, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;
pub(super) use import::event_of;
use serde::Deserialize;
pub(super) use sources::entries::{nearest_subscribed, subscribed, subscribed_called};
use sources::put::Put;
use sources::{Calendar, copy};
pub(super) use tools::add::{clashes, usual_alerts, usual_sync_key};
use tools::{add, anniversary, connect, export, free, list, subscribe};

use super::sync::hooks;
use super::views::entry::{Entries, Origin};
use super::{changes, records};

const NAME: &str = "calendar";

/// The plugin for events and subscribed calendars.
pub const PLUGIN: &dyn Plugin = &Calendars;

struct Calendars;

impl Plugin for Calendars {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &add::Add,
            &list::List,
            &anniversary::Add,
            &free::Free,
            &list::Week,
            &changes::MoveEvent,
            &changes::EditEvent,
            &changes::RemoveEvent,
            &connect::Connect,
            &subscribe::List,
            &subscribe::Refresh,
            &subscribe::Remove,
            &subscribe::SwitchAlerts,
            &export::Export,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("calendar.add", "add_event"),
            Route::write("calendar.anniversary", "add_anniversary"),
            Route::read("calendar.list", "list_events"),
            Route::read("calendar.free", "find_free_time"),
            Route::read("calendar.week", "show_week"),
            Route::write("calendar.move", "move_event"),
            Route::write("calendar.remove", "remove_event"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["agenda"],
                tool: "list_events",
                positional: &["when"],
            },
            Command {
                path: &["free"],
                tool: "find_free_time",
                positional: &["when"],
            },
            Command {
                path: &["week"],
                tool: "show_week",
                positional: &["when"],
            },
            Command {
                path: &["event", "add"],
                tool: "add_event",
                positional: &["title"],
            },
            Command {
                path: &["event", "list"],
                tool: "list_events",
                positional: &["when"],
            },
            Command {
                path: &["event", "move"],
                tool: "move_event",
                positional: &["id", "when"],
            },
            Command {
                path: &["event", "edit"],
                tool: "edit_event",
                positional: &["id"],
            },
            Command {
                path: &["event", "anniversary"],
                tool: "add_anniversary",
                positional: &["title", "date"],
            },
            Command {
                path: &["event", "remove"],
                tool: "remove_event",
                positional: &["id"],
            },
            Command {
                path: &["calendar", "add"],
                tool: "add_calendar",
                positional: &["source"],
            },
            Command {
                path: &["calendar", "list"],
                tool: "list_calendars",
                positional: &[],
            },
            Command {
                path: &["calendar", "refresh"],
                tool: "refresh_calendars",
                positional: &[],
            },
            Command {
                path: &["calendar", "remove"],
                tool: "remove_calendar",
                positional: &["id"],
            },
            Command {
                path: &["calendar", "alerts"],
                tool: "switch_calendar_alerts",
                positional: &["id", "state"],
            },
            Command {
                path: &["calendar", "export"],
                tool: "export_calendar",
                positional: &["file"],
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
        const { &[table_of::<Calendar>()] }
    }

    /// Its three kinds of change are told apart by their fields.
    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        match Put::deserialize(&change.data) {
            Ok(put) => put.revert(run),
            Err(_)
                if ["before", "after"]
                    .iter()
                    .any(|side| change.data[side].get("source").is_some()) =>
            {
                sources::check_secret_is_kept(run, &change.data["before"])?;
                let synced = |side: &str| {
                    Calendar::deserialize(&change.data[side])
                        .ok()
                        .filter(|own| own.sync_key.is_some())
                };
                if let (None, Some(calendar)) = (synced("before"), synced("after")) {
                    hooks::disconnect(run, &calendar)?;
                }
                run.revert::<Calendar>(change)
            }
            Err(_) => records::revert(run, change),
        }
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            ticker: Some(&Self),
            housekeeper: Some(&Self),
            event_source: Some(&Self),
            importer: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Calendars {
    fn tick(&self, cx: &Context) -> Result<()> {
        copy::keep_fresh(cx)
    }
}

impl Housekeeper for Calendars {
    fn drop_expired(&self, cx: &Context) -> Result<()> {
        let calendars = Calendar::all(cx)?;
        let in_use: Vec<&str> = calendars
            .iter()
            .filter_map(|calendar| calendar.source.secret())
            .collect();
        secrets::erase_unused(cx, sources::SECRET_PREFIX, &in_use)
    }
}

impl EventSource for Calendars {
    fn events(&self, cx: &Context, range: TimeRange) -> Result<Agenda> {
        let range = range.start.timestamp()..range.end.timestamp();
        Ok(for_other_plugins(cx, &Entries::between(cx, &range, &[Kind::Event])?))
    }
}

/// The name of the synced calendar that the event `item` is in.
pub(super) fn name_of(cx: &Context, item: &Item) -> Option<String> {
    Calendar::of_item(cx, item).map(|calendar| calendar.name)
}

/// Whether `item` is in a synced calendar whose alerts have been turned off.
pub(super) fn is_muted(cx: &Context, item: &Item) -> bool {
    Calendar::of_item(cx, item).is_some_and(|calendar| calendar.is_muted)
}

/// `events` in the engine's types, which the planner and the week's grid take.
pub(super) fn for_other_plugins(cx: &Context, events: &Entries) -> Agenda {
    let mut agenda = Agenda {
        events: Vec::new(),
        notes: events.notes.clone(),
    };
    for event in &events.all {
        agenda.events.push(Occurrence {
            title: event.title.clone(),
            calendar: match &event.origin {
                Origin::Own(_) => event
                    .synced_to
                    .clone()
                    .unwrap_or_else(|| cx.say(msg!("calendar-built-in"))),
                Origin::Subscribed { calendar, .. } => calendar.clone(),
            },
            time: event.occurrence.start.into()..event.occurrence.end.into(),
            all_day: event.occurrence.all_day,
            is_busy: event.is_busy,
            mention: event.mention(),
        });
    }
    agenda
}

impl Importer for Calendars {
    fn find(&self, cx: &Context, source: &std::path::Path, found: &mut ImportItems) -> Result<()> {
        import::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: serde_json::Value) -> Result<()> {
        records::add(run, serde_json::from_value(data)?).map(drop)
    }
}

impl Diagnostics for Calendars {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let check = |calendar: &Calendar| match copy::refresh(cx, calendar) {
            Ok(()) => Check::Good(msg!("calendar-works", name = &calendar.name)),
            Err(error) => Check::Bad(error.message),
        };
        Calendar::copied(cx).unwrap_or_default().iter().map(check).collect()
    }
}
