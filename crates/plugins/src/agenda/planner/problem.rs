//! Puts a [`Draft`], the owner's week and the calendar as a problem in quarters of an hour, and solves it.

use std::ops::Range;

use guanjia_agenda::planning::{self, Problem, Quarter, Solution, Span, Task};
use guanjia_agenda::{DaySet, Kind, Moment, Priority, Times};
use guanjia_engine::Context;
use guanjia_engine::services::schedule::{each_day, week_of};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};

use super::draft::{Draft, Pin};
use super::rules::Area;
use super::week::{Hours, Week};
use super::work::{Timed, Work};
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::entry::{Entries, Entry};
use crate::agenda::views::wording;

const QUARTER_MINUTES: u32 = 15;
const QUARTER_SECONDS: i64 = 15 * 60;
const MAX_DAYS: i64 = 92;
const MAX_TODOS: usize = 5000;
/// How many days ahead work with no deadline is planned.
const USUAL_DAYS: i64 = 7;
/// How far past the last planned day to look for when late work could be finished.
const SPARE_DAYS: i64 = 14;
const LONGEST_MINUTES: u32 = 120;
/// Nothing is planned to start sooner than this, so that the owner has time to approve it.
const NOTICE: SignedDuration = SignedDuration::from_mins(10);

fn quarters(minutes: u32) -> Quarter {
    minutes.div_ceil(QUARTER_MINUTES) as Quarter
}

pub(super) fn seconds(quarters: Quarter) -> i64 {
    quarters as i64 * QUARTER_SECONDS
}

/// Converts between instants and the quarters since the start of today.
#[derive(Clone, Copy)]
pub(super) struct Grid(Timestamp);

impl Grid {
    fn floor(self, at: Timestamp) -> Quarter {
        (at.duration_since(self.0).as_secs().max(0) / QUARTER_SECONDS) as Quarter
    }

    fn ceil(self, at: Timestamp) -> Quarter {
        (at.duration_since(self.0).as_secs().max(0) as Quarter).div_ceil(QUARTER_SECONDS as Quarter)
    }

    /// The quarters that `range` touches.
    pub(super) fn around(self, range: &Range<Timestamp>) -> Span {
        self.floor(range.start)..self.ceil(range.end)
    }

    pub(super) fn instant(self, quarter: Quarter) -> Timestamp {
        self.0 + SignedDuration::from_secs(seconds(quarter))
    }
}

/// A todo, or one week of a habit, as a task of the problem.
pub(super) struct Part {
    /// Its position in [`Solved::works`].
    pub(super) work: usize,
    /// The blocks that the solver may keep or move.
    pub(super) movable: Vec<Timed>,
    /// Whether the owner must be told if it does not fit. Other work just waits.
    pub(super) must_fit: bool,
}

/// A draft's problem and its solution.
pub(super) struct Solved {
    pub(super) grid: Grid,
    pub(super) days: Days,
    pub(super) works: Vec<Work>,
    /// One for each task.
    pub(super) parts: Vec<Part>,
    pub(super) problem: Problem,
    pub(super) solution: Solution,
    /// The times that the owner chose in the draft, by the position of their work.
    pub(super) pins: Vec<(usize, Range<Timestamp>)>,
    /// Whether the draft allowed hours that a later plan would not, so that its blocks must be pinned to stay there.
    pub(super) has_unusual_hours: bool,
    pub(super) calendar: Entries,
    pub(super) notes: Vec<String>,
}

struct Builder<'a> {
    cx: &'a Context<'a>,
    draft: &'a Draft,
    week: Week<'a>,
    grid: Grid,
    /// The days that get work with no deadline.
    days: Days,
    /// Every day of the problem.
    horizon: Days,
    /// The events that take up time, other than the blocks of the work that is being planned.
    busy: Vec<&'a Entry>,
    /// For each quarter, whether it is too soon, or taken by an event, a meal or a commitment.
    is_taken: Vec<bool>,
    /// What each of the problem's sets of hours was made from.
    sources: Vec<(Vec<Times>, Area, Vec<Date>)>,
    problem: Problem,
    parts: Vec<Part>,
    pins: Vec<(usize, Range<Timestamp>)>,
    notes: Vec<String>,
}

pub(super) fn solve(cx: &Context, draft: &Draft) -> Result<Solved> {
    let works = chosen_work(cx, draft)?;
    let today = cx.now().date();
    let (first, last) = draft
        .days
        .unwrap_or((today, today.saturating_add((USUAL_DAYS - 1).days())));
    let first = first.max(today);
    let furthest = first.saturating_add((MAX_DAYS - 1).days());
    let days = (first, last.clamp(first, furthest));
    let wanted = works
        .iter()
        .flat_map(|work| dates_of(cx, work))
        .filter(|day| *day <= furthest);
    let pinned = draft
        .pins
        .iter()
        .map(|pin| wording::zoned(cx, pin.start).date().min(furthest));
    let horizon = (
        today,
        wanted
            .chain(pinned)
            .fold(days.1, Date::max)
            .saturating_add(SPARE_DAYS.days()),
    );
    let calendar = Entries::between(cx, &range_of(cx, horizon), &[Kind::Event])?;
    let mut builder = Builder::new(cx, draft, &works, (days, horizon), &calendar)?;
    builder.add_all(&works)?;
    let has_unusual_hours = draft.hours.is_some() || builder.uses_days_off();
    let Builder {
        grid,
        problem,
        parts,
        pins,
        notes,
        ..
    } = builder;
    let solution = planning::solve(&problem);
    Ok(Solved {
        grid,
        days,
        works,
        parts,
        problem,
        solution,
        pins,
        has_unusual_hours,
        calendar,
        notes,
    })
}

/// The work that `draft` is about, the most urgent first, and each after the one that it waits for.
fn chosen_work(cx: &Context, draft: &Draft) -> Result<Vec<Work>> {
    let todos = draft.open_todos(cx)?;
    if todos.len() > MAX_TODOS {
        return Err(Error::new(ErrorKind::Limit, msg!("plan-too-many", limit = MAX_TODOS)));
    }
    let mut works = Work::of(cx, todos)?;
    works.sort_by_cached_key(|work| work.urgency(cx));
    let takes_all = draft.only.is_empty() && !draft.mends;
    let is_chosen =
        |work: &Work| takes_all || draft.only.contains(&work.todo.uid) || (draft.mends && work.is_planned());
    let chosen: Vec<usize> = (0..works.len())
        .filter(|position| is_chosen(&works[*position]))
        .collect();
    let mut waiting: Vec<Option<Work>> = works.into_iter().map(Some).collect();
    let mut ordered = Vec::new();
    for position in chosen {
        // What a chosen todo waits for is planned too.
        let mut chain = Vec::from_iter(waiting[position].take());
        while let Some(uid) = chain.last().and_then(|work| work.todo.wishes.after.as_ref())
            && let Some(first) = waiting
                .iter_mut()
                .find_map(|work| work.take_if(|work| work.todo.uid == *uid))
        {
            chain.push(first);
        }
        ordered.extend(chain.into_iter().rev());
    }
    Ok(ordered)
}

/// The days that `work` names or has blocks on.
fn dates_of(cx: &Context, work: &Work) -> Vec<Date> {
    let instants = work
        .deadline
        .into_iter()
        .chain(work.coming.iter().map(|block| block.time.end));
    let wished = work.todo.wishes.times.iter().filter_map(|times| times.days.last());
    instants
        .map(|at| wording::zoned(cx, at).date())
        .chain(wished)
        .chain(work.first_day(cx))
        .collect()
}

impl<'a> Builder<'a> {
    fn new(
        cx: &'a Context<'a>,
        draft: &'a Draft,
        works: &[Work],
        (days, horizon): (Days, Days),
        calendar: &'a Entries,
    ) -> Result<Self> {
        let week = Week::load(cx, &draft.rules)?;
        let grid = Grid(range_of(cx, horizon).start);
        let (daily, is_strict) = week.daily_minutes();
        let usual_daily = (daily / QUARTER_MINUTES) as Quarter;
        let problem = Problem {
            days: each_day(horizon)
                .map(|day| grid.around(&range_of(cx, (day, day))))
                .collect(),
            gap: quarters(week.gap_minutes()),
            usual_daily,
            most_daily: if is_strict { usual_daily } else { quarters(24 * 60) },
            ..Problem::default()
        };
        let own: std::collections::HashSet<i64> = works
            .iter()
            .flat_map(|work| &work.coming)
            .map(|block| block.item.number())
            .collect();
        let is_own = |entry: &Entry| entry.mention().is_some_and(|mention| own.contains(&mention.id()));
        let mut builder = Self {
            busy: calendar
                .all
                .iter()
                .filter(|entry| entry.is_busy && !is_own(entry))
                .collect(),
            is_taken: vec![false; grid.ceil(range_of(cx, horizon).end)],
            sources: Vec::new(),
            parts: Vec::new(),
            pins: Vec::new(),
            notes: Vec::new(),
            cx,
            draft,
            week,
            grid,
            days,
            horizon,
            problem,
        };
        builder.mark_taken();
        Ok(builder)
    }

    fn range_on(&self, day: Date, (from, to): Hours) -> Range<Timestamp> {
        // The last instant of a day stands for midnight.
        let at = |time| Moment::on_the_owners_clock(day.to_datetime(time)).timestamp(self.cx.now().time_zone());
        at(from)..if to == jiff::civil::Time::MAX {
            range_of(self.cx, (day, day)).end
        } else {
            at(to)
        }
    }

    fn mark_taken(&mut self) {
        let gap = SignedDuration::from_mins(self.week.gap_minutes().into());
        let mut taken = Vec::new();
        for entry in &self.busy {
            let span = self.grid.around(&(entry.occurrence.start..entry.occurrence.end));
            if entry.is_block {
                self.problem.booked.push(span);
            } else {
                taken.push(
                    self.grid
                        .around(&(entry.occurrence.start - gap..entry.occurrence.end + gap)),
                );
            }
        }
        for day in each_day(self.horizon) {
            taken.extend(
                self.week
                    .taken_on(day)
                    .iter()
                    .map(|(_, hours)| self.grid.around(&self.range_on(day, *hours))),
            );
        }
        taken.push(0..self.grid.ceil(self.cx.now().timestamp() + NOTICE));
        for span in taken {
            let end = span.end.min(self.is_taken.len());
            self.is_taken[span.start.min(end)..end].fill(true);
        }
    }

    /// Whether work may be done on days off, as it may if the owner has named no other days.
    fn uses_days_off(&self) -> bool {
        self.draft.on_days_off
            || (self.draft.days.is_some() && !each_day(self.days).any(|day| self.week.is_workday(day)))
    }

    /// The position of the set of hours in which `work` may be done, leaving out the days in `except`.
    fn hours_for(&mut self, work: &Work, except: Vec<Date>) -> usize {
        let mut times = self.week.times_of(&work.todo);
        let is_due_on_a_day_off = work
            .first_day(self.cx)
            .is_some_and(|day| work.todo.repeats() && !self.week.is_workday(day));
        for one in times.iter_mut().filter(|_| work.todo.wishes.times.is_empty()) {
            one.hours = self.draft.hours.or(one.hours);
            if one.days == DaySet::Work && (self.uses_days_off() || is_due_on_a_day_off) {
                one.days = DaySet::Every;
            }
        }
        let source = (times, self.week.area_of(&work.todo), except);
        if let Some(known) = self.sources.iter().position(|known| *known == source) {
            return known;
        }
        let mut spans: Vec<Span> = Vec::new();
        for (day, whole) in each_day(self.horizon)
            .zip(&self.problem.days)
            .filter(|(day, _)| !source.2.contains(day))
        {
            let allowed = self
                .week
                .hours_on(&source.0, source.1, day)
                .into_iter()
                .map(|hours| self.range_on(day, hours));
            let allowed: Vec<Span> = allowed
                .map(|range| self.grid.ceil(range.start)..self.grid.floor(range.end))
                .collect();
            for quarter in whole
                .clone()
                .filter(|at| !self.is_taken[*at] && allowed.iter().any(|span| span.contains(at)))
            {
                match spans.last_mut() {
                    Some(last) if last.end == quarter && quarter > whole.start => last.end += 1,
                    _ => spans.push(quarter..quarter + 1),
                }
            }
        }
        self.problem.hours.push(spans);
        self.sources.push(source);
        self.sources.len() - 1
    }

    fn clash(&self, range: &Range<Timestamp>) -> Option<&'a Entry> {
        self.busy
            .iter()
            .copied()
            .find(|entry| entry.occurrence.start < range.end && range.start < entry.occurrence.end)
    }

    /// Sorts the coming blocks of `work` into those that may move, which it returns, and those that stay, which it books.
    fn settle(&mut self, position: usize, work: &Work) -> (Vec<Timed>, Vec<Range<Timestamp>>) {
        let now = self.cx.now().timestamp();
        let (mut movable, mut fixed) = (Vec::new(), Vec::new());
        for block in &work.coming {
            let clash = self
                .clash(&block.range())
                .filter(|_| block.item.block.is_some() && block.time.start > now);
            let is_elsewhere = self.draft.days.is_some() && !(self.days.0..=self.days.1).contains(&block.day(self.cx));
            let is_spared =
                self.draft.spares_today && block.item.block.is_some() && block.day(self.cx) == self.cx.now().date();
            let is_imminent = block.time.start < self.grid.instant(self.grid.ceil(now + NOTICE)) && clash.is_none();
            let gives_way = (is_spared && !self.is_due_today(work)) || (self.draft.mends && clash.is_some());
            if gives_way || !(block.is_pinned() || is_imminent || is_elsewhere) {
                movable.push(block.clone());
                continue;
            }
            if let Some(event) = clash {
                let block = wording::line_of_one(self.cx, &block.item, &block.time);
                self.notes.push(
                    self.cx
                        .say(msg!("plan-pinned-clash", block = block, title = event.title(self.cx))),
                );
            }
            fixed.push(block.range());
        }
        for Pin { start, minutes, .. } in self.draft.pins.iter().filter(|pin| pin.todo == work.todo.uid) {
            let range = *start..*start + SignedDuration::from_mins(minutes.unwrap_or(work.minutes_left()).into());
            let when = wording::moment(self.cx, *start);
            match self.clash(&range) {
                Some(event) => self.notes.push(self.cx.say(msg!(
                    "plan-clash",
                    when = when,
                    title = event.title(self.cx)
                ))),
                None if *start <= now => self.notes.push(self.cx.say(msg!("plan-taken", when = when))),
                None => {
                    fixed.push(range.clone());
                    self.pins.push((position, range));
                }
            }
        }
        let spent = work
            .worked
            .iter()
            .map(Timed::range)
            .filter(|range| range.end > self.grid.0 && range.start < now);
        self.problem
            .booked
            .extend(fixed.iter().cloned().chain(spent).map(|range| self.grid.around(&range)));
        (movable, fixed)
    }

    fn is_due_today(&self, work: &Work) -> bool {
        let today = range_of(self.cx, (self.horizon.0, self.horizon.0));
        work.deadline
            .is_some_and(|deadline| deadline > self.cx.now().timestamp() && deadline <= today.end)
    }

    fn span_of(&self, days: Days) -> Span {
        self.grid.around(&range_of(self.cx, days))
    }

    fn add_all(&mut self, works: &[Work]) -> Result<()> {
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
