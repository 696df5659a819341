//! The day view: events, reminders and due todos together, in time order.

use guanjia_agenda::Kind;
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Line, Offer, Prepared, ResultSchema, Run, Section, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_when::When;
use jiff::ToSpan;
use jiff::civil::{Date, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::entry::{Entries, Entry};
use super::json::InDay;
use super::{Answer, wording};
use crate::agenda::timing::{Days, range_of};
use crate::agenda::{find, todos};

const MAX_DAYS: i64 = 3700;
/// Something that comes more often than this in a day has one line for that day.
const MOST_TIMES_LISTED: usize = 4;
/// How many unanswered reminders the brief shows.
const MOST_UNANSWERED: usize = 10;

/// Some days, and perhaps only some hours of them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::agenda) struct Period {
    pub(in crate::agenda) days: Days,
    /// From and to. The second is before the first if the hours run past midnight.
    hours: Option<(Time, Time)>,
}

impl Period {
    pub(in crate::agenda) fn of_days(days: Days) -> Self {
        Self { days, hours: None }
    }

    /// What `when`, or `from` and `to`, name. With none of them it is `usual` days from today.
    pub(in crate::agenda) fn read(cx: &Context, [when, from, to]: [Option<&str>; 3], usual: i64) -> Result<Self> {
        let named = schedule::days(cx, when)?;
        let first = schedule::days(cx, from)?
            .or(named)
            .map_or(cx.now().date(), |days| days.0);
        let last = schedule::days(cx, to)?
            .or(named)
            .map_or(first.saturating_add((usual - 1).days()), |days| days.1);
        if !(0..MAX_DAYS * 24).contains(&last.duration_since(first).as_hours()) {
            return Err(Error::invalid(msg!("agenda-days", limit = MAX_DAYS)));
        }
        let hours = match when.map(|words| cx.time_reader().read(words)) {
            Some(Ok(When::Range {
                start,
                end,
                whole_days: false,
            })) if first == last => Some((start.time(), end.time())),
            _ => None,
        };
        Ok(Self {
            days: (first, last),
            hours,
        })
    }

    /// The entries of these kinds. Those that take whole days are in every part of the day.
    pub(in crate::agenda) fn entries(self, cx: &Context, kinds: &[Kind]) -> Result<Entries> {
        let mut entries = Entries::between(cx, &range_of(cx, self.days), kinds)?;
        if let Some((from, to)) = self.hours {
            entries.all.retain(|entry| {
                let [start, end] =
                    [entry.occurrence.start, entry.occurrence.end].map(|at| wording::zoned(cx, at).time());
                entry.occurrence.all_day || ((start >= from || end > from) && (start < to || to <= from))
            });
        }
        Ok(entries)
    }
}

/// An entry's line under the heading of `day`: its hours, a mark for its kind, and its words.
fn line_on(cx: &Context, entry: &Entry, day: Date, times: usize) -> String {
    let occurrence = &entry.occurrence;
    let (first, last) = wording::days_of(cx, occurrence);
    let [start, end] = [occurrence.start, occurrence.end].map(|at| wording::clock(cx, at));
    let hours = match entry.kind {
        Kind::Todo if occurrence.all_day => cx.say(msg!("day-due")),
        _ if occurrence.all_day || (first < day && day < last) => cx.say(msg!("event-all-day")),
        _ if first < day => format!("–{end}"),
        _ if occurrence.start == occurrence.end => start,
        _ if day < last => format!("{start}–"),
        _ => format!("{start}–{end}"),
    };
    let mark = match entry.kind {
        _ if occurrence.is_finished && entry.kind != Kind::Todo => "✓",
        Kind::Todo => "📌",
        Kind::Reminder => "⏰",
        Kind::Event => "📅",
    };
    let count = (times > MOST_TIMES_LISTED).then(|| cx.say(msg!("item-times", count = times)));
    let until = (day < last).then(|| cx.say(msg!("day-until", day = wording::day(cx, last))));
    format!("{hours} {mark} {}", entry.words(cx, count.or(until)))
}

/// The lines of one day.
fn lines_on(cx: &Context, entries: &[&Entry], day: Date) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let mention = entry.mention();
        let is_same = |other: &&&Entry| mention.is_some() && other.mention() == mention;
        let times = if entry.kind == Kind::Reminder {
            entries.iter().filter(is_same).count()
        } else {
            1
        };
        if times <= MOST_TIMES_LISTED || !entries[..position].iter().any(|other| is_same(&other)) {
            lines.push(Line {
                text: line_on(cx, entry, day, times),
                urgent: false,
                mention,
            });
        }
    }
    lines
}

/// A section for each day of `days` that has an entry. One that began earlier is listed on the first of them.
pub(in crate::agenda) fn sections(cx: &Context, days: Days, entries: &[Entry]) -> Vec<Section> {
    let day_of = |entry: &Entry| wording::days_of(cx, &entry.occurrence).0.max(days.0);
    let shown: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.kind != Kind::Todo || !entry.occurrence.is_finished)
        .collect();
    let by_day = shown.chunk_by(|a, b| day_of(a) == day_of(b));
    let section = |entries: &[&Entry]| Section {
        title: wording::day(cx, day_of(entries[0])),
        lines: lines_on(cx, entries, day_of(entries[0])),
    };
    by_day.map(section).collect()
}

/// The view of `entries`, day by day, followed by their notes.
pub(in crate::agenda) fn view(cx: &Context, days: Days, entries: &Entries) -> View {
    let mut sections = sections(cx, days, &entries.all);
    if sections.is_empty() {
        sections.push(Section {
            title: wording::days(cx, days),
            lines: Vec::new(),
        });
    }
    let view = sections
        .iter()
        .fold(View::default(), |view, section| view.then(section.view(cx)));
    view.notes(entries.notes.clone())
}

/// Everything in `period`. If that includes today, the todos that are overdue or have no date follow.
pub(in crate::agenda) fn whole(cx: &Context, period: Period) -> Result<Answer> {
    let entries = period.entries(cx, &Kind::ALL)?;
    let mut view = view(cx, period.days, &entries);
    let mut items = Vec::new();
    for entry in entries
        .all
        .iter()
        .filter(|entry| entry.kind != Kind::Todo || !entry.occurrence.is_finished)
    {
        items.push(InDay::Entry(entry.json_with_kind(cx)));
    }
    if (period.days.0..=period.days.1).contains(&cx.now().date()) && period.hours.is_none() {
        let (others, json) = todos::list::not_due_ahead(cx, period.days.0)?;
        items.extend(json);
        if !others.lines.is_empty() {
            view = view.then(others.view(cx));
        }
    }
    Ok(Answer::listing(
        cx,
        items.iter().map(|item| json!(item)).collect(),
        &entries.notes,
        view,
    ))
}

/// Today's events and reminders, after the reminders that have rung and not been answered.
pub(in crate::agenda) fn for_brief(cx: &Context) -> Result<Section> {
    let unanswered = find::unanswered(cx, find::RECENT_RINGS)?;
    let mut lines = Vec::new();
    for reminder in unanswered.iter().take(MOST_UNANSWERED) {
        let line = wording::current_line(cx, reminder)?;
        lines.push(Line {
            text: cx.say(msg!("reminder-unanswered", reminder = line, id = reminder.number())),
            urgent: false,
            mention: Some(reminder.mention()),
        });
    }
    if unanswered.len() > MOST_UNANSWERED {
        lines.push(cx.say(msg!("reminders-more-unanswered")).into());
    }
    let today = (cx.now().date(), cx.now().date());
    let mut entries = Period::of_days(today).entries(cx, &[Kind::Event, Kind::Reminder])?;
    entries
        .all
        .retain(|entry| entry.kind == Kind::Event || entry.occurrence.start >= cx.now().timestamp());
    lines.extend(
        sections(cx, today, &entries.all)
            .into_iter()
            .flat_map(|section| section.lines),
    );
    lines.extend(entries.notes.into_iter().map(Line::from));
    Ok(Section {
        title: cx.say(msg!("day-today")),
        lines,
    })
}

pub(in crate::agenda) struct ShowDay;

/// All that the owner has on: events, reminders and todos, in time order.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// The owner's words: 明天, 週五下午, 下週; default today
    when: Option<String>,
}

impl Tool for ShowDay {
    const NAME: &'static str = "show_day";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<Vec<InDay>>();
    type Args = Args;
    type Plan = Period;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Period>> {
        Period::read(cx, [args.when.as_deref(), None, None], 1).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, period: Period) -> Result<Answer> {
        whole(run, period)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
