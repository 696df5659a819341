//! The weather plugin's settings in `config.toml`.
#![allow(missing_docs, reason = "docs/reference/settings.md describes each")]

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const PLACE: Key<Text> = Setting::new("weather.place", Kind::Text, "").text();
pub const CWA_KEY: Key<Text> = Setting::new("weather.cwa_key", Kind::Secret, "")
    .overridden_by("CWA_API_KEY")
    .text();
pub const CWA_URL: Key<Text> = Setting::new(
    "weather.cwa_url",
    Kind::Url,
    "https://opendata.cwa.gov.tw/api/v1/rest/datastore",
)
.text();
pub const FORECAST_URL: Key<Text> = Setting::new(
    "weather.forecast_url",
    Kind::Url,
    "https://api.open-meteo.com/v1/forecast",
)
.text();
pub const GEOCODING_URL: Key<Text> = Setting::new(
    "weather.geocoding_url",
    Kind::Url,
    "https://geocoding-api.open-meteo.com/v1/search",
)
.text();

pub(super) const ALL: &[Setting] = &[
    PLACE.setting,
    CWA_KEY.setting,
    CWA_URL.setting,
    FORECAST_URL.setting,
    GEOCODING_URL.setting,
];
