//! Writing events for other programs, in the forms that Outlook, Apple Calendar and Google Calendar all read.

use std::collections::BTreeSet;

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};

use crate::item::Item;
use crate::schedule::{DAY, Moment, Occurrence, Schedule, Slot, Zone, later, timestamp};

/// A repeat that no rule can say is written as separate events, for this many years before and after today.
const WRITTEN_OUT_YEARS: i64 = 2;
/// Nor is it written as more events than this.
const MOST_WRITTEN_OUT: usize = 2000;
/// How far ahead a time zone's changes are listed, and a repeat is compared with its rules.
const YEARS_AHEAD: i64 = 20;
const YEAR: i64 = 366 * DAY;
const LINE_BYTES: usize = 75;
pub(super) const PRODUCT: &str = "PRODID:-//guanjia//EN";

/// The events of a file in the making.
pub struct Export {
    now: Timestamp,
    owners: TimeZone,
    most_written_out: usize,
    /// What has been added so far.
    pub entries: Vec<Entry>,
}

/// The components that share one UID: an event, and any of its occurrences that differ from the rest.
pub struct Entry {
    /// Their UID.
    pub uid: String,
    lines: Vec<String>,
    zones: BTreeSet<String>,
}

impl Export {
    /// An empty export, made at `now` for an owner in the zone `owners`.
    pub fn new(now: Timestamp, owners: TimeZone) -> Self {
        Self {
            now,
            owners,
            most_written_out: MOST_WRITTEN_OUT,
            entries: Vec::new(),
        }
    }

    /// The same, but it writes no more than `count` coming events for a repeat that no rule can say.
    pub fn writing_out_at_most(self, count: usize) -> Self {
        Self {
            most_written_out: count,
            ..self
        }
    }

    /// Adds `item`, which last changed at `modified_at`. If its repeat had to be written as separate events, this
    /// returns the day of the last of them.
    pub fn add(&mut self, item: &Item, modified_at: Timestamp) -> Option<Date> {
        let schedule = item.schedule.as_ref()?;
        let writer = Writer {
            item,
            schedule,
            modified_at,
            owners: &self.owners,
        };
        if !schedule.repeats() {
            self.entries
                .push(writer.single(item.uid.clone(), &schedule.first(&self.owners)?));
            return None;
        }
        if let Some(entries) = writer.by_rules() {
            self.entries.extend(entries);
            return None;
        }
        let now = self.now.as_second();
        let first = schedule.first(&self.owners)?.start.as_second();
        let end = timestamp(now.max(first) + WRITTEN_OUT_YEARS * YEAR);
        let mut occurrences = schedule.between(&(timestamp(now - WRITTEN_OUT_YEARS * YEAR)..self.now), &self.owners);
        occurrences.retain(|occurrence| occurrence.start < self.now);
        occurrences.drain(..occurrences.len().saturating_sub(MOST_WRITTEN_OUT));
        let coming = schedule.starting_from(self.now, &self.owners);
        occurrences.extend(
            coming
                .take_while(|occurrence| occurrence.start < end)
                .take(self.most_written_out),
        );
        for occurrence in &occurrences {
            let uid = format!("{}-{}", occurrence.slot.strftime("%Y%m%dT%H%M%S"), item.uid);
            self.entries.push(writer.single(uid, occurrence));
        }
        occurrences
            .last()
            .map(|last| self.owners.to_datetime(last.start).date())
    }

    /// A whole file that holds `entries`.
    pub fn file(&self, entries: &[Entry]) -> String {
        let mut lines = Vec::from(["BEGIN:VCALENDAR", "VERSION:2.0", PRODUCT].map(str::to_owned));
        let zones: BTreeSet<&String> = entries.iter().flat_map(|entry| &entry.zones).collect();
        for name in zones {
            lines.extend(zone_definition(name, self.now));
        }
        lines.extend(entries.iter().flat_map(|entry| entry.lines.iter().cloned()));
        lines.push("END:VCALENDAR".to_owned());
        lines.iter().map(|line| folded(line)).collect()
    }
}

struct Writer<'a> {
    item: &'a Item,
    schedule: &'a Schedule,
    modified_at: Timestamp,
    owners: &'a TimeZone,
}

impl Writer<'_> {
    fn single(&self, uid: String, occurrence: &Occurrence) -> Entry {
        let mut entry = Entry::new(uid);
        self.write_event(&mut entry, occurrence, &self.item.as_on(occurrence.slot), Vec::new());
        entry
    }

    /// An entry for each plain rule that the repeat splits into, if together they give exactly its times.
    fn by_rules(&self) -> Option<Vec<Entry>> {
        let schedule = self.schedule;
        let rules = schedule.repeat()?.simple_rules()?;
        let mut entries = Vec::new();
        let mut seen = BTreeSet::new();
        for (number, (repeat, rule)) in rules.into_iter().enumerate() {
            let plain = Schedule::once(schedule.start.clone())
                .lasting(schedule.length)
                .repeating(Some(repeat));
            let Some(first) = plain.first(self.owners) else {
                continue;
            };
            // The 30th and the last day of the month are one day in February, which two rules would give twice.
            let compared = first.start..timestamp(first.start.as_second() + 4 * YEAR);
            for occurrence in plain.between(&compared, self.owners) {
                seen.insert(occurrence.slot).then_some(())?;
            }
            let uid = match number {
                0 => self.item.uid.clone(),
                _ => format!("{}-{}", number + 1, self.item.uid),
            };
            entries.push(self.series(uid, &plain, &first, rule));
        }
        schedule
            .listed
            .iter()
            .all(|(slot, _)| seen.contains(slot))
            .then_some(entries)
    }

    /// The entry for `plain`, which is the part of the schedule that `rule` gives, without its exceptions.
    fn series(&self, uid: String, plain: &Schedule, first: &Occurrence, rule: String) -> Entry {
        let schedule = self.schedule;
        let mut entry = Entry::new(uid);
        let last = plain
            .ends()
            .then(|| plain.last_before(Timestamp::MAX, self.owners))
            .flatten();
        let mut lines = vec![match last {
            Some(last) if last.all_day => format!("RRULE:{rule};UNTIL={}", last.slot.strftime("%Y%m%d")),
            Some(last) if self.zone_name(&schedule.start).is_none() && schedule.start.zone == Zone::Floating => {
                format!("RRULE:{rule};UNTIL={}", last.slot.strftime("%Y%m%dT%H%M%S"))
            }
            Some(last) => format!("RRULE:{rule};UNTIL={}", utc(last.start)),
            None => format!("RRULE:{rule}"),
        }];
        let on_skipped_days = schedule
            .skipped_days
            .iter()
            .map(|day| day.to_datetime(first.slot.time()));
        let skipped: BTreeSet<Slot> = schedule.skipped.iter().copied().chain(on_skipped_days).collect();
        for slot in skipped {
            if plain.has_slot(slot, self.owners) && schedule.override_of(slot).is_none() {
                lines.push(self.property(&mut entry, "EXDATE", &schedule.start, slot));
            }
        }
        let times = self.times(&mut entry, &schedule.start, first.slot, schedule.length);
        self.write_component(&mut entry, self.item, [times, lines].concat());
        for (slot, _) in &schedule.overrides {
            if plain.has_slot(*slot, self.owners) {
                let id = self.property(&mut entry, "RECURRENCE-ID", &schedule.start, *slot);
                let occurrence = schedule.occurrence_at(*slot, self.owners);
                self.write_event(&mut entry, &occurrence, &self.item.as_on(*slot), vec![id]);
            }
        }
        entry
    }

    fn write_event(&self, entry: &mut Entry, occurrence: &Occurrence, item: &Item, more: Vec<String>) {
        let own = self.schedule.override_of(occurrence.slot);
        let clock = own.and_then(|own| own.start.as_ref()).unwrap_or(&self.schedule.start);
        let end = clock.zone.wall(occurrence.end.as_second(), self.owners);
        let times = self.times(
            entry,
            clock,
            occurrence.wall,
            end.duration_since(occurrence.wall).as_secs(),
        );
        self.write_component(entry, item, [times, more].concat());
    }

    fn times(&self, entry: &mut Entry, clock: &Moment, start: DateTime, length: i64) -> Vec<String> {
        vec![
            self.property(entry, "DTSTART", clock, start),
            self.property(entry, "DTEND", clock, later(start, length)),
        ]
    }

    fn write_component(&self, entry: &mut Entry, item: &Item, times: Vec<String>) {
        let lines = &mut entry.lines;
        lines.push("BEGIN:VEVENT".to_owned());
        lines.push(format!("UID:{}", escaped(&entry.uid)));
        lines.push(format!("DTSTAMP:{}", utc(self.modified_at)));
        lines.push(format!("LAST-MODIFIED:{}", utc(self.modified_at)));
        lines.extend(times);
        lines.push(format!("SUMMARY:{}", escaped(&item.title)));
        lines.extend(item.place.iter().map(|place| format!("LOCATION:{}", escaped(place))));
        lines.extend(item.note.iter().map(|note| format!("DESCRIPTION:{}", escaped(note))));
        lines.push(format!(
            "TRANSP:{}",
            if item.takes_up_time() { "OPAQUE" } else { "TRANSPARENT" }
        ));
        for minutes in &item.alerts {
            lines.push("BEGIN:VALARM".to_owned());
            lines.extend(alarm_lines(&item.title, *minutes));
            lines.push("END:VALARM".to_owned());
        }
        lines.push("END:VEVENT".to_owned());
    }

    /// Other programs handle a time with no zone badly, so one that follows the owner is written in their present zone.
    fn zone_name<'a>(&'a self, clock: &'a Moment) -> Option<&'a str> {
        match &clock.zone {
            Zone::Floating => self.owners.iana_name(),
            _ => clock.zone_name(),
        }
    }

    /// The property `name` with the time `wall`, which is on the same clock as `clock`.
    fn property(&self, entry: &mut Entry, name: &str, clock: &Moment, wall: DateTime) -> String {
        let local = wall.strftime("%Y%m%dT%H%M%S");
        match self.zone_name(clock) {
            _ if clock.is_date => format!("{name};VALUE=DATE:{}", wall.strftime("%Y%m%d")),
            Some(zone) => {
                entry.zones.insert(zone.to_owned());
                format!("{name};TZID={zone}:{local}")
            }
            None if clock.zone == Zone::Floating => format!("{name}:{local}"),
            None => format!("{name}:{}", utc(clock.zone.timestamp(wall, self.owners))),
        }
    }
}

impl Entry {
    fn new(uid: String) -> Self {
        Self {
            uid,
            lines: Vec::new(),
            zones: BTreeSet::new(),
        }
    }
}

/// The properties of an alarm that shows `title` so many `minutes` before the start.
pub(super) fn alarm_lines(title: &str, minutes: i32) -> [String; 3] {
    let sign = if minutes >= 0 { "-" } else { "" };
    [
        "ACTION:DISPLAY".to_owned(),
        format!("DESCRIPTION:{}", escaped(title)),
        format!("TRIGGER:{sign}PT{}M", minutes.abs()),
    ]
}

/// The `VTIMEZONE` of the zone `name`, with each change of its clocks in the years around `now`.
pub(super) fn zone_definition(name: &str, now: Timestamp) -> Vec<String> {
    let Ok(zone) = TimeZone::get(name) else {
        return Vec::new();
    };
    let from = now.as_second() - YEARS_AHEAD / 4 * YEAR;
    let to = timestamp(now.as_second() + YEARS_AHEAD * YEAR);
    let mut before = zone.to_offset(timestamp(from));
    let epoch = DateTime::constant(1970, 1, 1, 0, 0, 0, 0).saturating_add(1.day());
    let mut lines = vec!["BEGIN:VTIMEZONE".to_owned(), format!("TZID:{name}")];
    lines.extend(observance("STANDARD", epoch, before, before));
    for change in zone
        .following(timestamp(from))
        .take_while(|change| change.timestamp() < to)
    {
        let kind = if change.dst().is_dst() { "DAYLIGHT" } else { "STANDARD" };
        lines.extend(observance(
            kind,
            before.to_datetime(change.timestamp()),
            before,
            change.offset(),
        ));
        before = change.offset();
    }
    lines.push("END:VTIMEZONE".to_owned());
    lines
}

fn observance(kind: &str, start: DateTime, before: Offset, after: Offset) -> [String; 5] {
    let written = |offset: Offset| {
        let minutes = offset.seconds().abs() / 60;
        format!(
            "{}{:02}{:02}",
            if offset.is_negative() { '-' } else { '+' },
            minutes / 60,
            minutes % 60
        )
    };
    [
        format!("BEGIN:{kind}"),
        format!("DTSTART:{}", start.strftime("%Y%m%dT%H%M%S")),
        format!("TZOFFSETFROM:{}", written(before)),
        format!("TZOFFSETTO:{}", written(after)),
        format!("END:{kind}"),
    ]
}

pub(super) fn utc(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// `text` as the value of a content line.
pub fn escaped(text: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace(',', "\\,")
        .replace(';', "\\;")
        .replace('\n', "\\n");
    text.replace(char::is_control, " ")
}

pub(super) fn folded(line: &str) -> String {
    let mut folded = String::new();
    let mut used = 0;
    for c in line.chars() {
        if used + c.len_utf8() > LINE_BYTES {
            folded += "\r\n ";
            used = 1;
        }
        folded.push(c);
        used += c.len_utf8();
    }
    folded + "\r\n"
}
