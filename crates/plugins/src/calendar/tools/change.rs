//! Moving and removing events of the built-in calendar. Other calendars are only ever added to.

use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::services::schedule;
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, msg_id, text};
use jiff::ToSpan;
use schemars::JsonSchema;
use serde::Deserialize;

use super::add::{EventJson, check_ahead, clashes};
use crate::calendar::event::Event;

/// How far ahead a name is looked for in other calendars, to say why it cannot be changed.
const LOOK_AHEAD_DAYS: i64 = 90;

/// The coming event that `name` names, on the days that `on` names if any.
fn find(cx: &Context, name: &str, on: Option<&str>) -> Result<Event> {
    let days = schedule::days(cx, on)?;
    let time_range = days.map_or((cx.unix_time(), i64::MAX), |days| schedule::range_of_days(cx, days));
    let coming = || {
        Ok(Event::near(cx, time_range)?
            .into_iter()
            .filter(|event| event.within(cx, time_range).next().is_some())
            .collect())
    };
    lookup::find(cx, name, coming).or_else(|error| {
        let ahead = (cx.now().date(), cx.now().date().saturating_add(LOOK_AHEAD_DAYS.days()));
        let events = if error.kind == ErrorKind::Invalid {
            schedule::agenda(cx, days.unwrap_or(ahead))?.events
        } else {
            Vec::new()
        };
        let Some(theirs) = text::named_by(name, events, |event| &event.title).pop() else {
            return Err(error);
        };
        Err(Error::new(
            ErrorKind::Refused,
            msg!(
                "event-not-ours",
                title = theirs.shown_title(cx),
                calendar = &theirs.calendar
            ),
        ))
    })
}

/// A phrase that has only a name to go by is about an event only if there is one of that name.
pub(in crate::calendar) fn names_an_event(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let Some(name) = arguments.get("id")?.as_str() else {
        return Some(arguments);
    };
    let found = find(cx, name, arguments.get("on").and_then(|on| on.as_str()));
    (!found.is_err_and(|error| error.kind == ErrorKind::Invalid)).then_some(arguments)
}

pub(in crate::calendar) struct Move;

/// Move an event of the built-in calendar.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct MoveArgs {
    /// Its id, or words from its title
    id: String,
    /// The owner's words; what they leave unsaid stays
    when: String,
    /// The day that it is on now, to tell it from others
    on: Option<String>,
}

impl Tool for Move {
    const NAME: &'static str = "move_event";
    const OFFER: Offer = Offer::OnRequest;
    type Args = MoveArgs;
    type Plan = (Event, Event);
    type Output = EventJson;

    fn prepare(&self, cx: &Context, args: MoveArgs) -> Result<Prepared<(Event, Event)>> {
        let before = find(cx, &args.id, args.on.as_deref())?;
        if before.repeat.is_some() && args.on.is_some() {
            return Err(Error::invalid(msg!("event-repeats", id = before.id)));
        }
        let after = before.moved(cx, &args.when)?;
        check_ahead(cx, &after)?;
        let preview = cx.say(msg!(
            "event-will-move",
            title = after.shown_name(cx),
            when = after.when(cx)
        ));
        Ok(Prepared::new(Effect::Reschedule, (before, after), preview))
    }

    fn run(&self, run: &mut Run, (before, after): (Event, Event)) -> Result<EventJson> {
        let mut shown = EventJson::of(run, &after);
        shown.remarks = clashes(run, &after)?;
        run.replace(&before, &after).map(|()| shown)
    }

    fn view(&self, cx: &Context, shown: &EventJson) -> View {
        shown.receipt(cx, msg_id!("event-moved"))
    }
}

pub(in crate::calendar) struct Remove;

/// Cancel an event of the built-in calendar, with all its repeats.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct RemoveArgs {
    /// Its id, or words from its title
    id: String,
    /// The day that it is on, to tell it from others
    on: Option<String>,
}

impl Tool for Remove {
    const NAME: &'static str = "remove_event";
    const OFFER: Offer = Offer::OnRequest;
    type Args = RemoveArgs;
    type Plan = Event;
    type Output = EventJson;

    fn prepare(&self, cx: &Context, args: RemoveArgs) -> Result<Prepared<Event>> {
        let event = find(cx, &args.id, args.on.as_deref())?;
        // 取消明天的週會 means that one time, which must not end them all.
        if event.repeat.is_some() && args.on.is_some() {
            return Err(Error::invalid(msg!("event-repeats", id = event.id)));
        }
        let preview = cx.say(msg!(
            "event-will-remove",
            title = event.shown_name(cx),
            when = event.when(cx)
        ));
        Ok(Prepared::new(Effect::Reschedule, event, preview))
    }

    fn target(&self, event: &Event) -> Option<i64> {
        Some(event.id)
    }

    fn run(&self, run: &mut Run, event: Event) -> Result<EventJson> {
        run.remove(&event).map(|()| EventJson::of(run, &event))
    }

    fn view(&self, cx: &Context, shown: &EventJson) -> View {
        shown
            .receipt(cx, msg_id!("event-removed"))
            .notes([cx.say(msg!("undo-offer"))])
    }
}
