//! The Plan stage of a coaching turn. One model call interprets the request, and a second splits it into steps. The
//! model does not choose their times: the planner fits the steps into the calendar.

use guanjia_engine::plugin::Task;
use guanjia_engine::search::profile;
use guanjia_engine::services::models::{self, StructuredModel, array, object};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Run};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg, msg_id, text};
use guanjia_store::UnixTime;
use guanjia_when::show;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::pipeline::Told;
use super::session::Session;
use super::steps::{Builder, Step, Terms};
use crate::agenda::planner::tools;
use crate::agenda::views::wording;

const MAX_STEPS: usize = 8;
const MAX_QUESTIONS: usize = 3;
const MAX_TODOS: usize = 15;
const MAX_POINTS: usize = 4;
const MAX_LINE_CHARS: usize = 200;
const STEP_MINUTES: std::ops::RangeInclusive<u32> = 5..=2400;
const HELPS: [&str; 5] = ["offer_slots", "split", "ask", "define_done", "name_risks"];

/// How ready a request is to be put in a calendar, from a vague wish to a concrete action. The owner is not shown this.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Wish,
    Task,
    Action,
}

#[derive(Deserialize)]
struct Understood {
    restatement: String,
    level: Level,
    #[serde(flatten)]
    more: Details,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    can_do: Vec<String>,
    wants_it_scheduled: bool,
    #[serde(flatten)]
    terms: Terms,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Drafted {
    steps: Vec<Step>,
    assumptions: Vec<String>,
    missing: Vec<String>,
    risks: Vec<String>,
    questions: Vec<String>,
    next_step: String,
}

/// A model's `words` as one short line.
pub(super) fn line(words: &str) -> String {
    text::shorten(&words.split_whitespace().collect::<Vec<_>>().join(" "), MAX_LINE_CHARS)
}

fn lines(all: &[String], limit: usize) -> Vec<String> {
    all.iter()
        .map(|words| line(words))
        .filter(|words| !words.is_empty())
        .take(limit)
        .collect()
}

/// Asks the model for an object with `fields`. If `fault_in` rejects the answer, the model is told why and asked once
/// more.
fn ask<T: DeserializeOwned>(
    structured_model: &mut StructuredModel,
    prompt: &str,
    mut material: Value,
    fields: Value,
    fault_in: impl Fn(&T) -> Option<&'static str>,
) -> Result<T> {
    for _ in 0..2 {
        let answer = structured_model.ask::<T>(prompt, &material, object(fields.clone()))?;
        match answer
            .as_ref()
            .map_or(Some("It was not the JSON object that was asked for."), &fault_in)
        {
            Some(fault) => material["last_answer_rejected"] = fault.into(),
            None => return answer.ok_or_else(unusable),
        }
    }
    Err(unusable())
}

fn unusable() -> Error {
    Error::new(ErrorKind::Model, msg!("plan-unusable"))
}

pub(super) fn plan(run: &mut Run, session: &mut Session, told: &mut Told) -> Result<()> {
    let cx = run.context();
    let mut structured_model =
        models::structured(cx)?.ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("plan-needs-model")))?;
    let earlier = session.plan(cx);
    let mut material = json!({"language": cx.lang(), "today": cx.now().strftime("%Y-%m-%d %a").to_string(), "owner_said": session.said});
    material["open_todos"] = open_todos(cx)?;
    if let Some(earlier) = &earlier {
        let todos = earlier.open_todos(cx)?;
        let steps = todos.iter().filter(|todo| earlier.only.contains(&todo.uid));
        let step = |todo: &guanjia_agenda::Item| json!({"title": wording::title(cx, todo), "minutes": todo.minutes, "todo": todo.number()});
        material["your_last_steps"] = steps.map(step).collect();
        material["your_last_questions"] = json!(session.questions);
    }
    let Understood {
        restatement,
        level,
        more,
    } = understand(&mut structured_model, &material)?;
    let helps = HELPS
        .iter()
        .filter(|help| more.can_do.iter().any(|named| named == *help))
        .map(|help| cx.say(Msg::derived(format!("help-{help}"))));
    let helps = Some(helps.collect::<Vec<_>>().join(&cx.say(msg!("plan-comma")))).filter(|helps| !helps.is_empty());
    let helps = cx.say(msg!(
        "plan-can-do",
        helps = helps.unwrap_or_else(|| cx.say(msg!("help-offer_slots")))
    ));
    told.tell(
        cx,
        View::default()
            .heading(cx.say(msg!("plan-heading")))
            .text(line(&restatement))
            .text(helps),
    );

    let is_timed = level == Level::Action || more.wants_it_scheduled;
    (material["request"], material["about_the_owner"]) =
        (line(&restatement).into(), json!(profile::for_this_message(cx)?));
    material["kind"] = if is_timed { "actions" } else { "draft" }.into();
    let drafted = draft(&mut structured_model, &material, is_timed)?;
    let mut builder = Builder::new(cx, &session.said, earlier.as_ref());
    builder.add(&more.terms, &drafted.steps, is_timed)?;
    let Builder {
        draft, mut assumptions, ..
    } = builder;
    assumptions.splice(0..0, lines(&drafted.assumptions, MAX_POINTS));
    told.tell(cx, steps_view(cx, &drafted.steps, is_timed));
    tools::show(run, draft, Vec::new(), false)?;
    let missing = lines(&drafted.missing, MAX_POINTS);
    session.questions = if missing.is_empty() {
        Vec::new()
    } else {
        lines(&drafted.questions, MAX_QUESTIONS)
    };

    let stated = [
        (msg_id!("plan-assumptions"), assumptions),
        (msg_id!("plan-missing"), missing),
        (msg_id!("plan-risks"), lines(&drafted.risks, MAX_POINTS)),
        (msg_id!("plan-questions"), session.questions.clone()),
    ];
    let view = stated
        .into_iter()
        .filter(|(_, points)| !points.is_empty())
        .fold(View::default(), |view, (id, points)| {
            view.heading(cx.say(msg!(id))).list(points)
        });
    let next = Some(line(&drafted.next_step))
        .filter(|next| !next.is_empty())
        .unwrap_or_else(|| line(&drafted.steps[0].title));
    told.tell(
        cx,
        view.text(cx.say(msg!("plan-next", step = next)))
            .notes([cx.say(msg!("plan-how-to-change"))]),
    );
    session.has_plan = true;
    Ok(())
}

fn steps_view(cx: &Context, steps: &[Step], is_timed: bool) -> View {
    let heading = if is_timed {
        msg!("plan-actions")
    } else {
        msg!("plan-draft")
    };
    let mut view = View::default().heading(cx.say(heading));
    for (number, step) in (1_usize..).zip(steps) {
        let length = show::duration(i64::from(step.minutes) * 60, cx.lang());
        view = view.text(cx.say(msg!(
            "plan-job",
            number = number,
            title = line(&step.title),
            length = length
        )));
        view = view.list(step.notes(cx).into_iter().filter(|_| is_timed));
    }
    view
}

/// Lists the open todos that are due soonest for the model, since the owner's request may refer to one of them.
fn open_todos(cx: &Context) -> Result<Value> {
    let mut tasks = schedule::tasks(cx, UnixTime::MAX)?;
    tasks.sort_by_key(|task| (task.due.is_none(), task.due, task.priority));
    let brief = |task: &Task| json!({"id": task.id, "title": line(task.title.read(cx)), "due": task.due, "minutes": task.minutes});
    Ok(tasks.iter().take(MAX_TODOS).map(brief).collect())
}

fn understand(structured_model: &mut StructuredModel, material: &Value) -> Result<Understood> {
    let words = json!({"type": "string"});
    let switch = json!({"type": "boolean"});
    let fields = json!({
        "restatement": words, "can_do": array(json!({"type": "string", "enum": HELPS})),
        "level": {"type": "string", "enum": [Level::Wish, Level::Task, Level::Action]},
        "wants_it_scheduled": switch, "days": words, "hours": words, "deadline": words, "on_days_off": switch,
        "wishes": array(words.clone()),
    });
    let fault_in = |said: &Understood| {
        said.restatement
            .trim()
            .is_empty()
            .then_some("The restatement was empty.")
    };
    ask(
        structured_model,
        include_str!("prompts/understand.md"),
        material.clone(),
        fields,
        fault_in,
    )
}

fn draft(structured_model: &mut StructuredModel, material: &Value, is_timed: bool) -> Result<Drafted> {
    let words = json!({"type": "string"});
    let number = json!({"type": "integer"});
    let step = object(json!({
        "title": words, "minutes": number, "todo": number, "at": words, "times": words, "not_before": words,
        "deadline": words, "is_independent": {"type": "boolean"}, "how_to_start": words, "done_means": words,
    }));
    let list = array(words.clone());
    let fields = json!({"steps": array(step), "assumptions": list, "missing": list, "risks": list, "questions": list, "next_step": words});
    let fault_in = |Drafted { steps, .. }: &Drafted| {
        let any = |is_wrong: fn(&Step) -> bool| steps.iter().any(is_wrong);
        if !(1..=MAX_STEPS).contains(&steps.len()) {
            Some("Give 1 to 8 steps.")
        } else if any(|step| step.title.trim().is_empty() || !STEP_MINUTES.contains(&step.minutes)) {
            Some("Each step needs a title and 5 to 2400 minutes.")
        } else if is_timed && any(|step| step.how_to_start.trim().is_empty() || step.done_means.trim().is_empty()) {
            Some("Each action needs how_to_start and done_means.")
        } else {
            None
        }
    };
    ask(
        structured_model,
        include_str!("prompts/draft.md"),
        material.clone(),
        fields,
        fault_in,
    )
}
