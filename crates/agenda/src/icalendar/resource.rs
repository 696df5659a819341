//! Reading one resource of an account: a single event with its changed occurrences, or a single todo.

use guanjia_messages::{Msg, msg};
use guanjia_when::Repeat;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::lines::{Component, Property, unfolded};
use super::read::{MAX_NOTE_CHARS, MAX_TITLE_CHARS, Reader, Series, text_of, title};
use crate::item::{Item, Kind, Priority};
use crate::schedule::{Override, Schedule, Slot, Zone, later};

/// A change to "this and all following" is applied to this many occurrences.
const MOST_FOLLOWING: usize = 200;

/// What a resource says.
pub struct Resource {
    /// Its event or todo, with the resource's UID.
    pub record: Item,
    /// A todo's repeat, which is not part of its record.
    pub repeat: Option<Repeat>,
    /// Whether it is only there to say that it has been called off.
    pub is_cancelled: bool,
    /// Whether a change to it can make the server send mail.
    pub has_guests: bool,
    /// When it was last changed, if it says.
    pub modified_at: Option<Timestamp>,
    /// For each component with a `RECURRENCE-ID`, its position in the calendar and its slot.
    pub(super) occurrences: Vec<(usize, Slot)>,
    /// The position of the series' own component.
    pub(super) main: usize,
}

impl Resource {
    /// A resource that has nothing but `record`.
    pub fn of(record: Item, modified_at: Option<Timestamp>) -> Self {
        Self {
            record,
            repeat: None,
            is_cancelled: false,
            has_guests: false,
            modified_at,
            occurrences: Vec::new(),
            main: 0,
        }
    }

    /// Reads `text`. The error says why it holds no event or todo that can be used.
    pub fn read(text: &str, now: &ZonedDateTime) -> Result<Self, Msg> {
        let text = unfolded(text.as_bytes());
        let tops = Component::all_in(&text);
        let calendar = tops.iter().find(|top| top.kind == "VCALENDAR" && top.is_whole);
        let calendar = calendar.ok_or_else(|| msg!("ical-not-a-calendar"))?;
        let reader = Reader::of(calendar, now.time_zone());
        let parts = || {
            let all = calendar.children.iter().enumerate();
            all.filter(|(_, part)| part.kind == "VEVENT" || part.kind == "VTODO")
        };
        // Someone who is invited to one occurrence gets no component for the series.
        let series = parts().find(|(_, part)| part.first("RECURRENCE-ID").is_none());
        let (position, main) = series.or(parts().next()).ok_or_else(|| msg!("ical-not-a-calendar"))?;
        let stamp = |part| {
            let written = Component::first(part, "LAST-MODIFIED").or(part.first("DTSTAMP"))?;
            Some(reader.moment(written, written.value).ok()?.timestamp(now.time_zone()))
        };
        let has_guests = |part: &Component| {
            let organizer = part.first("ORGANIZER").map_or("", |organizer| organizer.value);
            part.all("ATTENDEE")
                .any(|guest| !guest.value.eq_ignore_ascii_case(organizer))
        };
        let mut resource = Self {
            record: Item {
                uid: main.first("UID").map(Property::text).unwrap_or_default(),
                place: text_of(main, "LOCATION", MAX_TITLE_CHARS - 1),
                note: text_of(main, "DESCRIPTION", MAX_NOTE_CHARS - 1),
                ..Item::new(Kind::Event, title(main), Timestamp::UNIX_EPOCH)
            },
            repeat: None,
            is_cancelled: main.says("STATUS", "CANCELLED"),
            has_guests: parts().any(|(_, part)| has_guests(part)),
            modified_at: parts().filter_map(|(_, part)| stamp(part)).max(),
            occurrences: Vec::new(),
            main: position,
        };
        let others: Vec<_> = parts().filter(|(other, _)| *other != position).collect();
        let outcome = match main.kind.as_str() {
            _ if resource.is_cancelled => Ok(()),
            "VTODO" => resource.read_todo(&reader, main, now),
            _ => resource.read_event(&reader, main, &others, now),
        };
        outcome.map_err(|why| super::read::skipped(main, why))?;
        Ok(resource)
    }

    fn read_todo<'a>(&mut self, reader: &Reader<'a>, todo: &'a Component<'a>, now: &ZonedDateTime) -> Result<(), Msg> {
        let record = &mut self.record;
        record.kind = Kind::Todo;
        record.priority = match todo.first("PRIORITY").and_then(|number| number.value.parse().ok()) {
            Some(1..=4) => Priority::High,
            Some(6..=9) => Priority::Low,
            _ => Priority::Medium,
        };
        let is_done = match todo.first("STATUS") {
            Some(_) => todo.says("STATUS", "COMPLETED"),
            None => todo.first("COMPLETED").is_some(),
        };
        record.done_at = is_done.then(|| self.modified_at.unwrap_or(now.timestamp()).min(now.timestamp()));
        if let Some(due) = todo.first("DUE") {
            let due = reader.moment(due, due.value)?;
            let wall = due.wall_in(&Zone::Floating, now.time_zone());
            record.schedule = Some(Schedule::due(wall.date(), (!due.is_date).then_some(wall.time()), None));
            self.repeat = todo
                .first("RRULE")
                .and_then(|rule| Repeat::from_rrule(rule.value, wall, now.time_zone()));
        }
        Ok(())
    }

    fn read_event<'a>(
        &mut self,
        reader: &Reader<'a>,
        main: &'a Component<'a>,
        others: &[(usize, &'a Component<'a>)],
        now: &ZonedDateTime,
    ) -> Result<(), Msg> {
        let owners = now.time_zone();
        let series = reader.series(main, true)?;
        let mut schedule = series.schedule_in_words(now);
        schedule.skipped.sort_unstable();
        schedule.spell_out_pauses(owners);
        for (position, part) in others {
            let Some(id) = part.first("RECURRENCE-ID") else {
                continue;
            };
            let moment = reader.moment(id, id.value)?;
            let slot = match moment.is_date {
                true => moment.wall.date().to_datetime(schedule.start.wall.time()),
                false => reader.on_clock_of(&schedule, &moment),
            };
            self.occurrences.push((*position, slot));
            if part.says("STATUS", "CANCELLED") {
                schedule.skip(slot);
                continue;
            }
            let own = reader.series(part, false)?;
            if !schedule.repeats() && slot != schedule.start.wall {
                schedule.listed.push((slot, own.schedule.length));
            }
            let mut slots = vec![slot];
            if id.parameter("RANGE").is_some() {
                let after = schedule.start.zone.timestamp(slot, owners) + SignedDuration::from_secs(1);
                slots.extend(
                    schedule
                        .starting_from(after, owners)
                        .take(MOST_FOLLOWING)
                        .map(|one| one.slot),
                );
            }
            // An EXDATE outranks a component for the same occurrence, which some programs leave behind.
            slots.retain(|changed| !schedule.skipped.contains(changed));
            for changed in slots {
                *schedule.override_mut(changed) = override_like(&own, &series, changed.duration_since(slot).as_secs());
            }
        }
        self.record.alerts = series.alerts;
        self.record.is_busy = Some(series.is_busy);
        self.record.schedule = Some(schedule);
        self.record.normalize_exceptions(owners);
        Ok(())
    }
}

/// The override that makes an occurrence of `series` like `own`, but `seconds` later.
fn override_like(own: &Series, series: &Series, seconds: i64) -> Override {
    let or_none = |own: &Option<String>, usual: &Option<String>| own.clone().or(usual.as_ref().map(|_| String::new()));
    let start = &own.schedule.start;
    Override {
        start: Some(start.at(later(start.wall, seconds))),
        length: Some(own.schedule.length),
        title: Some(own.title.clone()).filter(|title| !title.is_empty()),
        place: or_none(&own.place, &series.place),
        note: or_none(&own.note, &series.note),
    }
}
