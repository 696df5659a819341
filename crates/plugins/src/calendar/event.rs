//! An event of the built-in calendar.

use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::plugin::{Occurrence, TimeRange};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Record};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_store::Json;
use guanjia_when::{Note, Repeat, Schedule, When};
use jiff::ToSpan;
use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

const USUAL_MINUTES: u32 = 60;
const SLACK_SECONDS: i64 = 2 * 86_400;
pub(super) const MAX_ALERT_MINUTES: u32 = 7 * 24 * 60;

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Event {
    pub(super) id: i64,
    pub(super) title: String,
    pub(super) time: Timing,
    pub(super) repeat: Option<Repeat>,
    pub(super) alert_minutes: Option<u32>,
    pub(super) note: Option<String>,
    pub(super) outside: bool,
}

/// When it first happens. Whole days stay those days wherever the owner goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Timing {
    Hours(i64, i64),
    /// The first and the last.
    Days(Date, Date),
}

impl Timing {
    /// What `words` mean for an event. `minutes` is its length if they give none.
    pub(super) fn read(cx: &Context, words: &str, minutes: Option<u32>) -> Result<(Self, Option<Repeat>, Vec<Note>)> {
        let reader = cx.time_reader();
        let unread = |error| Error::time(words, error);
        let Schedule { at, repeat, mut notes } = reader.schedule(words).map_err(unread)?;
        let start = at.timestamp().as_second();
        let has_hour = !notes.contains(&Note::DefaultHour);
        let seconds = match reader.read(words) {
            Ok(When::Date(_) | When::Range { whole_days: true, .. }) => {
                let (first, last) = reader.days_of_plans(words).map_err(unread)?;
                notes.retain(|note| *note == Note::TomorrowIsDawning);
                return Ok((Self::Days(first, last), None, notes));
            }
            Ok(When::Duration { .. }) => return Err(unread(guanjia_when::Error::WrongKind)),
            Ok(When::Range { start, end, .. }) if has_hour => Some(end.duration_since(&start).as_secs()),
            // A repeat keeps only the start of 每週一兩點到三點.
            Ok(When::Repeat { .. }) => ["到", "至", " to ", "-", "~"].iter().find_map(|to| {
                let end = words
                    .rsplit_once(to)
                    .map(|(_, end)| end.trim())
                    .filter(|end| guanjia_when::is_hour_alone(end))?;
                Some(reader.reschedule(end, &at).ok()?.at.duration_since(&at).as_secs()).filter(|seconds| *seconds > 0)
            }),
            _ => None,
        };
        Ok((
            Self::Hours(
                start,
                start + seconds.unwrap_or(i64::from(minutes.unwrap_or(USUAL_MINUTES)) * 60),
            ),
            repeat,
            notes,
        ))
    }
}

impl Record for Event {
    const KIND: &'static str = "event";
    const TABLE: &'static str = "events";
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("event_alerts", "event")];

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(db
            .query_row("SELECT body FROM events WHERE id = ?", [id], |row| row.get(0))
            .optional()?
            .map(|Json(event)| event))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let (first, last) = self.first(cx);
        let row = (
            self.id,
            first - SLACK_SECONDS,
            if self.repeat.is_some() {
                i64::MAX
            } else {
                last + SLACK_SECONDS
            },
            Json(self),
        );
        Ok(cx
            .db()
            .execute("REPLACE INTO events VALUES (?, ?, ?, ?)", row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM events WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.title.clone()
    }

    fn identity(&self) -> String {
        format!("{:?} {}", self.time, self.title)
    }
}

impl Named for Event {
    fn name(&self) -> &str {
        &self.title
    }

    fn is_outside_text(&self) -> bool {
        self.outside
    }
}

impl Event {
    /// Those that may touch `time_range`.
    pub(super) fn near(cx: &Context, (from, to): TimeRange) -> Result<Vec<Self>> {
        let mut query = cx
            .db()
            .prepare("SELECT body FROM events WHERE last >= ? AND first <= ? ORDER BY first, id")?;
        Ok(query
            .query_map((from, to), |row| row.get(0).map(|Json(event)| event))?
            .collect::<Result<_, _>>()?)
    }

    pub(super) fn is_all_day(&self) -> bool {
        matches!(self.time, Timing::Days(..))
    }

    pub(super) fn first(&self, cx: &Context) -> TimeRange {
        match self.time {
            Timing::Hours(start, end) => (start, end),
            Timing::Days(first, last) => schedule::range_of_days(cx, (first, last)),
        }
    }

    /// Its occurrences that end after `from` and start before `to`.
    pub(super) fn within<'a>(&'a self, cx: &'a Context, (from, to): TimeRange) -> impl Iterator<Item = TimeRange> + 'a {
        let (start, end) = self.first(cx);
        let after = move |second: i64| {
            Some(
                self.repeat
                    .as_ref()?
                    .next_after(&cx.zoned(second))?
                    .timestamp()
                    .as_second(),
            )
        };
        let first = if end > from {
            Some(start)
        } else {
            after(from - (end - start))
        };
        std::iter::successors(first, move |at| after(*at))
            .take_while(move |at| *at < to)
            .map(move |at| (at, at + end - start))
    }

    pub(super) fn appointment(&self, cx: &Context, time: TimeRange) -> Occurrence {
        Occurrence {
            title: self.title.clone(),
            calendar: cx.say(msg!("calendar-built-in")),
            time,
            all_day: self.is_all_day(),
            is_busy: !self.is_all_day(),
            outside: self.source(cx),
            mention: Some(Self::mention(self.id)),
        }
    }

    /// Its date, weekday and time, and how it repeats.
    pub(super) fn when(&self, cx: &Context) -> String {
        let once = match self.time {
            Timing::Hours(start, end) => schedule::describe_range(cx, (start, end)),
            Timing::Days(first, last) => schedule::titled(cx, msg!("event-all-day"), Some((first, last))),
        };
        self.repeat
            .iter()
            .map(|repeat| repeat.describe_days(cx.lang()))
            .fold(once, |once, repeat| format!("{once} · {repeat}"))
    }

    /// Moved as `words` say, keeping whatever they leave unsaid.
    pub(super) fn moved(&self, cx: &Context, words: &str) -> Result<Self> {
        let (start, end) = self.first(cx);
        let said = cx.time_reader().read(words);
        let (time, repeat) = match (self.time, said) {
            (Timing::Days(first, last), Ok(When::Date(_))) if self.repeat.is_none() => {
                let day = schedule::days(cx, Some(words))?.map_or(first, |(day, _)| day);
                (
                    Timing::Days(
                        day,
                        day.saturating_add((last.duration_since(first).as_hours() / 24).days()),
                    ),
                    None,
                )
            }
            (_, Ok(When::Repeat { .. })) => {
                Timing::read(cx, words, Some(((end - start) / 60) as u32)).map(|(time, repeat, _)| (time, repeat))?
            }
            (_, said) => {
                let (at, given) = rescheduled(cx, words, start, said.ok())?;
                let retimed = self.repeat.as_ref().map(|repeat| {
                    repeat
                        .retimed(cx.zoned(at).time())
                        .filter(|_| cx.zoned(at).date() == cx.zoned(start).date())
                });
                let repeat = retimed
                    .map(|repeat| repeat.ok_or_else(|| Error::invalid(msg!("event-repeats", id = self.id))))
                    .transpose()?;
                let usual = if self.is_all_day() {
                    i64::from(USUAL_MINUTES) * 60
                } else {
                    end - start
                };
                (Timing::Hours(at, at + given.unwrap_or(usual)), repeat)
            }
        };
        Ok(Self {
            time,
            repeat,
            ..self.clone()
        })
    }
}

/// The new start, and the new length if `words` are a range of hours. 三點到五點 keeps the day, as 三點 does.
fn rescheduled(cx: &Context, words: &str, start: i64, said: Option<When>) -> Result<(i64, Option<i64>)> {
    let first_hour = guanjia_when::prefixes(words)
        .into_iter()
        .find(|prefix| prefix.shape == guanjia_when::Shape::Hour);
    let (words, length) = match (said, first_hour.and_then(|prefix| words.get(..prefix.len))) {
        (
            Some(When::Range {
                start,
                end,
                whole_days: false,
            }),
            Some(hour),
        ) => (hour, Some(end.duration_since(&start).as_secs())),
        _ => (words, None),
    };
    let moved = cx
        .time_reader()
        .reschedule(words, &cx.zoned(start))
        .map_err(|error| Error::time(words, error))?;
    Ok((moved.at.timestamp().as_second(), length))
}

/// Hands each alert that is due to the outbox, once. One that was missed is still given until its event ends.
pub(super) fn post_alerts(cx: &Context) -> Result<()> {
    let now = cx.unix_time();
    let mut due = Vec::new();
    for event in Event::near(cx, (now, now + i64::from(MAX_ALERT_MINUTES) * 60))? {
        let Some(minutes) = event.alert_minutes else { continue };
        for time in event.within(cx, (now, now + i64::from(minutes) * 60 + 1)) {
            let is_given = cx
                .db()
                .prepare("SELECT 1 FROM event_alerts WHERE event = ? AND start = ?")?
                .exists((event.id, time.0))?;
            if !is_given {
                due.push((event.id, time, event.title.clone()));
            }
        }
    }
    if due.is_empty() {
        return Ok(());
    }
    outbox::post(cx, |db| {
        let mut notices = Vec::new();
        for (id, time, title) in due {
            if db.execute("INSERT OR IGNORE INTO event_alerts VALUES (?, ?)", (id, time.0))? > 0 {
                let view = View::default().heading(cx.say(msg!(
                    "event-alert",
                    id = id,
                    title = title,
                    when = schedule::describe_range(cx, time)
                )));
                notices.push(Notice {
                    view,
                    mention: Some(Event::mention(id)),
                    due_at: Some(time.0),
                    ..Notice::default()
                });
            }
        }
        Ok(notices)
    })
}
