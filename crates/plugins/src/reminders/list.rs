//! Listing the reminders that are still to come.

use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Line, Offer, Prepared, Record, Run, Section, Tool};
use guanjia_messages::{Result, View, msg};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reminder::{Reminder, ReminderJson};

/// How many an overview shows.
const OVERVIEW: usize = 10;

type Days = Option<(Date, Date)>;

/// Each reminder with its next time, or its first within `days`, soonest first.
fn coming(cx: &Context, days: Days) -> Result<Vec<(i64, Reminder)>> {
    let start_of = |day: Date| {
        day.to_zoned_datetime(cx.now().time_zone().clone())
            .map(|start| start.timestamp().as_second())
    };
    let (start, end) = match days {
        Some((first, last)) => (start_of(first)?, start_of(last.tomorrow()?)?),
        None => (i64::MIN, i64::MAX),
    };
    let mut found = Vec::new();
    for reminder in Reminder::due_by(cx, end)? {
        let at = reminder.next(cx)?.and_then(|next| {
            if next >= start {
                Some(next)
            } else {
                reminder.first_after(cx, start - 1)
            }
        });
        found.extend(at.filter(|at| *at < end).map(|at| (at, reminder)));
    }
    found.sort_by_key(|(at, _)| *at);
    Ok(found)
}

pub(super) fn section(cx: &Context, days: Days) -> Result<Section> {
    let all = coming(cx, days)?;
    let line = |(at, reminder): &(i64, Reminder)| Line {
        text: ReminderJson::new(cx, reminder, *at).line(),
        urgent: false,
        mention: Some(Reminder::mention(reminder.id)),
    };
    let more = (all.len() > OVERVIEW).then(|| cx.say(msg!("and-more", count = all.len() - OVERVIEW)).into());
    Ok(Section {
        title: schedule::titled(cx, msg!("reminders-heading"), days),
        lines: all.iter().take(OVERVIEW).map(line).chain(more).collect(),
    })
}

/// Today's, after those that were shown and have not been acknowledged.
pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    let unanswered = Reminder::unanswered(cx)?;
    let line = |reminder: &Reminder| Line {
        text: cx.say(msg!(
            "reminder-unanswered",
            reminder = ReminderJson::new(cx, reminder, reminder.at).line(),
            id = reminder.id
        )),
        urgent: false,
        mention: Some(Reminder::mention(reminder.id)),
    };
    let more = (unanswered.len() > OVERVIEW).then(|| {
        cx.say(msg!("reminders-more-unanswered", count = unanswered.len() - OVERVIEW))
            .into()
    });
    let today = section(cx, Some((cx.now().date(), cx.now().date())))?;
    let lines = unanswered
        .iter()
        .take(OVERVIEW)
        .map(line)
        .chain(more)
        .chain(today.lines)
        .collect();
    Ok(Section {
        title: cx.say(msg!("reminders-today")),
        lines,
    })
}

pub(super) struct List;

/// List coming reminders, soonest first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Only those on these days
    when: Option<String>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Listing {
    reminders: Vec<ReminderJson>,
    #[serde(skip)]
    days: Days,
}

impl Tool for List {
    const NAME: &'static str = "list_reminders";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Days;
    type Output = Listing;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Days>> {
        schedule::days(cx, args.when.as_deref()).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, days: Days) -> Result<Listing> {
        Ok(Listing {
            reminders: coming(run, days)?
                .iter()
                .map(|(at, reminder)| ReminderJson::new(run, reminder, *at))
                .collect(),
            days,
        })
    }

    fn view(&self, cx: &Context, Listing { reminders, days }: &Listing) -> View {
        let nothing = reminders.is_empty().then(|| cx.say(msg!("nothing-here")));
        View::default()
            .heading(schedule::titled(cx, msg!("reminders-heading"), *days))
            .table(reminders.iter().map(ReminderJson::row))
            .notes(nothing)
            .about(reminders.iter().map(|reminder| Reminder::mention(reminder.id)))
    }
}
