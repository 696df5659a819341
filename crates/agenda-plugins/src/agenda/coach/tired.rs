//! The answer to 我好累 when there is no model: a kind line, and an offer to lighten the day.

use guanjia_engine::config::keys;
use guanjia_engine::{Arguments, Call, Choice, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::agenda::find;
use crate::agenda::planner::today;
use crate::agenda::todos::list;
use crate::agenda::views::wording;

/// A model can answer in its own words, and goes on from there.
pub(super) fn has_no_model(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    cx.config().get(keys::MODEL_NAME).is_none().then_some(arguments)
}

pub(super) struct Tired;

/// Answer an owner who says that they are tired.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {}

impl Tool for Tired {
    const NAME: &'static str = "comfort";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = ();
    type Output = bool;

    fn prepare(&self, _: &Context, _: Args) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    /// Returns whether there was anything to offer.
    fn run(&self, run: &mut Run, (): ()) -> Result<bool> {
        let mut choices = Vec::new();
        for (block, _) in today::open_blocks(run)? {
            if choices.is_empty() && find::current(run, &block)?.is_some_and(|time| time.end > run.now().timestamp()) {
                let calls = vec![Call::new("plan_todos", json!({"not_today": true, "yes": true}))];
                choices.push(Choice {
                    text: run.say(msg!("tired-lighten")),
                    calls,
                });
            }
        }
        let mut due = list::open(run)?;
        due.retain(|open| open.day == Some(run.now().date()));
        if !due.is_empty() {
            let titles: Vec<String> = due.iter().map(|open| wording::title(run, &open.todo)).collect();
            choices.push(Choice {
                text: run.say(msg!(
                    "tired-postpone",
                    titles = titles.join(&run.say(msg!("list-separator")))
                )),
                calls: due
                    .iter()
                    .map(|open| Call::new("postpone_todo", json!({"id": open.todo.number()})))
                    .collect(),
            });
        }
        let has_offer = !choices.is_empty();
        run.offer(choices);
        Ok(has_offer)
    }

    fn view(&self, cx: &Context, has_offer: &bool) -> View {
        let kind = View::of(cx.say(msg!("tired-kind")));
        if *has_offer {
            kind
        } else {
            kind.text(cx.say(msg!("tired-nothing-left")))
        }
    }
}
