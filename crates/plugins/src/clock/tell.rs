//! The `get_time` tool, which answers questions about a time or a date, including lunar dates and Taiwan's days off.

use guanjia_engine::services::places;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Msg, Result, View, msg, msg_id};
use guanjia_store::{UnixTime, rfc3339};
use guanjia_when::text::fold;
use guanjia_when::{Lang, When, almanac, show};
use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ZonedDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) struct GetTime;

/// The time in a city; or any day's date, weekday, lunar date, days away and whether it is a day off.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// City or IANA zone
    place: Option<String>,
    /// e.g. 中秋節, 100天後; default now
    when: Option<String>,
    /// Whether `when` is on that place's clock
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    there: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    place: Option<String>,
    zone: Option<String>,
    when: Option<String>,
    #[serde(default)]
    is_time_there: bool,
}

/// The answer of the `get_time` tool.
#[derive(Serialize)]
pub(super) struct Told {
    /// Left out when only a day was asked about.
    time: Option<String>,
    date: Date,
    weekday: String,
    days_from_today: i64,
    /// The last day, when a span was asked about.
    until: Option<Date>,
    place: Option<String>,
    hours_ahead_of_owner: Option<f64>,
    lunar: Option<String>,
    festivals: Vec<String>,
    workday_in_taiwan: Option<bool>,
    #[serde(skip)]
    headline: Msg,
}

/// Looks up a place's name and time zone, first in the table of places and then among the zone database's cities.
fn locate(cx: &Context, name: &str) -> Result<(String, String)> {
    let name = places::checked(name)?;
    if let Some(place) = places::named(&name) {
        return Ok((place.name(cx.lang()).to_owned(), place.zone.to_owned()));
    }
    let wanted = fold(&name).replace(' ', "_");
    let is_it = |zone: &String| {
        [zone.as_str(), zone.rsplit('/').next().unwrap_or_default()]
            .iter()
            .any(|part| part.eq_ignore_ascii_case(&wanted))
    };
    let zone = jiff::tz::db().available().map(|zone| zone.to_string()).find(is_it);
    zone.map(|zone| (zone.clone(), zone))
        .ok_or_else(|| Error::invalid(msg!("clock-place-unknown", place = name)))
}

enum Asked {
    Moment(ZonedDateTime),
    /// A range of days, given by its first and its last.
    Days(Date, Date),
}

fn read(cx: &Context, words: &str) -> Result<Asked> {
    if let Ok(When::DateTime(at)) = cx.time_reader().read(words) {
        return Ok(Asked::Moment(at));
    }
    cx.time_reader()
        .days(words)
        .map(|(first, last)| Asked::Days(first, last))
        .map_err(|error| Error::time(words, error))
}

impl Tool for GetTime {
    const NAME: &'static str = "get_time";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Plan;
    type Output = Told;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let (place, zone) = args.place.map(|place| locate(cx, &place)).transpose()?.unzip();
        if let Some(words) = &args.when {
            read(cx, words)?;
        }
        Ok(Prepared::read(Plan {
            place,
            zone,
            when: args.when,
            is_time_there: args.there,
        }))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Told> {
        let today = run.now().date();
        let here = match plan.when.as_deref().map(|words| read(run, words)).transpose()? {
            Some(Asked::Moment(at)) => at,
            Some(Asked::Days(first, last)) if (first, last) != (today, today) => {
                let words = plan.when.unwrap_or_default();
                let headline = if first == last {
                    msg!("clock-day", words = words, day = first, away = away(first, today))
                } else {
                    msg!("clock-days", words = words, first = first, last = last)
                };
                return Ok(Told {
                    until: (first != last).then_some(last),
                    ..Told::of(run, first, headline)
                });
            }
            _ => run.now().clone(),
        };
        let is_now = here == *run.now();
        let here = here.with().second(0).build()?;
        let (Some(place), Some(zone)) = (plan.place, plan.zone) else {
            let headline = if is_now {
                msg!("clock-now", at = &here)
            } else {
                msg!("clock-then", at = &here, away = until(run, &here))
            };
            return Ok(Told {
                time: Some(rfc3339(&here)),
                ..Told::of(run, here.date(), headline)
            });
        };
        let zone = TimeZone::get(&zone)?;
        let there = match plan.is_time_there {
            true => here.datetime().to_zoned_datetime(zone)?,
            false => here.with_time_zone(zone),
        };
        let here = there.with_time_zone(here.time_zone().clone());
        let ahead = there.offset().seconds() - here.offset().seconds();
        let gap = show::duration(i64::from(ahead.abs()), run.lang());
        let difference = msg!("clock-difference", sign = i64::from(ahead.signum()), gap = gap);
        let headline = msg!(
            if is_now {
                msg_id!("clock-there")
            } else {
                msg_id!("clock-there-then")
            },
            place = &place,
            here = &here,
            there = &there,
            difference = difference
        );
        let told = Told {
            lunar: None,
            festivals: Vec::new(),
            workday_in_taiwan: None,
            ..Told::of(run, there.date(), headline)
        };
        Ok(Told {
            time: Some(rfc3339(&there)),
            place: Some(place),
            hours_ahead_of_owner: Some(f64::from(ahead) / 3600.0),
            ..told
        })
    }

    fn view(&self, cx: &Context, told: &Told) -> View {
        let about_the_day = Some(told.almanac(cx).join(" · ")).filter(|line| !line.is_empty() && told.until.is_none());
        View::of(cx.say(told.headline.clone())).notes(about_the_day)
    }
}

fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

fn away(day: Date, today: Date) -> Msg {
    let days = days_between(today, day);
    msg!(
        if days < 0 {
            msg_id!("clock-days-ago")
        } else {
            msg_id!("clock-days-ahead")
        },
        days = days.abs()
    )
}

fn until(cx: &Context, at: &ZonedDateTime) -> Msg {
    let seconds =
        (UnixTime::from(at.timestamp()) - cx.unix_time().rounded_down(SignedDuration::from_mins(1))).as_secs();
    msg!(
        if seconds < 0 {
            msg_id!("clock-ago")
        } else {
            msg_id!("clock-ahead")
        },
        gap = show::duration(seconds.abs(), cx.lang())
    )
}

impl Told {
    fn of(cx: &Context, date: Date, headline: Msg) -> Self {
        Self {
            time: None,
            date,
            weekday: date.strftime("%A").to_string(),
            days_from_today: days_between(cx.now().date(), date),
            until: None,
            place: None,
            hours_ahead_of_owner: None,
            lunar: almanac::lunar(date, cx.lang()),
            festivals: almanac::festivals(date, cx.lang()),
            workday_in_taiwan: almanac::is_workday(date),
            headline,
        }
    }

    /// Returns the notes on the day: its Minguo year, lunar date, festivals, and whether it is a working day.
    fn almanac(&self, cx: &Context) -> Vec<String> {
        let is_weekend = matches!(self.date.weekday(), Weekday::Saturday | Weekday::Sunday);
        let work = self.workday_in_taiwan.map(|works| match (works, is_weekend) {
            (true, true) => msg_id!("clock-make-up-day"),
            (true, false) => msg_id!("clock-workday"),
            (false, true) => msg_id!("clock-weekend"),
            (false, false) => msg_id!("clock-day-off"),
        });
        let minguo = Some(i64::from(self.date.year()) - 1911).filter(|year| *year > 0 && cx.lang() == Lang::ZhTw);
        let year = minguo.map(|year| cx.say(msg!("clock-minguo", year = year)));
        let lunar = self
            .lunar
            .as_ref()
            .map(|lunar| cx.say(msg!("clock-lunar", date = lunar)));
        year.into_iter()
            .chain(lunar)
            .chain(self.festivals.clone())
            .chain(work.map(|id| cx.say(msg!(id))))
            .collect()
    }
}

/// Returns the date and time with the almanac's notes, as one line for the daily brief.
pub(super) fn today_in_a_line(cx: &Context) -> String {
    let now = show::moment(
        &cx.zoned(cx.unix_time().rounded_down(SignedDuration::from_mins(1))),
        cx.lang(),
    );
    if cx.lang() == Lang::En && !almanac::is_in_taiwan(cx.now()) {
        return now;
    }
    [
        vec![now],
        Told::of(cx, cx.now().date(), msg!("clock-heading")).almanac(cx),
    ]
    .concat()
    .join(" · ")
}
