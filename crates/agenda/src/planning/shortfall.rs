//! Why a task did not get all its time, and when it could.

use serde::Serialize;

use super::Quarter;
use super::board::{Board, Manner};

/// A task that did not get all its time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shortfall {
    /// Its position in the problem.
    pub task: usize,
    /// How much of it has no block.
    pub missing: Quarter,
    /// What is in its way.
    pub obstacle: Obstacle,
    /// When it would end if it could run past its deadline and nothing else moved. `None` if it has no deadline, if the
    /// task before it is not fully placed, or if not even the last day is enough.
    pub could_end: Option<Quarter>,
}

/// What keeps a task from getting its time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Obstacle {
    /// The task at this position comes first, and leaves it too little.
    Earlier(usize),
    /// Its hours have only this much free time.
    FewHours(Quarter),
    /// No free stretch is long enough for its blocks.
    ShortStretches,
    /// The days may hold no more work.
    DailyLimit,
    /// Other tasks have the time.
    OtherWork,
}

pub(super) fn all(board: &mut Board) -> Vec<Shortfall> {
    let mut alone = board.emptied();
    let mut shortfalls = Vec::new();
    for task in 0..board.problem.tasks.len() {
        let missing = board.left(task);
        if missing > 0 {
            shortfalls.push(Shortfall {
                task,
                missing,
                obstacle: obstacle(board, &mut alone, task),
                could_end: could_end(board, task),
            });
        }
    }
    shortfalls
}

/// Finds the obstacle by trying the task on the empty board `alone`, with more and more of the rules in force.
fn obstacle(board: &Board, alone: &mut Board, index: usize) -> Obstacle {
    let task = &board.problem.tasks[index];
    let hours = board.problem.hours[task.hours].iter();
    let free: Quarter = hours
        .map(|free| (free.start.max(task.within.start)..free.end.min(task.within.end)).len())
        .sum();
    let mut fits = |bounds, daily| {
        alone.place_within(index, bounds, daily, Manner::default());
        let fits = alone.left(index) == 0;
        alone.lift(index);
        fits
    };
    let bounds = board.bounds(index);
    if free < task.length {
        Obstacle::FewHours(free)
    } else if !fits(&task.within, Quarter::MAX) {
        Obstacle::ShortStretches
    } else if !fits(&task.within, board.daily_for(index)) {
        Obstacle::DailyLimit
    } else if let Some(first) = task.after.filter(|_| !fits(&bounds, board.daily_for(index))) {
        Obstacle::Earlier(first)
    } else {
        Obstacle::OtherWork
    }
}

fn could_end(board: &mut Board, task: usize) -> Option<Quarter> {
    let is_waiting = board.problem.tasks[task]
        .after
        .is_some_and(|first| board.left(first) > 0);
    if is_waiting || !board.problem.tasks[task].is_due {
        return None;
    }
    let blocks = board.lift(task);
    let bounds = board.bounds(task).start..Quarter::MAX;
    board.place_within(task, &bounds, board.problem.usual_daily, Manner::default());
    let end = board
        .blocks(task)
        .last()
        .map(|last| last.end)
        .filter(|_| board.left(task) == 0);
    board.restore(task, blocks);
    end
}
