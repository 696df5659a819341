//! Changing many todos at once: emptying a named list, and moving all that are overdue.

use guanjia_agenda::{Item, Kind};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Msg, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::list::{OpenTodo, open};
use super::lists;
use crate::agenda::changes::{Revision, Verb, finish, moving};
use crate::agenda::views::{Answer, wording};

/// Applies `revisions`, and returns their results and a list of their items under `heading`.
fn apply_all(run: &mut Run, heading: Msg, revisions: Vec<Revision>) -> Result<(Vec<Value>, View)> {
    let mut results = Vec::new();
    let mut lines = Vec::new();
    let mut mentions = Vec::new();
    for revision in revisions {
        lines.push(wording::current_line(run, revision.outcome())?);
        mentions.push(revision.outcome().mention());
        results.push(revision.apply(run)?.data);
    }
    Ok((results, View::of(run.say(heading)).list(lines).about(mentions)))
}

pub(super) struct Clear;

/// Delete every open todo on a named list, or finish them all.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ClearArgs {
    list: String,
    /// Finish them instead
    done: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Clearing {
    list: String,
    done: bool,
    revisions: Vec<Revision>,
}

impl Tool for Clear {
    const NAME: &'static str = "clear_todo_list";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ClearArgs;
    type Plan = Clearing;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: ClearArgs) -> Result<Prepared<Clearing>> {
        let list = lists::checked_name(&args.list)?.ok_or_else(|| Error::invalid(msg!("todo-clear-unnamed")))?;
        let done = args.done.unwrap_or_default();
        let mut lines = Vec::new();
        let mut revisions = Vec::new();
        for OpenTodo { todo, .. } in open(cx)?.into_iter().filter(|one| lists::has(&list, &one.todo)) {
            lines.push(wording::current_line(cx, &todo)?);
            revisions.push(if done {
                finish::finished(cx, todo, None)?
            } else {
                Revision::of(todo, Verb::Removed)
            });
        }
        let (effect, question) = if done {
            (Effect::Undoable, msg!("todo-will-finish-list"))
        } else {
            (Effect::Confirm { undoable: true }, msg!("todo-will-clear"))
        };
        let question = cx.say(
            question
                .with("name", wording::list_label(cx, &list))
                .with("count", lines.len()),
        );
        let plan = Clearing { list, done, revisions };
        if lines.is_empty() {
            return Ok(Prepared::read(plan));
        }
        Ok(Prepared::showing(effect, plan, View::of(question).list(lines)))
    }

    fn run(&self, run: &mut Run, Clearing { list, done, revisions }: Clearing) -> Result<Answer> {
        let count = revisions.len();
        let heading = match done {
            _ if count == 0 => msg!("todo-list-empty"),
            true => msg!("todo-finished-list"),
            false => msg!("todo-cleared"),
        };
        let (todos, view) = apply_all(
            run,
            heading
                .with("name", wording::list_label(run, &list))
                .with("count", count),
            revisions,
        )?;
        Ok(Answer {
            data: json!({"list": list, "done": done, "todos": todos}),
            view: view.notes((count > 0 && !done).then(|| run.say(msg!("undo-offer")))),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct PostponeOverdue;

/// Move every overdue todo at once.
#[derive(Deserialize, JsonSchema)]
pub(super) struct OverdueArgs {
    /// The new date; default tomorrow
    to: Option<String>,
}

impl Tool for PostponeOverdue {
    const NAME: &'static str = "postpone_overdue_todos";
    const OFFER: Offer = Offer::OnRequest;
    type Args = OverdueArgs;
    type Plan = Vec<Revision>;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: OverdueArgs) -> Result<Prepared<Vec<Revision>>> {
        let words = args.to.as_deref().unwrap_or("tomorrow");
        // Words that are no date are refused even if nothing is overdue.
        moving::postponed(cx, Item::new(Kind::Todo, String::new(), cx.now().timestamp()), words)?;
        let mut revisions = Vec::new();
        for one in open(cx)?
            .into_iter()
            .filter(|one| one.day.is_some_and(|day| day < cx.now().date()))
        {
            revisions.push(moving::postponed(cx, one.todo, words)?);
        }
        if revisions.is_empty() {
            return Ok(Prepared::read(revisions));
        }
        let preview = cx.say(msg!("todo-will-postpone-all", count = revisions.len()));
        Ok(Prepared::new(Effect::Undoable, revisions, preview))
    }

    fn run(&self, run: &mut Run, revisions: Vec<Revision>) -> Result<Answer> {
        let heading = match revisions.len() {
            0 => msg!("todo-none-overdue"),
            count => msg!("todo-postponed-all", count = count),
        };
        let (todos, view) = apply_all(run, heading, revisions)?;
        Ok(Answer {
            data: todos.into(),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
