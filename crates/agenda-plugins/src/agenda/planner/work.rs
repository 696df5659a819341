//! [`Work`]: an open todo as the planner sees it, with the time that it has had and the blocks that it has.
//!
//! A block counts as worked only once the owner has ticked it off. One that has passed unticked was missed, and its time
//! is planned again.

use std::ops::Range;

use guanjia_agenda::{Item, ItemId, Kind, Occurrence, Priority, tables};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::UnixTime;
use guanjia_when::text::fold;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::estimate::Estimator;
use crate::agenda::views::wording;
use crate::agenda::{find, timing};

/// Work that takes no longer than this is not split, unless the owner wishes otherwise.
const WHOLE_MINUTES: u32 = 60;
const SHORTEST_MINUTES: u32 = 30;

/// A block and its time.
#[derive(Clone)]
pub(super) struct Timed {
    pub(super) item: Item,
    pub(super) time: Occurrence,
}

impl Timed {
    pub(super) fn of(cx: &Context, item: Item) -> Option<Self> {
        let time = item.schedule.as_ref()?.first(cx.now().time_zone())?;
        Some(Self { item, time })
    }

    /// The blocks of the todo with this UID, earliest first.
    pub(super) fn blocks_of(cx: &Context, todo: &str) -> Result<Vec<Self>> {
        Ok(tables::blocks_of(cx.db(), todo)?
            .into_iter()
            .filter_map(|block| Self::of(cx, block))
            .collect())
    }

    pub(super) fn range(&self) -> Range<Timestamp> {
        self.time.start..self.time.end
    }

    pub(super) fn minutes(&self) -> u32 {
        self.time.end.duration_since(self.time.start).as_mins() as u32
    }

    pub(super) fn day(&self, cx: &Context) -> Date {
        wording::zoned(cx, self.time.start).date()
    }

    pub(super) fn is_pinned(&self) -> bool {
        self.item.block.as_ref().is_none_or(|block| block.is_pinned)
    }
}

pub(super) struct Work {
    pub(super) todo: Item,
    /// How long it takes in all, or each time for a habit.
    pub(super) minutes: u32,
    /// The first instant at which it is late.
    pub(super) deadline: Option<Timestamp>,
    /// The blocks that were ticked off.
    pub(super) worked: Vec<Timed>,
    pub(super) has_missed: bool,
    /// The blocks that are under way or to come. An event of the owner's own with the todo's title counts as a pinned one.
    pub(super) coming: Vec<Timed>,
}

impl Work {
    /// The work of `todos`. A shopping list's items are left out unless they have an estimate.
    pub(super) fn of(cx: &Context, todos: Vec<Item>) -> Result<Vec<Self>> {
        let now = cx.now().timestamp();
        let estimator = todos
            .iter()
            .any(|todo| todo.minutes.is_none())
            .then(|| Estimator::load(cx))
            .transpose()?;
        let events = tables::near(cx.db(), &(now..Timestamp::MAX))?.into_iter();
        let events: Vec<(String, Timed)> = events
            .filter(|event| event.takes_up_time() && event.block.is_none() && !event.repeats())
            .filter_map(|event| {
                Some((
                    fold(&event.title),
                    Timed::of(cx, event).filter(|event| event.time.end > now)?,
                ))
            })
            .collect();
        let mut all = Vec::new();
        for todo in todos {
            if todo.minutes.is_none() && todo.list.as_deref().is_some_and(guanjia_understand::is_shopping) {
                continue;
            }
            let mut blocks = Timed::blocks_of(cx, &todo.uid)?;
            // The earlier blocks of a repeat were for the times of it that are finished.
            blocks.retain(|block| !todo.repeats() || Some(block.item.created_at) >= todo.acknowledged_at);
            let (worked, open): (Vec<_>, Vec<_>) = blocks.into_iter().partition(|block| block.time.is_finished);
            let (mut coming, missed): (Vec<_>, Vec<_>) = open.into_iter().partition(|block| block.time.end > now);
            let title = fold(&todo.title);
            coming.extend(
                events
                    .iter()
                    .filter(|(other, _)| *other == title)
                    .map(|(_, event)| event.clone()),
            );
            let due = find::current(cx, &todo)?.filter(|_| todo.wishes.times_a_week.is_none());
            let end_of = |due: Occurrence| {
                if due.all_day {
                    timing::range_of(cx, wording::days_of(cx, &due)).end
                } else {
                    due.start
                }
            };
            all.push(Self {
                minutes: todo
                    .minutes
                    .or(estimator.as_ref().map(|estimator| estimator.guess(&todo)))
                    .unwrap_or_default(),
                deadline: due.map(end_of),
                has_missed: !missed.is_empty(),
                worked,
                coming,
                todo,
            });
        }
        Ok(all)
    }

    pub(super) fn is_habit(&self) -> bool {
        self.todo.wishes.times_a_week.is_some()
    }

    /// Whether the planner has been given it before.
    pub(super) fn is_planned(&self) -> bool {
        self.has_missed
            || self
                .coming
                .iter()
                .chain(&self.worked)
                .any(|block| block.item.block.is_some())
    }

    /// The minutes that have not been worked.
    pub(super) fn minutes_left(&self) -> u32 {
        let worked = self.worked.iter().filter(|_| !self.is_habit()).map(Timed::minutes);
        self.minutes.saturating_sub(worked.sum())
    }

    pub(super) fn shortest_minutes(&self) -> u32 {
        let usual = if self.is_habit() || self.minutes <= WHOLE_MINUTES {
            self.minutes
        } else {
            SHORTEST_MINUTES
        };
        self.todo
            .wishes
            .shortest_minutes
            .filter(|_| !self.is_habit())
            .unwrap_or(usual)
            .min(self.minutes)
    }

    /// The first day on which it can be done. A short chore that repeats is done on its own day.
    pub(super) fn first_day(&self, cx: &Context) -> Option<Date> {
        let own_day = self
            .deadline
            .filter(|_| self.todo.repeats() && self.minutes <= WHOLE_MINUTES);
        let own_day = own_day.map(|end| cx.zoned(UnixTime::from(end) - SignedDuration::from_secs(1)).date());
        own_day.max(self.todo.wishes.not_before)
    }

    /// The days on which a habit has been done.
    pub(super) fn days_done(&self, cx: &Context) -> Result<Vec<Date>> {
        let completions = tables::Completion::of(cx.db(), &self.todo)?;
        let mut days: Vec<Date> = completions.iter().map(|completion| completion.wall.date()).collect();
        days.extend(self.worked.iter().map(|block| block.day(cx)));
        days.sort_unstable();
        days.dedup();
        Ok(days)
    }

    /// When it is wanted, which orders the queue for time: by its deadline, or else in days by its priority.
    pub(super) fn urgency(&self, cx: &Context) -> (Timestamp, Priority, ItemId) {
        let days = match self.todo.priority {
            _ if self.is_habit() => 7,
            Priority::High => 3,
            Priority::Medium => 14,
            Priority::Low => 60,
        };
        let by_priority = cx.now().timestamp() + jiff::SignedDuration::from_hours(24 * days);
        (self.deadline.unwrap_or(by_priority), self.todo.priority, self.todo.id)
    }
}

/// The number and the title of `todo`, or its title alone if it is not stored yet.
pub(super) fn name(cx: &Context, todo: &Item) -> String {
    let title = wording::title(cx, todo);
    if todo.is_stored() {
        format!("#{} {title}", todo.number())
    } else {
        title
    }
}

/// The stored todo with this UID, if it is still open.
pub(super) fn open_todo<'a>(todos: &'a [Item], uid: &str) -> Option<&'a Item> {
    todos.iter().find(|todo| todo.kind == Kind::Todo && todo.uid == uid)
}
