//! Times and time zones as a file writes them.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use windows_timezones::WindowsTimezone;

use super::lines::{Component, Property};
use crate::schedule::{Change, Moment, Rule, Zone};

/// More than a century of clock changes would need.
const MAX_CHANGES: usize = 400;

impl Zone {
    /// The zone that `id` names. The system's rules for a known name are trusted over the file's own, which can be wrong.
    pub(super) fn called(id: &str, definitions: &[&Component]) -> Option<Self> {
        // Mozilla and others put a path of their own before the name.
        let mut names = std::iter::once(id).chain(id.match_indices('/').filter_map(|(at, _)| id.get(at + 1..)));
        let windows = || Some(id.parse::<WindowsTimezone>().ok()?.tzdb_id()).filter(|name| TimeZone::get(name).is_ok());
        let named = names
            .find(|name| TimeZone::get(name).is_ok())
            .or_else(windows)
            .map(|name| Self::Named(name.to_owned()));
        let defined = || {
            let definition = definitions
                .iter()
                .find(|zone| zone.first("TZID").is_some_and(|own| own.text().trim_matches('"') == id))?;
            let changes: Vec<Change> = definition
                .children
                .iter()
                .filter_map(changes)
                .flatten()
                .take(MAX_CHANGES)
                .collect();
            (!changes.is_empty()).then_some(Self::Defined(changes))
        };
        let in_name = || offset(id.split_once("UTC").or(id.split_once("GMT"))?.1.split(')').next()?).map(Self::Fixed);
        named.or_else(defined).or_else(in_name)
    }
}

fn changes(observance: &Component) -> Option<Vec<Change>> {
    let [before, after] = ["TZOFFSETFROM", "TZOFFSETTO"].map(|name| offset(observance.first(name)?.value));
    let before = before.or(after)?;
    let after = after?;
    let first = wall_time(observance.first("DTSTART")?.value)?.0;
    let rule = observance.first("RRULE").and_then(|rule| Rule::parse(rule.value).ok());
    let rule = rule.map(|(rule, _, until)| {
        (
            rule,
            until
                .and_then(|until| wall_time(&until))
                .map_or(Date::MAX, |(until, _)| until.date().saturating_add(1.day())),
        )
    });
    let listed = observance
        .all("RDATE")
        .flat_map(|dates| dates.value.split(','))
        .filter_map(wall_time);
    Some(
        listed
            .map(|(at, _)| Change(at, None, before, after))
            .chain([Change(first, rule, before, after)])
            .collect(),
    )
}

/// `+0800` or `+08:00`, in seconds.
fn offset(text: &str) -> Option<i32> {
    let (sign, digits) = text.trim().split_at_checked(1)?;
    let digits = format!(
        "{:0<6}",
        if digits.len() == 1 {
            format!("0{digits}")
        } else {
            digits.replace(':', "")
        }
    );
    let seconds = Time::strptime("%H%M%S", digits)
        .ok()?
        .duration_since(Time::MIN)
        .as_secs() as i32;
    [("+", seconds), ("-", -seconds)]
        .into_iter()
        .find(|(known, _)| *known == sign)
        .map(|(_, seconds)| seconds)
}

/// `20261223` or `20261223T100000`, and whether it is only a date.
fn wall_time(text: &str) -> Option<(DateTime, bool)> {
    let text = text
        .trim()
        .trim_end_matches(['Z', 'z'])
        .replace(['-', ':'], "")
        .to_ascii_uppercase();
    let (date, time) = text.split_once('T').unwrap_or((&text, ""));
    let number = |digits: &str, at: usize| digits.get(at..at + 2).map_or(Some(0), |two| two.parse::<i8>().ok());
    let day = Date::new(
        date.get(..4)?.parse().ok().filter(|_| date.len() == 8)?,
        number(date, 4)?,
        number(date, 6)?,
    )
    .ok()?;
    // A second of 60 is a leap second.
    let clock = Time::new(number(time, 0)?, number(time, 2)?, number(time, 4)?.min(59), 0).ok()?;
    Some((day.to_datetime(clock), time.is_empty()))
}

impl Moment {
    /// One of the values of `property`. Without a `Z` it is in `zone`.
    pub(super) fn parse(text: &str, property: Option<&Property>, zone: &Zone) -> Option<Self> {
        let (wall, is_date) = wall_time(text)?;
        let is_date =
            is_date || (wall.time() == Time::MIN && property.is_some_and(|own| own.parameter("VALUE") == Some("DATE")));
        let zone = if is_date {
            Zone::Floating
        } else if text.trim().ends_with(['Z', 'z']) {
            Zone::Fixed(0)
        } else {
            zone.clone()
        };
        Some(Self { wall, zone, is_date })
    }
}
