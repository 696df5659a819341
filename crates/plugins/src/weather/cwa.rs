//! Fetches forecasts from Taiwan's Central Weather Administration (CWA): its 36-hour forecast, continued by its weekly
//! one.

use std::collections::BTreeMap;

use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_store::UnixTime;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use serde_json::Value;

use super::forecast::{Forecast, Period, Sky, Source};
use super::source::{get_json, items, unreadable};

const SERVICE: &str = "CWA";
const TAIPEI: Offset = Offset::constant(8);

/// Fetches the forecast for `county`, which must be spelled as the CWA spells it, with 臺 rather than 台.
pub(super) fn forecast(cx: &Context, county: &str, key: &str) -> Result<Forecast> {
    let get = |dataset: &str, filter: &str| {
        get_json(
            cx,
            SERVICE,
            "weather.cwa_url",
            Some(dataset),
            &[("Authorization", key), ("format", "JSON"), (filter, county)],
        )
    };
    let mut periods = short_range(&get("F-C0032-001", "locationName")?, county);
    let covered_until = periods.values().filter_map(|period| period.ends_at).max();
    // If the weekly forecast cannot be fetched, the next 36 hours are still worth returning.
    match get("F-D0047-091", "LocationName") {
        Ok(reply) => periods.extend(
            week(&reply, county)
                .into_iter()
                .filter(|(start, _)| Some(*start) >= covered_until),
        ),
        Err(error) if periods.is_empty() || error.kind == guanjia_messages::ErrorKind::Cancelled => return Err(error),
        Err(_) => {}
    }
    if periods.is_empty() {
        return Err(unreadable(SERVICE));
    }
    let periods = periods.into_values().collect();
    Ok(Forecast {
        place: county.to_owned(),
        source: Source::Cwa,
        offset: TAIPEI.seconds(),
        temperature_now: None,
        periods,
    })
}

/// Forecast periods by start time. The CWA's elements (sky, temperature, rain) are joined on the start time, because
/// they do not all have the same periods.
type Periods = BTreeMap<UnixTime, Period>;

fn short_range(reply: &Value, county: &str) -> Periods {
    let mut periods = Periods::new();
    let locations = items(&reply["records"]["location"]).filter(|location| location["locationName"] == county);
    for element in locations.flat_map(|location| items(&location["weatherElement"])) {
        let name = element["elementName"].as_str().unwrap_or_default();
        for time in items(&element["time"]) {
            record(
                &mut periods,
                &time["startTime"],
                &time["endTime"],
                name,
                &time["parameter"]["parameterName"],
            );
        }
    }
    periods
}

fn week(reply: &Value, county: &str) -> Periods {
    let mut periods = Periods::new();
    let locations =
        items(&reply["records"]["Locations"][0]["Location"]).filter(|location| location["LocationName"] == county);
    for time in locations
        .flat_map(|location| items(&location["WeatherElement"]))
        .flat_map(|element| items(&element["Time"]))
    {
        for (name, value) in time["ElementValue"][0].as_object().into_iter().flatten() {
            record(&mut periods, &time["StartTime"], &time["EndTime"], name, value);
        }
    }
    periods
}

fn record(periods: &mut Periods, start: &Value, end: &Value, name: &str, value: &Value) -> Option<()> {
    let set: fn(&mut Period, &str) = match name {
        "Wx" | "Weather" => |period, words| (period.sky, period.words) = (sky_of(words), Some(words.to_owned())),
        "MinT" | "MinTemperature" => |period, degrees| period.low = degrees.parse().ok(),
        "MaxT" | "MaxTemperature" => |period, degrees| period.high = degrees.parse().ok(),
        "PoP" | "ProbabilityOfPrecipitation" => |period, percent| period.rain_percent = percent.parse().ok(),
        _ => return None,
    };
    let read = |time: &Value| {
        time.as_str()?
            .parse::<DateTime>()
            .ok()?
            .to_zoned_datetime(TimeZone::fixed(TAIPEI))
            .ok()
    };
    let start = read(start)?;
    let ends_at = Some(UnixTime::from(&read(end)?));
    let blank = Period {
        date: start.date(),
        ends_at,
        sky: None,
        words: None,
        low: None,
        high: None,
        rain_percent: None,
    };
    set(periods.entry(UnixTime::from(&start)).or_insert(blank), value.as_str()?);
    Some(())
}

/// Classifies a Chinese description of the weather. The descriptions use a small vocabulary, whereas the meanings of
/// the numeric codes are not published with the data.
fn sky_of(words: &str) -> Option<Sky> {
    let anywhere = [
        ("雷", Sky::Thunder),
        ("雪", Sky::Snow),
        ("陣雨", Sky::Showers),
        ("短暫雨", Sky::Showers),
        ("雨", Sky::Rain),
        ("霧", Sky::Fog),
    ];
    let leading = [("晴", Sky::Clear), ("多雲", Sky::PartlyCloudy), ("陰", Sky::Overcast)];
    let found = anywhere
        .iter()
        .find(|(word, _)| words.contains(word))
        .or(leading.iter().find(|(word, _)| words.starts_with(word)));
    found.map(|(_, sky)| *sky)
}
