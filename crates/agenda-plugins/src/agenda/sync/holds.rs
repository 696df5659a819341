//! What waits for the owner: a deletion of many records on either side, and a change that could mail guests.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Kind, tables};
use guanjia_engine::Context;
use guanjia_messages::{Result, View, msg};
use guanjia_store::Id;

use super::link::{Hold, Intent, Link, News, Waiting};
use crate::agenda::calendar::sources::Calendar;
use crate::agenda::records::present;

/// More deletions than this are many, however large the calendar.
const ALWAYS_MANY: usize = 20;
/// Fewer than this are never many. In between, they are if they are over half of the calendar.
const NEVER_MANY: usize = 3;
/// A question names this many of its records.
const MOST_NAMED: usize = 10;

/// Holds the deletions of one direction if they are many. `hold` says which direction.
pub(super) fn hold_if_many(cx: &Context, calendar: Id<Calendar>, hold: Hold) -> Result<()> {
    let clauses = match hold {
        Hold::DeleteHere => {
            "WHERE calendar = ? AND news IS NOT NULL AND news = 'gone' AND item IS NOT NULL AND NOT is_approved"
        }
        _ => "WHERE calendar = ? AND waiting IS NOT NULL AND waiting = 'delete' AND news IS NULL AND NOT is_approved",
    };
    let mut counted = Vec::new();
    for id in Link::ids(cx.db(), clauses, [calendar])? {
        if Link::load(cx.db(), id)?.is_some_and(|link| counts(&link, hold)) {
            counted.push(id);
        }
    }
    if counted.len() < NEVER_MANY {
        return Ok(());
    }
    let clauses = "WHERE calendar = ? AND item IS NOT NULL AND (tag IS NOT NULL OR news IS NOT NULL)";
    if counted.len() <= ALWAYS_MANY && counted.len() * 2 <= Link::ids(cx.db(), clauses, [calendar])?.len() {
        return Ok(());
    }
    cx.store().write_unsynced(|db| {
        for id in counted {
            if let Some(mut link) = Link::load(db, id)? {
                link.hold = Some(hold);
                link.save(cx)?;
            }
        }
        Ok(())
    })
}

/// Whether deleting it would be a loss. Blocks, copies and written-out repeats come and go with what they stand for.
fn counts(link: &Link, hold: Hold) -> bool {
    let is_finished = link.agreed.as_ref().is_some_and(|agreed| agreed.done_at.is_some());
    let is_derived = link
        .source
        .as_ref()
        .is_none_or(|source| source.is_block || source.kind == Kind::Reminder || source.piece != Piece::Whole);
    match hold {
        Hold::DeleteHere => {
            !is_finished && link.waiting != Some(Waiting::Delete) && link.intent != Some(Intent::Delete)
        }
        _ => !is_finished && !is_derived,
    }
}

/// The links of one calendar that wait for the owner.
pub(super) struct Held {
    /// Each link's row, why it waits, and its title.
    pub(super) all: Vec<(Id<Link>, Hold, String)>,
}

impl Held {
    pub(super) fn of(cx: &Context, calendar: Id<Calendar>) -> Result<Self> {
        let clauses = "WHERE calendar = ? AND (hold IS NOT NULL OR problem IS NOT NULL) ORDER BY id";
        let mut all = Vec::new();
        for id in Link::ids(cx.db(), clauses, [calendar])? {
            let Some(link) = Link::load(cx.db(), id)? else { continue };
            let own_title = link.source.as_ref().map(|source| tables::load(cx.db(), source.item));
            let title = own_title
                .transpose()?
                .flatten()
                .map_or(link.title().to_owned(), |item| item.title);
            all.extend(link.hold.map(|hold| (id, hold, title)));
        }
        Ok(Self { all })
    }

    /// What a yes would do in the calendar called `name`.
    pub(super) fn view(&self, cx: &Context, name: &str) -> View {
        let mut view = View::default();
        for hold in [Hold::DeleteHere, Hold::DeleteThere, Hold::MailsGuests] {
            let titles: Vec<&String> = self
                .all
                .iter()
                .filter(|(_, own, _)| *own == hold)
                .map(|(.., title)| title)
                .collect();
            let heading = match hold {
                _ if titles.is_empty() => continue,
                Hold::DeleteHere => msg!("sync-held-here"),
                Hold::DeleteThere => msg!("sync-held-there"),
                Hold::MailsGuests => msg!("sync-held-guests"),
            };
            let more = (titles.len() > MOST_NAMED).then(|| cx.say(msg!("and-more", count = titles.len() - MOST_NAMED)));
            view = view
                .text(cx.say(heading.with("name", name).with("count", titles.len())))
                .list(titles.into_iter().take(MOST_NAMED).cloned().chain(more));
        }
        view
    }
}

/// Lets the link `id` go ahead with what it was held for.
pub(super) fn allow(cx: &Context, id: Id<Link>) -> Result<()> {
    let Some(mut link) = Link::load(cx.db(), id)?.filter(|link| link.hold.is_some()) else {
        return Ok(());
    };
    link.hold = None;
    link.approve(cx.db(), true)?;
    link.save(cx)
}

/// Turns the link `id` round: what was to be deleted is made again on the other side, and a change that was not to be
/// mailed gives way to the account's version.
pub(super) fn refuse(cx: &Context, id: Id<Link>) -> Result<()> {
    let Some(mut link) = Link::load(cx.db(), id)? else {
        return Ok(());
    };
    let item = link.source.as_ref().map(|source| tables::load(cx.db(), source.item));
    let item = item.transpose()?.flatten();
    match (link.hold.take(), link.there.clone()) {
        (None, _) => return Ok(()),
        // As if we had deleted it ourselves, and then undone that.
        (Some(Hold::DeleteHere), _) => link.intent = Some(Intent::Delete),
        // It was never sent, and now goes without its guests.
        (Some(_), None) => {
            link.former = None;
            link.has_guests = false;
        }
        // As if the account had just been given it, and we had what we have all along.
        (Some(_), Some(there)) => {
            let record = item
                .as_ref()
                .zip(link.source.as_ref())
                .filter(|(item, source)| item.kind == source.kind);
            link.agreed = record.and_then(|(item, source)| source.piece.record(item, &present(cx)));
            if item.is_some() && link.waiting == Some(Waiting::Delete) {
                link.source = None;
            }
            link.news = Some(News::Changed(there));
            link.there = None;
            link.intent = None;
        }
    }
    link.save(cx)
}
