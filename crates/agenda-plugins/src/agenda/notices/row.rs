//! A [`Row`], which is one item that a notice would add, and the [`Draft`] that holds a notice's rows.

use std::collections::HashMap;

use guanjia_agenda::{Field, Item, Kind, Moment, Schedule, tables};
use guanjia_engine::Context;
use guanjia_engine::services::{drafts, secrets};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_understand::notice::{self, Finding};
use guanjia_when::text::fold;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::NAME;
use crate::agenda::calendar;
use crate::agenda::timing::USUAL_SECONDS;
use crate::agenda::views::entry::Entries;
use crate::agenda::views::wording;

/// The most rows that one notice may have.
const MAX_ROWS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    /// Its UID depends only on the notice, so that it is known again even after the owner has corrected it.
    pub(super) item: Item,
    /// The words that it came from.
    pub(super) quote: String,
    pub(super) has_wrong_weekday: bool,
    /// The event that it is a newer edition of.
    pub(super) replaces: Option<Item>,
    /// Whether it is that event being called off.
    #[serde(default)]
    pub(super) cancels: bool,
}

impl Row {
    /// The row for `finding`, which is in the notice `source`.
    pub(super) fn of(cx: &Context, source: &str, finding: Finding) -> Self {
        let kind = if finding.kind == notice::Kind::Event {
            Kind::Event
        } else {
            Kind::Todo
        };
        let last_day = finding.last_day.unwrap_or(finding.day);
        let schedule = match finding.start {
            start if kind == Kind::Todo => Schedule::due(finding.day, start, None),
            Some(start) => {
                let start = finding.day.to_datetime(start);
                let length = finding.end.map(|end| {
                    finding
                        .day
                        .to_datetime(end)
                        .duration_since(start)
                        .as_secs()
                        .rem_euclid(86_400)
                });
                Schedule::once(Moment::on_the_owners_clock(start)).lasting(length.unwrap_or(USUAL_SECONDS))
            }
            None => Schedule::days(finding.day, last_day),
        };
        // Several days with an hour are that hour on the first day, since a notice seldom says that each has it.
        let until =
            (finding.start.is_some() && last_day > finding.day).then(|| cx.say(msg!("scan-until", day = last_day)));
        let notes: Vec<String> = finding
            .reference
            .into_iter()
            .chain(finding.to_bring)
            .chain(until)
            .collect();
        let source: String = fold(source).chars().filter(|c| c.is_alphanumeric()).collect();
        let identity = format!("{source} {} {} {:?}", kind.name(), finding.day, finding.start);
        let item = Item {
            uid: format!("guanjia-{}", secrets::name_for(&identity)),
            place: finding.place,
            note: Some(notes.join("; ")).filter(|note| !note.is_empty()),
            alerts: if kind == Kind::Event {
                calendar::usual_alerts(cx, schedule.is_all_day())
            } else {
                Vec::new()
            },
            schedule: Some(schedule),
            outside: true,
            ..Item::new(kind, finding.title, cx.now().timestamp())
        };
        Self {
            item,
            quote: finding.quote,
            has_wrong_weekday: finding.has_wrong_weekday,
            replaces: None,
            cancels: false,
        }
    }

    /// The row that removes `event`.
    pub(super) fn cancelling(event: Item, quote: String) -> Self {
        Self {
            item: event.clone(),
            quote,
            has_wrong_weekday: false,
            replaces: Some(event),
            cancels: true,
        }
    }

    /// What it would add, and under that the words that it came from.
    pub(super) fn words(&self, cx: &Context) -> String {
        let item = &self.item;
        let first = item
            .schedule
            .as_ref()
            .and_then(|schedule| schedule.first(cx.now().time_zone()));
        let when = first
            .map(|first| wording::span(cx, item, &first))
            .into_iter()
            .chain(wording::repeat(cx, item));
        let shown = Item {
            outside: false,
            note: item.note.as_ref().map(|note| guanjia_messages::text::shorten(note, 80)),
            ..item.clone()
        };
        let mark = if item.kind == Kind::Todo { "📌" } else { "📅" };
        let mut lines = vec![format!("{mark} {}", wording::words(cx, &shown, when))];
        lines.extend((!self.quote.is_empty()).then(|| cx.say(msg!("scan-quote", words = &self.quote))));
        lines.extend(self.has_wrong_weekday.then(|| cx.say(msg!("scan-wrong-weekday"))));
        lines.extend(self.replaces.as_ref().map(|old| {
            cx.say(if self.cancels {
                msg!("scan-cancels", id = old.number())
            } else {
                msg!("scan-replaces", id = old.number())
            })
        }));
        lines
            .iter()
            .map(|line| guanjia_messages::text::visible(line))
            .collect::<Vec<_>>()
            .join("\n   ")
    }

    /// Whether the agenda has something of this name at this time, in any calendar. What came from another notice is a
    /// twin only if it is an event with an hour, since two bills can well be due on one day.
    fn has_a_twin(&self, cx: &Context) -> Result<bool> {
        let Some(first) = self
            .item
            .schedule
            .as_ref()
            .and_then(|schedule| schedule.first(cx.now().time_zone()))
        else {
            return Ok(false);
        };
        let others = Entries::between(
            cx,
            &(first.start..first.start + SignedDuration::from_secs(1)),
            &[self.item.kind],
        )?
        .all;
        let has_an_hour = self.item.kind == Kind::Event && !first.all_day;
        Ok(others.iter().any(|other| {
            let has_the_title = other.title.satisfies(|title| fold(title) == fold(&self.item.title));
            let is_alike = other.occurrence.start == first.start && has_the_title;
            is_alike && (has_an_hour || other.title.source().is_none())
        }))
    }
}

/// The rows of the notice that was last read in a conversation.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Draft {
    pub(super) rows: Vec<Row>,
    /// How many of its items are in the agenda already.
    pub(super) known: usize,
    /// What the owner should know about how it was read.
    pub(super) notes: Vec<String>,
}

impl Draft {
    /// Those of `rows` that the agenda does not have. It fails if there are none at all.
    pub(super) fn of(cx: &Context, rows: Vec<Row>, notes: Vec<String>) -> Result<Self> {
        if rows.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, msg!("scan-nothing", notes = notes)));
        } else if rows.len() > MAX_ROWS {
            return Err(Error::new(ErrorKind::Limit, msg!("scan-too-many", limit = MAX_ROWS)));
        }
        let uids: Vec<&str> = rows.iter().map(|row| row.item.uid.as_str()).collect();
        let stored: HashMap<String, Item> = tables::with_uids(cx.db(), &uids)?
            .into_iter()
            .map(|item| (item.uid.clone(), item))
            .collect();
        let mut draft = Self {
            notes,
            ..Self::default()
        };
        for mut row in rows {
            if row.replaces.is_some() {
                draft.rows.push(row);
                continue;
            }
            let old = stored.get(&row.item.uid);
            // An invitation that is sent again with another time has been moved. A synced calendar hears of that itself.
            let is_moved = |old: &&Item| {
                row.quote.is_empty()
                    && old.calendar.is_none()
                    && !Field::Time.is_same(old, &row.item, cx.now().time_zone())
            };
            row.replaces = old.filter(is_moved).cloned();
            if (old.is_some() && row.replaces.is_none()) || row.has_a_twin(cx)? {
                draft.known += 1;
            } else {
                draft.rows.push(row);
            }
        }
        Ok(draft)
    }

    pub(super) fn load(cx: &Context) -> Result<Self> {
        drafts::load(cx, NAME).ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("scan-no-draft")))
    }

    pub(super) fn save(&self, cx: &Context) -> Result<()> {
        drafts::save(
            cx,
            NAME,
            Some(self).filter(|draft| !draft.rows.is_empty() || draft.known > 0),
        )
    }
}
