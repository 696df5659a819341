//! A [`Draft`]: what is to be planned, and on what terms. The one that was last shown is kept for an hour, so that the
//! owner's next message can adjust it.

use guanjia_agenda::{Item, Times, tables};
use guanjia_engine::Context;
use guanjia_engine::services::drafts;
use guanjia_messages::{Error, Result, msg};
use guanjia_store::ActionId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::NAME;
use super::rules::Rule;
use super::times::{self, LoneHour};
use super::week::Hours;
use crate::agenda::timing::Days;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::agenda) struct Draft {
    /// The days to plan, if the owner named any. Blocks on other days stay where they are.
    pub(in crate::agenda) days: Option<Days>,
    /// The hours to use this once, in place of each todo's own.
    pub(in crate::agenda) hours: Option<Hours>,
    pub(in crate::agenda) on_days_off: bool,
    /// The UIDs of the todos to plan. If there are none, and it does not only mend, every open todo is planned.
    pub(in crate::agenda) only: Vec<String>,
    /// Whether it also takes every todo that has been planned before, and moves even a pinned block out of an event's way.
    pub(in crate::agenda) mends: bool,
    /// Whether the rest of today is left free, except for what is due today.
    pub(in crate::agenda) spares_today: bool,
    /// New todos, which have no number yet, and changed ones. They are stored along with the plan.
    pub(in crate::agenda) todos: Vec<Item>,
    /// New rules for the week, likewise.
    pub(super) rules: Vec<Rule>,
    pub(in crate::agenda) pins: Vec<Pin>,
    /// The wishes that the owner has added, in their words.
    pub(in crate::agenda) said: Vec<String>,
    /// The UIDs of the todos as they were numbered when it was shown.
    pub(super) shown: Vec<String>,
    /// The starts that were offered, if it was a single block.
    pub(super) candidates: Vec<Timestamp>,
    /// The journal's latest action at that time. Any later one, such as accepting the plan, closes the draft.
    latest_action: Option<ActionId>,
}

/// A time that the owner has chosen for a todo.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::agenda) struct Pin {
    /// The todo's UID.
    pub(in crate::agenda) todo: String,
    pub(in crate::agenda) start: Timestamp,
    /// The length of the block, unless it is for all that is left of the todo.
    pub(in crate::agenda) minutes: Option<u32>,
}

impl Pin {
    pub(in crate::agenda) fn whole(todo: &str, start: Timestamp) -> Self {
        Self {
            todo: todo.to_owned(),
            start,
            minutes: None,
        }
    }
}

fn latest_action(cx: &Context) -> Option<ActionId> {
    cx.journal().latest(1).ok()?.pop().map(|action| action.id)
}

impl Draft {
    /// The draft that the owner has just been shown, if there is one.
    pub(in crate::agenda) fn open(cx: &Context) -> Option<Self> {
        let kept: Option<Self> = drafts::is_open(cx, NAME).then(|| drafts::load(cx, NAME)).flatten();
        kept.filter(|draft| draft.latest_action == latest_action(cx))
    }

    pub(super) fn keep(mut self, cx: &Context) -> Result<()> {
        self.latest_action = latest_action(cx);
        drafts::save(cx, NAME, Some(&self))
    }

    pub(super) fn close(cx: &Context) -> Result<()> {
        drafts::save(cx, NAME, None::<&Self>)
    }

    /// The open todos as they would be.
    pub(in crate::agenda) fn open_todos(&self, cx: &Context) -> Result<Vec<Item>> {
        let mut todos = tables::open_todos(cx.db())?;
        for changed in &self.todos {
            match todos.iter_mut().find(|todo| todo.uid == changed.uid) {
                Some(todo) => *todo = changed.clone(),
                None if !changed.is_stored() => todos.push(changed.clone()),
                None => {}
            }
        }
        Ok(todos)
    }

    /// Adds `todo`, or a newer version of it, to those that are stored with the plan.
    pub(in crate::agenda) fn change(&mut self, todo: Item) {
        if !self.only.is_empty() && !self.only.contains(&todo.uid) {
            self.only.push(todo.uid.clone());
        }
        match self.todos.iter_mut().find(|other| other.uid == todo.uid) {
            Some(earlier) => *earlier = todo,
            None => self.todos.push(todo),
        }
    }

    /// Narrows it to the days (下週), the hours (下午) or both that `words` name. A bare weekday is that of the week which
    /// is being planned.
    pub(in crate::agenda) fn narrow_to(&mut self, cx: &Context, words: &str) -> Result<()> {
        let read = times::read(cx, words, LoneHour::Onwards).and_then(|mut all| all.pop().filter(|_| all.is_empty()));
        let today = cx.now().date();
        let first = self.days.map_or(today, |days| days.0.max(today));
        let days = match &read {
            Some(Times {
                days: guanjia_agenda::DaySet::Every,
                ..
            }) => self.days,
            Some(Times {
                days: days @ guanjia_agenda::DaySet::Weekdays(weekdays),
                ..
            }) if weekdays.len() == 1 => first
                .series(jiff::Span::new().days(1))
                .find(|day| days.has(*day, true))
                .map(|day| (day, day)),
            _ => Some(
                cx.time_reader()
                    .days_of_plans(words)
                    .map_err(|error| Error::time(words, error))?,
            ),
        };
        if let Some((_, last)) = days.filter(|days| days.1 < today) {
            return Err(Error::invalid(msg!("plan-past", day = last)));
        }
        self.days = days;
        self.hours = read.and_then(|times| times.hours).or(self.hours);
        Ok(())
    }
}
