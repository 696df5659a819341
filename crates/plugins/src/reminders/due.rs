//! Handing due reminders to the outbox, each occurrence once.

use guanjia_core::{Context, Mention, Notice, Record, Result, View, msg};

use super::reminder::Reminder;

/// Missed times are counted no further than this.
const MAX_COUNTED: usize = 1000;

pub(super) fn post(cx: &Context) -> Result<()> {
    if Reminder::due_by(cx, cx.second())?.is_empty() {
        return Ok(());
    }
    // Read again under the lock: another process may have got there first.
    cx.post(|db| {
        let mut notices = Vec::new();
        for reminder in Reminder::due_by(cx, cx.second())? {
            if let Some(first) = reminder.next(cx)?.filter(|first| *first <= cx.second()) {
                db.execute("INSERT INTO reminder_deliveries VALUES (?, ?, ?)", (reminder.id, first, cx.second()))?;
                notices.push(notice(cx, &reminder, first));
            }
            reminder.save(cx)?;
        }
        Ok(notices)
    })
}

/// One notice for every time from `first` until now.
fn notice(cx: &Context, reminder: &Reminder, first: i64) -> Notice {
    let times = std::iter::successors(Some(first), |at| reminder.first_after(cx, *at));
    let count = times.take_while(|at| *at <= cx.second()).take(MAX_COUNTED).count();
    let text = cx.say(msg!("reminder-due", id = reminder.id, title = &reminder.title, at = &cx.at(first)));
    let merged = (count > 1).then(|| cx.say(msg!("reminder-merged", count = count)));
    Notice { view: View::default().heading(text).notes(merged), mention: Some(Mention::of::<Reminder>(reminder.id)) }
}
