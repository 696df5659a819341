//! Properties of the planner, on seeded weeks.

use fastrand::Rng;
use guanjia_agenda::planning::{Obstacle, Problem, Span, Task, solve};

const DAY: usize = 96;

/// Nine to twelve and one to six on each of `days`.
fn office(days: usize) -> Problem {
    let hours = (0..days).flat_map(|day| [36..48, 52..72].map(|span| day * DAY + span.start..day * DAY + span.end));
    Problem {
        days: (0..days).map(|day| day * DAY..(day + 1) * DAY).collect(),
        hours: vec![hours.collect()],
        gap: 1,
        usual_daily: 16,
        most_daily: 16,
        ..Problem::default()
    }
}

fn due(length: usize, day: usize) -> Task {
    Task {
        length,
        within: 0..(day + 1) * DAY,
        is_due: true,
        rank: day,
        weight: 1,
        shortest: 2,
        longest: 8,
        ..Task::default()
    }
}

/// Takes `meeting` out of every set of hours.
fn add_meeting(problem: &mut Problem, meeting: &Span) {
    for hours in &mut problem.hours {
        let around = |free: &Span| {
            [
                free.start..free.end.min(meeting.start),
                free.start.max(meeting.end)..free.end,
            ]
        };
        *hours = hours.iter().flat_map(around).filter(|part| !part.is_empty()).collect();
    }
}

fn week(random: &mut Rng) -> Problem {
    let mut problem = office(5);
    problem
        .hours
        .push(problem.hours[0].iter().step_by(2).cloned().collect());
    problem.gap = random.usize(..3);
    problem.usual_daily = random.usize(12..30);
    problem.most_daily = problem.usual_daily + random.usize(..2) * 8;
    problem.booked = vec![40..44; random.usize(..2)];
    for _ in 0..random.usize(..10) {
        let start = random.usize(..5 * DAY);
        add_meeting(&mut problem, &(start..start + random.usize(2..16)));
    }
    for index in 0..random.usize(1..12) {
        let mut task = due(random.usize(1..16), random.usize(..5));
        task.within.start = random.usize(..3) / 2 * random.usize(..3 * DAY);
        task.is_due = random.u8(..4) > 0;
        task.hours = random.usize(..4) / 3;
        task.weight = random.usize(1..4);
        task.shortest = random.usize(1..6);
        task.is_once_a_day = random.u8(..10) == 0;
        task.after = (index > 0 && random.u8(..4) == 0).then(|| random.usize(..index));
        problem.tasks.push(task);
    }
    problem
}

fn with_plan(problem: &Problem, blocks: &[Vec<Span>]) -> Problem {
    let mut planned = problem.clone();
    for (task, blocks) in planned.tasks.iter_mut().zip(blocks) {
        task.planned.clone_from(blocks);
    }
    planned
}

fn length(blocks: &[Span]) -> usize {
    blocks.iter().map(Span::len).sum()
}

#[track_caller]
fn assert_keeps_the_rules(problem: &Problem, blocks: &[Vec<Span>]) {
    let mut all = [blocks.concat(), problem.booked.clone()].concat();
    all.sort_by_key(|span| span.start);
    assert!(
        all.windows(2).all(|pair| pair[0].end + problem.gap <= pair[1].start),
        "overlap: {all:?}"
    );
    for day in all.chunk_by(|one, next| one.start / DAY == next.start / DAY) {
        assert!(length(day) <= problem.most_daily, "too long a day: {day:?}");
    }
    for (task, own) in problem.tasks.iter().zip(blocks) {
        assert!(length(own) <= task.length);
        assert!(!task.is_once_a_day || own.windows(2).all(|pair| pair[0].start / DAY < pair[1].start / DAY));
        for block in own {
            let holds = |outer: &Span| outer.start <= block.start && block.end <= outer.end;
            assert!(
                holds(&task.within) && problem.hours[task.hours].iter().any(holds),
                "{block:?} {task:?}"
            );
            assert!((task.shortest.min(task.length)..=task.longest).contains(&block.len()));
            if let Some(first) = task.after {
                assert_eq!(
                    length(&blocks[first]),
                    problem.tasks[first].length,
                    "it follows unfinished work"
                );
                assert!(blocks[first].last().unwrap().end <= block.start, "out of order");
            }
        }
    }
}

#[test]
fn a_plan_keeps_the_rules_is_the_same_each_time_and_stays_put_until_something_changes() {
    let mut random = Rng::with_seed(21);
    for round in 0..16 {
        let mut problem = week(&mut random);
        for _ in 0..2 {
            let solution = solve(&problem);
            assert_keeps_the_rules(&problem, &solution.blocks);
            if round % 4 == 0 {
                assert_eq!(solve(&problem), solution);
            }
            problem = with_plan(&problem, &solution.blocks);
            assert_eq!(solve(&problem).blocks, solution.blocks, "it moved in week {round}");
            let start = random.usize(..5) * DAY + random.usize(36..70);
            add_meeting(&mut problem, &(start..start + 6));
        }
    }
}

#[test]
fn a_new_meeting_moves_only_the_block_that_it_lands_on() {
    let mut problem = office(5);
    problem.tasks = vec![due(8, 4); 5];
    let before = solve(&problem).blocks;
    problem = with_plan(&problem, &before);
    add_meeting(&mut problem, &before[1][0]);
    let after = solve(&problem).blocks;
    let moved: Vec<usize> = (0..5).filter(|task| before[*task] != after[*task]).collect();
    assert_eq!((moved, length(&after[1])), (vec![1], 8));
}

#[test]
fn a_deadline_pushes_other_work_back_before_a_day_is_made_longer() {
    let mut problem = office(3);
    problem.most_daily = DAY;
    problem.tasks = vec![due(8, 2); 3];
    problem = with_plan(&problem, &solve(&problem).blocks);
    problem.tasks.push(due(8, 0));
    let solution = solve(&problem);
    let stayed = (0..3).filter(|task| solution.blocks[*task] == problem.tasks[*task].planned);
    assert_eq!(
        (stayed.count(), solution.busiest_day, solution.shortfalls),
        (2, 16, Vec::new())
    );

    problem.tasks.push(due(12, 0));
    let solution = solve(&problem);
    assert!(solution.shortfalls.is_empty() && solution.busiest_day > 16);
}

#[test]
fn when_not_all_fits_the_weightier_work_gets_the_time_and_the_rest_says_why() {
    let mut problem = office(4);
    problem.tasks = vec![
        due(16, 0),
        Task {
            weight: 3,
            ..due(16, 0)
        },
    ];
    let shortfall = solve(&problem).shortfalls.remove(0);
    assert_eq!(
        (shortfall.task, shortfall.missing, shortfall.obstacle),
        (0, 16, Obstacle::OtherWork)
    );
    assert_eq!(shortfall.could_end.map(|end| end / DAY), Some(1));

    for (tasks, obstacle) in [
        (vec![due(40, 0)], Obstacle::FewHours(32)),
        (vec![due(20, 0)], Obstacle::DailyLimit),
        (
            vec![Task {
                shortest: 24,
                ..due(24, 3)
            }],
            Obstacle::ShortStretches,
        ),
        (
            vec![
                due(40, 0),
                Task {
                    after: Some(0),
                    ..due(4, 3)
                },
            ],
            Obstacle::Earlier(0),
        ),
    ] {
        problem.tasks = tasks;
        assert_eq!(solve(&problem).shortfalls.pop().unwrap().obstacle, obstacle);
    }
}

#[test]
fn a_habit_is_spread_over_the_week() {
    let mut problem = office(7);
    problem.tasks = vec![Task {
        is_once_a_day: true,
        shortest: 4,
        longest: 4,
        ..due(12, 6)
    }];
    let days: Vec<usize> = solve(&problem).blocks[0]
        .iter()
        .map(|block| block.start / DAY)
        .collect();
    assert_eq!(days, [0, 2, 4]);
}
