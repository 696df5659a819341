//! Calendars that are kept elsewhere: files, feeds and CalDAV. They are read from a copy, so they work offline.

pub(super) mod copy;
pub(super) mod dav;
pub(super) mod entries;
pub(super) mod put;
pub(super) mod web;

use std::path::PathBuf;

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::services::secrets;
use guanjia_engine::{Authority, Context, Record};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::Json;
use guanjia_store::journal::UNDO_HOURS;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

/// How the names of calendars' private files start.
pub(super) const SECRET_PREFIX: &str = "calendar-";

/// A subscription. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::agenda) struct Calendar {
    pub(super) id: i64,
    pub(super) name: String,
    pub(super) source: Source,
    /// Whether its alerts have been turned off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_muted: bool,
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
    const TABLE: &'static str = "calendars";
    const AUTHORITY: Authority = Authority::Automation;
    const PROGRESS: &'static [(&'static str, &'static str)] = &[
        ("calendar_copies", "calendar"),
        ("calendar_series", "calendar"),
        ("rings", "calendar"),
    ];

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(db
            .query_row("SELECT body FROM calendars WHERE id = ?", [id], |row| row.get(0))
            .optional()?
            .map(|Json(one)| one))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let db = cx.db();
        db.execute("REPLACE INTO calendars VALUES (?, ?)", (self.id, Json(self)))?;
        // Alerts that came due while they were turned off are not owed.
        let sql = "UPDATE calendar_copies SET alerts_from = ?, next_at = 0 WHERE calendar = ?";
        db.execute(sql, (cx.unix_time(), self.id))?;
        Ok(())
    }

    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        db.execute("DELETE FROM calendar_series WHERE calendar = ?", [id])?;
        db.execute("DELETE FROM calendar_copies WHERE calendar = ?", [id])?;
        Ok(db.execute("DELETE FROM calendars WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        format!("{} ({})", self.name, self.source.place())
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
        Some(cx.say(msg!("calendar-as-source", name = &self.name)))
    }
}

impl Calendar {
    pub(super) fn all(cx: &Context) -> Result<Vec<Self>> {
        let mut query = cx.db().prepare("SELECT body FROM calendars ORDER BY id")?;
        Ok(query
            .query_map([], |row| row.get(0).map(|Json(one)| one))?
            .collect::<Result<_, _>>()?)
    }
}

/// Fails if the journal's `calendar` is about to come back, and its address or password has been erased.
pub(super) fn check_secret_is_kept(cx: &Context, calendar: &serde_json::Value) -> Result<()> {
    match Calendar::deserialize(calendar) {
        Ok(calendar)
            if calendar
                .source
                .secret()
                .is_some_and(|name| secrets::load(cx, name).is_err()) =>
        {
            Err(Error::new(
                ErrorKind::NotFound,
                msg!("calendar-secret-erased", hours = UNDO_HOURS),
            ))
        }
        _ => Ok(()),
    }
}

impl Source {
    /// The name of its private file, if it has one.
    pub(super) fn secret(&self) -> Option<&str> {
        match self {
            Self::File(_) => None,
            Self::Feed { secret, .. } | Self::Dav { secret, .. } => Some(secret),
        }
    }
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
