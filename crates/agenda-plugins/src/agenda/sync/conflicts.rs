//! What lost when both sides had changed the same thing. It is kept, so that the owner can have it after all.

use guanjia_agenda::sync::{Conflict, Piece};
use guanjia_agenda::{Exception, Field, Item, ItemId, Priority};
use guanjia_engine::Context;
use guanjia_messages::{Result, msg, text};
use guanjia_store::{Id, Json, UnixTime};
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use crate::agenda::calendar::sources::Calendar;
use crate::agenda::views::wording;

const MOST_CHARS_SHOWN: usize = 80;

/// A stored format.
#[derive(Serialize, Deserialize)]
pub(super) enum Lost {
    /// One side's value of a field.
    Value(Box<Conflict>),
    /// Its deletion here, to an edit in the account.
    RemovalHere,
    /// Its deletion in the account, to an edit here.
    RemovalThere,
}

/// A stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct Disagreement {
    /// Its number, once it is stored.
    #[serde(default)]
    pub(super) id: Id<Disagreement>,
    calendar: String,
    pub(super) item: ItemId,
    pub(super) piece: Piece,
    /// The record as it was settled.
    pub(super) kept: Item,
    pub(super) lost: Lost,
}

impl Disagreement {
    pub(super) fn new(calendar: &Calendar, item: &Item, piece: Piece, kept: Item, lost: Lost) -> Self {
        Self {
            id: Id::default(),
            calendar: calendar.name.clone(),
            item: item.id,
            piece,
            kept,
            lost,
        }
    }

    pub(super) fn store(&self, cx: &Context) -> Result<()> {
        cx.db().execute(
            "INSERT INTO sync_conflicts (at, body) VALUES (?, ?)",
            (cx.unix_time(), Json(self)),
        )?;
        Ok(())
    }

    /// Those that `clauses` select. The clauses are the program's own text.
    pub(super) fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare(&format!("SELECT id, body FROM sync_conflicts {clauses}"))?;
        let all = query.query_map(values, |row| {
            Ok(Self {
                id: row.get(0)?,
                ..row.get::<_, Json<Self>>(1)?.0
            })
        })?;
        Ok(all.collect::<Result<_, _>>()?)
    }

    /// What happened, and how to have the other version.
    pub(super) fn words(&self, cx: &Context) -> String {
        cx.read_outside(cx.say(msg!("calendar-as-source", name = &self.calendar)));
        let message = match &self.lost {
            Lost::Value(conflict) => msg!(
                "sync-conflict",
                kept = value(cx, &self.kept, conflict.field),
                other = value(cx, &conflict.other, conflict.field),
                side = if conflict.is_ours_kept { "here" } else { "there" }
            ),
            Lost::RemovalHere => msg!("sync-conflict-removed-here"),
            Lost::RemovalThere => msg!("sync-conflict-removed-there"),
        };
        let item = format!("#{} {}", self.item.number(), self.kept.title);
        cx.say(
            message
                .with("item", item)
                .with("name", &self.calendar)
                .with("number", self.id),
        )
    }
}

/// The value of one field of `record`, in words.
fn value(cx: &Context, record: &Item, field: Field) -> String {
    let zone = cx.now().time_zone();
    let schedule = record.schedule.as_ref();
    let words = match field {
        Field::Title => Some(record.title.clone()),
        Field::Place => record.place.clone(),
        Field::Note => record.note.clone(),
        Field::Time => schedule
            .and_then(|schedule| schedule.without_exceptions().first(zone))
            .map(|first| {
                let parts = [Some(wording::span(cx, record, &first)), wording::repeat(cx, record)];
                parts.into_iter().flatten().collect::<Vec<_>>().join(wording::DOT)
            }),
        Field::Alerts => schedule.and_then(|schedule| wording::alerts(cx, record, &schedule.first(zone)?)),
        Field::Busy => Some(cx.say(if record.takes_up_time() {
            msg!("sync-value-busy")
        } else {
            msg!("sync-value-free")
        })),
        Field::Done => Some(cx.say(if record.done_at.is_some() {
            msg!("sync-value-done")
        } else {
            msg!("sync-value-open")
        })),
        Field::Priority => Some(cx.say(match record.priority {
            Priority::High => msg!("sync-value-high"),
            Priority::Medium => msg!("sync-value-medium"),
            Priority::Low => msg!("sync-value-low"),
        })),
        Field::Occurrence(slot) => schedule.map(|schedule| {
            let when = wording::range(cx, &schedule.occurrence_at(slot, zone));
            match schedule.exception_at(slot) {
                Some(Exception::Skipped) => cx.say(msg!("sync-value-skipped", when = when)),
                _ => wording::words(cx, &record.as_on(slot), vec![when]),
            }
        }),
    };
    words.map_or_else(
        || cx.say(msg!("sync-value-none")),
        |words| text::shorten(&words, MOST_CHARS_SHOWN),
    )
}

pub(super) fn drop_older(db: &Connection, before: UnixTime) -> Result<()> {
    db.execute("DELETE FROM sync_conflicts WHERE at < ?", [before])?;
    Ok(())
}
