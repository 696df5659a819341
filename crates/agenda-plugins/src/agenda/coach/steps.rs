//! Turns the steps that a model has drafted into todos on the planner's [`Draft`]. A step's times count only if they are
//! the owner's own words, and a step that stands for an open todo makes no second one.

use guanjia_agenda::{DaySet, Item, ItemNumber, Kind, Schedule, tables};
use guanjia_engine::Context;
use guanjia_messages::{Result, msg};
use guanjia_when::When;
use guanjia_when::text::fold;
use jiff::ToSpan;
use serde::Deserialize;

use super::planning::line;
use crate::agenda::planner::draft::{Draft, Pin};
use crate::agenda::planner::times::{self, LoneHour};
use crate::agenda::planner::wishes;
use crate::agenda::records;
use crate::agenda::views::wording;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    pub(super) title: String,
    pub(super) minutes: u32,
    /// The number of the open todo that it is, or is a part of.
    todo: ItemNumber,
    at: String,
    times: String,
    not_before: String,
    deadline: String,
    is_independent: bool,
    pub(super) how_to_start: String,
    pub(super) done_means: String,
}

/// What the owner has asked of the plan as a whole, as the model copied it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Terms {
    days: String,
    hours: String,
    deadline: String,
    on_days_off: bool,
    wishes: Vec<String>,
}

/// A draft in the making.
pub(super) struct Builder<'a> {
    cx: &'a Context<'a>,
    /// The owner's messages.
    said: &'a [String],
    pub(super) draft: Draft,
    /// What the owner is told of how their words were taken.
    pub(super) assumptions: Vec<String>,
}

impl<'a> Builder<'a> {
    /// Begins with the days and hours of the `earlier` draft, if this one revises it.
    pub(super) fn new(cx: &'a Context<'a>, said: &'a [String], earlier: Option<&Draft>) -> Self {
        let mut draft = Draft::default();
        if let Some(earlier) = earlier {
            (draft.days, draft.hours) = (earlier.days, earlier.hours);
            draft.said.clone_from(&earlier.said);
        }
        Self {
            cx,
            said,
            draft,
            assumptions: Vec::new(),
        }
    }

    fn note_unread(&mut self, words: &str) {
        self.assumptions
            .push(self.cx.say(msg!("plan-unread", words = line(words))));
    }

    /// `words`, if the owner has said them.
    fn owners<'w>(&self, words: &'w str) -> Option<&'w str> {
        let is_said =
            |words: &&str| !words.is_empty() && self.said.iter().any(|message| fold(message).contains(&fold(words)));
        Some(words.trim()).filter(is_said)
    }

    /// The due date that `words` give. A bare weekday is that of the week which is being planned.
    fn deadline(&mut self, words: &str) -> Option<Schedule> {
        let words = Some(words.trim()).filter(|words| !words.is_empty())?;
        let Some(due) = self
            .cx
            .time_reader()
            .deadline(words)
            .ok()
            .filter(|due| due.date >= self.cx.now().date())
        else {
            self.note_unread(words);
            return None;
        };
        let day = words.trim_start_matches("by ").trim_end_matches(['前', '以', '之']);
        let read = times::read(self.cx, day, LoneHour::Onwards).unwrap_or_default();
        let is_weekday = read.iter().any(|times| matches!(times.days, DaySet::Weekdays(_)));
        let first = self.draft.days.map_or(due.date, |days| days.0);
        let date = due.date.series(7.days()).find(|day| !is_weekday || *day >= first)?;
        // The days to work on it are of no use if they all come after it.
        self.draft.days = self.draft.days.filter(|days| days.0 <= date);
        Some(Schedule::due(date, due.time, None))
    }

    pub(super) fn add(&mut self, terms: &Terms, steps: &[Step], is_timed: bool) -> Result<()> {
        self.draft.on_days_off = terms.on_days_off;
        for words in [terms.days.trim(), terms.hours.trim()] {
            if !words.is_empty() && self.draft.narrow_to(self.cx, words).is_err() {
                self.note_unread(words);
            }
        }
        let shared = self.deadline(&terms.deadline);
        if let Some(due) = shared.as_ref().and_then(|due| due.first(self.cx.now().time_zone())) {
            self.assumptions.push(
                self.cx
                    .say(msg!("plan-deadline", day = wording::days_of(self.cx, &due).0)),
            );
        }
        let open = tables::open_todos(self.cx.db())?;
        let mut todos: Vec<Item> = Vec::new();
        for step in steps {
            let is_it = |todo: &&Item| todo.number() == step.todo || fold(&todo.title) == fold(step.title.trim());
            let known = open.iter().find(is_it);
            match known.and_then(|known| todos.iter_mut().find(|todo| todo.uid == known.uid)) {
                Some(todo) if known.is_some_and(|known| known.minutes.is_none()) => {
                    todo.minutes = todo.minutes.map(|sum| sum + step.minutes)
                }
                Some(_) => {}
                None => todos.push(self.todo_for(step, known, todos.last(), is_timed)),
            }
        }
        for position in 0..todos.len() {
            // A todo that another waits for is bound by that one's deadline, and needs none of its own.
            let is_awaited = todos
                .iter()
                .any(|other| other.wishes.after.as_ref() == Some(&todos[position].uid));
            if todos[position].schedule.is_none() && !is_awaited {
                todos[position].schedule.clone_from(&shared);
            }
        }
        // The hours of a step with a fixed time are no limit on where it goes if that time is taken.
        self.draft.hours = self.draft.hours.filter(|_| self.draft.pins.is_empty());
        self.draft.only = todos.iter().map(|todo| todo.uid.clone()).collect();
        self.draft.todos = todos.into_iter().filter(|todo| !open.contains(todo)).collect();
        self.add_wishes(terms)
    }

    fn todo_for(&mut self, step: &Step, known: Option<&Item>, previous: Option<&Item>, is_timed: bool) -> Item {
        let cx = self.cx;
        let mut todo = known.cloned().unwrap_or_else(|| Item {
            uid: records::new_uid(),
            note: Some(step.notes(cx).join(" / ")).filter(|_| is_timed),
            ..Item::new(Kind::Todo, line(&step.title), cx.now().timestamp())
        });
        todo.minutes = todo.minutes.or(Some(step.minutes));
        if let Some(previous) = previous.filter(|_| !step.is_independent && todo.wishes.after.is_none()) {
            todo.wishes.after = Some(previous.uid.clone());
        }
        if let Some(due) = self
            .owners(&step.deadline)
            .filter(|_| !todo.repeats())
            .and_then(|words| self.deadline(words))
        {
            todo.schedule = Some(due);
        }
        if let Some(words) = self.owners(&step.not_before) {
            match cx.time_reader().days_of_plans(words) {
                Ok((day, _)) => todo.wishes.not_before = Some(day),
                Err(_) => self.note_unread(words),
            }
        }
        if let Some(words) = self.owners(&step.times) {
            match times::read(cx, words, LoneHour::Onwards) {
                Some(times) => todo.wishes.times = times,
                None => self.note_unread(words),
            }
        }
        if let Some(Ok(When::DateTime(at))) = self.owners(&step.at).map(|words| cx.time_reader().read(words)) {
            self.draft.pins.push(Pin::whole(&todo.uid, at.timestamp()));
        }
        todo
    }

    /// Adds the wishes that code finds in the owner's messages, and reports those that only the model found.
    fn add_wishes(&mut self, terms: &Terms) -> Result<()> {
        for message in [self.said, &self.draft.said].concat() {
            wishes::hear(self.cx, &mut self.draft, &message)?;
        }
        for wish in terms
            .wishes
            .iter()
            .filter_map(|wish| self.owners(wish))
            .collect::<Vec<_>>()
        {
            for words in wishes::hear(self.cx, &mut self.draft, wish)?.unread {
                self.assumptions
                    .push(self.cx.say(msg!("wish-unread", words = line(&words))));
            }
        }
        Ok(())
    }
}

impl Step {
    /// How to start it, and what counts as done.
    pub(super) fn notes(&self, cx: &Context) -> Vec<String> {
        vec![
            cx.say(msg!("plan-start", words = line(&self.how_to_start))),
            cx.say(msg!("plan-done", words = line(&self.done_means))),
        ]
    }
}
