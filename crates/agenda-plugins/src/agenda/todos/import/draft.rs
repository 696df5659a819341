//! A todo in the making, with the fields that files have.

use guanjia_agenda::{Item, Kind, Priority, Schedule};
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, checked_text, msg};
use guanjia_store::UnixTime;
use guanjia_when::{Reader, Repeat};
use jiff::civil::{Date, Time};

use crate::agenda::{MAX_NOTE_CHARS, MAX_TITLE_CHARS};

#[derive(Default)]
pub(super) struct Todo {
    pub(super) title: String,
    pub(super) priority: Priority,
    pub(super) due: Option<Date>,
    pub(super) due_time: Option<Time>,
    pub(super) repeat: Option<Repeat>,
    pub(super) note: Option<String>,
    pub(super) list: Option<String>,
    pub(super) minutes: Option<u32>,
    pub(super) created_at: UnixTime,
    pub(super) completed_at: Option<UnixTime>,
}

impl Todo {
    pub(super) fn is_done(&self) -> bool {
        self.completed_at.is_some()
    }

    pub(super) fn set_title(&mut self, title: &str) -> Result<()> {
        self.title = checked_text(msg!("field-title"), title, MAX_TITLE_CHARS)?;
        Ok(())
    }

    pub(super) fn set_note(&mut self, note: &str) -> Result<()> {
        self.note = Some(checked_text(msg!("field-note"), note, MAX_NOTE_CHARS)?);
        Ok(())
    }

    /// Sets the due date, and the repeat too if `words` are one.
    pub(super) fn set_due(&mut self, reader: &Reader, words: &str) -> Result<()> {
        let deadline = reader.deadline(words).map_err(|error| Error::time(words, error))?;
        self.due = Some(deadline.date);
        self.due_time = deadline.time;
        self.repeat = deadline.repeat;
        Ok(())
    }

    pub(super) fn into_item(self, cx: &Context) -> Item {
        Item {
            schedule: self.due.map(|due| Schedule::due(due, self.due_time, self.repeat)),
            priority: self.priority,
            note: self.note,
            list: self.list,
            minutes: self.minutes,
            done_at: self.completed_at.map(|at| cx.zoned(at).timestamp()),
            ..Item::new(Kind::Todo, self.title, cx.zoned(self.created_at).timestamp())
        }
    }
}
