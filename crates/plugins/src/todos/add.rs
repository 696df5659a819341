//! Adding a todo.

use guanjia_engine::services::schedule;
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg, msg_id};
use guanjia_when::Note;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::json::TodoJson;
use super::todo::{Priority, Todo};

pub(super) struct Add;

/// Add a todo. To alert the owner at a time, use add_reminder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    title: String,
    /// Urgent (很急) is 高; when there is time (有空再做) is 低; default 中
    priority: Option<Priority>,
    /// The owner's words: 週五前
    due: Option<String>,
    /// e.g. 每週一
    repeat: Option<String>,
    /// e.g. 購物
    list: Option<String>,
    note: Option<String>,
    /// How long it takes: 兩小時
    estimate: Option<String>,
    /// The owner asked for a reminder but gave no time.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    untimed: bool,
    /// Other titles to add to the same list.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    more: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    #[serde(flatten)]
    todo: Draft,
    notes: Vec<Note>,
    untimed: bool,
    #[serde(default)]
    more: Vec<Call>,
}

/// The fields that `route` shows, beside the whole todo.
#[derive(Serialize, Deserialize)]
struct Draft {
    title: String,
    due: Option<jiff::civil::Date>,
    list: Option<String>,
    whole: Todo,
}

impl Tool for Add {
    const NAME: &'static str = "add_todo";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Plan;
    type Output = TodoJson;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let mut todo = Todo {
            priority: args.priority.unwrap_or_default(),
            ..Todo::default()
        };
        let mut notes = Vec::new();
        todo.set_title(&args.title)?;
        if let Some(note) = &args.note {
            todo.set_note(note)?;
        }
        todo.minutes = args.estimate.map(|words| schedule::minutes(cx, &words)).transpose()?;
        if let Some(list) = &args.list {
            todo.set_list(cx, list)?;
        }
        if let Some(due) = &args.due {
            notes.extend(todo.set_due(&cx.time_reader(), due)?);
        }
        if let Some(repeat) = &args.repeat {
            notes.extend(todo.set_repeat(cx, repeat)?);
        }
        let preview = cx.say(msg!("todo-will-add", title = &todo.title));
        let another = |title| Call::new(Self::NAME, json!({"title": title, "list": args.list, "due": args.due}));
        let more = args.more.iter().map(another).collect();
        let todo = Draft {
            title: todo.title.clone(),
            due: todo.due,
            list: todo.list.clone(),
            whole: todo,
        };
        Ok(Prepared::new(
            Effect::Undoable,
            Plan {
                todo,
                notes,
                untimed: args.untimed,
                more,
            },
            preview,
        ))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<TodoJson> {
        let todo = Todo {
            id: run.new_id::<Todo>()?,
            created_at: run.unix_time(),
            outside: run.stores_outside_text(),
            ..plan.todo.whole
        };
        let twin = todo.twin(run)?.map(|id| msg!("todo-twin", id = id));
        run.add(&todo)?;
        for call in plan.more {
            run.follow_with(call);
        }
        let mut shown = TodoJson::new(run, &todo).with_notes(run, &plan.notes);
        let remarks = [
            plan.untimed.then(|| msg!("todo-untimed")),
            todo.due_time.map(|_| msg!("todo-timed")),
            twin,
        ];
        shown
            .remarks
            .extend(remarks.into_iter().flatten().map(|remark| run.say(remark)));
        Ok(shown)
    }

    fn view(&self, cx: &Context, todo: &TodoJson) -> View {
        todo.receipt(cx, msg_id!("todo-added"))
    }
}
