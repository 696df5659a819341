//! The `days_off` tool: Taiwan's long weekends, and the make-up days that go with them.

use guanjia_engine::services::schedule::{self, each_day};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_when::{almanac, show};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// When no period is given, the answer runs to the end of the next break that has at least this many days.
const LONG_WEEKEND_DAYS: usize = 3;

pub(super) struct DaysOff;

/// Taiwan's public holidays, long weekends and make-up working days.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// A festival or a period: 過年, 今年; default the next long weekend
    when: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Break {
    first: Date,
    last: Date,
    days: usize,
    festivals: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Found {
    breaks: Vec<Break>,
    make_up_workdays: Vec<Date>,
    /// The first of the days asked about that the official calendar does not reach.
    unknown_from: Option<Date>,
}

impl Tool for DaysOff {
    const NAME: &'static str = "days_off";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = (Date, Date);
    type Output = Found;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Date, Date)>> {
        let today = cx.now().date();
        let is_coming_and_long = |days: &(Date, Date)| days.0 >= today && each_day(*days).count() >= LONG_WEEKEND_DAYS;
        let days = schedule::days(cx, args.when.as_deref())?;
        let days = days.or_else(|| Some((today, almanac::breaks(today).find(is_coming_and_long)?.1)));
        let known = days.filter(|(first, _)| almanac::is_workday(*first).is_some());
        known
            .map(Prepared::read)
            .ok_or_else(|| Error::invalid(msg!("days-off-unknown")))
    }

    fn run(&self, run: &mut Run, days: (Date, Date)) -> Result<Found> {
        let describe = |(first, last)| Break {
            first,
            last,
            days: each_day((first, last)).count(),
            festivals: each_day((first, last))
                .flat_map(|day| almanac::festivals_without_terms(day, run.lang()))
                .collect(),
        };
        let known = each_day(days).take_while(|day| almanac::is_workday(*day).is_some());
        Ok(Found {
            breaks: almanac::breaks(days.0)
                .take_while(|(first, _)| *first <= days.1)
                .map(describe)
                .collect(),
            make_up_workdays: known.filter(|day| almanac::is_make_up_workday(*day)).collect(),
            unknown_from: each_day(days).find(|day| almanac::is_workday(*day).is_none()),
        })
    }

    fn view(&self, cx: &Context, found: &Found) -> View {
        let day = |day: Date| show::near_date(day, cx.now().date(), cx.lang());
        let comma = &cx.say(msg!("list-separator"));
        let row = |one: &Break| {
            let dates = msg!(
                "days-off-break",
                first = day(one.first),
                last = day(one.last),
                days = one.days
            );
            vec![cx.say(dates), one.festivals.join(comma)]
        };
        let worked: Vec<String> = found.make_up_workdays.iter().copied().map(day).collect();
        View::default()
            .heading(cx.say(msg!("days-off-heading")))
            .table(found.breaks.iter().map(row))
            .notes(found.breaks.is_empty().then(|| cx.say(msg!("days-off-none"))))
            .notes([cx.say(msg!(
                "days-off-make-up",
                count = worked.len(),
                days = worked.join(comma)
            ))])
            .notes(
                found
                    .unknown_from
                    .map(|first| cx.say(msg!("days-off-cut-short", day = day(first)))),
            )
    }
}
