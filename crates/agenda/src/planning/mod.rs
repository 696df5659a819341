//! Fits work into free time, and keeps a plan true while moving as little of it as it can.
//!
//! [`solve`] is a pure function. It keeps every block that is still valid and fills in the rest, earliest first. Only
//! if a deadline is then missed does it search for a better arrangement (`search`), on a fixed budget and with a fixed
//! seed. Solving its own result again changes nothing.

mod board;
mod search;
mod shortfall;

use std::ops::Range;

use board::Board;
use serde::{Deserialize, Serialize};
pub use shortfall::{Obstacle, Shortfall};

/// A quarter of an hour: a length in these, or the number of one, counted from the start of the first day.
pub type Quarter = usize;
/// A stretch of time.
pub type Span = Range<Quarter>;

/// The work, and the time that there is for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Problem {
    /// Each day, in order and with no gaps.
    pub days: Vec<Span>,
    /// The sets of free hours that tasks choose from. Each is sorted, and none of its spans crosses into another day.
    pub hours: Vec<Vec<Span>>,
    /// Blocks that may not move. They count towards their day's work.
    pub booked: Vec<Span>,
    /// The time that is left free between two blocks.
    pub gap: Quarter,
    /// The most work in a day.
    pub usual_daily: Quarter,
    /// How far that may be raised to meet a deadline.
    pub most_daily: Quarter,
    /// The work.
    pub tasks: Vec<Task>,
}

/// A piece of work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    /// How much time it needs.
    pub length: Quarter,
    /// Which of [`Problem::hours`] it may use.
    pub hours: usize,
    /// Its earliest start and its latest end.
    pub within: Span,
    /// Whether that end is a deadline. Other work only gets the time that is left over.
    pub is_due: bool,
    /// Its place in the queue for the earliest time. Lower comes first.
    pub rank: usize,
    /// How much each quarter of it counts when not every deadline can be met.
    pub weight: usize,
    /// The task that must be wholly done before it starts. That one comes earlier in [`Problem::tasks`].
    pub after: Option<usize>,
    /// Its shortest block.
    pub shortest: Quarter,
    /// The longest block that is newly placed for it.
    pub longest: Quarter,
    /// Whether it has at most one block a day, as a habit does.
    pub is_once_a_day: bool,
    /// The blocks that it has now.
    pub planned: Vec<Span>,
}

/// Where the work goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Solution {
    /// The blocks of each task, in order.
    pub blocks: Vec<Vec<Span>>,
    /// The tasks that did not get all their time.
    pub shortfalls: Vec<Shortfall>,
    /// The most work that any day has.
    pub busiest_day: Quarter,
}

/// Returns the plan for `problem`.
pub fn solve(problem: &Problem) -> Solution {
    let usual = problem.usual_daily;
    let most = problem.most_daily.max(usual);
    let mut board = Board::keeping(problem, usual);
    board.fill(|_| true);
    board = rearranged(board, most == usual);
    if board.weighted_missing() > 0 && most > usual {
        board = Board::keeping(problem, most);
        board.fill(|task| task.is_due);
        board = rearranged(board, true);
    }
    // Placing one task can let the next one start, so this repeats. Only work with a deadline goes above the usual limit.
    while board.fill_up_to(usual) | board.fill_up_to(most) {}
    Solution {
        shortfalls: shortfall::all(&mut board),
        busiest_day: board.busiest_day(),
        blocks: board.into_blocks(),
    }
}

/// `board`, moved about if that meets every deadline, or if `any_gain` will do and less work is then late.
///
/// What can be gained is found from an empty board. That search does not depend on the present plan, which is why a plan
/// that it has once improved is left alone the next time.
fn rearranged(mut board: Board, any_gain: bool) -> Board {
    if board.weighted_missing() == 0 {
        return board;
    }
    let mut afresh = board.emptied();
    afresh.fill(|task| task.is_due);
    search::improve(&mut afresh, 0);
    if afresh.weighted_missing() >= board.weighted_missing() || (afresh.weighted_missing() > 0 && !any_gain) {
        return board;
    }
    if board.has_kept_any() {
        search::improve(&mut board, afresh.weighted_missing());
    }
    if board.weighted_missing() > afresh.weighted_missing() {
        board = afresh;
    }
    // As many blocks as possible go back to where they were planned, without making more work late.
    board.move_back();
    search::calm(&mut board);
    board.move_back();
    board
}
