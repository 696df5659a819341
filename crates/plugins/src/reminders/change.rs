//! Moving, snoozing, skipping and cancelling a reminder.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use guanjia_when::{Note, Schedule, When};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reminder::{Reminder, ReminderJson, in_future};
use super::showings::JUST_SHOWN_SECONDS;

/// A reminder as it is and as it would be.
#[derive(Serialize, Deserialize)]
pub(super) struct Revision {
    before: Reminder,
    after: Reminder,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    notes: Vec<Note>,
}

impl Revision {
    fn prepared(cx: &Context, before: Reminder, after: Reminder, notes: Vec<Note>) -> Result<Prepared<Self>> {
        // A one-off that is given a new time is no longer done.
        let after = Reminder {
            done_at: after.done_at.filter(|_| after.repeat.is_some()),
            ..after
        };
        let line = |reminder| ReminderJson::as_it_stands(cx, reminder).map(|shown| shown.line());
        let preview = cx.say(msg!(
            "reminder-will-change",
            before = line(&before)?,
            after = line(&after)?
        ));
        Ok(Prepared::new(
            Effect::Reschedule,
            Self { before, after, notes },
            preview,
        ))
    }

    fn apply(self, run: &mut Run) -> Result<ReminderJson> {
        // The owner may have taken a while to say yes.
        in_future(run, &run.zoned(self.after.next(run)?.unwrap_or(self.after.at)))?;
        run.replace(&self.before, &self.after)?;
        ReminderJson::just_set(run, &self.after, &self.notes)
    }
}

/// `reminder` with its next time replaced by `at`. Later times of a repeat stay.
fn with_next_at(cx: &Context, reminder: &Reminder, at: i64) -> Result<Reminder> {
    Ok(match (&reminder.repeat, without_next(cx, reminder)?) {
        (Some(_), Some(rest)) => Reminder {
            extra_at: Some(at),
            ..rest
        },
        _ => Reminder {
            at,
            extra_at: None,
            repeat: None,
            ..reminder.clone()
        },
    })
}

/// `reminder` without its next time, if it has another.
fn without_next(cx: &Context, reminder: &Reminder) -> Result<Option<Reminder>> {
    let Some(next) = reminder.next(cx)? else {
        return Ok(None);
    };
    let extra_at = reminder.extra_at.filter(|extra| *extra > next);
    Ok(reminder.scheduled_after(cx, next).map(|at| Reminder {
        at,
        extra_at,
        ..reminder.clone()
    }))
}

fn rescheduled(cx: &Context, words: &str, from: i64) -> Result<(i64, Schedule)> {
    let schedule = cx
        .time_reader()
        .reschedule(words, &cx.zoned(from))
        .map_err(|error| Error::time(words, error))?;
    Ok((schedule.at.timestamp().as_second(), schedule))
}

pub(super) struct Move;

/// Move a reminder. An hour alone changes every time of a repeating one; with a day, only the next.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MoveArgs {
    /// Its id, or words from its title
    id: String,
    /// The owner's words. An hour alone keeps the day, and a day alone keeps the hour
    when: String,
    /// `when` is a length of time to bring it forward by.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    earlier: bool,
}

impl Tool for Move {
    const NAME: &'static str = "move_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = MoveArgs;
    type Plan = Revision;
    type Output = ReminderJson;

    fn prepare(&self, cx: &Context, args: MoveArgs) -> Result<Prepared<Revision>> {
        let before = Reminder::find(cx, &args.id)?;
        let current = before.next(cx)?.unwrap_or(cx.unix_time());
        let (at, schedule) = match cx.time_reader().read(&args.when) {
            Ok(When::Duration { seconds }) if args.earlier => (
                current - seconds,
                Schedule {
                    at: cx.zoned(current - seconds),
                    repeat: None,
                    notes: Vec::new(),
                },
            ),
            _ => rescheduled(cx, &args.when, current)?,
        };
        let series = before
            .repeat
            .as_ref()
            .filter(|_| guanjia_when::is_hour_alone(&args.when));
        let retimed = series.and_then(|repeat| repeat.retimed(schedule.at.time()));
        let after = match (schedule.repeat, retimed) {
            (Some(repeat), _) => Reminder {
                at,
                repeat: Some(repeat),
                extra_at: None,
                ..before.clone()
            },
            (None, Some(repeat)) => {
                let first = repeat
                    .next_after(&cx.zoned(cx.unix_time().max(at - 1)))
                    .unwrap_or(schedule.at);
                Reminder {
                    at: in_future(cx, &first)?,
                    repeat: Some(repeat),
                    extra_at: None,
                    ..before.clone()
                }
            }
            (None, None) => with_next_at(cx, &before, in_future(cx, &schedule.at)?)?,
        };
        Revision::prepared(cx, before, after, schedule.notes)
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<ReminderJson> {
        revision.apply(run)
    }

    fn view(&self, cx: &Context, reminder: &ReminderJson) -> View {
        reminder.receipt(cx, msg_id!("reminder-moved"))
    }
}

pub(super) struct Snooze;

/// Show a reminder again later, or put its next time off.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SnoozeArgs {
    /// Its id, or words from its title
    id: String,
    /// How long, or until when; default 10 minutes
    delay: Option<String>,
    /// It is the last showing that is meant, however long ago that was.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    shown: bool,
}

impl Tool for Snooze {
    const NAME: &'static str = "snooze_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SnoozeArgs;
    type Plan = Revision;
    type Output = ReminderJson;

    fn prepare(&self, cx: &Context, args: SnoozeArgs) -> Result<Prepared<Revision>> {
        let before = Reminder::find(cx, &args.id)?;
        let just_shown = args.shown
            || before
                .last_posted(cx)?
                .is_some_and(|at| cx.unix_time() - at < JUST_SHOWN_SECONDS);
        let pending = before.next(cx)?.filter(|_| !just_shown);
        let (_, schedule) = rescheduled(
            cx,
            args.delay.as_deref().unwrap_or("10 minutes"),
            pending.unwrap_or(cx.unix_time()),
        )?;
        let at = in_future(cx, &schedule.at)?;
        let after = match pending {
            Some(_) => with_next_at(cx, &before, at)?,
            None if before.repeat.is_some() => Reminder {
                extra_at: Some(at),
                ..before.clone()
            },
            None => Reminder { at, ..before.clone() },
        };
        Revision::prepared(cx, before, after, schedule.notes)
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<ReminderJson> {
        revision.apply(run)
    }

    fn view(&self, cx: &Context, reminder: &ReminderJson) -> View {
        reminder.receipt(cx, msg_id!("reminder-snoozed"))
    }
}

pub(super) struct Skip;

/// Skip the next time of a repeating reminder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SkipArgs {
    /// Its id, or words from its title
    id: String,
}

impl Tool for Skip {
    const NAME: &'static str = "skip_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SkipArgs;
    type Plan = Revision;
    type Output = ReminderJson;

    fn prepare(&self, cx: &Context, args: SkipArgs) -> Result<Prepared<Revision>> {
        let before = Reminder::find(cx, &args.id)?;
        let after =
            without_next(cx, &before)?.ok_or_else(|| Error::invalid(msg!("reminder-no-later-time", id = before.id)))?;
        Revision::prepared(cx, before, after, Vec::new())
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<ReminderJson> {
        revision.apply(run)
    }

    fn view(&self, cx: &Context, reminder: &ReminderJson) -> View {
        reminder.receipt(cx, msg_id!("reminder-skipped"))
    }
}

pub(super) struct Cancel;

/// Cancel a reminder, with all its repeats.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CancelArgs {
    /// Its id, or words from its title
    id: String,
}

#[derive(Serialize)]
pub(super) struct Cancelled {
    cancelled: ReminderJson,
}

impl Tool for Cancel {
    const NAME: &'static str = "cancel_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CancelArgs;
    type Plan = Reminder;
    type Output = Cancelled;

    fn prepare(&self, cx: &Context, args: CancelArgs) -> Result<Prepared<Reminder>> {
        let reminder = Reminder::find(cx, &args.id)?;
        let preview = cx.say(msg!(
            "reminder-will-cancel",
            reminder = ReminderJson::as_it_stands(cx, &reminder)?.line()
        ));
        Ok(Prepared::new(Effect::Reschedule, reminder, preview))
    }

    fn target(&self, reminder: &Reminder) -> Option<i64> {
        Some(reminder.id)
    }

    fn run(&self, run: &mut Run, reminder: Reminder) -> Result<Cancelled> {
        run.remove(&reminder)?;
        Ok(Cancelled {
            cancelled: ReminderJson::as_it_stands(run, &reminder)?,
        })
    }

    fn view(&self, cx: &Context, output: &Cancelled) -> View {
        output
            .cancelled
            .receipt(cx, msg_id!("reminder-cancelled"))
            .notes([cx.say(msg!("undo-offer"))])
    }
}
