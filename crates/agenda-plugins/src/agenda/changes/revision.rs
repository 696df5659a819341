//! A [`Revision`]: an item as it is and as it would be, with the question and the receipt for that change.

use guanjia_agenda::tables::Completion;
use guanjia_agenda::{Item, ItemNumber, Kind, Occurrence, Schedule, Slot};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Effect, Prepared, Run};
use guanjia_messages::{Error, Msg, Result, View, msg, msg_id};
use guanjia_when::Note;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::agenda::planner::blocks;
use crate::agenda::records::{self, StoredCompletion};
use crate::agenda::sync::hooks::{self, Reach};
use crate::agenda::views::{Answer, json, wording};
use crate::agenda::{calendar, delivery, find};

/// The most occurrences and days that one repeat may single out.
const MAX_EXCEPTIONS: usize = 2000;

/// What a revision does, as its receipt says it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::agenda) enum Verb {
    Moved,
    Changed,
    Snoozed,
    Skipped,
    /// The repeat ends before the occurrence.
    Ended,
    Removed,
    Finished,
    AlreadyFinished,
    Reopened,
    AlreadyOpen,
    Converted,
}

#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Revision {
    /// The item's number, which `guanjia route` shows.
    id: ItemNumber,
    pub(super) verb: Verb,
    pub(super) before: Item,
    pub(super) after: Item,
    /// The new item that takes over an occurrence and all that follow it.
    pub(super) following: Option<Item>,
    /// The occurrences of a repeat that it is about, if not all.
    pub(super) slots: Vec<(Slot, Timestamp)>,
    pub(super) completed: Option<Completion>,
    pub(super) reopened: Option<Completion>,
    pub(super) notes: Vec<Note>,
    /// Whether the owner is asked first, because the item's account may mail its guests.
    #[serde(default)]
    mails_guests: bool,
}

impl Revision {
    /// A revision that changes nothing yet.
    pub(in crate::agenda) fn of(item: Item, verb: Verb) -> Self {
        Self {
            id: item.number(),
            verb,
            after: item.clone(),
            before: item,
            following: None,
            slots: Vec::new(),
            completed: None,
            reopened: None,
            notes: Vec::new(),
            mails_guests: false,
        }
    }

    /// Notes that it is about these occurrences only.
    pub(super) fn about(&mut self, occurrences: &[Occurrence]) {
        self.slots = occurrences.iter().map(|one| (one.slot, one.start)).collect();
    }

    /// Makes the rest of the revision apply to `occurrence` and all that follow it. If any occurrence comes before it
    /// that is worth keeping, the item ends there and a new one takes over.
    pub(super) fn split_at(&mut self, cx: &Context, occurrence: &Occurrence) -> Result<()> {
        let Some(schedule) = &self.after.schedule else {
            return Ok(());
        };
        let zone = cx.now().time_zone();
        let first = match self.before.kind {
            Kind::Event => schedule.first(zone),
            Kind::Todo | Kind::Reminder => find::current(cx, &self.before)?,
        };
        let (earlier, following) = schedule.split_at(occurrence.slot, zone);
        if first.is_some_and(|first| first.slot < occurrence.slot) {
            self.following = Some(Item {
                schedule: Some(following),
                snoozed_until: None,
                rings_from: None,
                ..self.after.clone()
            });
            self.after.schedule = Some(earlier);
        } else {
            self.after.schedule = Some(following);
        }
        Ok(())
    }

    /// The item that takes the change: the new one if the repeat was split.
    pub(super) fn changing(&mut self) -> &mut Item {
        self.following.as_mut().unwrap_or(&mut self.after)
    }

    /// Gives the item new times, which are owed only from now on.
    pub(super) fn reschedule(&mut self, cx: &Context, schedule: Option<Schedule>) {
        let item = self.changing();
        item.schedule = schedule;
        item.rings_from = Some(cx.now().timestamp());
        item.snoozed_until = None;
        if item.kind == Kind::Reminder {
            item.done_at = None;
        }
    }

    /// The item as it would be.
    pub(in crate::agenda) fn outcome(&self) -> &Item {
        self.following.as_ref().unwrap_or(&self.after)
    }

    /// The key of the item, if the revision deletes it.
    pub(super) fn removed_id(&self) -> Option<i64> {
        (self.verb == Verb::Removed).then_some(self.before.id.0)
    }

    pub(in crate::agenda) fn changes_nothing(&self) -> bool {
        matches!(self.verb, Verb::AlreadyFinished | Verb::AlreadyOpen)
    }

    pub(in crate::agenda) fn prepared(mut self, cx: &Context) -> Result<Prepared<Self>> {
        if self.changes_nothing() {
            return Ok(Prepared::read(self));
        }
        if self
            .after
            .schedule
            .as_ref()
            .is_some_and(|schedule| schedule.exception_count() > MAX_EXCEPTIONS)
        {
            return Err(Error::invalid(msg!("item-too-many-exceptions", limit = MAX_EXCEPTIONS)));
        }
        if self.after.kind == Kind::Event && self.before.kind != Kind::Event && self.after.calendar.is_none() {
            self.after.calendar = calendar::usual_sync_key(cx)?;
        }
        let after = Some(&self.after).filter(|_| self.verb != Verb::Removed);
        let reach = hooks::reach_of(cx, &self.before, after)?;
        self.mails_guests = reach == Reach::Guests;
        let effect = match (self.before.kind, self.verb, reach) {
            (.., Reach::Guests) => Effect::Confirm { undoable: false },
            (Kind::Todo, Verb::Removed | Verb::Ended, _) => Effect::Confirm { undoable: true },
            (Kind::Todo, _, Reach::Nowhere) => Effect::Undoable,
            _ => Effect::Reschedule,
        };
        let warning = self.mails_guests.then(|| cx.say(msg!("sync-mails-guests")));
        let preview = View::of(self.preview(cx)?).notes(warning);
        Ok(Prepared::showing(effect, self, preview))
    }

    pub(in crate::agenda) fn preview(&self, cx: &Context) -> Result<String> {
        let id = match self.verb {
            Verb::Removed => msg_id!("item-will-remove"),
            Verb::Skipped => msg_id!("item-will-skip"),
            Verb::Ended => msg_id!("item-will-end"),
            Verb::Finished => msg_id!("item-will-finish"),
            Verb::Reopened => msg_id!("item-will-reopen"),
            _ => msg_id!("item-will-change"),
        };
        let after = self.outcome();
        let message = self.naming(cx, Msg::new(id), &self.before)?;
        let message = message
            .with(
                "after",
                self.line(
                    cx,
                    &Item {
                        id: self.before.id,
                        ..after.clone()
                    },
                )?,
            )
            .with("after_kind", wording::kind(Some(after.kind)));
        // An item's line does not show its alerts.
        let occurrence = find::current(cx, after)?.filter(|_| after.alerts != self.before.alerts);
        let alerts = occurrence.and_then(|occurrence| wording::alerts(cx, after, &occurrence));
        Ok([Some(cx.say(message)), alerts]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · "))
    }

    /// `message`, with the kind of `item` and its line.
    fn naming(&self, cx: &Context, message: Msg, item: &Item) -> Result<Msg> {
        Ok(message
            .with("kind", wording::kind(Some(item.kind)))
            .with("kind_name", item.kind.name())
            .with("item", self.line(cx, item)?))
    }

    /// The line of `item`, with the occurrences that the revision is about in place of its next.
    fn line(&self, cx: &Context, item: &Item) -> Result<String> {
        let occurrences = self.occurrences_in(cx, item);
        match occurrences.as_slice() {
            [] => wording::current_line(cx, item),
            [only] => Ok(wording::line_of_one(cx, item, only)),
            [first, .., last] => Ok(wording::line_of_several(cx, item, first, last, occurrences.len())),
        }
    }

    fn occurrences_in(&self, cx: &Context, item: &Item) -> Vec<Occurrence> {
        let Some(schedule) = &item.schedule else {
            return Vec::new();
        };
        let zone = cx.now().time_zone();
        self.slots
            .iter()
            .map(|(slot, _)| schedule.occurrence_at(*slot, zone))
            .collect()
    }

    /// Stores the change, and returns its result and its receipt.
    pub(in crate::agenda) fn apply(mut self, run: &mut Run) -> Result<Answer> {
        let words = |item: &Item| {
            let own_words = item.schedule.as_ref().map(Schedule::words_of_overrides);
            (
                item.title.clone(),
                item.note.clone(),
                item.list.clone(),
                item.place.clone(),
                own_words.unwrap_or_default(),
            )
        };
        self.after.outside |= run.stores_outside_text() && words(&self.before) != words(&self.after);
        if matches!(self.verb, Verb::Moved | Verb::Changed | Verb::Converted) {
            blocks::note_change(run, &self.before, &mut self.after)?;
        }
        if self.verb == Verb::Removed {
            records::remove(run, &self.before)?;
        } else if !self.changes_nothing() {
            // The owner may have taken a while to say yes.
            self.check_ahead(run)?;
            records::replace(run, &self.before, &self.after)?;
        }
        if let Some(following) = self.following.take() {
            let following = records::add(run, following)?;
            hooks::hand_down(run, &self.before, &following)?;
            self.following = Some(following);
        }
        for item in self
            .following
            .iter()
            .chain([&self.before])
            .filter(|_| self.mails_guests)
        {
            hooks::allow_mail(run, item)?;
        }
        if let Some(completion) = self.completed.clone() {
            records::complete(run, completion)?;
        }
        if let Some(completion) = self.reopened.clone() {
            run.remove(&StoredCompletion(completion))?;
        }
        let on_the_plan = self.update_plan(run)?;
        self.answer(run, on_the_plan)
    }

    /// Keeps the planner's blocks in step with the change, and returns what to say of that.
    fn update_plan(&self, run: &mut Run) -> Result<Vec<String>> {
        let (before, after) = (&self.before, self.outcome());
        let was_todo = before.kind == Kind::Todo;
        match self.verb {
            Verb::Finished if was_todo => blocks::free(run, after, true),
            Verb::Removed | Verb::Converted if was_todo => blocks::free(run, before, false),
            Verb::Moved | Verb::Changed | Verb::Converted => {
                if was_todo && before.title != after.title {
                    blocks::rename(run, after)?;
                }
                let terms = |item: &Item| {
                    (
                        item.schedule.clone(),
                        item.minutes,
                        item.list.clone(),
                        item.takes_up_time(),
                    )
                };
                if terms(before) == terms(after) {
                    Ok(Vec::new())
                } else {
                    blocks::offer_after(run, after)
                }
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Refuses to move something to a time that has passed.
    pub(super) fn check_ahead(&self, cx: &Context) -> Result<()> {
        let item = self.outcome();
        if !matches!(self.verb, Verb::Moved | Verb::Snoozed) {
            return Ok(());
        }
        match (self.occurrences_in(cx, item).pop(), item.snoozed_until) {
            (_, Some(at)) if self.verb == Verb::Snoozed && self.before.snoozed_until != Some(at) => {
                wording::check_ahead_of_now(cx, at)
            }
            (Some(occurrence), _) => wording::check_ahead(cx, item.kind, &occurrence),
            (None, _) => find::current(cx, item)?.map_or(Ok(()), |next| wording::check_ahead(cx, item.kind, &next)),
        }
    }

    fn answer(&self, cx: &Context, on_the_plan: Vec<String>) -> Result<Answer> {
        let item = self.outcome();
        let is_part = !self.slots.is_empty();
        let id = match self.verb {
            Verb::Moved if is_part => msg_id!("item-moved-once"),
            Verb::Changed if is_part => msg_id!("item-changed-once"),
            Verb::Moved => msg_id!("item-moved"),
            Verb::Changed => msg_id!("item-changed"),
            Verb::Snoozed => msg_id!("item-snoozed"),
            Verb::Skipped => msg_id!("item-skipped"),
            Verb::Ended => msg_id!("item-ended"),
            Verb::Removed => msg_id!("item-removed"),
            Verb::Finished => msg_id!("item-finished"),
            Verb::AlreadyFinished => msg_id!("item-already-finished"),
            Verb::Reopened => msg_id!("item-reopened"),
            Verb::AlreadyOpen => msg_id!("item-already-open"),
            Verb::Converted => msg_id!("item-converted"),
        };
        let shown = if matches!(self.verb, Verb::Skipped | Verb::Ended) {
            &self.before
        } else {
            item
        };
        let headline = cx.say(self.naming(cx, Msg::new(id), shown)?);
        let remarks = [self.remarks(cx, item)?, on_the_plan].concat();
        let mut data = json::of(cx, item)?;
        data["remarks"] = remarks.clone().into();
        data["already"] = self.changes_nothing().into();
        if self.verb == Verb::Removed && item.kind == Kind::Reminder {
            data = json!({"cancelled": data});
        }
        Ok(Answer {
            data,
            view: View::of(headline).notes(remarks).about([item.mention()]),
        })
    }

    fn remarks(&self, cx: &Context, item: &Item) -> Result<Vec<String>> {
        let mut remarks = schedule::time_notes(cx, &self.notes);
        let next = find::current(cx, item)?.filter(|_| item.repeats() && item.done_at.is_none());
        match self.verb {
            Verb::Removed | Verb::Ended => remarks.push(cx.say(msg!("undo-offer"))),
            Verb::Skipped | Verb::Finished => {
                let next = next
                    .filter(|next| !next.is_finished && (item.kind == Kind::Todo || next.end > cx.now().timestamp()));
                remarks.extend(next.map(|next| cx.say(msg!("item-next", when = wording::span(cx, item, &next)))));
            }
            Verb::AlreadyFinished | Verb::AlreadyOpen | Verb::Reopened => {}
            Verb::Moved | Verb::Changed | Verb::Snoozed | Verb::Converted => {
                if self.following.is_some() {
                    remarks.push(cx.say(msg!("item-split", id = self.before.number())));
                }
                let occurrence = match self.occurrences_in(cx, item).pop() {
                    Some(occurrence) => Some(occurrence),
                    None => find::current(cx, item)?,
                };
                if let Some(occurrence) = &occurrence {
                    if self.before.schedule != item.schedule {
                        remarks.extend(calendar::clashes(cx, item, occurrence)?);
                    }
                    remarks.extend(wording::alerts(cx, item, occurrence));
                }
                remarks.extend(delivery::remarks(cx, item)?);
            }
        }
        Ok(remarks)
    }
}
