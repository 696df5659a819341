//! A [`Link`]: all that is known of one record in an account, and of the item that it stands for.

use guanjia_agenda::sync::Piece;
use guanjia_agenda::{Field, Item, ItemId, Kind};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::{Id, Json, UnixTime};
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use crate::agenda::calendar::sources::Calendar;

/// One version of a record, as its account gave it. A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::agenda) struct Version {
    /// What the account calls the record within its calendar.
    pub(super) href: String,
    /// Its ETag.
    pub(super) tag: String,
    /// iCalendar or JSON, whole, so that what this program does not model survives a write.
    pub(super) text: String,
}

/// What has been fetched and not yet merged. A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum News {
    Changed(Version),
    Gone,
}

/// A request that may have reached the account. It is stored first, so that its effect is recognised as our own if the
/// reply is lost. A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Intent {
    Write(Box<Item>),
    Delete,
}

/// Why a link waits for the owner. A stored format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Hold {
    /// It is one of many that have gone from the account.
    DeleteHere,
    /// It is one of many that have gone from the agenda.
    DeleteThere,
    /// Sending it could mail its guests.
    MailsGuests,
}

/// The part of the agenda that a record stands for. A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Source {
    pub(super) item: ItemId,
    pub(super) kind: Kind,
    pub(super) piece: Piece,
    /// The list that a todo was on. It stays in its account's list for as long as it stays on this one.
    pub(super) list: Option<String>,
    pub(super) is_block: bool,
}

impl Source {
    pub(super) fn of(item: &Item, piece: Piece) -> Self {
        Self {
            item: item.id,
            kind: item.kind,
            piece,
            list: item.list.clone(),
            is_block: item.block.is_some(),
        }
    }
}

/// What has to be sent for the account to match the agenda.
pub(super) enum Need {
    Create(Item),
    Update(Item, Vec<Field>),
    Delete,
}

impl Need {
    /// Whether guests would hear of it. Alerts and free time are the owner's own affair.
    pub(super) fn concerns_guests(&self) -> bool {
        match self {
            Self::Update(_, fields) => fields.iter().any(|field| !matches!(field, Field::Alerts | Field::Busy)),
            Self::Create(_) | Self::Delete => true,
        }
    }
}

/// A stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Link {
    /// Its row, once it has been saved.
    #[serde(skip)]
    pub(super) id: Option<Id<Link>>,
    /// Whether the owner has said yes to what would hold it. Only [`approve`] stores this.
    #[serde(skip)]
    pub(super) is_approved: bool,
    pub(super) calendar: Id<Calendar>,
    /// `None` for a record that has no item, such as one that cannot be read.
    pub(super) source: Option<Source>,
    /// The UID by which the record is recognised when it first comes back from the account.
    pub(super) uid: String,
    /// The UID that feeds of the same calendar give it.
    pub(super) public_uid: Option<String>,
    /// The account's version when the two sides last agreed.
    pub(super) there: Option<Version>,
    /// Our record at that time.
    pub(super) agreed: Option<Item>,
    /// The last version of a record that was deleted, from which an undo makes it again.
    pub(super) former: Option<Version>,
    pub(super) news: Option<News>,
    pub(super) intent: Option<Intent>,
    /// Whether there is a [`Need`], and whether that is to delete.
    pub(super) waiting: Option<Waiting>,
    pub(super) hold: Option<Hold>,
    pub(super) has_guests: bool,
    /// Why it could not be read or sent.
    pub(super) problem: Option<String>,
}

/// A stored format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Waiting {
    Write,
    Delete,
}

impl Link {
    /// The links that `clauses` select. The clauses are the program's own text.
    pub(super) fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached(&format!("SELECT id, is_approved, body FROM sync_links {clauses}"))?;
        let links = query.query_map(values, |row| {
            Ok(Self {
                id: row.get(0)?,
                is_approved: row.get(1)?,
                ..row.get::<_, Json<Self>>(2)?.0
            })
        })?;
        Ok(links.collect::<Result<_, _>>()?)
    }

    /// The rows of the links that `clauses` select, for going through more of them than should be in memory at once.
    pub(super) fn ids(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Id<Self>>> {
        let mut query = db.prepare_cached(&format!("SELECT id FROM sync_links {clauses}"))?;
        Ok(query.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    pub(super) fn of_item(db: &Connection, item: ItemId) -> Result<Vec<Self>> {
        Self::select(db, "WHERE item = ? ORDER BY tag IS NULL, id", [item])
    }

    /// The version that the account was last seen to have.
    pub(super) fn latest(&self) -> Option<&Version> {
        match &self.news {
            Some(News::Changed(version)) => Some(version),
            Some(News::Gone) => None,
            None => self.there.as_ref(),
        }
    }

    /// What has to be sent if `record` is what the agenda now has for it.
    pub(super) fn need(&self, cx: &Context, record: Option<Item>) -> Option<Need> {
        self.source.as_ref()?;
        let Some(record) = record else {
            return self.there.as_ref().map(|_| Need::Delete);
        };
        let changed = |agreed| Field::changed(agreed, &record, cx.now().time_zone());
        match (&self.there, self.agreed.as_ref().map(changed)) {
            // This also leaves alone a reminder's copy that the owner has deleted, until the reminder changes.
            (_, Some(fields)) if fields.is_empty() => None,
            (Some(_), Some(fields)) => Some(Need::Update(record, fields)),
            _ => Some(Need::Create(record)),
        }
    }

    /// Notes that the account no longer has the record.
    pub(super) fn bury(&mut self) {
        self.former = self.there.take().or(self.former.take());
        self.agreed = None;
        self.intent = None;
    }

    /// The title under which the owner knows it.
    pub(super) fn title(&self) -> &str {
        self.agreed.as_ref().map_or("", |agreed| &agreed.title)
    }

    /// Stores it. One that has been deleted meanwhile, with its calendar, stays deleted.
    pub(super) fn save(&mut self, cx: &Context) -> Result<()> {
        let known = self.latest().or(self.there.as_ref()).or(self.former.as_ref());
        let row = (
            self.id,
            self.calendar,
            self.source.as_ref().map(|source| source.item),
            known.map(|version| &version.href),
            &self.uid,
            &self.public_uid,
            self.latest().map(|version| &version.tag),
            self.news
                .as_ref()
                .map(|news| if *news == News::Gone { "gone" } else { "changed" }),
            self.waiting
                .map(|what| if what == Waiting::Delete { "delete" } else { "write" }),
            self.hold.map(Json),
            &self.problem,
            cx.unix_time(),
            Json(&*self),
        );
        let sql = match self.id {
            None => "INSERT INTO sync_links VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, 0, 0)",
            Some(_) => {
                "UPDATE sync_links SET calendar = ?2, item = ?3, href = ?4, uid = ?5, public_uid = ?6, tag = ?7, news = ?8,
                    waiting = ?9, hold = ?10, problem = ?11, saved_at = ?12, body = ?13 WHERE id = ?1"
            }
        };
        cx.db().prepare_cached(sql)?.execute(row)?;
        self.id = self.id.or(Some(Id::new(cx.db().last_insert_rowid())));
        Ok(())
    }

    pub(super) fn delete(&self, db: &Connection) -> Result<()> {
        db.execute("DELETE FROM sync_links WHERE id = ?", [self.id])?;
        Ok(())
    }

    /// Stores whether the owner has said yes to what would hold it.
    pub(super) fn approve(&self, db: &Connection, is_approved: bool) -> Result<()> {
        db.prepare_cached("UPDATE sync_links SET is_approved = ? WHERE id = ?")?
            .execute((is_approved, self.id))?;
        Ok(())
    }
}

/// Deletes the links of calendars that are gone, and those of records that have been gone on both sides since `before`.
pub(super) fn drop_unused(db: &Connection, before: UnixTime) -> Result<()> {
    let sql = "DELETE FROM sync_links WHERE calendar NOT IN (SELECT id FROM calendars)
        OR (tag IS NULL AND news IS NULL AND saved_at < ? AND NOT EXISTS (SELECT 1 FROM items WHERE id = item))";
    db.execute(sql, [before])?;
    Ok(())
}
