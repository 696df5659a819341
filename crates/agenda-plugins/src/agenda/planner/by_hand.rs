//! The `add_block` tool, by which the owner sets time aside for a todo themselves.

use std::ops::Range;

use guanjia_agenda::{Block, Item, Kind};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;

use super::blocks;
use super::plan::{range_in_words, schedule_for};
use super::work::{self, Work};
use crate::agenda::views::{Answer, json, wording};
use crate::agenda::{calendar, find, records, timing};

/// The bounds on a block's length when none is given.
const USUAL_MINUTES: Range<u32> = 15..120;

pub(super) struct AddBlock;

/// Set time aside for a todo. The planner leaves it there.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    id: String,
    when: String,
    length: Option<String>,
}

impl Tool for AddBlock {
    const NAME: &'static str = "add_block";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = (Item, Range<Timestamp>);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let todo = find::item(cx, Some(Kind::Todo), &args.id)?;
        let start = cx
            .time_reader()
            .schedule(&args.when)
            .map_err(|error| Error::time(&args.when, error))?
            .at
            .timestamp();
        wording::check_ahead_of_now(cx, start)?;
        let left = Work::of(cx, vec![todo.clone()])?.first().map_or(0, Work::minutes_left);
        let seconds = match &args.length {
            Some(words) => timing::seconds(cx, words)?,
            None => i64::from(left.clamp(USUAL_MINUTES.start, USUAL_MINUTES.end)) * 60,
        };
        let range = start..start.checked_add(SignedDuration::from_secs(seconds))?;
        let preview = format!("{} {}", work::name(cx, &todo), range_in_words(cx, &range));
        Ok(Prepared::new(Effect::Undoable, (todo, range), preview))
    }

    fn run(&self, run: &mut Run, (todo, range): Self::Plan) -> Result<Answer> {
        let event = Item {
            schedule: Some(schedule_for(&range)),
            block: Some(Block {
                todo: todo.uid.clone(),
                is_pinned: true,
            }),
            alerts: calendar::usual_alerts(run, false),
            outside: todo.outside,
            ..Item::new(Kind::Event, todo.title.clone(), run.now().timestamp())
        };
        let block = records::add(run, event)?;
        let receipt = run.say(msg!(
            "plan-block-added",
            todo = work::name(run, &todo),
            when = range_in_words(run, &range)
        ));
        let remarks = blocks::offer_after(run, &todo)?;
        Ok(Answer {
            data: json::of(run, &block)?,
            view: View::of(receipt).notes(remarks).about([block.mention()]),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
