//! What became of each time of an item: "did I take it today", "how often this month".

use guanjia_agenda::tables::{self, Outcome};
use guanjia_agenda::{Item, ItemNumber};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use jiff::ToSpan;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, json, wording};
use crate::agenda::find;
use crate::agenda::records::present;
use crate::agenda::timing::{Days, range_of};

const USUAL_DAYS: i64 = 30;
const MAX_DAYS: i64 = 3700;
/// The view lists this many of the latest times. The counts and the JSON have them all.
const MOST_SHOWN: usize = 31;

pub(in crate::agenda) struct History;

/// Whether each time of a todo, reminder or event was done, skipped or missed.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    /// The owner's words: 今天, 這個月; default the last 30 days
    when: Option<String>,
}

#[derive(serde::Serialize, JsonSchema)]
#[schemars(rename = "History")]
struct HistoryJson {
    id: ItemNumber,
    title: String,
    done: usize,
    skipped: usize,
    missed: usize,
    times: Vec<PastTime>,
}

#[derive(serde::Serialize, JsonSchema)]
struct PastTime {
    at: String,
    outcome: &'static str,
}

impl Tool for History {
    const NAME: &'static str = "item_history";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<HistoryJson>();
    type Args = Args;
    type Plan = (Item, Days);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Item, Days)>> {
        let today = cx.now().date();
        let days = match &args.when {
            Some(words) => schedule::past_days(cx, words)?,
            None => (today.saturating_sub((USUAL_DAYS - 1).days()), today),
        };
        if days.1.duration_since(days.0).as_hours() >= MAX_DAYS * 24 {
            return Err(Error::invalid(msg!("agenda-days", limit = MAX_DAYS)));
        }
        Ok(Prepared::read((
            find::item(cx, None, &args.id)?,
            (days.0, days.1.min(today).max(days.0)),
        )))
    }

    fn run(&self, run: &mut Run, (item, days): (Item, Days)) -> Result<Answer> {
        let times = tables::history(run.db(), &item, &range_of(run, days), &present(run))?;
        let mut lines = Vec::new();
        let mut listed = Vec::new();
        let [mut done, mut skipped, mut missed] = [0_usize; 3];
        for (start, outcome) in &times {
            let (name, words) = match outcome {
                Outcome::Done(at) => ("done", msg!("history-done", at = wording::short_moment(run, *at))),
                Outcome::Held => ("held", msg!("history-held")),
                Outcome::Skipped => ("skipped", msg!("history-skipped")),
                Outcome::Missed => ("missed", msg!("history-missed")),
                Outcome::Open => ("open", msg!("history-open")),
            };
            done += usize::from(matches!(outcome, Outcome::Done(_) | Outcome::Held));
            skipped += usize::from(*outcome == Outcome::Skipped);
            missed += usize::from(*outcome == Outcome::Missed);
            let day = wording::zoned(run, *start).date();
            let when = if item.is_all_day() {
                wording::day(run, day)
            } else {
                wording::moment(run, *start)
            };
            lines.push(format!("{when}{}{}", wording::DOT, run.say(words)));
            listed.push(PastTime {
                at: json::time(run, *start, item.is_all_day()),
                outcome: name,
            });
        }
        let title = wording::title(run, &item);
        let heading = format!("#{} {title}{}{}", item.number(), wording::DOT, wording::days(run, days));
        let summary = match times.len() {
            0 if item.done_at.is_none() => Some(msg!("history-nothing", item = wording::current_line(run, &item)?)),
            0 => Some(msg!("nothing-here")),
            1 => None,
            _ => Some(msg!("history-counts", done = done, skipped = skipped, missed = missed)),
        };
        let view = View::default()
            .heading(heading)
            .list(lines.split_off(lines.len().saturating_sub(MOST_SHOWN)))
            .notes(summary.map(|summary| run.say(summary)))
            .about([item.mention()]);
        let data = json!(HistoryJson {
            id: item.number(),
            title,
            done,
            skipped,
            missed,
            times: listed
        });
        Ok(Answer { data, view })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
