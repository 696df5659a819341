//! What is on in the calendars, as a list or as the week at a glance.

use guanjia_agenda::Kind;
use guanjia_engine::services::schedule::{self, week_of};
use guanjia_engine::services::week_grid;
use guanjia_engine::{Context, FrontEnd, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};
use jiff::ToSpan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// Only the next one to start.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    next: bool,
}

#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Plan {
    period: Period,
    also: bool,
    only_the_next: bool,
}

/// The next entry of these `kinds` to start within a year, and the days that were looked through. The nearer days are looked through first.
fn next_entry(cx: &Context, kinds: &[Kind]) -> Result<(Period, Entries)> {
    let today = cx.now().date();
    let mut period = Period::of_days((today, today));
    let mut entries = Entries::default();
    for days_ahead in [1, 14, 366] {
        period = Period::of_days((today, today.saturating_add(days_ahead.days())));
        entries = period.entries(cx, kinds)?;
        entries
            .all
            .retain(|entry| entry.occurrence.start >= cx.now().timestamp() && !entry.occurrence.is_finished);
        entries.all.truncate(1);
        if !entries.all.is_empty() {
            break;
        }
    }
    Ok((period, entries))
}

impl Tool for List {
    const NAME: &'static str = "list_events";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let words = [&args.when, &args.from, &args.to].map(Option::as_deref);
        Ok(Prepared::read(Plan {
            period: Period::read(cx, words, 7)?,
            also: args.also == Some(true),
            only_the_next: args.next,
        }))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Answer> {
        let kinds: &[Kind] = if plan.also { &Kind::ALL } else { &[Kind::Event] };
        let (period, mut entries) = if plan.only_the_next {
            next_entry(run, kinds)?
        } else {
            (plan.period, plan.period.entries(run, kinds)?)
        };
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
