//! A reminder, its table, and when it is next due.

use guanjia_engine::chats::Address;
use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::services::schedule;
use guanjia_engine::services::service_report::ServiceReport;
use guanjia_engine::{Context, Record};
use guanjia_messages::{Error, MessageId, Result, View, msg};
use guanjia_store::{Json, rfc3339};
use guanjia_when::text::fold;
use guanjia_when::{Note, Repeat, Shape, show};
use jiff::ZonedDateTime;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use serde::{Deserialize, Serialize};

use super::settings;

/// How long after it was shown a reminder that has ended can still be named by its words.
const LINGERS_SECONDS: i64 = 86_400;

const WAKING: [&str; 8] = ["起床", "闹钟", "叫醒", "早餐", "wake", "get up", "alarm", "breakfast"];
const RINGING: [&str; 7] = ["起床", "闹钟", "叫醒", "时间到", "wake up", "alarm", "time's up"];

/// Times are seconds since the Unix epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reminder {
    pub(super) id: i64,
    pub(super) title: String,
    /// Its only time, or the first that its repeat still owes.
    pub(super) at: i64,
    pub(super) repeat: Option<Repeat>,
    /// One more time, from a snooze.
    pub(super) extra_at: Option<i64>,
    pub(super) created_at: i64,
    pub(super) outside: bool,
    #[serde(default)]
    pub(super) delivery: Delivery,
    /// When the owner last acknowledged it. That ends a one-off.
    #[serde(default)]
    pub(super) done_at: Option<i64>,
}

/// Where and how a reminder is delivered. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Delivery {
    /// The chat that it was set in.
    pub(super) chat: Option<Address>,
    pub(super) rings: bool,
    pub(super) until_done: bool,
}

const SELECT: &str = "SELECT id, title, at, repeat, extra_at, created_at, outside, delivery, done_at FROM reminders";

fn from_row(row: &Row) -> rusqlite::Result<Reminder> {
    let (id, title, at, repeat, extra_at, created_at, outside, Json(delivery), done_at) = row.try_into()?;
    Ok(Reminder {
        id,
        title,
        at,
        repeat: Option::map(repeat, |Json(repeat)| repeat),
        extra_at,
        created_at,
        outside,
        delivery,
        done_at,
    })
}

impl Record for Reminder {
    const KIND: &'static str = "reminder";
    const TABLE: &'static str = "reminders";
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("reminder_deliveries", "reminder")];

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(db
            .query_row(&format!("{SELECT} WHERE id = ?"), [id], from_row)
            .optional()?)
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let repeat = self.repeat.as_ref().map(Json);
        let next = self
            .next(cx)?
            .into_iter()
            .chain(self.next_nudge(cx)?.map(|(at, _)| at))
            .min();
        let row = (
            self.id,
            &self.title,
            self.at,
            repeat,
            self.extra_at,
            self.created_at,
            self.outside,
            next,
            Json(&self.delivery),
            self.done_at,
        );
        Ok(cx
            .db()
            .prepare_cached("REPLACE INTO reminders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM reminders WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.title.clone()
    }

    fn identity(&self) -> String {
        format!("{} {}", self.created_at, self.title)
    }

    fn keep_progress(&mut self, newer: &Self) {
        if newer.done_at > self.done_at {
            self.done_at = newer.done_at;
            self.extra_at = None;
        }
    }
}

impl Named for Reminder {
    fn name(&self) -> &str {
        &self.title
    }

    fn is_outside_text(&self) -> bool {
        self.outside
    }
}

impl Reminder {
    /// Those that are next due at or before `limit`, soonest first.
    pub(super) fn due_by(cx: &Context, limit: i64) -> Result<Vec<Self>> {
        Self::select(cx, "WHERE next_at <= ? ORDER BY next_at, id", [limit])
    }

    pub(super) fn find(cx: &Context, name: &str) -> Result<Self> {
        let recent = "WHERE next_at IS NOT NULL OR id IN
            (SELECT reminder FROM reminder_deliveries WHERE posted_at > ? OR (again IS NOT NULL AND done_at IS NULL))";
        let candidates = || Self::select(cx, recent, [cx.unix_time() - LINGERS_SECONDS]);
        let day = guanjia_when::prefixes(name)
            .into_iter()
            .next()
            .filter(|time| time.shape == Shape::Day);
        let Some((day, words)) = day
            .and_then(|day| name.split_at_checked(day.len))
            .filter(|(_, words)| words.starts_with(['的', '\'']))
        else {
            return lookup::find(cx, name, candidates);
        };
        // 明天的鬧鐘 is one time. It cannot stand for a repeating reminder, all of which would be changed.
        let day = schedule::days(cx, Some(day))?.map(|(first, _)| first);
        let words = words.trim_start_matches('的').trim_start_matches("'s").trim();
        let is_meant = |one: &Self| match fold(words).as_str() {
            "提醒" | "reminder" => true,
            "闹钟" | "alarm" => is_alarm(&one.title),
            words => fold(&one.title).contains(words),
        };
        let that_day = |one: &Self| one.repeat.is_none() && Some(cx.zoned(one.at).date()) == day;
        lookup::only(
            cx,
            name,
            candidates()?
                .into_iter()
                .filter(|one| that_day(one) && is_meant(one))
                .collect(),
        )
    }

    pub(super) fn select(cx: &Context, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        Ok(cx
            .db()
            .prepare(&format!("{SELECT} {clauses}"))?
            .query_map(values, from_row)?
            .collect::<Result<_, _>>()?)
    }

    /// Whether it is an alarm or a timer.
    pub(super) fn is_to_ring(&self) -> bool {
        self.delivery.rings || RINGING.iter().any(|word| fold(&self.title).contains(word))
    }

    pub(super) fn first_after(&self, cx: &Context, after: i64) -> Option<i64> {
        self.scheduled_after(cx, after)
            .into_iter()
            .chain(self.extra_at.filter(|extra| *extra > after))
            .min()
    }

    /// Like [`Reminder::first_after`], leaving out a snooze.
    pub(super) fn scheduled_after(&self, cx: &Context, after: i64) -> Option<i64> {
        if self.at > after {
            return Some(self.at);
        }
        Some(
            self.repeat
                .as_ref()?
                .next_after(&cx.zoned(after))?
                .timestamp()
                .as_second(),
        )
    }
}

/// Whether a reminder with this title is meant to wake someone.
pub(super) fn is_alarm(title: &str) -> bool {
    WAKING.iter().any(|word| fold(title).contains(word))
}

/// `at` as it is stored, unless it has passed.
pub(super) fn in_future(cx: &Context, at: &ZonedDateTime) -> Result<i64> {
    let second = at.timestamp().as_second();
    if second > cx.unix_time() {
        Ok(second)
    } else {
        Err(Error::invalid(msg!("reminder-past", at = at, now = cx.now())))
    }
}

/// A reminder as people, models and scripts see it.
#[derive(Serialize)]
pub(super) struct ReminderJson {
    pub(super) id: i64,
    title: String,
    at: String,
    /// `at` with its weekday, which a model would otherwise work out.
    when: String,
    pub(super) repeat: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
}

impl ReminderJson {
    pub(super) fn new(cx: &Context, reminder: &Reminder, at: i64) -> Self {
        Self {
            id: reminder.id,
            title: reminder.shown_name(cx),
            at: rfc3339(&cx.zoned(at)),
            when: show::moment(&cx.zoned(at), cx.lang()),
            repeat: reminder.repeat.as_ref().map(|repeat| repeat.describe(cx.lang())),
            remarks: Vec::new(),
        }
    }

    /// With its next time, or its last if it has ended.
    pub(super) fn as_it_stands(cx: &Context, reminder: &Reminder) -> Result<Self> {
        Ok(Self::new(cx, reminder, reminder.next(cx)?.unwrap_or(reminder.at)))
    }

    /// A reminder that has just been set, with how its time was read and whether anything will deliver it.
    pub(super) fn just_set(cx: &Context, reminder: &Reminder, notes: &[Note]) -> Result<Self> {
        let mut remarks = schedule::time_notes(cx, notes);
        let later_extra = reminder.extra_at.filter(|extra| {
            reminder
                .next(cx)
                .is_ok_and(|next| next < Some(*extra) && next.is_some())
        });
        remarks.extend(later_extra.map(|at| cx.say(msg!("reminder-also", at = &cx.zoned(at)))));
        let minutes = cx.config().get(settings::INSIST_MINUTES);
        if reminder.delivery.until_done {
            remarks.push(cx.say(msg!("reminder-until-done", minutes = minutes)));
        }
        let warning = match ServiceReport::of(cx.home()) {
            None => Some(msg!("reminder-no-service")),
            Some(_) if !reminder.is_to_ring() => None,
            Some(_) if reminder.delivery.chat.is_some() => Some(msg!("reminder-only-a-message")),
            Some(service) => Some(if service.can_ring {
                msg!("reminder-will-ring")
            } else {
                msg!("reminder-cannot-ring")
            }),
        };
        remarks.extend(warning.map(|warning| cx.say(warning)));
        Ok(Self {
            remarks,
            ..Self::as_it_stands(cx, reminder)?
        })
    }

    pub(super) fn row(&self) -> Vec<String> {
        vec![
            format!("#{}", self.id),
            self.when.clone(),
            self.title.clone(),
            self.repeat.clone().unwrap_or_default(),
        ]
    }

    pub(super) fn line(&self) -> String {
        let repeat = self
            .repeat
            .as_ref()
            .map(|repeat| format!(" · {repeat}"))
            .unwrap_or_default();
        format!("#{} {} · {}{repeat}", self.id, self.title, self.when)
    }

    /// The message `id`, which says what was done, followed by the reminder in full.
    pub(super) fn receipt(&self, cx: &Context, id: MessageId) -> View {
        View::of(cx.say(msg!(id, reminder = self.line())))
            .notes(self.remarks.clone())
            .about([Reminder::mention(self.id)])
    }
}
