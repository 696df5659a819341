//! The `get_weather` tool and the weather section of the daily brief, which report the forecast for the requested days.

use guanjia_engine::services::{places, schedule};
use guanjia_engine::{Audience, Context, Offer, Prepared, Run, Section, Tool};
use guanjia_messages::{Detail, Error, ErrorKind, Result, View, msg, text};
use guanjia_when::{Lang, show};
use jiff::civil::Date;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forecast::Period;
use super::source;

pub(super) struct GetWeather;

/// The forecast, with advice on umbrella and clothing.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Leave out for the owner's own; abroad, in English
    place: Option<String>,
    /// e.g. 明天, 週末; default today
    when: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    place: String,
    days: Option<(Date, Date)>,
}

#[derive(Serialize)]
pub(super) struct Report {
    place: String,
    now_celsius: Option<f64>,
    days: Vec<Day>,
    advice: Vec<String>,
    /// Notes on the forecast: its source, its age if it is stale, and where it ends if it does not cover every day.
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct Day {
    date: Date,
    weekday: String,
    sky: Option<String>,
    low_celsius: Option<f64>,
    high_celsius: Option<f64>,
    rain_percent: Option<f64>,
}

impl Tool for GetWeather {
    const NAME: &'static str = "get_weather";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Plan;
    type Output = Report;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let days = schedule::days(cx, args.when.as_deref())?;
        if days.is_some_and(|(_, last)| last < cx.now().date()) {
            return Err(Error::invalid(msg!("weather-past")));
        }
        let unknown = || {
            if cx.is_for_model() || cx.audience() != Audience::Owner {
                Error::new(ErrorKind::Incomplete, msg!("weather-name-a-place"))
            } else {
                Error::incomplete(
                    msg!("weather-where"),
                    Detail::place("place", "remember", cx.say(msg!("weather-i-live-in"))),
                )
            }
        };
        let place = args.place.or_else(|| source::usual_place(cx)).ok_or_else(unknown)?;
        Ok(Prepared::read(Plan {
            place: places::checked(&place)?,
            days,
        }))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Report> {
        report(run, &plan)
    }

    fn view(&self, cx: &Context, report: &Report) -> View {
        let rows = report
            .days
            .iter()
            .map(|day| [vec![show::date(day.date, cx.lang())], day.cells(cx)].concat());
        let advice = Some(report.advice_line(cx)).filter(|line| !line.is_empty());
        let view = View::default().heading(report.title(cx)).table(rows);
        advice.into_iter().fold(view, View::text).notes(report.remarks.clone())
    }
}

fn report(cx: &Context, plan: &Plan) -> Result<Report> {
    let (forecast, stale) = source::latest(cx, &plan.place)?;
    let today = cx.now().date();
    let today_there = Offset::from_seconds(forecast.offset)?
        .to_datetime(cx.now().timestamp())
        .date();
    let (first, last) = plan
        .days
        .filter(|days| *days != (today, today))
        .unwrap_or((today_there, today_there));
    let periods = forecast.days(first.max(today.min(today_there)), last, cx.unix_time());
    let reach = forecast.periods.last().map_or(today, |period| period.date);
    let Some(worst) = Period::worst_of(&periods) else {
        return Err(stale.map_or_else(
            || Error::new(ErrorKind::NotFound, msg!("weather-out-of-reach", day = reach)),
            |(error, _)| error,
        ));
    };
    let temperature_now = forecast
        .temperature_now
        .filter(|_| stale.is_none() && first <= today_there);
    let age = stale.map(|(error, age)| {
        msg!(
            "weather-stale",
            age = show::duration(age.as_mins() * 60, cx.lang()),
            why = error.message
        )
    });
    let cut_short = (last > reach).then(|| msg!("weather-out-of-reach", day = reach));
    let remarks = age
        .into_iter()
        .chain(cut_short)
        .chain([msg!("weather-source", source = forecast.source.credit())]);
    Ok(Report {
        place: places::named(&plan.place).map_or(forecast.place, |known| known.name(cx.lang()).to_owned()),
        now_celsius: temperature_now,
        days: periods.into_iter().map(|period| Day::new(cx, period)).collect(),
        advice: worst.advice().into_iter().map(|advice| cx.say(advice)).collect(),
        remarks: remarks.map(|remark| cx.say(remark)).collect(),
    })
}

/// Rounds `number` to a whole number. Adding zero turns "-0" into "0".
fn whole(number: f64) -> String {
    format!("{:.0}", number.round() + 0.0)
}

impl Report {
    fn title(&self, cx: &Context) -> String {
        cx.say(match self.now_celsius {
            Some(degrees) => msg!("weather-title-now", place = &self.place, degrees = whole(degrees)),
            None => msg!("weather-title", place = &self.place),
        })
    }

    fn advice_line(&self, cx: &Context) -> String {
        self.advice.join(if cx.lang() == Lang::En { " " } else { "" })
    }
}

impl Day {
    fn new(cx: &Context, period: Period) -> Self {
        let own_words = period
            .words
            .filter(|_| cx.lang() == Lang::ZhTw)
            .map(|words| text::shorten(&words, 30));
        Self {
            date: period.date,
            weekday: period.date.strftime("%A").to_string(),
            sky: own_words.or(period.sky.map(|sky| cx.say(sky.name()))),
            low_celsius: period.low,
            high_celsius: period.high,
            rain_percent: period.rain_percent,
        }
    }

    fn cells(&self, cx: &Context) -> Vec<String> {
        let range = self
            .low_celsius
            .zip(self.high_celsius)
            .map(|(low, high)| msg!("weather-range", low = whole(low), high = whole(high)));
        let rain = self
            .rain_percent
            .map(|percent| msg!("weather-rain", percent = whole(percent)));
        [
            self.sky.clone(),
            range.map(|range| cx.say(range)),
            rain.map(|rain| cx.say(rain)),
        ]
        .map(Option::unwrap_or_default)
        .into()
    }
}

pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    cx.config().require("weather")?;
    let report = report(
        cx,
        &Plan {
            place: source::usual_place(cx).unwrap_or_default(),
            days: None,
        },
    )?;
    let days = report.days.iter().map(|day| {
        day.cells(cx)
            .into_iter()
            .filter(|cell| !cell.is_empty())
            .collect::<Vec<_>>()
            .join(" · ")
    });
    let lines = days
        .chain([report.advice_line(cx)])
        .chain(report.remarks.clone())
        .filter(|line| !line.is_empty());
    Ok(Section {
        title: report.title(cx),
        lines: lines.map(Into::into).collect(),
    })
}
