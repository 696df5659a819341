//! A forecast in a form that belongs to no service, and the advice that follows from it.

use guanjia_messages::{Msg, msg};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Forecast {
    /// The place that the service understood.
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
            Self::Cwa => "weather-source-cwa",
            Self::OpenMeteo => "weather-source-open-meteo",
        })
    }
}

/// A day or part of one. What a service does not give is unknown, never zero.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Period {
    /// The day on which it starts.
    pub(super) date: Date,
    /// When it ends, if before the day does.
    pub(super) ends_at: Option<i64>,
    pub(super) sky: Option<Sky>,
    /// The service's own description, in Chinese.
    pub(super) words: Option<String>,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) rain_percent: Option<f64>,
}

/// From fairest to worst.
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
            Self::Clear => "sky-clear",
            Self::PartlyCloudy => "sky-partly-cloudy",
            Self::Overcast => "sky-overcast",
            Self::Fog => "sky-fog",
            Self::Drizzle => "sky-drizzle",
            Self::Showers => "sky-showers",
            Self::Rain => "sky-rain",
            Self::Snow => "sky-snow",
            Self::Thunder => "sky-thunder",
        })
    }
}

fn either(a: Option<f64>, b: Option<f64>, pick: fn(f64, f64) -> f64) -> Option<f64> {
    a.into_iter().chain(b).reduce(pick)
}

impl Forecast {
    /// One period for each day from `first` to `last` that is covered, leaving out what is over by `now`.
    pub(super) fn days(&self, first: Date, last: Date, now: i64) -> Vec<Period> {
        let wanted =
            |period: &&Period| (first..=last).contains(&period.date) && period.ends_at.is_none_or(|end| end > now);
        let periods: Vec<Period> = self.periods.iter().filter(wanted).cloned().collect();
        periods.chunk_by(|a, b| a.date == b.date).filter_map(Period::worst_of).collect()
    }
}

impl Period {
    /// The extremes of `periods`, under their worst sky.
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
            (Some(50.0..), _) | (None, Some(true)) => Some("advice-umbrella"),
            (Some(30.0..), _) | (_, Some(true)) => Some("advice-umbrella-maybe"),
            (Some(_), _) | (_, Some(false)) => Some("advice-no-umbrella"),
            (None, None) => None,
        };
        let clothing = self.low.zip(self.high).map(|(low, high)| match (low.round(), high.round()) {
            (..=12.0, _) => "advice-coat",
            (low, high) if low <= 20.0 && high - low >= 10.0 => "advice-layers",
            (..=19.0, _) => "advice-jacket",
            (_, 31.0..) => "advice-hot",
            _ => "advice-light",
        });
        umbrella.into_iter().chain(clothing).map(|id| msg!(id)).collect()
    }
}
