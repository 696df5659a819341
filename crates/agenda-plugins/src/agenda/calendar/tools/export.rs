//! The built-in calendar as an .ics file.

use guanjia_agenda::{Kind, icalendar, tables};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::home;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(in crate::agenda) struct Export;

/// Write the built-in calendar to a new .ics file.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    file: String,
}

#[derive(Serialize)]
pub(in crate::agenda) struct Exported {
    file: std::path::PathBuf,
    events: usize,
    /// The repeats that were written as separate events, and how far.
    notes: Vec<String>,
}

impl Tool for Export {
    const NAME: &'static str = "export_calendar";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = String;
    type Output = Exported;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        // It is logged where it can be, but a full disk must not keep the owner from their data.
        if cx.store().unwritable_cause().is_some() {
            return Ok(Prepared::read(args.file));
        }
        Ok(Prepared::showing(Effect::Undoable, args.file, View::default()))
    }

    fn run(&self, run: &mut Run, file: String) -> Result<Exported> {
        let events = tables::all(run.db(), Kind::Event)?;
        let file = run.owners_path(&file);
        let mut export = icalendar::Export::new(run.now().timestamp(), run.now().time_zone().clone());
        let mut notes = Vec::new();
        for event in &events {
            if let Some(day) = export.add(event, tables::modified_at(run.db(), event.id)?) {
                notes.push(run.say(msg!("event-written-out", title = &event.title, day = day)));
            }
        }
        home::create_file(&file, &export.file(&export.entries))?;
        Ok(Exported {
            file,
            events: events.len(),
            notes,
        })
    }

    fn view(&self, cx: &Context, exported: &Exported) -> View {
        View::of(cx.say(msg!(
            "calendar-exported",
            path = &*exported.file,
            count = exported.events
        )))
        .notes(exported.notes.clone())
    }
}
