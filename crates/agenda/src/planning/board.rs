//! A [`Board`]: a plan in the making, on which blocks are put and lifted without ever breaking a rule.

use super::{Problem, Quarter, Span, Task};

/// The steps by which a day's limit is raised for a deadline, so that overtime is spread over the days.
const OVERTIME_STEPS: [Quarter; 4] = [0, 4, 8, 16];

/// How the free time is gone through when a task is placed.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    /// Start from the last free time, and put each block at the end of its gap.
    pub(super) is_backwards: bool,
    /// How many spans of free hours to pass over at first.
    pub(super) skip: usize,
    /// Take the longest block even if that leaves a remainder too short to place, or makes one day very long.
    pub(super) is_greedy: bool,
    /// Place all that is left in one block, or nothing.
    pub(super) is_whole: bool,
    /// Leave a day between two blocks.
    pub(super) is_spread: bool,
}

#[derive(Clone)]
pub(super) struct Board<'a> {
    pub(super) problem: &'a Problem,
    /// The most work in a day, for a task with a deadline.
    pub(super) limit: Quarter,
    /// Whether it began from the tasks' planned blocks.
    pub(super) remembers: bool,
    /// A count of the work done so far, which bounds a search without a clock.
    pub(super) effort: usize,
    blocks: Vec<Vec<Span>>,
    /// For each quarter, how many blocks cover it or come too near.
    crowding: Vec<u8>,
    /// For each quarter, the task whose block starts there.
    starts: Vec<Option<usize>>,
    day_of: Vec<usize>,
    work_by_day: Vec<Quarter>,
    successors: Vec<Vec<usize>>,
    /// The weighted work with a deadline that has no block.
    missing: usize,
}

impl<'a> Board<'a> {
    fn new(problem: &'a Problem, limit: Quarter) -> Self {
        let day_of: Vec<usize> = (0..)
            .zip(&problem.days)
            .flat_map(|(day, span)| span.clone().map(move |_| day))
            .collect();
        let mut successors = vec![Vec::new(); problem.tasks.len()];
        for (index, task) in problem.tasks.iter().enumerate() {
            if let Some(first) = task.after {
                successors[first].push(index);
            }
        }
        let mut board = Self {
            problem,
            limit,
            remembers: false,
            effort: 0,
            blocks: vec![Vec::new(); problem.tasks.len()],
            crowding: vec![0; day_of.len()],
            starts: vec![None; day_of.len()],
            work_by_day: vec![0; problem.days.len()],
            missing: problem.tasks.iter().map(|task| task.length * stake(task)).sum(),
            day_of,
            successors,
        };
        for span in problem
            .booked
            .iter()
            .filter(|span| span.start < board.day_of.len())
            .cloned()
            .collect::<Vec<_>>()
        {
            board.occupy(&span);
        }
        board
    }

    /// A board with those of the planned blocks that still break no rule.
    pub(super) fn keeping(problem: &'a Problem, limit: Quarter) -> Self {
        let mut board = Self::new(problem, limit);
        board.remembers = true;
        for task in 0..problem.tasks.len() {
            board.put_planned(task, problem.most_daily.max(limit));
        }
        board
    }

    /// A board for the same problem, with no task on it.
    pub(super) fn emptied(&self) -> Self {
        Self::new(self.problem, self.limit)
    }

    /// The quarters that miss their deadline, each counted by its task's weight.
    pub(super) fn weighted_missing(&self) -> usize {
        self.missing
    }

    pub(super) fn blocks(&self, task: usize) -> &[Span] {
        &self.blocks[task]
    }

    pub(super) fn into_blocks(self) -> Vec<Vec<Span>> {
        self.blocks
    }

    pub(super) fn successors(&self, task: usize) -> &[usize] {
        &self.successors[task]
    }

    pub(super) fn day_of(&self, quarter: Quarter) -> usize {
        self.day_of
            .get(quarter)
            .or(self.day_of.last())
            .copied()
            .unwrap_or_default()
    }

    pub(super) fn busiest_day(&self) -> Quarter {
        self.work_by_day.iter().copied().max().unwrap_or_default()
    }

    /// The tasks that have a block on `day`, once for each block.
    pub(super) fn tasks_on(&self, day: usize) -> impl Iterator<Item = usize> + '_ {
        self.starts[self.problem.days[day].clone()].iter().flatten().copied()
    }

    /// How much of `task` has no block.
    pub(super) fn left(&self, task: usize) -> Quarter {
        self.problem.tasks[task].length - self.blocks[task].iter().map(Span::len).sum::<Quarter>()
    }

    /// How many of the planned blocks of `task` are not in their places.
    pub(super) fn moved(&self, task: usize) -> usize {
        let planned = self.problem.tasks[task].planned.iter();
        planned.filter(|span| !self.blocks[task].contains(span)).count()
    }

    pub(super) fn has_kept_any(&self) -> bool {
        (0..self.blocks.len()).any(|task| self.moved(task) < self.problem.tasks[task].planned.len())
    }

    fn surroundings(&self, span: &Span) -> Span {
        span.start.saturating_sub(self.problem.gap)..(span.end + self.problem.gap).min(self.crowding.len())
    }

    fn occupy(&mut self, span: &Span) {
        for quarter in self.surroundings(span) {
            self.crowding[quarter] = self.crowding[quarter].saturating_add(1);
        }
        self.work_by_day[self.day_of[span.start]] += span.len();
    }

    pub(super) fn put(&mut self, task: usize, span: Span) {
        self.occupy(&span);
        self.starts[span.start] = Some(task);
        self.missing -= span.len() * stake(&self.problem.tasks[task]);
        self.effort += span.len();
        let position = self.blocks[task].partition_point(|other| other.start < span.start);
        self.blocks[task].insert(position, span);
    }

    /// Takes off those blocks of `task` that `is_chosen` picks, and returns them.
    pub(super) fn lift_where(&mut self, task: usize, is_chosen: impl Fn(&Span) -> bool) -> Vec<Span> {
        let lifted: Vec<Span> = self.blocks[task].extract_if(.., |span| is_chosen(span)).collect();
        for span in &lifted {
            for quarter in self.surroundings(span) {
                self.crowding[quarter] = self.crowding[quarter].saturating_sub(1);
            }
            self.work_by_day[self.day_of[span.start]] -= span.len();
            self.starts[span.start] = None;
            self.missing += span.len() * stake(&self.problem.tasks[task]);
            self.effort += span.len();
        }
        lifted
    }

    pub(super) fn lift(&mut self, task: usize) -> Vec<Span> {
        self.lift_where(task, |_| true)
    }

    /// Gives `task` the `blocks` that it had earlier, in place of its present ones.
    pub(super) fn restore(&mut self, task: usize, blocks: Vec<Span>) {
        self.lift(task);
        for span in blocks {
            self.put(task, span);
        }
    }

    /// Where `task` may lie, given the tasks before and after it. It is empty while the one before is not wholly placed.
    pub(super) fn bounds(&self, task: usize) -> Span {
        let mut bounds = self.problem.tasks[task].within.clone();
        if let Some(first) = self.problem.tasks[task].after {
            let end = self.blocks[first].last().map_or(0, |last| last.end);
            bounds.start = if self.left(first) > 0 {
                bounds.end
            } else {
                bounds.start.max(end)
            };
        }
        for next in self.successors[task]
            .iter()
            .filter_map(|next| self.blocks[*next].first())
        {
            bounds.end = bounds.end.min(next.start);
        }
        bounds
    }

    /// Whether `task` has a block within `days` of `day`.
    fn is_near(&self, task: usize, day: usize, days: usize) -> bool {
        self.blocks[task]
            .iter()
            .any(|span| self.day_of[span.start].abs_diff(day) <= days)
    }

    /// Puts back each planned block of `index` that breaks no rule, with at most `daily` work in a day.
    pub(super) fn put_planned(&mut self, index: usize, daily: Quarter) {
        let task = &self.problem.tasks[index];
        let bounds = self.bounds(index);
        let hours = &self.problem.hours[task.hours];
        let is_inside = |span: &Span, outer: &Span| outer.start <= span.start && span.end <= outer.end;
        for span in &task.planned {
            let free = hours.get(hours.partition_point(|free| free.end <= span.start));
            if !is_inside(span, &bounds) || !free.is_some_and(|free| is_inside(span, free)) {
                continue;
            }
            let day = self.day_of[span.start];
            let has_its_size = (task.shortest.min(task.length).max(1)..=self.left(index)).contains(&span.len());
            let is_second_today = task.is_once_a_day && self.is_near(index, day, 0);
            let is_clear = self.crowding[span.clone()].iter().all(|count| *count == 0);
            if has_its_size && is_clear && !is_second_today && self.work_by_day[day] + span.len() <= daily {
                self.put(index, span.clone());
            }
        }
    }

    /// The most work that a day may have when `task` is added to it.
    pub(super) fn daily_for(&self, task: usize) -> Quarter {
        if self.problem.tasks[task].is_due {
            self.limit
        } else {
            self.problem.usual_daily
        }
    }

    /// Gives `task` as much of its missing time as there is room for, with as little overtime as it can.
    pub(super) fn place(&mut self, task: usize, manner: Manner) {
        let bounds = self.bounds(task);
        let usual = self.problem.usual_daily;
        if self.problem.tasks[task].is_once_a_day {
            self.place_within(
                task,
                &bounds,
                usual,
                Manner {
                    is_spread: true,
                    ..manner
                },
            );
        }
        let most = self.daily_for(task);
        for daily in OVERTIME_STEPS
            .map(|extra| usual + extra)
            .into_iter()
            .filter(|daily| *daily < most && !manner.is_greedy)
        {
            self.place_within(task, &bounds, daily, manner);
        }
        self.place_within(task, &bounds, most, manner);
    }

    pub(super) fn place_within(&mut self, index: usize, bounds: &Span, daily: Quarter, manner: Manner) {
        let task = &self.problem.tasks[index];
        let hours = &self.problem.hours[task.hours];
        let first = hours.partition_point(|free| free.end <= bounds.start);
        let count = hours
            .partition_point(|free| free.start < bounds.end)
            .saturating_sub(first);
        let mut left = self.left(index);
        let shortest = task
            .shortest
            .min(task.length)
            .max(if manner.is_whole { left } else { 0 })
            .max(1);
        for step in 0..count {
            if left < shortest {
                return;
            }
            let position = (step + manner.skip) % count;
            let free = &hours[first
                + if manner.is_backwards {
                    count - 1 - position
                } else {
                    position
                }];
            let day = self.day_of[free.start];
            let mut at = free.start.max(bounds.start);
            let end = free.end.min(bounds.end);
            self.effort += 2;
            while at < end && self.work_by_day[day] + shortest <= daily {
                if task.is_once_a_day && self.is_near(index, day, manner.is_spread.into()) {
                    break;
                }
                let room = self.crowding[at..end].iter().take_while(|count| **count == 0).count();
                self.effort += 1 + room / 4;
                let mut size = room
                    .min(task.longest.max(shortest))
                    .min(daily - self.work_by_day[day])
                    .min(left);
                if (1..shortest).contains(&(left - size)) && !manner.is_greedy {
                    size = left.saturating_sub(shortest);
                }
                if size < shortest {
                    at += room.max(1);
                    continue;
                }
                let start = if manner.is_backwards { at + room - size } else { at };
                self.put(index, start..start + size);
                left -= size;
            }
        }
    }

    /// Gives each task that `is_chosen` what more it can get, in the order of their ranks. Returns whether any got more.
    pub(super) fn fill(&mut self, is_chosen: impl Fn(&Task) -> bool) -> bool {
        let tasks = &self.problem.tasks;
        let mut queue: Vec<usize> = (0..tasks.len()).filter(|task| is_chosen(&tasks[*task])).collect();
        queue.sort_by_key(|task| tasks[*task].rank);
        let mut has_added = false;
        for task in queue {
            let left = self.left(task);
            if left == 0 {
                continue;
            }
            let had_blocks = !self.blocks[task].is_empty();
            if left <= tasks[task].longest {
                let whole = Manner {
                    is_whole: true,
                    ..Manner::default()
                };
                self.place_within(task, &self.bounds(task), self.problem.usual_daily, whole);
            }
            self.place(task, Manner::default());
            // What remains can be too short for a block of its own, and yet fit if the task is cut up anew.
            if had_blocks && self.left(task) > 0 {
                let topped_up = self.lift(task);
                self.place(task, Manner::default());
                if self.left(task) > 0 {
                    self.restore(task, topped_up);
                }
            }
            has_added |= self.left(task) < left;
        }
        has_added
    }

    /// [`Board::fill`] for every task, under the daily `limit`.
    pub(super) fn fill_up_to(&mut self, limit: Quarter) -> bool {
        self.limit = limit;
        self.fill(|_| true)
    }

    /// Returns blocks to their planned places wherever that loses nothing.
    pub(super) fn move_back(&mut self) {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for task in 0..self.blocks.len() {
                let (moved, left) = (self.moved(task), self.left(task));
                if moved == 0 {
                    continue;
                }
                let before = self.lift(task);
                self.put_planned(task, self.daily_for(task));
                self.place(task, Manner::default());
                if self.left(task) <= left && self.moved(task) < moved {
                    has_moved = true;
                } else {
                    self.restore(task, before);
                }
            }
        }
    }
}

/// What is lost for each quarter of `task` that gets no block.
fn stake(task: &Task) -> usize {
    if task.is_due { task.weight.max(1) } else { 0 }
}
