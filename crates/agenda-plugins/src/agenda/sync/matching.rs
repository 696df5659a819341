//! Finding the item that a record from an account already stands for, so that nothing is doubled.

use std::collections::{HashMap, HashSet};

use guanjia_agenda::icalendar::Resource;
use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Field, Item, ItemId, Kind, tables};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::Id;
use guanjia_when::text::fold;

use super::destinations::Destinations;
use super::link::Link;
use crate::agenda::calendar::sources::Calendar;

/// What a record that has no item yet turns out to be.
pub(super) enum Match {
    /// One that we sent, or were about to send, under this link.
    Sent(Box<Link>),
    /// The same thing as this item.
    Item(Box<Item>),
    /// Something that the agenda has no use for: finished, called off, or here already from another calendar.
    Unwanted,
    New,
}

/// The items that no account has yet, by UID and by title.
pub(super) struct Matcher<'a> {
    calendar: &'a Calendar,
    destinations: &'a Destinations,
    /// After the first sync, only items that are on their way to this calendar are matched by title.
    is_first_sync: bool,
    by_uid: HashMap<String, ItemId>,
    by_title: HashMap<String, Vec<ItemId>>,
    taken: HashSet<ItemId>,
    /// The links of the todos that were sent and got no reply, by the title that was sent.
    unanswered: Vec<(String, Id<Link>)>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(
        cx: &Context,
        calendar: &'a Calendar,
        destinations: &'a Destinations,
        is_first_sync: bool,
    ) -> Result<Self> {
        let mut query = cx
            .db()
            .prepare("SELECT item FROM sync_links WHERE item IS NOT NULL AND (tag IS NOT NULL OR news IS NOT NULL)")?;
        let linked = query.query_map([], |row| row.get(0).map(ItemId))?;
        let sql = "SELECT body ->> '$.intent.Write.title', id FROM sync_links WHERE calendar = ? AND tag IS NULL
            AND news IS NULL AND body ->> '$.intent.Write.kind' = 'todo'";
        let mut query = cx.db().prepare(sql)?;
        let unanswered = query.query_map([calendar.id], |row| row.try_into())?;
        let mut matcher = Self {
            unanswered: unanswered.collect::<Result<_, _>>()?,
            calendar,
            destinations,
            is_first_sync,
            by_uid: HashMap::new(),
            by_title: HashMap::new(),
            taken: linked.collect::<Result<_, _>>()?,
        };
        for (id, title, uid) in tables::names(cx.db())? {
            if !matcher.taken.contains(&id) {
                matcher.by_uid.extend(uid.map(|uid| (uid, id)));
                matcher.by_title.entry(fold(&title)).or_default().push(id);
            }
        }
        Ok(matcher)
    }

    pub(super) fn find(&mut self, cx: &Context, resource: &Resource) -> Result<Match> {
        let theirs = &resource.record;
        if resource.is_cancelled || !self.calendar.contents.has(theirs.kind) {
            return Ok(Match::Unwanted);
        }
        if let Some(link) = self.sent(cx, theirs)? {
            self.taken.extend(link.source.as_ref().map(|source| source.item));
            return Ok(Match::Sent(Box::new(link)));
        }
        if theirs.done_at.is_some() || theirs.uid.starts_with(Piece::COPY_PREFIX) || self.is_elsewhere(cx, theirs)? {
            return Ok(Match::Unwanted);
        }
        let by_uid = self.by_uid.get(&theirs.uid).copied();
        let by_title = self.by_title.get(&fold(&theirs.title)).into_iter().flatten().copied();
        let mut candidates = Vec::new();
        for id in by_uid.into_iter().chain(by_title).filter(|id| !self.taken.contains(id)) {
            let item = tables::load(cx.db(), id)?.filter(|item| item.kind == theirs.kind);
            let Some(record) = item
                .as_ref()
                .and_then(|item| Piece::Whole.record(item, &self.destinations.present))
            else {
                continue;
            };
            let is_at_the_same_time = Field::Time.is_same(&record, theirs, cx.now().time_zone());
            let item = item.filter(|item| Some(id) == by_uid || self.is_alike(item, is_at_the_same_time));
            candidates.extend(item.map(|item| (Some(id) != by_uid, !is_at_the_same_time, item)));
        }
        let best = candidates
            .into_iter()
            .min_by_key(|(by_title, at_another_time, _)| (*by_title, *at_another_time));
        Ok(match best {
            Some((.., item)) => {
                self.taken.insert(item.id);
                Match::Item(Box::new(item))
            }
            None => Match::New,
        })
    }

    /// Whether some record has been matched with the item `id`.
    pub(super) fn has_taken(&self, id: ItemId) -> bool {
        self.taken.contains(&id)
    }

    /// Whether `item` is the same thing as a record with its title.
    fn is_alike(&self, item: &Item, is_at_the_same_time: bool) -> bool {
        let destination = self.destinations.of(item, &[]);
        let is_free = self.is_first_sync && destination.is_none() && item.list.is_none();
        (destination == Some(self.calendar.id) || is_free) && (is_at_the_same_time || item.kind == Kind::Todo)
    }

    fn sent(&mut self, cx: &Context, theirs: &Item) -> Result<Option<Link>> {
        let clauses = "WHERE uid = ? AND +calendar = ? AND item IS NOT NULL AND tag IS NULL AND news IS NULL";
        let mut links = Link::select(cx.db(), clauses, (&theirs.uid, self.calendar.id))?;
        // Google Tasks keeps no mark of ours, so a task whose reply was lost is known only by its title.
        if links.is_empty()
            && self.calendar.source.is_google()
            && let Some(position) = self.unanswered.iter().position(|(title, _)| *title == theirs.title)
        {
            return Link::load(cx.db(), self.unanswered.remove(position).1);
        }
        Ok(links.pop())
    }

    /// Whether the same event has come from another calendar, as an invitation does for each of its guests.
    fn is_elsewhere(&self, cx: &Context, theirs: &Item) -> Result<bool> {
        let clauses = "WHERE uid = ? AND +calendar <> ? AND item IS NOT NULL AND tag IS NOT NULL";
        let twins = Link::select(cx.db(), clauses, (&theirs.uid, self.calendar.id))?;
        Ok(twins.iter().any(|twin| twin.title() == theirs.title))
    }
}
