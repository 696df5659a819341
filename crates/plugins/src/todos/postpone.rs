//! Moving due dates.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use guanjia_when::Shape;
use schemars::JsonSchema;
use serde::Deserialize;

use super::edit::Revision;
use super::json::TodoJson;
use super::todo::Todo;

/// `todo` moved to `words`. A length of time counts from its due date, and an hour alone keeps its day.
fn postponed(cx: &Context, todo: Todo, words: &str) -> Result<Revision> {
    let mut revision = Revision::of(todo);
    let Revision { before, after, notes } = &mut revision;
    let is_length = guanjia_when::prefixes(words)
        .first()
        .is_some_and(|all| all.shape == Shape::Duration);
    let reader = if is_length {
        before.reader_from_due(cx)?
    } else {
        cx.time_reader()
    };
    *notes = after.set_due(&reader, words)?;
    if let Some(due) = before
        .due
        .filter(|due| *due > cx.now().date() && guanjia_when::is_hour_alone(words))
    {
        let current = cx
            .now()
            .with()
            .date(due)
            .time(before.due_time.unwrap_or(cx.now().time()))
            .build()?;
        let moved = reader
            .reschedule(words, &current)
            .map_err(|error| Error::time(words, error))?;
        (after.due, after.due_time) = (Some(moved.at.date()), Some(moved.at.time()));
    }
    after.due_time = after.due_time.or(before.due_time);
    match after.due {
        Some(due) if due < cx.now().date() => Err(Error::invalid(msg!("todo-past", day = due))),
        _ => Ok(revision),
    }
}

pub(super) struct Postpone;

/// Move a todo's due date.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Its id, or words from its title
    id: String,
    /// The new date, or a length of time such as 三天; default one day
    to: Option<String>,
}

impl Tool for Postpone {
    const NAME: &'static str = "postpone_todo";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Revision;
    type Output = TodoJson;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Revision>> {
        let todo = Todo::find(cx, &args.id)?;
        if todo.is_done() {
            return Err(Error::invalid(msg!("todo-postpone-finished", id = todo.id)));
        }
        Ok(postponed(cx, todo, args.to.as_deref().unwrap_or("1 day").trim())?.prepared(cx))
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<TodoJson> {
        revision.apply(run)
    }

    fn view(&self, cx: &Context, todo: &TodoJson) -> View {
        todo.receipt(cx, msg_id!("todo-postponed"))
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
    type Output = Vec<TodoJson>;

    fn prepare(&self, cx: &Context, args: OverdueArgs) -> Result<Prepared<Vec<Revision>>> {
        let words = args.to.as_deref().unwrap_or("tomorrow").trim();
        postponed(cx, Todo::default(), words)?;
        let overdue = Todo::open(cx)?
            .into_iter()
            .filter(|todo| todo.due.is_some_and(|due| due < cx.now().date()));
        let revisions = overdue
            .map(|todo| postponed(cx, todo, words))
            .collect::<Result<Vec<_>>>()?;
        let preview = cx.say(msg!("todo-will-postpone-all", count = revisions.len()));
        Ok(if revisions.is_empty() {
            Prepared::read(revisions)
        } else {
            Prepared::new(Effect::Undoable, revisions, preview)
        })
    }

    fn run(&self, run: &mut Run, revisions: Vec<Revision>) -> Result<Vec<TodoJson>> {
        revisions.into_iter().map(|revision| revision.apply(run)).collect()
    }

    fn view(&self, cx: &Context, todos: &Vec<TodoJson>) -> View {
        let heading = if todos.is_empty() {
            msg!("todo-none-overdue")
        } else {
            msg!("todo-postponed-all", count = todos.len())
        };
        let remarks = todos.first().map(|todo| todo.remarks.clone()).unwrap_or_default();
        View::of(cx.say(heading))
            .then(super::list::table(cx, todos))
            .notes(remarks)
    }
}
