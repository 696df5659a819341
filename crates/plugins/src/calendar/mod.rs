//! Calendars: a built-in one, iCalendar files and feeds, and CalDAV accounts.

mod event;
mod ics;
mod import;
mod settings;
mod sources;
mod tools;

use event::{Event, MAX_ALERT_MINUTES};
use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{
    BriefSection, Diagnostics, EventSource, Housekeeper, Importer, Roles, Ticker, Upcoming,
};
use guanjia_engine::plugin::{Agenda, ImportItems, TimeRange};
use guanjia_engine::services::secrets;
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Route, Routing, Run, Section, Step, routing,
    table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;
use jiff::civil::Date;
use serde::Deserialize;
use sources::put::Put;
use sources::{Calendar, copy};
use tools::{add, change, export, list, subscribe};

const NAME: &str = "calendar";

pub(crate) const PLUGIN: &dyn Plugin = &Calendars;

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
            &list::Free,
            &list::Week,
            &change::Move,
            &change::Remove,
            &subscribe::Add,
            &subscribe::List,
            &subscribe::Refresh,
            &subscribe::Remove,
            &export::Export,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("calendar.add", "add_event").refined(add::has_both_ends),
            Route::read("calendar.list", "list_events"),
            Route::read("calendar.free", "find_free_time"),
            Route::read("calendar.week", "show_week"),
            Route::write("calendar.move", "move_event").refined(change::names_an_event),
            Route::write("calendar.remove", "remove_event").refined(change::names_an_event),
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
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Event>(), table_of::<Calendar>()] }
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
                run.revert::<Calendar>(change)
            }
            Err(_) => run.revert::<Event>(change),
        }
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            ticker: Some(&Self),
            housekeeper: Some(&Self),
            upcoming: Some(&Self),
            event_source: Some(&Self),
            importer: Some(&Self),
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Calendars {
    fn tick(&self, cx: &Context) -> Result<()> {
        event::post_alerts(cx).and(copy::keep_fresh(cx))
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

impl Upcoming for Calendars {
    fn upcoming(&self, cx: &Context, days: Option<(Date, Date)>) -> Result<Option<Section>> {
        list::section(cx, days).map(|section| Some(section).filter(|section| !section.lines.is_empty()))
    }
}

impl EventSource for Calendars {
    fn events(&self, cx: &Context, time_range: TimeRange) -> Result<Agenda> {
        let mut agenda = copy::agenda(cx, time_range)?;
        for event in Event::near(cx, time_range)? {
            agenda
                .events
                .extend(event.within(cx, time_range).map(|time| event.appointment(cx, time)));
        }
        Ok(agenda)
    }
}

impl Importer for Calendars {
    fn find(&self, cx: &Context, source: &std::path::Path, found: &mut ImportItems) -> Result<()> {
        import::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: serde_json::Value) -> Result<()> {
        let event = Event {
            id: run.new_id::<Event>()?,
            ..serde_json::from_value(data)?
        };
        run.add(&event)
    }
}

impl BriefSection for Calendars {
    fn brief_step(&self) -> Step {
        Step::required(15, msg!("events-heading"), |cx| {
            Ok(Section {
                title: cx.say(msg!("events-today")),
                ..list::section(cx, Some((cx.now().date(), cx.now().date())))?
            })
        })
    }
}

impl Diagnostics for Calendars {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let check = |calendar: &Calendar| match copy::refresh(cx, calendar) {
            Ok(()) => Check::Good(msg!("calendar-works", name = &calendar.name)),
            Err(error) => Check::Bad(error.message),
        };
        Calendar::all(cx).unwrap_or_default().iter().map(check).collect()
    }
}
