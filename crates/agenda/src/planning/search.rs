//! Looks for a plan that leaves less work late, by "ruin and recreate": lift the blocks around a task that is short of
//! time, place them again in another order, and keep the result unless it is worse.

use fastrand::Rng;

use super::Span;
use super::board::{Board, Manner};

/// The effort that one search may spend, and what each task adds to that.
const BUDGET: usize = 2_000_000;
const BUDGET_PER_TASK: usize = 2_000;
/// The effort that each attempt counts for, beside its work on the board.
const ATTEMPT: usize = 150;
/// How many other tasks that are short of time get a chance at the room that is freed.
const MOST_BYSTANDERS: usize = 6;

/// The tasks that an attempt has touched, each with the blocks that it had.
#[derive(Default)]
struct Attempt(Vec<(usize, Vec<Span>)>);

/// Changes `board` until no more than `goal` of weighted work is missing, or the budget is spent.
pub(super) fn improve(board: &mut Board, goal: usize) {
    let tasks = &board.problem.tasks;
    let mut random = Rng::with_seed(0);
    let budget = board.effort + BUDGET + BUDGET_PER_TASK * tasks.len();
    let is_short =
        |board: &Board, task: usize| tasks[task].is_due && !tasks[task].within.is_empty() && board.left(task) > 0;
    let mut short: Vec<usize> = (0..tasks.len()).filter(|task| is_short(board, *task)).collect();
    while board.weighted_missing() > goal && board.effort < budget && !short.is_empty() {
        board.effort += ATTEMPT + short.len();
        let missing = board.weighted_missing();
        let mut attempt = Attempt::default();
        attempt.ruin(board, &short, &mut random);
        attempt.recreate(board, &mut random);
        if board.weighted_missing() > missing || (board.weighted_missing() == missing && attempt.moves_more(board)) {
            attempt.take_back(board);
            continue;
        }
        short.retain(|task| !attempt.has(*task));
        short.extend(
            attempt
                .0
                .iter()
                .map(|(task, _)| *task)
                .filter(|task| is_short(board, *task)),
        );
    }
}

/// Changes `board` so that fewer planned blocks are out of their places, and no more work is missing.
pub(super) fn calm(board: &mut Board) {
    let mut random = Rng::with_seed(0);
    let budget = board.effort + BUDGET / 8;
    board.remembers = true;
    while board.effort < budget {
        let moved: Vec<usize> = (0..board.problem.tasks.len())
            .filter(|task| board.moved(*task) > 0)
            .collect();
        if moved.len() < 2 {
            return;
        }
        board.effort += ATTEMPT + board.problem.tasks.len();
        let missing = board.weighted_missing();
        let mut attempt = Attempt::default();
        attempt.ruin(board, &moved, &mut random);
        attempt.recreate(board, &mut random);
        if board.weighted_missing() > missing || attempt.moves_more(board) {
            attempt.take_back(board);
        }
    }
}

impl Attempt {
    fn has(&self, task: usize) -> bool {
        self.0.iter().any(|(touched, _)| *touched == task)
    }

    fn touch(&mut self, board: &Board, task: usize) {
        if !self.has(task) {
            self.0.push((task, board.blocks(task).to_vec()));
        }
    }

    fn lift(&mut self, board: &mut Board, task: usize) {
        self.touch(board, task);
        board.lift(task);
    }

    /// Lifts one of the `short` tasks, which want another place, perhaps those that it waits for, and what lies on a few days.
    fn ruin(&mut self, board: &mut Board, short: &[usize], random: &mut Rng) {
        let tasks = &board.problem.tasks;
        let [one, other] = [(); 2].map(|()| short[random.usize(..short.len())]);
        let mut target = if tasks[other].weight > tasks[one].weight {
            other
        } else {
            one
        };
        self.lift(board, target);
        while let Some(first) = tasks[target].after.filter(|_| random.u8(..4) > 0) {
            self.lift(board, first);
            target = first;
        }
        // Each further day is one to which a task that was just lifted could go instead.
        for _ in 0..random.usize(1..=3) {
            let within = &tasks[self.0[random.usize(..self.0.len())].0].within;
            let day = board.day_of(random.usize(within.start..=within.end.max(within.start)));
            let span = board.problem.days[day].clone();
            let lifts_all = random.bool();
            for task in board.tasks_on(day).collect::<Vec<_>>() {
                match random.u8(..4) {
                    0 => self.lift(board, task),
                    2.. if !lifts_all => {}
                    _ => {
                        self.touch(board, task);
                        board.lift_where(task, |block| span.contains(&block.start));
                    }
                }
            }
            let is_near =
                |task: &&usize| tasks[**task].within.start < span.end && span.start < tasks[**task].within.end;
            let start = random.usize(..short.len());
            for task in short[start..]
                .iter()
                .chain(&short[..start])
                .filter(is_near)
                .take(MOST_BYSTANDERS)
            {
                self.touch(board, *task);
            }
        }
    }

    /// Places the touched tasks again, in one of several orders.
    fn recreate(&mut self, board: &mut Board, random: &mut Rng) {
        let tasks = &board.problem.tasks;
        let mut queue: Vec<usize> = self.0.iter().map(|(task, _)| *task).collect();
        let order = random.u8(..4);
        if order > 0 {
            random.shuffle(&mut queue);
        }
        queue.sort_by_key(|task| {
            let task = &tasks[*task];
            let key = match order {
                1 => (usize::MAX - task.weight, task.within.end),
                2 => (task.within.end, usize::MAX - task.shortest),
                _ => (0, 0),
            };
            (!task.is_due, key)
        });
        // A task that had to wait for one further down the queue gets a second turn.
        let waiting: Vec<usize> = queue
            .iter()
            .copied()
            .filter(|task| tasks[*task].after.is_some())
            .collect();
        for task in queue.into_iter().chain(waiting) {
            if board.remembers && random.bool() {
                board.put_planned(task, board.daily_for(task));
            }
            let manner = Manner {
                is_backwards: random.u8(..4) == 0,
                skip: if random.u8(..3) == 0 { random.usize(..64) } else { 0 },
                is_greedy: random.u8(..4) == 0,
                ..Manner::default()
            };
            board.place(task, manner);
        }
        // Nothing may follow a task that is no longer whole.
        let mut broken: Vec<usize> = self
            .0
            .iter()
            .map(|(task, _)| *task)
            .filter(|task| board.left(*task) > 0)
            .collect();
        while let Some(task) = broken.pop() {
            for next in board.successors(task).to_vec() {
                if !board.blocks(next).is_empty() {
                    self.lift(board, next);
                    broken.push(next);
                }
            }
        }
    }

    /// Whether more planned blocks are now out of their places than before.
    fn moves_more(&self, board: &Board) -> bool {
        let moved_before = |(task, blocks): &(usize, Vec<Span>)| {
            let planned = board.problem.tasks[*task].planned.iter();
            planned.filter(|span| !blocks.contains(span)).count()
        };
        let moved_now: usize = self.0.iter().map(|(task, _)| board.moved(*task)).sum();
        board.remembers && moved_now > self.0.iter().map(moved_before).sum()
    }

    fn take_back(self, board: &mut Board) {
        for (task, _) in &self.0 {
            board.lift(*task);
        }
        for (task, blocks) in self.0 {
            board.restore(task, blocks);
        }
    }
}
