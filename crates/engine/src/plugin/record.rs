//! Rows of the owner's data, which change only together with their inverse.

use std::marker::PhantomData;

use guanjia_messages::{Error, ErrorKind, Mention, Msg, Result, msg};
use guanjia_store::journal::Change;
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Context, Run};

/// A row in a plugin's table. Its JSON is kept in the journal, so a change to it needs a new `VERSION`.
pub trait Record: Serialize + DeserializeOwned + PartialEq {
    /// What it is called in ids, mentions and the message `kind-KIND`.
    const KIND: &'static str;
    /// The version of its JSON, which has its id under `id`.
    const VERSION: u32 = 1;
    /// Its table, whose key is the column `id`.
    const TABLE: &'static str;
    /// What having one allows.
    const AUTHORITY: Authority = Authority::None;
    /// The tables that say what has happened to it, such as when it rang, each with the column that holds its id.
    /// They are not journalled, and a restore does not take them back.
    const PROGRESS: &'static [(&'static str, &'static str)] = &[];

    /// Its id, from [`Run::new_id`].
    fn id(&self) -> i64;
    /// Reads one.
    fn load(db: &Connection, id: i64) -> Result<Option<Self>>;
    /// Inserts or replaces it, and works out any derived columns.
    fn save(&self, cx: &Context, _: WritePermit) -> Result<()>;
    /// Deletes one.
    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()>;

    /// The record of this kind with `id`, for a view to point at.
    fn mention(id: i64) -> Mention {
        Mention::new(Self::KIND, id)
    }

    /// Its words in a list of what an import, a restore or a recovery changes.
    fn description(&self) -> String;

    /// What tells it from other records whatever its id, so that an import adds nothing twice.
    fn identity(&self) -> String {
        self.description()
    }

    /// Takes over from `newer` whatever a restore of this older version must not take back.
    fn keep_progress(&mut self, _newer: &Self) {}

    /// The conversation that it is deleted with, if there is one.
    fn conversation(&mut self) -> Option<&mut i64> {
        None
    }
}

/// Proof that the engine is the caller. No plugin can make one, so none can write a record except through a [`Run`].
pub struct WritePermit(());

pub(crate) const PERMIT: WritePermit = WritePermit(());

/// Works out again the derived columns of the record `id`, such as when it is next due. The record itself is unchanged.
pub fn refresh<R: Record>(cx: &Context, id: i64) -> Result<()> {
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

/// What a record allows, beyond being the owner's data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    /// Nothing.
    None,
    /// The program acts on it unattended, as on a job. An import asks for it.
    Automation,
    /// It lets someone or something in, as a grant does. An import asks for it, and a restore never revives it.
    Permission,
}

/// The journal's data for a change to a record.
#[derive(Serialize, Deserialize)]
struct Swap<R> {
    before: Option<R>,
    after: Option<R>,
}

impl Run<'_> {
    /// An id that no record of this kind has ever had.
    pub fn new_id<R: Record>(&mut self) -> Result<i64> {
        self.next_id(R::KIND)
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

    /// Reverts a change made by the three methods above, provided that the record is as it was left.
    pub fn revert<R: Record>(&mut self, change: &Change) -> Result<()> {
        if change.version != R::VERSION {
            return Err(change.unreadable());
        }
        let Swap::<R> { before, after } = Swap::deserialize(&change.data)?;
        self.swap(after.as_ref(), before.as_ref())
    }

    fn swap<R: Record>(&mut self, before: Option<&R>, after: Option<&R>) -> Result<()> {
        let Some(id) = before.or(after).map(R::id) else {
            return Ok(());
        };
        if R::load(self.writable()?, id)?.as_ref() != before {
            let message = msg!(
                "record-changed",
                kind = Msg::derived(format!("kind-{}", R::KIND)),
                id = id
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        match after {
            Some(record) => record.save(self, PERMIT)?,
            None => R::delete(self.db(), id, PERMIT)?,
        }
        self.record(R::VERSION, serde_json::to_value(Swap { before, after })?);
        Ok(())
    }
}

/// A record of any kind, for code that handles them all alike.
#[derive(Clone, PartialEq)]
pub struct AnyRecord {
    pub(crate) id: i64,
    pub(crate) description: String,
    pub(crate) identity: String,
    pub(crate) conversation: Option<i64>,
    json: Value,
}

impl AnyRecord {
    fn of<R: Record>(mut record: R) -> Result<Self> {
        Ok(Self {
            id: record.id(),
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
    /// [`Record::load`].
    fn load(&self, db: &Connection, id: i64) -> Result<Option<AnyRecord>>;
    /// [`Record::delete`].
    fn delete(&self, db: &Connection, id: i64, _: WritePermit) -> Result<()>;
    /// [`Record::save`], with no entry in the journal. It keeps the progress of a `newer` version.
    fn put_back(&self, cx: &Context, record: &AnyRecord, newer: Option<&AnyRecord>, _: WritePermit) -> Result<()>;
    /// [`Run::add`] for a record of another home, whose conversations' ids move up by `conversation_offset`.
    fn add(&self, run: &mut Run, record: &AnyRecord, id: i64, conversation_offset: i64) -> Result<()>;
    /// The id of the record of this kind that `change` is about, if it is about one, and what it left.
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

    /// What to call one.
    fn kind_name(&self) -> Msg {
        Msg::derived(format!("kind-{}", self.kind()))
    }

    /// One in a list: its kind, number and words.
    fn label(&self, record: &AnyRecord) -> Msg {
        msg!(
            "record-label",
            kind = self.kind_name(),
            id = record.id,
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

    fn load(&self, db: &Connection, id: i64) -> Result<Option<AnyRecord>> {
        R::load(db, id)?.map(AnyRecord::of).transpose()
    }

    fn delete(&self, db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        R::delete(db, id, PERMIT)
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
            *conversation += conversation_offset;
        }
        run.add(&record)
    }

    fn outcome_of(&self, change: &Change) -> Option<(i64, Option<AnyRecord>)> {
        let Swap::<R> { before, after } = Swap::deserialize(&change.data)
            .ok()
            .filter(|_| change.version == R::VERSION)?;
        let id = before.as_ref().or(after.as_ref())?.id();
        Some((id, after.map(AnyRecord::of).transpose().ok()?))
    }
}
