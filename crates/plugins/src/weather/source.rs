//! Finds the owner's usual place, chooses the weather service for a place, and caches the forecasts.

use guanjia_engine::search::profile;
use guanjia_engine::services::{cache, http, places};
use guanjia_engine::{Audience, Context};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_when::Lang;
use guanjia_when::text::fold;
use jiff::SignedDuration;
use serde_json::Value;
use url::Url;

use super::forecast::Forecast;
use super::open_meteo::{self, Located};
use super::{cwa, settings};

const FRESH_FOR: SignedDuration = SignedDuration::from_mins(30);

/// Returns the owner's usual place, from the settings or else from the newest remembered fact that says where they
/// live.
pub(super) fn usual_place(cx: &Context) -> Option<String> {
    let configured = cx
        .config()
        .get(settings::PLACE)
        .filter(|_| cx.audience() == Audience::Owner);
    configured
        .map(str::to_owned)
        .or_else(|| profile::all_facts(cx).ok()?.iter().find_map(|fact| home_in(fact)))
}

/// Returns the place in a fact about the owner's own home, such as 我住在台中 or "I live in Oslo". A fact about someone
/// else, such as 我媽住在台南 ("my mother lives in Tainan"), gives `None`.
fn home_in(fact: &str) -> Option<String> {
    const WHO: [&str; 11] = [
        "我们",
        "我",
        "主人",
        "使用者",
        "i'm ",
        "i am ",
        "i ",
        "we ",
        "the owner ",
        "owner ",
        "user ",
    ];
    const NOW: [&str; 6] = ["现在", "目前", "已经", "now ", "currently ", "have "];
    const LIVES: [&str; 12] = [
        "家住在",
        "家住",
        "家在",
        "居住在",
        "住在",
        "住",
        "搬到",
        "live in ",
        "lives in ",
        "living in ",
        "moved to ",
        "based in ",
    ];
    let folded = fold(fact);
    let after_subject = after_any(&folded, &WHO).unwrap_or(&folded);
    let after_adverb = after_any(after_subject, &NOW).unwrap_or(after_subject);
    let folded_rest = after_any(after_adverb, &LIVES)?;
    // Folding keeps the number of characters, so the same count finds the place as it was written.
    let skipped = folded.chars().count() - folded_rest.chars().count();
    let rest: String = fact.chars().skip(skipped).collect();
    if let Some((length, _)) = places::leading(&rest) {
        return rest.get(..length).map(str::to_owned);
    }
    // Any other place is the capitalised words that come next.
    let words = rest.split(' ').take_while(|word| word.starts_with(char::is_uppercase));
    let name = words.collect::<Vec<_>>().join(" ");
    Some(name.trim_end_matches(['.', ',']).to_owned()).filter(|name| !name.is_empty())
}

/// What follows the first of `words` that `text` starts with.
fn after_any<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    words.iter().find_map(|word| text.strip_prefix(word))
}

/// Returns the forecast for `place`, from the cache if that is fresh. If the service fails and a stale forecast is
/// used, also returns the error and the forecast's age.
pub(super) fn latest(cx: &Context, place: &str) -> Result<(Forecast, Option<(Error, SignedDuration)>)> {
    let key = format!(
        "weather {}",
        fold(places::named(place).map_or(place, |known| known.name(Lang::En)))
    );
    let cached = match cache::get(cx, &key) {
        Some((fresh, age)) if age < FRESH_FOR => return Ok((fresh, None)),
        other => other,
    };
    match (fetch(cx, place), cached) {
        (Ok(forecast), _) => {
            cache::put(cx, &key, &forecast);
            Ok((forecast, None))
        }
        (Err(error), Some((old, age))) if error.kind == ErrorKind::Service => Ok((old, Some((error, age)))),
        (Err(error), _) => Err(error),
    }
}

pub(super) fn fetch(cx: &Context, place: &str) -> Result<Forecast> {
    let known = places::named(place);
    let located = match known.map(|known| (known.name(Lang::ZhTw), known.county_at)) {
        Some((county, Some((latitude, longitude)))) => match cx.config().get(settings::CWA_KEY) {
            Some(key) => return cwa::forecast(cx, county, key),
            None => Located {
                name: county.to_owned(),
                latitude: latitude.to_owned(),
                longitude: longitude.to_owned(),
            },
        },
        _ => open_meteo::locate(cx, known.map_or(place, |known| known.name(Lang::En)))?,
    };
    open_meteo::forecast(cx, located)
}

/// Fetches JSON from the address in the setting named `base`. Errors never quote the query or the reply, which may
/// contain the key.
pub(super) fn get_json(
    cx: &Context,
    service: &str,
    base: &str,
    dataset: Option<&str>,
    query: &[(&str, &str)],
) -> Result<Value> {
    let base = cx.config().by_name(base).unwrap_or_default().trim_end_matches('/');
    let address = dataset.map_or_else(|| base.to_owned(), |dataset| format!("{base}/{dataset}"));
    let response = http::get(
        cx,
        service,
        &Url::parse_with_params(&address, query).map_err(|_| unreadable(service))?,
    )?;
    match response.status {
        200 => serde_json::from_slice(&response.body).map_err(|_| unreadable(service)),
        401 | 403 if dataset.is_some() => Err(Error::new(ErrorKind::Service, msg!("weather-bad-key"))),
        status => Err(Error::new(
            ErrorKind::Service,
            msg!("weather-status", service = service, status = status),
        )),
    }
}

pub(super) fn unreadable(service: &str) -> Error {
    Error::new(ErrorKind::Service, msg!("net-malformed", name = service))
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
