//! An [`Entry`]: one occurrence of anything in the agenda, whether it is the owner's own or from a subscribed calendar.

use std::ops::Range;

use guanjia_agenda::{Item, ItemNumber, Kind, MAX_OCCURRENCES, Occurrence, tables};
use guanjia_engine::Context;
use guanjia_engine::plugin::Outside;
use guanjia_messages::{Error, ErrorKind, Mention, Result, msg};
use jiff::Timestamp;

use super::json::{self, EntryId, EntryJson};
use super::wording;
use crate::agenda::calendar;

/// Where an entry is kept, and what it is known by there.
#[derive(Clone)]
pub(in crate::agenda) enum Origin {
    /// The owner's own item with this number.
    Own(ItemNumber),
    /// A subscribed calendar's name, and the event's lasting id.
    Subscribed { calendar: String, id: String },
}

#[derive(Clone)]
pub(in crate::agenda) struct Entry {
    pub(in crate::agenda) kind: Kind,
    pub(in crate::agenda) origin: Origin,
    /// The name of the synced calendar that the owner's own event is in.
    pub(in crate::agenda) synced_to: Option<String>,
    pub(in crate::agenda) occurrence: Occurrence,
    /// If this is outside text, so are its place and its note.
    pub(in crate::agenda) title: Outside<String>,
    pub(in crate::agenda) place: Option<String>,
    pub(in crate::agenda) note: Option<String>,
    pub(in crate::agenda) alerts: Vec<i32>,
    pub(in crate::agenda) is_busy: bool,
    /// Whether it is time that the planner has set aside for a todo.
    pub(in crate::agenda) is_block: bool,
    /// Whether it is one time of the owner's own repeat.
    pub(in crate::agenda) repeats: bool,
    pub(in crate::agenda) zone: Option<String>,
    /// An anniversary's years, in words.
    pub(in crate::agenda) years: Option<String>,
}

/// Some entries in time order, and what the owner should know about how complete they are.
#[derive(Default)]
pub(in crate::agenda) struct Entries {
    pub(in crate::agenda) all: Vec<Entry>,
    pub(in crate::agenda) notes: Vec<String>,
}

impl Entries {
    /// The occurrences of these `kinds` that touch `range`, from every calendar.
    pub(in crate::agenda) fn between(cx: &Context, range: &Range<Timestamp>, kinds: &[Kind]) -> Result<Self> {
        let mut entries = Self::default();
        if kinds.contains(&Kind::Event) {
            entries = calendar::subscribed(cx, range)?;
        }
        for item in tables::near(cx.db(), range)?
            .iter()
            .filter(|item| kinds.contains(&item.kind))
        {
            entries.all.extend(Entry::all_of(cx, item, range));
            entries.check_size()?;
        }
        entries.all.sort_by_key(|entry| {
            let Occurrence {
                start, all_day, end, ..
            } = entry.occurrence;
            (start, !all_day, end)
        });
        Ok(entries)
    }

    pub(in crate::agenda) fn check_size(&self) -> Result<()> {
        if self.all.len() > MAX_OCCURRENCES {
            return Err(Error::new(
                ErrorKind::Limit,
                msg!("agenda-too-many", limit = MAX_OCCURRENCES),
            ));
        }
        Ok(())
    }
}

impl Entry {
    /// The occurrences of `item` that touch `range`.
    pub(in crate::agenda) fn all_of(cx: &Context, item: &Item, range: &Range<Timestamp>) -> Vec<Self> {
        let occurrences = item
            .schedule
            .iter()
            .flat_map(|schedule| schedule.between(range, cx.now().time_zone()));
        // A reminder's times from before they were last set never rang, and will not.
        let counts = |occurrence: &Occurrence| {
            item.kind != Kind::Reminder || Some(occurrence.start) >= item.rings_from || !item.repeats()
        };
        occurrences
            .filter(counts)
            .map(|occurrence| Self::of(cx, item, &occurrence))
            .collect()
    }

    pub(in crate::agenda) fn of(cx: &Context, item: &Item, occurrence: &Occurrence) -> Self {
        let item = item.as_on(occurrence.slot);
        Self {
            kind: item.kind,
            origin: Origin::Own(item.number()),
            synced_to: calendar::name_of(cx, &item),
            occurrence: occurrence.clone(),
            title: Outside::new(item.title.clone(), wording::outside_source(cx, &item)),
            place: item.place.clone(),
            note: item.note.clone(),
            alerts: item.alerts.clone(),
            is_busy: item.takes_up_time(),
            is_block: item.block.is_some(),
            repeats: item.repeats(),
            zone: item
                .schedule
                .as_ref()
                .and_then(|schedule| schedule.start.zone_name())
                .map(str::to_owned),
            years: wording::years(cx, &item, occurrence),
        }
    }

    pub(in crate::agenda) fn mention(&self) -> Option<Mention> {
        match self.origin {
            Origin::Own(number) => Some(self.kind.mention(number)),
            Origin::Subscribed { .. } => None,
        }
    }

    /// Its number and title, then `when`, then its place and calendar.
    pub(in crate::agenda) fn words(&self, cx: &Context, when: Option<String>) -> String {
        let title = Some(self.title.read(cx).clone()).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| cx.say(msg!("event-untitled")));
        let mut parts = vec![match &self.origin {
            Origin::Own(number) => format!("#{number} {title}"),
            Origin::Subscribed { .. } => title,
        }];
        parts.extend(when);
        parts.extend(self.years.clone());
        parts.extend(
            self.place
                .iter()
                .map(|place| cx.say(msg!("item-at-place", place = place))),
        );
        if let Origin::Subscribed { calendar, .. } = &self.origin {
            parts.push(calendar.clone());
        }
        parts.extend(self.synced_to.clone());
        parts.join(wording::DOT)
    }

    pub(in crate::agenda) fn json(&self, cx: &Context) -> EntryJson {
        let occurrence = &self.occurrence;
        let (id, calendar) = match &self.origin {
            Origin::Own(number) => {
                let calendar = self.synced_to.clone();
                (
                    EntryId::Own(*number),
                    calendar.unwrap_or_else(|| cx.say(msg!("calendar-built-in"))),
                )
            }
            Origin::Subscribed { calendar, id } => (EntryId::Subscribed(id.clone()), calendar.clone()),
        };
        let alerts = wording::alert_times(&self.alerts, occurrence).into_iter();
        EntryJson {
            id,
            title: self.title.read(cx).clone(),
            start: json::time(cx, occurrence.start, occurrence.all_day),
            end: json::time(cx, occurrence.end, occurrence.all_day),
            all_day: occurrence.all_day,
            calendar,
            place: self.place.clone(),
            alerts: alerts.map(|at| json::time(cx, at, false)).collect(),
            busy: self.is_busy,
            block: self.is_block,
            done: occurrence.is_finished,
            repeats: self.repeats,
            note: self.note.clone(),
            zone: self.zone.clone(),
            years: self.years.clone(),
            kind: None,
        }
    }

    /// The same, for a list that has several kinds of item.
    pub(in crate::agenda) fn json_with_kind(&self, cx: &Context) -> EntryJson {
        EntryJson {
            kind: Some(self.kind),
            ..self.json(cx)
        }
    }
}
