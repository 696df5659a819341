//! Which calendar each item belongs in, and what its records there should be.

use guanjia_agenda::rings::Present;
use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::Context;
use guanjia_engine::config::{Key, Text};
use guanjia_messages::{Msg, Result, msg};
use guanjia_store::Id;
use guanjia_when::text::fold;

use super::link::{Link, Source};
use super::{accounts, progress, settings};
use crate::agenda::calendar::sources::Calendar;
use crate::agenda::records::present;
use crate::agenda::todos::lists;

/// The synced calendars, and the owner's choices of what goes to each.
pub(super) struct Destinations {
    calendars: Vec<Calendar>,
    reminders: Option<Id<Calendar>>,
    blocks: Option<Id<Calendar>>,
    /// Each calendar that holds todos, with the list that it is here. `None` is the todos that are on no list.
    lists: Vec<(Id<Calendar>, Option<String>)>,
    pub(super) present: Present,
}

impl Destinations {
    pub(super) fn load(cx: &Context) -> Result<Self> {
        Ok(Self::among(cx, progress::started_calendars(cx)?))
    }

    pub(super) fn among(cx: &Context, calendars: Vec<Calendar>) -> Self {
        let main_list = chosen(cx, &calendars, settings::TODOS, Kind::Todo);
        let mut paired = Vec::from_iter(main_list.map(|id| (id, None)));
        for calendar in calendars.iter().filter(|calendar| calendar.contents.has_todos) {
            paired.push((calendar.id, lists::name(&calendar.name)));
        }
        Self {
            reminders: chosen(cx, &calendars, settings::REMINDERS, Kind::Event),
            blocks: chosen(cx, &calendars, settings::BLOCKS, Kind::Event),
            lists: paired,
            present: present(cx),
            calendars,
        }
    }

    /// A message for each setting that names no calendar which can take its items.
    pub(super) fn faults(&self, cx: &Context) -> Vec<Msg> {
        let choices = [
            (settings::REMINDERS, Kind::Event),
            (settings::BLOCKS, Kind::Event),
            (settings::TODOS, Kind::Todo),
        ];
        let mut faults = Vec::new();
        for (key, kind) in choices {
            if let (Some(name), None) = (cx.config().get(key), chosen(cx, &self.calendars, key, kind)) {
                faults.push(msg!("sync-setting-unknown", key = key.setting.key, name = name));
            }
        }
        faults
    }

    /// Everything but the items themselves that decides their records. When it changes, all are looked at again.
    pub(super) fn circumstances(&self, cx: &Context) -> String {
        let calendars: Vec<Id<Calendar>> = self.calendars.iter().map(|calendar| calendar.id).collect();
        let choices = (self.reminders, self.blocks, &self.lists);
        format!(
            "{} {} {calendars:?} {choices:?}",
            cx.now().date(),
            self.present.zone_key()
        )
    }

    pub(super) fn calendar(&self, id: Id<Calendar>) -> Option<&Calendar> {
        self.calendars.iter().find(|calendar| calendar.id == id)
    }

    /// The list that new todos from `calendar` are put on.
    pub(super) fn list_of(&self, calendar: Id<Calendar>) -> Option<String> {
        self.lists.iter().find(|(id, _)| *id == calendar)?.1.clone()
    }

    /// The calendar that `item` belongs in. `links` are its own.
    pub(super) fn of(&self, item: &Item, links: &[Link]) -> Option<Id<Calendar>> {
        let holds_it = |link: &&Link| {
            // An event that we sent leaves its calendar when sending it there is undone.
            let is_taken_back = |source: &Source| {
                item.kind == Kind::Event
                    && item.calendar.is_none()
                    && !source.is_block
                    && link.uid == source.piece.uid(item)
            };
            let source = link.source.as_ref().filter(|source| !is_taken_back(source));
            source.is_some_and(|source| source.kind == item.kind && source.list == item.list)
        };
        let present_one = links.iter().find(holds_it).map(|link| link.calendar);
        let writable = |id: &Id<Calendar>| self.calendar(*id).is_some_and(|own| !own.contents.is_read_only);
        match item.kind {
            Kind::Reminder => self.reminders,
            _ if present_one.is_some() => present_one,
            Kind::Event if item.block.is_some() => self.blocks,
            Kind::Event => {
                let named = self
                    .calendars
                    .iter()
                    .find(|calendar| calendar.sync_key == item.calendar);
                named.map(|calendar| calendar.id).filter(writable)
            }
            Kind::Todo => {
                let paired = self.lists.iter().filter(|(_, list)| match list {
                    Some(name) => lists::has(name, item),
                    None => item.list.is_none(),
                });
                paired.map(|(id, _)| *id).find(writable)
            }
        }
    }

    /// The record that `link` should have, if `item` belongs in the calendar `destination`.
    pub(super) fn record(&self, link: &Link, item: &Item, destination: Option<Id<Calendar>>) -> Option<Item> {
        let source = link.source.as_ref().filter(|source| source.kind == item.kind)?;
        let calendar = self.calendar(link.calendar).filter(|own| Some(own.id) == destination)?;
        let record = source.piece.record(item, &self.present)?;
        Some(Item {
            uid: link.uid.clone(),
            ..accounts::as_held(calendar, record, &self.present.zone)
        })
    }

    /// The item of `link`, if it still exists, and the record that the link should have.
    pub(super) fn look_up(&self, cx: &Context, link: &Link) -> Result<(Option<Item>, Option<Item>)> {
        let Some(source) = &link.source else {
            return Ok((None, None));
        };
        let Some(item) = tables::load(cx.db(), source.item)? else {
            return Ok((None, None));
        };
        let mut links = vec![link.clone()];
        if source.list != item.list {
            links.extend(Link::of_item(cx.db(), item.id)?);
        }
        let record = self.record(link, &item, self.of(&item, &links));
        Ok((Some(item), record))
    }
}

/// The calendar that the setting `key` names, if items of this `kind` can be written there.
fn chosen(cx: &Context, calendars: &[Calendar], key: Key<Text>, kind: Kind) -> Option<Id<Calendar>> {
    let name = fold(cx.config().get(key)?.trim());
    let named = calendars.iter().find(|calendar| fold(&calendar.name) == name)?;
    (named.contents.has(kind) && !named.contents.is_read_only).then_some(named.id)
}
