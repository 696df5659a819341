//! Acknowledging a reminder that has been shown, and having one repeat until that happens.

use guanjia_engine::services::schedule;
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reminder::{Delivery, Reminder, ReminderJson};

/// Words such as 知道了 mean a reminder only if it has been shown. Without an id they mean the last that was.
pub(super) fn follows_a_showing(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    if arguments.remove("shown").is_none() {
        return Some(arguments);
    }
    let reminder = match arguments.get("id") {
        Some(id) => Reminder::load(cx.db(), id.as_i64().or_else(|| id.as_str()?.parse().ok())?).ok()??,
        None => Reminder::just_shown(cx).ok()??,
    };
    arguments.insert("id".to_owned(), reminder.id.into());
    reminder.is_awaited(cx).ok()?.then_some(arguments)
}

/// A sentence that does not say "reminder" is about one only if its words name one that is still to come.
/// With a day, as in 週三不用倒垃圾, that must also be the day of its next time.
pub(super) fn names_a_reminder(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    let day = arguments.remove("on");
    if arguments.remove("bare").is_none() {
        return Some(arguments);
    }
    let next = cx
        .zoned(
            Reminder::find(cx, arguments.get("id")?.as_str()?)
                .ok()?
                .next(cx)
                .ok()??,
        )
        .date();
    let days = schedule::days(cx, day.as_ref().and_then(|words| words.as_str())).ok()?;
    days.is_none_or(|(first, _)| first == next).then_some(arguments)
}

pub(super) struct Finish;

/// Mark a reminder as done. A repeating one keeps its later times.
#[derive(Deserialize, JsonSchema)]
pub(super) struct FinishArgs {
    /// Its id, or words from its title; without one, all that have been shown and not acknowledged
    id: Option<String>,
}

impl Tool for Finish {
    const NAME: &'static str = "finish_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = FinishArgs;
    type Plan = Vec<Reminder>;
    type Output = Vec<ReminderJson>;

    fn prepare(&self, cx: &Context, args: FinishArgs) -> Result<Prepared<Vec<Reminder>>> {
        let reminders = args
            .id
            .map_or_else(|| Reminder::unanswered(cx), |id| Ok(vec![Reminder::find(cx, &id)?]))?;
        if reminders.is_empty() {
            return Err(Error::invalid(msg!("reminder-none-awaited")));
        }
        let line = |one| {
            Ok(cx.say(msg!(
                "reminder-will-finish",
                reminder = ReminderJson::as_it_stands(cx, one)?.line()
            )))
        };
        let preview = reminders.iter().map(line).collect::<Result<Vec<_>>>()?.join("\n");
        Ok(Prepared::new(Effect::Reschedule, reminders, preview))
    }

    fn run(&self, run: &mut Run, reminders: Vec<Reminder>) -> Result<Vec<ReminderJson>> {
        let finish = |before: Reminder| {
            let after = Reminder {
                done_at: Some(run.unix_time()),
                extra_at: None,
                ..before.clone()
            };
            run.replace(&before, &after)?;
            ReminderJson::as_it_stands(run, &after)
        };
        reminders.into_iter().map(finish).collect()
    }

    fn view(&self, cx: &Context, finished: &Vec<ReminderJson>) -> View {
        let receipt = |one: &ReminderJson| {
            one.receipt(
                cx,
                if one.repeat.is_some() {
                    msg_id!("reminder-finished-once")
                } else {
                    msg_id!("reminder-finished")
                },
            )
        };
        finished.iter().map(receipt).fold(View::default(), View::then)
    }
}

pub(super) struct Insist;

/// Have a reminder shown again and again until the owner says that it is done.
#[derive(Deserialize, JsonSchema)]
pub(super) struct InsistArgs {
    /// Its id, or words from its title
    id: String,
    /// Stop doing so
    #[serde(default)]
    off: bool,
}

impl Tool for Insist {
    const NAME: &'static str = "insist_on_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = InsistArgs;
    type Plan = (Reminder, bool);
    type Output = ReminderJson;

    fn prepare(&self, cx: &Context, args: InsistArgs) -> Result<Prepared<Self::Plan>> {
        let reminder = Reminder::find(cx, &args.id)?;
        let preview = msg!(if args.off {
            msg_id!("reminder-will-relent")
        } else {
            msg_id!("reminder-will-insist")
        });
        let preview = cx.say(preview.with("reminder", ReminderJson::as_it_stands(cx, &reminder)?.line()));
        Ok(Prepared::new(Effect::Reschedule, (reminder, !args.off), preview))
    }

    fn run(&self, run: &mut Run, (before, until_done): Self::Plan) -> Result<ReminderJson> {
        let after = Reminder {
            delivery: Delivery {
                until_done,
                ..before.delivery.clone()
            },
            ..before.clone()
        };
        run.replace(&before, &after)?;
        ReminderJson::just_set(run, &after, &[])
    }

    fn view(&self, cx: &Context, reminder: &ReminderJson) -> View {
        reminder.receipt(cx, msg_id!("reminder-changed"))
    }
}
