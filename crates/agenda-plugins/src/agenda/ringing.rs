//! Handing what is due to the outbox, each ring once. What is too late to be of use goes into one digest.

use guanjia_agenda::rings::{self, Cause, ItemRings, Present, Ring, Source};
use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::chats::Address;
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::{Call, Context};
use guanjia_messages::{Mention, Result, View, msg};
use jiff::Timestamp;
use serde_json::json;

use super::records::present;
use super::views::wording;
use super::{calendar, find, reminders};

/// How many items are read at a time, so that memory stays small when a change of zone wakes them all.
const AT_ONCE: u32 = 200;
/// A digest or a list of due todos has at most this many lines.
const MOST_LINES: usize = 200;

/// A line of a notice that stands for several rings, with the item that it is about.
type DigestLine = (Timestamp, String, Option<Mention>);

/// What one look at the clock has found.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) notices: Vec<Notice>,
    /// The rings that are past their use.
    pub(super) missed: Vec<DigestLine>,
    /// The alerts of subscribed events that have a notice, by the event's id and the time.
    pub(super) subscribed: std::collections::HashSet<(String, Timestamp)>,
    /// The todos that are due today at no particular hour.
    due_today: Vec<DigestLine>,
}

pub(super) fn post(cx: &Context) -> Result<()> {
    let present = present(cx);
    let went_back = rings::clock_went_back(cx.db(), present.now)?;
    if !went_back && tables::awake(cx.db(), &present, 1)?.is_empty() && !calendar::alerts::is_awake(cx)? {
        return Ok(());
    }
    // Everything is read again under the lock, as another process may have got there first.
    outbox::post(cx, |db| {
        if went_back {
            rings::doubt_rings_ahead(db, present.now)?;
        }
        let mut findings = Findings::default();
        let mut seen = std::collections::HashSet::new();
        loop {
            let mut items = tables::awake(db, &present, AT_ONCE)?;
            items.retain(|item| seen.insert(item.id));
            if items.is_empty() {
                break;
            }
            for item in &items {
                ring(cx, item, &present, &mut findings)?;
                tables::reschedule(db, item, &present)?;
            }
        }
        calendar::alerts::ring(cx, &present, &mut findings)?;
        Ok(findings.into_notices(cx))
    })
}

fn ring(cx: &Context, item: &Item, present: &Present, findings: &mut Findings) -> Result<()> {
    let rings = ItemRings::of(cx.db(), item, present)?;
    let due = rings.due();
    for ring in &due.rings {
        Source::Item(item.id).record(cx.db(), ring, present.now)?;
    }
    if calendar::is_muted(cx, item) {
        return Ok(());
    }
    let (missed, fresh): (Vec<&Ring>, Vec<&Ring>) = due.rings.iter().partition(|ring| rings.is_past_its_use(ring));
    // Of an occurrence's alerts and its due time, the last says all that the others do.
    let count = |rings: &[&Ring]| {
        let mut starts: Vec<Timestamp> = rings.iter().map(|ring| start_of(ring)).collect();
        starts.sort();
        starts.dedup();
        starts.len()
    };
    if let Some(last) = missed.last() {
        let times = count(&missed) + due.earlier;
        let times = (times > 1).then(|| format!("{}{}", wording::DOT, cx.say(msg!("item-times", count = times))));
        let line = line(cx, item, last)? + &times.unwrap_or_default();
        findings.missed.push((last.at, line, Some(item.mention())));
    }
    match fresh.last() {
        Some(last) if item.kind == Kind::Todo && item.is_all_day() && last.cause == Cause::Due => {
            findings
                .due_today
                .push((last.at, line(cx, item, last)?, Some(item.mention())));
        }
        Some(last) => findings.notices.push(Notice {
            due_at: Some(last.at.into()),
            times: count(&fresh),
            ..notice(cx, item, line(cx, item, last)?, last.cause)
        }),
        None if rings.nudge_at().is_some_and(|at| at <= present.now) && missed.is_empty() => {
            rings.record_nudge(cx.db())?;
            let line = cx.say(msg!("ring-again", id = item.number(), title = &item.title));
            findings.notices.push(Notice {
                times: 1,
                ..notice(cx, item, line, Cause::Due)
            });
        }
        None => {}
    }
    Ok(())
}

fn start_of(ring: &Ring) -> Timestamp {
    ring.occurrence.as_ref().map_or(ring.at, |occurrence| occurrence.start)
}

/// What rings, its title first, since that is all that a phone's lock screen may show.
fn line(cx: &Context, item: &Item, ring: &Ring) -> Result<String> {
    let occurrence = match &ring.occurrence {
        None if item.kind != Kind::Reminder => find::current(cx, item)?,
        occurrence => occurrence.clone(),
    };
    let mut when = Vec::new();
    let mut item = std::borrow::Cow::Borrowed(item);
    match &occurrence {
        Some(occurrence) => {
            when.push(wording::short_range(cx, occurrence));
            when.extend(wording::years(cx, &item, occurrence));
            item = std::borrow::Cow::Owned(item.as_on(occurrence.slot).into_owned());
        }
        None => when.push(wording::short_moment(cx, ring.at)),
    }
    Ok(format!(
        "{}{}#{}",
        wording::words(cx, &item, when),
        wording::DOT,
        item.number()
    ))
}

fn notice(cx: &Context, item: &Item, line: String, cause: Cause) -> Notice {
    let id = item.number();
    let (mark, finish) = match item.kind {
        Kind::Todo => ("📌", Some("complete_todo")),
        Kind::Reminder => ("⏰", Some("finish_reminder")),
        Kind::Event => ("📅", item.block.as_ref().map(|_| "finish_item")),
    };
    let snooze = Call::new(
        "snooze_reminder",
        json!({"id": find::unambiguous_number(item), "shown": true}),
    );
    let mut actions =
        Vec::from_iter(finish.map(|tool| (cx.say(msg!("button-done")), Call::new(tool, json!({"id": id})))));
    actions.push((cx.say(msg!("button-snooze")), snooze));
    let chat = item
        .delivery
        .chat
        .as_ref()
        .map(|chat| Address::new(&chat.channel, &chat.chat));
    Notice {
        view: View::default().heading(format!("{mark} {line}")),
        mention: Some(item.mention()),
        rings: reminders::makes_a_sound(item) && chat.is_none() && !matches!(cause, Cause::Alert(_)),
        chat,
        actions,
        ..Notice::default()
    }
}

impl Findings {
    fn into_notices(self, cx: &Context) -> Vec<Notice> {
        let mut notices = Vec::from_iter(digest(cx, cx.say(msg!("ring-missed")), self.missed));
        if let Some(mut todos) = digest(cx, cx.say(msg!("todos-due")), self.due_today) {
            let finish = |todo: &Mention| {
                (
                    cx.say(msg!("button-done")),
                    Call::new("complete_todo", json!({"id": todo.id()})),
                )
            };
            todos.actions = todos.mention.iter().map(finish).collect();
            notices.push(todos);
        }
        notices.extend(self.notices);
        notices
    }
}

/// One notice for all of `lines`, oldest first.
fn digest(cx: &Context, heading: String, mut lines: Vec<DigestLine>) -> Option<Notice> {
    lines.sort_by_key(|(at, ..)| *at);
    let mention = match lines.as_slice() {
        [] => return None,
        [(.., only)] => only.clone(),
        _ => None,
    };
    let more = (lines.len() > MOST_LINES).then(|| cx.say(msg!("and-more", count = lines.len() - MOST_LINES)));
    let latest = lines.split_off(lines.len().saturating_sub(MOST_LINES));
    Some(Notice {
        view: View::default()
            .heading(heading)
            .list(latest.into_iter().map(|(_, line, _)| line))
            .notes(more),
        mention,
        ..Notice::default()
    })
}
