//! The days that a repeat leaves out: 除了週日, "except holidays".

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::describe::list;
use crate::calendar::{Weekday, work};
use crate::{Lang, show};

/// Days of the week and holidays on which a repeat does not happen. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exclusion {
    pub(crate) weekdays: Vec<Weekday>,
    /// The days from Monday to Friday that Taiwan's work calendar gives off.
    pub(crate) holidays: bool,
}

impl Exclusion {
    /// Whether it leaves nothing out.
    pub fn is_empty(&self) -> bool {
        self.weekdays.is_empty() && !self.holidays
    }

    pub(crate) fn covers(&self, day: Date) -> bool {
        let weekday = Weekday::of(day);
        let is_holiday = || weekday < Weekday::Saturday && !work::is_likely_workday(day);
        self.weekdays.contains(&weekday) || (self.holidays && is_holiday())
    }

    /// All that either leaves out.
    pub(crate) fn and(&self, other: &Self) -> Self {
        let mut weekdays = [self.weekdays.as_slice(), &other.weekdays].concat();
        weekdays.sort();
        weekdays.dedup();
        Self {
            weekdays,
            holidays: self.holidays || other.holidays,
        }
    }

    /// The clause that follows a repeat's description. It is empty if nothing is left out.
    pub(super) fn describe(&self, lang: Lang) -> String {
        let mut names: Vec<String> = Vec::new();
        for weekday in &self.weekdays {
            names.push(format!("{}{}", lang.pick("週", ""), show::weekday(*weekday, lang)));
        }
        if self.holidays {
            names.push(lang.pick("國定假日", "holidays").to_owned());
        }
        match lang {
            _ if names.is_empty() => String::new(),
            Lang::ZhTw => format!("，{}除外", list(names.into_iter(), lang)),
            Lang::En => format!(", except {}", list(names.into_iter(), lang)),
        }
    }
}
