//! The built-in calendar as an .ics file.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::home;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calendar::event::Event;
use crate::calendar::ics;

pub(in crate::calendar) struct Export;

/// Write the built-in calendar to a new .ics file.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct Args {
    file: String,
}

#[derive(Serialize)]
pub(in crate::calendar) struct Exported {
    file: std::path::PathBuf,
    events: usize,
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
        let events = Event::near(run, (i64::MIN, i64::MAX))?;
        let file = run.owners_path(&file);
        // The same in each export, so that importing twice updates rather than doubles.
        let uid = |event: &Event| {
            format!(
                "event-{}-{}@guanjia",
                event.id,
                event.name().bytes().map(u64::from).sum::<u64>()
            )
        };
        home::create_file(
            &file,
            &ics::calendar(run, events.iter().map(|event| (uid(event), event))),
        )?;
        Ok(Exported {
            file,
            events: events.len(),
        })
    }

    fn view(&self, cx: &Context, exported: &Exported) -> View {
        View::of(cx.say(msg!(
            "calendar-exported",
            path = &*exported.file,
            count = exported.events
        )))
    }
}
