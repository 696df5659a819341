//! An [`Addition`]: a new item of any kind, with the question and the receipt for adding it.

use guanjia_agenda::{Item, Kind, Occurrence};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Dated, Effect, Run};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_when::Note;
use serde::{Deserialize, Serialize};

use super::sync::hooks::{self, Reach};
use super::views::{Answer, json, wording};
use super::{calendar, delivery, planner, records};

/// The fields before `item` are what `guanjia route` shows.
#[derive(Serialize, Deserialize)]
pub(super) struct Addition {
    title: String,
    list: Option<String>,
    due: Option<String>,
    at: Option<String>,
    start: Option<String>,
    end: Option<String>,
    pub(super) item: Item,
    notes: Vec<Note>,
}

impl Addition {
    /// Refuses a reminder or an event that has passed, and a repeat that never happens.
    pub(super) fn of(cx: &Context, mut item: Item, notes: Vec<Note>) -> Result<Self> {
        if item.kind == Kind::Event {
            item.calendar = calendar::usual_sync_key(cx)?;
        }
        let first = item
            .schedule
            .as_ref()
            .map(|schedule| schedule.first(cx.now().time_zone()));
        let first = first
            .map(|first| first.ok_or_else(|| Error::invalid(msg!("item-never"))))
            .transpose()?;
        if let Some(first) = first.as_ref().filter(|_| item.kind != Kind::Todo && !item.repeats()) {
            wording::check_ahead(cx, item.kind, first)?;
        }
        let of_kind = |kind: Kind| first.as_ref().filter(|_| item.kind == kind);
        Ok(Self {
            title: item.title.clone(),
            list: item.list.clone(),
            due: of_kind(Kind::Todo).map(|due| json::time(cx, due.start, true)),
            at: of_kind(Kind::Reminder).map(|first| json::time(cx, first.start, false)),
            start: of_kind(Kind::Event).map(|first| json::time(cx, first.start, first.all_day)),
            end: of_kind(Kind::Event).map(|first| json::time(cx, first.end, first.all_day)),
            item,
            notes,
        })
    }

    /// One that goes to an account can be read by whoever shares it, so an exposed model must ask.
    pub(super) fn effect(&self, cx: &Context) -> Result<Effect> {
        Ok(match hooks::reach_of(cx, &self.item, Some(&self.item))? {
            Reach::Nowhere => Effect::Undoable,
            Reach::Account | Reach::Guests => Effect::Reschedule,
        })
    }

    pub(super) fn first(&self, cx: &Context) -> Option<Occurrence> {
        self.item.schedule.as_ref()?.first(cx.now().time_zone())
    }

    /// The item in words, without the number that it does not have yet.
    pub(super) fn words(&self, cx: &Context) -> String {
        let mut when = Vec::new();
        if let Some(first) = self.first(cx) {
            when.push(wording::span(cx, &self.item, &first));
            when.extend(wording::years(cx, &self.item, &first));
        }
        when.extend(wording::repeat(cx, &self.item));
        when.extend(calendar::name_of(cx, &self.item));
        wording::words(cx, &self.item, when)
    }

    pub(super) fn preview(&self, cx: &Context) -> Result<String> {
        let kind = self.item.kind;
        Ok(cx.say(msg!(
            "item-will-add",
            kind = wording::kind(Some(kind)),
            kind_name = kind.name(),
            item = self.words(cx)
        )))
    }

    /// What another app is given, if the owner has new items copied there.
    pub(super) fn dated(&self, cx: &Context) -> Option<Dated> {
        let first = self.first(cx)?;
        Some(Dated {
            title: self.item.title.clone(),
            start: wording::zoned(cx, first.start),
            end: (self.item.kind == Kind::Event).then(|| wording::zoned(cx, first.end)),
            all_day: first.all_day,
            repeats: self.item.repeats(),
        })
    }

    /// How its time was read, and what it clashes with.
    pub(super) fn remarks(&self, cx: &Context) -> Result<Vec<String>> {
        let mut remarks = schedule::time_notes(cx, &self.notes);
        if let Some(first) = self.first(cx) {
            remarks.extend(calendar::clashes(cx, &self.item, &first)?);
        }
        Ok(remarks)
    }

    /// Stores the item, and returns its result and its receipt, which has `more` among its notes.
    pub(super) fn apply(self, run: &mut Run, more: Vec<String>) -> Result<Answer> {
        let mut remarks = [self.remarks(run)?, more].concat();
        remarks.extend(
            self.first(run)
                .and_then(|first| wording::alerts(run, &self.item, &first)),
        );
        let words = self.words(run);
        // If the owner took a while to say yes, what came due meanwhile still rings.
        let rings_from = Some(self.item.created_at);
        let uid = Some(self.item.uid.clone()).filter(|uid| !uid.is_empty());
        let item = records::add_with_its_uid(
            run,
            Item {
                uid: uid.unwrap_or_else(records::new_uid),
                rings_from,
                ..self.item
            },
        )?;
        remarks.extend(delivery::remarks(run, &item)?);
        if item.kind == Kind::Event {
            remarks.extend(planner::blocks::offer_after(run, &item)?);
        }
        let headline = msg!(
            "item-added",
            kind = wording::kind(Some(item.kind)),
            kind_name = item.kind.name(),
            item = format!("#{} {words}", item.number())
        );
        let mut data = json::of(run, &item)?;
        data["remarks"] = remarks.clone().into();
        Ok(Answer {
            data,
            view: View::of(run.say(headline)).notes(remarks).about([item.mention()]),
        })
    }
}
