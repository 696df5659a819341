//! Todos: things to do, with a priority, a due date and perhaps a list.

mod add;
mod bulk;
mod delete;
mod import;
pub(super) mod list;
pub(super) mod lists;
mod refine;
mod sheet;

use guanjia_agenda::{Item, Kind, Schedule, tables};
use guanjia_engine::plugin::roles::{BriefSection, Exporter, Importer, Roles, Searchable, TaskSource};
use guanjia_engine::plugin::{Document, ImportItems, Outside, Task};
use guanjia_engine::{AnyTool, Audience, Command, Context, Plugin, Route, Routing, Run, Step, routing};
use guanjia_messages::{Error, MessageFiles, Result, message_files, msg, text};
use guanjia_store::UnixTime;
use guanjia_store::journal::Change;
use guanjia_when::{Note, Reader};

use super::views::wording;
use super::{changes, find, records, timing};

/// The plugin for todos and lists.
pub const PLUGIN: &dyn Plugin = &Todos;

/// The schedule that `todo` has with a new `due` date or `repeat`, either of which may be "none". A repeat counts from
/// the due date if there is one.
pub(super) fn due(
    cx: &Context,
    todo: &Item,
    due: Option<&str>,
    repeat: Option<&str>,
) -> Result<(Option<Schedule>, Vec<Note>)> {
    let (mut schedule, mut notes) = match due {
        Some(words) if timing::clears(words) => (None, Vec::new()),
        Some(words) => {
            let (schedule, notes) = timing::of_todo(&cx.time_reader(), words, todo.schedule.as_ref())?;
            (Some(schedule), notes)
        }
        None => (todo.schedule.clone(), Vec::new()),
    };
    let Some(words) = repeat else {
        return Ok((schedule, notes));
    };
    let first = schedule
        .as_ref()
        .and_then(|schedule| schedule.unfinished(cx.now().time_zone()).next());
    let at = first.as_ref().map(|first| wording::zoned(cx, first.start));
    let time = at
        .as_ref()
        .map(|at| at.time())
        .filter(|_| first.is_some_and(|first| !first.all_day));
    if timing::clears(words) {
        return Ok((at.map(|at| Schedule::due(at.date(), time, None)), notes));
    }
    let from = at.clone().unwrap_or(cx.now().clone()).max(cx.now().clone());
    let said = Reader::new(from, cx.config().hours()).deadline(words);
    let said = said.map_err(|error| Error::time(words, error))?;
    if said.repeat.is_none() {
        return Err(Error::invalid(msg!(
            "todo-not-a-repeat",
            text = text::shorten(words, 60)
        )));
    }
    schedule = Some(Schedule::due(
        at.map_or(said.date, |at| at.date()),
        time.or(said.time),
        said.repeat,
    ));
    notes.extend(said.notes);
    Ok((schedule, notes))
}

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
            &changes::CompleteTodo,
            &delete::Delete,
            &changes::ReopenTodo,
            &changes::EditTodo,
            &changes::PostponeTodo,
            &bulk::PostponeOverdue,
            &bulk::Clear,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("todo.add", "add_todo"),
            Route::read("todo.list", "list_todos"),
            Route::write("todo.done", "complete_todo"),
            Route::write("todo.reopen", "reopen_todo").refined(refine::names_a_finished_todo),
            Route::write("todo.delete", "delete_todo"),
            Route::write("todo.edit", "edit_todo").refined(refine::names_a_todo),
            Route::write("todo.postpone", "postpone_todo"),
            Route::write("todo.postpone_overdue", "postpone_overdue_todos"),
            Route::write("todo.clear", "clear_todo_list").refined(refine::names_a_list),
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

    /// Reverts a change that was made while todos had a table of their own.
    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        records::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            task_source: Some(&Self),
            searchable: Some(&Self),
            exporter: Some(&Self),
            importer: Some(&Self),
            brief_section: Some(&Self),
            ..Roles::default()
        }
    }
}

impl TaskSource for Todos {
    fn tasks(&self, cx: &Context, since: UnixTime) -> Result<Vec<Task>> {
        let mut todos = tables::open_todos(cx.db())?;
        if since <= cx.unix_time() {
            let since = since.timestamp();
            todos.extend(tables::finished_todos(cx.db(), since)?);
        }
        todos.sort_by_key(Item::number);
        let mut tasks = Vec::new();
        for todo in todos {
            let due = find::current(cx, &todo)?;
            let at = due.as_ref().map(|due| wording::zoned(cx, due.start));
            tasks.push(Task {
                kind: Kind::Todo.name(),
                id: todo.number().0,
                title: Outside::new(todo.title.clone(), wording::outside_source(cx, &todo)),
                priority: todo.priority as u8,
                due: at.as_ref().map(|at| at.date()),
                due_time: at.map(|at| at.time()).filter(|_| due.is_some_and(|due| !due.all_day)),
                minutes: todo.minutes,
                done_at: todo.done_at.map(UnixTime::from),
            });
        }
        Ok(tasks)
    }
}

impl Searchable for Todos {
    fn documents(&self, cx: &Context) -> Result<Vec<Document>> {
        let document = |todo: Item| Document {
            kind: Kind::Todo.name().to_owned(),
            source: todo.number().0,
            at: todo.created_at.into(),
            text: Outside::new(
                match &todo.note {
                    Some(note) => format!("{}\n{note}", todo.title),
                    None => todo.title.clone(),
                },
                wording::outside_source(cx, &todo),
            ),
        };
        Ok(tables::all(cx.db(), Kind::Todo)?.into_iter().map(document).collect())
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
        records::add(run, serde_json::from_value(data)?).map(drop)
    }
}

impl BriefSection for Todos {
    fn brief_step(&self) -> Step {
        Step::required(20, msg!("todos-heading"), list::for_brief)
    }
}
