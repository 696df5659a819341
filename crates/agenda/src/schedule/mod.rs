//! The [`Schedule`], and its expansion into [`Occurrence`]s. `edit` has the ways to change one.

mod edit;
mod exceptions;
mod moment;
mod recurrence;
mod rscale;
mod rule;

use std::ops::Range;

use guanjia_when::Repeat;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

pub use exceptions::Exception;
pub use moment::Moment;
pub(crate) use moment::{Change, Zone, later, timestamp};
pub(crate) use recurrence::Recurrence;
pub(crate) use rule::Rule;

/// The most occurrences that one question may have for an answer.
pub const MAX_OCCURRENCES: usize = 100_000;

pub(crate) const DAY: i64 = 86_400;
/// Zones differ by less than this.
const ZONE_SLACK: i64 = 2 * DAY;
/// A repeat that has nothing for this long is taken to have ended.
const HORIZON: i64 = 30 * 366 * DAY;
/// Even a repeat of every minute has fewer than [`MAX_OCCURRENCES`] in this long.
const WIDEST_WINDOW: i64 = 60 * DAY;

/// Which occurrence of a schedule: the time that its repeat gives it, on the schedule's own clock. It stays the same
/// when the occurrence is moved or the owner travels. iCalendar calls it `RECURRENCE-ID`.
pub type Slot = DateTime;

/// When something happens, once or repeatedly. Every wall time in it is on the clock of its start. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    /// Its first occurrence.
    pub start: Moment,
    /// How long each occurrence lasts, in seconds on the wall clock.
    #[serde(default)]
    pub length: i64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rules: Vec<Recurrence>,
    /// The occurrences that no rule gives, each with its length. With neither these nor rules, there is only the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) listed: Vec<(Slot, i64)>,
    /// The occurrences that were left out, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) skipped: Vec<Slot>,
    /// The days that were left out whole, as by a pause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) skipped_days: Vec<Date>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) overrides: Vec<(Slot, Override)>,
    /// For a file's "this and all following": the slots that this part has, and the seconds that they were moved by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) part: Option<(Slot, Slot, i64)>,
    /// No occurrence up to this one is still to be done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) finished_through: Option<Slot>,
    /// Later occurrences that were finished ahead of time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) finished: Vec<Slot>,
}

/// How one occurrence differs from the rest. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Override {
    /// Its own start.
    pub start: Option<Moment>,
    /// Its own length, in seconds.
    pub length: Option<i64>,
    /// Its own title.
    pub title: Option<String>,
    /// Its own place. An empty one means that it has none, whatever the rest have. So it is with the note.
    pub place: Option<String>,
    /// Its own note.
    pub note: Option<String>,
}

impl Override {
    /// Whether it has its own start or length.
    pub fn has_own_time(&self) -> bool {
        self.start.is_some() || self.length.is_some()
    }
}

/// One time that something happens.
#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// Which one it is.
    pub slot: Slot,
    /// Its start on its own clock, which differs from `slot` if it was moved.
    pub wall: DateTime,
    /// Its start.
    pub start: Timestamp,
    /// The first instant after it.
    pub end: Timestamp,
    /// Whether it takes whole days.
    pub all_day: bool,
    /// Whether it is no longer to be done.
    pub is_finished: bool,
}

impl Occurrence {
    /// Whether it overlaps `range`. One of no length counts if it starts within the range.
    pub fn touches(&self, range: &Range<Timestamp>) -> bool {
        self.start < range.end && (self.end > range.start || self.start >= range.start)
    }
}

impl Schedule {
    /// One occurrence, of no length unless it is a whole day.
    pub fn once(start: Moment) -> Self {
        Self {
            length: if start.is_date { DAY } else { 0 },
            start,
            rules: Vec::new(),
            listed: Vec::new(),
            skipped: Vec::new(),
            skipped_days: Vec::new(),
            overrides: Vec::new(),
            part: None,
            finished_through: None,
            finished: Vec::new(),
        }
    }

    /// Whole days from `first` to `last`.
    pub fn days(first: Date, last: Date) -> Self {
        Self::once(Moment::day(first)).lasting(last.duration_since(first).as_secs() + DAY)
    }

    /// The instant `first`, or else `repeat` from then on. A repeat follows the owner from zone to zone.
    pub fn at(first: &ZonedDateTime, repeat: Option<Repeat>) -> Self {
        let start = match &repeat {
            Some(repeat) if !repeat.counts_elapsed_time() => Moment::on_the_owners_clock(first.datetime()),
            _ => Moment::instant(first.timestamp()),
        };
        let mut schedule = Self::once(start).repeating(repeat);
        // A time that the clocks skip is shown an hour later, so the repeat's own first time can be earlier.
        let before = schedule.repeat().and_then(|repeat| {
            let mut times = repeat.wall_times(first.date(), first.date());
            times.find(|wall| first.time_zone().to_timestamp(*wall).ok() == Some(first.timestamp()))
        });
        schedule.start.wall = before.unwrap_or(schedule.start.wall);
        schedule
    }

    /// A todo's: due on `date`, and then on the later days of `repeat`, at `time` if there is one.
    pub fn due(date: Date, time: Option<Time>, repeat: Option<Repeat>) -> Self {
        let mut schedule = match time {
            Some(time) => Self::once(Moment::on_the_owners_clock(date.to_datetime(time))),
            None => Self::once(Moment::day(date)),
        };
        if let Some(repeat) = repeat {
            schedule.rules = vec![Recurrence::Words(repeat.at(time.unwrap_or_default()))];
            schedule.listed = vec![(schedule.start.wall, schedule.length)];
        }
        schedule
    }

    /// The times of a cron line from `since` on. The error says what is wrong with the line.
    pub fn cron(line: &str, since: DateTime) -> Result<Self, String> {
        recurrence::parse_cron(line).map_err(|error| error.to_string())?;
        Ok(Self {
            rules: vec![Recurrence::Cron(line.to_owned())],
            ..Self::once(Moment::on_the_owners_clock(since))
        })
    }

    /// The same, with each occurrence lasting `seconds`.
    pub fn lasting(mut self, seconds: i64) -> Self {
        self.length = seconds;
        for (_, length) in &mut self.listed {
            *length = seconds;
        }
        self
    }

    /// The same, with `repeat` in place of whatever repeat it had.
    pub fn repeating(mut self, repeat: Option<Repeat>) -> Self {
        self.rules = repeat.into_iter().map(Recurrence::Words).collect();
        self
    }

    /// Whether it has more than one occurrence.
    pub fn repeats(&self) -> bool {
        !self.rules.is_empty() || self.listed.len() > 1
    }

    /// Its repeat, if that was said in words.
    pub fn repeat(&self) -> Option<&Repeat> {
        match self.rules.as_slice() {
            [Recurrence::Words(repeat)] => Some(repeat),
            _ => None,
        }
    }

    /// Its cron line, if it has one.
    pub fn cron_line(&self) -> Option<&str> {
        match self.rules.as_slice() {
            [Recurrence::Cron(line)] => Some(line),
            _ => None,
        }
    }

    /// Whether it is given in days.
    pub fn is_all_day(&self) -> bool {
        self.start.is_date
    }

    /// Whether it has a last occurrence.
    pub fn ends(&self) -> bool {
        self.rules.iter().all(|rule| rule.end() != DateTime::MAX)
    }

    /// How the occurrence `slot` differs from the rest, if it does.
    pub fn override_of(&self, slot: Slot) -> Option<&Override> {
        let found = self.overrides.iter().find(|(own, _)| *own == slot);
        found.map(|(_, changes)| changes)
    }

    /// The titles, places and notes that single occurrences have.
    pub fn words_of_overrides(&self) -> Vec<String> {
        let fields = self
            .overrides
            .iter()
            .flat_map(|(_, own)| [&own.title, &own.place, &own.note]);
        fields.flatten().cloned().collect()
    }

    /// The occurrence `slot`, as it now stands.
    pub fn occurrence_at(&self, slot: Slot, owners: &TimeZone) -> Occurrence {
        self.occurrence(slot, self.length, owners)
    }

    /// A range that holds every occurrence, wherever the owner is.
    pub fn bounds(&self) -> Range<Timestamp> {
        let mut spans = vec![(self.start.wall, self.length)];
        spans.extend(&self.listed);
        spans.extend(self.rules.iter().map(|rule| (rule.end(), self.length)));
        for (slot, changes) in &self.overrides {
            let wall = changes.start.as_ref().map_or(*slot, Moment::wall);
            spans.push((wall, changes.length.unwrap_or(self.length)));
        }
        let shift = self.part.map_or(0, |(.., shift)| shift);
        let mut first = i64::MAX;
        let mut last = i64::MIN;
        for (wall, length) in spans {
            let second = Zone::Fixed(0).second(wall, &TimeZone::UTC) + shift;
            first = first.min(second);
            last = last.max(second + length);
        }
        timestamp(first - ZONE_SLACK)..timestamp(last + ZONE_SLACK)
    }

    /// The occurrences that touch `range`, in order, for an owner in the zone `owners`. If there are more than
    /// [`MAX_OCCURRENCES`] it returns just over that many.
    pub fn between(&self, range: &Range<Timestamp>, owners: &TimeZone) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for (slot, length) in self.slots_near(range, owners) {
            if self.override_of(slot).is_none() && !self.is_skipped(slot) {
                found.push(self.occurrence(slot, length, owners));
            }
        }
        for (slot, _) in &self.overrides {
            found.push(self.occurrence_at(*slot, owners));
        }
        found.retain(|occurrence| occurrence.touches(range));
        found.sort_by_key(|occurrence| (occurrence.start, occurrence.slot));
        // When the clocks go forward, the hour that is skipped falls on the hour after it.
        found.dedup_by(|b, a| a.start == b.start && a.wall == a.slot && b.wall == b.slot);
        found
    }

    /// The occurrences that start at `from` or later, in order.
    pub fn starting_from<'a>(&'a self, from: Timestamp, owners: &'a TimeZone) -> impl Iterator<Item = Occurrence> + 'a {
        let bounds = self.bounds();
        let mut from = from.max(bounds.start).as_second();
        let mut width = if self.repeats() { DAY } else { WIDEST_WINDOW };
        let mut last_found = from;
        let windows = std::iter::from_fn(move || {
            if from >= bounds.end.as_second() || from - last_found > HORIZON {
                return None;
            }
            let window = timestamp(from)..timestamp(from + width);
            let mut found = self.between(&window, owners);
            found.retain(|occurrence| occurrence.start >= window.start);
            from += width;
            width = (width * 4).min(WIDEST_WINDOW);
            if !found.is_empty() {
                last_found = from;
            }
            Some(found)
        });
        windows.flatten()
    }

    /// Its first occurrence, unless all were left out.
    pub fn first(&self, owners: &TimeZone) -> Option<Occurrence> {
        self.starting_from(Timestamp::MIN, owners).next()
    }

    /// The occurrences that are still to be done, overdue ones first.
    pub fn unfinished<'a>(&'a self, owners: &'a TimeZone) -> impl Iterator<Item = Occurrence> + 'a {
        let from = self
            .finished_through
            .map(|slot| self.start.zone.timestamp(later(slot, -DAY), owners));
        self.starting_from(from.unwrap_or(Timestamp::MIN), owners)
            .filter(|occurrence| !occurrence.is_finished)
    }

    /// The last occurrence that starts before `before`.
    pub fn last_before(&self, before: Timestamp, owners: &TimeZone) -> Option<Occurrence> {
        let bounds = self.bounds();
        let mut to = before.min(bounds.end).as_second();
        let earliest = bounds.start.as_second().max(to - HORIZON);
        let mut width = DAY;
        while to > earliest {
            if let Some(last) = self.between(&(timestamp(to - width)..timestamp(to)), owners).pop() {
                return Some(last);
            }
            to -= width;
            width = (width * 4).min(WIDEST_WINDOW);
        }
        None
    }

    /// The occurrences in `range` that were left out.
    pub fn skipped_between(&self, range: &Range<Timestamp>, owners: &TimeZone) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for (slot, length) in self.slots_near(range, owners) {
            if self.is_skipped(slot) && self.override_of(slot).is_none() {
                found.push(self.occurrence(slot, length, owners));
            }
        }
        found.retain(|occurrence| occurrence.touches(range));
        found
    }

    /// Whether its rules or its list give `slot`, and it was not left out.
    pub fn has_slot(&self, slot: Slot, owners: &TimeZone) -> bool {
        let at = self.start.zone.timestamp(slot, owners);
        !self.is_skipped(slot) && self.slots_near(&(at..at), owners).iter().any(|(own, _)| *own == slot)
    }

    fn is_skipped(&self, slot: Slot) -> bool {
        self.skipped.binary_search(&slot).is_ok() || self.skipped_days.contains(&slot.date())
    }

    /// The slots in and near `range`, each with its length, before any exception is applied.
    fn slots_near(&self, range: &Range<Timestamp>, owners: &TimeZone) -> Vec<(Slot, i64)> {
        if self.rules.is_empty() && self.listed.is_empty() {
            return vec![(self.start.wall, self.length)];
        }
        let (first_slot, end_slot, shift) = self.part.unwrap_or((Slot::MIN, Slot::MAX, 0));
        let from = later(self.start.zone.wall(range.start.as_second(), owners), -shift);
        let to = later(self.start.zone.wall(range.end.as_second(), owners), -shift);
        // The margins take in a time that a change of the clocks has pushed across the edge of the range.
        let first_day = later(from, -self.length - 2 * 3600).date().max(self.start.wall.date());
        let last_day = later(to, 2 * 3600).date().min(Date::MAX.saturating_sub(7.days()));
        let mut slots = Vec::new();
        for (slot, length) in &self.listed {
            if slot.date() <= last_day && later(*slot, length + DAY) >= from {
                slots.push((*slot, *length));
            }
        }
        for rule in &self.rules {
            // Two days of the densest repeat may lie outside the range.
            let walls = rule.walls(&self.start, (first_day, last_day), owners);
            slots.extend(walls.take(MAX_OCCURRENCES + 3000).map(|slot| (slot, self.length)));
        }
        slots.retain(|(slot, _)| (first_slot..end_slot).contains(slot));
        slots.sort_by_key(|(slot, _)| *slot);
        slots.dedup_by_key(|(slot, _)| *slot);
        slots
    }

    fn occurrence(&self, slot: Slot, length: i64, owners: &TimeZone) -> Occurrence {
        let changes = self.override_of(slot);
        let own_start = changes.and_then(|changes| changes.start.as_ref());
        let length = changes.and_then(|changes| changes.length).unwrap_or(length);
        let clock = own_start.unwrap_or(&self.start);
        let wall = own_start.map_or(later(slot, self.part.map_or(0, |(.., shift)| shift)), Moment::wall);
        let start = clock.zone.timestamp(wall, owners);
        Occurrence {
            slot,
            wall,
            start,
            end: clock.zone.timestamp(later(wall, length), owners).max(start),
            all_day: clock.is_date,
            is_finished: Some(slot) <= self.finished_through || self.finished.contains(&slot),
        }
    }
}
