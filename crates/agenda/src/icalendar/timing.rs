//! A schedule's times as one record of another program holds them: a start, an end and the lines of a repeat.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use super::write::utc;
use crate::schedule::{Moment, Recurrence, Schedule, Slot, Zone, later};

/// A date or a time, ready to be written.
#[derive(Clone, Debug, PartialEq)]
pub enum Stamp {
    /// A whole day.
    Date(Date),
    /// An instant.
    Utc(Timestamp),
    /// A wall time in the zone with this IANA name.
    Zoned(DateTime, String),
    /// A wall time in a zone that has no such name, and the instant that it is.
    Unnamed(DateTime, Timestamp),
}

impl Stamp {
    /// The time `wall` on the clock of `clock`. One that follows the owner is put in their present zone.
    pub fn on_clock(clock: &Moment, wall: DateTime, owners: &TimeZone) -> Self {
        let instant = clock.zone.timestamp(wall, owners);
        match (&clock.zone, owners.iana_name()) {
            _ if clock.is_date => Self::Date(wall.date()),
            (Zone::Named(name), _) => Self::Zoned(wall, name.clone()),
            (Zone::Floating, Some(name)) => Self::Zoned(wall, name.to_owned()),
            (Zone::Fixed(0), _) => Self::Utc(instant),
            _ => Self::Unnamed(wall, instant),
        }
    }

    /// The content line for the property `name`. `own_zone` is the `TZID` under which the file defines an unnamed zone.
    pub fn line(&self, name: &str, own_zone: Option<&str>) -> String {
        match (self, own_zone) {
            (Self::Date(date), _) => format!("{name};VALUE=DATE:{}", date.strftime("%Y%m%d")),
            (Self::Zoned(wall, zone), _) => format!("{name};TZID={zone}:{}", wall.strftime("%Y%m%dT%H%M%S")),
            (Self::Unnamed(wall, _), Some(zone)) => {
                format!("{name};TZID=\"{zone}\":{}", wall.strftime("%Y%m%dT%H%M%S"))
            }
            (Self::Utc(at) | Self::Unnamed(_, at), _) => format!("{name}:{}", utc(*at)),
        }
    }
}

/// The regular times of a schedule, or the time of one occurrence.
pub struct Timing {
    /// The start of the first occurrence.
    pub start: Stamp,
    /// Its end.
    pub end: Stamp,
    /// The value of each `RRULE`.
    pub rules: Vec<String>,
    /// The occurrences that no rule gives.
    pub added: Vec<Stamp>,
}

impl Timing {
    /// `None` if the schedule has no occurrence, or a repeat that one record with common rules cannot say.
    pub fn of(schedule: &Schedule, owners: &TimeZone) -> Option<Self> {
        let regular = schedule.without_exceptions();
        if regular
            .part
            .is_some_and(|(_, end, shift)| end != Slot::MAX || shift != 0)
        {
            return None;
        }
        let by_rule = |rule: &Recurrence| Schedule {
            rules: vec![rule.clone()],
            listed: Vec::new(),
            ..regular.clone()
        };
        let mut rules = Vec::new();
        for rule in &regular.rules {
            let text = match rule {
                Recurrence::Rule(rule, _) => rule.to_string(),
                Recurrence::Words(repeat) => <[_; 1]>::try_from(repeat.simple_rules()?).ok()?[0].1.clone(),
                Recurrence::Cron(_) => return None,
            };
            let alone = by_rule(rule);
            let last = alone.ends().then(|| alone.last_before(Timestamp::MAX, owners));
            rules.extend(match last {
                None => Some(text),
                Some(None) => None,
                Some(Some(last)) if last.all_day => Some(format!("{text};UNTIL={}", last.slot.strftime("%Y%m%d"))),
                Some(Some(last)) => Some(format!("{text};UNTIL={}", utc(last.start))),
            });
        }
        let first = regular.first(owners)?.slot;
        let is_added =
            |slot: &Slot| *slot != first && !regular.rules.iter().any(|rule| by_rule(rule).has_slot(*slot, owners));
        let stamp = |wall: DateTime| Stamp::on_clock(&regular.start, wall, owners);
        Some(Self {
            start: stamp(first),
            end: stamp(later(first, regular.length)),
            rules,
            added: regular
                .listed
                .iter()
                .map(|(slot, _)| *slot)
                .filter(is_added)
                .map(stamp)
                .collect(),
        })
    }

    /// The time that the occurrence `slot` now has.
    pub fn of_occurrence(schedule: &Schedule, slot: Slot, owners: &TimeZone) -> Self {
        let own = schedule.override_of(slot);
        let start = own.and_then(|own| own.start.clone()).unwrap_or(schedule.start.at(slot));
        let length = own.and_then(|own| own.length).unwrap_or(schedule.length);
        Self {
            start: Stamp::on_clock(&start, start.wall, owners),
            end: Stamp::on_clock(&start, later(start.wall, length), owners),
            rules: Vec::new(),
            added: Vec::new(),
        }
    }

    /// Its `RRULE` and `RDATE` lines.
    pub fn repeat_lines(&self, own_zone: Option<&str>) -> Vec<String> {
        let rules = self.rules.iter().map(|rule| format!("RRULE:{rule}"));
        rules
            .chain(self.added.iter().map(|at| at.line("RDATE", own_zone)))
            .collect()
    }
}
