//! Adding an event to a CalDAV calendar so that undo removes that event, unchanged, and nothing else.

use guanjia_engine::{Context, Record, Run};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::dav::Account;
use super::{Calendar, copy};

const VERSION: u32 = 1;

/// An event coming to a server or leaving it. A stored format.
#[derive(Serialize, Deserialize)]
pub(in crate::calendar) struct Put {
    pub(in crate::calendar) calendar: Calendar,
    pub(in crate::calendar) uid: String,
    pub(in crate::calendar) text: String,
    pub(in crate::calendar) is_removal: bool,
}

impl Put {
    pub(in crate::calendar) fn change_outside(self, run: &mut Run) -> Result<()> {
        let account = Account::of(run, &self.calendar.source)?;
        // Asked before anything is journalled, so that being offline leaves things as they were, to be tried again.
        let current = account.etag(run, &self.uid)?;
        let ours: Option<String> = run
            .db()
            .query_row("SELECT etag FROM calendar_puts WHERE uid = ?", [&self.uid], |row| {
                row.get(0)
            })
            .optional()?;
        if self.is_removal
            && current
                .as_ref()
                .zip(ours)
                .is_some_and(|(current, ours)| *current != ours)
        {
            return Err(Error::new(
                ErrorKind::Conflict,
                msg!("event-changed-there", name = &self.calendar.name),
            ));
        }
        run.change_outside(VERSION, serde_json::to_value(&self)?, move |cx| {
            self.make(cx, &account, current).map(|()| None)
        })
    }

    fn make(self, cx: &Context, account: &Account, current: Option<String>) -> Result<()> {
        if self.is_removal {
            current.map_or(Ok(()), |etag| account.delete(cx, &self.uid, &etag))?;
        } else {
            account.create(cx, &self.uid, self.text)?;
            // A server rewrites what it is given, so the version to remember is the one that it serves.
            if let Ok(Some(etag)) = account.etag(cx, &self.uid) {
                cx.store().write(|db| {
                    Ok(db
                        .execute("REPLACE INTO calendar_puts VALUES (?, ?)", (&self.uid, etag))
                        .map(drop)?)
                })?;
            }
        }
        // The change is made. If this fails, the copy says that it is out of date.
        let _ = Calendar::load(cx.db(), self.calendar.id)?.map(|calendar| copy::refresh(cx, &calendar));
        Ok(())
    }

    pub(in crate::calendar) fn revert(self, run: &mut Run) -> Result<()> {
        Self {
            is_removal: !self.is_removal,
            ..self
        }
        .change_outside(run)
    }
}
