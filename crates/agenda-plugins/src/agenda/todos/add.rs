//! Adding a todo.

use guanjia_agenda::{Item, Kind, Priority, tables};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Detail, Error, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lists;
use crate::agenda::adding::Addition;
use crate::agenda::views::Answer;
use crate::agenda::{MAX_NOTE_CHARS, MAX_TITLE_CHARS};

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
    /// The owner did not say what to add, and is to be asked.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    unsaid: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    #[serde(flatten)]
    addition: Addition,
    untimed: bool,
}

impl Tool for Add {
    const NAME: &'static str = "add_todo";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Plan;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        if args.unsaid {
            return Err(Error::incomplete(msg!("todo-what"), Detail::title()));
        }
        let title = checked_text(msg!("field-title"), &args.title, MAX_TITLE_CHARS)?;
        let mut todo = Item::new(Kind::Todo, title, cx.now().timestamp());
        todo.priority = args.priority.unwrap_or_default();
        todo.note = args
            .note
            .map(|note| checked_text(msg!("field-note"), &note, MAX_NOTE_CHARS))
            .transpose()?;
        todo.minutes = args.estimate.map(|words| schedule::minutes(cx, &words)).transpose()?;
        if let Some(list) = &args.list {
            todo.list = lists::existing_or_new(cx, list)?;
        }
        let (schedule, notes) = super::due(cx, &todo, args.due.as_deref(), args.repeat.as_deref())?;
        todo.schedule = schedule;
        let addition = Addition::of(cx, todo, notes)?;
        let preview = addition.preview(cx)?;

        let plan = Plan {
            addition,
            untimed: args.untimed,
        };
        Ok(Prepared::new(plan.addition.effect(cx)?, plan, preview))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Answer> {
        let todo = &plan.addition.item;
        let mut remarks = Vec::from_iter(plan.untimed.then(|| run.say(msg!("todo-untimed"))));
        let twin = tables::open_twin_of(run.db(), todo)?;
        remarks.extend(twin.map(|twin| run.say(msg!("todo-twin", id = twin.number()))));

        plan.addition.apply(run, remarks)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
