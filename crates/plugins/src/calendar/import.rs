//! Copying the events of an iCalendar file into the built-in calendar.

use std::collections::HashSet;
use std::path::Path;

use guanjia_documents::icalendar::{self, Series};
use guanjia_engine::data::moving;
use guanjia_engine::plugin::{ImportItems, TimeRange};
use guanjia_engine::{Context, Record};
use guanjia_messages::{Result, msg, text};
use guanjia_when::Repeat;

use super::event::{Event, Timing};
use super::{NAME, settings};

const MAX_NOTE_CHARS: usize = 10_000;
/// A repeat that the built-in calendar cannot hold is copied as single events, this far back and ahead.
const YEARS_EXPANDED: i64 = 2;
/// A repeat is taken to be the file's if the two agree for this long.
const YEARS_COMPARED: i64 = 9;
const YEAR_SECONDS: i64 = 366 * 86_400;

pub(super) fn find_importable(cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
    let Some(bytes) = moving::bytes_of(source)? else {
        return Ok(());
    };
    let Some(contents) = icalendar::read(&bytes, cx.now().time_zone()) else {
        return Ok(());
    };
    found
        .warnings
        .extend(contents.problems.into_iter().map(|problem| cx.say(problem)));
    let known: HashSet<String> = Event::near(cx, (i64::MIN, i64::MAX))?
        .iter()
        .map(Record::identity)
        .collect();
    let count_before = found.new.len();
    for series in &contents.series {
        for event in events_of(cx, series, found) {
            if known.contains(&event.identity()) {
                found.known += 1;
            } else {
                found.add(
                    NAME,
                    cx.say(msg!("arrival-event", title = &event.title, when = event.when(cx))),
                    event,
                )?;
            }
        }
    }
    if found.new.len() > count_before {
        found.offer = Some(cx.say(msg!("import-or-subscribe", path = source)));
    }
    Ok(())
}

fn events_of(cx: &Context, series: &Series, found: &mut ImportItems) -> Vec<Event> {
    let first = series.bounds().0;
    if !series.repeats() {
        return occurrences(cx, series, series.bounds())
            .into_iter()
            .map(|time| event_at(cx, series, time))
            .collect();
    } else if let Some(event) = as_repeating_event(cx, series, first) {
        return vec![event];
    }
    let span = (
        cx.unix_time() - YEARS_EXPANDED * YEAR_SECONDS,
        cx.unix_time().max(first) + YEARS_EXPANDED * YEAR_SECONDS,
    );
    let from = cx.zoned(span.0).date();
    let to = cx.zoned(span.1).date();
    found.warnings.push(cx.say(msg!(
        "import-repeat-expanded",
        title = &series.title,
        from = from,
        to = to
    )));
    occurrences(cx, series, span)
        .into_iter()
        .map(|time| event_at(cx, series, time))
        .collect()
}

fn occurrences(cx: &Context, series: &Series, (from, to): TimeRange) -> Vec<TimeRange> {
    let mut all = series.around((from, to), cx.now().time_zone());
    all.retain(|(start, _)| (from..to).contains(start));
    all
}

/// One event with a repeat, if that falls exactly when the series does.
fn as_repeating_event(cx: &Context, series: &Series, first: i64) -> Option<Event> {
    let span = (first, cx.unix_time().max(first) + YEARS_COMPARED * YEAR_SECONDS);
    let expected = occurrences(cx, series, span);
    let time = *expected.first()?;
    let repeat = Repeat::from_rrule(series.details.rule.as_deref()?, cx.zoned(time.0).datetime())?;
    let event = Event {
        repeat: Some(repeat),
        ..event_at(cx, series, time)
    };
    let is_same = event
        .within(cx, span)
        .map(|(start, _)| start)
        .eq(expected.iter().map(|(start, _)| *start));
    is_same.then_some(event)
}

fn event_at(cx: &Context, series: &Series, (start, end): TimeRange) -> Event {
    let lines: Vec<&str> = [&series.details.place, &series.details.description]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    let usual_alert = cx.config().get(settings::ALERT_MINUTES) as u32;
    Event {
        id: 0,
        title: series.title.clone(),
        time: if series.is_all_day() {
            Timing::Days(cx.zoned(start).date(), cx.zoned(end - 1).date())
        } else {
            Timing::Hours(start, end)
        },
        repeat: None,
        alert_minutes: Some(usual_alert).filter(|minutes| *minutes > 0 && !series.is_all_day()),
        note: (!lines.is_empty()).then(|| text::shorten(&lines.join("\n"), MAX_NOTE_CHARS)),
        // An invitation can say anything.
        outside: true,
    }
}
