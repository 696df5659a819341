//! Choosing which calendars and lists take part in sync.

use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calendar_called;
use crate::agenda::calendar::sources::dav::Account;
use crate::agenda::calendar::sources::{Calendar, Source};
use crate::agenda::records;
use crate::agenda::sync::progress::Progress;
use crate::agenda::sync::{hooks, preview};

#[derive(Serialize)]
pub(in crate::agenda) struct Switched {
    id: Id<Calendar>,
    name: String,
    /// How many items were given to the calendar, or were removed here.
    items: usize,
}

pub(in crate::agenda) struct TurnOn;

/// Keep a CalDAV or Google calendar in step both ways.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct OnArgs {
    id: String,
    /// Also send it the coming events of the built-in calendar
    #[serde(default)]
    existing: bool,
}

impl Tool for TurnOn {
    const NAME: &'static str = "turn_sync_on";
    const OFFER: Offer = Offer::Never;
    type Args = OnArgs;
    type Plan = (Calendar, bool);
    type Output = Switched;

    fn prepare(&self, cx: &Context, args: OnArgs) -> Result<Prepared<(Calendar, bool)>> {
        let calendar = calendar_called(cx, &args.id)?;
        if !calendar.source.can_sync() || (args.existing && !takes_events(&calendar)) {
            return Err(Error::invalid(msg!("sync-impossible", name = &calendar.name)));
        } else if calendar.sync_key.is_some() && !args.existing {
            return Err(Error::invalid(msg!("sync-already-on", name = &calendar.name)));
        }
        Ok(Prepared::showing(
            Effect::Undoable,
            (calendar, args.existing),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (before, sends_existing): (Calendar, bool)) -> Result<Switched> {
        let mut calendar = before.clone();
        if before.sync_key.is_none() {
            // An earlier release did not ask a server what its calendar holds.
            if let Source::Dav { .. } = &before.source {
                let found = Account::of(run, &before.source)?.calendars(run)?;
                // The source's address is that of one calendar, so only that one is listed.
                calendar.contents = found.first().map_or(before.contents, |found| found.contents);
            }
            if sends_existing && !takes_events(&calendar) {
                return Err(Error::invalid(msg!("sync-impossible", name = &calendar.name)));
            }
            calendar.sync_key = Some(before.source.key());
            run.replace(&before, &calendar)?;
            Progress::change(run, calendar.id, |progress| *progress = Progress::default())?;
        }
        let mut items = 0;
        for event in tables::all(run.db(), Kind::Event)?.iter().filter(|_| sends_existing) {
            // An event that is time set aside for a todo is not handed over.
            let schedule = event
                .schedule
                .as_ref()
                .filter(|_| event.calendar.is_none() && event.block.is_none());
            let now = run.now().clone();
            if schedule.is_some_and(|schedule| {
                schedule
                    .starting_from(now.timestamp(), now.time_zone())
                    .next()
                    .is_some()
            }) {
                let given = Item {
                    calendar: calendar.sync_key.clone(),
                    ..event.clone()
                };
                records::replace(run, event, &given)?;
                items += 1;
            }
        }
        if !hooks::has_started(run, &calendar)? {
            preview::offer_first_sync(run)?;
        }
        Ok(Switched {
            id: calendar.id,
            name: calendar.name,
            items,
        })
    }

    fn view(&self, cx: &Context, switched: &Switched) -> View {
        View::of(cx.say(msg!("sync-turned-on", name = &switched.name, count = switched.items)))
    }
}

pub(in crate::agenda) struct TurnOff;

/// Leave a calendar or list out of sync. Nothing is deleted there.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct OffArgs {
    id: String,
}

impl Tool for TurnOff {
    const NAME: &'static str = "turn_sync_off";
    const OFFER: Offer = Offer::Never;
    type Args = OffArgs;
    type Plan = Calendar;
    type Output = Switched;

    fn prepare(&self, cx: &Context, args: OffArgs) -> Result<Prepared<Calendar>> {
        let calendar = calendar_called(cx, &args.id)?;
        if calendar.sync_key.is_none() {
            return Err(Error::invalid(msg!("sync-already-off", name = &calendar.name)));
        }
        Ok(Prepared::showing(Effect::Undoable, calendar, View::default()))
    }

    fn run(&self, run: &mut Run, before: Calendar) -> Result<Switched> {
        let items = hooks::disconnect(run, &before)?;
        let after = Calendar {
            sync_key: None,
            ..before.clone()
        };
        run.replace(&before, &after)?;
        Ok(Switched {
            id: after.id,
            name: after.name,
            items,
        })
    }

    fn view(&self, cx: &Context, switched: &Switched) -> View {
        View::of(cx.say(msg!("sync-turned-off", name = &switched.name, count = switched.items)))
    }
}

fn takes_events(calendar: &Calendar) -> bool {
    calendar.contents.has_events && !calendar.contents.is_read_only
}
