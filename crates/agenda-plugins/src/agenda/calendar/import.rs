//! Copying the events of an iCalendar file into the built-in calendar.

use std::collections::HashSet;
use std::path::Path;

use guanjia_agenda::icalendar::{self, Series};
use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::Context;
use guanjia_engine::data::moving;
use guanjia_engine::plugin::ImportItems;
use guanjia_messages::{Result, msg};
use jiff::Timestamp;

use super::{NAME, usual_alerts};
use crate::agenda::views::wording;

pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    let Some(bytes) = moving::bytes_of(source)? else {
        return Ok(());
    };
    let zone = cx.now().time_zone();
    let Some(contents) = icalendar::read(&bytes, zone) else {
        return Ok(());
    };
    found
        .warnings
        .extend(contents.problems.into_iter().map(|problem| cx.say(problem)));
    let identity = |event: &Item| Some((event.title.clone(), event.schedule.as_ref()?.first(zone)?.start));
    let known: HashSet<(String, Timestamp)> = tables::all(cx.db(), Kind::Event)?.iter().filter_map(identity).collect();
    let count_before = found.new.len();
    for series in contents.series {
        let event = event_of(cx, series);
        match identity(&event) {
            Some(identity) if known.contains(&identity) => found.known += 1,
            Some(_) => {
                let when = wording::current_time(cx, &event)?.join(wording::DOT);
                found.add(
                    NAME,
                    cx.say(msg!("arrival-event", title = &event.title, when = when)),
                    event,
                )?;
            }
            None => {}
        }
    }
    if found.new.len() > count_before {
        found.offer = Some(cx.say(msg!("import-or-subscribe", path = source)));
    }
    Ok(())
}

pub(in crate::agenda) fn event_of(cx: &Context, series: Series) -> Item {
    let schedule = series.schedule_in_words(cx.now());
    let is_all_day = schedule.is_all_day();
    Item {
        place: series.place,
        note: series.note,
        alerts: if series.alerts.is_empty() {
            usual_alerts(cx, is_all_day)
        } else {
            series.alerts
        },
        is_busy: (series.is_busy == is_all_day).then_some(series.is_busy),
        schedule: Some(schedule),
        // An invitation can say anything.
        outside: true,
        ..Item::new(Kind::Event, series.title, cx.now().timestamp())
    }
}
