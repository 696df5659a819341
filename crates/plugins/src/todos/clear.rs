//! Emptying a named list, by deleting or finishing all that is on it.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, MessageId, Result, View, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finish::Complete;
use super::json::TodoJson;
use super::list::is_in;
use super::todo::{Todo, checked_list_name};

pub(super) struct Clear;

/// Delete every open todo on a named list, or finish them all.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    list: String,
    /// Finish them instead
    done: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Clearing<T> {
    list: String,
    done: bool,
    todos: Vec<T>,
}

impl<T> Clearing<T> {
    /// The message `id`, over a line for each of `todos`.
    fn view(&self, cx: &Context, id: MessageId, todos: &[TodoJson]) -> View {
        let heading = cx.say(msg!(id, name = &self.list, count = todos.len()));
        View::of(heading).list(todos.iter().map(|todo| todo.line(cx)))
    }
}

impl Tool for Clear {
    const NAME: &'static str = "clear_todo_list";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Clearing<Todo>;
    type Output = Clearing<TodoJson>;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Clearing<Todo>>> {
        let list = checked_list_name(&args.list)?.ok_or_else(|| Error::invalid(msg!("todo-clear-unnamed")))?;
        let todos: Vec<Todo> = Todo::open(cx)?.into_iter().filter(|todo| is_in(todo, &list)).collect();
        let shown: Vec<TodoJson> = todos.iter().map(|todo| TodoJson::new(cx, todo)).collect();
        let plan = Clearing {
            list,
            done: args.done.unwrap_or_default(),
            todos,
        };
        let (effect, question) = match plan.done {
            _ if shown.is_empty() => return Ok(Prepared::read(plan)),
            true => (Effect::Undoable, msg_id!("todo-will-finish-list")),
            false => (Effect::Confirm { undoable: true }, msg_id!("todo-will-clear")),
        };
        let preview = plan.view(cx, question, &shown);
        Ok(Prepared::showing(effect, plan, preview))
    }

    fn run(&self, run: &mut Run, Clearing { list, done, todos }: Clearing<Todo>) -> Result<Clearing<TodoJson>> {
        let clear = |todo: Todo| {
            if done {
                Complete.run(run, todo).map(|ticked| ticked.todo)
            } else {
                run.remove(&todo).map(|()| TodoJson::new(run, &todo))
            }
        };
        Ok(Clearing {
            list,
            done,
            todos: todos.into_iter().map(clear).collect::<Result<_>>()?,
        })
    }

    fn view(&self, cx: &Context, cleared: &Clearing<TodoJson>) -> View {
        match cleared.done {
            _ if cleared.todos.is_empty() => cleared.view(cx, msg_id!("todo-list-empty"), &[]),
            true => cleared.view(cx, msg_id!("todo-finished-list"), &cleared.todos),
            false => cleared
                .view(cx, msg_id!("todo-cleared"), &cleared.todos)
                .notes([cx.say(msg!("undo-offer"))]),
        }
    }
}
