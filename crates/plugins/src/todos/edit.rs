//! Changing a todo's fields.

use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use guanjia_when::Note;
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::TodoJson;
use super::todo::{Priority, Todo};

pub(super) struct Edit;

/// Change a todo. Give only the fields that change; "none" clears one.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Its id, or words from its title
    id: String,
    title: Option<String>,
    /// Urgent is 高; 有空再做 is 低
    priority: Option<Priority>,
    due: Option<String>,
    repeat: Option<String>,
    list: Option<String>,
    note: Option<String>,
    /// How long it takes
    estimate: Option<String>,
}

/// A todo as it is and as it would be.
#[derive(Serialize, Deserialize)]
pub(super) struct Revision {
    pub(super) before: Todo,
    pub(super) after: Todo,
    pub(super) notes: Vec<Note>,
}

impl Revision {
    pub(super) fn of(todo: Todo) -> Self {
        Self {
            after: todo.clone(),
            before: todo,
            notes: Vec::new(),
        }
    }

    pub(super) fn prepared(self, cx: &Context) -> Prepared<Self> {
        let preview = cx.say(msg!("todo-will-change", todo = TodoJson::new(cx, &self.after).line(cx)));
        Prepared::new(Effect::Undoable, self, preview)
    }

    pub(super) fn apply(mut self, run: &mut Run) -> Result<TodoJson> {
        let words = |todo: &Todo| (todo.title.clone(), todo.note.clone(), todo.list.clone());
        self.after.outside |= run.stores_outside_text() && words(&self.before) != words(&self.after);
        run.replace(&self.before, &self.after)?;
        Ok(TodoJson::new(run, &self.after).with_notes(run, &self.notes))
    }
}

fn clears(value: &str) -> bool {
    matches!(fold(value.trim()).as_str(), "none" | "无")
}

impl Tool for Edit {
    const NAME: &'static str = "edit_todo";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Revision;
    type Output = TodoJson;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Revision>> {
        let mut revision = Revision::of(Todo::find(cx, &args.id)?);
        let Revision { after: todo, notes, .. } = &mut revision;
        todo.priority = args.priority.unwrap_or(todo.priority);
        if let Some(title) = &args.title {
            todo.set_title(title)?;
        }
        match args.note.as_deref() {
            Some(note) if clears(note) => todo.note = None,
            Some(note) => todo.set_note(note)?,
            None => {}
        }
        if let Some(words) = &args.estimate {
            todo.minutes = (!clears(words)).then(|| schedule::minutes(cx, words)).transpose()?;
        }
        match args.list.as_deref() {
            Some(list) if clears(list) => todo.list = None,
            Some(list) => todo.set_list(cx, list)?,
            None => {}
        }
        match args.due.as_deref() {
            Some(due) if clears(due) => (todo.due, todo.due_time) = (None, None),
            Some(due) => notes.extend(todo.set_due(&cx.time_reader(), due)?),
            None => {}
        }
        match args.repeat.as_deref() {
            Some(repeat) if clears(repeat) => todo.repeat = None,
            Some(repeat) => notes.extend(todo.set_repeat(cx, repeat)?),
            None => {}
        }
        if revision.after == revision.before {
            return Err(Error::invalid(msg!("todo-unchanged", id = revision.before.id)));
        }
        Ok(revision.prepared(cx))
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<TodoJson> {
        revision.apply(run)
    }

    fn view(&self, cx: &Context, todo: &TodoJson) -> View {
        todo.receipt(cx, msg_id!("todo-edited"))
    }
}
