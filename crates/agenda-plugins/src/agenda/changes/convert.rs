//! Turning an item into another kind. It keeps its number, its words and as much of its time as the new kind has.

use guanjia_agenda::{Kind, Moment, Occurrence, Schedule};
use guanjia_engine::Context;
use guanjia_engine::config::keys;
use guanjia_messages::{Error, Result, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::moving::{self, Words};
use super::{Revision, Verb};
use crate::agenda::calendar;
use crate::agenda::find::{self, Scope};
use crate::agenda::timing::{self, USUAL_SECONDS};
use crate::agenda::views::wording;

/// Turn a todo, reminder or event into another of those. It keeps its id.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    to: Kind,
    /// Its time, if it has none or should have another
    when: Option<String>,
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let mut revision = Revision::of(find::item(cx, kind, &args.id)?, Verb::Converted);
    let current = find::current(cx, &revision.before)?;
    let old = revision.before.schedule.clone();
    if revision.before.kind == args.to && args.when.is_none() {
        return Err(Error::invalid(msg!("item-unchanged", id = revision.before.number())));
    }
    let schedule = match (&old, &current, &args.when) {
        (Some(old), Some(current), _) => Some(carried_over(cx, old, current, args.to)?),
        (_, _, Some(words)) => {
            let (schedule, notes) = match args.to {
                Kind::Todo => timing::of_todo(&cx.time_reader(), words, None)?,
                Kind::Reminder => timing::of_reminder(cx, words, None)?,
                Kind::Event => timing::of_event(cx, words, None, None)?,
            };
            revision.notes = notes;
            Some(schedule)
        }
        _ if args.to == Kind::Todo => None,
        _ => return Err(Error::invalid(msg!("item-has-no-time", id = revision.before.number()))),
    };
    revision.after.kind = args.to;
    revision.after.done_at = None;
    revision.reschedule(cx, schedule);
    if let (Some(_), Some(words)) = (&old, &args.when) {
        // As with any move, an hour alone is for all the times of a repeat, and a day for only the next.
        let mut moved = Revision::of(revision.after.clone(), Verb::Moved);
        moving::apply(cx, &mut moved, &Scope::All, Words::later(words.trim()))?;
        revision.after = moved.after;
        revision.notes = moved.notes;
    }
    let item = &mut revision.after;
    match (revision.before.kind, args.to) {
        (Kind::Event, Kind::Event) => {}
        (Kind::Event, _) if item.alerts == calendar::usual_alerts(cx, false) => item.alerts.clear(),
        (_, Kind::Event) if item.alerts.is_empty() => item.alerts = calendar::usual_alerts(cx, item.is_all_day()),
        _ => {}
    }
    if let (Some(next), false) = (find::current(cx, item)?, args.to == Kind::Todo) {
        wording::check_ahead(cx, args.to, &next)?;
    }
    Ok(revision)
}

/// `old` from its occurrence `current` on, as the kind `to` keeps time.
fn carried_over(cx: &Context, old: &Schedule, current: &Occurrence, to: Kind) -> Result<Schedule> {
    let start = wording::zoned(cx, current.start);
    let repeat = old.repeat().cloned();
    // A repeat that was not said in words, such as an imported rule or a list of dates, cannot be carried over.
    if old.repeats()
        && repeat
            .as_ref()
            .is_none_or(|repeat| to == Kind::Todo && !repeat.is_once_a_day())
    {
        return Err(Error::invalid(msg!(
            "item-repeat-does-not-fit",
            kind = wording::kind(Some(to))
        )));
    }
    let mut schedule = match to {
        Kind::Todo => Schedule::due(start.date(), (!current.all_day).then_some(start.time()), repeat),
        Kind::Reminder if current.all_day => {
            let morning = cx.config().get(keys::HOURS_MORNING);
            let at = Moment::on_the_owners_clock(start.date().to_datetime(morning));
            Schedule::once(at).repeating(repeat.map(|repeat| repeat.at(morning)))
        }
        Kind::Reminder => old.clone().lasting(0),
        Kind::Event if current.all_day || old.length > 0 => old.clone(),
        Kind::Event => old.clone().lasting(USUAL_SECONDS),
    };
    schedule.inherit_exceptions(old, cx.now().time_zone());
    Ok(schedule)
}
