//! The plan as the day goes by: what to do now, ticking off the day, and the warnings in the brief.

use guanjia_agenda::{Item, ItemNumber, Kind, Moment, tables};
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::services::cache;
use guanjia_engine::services::schedule::week_of;
use guanjia_engine::{
    Arguments, Call, Choice, Context, Effect, Line, Offer, Prepared, ResultSchema, Run, Section, Tool,
};
use guanjia_messages::{Result, View, msg};
use guanjia_when::show;
use jiff::civil::Time;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::draft::Draft;
use super::plan::Plan;
use super::week::Week;
use super::work::{self, Timed, Work};
use super::{problem, settings, warnings};
use crate::agenda::changes::finish;
use crate::agenda::timing::range_of;
use crate::agenda::views::entry::Entries;
use crate::agenda::views::{Answer, wording};

const MOST_SUGGESTED: usize = 3;
/// The brief speaks of the plan only to an owner who has had a block this lately.
const LATELY: SignedDuration = SignedDuration::from_hours(7 * 24);

fn today(cx: &Context) -> std::ops::Range<Timestamp> {
    range_of(cx, (cx.now().date(), cx.now().date()))
}

/// Today's blocks that have not been ticked off, each with its open todo.
pub(in crate::agenda) fn open_blocks(cx: &Context) -> Result<Vec<(Item, Item)>> {
    let mut blocks = tables::near(cx.db(), &today(cx))?;
    blocks.retain(|item| item.block.is_some());
    let todos = if blocks.is_empty() {
        Vec::new()
    } else {
        tables::open_todos(cx.db())?
    };
    let with_its_todo = |block: Timed| {
        let todo = work::open_todo(&todos, &block.item.block.as_ref()?.todo)?;
        (!block.time.is_finished && block.day(cx) == cx.now().date()).then(|| (block.item, todo.clone()))
    };
    Ok(blocks
        .into_iter()
        .filter_map(|block| Timed::of(cx, block))
        .filter_map(with_its_todo)
        .collect())
}

pub(super) fn has_open_blocks(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    open_blocks(cx)
        .is_ok_and(|blocks| !blocks.is_empty())
        .then_some(arguments)
}

/// Takes no arguments.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

pub(super) struct NextTask;

/// The best thing to do in the time until the next event.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NextArgs {}

/// The free time that begins now or when the present event ends, and the title of what ends it.
fn free_stretch(cx: &Context, week: &Week) -> Result<(std::ops::Range<Timestamp>, Option<String>)> {
    let day = cx.now().date();
    let at = |time: Time| Moment::on_the_owners_clock(day.to_datetime(time)).timestamp(cx.now().time_zone());
    let events = Entries::between(cx, &today(cx), &[Kind::Event])?.all;
    let events = events.iter().filter(|event| event.is_busy && !event.is_block);
    let mut taken: Vec<_> = events
        .map(|event| {
            (
                event.occurrence.start,
                event.occurrence.end,
                event.title.read(cx).clone(),
            )
        })
        .collect();
    taken.extend(
        week.taken_on(day)
            .into_iter()
            .map(|(title, (from, to))| (at(from), at(to), title.to_owned())),
    );
    taken.sort();
    let mut start = cx.now().timestamp();
    for (from, to, title) in taken {
        if from > start {
            return Ok((start..from, Some(title).filter(|title| !title.is_empty())));
        }
        start = start.max(to);
    }
    Ok((start..today(cx).end.max(start), None))
}

/// The work that can be done in `free`, the best first: what is planned for then, what suits the hour, what is urgent.
fn suggestions(cx: &Context, week: &Week, free: &std::ops::Range<Timestamp>) -> Result<Vec<Work>> {
    let todos = tables::open_todos(cx.db())?;
    let start = wording::zoned(cx, free.start);
    let minutes = free.end.duration_since(free.start).as_mins();
    let mut ranked = Vec::new();
    for work in Work::of(cx, todos.clone())? {
        let is_planned = work
            .coming
            .iter()
            .any(|block| block.time.start <= free.start + SignedDuration::from_mins(15) && block.time.end > free.start);
        let first = work
            .todo
            .wishes
            .after
            .as_deref()
            .and_then(|uid| work::open_todo(&todos, uid));
        let done = if work.is_habit() {
            work.days_done(cx)?
        } else {
            Vec::new()
        };
        let this_week = done.iter().filter(|day| **day >= week_of(start.date()).0).count();
        let has_had_enough = done.contains(&start.date())
            || work
                .todo
                .wishes
                .times_a_week
                .is_some_and(|count| this_week >= count.into());
        let is_ready = first.is_none() && work.first_day(cx).is_none_or(|day| day <= start.date()) && !has_had_enough;
        let fits = (1..=minutes).contains(&work.shortest_minutes().min(work.minutes_left()).into());
        let hours = week.hours_on(&week.times_of(&work.todo), week.area_of(&work.todo), start.date());
        let suits_the_hour = hours.iter().any(|(from, to)| (*from..*to).contains(&start.time()));
        let is_pressing = work.deadline.is_some_and(|deadline| deadline <= today(cx).end);
        if is_planned || (is_ready && fits && (suits_the_hour || is_pressing)) {
            ranked.push(((!is_planned, work.urgency(cx)), work));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, work)| work).take(MOST_SUGGESTED).collect())
}

/// The next free time, and the todos that would suit it, the best first.
#[derive(serde::Serialize, JsonSchema)]
struct FreeTime {
    from: String,
    until: String,
    /// What ends it.
    next: Option<String>,
    todos: Vec<Suggestion>,
}

#[derive(serde::Serialize, JsonSchema)]
struct Suggestion {
    id: ItemNumber,
    title: String,
    minutes: u32,
}

impl Tool for NextTask {
    const NAME: &'static str = "next_task";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<FreeTime>();
    type Args = NextArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, _: &Context, _: NextArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let week = Week::load(run, &[])?;
        let (free, next) = free_stretch(run, &week)?;
        let works = suggestions(run, &week, &free)?;
        let (from, until) = (wording::clock(run, free.start), wording::clock(run, free.end));
        let mut view = View::of(run.say(match &next {
            Some(title) => msg!("next-free-until", from = from, until = until, title = title),
            None if free.end < today(run).end => msg!("next-free-between", from = from, until = until),
            None => msg!("next-free", from = from),
        }));
        let mut lines = Vec::new();
        for work in &works {
            let left = show::duration(i64::from(work.minutes_left()) * 60, run.lang());
            let left = run.say(if work.todo.minutes.is_some() {
                msg!("next-left", length = left)
            } else {
                msg!("plan-guess", length = left)
            });
            lines.push(
                [
                    vec![work::name(run, &work.todo), left],
                    wording::current_time(run, &work.todo)?,
                ]
                .concat()
                .join(wording::DOT),
            );
        }
        view = match lines.split_first() {
            Some((best, others)) => view
                .text(run.say(msg!("next-best", todo = best)))
                .notes(others.iter().map(|other| run.say(msg!("next-other", todo = other))))
                .about(works.first().map(|work| work.todo.mention())),
            None => view.text(run.say(msg!("next-nothing"))),
        };
        let todos: Vec<_> = works
            .iter()
            .map(|work| Suggestion {
                id: work.todo.number(),
                title: work.todo.title.clone(),
                minutes: work.minutes_left(),
            })
            .collect();
        let time = |at| crate::agenda::views::json::time(run, at, false);
        Ok(Answer {
            data: json!(FreeTime {
                from: time(free.start),
                until: time(free.end),
                next,
                todos
            }),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

/// The question of the check-in and its two answers, unless today has no open block.
fn check_in(cx: &Context) -> Result<Option<Notice>> {
    let blocks = open_blocks(cx)?;
    let lines: Vec<String> = blocks
        .iter()
        .map(|(block, _)| wording::current_line(cx, block))
        .collect::<Result<_>>()?;
    let Some((first, _)) = blocks.first() else {
        return Ok(None);
    };
    let view = View::default()
        .heading(cx.say(msg!("check-in")))
        .list(lines)
        .notes([cx.say(msg!("check-in-how", id = first.number()))])
        .about(blocks.iter().map(|(block, _)| block.mention()));
    let actions = vec![
        (cx.say(msg!("check-in-all-done")), Call::new(FinishDay::NAME, json!({}))),
        (
            cx.say(msg!("check-in-carry")),
            Call::new("plan_todos", json!({"not_today": true, "yes": true})),
        ),
    ];
    Ok(Some(Notice {
        view,
        actions,
        ..Notice::default()
    }))
}

fn check_in_key(cx: &Context) -> String {
    format!("check-in {}", cx.now().date())
}

/// Sends the check-in once a day, at the hour that the owner has set.
pub(super) fn post_check_in(cx: &Context) -> Result<()> {
    let hour = cx.config().get(settings::CHECK_IN);
    if hour.is_none_or(|hour| cx.now().time() < hour) || cache::get::<bool>(cx, &check_in_key(cx)).is_some() {
        return Ok(());
    }
    cache::put(cx, &check_in_key(cx), &true);
    let notice = check_in(cx)?;
    outbox::post(cx, |_| Ok(Vec::from_iter(notice)))
}

pub(super) fn awaits_check_in(cx: &Context) -> Result<bool> {
    let is_to_come =
        cx.config().get(settings::CHECK_IN).is_some() && cache::get::<bool>(cx, &check_in_key(cx)).is_none();
    Ok(is_to_come && !open_blocks(cx)?.is_empty())
}

pub(super) struct CheckIn;

impl Tool for CheckIn {
    const NAME: &'static str = "check_in";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let data = open_blocks(run)?
            .iter()
            .map(|(block, _)| crate::agenda::views::json::of(run, block))
            .collect::<Result<_>>()?;
        let Some(Notice { view, actions, .. }) = check_in(run)? else {
            return Ok(Answer {
                data,
                view: View::of(run.say(msg!("check-in-nothing"))),
            });
        };
        let choice = |(text, call)| Choice {
            text,
            calls: vec![call],
        };
        run.offer(actions.into_iter().map(choice).collect());
        Ok(Answer { data, view })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct FinishDay;

impl Tool for FinishDay {
    const NAME: &'static str = "finish_day";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, cx: &Context, _: NoArgs) -> Result<Prepared<()>> {
        if open_blocks(cx)?.is_empty() {
            return Ok(Prepared::read(()));
        }
        Ok(Prepared::new(Effect::Undoable, (), cx.say(msg!("check-in-all-done"))))
    }

    /// Ticks off today's blocks, and finishes each todo that has then had all its time.
    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let (blocks, mut todos): (Vec<Item>, Vec<Item>) = open_blocks(run)?.into_iter().unzip();
        let count = blocks.len();
        for block in blocks {
            finish::finished(run, block, None)?.apply(run)?;
        }
        todos.sort_by_key(|todo| todo.id);
        todos.dedup();
        let mut lines = Vec::new();
        for work in Work::of(run, todos)? {
            let (todo, length) = (
                work::name(run, &work.todo),
                show::duration(i64::from(work.minutes_left()) * 60, run.lang()),
            );
            if work.is_habit() || work.minutes_left() == 0 {
                finish::finished(run, work.todo, None)?.apply(run)?;
                lines.push(run.say(msg!("check-in-finished", todo = todo)));
            } else {
                lines.push(run.say(msg!("check-in-left", todo = todo, length = length)));
            }
        }
        let heading = if count == 0 {
            msg!("check-in-nothing")
        } else {
            msg!("check-in-ticked", count = count)
        };
        Ok(Answer {
            data: json!({"ticked": count, "todos": lines}),
            view: View::of(run.say(heading)).list(lines),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

/// The deadlines that no longer fit, and a line if the plan needs mending. It has no lines if all is well.
pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    let mut lines = Vec::new();
    if tables::has_blocks(cx.db(), cx.now().timestamp() - LATELY)? {
        let draft = Draft::default();
        let solved = problem::solve(cx, &draft)?;
        lines = warnings::of(cx, &solved, true);
        let plan = Plan::of(cx, &draft, &solved)?;
        let is_astray = |change: &super::plan::Change| {
            !change.removed.is_empty()
                || solved
                    .works
                    .iter()
                    .any(|work| work.has_missed && work.todo.uid == change.todo.uid)
        };
        if plan.changes.iter().any(is_astray) {
            lines.push(cx.say(msg!("plan-out-of-date")));
        }
    }
    Ok(Section {
        title: cx.say(msg!("plan-heading")),
        lines: lines.into_iter().map(Line::from).collect(),
    })
}
