//! Calendars that are kept elsewhere: files, feeds and CalDAV. They are read from a copy, so they work offline.

pub(super) mod copy;
pub(super) mod dav;
pub(super) mod put;
pub(super) mod web;

use std::path::PathBuf;

use guanjia_core::lookup::Named;
use guanjia_core::store::Json;
use guanjia_core::{Context, Record, Result};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

/// A subscription. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Calendar {
    pub(super) id: i64,
    pub(super) name: String,
    pub(super) source: Source,
}

/// `secret` names the private file that has a feed's address or an account's password.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Source {
    File(PathBuf),
    Feed { host: String, secret: String },
    Dav { url: String, user: String, secret: String },
}

impl Record for Calendar {
    const KIND: &'static str = "calendar";

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(db
            .query_row("SELECT body FROM calendars WHERE id = ?", [id], |row| row.get(0))
            .optional()?
            .map(|Json(one)| one))
    }

    fn save(&self, cx: &Context) -> Result<()> {
        Ok(cx.db().execute("REPLACE INTO calendars VALUES (?, ?)", (self.id, Json(self))).map(drop)?)
    }

    fn delete(db: &Connection, id: i64) -> Result<()> {
        db.execute("DELETE FROM calendar_series WHERE calendar = ?", [id])?;
        db.execute("DELETE FROM calendar_copies WHERE calendar = ?", [id])?;
        Ok(db.execute("DELETE FROM calendars WHERE id = ?", [id]).map(drop)?)
    }
}

impl Named for Calendar {
    fn name(&self) -> &str {
        &self.name
    }

    /// Its name can be one that its publisher chose.
    fn is_outside_text(&self) -> bool {
        true
    }

    fn source(&self, cx: &Context) -> Option<String> {
        Some(cx.say(guanjia_core::msg!("calendar-as-source", name = &self.name)))
    }
}

impl Calendar {
    pub(super) fn all(cx: &Context) -> Result<Vec<Self>> {
        let mut query = cx.db().prepare("SELECT body FROM calendars ORDER BY id")?;
        Ok(query.query_map([], |row| row.get(0).map(|Json(one)| one))?.collect::<Result<_, _>>()?)
    }
}

impl Source {
    /// Where it is, without anything secret.
    pub(super) fn place(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Feed { host, .. } => host.clone(),
            Self::Dav { url, .. } => url.clone(),
        }
    }

    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::File(_) => "file",
            Self::Feed { .. } => "feed",
            Self::Dav { .. } => "caldav",
        }
    }
}
