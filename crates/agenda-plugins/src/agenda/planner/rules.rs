//! A [`Rule`]: something that the owner has said of their week. It is kept, and outranks the settings.

use guanjia_agenda::Times;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Context, Record, Run};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::{Id, Json};
use guanjia_when::show;
use guanjia_when::text::fold;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::times;

const MAX_RULES: usize = 100;

/// The two kinds of hours. A stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::agenda) enum Area {
    Work,
    Home,
}

impl Area {
    fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Home => "home",
        }
    }
}

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::agenda) enum Rule {
    /// When the todos of an area are done.
    Hours { area: Area, times: Vec<Times> },
    /// When the todos of one list are done.
    ListHours { list: String, times: Vec<Times> },
    /// The area that a list belongs to.
    ListArea { list: String, area: Area },
    /// A meal or a standing commitment. With no title, it is only time to be kept free.
    Busy { title: String, times: Vec<Times> },
    /// The minutes that are kept free around events and blocks.
    Gap(u32),
    /// The most minutes of work in a day, whatever the deadlines.
    Daily(u32),
}

impl Rule {
    /// Whether this rule takes the place of `earlier`.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Hours { area, .. }, Self::Hours { area: other, .. }) => area == other,
            (Self::ListHours { list, .. }, Self::ListHours { list: other, .. })
            | (Self::ListArea { list, .. }, Self::ListArea { list: other, .. }) => fold(list) == fold(other),
            (
                Self::Busy { title, times },
                Self::Busy {
                    title: other,
                    times: before,
                },
            ) if !title.is_empty() => {
                let days = |times: &[Times]| times.iter().map(|one| one.days.clone()).collect::<Vec<_>>();
                fold(title) == fold(other) && days(times) == days(before)
            }
            (Self::Gap(_), Self::Gap(_)) | (Self::Daily(_), Self::Daily(_)) => true,
            _ => self == earlier,
        }
    }

    pub(super) fn words(&self, cx: &Context) -> String {
        let length = |minutes: &u32| show::duration(i64::from(*minutes) * 60, cx.lang());
        cx.say(match self {
            Self::Hours { area, times } => msg!("rule-hours", area = area.name(), times = times::words(cx, times)),
            Self::ListHours { list, times } => msg!("rule-list-hours", list = list, times = times::words(cx, times)),
            Self::ListArea { list, area } => msg!("rule-list-area", list = list, area = area.name()),
            Self::Busy { title, times } if title.is_empty() => msg!("rule-free", times = times::words(cx, times)),
            Self::Busy { title, times } => msg!("rule-busy", title = title, times = times::words(cx, times)),
            Self::Gap(minutes) => msg!("rule-gap", length = length(minutes)),
            Self::Daily(minutes) => msg!("rule-daily", length = length(minutes)),
        })
    }

    /// Stores it in place of the rules that it replaces.
    pub(super) fn store(self, run: &mut Run) -> Result<()> {
        let (replaced, others): (Vec<_>, Vec<_>) = StoredRule::all(run.db())?
            .into_iter()
            .partition(|stored| self.replaces(&stored.rule));
        if others.len() >= MAX_RULES {
            return Err(Error::new(ErrorKind::Limit, msg!("rule-too-many", limit = MAX_RULES)));
        }
        for stored in &replaced {
            run.remove(stored)?;
        }
        let id = run.new_id::<StoredRule>()?;
        run.add(&StoredRule { id, rule: self })
    }
}

/// A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredRule {
    pub(super) id: Id<Self>,
    pub(super) rule: Rule,
}

impl StoredRule {
    /// All of them, oldest first.
    pub(super) fn all(db: &Connection) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached("SELECT body FROM week_rules ORDER BY id")?;
        let rows = query.query_map([], |row| row.get::<_, Json<Self>>(0).map(|body| body.0))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

impl Record for StoredRule {
    const KIND: &'static str = "week_rule";
    const TABLE: &'static str = "week_rules";

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        let body = db.query_row("SELECT body FROM week_rules WHERE id = ?", [id], |row| {
            row.get::<_, Json<Self>>(0)
        });
        Ok(body.optional()?.map(|body| body.0))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        Ok(cx
            .db()
            .execute("REPLACE INTO week_rules VALUES (?, ?)", (self.id, Json(self)))
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM week_rules WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        match &self.rule {
            Rule::Hours { area, .. } => area.name().to_owned(),
            Rule::ListHours { list, .. } | Rule::ListArea { list, .. } => list.clone(),
            Rule::Busy { title, .. } => title.clone(),
            Rule::Gap(minutes) | Rule::Daily(minutes) => format!("{minutes} min"),
        }
    }

    fn identity(&self) -> String {
        format!("{:?}", self.rule)
    }
}
