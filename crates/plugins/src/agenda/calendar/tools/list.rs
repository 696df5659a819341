//! What is on in the calendars, as a list or as the week at a glance.

use guanjia_agenda::Kind;
use guanjia_engine::services::schedule::{self, week_of};
use guanjia_engine::services::week_grid;
use guanjia_engine::{Context, FrontEnd, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::agenda::calendar::for_other_plugins;
use crate::agenda::views::Answer;
use crate::agenda::views::day::{self, Period};
use crate::agenda::views::entry::Entries;

fn answer(cx: &Context, events: &Entries, view: View) -> Answer {
    Answer::listing(
        cx,
        events
            .all
            .iter()
            .map(|event| serde_json::json!(event.json(cx)))
            .collect(),
        &events.notes,
        view,
    )
}

pub(in crate::agenda) struct List;

/// List the events in all the owner's calendars.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// The owner's words: 明天, 下週; default the next seven days
    when: Option<String>,
    from: Option<String>,
    to: Option<String>,
    /// Also the reminders, and the todos that are due.
    #[schemars(extend("hidden" = true))]
    also: Option<bool>,
}

impl Tool for List {
    const NAME: &'static str = "list_events";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = (Period, bool);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Period, bool)>> {
        let words = [&args.when, &args.from, &args.to].map(Option::as_deref);
        Ok(Prepared::read((Period::read(cx, words, 7)?, args.also == Some(true))))
    }

    fn run(&self, run: &mut Run, (period, also): (Period, bool)) -> Result<Answer> {
        let mut entries = period.entries(run, if also { &Kind::ALL } else { &[Kind::Event] })?;
        let view = day::view(run, period.days, &entries);
        entries.all.retain(|entry| entry.kind == Kind::Event);
        Ok(answer(run, &entries, view))
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(in crate::agenda) struct Week;

/// Draw a week as a grid.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct WeekArgs {
    when: Option<String>,
}

impl Tool for Week {
    const NAME: &'static str = "show_week";
    const OFFER: Offer = Offer::Never;
    type Args = WeekArgs;
    type Plan = Period;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: WeekArgs) -> Result<Prepared<Period>> {
        let day = schedule::days(cx, args.when.as_deref())?.map_or(cx.now().date(), |days| days.0);
        Ok(Prepared::read(Period::of_days(week_of(day))))
    }

    fn run(&self, run: &mut Run, week: Period) -> Result<Answer> {
        let events = week.entries(run, &[Kind::Event])?;
        // A grid does not fit on a phone.
        let view = if run.front_end() == FrontEnd::ChatApp {
            day::view(run, week.days, &events)
        } else {
            week_grid::draw(run, week.days.0, &for_other_plugins(run, &events).events).notes(events.notes.clone())
        };
        Ok(answer(run, &events, view))
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
