//! Finishing, reopening and deleting a todo.

use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{ErrorKind, Result, View, msg, msg_id, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::TodoJson;
use super::list::is_in;
use super::todo::{Todo, list_name};

/// Words that come with a `list` name a todo in it, if only one there has them.
pub(super) fn within_its_list(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    let is_only_there = arguments.remove("only_there").is_some();
    arguments.remove("due");
    let list = arguments.remove("list").and_then(|name| list_name(name.as_str()?));
    let Some((list, words)) = list.zip(arguments.get("id").and_then(|id| id.as_str())) else {
        return Some(arguments);
    };
    let listed = Todo::open(cx)
        .ok()?
        .into_iter()
        .filter(|todo| is_in(todo, &list))
        .collect();
    match &text::named_by(words, listed, Todo::name)[..] {
        [only] => arguments.insert("id".to_owned(), only.id.into()),
        // It must not be taken from another list.
        [] if is_only_there || Todo::find(cx, words).is_ok() => return None,
        _ => None,
    };
    Some(arguments)
}

/// Words that name no todo make an everyday remark (雨下完了), not a request.
///
/// A `verb` must be in the title too: 電費繳了 finishes 繳電費, but 報告看完了 does not finish 寫報告.
pub(super) fn names_a_todo(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let mut arguments = within_its_list(cx, arguments)?;
    if let Some(verb) = arguments.remove("verb") {
        arguments.insert(
            "id".to_owned(),
            format!("{} {}", arguments.get("id")?.as_str()?, verb.as_str()?).into(),
        );
    }
    let words = arguments.get("id").and_then(|id| id.as_str());
    let names_none =
        words.is_some_and(|words| Todo::find(cx, words).is_err_and(|error| error.kind == ErrorKind::Invalid));
    (!names_none).then_some(arguments)
}

#[derive(Serialize)]
pub(super) struct Ticked {
    #[serde(flatten)]
    pub(super) todo: TodoJson,
    /// It was in that state before the call, which changed nothing.
    already: bool,
    /// The next one of a repeating todo.
    next: Option<TodoJson>,
}

pub(super) struct Complete;

/// Mark a todo as finished (做完了). Finished is not deleted.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CompleteArgs {
    /// Its id, or words from its title
    id: String,
}

impl Tool for Complete {
    const NAME: &'static str = "complete_todo";
    const OFFER: Offer = Offer::UpFront;
    type Args = CompleteArgs;
    type Plan = Todo;
    type Output = Ticked;

    fn prepare(&self, cx: &Context, args: CompleteArgs) -> Result<Prepared<Todo>> {
        let todo = Todo::find(cx, &args.id)?;
        let preview = cx.say(msg!("todo-will-finish", todo = TodoJson::new(cx, &todo).line(cx)));
        Ok(if todo.is_done() {
            Prepared::read(todo)
        } else {
            Prepared::new(Effect::Undoable, todo, preview)
        })
    }

    fn run(&self, run: &mut Run, todo: Todo) -> Result<Ticked> {
        if todo.is_done() {
            return Ok(Ticked {
                todo: TodoJson::new(run, &todo),
                already: true,
                next: None,
            });
        }
        // The repeat passes to the next one, so reopening this and finishing it again makes no twin.
        let finished = Todo {
            completed_at: Some(run.unix_time()),
            repeat: None,
            ..todo.clone()
        };
        run.replace(&todo, &finished)?;
        let from = todo.due.unwrap_or(run.now().date()).max(run.now().date());
        let mut next = None;
        if let Some(due) = todo.repeat.as_ref().and_then(|repeat| repeat.next_day_after(from)) {
            let again = Todo {
                id: run.new_id::<Todo>()?,
                due: Some(due),
                created_at: run.unix_time(),
                ..todo
            };
            run.add(&again)?;
            next = Some(TodoJson::new(run, &again));
        }
        Ok(Ticked {
            todo: TodoJson::new(run, &finished),
            already: false,
            next,
        })
    }

    fn view(&self, cx: &Context, ticked: &Ticked) -> View {
        let next = ticked
            .next
            .as_ref()
            .map(|next| cx.say(msg!("todo-next", todo = next.line(cx))));
        ticked
            .todo
            .receipt(
                cx,
                if ticked.already {
                    msg_id!("todo-already-done")
                } else {
                    msg_id!("todo-finished")
                },
            )
            .notes(next)
    }
}

pub(super) struct Reopen;

/// Mark a finished todo as not done.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ReopenArgs {
    /// Its id, or words from its title
    id: String,
}

impl Tool for Reopen {
    const NAME: &'static str = "reopen_todo";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ReopenArgs;
    type Plan = Todo;
    type Output = Ticked;

    fn prepare(&self, cx: &Context, args: ReopenArgs) -> Result<Prepared<Todo>> {
        let todo: Todo = lookup::find(cx, &args.id, || {
            let finished = text::named_by(&args.id, Todo::finished(cx)?, Todo::name);
            if finished.is_empty() {
                Todo::open(cx)
            } else {
                Ok(finished)
            }
        })?;
        let preview = cx.say(msg!("todo-will-reopen", todo = TodoJson::new(cx, &todo).line(cx)));
        Ok(if todo.is_done() {
            Prepared::new(Effect::Undoable, todo, preview)
        } else {
            Prepared::read(todo)
        })
    }

    fn run(&self, run: &mut Run, todo: Todo) -> Result<Ticked> {
        let open = Todo {
            completed_at: None,
            ..todo.clone()
        };
        if todo.is_done() {
            run.replace(&todo, &open)?;
        }
        Ok(Ticked {
            todo: TodoJson::new(run, &open),
            already: !todo.is_done(),
            next: None,
        })
    }

    fn view(&self, cx: &Context, ticked: &Ticked) -> View {
        ticked.todo.receipt(
            cx,
            if ticked.already {
                msg_id!("todo-already-open")
            } else {
                msg_id!("todo-reopened")
            },
        )
    }
}

pub(super) struct Delete;

/// Delete a todo, only if the owner wants it gone. One that is done needs complete_todo.
#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteArgs {
    /// Its id, or words from its title
    id: String,
}

#[derive(Serialize)]
pub(super) struct Deleted {
    deleted: TodoJson,
}

impl Tool for Delete {
    const NAME: &'static str = "delete_todo";
    const OFFER: Offer = Offer::UpFront;
    type Args = DeleteArgs;
    type Plan = Todo;
    type Output = Deleted;

    fn prepare(&self, cx: &Context, args: DeleteArgs) -> Result<Prepared<Todo>> {
        let todo = Todo::find(cx, &args.id)?;
        let preview = cx.say(msg!("todo-will-delete", todo = TodoJson::new(cx, &todo).line(cx)));
        Ok(Prepared::new(Effect::Confirm { undoable: true }, todo, preview))
    }

    fn target(&self, todo: &Todo) -> Option<i64> {
        Some(todo.id)
    }

    fn run(&self, run: &mut Run, todo: Todo) -> Result<Deleted> {
        run.remove(&todo)?;
        Ok(Deleted {
            deleted: TodoJson::new(run, &todo),
        })
    }

    fn view(&self, cx: &Context, output: &Deleted) -> View {
        output
            .deleted
            .receipt(cx, msg_id!("todo-deleted"))
            .notes([cx.say(msg!("undo-offer"))])
    }
}
