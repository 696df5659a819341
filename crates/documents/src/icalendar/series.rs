//! An event with all its occurrences, in the form that is cached.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};
use serde::{Deserialize, Serialize};

use super::rule::Rule;
use super::zone::Moment;

/// Zones differ by less than this.
const SLACK_SECONDS: i64 = 2 * 86_400;

/// Every time in it is on the wall clock of its start's zone. A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    /// Its `SUMMARY`.
    pub title: String,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// What it is known by in every calendar that has it.
    #[serde(default)]
    pub uid: Option<String>,
    /// What only a copy into the built-in calendar needs.
    #[serde(skip)]
    pub details: Details,
    pub(super) start: Moment,
    /// In seconds on the wall clock.
    pub(super) length: i64,
    /// Each with the last time at which it may happen.
    pub(super) rules: Vec<(Rule, DateTime)>,
    /// The occurrences that no rule gives, the start among them, each with its length.
    pub(super) listed: Vec<(DateTime, i64)>,
    /// Occurrences that were deleted, or are kept elsewhere because they were changed.
    pub(super) skipped: Vec<DateTime>,
    pub(super) skipped_days: Vec<Date>,
    /// For "this and all following": the part of the series that this is, and the seconds that it was moved by.
    pub(super) part: Option<(DateTime, DateTime, i64)>,
}

/// The parts of an event that are not cached.
#[derive(Clone, Default)]
pub struct Details {
    /// Its `LOCATION`.
    pub place: Option<String>,
    /// Its `DESCRIPTION`.
    pub description: Option<String>,
    /// Its first `RRULE`, as written.
    pub rule: Option<String>,
}

pub(super) fn later(wall: DateTime, seconds: i64) -> DateTime {
    wall.saturating_add(SignedDuration::from_secs(seconds))
}

impl Series {
    /// Whether it has a rule.
    pub fn repeats(&self) -> bool {
        !self.rules.is_empty()
    }

    /// Whether it happens at `at`, on its own clock.
    pub(super) fn has_occurrence(&self, at: DateTime) -> bool {
        let is_ruled = |(rule, until): &(Rule, DateTime)| {
            at <= *until && rule.between(self.start.wall, at.date(), at.date()).any(|own| own == at)
        };
        let is_skipped = self.skipped.contains(&at) || self.skipped_days.contains(&at.date());
        !is_skipped && (self.listed.iter().any(|(own, _)| *own == at) || self.rules.iter().any(is_ruled))
    }

    /// Whether it is given in days.
    pub fn is_all_day(&self) -> bool {
        self.start.is_date
    }

    /// A stretch that holds every occurrence, wherever the owner is.
    pub fn bounds(&self) -> (i64, i64) {
        let shift = self.part.map_or(0, |part| part.2);
        let second = |wall| super::zone::Zone::Fixed(0).second(wall, &TimeZone::UTC);
        let first = self
            .listed
            .iter()
            .map(|(at, _)| *at)
            .fold(self.start.wall, DateTime::min);
        let ends = self
            .listed
            .iter()
            .copied()
            .chain(self.rules.iter().map(|(_, until)| (*until, self.length)));
        let last = ends
            .map(|(at, length)| second(at) + length)
            .max()
            .unwrap_or(second(first));
        (second(first) + shift - SLACK_SECONDS, last + shift + SLACK_SECONDS)
    }

    /// Its occurrences in and near `time_range`, for an owner in the zone `owners`.
    pub fn around(&self, (from, to): (i64, i64), owners: &TimeZone) -> Vec<(i64, i64)> {
        let zone = &self.start.zone;
        let (first, end, shift) = self.part.unwrap_or((DateTime::MIN, DateTime::MAX, 0));
        let from = later(zone.wall(from, owners), -shift);
        let to = later(zone.wall(to, owners), -shift).date().saturating_add(1.day());
        let earliest = later(from, -self.length).date().saturating_sub(1.day());
        let ruled = self.rules.iter().flat_map(|(rule, until)| {
            rule.between(self.start.wall, earliest, to.min(until.date()))
                .filter(move |at| at <= until)
                .map(|at| (at, self.length))
        });
        let listed = self
            .listed
            .iter()
            .copied()
            .filter(|(at, length)| at.date() <= to && later(*at, length + 86_400) >= from);
        let is_kept = |(at, _): &(DateTime, i64)| {
            (first..end).contains(at)
                && self.skipped.binary_search(at).is_err()
                && !self.skipped_days.contains(&at.date())
        };
        let mut walls: Vec<_> = listed.chain(ruled).filter(is_kept).collect();
        walls.sort_by_key(|(at, _)| *at);
        walls.dedup_by_key(|(at, _)| *at);
        let time_range = |(at, length): (DateTime, i64)| {
            let start = zone.second(later(at, shift), owners);
            (start, zone.second(later(at, shift + length), owners).max(start))
        };
        walls.into_iter().map(time_range).collect()
    }
}
