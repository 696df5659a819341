//! Keeps blocks in step with the rest of the agenda, in the same action as the change that calls for it.

use guanjia_agenda::{Item, Kind, Occurrence};
use guanjia_engine::services::schedule::week_of;
use guanjia_engine::{Call, Choice, Context, Run};
use guanjia_messages::{Result, msg};
use serde_json::json;

use super::draft::Draft;
use super::plan::{Plan, schedule_for};
use super::work::{self, Timed, Work};
use super::{problem, warnings};
use crate::agenda::views::entry::Entries;
use crate::agenda::views::wording;
use crate::agenda::{find, records};

/// How many moves a one-tap offer spells out.
const MOST_NAMED: usize = 3;
/// A block that has run for less than this is freed like one that is still to come.
const JUST_BEGUN: jiff::SignedDuration = jiff::SignedDuration::from_mins(5);

/// Notes in `after` what the owner's change from `before` means to the planner: that they have chosen a block's time, or
/// put a todo off.
pub(in crate::agenda) fn note_change(cx: &Context, before: &Item, after: &mut Item) -> Result<()> {
    let (Some(was), Some(is)) = (find::current(cx, before)?, find::current(cx, after)?) else {
        return Ok(());
    };
    if after.kind != Kind::Event || after.repeats() {
        after.block = None;
    }
    if let Some(block) = &mut after.block {
        block.is_pinned |= (was.start, was.end) != (is.start, is.end);
    }
    let day = |occurrence: &Occurrence| wording::days_of(cx, occurrence).0;
    // On the day that it was added, a new date is a correction.
    let is_settled = wording::zoned(cx, before.created_at).date() < cx.now().date();
    if (before.kind, after.kind) == (Kind::Todo, Kind::Todo) && is_settled && day(&is) > day(&was) {
        after.postponed_from.push(day(&was));
    }
    Ok(())
}

/// Frees the coming blocks of `todo`, which has been finished or is no more. One that is under way ends now. Of a habit
/// that has only been done once, it is today's. Returns what to say of that.
pub(in crate::agenda) fn free(run: &mut Run, todo: &Item, is_finished: bool) -> Result<Vec<String>> {
    let now = run.now().timestamp();
    let today = run.now().date();
    let is_one_time = is_finished && todo.wishes.times_a_week.is_some();
    let mut freed = 0_usize;
    for block in Timed::blocks_of(run, &todo.uid)? {
        let is_today = block.day(run) == today;
        if block.time.start > now - JUST_BEGUN && (is_today || !is_one_time) {
            records::remove(run, &block.item)?;
            freed += 1;
        } else if block.time.start <= now
            && !block.time.is_finished
            && (block.time.end > now || (is_today && is_finished))
        {
            let mut schedule = schedule_for(&(block.time.start..block.time.end.min(now)));
            schedule.finish(block.time.slot);
            records::replace(
                run,
                &block.item,
                &Item {
                    schedule: Some(schedule),
                    ..block.item.clone()
                },
            )?;
        }
    }
    let mut remarks = Vec::from_iter((freed > 0).then(|| run.say(msg!("plan-blocks-freed", count = freed))));
    if is_one_time {
        let (monday, _) = week_of(today);
        let mut done = 0;
        for habit in Work::of(run, vec![todo.clone()])? {
            done += habit.days_done(run)?.iter().filter(|day| **day >= monday).count();
        }
        let count = i64::from(todo.wishes.times_a_week.unwrap_or_default());
        remarks.push(run.say(msg!("plan-habit-done", done = done, count = count)));
    }
    Ok(remarks)
}

/// Gives the coming blocks of `todo` its new title.
pub(in crate::agenda) fn rename(run: &mut Run, todo: &Item) -> Result<()> {
    let now = run.now().timestamp();
    for Timed { item, .. } in Timed::blocks_of(run, &todo.uid)?
        .into_iter()
        .filter(|block| block.time.end > now)
    {
        records::replace(
            run,
            &item,
            &Item {
                title: todo.title.clone(),
                outside: todo.outside,
                ..item.clone()
            },
        )?;
    }
    Ok(())
}

/// If `item` has just landed on a block, or is a planned todo whose terms have changed, offers to mend the plan.
pub(in crate::agenda) fn offer_after(run: &mut Run, item: &Item) -> Result<Vec<String>> {
    let now = run.now().timestamp();
    let is_affected = match item.kind {
        Kind::Todo => Timed::blocks_of(run, &item.uid)?
            .iter()
            .any(|block| block.time.end > now),
        Kind::Event if item.takes_up_time() && guanjia_agenda::tables::has_blocks(run.db(), now)? => {
            lands_on_a_block(run, item)?
        }
        Kind::Event | Kind::Reminder => false,
    };
    // The change itself stands, even if no plan can be made.
    Ok(if is_affected {
        offer_to_mend(run, Vec::new()).unwrap_or_default()
    } else {
        Vec::new()
    })
}

fn lands_on_a_block(cx: &Context, event: &Item) -> Result<bool> {
    let now = cx.now().timestamp();
    let coming = now..now + jiff::SignedDuration::from_hours(24 * 92);
    for occurrence in event
        .schedule
        .iter()
        .flat_map(|schedule| schedule.between(&coming, cx.now().time_zone()))
        .take(100)
    {
        let others = Entries::between(cx, &(occurrence.start..occurrence.end), &[Kind::Event])?.all;
        if others
            .iter()
            .any(|other| other.is_block && other.mention() != Some(event.mention()))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Offers, as one tap, the changes that would make the plan true again and take in the todos `also`. Returns warnings of
/// what would still not fit.
pub(super) fn offer_to_mend(run: &mut Run, also: Vec<String>) -> Result<Vec<String>> {
    let mut draft = Draft::default();
    draft.mends = true;
    draft.only.clone_from(&also);
    let solved = problem::solve(run, &draft)?;
    let plan = Plan::of(run, &draft, &solved)?;
    let mut remarks = warnings::of(run, &solved, false);
    if plan.is_empty() {
        return Ok(remarks);
    }
    let one =
        |change: &super::plan::Change| format!("{} {}", work::name(run, &change.todo), change.lines(run).join(", "));
    let mut moves: Vec<String> = plan.changes.iter().take(MOST_NAMED).map(one).collect();
    if plan.changes.len() > MOST_NAMED {
        moves.push(run.say(msg!("and-more", count = plan.changes.len() - MOST_NAMED)));
    }
    let text = run.say(msg!("plan-offer", moves = moves.join("; ")));
    if run.is_for_model() {
        remarks.push(run.say(msg!("plan-out-of-date")));
    }
    run.offer(vec![Choice {
        text,
        calls: vec![Call::new("plan_todos", json!({"mend": also, "yes": true}))],
    }]);
    Ok(remarks)
}
