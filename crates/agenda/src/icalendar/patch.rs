//! Writing some fields of a record into the text of a resource. Every line that says something else stays as it was.

use std::collections::BTreeSet;

use guanjia_messages::{Msg, msg};
use jiff::ZonedDateTime;

use super::lines::{Component, unfolded};
use super::read::seconds_in;
use super::resource::Resource;
use super::timing::{Stamp, Timing};
use super::write::{PRODUCT, alarm_lines, escaped, folded, utc, zone_definition};
use crate::item::{Field, Item, Kind, Priority};
use crate::schedule::{Exception, Moment, Schedule, Slot};

const REPEAT_PROPERTIES: [&str; 4] = ["RRULE", "RDATE", "EXRULE", "EXDATE"];

/// `text`, with these `fields` as `record` has them.
pub fn patched(text: &str, record: &Item, fields: &[Field], now: &ZonedDateTime) -> Result<String, Msg> {
    let mut editor = Editor::of(text, now)?;
    editor.write(record, fields)?;
    Ok(editor.finish())
}

/// A new resource for `record`. It also has whatever else `template` says, such as its guests.
pub fn created(record: &Item, template: Option<&str>, now: &ZonedDateTime) -> Result<String, Msg> {
    let template = template.and_then(|text| Editor::of(text, now).ok());
    let template = template.filter(|editor| editor.old.kind == record.kind);
    let mut editor = template.unwrap_or_else(|| Editor::blank(record.kind, now));
    editor.write(record, &Field::changed(&editor.old, record, now.time_zone()))?;
    for part in editor.parts_mut() {
        part.set(&["UID"], [format!("UID:{}", escaped(&record.uid))]);
    }
    Ok(editor.finish())
}

/// A component whose lines can be changed.
#[derive(Clone, Default)]
struct Node {
    kind: String,
    lines: Vec<String>,
    children: Vec<Node>,
}

impl Node {
    fn of(component: &Component) -> Self {
        Self {
            kind: component.kind.clone(),
            lines: component
                .properties()
                .map(|(_, property)| property.line.to_owned())
                .collect(),
            children: component.children.iter().map(Self::of).collect(),
        }
    }

    fn line(&self, name: &str) -> Option<&str> {
        self.lines.iter().map(String::as_str).find(|line| is_named(line, name))
    }

    /// The value of a property that has no colon in its value.
    fn value(&self, name: &str) -> Option<&str> {
        Some(self.line(name)?.rsplit_once(':')?.1.trim())
    }

    /// Replaces every property that has one of these `names` with `lines`.
    fn set(&mut self, names: &[&str], lines: impl IntoIterator<Item = String>) {
        self.lines.retain(|line| !names.iter().any(|name| is_named(line, name)));
        self.lines.extend(lines);
    }

    /// Sets the text of the first of `names`. The others are other spellings of the old text, and go.
    fn set_text(&mut self, names: &[&str], text: Option<&String>) {
        self.set(names, text.map(|text| format!("{}:{}", names[0], escaped(text))));
    }

    fn set_time(&mut self, timing: &Timing, own_zone: Option<&str>) {
        let lines = [
            timing.start.line("DTSTART", own_zone),
            timing.end.line("DTEND", own_zone),
        ];
        self.set(&["DTSTART", "DTEND", "DURATION"], lines);
    }

    /// Writes one of the fields that a series and its changed occurrences each have a copy of.
    fn set_plain(&mut self, field: Field, record: &Item) {
        match field {
            Field::Title => self.set_text(&["SUMMARY"], Some(&record.title)),
            Field::Place => self.set_text(
                &["LOCATION", "GEO", "X-APPLE-STRUCTURED-LOCATION"],
                record.place.as_ref(),
            ),
            Field::Note => self.set_text(&["DESCRIPTION", "X-ALT-DESC"], record.note.as_ref()),
            Field::Busy => {
                let value = if record.takes_up_time() {
                    "OPAQUE"
                } else {
                    "TRANSPARENT"
                };
                self.set(&["TRANSP", "X-MICROSOFT-CDO-BUSYSTATUS"], [format!("TRANSP:{value}")]);
            }
            Field::Alerts => self.set_alerts(record),
            Field::Priority => {
                let line = match record.priority {
                    Priority::High => Some("PRIORITY:1"),
                    Priority::Medium => None,
                    Priority::Low => Some("PRIORITY:9"),
                };
                self.set(&["PRIORITY"], line.map(str::to_owned));
            }
            Field::Done => {
                let lines = match record.done_at {
                    Some(at) => vec!["STATUS:COMPLETED".to_owned(), format!("COMPLETED:{}", utc(at))],
                    None => vec!["STATUS:NEEDS-ACTION".to_owned()],
                };
                self.set(&["STATUS", "COMPLETED", "PERCENT-COMPLETE"], lines);
            }
            Field::Time | Field::Occurrence(_) => {}
        }
    }

    /// Alarms that send mail stay, as do those that are still wanted.
    fn set_alerts(&mut self, record: &Item) {
        let mut missing = BTreeSet::from_iter(record.alerts.iter().copied());
        self.children.retain(|alarm| {
            let is_heard = alarm.kind == "VALARM" && !matches!(alarm.value("ACTION"), Some("EMAIL" | "NONE"));
            let from_start = alarm
                .value("TRIGGER")
                .filter(|_| !alarm.lines.concat().contains("RELATED=END"));
            let minutes = from_start.and_then(|text| i32::try_from(-seconds_in(text).ok()? / 60).ok());
            !is_heard || minutes.is_some_and(|minutes| missing.remove(&minutes))
        });
        self.children.extend(missing.into_iter().map(|minutes| Self {
            kind: "VALARM".to_owned(),
            lines: alarm_lines(&record.title, minutes).into(),
            children: Vec::new(),
        }));
    }

    fn write_to(&self, lines: &mut Vec<String>) {
        lines.push(format!("BEGIN:{}", self.kind));
        lines.extend(self.lines.iter().cloned());
        for child in &self.children {
            child.write_to(lines);
        }
        lines.push(format!("END:{}", self.kind));
    }
}

fn is_named(line: &str, name: &str) -> bool {
    line.split([';', ':'])
        .next()
        .is_some_and(|own| own.trim().eq_ignore_ascii_case(name))
}

/// The `TZID` of a content line.
fn zone_of(line: &str) -> Option<&str> {
    let (parameters, _) = line.rsplit_once(':')?;
    Some(parameters.split_once(";TZID=")?.1.split(';').next()?.trim_matches('"'))
}

/// A resource, taken apart.
struct Editor<'a> {
    now: &'a ZonedDateTime,
    /// The record as the resource had it.
    old: Item,
    /// The calendar, with all its components but those below.
    calendar: Node,
    main: Node,
    occurrences: Vec<(Slot, Node)>,
}

impl<'a> Editor<'a> {
    fn of(text: &str, now: &'a ZonedDateTime) -> Result<Self, Msg> {
        let resource = Resource::read(text, now)?;
        let text = unfolded(text.as_bytes());
        let tops = Component::all_in(&text);
        let calendar = tops.iter().find(|top| top.kind == "VCALENDAR" && top.is_whole);
        let mut editor = Self {
            now,
            old: resource.record,
            calendar: calendar.map(Node::of).unwrap_or_default(),
            main: Node::default(),
            occurrences: Vec::new(),
        };
        for (position, part) in std::mem::take(&mut editor.calendar.children).into_iter().enumerate() {
            match resource.occurrences.iter().find(|(own, _)| *own == position) {
                Some((_, slot)) => editor.occurrences.push((*slot, part)),
                None if position == resource.main => editor.main = part,
                None => editor.calendar.children.push(part),
            }
        }
        Ok(editor)
    }

    fn blank(kind: Kind, now: &'a ZonedDateTime) -> Self {
        let node = |kind: &str, lines: &[&str]| Node {
            kind: kind.to_owned(),
            lines: lines.iter().copied().map(str::to_owned).collect(),
            children: Vec::new(),
        };
        Self {
            now,
            old: Item::new(kind, String::new(), now.timestamp()),
            calendar: node("VCALENDAR", &["VERSION:2.0", PRODUCT]),
            main: match kind {
                Kind::Todo => node("VTODO", &["STATUS:NEEDS-ACTION"]),
                Kind::Event | Kind::Reminder => node("VEVENT", &["TRANSP:OPAQUE"]),
            },
            occurrences: Vec::new(),
        }
    }

    fn parts_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        std::iter::once(&mut self.main).chain(self.occurrences.iter_mut().map(|(_, part)| part))
    }

    fn write(&mut self, record: &Item, fields: &[Field]) -> Result<(), Msg> {
        let owners = self.now.time_zone();
        let own_zone = self.main.line("DTSTART").and_then(zone_of).map(str::to_owned);
        let own_zone = own_zone.as_deref();
        let has_new_time = fields.contains(&Field::Time);
        for field in fields {
            self.main.set_plain(*field, record);
            for (slot, part) in &mut self.occurrences {
                part.set_plain(*field, &record.as_on(*slot));
            }
        }
        match &record.schedule {
            _ if record.kind == Kind::Todo && has_new_time => self.write_due(record.schedule.as_ref()),
            Some(schedule) if record.kind == Kind::Event && has_new_time => {
                let timing = Timing::of(schedule, owners).ok_or_else(|| msg!("ical-bad-rule"))?;
                self.main.set_time(&timing, own_zone);
                self.main.set(&REPEAT_PROPERTIES, timing.repeat_lines(own_zone));
                // With no TRANSP, whether it is busy would change when it becomes a whole day or stops being one.
                self.main.set_plain(Field::Busy, record);
                self.follow_the_series(schedule);
                self.write_exceptions(record, &schedule.start, |_| true, own_zone);
            }
            Some(_) if fields.iter().any(|field| field.is_of_the_schedule()) => {
                let clock = self.old.schedule.clone().ok_or_else(|| msg!("ical-no-start"))?.start;
                self.write_exceptions(
                    record,
                    &clock,
                    |slot| fields.contains(&Field::Occurrence(slot)),
                    own_zone,
                );
            }
            _ => {}
        }
        let stamp = utc(self.now.timestamp());
        let is_rescheduled = self.old.schedule.is_some() && fields.iter().any(|field| field.is_of_the_schedule());
        let editions = self
            .parts_mut()
            .filter_map(|part| part.value("SEQUENCE")?.parse::<u32>().ok());
        let edition = editions.max().unwrap_or(0).saturating_add(1);
        for part in self.parts_mut() {
            let names = ["DTSTAMP", "LAST-MODIFIED"];
            part.set(&names, names.map(|name| format!("{name}:{stamp}")));
            if is_rescheduled {
                part.set(&["SEQUENCE"], [format!("SEQUENCE:{edition}")]);
            }
        }
        Ok(())
    }

    fn write_due(&mut self, due: Option<&Schedule>) {
        let due = due.map(|due| Stamp::on_clock(&due.start, due.start.wall, self.now.time_zone()));
        let line = |name| due.as_ref().map(|due| due.line(name, None));
        self.main.set(&["DUE", "DURATION"], line("DUE"));
        // A start must be of the same type as the due time and no later, and a repeat counts from it.
        let is_unfit = |start: &str| {
            let due = self.main.value("DUE").unwrap_or(start);
            start.contains('T') != due.contains('T') || start > due || self.main.line("RRULE").is_some()
        };
        if due.is_some() && self.main.value("DTSTART").is_some_and(is_unfit) {
            self.main.set(&["DTSTART"], line("DTSTART"));
        }
    }

    /// Gives the component of each changed occurrence the slot that this occurrence has in the new `schedule`.
    fn follow_the_series(&mut self, schedule: &Schedule) {
        let mut unclaimed: Vec<Slot> = schedule.overrides.iter().map(|(slot, _)| *slot).collect();
        self.occurrences.retain_mut(|(slot, _)| {
            let position = unclaimed.iter().position(|new| new.date() == slot.date());
            position
                .inspect(|position| *slot = unclaimed.remove(*position))
                .is_some()
        });
    }

    /// Writes every skip, and the occurrences that `is_changed` picks. Slots are named on the series' `clock`.
    fn write_exceptions(
        &mut self,
        record: &Item,
        clock: &Moment,
        is_changed: impl Fn(Slot) -> bool,
        own_zone: Option<&str>,
    ) {
        let Some(schedule) = &record.schedule else { return };
        let owners = self.now.time_zone();
        let naming = |name, slot: Slot| Stamp::on_clock(clock, slot, owners).line(name, own_zone);
        self.main
            .set(&["EXDATE"], schedule.skipped.iter().map(|slot| naming("EXDATE", *slot)));
        let is_wanted = |slot: Slot| matches!(schedule.exception_at(slot), Some(Exception::Changed(_)));
        self.occurrences
            .retain(|(slot, _)| !is_changed(*slot) || is_wanted(*slot));
        for (slot, _) in schedule.overrides.iter().filter(|(slot, _)| is_changed(*slot)) {
            let known = self.occurrences.iter().position(|(own, _)| own == slot);
            let mut part = known.map_or_else(|| self.main.clone(), |position| self.occurrences.remove(position).1);
            part.set(&REPEAT_PROPERTIES, []);
            part.set(&["RECURRENCE-ID"], [naming("RECURRENCE-ID", *slot)]);
            part.set(&["STATUS"], self.main.line("STATUS").map(str::to_owned));
            part.set_time(&Timing::of_occurrence(schedule, *slot, owners), own_zone);
            let before = self.old.as_on(*slot);
            let after = record.as_on(*slot);
            for field in [Field::Title, Field::Place, Field::Note] {
                if known.is_none() || !field.is_same(&before, &after, owners) {
                    part.set_plain(field, &after);
                }
            }
            self.occurrences.push((*slot, part));
        }
    }

    /// The text, with a definition of each zone that has come into use.
    fn finish(mut self) -> String {
        let mut zones = BTreeSet::new();
        for part in self.parts_mut() {
            zones.extend(part.lines.iter().filter_map(|line| zone_of(line)).map(str::to_owned));
        }
        zones.retain(|zone| {
            !self
                .calendar
                .children
                .iter()
                .any(|part| part.value("TZID") == Some(zone))
        });
        let mut lines = Vec::new();
        self.calendar.write_to(&mut lines);
        let end = lines.pop();
        lines.extend(
            zones
                .iter()
                .flat_map(|zone| zone_definition(zone, self.now.timestamp())),
        );
        for part in self.parts_mut() {
            part.write_to(&mut lines);
        }
        lines.iter().chain(&end).map(|line| folded(line)).collect()
    }
}
