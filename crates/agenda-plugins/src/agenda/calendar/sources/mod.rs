//! Calendars that are kept elsewhere: files, feeds, CalDAV and Google. A file, feed or CalDAV calendar of events that is
//! not synced is read from a local copy, so that it works offline.

pub(in crate::agenda) mod copy;
pub(in crate::agenda) mod dav;
pub(in crate::agenda) mod entries;
pub(in crate::agenda) mod put;
pub(in crate::agenda) mod web;

use std::path::PathBuf;

use guanjia_agenda::{Item, Kind};
use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::services::secrets;
use guanjia_engine::{Authority, Context, Record};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::journal::UNDO_WINDOW;
use guanjia_store::{Id, Json};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::agenda::sync::hooks;

/// How the names of calendars' private files start.
pub(in crate::agenda) const SECRET_PREFIX: &str = "calendar-";

/// A subscription. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::agenda) struct Calendar {
    pub(in crate::agenda) id: Id<Self>,
    pub(in crate::agenda) name: String,
    pub(in crate::agenda) source: Source,
    /// Whether its alerts have been turned off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::agenda) is_muted: bool,
    #[serde(default, skip_serializing_if = "Contents::is_usual")]
    pub(in crate::agenda) contents: Contents,
    /// Set if it is kept in step both ways. Its events carry this key, which an import does not change as it may the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::agenda) sync_key: Option<String>,
}

/// What an account says that one of its calendars holds. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::agenda) struct Contents {
    pub(in crate::agenda) has_events: bool,
    pub(in crate::agenda) has_todos: bool,
    pub(in crate::agenda) is_read_only: bool,
}

impl Default for Contents {
    fn default() -> Self {
        Self {
            has_events: true,
            has_todos: false,
            is_read_only: false,
        }
    }
}

impl Contents {
    fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    pub(in crate::agenda) fn has(self, kind: Kind) -> bool {
        if kind == Kind::Todo {
            self.has_todos
        } else {
            self.has_events
        }
    }
}

/// `secret` names the private file that has a feed's address, an account's password or a login.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::agenda) enum Source {
    File(PathBuf),
    Feed { host: String, secret: String },
    Dav { url: String, user: String, secret: String },
    GoogleCalendar { id: String, secret: String },
    GoogleTasks { id: String, secret: String },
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

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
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

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        copy::forget(db, id)?;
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
    /// The synced calendar that the event `item` is in.
    pub(in crate::agenda) fn of_item(cx: &Context, item: &Item) -> Option<Self> {
        let key = item.calendar.as_ref().filter(|_| item.kind == Kind::Event)?;
        let mut query = cx
            .db()
            .prepare_cached("SELECT body FROM calendars WHERE body ->> 'sync_key' = ?")
            .ok()?;
        query.query_row([key], |row| row.get(0)).ok().map(|Json(one)| one)
    }

    /// Those that are read from a copy.
    pub(in crate::agenda) fn copied(cx: &Context) -> Result<Vec<Self>> {
        let mut copied = Vec::new();
        for calendar in Self::all(cx)? {
            if calendar.contents.has_events
                && !calendar.source.is_google()
                && hooks::synced_at(cx, &calendar)?.is_none()
            {
                copied.push(calendar);
            }
        }
        Ok(copied)
    }

    pub(in crate::agenda) fn all(cx: &Context) -> Result<Vec<Self>> {
        let mut query = cx.db().prepare_cached("SELECT body FROM calendars ORDER BY id")?;
        Ok(query
            .query_map([], |row| row.get(0).map(|Json(one)| one))?
            .collect::<Result<_, _>>()?)
    }
}

/// Fails if the journal's `calendar` is about to come back, and its address or password has been erased.
pub(in crate::agenda) fn check_secret_is_kept(cx: &Context, calendar: &serde_json::Value) -> Result<()> {
    match Calendar::deserialize(calendar) {
        Ok(calendar)
            if calendar
                .source
                .secret()
                .is_some_and(|name| secrets::load(cx, name).is_err()) =>
        {
            Err(Error::new(
                ErrorKind::NotFound,
                msg!("calendar-secret-erased", hours = UNDO_WINDOW.as_hours()),
            ))
        }
        _ => Ok(()),
    }
}

impl Source {
    /// The name of its private file, if it has one.
    pub(in crate::agenda) fn secret(&self) -> Option<&str> {
        match self {
            Self::File(_) => None,
            Self::Feed { secret, .. }
            | Self::Dav { secret, .. }
            | Self::GoogleCalendar { secret, .. }
            | Self::GoogleTasks { secret, .. } => Some(secret),
        }
    }

    pub(in crate::agenda) fn is_google(&self) -> bool {
        matches!(self, Self::GoogleCalendar { .. } | Self::GoogleTasks { .. })
    }

    pub(in crate::agenda) fn can_sync(&self) -> bool {
        !matches!(self, Self::File(_) | Self::Feed { .. })
    }

    /// The value for [`Calendar::sync_key`], which is the same whenever this calendar is added.
    pub(in crate::agenda) fn key(&self) -> String {
        secrets::name_for(&self.place())
    }

    /// Where it is, without anything secret.
    pub(in crate::agenda) fn place(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Feed { host, .. } => host.clone(),
            Self::Dav { url, .. } => url.clone(),
            Self::GoogleCalendar { id, .. } => format!("Google Calendar {id}"),
            Self::GoogleTasks { id, .. } => format!("Google Tasks {id}"),
        }
    }

    pub(in crate::agenda) fn kind(&self) -> &'static str {
        match self {
            Self::File(_) => "file",
            Self::Feed { .. } => "feed",
            Self::Dav { .. } => "caldav",
            Self::GoogleCalendar { .. } => "google",
            Self::GoogleTasks { .. } => "google-tasks",
        }
    }
}
