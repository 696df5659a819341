//! Limiting a repeat: pausing it, ending it, and leaving out weekdays or holidays.

use guanjia_agenda::Kind;
use guanjia_engine::Context;
use guanjia_engine::services::schedule;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::Repeat;
use schemars::JsonSchema;
use serde::Deserialize;

use super::edit::check_changed;
use super::{Revision, Verb};
use crate::agenda::find;
use crate::agenda::timing::{clears, range_of};
use crate::agenda::views::wording;

const MAX_COUNT: usize = 1000;
const MAX_PAUSE_DAYS: i64 = 366;

/// Pause or end a repeat, or have it leave out some days. "none" takes a limit back.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    /// The days to leave out: 下週, 三天, 1/20到1/25
    pause: Option<String>,
    /// Its last day
    until: Option<String>,
    /// How many more times it happens
    count: Option<usize>,
    /// Weekdays or holidays: 週日, 國定假日
    except: Option<String>,
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let mut revision = Revision::of(find::item(cx, kind, &args.id)?, Verb::Changed);
    let zone = cx.now().time_zone();
    let number = revision.before.number();
    let no_repeat = || Error::invalid(msg!("item-does-not-repeat", id = number));
    let mut schedule = revision
        .before
        .schedule
        .clone()
        .filter(|one| one.repeats())
        .ok_or_else(no_repeat)?;
    if args.until.is_some() || args.count.is_some() || args.except.is_some() {
        let mut repeat = schedule
            .repeat()
            .cloned()
            .ok_or_else(|| Error::invalid(msg!("item-needs-new-repeat", id = number)))?;
        if let Some(words) = &args.except {
            repeat = leaving_out(&repeat, words)?;
        }
        match args.until.as_deref() {
            Some(words) if clears(words) => repeat = repeat.ending_at(None),
            Some(words) => repeat = repeat.ending_on(schedule::days(cx, Some(words))?.ok_or_else(no_repeat)?.1),
            None => {}
        }
        if let Some(count) = args.count {
            let from = find::current(cx, &revision.before)?.map_or(cx.now().timestamp(), |next| next.start);
            let endless = schedule.clone().repeating(Some(repeat.ending_at(None)));
            let last = (1..=MAX_COUNT)
                .contains(&count)
                .then(|| endless.starting_from(from, zone).nth(count - 1));
            let last = last
                .flatten()
                .ok_or_else(|| Error::invalid(msg!("item-bad-count", limit = MAX_COUNT)))?;
            let end = if repeat.counts_elapsed_time() {
                zone.to_datetime(last.start)
            } else {
                last.slot
            };
            repeat = if repeat.is_once_a_day() {
                repeat.ending_on(end.date())
            } else {
                repeat.ending_at(Some(end))
            };
        }
        schedule = schedule.repeating(Some(repeat));
    }
    match args.pause.as_deref() {
        Some(words) if clears(words) => schedule.resume(cx.now().datetime()),
        Some(words) => {
            let days = schedule::days(cx, Some(words))?.ok_or_else(no_repeat)?;
            if days.1.duration_since(days.0).as_hours() >= MAX_PAUSE_DAYS * 24 {
                return Err(Error::invalid(msg!("item-pause-too-long", limit = MAX_PAUSE_DAYS)));
            }
            let paused = find::starting_in(cx, &revision.before, &range_of(cx, days));
            if paused.is_empty() {
                let item = wording::current_line(cx, &revision.before)?;
                return Err(Error::invalid(msg!(
                    "item-not-on",
                    item = item,
                    days = wording::days(cx, days)
                )));
            }
            schedule.pause(days.0, days.1, zone);
            revision.verb = Verb::Skipped;
            revision.about(&paused);
        }
        None => {}
    }
    let had_more = |schedule: &guanjia_agenda::Schedule| {
        schedule
            .starting_from(range_of(cx, (cx.now().date(), cx.now().date())).start, zone)
            .next()
            .is_some()
    };
    if !had_more(&schedule) && args.pause.is_none() {
        return Err(Error::invalid(msg!("item-would-never-happen", id = number)));
    }
    revision.after.schedule = Some(schedule);
    check_changed(&revision)?;
    Ok(revision)
}

fn leaving_out(repeat: &Repeat, words: &str) -> Result<Repeat> {
    if clears(words) {
        return Ok(repeat.leaving_out(None));
    }
    match guanjia_when::exclusion(words).filter(|_| !repeat.counts_elapsed_time()) {
        Some(days) => Ok(repeat.leaving_out(Some(&days))),
        None => Err(Error::invalid(msg!(
            "item-bad-exclusion",
            text = text::shorten(words, 60)
        ))),
    }
}
