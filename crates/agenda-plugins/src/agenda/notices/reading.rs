//! From a file or a text to the rows that it would add.

use std::collections::HashMap;

use guanjia_agenda::icalendar::{self, Contents, Resource};
use guanjia_agenda::tables;
use guanjia_documents::{Media, PATIENCE, recording_kind};
use guanjia_engine::Context;
use guanjia_engine::services::{documents, secrets, speech};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_understand::notice::{self, Finding, MAX_CHARS};
use jiff::ZonedDateTime;
use jiff::civil::Time;

use super::row::{Draft, Row};
use super::{by_model, photo, withdrawn};
use crate::agenda::calendar;

/// The rows of `content`, whatever kind of file it is. Its "tomorrow" counts from when it was `written`.
/// If it has none, the error is of the kind `NotFound`.
pub(super) fn read(cx: &Context, content: &[u8], written: &ZonedDateTime) -> Result<Draft> {
    cx.read_outside(cx.say(msg!("scan-source")));
    if recording_kind(content).is_some() {
        let words = speech::transcribe(cx, content)?.ok_or_else(|| Error::invalid(msg!("speech-silent")))?;
        return read_text(cx, &words, written, vec![format!("🎤 {words}")]);
    } else if infer::is_image(content) {
        let picture = guanjia_documents::media(content).ok_or_else(|| Error::invalid(msg!("scan-bad-picture")))?;
        return read_picture(cx, content, picture, written);
    } else if let Some(cancelled) = cancellation_in(cx, content) {
        return read_cancellation(cx, cancelled);
    } else if let Some(invitation) = icalendar::read(content, cx.now().time_zone()) {
        return read_calendar(cx, invitation);
    }
    let document =
        documents::read(cx, content, MAX_CHARS + 1, PATIENCE).filter(|document| !document.text.trim().is_empty());
    let text = document.ok_or_else(|| Error::invalid(msg!("scan-unreadable")))?.text;
    let text = if infer::text::is_html(text.as_bytes()) {
        guanjia_documents::html_to_text(&text)
    } else {
        text
    };
    read_text(cx, &text, written, Vec::new())
}

fn read_text(cx: &Context, text: &str, written: &ZonedDateTime, mut notes: Vec<String>) -> Result<Draft> {
    if text.chars().nth(MAX_CHARS).is_some() {
        return Err(Error::invalid(msg!("scan-too-long", limit = MAX_CHARS)));
    }
    // With no date in it, no row of a model's could pass the check.
    let has_a_date = !notice::times_in(text, written).days.is_empty();
    let by_model = if has_a_date {
        by_model::read_text(cx, text, written, &mut notes)?
    } else {
        Vec::new()
    };
    draft_of(cx, text, written, by_model, notes)
}

fn read_picture(cx: &Context, content: &[u8], picture: Media, written: &ZonedDateTime) -> Result<Draft> {
    let mut notes = Vec::new();
    let (text, by_model) = match by_model::read_picture(cx, picture, written, &mut notes)? {
        Some(seen) => seen,
        None => (photo::text_in(cx, content, &mut notes)?, Vec::new()),
    };
    notes.push(cx.say(msg!("scan-from-photo")));
    draft_of(cx, &text, written, by_model, notes)
}

/// A model names things better, but a weak one misses some, so the rules supply what it has too few of on any day.
fn draft_of(
    cx: &Context,
    text: &str,
    written: &ZonedDateTime,
    by_model: Vec<Finding>,
    notes: Vec<String>,
) -> Result<Draft> {
    let mut findings = by_model;
    let mut unmatched: Vec<usize> = (0..findings.len()).collect();
    for finding in notice::read(text, written) {
        let Some(position) = unmatched.iter().position(|row| findings[*row].day == finding.day) else {
            findings.push(finding);
            continue;
        };
        let models = &mut findings[unmatched.remove(position)];
        if models.kind == finding.kind {
            models.to_bring = finding.to_bring;
            models.reference = finding.reference;
        }
    }
    let now = cx.now().datetime();
    findings.retain(|finding| finding.day.to_datetime(finding.start.unwrap_or(Time::MAX)) > now);
    findings.sort_by_key(|finding| (finding.day, finding.start));
    let mut rows = findings.into_iter().map(|finding| Row::of(cx, text, finding)).collect();
    for withdrawal in notice::withdrawals(text, written) {
        withdrawn::apply(cx, text, &withdrawal, &mut rows)?;
    }
    Draft::of(cx, with_distinct_uids(rows), notes)
}

/// The event that `content` calls off, if it is an invitation of that kind.
fn cancellation_in(cx: &Context, content: &[u8]) -> Option<Resource> {
    let text = std::str::from_utf8(content).ok()?;
    let resource = Resource::read(text, cx.now()).ok()?;
    let is_withdrawn = text
        .lines()
        .any(|line| line.trim().eq_ignore_ascii_case("METHOD:CANCEL"));
    (is_withdrawn || resource.is_cancelled && text.matches("BEGIN:VEVENT").count() == 1).then_some(resource)
}

fn read_cancellation(cx: &Context, cancelled: Resource) -> Result<Draft> {
    let stored = tables::with_uids(cx.db(), &[&cancelled.record.uid])?.pop();
    // It may be about one time of a repeat, and a synced calendar hears of it by itself.
    let Some(event) = stored.filter(|event| !event.repeats() && event.calendar.is_none()) else {
        return Err(Error::new(
            ErrorKind::NotFound,
            msg!("scan-cancelled", title = &cancelled.record.title),
        ));
    };
    Ok(Draft {
        rows: vec![Row::cancelling(event, String::new())],
        ..Draft::default()
    })
}

fn read_calendar(cx: &Context, contents: Contents) -> Result<Draft> {
    let mut notes: Vec<String> = contents
        .problems
        .into_iter()
        .take(10)
        .map(|problem| cx.say(problem))
        .collect();
    notes.extend((!contents.todos.is_empty()).then(|| cx.say(msg!("scan-has-todos", count = contents.todos.len()))));
    let mut rows = Vec::new();
    for series in contents.series {
        let uid = series
            .uid
            .clone()
            .unwrap_or_else(|| format!("guanjia-{}", secrets::name_for(&series.id())));
        let mut item = calendar::event_of(cx, series);
        item.uid = uid;
        let coming = item.schedule.as_ref().and_then(|schedule| {
            schedule
                .starting_from(cx.now().start_of_day().ok()?.timestamp(), cx.now().time_zone())
                .find(|one| one.end > cx.now().timestamp())
        });
        rows.extend(coming.map(|_| Row {
            item,
            quote: String::new(),
            has_wrong_weekday: false,
            replaces: None,
            cancels: false,
        }));
    }
    Draft::of(cx, with_distinct_uids(rows), notes)
}

fn with_distinct_uids(mut rows: Vec<Row>) -> Vec<Row> {
    let mut counts = HashMap::<String, usize>::new();
    for row in &mut rows {
        let count = counts.entry(row.item.uid.clone()).or_default();
        *count += 1;
        if *count > 1 {
            row.item.uid = format!("{}-{count}", row.item.uid);
        }
    }
    rows
}
