//! Adding an event to a CalDAV calendar so that undo removes that event, unchanged, and nothing else.

use guanjia_agenda::Item;
use guanjia_agenda::icalendar::Export;
use guanjia_engine::{Context, Record, Run};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use jiff::civil::Date;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::dav::Account;
use super::{Calendar, copy};
use crate::agenda::records::new_uid;

const VERSION: u32 = 1;
/// A repeat that no rule can say goes to a server as separate events, but as no more than this many.
const MOST_EVENTS: usize = 60;

/// An event coming to a server or leaving it. A stored format.
#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Put {
    pub(in crate::agenda) calendar: Calendar,
    uid: String,
    text: String,
    /// The UID and text of each further event, if it takes several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more: Vec<(String, String)>,
    is_removal: bool,
}

impl Put {
    /// Adds `event` to `calendar`. If its repeat goes as separate events, the day of the last is returned too.
    pub(in crate::agenda) fn of(cx: &Context, calendar: Calendar, event: &Item) -> (Self, Option<Date>) {
        let now = cx.now().timestamp();
        let mut export = Export::new(now, cx.now().time_zone().clone()).writing_out_at_most(MOST_EVENTS);
        let last_day = export.add(
            &Item {
                uid: new_uid(),
                ..event.clone()
            },
            now,
        );
        let files = export
            .entries
            .chunks(1)
            .map(|entry| (entry[0].uid.clone(), export.file(entry)));
        let mut more: Vec<(String, String)> = files.collect();
        let (uid, text) = more.pop().unwrap_or_default();
        let put = Self {
            calendar,
            uid,
            text,
            more,
            is_removal: false,
        };
        (put, last_day)
    }

    fn events(&self) -> impl Iterator<Item = (&String, &String)> {
        self.more
            .iter()
            .map(|(uid, text)| (uid, text))
            .chain([(&self.uid, &self.text)])
    }

    pub(in crate::agenda) fn change_outside(self, run: &mut Run) -> Result<()> {
        let account = Account::of(run, &self.calendar.source)?;
        // Asked before anything is journalled, so that being offline leaves things as they were, to be tried again.
        let mut versions = Vec::new();
        for (uid, _) in self.events() {
            let current = account.etag(run, uid)?;
            let sql = "SELECT etag FROM calendar_puts WHERE uid = ?";
            let ours: Option<String> = run.db().query_row(sql, [uid], |row| row.get(0)).optional()?;
            if self.is_removal && current.is_some() && ours.is_some() && current != ours {
                let message = msg!("event-changed-there", name = &self.calendar.name);
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            versions.push(current);
        }
        run.change_outside(VERSION, serde_json::to_value(&self)?, move |cx| {
            self.make(cx, &account, versions).map(|()| None)
        })
    }

    /// `versions` are those that the server had of each event.
    fn make(self, cx: &Context, account: &Account, versions: Vec<Option<String>>) -> Result<()> {
        for ((uid, text), version) in self.events().zip(versions) {
            if self.is_removal {
                version.map_or(Ok(()), |etag| account.delete(cx, uid, &etag))?;
                continue;
            }
            account.create(cx, uid, text.clone())?;
            // A server rewrites what it is given, so the version to remember is the one that it serves.
            if let Ok(Some(etag)) = account.etag(cx, uid) {
                cx.store()
                    .write(|db| Ok(db.execute("REPLACE INTO calendar_puts VALUES (?, ?)", (uid, etag))?))?;
            }
        }
        // The change is made. If this fails, the copy says that it is out of date.
        let _ = Calendar::load(cx.db(), self.calendar.id)?.map(|calendar| copy::refresh(cx, &calendar));
        Ok(())
    }

    pub(in crate::agenda) fn revert(self, run: &mut Run) -> Result<()> {
        Self {
            is_removal: !self.is_removal,
            ..self
        }
        .change_outside(run)
    }
}
