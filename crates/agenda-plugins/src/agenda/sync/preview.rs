//! Counts what a sync would do. No item changes here or in the account, but what is fetched is kept for the next sync.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Kind, tables};
use guanjia_engine::{Call, Choice, Context, ExternalOutcome, Run};
use guanjia_messages::{ErrorKind, Result, View, msg};
use serde::Serialize;
use serde_json::json;

use super::destinations::Destinations;
use super::link::{Link, News};
use super::matching::{Match, Matcher};
use super::progress::{self, Progress};
use super::{accounts, round};
use crate::agenda::calendar::sources::Calendar;

#[derive(Default, Serialize)]
pub(super) struct Counts {
    name: String,
    /// The records that would become new items.
    to_bring: usize,
    /// The records that are here already.
    matched: usize,
    /// The changes and deletions that would be merged.
    to_merge: usize,
    to_send: usize,
    /// Why it could not be fetched.
    failure: Option<String>,
}

/// Fetches the synced calendars that `is_wanted` picks, and counts.
pub(super) fn count(cx: &Context, is_wanted: impl Fn(&Progress) -> bool) -> Result<Vec<Counts>> {
    let _lock = round::lock(cx, true)?;
    let synced = progress::synced_calendars(cx)?;
    let destinations = Destinations::among(cx, synced.iter().map(|(calendar, _)| calendar.clone()).collect());
    let mut all = Vec::new();
    for (calendar, progress) in synced.iter().filter(|(_, progress)| is_wanted(progress)) {
        let counts = match count_one(cx, calendar, progress, &destinations) {
            Ok(counts) => counts,
            Err(error) if matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Damaged) => return Err(error),
            Err(error) => Counts {
                failure: Some(cx.explain(&error)),
                ..Counts::default()
            },
        };
        all.push(Counts {
            name: calendar.name.clone(),
            ..counts
        });
    }
    Ok(all)
}

fn count_one(cx: &Context, calendar: &Calendar, progress: &Progress, destinations: &Destinations) -> Result<Counts> {
    let account = accounts::open(cx, calendar)?;
    round::fetch(cx, calendar, &*account)?;
    let mut counts = Counts::default();
    let mut matcher = Matcher::new(cx, calendar, destinations, progress.synced_at.is_none())?;
    for id in Link::ids(cx.db(), "WHERE calendar = ? AND news IS NOT NULL", [calendar.id])? {
        let Some(link) = Link::load(cx.db(), id)? else { continue };
        match (&link.source, &link.news) {
            (Some(_), _) => counts.to_merge += 1,
            (None, Some(News::Changed(version))) => {
                let Ok(resource) = account.read(cx, &version.text) else {
                    continue;
                };
                match matcher.find(cx, &resource)? {
                    Match::New => counts.to_bring += 1,
                    Match::Item(_) | Match::Sent(_) => counts.matched += 1,
                    Match::Unwanted => {}
                }
            }
            (None, _) => {}
        }
    }
    for id in tables::changes_since(cx.db(), None)?.0 {
        let item = tables::load(cx.db(), id)?;
        let links = Link::of_item(cx.db(), id)?;
        let destination = item.as_ref().and_then(|item| destinations.of(item, &links));
        let needs_a_write = |link: &Link| {
            let record = item
                .as_ref()
                .and_then(|item| destinations.record(link, item, destination));
            link.calendar == calendar.id && link.there.is_some() && link.need(cx, record).is_some()
        };
        let is_new = |item| {
            destination == Some(calendar.id)
                && !matcher.has_taken(id)
                && !Piece::wanted(item, &destinations.present).is_empty()
        };
        counts.to_send += usize::from(links.iter().any(needs_a_write) || item.as_ref().is_some_and(is_new));
    }
    Ok(counts)
}

pub(super) fn view(cx: &Context, all: &[Counts]) -> View {
    let line = |counts: &Counts| match &counts.failure {
        Some(failure) => format!("{}: {}", counts.name, failure.replace('\n', " ")),
        None => cx.say(msg!(
            "sync-preview-line",
            name = &counts.name,
            bring = counts.to_bring + counts.to_merge,
            matched = counts.matched,
            send = counts.to_send
        )),
    };
    View::of(cx.say(msg!("sync-preview"))).list(all.iter().map(line))
}

/// Adds to the receipt of a call that has connected calendars what their first sync would do, and offers to start it.
pub(in crate::agenda) fn offer_first_sync(run: &mut Run) -> Result<()> {
    run.offer(vec![Choice {
        text: run.say(msg!("sync-start")),
        calls: vec![Call::new("sync", json!({}))],
    }]);
    run.after_commit(|cx| {
        let counts = count(cx, |progress| !progress.has_started)?;
        let has_own_events = tables::all(cx.db(), Kind::Event)?
            .iter()
            .any(|event| event.calendar.is_none());
        let notes = [
            Some(msg!("sync-how-to-start")),
            Some(msg!("sync-how-to-choose")),
            has_own_events.then(|| msg!("sync-how-to-send-existing")),
        ];
        Ok(Some(ExternalOutcome {
            view: view(cx, &counts).notes(notes.into_iter().flatten().map(|note| cx.say(note))),
            data: serde_json::to_value(counts)?,
            partial_failure: None,
        }))
    })
}
