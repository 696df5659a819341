//! The `plan_todos` tool, which fits the open todos that have an estimate into the owner's free time. It uses no model.

use guanjia_engine::plugin::{Occurrence, Task};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use jiff::ToSpan;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pipeline::Told;
use super::place::length;
use super::proposal::{Job, Proposal};
use super::session::Session;
use super::wishes::{Wishes, end_of};

const MAX_TODOS: usize = 30;
const MAX_NAMED: usize = 10;
/// How many days before and after the planned period to search for events that are already booked for a todo.
const NEARBY_DAYS: i64 = 92;

pub(super) struct Fit;

/// Fit the open todos that have an estimate into free time, and replan those that slipped. The owner is shown it and asked.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The owner's words: 下週; default the next seven days
    when: Option<String>,
    /// The owner's `--yes`. It changes nothing for a model, whose proposals are always asked about.
    #[serde(default)]
    yes: bool,
}

/// Returns the part of `task` that still needs time, if any. An event with the same title counts as time booked for it.
fn job(cx: &Context, task: &Task, events: &[Occurrence]) -> Option<Job> {
    let own = events
        .iter()
        .filter(|event| !event.all_day && event.title == task.title)
        .map(|event| event.time);
    let (ahead, past): (Vec<_>, Vec<_>) = own.partition(|(_, end)| *end > cx.unix_time());
    // While some of the task's blocks are still ahead, the past ones count as done. If all are past, it is planned
    // anew.
    let given = if ahead.is_empty() {
        0
    } else {
        length(&ahead) + length(&past)
    };
    let minutes = task
        .minutes?
        .checked_sub((given / 60).try_into().ok()?)
        .filter(|minutes| *minutes > 0)?;
    let due = task.due.map(|day| end_of(cx, day, task.due_time));
    let has_slipped = (ahead.is_empty() && !past.is_empty()) || due.is_some_and(|due| due <= cx.unix_time());
    let notes = has_slipped.then(|| cx.say(msg!("plan-slipped"))).into_iter().collect();
    let title = task.title.clone();
    let outside = task.outside.clone();
    Some(Job {
        title,
        minutes,
        notes,
        pinned: None,
        deadline: due.filter(|due| *due > cx.unix_time()),
        outside,
    })
}

impl Tool for Fit {
    const NAME: &'static str = "plan_todos";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = (Wishes, bool);
    type Output = Told;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let mut wishes = Wishes::default();
        args.when.map_or(Ok(()), |words| wishes.hear(cx, &words))?;
        Ok(Prepared::read((wishes, args.yes)))
    }

    fn run(&self, run: &mut Run, (wishes, yes): Self::Plan) -> Result<Told> {
        let today = run.now().date();
        let days = wishes.days(run);
        let mut tasks = schedule::tasks(run, i64::MAX)?;
        tasks.sort_by_key(|task| (task.due.is_none(), task.due, task.priority, task.id));
        let events = schedule::agenda(
            run,
            (
                today.saturating_sub(NEARBY_DAYS.days()),
                days.1.saturating_add(NEARBY_DAYS.days()),
            ),
        )?
        .events;
        let mut jobs: Vec<Job> = tasks.iter().filter_map(|task| job(run, task, &events)).collect();
        let later = jobs.drain(jobs.len().min(MAX_TODOS)..).count();
        let unsized_tasks: Vec<String> = tasks
            .iter()
            .filter(|task| task.minutes.is_none())
            .map(|task| format!("#{} {}", task.id, task.shown_title(run)))
            .collect();
        let names = unsized_tasks
            .iter()
            .take(MAX_NAMED)
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
        let notes = [
            (later > 0).then(|| msg!("and-more", count = later)),
            (!names.is_empty()).then(|| msg!("plan-no-estimate", count = unsized_tasks.len(), names = names)),
        ];
        let mut proposal = Proposal {
            jobs,
            wishes,
            ..Proposal::default()
        };
        let laid = proposal.lay(run)?;
        let mut told = Told::default();
        let heading = View::default().heading(schedule::titled(run, msg!("plan-heading"), Some(days)));
        let view = if proposal.jobs.is_empty() {
            heading.text(run.say(msg!("plan-nothing")))
        } else {
            heading.then(laid.view)
        };
        told.tell(run, view.notes(notes.into_iter().flatten().map(|note| run.say(note))));
        if yes {
            for call in laid.calls {
                run.follow_with(call);
            }
        } else {
            run.propose(laid.calls)
        }
        let mut session = Session::default();
        session.proposal = Some(proposal).filter(|proposal| !proposal.jobs.is_empty());
        session.keep(run).map(|()| told)
    }

    fn view(&self, _: &Context, _: &Told) -> View {
        View::default()
    }
}
