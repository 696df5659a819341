//! Merging what was fetched into the agenda. It is a tool, so these changes pass the gate, are logged and can be undone.

use guanjia_agenda::icalendar::Resource;
use guanjia_agenda::sync::{self, Piece, Versions, Writing};
use guanjia_agenda::{Field, Item, Kind, Schedule, tables};
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Record, Run, Tool, unattended};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::accounts::{self, Account};
use super::conflicts::{Disagreement, Lost};
use super::destinations::Destinations;
use super::link::{Intent, Link, News, Source, Version};
use super::marking::update_waiting;
use super::matching::{Match, Matcher};
use super::progress::Progress;
use crate::agenda::calendar::sources::Calendar;
use crate::agenda::changes::synced;
use crate::agenda::records::{self, StoredItem};

/// How many records are merged in one transaction and one action.
const AT_ONCE: u32 = 1000;
/// Deletions come first, so that a record which has moved is not taken for its own twin.
const READY: &str = "WHERE calendar = ? AND news IS NOT NULL AND hold IS NULL ORDER BY news DESC, id LIMIT ?";

/// How many items a merge has changed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Arrived {
    pub(super) added: usize,
    pub(super) changed: usize,
    pub(super) removed: usize,
}

pub(super) fn is_any_ready(cx: &Context, calendar: Id<Calendar>) -> Result<bool> {
    Ok(!Link::ids(cx.db(), READY, (calendar, 1))?.is_empty())
}

/// Merges all the news of `calendar` that is not held, and adds what that changed to `total`.
pub(super) fn take_in(cx: &Context, calendar: Id<Calendar>, total: &mut Arrived) -> Result<()> {
    while is_any_ready(cx, calendar)? {
        let result = unattended::call_for_sync(cx, &Call::new(TakeIn::NAME, json!({"calendar": calendar})))?;
        let arrived = Arrived::deserialize(&*result)?;
        total.added += arrived.added;
        total.changed += arrived.changed;
        total.removed += arrived.removed;
    }
    Ok(())
}

pub(super) struct TakeIn;

/// Merge what has been fetched from a synced calendar.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    calendar: Id<Calendar>,
}

#[derive(Serialize)]
pub(super) struct Taken {
    name: String,
    #[serde(flatten)]
    arrived: Arrived,
}

impl Tool for TakeIn {
    const NAME: &'static str = "take_in_synced";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Calendar;
    type Output = Taken;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Calendar>> {
        let calendar = Calendar::load(cx.db(), args.calendar)?.filter(|calendar| calendar.sync_key.is_some());
        let calendar = calendar.ok_or_else(|| Error::invalid(msg!("sync-none")))?;
        Ok(Prepared::showing(Effect::Undoable, calendar, View::default()))
    }

    fn run(&self, run: &mut Run, calendar: Calendar) -> Result<Taken> {
        let cx = run.context();
        let account = accounts::open(cx, &calendar)?;
        let db = run.writable()?;
        let destinations = Destinations::load(cx)?;
        let mut merger = Merger {
            run,
            calendar: &calendar,
            account: &*account,
            destinations: &destinations,
            matcher: None,
            arrived: Arrived::default(),
        };
        for id in Link::ids(db, READY, (calendar.id, AT_ONCE))? {
            if let Some(link) = Link::load(db, id)? {
                merger.take(link)?;
            }
        }
        Ok(Taken {
            arrived: merger.arrived,
            name: calendar.name,
        })
    }

    fn view(&self, cx: &Context, Taken { name, arrived }: &Taken) -> View {
        let Arrived {
            added,
            changed,
            removed,
        } = *arrived;
        View::of(cx.say(msg!(
            "sync-arrived",
            name = name,
            added = added,
            changed = changed,
            removed = removed
        )))
    }
}

struct Merger<'a, 'run> {
    run: &'a mut Run<'run>,
    calendar: &'a Calendar,
    account: &'a dyn Account,
    destinations: &'a Destinations,
    /// It is built only when a record without an item arrives.
    matcher: Option<Matcher<'a>>,
    arrived: Arrived,
}

impl Merger<'_, '_> {
    fn take(&mut self, mut link: Link) -> Result<()> {
        let cx = self.run.context();
        link.problem = None;
        match link.news.take() {
            Some(News::Changed(version)) => {
                match self.account.read(cx, &version.text) {
                    Ok(resource) => {
                        link.public_uid = Some(self.account.public_uid(&version, &resource));
                        self.take_change(&mut link, resource)?;
                    }
                    // Its item stays as it is, until the record can be read again.
                    Err(why) => link.problem = Some(cx.say(why)),
                }
                link.there = Some(version);
                link.former = None;
                link.intent = None;
            }
            Some(News::Gone) if link.source.is_none() => return link.delete(cx.db()),
            Some(News::Gone) => self.take_removal(&mut link)?,
            None => {}
        }
        let (_, record) = self.destinations.look_up(cx, &link)?;
        update_waiting(cx, &mut link, record);
        if link.is_approved && link.waiting.is_none() {
            link.approve(cx.db(), false)?;
        }
        link.save(cx)
    }

    fn take_change(&mut self, link: &mut Link, resource: Resource) -> Result<()> {
        let cx = self.run.context();
        link.has_guests = resource.has_guests;
        if link.source.is_none() {
            link.uid.clone_from(&resource.record.uid);
            match self.find(&resource)? {
                Match::Unwanted => return Ok(()),
                Match::New => return self.add(link, resource),
                Match::Item(item) => self.claim(link, &item)?,
                Match::Sent(sent) => {
                    sent.delete(cx.db())?;
                    link.uid = sent.uid;
                    link.source = sent.source;
                    link.intent = sent.intent;
                }
            }
        }
        let (item, ours) = self.destinations.look_up(cx, link)?;
        let is_copy = link.source.as_ref().is_some_and(|source| source.kind == Kind::Reminder);
        match (item, ours) {
            // A reminder's copy is never read back.
            (_, ours) if is_copy => {
                let ours = ours.unwrap_or_else(|| resource.record.clone());
                let versions = self.versions(link, ours, resource.record);
                let is_unknown = versions.agreed.schedule.is_none();
                link.agreed = Some(if is_unknown { versions.theirs } else { versions.agreed });
                Ok(())
            }
            (item, ours) if resource.is_cancelled => {
                if let (Some(item), Some(_)) = (item, ours) {
                    self.remove(link, &item)?;
                }
                link.source = None;
                link.agreed = None;
                Ok(())
            }
            (Some(item), Some(ours)) => self.merge(link, &item, ours, resource),
            (None, _) => self.bring_back_if_edited(link, resource),
            (Some(_), None) => {
                link.agreed = Some(resource.record);
                Ok(())
            }
        }
    }

    fn find(&mut self, resource: &Resource) -> Result<Match> {
        let cx = self.run.context();
        let matcher = match &mut self.matcher {
            Some(matcher) => matcher,
            None => {
                let is_first_sync = Progress::of(cx, self.calendar.id)?.synced_at.is_none();
                self.matcher
                    .insert(Matcher::new(cx, self.calendar, self.destinations, is_first_sync)?)
            }
        };
        matcher.find(cx, resource)
    }

    /// Makes `link` the one link of `item`, which turns out to be on both sides already.
    fn claim(&mut self, link: &mut Link, item: &Item) -> Result<()> {
        for unsent in Link::of_item(self.run.db(), item.id)? {
            unsent.delete(self.run.db())?;
        }
        link.source = Some(Source::of(item, Piece::Whole));
        if item.kind == Kind::Event && item.calendar != self.calendar.sync_key {
            let claimed = Item {
                calendar: self.calendar.sync_key.clone(),
                ..item.clone()
            };
            records::replace(self.run, item, &claimed)?;
        }
        Ok(())
    }

    /// The record on both sides, now and when they last agreed. If they never did, every field that has a value is new.
    fn versions(&self, link: &Link, ours: Item, theirs: Item) -> Versions {
        let cx = self.run.context();
        let sent = match &link.intent {
            Some(Intent::Write(sent)) => Some(&**sent),
            _ => None,
        };
        let read = |version: &Version| Some(self.account.read(cx, &version.text).ok()?.record);
        let blank = Item::new(theirs.kind, String::new(), theirs.created_at);
        let (agreed, their_agreed) = match (&link.agreed, sent) {
            (Some(agreed), _) => {
                let earlier = link.there.as_ref().or(link.former.as_ref()).and_then(read);
                (agreed.clone(), earlier.unwrap_or_else(|| agreed.clone()))
            }
            (None, Some(sent)) => (sent.clone(), sent.clone()),
            // Our usual alert and our guess at what is busy are no reason to change the account's record.
            (None, None) => {
                let ours_before = Item {
                    alerts: ours.alerts.clone(),
                    is_busy: ours.is_busy,
                    ..blank.clone()
                };
                let theirs_before = Item {
                    is_busy: ours.is_busy,
                    ..blank
                };
                (ours_before, theirs_before)
            }
        };
        let mut versions = Versions {
            agreed,
            ours,
            their_agreed,
            theirs,
        };
        if let Some(sent) = sent {
            let writing = match (&link.there, &link.former) {
                _ if !self.calendar.source.is_google() => Writing::AtOnce,
                (Some(_), _) => Writing::InParts,
                (None, Some(_)) => Writing::RestoringInParts,
                (None, None) => Writing::CreatingInParts,
            };
            versions.recognize(sent, writing, cx.now().time_zone());
        }
        versions
    }

    fn merge(&mut self, link: &mut Link, item: &Item, ours: Item, resource: Resource) -> Result<()> {
        let cx = self.run.context();
        let Some(piece) = link.source.as_ref().map(|source| source.piece) else {
            return Ok(());
        };
        // Some programs leave the time of change as it was. Their change is then as new as our hearing of it.
        let earlier = link
            .there
            .as_ref()
            .and_then(|there| self.account.read(cx, &there.text).ok()?.modified_at);
        let theirs_at = resource.modified_at.filter(|at| Some(*at) != earlier);
        let ours_at = tables::modified_at(cx.db(), item.id)?;
        let versions = self.versions(link, ours.clone(), resource.record);
        let merged = sync::merge(versions, theirs_at.is_some_and(|at| ours_at > at), cx.now().time_zone());
        link.agreed = Some(merged.agreed);
        if synced::apply(self.run, item, piece, &ours, &merged.ours)? {
            self.arrived.changed += 1;
        }
        for conflict in merged.conflicts {
            Disagreement::new(
                self.calendar,
                item,
                piece,
                merged.ours.clone(),
                Lost::Value(Box::new(conflict)),
            )
            .store(cx)?;
        }
        Ok(())
    }

    /// A record that was deleted here comes back if the account's was edited meanwhile, or has been restored.
    fn bring_back_if_edited(&mut self, link: &mut Link, resource: Resource) -> Result<()> {
        let cx = self.run.context();
        let is_restored = link.there.is_none() && link.intent.is_none();
        let versions = self.versions(link, resource.record.clone(), resource.record.clone());
        let is_edited = !Field::changed(&versions.their_agreed, &versions.theirs, cx.now().time_zone()).is_empty();
        let is_whole = link.source.as_ref().is_some_and(|source| source.piece == Piece::Whole);
        if !is_whole || !(is_restored || (is_edited && link.there.is_some())) {
            link.agreed = Some(resource.record);
            return Ok(());
        }
        let record = resource.record.clone();
        self.add(link, resource)?;
        if let (Some(item), _) = self.destinations.look_up(cx, link)?
            && !is_restored
        {
            Disagreement::new(self.calendar, &item, Piece::Whole, record, Lost::RemovalHere).store(cx)?;
        }
        Ok(())
    }

    fn add(&mut self, link: &mut Link, resource: Resource) -> Result<()> {
        let mut item = resource.record.clone();
        item.created_at = self.run.now().timestamp();
        item.rings_from = Some(item.created_at);
        // Anyone who shares the calendar, or sends an invitation, can have written it.
        item.outside = true;
        item.is_busy = item.is_busy.filter(|is_busy| *is_busy == resource.record.is_all_day());
        match item.kind {
            Kind::Todo => item.list = self.destinations.list_of(self.calendar.id),
            _ => item.calendar.clone_from(&self.calendar.sync_key),
        }
        if let (Some(due), Some(repeat)) = (&item.schedule, resource.repeat) {
            let time = (!due.is_all_day()).then_some(due.start.wall().time());
            item.schedule = Some(Schedule::due(due.start.wall().date(), time, Some(repeat)));
        }
        if item.uid.is_empty() {
            item.uid = records::new_uid();
        }
        if item.title.is_empty() {
            item.title = self.run.say(msg!("event-untitled"));
        }
        match &link.source {
            // With its old number, an undo of its deletion cannot make it a second time.
            Some(source) => {
                item.id = source.item;
                self.run.add(&StoredItem(item.clone()))?;
            }
            None => item = records::add_with_its_uid(self.run, item)?,
        }
        link.source = Some(Source::of(&item, Piece::Whole));
        link.agreed = self.destinations.record(link, &item, Some(self.calendar.id));
        // A repeat that we cannot write as one record could only be sent back as many.
        if link.agreed.is_none() {
            records::remove(self.run, &item)?;
            link.source = None;
            link.problem = Some(self.run.say(msg!("sync-repeat-unknown", title = &item.title)));
            return Ok(());
        }
        self.arrived.added += 1;
        Ok(())
    }

    fn take_removal(&mut self, link: &mut Link) -> Result<()> {
        let cx = self.run.context();
        let is_our_own = link.intent == Some(Intent::Delete);
        let agreed = link.agreed.clone();
        let found = self.destinations.look_up(cx, link)?;
        link.bury();
        let ((Some(item), Some(ours)), Some(agreed), false) = (found, agreed, is_our_own) else {
            return Ok(());
        };
        if item.kind == Kind::Reminder || item.done_at.is_some() {
            // The reminder still rings, and the finished todo stays in the history.
            link.agreed = Some(if item.kind == Kind::Reminder { agreed } else { ours });
        } else if Field::changed(&agreed, &ours, cx.now().time_zone()).is_empty() {
            self.remove(link, &item)?;
        } else if let Some(source) = &link.source {
            Disagreement::new(self.calendar, &item, source.piece, ours, Lost::RemovalThere).store(cx)?;
        }
        Ok(())
    }

    fn remove(&mut self, link: &Link, item: &Item) -> Result<()> {
        let cx = self.run.context();
        synced::remove(
            self.run,
            item,
            link.source.as_ref().map_or(Piece::Whole, |source| source.piece),
        )?;
        self.arrived.removed += 1;
        // If another calendar has the same event, it now comes from there.
        for mut twin in Link::select(cx.db(), "WHERE uid = ? AND item IS NULL AND news IS NULL", [&link.uid])? {
            twin.news = twin.there.take().map(News::Changed);
            twin.save(cx)?;
        }
        Ok(())
    }
}
