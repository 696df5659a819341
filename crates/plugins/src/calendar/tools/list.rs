//! What is on, when nothing is, and the week at a glance.

use guanjia_engine::plugin::{Agenda, Occurrence, TimeRange};
use guanjia_engine::services::schedule::{self, each_day, gaps, week_of};
use guanjia_engine::services::week_grid;
use guanjia_engine::{Context, Line, Offer, Prepared, Run, Section, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_when::{When, show};
use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::add::written;
use crate::calendar::settings;

const MAX_DAYS: i64 = 3700;
/// A shorter gap is no use for anything.
const LEAST_FREE_MINUTES: u32 = 30;
const QUARTER_HOUR: i64 = 900;

type Days = (Date, Date);

/// The next seven days unless the words say otherwise.
fn days(cx: &Context, when: Option<&str>, from: Option<&str>, to: Option<&str>) -> Result<Days> {
    let when = schedule::days(cx, when)?;
    let from = schedule::days(cx, from)?;
    let to = schedule::days(cx, to)?;
    let first = from.or(when).map_or(cx.now().date(), |days| days.0);
    let last = to.or(when).map_or(first.saturating_add(6.days()), |days| days.1);
    let is_sound = (0..MAX_DAYS * 24).contains(&last.duration_since(first).as_hours());
    if is_sound {
        Ok((first, last))
    } else {
        Err(Error::invalid(msg!("agenda-days", limit = MAX_DAYS)))
    }
}

fn line(cx: &Context, event: &Occurrence) -> Line {
    let when = if event.all_day {
        schedule::titled(
            cx,
            msg!("event-all-day"),
            Some((cx.zoned(event.time.0).date(), cx.zoned(event.time.1 - 1).date())),
        )
    } else {
        schedule::describe_range(cx, event.time)
    };
    let title = Some(event.shown_title(cx))
        .filter(|title| !title.is_empty())
        .map_or_else(|| cx.say(msg!("event-untitled")), str::to_owned);
    let text = match &event.mention {
        Some(mention) => format!("#{} {title} · {when}", mention.id()),
        None => format!("{title} · {when} · {}", event.calendar),
    };
    Line {
        text,
        urgent: false,
        mention: event.mention.clone(),
    }
}

fn section_of(cx: &Context, days: Days, agenda: &Agenda) -> Section {
    let lines = agenda
        .events
        .iter()
        .map(|event| line(cx, event))
        .chain(agenda.notes.iter().cloned().map(Line::from));
    Section {
        title: schedule::titled(cx, msg!("events-heading"), Some(days)),
        lines: lines.collect(),
    }
}

/// For other plugins' overviews.
pub(in crate::calendar) fn section(cx: &Context, given: Option<Days>) -> Result<Section> {
    let days = given.map_or_else(|| days(cx, None, None, None), Ok)?;
    Ok(section_of(cx, days, &schedule::agenda(cx, days)?))
}

#[derive(Serialize)]
struct Listed {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<i64>,
    title: String,
    start: String,
    end: String,
    all_day: bool,
    calendar: String,
}

/// A view whose JSON is something else.
pub(in crate::calendar) struct Answer {
    data: serde_json::Value,
    view: View,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.data.serialize(serializer)
    }
}

impl Answer {
    /// A script gets the bare array. A model must also be told when that may be incomplete.
    fn new(cx: &Context, items: impl Serialize, notes: &[String], view: View) -> Result<Self> {
        let data = serde_json::to_value(items)?;
        Ok(Self {
            data: if cx.is_for_model() && !notes.is_empty() {
                serde_json::json!({"items": data, "notes": notes})
            } else {
                data
            },
            view,
        })
    }

    fn of_events(cx: &Context, agenda: &Agenda, view: View) -> Result<Self> {
        let listed = |event: &Occurrence| {
            let [start, end] = written(cx, event.time, event.all_day);
            let id = event.mention.as_ref().map(|mention| mention.id());
            Listed {
                id,
                title: event.shown_title(cx).to_owned(),
                start,
                end,
                all_day: event.all_day,
                calendar: event.calendar.clone(),
            }
        };
        Self::new(
            cx,
            agenda.events.iter().map(listed).collect::<Vec<_>>(),
            &agenda.notes,
            view,
        )
    }
}

pub(in crate::calendar) struct List;

/// List the events in all the owner's calendars.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct Args {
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
    type Plan = (Days, bool);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Days, bool)>> {
        Ok(Prepared::read((
            days(cx, args.when.as_deref(), args.from.as_deref(), args.to.as_deref())?,
            args.also == Some(true),
        )))
    }

    fn run(&self, run: &mut Run, (days, also): (Days, bool)) -> Result<Answer> {
        let agenda = schedule::agenda(run, days)?;
        let mut others = Vec::new();
        if also {
            for plugin in run
                .registry()
                .open_to(run.audience())
                .filter(|plugin| plugin.name() != crate::calendar::NAME)
            {
                if let Some(source) = plugin.roles().upcoming {
                    others.extend(source.upcoming(run, Some(days))?);
                }
            }
            let due = schedule::tasks(run, i64::MAX)?.into_iter().filter_map(|task| {
                let due = task.due.filter(|due| (days.0..=days.1).contains(due))?;
                Some(
                    format!(
                        "#{} {} · {}",
                        task.id,
                        task.shown_title(run),
                        show::date(due, run.lang())
                    )
                    .into(),
                )
            });
            others.push(Section {
                title: run.say(msg!("events-also-due")),
                lines: due.collect(),
            });
        }
        let sections = others.iter().filter(|section| !section.lines.is_empty());
        Answer::of_events(
            run,
            &agenda,
            sections.fold(section_of(run, days, &agenda).view(run), |view, section| {
                view.then(section.view(run))
            }),
        )
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(in crate::calendar) struct Week;

/// Draw a week as a grid.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct WeekArgs {
    when: Option<String>,
}

impl Tool for Week {
    const NAME: &'static str = "show_week";
    const OFFER: Offer = Offer::Never;
    type Args = WeekArgs;
    type Plan = Days;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: WeekArgs) -> Result<Prepared<Days>> {
        Ok(Prepared::read(week_of(
            schedule::days(cx, args.when.as_deref())?.map_or(cx.now().date(), |days| days.0),
        )))
    }

    fn run(&self, run: &mut Run, week: Days) -> Result<Answer> {
        let agenda = schedule::agenda(run, week)?;
        Answer::of_events(
            run,
            &agenda,
            week_grid::draw(run, week.0, &agenda.events).notes(agenda.notes.clone()),
        )
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(in crate::calendar) struct Free;

/// Find when the owner is free.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct FreeArgs {
    /// The owner's words: 這週, 明天下午; default the next seven days
    when: Option<String>,
    /// The least that is needed: 兩小時
    length: Option<String>,
}

impl Tool for Free {
    const NAME: &'static str = "find_free_time";
    const OFFER: Offer = Offer::OnRequest;
    type Args = FreeArgs;
    type Plan = (Days, Vec<TimeRange>, u32);
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: FreeArgs) -> Result<Prepared<Self::Plan>> {
        let days = days(cx, args.when.as_deref(), None, None)?;
        let on = |day: Date, [from, to]: [jiff::civil::Time; 2]| {
            (schedule::second_at(cx, day, from), schedule::second_at(cx, day, to))
        };
        let from = |at: &jiff::ZonedDateTime, seconds: i64| {
            (
                schedule::second_at(cx, days.0, at.time()),
                schedule::second_at(cx, days.0, at.time()) + seconds,
            )
        };
        let windows: Vec<TimeRange> = match args.when.map(|words| cx.time_reader().read(&words)) {
            Some(Ok(When::Range {
                start,
                end,
                whole_days: false,
            })) => {
                vec![from(&start, end.duration_since(&start).as_secs())]
            }
            Some(Ok(When::DateTime(at))) => vec![from(&at, 3600)],
            _ => each_day(days)
                .map(|day| {
                    on(
                        day,
                        [settings::DAY_START, settings::DAY_END].map(|key| cx.config().get(key)),
                    )
                })
                .collect(),
        };
        let soonest = (cx.unix_time() + QUARTER_HOUR - 1) / QUARTER_HOUR * QUARTER_HOUR;
        let windows = windows.into_iter().map(|(from, to)| (from.max(soonest), to)).collect();
        Ok(Prepared::read((
            days,
            windows,
            args.length
                .map_or(Ok(LEAST_FREE_MINUTES), |words| schedule::minutes(cx, &words))?,
        )))
    }

    fn run(&self, run: &mut Run, (days, windows, minutes): Self::Plan) -> Result<Answer> {
        let agenda = schedule::agenda(run, days)?;
        let free: Vec<TimeRange> = gaps(&windows, &agenda.busy())
            .into_iter()
            .filter(|(from, to)| to - from >= i64::from(minutes) * 60)
            .collect();
        let hours = |(from, to): &TimeRange| {
            format!(
                "{}–{}",
                run.zoned(*from).strftime("%H:%M"),
                run.zoned(*to).strftime("%H:%M")
            )
        };
        let rows = free
            .chunk_by(|a, b| run.zoned(a.0).date() == run.zoned(b.0).date())
            .map(|day| {
                vec![
                    show::date(run.zoned(day[0].0).date(), run.lang()),
                    day.iter().map(hours).collect::<Vec<_>>().join("  "),
                ]
            });
        let view = View::default()
            .heading(schedule::titled(run, msg!("free-heading"), Some(days)))
            .table(rows);
        let marked = agenda
            .events
            .iter()
            .filter(|event| event.all_day && !event.is_busy)
            .map(|event| {
                run.say(msg!(
                    "free-all-day",
                    day = run.zoned(event.time.0).date(),
                    title = event.shown_title(run)
                ))
            });
        let view = view
            .notes(marked)
            .notes(free.is_empty().then(|| run.say(msg!("free-none"))))
            .notes(agenda.notes.clone());
        let listed = free
            .iter()
            .map(|gap| written(run, *gap, false))
            .map(|[start, end]| serde_json::json!({"start": start, "end": end}));
        Answer::new(run, listed.collect::<Vec<_>>(), &agenda.notes, view)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
