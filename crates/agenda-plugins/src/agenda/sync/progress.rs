//! How far the sync of each calendar has got.

use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result};
use guanjia_store::{Id, Json, UnixTime};
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::settings;
use crate::agenda::calendar::sources::Calendar;

/// The wait after a first failure. It doubles with each further one, up to [`LONGEST_WAIT_SECONDS`].
const FIRST_WAIT_SECONDS: i64 = 5;
const LONGEST_WAIT_SECONDS: i64 = 1800;

/// A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// Whether the owner has seen the preview and started the first sync.
    pub(super) has_started: bool,
    /// What the account needs in order to say what has changed since the last fetch.
    pub(super) token: Option<String>,
    pub(super) synced_at: Option<UnixTime>,
    /// When to look next. `None` after a failure that only the owner can mend.
    pub(super) next_at: Option<UnixTime>,
    /// How many tries in a row have not been seen to succeed.
    pub(super) failures: u32,
    pub(super) failure: Option<String>,
    /// A digest of the troubles that the owner has been told of.
    pub(super) told: String,
}

impl Progress {
    pub(super) fn of(cx: &Context, calendar: Id<Calendar>) -> Result<Self> {
        let mut query = cx
            .db()
            .prepare_cached("SELECT body FROM sync_calendars WHERE calendar = ?")?;
        let found = query.query_row([calendar], |row| row.get(0)).optional()?;
        Ok(found.map(|Json(progress)| progress).unwrap_or_default())
    }

    /// Changes the stored progress of `calendar`, in the transaction that is open or else in one of its own.
    pub(super) fn change(cx: &Context, calendar: Id<Calendar>, change: impl FnOnce(&mut Self)) -> Result<()> {
        cx.store().write_unsynced(|db| {
            let mut progress = Self::of(cx, calendar)?;
            change(&mut progress);
            db.execute("REPLACE INTO sync_calendars VALUES (?, ?)", (calendar, Json(progress)))?;
            Ok(())
        })
    }

    /// Counts a try as failed before it is made, so that one that is killed is repeated like any other.
    pub(super) fn begin_try(&mut self, cx: &Context) {
        let wait = (FIRST_WAIT_SECONDS << self.failures.min(16)).min(LONGEST_WAIT_SECONDS);
        self.has_started = true;
        self.failures += 1;
        self.next_at = Some(cx.unix_time() + SignedDuration::from_secs(wait + fastrand::i64(0..=wait / 4)));
    }

    pub(super) fn end_try(&mut self, cx: &Context, error: Option<&Error>) {
        self.failure = error.map(|error| cx.explain(error));
        match error {
            Some(error) if error.kind == ErrorKind::Config => self.next_at = None,
            Some(_) => {}
            None => {
                self.failures = 0;
                self.synced_at = Some(cx.unix_time());
                self.next_at =
                    Some(cx.unix_time() + SignedDuration::from_mins(cx.config().get(settings::POLL_MINUTES) as i64));
            }
        }
    }

    /// Whether it is time to look. A time over a day ahead means that the clock has been put back.
    pub(super) fn is_due(&self, cx: &Context) -> bool {
        self.next_at
            .is_some_and(|at| !(1..=86_400).contains(&(at - cx.unix_time()).as_secs()))
    }
}

/// The calendars that take part in sync, whether or not their first sync has been started.
pub(super) fn synced_calendars(cx: &Context) -> Result<Vec<(Calendar, Progress)>> {
    let mut synced = Vec::new();
    for calendar in Calendar::all(cx)? {
        if calendar.sync_key.is_some() {
            let progress = Progress::of(cx, calendar.id)?;
            synced.push((calendar, progress));
        }
    }
    Ok(synced)
}

/// The calendars whose first sync has been started.
pub(super) fn started_calendars(cx: &Context) -> Result<Vec<Calendar>> {
    let started = synced_calendars(cx)?
        .into_iter()
        .filter(|(_, progress)| progress.has_started);
    Ok(started.map(|(calendar, _)| calendar).collect())
}

/// [`started_calendars`] for every command and every second of the service, which need only know if there are any.
pub(super) fn has_any_started(cx: &Context) -> Result<bool> {
    let sql = "SELECT 1 FROM sync_calendars s JOIN calendars c ON c.id = calendar
        WHERE s.body ->> 'has_started' AND c.body ->> 'sync_key' IS NOT NULL";
    Ok(cx.db().prepare_cached(sql)?.exists([])?)
}
