//! The review of a past period, which is both the `review` tool and the Review stage of a coaching turn. Code computes
//! every figure; a model, if there is one, only puts them into words.

use std::collections::BTreeMap;

use guanjia_agenda::ItemNumber;
use guanjia_engine::plugin::Task;
use guanjia_engine::services::models;
use guanjia_engine::services::schedule::{self, each_day, week_of};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, MessageId, Result, View, msg, msg_id, text};
use guanjia_when::show;
use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agenda::planner::slips::Slips;
use crate::agenda::timing::Days;

const MAX_DAYS: i64 = 3700;
const MAX_NAMED: usize = 8;
const MAX_WORDS_CHARS: usize = 600;
const BAR_CELLS: f64 = 12.0;

#[derive(Serialize)]
pub(super) struct Report {
    this: Figures,
    /// The figures for the previous period, cut to the same number of days if this period is not over.
    before: Figures,
    finished_titles: Vec<String>,
    slipped_titles: Vec<String>,
    hours_by_calendar: BTreeMap<String, f64>,
    /// The hours of events on each day. For a long period they are totalled by week or month, under its first day.
    hours_by_day: BTreeMap<Date, f64>,
    /// The model's summary of the figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Figures {
    from: Date,
    to: Date,
    finished: usize,
    /// The todos that were late, were put off or missed a block.
    slipped: usize,
    postponed: usize,
    missed_blocks: usize,
    events: usize,
    hours: f64,
}

fn count_of((first, last): Days) -> i64 {
    last.duration_since(first).as_hours() / 24 + 1
}

/// Returns the first and last day of the period that `words` name, which is this week by default.
pub(super) fn period(cx: &Context, words: Option<&str>) -> Result<Days> {
    let Some(words) = words else {
        return Ok(week_of(cx.now().date()));
    };
    Some(schedule::past_days(cx, words)?)
        .filter(|days| days.0 <= cx.now().date() && count_of(*days) <= MAX_DAYS)
        .ok_or_else(|| Error::invalid(msg!("review-period", limit = MAX_DAYS)))
}

fn hours(seconds: i64) -> f64 {
    (seconds as f64 / 360.0).round() / 10.0
}

impl Report {
    /// Computes the report for the days `whole`. A period that is not over is counted up to the present.
    pub(super) fn of(cx: &Context, whole: Days) -> Result<Self> {
        let days = (whole.0, whole.1.min(cx.now().date()));
        let months = i64::from(whole.1.year() - whole.0.year()) * 12 + i64::from(whole.1.month() - whole.0.month()) + 1;
        let is_months = whole.0.day() == 1 && whole.1 == whole.1.last_of_month();
        let first = whole.0.saturating_sub(if is_months {
            months.months()
        } else {
            count_of(whole).days()
        });
        let eve = whole.0.saturating_sub(1.day());
        let before = (
            first,
            if days == whole {
                eve
            } else {
                first.saturating_add((count_of(days) - 1).days()).min(eve)
            },
        );

        let tasks = schedule::tasks(cx, schedule::range_of_days(cx, before).start)?;
        let is_finished = |task: &Task, (first, last): Days| {
            task.done_at
                .is_some_and(|at| (first..=last).contains(&cx.zoned(at).date()))
        };
        let slips = Slips::since(cx, before.0)?;
        let has_slipped = |task: &Task, (first, last): Days| {
            slips.has(ItemNumber(task.id), (first, last))
                || task.due.is_some_and(|due| {
                    (first..=last).contains(&due)
                        && due < task.done_at.map_or(cx.now().date(), |at| cx.zoned(at).date())
                })
        };
        let agenda = schedule::agenda(cx, (before.0, days.1))?;
        let timed: Vec<_> = agenda
            .events
            .iter()
            .filter(|event| event.is_busy && !event.all_day && !slips.is_missed(event.mention.as_ref()))
            .collect();
        let within = |days: Days| {
            let range = schedule::range_of_days(cx, days);
            timed
                .iter()
                .map(move |event| {
                    (
                        *event,
                        (event.time.end.min(range.end).min(cx.unix_time()) - event.time.start.max(range.start))
                            .as_secs(),
                    )
                })
                .filter(|(_, seconds)| *seconds > 0)
        };
        let figures = |days: Days| Figures {
            from: days.0,
            to: days.1,
            finished: tasks.iter().filter(|task| is_finished(task, days)).count(),
            slipped: tasks.iter().filter(|task| has_slipped(task, days)).count(),
            postponed: slips.postponed(days),
            missed_blocks: slips.missed_blocks(days),
            events: within(days).count(),
            hours: hours(within(days).map(|(_, seconds)| seconds).sum()),
        };
        let titles = |is_one: &dyn Fn(&Task, Days) -> bool| {
            tasks
                .iter()
                .filter(|task| is_one(task, days))
                .take(MAX_NAMED)
                .map(|task| text::shorten(task.title.read(cx), 60))
                .collect()
        };
        let mut by_calendar = BTreeMap::<String, i64>::new();
        let mut by_day = BTreeMap::<Date, i64>::new();
        for (event, seconds) in within(days) {
            // A calendar's publisher may have chosen its name. This call records the event's source as outside text.
            event.title.read(cx);
            *by_calendar.entry(event.calendar.clone()).or_default() += seconds;
        }
        for day in each_day(days) {
            let row = match count_of(days) {
                ..=14 => day,
                15..=98 => week_of(day).0.max(days.0),
                _ => day.first_of_month().max(days.0),
            };
            *by_day.entry(row).or_default() += within((day, day)).map(|(_, seconds)| seconds).sum::<i64>();
        }
        Ok(Self {
            this: figures(days),
            before: figures(before),
            finished_titles: titles(&is_finished),
            slipped_titles: titles(&has_slipped),
            hours_by_calendar: by_calendar
                .into_iter()
                .map(|(name, seconds)| (name, hours(seconds)))
                .collect(),
            hours_by_day: by_day.into_iter().map(|(day, seconds)| (day, hours(seconds))).collect(),
            words: None,
            notes: agenda.notes.clone(),
        })
    }

    fn is_empty(&self) -> bool {
        self.this.finished + self.this.slipped + self.this.events == 0
    }

    /// Adds the model's summary, unless the report is empty. A summary with a figure that is not in the report is
    /// dropped.
    pub(super) fn worded(mut self, cx: &Context) -> Result<Self> {
        let material = serde_json::json!({"language": cx.lang(), "figures": &self}).to_string();
        match (!self.is_empty())
            .then(|| models::complete(cx, include_str!("prompts/review.md"), material.clone()))
            .flatten()
        {
            None => {}
            Some(Ok(words)) if text::is_sound(words.trim(), MAX_WORDS_CHARS, &material) => {
                self.words = Some(words.trim().to_owned())
            }
            Some(Ok(_)) => self.notes.push(cx.say(msg!("review-unsound"))),
            Some(Err(error)) if error.kind == ErrorKind::Cancelled => return Err(error),
            Some(Err(error)) => self.notes.push(cx.say(msg!("review-unworded", why = error.message))),
        }
        Ok(self)
    }

    pub(super) fn view(&self, cx: &Context) -> View {
        let this = &self.this;
        let before = &self.before;
        let view = View::default().heading(schedule::titled(cx, msg!("review-heading"), Some((this.from, this.to))));
        if self.is_empty() {
            return view.text(cx.say(msg!("review-empty"))).notes(self.notes.clone());
        }
        let row = |id: MessageId, this: String, before: String| {
            vec![cx.say(msg!(id)), this, cx.say(msg!("review-before", figure = before))]
        };
        let named = |id: MessageId, titles: &[String]| {
            (!titles.is_empty()).then(|| cx.say(msg!("review-named", what = msg!(id), titles = titles.join(", "))))
        };
        let by_day = self
            .hours_by_day
            .iter()
            .map(|(day, hours)| (show::date(*day, cx.lang()), *hours));
        let details = [
            (msg_id!("review-postponed"), this.postponed, before.postponed),
            (
                msg_id!("review-missed-blocks"),
                this.missed_blocks,
                before.missed_blocks,
            ),
        ];
        let details = details.into_iter().filter(|(_, this, before)| this + before > 0);
        let view = view
            .table(
                [
                    row(
                        msg_id!("review-finished"),
                        this.finished.to_string(),
                        before.finished.to_string(),
                    ),
                    row(
                        msg_id!("review-slipped"),
                        this.slipped.to_string(),
                        before.slipped.to_string(),
                    ),
                    row(
                        msg_id!("review-hours"),
                        this.hours.to_string(),
                        before.hours.to_string(),
                    ),
                ]
                .into_iter()
                .chain(details.map(|(id, this, before)| row(id, this.to_string(), before.to_string()))),
            )
            .notes([schedule::titled(
                cx,
                msg!("review-against"),
                Some((before.from, before.to)),
            )])
            .list(
                named(msg_id!("review-finished"), &self.finished_titles)
                    .into_iter()
                    .chain(named(msg_id!("review-slipped"), &self.slipped_titles)),
            )
            .then(bars(
                cx,
                msg_id!("review-by-day"),
                by_day.filter(|_| this.events > 0).collect(),
            ))
            .then(bars(
                cx,
                msg_id!("review-by-calendar"),
                self.hours_by_calendar.clone().into_iter().collect(),
            ));
        self.words.iter().fold(view, View::text).notes(self.notes.clone())
    }
}

fn bars(cx: &Context, heading: MessageId, rows: Vec<(String, f64)>) -> View {
    let Some(most) = rows.iter().map(|(_, hours)| *hours).reduce(f64::max) else {
        return View::default();
    };
    let row = |(label, hours): (String, f64)| {
        vec![
            label,
            "█".repeat((hours / most.max(0.1) * BAR_CELLS).ceil() as usize),
            hours.to_string(),
        ]
    };
    View::default()
        .heading(cx.say(msg!(heading)))
        .table(rows.into_iter().map(row))
}

pub(super) struct Review;

/// Figures on a period: todos finished and slipped, and hours of events, against the period before.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The owner's words: 上週, 十一月; default this week
    period: Option<String>,
}

impl Tool for Review {
    const NAME: &'static str = "review";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Days;
    type Output = Report;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Days>> {
        period(cx, args.period.as_deref()).map(Prepared::read)
    }

    /// Asks a model for a summary only if the caller is not a model, which would write its own.
    fn run(&self, run: &mut Run, days: Days) -> Result<Report> {
        Report::of(run, days).and_then(|report| {
            if run.is_for_model() {
                Ok(report)
            } else {
                report.worded(run)
            }
        })
    }

    fn view(&self, cx: &Context, report: &Report) -> View {
        report.view(cx)
    }
}
