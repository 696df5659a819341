//! Listing the reminders that are still to come.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Kind, tables};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::agenda::find;
use crate::agenda::records::present;
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::{Answer, json, wording};

pub(super) struct List;

/// List coming reminders, soonest first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Only those on these days
    when: Option<String>,
}

impl Tool for List {
    const NAME: &'static str = "list_reminders";
    const OFFER: Offer = Offer::UpFront;
    const RESULT: ResultSchema = ResultSchema::of::<Vec<json::Reminder>>();
    type Args = Args;
    type Plan = Option<Days>;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Option<Days>>> {
        schedule::days(cx, args.when.as_deref()).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, days: Option<Days>) -> Result<Answer> {
        let present = present(run);
        let mut coming = Vec::new();
        for reminder in tables::ringing(run.db(), Kind::Reminder)? {
            let rings = ItemRings::of(run.db(), &reminder, &present)?;
            let Some(mut at) = rings.coming(1).pop().map(|ring| ring.at).or(rings.nudge_at()) else {
                continue;
            };
            if let Some(range) = days
                .map(|days| range_of(run, days))
                .filter(|range| !range.contains(&at))
            {
                let later = find::starting_in(run, &reminder, &range).into_iter();
                let Some(first) = later.filter(|one| !one.is_finished).find(|one| one.start > at) else {
                    continue;
                };
                at = first.start;
            }
            coming.push((at, reminder));
        }
        coming.sort_by_key(|(at, reminder)| (*at, reminder.number()));
        let mut rows = Vec::new();
        let mut listed = Vec::new();
        for (at, reminder) in &coming {
            let mut json = json::of(run, reminder)?;
            json["at"] = json::time(run, *at, false).into();
            json["when"] = wording::moment(run, *at).into();
            listed.push(json);
            let extras = wording::repeat(run, reminder)
                .into_iter()
                .chain(wording::details(run, reminder));
            rows.push(vec![
                format!("#{}", reminder.number()),
                wording::moment(run, *at),
                wording::title(run, reminder),
                extras.collect::<Vec<_>>().join(wording::DOT),
            ]);
        }
        let view = View::default()
            .heading(wording::heading(run, msg!("reminders-heading"), days))
            .table(rows)
            .notes(coming.is_empty().then(|| run.say(msg!("nothing-here"))))
            .about(coming.iter().map(|(_, reminder)| reminder.mention()));
        Ok(Answer {
            data: listed.into(),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
