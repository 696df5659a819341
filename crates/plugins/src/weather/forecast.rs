//! The common form into which each weather service's forecast is converted, and the advice on umbrellas and clothing
//! that follows from it.

use guanjia_messages::{Msg, msg, msg_id};
use guanjia_store::UnixTime;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Forecast {
    /// The name of the place, as the service understood it.
    pub(super) place: String,
    pub(super) source: Source,
    /// The place's offset from UTC, in seconds.
    pub(super) offset: i32,
    pub(super) temperature_now: Option<f64>,
    pub(super) periods: Vec<Period>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Source {
    Cwa,
    OpenMeteo,
}

impl Source {
    pub(super) fn credit(self) -> Msg {
        msg!(match self {
            Self::Cwa => msg_id!("weather-source-cwa"),
            Self::OpenMeteo => msg_id!("weather-source-open-meteo"),
        })
    }
}

/// The forecast for a day or part of a day. A value that the service does not give is `None`, never zero.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Period {
    /// The day on which it starts.
    pub(super) date: Date,
    /// When the period ends, or `None` if it covers the whole day.
    pub(super) ends_at: Option<UnixTime>,
    pub(super) sky: Option<Sky>,
    /// The service's own description, in Chinese.
    pub(super) words: Option<String>,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) rain_percent: Option<f64>,
}

/// The state of the sky, ordered from fairest to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sky {
    Clear,
    PartlyCloudy,
    Overcast,
    Fog,
    Drizzle,
    Showers,
    Rain,
    Snow,
    Thunder,
}

impl Sky {
    pub(super) fn name(self) -> Msg {
        msg!(match self {
            Self::Clear => msg_id!("sky-clear"),
            Self::PartlyCloudy => msg_id!("sky-partly-cloudy"),
            Self::Overcast => msg_id!("sky-overcast"),
            Self::Fog => msg_id!("sky-fog"),
            Self::Drizzle => msg_id!("sky-drizzle"),
            Self::Showers => msg_id!("sky-showers"),
            Self::Rain => msg_id!("sky-rain"),
            Self::Snow => msg_id!("sky-snow"),
            Self::Thunder => msg_id!("sky-thunder"),
        })
    }
}

fn either(a: Option<f64>, b: Option<f64>, pick: fn(f64, f64) -> f64) -> Option<f64> {
    a.into_iter().chain(b).reduce(pick)
}

impl Forecast {
    /// Returns one merged period for each forecast day from `first` to `last`, leaving out periods that are over by
    /// `now`.
    pub(super) fn days(&self, first: Date, last: Date, now: UnixTime) -> Vec<Period> {
        let wanted =
            |period: &&Period| (first..=last).contains(&period.date) && period.ends_at.is_none_or(|end| end > now);
        let periods: Vec<Period> = self.periods.iter().filter(wanted).cloned().collect();
        periods
            .chunk_by(|a, b| a.date == b.date)
            .filter_map(Period::worst_of)
            .collect()
    }
}

impl Period {
    /// Merges `periods` into one with their lowest and highest temperatures, highest chance of rain and worst sky.
    pub(super) fn worst_of(periods: &[Self]) -> Option<Self> {
        periods.iter().cloned().reduce(|a, b| Self {
            low: either(a.low, b.low, f64::min),
            high: either(a.high, b.high, f64::max),
            rain_percent: either(a.rain_percent, b.rain_percent, f64::max),
            ..if b.sky > a.sky { b } else { a }
        })
    }

    pub(super) fn advice(&self) -> Vec<Msg> {
        let is_wet = self.sky.map(|sky| sky >= Sky::Drizzle);
        let umbrella = match (self.rain_percent, is_wet) {
            (Some(50.0..), _) | (None, Some(true)) => Some(msg_id!("advice-umbrella")),
            (Some(30.0..), _) | (_, Some(true)) => Some(msg_id!("advice-umbrella-maybe")),
            (Some(_), _) | (_, Some(false)) => Some(msg_id!("advice-no-umbrella")),
            (None, None) => None,
        };
        let clothing = self
            .low
            .zip(self.high)
            .map(|(low, high)| match (low.round(), high.round()) {
                (..=12.0, _) => msg_id!("advice-coat"),
                (low, high) if low <= 20.0 && high - low >= 10.0 => msg_id!("advice-layers"),
                (..=19.0, _) => msg_id!("advice-jacket"),
                (_, 31.0..) => msg_id!("advice-hot"),
                _ => msg_id!("advice-light"),
            });
        umbrella.into_iter().chain(clothing).map(|id| msg!(id)).collect()
    }
}
