//! What a plan could not fit: by how much, why, and the ways out.

use guanjia_agenda::planning::{Obstacle, Shortfall};
use guanjia_engine::Context;
use guanjia_messages::msg;
use guanjia_when::show;

use super::problem::{Solved, seconds};
use super::{times, work};
use crate::agenda::views::wording;

const MOST_WARNINGS: usize = 10;

/// A line for each todo that must fit and does not. With `only_deadlines`, wishes and habits are left out.
pub(super) fn of(cx: &Context, solved: &Solved, only_deadlines: bool) -> Vec<String> {
    let is_told = |shortfall: &&Shortfall| {
        solved.problem.tasks[shortfall.task].is_due || (solved.parts[shortfall.task].must_fit && !only_deadlines)
    };
    let told: Vec<&Shortfall> = solved.solution.shortfalls.iter().filter(is_told).collect();
    let mut lines: Vec<String> = told
        .iter()
        .take(MOST_WARNINGS)
        .map(|shortfall| line(cx, solved, shortfall))
        .collect();
    if told.len() > MOST_WARNINGS {
        lines.push(cx.say(msg!("and-more", count = told.len() - MOST_WARNINGS)));
    }
    lines
}

fn line(cx: &Context, solved: &Solved, shortfall: &Shortfall) -> String {
    let work_of = |task: usize| &solved.works[solved.parts[task].work];
    let task = &solved.problem.tasks[shortfall.task];
    let work = work_of(shortfall.task);
    let length = |quarters| show::duration(seconds(quarters), cx.lang());
    let day_ending = |quarter: usize| {
        wording::day(
            cx,
            wording::zoned(cx, solved.grid.instant(quarter.saturating_sub(1))).date(),
        )
    };
    let wished = &work.todo.wishes.times;
    let why = match shortfall.obstacle {
        Obstacle::FewHours(0) if !wished.is_empty() => msg!("plan-why-wish-taken", times = times::words(cx, wished)),
        Obstacle::FewHours(0) => msg!("plan-why-no-time"),
        Obstacle::FewHours(free) if !wished.is_empty() => {
            msg!("plan-why-wish", times = times::words(cx, wished), length = length(free))
        }
        Obstacle::FewHours(free) => msg!("plan-why-few-hours", length = length(free)),
        Obstacle::ShortStretches => msg!("plan-why-stretches", length = length(task.shortest.min(task.length))),
        Obstacle::DailyLimit => msg!("plan-why-daily", length = length(solved.problem.usual_daily)),
        Obstacle::Earlier(first) => msg!("plan-why-earlier", todo = work::name(cx, &work_of(first).todo)),
        Obstacle::OtherWork => msg!("plan-why-other-work"),
    };
    let short = msg!(
        "plan-short",
        todo = work::name(cx, &work.todo),
        length = length(shortfall.missing),
        day = day_ending(task.within.end),
        why = why
    );
    let fitting = task.length - shortfall.missing;
    let ways: Vec<String> = [
        shortfall
            .could_end
            .filter(|end| *end > task.within.end)
            .map(|end| msg!("plan-way-later", day = day_ending(end))),
        (fitting > 0 && !work.is_habit()).then(|| msg!("plan-way-smaller", length = length(fitting))),
        Some(if wished.is_empty() {
            msg!("plan-way-evenings", title = &work.todo.title)
        } else {
            msg!("plan-way-other-times")
        }),
    ]
    .into_iter()
    .flatten()
    .map(|way| cx.say(way))
    .collect();
    cx.say(short.with("ways", ways.join(&cx.say(msg!("plan-or")))))
}

/// What else the owner should know of a plan.
pub(super) fn notes(cx: &Context, solved: &Solved) -> Vec<String> {
    let mut notes = [solved.notes.clone(), solved.calendar.notes.clone()].concat();
    let waiting = solved.solution.shortfalls.iter().map(|shortfall| shortfall.task);
    let waiting = waiting
        .filter(|task| !solved.parts[*task].must_fit && !solved.problem.tasks[*task].is_due)
        .count();
    if waiting > 0 {
        notes.push(cx.say(msg!("plan-waiting", count = waiting)));
    }
    if solved.solution.busiest_day > solved.problem.usual_daily {
        let length = show::duration(seconds(solved.solution.busiest_day), cx.lang());
        notes.push(cx.say(msg!("plan-heavy", length = length)));
    }
    for work in &solved.works {
        let todo = || work::name(cx, &work.todo);
        let has_passed = |times: &guanjia_agenda::Times| times.days.last().is_some_and(|last| last < cx.now().date());
        let wished = &work.todo.wishes.times;
        if !work.worked.is_empty() && work.minutes_left() == 0 {
            notes.push(cx.say(msg!("plan-all-worked", todo = todo())));
        } else if !wished.is_empty() && wished.iter().all(has_passed) {
            notes.push(cx.say(msg!(
                "plan-wish-passed",
                todo = todo(),
                times = times::words(cx, wished)
            )));
        }
    }
    notes
}
