//! The record of a learnt wording, and its database table.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Context, Record};
use guanjia_messages::Result;
use guanjia_store::Id;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Wording {
    pub(super) id: Id<Self>,
    pub(super) wording: String,
    pub(super) meaning: String,
}

impl Wording {
    /// The wordings that `condition` picks, the oldest first.
    pub(super) fn select(db: &Connection, condition: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare(&format!(
            "SELECT id, wording, meaning FROM wordings {condition} ORDER BY id"
        ))?;
        let rows = query.query_map(values, |row| {
            row.try_into()
                .map(|(id, wording, meaning)| Self { id, wording, meaning })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

impl Record for Wording {
    const KIND: &'static str = "wording";
    const TABLE: &'static str = "wordings";

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let row = (self.id, &self.wording, &self.meaning);
        Ok(cx
            .db()
            .execute("REPLACE INTO wordings VALUES (?, ?, ?)", row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM wordings WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.wording.clone()
    }
}

impl Named for Wording {
    fn name(&self) -> &str {
        &self.wording
    }

    fn is_outside_text(&self) -> bool {
        false
    }
}
