//! An event with all its occurrences, in the form that is cached.

use guanjia_core::schedule::Stretch;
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
pub(in crate::calendar) struct Series {
    pub(in crate::calendar) title: String,
    pub(in crate::calendar) is_busy: bool,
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

pub(super) fn later(wall: DateTime, seconds: i64) -> DateTime {
    wall.saturating_add(SignedDuration::from_secs(seconds))
}

impl Series {
    pub(in crate::calendar) fn is_all_day(&self) -> bool {
        self.start.is_date
    }

    /// A stretch that holds every occurrence, wherever the owner is.
    pub(in crate::calendar) fn bounds(&self) -> Stretch {
        let (shift, second) =
            (self.part.map_or(0, |part| part.2), |wall| super::zone::Zone::Fixed(0).second(wall, &TimeZone::UTC));
        let first = self.listed.iter().map(|(at, _)| *at).fold(self.start.wall, DateTime::min);
        let ends = self.listed.iter().copied().chain(self.rules.iter().map(|(_, until)| (*until, self.length)));
        let last = ends.map(|(at, length)| second(at) + length).max().unwrap_or(second(first));
        (second(first) + shift - SLACK_SECONDS, last + shift + SLACK_SECONDS)
    }

    /// Its occurrences in and near `stretch`, for an owner in the zone `owners`.
    pub(in crate::calendar) fn around(&self, (from, to): Stretch, owners: &TimeZone) -> Vec<Stretch> {
        let (zone, (first, end, shift)) = (&self.start.zone, self.part.unwrap_or((DateTime::MIN, DateTime::MAX, 0)));
        let (from, to) = (
            later(zone.wall(from, owners), -shift),
            later(zone.wall(to, owners), -shift).date().saturating_add(1.day()),
        );
        let earliest = later(from, -self.length).date().saturating_sub(1.day());
        let ruled = self.rules.iter().flat_map(|(rule, until)| {
            rule.between(self.start.wall, earliest, to.min(until.date()))
                .filter(move |at| at <= until)
                .map(|at| (at, self.length))
        });
        let listed =
            self.listed.iter().copied().filter(|(at, length)| at.date() <= to && later(*at, length + 86_400) >= from);
        let is_kept = |(at, _): &(DateTime, i64)| {
            (first..end).contains(at)
                && self.skipped.binary_search(at).is_err()
                && !self.skipped_days.contains(&at.date())
        };
        let mut walls: Vec<_> = listed.chain(ruled).filter(is_kept).collect();
        walls.sort_by_key(|(at, _)| *at);
        walls.dedup_by_key(|(at, _)| *at);
        let stretch = |(at, length): (DateTime, i64)| {
            let start = zone.second(later(at, shift), owners);
            (start, zone.second(later(at, shift + length), owners).max(start))
        };
        walls.into_iter().map(stretch).collect()
    }
}
