//! Records: the rows in which plugins store the owner's data. A tool changes one through a [`Run`], which journals the
//! old and new values so that the change can be undone. [`RecordTable`] lets imports, restores and recoveries handle
//! every kind of record without knowing its type.

use std::marker::PhantomData;

use guanjia_messages::{Error, ErrorKind, Mention, Msg, Result, msg};
use guanjia_store::journal::Change;
use guanjia_store::{ConversationId, Id};
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Context, Run};

/// A row in a plugin's table. Its JSON is kept in the journal, so a change to it needs a new `VERSION`.
pub trait Record: Serialize + DeserializeOwned + PartialEq {
    /// The name of this kind of record, as used in id sequences, mentions and the message `kind-KIND`.
    const KIND: &'static str;
    /// The version of its JSON, which has its id under `id`.
    const VERSION: u32 = 1;
    /// Its table, whose key is the column `id`.
    const TABLE: &'static str;
    /// What a record of this kind permits the program or other people to do.
    const AUTHORITY: Authority = Authority::None;
    /// The tables that say what has happened to it, such as when it rang, each with the column that holds its id.
    /// They are not journalled, and a restore does not take them back.
    const PROGRESS: &'static [(&'static str, &'static str)] = &[];
    /// For a record that is stored as JSON in the column `body`: its text fields that a model may have written. A fact
    /// that the owner forgets is taken out of them.
    const QUOTING_FIELDS: &'static [&'static str] = &[];

    /// Returns its id, which came from [`Run::new_id`].
    fn id(&self) -> Id<Self>;
    /// Reads the record `id`, if it exists.
    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>>;
    /// Inserts or replaces it, and works out any derived columns.
    fn save(&self, cx: &Context, _: WritePermit) -> Result<()>;
    /// Deletes the record `id`.
    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()>;

    /// Returns a reference to the record `id`, with which a view says what it is about.
    fn mention(id: Id<Self>) -> Mention {
        Mention::new(Self::KIND, id.number())
    }

    /// Returns the kind and the number that the owner knows it by.
    fn known_as(&self) -> Mention {
        Self::mention(self.id())
    }

    /// Returns the text that stands for it in the list of changes made by an import, a restore or a recovery.
    fn description(&self) -> String;

    /// Returns a text that identifies the record regardless of its id, so that an import can skip duplicates.
    fn identity(&self) -> String {
        self.description()
    }

    /// Copies from the `newer` version any fields that must survive when this older version is restored.
    fn keep_progress(&mut self, _newer: &Self) {}

    /// Returns the field that holds the id of its conversation, if it belongs to one and is deleted along with it.
    fn conversation(&mut self) -> Option<&mut ConversationId> {
        None
    }
}

/// Proof that the engine is the caller. No plugin can make one, so none can write a record except through a [`Run`].
pub struct WritePermit(());

pub(crate) const PERMIT: WritePermit = WritePermit(());

/// Recomputes the derived columns of the record `id`, such as when it is next due. The record itself is unchanged.
pub fn refresh<R: Record>(cx: &Context, id: Id<R>) -> Result<()> {
    match R::load(cx.db(), id)? {
        Some(record) => record.save(cx, PERMIT),
        None => Ok(()),
    }
}

/// A record that describes the program's own work, such as a background task, and is not the owner's data.
pub trait Bookkeeping: Record {
    /// Stores it with no entry in the journal.
    fn save_unjournalled(&self, cx: &Context) -> Result<()> {
        self.save(cx, PERMIT)
    }

    /// Deletes it with no entry in the journal.
    fn delete_unjournalled(&self, cx: &Context) -> Result<()> {
        Self::delete(cx.db(), self.id(), PERMIT)
    }
}

/// What a kind of record permits. Imports and restores take more care with records that permit something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    /// The record is only data.
    None,
    /// The program acts on it unattended, as it does on a job. An import asks the owner before adding one.
    Automation,
    /// It gives someone or something access, as a grant does. An import asks the owner before adding one, and a restore
    /// never brings a deleted one back.
    Permission,
}

/// The journal's data for a change to a record.
#[derive(Serialize, Deserialize)]
struct Swap<R> {
    before: Option<R>,
    after: Option<R>,
}

impl Run<'_> {
    /// Allocates an id that no record of this kind has ever had.
    pub fn new_id<R: Record>(&mut self) -> Result<Id<R>> {
        self.next_id(R::KIND).map(Id::new)
    }

    pub(crate) fn next_id(&mut self, kind: &str) -> Result<i64> {
        let sql = "INSERT INTO sequences VALUES (?, 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last";
        Ok(self
            .writable()?
            .prepare_cached(sql)?
            .query_row([kind], |row| row.get(0))?)
    }

    /// Stores a new record.
    pub fn add<R: Record>(&mut self, record: &R) -> Result<()> {
        self.swap(None, Some(record))
    }

    /// Replaces a record, provided that it is still `before`.
    pub fn replace<R: Record>(&mut self, before: &R, after: &R) -> Result<()> {
        self.swap(Some(before), Some(after))
    }

    /// Deletes a record, provided that it has not changed.
    pub fn remove<R: Record>(&mut self, record: &R) -> Result<()> {
        self.swap(Some(record), None)
    }

    /// Reverts a change made by [`Run::add`], [`Run::replace`] or [`Run::remove`]. It fails if the record has changed
    /// since.
    pub fn revert<R: Record>(&mut self, change: &Change) -> Result<()> {
        if change.version != R::VERSION {
            return Err(change.unreadable());
        }
        let Swap::<R> { before, after } = Swap::deserialize(&change.data)?;
        self.swap(after.as_ref(), before.as_ref())
    }

    /// Changes a record from `before` to `after` and journals both. `None` means that the record does not exist.
    fn swap<R: Record>(&mut self, before: Option<&R>, after: Option<&R>) -> Result<()> {
        let Some(record) = before.or(after) else {
            return Ok(());
        };
        let id = record.id();
        if R::load(self.writable()?, id)?.as_ref() != before {
            let known_as = record.known_as();
            let message = msg!("record-changed", kind = kind_name(known_as.kind()), id = known_as.id());
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        match after {
            Some(record) => record.save(self, PERMIT)?,
            None => R::delete(self.db(), id, PERMIT)?,
        }
        // The change belongs to the plugin that declares the record, whichever plugin's tool made it.
        let owner = self.registry().record_table(R::KIND).map(|(plugin, _)| plugin.name());
        self.changes.push(Change {
            plugin: owner.unwrap_or(self.plugin).to_owned(),
            version: R::VERSION,
            data: serde_json::to_value(Swap { before, after })?,
        });
        Ok(())
    }
}

/// Returns the translatable name of a kind of record.
fn kind_name(kind: &str) -> Msg {
    Msg::derived(format!("kind-{kind}"))
}

/// A record of any kind, for code that handles them all alike.
#[derive(Clone, PartialEq)]
pub struct AnyRecord {
    pub(crate) id: i64,
    known_as: Mention,
    pub(crate) description: String,
    pub(crate) identity: String,
    pub(crate) conversation: Option<ConversationId>,
    json: Value,
}

impl AnyRecord {
    /// Returns the translatable name of its kind.
    pub(crate) fn kind_name(&self) -> Msg {
        kind_name(self.known_as.kind())
    }

    fn of<R: Record>(mut record: R) -> Result<Self> {
        Ok(Self {
            id: record.id().number(),
            known_as: record.known_as(),
            description: record.description(),
            identity: record.identity(),
            conversation: record.conversation().copied(),
            json: serde_json::to_value(record)?,
        })
    }
}

/// The records of one kind, with their type hidden. A plugin lists its own with [`table_of`].
pub trait RecordTable: Sync {
    /// [`Record::KIND`].
    fn kind(&self) -> &'static str;
    /// [`Record::TABLE`].
    fn name(&self) -> &'static str;
    /// [`Record::AUTHORITY`].
    fn authority(&self) -> Authority;
    /// [`Record::PROGRESS`].
    fn progress(&self) -> &'static [(&'static str, &'static str)];
    /// [`Record::QUOTING_FIELDS`].
    fn quoting_fields(&self) -> &'static [&'static str];
    /// [`Record::load`].
    fn load(&self, db: &Connection, id: i64) -> Result<Option<AnyRecord>>;
    /// [`Record::delete`].
    fn delete(&self, db: &Connection, id: i64, _: WritePermit) -> Result<()>;
    /// Saves `record` with no entry in the journal, first applying [`Record::keep_progress`] if there is a `newer`
    /// version.
    fn put_back(&self, cx: &Context, record: &AnyRecord, newer: Option<&AnyRecord>, _: WritePermit) -> Result<()>;
    /// Adds a record that was imported from another home, under the new `id`. Its conversation's id, if it has one, is
    /// increased by `conversation_offset`.
    fn add(&self, run: &mut Run, record: &AnyRecord, id: i64, conversation_offset: i64) -> Result<()>;
    /// If `change` is about a record of this kind, returns its id and its value afterwards (`None` if it was deleted).
    fn outcome_of(&self, change: &Change) -> Option<(i64, Option<AnyRecord>)>;

    /// The ids of all the records, in order.
    fn ids(&self, db: &Connection) -> Result<Vec<i64>> {
        let mut query = db.prepare(&format!("SELECT id FROM {} ORDER BY id", self.name()))?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// All the records, in order.
    fn all(&self, db: &Connection) -> Result<Vec<AnyRecord>> {
        self.ids(db)?
            .into_iter()
            .filter_map(|id| self.load(db, id).transpose())
            .collect()
    }

    /// Returns the translatable name of this kind of record.
    fn kind_name(&self) -> Msg {
        kind_name(self.kind())
    }

    /// Returns the line for `record` in a list: its kind, id and description.
    fn label(&self, record: &AnyRecord) -> Msg {
        msg!(
            "record-label",
            kind = record.kind_name(),
            id = record.known_as.id(),
            text = &record.description
        )
    }
}

struct Typed<R>(PhantomData<fn() -> R>);

/// The table of the records `R`, for [`crate::plugin::Plugin::records`].
pub const fn table_of<R: Record + 'static>() -> &'static dyn RecordTable {
    &Typed::<R>(PhantomData)
}

impl<R: Record> RecordTable for Typed<R> {
    fn kind(&self) -> &'static str {
        R::KIND
    }

    fn name(&self) -> &'static str {
        R::TABLE
    }

    fn authority(&self) -> Authority {
        R::AUTHORITY
    }

    fn progress(&self) -> &'static [(&'static str, &'static str)] {
        R::PROGRESS
    }

    fn quoting_fields(&self) -> &'static [&'static str] {
        R::QUOTING_FIELDS
    }

    fn load(&self, db: &Connection, id: i64) -> Result<Option<AnyRecord>> {
        R::load(db, Id::new(id))?.map(AnyRecord::of).transpose()
    }

    fn delete(&self, db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        R::delete(db, Id::new(id), PERMIT)
    }

    fn put_back(&self, cx: &Context, record: &AnyRecord, newer: Option<&AnyRecord>, _: WritePermit) -> Result<()> {
        let mut record = R::deserialize(&record.json)?;
        if let Some(newer) = newer {
            record.keep_progress(&R::deserialize(&newer.json)?);
        }
        record.save(cx, PERMIT)
    }

    fn add(&self, run: &mut Run, record: &AnyRecord, id: i64, conversation_offset: i64) -> Result<()> {
        let mut json = record.json.clone();
        json["id"] = id.into();
        let mut record = R::deserialize(json)?;
        if let Some(conversation) = record.conversation() {
            *conversation = ConversationId::new(conversation.number() + conversation_offset);
        }
        run.add(&record)
    }

    fn outcome_of(&self, change: &Change) -> Option<(i64, Option<AnyRecord>)> {
        let Swap::<R> { before, after } = Swap::deserialize(&change.data)
            .ok()
            .filter(|_| change.version == R::VERSION)?;
        let id = before.as_ref().or(after.as_ref())?.id();
        Some((id.number(), after.map(AnyRecord::of).transpose().ok()?))
    }
}
