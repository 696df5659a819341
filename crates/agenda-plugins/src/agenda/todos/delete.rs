//! Deleting a todo.

use guanjia_agenda::Kind;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::agenda::changes::{Revision, Verb};
use crate::agenda::find;
use crate::agenda::records::StoredItem;
use crate::agenda::views::Answer;

pub(super) struct Delete;

/// Delete a todo, only if the owner wants it gone. One that is done needs complete_todo.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Its id, or words from its title
    id: String,
}

impl Tool for Delete {
    const NAME: &'static str = "delete_todo";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = StoredItem;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<StoredItem>> {
        let todo = find::item(cx, Some(Kind::Todo), &args.id)?;
        let preview = Revision::of(todo.clone(), Verb::Removed).preview(cx)?;
        Ok(Prepared::new(
            Effect::Confirm { undoable: true },
            StoredItem(todo),
            preview,
        ))
    }

    fn target(&self, todo: &StoredItem) -> Option<i64> {
        Some(todo.0.id.0)
    }

    fn run(&self, run: &mut Run, todo: StoredItem) -> Result<Answer> {
        let Answer { data, view } = Revision::of(todo.0, Verb::Removed).apply(run)?;
        Ok(Answer {
            data: json!({"deleted": data}),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
