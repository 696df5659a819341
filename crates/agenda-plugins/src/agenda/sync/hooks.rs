//! What the rest of the agenda asks of sync.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Item, Kind};
use guanjia_engine::{Context, Run};
use guanjia_messages::{Error, Result, msg};
use guanjia_store::UnixTime;
use jiff::SignedDuration;

use super::destinations::Destinations;
use super::link::{Link, Source};
use super::marking;
use super::progress::{self, Progress};
use crate::agenda::calendar::sources::Calendar;
use crate::agenda::records;

/// A calendar that has not been in step for this long is said to be out of date.
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(1);

/// Whether changes to `calendar` go through sync, because its first sync has been started.
pub(in crate::agenda) fn has_started(cx: &Context, calendar: &Calendar) -> Result<bool> {
    Ok(calendar.sync_key.is_some() && Progress::of(cx, calendar.id)?.has_started)
}

/// When `calendar` was last in step. Once it has been, its events are items and it needs no copy.
pub(in crate::agenda) fn synced_at(cx: &Context, calendar: &Calendar) -> Result<Option<UnixTime>> {
    let progress = calendar.sync_key.as_ref().map(|_| Progress::of(cx, calendar.id));
    Ok(progress.transpose()?.and_then(|progress| progress.synced_at))
}

/// Whether the event that a feed knows by `uid` is synced, and so is in the agenda already.
pub(in crate::agenda) fn has_uid(cx: &Context, uid: &str) -> Result<bool> {
    let sql = "SELECT 1 FROM sync_links WHERE public_uid = ? AND tag IS NOT NULL AND item IS NOT NULL";
    Ok(cx.db().prepare_cached(sql)?.exists([uid])?)
}

/// A note for each synced calendar that has been failing for a while.
pub(in crate::agenda) fn staleness(cx: &Context) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (calendar, progress) in progress::synced_calendars(cx)? {
        let is_old = progress.synced_at.is_none_or(|at| cx.unix_time() - at > STALE_AFTER);
        if progress.failure.is_some() && is_old {
            notes.push(cx.say(msg!("sync-stale", name = &calendar.name)));
        }
    }
    Ok(notes)
}

/// How a change to an item reaches beyond this computer.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agenda) enum Reach {
    Nowhere,
    /// It goes to a calendar or list, which others may share.
    Account,
    /// The account may also send mail to the item's guests.
    Guests,
}

/// How far it would reach if `before` became `after`. Fails if its calendar can only be read.
pub(in crate::agenda) fn reach_of(cx: &Context, before: &Item, after: Option<&Item>) -> Result<Reach> {
    if !progress::has_any_started(cx)? {
        return Ok(Reach::Nowhere);
    }
    let destinations = Destinations::load(cx)?;
    let links = Link::of_item(cx.db(), before.id)?;
    let destination = after.and_then(|after| destinations.of(after, &links));
    let mut reach = if destination.is_some() {
        Reach::Account
    } else {
        Reach::Nowhere
    };
    for link in &links {
        let record = after.and_then(|after| destinations.record(link, after, destination));
        let (Some(need), Some(calendar)) = (link.need(cx, record), destinations.calendar(link.calendar)) else {
            continue;
        };
        if calendar.contents.is_read_only {
            return Err(Error::invalid(msg!(
                "sync-read-only",
                title = &before.title,
                name = &calendar.name
            )));
        } else if link.has_guests && need.concerns_guests() {
            reach = Reach::Guests;
        }
    }
    Ok(reach)
}

/// Notes that the owner has agreed to the mail that the change to `item` may cause.
pub(in crate::agenda) fn allow_mail(run: &Run, item: &Item) -> Result<()> {
    for link in Link::of_item(run.db(), item.id)? {
        super::holds::allow(run, link.id.unwrap_or_default())?;
        link.approve(run.writable()?, true)?;
    }
    Ok(())
}

/// Has the record of `following`, which takes over from the series `earlier`, start as a copy of that series' record.
/// It then keeps the guests and all else that this program does not model.
pub(in crate::agenda) fn hand_down(run: &Run, earlier: &Item, following: &Item) -> Result<()> {
    run.writable()?;
    for link in Link::of_item(run.db(), earlier.id)? {
        let is_the_series = link
            .source
            .as_ref()
            .is_some_and(|source| (source.kind, source.piece) == (Kind::Event, Piece::Whole));
        let Some(mut template) = link.there.filter(|_| is_the_series) else {
            continue;
        };
        template.href.clear();
        let mut heir = Link {
            calendar: link.calendar,
            source: Some(Source::of(following, Piece::Whole)),
            uid: Piece::Whole.uid(following),
            former: Some(template),
            has_guests: link.has_guests,
            ..Link::default()
        };
        heir.save(run)?;
    }
    Ok(())
}

/// Has `calendar` tried again at once, as after a new password.
pub(in crate::agenda) fn try_again(run: &Run, calendar: &Calendar) -> Result<()> {
    run.writable()?;
    Progress::change(run, calendar.id, |progress| {
        progress.failure = None;
        progress.failures = 0;
        progress.next_at = Some(run.unix_time());
    })
}

/// Forgets what was agreed with `calendar`, and removes the items that are only copies of what it has. Nothing is
/// deleted there. Returns how many items were removed.
pub(in crate::agenda) fn disconnect(run: &mut Run, calendar: &Calendar) -> Result<usize> {
    let db = run.writable()?;
    let destinations = Destinations::among(run, vec![calendar.clone()]);
    let mut removed = 0;
    for id in Link::ids(db, "WHERE calendar = ?", [calendar.id])? {
        let Some(link) = Link::load(db, id)?.filter(|link| link.latest().is_some()) else {
            continue;
        };
        if let (Some(item), record @ Some(_)) = destinations.look_up(run, &link)?
            && !records::was_made_here(&item)
            && link.need(run, record).is_none()
        {
            records::remove(run, &item)?;
            removed += 1;
        }
    }
    db.execute("DELETE FROM sync_links WHERE calendar = ?", [calendar.id])?;
    marking::start_over(run)?;
    // An undo then carries on by itself, with a first sync that matches what is on both sides.
    Progress::change(run, calendar.id, |progress| {
        *progress = Progress {
            has_started: progress.has_started,
            next_at: Some(run.unix_time()),
            ..Progress::default()
        };
    })?;
    Ok(removed)
}
