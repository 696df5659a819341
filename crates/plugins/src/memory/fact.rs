//! The record of a remembered fact about the owner, and its database table.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Context, Record, Run};
use guanjia_messages::Result;
use guanjia_store::{Id, UnixTime};
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};

/// The longest fact. Any one fact must fit in the profile, which is the set of facts sent to the model with a message.
pub(super) const MAX_FACT_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fact {
    pub(super) id: Id<Self>,
    pub(super) text: String,
    /// The name of the actor who stored it, such as `owner` or `model`.
    pub(super) source: String,
    pub(super) created_at: UnixTime,
}

fn from_row(row: &Row) -> rusqlite::Result<Fact> {
    let (id, text, source, created_at) = row.try_into()?;
    Ok(Fact {
        id,
        text,
        source,
        created_at,
    })
}

impl Fact {
    pub(super) fn add(run: &mut Run, text: String) -> Result<Self> {
        let fact = Self {
            id: run.new_id::<Self>()?,
            text,
            source: run.actor().name().to_owned(),
            created_at: run.unix_time(),
        };
        run.add(&fact).map(|()| fact)
    }

    /// Returns every fact, the newest first.
    pub(super) fn all(cx: &Context) -> Result<Vec<Self>> {
        let mut query = cx
            .db()
            .prepare("SELECT id, text, source, created_at FROM facts ORDER BY id DESC")?;
        Ok(query.query_map([], from_row)?.collect::<Result<_, _>>()?)
    }
}

impl Record for Fact {
    const KIND: &'static str = "memory";
    const TABLE: &'static str = "facts";

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(db
            .query_row(
                "SELECT id, text, source, created_at FROM facts WHERE id = ?",
                [id],
                from_row,
            )
            .optional()?)
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let row = (self.id, &self.text, &self.source, self.created_at);
        Ok(cx
            .db()
            .execute("REPLACE INTO facts VALUES (?, ?, ?, ?)", row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM facts WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.text.clone()
    }
}

impl Named for Fact {
    fn name(&self) -> &str {
        &self.text
    }

    /// A fact is always trusted: a model that has read outside text can store one only if the owner approves all of it.
    fn is_outside_text(&self) -> bool {
        false
    }
}
