//! Handing due reminders to the outbox, each occurrence once.

use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::plugin::record;
use guanjia_engine::{Call, Context, Record};
use guanjia_messages::{MessageId, Result, View, msg, msg_id};
use serde_json::json;

use super::reminder::Reminder;

pub(super) fn post(cx: &Context) -> Result<()> {
    if !cx
        .db()
        .prepare_cached("SELECT 1 FROM reminders WHERE next_at <= ?")?
        .exists([cx.unix_time()])?
    {
        return Ok(());
    }
    // Read again under the lock: another process may have got there first.
    outbox::post(cx, |db| {
        let mut notices = Vec::new();
        for reminder in Reminder::due_by(cx, cx.unix_time())? {
            let scheduled = reminder.next(cx)?.map(|at| (at, 0));
            if let Some((at, again)) = scheduled
                .into_iter()
                .chain(reminder.next_nudge(cx)?)
                .find(|(at, _)| *at <= cx.unix_time())
            {
                db.execute(
                    "REPLACE INTO reminder_deliveries VALUES (?, ?, ?, ?)",
                    (reminder.id, at, cx.unix_time(), again),
                )?;
                notices.push(notice(cx, &reminder, at, again > 0));
            }
            record::refresh::<Reminder>(cx, reminder.id)?;
        }
        Ok(notices)
    })
}

/// Works out again when each is next due, as a repeat follows the wall clock.
pub(super) fn reckon(cx: &Context) -> Result<()> {
    cx.store().write(|_| {
        Reminder::tied_to_the_clock(cx)?
            .iter()
            .try_for_each(|reminder| record::refresh::<Reminder>(cx, reminder.id))
    })
}

/// One notice for every time from `first` until now.
fn notice(cx: &Context, reminder: &Reminder, first: i64, is_nudge: bool) -> Notice {
    let times = std::iter::successors(Some(first), |at| reminder.first_after(cx, *at));
    let id = reminder.id;
    let title = &reminder.title;
    let text = if is_nudge {
        msg!("reminder-again")
    } else {
        msg!("reminder-due", at = &cx.zoned(first))
    };
    let action = |label: MessageId, tool: &str, arguments| (cx.say(msg!(label)), Call::new(tool, arguments));
    Notice {
        view: View::default().heading(cx.say(text.with("id", id).with("title", title))),
        mention: Some(Reminder::mention(id)),
        chat: reminder.delivery.chat.clone(),
        due_at: Some(first),
        times: times
            .take_while(|at| *at <= cx.unix_time())
            .take(Notice::MAX_TIMES)
            .count(),
        rings: reminder.is_to_ring() && reminder.delivery.chat.is_none(),
        actions: vec![
            action(msg_id!("button-done"), "finish_reminder", json!({"id": id})),
            action(
                msg_id!("button-snooze"),
                "snooze_reminder",
                json!({"id": id, "shown": true}),
            ),
        ],
        ..Notice::default()
    }
}
