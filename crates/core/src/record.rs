//! Rows of the owner's data, which change only together with their inverse.

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::journal::Change;
use crate::{Context, Error, ErrorKind, Result, Run, msg};

/// A row in a plugin's table. Its JSON is kept in the journal, so a change to it needs a new `VERSION`.
pub trait Record: Serialize + DeserializeOwned + PartialEq {
    /// What it is called in ids, mentions and the message `kind-KIND`.
    const KIND: &'static str;
    /// The version of its JSON.
    const VERSION: u32 = 1;

    /// Its id, from [`Run::new_id`].
    fn id(&self) -> i64;
    /// Reads one.
    fn load(db: &Connection, id: i64) -> Result<Option<Self>>;
    /// Inserts or replaces it. Only [`Run`] calls this.
    fn save(&self, cx: &Context) -> Result<()>;
    /// Deletes one. Only [`Run`] calls this.
    fn delete(db: &Connection, id: i64) -> Result<()>;
}

#[derive(Serialize, Deserialize)]
struct Swap<R> {
    before: Option<R>,
    after: Option<R>,
}

impl Run<'_> {
    /// An id that no record of this kind has ever had.
    pub fn new_id<R: Record>(&mut self) -> Result<i64> {
        let sql = "INSERT INTO sequences VALUES (?, 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last";
        Ok(self.writable()?.query_row(sql, [R::KIND], |row| row.get(0))?)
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
        let Swap::<R> { before, after } = serde_json::from_value(change.data.clone())?;
        self.swap(after.as_ref(), before.as_ref())
    }

    fn swap<R: Record>(&mut self, before: Option<&R>, after: Option<&R>) -> Result<()> {
        let Some(id) = before.or(after).map(R::id) else { return Ok(()) };
        if R::load(self.writable()?, id)?.as_ref() != before {
            let message = msg!("record-changed", kind = msg!(format!("kind-{}", R::KIND)), id = id);
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        match after {
            Some(record) => record.save(self)?,
            None => R::delete(self.db(), id)?,
        }
        self.record(R::VERSION, serde_json::to_value(Swap { before, after })?);
        Ok(())
    }
}
