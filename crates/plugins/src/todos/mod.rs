//! Todos: things to do, with a priority, a due date and perhaps a list.

mod add;
mod clear;
mod due;
mod edit;
mod finish;
mod import;
mod json;
mod list;
mod postpone;
mod sheet;
mod shopping;
mod todo;

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::roles::{BriefSection, Exporter, Importer, Roles, Searchable, TaskSource, Worker};
use guanjia_engine::plugin::{Document, ImportItems, Task};
use guanjia_engine::{
    AnyTool, Audience, Command, Context, Plugin, RecordTable, Route, Routing, Run, Step, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;

pub(crate) const PLUGIN: &dyn Plugin = &Todos;

struct Todos;

impl Plugin for Todos {
    fn name(&self) -> &'static str {
        "todos"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &add::Add,
            &list::List,
            &finish::Complete,
            &finish::Delete,
            &finish::Reopen,
            &edit::Edit,
            &postpone::Postpone,
            &postpone::PostponeOverdue,
            &clear::Clear,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("todo.add", "add_todo").refined(shopping::one_by_one),
            Route::read("todo.list", "list_todos").refined(list::names_a_list),
            Route::write("todo.done", "complete_todo").refined(finish::names_a_todo),
            Route::write("todo.reopen", "reopen_todo"),
            Route::write("todo.delete", "delete_todo").refined(finish::within_its_list),
            Route::write("todo.edit", "edit_todo").refined(finish::names_a_todo),
            Route::write("todo.postpone", "postpone_todo").refined(finish::names_a_todo),
            Route::write("todo.postpone_overdue", "postpone_overdue_todos"),
            Route::write("todo.clear", "clear_todo_list").refined(list::names_one_list),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["todo", "add"],
                tool: "add_todo",
                positional: &["title"],
            },
            Command {
                path: &["todo", "list"],
                tool: "list_todos",
                positional: &[],
            },
            Command {
                path: &["todo", "done"],
                tool: "complete_todo",
                positional: &["id"],
            },
            Command {
                path: &["todo", "reopen"],
                tool: "reopen_todo",
                positional: &["id"],
            },
            Command {
                path: &["todo", "edit"],
                tool: "edit_todo",
                positional: &["id"],
            },
            Command {
                path: &["todo", "postpone"],
                tool: "postpone_todo",
                positional: &["id", "to"],
            },
            Command {
                path: &["todo", "postpone-overdue"],
                tool: "postpone_overdue_todos",
                positional: &["to"],
            },
            Command {
                path: &["todo", "delete"],
                tool: "delete_todo",
                positional: &["id"],
            },
            Command {
                path: &["todo", "clear"],
                tool: "clear_todo_list",
                positional: &["list"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[
            include_str!("001.sql"),
            include_str!("002.sql"),
            include_str!("003.sql"),
        ]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<todo::Todo>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<todo::Todo>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            worker: Some(&Self),
            task_source: Some(&Self),
            searchable: Some(&Self),
            exporter: Some(&Self),
            importer: Some(&Self),
            brief_section: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Worker for Todos {
    fn work(&self, cx: &Context) -> Result<()> {
        due::post(cx)
    }
}

impl TaskSource for Todos {
    fn tasks(&self, cx: &Context, since: i64) -> Result<Vec<Task>> {
        todo::Todo::tasks(cx, since)
    }
}

impl Searchable for Todos {
    fn documents(&self, cx: &Context) -> Result<Vec<Document>> {
        let all = todo::Todo::open(cx)?.into_iter().chain(todo::Todo::finished(cx)?);
        let with_note = |todo: todo::Todo| {
            let document = todo.document(cx, todo.created_at);
            Document {
                text: todo
                    .note
                    .iter()
                    .fold(document.text.clone(), |title, note| format!("{title}\n{note}")),
                ..document
            }
        };
        Ok(all.map(with_note).collect())
    }
}

impl Exporter for Todos {
    fn export_files(&self, cx: &Context) -> Result<Vec<(&'static str, String)>> {
        Ok(vec![("todos.csv", sheet::of_all(cx)?)])
    }
}

impl Importer for Todos {
    fn find(&self, cx: &Context, source: &std::path::Path, found: &mut ImportItems) -> Result<()> {
        import::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: serde_json::Value) -> Result<()> {
        let todo = todo::Todo {
            id: run.new_id::<todo::Todo>()?,
            ..serde_json::from_value(data)?
        };
        run.add(&todo)
    }
}

impl BriefSection for Todos {
    fn brief_step(&self) -> Step {
        Step::required(20, msg!("todos-heading"), list::for_brief)
    }
}
