//! Sends the agenda's changes to a calendar's account, where a [`Link`] ties each item to its record.
//!
//! Every write is conditional on the version that was last merged.

use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};
use guanjia_store::Id;

use super::accounts::{Account, Written};
use super::destinations::Destinations;
use super::inbox::Inbox;
use super::link::{Hold, Intent, Link, Need};
use super::marking::update_waiting;
use crate::agenda::calendar::sources::Calendar;

/// How many intents are stored with one wait for the disk. An intent is stored before its request is sent, so that the
/// write is recognised as ours if the reply is lost.
const AT_ONCE: usize = 25;
/// Selects the links with a change to send, no fetched change left to merge (`news`) and no question for the owner
/// (`hold`). The second parameter includes those that have a problem, such as an earlier refusal.
const READY: &str = "WHERE calendar = ? AND waiting IS NOT NULL AND news IS NULL AND hold IS NULL
    AND (problem IS NULL OR ?) ORDER BY waiting, id";

/// Whether `calendar` has something that can be sent without the owner's help.
pub(super) fn is_any_ready(cx: &Context, calendar: Id<Calendar>) -> Result<bool> {
    Ok(!Link::ids(cx.db(), READY, (calendar, false))?.is_empty())
}

pub(super) struct Sender<'a> {
    pub(super) inbox: Inbox<'a>,
    pub(super) account: &'a dyn Account,
    pub(super) destinations: &'a Destinations,
}

impl Sender<'_> {
    /// Sends all that is ready, and adds to `sent` for each write that is taken. With `retries_refused`, that includes
    /// what the account has refused before.
    pub(super) fn send_all(&self, retries_refused: bool, sent: &mut usize) -> Result<()> {
        let cx = self.inbox.cx;
        for ids in Link::ids(cx.db(), READY, (self.inbox.calendar, retries_refused))?.chunks(AT_ONCE) {
            let intended = cx
                .store()
                .write(|_| ids.iter().map(|id| self.intend(*id)).collect::<Result<Vec<_>>>())?;
            for (link, need) in intended.into_iter().flatten() {
                if cx.is_cancelled() {
                    return Err(Error::cancelled());
                }
                *sent += usize::from(self.send(link, need)?);
            }
        }
        Ok(())
    }

    /// Stores what is about to be sent for the link `id`, and returns that, unless the owner must be asked first.
    fn intend(&self, id: Id<Link>) -> Result<Option<(Link, Need)>> {
        let cx = self.inbox.cx;
        let Some(mut link) = Link::load(cx.db(), id)? else {
            return Ok(None);
        };
        let (_, record) = self.destinations.look_up(cx, &link)?;
        let mut need = link.need(cx, record.clone());
        update_waiting(cx, &mut link, record);
        if need
            .take_if(|need| link.has_guests && !link.is_approved && need.concerns_guests())
            .is_some()
        {
            link.hold = Some(Hold::MailsGuests);
        }
        match &need {
            Some(Need::Create(record) | Need::Update(record, _)) => {
                link.intent = Some(Intent::Write(Box::new(record.clone())))
            }
            Some(Need::Delete) => link.intent = Some(Intent::Delete),
            None => {}
        }
        link.save(cx)?;
        Ok(need.map(|need| (link, need)))
    }

    /// Returns whether the account took it.
    fn send(&self, mut link: Link, need: Need) -> Result<bool> {
        let cx = self.inbox.cx;
        let (written, record) = match (need, &link.there) {
            (Need::Delete, Some(there)) => (self.account.delete(cx, there)?, None),
            (Need::Update(record, fields), Some(there)) => {
                (self.account.update(cx, there, &record, &fields)?, Some(record))
            }
            (Need::Create(record) | Need::Update(record, _), _) => {
                (self.account.create(cx, &record, link.former.as_ref())?, Some(record))
            }
            (Need::Delete, None) => return Ok(false),
        };
        link.problem = None;
        match written {
            Written::Stored(version) => {
                if let Ok(resource) = self.account.read(cx, &version.text) {
                    link.has_guests = resource.has_guests;
                    link.public_uid = Some(self.account.public_uid(&version, &resource));
                }
                link.there = Some(version);
                link.agreed = record;
                link.former = None;
                link.intent = None;
            }
            Written::Deleted => link.bury(),
            Written::Stale(href) => {
                let version = self.account.get(cx, &href, link.there.as_ref())?;
                let gone = Vec::from_iter(version.is_none().then(|| href.clone()));
                return cx.store().write_unsynced(|_| {
                    self.inbox.put(Vec::from_iter(version), &gone)?;
                    self.inbox.recheck_at_next_fetch(&href).map(|()| false)
                });
            }
            Written::Refused(why) => {
                let title = record.as_ref().map_or(link.title(), |record| &record.title);
                link.problem = Some(cx.say(msg!("sync-not-sent", title = title, why = why)));
            }
        }
        cx.store().write_unsynced(|db| {
            let (_, record) = self.destinations.look_up(cx, &link)?;
            update_waiting(cx, &mut link, record);
            // The owner's yes is cleared only when nothing is left to send, as it may be for a change made meanwhile.
            if link.waiting.is_none() {
                link.approve(db, false)?;
            }
            link.save(cx)?;
            let written = link
                .there
                .as_ref()
                .or(link.former.as_ref())
                .filter(|_| link.problem.is_none());
            written.map_or(Ok(()), |version| self.inbox.recheck_at_next_fetch(&version.href))
        })?;
        Ok(link.problem.is_none())
    }
}
