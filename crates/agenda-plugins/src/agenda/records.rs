//! Items and completions as the engine's records, so that every change to them is journalled and can be undone.

use guanjia_agenda::rings::Present;
use guanjia_agenda::tables::{self, Completion};
use guanjia_agenda::{Item, ItemId, Occurrence};
use guanjia_engine::config::keys;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Context, Record, Run};
use guanjia_messages::{Mention, Result};
use guanjia_store::Id;
use guanjia_store::journal::Change;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::reminders::settings::INSIST_MINUTES;

/// The time, the zone and the settings of this call, as the agenda takes them.
pub(super) fn present(cx: &Context) -> Present {
    Present {
        now: cx.now().timestamp(),
        zone: cx.now().time_zone().clone(),
        morning: cx.config().get(keys::HOURS_MORNING),
        insist_minutes: cx.config().get(INSIST_MINUTES) as i64,
    }
}

/// Stores `item` under the next number, and returns it with that number.
pub(super) fn add(run: &mut Run, item: Item) -> Result<Item> {
    add_with_its_uid(run, Item { uid: new_uid(), ..item })
}

/// [`add`], for an item that others already refer to, or that must be known again.
pub(super) fn add_with_its_uid(run: &mut Run, item: Item) -> Result<Item> {
    let item = Item {
        id: ItemId(run.new_id::<StoredItem>()?.number()),
        rings_from: item.rings_from.or(Some(run.now().timestamp())),
        outside: item.outside || run.stores_outside_text(),
        ..item
    };
    run.add(&StoredItem(item.clone()))?;
    Ok(item)
}

/// Whether `item` has a UID that this program made. One that came from an account keeps the UID that it has there.
pub(super) fn was_made_here(item: &Item) -> bool {
    item.uid.starts_with("guanjia-") || item.uid.ends_with("@guanjia")
}

pub(super) fn new_uid() -> String {
    format!("guanjia-{:032x}", fastrand::u128(..))
}

/// Replaces an item, provided that it is still `before`.
pub(super) fn replace(run: &mut Run, before: &Item, after: &Item) -> Result<()> {
    run.replace(&StoredItem(before.clone()), &StoredItem(after.clone()))
}

/// Deletes an item, provided that it has not changed.
pub(super) fn remove(run: &mut Run, item: &Item) -> Result<()> {
    run.remove(&StoredItem(item.clone()))
}

/// What to store when the owner finishes `occurrence`. It gets its id from [`complete`].
pub(super) fn completion(cx: &Context, item: &Item, occurrence: &Occurrence) -> Completion {
    Completion {
        id: Id::default(),
        item_uid: item.uid.clone(),
        title: item.title.clone(),
        wall: occurrence.wall,
        start: occurrence.start,
        done_at: cx.now().timestamp(),
    }
}

pub(super) fn complete(run: &mut Run, completion: Completion) -> Result<()> {
    let id = run.new_id::<StoredCompletion>()?;
    run.add(&StoredCompletion(Completion {
        id: Id::new(id.number()),
        ..completion
    }))
}

/// Reverts a change to an item or a completion, which are told apart by their fields.
pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let is_completion = ["before", "after"]
        .iter()
        .any(|side| change.data[side].get("item_uid").is_some());
    if is_completion {
        run.revert::<StoredCompletion>(change)
    } else {
        run.revert::<StoredItem>(change)
    }
}

/// An item as the journal has it, in this format or an earlier one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct StoredItem(pub(super) Item);

impl TryFrom<Value> for StoredItem {
    type Error = serde_json::Error;

    fn try_from(json: Value) -> Result<Self, Self::Error> {
        Item::from_stored(json).map(Self)
    }
}

impl Record for StoredItem {
    const KIND: &'static str = "item";
    const TABLE: &'static str = "items";
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("rings", "item")];

    fn id(&self) -> Id<Self> {
        Id::new(self.0.id.0)
    }

    fn known_as(&self) -> Mention {
        self.0.mention()
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(tables::load(db, ItemId(id.number()))?.map(Self))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        tables::save(cx.db(), &self.0, &present(cx))
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        tables::delete(db, ItemId(id.number()))
    }

    fn description(&self) -> String {
        self.0.title.clone()
    }

    fn identity(&self) -> String {
        format!("{} {}", self.0.uid, self.0.title)
    }

    fn keep_progress(&mut self, newer: &Self) {
        if newer.0.acknowledged_at > self.0.acknowledged_at {
            self.0.acknowledged_at = newer.0.acknowledged_at;
            self.0.snoozed_until = None;
            if self.0.kind == guanjia_agenda::Kind::Reminder {
                self.0.done_at = newer.0.done_at;
            }
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredCompletion(pub(super) Completion);

impl Record for StoredCompletion {
    const KIND: &'static str = "completion";
    const TABLE: &'static str = "completions";

    fn id(&self) -> Id<Self> {
        Id::new(self.0.id.number())
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(Completion::load(db, Id::new(id.number()))?.map(Self))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        self.0.save(cx.db())
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Completion::delete(db, Id::new(id.number()))
    }

    fn description(&self) -> String {
        format!("{} {}", self.0.title, self.0.wall.date())
    }

    fn identity(&self) -> String {
        format!("{} {}", self.0.item_uid, self.0.wall)
    }
}
