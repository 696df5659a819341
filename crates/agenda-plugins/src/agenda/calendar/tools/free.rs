//! When the owner is free, and what is in the way when they are not.

use guanjia_agenda::Kind;
use guanjia_engine::plugin::TimeRange;
use guanjia_engine::services::schedule::{self, each_day, gaps};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::{UnixTime, rfc3339};
use guanjia_when::When;
use jiff::{SignedDuration, ZonedDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::agenda::calendar::{for_other_plugins, settings};
use crate::agenda::timing::{Days, USUAL_SECONDS};
use crate::agenda::views::day::Period;
use crate::agenda::views::{Answer, wording};

/// A shorter gap is no use for anything.
const LEAST_FREE_MINUTES: u32 = 30;
const QUARTER_HOUR: SignedDuration = SignedDuration::from_mins(15);
/// What is in the way is named when the question is about no more days than this.
const MOST_DAYS_NAMED: i64 = 3;

pub(in crate::agenda) struct Free;

/// Find when the owner is free.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// The owner's words: 這週, 明天下午; default the next seven days
    when: Option<String>,
    /// The least that is needed: 兩小時
    length: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Question {
    days: Days,
    /// The hours that are asked about, in order.
    windows: Vec<TimeRange>,
    minutes: u32,
}

impl Tool for Free {
    const NAME: &'static str = "find_free_time";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Question;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Question>> {
        let days = Period::read(cx, [args.when.as_deref(), None, None], 7)?.days;
        let from = |at: &ZonedDateTime, seconds: i64| {
            let start = schedule::instant_at(cx, days.0, at.time());
            vec![start..start + SignedDuration::from_secs(seconds)]
        };
        let windows = match args.when.map(|words| cx.time_reader().read(&words)) {
            Some(Ok(When::Range {
                start,
                end,
                whole_days: false,
            })) => from(&start, end.duration_since(&start).as_secs()),
            Some(Ok(When::DateTime(at))) => from(&at, USUAL_SECONDS),
            _ => {
                let [start, end] = [settings::DAY_START, settings::DAY_END].map(|key| cx.config().get(key));
                let waking = |day| schedule::instant_at(cx, day, start)..schedule::instant_at(cx, day, end);
                each_day(days).map(waking).collect()
            }
        };
        let soonest = (cx.unix_time() - SignedDuration::from_secs(1)).rounded_down(QUARTER_HOUR) + QUARTER_HOUR;
        Ok(Prepared::read(Question {
            days,
            windows: windows
                .into_iter()
                .map(|window| window.start.max(soonest)..window.end)
                .collect(),
            minutes: args
                .length
                .map_or(Ok(LEAST_FREE_MINUTES), |words| schedule::minutes(cx, &words))?,
        }))
    }

    fn run(&self, run: &mut Run, Question { days, windows, minutes }: Question) -> Result<Answer> {
        let events = Period::of_days(days).entries(run, &[Kind::Event])?;
        let mut free = gaps(&windows, &for_other_plugins(run, &events).busy());
        free.retain(|gap| gap.end - gap.start >= SignedDuration::from_mins(minutes.into()));
        let hours = |gap: &TimeRange| {
            format!(
                "{}–{}",
                run.zoned(gap.start).strftime("%H:%M"),
                run.zoned(gap.end).strftime("%H:%M")
            )
        };
        let mut rows = Vec::new();
        for day in free.chunk_by(|a, b| run.zoned(a.start).date() == run.zoned(b.start).date()) {
            let all_hours: Vec<String> = day.iter().map(hours).collect();
            rows.push(vec![
                wording::day(run, run.zoned(day[0].start).date()),
                all_hours.join("  "),
            ]);
        }
        let is_short = days.1.duration_since(days.0).as_hours() < MOST_DAYS_NAMED * 24;
        let mut notes = Vec::from_iter(free.is_empty().then(|| run.say(msg!("free-none"))));
        for event in &events.all {
            let [start, end] = [event.occurrence.start, event.occurrence.end].map(UnixTime::from);
            let is_in_the_way =
                windows.len() > 1 || windows.iter().any(|window| start < window.end && end > window.start);
            let line = || event.words(run, Some(wording::short_range(run, &event.occurrence)));
            if event.occurrence.all_day && !event.is_busy {
                notes.push(run.say(msg!("free-all-day", event = line())));
            } else if event.is_busy && is_short && is_in_the_way {
                notes.push(run.say(msg!("free-in-the-way", event = line())));
            }
        }
        let view = View::default()
            .heading(wording::heading(run, msg!("free-heading"), Some(days)))
            .table(rows)
            .notes(notes)
            .notes(events.notes.clone());
        let gap =
            |gap: &TimeRange| json!({"start": rfc3339(&run.zoned(gap.start)), "end": rfc3339(&run.zoned(gap.end))});
        Ok(Answer::listing(
            run,
            free.iter().map(gap).collect(),
            &events.notes,
            view,
        ))
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
