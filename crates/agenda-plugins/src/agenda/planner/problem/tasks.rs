//! The tasks of a problem: one for each todo, and one for each week of a habit.

use std::ops::Range;

use guanjia_agenda::Priority;
use guanjia_agenda::planning::{Quarter, Span, Task};
use guanjia_engine::services::schedule::{each_day, week_of};
use guanjia_messages::Result;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};

use crate::agenda::planner::work::{Timed, Work};
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::wording;

use super::grid::quarters;
use super::{Builder, Part, SPARE_DAYS, USUAL_DAYS, dates_of};

const LONGEST_MINUTES: u32 = 120;

impl Builder<'_> {
    pub(super) fn is_due_today(&self, work: &Work) -> bool {
        let today = range_of(self.cx, (self.horizon.0, self.horizon.0));
        work.deadline
            .is_some_and(|deadline| deadline > self.cx.now().timestamp() && deadline <= today.end)
    }

    fn span_of(&self, days: Days) -> Span {
        self.grid.around(&range_of(self.cx, days))
    }

    pub(super) fn add_all(&mut self, works: &[Work]) -> Result<()> {
        let mut placed: Vec<(Option<usize>, Vec<Range<Timestamp>>)> = Vec::new();
        for (position, work) in works.iter().enumerate() {
            let (movable, fixed) = self.settle(position, work);
            if work.is_habit() {
                self.add_habit(position, work, &movable, &fixed)?;
                placed.push((None, fixed));
                continue;
            }
            let mut task = self.task_for(work, &fixed);
            let is_first = |other: &Work| Some(&other.todo.uid) == work.todo.wishes.after.as_ref();
            let first = work
                .todo
                .wishes
                .after
                .as_ref()
                .and_then(|_| works[..position].iter().position(is_first));
            if let Some((Some(first), its_fixed)) = first.map(|first| &placed[first]) {
                let ends = its_fixed.iter().map(|range| self.grid.ceil(range.end));
                task.within.start = ends.fold(task.within.start, Quarter::max);
                task.after = Some(*first);
                let latest = fixed.iter().map(|range| self.grid.floor(range.start)).min();
                self.make_way(*first, &task, latest);
            }
            let must_fit = task.is_due
                || work.deadline.is_some_and(|due| due <= self.cx.now().timestamp())
                || work.todo.wishes != Default::default()
                || self.draft.only.contains(&work.todo.uid);
            placed.push((Some(self.parts.len()), fixed));
            self.add(
                task,
                Part {
                    work: position,
                    movable,
                    must_fit,
                },
            );
        }
        Ok(())
    }

    /// Gives the task `first`, and those before it, the deadline of `next`, which waits for it.
    fn make_way(&mut self, first: usize, next: &Task, latest_end: Option<Quarter>) {
        let mut earlier = Some(first);
        while let Some(task) = earlier.map(|position| &mut self.problem.tasks[position]) {
            if next.is_due {
                task.within.end = if task.is_due {
                    task.within.end.min(next.within.end)
                } else {
                    next.within.end
                };
                task.is_due = true;
            }
            task.within.end = task.within.end.min(latest_end.unwrap_or(Quarter::MAX));
            earlier = task.after;
        }
    }

    fn add(&mut self, mut task: Task, part: Part) {
        task.rank = self.parts.len();
        task.planned = part
            .movable
            .iter()
            .map(|block| self.grid.around(&block.range()))
            .collect();
        self.problem.tasks.push(task);
        self.parts.push(part);
    }

    fn first_day_for(&self, work: &Work) -> Date {
        let is_spared = self.draft.spares_today && !self.is_due_today(work);
        let soonest = self.horizon.0.saturating_add(i64::from(is_spared).days());
        work.first_day(self.cx).unwrap_or(soonest).max(soonest).max(self.days.0)
    }

    fn task_for(&mut self, work: &Work, fixed: &[Range<Timestamp>]) -> Task {
        let booked: i64 = fixed
            .iter()
            .map(|range| range.end.duration_since(range.start).as_mins())
            .sum();
        let last_day = match self.draft.days {
            Some(_) => self.days.1,
            None => self.horizon.1.saturating_sub(SPARE_DAYS.days()),
        };
        let mut within = self.span_of((self.first_day_for(work), last_day));
        let deadline = work.deadline.filter(|deadline| *deadline > self.cx.now().timestamp());
        let deadline = deadline
            .map(|deadline| self.grid.floor(deadline))
            .filter(|deadline| *deadline <= within.end);
        if let Some(deadline) = deadline {
            within.end = deadline;
        } else if self.draft.days.is_none() {
            let own = dates_of(self.cx, work).into_iter().filter(|day| *day <= last_day);
            let a_week_on = work
                .first_day(self.cx)
                .map(|day| day.saturating_add((USUAL_DAYS - 1).days()));
            let last = own
                .chain(a_week_on.filter(|day| *day <= self.horizon.1))
                .fold(self.days.1, Date::max);
            within.end = self.span_of((last, last)).end;
        }
        Task {
            length: quarters(work.minutes_left().saturating_sub(booked as u32)),
            hours: self.hours_for(work, Vec::new()),
            is_due: deadline.is_some_and(|deadline| self.draft.days.is_none() || deadline > within.start),
            within,
            weight: match work.todo.priority {
                Priority::High => 4,
                Priority::Medium => 2,
                Priority::Low => 1,
            },
            shortest: quarters(work.shortest_minutes()),
            longest: quarters(LONGEST_MINUTES),
            ..Task::default()
        }
    }

    /// Adds a task for each week that is being planned, for the times that the habit still lacks there.
    fn add_habit(&mut self, position: usize, work: &Work, movable: &[Timed], fixed: &[Range<Timestamp>]) -> Result<()> {
        let mut done = work.days_done(self.cx)?;
        done.extend(fixed.iter().map(|range| wording::zoned(self.cx, range.start).date()));
        done.sort_unstable();
        done.dedup();
        let hours = self.hours_for(work, done.clone());
        let last_day = movable
            .iter()
            .map(|block| block.day(self.cx))
            .fold(self.days.1, Date::max)
            .min(self.horizon.1);
        for monday in each_day((week_of(self.days.0).0, last_day)).step_by(7) {
            let (_, sunday) = week_of(monday);
            let open = (
                monday.max(self.first_day_for(work)),
                if self.draft.days.is_some() {
                    sunday.min(last_day)
                } else {
                    sunday
                },
            );
            let had = done.iter().filter(|day| (monday..=sunday).contains(day)).count();
            let lacks = usize::from(work.todo.wishes.times_a_week.unwrap_or_default()).saturating_sub(had);
            let session = quarters(work.minutes);
            let task = Task {
                length: session * lacks.min(each_day(open).filter(|day| !done.contains(day)).count()),
                within: self.span_of(open),
                shortest: session,
                longest: session,
                is_once_a_day: true,
                hours,
                ..Task::default()
            };
            let movable = movable
                .iter()
                .filter(|block| (monday..=sunday).contains(&block.day(self.cx)))
                .cloned()
                .collect();
            self.add(
                task,
                Part {
                    work: position,
                    movable,
                    must_fit: true,
                },
            );
        }
        Ok(())
    }
}
