//! Puts a [`Draft`], the owner's week and the calendar as a problem in quarters of an hour, and solves it.

mod free_time;
mod grid;
mod tasks;

use std::ops::Range;

use guanjia_agenda::planning::{self, Problem, Solution};
use guanjia_agenda::{Kind, Times};
use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};

use super::draft::Draft;
use super::rules::Area;
use super::week::Week;
use super::work::{Timed, Work};
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::entry::{Entries, Entry};
use crate::agenda::views::wording;

pub(super) use grid::{Grid, seconds};

const MAX_DAYS: i64 = 92;
const MAX_TODOS: usize = 5000;
/// How many days ahead work with no deadline is planned.
const USUAL_DAYS: i64 = 7;
/// How far past the last planned day to look for when late work could be finished.
const SPARE_DAYS: i64 = 14;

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

/// A problem as it is being made. [`free_time`] fills in its hours, and [`tasks`] its work.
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
