//! The tools that show a plan, adjust it and carry it out.

use std::ops::Range;

use guanjia_engine::plugin::{Occurrence, Outside, lookup};
use guanjia_engine::services::schedule::{self, week_of};
use guanjia_engine::services::week_grid;
use guanjia_engine::{Arguments, Call, Context, Effect, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_when::When;
use guanjia_when::numerals::ordinal;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::draft::{Draft, Pin};
use super::plan::{Plan, range_in_words};
use super::problem::{self, Solved};
use super::warnings;
use crate::agenda::views::{Answer, wording};

const MOST_CANDIDATES: usize = 3;
const MOST_WEEKS_DRAWN: usize = 3;

/// Shows the plan for `draft`, with `notes`, and has it carried out: at once if the owner `has_said_yes`, and otherwise
/// when they do.
pub(in crate::agenda) fn show(
    run: &mut Run,
    mut draft: Draft,
    notes: Vec<String>,
    has_said_yes: bool,
) -> Result<Answer> {
    let solved = problem::solve(run, &draft)?;
    let plan = Plan::of(run, &draft, &solved)?;
    let warnings = warnings::of(run, &solved, false);
    let notes = [notes, warnings::notes(run, &solved)].concat();
    let candidates = if has_said_yes {
        Vec::new()
    } else {
        candidates(run, &draft, &plan)?
    };
    let mut view = View::default().heading(schedule::titled(run, msg!("plan-heading"), Some(solved.days)));
    if plan.is_empty() {
        view = view.text(run.say(match (solved.works.is_empty(), draft.mends) {
            (true, true) => msg!("plan-nothing-to-mend"),
            (true, false) => msg!("plan-nothing"),
            (false, _) => msg!("plan-unchanged"),
        }));
    } else if plan.changes.iter().all(|change| change.removed.is_empty()) {
        view = view.then(grids(run, &plan, &solved)?);
    }
    let offered = (1_usize..).zip(&candidates);
    let offered = offered.map(|(number, range)| {
        run.say(msg!(
            "plan-candidate",
            number = number,
            when = range_in_words(run, range)
        ))
    });
    view = warnings
        .iter()
        .fold(view.list(offered), View::text)
        .notes(notes.clone());
    run.tell(view);

    let mut data = plan.to_json(run);
    (data["warnings"], data["notes"]) = (warnings.into(), notes.into());
    if plan.is_empty() {
        Draft::close(run)?;
    } else {
        draft.shown = plan.changes.iter().map(|change| change.todo.uid.clone()).collect();
        draft.candidates = candidates.iter().map(|range| range.start).collect();
        draft.keep(run)?;
        let apply = Call::new(Apply::NAME, json!({}));
        if has_said_yes {
            run.follow_with(apply)
        } else {
            run.propose(vec![apply])
        }
    }
    Ok(Answer {
        data,
        view: View::default(),
    })
}

/// The only block that `plan` adds, if that is all that it does to blocks.
fn only_block(plan: &Plan) -> Option<Range<Timestamp>> {
    match plan.changes.as_slice() {
        [change] if change.removed.is_empty() && change.added.len() == 1 => change.added.first().cloned(),
        _ => None,
    }
}

/// For a plan of one block: its time, and the first on each of the next days that have one.
fn candidates(cx: &Context, draft: &Draft, plan: &Plan) -> Result<Vec<Range<Timestamp>>> {
    let mut found = Vec::from_iter(only_block(plan).filter(|_| draft.pins.is_empty()));
    while let Some(last) = found.last().filter(|_| found.len() < MOST_CANDIDATES) {
        let next_day = wording::zoned(cx, last.start).date().tomorrow()?;
        let mut later = draft.clone();
        later.only = vec![plan.changes[0].todo.uid.clone()];
        let mut todo = plan.changes[0].todo.clone();
        todo.wishes.not_before = Some(next_day);
        later.change(todo);
        match only_block(&Plan::of(cx, &later, &problem::solve(cx, &later)?)?) {
            Some(range) if range.end.duration_since(range.start) == last.end.duration_since(last.start) => {
                found.push(range)
            }
            _ => break,
        }
    }
    Ok(if found.len() > 1 { found } else { Vec::new() })
}

/// The weeks that get new blocks, each block marked with the number of its todo in the plan.
fn grids(cx: &Context, plan: &Plan, solved: &Solved) -> Result<View> {
    let mut events = Vec::new();
    for (number, change) in (1_usize..).zip(&plan.changes) {
        events.extend(change.added.iter().map(|range| Occurrence {
            title: Outside::new(
                format!("{number}▸{}", change.todo.title),
                wording::outside_source(cx, &change.todo),
            ),
            time: range.start.into()..range.end.into(),
            ..Occurrence::default()
        }));
    }
    let mut weeks: Vec<_> = events
        .iter()
        .map(|event| week_of(cx.zoned(event.time.start).date()).0)
        .collect();
    weeks.sort_unstable();
    weeks.dedup();
    events.extend(crate::agenda::calendar::for_other_plugins(cx, &solved.calendar).events);
    let draw = |view: View, week| view.then(week_grid::draw(cx, week, &events));
    Ok(weeks.into_iter().take(MOST_WEEKS_DRAWN).fold(View::default(), draw))
}

pub(super) struct PlanTodos;

/// Fit the open todos into free time, and mend the plan where the week has changed. The owner is shown it and asked.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The owner's words: 下週; default the next seven days
    when: Option<String>,
    /// Leave the rest of today free
    #[serde(default)]
    not_today: bool,
    /// Only what has been planned before, and the todos with these UIDs.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    mend: Option<Vec<String>>,
    /// The owner's `--yes`. It changes nothing for a model, whose proposals are always asked about.
    #[serde(default)]
    yes: bool,
}

impl Tool for PlanTodos {
    const NAME: &'static str = "plan_todos";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<super::plan::PlanJson>();
    type Args = Args;
    type Plan = (Draft, bool);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let mut draft = Draft::default();
        draft.mends = args.mend.is_some() || args.not_today;
        draft.only = args.mend.unwrap_or_default();
        draft.spares_today = args.not_today;
        if let Some(words) = &args.when {
            draft.narrow_to(cx, words)?;
        }
        Ok(Prepared::read((draft, args.yes)))
    }

    fn run(&self, run: &mut Run, (draft, yes): Self::Plan) -> Result<Answer> {
        show(run, draft, Vec::new(), yes)
    }

    fn view(&self, _: &Context, _: &Answer) -> View {
        View::default()
    }
}

pub(in crate::agenda) fn no_plan() -> Error {
    Error::invalid(msg!("plan-none"))
}

pub(super) struct Apply;

/// Carry out the plan that has just been shown. plan_todos calls this itself.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for Apply {
    const NAME: &'static str = "apply_plan";
    const OFFER: Offer = Offer::OnRequest;
    type Args = NoArgs;
    type Plan = Plan;
    type Output = Answer;

    fn prepare(&self, cx: &Context, _: NoArgs) -> Result<Prepared<Plan>> {
        let draft = Draft::open(cx).ok_or_else(no_plan)?;
        let plan = Plan::of(cx, &draft, &problem::solve(cx, &draft)?)?;
        let preview = plan.view(cx, msg!("plan-will-apply"));
        Ok(Prepared::showing(Effect::Confirm { undoable: true }, plan, preview))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Answer> {
        let answer = plan.apply(run, msg!("plan-applied"))?;
        run.after_commit(|cx| Draft::close(cx).map(|()| None))?;
        Ok(answer)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

/// Accepts a sentence only if a plan has just been shown, and its `only` argument, if any, is a position.
pub(super) fn follows_a_plan(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let is_ordinal = arguments
        .get("only")
        .is_none_or(|words| words.as_str().and_then(position).is_some());
    (is_ordinal && Draft::open(cx).is_some()).then_some(arguments)
}

fn position(words: &str) -> Option<usize> {
    ordinal(words).or_else(|| lookup::id_in(words)?.try_into().ok())
}

pub(super) struct Adjust;

/// Move the plan that has just been shown, or keep only one of its todos or slots.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AdjustArgs {
    /// The owner's words: 下午, 下週三
    when: Option<String>,
    /// Its number
    only: Option<String>,
    /// The number of the one todo that goes to `when`.
    #[schemars(extend("hidden" = true))]
    item: Option<usize>,
    /// A block that was dragged: its todo's position in the plan from 0, its old and its new start, and its minutes.
    #[schemars(extend("hidden" = true))]
    dragged: Option<Vec<String>>,
}

/// Pins a proposed block where the owner has dragged it.
fn pin_dragged(cx: &Context, draft: &mut Draft, dragged: &[String]) -> Result<()> {
    let [position, from, to, length] = dragged else {
        return Err(no_plan());
    };
    let todo = position
        .parse()
        .ok()
        .and_then(|position: usize| draft.shown.get(position))
        .ok_or_else(no_plan)?
        .clone();
    let read = |words: &str| {
        cx.time_reader()
            .schedule(words)
            .map(|read| read.at.timestamp())
            .map_err(|error| Error::time(words, error))
    };
    let from = read(from)?;
    draft.pins.retain(|pin| pin.todo != todo || pin.start != from);
    draft.pins.push(Pin {
        todo,
        start: read(to)?,
        minutes: Some(schedule::minutes(cx, length)?),
    });
    Ok(())
}

/// Pins the todo that has `number` in the plan at the time `words`.
fn pin_one(cx: &Context, draft: &mut Draft, number: usize, words: &str) -> Result<()> {
    let todo = number.checked_sub(1).and_then(|index| draft.shown.get(index));
    let todo = todo
        .ok_or_else(|| Error::invalid(msg!("plan-no-such", count = draft.shown.len())))?
        .clone();
    if !guanjia_when::has_time_of_day(words) {
        return Err(Error::invalid(msg!("plan-needs-hour", number = number, day = words)));
    }
    let start = cx
        .time_reader()
        .schedule(words)
        .map_err(|error| Error::time(words, error))?;
    draft.pins.retain(|pin| pin.todo != todo);
    draft.pins.push(Pin::whole(&todo, start.at.timestamp()));
    Ok(())
}

impl Tool for Adjust {
    const NAME: &'static str = "adjust_plan";
    const OFFER: Offer = Offer::OnRequest;
    type Args = AdjustArgs;
    type Plan = Draft;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: AdjustArgs) -> Result<Prepared<Draft>> {
        let mut draft = Draft::open(cx).ok_or_else(no_plan)?;
        if let Some(dragged) = &args.dragged {
            pin_dragged(cx, &mut draft, dragged)?;
        }
        if let Some(words) = &args.only {
            keep_only(&mut draft, words)?;
        }
        if let (Some(number), Some(words)) = (args.item, &args.when) {
            pin_one(cx, &mut draft, number, words)?;
        } else if let Some(words) = &args.when {
            let current = draft.pins.first().map(|pin| &pin.start).or(draft.candidates.first());
            let is_exact = draft.shown.len() == 1 && matches!(cx.time_reader().read(words), Ok(When::DateTime(_)));
            let moved = current
                .filter(|_| is_exact)
                .and_then(|at| cx.time_reader().reschedule(words, &wording::zoned(cx, *at)).ok());
            draft.pins = Vec::from_iter(moved.map(|moved| Pin::whole(&draft.shown[0], moved.at.timestamp())));
            if draft.pins.is_empty() {
                draft.narrow_to(cx, words)?;
            }
        }
        Ok(Prepared::read(draft))
    }

    fn run(&self, run: &mut Run, draft: Draft) -> Result<Answer> {
        show(run, draft, Vec::new(), false)
    }

    fn view(&self, _: &Context, _: &Answer) -> View {
        View::default()
    }
}

/// Narrows `draft` to the slot, or else the todo, that `words` pick.
fn keep_only(draft: &mut Draft, words: &str) -> Result<()> {
    let count = draft.candidates.len().max(draft.shown.len());
    let index = position(words).filter(|number| (1..=count).contains(number));
    let index = index.ok_or_else(|| Error::invalid(msg!("plan-no-such", count = count)))? - 1;
    if let (Some(start), [uid]) = (draft.candidates.get(index), draft.shown.as_slice()) {
        draft.pins = vec![Pin::whole(uid, *start)];
        return Ok(());
    }
    let uid = draft.shown.get(index).ok_or_else(no_plan)?.clone();
    draft.todos.retain(|todo| todo.uid == uid || todo.is_stored());
    draft.shown = vec![uid.clone()];
    draft.only = vec![uid];
    draft.mends = false;
    Ok(())
}
