//! Looks up places and fetches forecasts from Open-Meteo, which needs no key.

use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::text::{fold, is_han};
use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::Value;

use super::forecast::{Forecast, Period, Sky, Source};
use super::source::{get_json, items, unreadable};

const SERVICE: &str = "Open-Meteo";
const DAILY: &str = "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max";

/// A place's name and coordinates.
pub(super) struct Located {
    pub(super) name: String,
    pub(super) latitude: String,
    pub(super) longitude: String,
}

/// Looks up the coordinates of `name`. The geocoder knows only some spellings of a Chinese name, so several are tried.
pub(super) fn locate(cx: &Context, name: &str) -> Result<Located> {
    let is_chinese = name.chars().any(is_han);
    let mut spellings = vec![name.to_owned()];
    if is_chinese {
        spellings.extend([fold(name), format!("{name}市")]);
        spellings.dedup();
    }
    for spelling in &spellings {
        let query = [
            ("name", spelling.as_str()),
            ("count", "1"),
            ("language", if is_chinese { "zh" } else { "en" }),
        ];
        let reply = get_json(cx, SERVICE, "weather.geocoding_url", None, &query)?;
        let found = &reply["results"][0];
        if let (Some(latitude), Some(longitude)) = (found["latitude"].as_f64(), found["longitude"].as_f64()) {
            let parts: Vec<&str> = ["name", "country"]
                .iter()
                .filter_map(|part| found[part].as_str())
                .collect();
            let name = text::shorten(&parts.join(", "), 80);
            return Ok(Located {
                name,
                latitude: latitude.to_string(),
                longitude: longitude.to_string(),
            });
        }
    }
    Err(Error::invalid(msg!("weather-place-unknown", place = name)))
}

pub(super) fn forecast(cx: &Context, place: Located) -> Result<Forecast> {
    let query = [
        ("latitude", place.latitude.as_str()),
        ("longitude", &place.longitude),
        ("current", "temperature_2m"),
        ("daily", DAILY),
        ("timezone", "auto"),
        ("forecast_days", "16"),
    ];
    let reply = get_json(cx, SERVICE, "weather.forecast_url", None, &query)?;
    let offset = reply["utc_offset_seconds"]
        .as_i64()
        .and_then(|seconds| seconds.try_into().ok())
        .unwrap_or(0);
    let daily = &reply["daily"];
    let period = |(index, time): (usize, &Value)| {
        Some(Period {
            date: date_of(time, offset)?,
            ends_at: None,
            sky: daily["weather_code"][index].as_u64().and_then(sky_of),
            words: None,
            low: daily["temperature_2m_min"][index].as_f64(),
            high: daily["temperature_2m_max"][index].as_f64(),
            rain_percent: daily["precipitation_probability_max"][index].as_f64(),
        })
    };
    let periods: Vec<Period> = items(&daily["time"]).enumerate().filter_map(period).collect();
    if periods.is_empty() {
        return Err(unreadable(SERVICE));
    }
    let temperature_now = reply["current"]["temperature_2m"].as_f64();
    Ok(Forecast {
        place: place.name,
        source: Source::OpenMeteo,
        offset,
        temperature_now,
        periods,
    })
}

fn date_of(time: &Value, offset: i32) -> Option<Date> {
    match time.as_i64() {
        Some(second) => Some(
            jiff::tz::Offset::from_seconds(offset)
                .ok()?
                .to_datetime(Timestamp::from_second(second).ok()?)
                .date(),
        ),
        None => time.as_str()?.parse().ok(),
    }
}

/// Converts a WMO weather code.
fn sky_of(code: u64) -> Option<Sky> {
    Some(match code {
        0 | 1 => Sky::Clear,
        2 => Sky::PartlyCloudy,
        3 => Sky::Overcast,
        45 | 48 => Sky::Fog,
        51..=57 => Sky::Drizzle,
        61..=67 => Sky::Rain,
        80..=82 => Sky::Showers,
        71..=77 | 85 | 86 => Sky::Snow,
        95..=99 => Sky::Thunder,
        _ => return None,
    })
}
